//! What a scenario file says. Plain data: `plan` turns it into cases, and `runner` carries them out.

pub mod aria;
pub mod audit;
pub mod capture;
pub mod expect;
pub mod film;
pub mod geometry;
pub mod input;
pub mod keys;
pub mod locator;
pub mod look;
pub mod setting;
pub mod steering;
pub mod step;

use backlot_transport::pattern::Pattern;
use backlot_transport::spec::SessionSpec;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::yaml::{OneOrMany, Short, Shorthand};
pub use step::{Action, Step};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// For readers of the file.
    pub description: Option<String>,
    /// Presets, names from `backlot.toml`, or sizes such as `800x600`.
    pub devices: Option<OneOrMany<String>>,
    /// One case runs for each combination of values. An axis named like a key of `emulate` emulates it.
    #[serde(default)]
    pub matrix: IndexMap<String, OneOrMany<String>>,
    #[serde(default)]
    pub emulate: Emulation,
    /// One of `[clients.NAME]` in `backlot.toml`.
    pub client: Option<String>,
    #[serde(default)]
    pub tags: OneOrMany<String>,
    pub skip: Option<Short<Skip>>,
    #[serde(default)]
    pub select: When,
    /// Globs, relative to `backlot.toml`. `--changed` also runs this scenario when one of these files changes.
    #[serde(default)]
    pub paths: OneOrMany<String>,
    /// The most real time that a case may take.
    pub budget: Option<backlot_transport::spec::Duration>,
    /// Laid over the project's session.
    pub session: Option<SessionSpec>,
    /// `localStorage`, set once before the first load.
    #[serde(default)]
    pub storage: IndexMap<String, Short<StoredText>>,
    /// Set once before the first load.
    #[serde(default)]
    pub cookies: IndexMap<String, Short<setting::Cookie>>,
    /// Granted to every origin, by their names in the Permissions API.
    #[serde(default)]
    pub permissions: OneOrMany<String>,
    pub geolocation: Option<setting::Geolocation>,
    /// JavaScript that runs before the app in every document.
    #[serde(default)]
    pub init: OneOrMany<Short<setting::InitScript>>,
    /// Errors that are expected here.
    #[serde(default)]
    pub allow: Vec<Allow>,
    #[serde(default)]
    pub clock: Clock,
    #[serde(default)]
    #[schemars(with = "Vec<Action>")]
    pub steps: IgnoredAny,
}

/// When a scenario is selected.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum When {
    /// Unless `--changed` finds that no change can reach it.
    #[default]
    Affected,
    Always,
    /// Only when its id, scenario, file or tag is asked for.
    Named,
}

/// A file whose name starts with `_`: steps that scenarios share.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    pub description: Option<String>,
    /// Names that a caller must give in `with`.
    #[serde(default)]
    pub params: OneOrMany<String>,
    /// Names that a caller may give, and their values otherwise.
    #[serde(default)]
    pub defaults: IndexMap<String, String>,
    #[serde(default)]
    #[schemars(with = "Vec<Action>")]
    pub steps: IgnoredAny,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// Time stands still unless a step moves it.
    #[default]
    Shared,
    Real,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Emulation {
    pub scheme: Option<Scheme>,
    /// Such as `ko-KR`. `en-US` by default.
    pub locale: Option<String>,
    /// Such as `Asia/Seoul`. `UTC` by default.
    pub timezone: Option<String>,
    pub reduced_motion: Option<ReducedMotion>,
    pub forced_colors: Option<ForcedColors>,
}

impl Emulation {
    pub const AXES: [&str; 5] = ["scheme", "locale", "timezone", "reduced_motion", "forced_colors"];

    pub fn over(self, base: &Self) -> Self {
        Self {
            scheme: self.scheme.or(base.scheme),
            locale: self.locale.or_else(|| base.locale.clone()),
            timezone: self.timezone.or_else(|| base.timezone.clone()),
            reduced_motion: self.reduced_motion.or(base.reduced_motion),
            forced_colors: self.forced_colors.or(base.forced_colors),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scheme {
    #[default]
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ReducedMotion {
    #[default]
    #[serde(alias = "false")]
    NoPreference,
    #[serde(alias = "true")]
    Reduce,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ForcedColors {
    #[default]
    #[serde(alias = "false")]
    None,
    #[serde(alias = "true")]
    Active,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skip {
    pub reason: String,
    /// After this date the case fails instead of being skipped.
    #[serde(default, deserialize_with = "date")]
    #[schemars(with = "Option<String>")]
    pub until: Option<jiff::civil::Date>,
}

fn date<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<jiff::civil::Date>, D::Error> {
    let text = String::deserialize(deserializer)?;
    text.parse().map(Some).map_err(|_| serde::de::Error::custom(format!("`{text}` is not a date such as 2026-03-02")))
}

impl Shorthand for Skip {
    fn from_text(reason: &str) -> Result<Self, String> {
        match reason {
            "true" | "false" | "" => Err("`skip` takes the reason for skipping".into()),
            _ => Ok(Self { reason: reason.into(), until: None }),
        }
    }
}

/// Text as typed, or keys and values stored as JSON.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(from = "serde_json::Map<String, serde_json::Value>")]
pub struct StoredText(pub String);

impl From<serde_json::Map<String, serde_json::Value>> for StoredText {
    fn from(map: serde_json::Map<String, serde_json::Value>) -> Self {
        Self(serde_json::Value::from(map).to_string())
    }
}

impl Shorthand for StoredText {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self(text.into()))
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Allow {
    /// A `console.error`, an uncaught error or a policy violation whose text holds this.
    Console(#[serde(deserialize_with = "non_empty")] String),
    /// An uncaught error or unhandled rejection whose text holds this.
    Error(#[serde(deserialize_with = "non_empty")] String),
    /// A missing asset, or an unrouted or blocked request, that matches this pattern.
    Request(Pattern),
    /// Text that looks like a credential, a home folder or a host name, and may appear in stills and films.
    Secret(#[serde(deserialize_with = "non_empty")] String),
}

/// Every text holds the empty one, so it would allow or match anything.
pub fn non_empty<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.trim().is_empty() { Err(serde::de::Error::custom("empty text would match anything")) } else { Ok(text) }
}
