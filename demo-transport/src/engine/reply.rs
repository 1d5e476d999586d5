//! Works out what a written route does with a request.

use std::collections::BTreeMap;

use super::{
    collection::Resource,
    request::{Request, header},
    router::{Choice, Target, turn_of},
    script::{self, Beat, Script},
    state::State,
    store::{Shape, child},
};
use crate::{
    pattern::Params,
    spec::{Pointer, Route},
    wire::{Headers, Output},
};

/// A whole reply, before the route's own status and headers are laid over it.
pub struct Answer {
    status: u16,
    headers: Headers,
    body: Vec<u8>,
}

impl Answer {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Headers::new(), body: Vec::new() }
    }

    pub fn json(status: u16, body: String) -> Self {
        Self { body: body.into_bytes(), ..Self::empty(status) }.with_header("content-type", "application/json".into())
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, serde_json::json!({ "error": message }).to_string())
    }

    pub fn not_found() -> Self {
        Self::error(404, "not found")
    }

    pub fn with_header(mut self, name: &str, value: String) -> Self {
        self.headers.push((name.into(), value));
        self
    }
}

/// For each id that was emitted, how many written items its stream had played.
pub type EmittedIds = BTreeMap<String, usize>;

/// Changes the state at once, and returns what to send. An error is a mistake in the session.
pub fn plan(choice: &Choice, request: &Request, state: &mut State, emitted: &EmittedIds) -> Result<Script, String> {
    let (id, reply) = (request.id, turn_of(&choice.route, choice.turn));
    let mut script = Script::new();
    for route in choice.route.sequence.as_ref().map(|_| &*choice.route).into_iter().chain([reply]) {
        route.set.iter().for_each(|patch| state.merge("", patch));
        script.extend(script::wait(route.after));
    }
    if let (Some(socket), Some(offered)) = (&reply.socket, &request.protocols) {
        script::accept(id, socket, offered, &mut script);
        return Ok(script);
    }
    if reply.fail || request.protocols.is_some() {
        script.push_back(Beat::Send(Output::Abort { id }, Vec::new()));
        return Ok(script);
    }

    let Answer { status, headers: defaults, body } = answer(reply, choice, request, state)?;
    let status = reply.status.filter(|_| status < 400).map_or(status, |own| own.0);
    let own = reply.headers.0.iter().flat_map(|(name, values)| values.0.iter().map(|v| (name.0.clone(), v.0.clone())));
    let mut headers: Headers = own.collect();
    let missing: Headers = defaults.into_iter().filter(|(name, _)| header(&headers, name).is_none()).collect();
    headers.extend(missing);

    let items = reply.stream.as_ref().filter(|_| request.method != "HEAD");
    script.push_back(match &reply.file {
        Some(path) => Beat::Send(Output::File { id, status, headers, path: path.clone() }, body),
        None => Beat::Send(Output::Reply { id, status, headers, open: items.is_some() }, body),
    });
    if let Some(items) = items {
        // Each reply of a sequence is a new stream, which an id from another must not skip through.
        let after_emitted = |id| emitted.get(id).copied().filter(|_| choice.route.sequence.is_none());
        let from = request.header("last-event-id").and_then(|id| script::resume_at(items, id).or(after_emitted(id)));
        script.push_back(Beat::Played(from.unwrap_or(0)));
        script::stream(id, items, from.unwrap_or(0), &mut script);
    }
    Ok(script)
}

fn answer(reply: &Route, choice: &Choice, request: &Request, state: &mut State) -> Result<Answer, String> {
    let written = reply.state.as_ref().or(reply.collection.as_ref().map(|options| &options.state));
    if let Some(written) = written {
        let pointer = fill(written, &choice.params);
        let shape = state.store().shape(&pointer);
        if shape == Shape::Missing && (pointer != written.0 || state.was_known(&pointer)) {
            return Ok(Answer::not_found());
        }
        let fault =
            |lack| format!("the route {} needs {lack} at {pointer} in the state, and there is none", choice.name);
        let answer = match (&reply.collection, shape) {
            (Some(options), Shape::List(length)) => {
                let row = choice.params.last().filter(|_| choice.target == Target::Row).map(|(_, id)| id.as_str());
                Resource { options, state, pointer: &pointer, length }.answer(request, row)
            }
            (Some(_), _) => return Err(fault("a list")),
            (None, _) => Answer::json(200, state.store().json(&pointer).ok_or_else(|| fault("a value"))?),
        };
        state.remember(&written.0);
        return Ok(answer);
    }
    Ok(if let Some(json) = &reply.json {
        Answer::json(200, json.to_string())
    } else if let Some(text) = &reply.text {
        let answer = Answer { body: text.clone().into_bytes(), ..Answer::empty(200) };
        answer.with_header("content-type", "text/plain; charset=utf-8".into())
    } else if reply.stream.is_some() {
        let answer = Answer::empty(200).with_header("content-type", "text/event-stream".into());
        answer.with_header("cache-control", "no-store".into())
    } else {
        Answer::empty(200)
    })
}

/// Puts the route's parameters in place of `:name` segments.
fn fill(pointer: &Pointer, params: &Params) -> String {
    pointer.0.split('/').skip(1).fold(String::new(), |path, segment| {
        match params.iter().find(|(name, _)| segment.strip_prefix(':') == Some(name)) {
            Some((_, value)) => child(&path, value),
            None => format!("{path}/{segment}"),
        }
    })
}
