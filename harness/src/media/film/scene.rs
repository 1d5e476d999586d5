//! Works out from the cues where the pointer and the camera are in each frame.

use crate::outcome::{Point, Rect};
use crate::picture::{Cue, Footage, ease};

const RIPPLE_SECONDS: f64 = 0.45;
const FADE_SECONDS: f64 = 0.2;

/// All that one frame shows. Equal scenes give equal pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Scene<'a> {
    pub take: usize,
    pub view: Rect,
    pub pointer: Point,
    pub pressed: bool,
    pub typing: bool,
    /// Where the last press ended, and how far its ripple has spread, from 0 to 1.
    pub ripple: Option<(Point, f64)>,
    /// The text and its opacity.
    pub caption: Option<(&'a str, f64)>,
}

/// A move that eases in and out.
struct Tween<T> {
    from: T,
    to: T,
    start: usize,
    frames: usize,
}

impl<T: Copy> Tween<T> {
    fn resting(at: T) -> Self {
        Self { from: at, to: at, start: 0, frames: 0 }
    }

    fn progress(&self, frame: usize) -> f64 {
        ease(((frame - self.start + 1) as f64 / self.frames.max(1) as f64).min(1.0))
    }
}

fn mix(from: f64, to: f64, share: f64) -> f64 {
    from * (1.0 - share) + to * share
}

impl Tween<Point> {
    /// A hand moves in a slight arc.
    fn at(&self, frame: usize) -> Point {
        let (Self { from, to, .. }, t) = (self, self.progress(frame));
        let bow = 0.3 * t * (1.0 - t) * (to.x - from.x).signum();
        Point { x: mix(from.x, to.x, t) + bow * (to.y - from.y), y: mix(from.y, to.y, t) - bow * (to.x - from.x) }
    }
}

impl Tween<Rect> {
    fn at(&self, frame: usize) -> Rect {
        let (Self { from, to, .. }, t) = (self, self.progress(frame));
        let (width, height) = (mix(from.width, to.width, t), mix(from.height, to.height, t));
        Rect { x: mix(from.x, to.x, t), y: mix(from.y, to.y, t), width, height }
    }
}

/// `aim` gives the view that shows a part of the page, or the whole picture.
pub fn scenes(footage: &Footage, fps: u32, start: Point, aim: impl Fn(Option<Rect>) -> Rect) -> Vec<Scene<'_>> {
    let (mut pointer, mut camera) = (Tween::resting(start), Tween::resting(aim(None)));
    let (mut pressed, mut released, mut typing) = (false, None, false);
    let (mut wanted, mut shown, mut opacity) = ("", "", 0.0);
    let fade = 1.0 / (FADE_SECONDS * f64::from(fps));
    let mut cues = footage.cues.iter().peekable();
    let mut scenes = Vec::with_capacity(footage.frames.len());
    for (frame, &take) in footage.frames.iter().enumerate() {
        while let Some((_, cue)) = cues.next_if(|(start, _)| *start <= frame) {
            match *cue {
                Cue::Glide { to, frames } => {
                    (pointer, typing) = (Tween { from: pointer.at(frame), to, start: frame, frames }, false)
                }
                Cue::Typing => typing = true,
                Cue::Camera { on, frames } => {
                    camera = Tween { from: camera.at(frame), to: aim(on), start: frame, frames }
                }
                Cue::Press => pressed = true,
                Cue::Release => (pressed, released) = (false, Some((pointer.at(frame), frame))),
                Cue::Caption(ref text) => wanted = text,
                Cue::Mark(_) => {}
            }
        }
        // One caption fades out before the next fades in.
        if opacity <= 0.0 {
            shown = wanted;
        }
        opacity = f64::clamp(opacity + if shown == wanted && !shown.is_empty() { fade } else { -fade }, 0.0, 1.0);
        let spread = |(at, start): (Point, usize)| (at, (frame - start) as f64 / (RIPPLE_SECONDS * f64::from(fps)));
        scenes.push(Scene {
            take,
            view: camera.at(frame),
            pointer: pointer.at(frame),
            pressed,
            typing,
            ripple: released.map(spread).filter(|(_, spread)| *spread < 1.0),
            caption: (opacity > 0.0).then_some((shown, opacity)),
        });
    }
    scenes
}
