//! The presets, and every number that differs between them.

use glam::UVec3;

/// How much work a picture is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For flying without a GPU.
    Low,
    /// For modest GPUs.
    Medium,
    /// For stills and fast GPUs.
    High,
    /// The same shaders with every shortcut off: what the other presets are compared with.
    Reference,
}

impl Quality {
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Reference];

    pub fn name(self) -> &'static str {
        self.preset().name
    }

    pub fn preset(self) -> &'static Preset {
        match self {
            Self::Low => &LOW,
            Self::Medium => &MEDIUM,
            Self::High => &HIGH,
            Self::Reference => &REFERENCE,
        }
    }
}

/// A `side` is in texels, and a `scale` is a share of the main view's width and height.
pub struct Preset {
    name: &'static str,
    /// Pixels drawn along each side of one of the picture's, as far as the next allows.
    pub supersampling: f32,
    pub max_supersampled_pixels: f32,
    /// For a picture too large for that.
    pub samples_in_place_of_supersampling: u32,
    /// Whether the viewer's moving frames are supersampled too, though they have a history.
    pub supersamples_moving_frames: bool,
    /// Whether the edges of a picture of few samples are smoothed afterwards.
    pub fxaa: bool,
    /// The preset and the samples of the viewer's picture, once it has been paused for a moment.
    pub settled: (Quality, u32),
    /// The most pixels of the viewer's history along each side of one that is drawn.
    pub upscaling: f32,
    /// Whether that history is read with a cubic filter.
    pub sharp_history: bool,
    /// Whether maps are filtered anisotropically, and shadows with more taps.
    pub fine_filtering: bool,
    /// Over a circle of confusion.
    pub lens_taps: u32,
    pub mist_steps: u32,
    pub shadow_map_side: u32,
    pub environment_side: u32,
    pub land: LandQuality,
    pub water: WaterQuality,
    pub rain: RainQuality,
    pub storm: StormQuality,
}

pub struct LandQuality {
    /// How far a coarser level of detail may stray on screen.
    pub terrain_error_pixels: f32,
    pub prop_error_pixels: f32,
    pub horizon_map_side: u32,
    /// Multiplies the distance from which plants and stones are seen.
    pub scatter_reach: f32,
    /// Plants fewer pixels across than this are impostors.
    pub impostor_pixels: f32,
    /// Whether they are impostors in shadow maps, however near.
    pub impostor_shadows: bool,
}

pub struct WaterQuality {
    /// 64, 128 or 256.
    pub fft_side: u32,
    /// Squares along the side of an ocean tile.
    pub tile_quads: u32,
    pub high_sea_tile_quads: u32,
    /// Along each side of the lattices that spray is born on.
    pub spray_side: u32,
    /// The flow's mesh is no finer than this on screen.
    pub flood_quad_pixels: f32,
    pub reflection_scale: f32,
    /// Waves blur a reflection, so a rough sea needs less of it.
    pub rough_reflection_scale: f32,
    pub refraction_scale: f32,
    pub wake_scale: f32,
}

pub struct RainQuality {
    /// One drop in so many is drawn.
    pub thinning: u32,
    pub cover_side: u32,
    pub ripple_side: u32,
    pub ssr_scale: f32,
}

pub struct StormQuality {
    pub march: MarchQuality,
    /// For reflections and the environment map, where waves and blur hide what it loses.
    pub lesser_march: MarchQuality,
    pub march_scale: f32,
    pub reflection_march_scale: f32,
    pub environment_march_side: u32,
    /// The side of the map that the fair-weather sky is kept in, over the picture's height. With none,
    /// each view marches its own.
    pub sky_map_scale: Option<f32>,
    /// Whether a second, finer round of detail is carved.
    pub fine_detail: bool,
    /// Toward the sun, from each point that is lit.
    pub sun_steps: u32,
    pub mist_slices: u32,
    pub mist_steps_per_slice: u32,
    pub shadow_size: UVec3,
    pub shadow_steps_per_slice: u32,
}

