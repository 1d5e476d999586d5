//! A WebP film holds each picture once, for as long as it shows. ffmpeg reads frames at an even rate, so it is given
//! no repeats, and the durations are put right afterwards.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// The frames to encode, and the milliseconds that each lasts.
pub fn without_repeats(frames: &[usize], fps: u32, are_same: impl Fn(usize, usize) -> bool) -> (Vec<usize>, Vec<u32>) {
    // With the last frame kept too, a film in which nothing moves is still an animation.
    let is_new = |&at: &usize| at == 0 || at == frames.len() - 1 || !are_same(frames[at - 1], frames[at]);
    let starts: Vec<_> = (0..frames.len()).filter(is_new).chain([frames.len()]).collect();
    let time = |at: usize| (at as u64 * 1000 / u64::from(fps)) as u32;
    starts.windows(2).map(|span| (frames[span[0]], time(span[1]) - time(span[0]))).unzip()
}

pub fn set_durations(film: &Path, durations: &[u32]) -> Result<()> {
    const FIRST_CHUNK: u64 = 12;
    /// After a frame chunk's header, its place and its size.
    const DURATION: u64 = 8 + 12;
    let mut file = File::options().read(true).write(true).open(film)?;
    let (mut chunk, mut durations) = (FIRST_CHUNK, durations.iter());
    while chunk < file.metadata()?.len() {
        let mut header = [[0; 4]; 2];
        file.seek(SeekFrom::Start(chunk))?;
        file.read_exact(header.as_flattened_mut())?;
        if &header[0] == b"ANMF" {
            file.seek(SeekFrom::Start(chunk + DURATION))?;
            file.write_all(&durations.next().context("ffmpeg wrote too many frames")?.to_le_bytes()[..3])?;
        }
        chunk += 8 + u64::from(u32::from_le_bytes(header[1])).next_multiple_of(2);
    }
    Ok(())
}
