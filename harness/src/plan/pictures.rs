//! Rules about pictures that span the steps of a case.

use std::collections::{HashMap, HashSet};

use super::{Case, Loader};
use crate::baseline::BaselineName;
use crate::error::Problem;
use crate::scenario::capture::Area;
use crate::scenario::film::Output;
use crate::scenario::{Action, Clock, Step};
use crate::source::suggest;

impl Case {
    /// Each `screenshot` step with its baseline.
    pub fn baselines(&self) -> impl Iterator<Item = (&Step, BaselineName)> {
        self.steps.iter().filter_map(|step| match &step.action {
            Action::Screenshot(screenshot) => Some((step, self.baseline(&screenshot.name))),
            _ => None,
        })
    }

    pub fn may_picture_beyond_viewport(&self) -> bool {
        self.steps.iter().any(|step| match &step.action {
            Action::Screenshot(screenshot) => !matches!(screenshot.area(), Area::Viewport),
            Action::Still(still) => !matches!(still.area(), Area::Viewport),
            _ => false,
        })
    }

    pub fn baseline(&self, screenshot: &str) -> BaselineName {
        BaselineName::new(&self.scenario, &self.id, screenshot)
    }
}

impl Loader<'_> {
    /// Also counts the baselines among the case's sources, so that a changed one selects it.
    pub(super) fn check_pictures(&mut self, case: &mut Case) {
        self.problems.extend(problems(case));
        let files: Vec<_> = case.baselines().map(|(_, name)| self.project.baselines.dir.join(name.as_str())).collect();
        case.sources.extend(files);
    }
}

fn problems(case: &Case) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut report = |step: &Step, message: String| problems.push(step.source.problem(step.line, 1, message));
    let mut baselines = HashSet::new();
    for (step, _) in case.baselines().filter(|(_, name)| !baselines.insert(name.clone())) {
        report(step, "an earlier screenshot of this case has the same name".into());
    }

    let (mut film, mut marks) = (None, HashMap::new());
    for (index, step) in case.steps.iter().enumerate() {
        match &step.action {
            Action::Film(_) if film.is_some() => {
                report(step, "a case has one film; cut it with marks and `outputs`".into())
            }
            Action::Film(_) if case.settings.clock == Clock::Real => {
                report(step, "a film cannot use `clock: real`".into())
            }
            Action::Film(settings) => film = Some((step, settings)),
            Action::Mark(name) if film.is_some() && marks.insert(name.as_str(), index).is_some() => {
                report(step, format!("an earlier mark is also called `{name}`"));
            }
            _ => {}
        }
    }
    if let Some((step, film)) = film {
        film.all_outputs()
            .iter()
            .filter_map(|output| misused_mark(output, &marks))
            .for_each(|fault| report(step, fault));
    }
    problems
}

fn misused_mark(output: &Output, marks: &HashMap<&str, usize>) -> Option<String> {
    if let Some(name) = output.marks().find(|name| !marks.contains_key(name.as_str())) {
        let mut known: Vec<_> = marks.keys().copied().collect();
        known.sort_unstable();
        return Some(format!("no `mark: {name}` follows this film; {}", suggest(name, known)));
    }
    let mut spans = output.from.iter().zip(&output.to).chain(output.cuts.iter().map(|cut| (&cut.from, &cut.to)));
    let (from, to) = spans.find(|(from, to)| marks[from.as_str()] >= marks[to.as_str()])?;
    Some(format!("the mark `{from}` must come before `{to}`"))
}
