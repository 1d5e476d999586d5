//! Replaces a file whole or not at all, whenever the process is killed or the disk fills up.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

use crate::scratch::Scratch;

/// New contents that lie ready beside their file. Dropping a draft removes it.
struct Draft {
    temporary: TempPath,
    path: PathBuf,
}

impl Draft {
    /// Makes the file's folder if need be.
    fn new(path: &Path, mut contents: impl Read) -> Result<Self> {
        let mut write = || {
            let folder = path.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            // Not `tempfile_in`, whose files only their owner can read.
            let mut file =
                tempfile::Builder::new().prefix(".backlot-").make_in(folder, |path| File::create_new(path))?;
            io::copy(&mut contents, file.as_file_mut())?;
            io::Result::Ok(file.into_temp_path())
        };
        Ok(Self { temporary: write().with_context(|| cannot_write(path))?, path: path.to_owned() })
    }

    fn commit(self) -> Result<()> {
        self.temporary.persist(&self.path).map_err(|failed| failed.error).with_context(|| cannot_write(&self.path))
    }
}

pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    Draft::new(path, contents)?.commit()
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A temporary folder for files that may or may not go into the project.
pub struct Staging(Scratch);

/// A file in a [`Staging`], and where it is to go.
pub struct Staged {
    pub file: PathBuf,
    pub destination: PathBuf,
}

impl Staging {
    pub fn new() -> Result<Self> {
        Scratch::new().map(Self).context("cannot make a temporary folder")
    }

    /// The path of a new, empty file.
    pub fn file(&self) -> Result<PathBuf> {
        Ok(NamedTempFile::new_in(self.0.path()).with_context(|| cannot_write(self.0.path()))?.keep()?.1)
    }

    pub fn add(&self, destination: PathBuf, contents: &[u8]) -> Result<Staged> {
        let file = self.file()?;
        fs::write(&file, contents).with_context(|| cannot_write(&file))?;
        Ok(Staged { file, destination })
    }
}

/// Replaces no file until there has been room for all of them.
pub fn publish<'a>(files: impl IntoIterator<Item = &'a Staged>) -> Result<()> {
    let draft = |staged: &Staged| Draft::new(&staged.destination, File::open(&staged.file)?);
    files.into_iter().map(draft).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::commit)
}
