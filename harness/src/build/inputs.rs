//! Everything that decides what a build produces.

use std::collections::BTreeSet;
use std::path::Path;

use crate::checkout::{Scanner, Snapshot, fingerprint};
use crate::config::Client;
use crate::paths::{self, Globs};

/// Variables that bundlers and compilers read, by the start of their names.
const VARIABLES: [&str; 22] = [
    "BABEL_ENV",
    "BROWSERSLIST",
    "CARGO_PROFILE_",
    "EXPO_PUBLIC_",
    "GATSBY_",
    "GENERATE_SOURCEMAP",
    "LEPTOS_",
    "NEXT_PUBLIC_",
    "NG_APP_",
    "NG_BUILD_",
    "NODE_ENV",
    "NUXT_",
    "PARCEL_",
    "PLASMO_PUBLIC_",
    "PUBLIC_",
    "REACT_APP_",
    "RUSTFLAGS",
    "STORYBOOK_",
    "TRUNK_",
    "VITE_",
    "VUE_APP_",
    "WEBPACK_",
];

/// The files that a client's build reads: `client.inputs` or else the source, and the `.env*` files near them.
pub fn files(scanner: &Scanner, client: &Client, source: &Snapshot) -> anyhow::Result<Snapshot> {
    let mut files = match &client.inputs {
        Some(patterns) => scanner.hash(matching(scanner, client, patterns)?)?,
        None => source.only(|name| !is_for_backlot(scanner, name)),
    };
    let root = &scanner.project.root;
    let packages = source.0.keys().filter_map(|name| name.strip_suffix("package.json")).map(|folder| root.join(folder));
    let folders: BTreeSet<_> = packages.chain([root.clone(), client.dist.join("..")]).collect();
    let entries = folders.iter().flat_map(|folder| paths::normalize(folder).read_dir()).flatten().flatten();
    let settings = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(".env"));
    files.0.append(&mut scanner.hash(settings.map(|entry| scanner.name(&entry.path())))?.0);
    Ok(files)
}

/// A fingerprint of the command, the variables that it may read and its input files.
pub fn key(command: &str, files: &Snapshot) -> String {
    let mentioned = |name: &str| ["$", "${", "%"].iter().any(|sign| command.contains(&format!("{sign}{name}")));
    let variables: BTreeSet<_> = std::env::vars_os()
        .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()))
        .filter(|(name, _)| VARIABLES.iter().any(|start| name.starts_with(start)) || mentioned(name))
        .collect();
    let variables = variables.into_iter().flat_map(|(name, value)| [name, value]);
    fingerprint([command.to_owned(), files.fingerprint()].into_iter().chain(variables))
}

/// Whether a file is one that only Backlot reads, so that editing it calls for no build.
pub fn is_for_backlot(scanner: &Scanner, name: &str) -> bool {
    if !["yaml", "yml", "toml", "json", "png"].iter().any(|extension| name.ends_with(extension)) {
        return false;
    }
    let project = &scanner.project;
    let path = paths::normalize(&project.root.join(name));
    let is = |other: &Path| paths::normalize(other) == path;
    let is_scenario = (name.ends_with(".yaml") || name.ends_with(".yml"))
        && project.run.scenarios != project.root
        && path.starts_with(paths::normalize(&project.run.scenarios));
    let is_baseline =
        name.ends_with(".png") && project.baselines.dir != project.root && path.starts_with(&project.baselines.dir);
    is_scenario || is_baseline || is(&project.config_file) || project.run.session.as_deref().is_some_and(is)
}

fn matching(scanner: &Scanner, client: &Client, patterns: &[String]) -> anyhow::Result<BTreeSet<String>> {
    let wanted = Globs::new(patterns)?;
    let dist = scanner.name(&client.dist) + "/";
    let mut names = BTreeSet::new();
    for pattern in patterns.iter().filter(|pattern| !pattern.starts_with('!')) {
        let fixed: Vec<_> = pattern.split('/').take_while(|part| !part.contains(['*', '?', '[', '{'])).collect();
        let found = scanner.list(&scanner.project.root.join(fixed.join("/")));
        names.extend(found.into_iter().filter(|name| wanted.is_match(name)));
    }
    names.retain(|name| !name.starts_with(&dist));
    Ok(names)
}
