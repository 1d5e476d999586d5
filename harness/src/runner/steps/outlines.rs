//! Draws the boxes of a failed check on the picture of the failure.

use anyhow::Context;
use resvg::tiny_skia::{self, Paint, PathBuilder, Pixmap, Stroke, Transform};
use serde_json::json;

use super::judge::Outline;
use crate::runner::play::Play;

const RED: [u8; 3] = [230, 0, 60];
const BLUE: [u8; 3] = [0, 110, 255];

impl Play<'_> {
    pub async fn draw_outlines(&self, png: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        if self.stand.outlines.is_empty() {
            return Ok(png);
        }
        let metrics = self.send("Page.getLayoutMetrics", json!({})).await?;
        let [left, top, width] = ["offsetX", "offsetY", "clientWidth"]
            .map(|key| metrics["cssVisualViewport"][key].as_f64().unwrap_or(1.0) as f32);
        let mut picture = Pixmap::decode_png(&png)?;
        let scale = picture.width() as f32 / width;
        let transform = Transform::from_scale(scale, scale).pre_translate(-left, -top);
        for outline in self.stand.outlines.iter().rev() {
            let (bounds, [red, green, blue], fill) = match *outline {
                Outline::AtFault(bounds) => (bounds, RED, 40),
                Outline::Reference(bounds) => (bounds, BLUE, 0),
            };
            let [x, y, width, height] = [bounds.x, bounds.y, bounds.width, bounds.height].map(|it| it as f32);
            let bounds = tiny_skia::Rect::from_xywh(x, y, width, height).context("a box is too large to draw")?;
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, fill);
            picture.fill_rect(bounds, &paint, transform, None);
            paint.set_color_rgba8(red, green, blue, u8::MAX);
            let stroke = Stroke { width: 3.0, ..Stroke::default() };
            picture.stroke_path(&PathBuilder::from_rect(bounds), &paint, &stroke, transform, None);
        }
        Ok(picture.encode_png()?)
    }
}
