//! Pixels, with no knowledge of browsers: reading, comparing and writing pictures.

mod compare;
mod decode;
mod diff;
mod encode;
mod footage;
mod palette;
mod regions;
mod shot;

use std::fmt;

use anyhow::{Context, Result, ensure};
pub use compare::{Difference, compare};
pub use decode::{decode, shows, size_of_png};
pub use diff::{diff, is_diff};
pub use encode::{Encoding, encode, masked};
pub use footage::{Cue, Footage, ease};
pub use regions::Region;
use resvg::tiny_skia::Pixmap;
pub use shot::{Screen, Shot};

pub const MAX_SIDE: u32 = 131_072;
pub const MAX_PIXELS: u64 = 250_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    /// Refuses a size that is empty or past the limits, before anything is allocated for it.
    pub fn checked(width: u32, height: u32) -> Result<Self> {
        let size = Self { width, height };
        ensure!(size.area() > 0, "a picture of {size} pixels is empty");
        ensure!(
            width.max(height) <= MAX_SIDE && size.area() <= MAX_PIXELS,
            "a picture of {size} pixels is too large: the limits are {MAX_SIDE} a side and {} million in all",
            MAX_PIXELS / 1_000_000
        );
        Ok(size)
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The smallest size that holds both.
    fn covering(self, other: Self) -> Result<Self> {
        Self::checked(self.width.max(other.width), self.height.max(other.height))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A transparent picture.
pub fn blank(width: u32, height: u32) -> Result<Pixmap> {
    Size::checked(width, height)?;
    Pixmap::new(width, height).context("cannot allocate a picture")
}

#[cfg(test)]
mod tests;
