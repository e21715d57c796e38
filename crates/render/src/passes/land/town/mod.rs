//! A town's buildings, bridges and cars. Each view draws each tile at the level of detail that its
//! pixels call for, from meshes that are made a page of tiles at a time when they are first seen.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use glam::{IVec2, Vec3};

use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Buffer, Draw, Graph};
use crate::math::ramp;
use crate::passes::land::gbuffer::{Solid, Target, front_faces};
use crate::passes::land::terrain::Terrain;
use crate::passes::{Memo, Stage};
use crate::world::{Detail, Shared, TownMesh, TownSite, TownTile};

/// A thing that spans fewer pixels than the terrain may stray by, within these limits, is left out.
/// Such buildings are painted on the ground.
const LEAST_PIXELS: [f32; 2] = [1.6, 3.0];
/// Each level of detail serves until things of this many metres are left out.
const LEVELS: [(Detail, f32); 3] =
    [(Detail::Fine, 0.5), (Detail::Medium, 2.0), (Detail::Coarse, 3.6)];
/// How much coarser a view other than the camera's may be.
const LESSER_VIEW_ERROR: f32 = 1.5;
/// Smaller things, such as road markings, cast no shadow.
const LEAST_CASTER_M: f32 = 0.9;
/// The sun's elevations between which the lights come on.
const DUSK_DEGREES: [f32; 2] = [6.0, -1.0];
/// When the meshes hold more vertices than this, those that no recent frame has drawn are dropped.
const MOST_VERTICES: usize = 1_500_000;

uniform! {
    struct TownUniform {
        bounce: Vec3,
        least_size_per_m: f32,
        dusk: f32,
    }
}

#[derive(Default)]
pub(crate) struct State(Memo<TownSite, Mutex<Pages>>);

struct Pages {
    site: TownSite,
    tiles: Vec<TownTile>,
    pages: HashMap<PageKey, Page>,
    frame: u64,
}

type PageKey = (Detail, [i32; 2]);

/// The mesh of a square of tiles.
struct Page {
    /// The indices of those tiles, in order.
    tiles: Vec<usize>,
    mesh: Shared<TownMesh>,
    buffers: [Bake<Shared<TownMesh>, Buffer>; 2],
    last_frame: u64,
}

/// The scene's town in this frame, if it has one that is turned on.
pub(crate) struct Town(Option<(Shared<Mutex<Pages>>, Bindings)>);

impl Town {
    pub(crate) fn prepare(
        stage: &Stage,
        site: Option<TownSite>,
        state: &mut State,
        terrain: &Terrain,
    ) -> Self {
        let Some(site) = site else {
            *state = State::default();
            return Self(None);
        };
        let pages = state.0.get(site, |site| {
            Mutex::new(Pages {
                site: site.clone(),
                tiles: site.tiles(),
                pages: HashMap::default(),
                frame: 0,
            })
        });
        lock(&pages).begin_frame();
        let mut bindings = Bindings::default();
        bindings.with(terrain);
        Self(stage.shot.effects.town.then_some((pages, bindings)))
    }
}

/// The radiance that sunlit paving and plaster give to a white wall near them.
fn bounce(stage: &Stage) -> Vec3 {
    const SHARE: Vec3 = Vec3::new(0.04, 0.033, 0.023);
    let clear = 1.0 - stage.weather.cloud_cover(stage.main.eye);
    stage.daylight.sunlight * SHARE * stage.daylight.toward_sun.y.max(0.0).sqrt() * clear * clear
}

fn lock(pages: &Mutex<Pages>) -> MutexGuard<'_, Pages> {
    pages.lock().unwrap_or_else(PoisonError::into_inner)
}

fn page_of(tile: &TownTile, detail: Detail) -> PageKey {
    let side = match detail {
        Detail::Fine => 4,
        Detail::Medium => 8,
        Detail::Coarse | Detail::Boxes => 16,
    };
    (detail, tile.at.div_euclid(IVec2::splat(side)).to_array())
}

/// A box, and all that it may hide from a light.
fn with_shadow([least, most]: [Vec3; 2], light: &View) -> [Vec3; 2] {
    const LEAST_SINE: f32 = 0.02;
    let ray = if light.kind == ViewKind::Parallel {
        light.forward
    } else {
        least.midpoint(most) - light.eye
    };
    let ray = ray.normalize_or(Vec3::NEG_Y);
    let cast = ray * (most.y - least.y) / (-ray.y).max(LEAST_SINE);
    [least.min(least + cast), most.max(most + cast)]
}

