//! MTL material libraries. Nothing here is an error: what cannot be read is reported and left plain.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, Vec3};

use super::DEFAULT_ROUGHNESS;
use super::obj::Obj;
use super::statements::{Statement, number, statements};
use crate::import::Location;
use crate::import::source::{Source, quoted};
use crate::math::srgb_from_linear;

#[derive(Clone, Debug, Default)]
pub(super) struct Material {
    /// Blender gives `Kd` and `Ns` meanings of its own.
    is_blenders: bool,
    color: Option<Vec3>,
    pub emission: Vec3,
    /// `Ns`: a Blinn-Phong exponent.
    shininess: Option<f32>,
    /// `Pr`, from the PBR extension.
    stated_roughness: Option<f32>,
    pub color_map: Option<Map>,
    pub alpha_map: Option<Map>,
    pub normal_map: Option<Map>,
    /// Heights by the specification, but often normals.
    pub bump_map: Option<Map>,
}

impl Material {
    /// In sRGB. Blender's is linear, and beside a texture it is a leftover that the texture replaced.
    pub(super) fn color(&self) -> Option<Vec3> {
        if !self.is_blenders {
            return self.color;
        }
        self.color.filter(|_| self.color_map.is_none()).map(|color| color.map(srgb_from_linear))
    }

    /// Perceptual GGX roughness, whose highlight is as wide as the exponent's. Blender writes its
    /// own roughness r as 1000 (1 - r)^2.
    pub(super) fn roughness(&self) -> f32 {
        let matching = self.shininess.map(|exponent| match exponent.max(0.0) {
            exponent if self.is_blenders => 1.0 - (exponent / 1000.0).sqrt(),
            exponent => (2.0 / (exponent + 2.0)).powf(0.25),
        });
        self.stated_roughness.or(matching).unwrap_or(DEFAULT_ROUGHNESS).clamp(0.0, 1.0)
    }
}

/// A texture, with its options.
#[derive(Clone, Debug)]
pub(super) struct Map {
    pub location: Location,
    pub scale: Vec2,
    pub offset: Vec2,
    pub bump_multiplier: f32,
}

/// The material of each of the model's groups.
pub(super) fn for_groups(
    model: &Source,
    obj: &Obj,
    sources: &mut Vec<Location>,
    notices: &mut Vec<String>,
) -> Vec<Material> {
    let mut library = HashMap::new();
    let mut all_read = true;
    for location in libraries(model, obj) {
        let read = Source::new(&location).and_then(|file| {
            let bytes = super::whole_file(&file)?;
            parse(&file, &encoding_rs::UTF_8.decode(&bytes).0, &mut library, notices);
            Ok(())
        });
        if let Err(cause) = read {
            notices.push(model.remark(format!("its materials are left plain: {cause}")));
            all_read = false;
        }
        sources.push(location);
    }
    let names = || obj.groups.iter().map(|group| &group.material);
    let mut unknown = names().filter(|name| !name.is_empty() && !library.contains_key(*name));
    if let Some(name) = unknown.next().filter(|_| all_read) {
        let others = match unknown.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        notices.push(model.remark(format!(
            "no MTL file defines the material {}{others}, so a plain one is used",
            quoted(name)
        )));
    }
    // Some exporters write one material and no `usemtl`.
    let only = library.values().next().filter(|_| library.len() == 1 && obj.groups.len() == 1);
    names()
        .map(|name| library.get(name).or(only.filter(|_| name.is_empty())))
        .map(|material| material.cloned().unwrap_or_default())
        .collect()
}

/// `mtllib` takes a list, yet exporters also write one name with spaces in it. Where a model was
/// renamed with its library, the name inside it is stale.
fn libraries(model: &Source, obj: &Obj) -> Vec<Location> {
    let exists = |location: &Location| Source::new(location).is_ok();
    let namesake = Some(model.neighbour(&format!("{}.mtl", model.stem()))).filter(exists);
    let mut seen = HashSet::new();
    let mut locations = Vec::new();
    for written in obj.libraries.iter().filter(|written| seen.insert(*written)) {
        let whole = model.neighbour(written);
        let listed: Vec<_> = written.split_whitespace().map(|name| model.neighbour(name)).collect();
        if exists(&whole) {
            locations.push(whole);
        } else if listed.iter().any(exists) {
            locations.extend(listed);
        } else {
            locations.push(namesake.clone().unwrap_or(whole));
        }
    }
    if locations.is_empty() {
        locations.extend(namesake);
    }
    locations
}

