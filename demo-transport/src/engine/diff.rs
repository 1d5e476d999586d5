//! The RFC 6902 patch between two values.

use serde_json::Value;

use super::store::{Change, child};

pub fn diff(path: &str, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            let removed = old.keys().filter(|key| !new.contains_key(*key));
            changes.extend(removed.map(|key| Change::Remove { path: child(path, key) }));
            for (key, value) in new {
                match old.get(key) {
                    Some(before) => diff(&child(path, key), before, value, changes),
                    None => changes.push(Change::Add { path: child(path, key), value: value.clone() }),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            // Leaving out the common end keeps one insertion or removal to one change.
            let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
            let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
            changes.extend((new.len()..old.len()).rev().map(|at| Change::Remove { path: format!("{path}/{at}") }));
            for (at, value) in new.iter().enumerate() {
                match old.get(at) {
                    Some(before) if before == value => {}
                    Some(before) => diff(&format!("{path}/{at}"), before, value, changes),
                    None => changes.push(Change::Add { path: format!("{path}/{at}"), value: value.clone() }),
                }
            }
        }
        _ => changes.push(Change::Replace { path: path.into(), value: new.clone() }),
    }
}
