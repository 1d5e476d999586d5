//! Every step that a scenario can take. Each has its executor in `runner/steps`.

use std::sync::Arc;

use backlot_transport::pattern::Pattern;
use backlot_transport::spec::{Duration, SessionSpec};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::audit::Audit;
use super::capture::{Screenshot, Still};
use super::expect::{Expect, Remember};
use super::film::{Camera, Film};
use super::input::{
    Click, Compose, Drag, Fill, LongPress, Move, Paste, Pinch, Press, Scroll, Select, Spot, Swipe, Target, Type,
    Upload, Wheel, require,
};
use super::keys::Chord;
use super::setting::{Command, DialogAnswer, Orientation, ShownKeyboard, Size, Style, Visibility};
use super::steering::{Emit, Release, Sever};
use crate::device::check_size;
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
    Back,
    Forward,
    /// Opens a path in another tab, and goes on there.
    NewTab(String),
    /// Goes on in this tab or popup, from 0.
    Tab(usize),
    CloseTab,
    /// Clicks, or taps on a touch device.
    Click(Box<Click>),
    Tap(Box<Click>),
    DoubleClick(Box<Click>),
    RightClick(Box<Click>),
    MiddleClick(Box<Click>),
    Hover(Box<Spot>),
    LongPress(Box<LongPress>),
    PointerDown(Box<Spot>),
    PointerMove(Box<Move>),
    PointerUp,
    Drag(Box<Drag>),
    Swipe(Box<Swipe>),
    Pinch(Box<Pinch>),
    Wheel(Box<Wheel>),
    Scroll(Box<Short<Scroll>>),
    /// Replaces a field's text.
    Fill(Box<Fill>),
    /// A key or chord, such as `Control+Enter`.
    Press(Box<Short<Press>>),
    /// Holds keys down until `key_up`.
    KeyDown(Chord),
    KeyUp(Chord),
    /// Types key by key.
    Type(Box<Short<Type>>),
    /// Types through an input method editor.
    Compose(Box<Compose>),
    Paste(Box<Short<Paste>>),
    /// Puts text on the clipboard.
    Clipboard(String),
    Focus(Box<Target>),
    Check(Box<Target>),
    Uncheck(Box<Target>),
    Select(Box<Select>),
    Upload(Box<Upload>),
    /// How the next dialog is answered.
    Dialog(Short<DialogAnswer>),
    Resize(Short<Size>),
    Rotate(Orientation),
    /// Shows or hides the on-screen keyboard.
    Keyboard(Short<ShownKeyboard>),
    Visibility(Visibility),
    /// Adds a stylesheet for the rest of the case.
    Style(Short<Style>),
    /// Sends a DevTools protocol command.
    Cdp(Box<Short<Command>>),
    /// Moves the clock, firing every timer on the way.
    Advance(Duration),
    /// Runs JavaScript in the page and awaits it.
    Eval(String),
    Expect(Box<Expect>),
    /// A check that must hold in every frame for the rest of the case.
    Always(Box<Expect>),
    Remember(Box<Remember>),
    /// Looks for faults of layout.
    Audit(Box<Audit>),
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
            Self::Click(it) | Self::Tap(it) | Self::DoubleClick(it) | Self::RightClick(it) | Self::MiddleClick(it) => {
                it.locator().validate()
            }
            Self::Hover(spot) | Self::PointerDown(spot) => spot.locator().validate(),
            Self::Focus(target) | Self::Check(target) | Self::Uncheck(target) => target.locator().validate(),
            Self::LongPress(press) => press.locator().validate(),
            Self::PointerMove(movement) => movement.validate(),
            Self::Drag(drag) => drag.validate(),
            Self::Swipe(swipe) => swipe.locator().validate_if_given(),
            Self::Pinch(pinch) => {
                require(pinch.scale > 0.0, "`scale` must be above 0").and(pinch.locator().validate_if_given())
            }
            Self::Wheel(wheel) => wheel.locator().validate_if_given(),
            Self::Scroll(scroll) => scroll.validate(),
            Self::Type(typing) => typing.locator().validate_if_given(),
            Self::Compose(it) => require(!it.with.is_empty(), "`with` is empty").and(it.locator().validate_if_given()),
            Self::Paste(paste) => paste.locator().validate_if_given(),
            Self::Select(it) => require(!it.option.is_empty(), "`option` is empty").and(it.locator().validate()),
            Self::Upload(it) => require(!it.files.is_empty(), "`files` is empty").and(it.locator().validate()),
            Self::Resize(size) => check_size(size.width, size.height, "the viewport"),
            Self::Always(expect) => expect.validate_for_always(),
            Self::Remember(remember) => remember.validate(),
            Self::Audit(audit) => audit.validate(),
            Self::Fill(fill) => fill.locator().validate(),
            Self::Press(press) => press.validate(),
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

    /// The files that it reads, relative to the one that holds it.
    pub fn files(&self) -> &[String] {
        match self {
            Self::Upload(upload) => &upload.files,
            Self::Expect(expect) => expect.file.as_slice(),
            Self::Style(style) => style.file.as_slice(),
            _ => &[],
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
