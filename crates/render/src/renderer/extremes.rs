//! Pushes every scene key to the ends of its range. The scene is either refused, or drawn in
//! finite pixels. Keys come from the schema, so a new one is tried with no more code.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::quality::Quality;
use crate::scene::schema::{SCHEMA, forms, words};
use crate::scene::timing::Timing;
use crate::scene::{Scene, Source};
use crate::shot::Shot;
use crate::testing::{renderer, seeded};
use crate::world::World;

const SCENE: &str = "
    camera = { position = [0, 14, 40], look_at = [0, 12, 0] }
    terrain = { height_range = [0, 12], scatter = false, surround = false, noise = { samples = 17, landform = [
        { at = [0, 0], radius = 6, elevation = 4 },
    ] } }
    lake = [{ level = 6, at = [0, 0] }]
    river = [{ path = [[-25, -25], [-5, -5]], width = 3 }]
    prop = [{ model = 'builtin:boat.obj', at = [0, 0] }]
    light = [{ position = [0, 9, 0] }]
    label = [{ text = 'a' }]
    ocean = { level = 1, swell = [{ height = 0.2 }] }
    rain = {}
";

/// What joins the scene when one of these keys is set, since a flow is slow and most keys do without.
const EXTRAS: [(&[&str], &str); 2] = [
    (&["town."], "town = { features = 'builtin:town.geojson' }"),
    (
        &["flow.wall.", "flow.culvert.", "flow.section."],
        "[flow]
        duration = 1
        wall = [{ line = [[-10, 3], [10, 3]], height = 1 }]
        culvert = [{ from = [0, -2], to = [0, 12], diameter = 1 }]
        section = [{ name = 'a', line = [[-10, -3], [10, -3]] }]",
    ),
];

/// Views, tracks and effects repeat other keys, the most samples take minutes to generate, and any number
/// may mark no data.
const LEFT_OUT: [&str; 5] = ["view", "track", "effects", "terrain.noise.samples", "terrain.nodata"];

type Setting = (String, Value);

/// The least and greatest value, and 0 between them. A list is all of one, or swings between two.
fn extremes(schema: &Value) -> Vec<Value> {
    match schema["type"].as_str() {
        Some("number" | "integer") => {
            let ends = ["minimum", "maximum"].map(|end| schema[end].clone());
            assert!(ends.iter().all(Value::is_number), "{schema} has no range");
            let zero = (ends[0].as_f64() < Some(0.0)).then(|| json!(0));
            ends.into_iter().chain(zero).collect()
        }
        Some("array") => {
            let count = schema["maxItems"].as_u64().unwrap_or(2) as usize;
            let items = extremes(&schema["items"]);
            let swing = Value::from_iter(items.iter().take(2).cycle().take(count).cloned());
            items.iter().map(|item| json!(vec![item; count])).chain([swing]).collect()
        }
        Some("string") if schema.get("pattern").is_some() => {
            vec![json!("#000000"), json!("#ffffff")]
        }
        _ => words(schema).into_iter().map(Value::from).collect(),
    }
}

fn settings(key: &str, schema: &Value) -> Vec<Setting> {
    if LEFT_OUT.contains(&key) {
        Vec::new()
    } else if schema["items"]["type"] == "object" {
        settings(&format!("{key}.0"), &schema["items"])
    } else if let Some(table) = schema["properties"].as_object() {
        let inner = |name| format!("{key}.{name}").trim_start_matches('.').to_owned();
        table.iter().flat_map(|(name, schema)| settings(&inner(name), schema)).collect()
    } else {
        forms(schema).into_iter().flat_map(extremes).map(|value| (key.to_owned(), value)).collect()
    }
}

fn load(settings: &[Setting], previous: Option<&World>) -> crate::diagnostic::Result<World> {
    let is_set = |table: &&str| settings.iter().any(|(key, _)| key.starts_with(table));
    let extras = EXTRAS.iter().filter(|(tables, _)| tables.iter().any(is_set));
    let text = extras.fold(SCENE.to_owned(), |text, (_, extra)| format!("{text}\n{extra}"));
    let mut source = Source { text, ..Source::default() };
    settings.iter().for_each(|(key, value)| source.set(key, &value.to_string()));
    World::reload(&Scene::from_source(source)?, previous, &|_| ())
}

/// Shaders clamp their light, which turns what is not a number into a blinding white.
fn is_finite(world: &World) -> bool {
    let blinding = 1000.0 * world.scene.keys.picture.exposure.exp2();
    let shot = Shot::new(world, None).unwrap().with_size(24, 16).with_quality(Quality::Low);
    let picture = renderer().render_linear(world, &shot.at_time(3.0)).unwrap();
    picture.iter().all(|light| light.abs() < blinding)
}

