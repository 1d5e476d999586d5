//! Ranks cases and lines by how they fared over many reports.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::model::{CaseReport, Report, Status};

#[derive(Debug, Default, Serialize)]
pub struct Ranking {
    pub reports: usize,
    /// Those that failed at least once, the flakiest first.
    pub cases: Vec<CaseHistory>,
    /// The most failed first.
    pub lines: Vec<LineHistory>,
}

#[derive(Debug, Default, Serialize)]
pub struct CaseHistory {
    pub id: String,
    pub runs: usize,
    /// Runs in which it failed, although on that same source it also passed.
    pub flaky: usize,
    /// The other runs in which it failed.
    pub failed: usize,
    pub last_failed: String,
}

#[derive(Debug, Default, Serialize)]
pub struct LineHistory {
    pub file: String,
    pub line: u32,
    /// Attempts that failed here.
    pub failures: usize,
    pub cases: BTreeSet<String>,
    /// The first line of the latest failure.
    pub message: String,
}

pub fn rank(mut reports: Vec<Report>) -> Ranking {
    reports.sort_by(|a, b| a.provenance.started.cmp(&b.provenance.started));
    // A shard's cases appear again in the merged report, with the very same timings.
    let mut seen = HashSet::new();
    let runs: Vec<_> = reports
        .iter()
        .flat_map(|report| report.cases.iter().map(move |case| (report, case)))
        .filter(|(_, case)| matches!(case.status, Status::Passed | Status::Failed | Status::Flaky))
        .filter(|(_, case)| {
            seen.insert((
                &case.id,
                case.attempts.iter().map(|a| (&a.started, a.duration_ms.to_bits())).collect::<Vec<_>>(),
            ))
        })
        .collect();
    let subject = |report: &Report, case: &CaseReport| {
        let source = report.provenance.source.as_ref().map(|source| (source.tracked.clone(), source.untracked.clone()));
        let dists: Vec<_> = report.provenance.builds.iter().map(|build| build.dist.clone()).collect();
        (case.id.clone(), source, dists)
    };
    let passes = runs.iter().filter(|(_, case)| case.failed_attempts() < case.attempts.len());
    let passed: HashSet<_> = passes.map(|(report, case)| subject(report, case)).collect();

    let mut cases = BTreeMap::<_, CaseHistory>::new();
    let mut lines = BTreeMap::<_, LineHistory>::new();
    for (report, case) in &runs {
        let history =
            cases.entry(&case.id).or_insert_with(|| CaseHistory { id: case.id.clone(), ..Default::default() });
        history.runs += 1;
        if case.status != Status::Passed {
            *(if passed.contains(&subject(report, case)) { &mut history.flaky } else { &mut history.failed }) += 1;
            history.last_failed.clone_from(&report.provenance.started);
        }
        for error in case.attempts.iter().filter_map(|attempt| attempt.error.as_ref()) {
            let line = lines.entry((&error.file, error.line)).or_default();
            (line.file, line.line) = (error.file.clone(), error.line);
            line.failures += 1;
            line.cases.insert(case.id.clone());
            line.message = error.message.lines().next().unwrap_or_default().to_owned();
        }
    }
    let mut cases: Vec<_> = cases.into_values().filter(|case| case.flaky + case.failed > 0).collect();
    cases.sort_by_key(|case| std::cmp::Reverse((case.flaky, case.failed)));
    let mut lines: Vec<_> = lines.into_values().collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.failures));
    Ranking { reports: reports.len(), cases, lines }
}
