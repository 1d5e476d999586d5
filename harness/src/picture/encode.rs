//! Writes a picture as a small file. The same pixels always give the same bytes.

use anyhow::Result;
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use png::{ColorType, Compression, DeflateCompression, Encoder, Filter};
use resvg::tiny_skia::{self, Paint, Pixmap, PremultipliedColorU8, Transform};

use super::decode;
use super::palette::Indexed;
use crate::outcome::Rect;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Lossless, with no more channels than the picture needs.
    Png,
    /// At most 256 colours.
    PalettePng,
    /// Lossless.
    WebP,
    /// Transparent parts become white.
    Jpeg { quality: u8 },
}

pub fn encode(picture: Pixmap, encoding: Encoding) -> Result<Vec<u8>> {
    let (width, height) = (picture.width(), picture.height());
    let mut bytes = picture.take();
    let pixels = bytes.as_chunks_mut::<4>().0;
    let mut file = Vec::new();
    match encoding {
        Encoding::Jpeg { quality } => {
            for pixel in pixels.iter_mut().filter(|pixel| pixel[3] != 255) {
                *pixel = pixel.map(|channel| channel.saturating_add(255 - pixel[3]));
            }
            let mut encoder = JpegEncoder::new_with_quality(&mut file, quality);
            encoder.encode(drop_alpha(&mut bytes), width, height, ExtendedColorType::Rgb8)?;
        }
        Encoding::WebP => {
            demultiply(pixels);
            WebPEncoder::new_lossless(&mut file).encode(&bytes, width, height, ExtendedColorType::Rgba8)?;
        }
        Encoding::Png | Encoding::PalettePng => {
            let opaque = demultiply(pixels);
            let indexed = Indexed::exact(pixels)
                .or_else(|| (encoding == Encoding::PalettePng).then(|| Indexed::reduced(pixels, width as usize)));
            let mut encoder = Encoder::new(&mut file, width, height);
            encoder.set_deflate_compression(DeflateCompression::Level(6));
            encoder.set_filter(Filter::Up);
            let samples = if let Some(Indexed { colors, indices }) = &indexed {
                encoder.set_color(ColorType::Indexed);
                encoder.set_filter(Filter::NoFilter);
                encoder.set_palette(colors.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>());
                if !opaque {
                    encoder.set_trns(colors.iter().map(|color| color[3]).collect::<Vec<_>>());
                }
                indices
            } else if opaque {
                encoder.set_color(ColorType::Rgb);
                drop_alpha(&mut bytes)
            } else {
                encoder.set_color(ColorType::Rgba);
                &bytes
            };
            encoder.write_header()?.write_image_data(samples)?;
        }
    }
    Ok(file)
}

/// A PNG with boxes painted magenta. It is only compared, so it is encoded for speed.
pub fn masked(png: &[u8], boxes: &[Rect]) -> Result<Vec<u8>> {
    let mut picture = decode(png)?;
    let mut paint = Paint { anti_alias: false, ..Paint::default() };
    paint.set_color_rgba8(255, 0, 255, 255);
    for &Rect { x, y, width, height } in boxes {
        let [left, top, right, bottom] =
            [x.floor(), y.floor(), (x + width).ceil(), (y + height).ceil()].map(|n| n as f32);
        if let Some(area) = tiny_skia::Rect::from_ltrb(left, top, right, bottom) {
            picture.fill_rect(area, &paint, Transform::identity(), None);
        }
    }
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, picture.width(), picture.height());
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(Compression::Fastest);
    encoder.write_header()?.write_image_data(picture.data())?;
    Ok(file)
}

/// Returns whether every pixel is opaque.
fn demultiply(pixels: &mut [[u8; 4]]) -> bool {
    let mut opaque = true;
    for pixel in pixels.iter_mut().filter(|pixel| pixel[3] != 255) {
        opaque = false;
        let [r, g, b, a] = *pixel;
        if let Some(color) = PremultipliedColorU8::from_rgba(r, g, b, a).filter(|_| a != 0) {
            let color = color.demultiply();
            *pixel = [color.red(), color.green(), color.blue(), a];
        }
    }
    opaque
}

fn drop_alpha(bytes: &mut [u8]) -> &[u8] {
    let count = bytes.len() / 4;
    for index in 0..count {
        let (from, to) = (index * 4, index * 3);
        (bytes[to], bytes[to + 1], bytes[to + 2]) = (bytes[from], bytes[from + 1], bytes[from + 2]);
    }
    &bytes[..count * 3]
}
