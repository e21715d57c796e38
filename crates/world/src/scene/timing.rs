//! Which keys can change while a scene is being drawn, and what that takes. Each key says so where it
//! is declared, in a `table!`, which also gives tracks their way to it.

use super::{
    Anchor, Color, Corner, Cover, Date, Effects, Height, Keys, Level, Map, Place, Position, Scale,
    Style,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Each frame reads it afresh, so it can move at no cost.
    Uniform,
    /// The same world serves, but the renderer bakes something again.
    Rebaked,
    /// The world is built for all the values on its track, and a `Moment` moves a part of it to each.
    Prebuilt,
    /// The world is built from it.
    Fixed,
}

impl Timing {
    /// `key` is written as for `--set`.
    pub fn of(key: &str) -> Self {
        Keys::timing(key)
    }
}

/// The least part of a key's value that a track sets.
pub(super) enum Leaf<'a> {
    Single(&'a mut f32),
    Double(&'a mut f64),
    Whole(&'a mut u32),
    Color(&'a mut Color),
    Date(&'a mut Date),
}

impl Leaf<'_> {
    /// A colour takes three numbers, and a date its seconds since 1970.
    pub(super) fn set(self, next: &mut impl FnMut() -> f64) {
        match self {
            Self::Single(number) => *number = next() as f32,
            Self::Double(number) => *number = next(),
            Self::Whole(number) => *number = next().round() as u32,
            Self::Color(Color(bytes)) => bytes.fill_with(|| next().round() as u8),
            Self::Date(date) => *date = date.with_seconds(next()),
        }
    }
}

/// A table or a value within which a track may set something. A `path` is a part of a key as it is
/// written for `--set`, and is empty for the value itself.
pub(super) trait Trackable {
    /// Only tables say.
    fn timing(_path: &str) -> Timing {
        Timing::Fixed
    }

    fn leaf(&mut self, _path: &str) -> Option<Leaf<'_>> {
        None
    }
}

/// The first name or index, and the rest.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// Declares a table of keys. A key is `Fixed` unless its type is followed by `=>` and a `Timing`, by
/// `=> Table` if it is a table or a list of them, or by `=> Flattened` if its keys are this table's own.
macro_rules! table {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$key_meta:meta])* pub $key:ident: $type:ty $(=> $timing:ident)?,)*
        }
    ) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[$key_meta])* pub $key: $type,)*
        }

        const _: () = {
            use $crate::scene::timing::*;

            impl Trackable for $name {
                fn timing(path: &str) -> Timing {
                    let found = [$($(table!(@timing $timing, $key: $type, path),)?)*];
                    found.into_iter().flatten().next().unwrap_or(Timing::Fixed)
                }

                fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
                    None$($(.or_else(|| table!(@leaf $timing, self, $key, path)))?)*
                }
            }
        };
    };
    (@timing Flattened, $key:ident: $type:ty, $path:ident) => {
        Some(<$type>::timing($path)).filter(|timing| *timing != Timing::Fixed)
    };
    (@timing Table, $key:ident: $type:ty, $path:ident) => {
        (split($path).0 == stringify!($key)).then(|| <$type>::timing(split($path).1))
    };
    (@timing $timing:ident, $key:ident: $type:ty, $path:ident) => {
        (split($path).0 == stringify!($key)).then_some(Timing::$timing)
    };
    (@leaf Flattened, $table:ident, $key:ident, $path:ident) => {
        $table.$key.leaf($path)
    };
    (@leaf $timing:ident, $table:ident, $key:ident, $path:ident) => {
        (split($path).0 == stringify!($key)).then(|| $table.$key.leaf(split($path).1)).flatten()
    };
}
pub(super) use table;

macro_rules! leaves {
    ($($type:ty => $leaf:ident),*) => {$(
        impl Trackable for $type {
            fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
                path.is_empty().then_some(Leaf::$leaf(self))
            }
        }
    )*};
}
leaves!(f32 => Single, f64 => Double, u32 => Whole, Color => Color, Date => Date);

// An edit can change these at little cost, but they have no values in between for a track to take.
impl Trackable for bool {}
impl Trackable for Corner {}
impl Trackable for Cover {}
impl Trackable for Effects {}
impl Trackable for Map {}
impl Trackable for Style {}

impl<T: Trackable> Trackable for Option<T> {
    fn timing(path: &str) -> Timing {
        T::timing(path)
    }

    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        self.as_mut()?.leaf(path)
    }
}

fn leaf_in_list<'a, T: Trackable>(list: &'a mut [T], path: &str) -> Option<Leaf<'a>> {
    let (index, rest) = split(path);
    list.get_mut(index.parse::<usize>().ok()?)?.leaf(rest)
}

impl<T: Trackable> Trackable for Vec<T> {
    fn timing(path: &str) -> Timing {
        T::timing(split(path).1)
    }

    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        leaf_in_list(self, path)
    }
}

impl<T: Trackable, const N: usize> Trackable for [T; N] {
    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        leaf_in_list(self, path)
    }
}

impl Trackable for Level {
    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        if let Self::Metres(metres) = self { metres.leaf(path) } else { None }
    }
}

impl Trackable for Scale {
    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        match self {
            Self::Uniform(factor) => factor.leaf(path),
            Self::PerAxis(factors) => factors.leaf(path),
        }
    }
}

impl Trackable for Place {
    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        match (self, split(path)) {
            (Self::Local(metres), _) => metres.leaf(path),
            (Self::Map { map }, ("map", rest)) => map.leaf(rest),
            (Self::Globe { lon, .. }, ("lon", rest)) => lon.leaf(rest),
            (Self::Globe { lat, .. }, ("lat", rest)) => lat.leaf(rest),
            _ => None,
        }
    }
}

impl Trackable for Position {
    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        match (self, split(path)) {
            (Self::Local(metres), _) => metres.leaf(path),
            (Self::Map { map, .. }, ("map", rest)) => map.leaf(rest),
            (Self::Over { at, .. }, ("at", rest)) => at.leaf(rest),
            (Self::Globe { lon, .. }, ("lon", rest)) => lon.leaf(rest),
            (Self::Globe { lat, .. }, ("lat", rest)) => lat.leaf(rest),
            (
                Self::Map { height, .. } | Self::Over { height, .. } | Self::Globe { height, .. },
                _,
            ) => height.leaf(path),
        }
    }
}

impl Trackable for Height {
    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        match split(path) {
            ("elevation", rest) => self.elevation.leaf(rest),
            ("above_ground", rest) => self.above_ground.leaf(rest),
            _ => None,
        }
    }
}

impl Trackable for Anchor {
    fn leaf(&mut self, path: &str) -> Option<Leaf<'_>> {
        match self {
            Self::Position(position) => position.leaf(path),
            Self::Place(place) => place.leaf(path),
        }
    }
}
