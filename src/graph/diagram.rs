//! A graph as a Mermaid flowchart: a box for each pass that would run, an arrow for what it reads.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::Graph;
use crate::diagnostic::Result;

impl Graph<'_> {
    pub(crate) fn diagram(mut self) -> Result<String> {
        let (plan, _) = self.plan()?;
        let mut text = String::from("flowchart TD\n");
        let mut last_writers = vec![None; self.resources.len()];
        let mut arrows = BTreeSet::new();
        let groups = plan.passes.chunk_by(|&a, &b| self.passes[a].name == self.passes[b].name);
        for (node, group) in groups.enumerate() {
            let _ = writeln!(text, "    p{node}[\"{}\"]", self.passes[group[0]].name);
            for access in group.iter().map(|&pass| self.passes[pass].access()) {
                for &resource in access.reads.iter().chain(&access.writes) {
                    if let Some(writer) = last_writers[resource].filter(|&writer| writer != node) {
                        arrows.insert((node, writer, self.resources[resource].name));
                    }
                }
                access.writes.iter().for_each(|&resource| last_writers[resource] = Some(node));
            }
        }
        for (reader, writer, resource) in arrows {
            let _ = writeln!(text, "    p{writer} -->|{resource}| p{reader}");
        }
        Ok(text)
    }
}
