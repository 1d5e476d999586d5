//! Steps that bend the session in mid-case.

use backlot_transport::pattern::Pattern;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::yaml::Shorthand;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub request: Pattern,
    /// Releases only this one of the waiting requests, from 0, and keeps holding the others.
    pub nth: Option<usize>,
}

impl Shorthand for Release {
    fn from_text(pattern: &str) -> Result<Self, String> {
        Ok(Self { request: pattern.parse()?, nth: None })
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Emit {
    pub to: Pattern,
    /// Text is sent as it is, and anything else as JSON.
    pub data: Value,
    /// For an event stream.
    pub event: Option<String>,
    pub id: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sever {
    pub request: Pattern,
    /// Closes a socket in good order, with this code.
    pub code: Option<u16>,
    #[serde(default)]
    pub reason: String,
}

impl Shorthand for Sever {
    fn from_text(pattern: &str) -> Result<Self, String> {
        Ok(Self { request: pattern.parse()?, code: None, reason: String::new() })
    }
}
