//! The engine: calls go in, outputs come out, and now and then the host is asked to run a handler.

mod collection;
mod cors;
mod diff;
pub mod handler;
mod listing;
mod reply;
mod request;
mod router;
mod script;
mod session;
mod state;
pub mod store;
mod timeline;

use std::collections::VecDeque;

use self::{
    handler::{FromHandler, Notice},
    session::Session,
    store::Store,
};
use crate::wire::{self, Call, Input, Millis, Output};

/// A message and its payload.
pub type Record<T> = (T, Vec<u8>);

/// Runs one session after another. Push calls, then [`run`](Self::run) until it returns no notice.
#[derive(Default)]
pub struct Engine {
    session: Session,
    calls: VecDeque<Record<Call>>,
    /// The last call whose input was applied.
    seq: u32,
    /// Whether something happened since the last [`Output::Idle`].
    owes_idle: bool,
}

impl Engine {
    pub fn push(&mut self, call: Call, payload: Vec<u8>) {
        self.calls.push_back((call, payload));
    }

    /// Pushes encoded calls, and says whether one of them starts a new session.
    pub fn push_encoded(&mut self, mut records: &[u8]) -> bool {
        let mut starts = false;
        while let Some((json, payload)) = wire::split(&mut records) {
            match serde_json::from_slice::<Call>(json) {
                Ok(call) => {
                    starts |= matches!(call.input, Input::Start { .. });
                    self.push(call, payload.to_vec());
                }
                Err(cause) => self.session.fail(format!("the session cannot read a call: {cause}")),
            }
        }
        if !records.is_empty() {
            self.session.fail("the session got a call that was cut short".into());
        }
        starts
    }

    /// Works until there is nothing to do or a handler must run. After a notice, let the handlers come to rest
    /// and call this again.
    pub fn run(&mut self) -> Option<Record<Notice>> {
        loop {
            if let Some(mut notice) = self.session.take_notice() {
                if let Notice::Message { more, .. } = &mut notice.0 {
                    *more = self.next_is_frame();
                    // The last frame's `Idle` speaks for the whole run of them.
                    self.owes_idle = !*more;
                }
                return Some(notice);
            }
            if self.session.run_next_due(self.session.now()) {
                continue;
            }
            if std::mem::take(&mut self.owes_idle) {
                self.session.idle(self.seq);
            }
            let (call, _) = self.calls.front()?;
            if matches!(call.input, Input::Start { .. }) || !self.session.run_next_due(call.now) {
                let (call, payload) = self.calls.pop_front()?;
                self.session.apply(call.now, call.input, payload);
                (self.seq, self.owes_idle) = (call.seq, true);
            }
        }
    }

    /// Whether the next call is a frame for a handler, at the present instant.
    fn next_is_frame(&self) -> bool {
        self.calls.front().is_some_and(|(call, _)| {
            let is_for_handler = matches!(call.input, Input::SocketMessage { id, .. } if self.session.handler_has(id));
            is_for_handler && call.now <= self.now()
        })
    }

    /// Takes what a handler did. An error is the handler's own mistake.
    pub fn tell(&mut self, message: FromHandler, payload: Vec<u8>) -> Result<(), String> {
        // Between calls this is news to the host; while catching up with a call, that call's `Idle` covers it.
        self.owes_idle |= self.calls.is_empty();
        self.session.tell(message, payload)
    }

    /// From now on the state is the handlers' own object, which `store` reaches.
    pub fn share_state(&mut self, store: Box<dyn Store>) {
        self.session.state.share(store);
    }

    /// Whether a large shared state may have changes that were not yet reported.
    pub fn owes_state(&self) -> bool {
        self.session.state.owes_report()
    }

    pub fn flush_state(&mut self) {
        self.session.report_state(true);
    }

    pub fn now(&self) -> Millis {
        self.session.now()
    }

    pub fn take_outputs(&mut self) -> Vec<Record<Output>> {
        std::mem::take(&mut self.session.outputs)
    }
}
