//! What lies behind the frames: the backdrop and their shadows.

use anyhow::Result;
use resvg::tiny_skia::{
    Color, FilterQuality, GradientStop, LinearGradient, Paint, Pixmap, Point, Rect, SpreadMode, Transform,
};

use super::paint::{Rounded, bounds, pattern};
use crate::picture::blank;
use crate::scenario::look::Backdrop;

/// Paints everything outside `covered`, which will be drawn over.
pub fn paint_backdrop(canvas: &mut Pixmap, backdrop: &Backdrop, covered: Rounded) {
    let Backdrop(colors) = backdrop;
    let last = (colors.len() as f32 - 1.0).max(1.0);
    let stop = |(index, &[r, g, b, a]): (usize, &[u8; 4])| {
        GradientStop::new(index as f32 / last, Color::from_rgba8(r, g, b, a))
    };
    let stops = colors.iter().enumerate().map(stop).collect();
    let corner = Point::from_xy(canvas.width() as f32, canvas.height() as f32);
    if let Some(shader) = LinearGradient::new(Point::zero(), corner, stops, SpreadMode::Pad, Transform::identity()) {
        fill_around(canvas, bounds(canvas), covered, Paint { shader, ..Paint::default() });
    }
}

/// `reach` is how far the shadow may spread, in pixels; it has faded to nothing there.
pub fn paint_shadow(canvas: &mut Pixmap, body: Rounded, reach: f32) -> Result<()> {
    // Drop, blur and opacity of a tight shadow and of a wide one, as shares of the reach.
    const LAYERS: [(f32, f32, f32); 2] = [(0.04, 0.14, 0.13), (0.3, 0.7, 0.3)];
    if reach < 1.0 {
        return Ok(());
    }
    // A shadow is so soft that it can be worked out on a coarse grid and scaled up.
    let cell = (reach / 24.0).max(1.0);
    let area = body.grown(reach);
    let mut coarse = blank((area.width / cell).ceil() as u32, (area.height / cell).ceil() as u32)?;
    let columns = coarse.width() as usize;
    for (index, pixel) in coarse.data_mut().as_chunks_mut().0.iter_mut().enumerate() {
        let (x, y) =
            (area.x + ((index % columns) as f32 + 0.5) * cell, area.y + ((index / columns) as f32 + 0.5) * cell);
        let mut light = 1.0;
        for (drop, blur, opacity) in LAYERS {
            // A blur rounds off corners.
            let radius = body.radius.hypot(blur * reach).min(body.width.min(body.height) / 2.0);
            let depth =
                (0.5 - Rounded { radius, ..body }.distance(x, y - drop * reach) / (2.0 * blur * reach)).clamp(0.0, 1.0);
            light *= 1.0 - opacity * depth.powi(3) * (10.0 + depth * (6.0 * depth - 15.0));
        }
        *pixel = [12.0, 14.0, 36.0, 255.0].map(|channel: f32| (channel * (1.0 - light)).round() as u8);
    }
    let paint = pattern(&coarse, FilterQuality::Bilinear, Transform::from_row(cell, 0.0, 0.0, cell, area.x, area.y));
    if let Some(area) = Rect::from_xywh(area.x.round(), area.y.round(), area.width.round(), area.height.round()) {
        fill_around(canvas, area, body, paint);
    }
    Ok(())
}

fn fill_around(canvas: &mut Pixmap, area: Rect, covered: Rounded, paint: Paint) {
    let hole = covered.grown(-(covered.radius * 0.3 + 2.0));
    let (left, top) = (hole.x.ceil(), hole.y.ceil());
    let (right, bottom) = ((hole.x + hole.width).floor().max(left), (hole.y + hole.height).floor().max(top));
    let strips = [
        Rect::from_ltrb(area.left(), area.top(), area.right(), top),
        Rect::from_ltrb(area.left(), top, left, bottom),
        Rect::from_ltrb(right, top, area.right(), bottom),
        Rect::from_ltrb(area.left(), bottom, area.right(), area.bottom()),
    ];
    let paint = Paint { anti_alias: false, ..paint };
    for strip in strips.into_iter().flatten() {
        canvas.fill_rect(strip, &paint, Transform::identity(), None);
    }
}
