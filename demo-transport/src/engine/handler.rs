//! The messages between the engine and the JavaScript that runs handlers. They never leave the host.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    pattern::{Params, Pattern},
    spec::Condition,
    wire::{Exchange, Headers, Millis, Output},
};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// A session began: drop the handlers of the one before and load these. The payload is the state as JSON.
    Load {
        handlers: Vec<String>,
        seed: u32,
    },
    /// The payload is the body. `url` is absolute.
    Request {
        handler: u32,
        id: Exchange,
        method: String,
        url: String,
        headers: Headers,
        params: Params,
    },
    Socket {
        handler: u32,
        id: Exchange,
        url: String,
        headers: Headers,
        params: Params,
        protocols: Vec<String>,
    },
    /// The payload is the frame. With `more`, another follows at the same instant, so this needs no rest after it.
    Message {
        id: Exchange,
        binary: bool,
        more: bool,
    },
    Gone {
        id: Exchange,
        code: u16,
        reason: String,
    },
    Timer {
        timer: u32,
    },
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum FromHandler {
    /// `module` is the position of the handlers' module in `Start`.
    Route {
        handler: u32,
        module: u32,
        pattern: Pattern,
        socket: bool,
        #[serde(rename = "match")]
        condition: Option<Box<Condition>>,
        times: Option<NonZeroU32>,
    },
    /// The handler returned nothing, so the request goes on to the next route.
    Decline {
        id: Exchange,
    },
    /// With `binary`, the payload is the frame.
    Emit {
        to: Pattern,
        event: Option<String>,
        id: Option<String>,
        data: Option<Value>,
        binary: bool,
    },
    SetTimer {
        timer: u32,
        delay: Millis,
    },
    ClearTimer {
        timer: u32,
    },
    /// Passed on to the host, unless its exchange is over.
    Output(Output),
}