/// `storm/march.wgsl` says what each means.
#[derive(Clone, Copy)]
pub struct MarchQuality {
    pub step: f32,
    pub step_growth: f32,
    pub skip_scale: f32,
    pub opacity_per_sample: f32,
    pub max_steps: u32,
}

const LOW: Preset = Preset {
    name: "low",
    supersampling: 1.0,
    max_supersampled_pixels: 0.0,
    samples_in_place_of_supersampling: 1,
    supersamples_moving_frames: false,
    fxaa: true,
    settled: (Quality::Low, 8),
    upscaling: 1.4,
    sharp_history: false,
    fine_filtering: false,
    lens_taps: 16,
    mist_steps: 8,
    shadow_map_side: 320,
    environment_side: 64,
    land: LandQuality {
        terrain_error_pixels: 4.5,
        prop_error_pixels: 2.5,
        horizon_map_side: 800,
        scatter_reach: 0.65,
        impostor_pixels: 260.0,
        impostor_shadows: true,
    },
    water: WaterQuality {
        fft_side: 64,
        tile_quads: 4,
        high_sea_tile_quads: 8,
        spray_side: 28,
        flood_quad_pixels: 12.0,
        reflection_scale: 0.4,
        rough_reflection_scale: 0.25,
        refraction_scale: 0.35,
        wake_scale: 0.5,
    },
    rain: RainQuality { thinning: 2, cover_side: 256, ripple_side: 192, ssr_scale: 0.34 },
    storm: StormQuality {
        march: LOW_MARCH,
        lesser_march: LOW_MARCH,
        march_scale: 1.0 / 3.0,
        reflection_march_scale: 0.125,
        environment_march_side: 48,
        sky_map_scale: Some(1.1),
        fine_detail: false,
        sun_steps: 2,
        mist_slices: 14,
        mist_steps_per_slice: 1,
        shadow_size: UVec3::new(56, 40, 20),
        shadow_steps_per_slice: 2,
    },
};

const LOW_MARCH: MarchQuality = MarchQuality {
    step: 60.0,
    step_growth: 1.0,
    skip_scale: 1.0,
    opacity_per_sample: 1.0,
    max_steps: 36,
};

const MEDIUM: Preset = Preset {
    name: "medium",
    supersampling: 1.0,
    max_supersampled_pixels: 0.0,
    samples_in_place_of_supersampling: 1,
    supersamples_moving_frames: false,
    fxaa: true,
    settled: (Quality::High, 8),
    upscaling: 2.0,
    sharp_history: true,
    fine_filtering: false,
    lens_taps: 32,
    mist_steps: 12,
    shadow_map_side: 512,
    environment_side: 96,
    land: LandQuality {
        terrain_error_pixels: 2.8,
        prop_error_pixels: 1.6,
        horizon_map_side: 800,
        scatter_reach: 1.2,
        impostor_pixels: 170.0,
        impostor_shadows: true,
    },
    water: WaterQuality {
        fft_side: 128,
        tile_quads: 6,
        high_sea_tile_quads: 12,
        spray_side: 40,
        flood_quad_pixels: 8.0,
        reflection_scale: 0.6,
        rough_reflection_scale: 0.33,
        refraction_scale: 0.5,
        wake_scale: 0.7,
    },
    rain: RainQuality { thinning: 1, cover_side: 384, ripple_side: 256, ssr_scale: 0.5 },
    storm: StormQuality {
        march: MEDIUM_MARCH,
        lesser_march: LOW_MARCH,
        march_scale: 0.5,
        reflection_march_scale: 0.2,
        environment_march_side: 64,
        sky_map_scale: Some(1.5),
        fine_detail: false,
        sun_steps: 3,
        mist_slices: 16,
        mist_steps_per_slice: 2,
        shadow_size: UVec3::new(80, 56, 24),
        shadow_steps_per_slice: 2,
    },
};

