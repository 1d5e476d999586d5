//! The evidence folder: the reports of a run and the files of its cases.

mod case;
mod folder;
mod trace;

use std::path::Path;

pub use case::{case_folder, save_attempt};
pub use folder::{Folder, MANIFEST, listed};

use crate::error::Result;
use crate::report::{self, Event, Report, Tally};

pub const EVENTS: &str = "events.jsonl";
pub const LCOV: &str = "lcov.info";
/// The names at the top of the folder that every run needs for itself.
pub const REPORTS: [&str; 5] = ["report.json", "junit.xml", "summary.md", "index.html", EVENTS];

/// Whether a path from `root`, which need not exist, is one that Backlot writes in some evidence folder.
pub fn is_output(root: &Path, name: &str) -> bool {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let as_report = (REPORTS.contains(&file) || [MANIFEST, LCOV].contains(&file)).then_some(folder);
    let as_case_file = name.match_indices("cases/").map(|(at, _)| &name[..at]);
    as_report.into_iter().chain(as_case_file).any(|folder| root.join(folder).join(MANIFEST).exists())
}

/// Writes the report in each format. `report.json` comes last, so that it vouches for the rest.
pub fn save_reports(folder: &mut Folder, report: &Report) -> anyhow::Result<()> {
    folder.write("junit.xml", report::junit::render(report)?.as_bytes())?;
    folder.write("summary.md", report::summary::render(report).as_bytes())?;
    folder.write("index.html", crate::viewer::index(report)?.as_bytes())?;
    folder.write("report.json", (serde_json::to_string_pretty(report)? + "\n").as_bytes())
}

/// The report of the last run in a folder. One that was killed wrote none, or half of one, so its log stands in.
pub fn last_report(folder: &Path) -> Result<Option<Report>> {
    let is_whole = |bytes: Vec<u8>| serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok();
    if std::fs::read(folder.join("report.json")).is_ok_and(is_whole) {
        return Report::read(folder).map(Some);
    }
    let Ok(log) = std::fs::read(folder.join(EVENTS)) else { return Ok(None) };
    let mut tally = Tally::default();
    for event in serde_json::Deserializer::from_slice(&log).into_iter::<Event>().map_while(|event| event.ok()) {
        tally.apply(&event);
    }
    Ok(Some(tally.report))
}
