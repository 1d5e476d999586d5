//! A finished picture or film, and how it compares with the file that it is to replace.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use resvg::tiny_skia::Pixmap;

use super::film::first_change;
use crate::atomic::{Staged, Staging};
use crate::picture::{self, Encoding};
use crate::scenario::film::Video;

pub struct Product {
    /// Relative to the project.
    pub path: String,
    pub content: Content,
}

pub enum Content {
    Picture(Pixmap, Encoding),
    /// A temporary file.
    Video(PathBuf, Video),
}

/// How a file differs from what it should be.
pub struct Staleness {
    pub reason: String,
    /// Evidence by the ending of its name, such as `diff.png`.
    pub files: Vec<(&'static str, Vec<u8>)>,
}

impl Product {
    /// `None` when the file is up to date.
    pub fn stage(self, root: &Path, staging: &Staging) -> Result<Option<Staged>> {
        let destination = root.join(&self.path);
        match self.content {
            Content::Picture(picture, encoding) => {
                let changed = changed_picture(picture, encoding, &fs::read(&destination).unwrap_or_default())?;
                changed.map(|file| staging.add(destination, &file)).transpose()
            }
            Content::Video(file, _) => Ok((!same_bytes(&destination, &file)).then_some(Staged { file, destination })),
        }
    }

    /// `None` when the file is up to date.
    pub fn check(self, root: &Path) -> Result<Option<Staleness>> {
        let path = root.join(&self.path);
        if !path.exists() {
            return Ok(Some(Staleness { reason: "it is missing".into(), files: Vec::new() }));
        }
        let compared = match self.content {
            Content::Picture(picture, encoding) => {
                let old = fs::read(&path).with_context(|| format!("cannot read {}", self.path))?;
                let Some(new) = changed_picture(picture, encoding, &old)? else { return Ok(None) };
                as_png(old).and_then(|old| staleness(old, as_png(new)?))
            }
            Content::Video(new, _) if same_bytes(&path, &new) => return Ok(None),
            Content::Video(new, video) => first_change(&path, &new, video).and_then(|change| {
                let Some(change) = change else { return Ok(None) };
                let [old, new] = change.pictures;
                let timing = Staleness { reason: "its length or timing differs".into(), files: Vec::new() };
                let found = staleness(old, new)?.unwrap_or(timing);
                Ok(Some(Staleness { reason: format!("from frame {}, {}", change.frame, found.reason), ..found }))
            }),
        };
        Ok(compared.unwrap_or_else(|error| Some(Staleness { reason: format!("{error:#}"), files: Vec::new() })))
    }
}

/// The new file, unless the old one already shows this picture, as it may after a lossless optimiser.
fn changed_picture(picture: Pixmap, encoding: Encoding, old: &[u8]) -> Result<Option<Vec<u8>>> {
    if encoding == Encoding::Png && picture::shows(old, &picture) {
        return Ok(None);
    }
    let new = picture::encode(picture, encoding)?;
    let same = new == old || (encoding == Encoding::PalettePng && matches!(picture::compare(old, &new), Ok(None)));
    Ok((!same).then_some(new))
}

fn staleness(old: Vec<u8>, new: Vec<u8>) -> Result<Option<Staleness>> {
    let Some(difference) = picture::compare(&old, &new)? else { return Ok(None) };
    let diff = picture::diff(&old, &new, &difference)?;
    let files = vec![("expected.png", old), ("actual.png", new), ("diff.png", diff)];
    Ok(Some(Staleness { reason: difference.to_string(), files }))
}

fn as_png(file: Vec<u8>) -> Result<Vec<u8>> {
    if image::guess_format(&file).is_ok_and(|format| format != image::ImageFormat::Png) {
        let mut png = std::io::Cursor::new(Vec::new());
        image::load_from_memory(&file)?.write_to(&mut png, image::ImageFormat::Png)?;
        return Ok(png.into_inner());
    }
    Ok(file)
}

fn same_bytes(a: &Path, b: &Path) -> bool {
    let hash = |path| Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize());
    hash(a).is_some_and(|hash_of_a| Some(hash_of_a) == hash(b))
}
