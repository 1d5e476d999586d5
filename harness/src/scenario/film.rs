//! Steps that make a film. Only `backlot media` heeds them.

use backlot_transport::spec::Duration;
use schemars::JsonSchema;
use serde::Deserialize;

use super::capture::{encoding, extension};
use super::locator::with_locator;
use super::look::{validate_quality, validate_scale, with_look};
use crate::picture::Encoding;
use crate::yaml::{Short, Shorthand};

with_look! {
    pub struct Film {
        /// An `.mp4`, `.webp` or `.gif` file, relative to `backlot.toml`.
        pub path: Option<String>,
        /// Further files from the same footage.
        #[serde(default)]
        pub outputs: Vec<Short<Output>>,
        /// Frames a second, up to 60. 30 by default.
        pub fps: Option<u32>,
        /// Whether to draw the pointer or the touches. On by default.
        pub cursor: Option<bool>,
        /// The usual time between typed characters. 70 ms by default.
        pub typing: Option<Duration>,
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Output {
    /// A film as `.mp4`, `.webp` or `.gif`, or a poster as `.png` or `.jpg`.
    pub path: String,
    /// The mark to start at.
    pub from: Option<String>,
    /// The mark to end at.
    pub to: Option<String>,
    /// Stretches to leave out.
    #[serde(default)]
    pub cuts: Vec<Cut>,
    /// The mark that a poster shows. The first frame by default.
    pub at: Option<String>,
    /// In pixels, to make this file smaller than the film.
    pub width: Option<u32>,
    /// To make this file's rate lower than the film's.
    pub fps: Option<u32>,
    /// From 1 to 100. At 100 a WebP is lossless.
    pub quality: Option<u8>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cut {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Video(Video),
    Poster(Encoding),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Video {
    Mp4,
    WebP,
    Gif,
}

with_locator! {
    /// `reset` returns to the whole picture.
    pub struct Camera {
        /// CSS pixels to keep around the element. 48 by default.
        pub padding: Option<u16>,
        /// How long the move takes. 700 ms by default.
        pub over: Option<Duration>,
        /// How much page time to wait for the element.
        #[serde(rename = "in")]
        pub wait: Option<Duration>,
    }
}

impl Film {
    pub fn fps(&self) -> u32 {
        self.fps.unwrap_or(30)
    }

    /// In milliseconds.
    pub fn typing(&self) -> u64 {
        self.typing.map_or(70, |pace| pace.0)
    }

    pub fn all_outputs(&self) -> Vec<Output> {
        let main = self.path.iter().map(|path| Output { path: path.clone(), ..Output::default() });
        main.chain(self.outputs.iter().map(|output| output.0.clone())).collect()
    }

    pub fn validate(&self) -> Result<(), String> {
        let outputs = self.all_outputs();
        if outputs.is_empty() {
            return Err("a film needs a `path` or `outputs`".into());
        }
        if !(1..=60).contains(&self.fps()) {
            return Err("`fps` must be from 1 to 60".into());
        }
        if self.backdrop.0.iter().any(|color| color[3] < 255) {
            return Err("a film's backdrop must be opaque".into());
        }
        validate_scale(self.scale())?;
        outputs.iter().try_for_each(|output| output.validate(self.fps()))
    }
}

impl Output {
    pub fn format(&self) -> Result<Format, String> {
        Ok(match extension(&self.path).as_str() {
            "mp4" => Format::Video(Video::Mp4),
            "gif" => Format::Video(Video::Gif),
            "webp" if self.at.is_none() => Format::Video(Video::WebP),
            "png" | "jpg" | "jpeg" | "webp" => Format::Poster(encoding(&self.path, false, self.quality)?),
            _ => return Err(format!("`{}` must end in .mp4, .webp or .gif, or for a poster .png or .jpg", self.path)),
        })
    }

    pub fn marks(&self) -> impl Iterator<Item = &String> {
        [&self.from, &self.to, &self.at]
            .into_iter()
            .flatten()
            .chain(self.cuts.iter().flat_map(|cut| [&cut.from, &cut.to]))
    }

    fn validate(&self, film_fps: u32) -> Result<(), String> {
        validate_quality(self.quality)?;
        let is_edited = self.from.is_some() || self.to.is_some() || !self.cuts.is_empty() || self.fps.is_some();
        let fault = match self.format()? {
            Format::Poster(_) if is_edited => "is a poster, which takes `at` and no `from`, `to`, `cuts` or `fps`",
            Format::Video(_) if self.at.is_some() => "is a film, and only a poster takes `at`",
            Format::Video(Video::Gif) if self.quality.is_some() => "is a GIF, which has no `quality`",
            _ if self.fps.is_some_and(|fps| !(1..=film_fps).contains(&fps)) => {
                "needs an `fps` from 1 to the film's own"
            }
            _ if self.width.is_some_and(|width| width < 16) => "needs a `width` of 16 or more",
            _ => return Ok(()),
        };
        Err(format!("`{}` {fault}", self.path))
    }
}

impl Shorthand for Film {
    fn from_text(path: &str) -> Result<Self, String> {
        Ok(Self { path: Some(path.into()), ..Self::default() })
    }
}

impl Shorthand for Output {
    fn from_text(path: &str) -> Result<Self, String> {
        Ok(Self { path: path.into(), ..Self::default() })
    }
}

impl Shorthand for Camera {
    fn from_text(text: &str) -> Result<Self, String> {
        if text == "reset" { Ok(Self::default()) } else { Err("`camera` takes a locator, or `reset`".into()) }
    }
}
