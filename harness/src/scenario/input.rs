//! Steps that act on an element.

use backlot_transport::spec::Duration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::expect::given;
use super::geometry::Line;
use super::keys::{Chord, Modifier};
use super::locator::{Locator, with_locator};
use crate::yaml::{OneOrMany, Short, Shorthand};

/// Declares a step that waits for the element which its locator names.
macro_rules! on_element {
    ($($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* })+) => {$(
        with_locator! {
            $(#[$meta])*
            pub struct $name {
                $($own)*
                /// How much page time to wait for the element.
                #[serde(rename = "in")]
                pub wait: Option<Duration>,
            }
        }
    )+};
}

on_element! {
    pub struct Target {}

    pub struct Click {
        /// From the element's top left corner. Its middle by default.
        pub at: Option<Offset>,
        #[serde(default)]
        pub modifiers: OneOrMany<Modifier>,
    }

    pub struct Spot {
        /// From the element's top left corner. Its middle by default.
        pub at: Option<Offset>,
    }

    pub struct LongPress {
        /// From the element's top left corner. Its middle by default.
        pub at: Option<Offset>,
        /// 800 ms by default.
        #[serde(rename = "for")]
        pub span: Option<Duration>,
    }

    /// To an element, or by a distance.
    pub struct Move {
        pub by: Option<Offset>,
        /// 200 ms by default.
        pub over: Option<Duration>,
    }

    pub struct Drag {
        /// From the element's top left corner. Its middle by default.
        pub at: Option<Offset>,
        pub to: Option<Box<Locator>>,
        pub by: Option<Offset>,
        /// How long to press before moving.
        pub hold: Option<Duration>,
        /// 200 ms by default.
        pub over: Option<Duration>,
    }

    pub struct Swipe {
        /// Where the finger goes.
        pub direction: Direction,
        /// In CSS pixels. 200 by default.
        pub distance: Option<u32>,
        /// 100 ms by default.
        pub over: Option<Duration>,
    }

    pub struct Pinch {
        /// The fingers' last distance over their first.
        pub scale: f64,
        /// 200 ms by default.
        pub over: Option<Duration>,
    }

    pub struct Wheel {
        pub by: Offset,
        #[serde(default)]
        pub modifiers: OneOrMany<Modifier>,
    }

    /// With neither `to` nor `by`, it brings the element into view.
    pub struct Scroll {
        pub to: Option<Short<Destination>>,
        pub by: Option<Offset>,
    }

    pub struct Fill {
        pub with: String,
    }

    /// With a locator, the element is focused first.
    pub struct Press {
        pub key: Chord,
        pub times: Option<u16>,
        /// Holds the last key down, so that it repeats.
        #[serde(rename = "for")]
        pub span: Option<Duration>,
    }

    /// With a locator, the element is focused first.
    pub struct Type {
        pub with: String,
        /// Page time between keys.
        pub delay: Option<Duration>,
    }

    /// With a locator, the element is focused first.
    pub struct Compose {
        /// Each state of the composition. An empty one cancels it.
        pub with: OneOrMany<String>,
        /// `false` leaves the composition open.
        pub commit: Option<bool>,
    }

    /// With a locator, the element is focused first. With no content, it pastes what the clipboard has.
    pub struct Paste {
        pub with: Option<String>,
        pub html: Option<String>,
    }

    pub struct Select {
        /// By text or value.
        pub option: OneOrMany<String>,
    }

    pub struct Upload {
        pub files: OneOrMany<String>,
        /// Drops the files on the element.
        #[serde(default)]
        pub drop: bool,
    }
}

/// In CSS pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Offset {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Left,
    Right,
    Up,
    Down,
}

/// `top`, `bottom`, `left`, `right`, or a position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Destination {
    pub x: Option<f64>,
    pub y: Option<f64>,
}

impl Shorthand for Destination {
    fn from_text(edge: &str) -> Result<Self, String> {
        const FAR: f64 = 1e8;
        Ok(match Line::edge(edge)? {
            Line::Left => Self { x: Some(-FAR), y: None },
            Line::Right => Self { x: Some(FAR), y: None },
            Line::Top => Self { x: None, y: Some(-FAR) },
            _ => Self { x: None, y: Some(FAR) },
        })
    }
}

impl Shorthand for Scroll {
    fn from_text(edge: &str) -> Result<Self, String> {
        Ok(Self { to: Some(Short(Destination::from_text(edge)?)), ..Self::default() })
    }
}

impl Shorthand for Press {
    fn from_text(chord: &str) -> Result<Self, String> {
        Ok(Self { key: chord.to_owned().try_into()?, ..Self::default() })
    }
}

impl Shorthand for Type {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { with: text.into(), ..Self::default() })
    }
}

impl Shorthand for Paste {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { with: Some(text.into()), ..Self::default() })
    }
}

pub fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

impl Move {
    pub fn validate(&self) -> Result<(), String> {
        require(self.by.is_some() != self.locator().is_given(), "give a locator or `by`, one of the two")?;
        self.locator().validate_if_given()
    }
}

impl Drag {
    pub fn validate(&self) -> Result<(), String> {
        require(given!(self; to by).len() == 1, "give `to` or `by`, one of the two")?;
        self.to.iter().try_for_each(|to| to.validate())?;
        self.locator().validate()
    }
}

impl Scroll {
    pub fn validate(&self) -> Result<(), String> {
        require(self.to.as_deref() != Some(&Destination::default()), "`to` takes an edge, or `x`, `y` or both")?;
        match given!(self; to by).len() {
            0 => self.locator().validate(),
            1 => self.locator().validate_if_given(),
            _ => Err("give `to` or `by`, not both".into()),
        }
    }
}

impl Press {
    pub fn validate(&self) -> Result<(), String> {
        require(given!(self; times span).len() < 2, "give `times` or `for`, not both")?;
        require(self.times != Some(0), "`times: 0` would press nothing")?;
        self.locator().validate_if_given()
    }
}
