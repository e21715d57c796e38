//! The geometry of an OBJ file. tobj names no line in its errors, misaligns attributes that only
//! some corners have, and refuses much that exporters write. So the statements are checked here
//! and handed to it in one strict form: all the vertices, then each material's faces, in which
//! every corner has a texture coordinate and a normal.

use std::collections::HashMap;
use std::fmt::Write;
use std::io::{BufReader, Read};

use super::statements::{Statement, number, statements};
use crate::diagnostic::Result;
use crate::import::source::{Source, quoted};

const ATTRIBUTES: [&str; 3] = ["vertex", "texture coordinate", "normal"];
/// The first of each attribute, which stands in where a corner has none.
const PLACEHOLDERS: &str = "v 0 0 0\nvt 0 0\nvn 0 0 0\n";

pub(super) struct Obj {
    /// Each material's name, empty for faces without one, and its polygons.
    pub meshes: Vec<(String, tobj::Mesh)>,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
}

pub(super) fn read(source: &Source) -> Result<Obj> {
    let mut tidy = Tidy::default();
    for statement in statements(&super::whole_text(source)?) {
        tidy.add(&statement).map_err(|cause| source.error_at(statement.line, cause))?;
    }
    // A face may come before its vertices, so indices are checked last.
    for ((name, count), (index, line)) in ATTRIBUTES.iter().zip(tidy.counts).zip(tidy.highest) {
        if index > count && (count > 0 || *name == ATTRIBUTES[0]) {
            let message = format!("a face uses {name} {index} of {count}; export the model again");
            return Err(source.error_at(line, message));
        }
    }
    // Some exporters refer to texture coordinates or normals and write none.
    for (attribute, blank) in [(1, "vt 0 0\n"), (2, "vn 0 0 0\n")] {
        if tidy.counts[attribute] == 0 {
            let wanted = tidy.highest[attribute].0.min(source.length as i64);
            tidy.vertices.push_str(&blank.repeat(wanted as usize));
        }
    }
    let (names, faces): (Vec<_>, Vec<_>) = tidy.groups.into_iter().unzip();
    let faces = { faces }.join("g\n");
    let text = PLACEHOLDERS.as_bytes().chain(tidy.vertices.as_bytes()).chain(faces.as_bytes());
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (models, _) =
        tobj::load_obj_buf(&mut BufReader::new(text), &options, |_| Ok(Default::default()))
            .map_err(|cause| source.damaged(cause))?;
    let meshes = names.into_iter().zip(models.into_iter().map(|model| model.mesh)).collect();
    Ok(Obj { meshes, libraries: tidy.libraries })
}

#[derive(Default)]
struct Tidy {
    vertices: String,
    /// Of each attribute so far.
    counts: [i64; 3],
    /// Each attribute's highest index in a face, and the line of that face.
    highest: [(i64, usize); 3],
    /// Each material's name and faces, in order of first use.
    groups: Vec<(String, String)>,
    group_of_material: HashMap<String, usize>,
    material: String,
    libraries: Vec<String>,
}

impl Tidy {
    fn add(&mut self, statement: &Statement) -> Result<(), String> {
        match statement.keyword() {
            "v" => return self.add_attribute(statement, 0, 3),
            "vt" => return self.add_attribute(statement, 1, 2),
            "vn" => return self.add_attribute(statement, 2, 3),
            "f" | "fo" => return self.add_face(statement),
            "usemtl" => statement.rest().clone_into(&mut self.material),
            "mtllib" => self.libraries.push(statement.rest().to_owned()),
            _ => {}
        }
        Ok(())
    }

    /// Keeps the first `size` numbers, leaving out weights and vertex colours.
    fn add_attribute(
        &mut self,
        statement: &Statement,
        attribute: usize,
        size: usize,
    ) -> Result<(), String> {
        self.counts[attribute] += 1;
        self.vertices.push_str(statement.keyword());
        let mut arguments = statement.arguments();
        for _ in 0..size {
            self.vertices.push(' ');
            self.vertices.push_str(match arguments.next() {
                Some(word) if number(word).is_some() => word,
                // Exporters write "nan" or "-1.#IND" for the normals and UVs of empty faces.
                _ if attribute > 0 => "0",
                Some(word) => {
                    return Err(format!("{} is not a coordinate; correct it", quoted(word)));
                }
                None => return Err("a vertex needs x, y and z; add what is missing".into()),
            });
        }
        self.vertices.push('\n');
        Ok(())
    }

    fn add_face(&mut self, statement: &Statement) -> Result<(), String> {
        if statement.arguments().nth(2).is_none() {
            return Ok(());
        }
        let group = self.group_of_material.get(&self.material).copied().unwrap_or_else(|| {
            self.group_of_material.insert(self.material.clone(), self.groups.len());
            self.groups.push((self.material.clone(), String::new()));
            self.groups.len() - 1
        });
        self.groups[group].1.push('f');
        for corner in statement.arguments() {
            let [v, vt, vn] = self.indices(corner, statement.line).ok_or_else(|| {
                format!(
                    "{} is not a face corner; write v, v/vt, v//vn or v/vt/vn, counting from 1, or \
                     back from -1",
                    quoted(corner)
                )
            })?;
            // Writing to a string cannot fail.
            let _ = write!(self.groups[group].1, " {}/{}/{}", v + 1, vt + 1, vn + 1);
        }
        self.groups[group].1.push('\n');
        Ok(())
    }

    /// Counted from 1, with 0 for an attribute that is absent.
    fn indices(&mut self, corner: &str, line: usize) -> Option<[i64; 3]> {
        let mut indices = [0; 3];
        for (attribute, word) in corner.split('/').enumerate().filter(|(_, word)| !word.is_empty())
        {
            let written = i64::from(word.parse::<i32>().ok()?);
            let count = *self.counts.get(attribute)?;
            let index = if written < 0 { count + 1 + written } else { written };
            if written < 0 && index < 1 && count > 0 {
                return None;
            }
            if index > self.highest[attribute].0 {
                self.highest[attribute] = (index, line);
            }
            indices[attribute] = index.max(0);
        }
        (indices[0] > 0).then_some(indices)
    }
}
