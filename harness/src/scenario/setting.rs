//! What surrounds the app: the screen and its keyboard, cookies, scripts, stylesheets and the browser itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::geometry::one_of;
use crate::device::{CustomKeyboard, parse_size};
use crate::yaml::Shorthand;

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Shorthand for Size {
    fn from_text(text: &str) -> Result<Self, String> {
        let (width, height) = parse_size(text).ok_or_else(|| format!("`{text}` is not a size such as 800x600"))?;
        Ok(Self { width, height })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    Portrait,
    Landscape,
}

/// `show`, `hide`, or the keyboard to show.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(from = "CustomKeyboard")]
pub struct ShownKeyboard(pub Option<CustomKeyboard>);

impl From<CustomKeyboard> for ShownKeyboard {
    fn from(keyboard: CustomKeyboard) -> Self {
        Self(Some(keyboard))
    }
}

impl Shorthand for ShownKeyboard {
    fn from_text(word: &str) -> Result<Self, String> {
        one_of(word, [("show", Some(CustomKeyboard::default())), ("hide", None)]).map(Self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    Hidden,
}

/// A file, or `none`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Style {
    pub file: Option<String>,
    pub text: Option<String>,
    /// Turns off the app's stylesheets whose URL holds this.
    pub instead_of: Option<String>,
}

impl Shorthand for Style {
    fn from_text(file: &str) -> Result<Self, String> {
        Ok(Self { file: (file != "none").then(|| file.into()), ..Self::default() })
    }
}

/// JavaScript as text, or a file.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(from = "ScriptFile")]
pub enum InitScript {
    Text(String),
    File(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ScriptFile {
    file: String,
}

impl From<ScriptFile> for InitScript {
    fn from(script: ScriptFile) -> Self {
        Self::File(script.file)
    }
}

impl Shorthand for InitScript {
    fn from_text(source: &str) -> Result<Self, String> {
        Ok(Self::Text(source.into()))
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cookie {
    pub value: String,
    /// The site that it belongs to. The app's by default.
    pub url: Option<String>,
    /// `/` by default.
    pub path: Option<String>,
    #[serde(default)]
    pub http_only: bool,
    pub same_site: Option<SameSite>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all(deserialize = "snake_case"))]
pub enum SameSite {
    Strict,
    Lax,
    None,
}

impl Shorthand for Cookie {
    fn from_text(value: &str) -> Result<Self, String> {
        Ok(Self { value: value.into(), ..Self::default() })
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
    /// In metres. 10 by default.
    pub accuracy: Option<f64>,
}

/// `accept`, `dismiss`, or what to type into a prompt.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DialogAnswer {
    pub answer: Option<String>,
    #[serde(skip)]
    pub dismiss: bool,
}

impl Shorthand for DialogAnswer {
    fn from_text(word: &str) -> Result<Self, String> {
        Ok(Self { answer: None, dismiss: one_of(word, [("accept", false), ("dismiss", true)])? })
    }
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub method: String,
    #[serde(default)]
    pub params: Map<String, Value>,
    /// Sends it to the browser, and not to the tab.
    #[serde(default)]
    pub browser: bool,
    /// Matches the reply by subset.
    pub result: Option<Value>,
}

impl Shorthand for Command {
    fn from_text(method: &str) -> Result<Self, String> {
        Ok(Self { method: method.into(), ..Self::default() })
    }
}
