//! Lights, shadows, reflections and deferred shading.

pub(crate) mod deferred;
pub(crate) mod environment;
pub(crate) mod illumination;
pub(crate) mod lamp_shadows;
pub(crate) mod lamps;
pub(crate) mod lights;
pub(crate) mod shadows;
pub(crate) mod ssr;
