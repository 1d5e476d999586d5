//! Says which of a project's files were saved with new contents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::build::inputs;
use crate::checkout::{Scanner, Snapshot, is_scratch};
use crate::config::Project;

/// An editor may save in several writes, and a formatter may follow it.
const QUIET: Duration = Duration::from_millis(15);

pub struct Saves {
    pub scanner: Arc<Scanner>,
    /// [`Scanner::source`], as of the last save.
    pub source: Snapshot,
    /// Files that cases name. They may be ignored by git, or lie outside the repository.
    named: HashSet<String>,
    known: Snapshot,
    watcher: RecommendedWatcher,
    /// The paths of each event that may be a new folder.
    events: UnboundedReceiver<Vec<PathBuf>>,
    /// Folders are watched one by one, since a tree would include `node_modules` and `target`.
    watched: HashSet<PathBuf>,
}

impl Saves {
    pub fn new(project: Arc<Project>) -> anyhow::Result<Self> {
        let (sender, events) = unbounded_channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.kind.is_access() => {}
            Ok(event) if matches!(event.kind, EventKind::Create(_)) => drop(sender.send(event.paths)),
            _ => drop(sender.send(Vec::new())),
        });
        let (scanner, watcher) = (Scanner::new(project), watcher.context("cannot watch files")?);
        let (source, named, known, watched) = Default::default();
        let mut saves = Self { scanner, source, named, known, watcher, events, watched };
        saves.look()?;
        Ok(saves)
    }

    /// Waits until some file differs from what it was at the last call.
    pub async fn next(&mut self) -> anyhow::Result<Vec<String>> {
        loop {
            let mut created = self.events.recv().await.context("the watch ended")?;
            while let Ok(Some(more)) = tokio::time::timeout(QUIET, self.events.recv()).await {
                created.extend(more);
            }
            for folder in created.iter().filter(|path| path.is_dir()) {
                // It may have been deleted and made again, which ends a watch.
                self.watched.retain(|watched| !watched.starts_with(folder));
                self.watch(folder)?;
            }
            let edits = tokio::task::block_in_place(|| self.look())?;
            if !edits.is_empty() {
                return Ok(edits);
            }
        }
    }

    /// Starts to follow further files, as they are now.
    pub fn follow(&mut self, names: HashSet<String>) -> anyhow::Result<()> {
        let new = self.scanner.hash(names.iter().filter(|name| !self.known.0.contains_key(*name)).cloned())?;
        self.named.extend(names);
        self.watch_folders_of(&new)?;
        self.known.0.extend(new.0);
        Ok(())
    }

    fn look(&mut self) -> anyhow::Result<Vec<String>> {
        let scanner = self.scanner.clone();
        let project = &scanner.project;
        self.source = scanner.source()?;
        let mut now = self.source.clone();
        let ours = scanner.list(&project.run.scenarios).into_iter().chain([scanner.name(&project.config_file)]);
        now.0.extend(scanner.hash(ours.chain(self.named.iter().cloned()))?.0);
        for client in project.clients.values() {
            let files = match client.build {
                Some(_) => inputs::files(&scanner, client, &self.source)?,
                None => scanner.dist(&client.dist)?,
            };
            now.0.extend(files.0);
        }
        self.watch_folders_of(&now)?;
        self.watch(&project.run.scenarios)?;
        let mut edits = self.known.edits(&now);
        edits.retain(|name| !is_scratch(name));
        self.known = now;
        Ok(edits)
    }

    fn watch_folders_of(&mut self, files: &Snapshot) -> anyhow::Result<()> {
        let root = self.scanner.project.root.clone();
        let folders: HashSet<_> = files.0.keys().flat_map(|name| Path::new(name).ancestors().skip(1)).collect();
        folders.into_iter().try_for_each(|folder| self.watch(&crate::paths::normalize(&root.join(folder))))
    }

    fn watch(&mut self, folder: &Path) -> anyhow::Result<()> {
        if !self.watched.contains(folder) {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.watched.insert(folder.to_owned())),
                Err(_) if !folder.is_dir() => {}
                Err(error) => return Err(error).with_context(|| format!("cannot watch {}", folder.display())),
            }
        }
        Ok(())
    }
}