/// Neighbouring keys share a picture, since most of its cost is in baking what they all shape.
#[test]
fn each_key_at_its_extremes_gives_finite_pixels() {
    const SHARING: usize = 3;
    let (plain, all) = (load(&[], None).unwrap(), settings("", &SCHEMA));
    let keys = Vec::from_iter(all.chunk_by(|a, b| a.0 == b.0));
    let mut groups = Vec::from_iter(keys.chunks(SHARING).flat_map(|keys| {
        let nth = |n| Vec::from_iter(keys.iter().filter_map(|values| values.get(n).cloned()));
        (0..).map(nth).take_while(|group| !group.is_empty())
    }));
    let (mut drawn, mut faults) = (0, Vec::new());
    while let Some(group) = groups.pop() {
        match load(&group, Some(&plain)).ok() {
            Some(world) if is_finite(&world) => drawn += group.len(),
            Some(_) => faults.push(json!(group).to_string()),
            None if group.len() > 1 => groups.extend(group.into_iter().map(|alone| vec![alone])),
            None => {}
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(drawn > all.len() * 2 / 3, "only {drawn} of {} were accepted", all.len());
}

/// Every number and colour that can be on a track is put on one that gets there by time 1.
#[test]
fn a_frame_on_a_track_is_the_still_with_that_value_and_uniform_keys_need_no_bake() {
    let stormy = [("storm.density".to_owned(), json!(0.03))];
    let (plain, all) = (load(&stormy, None).unwrap(), settings("", &SCHEMA));
    let shot = Shot::new(&plain, None).unwrap().with_size(24, 16).with_quality(Quality::Low);
    // A little off each key's least value, which is seldom its default.
    let changed = all.chunk_by(|a, b| a.0 == b.0).map(|values| match values {
        [(key, least), (_, most), ..] if least.is_f64() => {
            let (least, most) = (least.as_f64().unwrap(), most.as_f64().unwrap());
            (key.clone(), json!(least.max(0.0) + ((most - least) * 0.3).min(2.0)))
        }
        _ => values[0].clone(),
    });
    let plain_keys = json!(plain.scene.keys);
    let mut renderer = renderer();
    let before = renderer.render_linear(&plain, &shot).unwrap();
    for timing in [Timing::Uniform, Timing::Rebaked] {
        let can_move = |it: &Setting| {
            let is_valid = load(std::slice::from_ref(it), Some(&plain)).is_ok();
            is_valid && (it.1.is_number() || it.1.as_str().is_some_and(|it| it.starts_with('#')))
        };
        let chosen =
            changed.clone().filter(|(key, _)| Timing::of(key) == timing && key != "storm.top");
        let chosen = Vec::from_iter(chosen.filter(can_move));
        // What accumulates, and what the wind sets for a whole clip, comes out alike only if it never changes.
        let tracks = chosen.iter().map(|(key, value)| {
            let is_held =
                key.starts_with("wind") || key == "storm.spin" || key == "storm.strike_rate";
            let usual = plain_keys.pointer(&format!("/{}", key.replace('.', "/")));
            let first = usual.filter(|it| !it.is_null() && !is_held).unwrap_or(value);
            json!({"key": key, "times": [0, 1], "values": [first, value]})
        });
        let mut settings = Vec::from(stormy.clone());
        for (index, track) in tracks.enumerate() {
            settings.extend(
                ["key", "times", "values"]
                    .map(|name| (format!("track.{index}.{name}"), track[name].clone())),
            );
        }
        let (tracked, still) =
            (load(&settings, Some(&plain)).unwrap(), load(&chosen, None).unwrap());
        let [first, last] = [0.0, 1.0].map(|time| {
            Shot::new(&tracked, None)
                .unwrap()
                .with_size(24, 16)
                .with_quality(Quality::Low)
                .at_time(time)
        });
        renderer.render_linear(&tracked, &first).unwrap();
        let diagram = renderer.diagram(&tracked, &last).unwrap();
        assert_eq!(diagram.contains("[bakes]"), timing == Timing::Rebaked, "{chosen:?}");
        let moved = renderer.render_linear(&tracked, &last).unwrap();
        assert!(chosen.len() > 8 && moved != before, "{chosen:?}");
        let last = Shot::new(&still, None)
            .unwrap()
            .with_size(24, 16)
            .with_quality(Quality::Low)
            .at_time(1.0);
        let expected = renderer.render_linear(&still, &last).unwrap();
        assert!(
            moved.iter().zip(expected.iter()).all(|(a, b)| (a - b).abs() <= 0.002 * b.max(0.01)),
            "{chosen:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded(6) })]

    #[test]
    fn several_keys_at_their_extremes_give_finite_pixels(
        chosen in prop::sample::subsequence(settings("", &SCHEMA), 6),
    ) {
        prop_assert!(load(&chosen, None).ok().is_none_or(|world| is_finite(&world)));
    }
}

/// The device enforces every other limit, since it is opened with the default ones but for sizes.
#[test]
fn every_built_in_scene_keeps_within_the_default_sizes_of_webgpu() {
    let default = wgpu::Limits::default();
    let tiny = wgpu::Limits { max_texture_dimension_2d: 1919, ..default.clone() };
    for name in ["storm", "gale", "flood", "lake", "ocean", "rain", "toon", "town"] {
        let world = World::load(&Scene::open(name).unwrap()).unwrap();
        // The finest quality is slow to declare. The storm has the largest textures in it.
        let qualities = [Quality::Medium, Quality::Reference];
        for quality in qualities.into_iter().take(if name == "storm" { 2 } else { 1 }) {
            let shot = Shot::new(&world, None).unwrap().with_size(1920, 1080).with_quality(quality);
            let mut renderer = renderer();
            let graph = renderer.declare_alone(&world, &shot).unwrap().graph;
            assert_eq!(graph.oversized(&default), [""; 0], "{name} at {quality:?}");
            assert!(graph.oversized(&tiny).contains(&"lit water"), "{name} at {quality:?}");
            // This finds a name that is bound twice, or not at all.
            graph.diagram().unwrap();
        }
    }
    let own = renderer().gpu().device.limits();
    let (max_buffer_size, max_storage_buffer_binding_size) =
        (own.max_buffer_size, own.max_storage_buffer_binding_size);
    let with_sizes = wgpu::Limits { max_buffer_size, max_storage_buffer_binding_size, ..default };
    assert_eq!(own, with_sizes.using_resolution(own.clone()));
}
