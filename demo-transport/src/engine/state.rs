//! The session's state, and the account of its changes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::{
    diff::diff,
    store::{Change, Shape, Store, child},
};
use crate::json::merge;

/// Handlers change a shared state unseen, so its changes are found by comparing. Each call pays for comparing this
/// many bytes: a small state is reported after every call, and a large one less often.
const BYTES_COMPARED_PER_CALL: usize = 8 * 1024;

pub struct State {
    store: Box<dyn Store>,
    report: Report,
    /// Pointers that once led somewhere. Finding nothing there is a 404, and not a slip in the session.
    known: BTreeSet<String>,
    /// The highest number that each collection has used in an id, so that none is used again.
    pub last_ids: BTreeMap<String, u64>,
}

enum Report {
    Off,
    Exact(Vec<Change>),
    Compared { reported: Value, json: String, credit: usize, stale: bool },
}

impl Default for State {
    fn default() -> Self {
        let store = Box::new(Value::Object(Map::new()));
        Self { store, report: Report::Off, known: BTreeSet::new(), last_ids: BTreeMap::new() }
    }
}

impl State {
    pub fn new(initial: Map<String, Value>, overlay: Option<&Map<String, Value>>, report: bool) -> Self {
        let mut state = Self { store: Box::new(Value::Object(initial)), ..Self::default() };
        if let Some(overlay) = overlay {
            state.merge("", overlay);
        }
        if report {
            let value = state.value("").unwrap_or_default();
            state.report = Report::Exact(vec![Change::Replace { path: String::new(), value }]);
        }
        state
    }

    pub fn share(&mut self, store: Box<dyn Store>) {
        if !matches!(self.report, Report::Off) {
            let (reported, json) = (self.value("").unwrap_or_default(), self.store.json("").unwrap_or_default());
            self.report = Report::Compared { reported, credit: json.len(), json, stale: true };
        }
        self.store = store;
    }

    pub fn store(&self) -> &dyn Store {
        &*self.store
    }

    pub fn value(&self, pointer: &str) -> Option<Value> {
        serde_json::from_str(&self.store.json(pointer)?).ok()
    }

    pub fn remember(&mut self, pointer: &str) {
        self.known.insert(pointer.into());
    }

    /// Whether the pointer, or one that it lies under, once led somewhere.
    pub fn was_known(&self, pointer: &str) -> bool {
        self.known.contains(pointer)
            || pointer.match_indices('/').any(|(at, _)| at > 0 && self.was_removed(&pointer[..at]))
    }

    fn was_removed(&self, pointer: &str) -> bool {
        self.known.contains(pointer) && self.store.shape(pointer) == Shape::Missing
    }

    pub fn apply(&mut self, change: Change) {
        match &mut self.report {
            Report::Exact(changes) => changes.push(change.clone()),
            _ => self.touch(),
        }
        self.store.apply(change);
    }

    /// Merges into the object at `pointer` by RFC 7386, in place.
    pub fn merge(&mut self, pointer: &str, patch: &Map<String, Value>) {
        for (key, value) in patch {
            let path = child(pointer, key);
            match (self.store.shape(&path), value) {
                (Shape::Missing, Value::Null) => self.remember(&path),
                (_, Value::Null) => {
                    self.remember(&path);
                    self.apply(Change::Remove { path });
                }
                (Shape::Object, Value::Object(patch)) => self.merge(&path, patch),
                _ => {
                    let mut fresh = Value::Null;
                    merge(&mut fresh, value);
                    self.apply(Change::Add { path, value: fresh });
                }
            }
        }
    }

    /// Notes that a handler ran.
    pub fn touch(&mut self) {
        if let Report::Compared { stale, .. } = &mut self.report {
            *stale = true;
        }
    }

    pub fn owes_report(&self) -> bool {
        matches!(self.report, Report::Compared { stale: true, .. })
    }

    pub fn take_changes(&mut self, whatever_it_costs: bool) -> Vec<Change> {
        let mut changes = Vec::new();
        match &mut self.report {
            Report::Exact(made) => changes = std::mem::take(made),
            Report::Compared { reported, json, credit, stale: stale @ true } => {
                *credit += BYTES_COMPARED_PER_CALL;
                if whatever_it_costs || *credit >= json.len() {
                    (*credit, *stale) = (0, false);
                    if let Some(current) = self.store.json("").filter(|current| current != json) {
                        let value = serde_json::from_str(&current).unwrap_or_default();
                        diff("", reported, &value, &mut changes);
                        (*reported, *json) = (value, current);
                    }
                }
            }
            _ => {}
        }
        changes
    }
}
