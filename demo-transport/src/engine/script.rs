//! Turns streams and sockets, as written, into what to send and when.

use std::{collections::VecDeque, fmt::Write};

use serde_json::{Map, Value};

use crate::{
    is_subset,
    spec::{Duration, Socket, SocketStep, StreamItem},
    wire::{Exchange, Millis, Output},
};

pub enum Beat {
    Wait(Millis),
    Set(Map<String, Value>),
    Send(Output, Vec<u8>),
    /// This many items of the stream have been played.
    Played(usize),
}

pub type Script = VecDeque<Beat>;

pub fn wait(duration: Option<Duration>) -> Option<Beat> {
    duration.filter(|duration| duration.0 > 0).map(|duration| Beat::Wait(duration.0))
}

/// Text stays as it is; anything else becomes JSON.
pub fn text_of(data: &Value) -> String {
    data.as_str().map_or_else(|| data.to_string(), Into::into)
}

/// One server-sent event.
pub fn event(name: Option<&str>, id: Option<&str>, data: Option<&Value>) -> Vec<u8> {
    let mut text = String::new();
    let data = data.map(text_of).or(name.map(|_| String::new())).map(|data| data.replace("\r\n", "\n"));
    let lines = data.iter().flat_map(|data| data.split(['\r', '\n'])).map(|line| ("data", line));
    for (field, value) in name.map(|name| ("event", name)).into_iter().chain(id.map(|id| ("id", id))).chain(lines) {
        let _ = writeln!(text, "{field}: {value}");
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text.into_bytes()
}

/// Where a client that last saw `id` takes the stream up: past that item, and past the break that followed it.
pub fn resume_at(items: &[StreamItem], id: &str) -> Option<usize> {
    let seen = items.iter().position(|item| item.id.as_ref().is_some_and(|own| own.0 == id))?;
    let same_id = 1 + items[seen + 1..].iter().take_while(|item| item.id.is_none()).count();
    Some(seen + 1 + items[seen..seen + same_id].iter().position(|item| item.close || item.drop).unwrap_or(0))
}

pub fn stream(id: Exchange, items: &[StreamItem], from: usize, script: &mut Script) {
    for (at, item) in items.iter().enumerate().skip(from) {
        let mut bytes = item.retry.map(|retry| format!("retry: {}\n\n", retry.0)).unwrap_or_default().into_bytes();
        bytes.extend(item.text.iter().flat_map(|text| text.bytes()));
        let (name, event_id) = (item.event.as_ref().map(|line| &*line.0), item.id.as_ref().map(|line| &*line.0));
        bytes.extend(event(name, event_id, item.data.as_ref()));
        script.extend(wait(item.after));
        script.extend(item.set.clone().map(Beat::Set));
        script.push_back(Beat::Played(at + 1));
        script.extend((!bytes.is_empty()).then_some(Beat::Send(Output::Chunk { id }, bytes)));
        if item.close || item.drop {
            script.push_back(Beat::Send(if item.drop { Output::Abort { id } } else { Output::End { id } }, Vec::new()));
            break;
        }
    }
}

pub fn accept(id: Exchange, socket: &Socket, offered: &[String], script: &mut Script) {
    let protocol = socket.protocols.as_deref().unwrap_or(offered).iter().find(|name| offered.contains(name)).cloned();
    script.push_back(Beat::Send(Output::SocketAccept { id, protocol }, Vec::new()));
    for step in &socket.open {
        socket_step(id, step, None, script);
    }
}

/// Answers a frame by the first rule that takes it. `uses` counts each rule's answers on this connection.
pub fn answer(id: Exchange, socket: &Socket, uses: &mut [u32], binary: bool, frame: &[u8]) -> Script {
    let json = std::cell::LazyCell::new(|| serde_json::from_slice::<Value>(frame).ok());
    let takes = |rule: &SocketStep| match (&rule.frame, &rule.match_base64) {
        (Some(Value::String(text)), _) => !binary && text.as_bytes() == frame,
        (Some(wanted), _) => !binary && json.as_ref().is_some_and(|json| is_subset(wanted, json)),
        (None, Some(bytes)) => binary && bytes.0 == frame,
        (None, None) => true,
    };
    let mut script = Script::new();
    let mut rules = socket.on.iter().zip(uses);
    if let Some((rule, used)) = rules.find(|(rule, used)| rule.times.is_none_or(|n| **used < n.get()) && takes(rule)) {
        *used = used.saturating_add(1);
        for step in std::iter::once(rule).chain(&rule.then) {
            socket_step(id, step, step.echo.then_some((binary, frame)), &mut script);
        }
    }
    script
}

fn socket_step(id: Exchange, step: &SocketStep, echo: Option<(bool, &[u8])>, script: &mut Script) {
    let text = step.send.as_ref().map(|data| (false, text_of(data).into_bytes()));
    let bytes = step.send_base64.as_ref().map(|bytes| (true, bytes.0.clone()));
    let frame = text.or(bytes).or(echo.map(|(binary, frame)| (binary, frame.to_vec())));
    let close =
        step.close.as_ref().map(|close| Output::SocketClose { id, code: close.code, reason: close.reason.clone() });
    script.extend(wait(step.after));
    script.extend(step.set.clone().map(Beat::Set));
    script.extend(frame.map(|(binary, frame)| Beat::Send(Output::SocketSend { id, binary }, frame)));
    script.extend(close.or(step.drop.then_some(Output::Abort { id })).map(|end| Beat::Send(end, Vec::new())));
}
