//! The `audit` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::locator::{Locator, with_locator};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Audit {
    /// Only what is inside this element.
    pub within: Option<Locator>,
    /// The least side of a control on a touch device, in CSS pixels. 24 by default.
    pub tap_size: Option<u32>,
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

with_locator! {
    /// A rule, an element with all that is inside it, or both.
    pub struct Allowance {
        pub rule: Option<Rule>,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Overflow,
    Clipped,
    Covered,
    Notch,
    Keyboard,
    Small,
}

impl Audit {
    pub fn validate(&self) -> Result<(), String> {
        self.within.iter().try_for_each(Locator::validate)?;
        self.allow.iter().try_for_each(|allowance| match allowance.rule {
            Some(_) => allowance.locator().validate_if_given(),
            None => allowance.locator().validate(),
        })
    }
}
