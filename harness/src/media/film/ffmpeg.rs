//! Runs ffmpeg, which only encodes and decodes: every frame reaches it finished.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

use crate::picture::Size;
use crate::scenario::film::{Output, Video};

pub struct Ffmpeg(PathBuf);

/// An ffmpeg that is being fed frames. Dropping it ends the process.
pub struct Encoder {
    child: Child,
    log: File,
}

impl Ffmpeg {
    pub fn find() -> Result<Self> {
        let name = std::env::var_os("FFMPEG_PATH").unwrap_or("ffmpeg".into());
        which::which(&name).map(Self).map_err(|_| {
            anyhow!(
                "films need ffmpeg, and `{}` was not found; install it or set FFMPEG_PATH, or pass --stills",
                name.display()
            )
        })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.0);
        command.args(["-v", "error", "-nostdin", "-y"]);
        command
    }

    fn reading_frames(&self, size: Size, fps: u32) -> Command {
        let mut command = self.command();
        command.args([
            "-f",
            "rawvideo",
            "-pix_fmt",
            "rgba",
            "-s",
            &size.to_string(),
            "-r",
            &fps.to_string(),
            "-i",
            "-",
        ]);
        command
    }

    /// Picks a GIF's colours in a pass of its own: in one pass, ffmpeg would hold every frame in memory.
    pub fn palette(&self, size: Size, to: &Path) -> Result<Encoder> {
        let mut command = self.reading_frames(size, 1);
        command.args(["-vf", "palettegen", "-update", "1", "-f", "image2", "-c:v", "png"]).arg(to);
        Encoder::start(command)
    }

    pub fn video(
        &self,
        video: Video,
        output: &Output,
        size: Size,
        fps: u32,
        palette: &Path,
        to: &Path,
    ) -> Result<Encoder> {
        let mut command = self.reading_frames(size, fps);
        let width = output.width.map_or(size.width, |width| width.min(size.width) & !1);
        let scale = format!("scale={width}:-2:flags=lanczos+accurate_rnd+bitexact");
        let quality = output.quality.unwrap_or(80);
        let options = match video {
            // The thread count is fixed because it changes the bytes.
            Video::Mp4 => format!(
                "-vf {scale}:out_color_matrix=bt709,format=yuv420p -c:v libx264 -preset veryfast -crf {} -threads 4 \
                 -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -f mp4",
                42 - u32::from(quality) * 3 / 10
            ),
            Video::WebP if quality == 100 => {
                format!("-vf {scale},format=bgra -c:v libwebp -lossless 1 -loop 0 -f webp")
            }
            // `libwebp_anim` skips pixels that changed only a little, which leaves trails behind a moving camera.
            // This skips only blocks that did not change at all. Edges on the codec's 8 px grid would show as seams.
            Video::WebP => format!(
                "-vf {scale},format=yuv420p -c:v libwebp -cr_threshold 1 -cr_size 66 -quality {quality} -loop 0 -f webp"
            ),
            Video::Gif => {
                command.arg("-i").arg(palette);
                format!(
                    "-lavfi [0]{scale}[v];[v][1]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle -loop 0 -f gif"
                )
            }
        };
        command.args(["-fflags", "+bitexact", "-flags:v", "+bitexact"]).args(options.split_whitespace()).arg(to);
        Encoder::start(command)
    }

    /// One line for each frame of a film, which changes when its pixels or its timing do.
    pub fn fingerprints(&self, film: &Path) -> Result<Vec<String>> {
        let lines = String::from_utf8(self.decode(film, &["-f", "framecrc"])?)?;
        Ok(lines.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect())
    }

    pub fn frame_as_png(&self, film: &Path, index: usize) -> Result<Vec<u8>> {
        self.decode(
            film,
            &["-vf", &format!("select=eq(n\\,{index})"), "-frames:v", "1", "-c:v", "png", "-f", "image2pipe"],
        )
    }

    fn decode(&self, film: &Path, options: &[&str]) -> Result<Vec<u8>> {
        let mut command = self.command();
        command.args(["-protocol_whitelist", "file", "-i"]).arg(film).args(options).arg("-");
        let output = command.output().context("cannot start ffmpeg")?;
        ensure!(output.status.success(), "ffmpeg failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(output.stdout)
    }
}

impl Encoder {
    fn start(mut command: Command) -> Result<Self> {
        // A file and not a pipe, so that a talkative ffmpeg cannot block.
        let log = tempfile::tempfile()?;
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn();
        Ok(Self { child: child.context("cannot start ffmpeg")?, log })
    }

    pub fn write(&mut self, frame: &[u8]) -> Result<()> {
        if self.child.stdin.as_mut().is_some_and(|stdin| stdin.write_all(frame).is_ok()) {
            return Ok(());
        }
        self.finish()?;
        Err(anyhow!("ffmpeg stopped before the film's end"))
    }

    pub fn finish(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        let mut said = Vec::new();
        self.log.rewind()?;
        (&self.log).take(2000).read_to_end(&mut said)?;
        ensure!(status.success(), "ffmpeg failed ({status}): {}", String::from_utf8_lossy(&said).trim());
        Ok(())
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
