//! The contents of `report.json`.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::outcome::{Failure, Phases};
use crate::stored;

/// The format of `report.json` and `events.jsonl`. Adding a field keeps the version.
pub const VERSION: u32 = 1;

/// What one `backlot run` or `backlot merge` found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub version: u32,
    pub status: Verdict,
    pub counts: Counts,
    pub duration_ms: f64,
    /// Why the run as a whole cannot pass, whatever its cases did.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub provenance: Provenance,
    pub selection: Selection,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    pub cases: Vec<CaseReport>,
    /// Cases that failed in an earlier run and have not run since. They keep their evidence and decide nothing.
    pub earlier_failures: Vec<CaseReport>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    /// No case failed, but the run cannot vouch for that. See `errors`.
    Unverified,
    /// The run was stopped, or its log ends before its verdict.
    #[default]
    Interrupted,
    /// The project's files or the environment kept the cases from running. See `errors`.
    Error,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    /// Failed, then passed on a retry.
    Flaky,
    Skipped,
    #[default]
    NotRun,
    Interrupted,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    pub flaky: usize,
    pub skipped: usize,
    pub not_run: usize,
    pub interrupted: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseReport {
    pub id: String,
    pub status: Status,
    /// The scenario's path under the scenarios folder, less its extension.
    pub scenario: String,
    /// The scenario's file, relative to `backlot.toml`.
    pub file: String,
    pub device: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Real time, summed over the attempts.
    pub duration_ms: f64,
    /// The phases of the first attempt.
    pub phases: Phases,
    /// The files of every attempt, relative to the report.
    pub evidence: Vec<String>,
    /// The first failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skip_reason: Option<String>,
    /// A POSIX shell command that runs this case again.
    pub repeat: String,
    /// In the order they ended. There are several under `--repeat` and `--retries`.
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    /// Which round of `--repeat`, from 0.
    pub round: u32,
    /// 0 for a round's first try.
    pub retry: u32,
    /// RFC 3339, in UTC.
    pub started: String,
    pub duration_ms: f64,
    pub page_ms: u64,
    pub phases: Phases,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    /// What went wrong besides the failure, such as evidence that could not be saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What was tested, and with what.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    /// RFC 3339, in UTC.
    pub started: String,
    pub command: String,
    /// Backlot's version.
    pub backlot: String,
    pub platform: String,
    pub browser: Option<String>,
    pub seed: u32,
    pub source: Option<Source>,
    pub builds: Vec<Build>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub head: Option<String>,
    /// The path from the repository's top to `backlot.toml`'s folder: empty, or ending in `/`.
    pub prefix: String,
    /// A fingerprint of the files that git tracks, as they were on disk.
    pub tracked: String,
    /// A fingerprint of the other files that are not ignored. Without git, that is all of them.
    pub untracked: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Build {
    pub client: String,
    pub command: Option<String>,
    pub origin: Origin,
    /// A fingerprint of dist.
    pub dist: String,
    pub duration_ms: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Built,
    /// Backlot built it earlier, from the same inputs.
    Reused,
    /// Backlot did not build it, and cannot say what source it came from.
    External,
}

/// Which cases the run set out to cover.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Selection {
    /// Cases in the project.
    pub total: usize,
    /// Cases selected, over all shards.
    pub selected: usize,
    /// Whether that is every case, those that run only when named aside.
    pub whole: bool,
    /// A fingerprint of the selected ids.
    pub plan: String,
    pub rounds: u32,
    /// The commit that `--changed` compared with.
    pub base: Option<String>,
    pub shard: Option<Shard>,
    /// The seed that `--shuffle` used.
    pub shuffle: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

/// Lines of the client's own sources.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub found: u64,
    pub hit: u64,
    /// The percentage that a run of every case must reach.
    pub floor: Option<f64>,
}

impl Report {
    /// Reads a `report.json`, or the one in a folder.
    pub fn read(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join("report.json") } else { path.to_owned() };
        let report = std::fs::read_to_string(&file).map_err(Into::into).and_then(|text| stored::parse(&text, VERSION));
        report.map_err(|cause| Error::Usage(format!("cannot read {}: {cause:#}", file.display())))
    }

    /// What `--failed` runs: this run's failures, then those it inherited.
    pub fn failures(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases.iter().filter(|case| case.status == Status::Failed).chain(&self.earlier_failures)
    }

    /// The verdict that the cases and errors so far amount to.
    pub fn judge(&self) -> Verdict {
        let counts = Counts::of(&self.cases);
        if counts.failed > 0 {
            Verdict::Failed
        } else if !self.errors.is_empty() || counts.not_run + counts.interrupted > 0 {
            Verdict::Unverified
        } else {
            Verdict::Passed
        }
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unverified => "unverified",
            Self::Interrupted => "interrupted",
            Self::Error => "error",
        }
    }
}

impl Counts {
    pub fn of(cases: &[CaseReport]) -> Self {
        let count = |status| cases.iter().filter(|case| case.status == status).count();
        Self {
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            flaky: count(Status::Flaky),
            skipped: count(Status::Skipped),
            not_run: count(Status::NotRun),
            interrupted: count(Status::Interrupted),
        }
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} passed", self.passed)?;
        let Self { failed, flaky, skipped, interrupted, not_run, .. } = *self;
        let rest = [
            (failed, "failed"),
            (flaky, "flaky"),
            (skipped, "skipped"),
            (interrupted, "interrupted"),
            (not_run, "not run"),
        ];
        rest.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, name)| write!(f, ", {count} {name}"))
    }
}

impl CaseReport {
    /// The folder of the first attempt that left evidence, relative to the report.
    pub fn evidence_folder(&self) -> Option<&str> {
        self.evidence.first()?.rsplit_once('/').map(|(folder, _)| folder)
    }

    pub fn failed_attempts(&self) -> usize {
        self.attempts.iter().filter(|attempt| attempt.error.is_some()).count()
    }
}

impl Coverage {
    /// Rounded down to hundredths, so that a floor is never met by rounding.
    pub fn percent(self) -> f64 {
        (self.hit * 10_000).checked_div(self.found).unwrap_or(0) as f64 / 100.0
    }
}
