//! The socket to the backstage page. It outlives cases, and carries the calls of one session after another.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use backlot_transport::wire::{self, Call, Input, Millis, Output};
use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::traffic::Traffic;
use crate::config::Client;
use crate::journal::Journal;

pub struct Link {
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    /// Calls wait here until the page connects.
    queue: Mutex<Option<mpsc::UnboundedReceiver<Vec<u8>>>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    traffic: Option<Arc<Traffic>>,
    /// Sequence numbers: of the last call, of the last one answered, and of the last before this session.
    sent: u32,
    answered: u32,
    before_start: u32,
    deadline: Option<Millis>,
}

impl Link {
    pub fn new() -> Arc<Self> {
        let (outgoing, queue) = mpsc::unbounded_channel();
        Arc::new(Self { outgoing, queue: Mutex::new(Some(queue)), state: Mutex::default() })
    }

    pub fn begin(self: &Arc<Self>, client: &Client, journal: Arc<Journal>, start: Input) -> Arc<Traffic> {
        self.end();
        let traffic = Arc::new(Traffic::new(client.clone(), journal, self.clone()));
        let mut state = self.state.lock();
        state.before_start = state.sent;
        state.traffic = Some(traffic.clone());
        drop(state);
        traffic.send(start, &[]);
        traffic
    }

    pub fn end(&self) {
        let ended = self.state.lock().traffic.take();
        if let Some(traffic) = ended {
            traffic.close();
        }
    }

    pub fn traffic(&self) -> Option<Arc<Traffic>> {
        self.state.lock().traffic.clone()
    }

    /// Does nothing for a session that has ended.
    pub fn send(&self, from: &Traffic, input: Input, payload: &[u8]) {
        let now = from.journal.now();
        let mut state = self.state.lock();
        if state.traffic.as_deref().is_some_and(|current| std::ptr::eq(current, from)) {
            state.sent += 1;
            let mut record = Vec::new();
            wire::encode(&mut record, &Call { seq: state.sent, now, input }, payload);
            self.outgoing.send(record).ok();
        }
    }

    pub fn is_busy(&self) -> bool {
        let state = self.state.lock();
        state.answered != state.sent
    }

    pub fn deadline(&self) -> Option<Millis> {
        self.state.lock().deadline
    }

    pub async fn carry(self: Arc<Self>, socket: WebSocket) {
        let Some(mut queue) = self.queue.lock().take() else { return };
        let (mut sink, mut stream) = socket.split();
        let writing = async {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, 1024).await > 0
                && sink.send(Message::binary(batch.concat())).await.is_ok()
            {
                batch.clear();
            }
        };
        let reading = async {
            loop {
                let due = self.due_on_real_clock();
                tokio::select! {
                    message = stream.next() => match message {
                        Some(Ok(message)) => self.receive(&message.into_data()),
                        _ => break,
                    },
                    () = tokio::time::sleep(due.unwrap_or_default()), if due.is_some() => {
                        self.state.lock().deadline = None;
                        self.traffic().inspect(|traffic| traffic.send(Input::Advance, &[]));
                    }
                }
            }
        };
        tokio::select! { () = writing => {}, () = reading => {} }
    }

    fn due_on_real_clock(&self) -> Option<Duration> {
        let traffic = self.traffic().filter(|traffic| traffic.journal.on_real_clock())?;
        Some(Duration::from_millis(self.deadline()?.saturating_sub(traffic.journal.now())))
    }

    fn receive(&self, message: &bytes::Bytes) {
        let mut rest = &message[..];
        while let Some((json, payload)) = wire::split(&mut rest) {
            let output = serde_json::from_slice(json).unwrap_or_else(|error| Output::Error {
                message: format!("the session's answer cannot be read: {error}"),
                url: None,
                line: None,
            });
            let mut state = self.state.lock();
            let traffic = state.traffic.clone().filter(|_| state.answered >= state.before_start);
            if let Output::Idle { seq, deadline } = output {
                (state.answered, state.deadline) = (seq, deadline);
            }
            drop(state);
            traffic.inspect(|traffic| traffic.receive(output, message.slice_ref(payload)));
        }
        self.traffic().inspect(|traffic| traffic.journal.stir());
    }
}