fn parse(
    file: &Source,
    text: &str,
    library: &mut HashMap<String, Material>,
    notices: &mut Vec<String>,
) {
    let is_blenders = text.trim_start().trim_start_matches(['#', ' ', '\t']).starts_with("Blender");
    let mut current = None;
    let mut first_fault = None;
    for statement in statements(text) {
        if statement.keyword().eq_ignore_ascii_case("newmtl") {
            let entry = library.entry(statement.rest().to_owned());
            current = Some(
                entry.insert_entry(Material { is_blenders, ..Material::default() }).into_mut(),
            );
        } else if let Some(material) = &mut current
            && apply(material, &statement, file).is_none()
        {
            first_fault.get_or_insert(statement);
        }
    }
    if let Some(fault) = first_fault {
        let message = format!(
            "{} cannot be read as {}, and is left out",
            quoted(fault.rest()),
            fault.keyword()
        );
        notices.push(file.error_at(fault.line, message).to_string());
    }
}

/// `None` if the statement is one that is used, and is malformed.
fn apply(material: &mut Material, statement: &Statement, file: &Source) -> Option<()> {
    let numbers = || statement.arguments().map(number).collect::<Option<Vec<_>>>();
    let color = || match numbers()?[..] {
        [grey] => Some(Vec3::splat(grey.max(0.0))),
        [red, green, blue, ..] => Some(Vec3::new(red, green, blue).max(Vec3::ZERO)),
        _ => None,
    };
    match statement.keyword().to_lowercase().as_str() {
        "kd" => material.color = Some(color()?),
        "ke" => material.emission = color()?,
        "ns" => material.shininess = Some(*numbers()?.first()?),
        "pr" => material.stated_roughness = Some(*numbers()?.first()?),
        "map_kd" => material.color_map = map(statement.rest(), file),
        "map_d" => material.alpha_map = map(statement.rest(), file),
        "norm" | "map_norm" | "map_kn" => material.normal_map = map(statement.rest(), file),
        "bump" | "map_bump" => material.bump_map = map(statement.rest(), file),
        _ => {}
    }
    Some(())
}

/// Options come first, and the rest of the line is the file's name.
fn map(mut rest: &str, file: &Source) -> Option<Map> {
    let first_word = |text| str::split_once(text, char::is_whitespace).map(|(a, b)| (a, b.trim()));
    let (mut scale, mut offset, mut bump_multiplier) = (Vec2::ONE, Vec2::ZERO, 1.0);
    while let Some((option, after)) = first_word(rest) {
        let most_numbers = match option {
            "-s" | "-o" | "-t" => 3,
            "-mm" => 2,
            "-bm" | "-boost" | "-texres" => 1,
            "-blendu" | "-blendv" | "-cc" | "-clamp" | "-imfchan" | "-type" | "-colorspace" => {
                rest = first_word(after)?.1;
                continue;
            }
            _ => break,
        };
        rest = after;
        let mut values = Vec::new();
        while let Some((word, after)) = first_word(rest).filter(|_| values.len() < most_numbers)
            && let Some(value) = number(word)
        {
            values.push(value);
            rest = after;
        }
        let value = |index: usize, absent| values.get(index).copied().unwrap_or(absent);
        match option {
            "-s" => scale = Vec2::new(value(0, 1.0), value(1, 1.0)),
            "-o" => offset = Vec2::new(value(0, 0.0), value(1, 0.0)),
            "-bm" => bump_multiplier = value(0, 1.0),
            _ => {}
        }
    }
    // Blender writes a lone dot for an image that was never saved.
    (!matches!(rest, "" | ".")).then(|| Map {
        location: file.neighbour(rest),
        scale,
        offset,
        bump_multiplier,
    })
}
