//! The geometry of an OBJ file, read by `tobj`. That takes one spelling of the format and names no
//! lines, so the statements are made regular for it, and a fault's line is looked for afterwards.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::statements::{Statement, number, statements};
use super::{MAX_MAGNITUDE, check_triangles, whole_file};
use crate::diagnostic::Result;
use crate::import::ModelVertex;
use crate::import::source::{Source, quoted};

/// The keyword and the name of each list that a face's corner indexes.
const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "texture coordinate"), ("vn", "normal")];
/// No index in a file within the limit is longer, and `tobj` overflows on far larger ones.
const MAX_INDEX_LENGTH: usize = 9;

#[derive(Default)]
pub(super) struct Obj {
    /// All faces, in the file's order.
    mesh: tobj::Mesh,
    /// In order of first use.
    pub groups: Vec<Group>,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
}

/// The faces of one material.
pub(super) struct Group {
    /// Empty for faces without one.
    pub material: String,
    /// Each one's corners, among those of all faces.
    pub faces: Vec<Range<u32>>,
}

pub(super) fn read(source: &Source) -> Result<Obj> {
    let bytes = whole_file(source)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // A count of the plainly written faces refuses a huge model far sooner than reading it would.
    let faces =
        text.par_lines().filter(|line| line.starts_with("f ") && !line.contains(['\r', '#']));
    let triangles = faces.map(|face| face.split_ascii_whitespace().skip(3).count() as u64);
    check_triangles(source, triangles.sum())?;

    let mut totals = [0; 3];
    statements(&text).for_each(|statement| count(&statement, &mut totals));
    let mut obj = Obj::default();
    let regular = obj.regular_text(source, &text, totals)?;
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut regular.as_bytes(), &options, |_| Ok(Default::default()));
    let mesh = loaded.ok().and_then(|(mut models, _)| models.pop()).map(|model| model.mesh);
    obj.mesh = mesh.filter(is_sound).ok_or_else(|| match first_fault(&text, totals) {
        Some((line, cause)) => source.error_at(line, cause),
        None => source.damaged("it is not Wavefront OBJ"),
    })?;
    Ok(obj)
}

impl Obj {
    pub(super) fn vertex_count(&self) -> usize {
        self.mesh.positions.len() / 3
    }

    pub(super) fn corners(&self, face: &Range<u32>) -> impl Iterator<Item = usize> {
        face.clone().map(|corner| self.mesh.indices[corner as usize] as usize)
    }

    /// With zeros for what it lacks.
    pub(super) fn vertex(&self, index: usize) -> ModelVertex {
        fn nth<const N: usize>(list: &[f32], index: usize) -> [f32; N] {
            list.as_chunks().0.get(index).copied().unwrap_or([0.0; N])
        }
        ModelVertex {
            position: nth(&self.mesh.positions, index),
            normal: Vec3::from(nth(&self.mesh.normals, index)).normalize_or_zero().into(),
            uv: nth(&self.mesh.texcoords, index),
        }
    }

    /// The vertices and faces alone, as one object. Materials and libraries are noted on the way.
    fn regular_text(&mut self, source: &Source, text: &str, totals: [usize; 3]) -> Result<String> {
        // `tobj` loses step if only some corners have a texture coordinate or a normal, so the rest
        // get one of zeros, which follows the file's own.
        let zeros = totals.map(|total| (total + 1).to_string());
        let mut regular = String::with_capacity(text.len());
        let (mut material, mut group, mut groups) = (String::new(), None, HashMap::new());
        let (mut corners, mut triangles) = (0, 0);
        for statement in statements(text) {
            let mut words = statement.arguments();
            match statement.keyword() {
                // Weights and vertex colours are left out.
                "v" => {
                    regular.extend(["v"].into_iter().chain(words.take(3).flat_map(|it| [" ", it])))
                }
                keyword @ ("vt" | "vn") => {
                    // Exporters write "nan" or "-1.#IND" for the normals and UVs of empty faces.
                    let mut next = || words.next().filter(|it| number(it).is_some()).unwrap_or("0");
                    regular.extend([keyword, " ", next(), " ", next(), " ", next()]);
                }
                "f" | "fo" if statement.arguments().nth(2).is_some() => {
                    let first = corners;
                    regular.push('f');
                    for corner in words {
                        let mut indices = corner.splitn(3, '/');
                        for (list, separator) in [" ", "/", "/"].into_iter().enumerate() {
                            let index = match indices.next().unwrap_or_default() {
                                _ if list > 0 && totals[list] == 0 => "",
                                "" | "0" => &zeros[list],
                                index if index.len() > MAX_INDEX_LENGTH => "?",
                                index => index,
                            };
                            regular.extend([separator, index]);
                        }
                        corners += 1;
                    }
                    triangles += u64::from(corners - first - 2);
                    check_triangles(source, triangles)?;
                    let group = *group.get_or_insert_with(|| {
                        *groups.entry(material.clone()).or_insert_with(|| {
                            self.groups
                                .push(Group { material: material.clone(), faces: Vec::new() });
                            self.groups.len() - 1
                        })
                    });
                    self.groups[group].faces.push(first..corners);
                }
                "usemtl" => (material, group) = (statement.rest().to_owned(), None),
                "mtllib" => self.libraries.push(statement.rest().to_owned()),
                _ => {}
            }
            regular.push('\n');
        }
        regular.extend((totals[1] > 0).then_some("vt 0 0\n"));
        regular.extend((totals[2] > 0).then_some("vn 0 0 0\n"));
        Ok(regular)
    }
}

fn count(statement: &Statement, counts: &mut [usize; 3]) {
    if let Some(list) = LISTS.iter().position(|(keyword, _)| *keyword == statement.keyword()) {
        counts[list] += 1;
    }
}

fn is_sound(mesh: &tobj::Mesh) -> bool {
    let vertices = mesh.positions.len() / 3;
    mesh.positions.iter().all(|coordinate| coordinate.abs() <= MAX_MAGNITUDE)
        && [0, 2 * vertices].contains(&mesh.texcoords.len())
        && [0, 3 * vertices].contains(&mesh.normals.len())
}

/// Its line, and what is wrong there.
fn first_fault(text: &str, totals: [usize; 3]) -> Option<(usize, String)> {
    let mut before = [0; 3];
    statements(text).find_map(|statement| {
        count(&statement, &mut before);
        let mut words = statement.arguments();
        let fault = match statement.keyword() {
            "v" => (0..3).find_map(|_| match words.next() {
                Some(word) if number(word).is_some() => None,
                Some(word) => Some(format!("{} is not a coordinate; correct it", quoted(word))),
                None => Some("a vertex needs x, y and z; add what is missing".to_owned()),
            }),
            "f" | "fo" => words.find_map(|corner| corner_fault(corner, before, totals)),
            _ => None,
        };
        Some((statement.line, fault?))
    })
}

fn corner_fault(corner: &str, before: [usize; 3], totals: [usize; 3]) -> Option<String> {
    corner.splitn(3, '/').zip(0..).find_map(|(word, list)| match word.parse::<i32>() {
        _ if list > 0 && (totals[list] == 0 || matches!(word, "" | "0")) => None,
        Ok(index @ 1..) => (index as usize > totals[list]).then(|| {
            let (name, total) = (LISTS[list].1, totals[list]);
            format!("a face uses {name} {index} of {total}; export the model again")
        }),
        Ok(index @ ..=-1) if index.unsigned_abs() as usize <= before[list] => None,
        _ => Some(format!(
            "{} is not a face corner; write v, v/vt, v//vn or v/vt/vn, counting from 1, or back \
             from -1",
            quoted(corner)
        )),
    })
}
