//! Turns plain captures into finished pictures.

mod art;
mod backdrop;
mod frame;
mod keyboard;
mod notes;
mod paint;
mod phone;
mod stage;

use anyhow::Result;
pub use art::Art;
pub use notes::Caption;
use notes::Heading;
pub use paint::{Rounded, bounds, resample};
use resvg::tiny_skia::{Pixmap, Transform};
pub use stage::{Layout, Stage, Subject};

use crate::picture::Shot;
use crate::scenario::look::{Arrangement, Look};

pub fn still(shot: &Shot, look: &Look, caption: Option<&str>) -> Result<Pixmap> {
    let subject = Subject::new(shot, look)?;
    let body = subject.frame.body;
    let mut stage = Stage::around(body, look, subject.scale);
    let size = (body.width / 56.0).clamp(15.0, 24.0);
    let caption = caption.map(|text| Caption::new(text, size, body.width.max(200.0), 1.0)).transpose()?;
    // With a margin the caption stands below the picture; with none it lies on it.
    let below = caption.as_ref().filter(|_| stage.margin > 0.0).map_or(0.0, |caption| caption.height + size);
    stage.content.height += below;
    let layout = stage.fit(look.size);
    let mut canvas = stage.paint_ground(&layout, body)?;
    subject.place(&mut canvas, layout.transform)?;
    if let Some(caption) = caption {
        let Transform { sx: scale, ty, .. } = layout.transform;
        let bottom = body.y + body.height + if below > 0.0 { below + size * 0.6 } else { -size };
        caption.draw(&mut canvas, bottom * scale + ty, scale);
    }
    Ok(canvas)
}

/// Several stills in one picture, each in its own frame. `parts` is not empty.
pub fn composition(
    parts: &[(&Shot, Look)],
    arrangement: Arrangement,
    heading: [&str; 2],
    look: &Look,
) -> Result<Pixmap> {
    let subjects = parts.iter().map(|(shot, look)| Subject::new(shot, look)).collect::<Result<Vec<_>>>()?;
    let places = arrange(&subjects, arrangement);
    let bodies: Vec<_> = subjects.iter().zip(&places).map(|(subject, at)| subject.frame.body.mapped(*at)).collect();
    let mut content = Rounded::default();
    for body in &bodies {
        (content.width, content.height) =
            (content.width.max(body.x + body.width), content.height.max(body.y + body.height));
    }
    let sharpest = subjects.iter().zip(&places).map(|(subject, at)| subject.scale / at.sx).fold(f32::MAX, f32::min);
    let stage = Stage::around(content, look, sharpest);

    let [title, subtitle] = heading;
    let mut layout = stage.fit(look.size);
    let mut heading = None;
    if !(title.is_empty() && subtitle.is_empty()) {
        let (width, height) = (layout.width as f32, layout.height as f32);
        let size = (width * 0.05).min(height * 0.11);
        let text = Heading::new(title, subtitle, size, width * 0.88, look.backdrop.is_dark())?;
        layout = stage.fit_below(text.height + 1.6 * size, look.size);
        heading = Some((text, Transform::from_translate(width / 2.0, 0.9 * size)));
    }
    let mut canvas = stage.paint_ground(&layout, bodies[0])?;
    for (index, (subject, at)) in subjects.iter().zip(places).enumerate() {
        if index > 0 {
            stage.paint_shadow(&mut canvas, &layout, bodies[index])?;
        }
        subject.place(&mut canvas, at.post_concat(layout.transform))?;
    }
    if let Some((heading, at)) = heading {
        heading.art.draw(&mut canvas, at);
    }
    Ok(canvas)
}

/// Where each subject goes, from the origin rightwards. None is drawn taller than the first.
fn arrange(subjects: &[Subject], arrangement: Arrangement) -> Vec<Transform> {
    let tallest = subjects[0].frame.body.height;
    let mut right = 0.0;
    let place = |(index, subject): (usize, &Subject)| {
        let body = subject.frame.body;
        let in_front = index > 0 && arrangement == Arrangement::Overlap;
        let zoom = (tallest * if in_front { 0.86 } else { 1.0 } / body.height).min(1.0);
        let (width, height) = (body.width * zoom, body.height * zoom);
        let (x, y) = match index {
            0 => (0.0, 0.0),
            _ if in_front => (right - width * 0.3, tallest * 1.05 - height),
            _ => (right + tallest * 0.06, (tallest - height) / 2.0),
        };
        right = x + width;
        Transform::from_row(zoom, 0.0, 0.0, zoom, x - body.x * zoom, y - body.y * zoom)
    };
    subjects.iter().enumerate().map(place).collect()
}
