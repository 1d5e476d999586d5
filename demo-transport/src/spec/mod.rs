//! A session as people write it. Every value is checked as it is read, so that an error has a position.

mod collection;
mod route;
mod script;
mod shapes;
mod text;
mod time;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::{
    collection::Collection,
    route::{Condition, Replies, Route},
    script::{Close, Socket, SocketStep, StreamItem},
    shapes::{Entries, Texts},
    text::{Base64, HeaderName, HeaderValue, Line, Pointer, Status, Version},
    time::{Duration, Timestamp},
};
pub(crate) use shapes::{parse_text, written_as_text};

use crate::{pattern::Pattern, wire::Millis};

/// 2026-01-05T09:00:00Z, a Monday morning.
const DEFAULT_START: Millis = 1_767_603_600_000;

/// A fictional backend: its clock, its state and the routes that answer the app.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SessionSpec {
    /// The format's version, which `backlot record` writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
    /// Where the clock starts. The default is 2026-01-05T09:00:00Z.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Timestamp>,
    /// URLs that only the session may answer: an unrouted request there fails the case. The default is `[/api/**]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owns: Option<Vec<Pattern>>,
    /// The data that routes and handlers share. A scenario's state merges into the project's by RFC 7386.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<serde_json::Map<String, Value>>,
    /// Replies by request pattern, such as `GET /api/tasks/:id`.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub routes: Entries<Pattern, Replies>,
    /// An ES module whose default export adds routes and sockets, relative to this file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handlers: Option<String>,
}

impl SessionSpec {
    /// Every `file` path.
    pub fn files_mut(&mut self) -> Vec<&mut String> {
        fn collect<'a>(replies: &'a mut Replies, files: &mut Vec<&'a mut String>) {
            for route in &mut replies.0 {
                files.extend(&mut route.file);
                if let Some(sequence) = &mut route.sequence {
                    collect(sequence, files);
                }
            }
        }
        let mut files = Vec::new();
        for (_, replies) in &mut self.routes.0 {
            collect(replies, &mut files);
        }
        files
    }

    /// `owns`, or its default.
    pub fn owned(&self) -> Vec<Pattern> {
        self.owns.clone().unwrap_or_else(|| "/api/**".parse().into_iter().collect())
    }

    pub fn start_time(project: &SessionSpec, overlay: Option<&SessionSpec>) -> Millis {
        overlay.and_then(|overlay| overlay.now).or(project.now).map_or(DEFAULT_START, |now| now.0)
    }
}
