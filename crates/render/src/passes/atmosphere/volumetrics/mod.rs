//! What every volumetric cloud shares: its detail noise, the ray march, and the march's history.

mod history;
pub(super) mod march;
pub(crate) mod noise;
mod random;

pub(crate) use history::{CloudHistory, Drift};
pub(super) use random::Random;
