//! The frame, from top to bottom.

use crate::camera::View;
use crate::graph::{Graph, Texture};
use crate::passes::post::Exposure;
use crate::passes::props::Props;
use crate::passes::rain::Rain;
use crate::passes::scatter::Scatter;
use crate::passes::surfaces::{self, Canvas, Surfaces};
use crate::passes::water::{Mirror, MirrorImages, Water};
use crate::passes::{Stage, noise, rivers, shadows, sky, storm, terrain};
use crate::shot::Shot;
use crate::world::World;

const MIRROR_NAMES: [[&str; 2]; 2] =
    [["reflection", "refraction"], ["second reflection", "second refraction"]];

pub(super) fn declare(graph: &mut Graph, world: &World, shot: &Shot) -> Exposure {
    let mut stage = Stage::new(graph, world, shot);
    noise::share(graph, &mut stage);
    sky::share(graph, &mut stage);
    storm::share(graph, &mut stage);
    terrain::share(graph, &mut stage);
    let water = Water::share(graph, &mut stage);
    let props = Props::place(graph, &stage);
    let scatter = Scatter::sow(graph, &stage);
    shadows::share(graph, &mut stage, |graph, stage, view, canvas| {
        scatter.draw(graph, stage, view, canvas);
        props.draw(graph, stage, view, canvas)
    });
    let rain = Rain::share(graph, &mut stage, |graph, stage, view, canvas| {
        terrain::draw(graph, stage, view, canvas);
        props.draw(graph, stage, view, canvas);
    });
    let lamps = props.share_lamps(graph, &mut stage);

    let environment = draw_air(graph, &stage, &sky::environment_view(&stage), "environment", None);
    sky::share_environment(graph, &mut stage, environment);
    let mut land = draw_land(graph, &stage, &props, &scatter, &stage.main);
    rain.share_mirror(graph, &mut stage, &land);
    let (stage, main) = (&stage, &stage.main);

    let mirrors = water.mirrors.iter().zip(MIRROR_NAMES);
    let images: Vec<_> = mirrors
        .map(|(mirror, names)| draw_mirror(graph, stage, &props, &scatter, mirror, names))
        .collect();

    let sheets = water.draw_sheets(graph, stage, &mut land);
    let bed = surfaces::shade(graph, stage, main, "lit land", &land, sheets.as_ref());
    let still = sheets.as_ref().map(|it| water.shade(graph, stage, it, bed.as_ref(), &images));
    let lit = rivers::draw(graph, stage, main, &mut land, bed, still);

    let mut light = draw_air(graph, stage, main, "light", lit.as_ref().zip(Some(&land.depth)));
    rivers::draw_spray(graph, stage, &land.depth, lit.as_ref(), &mut light);
    rain.draw(graph, stage, lamps, &land.depth, &mut light);
    light = water.submerge(graph, stage, sheets.as_ref(), lit.as_ref(), light);
    water.draw_wireframe(graph, stage, &land.depth, &mut light);
    Exposure { light, gain: stage.exposure() }
}

/// All that is solid, for any view.
fn draw_land(
    graph: &mut Graph,
    stage: &Stage,
    props: &Props,
    scatter: &Scatter,
    view: &View,
) -> Surfaces {
    let mut land = Surfaces::new(graph, view);
    terrain::draw(graph, stage, view, &mut Canvas::Surfaces(&mut land));
    props.draw(graph, stage, view, &mut Canvas::Surfaces(&mut land));
    scatter.draw(graph, stage, view, &mut Canvas::Surfaces(&mut land));
    land
}

/// Sky, haze and weather, around whatever has been lit.
fn draw_air(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    name: &'static str,
    lit: Option<(&Texture, &Texture)>,
) -> Texture {
    let light = sky::draw(graph, stage, view, name, lit);
    storm::draw(graph, stage, view, light)
}

fn draw_mirror(
    graph: &mut Graph,
    stage: &Stage,
    props: &Props,
    scatter: &Scatter,
    mirror: &Mirror,
    [reflection, refraction]: [&'static str; 2],
) -> MirrorImages {
    let lit = |graph: &mut Graph, view: &View, name| {
        let mut land = draw_land(graph, stage, props, scatter, view);
        let bed = surfaces::shade(graph, stage, view, name, &land, None);
        (rivers::draw(graph, stage, view, &mut land, bed, None), land.depth)
    };
    MirrorImages {
        reflection: mirror.reflection.and_then(|view| {
            let (lit, depth) = lit(graph, &view, reflection);
            if mirror.from_below {
                lit
            } else {
                Some(draw_air(graph, stage, &view, reflection, lit.as_ref().zip(Some(&depth))))
            }
        }),
        refraction: mirror.refraction.and_then(|view| lit(graph, &view, refraction).0),
    }
}
