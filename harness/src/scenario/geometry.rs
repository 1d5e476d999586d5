//! The words of geometry checks: areas, lines, ranges and scroll positions.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::Locator;
use crate::source::suggest;
use crate::yaml::{Short, Shorthand};

/// `viewport`, `safe_area`, `above_keyboard`, or an element.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(from = "Locator")]
pub enum Area {
    Viewport,
    SafeArea,
    AboveKeyboard,
    Element(Box<Locator>),
}

impl From<Locator> for Area {
    fn from(locator: Locator) -> Self {
        Self::Element(Box::new(locator))
    }
}

impl Shorthand for Area {
    fn from_text(name: &str) -> Result<Self, String> {
        let areas =
            [("viewport", Self::Viewport), ("safe_area", Self::SafeArea), ("above_keyboard", Self::AboveKeyboard)];
        one_of(name, areas).map_err(|cause| format!("an area is a locator or a name, and {cause}"))
    }
}

/// The value that a word stands for.
pub fn one_of<T, const N: usize>(word: &str, choices: [(&str, T); N]) -> Result<T, String> {
    let known = choices.each_ref().map(|choice| choice.0);
    let chosen = choices.into_iter().find(|choice| choice.0 == word);
    chosen.map(|choice| choice.1).ok_or_else(|| format!("`{word}` is not known here; {}", suggest(word, known)))
}

/// An edge or a centre line of a box.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    Left,
    Right,
    Top,
    Bottom,
    CenterX,
    CenterY,
}

impl Line {
    pub fn edge(name: &str) -> Result<Self, String> {
        one_of(name, [("top", Self::Top), ("bottom", Self::Bottom), ("left", Self::Left), ("right", Self::Right)])
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["left", "right", "top", "bottom", "center_x", "center_y"][*self as usize])
    }
}

/// A number, or bounds that count as inside.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Bounds")]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Bounds {
    min: Option<f64>,
    max: Option<f64>,
}

impl TryFrom<Bounds> for Range {
    type Error = &'static str;

    fn try_from(Bounds { min, max }: Bounds) -> Result<Self, &'static str> {
        match (min, max) {
            (None, None) => Err("give a number, or `min`, `max` or both"),
            (Some(min), Some(max)) if min > max => Err("`min` is more than `max`"),
            _ => Ok(Self { min: min.unwrap_or(f64::NEG_INFINITY), max: max.unwrap_or(f64::INFINITY) }),
        }
    }
}

impl Shorthand for Range {
    fn from_text(text: &str) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Self::exactly).ok_or_else(|| format!("expected a number or {{min, max}}, found `{text}`"))
    }
}

impl Range {
    pub fn exactly(number: f64) -> Self {
        Self { min: number, max: number }
    }

    pub fn holds(self, number: f64, tolerance: f64) -> bool {
        (self.min - tolerance..=self.max + tolerance).contains(&number)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (min, max) if min == max => write!(f, "{min}"),
            (min, f64::INFINITY) => write!(f, "at least {min}"),
            (f64::NEG_INFINITY, max) => write!(f, "at most {max}"),
            (min, max) => write!(f, "{min} to {max}"),
        }
    }
}

/// `top`, `bottom`, `left`, `right`, or a position.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Position")]
pub struct Scrolled {
    pub edge: Option<Line>,
    pub x: Option<Range>,
    pub y: Option<Range>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Position {
    x: Option<Short<Range>>,
    y: Option<Short<Range>>,
}

impl TryFrom<Position> for Scrolled {
    type Error = &'static str;

    fn try_from(Position { x, y }: Position) -> Result<Self, &'static str> {
        match (x.map(|x| x.0), y.map(|y| y.0)) {
            (None, None) => Err("give an edge, or `x`, `y` or both"),
            (x, y) => Ok(Self { edge: None, x, y }),
        }
    }
}

impl Shorthand for Scrolled {
    fn from_text(edge: &str) -> Result<Self, String> {
        Ok(Self { edge: Some(Line::edge(edge)?), ..Self::default() })
    }
}
