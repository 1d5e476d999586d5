//! What a stream or a socket sends, and when.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    Base64, Duration, Line,
    shapes::{clash, is_false, nullable},
};

/// One event of a stream.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StreamItem {
    /// The wait since the item before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Duration>,
    /// The event's name. The default is `message`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Line>,
    /// A client that reconnects with this as `Last-Event-ID` gets the items after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Line>,
    /// Text is sent as it is, and anything else as JSON.
    #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// Tells the client how long to wait before it reconnects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Duration>,
    /// Sent with no event framing, for streams such as NDJSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Merges this into the state, by RFC 7386.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<Map<String, Value>>,
    /// Ends the stream cleanly after this item.
    #[serde(skip_serializing_if = "is_false")]
    pub close: bool,
    /// Cuts the connection after this item.
    #[serde(skip_serializing_if = "is_false")]
    pub drop: bool,
}

impl StreamItem {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.text.is_some() && (self.event.is_some() || self.id.is_some() || self.data.is_some()) {
            return Err("a stream item with `text` is sent unframed, so it cannot have `event`, `id` or `data`".into());
        }
        if self.close && self.drop {
            return Err("a stream item cannot have both `close` and `drop`".into());
        }
        Ok(())
    }
}

/// The server's side of a WebSocket.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Socket {
    /// The subprotocols that it speaks, best first. By default it takes the first that the client offers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocols: Option<Vec<String>>,
    /// What happens once the socket is open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<SocketStep>,
    /// Answers to the client's frames. The first that matches is used.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub on: Vec<SocketStep>,
}

/// One thing that a socket does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SocketStep {
    /// Under `on`: the frame to answer. Objects match by subset and strings exactly. Without it, any frame.
    #[serde(rename = "match", deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub frame: Option<Value>,
    /// Under `on`: the binary frame to answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_base64: Option<Base64>,
    /// Under `on`: answers only this many frames on each connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<NonZeroU32>,
    /// The wait since the step before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Duration>,
    /// Text is sent as it is, and anything else as JSON.
    #[serde(deserialize_with = "nullable", skip_serializing_if = "Option::is_none")]
    pub send: Option<Value>,
    /// Sends a binary frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub send_base64: Option<Base64>,
    /// Under `on`: sends the frame back.
    #[serde(skip_serializing_if = "is_false")]
    pub echo: bool,
    /// Merges this into the state, by RFC 7386.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<Map<String, Value>>,
    /// Closes the socket cleanly: `{code: 1000, reason: bye}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub close: Option<Close>,
    /// Cuts the connection, which the client sees as code 1006.
    #[serde(skip_serializing_if = "is_false")]
    pub drop: bool,
    /// Under `on`: further steps after this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<SocketStep>,
}

/// A WebSocket close frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Close {
    /// The default is 1000.
    pub code: u16,
    /// At most 123 bytes.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

impl Default for Close {
    fn default() -> Self {
        Self { code: 1000, reason: String::new() }
    }
}

impl Close {
    pub(crate) fn check(&self) -> Result<(), String> {
        if !matches!(self.code, 1000..=1003 | 1007..=1013 | 3000..=4999) {
            return Err(format!("a server cannot send the close code {}; to give 1006, drop the socket", self.code));
        }
        if self.reason.len() > 123 {
            return Err("a close reason has at most 123 bytes".into());
        }
        Ok(())
    }
}

impl Socket {
    pub(super) fn check(&self) -> Result<(), String> {
        for step in self.open.iter().chain(self.on.iter().flat_map(|rule| &rule.then)) {
            let selects = step.frame.is_some() || step.match_base64.is_some() || step.times.is_some();
            if selects || step.echo || !step.then.is_empty() {
                return Err("`match`, `times`, `echo` and `then` belong only in the entries of a socket's `on`".into());
            }
            step.check()?;
        }
        self.on.iter().try_for_each(SocketStep::check)
    }
}

impl SocketStep {
    fn check(&self) -> Result<(), String> {
        let sends = [("send", self.send.is_some()), ("send_base64", self.send_base64.is_some()), ("echo", self.echo)];
        let matches = [("match", self.frame.is_some()), ("match_base64", self.match_base64.is_some())];
        let ends = [("close", self.close.is_some()), ("drop", self.drop)];
        match clash(&sends).or(clash(&matches)).or(clash(&ends)) {
            Some((first, second)) => Err(format!("a socket step cannot have both `{first}` and `{second}`")),
            None => self.close.iter().try_for_each(Close::check),
        }
    }
}
