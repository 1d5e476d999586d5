//! Sizes the canvas and puts framed captures on it.

use anyhow::Result;
use resvg::tiny_skia::{FilterQuality, Pixmap, Transform};

use super::art::Art;
use super::backdrop::{paint_backdrop, paint_shadow};
use super::frame::Frame;
use super::notes::highlight;
use super::paint::{Rounded, bounds, paste, resample};
use crate::picture::{Shot, blank, decode};
use crate::scenario::look::{Backdrop, FrameKind, Look, OutputSize};

/// A capture in its frame.
pub struct Subject {
    page: Pixmap,
    pub scale: f32,
    pub frame: Frame,
}

impl Subject {
    pub fn new(shot: &Shot, look: &Look) -> Result<Self> {
        let (mut page, scale) = (decode(&shot.png)?, shot.screen.scale);
        highlight(&mut page, &shot.highlights, scale);
        Ok(Self { frame: Frame::around(&page, &shot.screen, look)?, page, scale })
    }

    /// `at` maps the page's CSS pixels to the canvas.
    pub fn place(&self, canvas: &mut Pixmap, at: Transform) -> Result<()> {
        // On whole pixels the page needs no resampling at its own scale, and stays sharp.
        let at = Transform { tx: at.tx.round().max(0.0), ty: at.ty.round().max(0.0), ..at };
        let [width, height] = [self.page.width(), self.page.height()]
            .map(|side| (side as f32 * at.sx / self.scale).round().max(1.0) as u32);
        let scaled;
        let mut page = &self.page;
        if (width, height) != (page.width(), page.height()) {
            scaled = resample(page, bounds(page), width, height, FilterQuality::Bicubic)?;
            page = &scaled;
        }
        let screen = Rounded { width: width as f32, ..self.frame.screen.mapped(at) };
        paste(canvas, page, at.tx as u32, at.ty as u32, screen);
        if !self.frame.art.is_empty() {
            Art::parse(&self.frame.art)?.draw(canvas, at);
        }
        Ok(())
    }
}

/// What is to be shown and the room around it, in CSS pixels.
pub struct Stage<'a> {
    pub content: Rounded,
    pub margin: f32,
    shadow: bool,
    backdrop: &'a Backdrop,
    /// The most pixels for one CSS pixel that do not magnify a capture.
    sharpest: f32,
}

/// A canvas's size, and the map from the stage to it.
#[derive(Clone, Copy)]
pub struct Layout {
    pub width: u32,
    pub height: u32,
    pub transform: Transform,
}

impl<'a> Stage<'a> {
    pub fn around(content: Rounded, look: &'a Look, sharpest: f32) -> Self {
        let shadow = look.shadow.unwrap_or(look.frame != FrameKind::None);
        let margin = match look.margin {
            Some(margin) => margin as f32,
            None if shadow || !look.backdrop.0.is_empty() => {
                (content.width.max(content.height) * 0.055).clamp(32.0, 96.0).round()
            }
            // Room for the hairline and the buttons.
            None if look.frame != FrameKind::None => 3.0,
            None => 0.0,
        };
        Self { content, margin, shadow, backdrop: &look.backdrop, sharpest }
    }

    fn outer(&self) -> Rounded {
        self.content.grown(self.margin)
    }

    /// Centres the stage on a canvas of `size`, or on one that just holds it.
    pub fn fit(&self, size: Option<OutputSize>) -> Layout {
        let outer = self.outer();
        let (width, height) = (size.map(|size| size.width), size.and_then(|size| size.height));
        let room = |pixels: Option<u32>, side: f32| pixels.map_or(f32::MAX, |pixels| pixels as f32 / side);
        let scale = self.sharpest.min(room(width, outer.width)).min(room(height, outer.height));
        let natural = |side: f32| (side * scale).round().max(1.0) as u32;
        let (width, height) = (width.unwrap_or(natural(outer.width)), height.unwrap_or(natural(outer.height)));
        let centre = |pixels: u32, start: f32, side: f32| (pixels as f32 - side * scale) / 2.0 - start * scale;
        let (x, y) = (centre(width, outer.x, outer.width), centre(height, outer.y, outer.height));
        Layout { width, height, transform: Transform::from_row(scale, 0.0, 0.0, scale, x, y) }
    }

    /// Keeps `top` pixels free. Where the height is fixed, the stage runs off the lower edge rather than shrink to fit.
    pub fn fit_below(&self, top: f32, size: Option<OutputSize>) -> Layout {
        const SHOWN: f32 = 0.62;
        let fixed = size.and_then(|size| size.height);
        let room = fixed.map(|height| ((height as f32 - top).max(1.0) / SHOWN) as u32);
        let mut layout = self.fit(size.map(|size| OutputSize { height: room, ..size }));
        let scale = layout.transform.sy;
        layout.transform.ty = top - self.content.y * scale;
        layout.height = fixed.unwrap_or((top + (self.content.height + self.margin) * scale) as u32);
        layout
    }

    /// A canvas with the backdrop and the shadow of `body`, whose place is left unpainted.
    pub fn paint_ground(&self, layout: &Layout, body: Rounded) -> Result<Pixmap> {
        let mut canvas = blank(layout.width, layout.height)?;
        paint_backdrop(&mut canvas, self.backdrop, body.mapped(layout.transform));
        self.paint_shadow(&mut canvas, layout, body)?;
        Ok(canvas)
    }

    pub fn paint_shadow(&self, canvas: &mut Pixmap, layout: &Layout, body: Rounded) -> Result<()> {
        let reach = if self.shadow { self.margin.min(96.0) * layout.transform.sx } else { 0.0 };
        paint_shadow(canvas, body.mapped(layout.transform), reach)
    }
}
