//! From linear light to the finished picture.

pub(crate) mod accumulation;
pub(crate) mod aov;
pub(crate) mod depth_of_field;
pub(crate) mod labels;
pub(crate) mod map;
pub(crate) mod show;
pub(crate) mod taa;
#[cfg(test)]
mod tests;
pub(crate) mod tone_map;
