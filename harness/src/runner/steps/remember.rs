//! `remember`, and `expect: {unchanged}`.

use serde_json::{Value, json};

use super::aim::Purpose;
use super::expect::{Verdict, shorten, value_of};
use super::judge::{DEFAULT_TOLERANCE, Mismatch, Outline, Sight, place, round};
use crate::outcome::Rect;
use crate::runner::play::{Halt, Play};
use crate::runner::time::Patience;
use crate::scenario::Step;
use crate::scenario::expect::{BoxPart, Expect, Remember};
use crate::scenario::locator::Locator;

#[derive(Clone)]
pub enum Memory {
    Box { locator: Box<Locator>, bounds: Rect, parts: Vec<BoxPart> },
    Value { source: String, step: Box<Step>, value: Value },
}

impl Play<'_> {
    pub async fn remember(&mut self, remember: &Remember, step: &Step) -> Result<(), Halt> {
        let memory = if let Some(source) = &remember.js {
            let result = self.run_script(source, step, true, &mut self.patience(remember.wait)).await?;
            // A misspelt property would stay undefined for ever.
            let value =
                value_of(result).map_err(Halt::step)?.0.ok_or_else(|| Halt::step("the script gave no value"))?;
            Memory::Value { source: source.clone(), step: Box::new(step.clone()), value }
        } else {
            let locator = remember.locator();
            self.aim(&locator, Purpose::Find, remember.wait).await?;
            let all = [BoxPart::X, BoxPart::Y, BoxPart::Width, BoxPart::Height];
            let parts = remember.only.as_deref().unwrap_or(&all).to_vec();
            Memory::Box { locator: Box::new(locator), bounds: self.record().target.unwrap_or_default(), parts }
        };
        self.stand.memories.insert(remember.called.clone(), memory);
        Ok(())
    }

    pub async fn check_unchanged(
        &mut self,
        name: &str,
        expect: &Expect,
        patience: &mut Patience,
    ) -> Result<Verdict, Halt> {
        let tolerance = expect.tolerance;
        match self.stand.memories[name].clone() {
            Memory::Value { source, step, value: before } => {
                let result = self.run_script(&source, &step, true, patience).await?;
                Ok(value_of(result).and_then(|(now, _)| {
                    let distance =
                        before.as_f64().zip(now.as_ref().and_then(Value::as_f64)).map(|(a, b)| (a - b).abs());
                    if now.as_ref() == Some(&before) || distance.is_some_and(|it| it <= tolerance.unwrap_or(0.0)) {
                        return Ok(());
                    }
                    let now = now.map_or("undefined".into(), |now| now.to_string());
                    Err(format!("`{name}` was {}, and is {}", shorten(&before.to_string()), shorten(&now)))
                }))
            }
            Memory::Box { locator, bounds: before, parts } => {
                let sight = self.inquire_now("measure", &json!({"locator": locator, "wants": {}})).await?;
                let elements = Sight::read(&sight).unwrap_or_default().elements;
                let [element] = &elements[..] else {
                    return Ok(Err(format!("the locator of `{name}` matches {} visible elements", elements.len())));
                };
                let changes = changes(before, element.bounds, &parts, tolerance.unwrap_or(DEFAULT_TOLERANCE));
                if changes.is_empty() {
                    return Ok(Ok(()));
                }
                let (changes, then, now) = (changes.join(" and "), place(before), place(element.bounds));
                Ok(Err(self.outline(Mismatch {
                    message: format!("{} changed its {changes}\n  then: {then}\n  now: {now}", element.name),
                    outlines: vec![Outline::AtFault(element.bounds), Outline::Reference(before)],
                })))
            }
        }
    }
}

fn changes(before: Rect, now: Rect, parts: &[BoxPart], tolerance: f64) -> Vec<String> {
    let change = |part: &BoxPart| match part {
        BoxPart::X => ("x", now.x - before.x),
        BoxPart::Y => ("y", now.y - before.y),
        BoxPart::Width => ("width", now.width - before.width),
        BoxPart::Height => ("height", now.height - before.height),
    };
    let changed = parts.iter().map(change).filter(|(_, by)| by.abs() > tolerance);
    changed.map(|(part, by)| format!("{part} by {:+} px", round(by))).collect()
}
