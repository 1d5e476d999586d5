//! `expect`: checks a condition, and again after every timer, until it holds or time is up.

use backlot_transport::is_subset;
use backlot_transport::wire::Input;
use serde_json::{Value, json};

use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;
use crate::runner::time::Patience;
use crate::scenario::Step;
use crate::scenario::expect::Expect;

const MAX_SHOWN: usize = 400;

/// `Err` says what is so instead.
pub type Verdict = Result<(), String>;

impl Play<'_> {
    pub async fn expect(&mut self, expect: &Expect, step: &Step) -> Result<(), Halt> {
        let mut patience = self.patience(expect.wait);
        let locator = expect.locator();
        // Every step ends at rest, so the first look needs no settling.
        let mut at_rest = !self.journal.on_real_clock();
        loop {
            if !std::mem::take(&mut at_rest) && !locator.is_given() {
                self.settle(Settle::default()).await?;
            }
            let verdict = if let Some(source) = &expect.js {
                self.check_script(source, expect, step, &mut patience).await?
            } else if let Some(pointer) = &expect.state {
                self.check_state(pointer, expect).await?
            } else if expect.request.is_some() || expect.socket.is_some() {
                self.check_sent(expect).await?
            } else {
                check_count(expect, &self.ask("count", &json!(locator)).await?)
            };
            let Err(mut cause) = verdict else { return Ok(()) };
            if !self.wait(&mut patience).await? {
                if locator.is_given() {
                    cause += &self.explain(&locator).await;
                } else if expect.request.is_some() || expect.socket.is_some() {
                    cause += &self.list_sent(expect);
                }
                return Err(patience.exhausted(&cause));
            }
        }
    }

    async fn check_script(
        &mut self,
        source: &str,
        expect: &Expect,
        step: &Step,
        patience: &mut Patience,
    ) -> Result<Verdict, Halt> {
        let Some(result) = self.run_script(source, step, true, patience).await? else {
            return Ok(Err("the page left before the script ended".into()));
        };
        if let Some(thrown) = result.threw {
            return Ok(Err(format!("the script threw {thrown}")));
        }
        let value = result.json.and_then(|json| serde_json::from_str(&json).ok());
        Ok(check_value(expect, value.as_ref(), result.truthy))
    }

    async fn check_state(&mut self, pointer: &str, expect: &Expect) -> Result<Verdict, Halt> {
        self.traffic.send(Input::Read { pointer: pointer.to_owned() }, &[]);
        self.settle(Settle::default()).await?;
        let value = self.traffic.ledger().state_read.take();
        Ok(check_value(expect, value.as_ref(), !matches!(value, None | Some(Value::Null | Value::Bool(false)))))
    }
}

fn check_count(expect: &Expect, answer: &Value) -> Verdict {
    let found = answer.as_u64().ok_or("the tab has no document")? as usize;
    match (expect.count, expect.visible) {
        (Some(count), _) if found != count => Err(format!("expected {count} visible, found {found}")),
        (None, Some(false)) if found > 0 => Err("still visible".into()),
        (None, Some(true) | None) if found == 0 => Err("nothing visible matches".into()),
        _ => Ok(()),
    }
}

fn check_value(expect: &Expect, value: Option<&Value>, truthy: bool) -> Verdict {
    let got = || value.map_or("undefined".to_owned(), |value| shorten(&value.to_string()));
    let is_equal = |a, b| is_subset(a, b) && is_subset(b, a);
    match (&expect.equals, &expect.json) {
        (Some(wanted), _) if !value.is_some_and(|value| is_equal(wanted, value)) => {
            Err(format!("expected {}, got {}", shorten(&wanted.to_string()), got()))
        }
        (_, Some(wanted)) if !value.is_some_and(|value| is_subset(wanted, value)) => {
            Err(format!("expected it to hold {}, got {}", shorten(&wanted.to_string()), got()))
        }
        (None, None) if !truthy => Err(format!("expected a truthy value, got {}", got())),
        _ => Ok(()),
    }
}

pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.to_owned(),
    }
}
