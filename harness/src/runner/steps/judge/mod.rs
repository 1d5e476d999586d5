//! Compares what the page measured with what a check expects. Nothing here talks to the browser.

mod geometry;
mod state;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::expect::check_count;
use crate::device::Insets;
use crate::outcome::Rect;
use crate::scenario::aria::Node;
use crate::scenario::expect::Expect;
pub use geometry::{place, round};

pub const DEFAULT_TOLERANCE: f64 = 0.5;

/// The page's answer about one locator.
#[derive(Default, Deserialize)]
pub struct Sight {
    pub elements: Vec<Facts>,
    pub view: View,
}

#[derive(Default, Clone, Copy, Deserialize)]
pub struct View {
    #[serde(flatten)]
    bounds: Rect,
    /// Screen points for each CSS pixel.
    scale: f64,
    /// The height that a keyboard covers.
    covered: f64,
}

/// Only those that were asked for are filled in.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub name: String,
    #[serde(rename = "box")]
    pub bounds: Rect,
    id: String,
    /// With a space between blocks, and without.
    text: [String; 2],
    value: Option<String>,
    attributes: HashMap<String, String>,
    style: HashMap<String, StyleValue>,
    focused: bool,
    enabled: bool,
    editable: bool,
    checked: Option<String>,
    scroll: Scroll,
    lines: u32,
    truncated: bool,
    outline: Vec<Node>,
}

#[derive(Default, Deserialize)]
struct StyleValue {
    computed: String,
    is_that_color: bool,
}

#[derive(Default, Deserialize)]
struct Scroll {
    x: f64,
    y: f64,
    /// Every position that it can have.
    reach: Rect,
}

pub struct Mismatch {
    pub message: String,
    pub outlines: Vec<Outline>,
}

#[derive(Clone, Copy)]
pub enum Outline {
    AtFault(Rect),
    Reference(Rect),
}

impl From<String> for Mismatch {
    fn from(message: String) -> Self {
        Self { message, outlines: Vec::new() }
    }
}

impl Sight {
    /// `None` if there was no document to answer.
    pub fn read(answer: &Value) -> Option<Self> {
        serde_json::from_str(answer.as_str()?).ok()
    }
}

impl Facts {
    /// `complaint` follows the element's name.
    fn fault(&self, complaint: impl AsRef<str>) -> Mismatch {
        Mismatch {
            message: format!("{} {}", self.name, complaint.as_ref()),
            outlines: vec![Outline::AtFault(self.bounds)],
        }
    }
}

/// What to ask the page: about the subject, and then about each of [`Expect::others`].
pub fn questions(expect: &Expect) -> Vec<Value> {
    let names = [&expect.has_attribute, &expect.no_attribute, &expect.class, &expect.no_class];
    let facts = [
        ("id", expect.not_overlapping.is_some()),
        ("text", expect.texts.is_some()),
        ("value", expect.value.is_some()),
        ("attributes", expect.attribute.is_some() || names.iter().any(|names| names.is_some())),
        ("focused", expect.focused.is_some()),
        ("enabled", expect.enabled.is_some()),
        ("editable", expect.editable.is_some()),
        ("checked", expect.checked.is_some()),
        ("scroll", expect.scroll.is_some()),
        ("lines", expect.lines.is_some()),
        ("truncated", expect.truncated.is_some()),
        ("outline", expect.aria.is_some()),
    ];
    let mut wants: Map<_, _> = facts.iter().filter(|fact| fact.1).map(|fact| (fact.0.into(), true.into())).collect();
    wants.extend(expect.style.iter().map(|style| ("style".into(), json!(style))));
    let locator = Some(expect.locator()).filter(|locator| locator.is_given());
    let others = expect.others().into_iter().map(|other| json!({"locator": other, "wants": {"id": true}}));
    [json!({"locator": locator, "wants": wants})].into_iter().chain(others).collect()
}

/// `sights` answer [`questions`].
pub fn judge(expect: &Expect, sights: &[Sight], insets: Insets) -> Result<(), Mismatch> {
    let elements = &sights[0].elements;
    check_count(expect, elements.len())?;
    state::check_texts(expect, elements)?;
    let surroundings = geometry::Surroundings::new(expect, sights, insets);
    elements.iter().try_for_each(|element| {
        state::check(expect, element).map_err(|complaint| element.fault(complaint))?;
        surroundings.check(element)
    })
}
