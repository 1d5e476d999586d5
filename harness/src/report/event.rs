//! The event log of a run, and how it adds up to a report. Every reporter reads one or the other.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::model::*;

/// One line of `events.jsonl`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    Started {
        version: u32,
        provenance: Provenance,
        earlier_failures: Vec<CaseReport>,
    },
    SourceRead {
        source: Source,
    },
    /// `forgotten` names earlier failures that are no longer cases of the project.
    Planned {
        selection: Selection,
        cases: Vec<CaseReport>,
        forgotten: Vec<String>,
    },
    BuildStarted {
        client: String,
        command: String,
    },
    BuildReady {
        build: Build,
    },
    BrowserReady {
        version: String,
    },
    AttemptStarted {
        id: String,
    },
    AttemptFinished {
        id: String,
        attempt: Attempt,
    },
    CaseFinished {
        id: String,
        status: Status,
    },
    /// A failed case was played again. The files and notes belong to its first failed attempt.
    Replayed {
        id: String,
        evidence: Vec<String>,
        notes: Vec<String>,
    },
    /// Something has been at work for long with nothing to show.
    Heartbeat {
        what: String,
        elapsed_ms: f64,
    },
    Covered {
        coverage: Coverage,
    },
    Warning {
        message: String,
    },
    /// The run can no longer pass.
    Error {
        message: String,
    },
    Finished {
        status: Verdict,
        duration_ms: f64,
    },
}

/// A report in the making.
#[derive(Debug, Default)]
pub struct Tally {
    pub report: Report,
    places: HashMap<String, usize>,
}

impl Tally {
    pub fn case(&self, id: &str) -> Option<&CaseReport> {
        self.places.get(id).map(|&place| &self.report.cases[place])
    }

    pub fn apply(&mut self, event: &Event) {
        let report = &mut self.report;
        match event.clone() {
            Event::Started { version, provenance, earlier_failures } => {
                *report = Report { version, provenance, earlier_failures, ..Report::default() };
                self.places.clear();
            }
            Event::SourceRead { source } => report.provenance.source = Some(source),
            Event::Planned { selection, cases, forgotten } => {
                self.places = cases.iter().enumerate().map(|(place, case)| (case.id.clone(), place)).collect();
                report.earlier_failures.retain(|case| !forgotten.contains(&case.id));
                report.selection = selection;
                report.cases = cases;
            }
            Event::BuildReady { build } => report.provenance.builds.push(build),
            Event::BrowserReady { version } => report.provenance.browser = Some(version),
            // A case counts as interrupted from its start, so that a log that stops short tells the truth.
            Event::AttemptStarted { id } => self.update(&id, |case| case.status = Status::Interrupted),
            Event::AttemptFinished { id, attempt } => {
                report.earlier_failures.retain(|case| case.id != id);
                self.update(&id, |case| add_attempt(case, attempt));
            }
            Event::CaseFinished { id, status } => self.update(&id, |case| case.status = status),
            Event::Replayed { id, evidence, notes } => self.update(&id, |case| {
                case.evidence.extend_from_slice(&evidence);
                if let Some(attempt) = case.attempts.iter_mut().find(|attempt| attempt.error.is_some()) {
                    attempt.evidence.extend(evidence);
                    attempt.notes.extend(notes);
                }
            }),
            Event::Covered { coverage } => report.coverage = Some(coverage),
            Event::Warning { message } => report.warnings.push(message),
            Event::Error { message } => report.errors.push(message),
            Event::Finished { status, duration_ms } => {
                report.status = status;
                report.duration_ms = duration_ms;
                report.counts = Counts::of(&report.cases);
            }
            Event::BuildStarted { .. } | Event::Heartbeat { .. } => {}
        }
    }

    fn update(&mut self, id: &str, change: impl FnOnce(&mut CaseReport)) {
        if let Some(&place) = self.places.get(id) {
            change(&mut self.report.cases[place]);
        }
    }
}

fn add_attempt(case: &mut CaseReport, attempt: Attempt) {
    if case.attempts.is_empty() {
        case.phases = attempt.phases;
    }
    if case.error.is_none() {
        case.error.clone_from(&attempt.error);
    }
    case.duration_ms += attempt.duration_ms;
    case.evidence.extend_from_slice(&attempt.evidence);
    case.attempts.push(attempt);
}
