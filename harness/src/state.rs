//! `.backlot/` beside `backlot.toml`: what Backlot remembers between runs. Deleting it only costs time.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const FOLDER: &str = ".backlot";

/// The path of a file in the folder. The folder is made if need be, and ignores itself in git.
pub fn path(root: &Path, name: &str) -> anyhow::Result<PathBuf> {
    let folder = root.join(FOLDER);
    let ignore = folder.join(".gitignore");
    if !ignore.exists() {
        let made = std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(ignore, "*\n"));
        made.with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    Ok(folder.join(name))
}

/// A file that is missing or cannot be understood counts as never written.
pub fn load<T: DeserializeOwned>(root: &Path, name: &str) -> Option<T> {
    serde_json::from_slice(&std::fs::read(root.join(FOLDER).join(name)).ok()?).ok()
}

pub fn save(root: &Path, name: &str, value: &impl Serialize) -> anyhow::Result<()> {
    crate::atomic::replace(&path(root, name)?, &serde_json::to_vec(value)?)
}