const MEDIUM_MARCH: MarchQuality = MarchQuality {
    step: 37.0,
    step_growth: 1.0,
    skip_scale: 0.9,
    opacity_per_sample: 0.65,
    max_steps: 56,
};

const HIGH: Preset = Preset {
    name: "high",
    supersampling: 1.5,
    max_supersampled_pixels: 1920.0 * 1080.0,
    samples_in_place_of_supersampling: 4,
    supersamples_moving_frames: false,
    fxaa: true,
    settled: (Quality::High, 16),
    upscaling: 3.0,
    sharp_history: true,
    fine_filtering: true,
    lens_taps: 64,
    mist_steps: 20,
    shadow_map_side: 2048,
    environment_side: 192,
    land: LandQuality {
        terrain_error_pixels: 2.0,
        prop_error_pixels: 1.2,
        horizon_map_side: 1600,
        scatter_reach: 1.5,
        impostor_pixels: 190.0,
        impostor_shadows: false,
    },
    water: WaterQuality {
        fft_side: 256,
        tile_quads: 16,
        high_sea_tile_quads: 28,
        spray_side: 64,
        flood_quad_pixels: 6.0,
        reflection_scale: 0.67,
        rough_reflection_scale: 0.4,
        refraction_scale: 0.6,
        wake_scale: 0.7,
    },
    rain: RainQuality { thinning: 1, cover_side: 384, ripple_side: 512, ssr_scale: 0.67 },
    storm: StormQuality {
        march: HIGH_MARCH,
        lesser_march: MEDIUM_MARCH,
        march_scale: 1.0,
        reflection_march_scale: 1.0 / 3.0,
        environment_march_side: 192,
        sky_map_scale: None,
        fine_detail: true,
        sun_steps: 6,
        mist_slices: 32,
        mist_steps_per_slice: 2,
        shadow_size: UVec3::new(160, 112, 32),
        shadow_steps_per_slice: 3,
    },
};

const HIGH_MARCH: MarchQuality = MarchQuality {
    step: 17.0,
    step_growth: 0.6,
    skip_scale: 0.7,
    opacity_per_sample: 0.34,
    max_steps: 220,
};

const REFERENCE: Preset = Preset {
    name: "reference",
    supersampling: 2.0,
    max_supersampled_pixels: 36e6,
    samples_in_place_of_supersampling: 4,
    supersamples_moving_frames: true,
    fxaa: false,
    settled: (Quality::Reference, 4),
    upscaling: 3.0,
    sharp_history: true,
    fine_filtering: true,
    lens_taps: 128,
    mist_steps: 40,
    shadow_map_side: 2048,
    environment_side: 256,
    land: LandQuality {
        terrain_error_pixels: 0.9,
        prop_error_pixels: 0.0,
        horizon_map_side: 1600,
        scatter_reach: 1.6,
        impostor_pixels: 190.0,
        impostor_shadows: false,
    },
    water: WaterQuality {
        fft_side: 256,
        tile_quads: 24,
        high_sea_tile_quads: 40,
        spray_side: 64,
        flood_quad_pixels: 4.0,
        reflection_scale: 1.0,
        rough_reflection_scale: 1.0,
        refraction_scale: 1.0,
        wake_scale: 1.0,
    },
    rain: RainQuality { thinning: 1, cover_side: 384, ripple_side: 512, ssr_scale: 1.0 },
    storm: StormQuality {
        march: REFERENCE_MARCH,
        lesser_march: REFERENCE_MARCH,
        march_scale: 1.0,
        reflection_march_scale: 1.0,
        environment_march_side: 256,
        sky_map_scale: None,
        fine_detail: true,
        sun_steps: 12,
        mist_slices: 32,
        mist_steps_per_slice: 4,
        shadow_size: UVec3::new(160, 112, 32),
        shadow_steps_per_slice: 6,
    },
};

const REFERENCE_MARCH: MarchQuality = MarchQuality {
    step: 7.0,
    step_growth: 0.0,
    skip_scale: 0.5,
    opacity_per_sample: 0.125,
    max_steps: 2000,
};
