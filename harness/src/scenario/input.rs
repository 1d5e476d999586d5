//! Steps that act on an element.

use backlot_transport::spec::Duration;

use super::keys::Chord;
use super::locator::with_locator;
use crate::yaml::Shorthand;

with_locator! {
    pub struct Click {
        /// How much page time to wait for the element.
        #[serde(rename = "in")]
        pub wait: Option<Duration>,
    }
}

with_locator! {
    pub struct Fill {
        pub with: String,
        /// How much page time to wait for the element.
        #[serde(rename = "in")]
        pub wait: Option<Duration>,
    }
}

with_locator! {
    /// With a locator, the element is focused first.
    pub struct Press {
        pub key: Chord,
        /// How much page time to wait for the element.
        #[serde(rename = "in")]
        pub wait: Option<Duration>,
    }
}

impl Shorthand for Press {
    fn from_text(chord: &str) -> Result<Self, String> {
        Ok(Self { key: chord.to_owned().try_into()?, ..Self::default() })
    }
}
