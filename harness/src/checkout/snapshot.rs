//! The contents of a set of files at one moment, and a cache that spares reading them again.

use std::collections::{BTreeMap, HashMap};
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::state;

/// Files by their path from the project's root.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot(pub BTreeMap<String, FileState>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    pub hash: String,
    pub stat: Stat,
}

/// What changes whenever a file is written, even with the bytes that it had.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stat {
    size: u64,
    pub modified: u64,
    /// The inode's own time, which no program can set back.
    changed: u64,
}

impl Stat {
    fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanos);
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec() as u64)
        };
        #[cfg(not(unix))]
        let changed = modified.max(metadata.created().map_or(0, nanos));
        Self { size: metadata.len(), modified, changed }
    }
}

fn nanos(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// One hash over a sequence of texts.
pub fn fingerprint<S: AsRef<str>>(parts: impl IntoIterator<Item = S>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part.as_ref().as_bytes()).update(&[0]);
    }
    short(hasher.finalize())
}

fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}

impl Snapshot {
    pub fn fingerprint(&self) -> String {
        fingerprint(self.0.iter().flat_map(|(path, file)| [path, &file.hash]))
    }

    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|(path, _)| keep(path)).map(|(path, file)| (path.clone(), file.clone())).collect())
    }

    /// The files that were added, removed or given other contents.
    pub fn edits(&self, later: &Self) -> Vec<String> {
        self.differences(later, |a, b| a.hash == b.hash)
    }

    /// The edits, and the files that were written and hold what they held.
    pub fn writes(&self, later: &Self) -> Vec<String> {
        self.differences(later, FileState::eq)
    }

    fn differences(&self, later: &Self, same: impl Fn(&FileState, &FileState) -> bool) -> Vec<String> {
        let altered = self.0.iter().filter(|(path, file)| !later.0.get(*path).is_some_and(|now| same(file, now)));
        let added = later.0.iter().filter(|(path, _)| !self.0.contains_key(*path));
        altered.chain(added).map(|(path, _)| path.clone()).collect()
    }
}

/// Hashes by path, good for as long as the file's [`Stat`] holds.
#[derive(Default)]
pub struct Hashes {
    known: HashMap<String, FileState>,
    learned: bool,
}

impl Hashes {
    const FILE: &str = "hashes-1.json";
    /// File times can be this coarse: a younger file could be written again under the same time.
    const SETTLED: Duration = Duration::from_secs(2);

    pub fn load(root: &Path) -> Self {
        Self { known: state::load(root, Self::FILE).unwrap_or_default(), learned: false }
    }

    pub fn save(&mut self, root: &Path) {
        if std::mem::take(&mut self.learned) {
            self.known.retain(|path, _| root.join(path).exists());
            // Without the cache the next run is slower, no more.
            let _ = state::save(root, Self::FILE, &self.known);
        }
    }

    /// `None` for what is gone or is not a file.
    pub fn read(&mut self, root: &Path, name: &str) -> std::io::Result<Option<FileState>> {
        let path = root.join(name);
        let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) else { return Ok(None) };
        let stat = Stat::of(&metadata);
        if let Some(file) = self.known.get(name).filter(|file| file.stat == stat) {
            return Ok(Some(file.clone()));
        }
        let settled = stat.changed < nanos(SystemTime::now() - Self::SETTLED);
        let hash = match std::fs::File::open(path) {
            Ok(file) => short(blake3::Hasher::new().update_reader(file)?.finalize()),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            // The build cannot read it either.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => "unreadable".to_owned(),
            Err(error) => return Err(error),
        };
        let file = FileState { hash, stat };
        if settled {
            self.known.insert(name.to_owned(), file.clone());
            self.learned = true;
        }
        Ok(Some(file))
    }
}
