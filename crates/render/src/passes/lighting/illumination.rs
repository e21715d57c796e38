//! All that lights a point, or keeps the sun or the rain from it.

use crate::graph::{Bind, Bindings};
use crate::passes::atmosphere::sky::Sky;
use crate::passes::atmosphere::storm::Storm;
use crate::passes::atmosphere::wetness::Wetness;
use crate::passes::land::terrain::Terrain;
use crate::passes::lighting::environment::Environment;
use crate::passes::lighting::lamps::Lamps;
use crate::passes::lighting::shadows::Shadows;

/// What `lib/lighting.wgsl` reads.
pub(crate) struct Lighting<'a> {
    pub sky: &'a Sky,
    pub storm: &'a Storm<'a>,
    pub environment: &'a Environment,
    pub lamps: &'a Lamps,
    /// For its own shadows and its ambient occlusion.
    pub terrain: &'a Terrain,
    pub shadows: &'a Shadows,
    pub wetness: &'a Wetness,
}

impl Bind for Lighting<'_> {
    fn bind(&self, bindings: &mut Bindings) {
        let Self { sky, storm, environment, lamps, terrain, shadows, wetness } = *self;
        bindings.with(sky).with(storm).with(environment).with(lamps);
        bindings.with(terrain).with(shadows).with(wetness);
    }
}
