//! The reach map: which cases call into which source files. `--changed` selects by it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::outline::Outline;
use crate::checkout::{Snapshot, fingerprint};
use crate::config::Project;
use crate::{build, state};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    /// See [`Reach::conditions`].
    pub conditions: String,
    /// The hash of every source file when the map was recorded.
    pub files: BTreeMap<String, String>,
    /// The cases that passed with all their code accounted for. Any other may reach anything.
    pub cases: Vec<String>,
    pub modules: BTreeMap<String, Module>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Module {
    pub outline: Outline,
    /// Indexes into [`Reach::cases`].
    pub callers: BTreeSet<u32>,
}

impl Reach {
    /// Its name in `.backlot/` and in the evidence folder.
    pub const FILE: &str = "reach.json";

    /// What, besides files, decides the code that a case runs: Backlot itself, the seed and the builds' variables.
    pub fn conditions(project: &Project, seed: u32) -> String {
        let commands = project.clients.values().filter_map(|client| client.build.as_deref());
        let builds = commands.map(|command| build::inputs::key(command, &Snapshot::default()));
        fingerprint([env!("CARGO_PKG_VERSION").to_owned(), seed.to_string()].into_iter().chain(builds))
    }

    pub fn load(root: &Path) -> Option<Self> {
        state::load(root, Self::FILE)
    }

    /// Makes this the map that `--changed` reads.
    pub fn install(&self, root: &Path) -> anyhow::Result<()> {
        state::save(root, Self::FILE, self)
    }

    /// Adds another shard's cases.
    pub fn absorb(&mut self, other: Self) {
        let shift = self.cases.len() as u32;
        self.cases.extend(other.cases);
        for (name, module) in other.modules {
            let own = self.modules.entry(name).or_default();
            own.outline.absorb(module.outline);
            own.callers.extend(module.callers.iter().map(|case| case.saturating_add(shift)));
        }
    }
}