impl Pages {
    fn begin_frame(&mut self) {
        const RECENT_FRAMES: u64 = 8;
        if self.pages.values().map(|page| page.mesh.vertices.len()).sum::<usize>() > MOST_VERTICES {
            self.pages.retain(|_, page| page.last_frame + RECENT_FRAMES >= self.frame);
        }
        self.frame += 1;
    }

    /// By page and from near to far: each tile's index, and the size of the least thing to draw in it.
    /// A depth map needs only what shades the view of `camera`, and no more finely than that sees it.
    fn select(
        &self,
        view: &View,
        least_pixels: f32,
        camera: Option<&View>,
    ) -> Vec<(PageKey, Vec<(usize, f32)>)> {
        let seen = self.tiles.iter().enumerate().filter_map(|(index, tile)| {
            let distance = view.distance_to(tile.bounds);
            let in_camera = camera.map_or(0.0, |it| it.pixel_size(it.distance_to(tile.bounds)));
            let least = least_pixels * view.pixel_size(distance).max(in_camera);
            let is_seen = tile.largest > least
                && view.sees(tile.bounds)
                && camera.is_none_or(|camera| camera.sees(with_shadow(tile.bounds, view)));
            is_seen.then_some((distance, index, least))
        });
        let mut seen = Vec::from_iter(seen);
        seen.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut pages, mut places) = (Vec::new(), BTreeMap::new());
        for (_, index, least) in seen {
            let detail =
                LEVELS.iter().find(|(_, most)| least < *most).map_or(Detail::Boxes, |it| it.0);
            let key = page_of(&self.tiles[index], detail);
            let place = *places.entry(key).or_insert_with(|| {
                pages.push((key, Vec::new()));
                pages.len() - 1
            });
            pages[place]
                .1
                .push((index, if camera.is_some() { least.max(LEAST_CASTER_M) } else { least }));
        }
        pages
    }

    fn page(&mut self, key: PageKey) -> &mut Page {
        let page = self.pages.entry(key).or_insert_with(|| {
            let own = self.tiles.iter().enumerate().filter(|(_, tile)| page_of(tile, key.0) == key);
            let (tiles, own): (Vec<_>, Vec<_>) = own.unzip();
            Page {
                tiles,
                mesh: Shared::new(self.site.mesh(&own, key.0)),
                buffers: Default::default(),
                last_frame: 0,
            }
        });
        page.last_frame = self.frame;
        page
    }
}

impl Solid for Town {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        let Some((pages, bindings)) = &self.0 else { return };
        let mut pages = lock(pages);
        let leeway = if view.kind == ViewKind::Main { 1.0 } else { LESSER_VIEW_ERROR };
        let least_pixels =
            stage.quality.land.terrain_error_pixels.clamp(LEAST_PIXELS[0], LEAST_PIXELS[1])
                * leeway;
        let camera = matches!(target, Target::Depth(..)).then_some(&stage.unjittered);
        let settings = TownUniform {
            bounce: bounce(stage),
            least_size_per_m: least_pixels * view.pixel_angle(),
            dusk: ramp(DUSK_DEGREES[0], DUSK_DEGREES[1], stage.shot.sun.elevation),
        };
        for (key, tiles) in pages.select(view, least_pixels, camera) {
            let Page { tiles: own, mesh, buffers: [vertices, indices], .. } = pages.page(key);
            let ranges = tiles
                .iter()
                .map(|(tile, least)| mesh.larger_than(own.partition_point(|it| it < tile), *least));
            let draws = Vec::from_iter(
                ranges
                    .filter(|it| !it.is_empty())
                    .map(|elements| Draw { elements, instances: 0..1 }),
            );
            if draws.is_empty() {
                continue;
            }
            let vertices = vertices.get(graph, mesh.clone(), |graph, mesh| {
                graph.upload_buffer("town vertices", &mesh.vertices)
            });
            let indices = indices.get(graph, mesh.clone(), |graph, mesh| {
                graph.upload_buffer("town indices", &mesh.indices)
            });
            let shader =
                if key.0 < Detail::Coarse { "town/buildings" } else { "town/buildings::far" };
            target
                .pass(graph, stage, view, "town", [shader, "town/buildings::depth"])
                .with(bindings)
                .offer("town", &settings)
                .primitive(front_faces(view))
                .vertices(&vertices)
                .indices(&indices)
                .draw_all(draws);
        }
    }
}
