//! Reads a PNG row by row, so that a tall page never has to be in memory whole.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use png::{BitDepth, ColorType, Decoder, Reader, Transformations};
use resvg::tiny_skia::{ColorU8, Pixmap};

use super::{Size, blank};

pub(super) type Rgba = [u8; 4];

/// One row of pixels in the layout of its file.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Row<'a> {
    pub color: ColorType,
    pub bytes: &'a [u8],
}

impl Row<'_> {
    pub fn widen(self, pixels: &mut [Rgba]) {
        fn each<const N: usize>(bytes: &[u8], pixels: &mut [Rgba], widen: impl Fn([u8; N]) -> Rgba) {
            for (pixel, samples) in pixels.iter_mut().zip(bytes.as_chunks().0) {
                *pixel = widen(*samples);
            }
        }
        match self.color {
            ColorType::Rgba => pixels.as_flattened_mut()[..self.bytes.len()].copy_from_slice(self.bytes),
            ColorType::Rgb => each(self.bytes, pixels, |[r, g, b]| [r, g, b, 255]),
            ColorType::GrayscaleAlpha => each(self.bytes, pixels, |[grey, a]| [grey, grey, grey, a]),
            ColorType::Grayscale | ColorType::Indexed => each(self.bytes, pixels, |[grey]| [grey, grey, grey, 255]),
        }
    }
}

pub(super) struct Rows<'a> {
    reader: Reader<Cursor<&'a [u8]>>,
    pub size: Size,
    pub color: ColorType,
    /// An interlaced file has no whole row until its last pass, so it is decoded up front.
    deinterlaced: Option<Vec<u8>>,
    next: usize,
}

impl<'a> Rows<'a> {
    pub fn open(png: &'a [u8]) -> Result<Self> {
        let size = size_of_png(png)?;
        let mut decoder = Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        let mut reader = decoder.read_info().context(DAMAGED)?;
        let (color, depth) = reader.output_color_type();
        ensure!(depth == BitDepth::Eight, "a PNG of 16 bits a channel is not supported");
        let mut deinterlaced = None;
        if reader.info().interlaced {
            let whole = deinterlaced.insert(vec![0; size.area() as usize * color.samples()]);
            reader.next_frame(whole).context(DAMAGED)?;
        }
        Ok(Self { reader, size, color, deinterlaced, next: 0 })
    }

    pub fn stride(&self) -> usize {
        self.size.width as usize * self.color.samples()
    }

    /// Reads the next row into `bytes`, which is one stride long.
    pub fn read(&mut self, bytes: &mut [u8]) -> Result<()> {
        match &self.deinterlaced {
            Some(whole) => bytes.copy_from_slice(&whole[self.next * bytes.len()..][..bytes.len()]),
            None => drop(self.reader.read_row(bytes).context(DAMAGED)?.context(DAMAGED)?),
        }
        self.next += 1;
        Ok(())
    }

    fn read_premultiplied(&mut self, bytes: &mut [u8], pixels: &mut [Rgba]) -> Result<()> {
        self.read(bytes)?;
        Row { color: self.color, bytes }.widen(pixels);
        if matches!(self.color, ColorType::Rgba | ColorType::GrayscaleAlpha) {
            for pixel in pixels.iter_mut().filter(|pixel| pixel[3] != 255) {
                let color = ColorU8::from_rgba(pixel[0], pixel[1], pixel[2], pixel[3]).premultiply();
                *pixel = [color.red(), color.green(), color.blue(), color.alpha()];
            }
        }
        Ok(())
    }
}

const DAMAGED: &str = "the PNG is damaged";

pub fn size_of_png(png: &[u8]) -> Result<Size> {
    ensure!(!png.starts_with(b"version https://git-lfs"), "this is a Git LFS pointer, not a PNG: run `git lfs pull`");
    let (width, height) = Decoder::new(Cursor::new(png)).read_header_info().context("not a PNG")?.size();
    Size::checked(width, height)
}

pub fn decode(png: &[u8]) -> Result<Pixmap> {
    let mut rows = Rows::open(png)?;
    let mut picture = blank(rows.size.width, rows.size.height)?;
    let mut bytes = vec![0; rows.stride()];
    for pixels in picture.data_mut().as_chunks_mut().0.chunks_mut(rows.size.width as usize) {
        rows.read_premultiplied(&mut bytes, pixels)?;
    }
    Ok(picture)
}

/// Whether `png` is a file of exactly this picture. It stops at the first row that differs.
pub fn shows(png: &[u8], picture: &Pixmap) -> bool {
    let size = Size { width: picture.width(), height: picture.height() };
    let Some(mut rows) = Rows::open(png).ok().filter(|rows| rows.size == size) else { return false };
    let (mut bytes, mut pixels) = (vec![0; rows.stride()], vec![[0; 4]; size.width as usize]);
    let mut wanted = picture.data().chunks(pixels.len() * 4);
    wanted.all(|row| rows.read_premultiplied(&mut bytes, &mut pixels).is_ok() && pixels.as_flattened() == row)
}
