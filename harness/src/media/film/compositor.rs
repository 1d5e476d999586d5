//! Draws a film's frames. Each layer is kept until what it shows changes.

use anyhow::{Context, Result};
use resvg::tiny_skia::{self, FilterQuality, Pixmap, Transform};

use super::pointer::pointer;
use super::scene::{Scene, scenes};
use crate::media::dress::{Art, Caption, Layout, Rounded, Stage, Subject, resample};
use crate::outcome::{Point, Rect};
use crate::picture::{Footage, Size};
use crate::scenario::film::Film;
use crate::scenario::look::{Backdrop, Look, OutputSize};

pub struct Compositor<'a> {
    footage: &'a Footage,
    look: Look,
    cursor: bool,
    touch: bool,
    pub size: Size,
    scenes: Vec<Scene<'a>>,
    /// The set is the whole dressed picture at the captured scale; the camera looks at a part of it.
    layout: Layout,
    /// The frame of the first take, which later ones are fitted into if the device turns or changes size.
    body: Rounded,
    ground: Option<(Rounded, Pixmap)>,
    set: Option<(usize, Pixmap, Transform)>,
    view: Option<(usize, Rect, Pixmap)>,
    last: Option<(usize, Pixmap)>,
}

impl<'a> Compositor<'a> {
    pub fn new(footage: &'a Footage, film: &Film) -> Result<Self> {
        let mut look = film.look();
        let first = footage.shot(*footage.frames.first().context("the film has no frames")?)?;
        let subject = Subject::new(&first, &look)?;
        let body = subject.frame.body;
        // The margin comes first: a film with no frame and no backdrop has none.
        look.margin = Some(Stage::around(body, &look, 1.0).margin as u16);
        if look.backdrop.0.is_empty() {
            look.backdrop = Backdrop::preset("mist").unwrap_or_default();
        }
        let stage = Stage::around(body, &look, subject.scale);
        let natural =
            OutputSize { width: ((body.width + 2.0 * stage.margin) * subject.scale.min(1.0)) as u32, height: None };
        let wide = stage.fit(look.size.or(Some(natural)));
        // Video codecs need even sides.
        let size = Size::checked(wide.width & !1, wide.height & !1)?;
        let zoom = subject.scale / wide.transform.sx;
        let [width, height] = [wide.width, wide.height].map(|side| (side as f32 * zoom).round() as u32);
        let layout = Layout { width, height, transform: wide.transform.post_scale(zoom, zoom) };

        let screen = subject.frame.screen;
        let start = Point { x: f64::from(screen.width * 0.62), y: f64::from(screen.height * 0.66) };
        let scenes = scenes(footage, film.fps(), start, |target| aim(&layout, size, zoom.into(), target));
        let (cursor, touch) = (film.cursor.unwrap_or(true), first.screen.touch);
        Ok(Self {
            footage,
            look,
            cursor,
            touch,
            size,
            scenes,
            layout,
            body,
            ground: None,
            set: None,
            view: None,
            last: None,
        })
    }

    pub fn are_same(&self, a: usize, b: usize) -> bool {
        self.scenes[a] == self.scenes[b]
    }

    pub fn frame(&mut self, index: usize) -> Result<&Pixmap> {
        let last = match self.last.take() {
            Some((last, picture)) if self.are_same(last, index) => picture,
            _ => self.draw(&self.scenes[index].clone())?,
        };
        Ok(&self.last.insert((index, last)).1)
    }

    fn draw(&mut self, scene: &Scene) -> Result<Pixmap> {
        let (set, page_to_set) = match self.set.take() {
            Some((take, set, at)) if take == scene.take => (set, at),
            _ => self.dress(scene.take)?,
        };
        let [x, y, width, height] = [scene.view.x, scene.view.y, scene.view.width, scene.view.height].map(|n| n as f32);
        let view = match self.view.take() {
            Some((take, view, picture)) if (take, view) == (scene.take, scene.view) => picture,
            _ => {
                let view = tiny_skia::Rect::from_xywh(x, y, width, height).context("the camera sees nothing")?;
                resample(&set, view, self.size.width, self.size.height, FilterQuality::Bilinear)?
            }
        };
        let mut picture = view.clone();
        self.set = Some((scene.take, set, page_to_set));
        self.view = Some((scene.take, scene.view, view));

        let (across, down) = (self.size.width as f32, self.size.height as f32);
        if self.cursor {
            let at = page_to_set.post_translate(-x, -y).post_scale(across / width, down / height);
            Art::parse(&pointer(scene, self.touch))?.draw(&mut picture, at);
        }
        if let Some((text, opacity)) = scene.caption {
            let size = across.max(down) / 50.0;
            let rise = size * 0.4 * (1.0 - opacity as f32).powi(2);
            Caption::new(text, size, across * 0.9, opacity as f32)?.draw(&mut picture, down - 1.4 * size + rise, 1.0);
        }
        Ok(picture)
    }

    fn dress(&mut self, take: usize) -> Result<(Pixmap, Transform)> {
        let subject = Subject::new(&self.footage.shot(take)?, &self.look)?;
        let (own, first) = (subject.frame.body, self.body);
        let fit = (first.width / own.width).min(first.height / own.height).min(1.0);
        let x = first.x + (first.width - own.width * fit) / 2.0 - own.x * fit;
        let y = first.y + (first.height - own.height * fit) / 2.0 - own.y * fit;
        let fitted = Transform::from_row(fit, 0.0, 0.0, fit, x, y);
        let body = own.mapped(fitted);
        let ground = match self.ground.take() {
            Some((drawn_for, ground)) if drawn_for == body => ground,
            _ => Stage::around(first, &self.look, subject.scale).paint_ground(&self.layout, body)?,
        };
        let (mut set, at) = (ground.clone(), fitted.post_concat(self.layout.transform));
        self.ground = Some((body, ground));
        subject.place(&mut set, at)?;
        Ok((set, at))
    }
}

/// The part of the set to show. It is never smaller than the film, so no captured pixel is magnified.
fn aim(layout: &Layout, film: Size, widest: f64, target: Option<Rect>) -> Rect {
    let (across, down) = (f64::from(film.width), f64::from(film.height));
    let Some(target) = target else { return Rect { x: 0.0, y: 0.0, width: across * widest, height: down * widest } };
    let [scale, left, top] = [layout.transform.sx, layout.transform.tx, layout.transform.ty].map(f64::from);
    let zoom = (target.width * scale / across).max(target.height * scale / down).max(1.0).min(widest);
    let (width, height) = (across * zoom, down * zoom);
    let place = |centre: f64, side: f64, room: u32| (centre - side / 2.0).min(f64::from(room) - side).max(0.0).round();
    let x = place(left + (target.x + target.width / 2.0) * scale, width, layout.width);
    let y = place(top + (target.y + target.height / 2.0) * scale, height, layout.height);
    Rect { x, y, width, height }
}
