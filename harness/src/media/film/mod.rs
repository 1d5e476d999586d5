//! Turns footage into files. Each frame is drawn once and streamed to every file that shows it.

mod compositor;
mod ffmpeg;
mod pointer;
mod scene;
mod stale;
mod webp;

use std::fs;
use std::iter::Peekable;
use std::path::PathBuf;
use std::vec::IntoIter;

use anyhow::{Context, Result, anyhow, ensure};
use compositor::Compositor;
use ffmpeg::Encoder;
pub use ffmpeg::Ffmpeg;
use resvg::tiny_skia::FilterQuality;
pub use stale::first_change;

use super::dress::{bounds, resample};
use super::product::{Content, Product};
use crate::atomic::Staging;
use crate::picture::Footage;
use crate::scenario::film::{Film, Format, Output, Video};

/// One file on its way through ffmpeg.
struct Reel {
    encoder: Encoder,
    /// Those that it has yet to get.
    frames: Peekable<IntoIter<usize>>,
    /// Only for a WebP.
    durations: Vec<u32>,
    path: String,
    file: PathBuf,
}

impl Reel {
    fn finish(&mut self) -> Result<()> {
        self.encoder.finish()?;
        ensure!(fs::metadata(&self.file)?.len() > 0, "ffmpeg wrote nothing");
        if self.durations.is_empty() { Ok(()) } else { webp::set_durations(&self.file, &self.durations) }
    }
}

/// `stopped` is asked before every frame.
pub fn render(footage: &Footage, film: &Film, staging: &Staging, stopped: impl Fn() -> bool) -> Result<Vec<Product>> {
    let mut compositor = Compositor::new(footage, film)?;
    let (mut products, mut videos) = (Vec::new(), Vec::new());
    for output in film.all_outputs() {
        let content = match output.format().map_err(|cause| anyhow!(cause))? {
            Format::Poster(encoding) => {
                let frame = output.at.as_ref().and_then(|mark| footage.mark(mark)).unwrap_or(0);
                let picture = compositor.frame(frame.min(footage.frames.len() - 1))?;
                let width = output.width.unwrap_or(u32::MAX).min(picture.width());
                let height = (picture.height() * width).div_ceil(picture.width());
                Content::Picture(resample(picture, bounds(picture), width, height, FilterQuality::Bicubic)?, encoding)
            }
            Format::Video(video) => {
                let (mut frames, fps) = edit(footage, film.fps(), &output, video);
                ensure!(!frames.is_empty(), "{} would have no frames: no time passes between its marks", output.path);
                let (ffmpeg, file, palette) = (Ffmpeg::find()?, staging.file()?, staging.file()?);
                if video == Video::Gif {
                    let mut encoder = ffmpeg.palette(compositor.size, &palette)?;
                    for &frame in frames.iter().step_by(frames.len().div_ceil(24)) {
                        encoder.write(compositor.frame(frame)?.data())?;
                    }
                    encoder.finish()?;
                }
                let mut durations = Vec::new();
                if video == Video::WebP {
                    (frames, durations) = webp::without_repeats(&frames, fps, |a, b| compositor.are_same(a, b));
                }
                let encoder = ffmpeg.video(video, &output, compositor.size, fps, &palette, &file)?;
                let (frames, path) = (frames.into_iter().peekable(), output.path.clone());
                videos.push(Reel { encoder, frames, durations, path, file: file.clone() });
                Content::Video(file, video)
            }
        };
        products.push(Product { path: output.path, content });
    }
    for frame in 0..footage.frames.len() {
        ensure!(!stopped(), "interrupted");
        for Reel { encoder, frames, path, .. } in &mut videos {
            if frames.next_if_eq(&frame).is_some() {
                encoder.write(compositor.frame(frame)?.data()).with_context(|| format!("cannot encode {path}"))?;
            }
        }
    }
    for mut reel in videos {
        reel.finish().with_context(|| format!("cannot encode {}", reel.path))?;
    }
    Ok(products)
}

/// The frames that one file shows, and their rate.
fn edit(footage: &Footage, film_fps: u32, output: &Output, video: Video) -> (Vec<usize>, u32) {
    // Browsers slow down a GIF whose frames last under 20 ms.
    let fastest = if video == Video::Gif && film_fps > 50 { film_fps / 2 } else { film_fps };
    let fps = output.fps.unwrap_or(fastest).min(fastest);
    let at = |mark: Option<&String>| mark.and_then(|mark| footage.mark(mark));
    let cuts: Vec<_> =
        output.cuts.iter().filter_map(|cut| Some(footage.mark(&cut.from)?..footage.mark(&cut.to)?)).collect();
    let span = at(output.from.as_ref()).unwrap_or(0)..at(output.to.as_ref()).unwrap_or(footage.frames.len());
    let kept: Vec<_> = span.filter(|frame| !cuts.iter().any(|cut| cut.contains(frame))).collect();
    ((0..).map_while(|index| kept.get(index * film_fps as usize / fps as usize).copied()).collect(), fps)
}
