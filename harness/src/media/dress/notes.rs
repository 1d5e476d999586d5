//! What explains a picture: highlights, a caption and a heading.

use anyhow::Result;
use resvg::tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::art::{Art, Label};
use super::paint::{Rounded, bounds};
use crate::outcome::Rect;

/// Dims the page but for `boxes`, and rings each.
pub fn highlight(page: &mut Pixmap, boxes: &[Rect], scale: f32) {
    let ring = |rect: &Rect| {
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(|value| value as f32);
        Rounded { x, y, width, height, radius: 6.0 }.grown(5.0).mapped(Transform::from_scale(scale, scale)).path()
    };
    let rings: Vec<_> = boxes.iter().filter_map(ring).collect();
    let mut veil = PathBuilder::new();
    veil.push_rect(bounds(page));
    rings.iter().for_each(|ring| veil.push_path(ring));
    let Some(veil) = veil.finish().filter(|_| !rings.is_empty()) else { return };
    let mut paint = Paint::default();
    paint.set_color_rgba8(14, 20, 56, 50);
    page.fill_path(&veil, &paint, FillRule::EvenOdd, Transform::identity(), None);
    for (width, alpha) in [(9.0, 64), (2.5, 255)] {
        paint.set_color_rgba8(255, 176, 32, alpha);
        for ring in &rings {
            page.stroke_path(
                ring,
                &paint,
                &Stroke { width: width * scale, ..Stroke::default() },
                Transform::identity(),
                None,
            );
        }
    }
}

/// White text on a dark plate, which reads on any page and any backdrop.
pub struct Caption {
    /// Centred on x = 0, with its lower edge at y = 0.
    art: Art,
    pub height: f32,
}

impl Caption {
    pub fn new(text: &str, size: f32, widest: f32, opacity: f32) -> Result<Self> {
        let label = Label { text, size, weight: 520, color: "#fff" };
        let lines = label.wrapped(widest - 2.2 * size)?;
        let height = (lines.len() as f32 * 1.35 + 0.95) * size;
        let (mut width, mut svg) = (0f32, String::new());
        for (index, text) in lines.iter().enumerate() {
            let line = Label { text, ..label };
            width = width.max(line.width()? + 2.2 * size);
            svg += &line.centred(0.0, (1.15 + 1.35 * index as f32) * size - height);
        }
        let plate = Rounded { x: -width / 2.0, y: -height, width, height, radius: 1.15 * size }.attributes();
        let plate = format!(r##"<rect {plate} fill="#14161ff0" stroke="#ffffff30" stroke-width="{}"/>"##, size / 18.0);
        Ok(Self { art: Art::parse(&format!(r#"<g opacity="{opacity}">{plate}{svg}</g>"#))?, height })
    }

    pub fn draw(&self, canvas: &mut Pixmap, bottom: f32, scale: f32) {
        self.art.draw(canvas, Transform::from_row(scale, 0.0, 0.0, scale, canvas.width() as f32 / 2.0, bottom));
    }
}

/// A title over a subtitle, centred on x = 0 from y = 0 down.
pub struct Heading {
    pub art: Art,
    pub height: f32,
}

impl Heading {
    pub fn new(title: &str, subtitle: &str, size: f32, widest: f32, on_dark: bool) -> Result<Self> {
        let (strong, soft) = if on_dark { ("#fff", "#ffffffc4") } else { ("#11131c", "#11131cb0") };
        let (mut height, mut svg) = (0.0, String::new());
        for (label, leading) in [
            (Label { text: title, size, weight: 700, color: strong }, 1.2),
            (Label { text: subtitle, size: size * 0.42, weight: 430, color: soft }, 1.6),
        ] {
            for text in &label.wrapped(widest)? {
                svg += &Label { text, ..label }.centred(0.0, height + label.size * leading / 2.0);
                height += label.size * leading;
            }
        }
        Ok(Self { art: Art::parse(&svg)?, height })
    }
}
