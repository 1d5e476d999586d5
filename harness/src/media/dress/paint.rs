//! Shapes, copies and resampling on a pixmap.

use anyhow::Result;
use resvg::tiny_skia::{
    BlendMode, FillRule, FilterQuality, Paint, Path, PathBuilder, Pattern, Pixmap, PixmapMut, Rect, SpreadMode,
    Transform,
};

use crate::picture::blank;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rounded {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub radius: f32,
}

impl Rounded {
    pub fn grown(self, by: f32) -> Self {
        let Self { x, y, width, height, radius } = self;
        Self {
            x: x - by,
            y: y - by,
            width: width + 2.0 * by,
            height: height + 2.0 * by,
            radius: (radius + by).max(0.0),
        }
    }

    /// `transform` only scales and moves.
    pub fn mapped(self, transform: Transform) -> Self {
        let Transform { sx: scale, tx, ty, .. } = transform;
        let Self { x, y, width, height, radius } = self;
        Self {
            x: x * scale + tx,
            y: y * scale + ty,
            width: width * scale,
            height: height * scale,
            radius: radius * scale,
        }
    }

    /// The SVG attributes of a `rect`.
    pub fn attributes(self) -> String {
        let Self { x, y, width, height, radius } = self;
        format!(r#"x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}""#)
    }

    pub fn path(self) -> Option<Path> {
        let Self { x: left, y: top, width, height, radius } = self;
        let (right, bottom, r) = (left + width, top + height, radius.min(width / 2.0).min(height / 2.0));
        let handle = r * 0.4477;
        let mut path = PathBuilder::new();
        path.move_to(left + r, top);
        path.line_to(right - r, top);
        path.cubic_to(right - handle, top, right, top + handle, right, top + r);
        path.line_to(right, bottom - r);
        path.cubic_to(right, bottom - handle, right - handle, bottom, right - r, bottom);
        path.line_to(left + r, bottom);
        path.cubic_to(left + handle, bottom, left, bottom - handle, left, bottom - r);
        path.line_to(left, top + r);
        path.cubic_to(left, top + handle, left + handle, top, left + r, top);
        path.close();
        path.finish()
    }

    /// Negative inside.
    pub fn distance(self, x: f32, y: f32) -> f32 {
        let across = (x - self.x - self.width / 2.0).abs() - self.width / 2.0 + self.radius;
        let down = (y - self.y - self.height / 2.0).abs() - self.height / 2.0 + self.radius;
        across.max(0.0).hypot(down.max(0.0)) + across.max(down).min(0.0) - self.radius
    }
}

pub fn pattern(source: &Pixmap, quality: FilterQuality, transform: Transform) -> Paint<'_> {
    Paint { shader: Pattern::new(source.as_ref(), SpreadMode::Pad, quality, 1.0, transform), ..Paint::default() }
}

/// Draws the opaque `page` with its corner at `left`, `top`, cut to `screen`, which is as wide as the page.
pub fn paste(canvas: &mut Pixmap, page: &Pixmap, left: u32, top: u32, screen: Rounded) {
    let (canvas_width, canvas_height) = (canvas.width(), canvas.height());
    let stride = canvas_width as usize * 4;
    let row = |y: f32| (y.max(0.0) as u32).min(canvas_height);
    // Between the corners, where nearly all the pixels are, rows are plain copies.
    let first = row((screen.y + screen.radius).ceil().max(top as f32));
    let last = row((screen.y + screen.height - screen.radius).min((top + page.height()) as f32)).max(first);
    let bytes = page.width().min(canvas_width.saturating_sub(left)) as usize * 4;
    for y in first..last {
        let source = &page.data()[(y - top) as usize * page.width() as usize * 4..][..bytes];
        canvas.data_mut()[y as usize * stride + left as usize * 4..][..bytes].copy_from_slice(source);
    }
    let paint = pattern(page, FilterQuality::Nearest, Transform::from_translate(left as f32, top as f32));
    for (from, to) in [(row(screen.y), first), (last, row((screen.y + screen.height).ceil()))] {
        let rows = &mut canvas.data_mut()[from as usize * stride..to.max(from) as usize * stride];
        if let (Some(mut band), Some(path)) =
            (PixmapMut::from_bytes(rows, canvas_width, to.max(from) - from), screen.path())
        {
            band.fill_path(&path, &paint, FillRule::Winding, Transform::from_translate(0.0, -(from as f32)), None);
        }
    }
}

/// Scales the part `view` of `source` to a new picture.
pub fn resample(source: &Pixmap, view: Rect, width: u32, height: u32, quality: FilterQuality) -> Result<Pixmap> {
    let (across, down) = (width as f32 / view.width(), height as f32 / view.height());
    // The filters read only the nearest pixels, so a stronger reduction goes in halves, each an exact average of four.
    if across.max(down) < 0.499 {
        let (half_width, half_height) = ((view.width() / 2.0).round() as u32, (view.height() / 2.0).round() as u32);
        let half = resample(source, view, half_width.max(1), half_height.max(1), FilterQuality::Bilinear)?;
        return resample(&half, bounds(&half), width, height, quality);
    }
    let transform = Transform::from_scale(across, down).pre_translate(-view.x(), -view.y());
    let paint = Paint { blend_mode: BlendMode::Source, anti_alias: false, ..pattern(source, quality, transform) };
    let mut scaled = blank(width, height)?;
    scaled.fill_rect(bounds(&scaled), &paint, Transform::identity(), None);
    Ok(scaled)
}

pub fn bounds(picture: &Pixmap) -> Rect {
    Rect::from_xywh(0.0, 0.0, picture.width() as f32, picture.height() as f32).expect("a pixmap is never empty")
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tone([u8; 3]);

impl Tone {
    /// The median colour of one row.
    pub fn of_row(picture: &Pixmap, y: u32) -> Self {
        let y = y.min(picture.height() - 1);
        let samples = (0..31).filter_map(|step| picture.pixel((picture.width() - 1) * step / 30, y));
        let mut tones: Vec<_> = samples.map(|pixel| Self([pixel.red(), pixel.green(), pixel.blue()])).collect();
        tones.sort_by_key(|tone| tone.brightness());
        tones[tones.len() / 2]
    }

    fn brightness(self) -> u32 {
        let [r, g, b] = self.0.map(u32::from);
        (3 * r + 6 * g + b) / 10
    }

    pub fn is_dark(self) -> bool {
        self.brightness() < 140
    }

    /// A colour that reads well on this one.
    pub fn ink(self) -> &'static str {
        if self.is_dark() { "#fff" } else { "#0d0f14" }
    }

    pub fn css(self) -> String {
        let [r, g, b] = self.0;
        format!("#{r:02x}{g:02x}{b:02x}")
    }
}
