//! Finds where a film on disk departs from the one just made.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use anyhow::{Result, ensure};
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frame, ImageFormat};

use super::Ffmpeg;
use crate::scenario::film::Video;

pub struct Change {
    pub frame: usize,
    /// That frame of the old film and of the new one as PNGs, or the last frame of one that has ended by then.
    pub pictures: [Vec<u8>; 2],
}

pub fn first_change(old: &Path, new: &Path, video: Video) -> Result<Option<Change>> {
    if video == Video::WebP {
        return in_webp(old, new);
    }
    let ffmpeg = Ffmpeg::find()?;
    let (before, after) = (ffmpeg.fingerprints(old)?, ffmpeg.fingerprints(new)?);
    let Some(frame) = (0..before.len().max(after.len())).find(|&at| before.get(at) != after.get(at)) else {
        return Ok(None);
    };
    let picture = |film, length: usize| ffmpeg.frame_as_png(film, frame.min(length.saturating_sub(1)));
    Ok(Some(Change { frame, pictures: [picture(old, before.len())?, picture(new, after.len())?] }))
}

/// Most versions of ffmpeg write animated WebP but cannot read it.
fn in_webp(old: &Path, new: &Path) -> Result<Option<Change>> {
    let open = |path| {
        let decoder = WebPDecoder::new(BufReader::new(File::open(path)?))?;
        ensure!(decoder.has_animation(), "it is not an animation");
        Ok(decoder.into_frames())
    };
    let (mut old, mut new) = (open(old)?, open(new)?);
    let mut last = None;
    for frame in 0.. {
        let (before, after) = (old.next().transpose()?, new.next().transpose()?);
        match (before, after) {
            (None, None) => break,
            (Some(a), Some(b)) if a.buffer() == b.buffer() && a.delay() == b.delay() => last = Some(a),
            (before, after) => {
                let png = |shown: Option<Frame>| {
                    let mut png = Cursor::new(Vec::new());
                    if let Some(shown) = shown.as_ref().or(last.as_ref()) {
                        shown.buffer().write_to(&mut png, ImageFormat::Png)?;
                    }
                    anyhow::Ok(png.into_inner())
                };
                return Ok(Some(Change { frame, pictures: [png(before)?, png(after)?] }));
            }
        }
    }
    Ok(None)
}
