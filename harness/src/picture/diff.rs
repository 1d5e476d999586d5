//! Draws a difference: the actual picture faded to grey, changed pixels in red, and a box around each region.

use std::io::Cursor;

use anyhow::Result;
use png::{ColorType, Compression, Decoder, Encoder};

use super::compare::{Difference, Pair};
use super::{Region, Size};

/// Palette entries below this are greys, from the faded black up to white.
const GREYS: u8 = 64;
const CHANGED: u8 = GREYS;
const IN_ONE_ONLY: u8 = GREYS + 1;
const OUTLINE: u8 = GREYS + 2;
const OUTLINED_REGIONS: usize = 50;

/// A PNG large enough for both pictures.
pub fn diff(expected: &[u8], actual: &[u8], difference: &Difference) -> Result<Vec<u8>> {
    let pair = Pair::open(expected, actual)?;
    let size = pair.size;
    let width = size.width as usize;
    let mut indices = vec![GREYS - 1; size.area() as usize];
    let mut pixels = vec![[0; 4]; width];
    pair.walk(|y, line| {
        let row = &mut indices[y as usize * width..][..width];
        if let Some(actual) = line.actual {
            actual.widen(&mut pixels);
            for (index, pixel) in row.iter_mut().zip(&pixels[..line.shared]) {
                *index = faded(*pixel);
            }
        }
        let Some(changes) = line.changes else { return };
        for (index, &change) in row.iter_mut().zip(changes) {
            *index = if change == 0 { *index } else { CHANGED };
        }
        row[line.shared..changes.len()].fill(IN_ONE_ONLY);
    })?;
    for region in difference.regions.iter().take(OUTLINED_REGIONS) {
        outline(&mut indices, size, region);
    }

    let mut png = Vec::new();
    let mut encoder = Encoder::new(&mut png, size.width, size.height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette());
    encoder.set_compression(Compression::Fastest);
    encoder.write_header()?.write_image_data(&indices)?;
    Ok(png)
}

fn palette() -> Vec<u8> {
    let marks = [[230, 20, 60], [255, 176, 32], [255, 130, 160]];
    (0..GREYS).map(|level| [129 + 2 * level; 3]).chain(marks).flatten().collect()
}

/// Whether [`diff`] drew this file, which its palette tells.
pub fn is_diff(png: &[u8]) -> bool {
    Decoder::new(Cursor::new(png)).read_info().is_ok_and(|reader| reader.info().palette.as_deref() == Some(&palette()))
}

fn faded([r, g, b, a]: [u8; 4]) -> u8 {
    let darkness = 255 - (u16::from(r) + 2 * u16::from(g) + u16::from(b)) / 4;
    GREYS - 1 - ((darkness * u16::from(a)) >> 10) as u8
}

/// A single changed pixel cannot be found by eye without one.
fn outline(indices: &mut [u8], size: Size, region: &Region) {
    for gap in [5, 6] {
        let (left, right) = (region.left.saturating_sub(gap), (region.right + gap).min(size.width) - 1);
        let (top, bottom) = (region.top.saturating_sub(gap), (region.bottom + gap).min(size.height) - 1);
        let across = (left..=right).flat_map(|x| [(x, top), (x, bottom)]);
        for (x, y) in across.chain((top..=bottom).flat_map(|y| [(left, y), (right, y)])) {
            let index = &mut indices[y as usize * size.width as usize + x as usize];
            if *index < GREYS {
                *index = OUTLINE;
            }
        }
    }
}
