//! Every step that a scenario can take. Each has its executor in `runner/steps`.

use std::sync::Arc;

use backlot_transport::pattern::Pattern;
use backlot_transport::spec::{Duration, SessionSpec};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::capture::{Screenshot, Still};
use super::expect::Expect;
use super::film::{Camera, Film};
use super::input::{Click, Fill, Press};
use super::steering::{Emit, Release, Sever};
use crate::source::Source;
use crate::yaml::{Short, Shorthand, Variables};

#[derive(Debug, Clone)]
pub struct Step {
    pub action: Action,
    /// The scenario or flow that holds it.
    pub source: Arc<Source>,
    pub line: u32,
    /// The step on one line.
    pub title: String,
    /// What its scripts read as `vars`.
    pub variables: Arc<Variables>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Loads a path of the client, and ends when the page is idle.
    Open(String),
    Reload,
    /// Clicks, or taps on a touch device.
    Click(Box<Click>),
    /// Replaces a field's text.
    Fill(Box<Fill>),
    /// A key or chord, such as `Control+Enter`.
    Press(Box<Short<Press>>),
    /// Moves the clock, firing every timer on the way.
    Advance(Duration),
    /// Runs JavaScript in the page and awaits it.
    Eval(String),
    Expect(Box<Expect>),
    /// Replies to matching requests wait, assets too.
    Hold(Pattern),
    Release(Short<Release>),
    /// Sends to every open stream or socket that matches.
    Emit(Emit),
    /// Changes routes or state for the rest of the case.
    Session(Box<SessionSpec>),
    /// Cuts matching requests, streams and sockets that are open now.
    Drop(Short<Sever>),
    /// Matching requests and sockets fail at the network level, until `admit`.
    Refuse(Pattern),
    Admit(Pattern),
    Offline,
    Online,
    /// Compares the page with its baseline.
    Screenshot(Box<Short<Screenshot>>),
    /// A picture that `backlot media` writes.
    Still(Box<Short<Still>>),
    /// Under `backlot media`, films the rest of the case.
    Film(Box<Short<Film>>),
    /// Alone, stops a run that has `--headed`. With a duration, films that much page time.
    Pause(#[serde(deserialize_with = "if_given")] Option<Duration>),
    /// Shows text on the film until the next caption, which may be empty.
    Caption(String),
    /// Names this moment of the film.
    Mark(String),
    /// Eases the film's view to an element.
    Camera(Box<Short<Camera>>),
    /// Runs the steps of a `_name.yaml` file.
    Flow(Short<FlowCall>),
}

fn if_given<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    serde_json::from_value(Deserialize::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Action {
    /// Faults that lie between keys, which no single key's type can catch.
    pub fn validate(&self) -> Result<(), String> {
        match self {
            Self::Click(click) => click.locator().validate(),
            Self::Fill(fill) => fill.locator().validate(),
            Self::Press(press) => press.locator().validate_if_given(),
            Self::Expect(expect) => expect.validate(),
            Self::Screenshot(screenshot) => screenshot.validate(),
            Self::Still(still) => still.validate(),
            Self::Film(film) => film.validate(),
            Self::Camera(camera) => camera.locator().validate_if_given(),
            Self::Session(spec) if spec.handlers.is_some() || spec.now.is_some() => {
                Err("a `session` step cannot change `handlers` or `now`".into())
            }
            _ => Ok(()),
        }
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlowCall {
    /// Relative to this file, or to the scenarios folder if it starts with `/`. The extension is optional.
    pub file: String,
    #[serde(default)]
    pub with: IndexMap<String, String>,
}

impl Shorthand for FlowCall {
    fn from_text(file: &str) -> Result<Self, String> {
        Ok(Self { file: file.into(), with: IndexMap::new() })
    }
}
