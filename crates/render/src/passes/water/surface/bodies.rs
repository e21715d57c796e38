//! The optics and the waves of each body of water, from its keys.

use glam::{Vec3, Vec4};

use super::Inputs;
use super::spectrum::{SeaState, Spectrum};
use crate::gpu::uniform::uniform;
use crate::passes::Stage;
use crate::passes::water::floodwater::FloodReadback;
use crate::scene::{Color, Style, WaterLook};
use crate::world::{Body, FIRST_RIVER};

/// Of pure water, at 650, 550 and 450 nm.
const ABSORPTION_PER_M: Vec3 = Vec3::new(0.340, 0.0565, 0.0092);
const TOON_COLOR: Vec3 = Vec3::new(0.0, 0.155, 0.8);
/// Bubbles send light back before the water has made it blue, so a breaking sea is greener and
/// greyer (Zhang et al. 1998).
const AERATED_COLOR: Vec3 = Vec3::new(0.028, 0.046, 0.039);
/// They also hide what lies under it.
const AERATED_CLARITY_M: f32 = 4.0;
/// The wind has about this much floodwater to blow over.
const FLOOD_FETCH_M: f32 = 150.0;
/// Floodwater in a town is brown even where it stands still, and hides the street under it.
const SILT_COLOR: Color = Color([104, 86, 58]);
const SILT_CLARITY_M: f32 = 0.3;
/// The ocean, the most lakes and rivers that a scene can have, and floodwater.
pub(super) const MOST_BODIES: usize = 514;
/// The level of an ocean that is not there.
pub(super) const NO_LEVEL: f32 = -1e9;

uniform! {
    #[derive(Clone, Copy, Default)]
    pub(crate) struct BodyLook {
        pub scatter: Vec3,
        pub level: f32,
        pub extinction_per_m: Vec3,
        pub foam: f32,
        pub cascades: Vec4,
        pub wave_height: f32,
        pub toon: bool,
        pub swell_scale: f32,
        pub swell_strength: f32,
        pub drawdown: f32,
        pub fade_depth: f32,
        pub pattern_height: f32,
        pub mirror: u32,
        pub width: f32,
    }
}

impl BodyLook {
    /// `fetch` is the metres of water that the wind blows over; the ocean has no such limit.
    fn new(
        stage: &Stage,
        sea: &SeaState,
        spectrum: &Spectrum,
        look: &WaterLook,
        level: f64,
        fetch: Option<f32>,
    ) -> Self {
        let effects = stage.shot.effects;
        let toon = effects.toon || look.style == Style::Toon;
        let aeration = if fetch.is_none() { spectrum.aeration() } else { 0.0 };
        let usual = WaterLook::usual_color(fetch.is_none()).lerp(AERATED_COLOR, aeration);
        let scatter =
            look.color.map_or(if toon { TOON_COLOR } else { usual }, |color| color.linear());
        // What clouds the water takes most from the colours that it does not send back.
        let tint = 1.5 - scatter / scatter.max_element().max(1e-4);
        let usual = WaterLook::usual_clarity(fetch.is_none());
        let clarity = look.clarity.unwrap_or(usual * (AERATED_CLARITY_M / usual).powf(aeration));

        let strongest = spectrum.in_wind(sea.strongest_wind);
        let pattern_height = fetch.map_or(sea.highest_waves, |it| strongest.limited_by_fetch(it).1);
        let (cascades, wave_height) =
            fetch.map_or((Vec4::ONE, spectrum.significant_height()), |fetch| {
                let (shares, height) = spectrum.limited_by_fetch(fetch);
                // Banks and trees shelter a small lake from a light wind.
                let exposed = (fetch / 20e3 + sea.wind_speed / 14.0).min(1.0);
                (shares * exposed, height)
            });
        let waves = if effects.waves { look.waves } else { 0.0 };
        let (wind_waves, swell) = if toon { (0.0, waves) } else { (waves, 0.0) };
        Self {
            scatter,
            level: level as f32,
            extinction_per_m: ABSORPTION_PER_M + tint / clarity,
            foam: if effects.foam { look.foam } else { 0.0 },
            cascades: cascades * wind_waves,
            wave_height: wave_height * wind_waves,
            toon,
            swell_scale: look.swell_scale,
            swell_strength: look.swell_strength * swell * if fetch.is_some() { 0.2 } else { 1.0 },
            drawdown: 0.0,
            fade_depth: 1.0,
            pattern_height: pattern_height * wind_waves,
            mirror: 0,
            width: 0.0,
        }
    }

    /// The ocean, then each lake, and from `FIRST_RIVER` on each river; with a flow, each at the
    /// level that it has come to, and last floodwater, at its level by the camera.
    pub(super) fn all(
        stage: &Stage,
        inputs: &Inputs,
        spectrum: &Spectrum,
        flow: Option<&FloodReadback>,
    ) -> Vec<Self> {
        let sea = &inputs.sea_state;
        let ocean = inputs.ocean.map(|(keys, highest)| Self {
            drawdown: (highest - keys.level) as f32,
            ..Self::new(stage, sea, spectrum, &keys.look, keys.level, None)
        });
        let lakes = inputs.lakes.iter().zip(inputs.lake_keys);
        let lakes = lakes.map(|(lake, keys)| Self {
            drawdown: (lake.levels[1] - lake.level) as f32,
            fade_depth: keys.fade_depth,
            ..Self::new(
                stage,
                sea,
                spectrum,
                &keys.look,
                lake.level,
                Some(lake.area.sqrt().max(1.0) as f32),
            )
        });
        let absent = Self { level: NO_LEVEL, ..Self::default() };
        let mut all = Vec::from_iter(std::iter::once(ocean.unwrap_or(absent)).chain(lakes));
        for (river, number) in inputs.river_keys.iter().zip(FIRST_RIVER as usize..) {
            let look =
                Self::new(stage, sea, spectrum, &river.look, NO_LEVEL.into(), Some(river.width));
            all.resize(number, absent);
            all.push(Self { cascades: Vec4::ZERO, width: river.width, ..look });
        }
        let Some(flow) = flow else { return all };
        all[0].level =
            flow.sea_level.filter(|_| ocean.is_some()).map_or(all[0].level, |it| it as f32);
        for (body, probe) in all[1..].iter_mut().zip(&flow.lakes) {
            body.level = probe.map_or(body.level, |it| it.level);
        }
        let source = match inputs.lake_keys.first() {
            Some(lake) => lake.look.clone(),
            None if inputs.has_town => WaterLook {
                color: Some(SILT_COLOR),
                clarity: Some(SILT_CLARITY_M),
                ..WaterLook::default()
            },
            None => WaterLook::default(),
        };
        let level = flow.eye.map_or(stage.floor, |it| it.level);
        all.resize(Body::Floodwater.number() as usize, absent);
        all.push(Self::new(stage, sea, spectrum, &source, level.into(), Some(FLOOD_FETCH_M)));
        all
    }

    /// How far its surface can stray from its level, if it is the ocean.
    pub(super) fn reach(&self) -> f32 {
        self.wave_height + self.swell_strength
    }
}
