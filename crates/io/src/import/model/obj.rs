//! The geometry of an OBJ file, as it is written.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::statements::{Statement, number, statements};
use super::{check_triangles, whole_file};
use crate::diagnostic::Result;
use crate::import::source::{Source, quoted};

#[derive(Default)]
pub(super) struct Obj {
    pub attributes: Attributes,
    /// In order of first use.
    pub groups: Vec<Group>,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
}

#[derive(Default)]
pub(super) struct Attributes {
    pub positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

impl Attributes {
    const NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];

    /// With zeros for what the corner lacks.
    pub(super) fn of(&self, [position, uv, normal]: [u32; 3]) -> (Vec3, Vec2, Vec3) {
        fn nth<T: Copy + Default>(values: &[T], index: u32) -> T {
            values.get((index as usize).wrapping_sub(1)).copied().unwrap_or_default()
        }
        (nth(&self.positions, position), nth(&self.uvs, uv), nth(&self.normals, normal))
    }

    fn counts(&self) -> [i64; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()].map(|count| count as i64)
    }
}

/// The faces of one material.
#[derive(Default)]
pub(super) struct Group {
    /// Empty for faces without one.
    pub material: String,
    /// Each one's position, texture coordinate and normal, counted from 1, or 0 if it has none.
    pub corners: Vec<[u32; 3]>,
    /// How many corners each face has.
    pub sides: Vec<u32>,
}

pub(super) fn read(source: &Source) -> Result<Obj> {
    let bytes = whole_file(source)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // A count of the plainly written faces refuses a huge model far sooner than reading it would.
    let faces =
        text.par_lines().filter(|line| line.starts_with("f ") && !line.contains(['\r', '#']));
    let triangles = faces.map(|face| face.split_ascii_whitespace().skip(3).count() as u64);
    check_triangles(source, triangles.sum())?;

    let mut reader = Reader::default();
    for statement in statements(&text) {
        reader.add(&statement).map_err(|cause| source.error_at(statement.line, cause))?;
        check_triangles(source, reader.triangles)?;
    }
    // A face may come before its vertices, so indices are checked last. Some exporters refer to
    // texture coordinates or normals and write none.
    let counts = Attributes::NAMES.into_iter().zip(reader.obj.attributes.counts());
    for ((name, count), (index, line)) in counts.zip(reader.highest) {
        if index > count && (count > 0 || name == Attributes::NAMES[0]) {
            let message = format!("a face uses {name} {index} of {count}; export the model again");
            return Err(source.error_at(line, message));
        }
    }
    Ok(reader.obj)
}

#[derive(Default)]
struct Reader {
    obj: Obj,
    triangles: u64,
    /// Each attribute's highest index in a face, and the line of that face.
    highest: [(i64, usize); 3],
    material: String,
    /// That of `material`, once a face has used it.
    group: Option<usize>,
    group_of_material: HashMap<String, usize>,
}

impl Reader {
    fn add(&mut self, statement: &Statement) -> Result<(), String> {
        let attributes = &mut self.obj.attributes;
        let mut words = statement.arguments();
        // Exporters write "nan" or "-1.#IND" for the normals and UVs of empty faces.
        let mut or_zero = |_| words.next().and_then(number).unwrap_or(0.0);
        match statement.keyword() {
            "v" => attributes.positions.push(position(statement)?),
            "vt" => attributes.uvs.push(std::array::from_fn(&mut or_zero).into()),
            "vn" => attributes.normals.push(std::array::from_fn(&mut or_zero).into()),
            "f" | "fo" => self.add_face(statement)?,
            "usemtl" => (self.material, self.group) = (statement.rest().to_owned(), None),
            "mtllib" => self.obj.libraries.push(statement.rest().to_owned()),
            _ => {}
        }
        Ok(())
    }

    fn add_face(&mut self, statement: &Statement) -> Result<(), String> {
        if statement.arguments().nth(2).is_none() {
            return Ok(());
        }
        let groups = &mut self.obj.groups;
        let group = *self.group.get_or_insert_with(|| {
            *self.group_of_material.entry(self.material.clone()).or_insert_with_key(|material| {
                groups.push(Group { material: material.clone(), ..Group::default() });
                groups.len() - 1
            })
        });
        let mut sides = 0;
        for corner in statement.arguments() {
            let indices = self.indices(corner, statement.line).ok_or_else(|| {
                format!(
                    "{} is not a face corner; write v, v/vt, v//vn or v/vt/vn, counting from 1, or \
                     back from -1",
                    quoted(corner)
                )
            })?;
            self.obj.groups[group].corners.push(indices);
            sides += 1;
        }
        self.obj.groups[group].sides.push(sides);
        self.triangles += u64::from(sides - 2);
        Ok(())
    }

    fn indices(&mut self, corner: &str, line: usize) -> Option<[u32; 3]> {
        let (mut indices, counts) = ([0; 3], self.obj.attributes.counts());
        for (attribute, word) in
            corner.split(['/']).enumerate().filter(|(_, word)| !word.is_empty())
        {
            let written = i64::from(word.parse::<i32>().ok()?);
            let count = *counts.get(attribute)?;
            let index = if written < 0 { count + 1 + written } else { written };
            if written < 0 && index < 1 && count > 0 {
                return None;
            }
            if index > self.highest[attribute].0 {
                self.highest[attribute] = (index, line);
            }
            indices[attribute] = index.max(0) as u32;
        }
        (indices[0] > 0).then_some(indices)
    }
}

/// The first three numbers, leaving out weights and vertex colours.
fn position(statement: &Statement) -> Result<Vec3, String> {
    let mut words = statement.arguments();
    let mut next = || {
        let word = words.next().ok_or("a vertex needs x, y and z; add what is missing")?;
        number(word).ok_or_else(|| format!("{} is not a coordinate; correct it", quoted(word)))
    };
    Ok(Vec3::new(next()?, next()?, next()?))
}
