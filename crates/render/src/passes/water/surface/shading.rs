//! Shades the water's G-buffer, and the view from under water.

use super::bodies::NO_LEVEL;
use super::{Hulls, MirrorImages, Water};
use crate::camera::{View, ViewKind};
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::lighting::illumination::Lighting;
use crate::passes::{CLASSES, HALF, Stage};

/// The classes of pixel in `water/classify.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    FirstMirror,
    SecondMirror,
    FromBelow,
    Toon,
}

impl Class {
    fn shader(self) -> &'static str {
        match self {
            Self::FirstMirror | Self::SecondMirror => "water/surface::above",
            Self::FromBelow => "water/surface::below",
            Self::Toon => "water/surface::toon",
        }
    }
}

impl Water<'_> {
    /// Lays the water in a view's `gbuffer` over its lit `land`. `images` are those of the mirrors.
    pub(crate) fn shade(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        lighting: &Lighting,
        (gbuffer, land): (&Texture, Option<&Texture>),
        images: &[MirrorImages],
    ) -> Texture {
        let currents = self.draw_currents(graph, stage, view, gbuffer);
        let shape = |format| TextureShape::flat(view.size, format);
        let mut lit = graph.texture("lit water", shape(HALF));
        let mut classes = graph.texture("water classes", shape(CLASSES));
        let blocks = TextureShape::flat((view.size + 1) / 2, HALF);
        let mut mask = graph.texture("water shadow mask", blocks);
        let pass = self.pass(graph, stage, view, "water shadow mask", "water/shadow_mask");
        pass.with(lighting).read("water_gbuffer", gbuffer).target(&mut mask).draw_fullscreen();
        self.pass(graph, stage, view, "water", "water/classify")
            .read("water_gbuffer", gbuffer)
            .read_or_blank("land", land)
            .target(&mut lit)
            .depth(&mut classes)
            .draw_fullscreen();

        let is_main = view.kind == ViewKind::Main;
        let has_level = |toon: bool| {
            is_main && self.bodies.iter().any(|it| it.level != NO_LEVEL && it.toon == toon)
        };
        let has = |toon: bool| {
            has_level(toon) || self.bodies.iter().any(|it| it.width > 0.0 && it.toon == toon)
        };
        let passes = [
            (Class::FirstMirror, has(false), images.first()),
            (Class::SecondMirror, images.len() > 1, images.get(1)),
            (Class::FromBelow, has_level(false), images.first()),
            (Class::Toon, has(true), None),
        ];
        for (class, _, images) in passes.into_iter().filter(|pass| pass.1) {
            // Above the waves there is nothing to see from below, but its pipeline is kept ready.
            let is_seen = class != Class::FromBelow || self.is_below_any(stage);
            (self.pass(graph, stage, view, "water", class.shader()).with(lighting))
                .read("water_gbuffer", gbuffer)
                .read("water_mask", &mask)
                .read_or_blank("river_currents", currents.as_ref())
                .read_or_blank("land", land)
                .read_or_blank("reflection", images.and_then(|it| it.reflection.as_ref()))
                .read_or_blank("refraction", images.and_then(|it| it.refraction.as_ref()))
                .target(&mut lit)
                .draw_class(&classes, is_seen.then_some(class as u32));
        }
        lit
    }

    fn is_below_any(&self, stage: &Stage) -> bool {
        self.bodies.iter().any(|body| stage.main.eye.y < body.level + body.reach())
    }

    /// Fills the part of the picture that is under water with it. `lit` is `light` without its air.
    pub(crate) fn submerge(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        (lighting, hulls): (&Lighting, &Hulls),
        gbuffer: Option<&Texture>,
        lit: Option<&Texture>,
        light: &mut Texture,
    ) {
        if self.nearby.is_none() {
            return;
        }
        let (view, mut inputs) = (&stage.main, Bindings::default());
        inputs
            .with(lighting)
            .with(hulls)
            .read_or_blank("water_gbuffer", gbuffer)
            .read_or_blank("lit", lit);
        let pass = self.pass(graph, stage, view, "under water", "water/underwater");
        pass.with(&inputs).target(light).draw_fullscreen();
        let pass = self.pass(graph, stage, view, "under water", "water/underwater::meniscus");
        pass.with(&inputs).over(light).draw_fullscreen();
    }
}
