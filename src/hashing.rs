//! A quicker hash than the standard one, for the lookups that every frame makes.

use std::hash::{BuildHasher, Hasher};

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// Good enough that its result can stand for what was hashed.
pub(crate) fn hasher() -> impl Hasher {
    foldhash::quality::FixedState::default().build_hasher()
}
