//! A graph as a Mermaid flowchart: a frame for each section, a box for the passes of each name in
//! it that would run, and an arrow for what they read.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::{Graph, names};
use crate::Result;

impl Graph<'_> {
    pub fn diagram(mut self) -> Result<String> {
        let (plan, _) = self.plan()?;
        let (mut boxes, mut sections) = (Vec::new(), Vec::new());
        let mut last_writers = vec![None; self.resources.len()];
        let mut arrows = BTreeSet::new();
        for node in plan.passes.iter().map(|&number| &self.nodes[number]) {
            place_in(&mut sections, node.section);
            let (reader, access) = (place_in(&mut boxes, (node.name, node.section)), node.access());
            for &resource in access.reads.iter().chain(&access.writes) {
                if let Some(writer) = last_writers[resource].filter(|&writer| writer != reader) {
                    arrows.insert((reader, writer, self.resources[resource].name));
                }
            }
            access.writes.iter().for_each(|&resource| last_writers[resource] = Some(reader));
        }

        let mut text = String::from("flowchart TD\n");
        for (number, section) in sections.iter().enumerate() {
            let _ = writeln!(text, "    subgraph s{number} [{section}]");
            for (number, (name, _)) in boxes.iter().enumerate().filter(|(_, it)| it.1 == *section) {
                let label = names::distinct(name, section, boxes.iter().copied());
                let _ = writeln!(text, "        p{number}[\"{label}\"]");
            }
            let _ = writeln!(text, "    end");
        }
        for (reader, writer, resource) in arrows {
            let _ = writeln!(text, "    p{writer} -->|{resource}| p{reader}");
        }
        Ok(text)
    }
}

/// Adds an item to a list that lacks it, and says where it is.
fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
