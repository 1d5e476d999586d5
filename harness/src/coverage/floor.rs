//! The least line coverage that a run must reach: `coverage.floor`, or the committed ratchet if that is higher.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::config::Project;
use crate::error::Result;
use crate::report::{Coverage, Event};
use crate::stored;

#[derive(Serialize, Deserialize)]
pub struct Ratchet {
    /// In percent.
    pub lines: f64,
}

impl Ratchet {
    pub const FILE: &str = "backlot-coverage.json";

    pub fn read(root: &Path) -> Result<Option<Self>> {
        stored::read(&root.join(Self::FILE))
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        stored::write(&root.join(Self::FILE), self)
    }
}

pub fn floor(project: &Project) -> Result<Option<f64>> {
    let ratchet = Ratchet::read(&project.root)?.map(|ratchet| ratchet.lines);
    Ok(project.coverage.floor.into_iter().chain(ratchet).reduce(f64::max))
}

/// What there is to say about a total. Only that of a `whole` run can be held to the floor.
pub fn judge(coverage: Coverage, whole: bool) -> Option<Event> {
    if coverage.found == 0 {
        let message = "there is no coverage: no script in dist has a source map that leads to the project's files";
        return Some(Event::Error { message: message.into() });
    }
    let (percent, floor) = (coverage.percent(), coverage.floor?);
    match whole {
        true if percent < floor => {
            Some(Event::Error { message: format!("line coverage is {percent:.2}%, below the floor of {floor}%") })
        }
        true => None,
        false => Some(Event::Warning {
            message: format!("only some cases ran, so the coverage floor of {floor}% was not checked"),
        }),
    }
}
