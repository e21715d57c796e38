//! Sky, cloud, haze and rain.

pub(crate) mod air;
pub(crate) mod cumulus;
pub(crate) mod daylight;
pub(crate) mod mist;
pub(crate) mod rain;
pub(crate) mod rainfall;
pub(crate) mod rough_mirror;
pub(crate) mod sky;
pub(crate) mod storm;
pub(crate) mod volumetrics;
pub(crate) mod wetness;
