//! Turns a socket's frames into a `socket`: each frame of the client's brings the server's frames that followed it.

use std::collections::HashSet;

use base64::prelude::*;
use serde_json::{Map, Value, json};

use super::capture::{Capture, Frame, Goodbye, header};
use super::events::{Pace, readable};
use super::routes::known_part;
use super::scrub::{Scrubber, Side, UNKNOWN};

pub fn script(capture: &Capture, frames: &[Frame], closed: Option<&Goodbye>, scrubber: &mut Scrubber) -> Value {
    let mut pace = Pace(capture.at);
    // The first turn is the opening, and has no frame of the client's.
    let mut turns = vec![(Map::new(), Vec::new())];
    for frame in frames {
        if frame.from_client {
            pace = Pace(frame.at);
            turns.push((trigger(frame, scrubber), Vec::new()));
        } else if let Some((_, steps)) = turns.last_mut() {
            let data = scrubber.bytes(&frame.data, Side::Reply);
            let mut step = pace.step_at(frame.at);
            match frame.binary {
                true => step.insert("send_base64".into(), BASE64_STANDARD.encode(data).into()),
                false => step.insert("send".into(), readable(&data)),
            };
            steps.push(step);
        }
    }
    if let Some((goodbye, (_, steps))) = closed.zip(turns.last_mut()) {
        let mut step = pace.step_at(goodbye.at);
        let reason = scrubber.text(&goodbye.reason, Side::Reply);
        match goodbye.code {
            Some(code) => {
                step.insert("close".into(), json!({"code": code, "reason": &reason[..reason.floor_char_boundary(123)]}))
            }
            None => step.insert("drop".into(), true.into()),
        };
        steps.push(step);
    }

    let (_, open) = turns.remove(0);
    // The last answer to a frame is given for ever; those before it, once each.
    let (mut on, mut seen) = (Vec::new(), HashSet::new());
    for (mut rule, steps) in turns.into_iter().rev() {
        let key = json!(rule).to_string();
        if steps.is_empty() && !seen.contains(&key) {
            continue;
        }
        if !seen.insert(key) || rule.is_empty() {
            rule.insert("times".into(), 1.into());
        }
        match <[_; 1]>::try_from(steps) {
            Ok([only]) => rule.extend(only),
            Err(steps) => rule.extend((!steps.is_empty()).then(|| ("then".into(), json!(steps)))),
        }
        on.push(rule);
    }
    on.reverse();

    let protocol = header(&capture.headers, "sec-websocket-protocol");
    let is_safe = !protocol.is_empty() && scrubber.text(protocol, Side::Reply) == protocol;
    let parts =
        [("protocols", if is_safe { json!([protocol]) } else { json!([]) }), ("open", json!(open)), ("on", json!(on))];
    parts.into_iter().filter(|(_, list)| *list != json!([])).collect()
}

/// How to know the frame again. Empty, which takes any frame, if it held a secret that cannot be left out.
fn trigger(frame: &Frame, scrubber: &mut Scrubber) -> Map<String, Value> {
    let data = scrubber.bytes(&frame.data, Side::Request);
    let text = String::from_utf8_lossy(&data);
    let condition = match serde_json::from_slice(&data) {
        Ok(object @ Value::Object(_)) if !frame.binary => known_part(object).map(|known| ("match", known)),
        _ if text.contains(UNKNOWN) => None,
        _ if frame.binary => Some(("match_base64", BASE64_STANDARD.encode(&data).into())),
        _ => Some(("match", text.into())),
    };
    condition.map(|(key, value)| (key.into(), value)).into_iter().collect()
}
