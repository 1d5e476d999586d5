//! `--ref`: the project as it is at one commit, in a worktree that is kept for the next time.

use std::path::PathBuf;

use super::git::{self, Repository};
use crate::config::Project;
use crate::error::{Error, Result};
use crate::{paths, state};

pub struct Pinned {
    pub commit: String,
    /// The project's config in the worktree.
    pub config_file: PathBuf,
}

/// Checks the revision out in `.backlot/ref`. Ignored files there, such as `node_modules` and dist, stay.
pub fn pin(project: &Project, revision: &str) -> Result<Pinned> {
    let root = &project.root;
    let repository = Repository::around(root).ok_or_else(|| Error::Usage("--ref needs a git repository".into()))?;
    let commit =
        git::commit(root, revision).map_err(|_| Error::Usage(format!("--ref: `{revision}` names no commit")))?;
    let tree = state::path(root, "ref")?;
    // Without a link of its own, git would act on the user's checkout around it. A copied one leads elsewhere.
    let own_link = || -> Option<bool> {
        let link = std::fs::read_to_string(tree.join(".git")).ok()?;
        let admin = tree.join(link.strip_prefix("gitdir:")?.trim());
        let back = admin.join(std::fs::read_to_string(admin.join("gitdir")).ok()?.trim());
        Some(back.canonicalize().ok()? == tree.join(".git").canonicalize().ok()?)
    };
    if own_link() == Some(true) {
        git::run(&tree, &["checkout", "--quiet", "--force", "--detach", &commit])?;
        git::run(&tree, &["clean", "--quiet", "--force", "-d"])?;
    } else {
        if tree.exists() {
            std::fs::remove_dir_all(&tree).map_err(anyhow::Error::from)?;
        }
        git::run(root, &["worktree", "add", "--quiet", "--force", "--detach", &tree.to_string_lossy(), &commit])?;
    }
    if tree.join(".gitmodules").exists() {
        git::run(&tree, &["submodule", "update", "--init", "--recursive"])?;
    }
    let config = paths::relative(&repository.top, &project.config_file);
    let config_file = tree.join(&config);
    if !config_file.is_file() {
        return Err(Error::Usage(format!("--ref: there is no {config} at {revision}")));
    }
    Ok(Pinned { commit, config_file })
}
