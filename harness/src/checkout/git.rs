//! Questions put to git.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail};

use crate::paths;

/// The repository that a project lies in.
pub struct Repository {
    pub top: PathBuf,
    pub head: Option<String>,
    /// Relative to the project's root.
    pub tracked: HashSet<String>,
}

impl Repository {
    /// `None` without git, outside a repository, or in a folder that the repository ignores.
    pub fn around(root: &Path) -> Option<Self> {
        let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
        let (head, ignored, tracked) = std::thread::scope(|scope| {
            let head = scope.spawn(|| commit(root, "HEAD").ok());
            let ignored = scope.spawn(|| top != root && run(root, &["check-ignore", "-q", "--no-index", "."]).is_ok());
            let tracked = run(root, &["ls-files", "-z", "--", ":/"]);
            Some((head.join().ok()?, ignored.join().ok()?, tracked.ok()?))
        })?;
        let tracked = tracked.split_terminator('\0').map(str::to_owned).collect();
        (!ignored).then(|| Self { top: top.to_owned(), head, tracked })
    }

    /// The way from the top down to `root`: empty, or ending in `/`.
    pub fn prefix(&self, root: &Path) -> String {
        let prefix = paths::relative(&self.top, root);
        if prefix.is_empty() { prefix } else { prefix + "/" }
    }
}

/// The commit that a revision names.
pub fn commit(folder: &Path, revision: &str) -> anyhow::Result<String> {
    let id = run(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?;
    Ok(id.trim().to_owned())
}

/// Runs git in a folder and returns what it printed.
pub fn run(folder: &Path, args: &[&str]) -> anyhow::Result<String> {
    let mut git = Command::new("git");
    git.args(args).current_dir(folder).stdin(Stdio::null()).env("GIT_OPTIONAL_LOCKS", "0");
    // A git hook sets these for its own worktree and folder.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.output().context("cannot run git")?;
    if !output.status.success() {
        bail!("git {}: {}", args[0], String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
