//! A quicker hash than the standard one, for the lookups that every frame makes.

use std::hash::{BuildHasher, Hasher};

pub type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// Good enough that its result can stand for what was hashed.
pub fn hasher() -> impl Hasher {
    foldhash::quality::FixedState::default().build_hasher()
}
