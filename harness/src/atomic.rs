//! Replaces a file whole or not at all, whenever the process is killed or the disk fills up.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

/// New contents that lie ready beside their file. Dropping a draft removes it.
pub struct Draft {
    temporary: TempPath,
    path: PathBuf,
}

impl Draft {
    /// Makes the file's folder if need be.
    pub fn new(path: &Path, mut contents: impl Read) -> Result<Self> {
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

    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.path).map_err(|failed| failed.error).with_context(|| cannot_write(&self.path))
    }
}

pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    Draft::new(path, contents)?.commit()
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
