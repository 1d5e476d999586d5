//! Workers that block in `Atomics.wait`. One that sleeps is idle, and cannot answer until it wakes.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::loads::Busy;

/// A waiter in wasm wakes without a word.
const WAKING_LIMIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Sleepers {
    /// By protocol session, for each worker that has ever slept.
    asleep: HashMap<String, bool>,
    /// Waiters that were notified, less those that said so. Either report may come first.
    waking: i64,
    last_notified: Option<Instant>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sleep {
    Asleep(bool),
    Notified(i64),
    Heard(()),
}

impl Sleepers {
    pub fn hear(&mut self, session: &str, sleep: Sleep) {
        match sleep {
            Sleep::Asleep(asleep) => drop(self.asleep.insert(session.to_owned(), asleep)),
            Sleep::Notified(count) => (self.waking, self.last_notified) = (self.waking + count, Some(Instant::now())),
            Sleep::Heard(()) => self.waking -= 1,
        }
    }

    pub fn is_asleep(&self, session: &str) -> bool {
        self.asleep.get(session) == Some(&true)
    }

    pub fn has_slept(&self, session: &str) -> bool {
        self.asleep.contains_key(session)
    }

    pub fn busy(&mut self) -> Option<Busy> {
        let until = self.last_notified? + WAKING_LIMIT;
        if until <= Instant::now() {
            self.waking = self.waking.min(0);
        }
        (self.waking > 0).then(|| Busy { cause: "a worker that is waking".into(), until: Some(until) })
    }
}
