//! One request or socket, from its arrival to its end.

use backlot_transport::wire::Headers;
use bytes::Bytes;
use tokio::sync::mpsc;

use crate::journal::Journal;
use crate::outcome::{Excerpt, FrameRecord, TrafficRecord};

/// Stands in for a socket's method.
pub const SOCKET: &str = "SOCKET";
/// Marks streams and sockets, so that what the browser has received can be compared with what was sent.
pub const EXCHANGE_HEADER: &str = "x-backlot-exchange";

const EXCERPT_BYTES: usize = 16 << 10;
const FRAME_EXCERPT_BYTES: usize = 2 << 10;
const MAX_RECORDED_FRAMES: usize = 1_000;

/// What the connection that waits on an exchange is to do next.
#[derive(Debug)]
pub enum Delivery {
    Reply { status: u16, headers: Headers, body: Bytes, open: bool },
    File { status: u16, headers: Headers, path: String },
    Dist,
    Chunk(Bytes),
    End,
    Abort,
    Accept { protocol: Option<String> },
    Frame { data: Bytes, binary: bool },
    Close { code: u16, reason: String },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Phase {
    /// No reply has begun: it is delayed, held, or still being worked out.
    Waiting,
    /// A stream or socket.
    Open,
    Done,
}

pub struct Exchange {
    pub record: TrafficRecord,
    pub phase: Phase,
    /// The request's body, or each message that the page sent on the socket.
    pub from_page: Vec<Bytes>,
    /// Bytes of a stream, or messages of a socket, sent to the page.
    pub sent: usize,
    /// Deliveries that wait for a `release`.
    pub(super) held: Option<Vec<Delivery>>,
    pub(super) connection: Option<mpsc::UnboundedSender<Delivery>>,
}

impl Exchange {
    pub fn is_socket(&self) -> bool {
        self.record.method == SOCKET
    }

    pub fn matches(&self, pattern: &backlot_transport::pattern::Pattern) -> bool {
        pattern.matches(if self.is_socket() { "GET" } else { &self.record.method }, &self.record.url)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.record.header(name)
    }

    pub(super) fn deliver(&mut self, delivery: Delivery, journal: &Journal) {
        if self.phase == Phase::Done {
            return;
        }
        if let Some(held) = &mut self.held {
            return held.push(delivery);
        }
        self.phase = match &delivery {
            Delivery::Reply { body, open: false, .. } => {
                self.record.response_body = excerpt(body);
                Phase::Done
            }
            Delivery::Reply { body: data, .. } | Delivery::Chunk(data) => {
                self.sent += data.len();
                self.record_frame(data, false, journal);
                Phase::Open
            }
            Delivery::Frame { data, .. } => {
                self.sent += 1;
                self.record_frame(data, false, journal);
                Phase::Open
            }
            Delivery::Accept { .. } => Phase::Open,
            Delivery::File { .. } | Delivery::Dist | Delivery::End | Delivery::Abort | Delivery::Close { .. } => {
                Phase::Done
            }
        };
        self.connection.as_ref().map(|connection| connection.send(delivery));
        if self.phase == Phase::Done {
            self.finish(journal);
        }
    }

    pub(super) fn finish(&mut self, journal: &Journal) {
        (self.phase, self.held, self.connection) = (Phase::Done, None, None);
        self.record.ended = Some(journal.moment());
    }

    pub(super) fn record_frame(&mut self, data: &[u8], from_page: bool, journal: &Journal) {
        if self.record.frames.len() < MAX_RECORDED_FRAMES && (self.is_socket() || !data.is_empty()) {
            let data = start_of(data, FRAME_EXCERPT_BYTES);
            self.record.frames.push(FrameRecord { at: journal.moment(), step: journal.step(), from_page, data });
        }
    }
}

pub(super) fn excerpt(body: &[u8]) -> Option<Excerpt> {
    (!body.is_empty()).then(|| start_of(body, EXCERPT_BYTES))
}

fn start_of(body: &[u8], limit: usize) -> Excerpt {
    Excerpt { text: String::from_utf8_lossy(&body[..body.len().min(limit)]).into_owned(), bytes: body.len() }
}
