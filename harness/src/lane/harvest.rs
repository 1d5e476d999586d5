//! A run for the sake of its captures, which are worked on while the browsers go on.

use std::collections::HashSet;
use std::sync::Arc;

use futures::{StreamExt, stream};

use super::{Interrupt, Lane, Options};
use crate::config::Project;
use crate::error::Result;
use crate::plan::Case;
use crate::report::{Status, Verdict};
use crate::runner::{Capture, Purpose, Sink};
use crate::select::Criteria;

pub struct Harvest<T> {
    /// What came of the captures of the cases that passed. Empty if the run cannot vouch for its result.
    pub results: Vec<T>,
    pub exit_code: u8,
}

pub async fn harvest<T: Send + 'static>(
    project: &Arc<Project>,
    mut options: Options,
    cases: &[Arc<Case>],
    interrupt: &Interrupt,
    purpose: impl FnOnce(Sink) -> Purpose,
    work: impl Fn(Capture) -> anyhow::Result<T> + Send + Sync + 'static,
) -> Result<Harvest<T>> {
    let (sink, mut captures) = tokio::sync::mpsc::unbounded_channel();
    options.runner.purpose = purpose(sink);
    let criteria = Criteria { ids: Some(cases.iter().map(|case| case.id.clone()).collect()), ..Criteria::default() };
    // The lane holds the sink, so the captures end when it is dropped.
    let run = async { Lane::new(project.clone(), options, interrupt.clone()).run(&criteria).await };
    let work = Arc::new(work);
    let worked = stream::poll_fn(|context| captures.poll_recv(context))
        .map(|(case, capture)| {
            let work = work.clone();
            tokio::task::spawn_blocking(move || (case, work(capture)))
        })
        .buffer_unordered(std::thread::available_parallelism().map_or(1, usize::from));
    let (report, worked) = tokio::join!(run, worked.collect::<Vec<_>>());

    let report = report?;
    let exit_code = interrupt.code().unwrap_or(u8::from(report.status != Verdict::Passed));
    let mut results = Vec::new();
    if interrupt.code().is_none() && report.errors.is_empty() {
        let passed: HashSet<_> =
            report.cases.iter().filter(|case| case.status == Status::Passed).map(|case| &case.id).collect();
        for joined in worked {
            let (case, result) = joined.map_err(anyhow::Error::from)?;
            if passed.contains(&case) {
                results.push(result.map_err(|error| error.context(case))?);
            }
        }
    }
    Ok(Harvest { results, exit_code })
}
