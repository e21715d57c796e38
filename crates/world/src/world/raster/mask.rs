//! Sets of samples, as one bit each within a window of the grid.

use glam::IVec2;
use rayon::prelude::*;

/// A box of samples, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::world) struct Window {
    pub min: IVec2,
    pub max: IVec2,
}

impl Window {
    pub(in crate::world) const EMPTY: Self =
        Self { min: IVec2::splat(1 << 20), max: IVec2::splat(-1 << 20) };

    pub(in crate::world) fn of_size(size: IVec2) -> Self {
        Self { min: IVec2::ZERO, max: size - 1 }
    }

    pub(in crate::world) fn size(self) -> IVec2 {
        (self.max - self.min + 1).max(IVec2::ZERO)
    }

    #[inline]
    pub(in crate::world) fn contains(self, at: IVec2) -> bool {
        at.x >= self.min.x && at.x <= self.max.x && at.y >= self.min.y && at.y <= self.max.y
    }

    pub(in crate::world) fn including(self, at: IVec2) -> Self {
        Self { min: self.min.min(at), max: self.max.max(at) }
    }

    pub(in crate::world) fn padded(self, samples: i32) -> Self {
        Self { min: self.min - samples, max: self.max + samples }
    }

    pub(in crate::world) fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Row by row.
    pub(in crate::world) fn samples(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y)
            .flat_map(move |row| (self.min.x..self.max.x + 1).map(move |x| IVec2::new(x, row)))
    }

    /// Its outermost samples, clockwise from the north-west corner.
    pub(in crate::world) fn border(self) -> impl Iterator<Item = IVec2> {
        let Self { min, max } = self;
        let north = (min.x..max.x).map(move |x| IVec2::new(x, min.y));
        let east = (min.y..max.y).map(move |y| IVec2::new(max.x, y));
        let half = north.chain(east);
        half.clone().chain(half.map(move |at| min + max - at))
    }
}

/// Samples outside its window are not in the set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::world) struct Mask {
    /// Begins at a multiple of 64 columns, so that the words of any two masks line up.
    window: Window,
    words_per_row: usize,
    words: Vec<u64>,
}

impl Mask {
    pub(in crate::world) fn new(mut window: Window) -> Self {
        window.min.x &= !63;
        let words_per_row = (window.size().x as usize).div_ceil(64).max(1);
        Self { window, words_per_row, words: vec![0; words_per_row * window.size().y as usize] }
    }

    pub(in crate::world) fn from_fn(window: Window, has: impl Fn(IVec2) -> bool + Sync) -> Self {
        let mut mask = Self::new(window);
        let first = mask.window.min;
        mask.words.par_chunks_mut(mask.words_per_row).enumerate().for_each(|(row, words)| {
            for x in window.min.x..window.max.x + 1 {
                let bit = u64::from(has(IVec2::new(x, first.y + row as i32)));
                words[(x - first.x) as usize / 64] |= bit << (x & 63);
            }
        });
        mask
    }

    #[inline]
    fn word(&self, at: IVec2) -> usize {
        (at.y - self.window.min.y) as usize * self.words_per_row
            + (at.x - self.window.min.x) as usize / 64
    }

    #[inline]
    pub(in crate::world) fn has(&self, at: IVec2) -> bool {
        self.window.contains(at) && self.words[self.word(at)] >> (at.x & 63) & 1 == 1
    }

    /// Adds a sample, which must be within the window.
    #[inline]
    pub(in crate::world) fn add(&mut self, at: IVec2) {
        let word = self.word(at);
        self.words[word] |= 1 << (at.x & 63);
    }

    pub(in crate::world) fn has_any(&self, window: Window) -> bool {
        self.finds(window.within(self.window), 0)
    }

    pub(in crate::world) fn has_all(&self, window: Window) -> bool {
        window.within(self.window) == window && !self.finds(window, u64::MAX)
    }

    /// Whether any bit in the window differs from those of `background`.
    fn finds(&self, Window { min, max }: Window, background: u64) -> bool {
        min.x <= max.x
            && (min.y..max.y + 1).any(|row| {
                let first = self.word(IVec2::new(min.x, row));
                let last = self.word(IVec2::new(max.x, row));
                (first..last + 1).any(|index| {
                    let from = if index == first { min.x & 63 } else { 0 };
                    let to = if index == last { max.x & 63 } else { 63 };
                    (self.words[index] ^ background) & u64::MAX << from & u64::MAX >> (63 - to) != 0
                })
            })
    }

    /// The same samples in another window, which must hold them all.
    pub(in crate::world) fn reframed(&self, window: Window) -> Self {
        let mut mask = Self::new(window);
        let shared = mask.window.within(self.window);
        for row in shared.min.y..=shared.max.y {
            for x in (shared.min.x..=shared.max.x).step_by(64) {
                let at = IVec2::new(x, row);
                let word = mask.word(at);
                mask.words[word] = self.words[self.word(at)];
            }
        }
        mask
    }

    /// Its samples and their eight neighbours.
    pub(in crate::world) fn grown(&self) -> Self {
        let old = self.reframed(self.window.padded(1));
        let (width, rows) = (old.words_per_row, old.words.len() / old.words_per_row);
        let mut words = vec![0; old.words.len()];
        for (row, line) in old.words.chunks(width).enumerate() {
            for (index, &word) in line.iter().enumerate() {
                let west = if index > 0 { line[index - 1] >> 63 } else { 0 };
                let east = line.get(index + 1).map_or(0, |next| next << 63);
                for near in row.saturating_sub(1)..(row + 2).min(rows) {
                    words[near * width + index] |= word | word << 1 | word >> 1 | west | east;
                }
            }
        }
        Self { words, ..old }
    }
}
