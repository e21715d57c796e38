//! MTL material libraries. Nothing here is an error: what cannot be read is reported and left plain.

use std::collections::{HashMap, HashSet};

use glam::{Vec2, Vec3};

use super::DEFAULT_ROUGHNESS;
use super::obj::Obj;
use super::statements::{Statement, number, statements};
use crate::diagnostic::Result;
use crate::import::Location;
use crate::import::Wrap;
use crate::import::source::{Source, quoted};
use crate::math::srgb_from_linear;

#[derive(Clone, Debug)]
pub(super) struct Material {
    /// In sRGB.
    pub color: Option<Vec3>,
    pub alpha: f32,
    pub emission: Vec3,
    /// Perceptual GGX roughness.
    pub roughness: f32,
    pub color_map: Option<Map>,
    pub alpha_map: Option<Map>,
    pub normal_map: Option<Map>,
    /// Heights by the specification, but often normals.
    pub bump_map: Option<Map>,
}

impl Material {
    /// Blender gives `Kd` and `Ns` meanings of its own.
    fn new(written: &tobj::Material, is_blenders: bool, file: &Source) -> Self {
        let extra = |keyword: &str| written.unknown_param.get(keyword);
        let extra_number = |keyword| number(extra(keyword)?);
        let texture = |text: Option<&String>| map(text?, file);
        let color_map = texture(written.diffuse_texture.as_ref());
        let alpha_map = texture(written.dissolve_texture.as_ref());
        let mut color = written.diffuse.map(|color| Vec3::from(color).max(Vec3::ZERO));
        if is_blenders {
            // It is linear, and beside a texture it is a leftover that the texture replaced.
            color = color.filter(|_| color_map.is_none()).map(|color| color.map(srgb_from_linear));
        }
        // That whose highlight is as wide as the Blinn-Phong exponent's. Blender writes its own
        // roughness r as 1000 (1 - r)^2.
        let matching = written.shininess.map(|exponent| match exponent.max(0.0) {
            exponent if is_blenders => 1.0 - (exponent / 1000.0).sqrt(),
            exponent => (2.0 / (exponent + 2.0)).powf(0.25),
        });
        // Exporters disagree on which way `Tr` runs, so `d` is believed first. A `d` of 0 beside a
        // mask means that the mask alone counts.
        let alpha = written.dissolve.or(extra_number("Tr").map(|clear| 1.0 - clear));
        let alpha = alpha.filter(|&alpha| alpha > 0.0 || alpha_map.is_none());
        Self {
            color,
            alpha: alpha.unwrap_or(1.0).clamp(0.0, 1.0),
            emission: Vec3::from(written.emissive.unwrap_or_default()).max(Vec3::ZERO),
            roughness: extra_number("Pr").or(matching).unwrap_or(DEFAULT_ROUGHNESS).clamp(0.0, 1.0),
            color_map,
            alpha_map,
            normal_map: texture(extra("norm")),
            bump_map: texture(written.normal_texture.as_ref()),
        }
    }

    /// A vertex has one texture coordinate, so all maps follow this one.
    pub(super) fn first_map(&self) -> Option<&Map> {
        [&self.color_map, &self.alpha_map, &self.normal_map, &self.bump_map]
            .into_iter()
            .flatten()
            .next()
    }
}

/// A texture, with its options.
#[derive(Clone, Debug)]
pub(super) struct Map {
    pub location: Location,
    pub scale: Vec2,
    pub offset: Vec2,
    pub bump_multiplier: f32,
    pub wrap: Wrap,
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
            parse(&file, &encoding_rs::UTF_8.decode(&bytes).0, &mut library, notices)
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
    let plain = Material::new(&tobj::Material::default(), false, model);
    let material = |name: &String| library.get(name).or(only.filter(|_| name.is_empty()));
    let mut materials =
        Vec::from_iter(names().map(|name| material(name).unwrap_or(&plain).clone()));
    // No model is meant to be wholly invisible: its exporter has the scale the other way round.
    if materials.iter().all(|material| material.alpha == 0.0) {
        materials.iter_mut().for_each(|material| material.alpha = 1.0);
    }
    materials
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
) -> Result<()> {
    let (mut regular, mut first_fault) = (String::new(), None);
    for statement in statements(text) {
        match regular_line(&statement) {
            Some(line) => regular += &line,
            None => first_fault = first_fault.or(Some(statement)),
        }
    }
    if let Some(fault) = first_fault {
        let (value, keyword) = (quoted(fault.rest()), fault.keyword());
        let message = format!("{value} cannot be read as {keyword}, and is left out");
        notices.push(file.error_at(fault.line, message).to_string());
    }
    let (materials, _) =
        tobj::load_mtl_buf(&mut regular.as_bytes()).map_err(|cause| file.damaged(cause))?;
    let is_blenders = text.trim_start().trim_start_matches(['#', ' ', '\t']).starts_with("Blender");
    for written in materials {
        library.insert(written.name[1..].to_owned(), Material::new(&written, is_blenders, file));
    }
    Ok(())
}

/// A statement in the one spelling that `tobj` takes, which refuses a whole library for a fault in
/// any line. It is empty if the statement is not used, and `None` if it is malformed.
fn regular_line(statement: &Statement) -> Option<String> {
    let numbers = || statement.arguments().map(number).collect::<Option<Vec<_>>>();
    let scalar = |keyword| Some(format!("{keyword} {}\n", numbers()?.first()?));
    let color = |keyword| match numbers()?[..] {
        [grey] => Some(format!("{keyword} {grey} {grey} {grey}\n")),
        [red, green, blue, ..] => Some(format!("{keyword} {red} {green} {blue}\n")),
        _ => None,
    };
    let rest = statement.rest();
    let named = |keyword| Some(format!("{keyword} {rest}\n"));
    match statement.keyword().to_lowercase().as_str() {
        // Exporters write materials with no name, so each gets a prefix.
        "newmtl" => Some(format!("newmtl _{rest}\n")),
        "kd" => color("Kd"),
        "ke" => color("Ke"),
        "ns" => scalar("Ns"),
        "pr" => scalar("Pr"),
        "d" => scalar("d"),
        "tr" => scalar("Tr"),
        _ if rest.is_empty() => Some(String::new()),
        "map_kd" => named("map_Kd"),
        "map_d" => named("map_d"),
        "norm" | "map_norm" | "map_kn" => named("norm"),
        "bump" | "map_bump" => named("bump"),
        _ => Some(String::new()),
    }
}

/// Options come first, and the rest of the line is the file's name.
fn map(mut rest: &str, file: &Source) -> Option<Map> {
    let first_word = |text| str::split_once(text, char::is_whitespace).map(|(a, b)| (a, b.trim()));
    let (mut scale, mut offset, mut bump_multiplier) = (Vec2::ONE, Vec2::ZERO, 1.0);
    let mut wrap = Wrap::Repeat;
    while let Some((option, after)) = first_word(rest) {
        let most_numbers = match option {
            "-s" | "-o" | "-t" => 3,
            "-mm" => 2,
            "-bm" | "-boost" | "-texres" => 1,
            "-blendu" | "-blendv" | "-cc" | "-clamp" | "-imfchan" | "-type" | "-colorspace" => {
                let value;
                (value, rest) = first_word(after)?;
                if (option, value) == ("-clamp", "on") {
                    wrap = Wrap::Clamp;
                }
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
        wrap,
    })
}
