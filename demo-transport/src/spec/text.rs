//! Scalars that are checked as they are read.

use std::{fmt, str::FromStr};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

use super::written_as_text;

macro_rules! checked_text {
    ($type:ident, $description:literal, $check:expr) => {
        #[doc = $description]
        #[derive(Debug, Clone, PartialEq)]
        pub struct $type(pub String);

        impl FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let check: fn(&str) -> Option<String> = $check;
                check(text).map(Self).ok_or_else(|| format!("{text:?} is not {}", $description))
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&self.0)
            }
        }

        written_as_text!($type, $description);
    };
}

checked_text!(HeaderName, "a header name such as retry-after", |text| {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    (!text.is_empty() && text.bytes().all(is_token)).then(|| text.to_ascii_lowercase())
});

checked_text!(HeaderValue, "a header value: one line with no control characters", |text| {
    let text = text.trim();
    text.chars().all(|c| c == '\t' || !c.is_ascii_control()).then(|| text.into())
});

checked_text!(Line, "one line of text", |text| (!text.contains(['\r', '\n', '\0'])).then(|| text.into()));

checked_text!(Pointer, "a JSON Pointer into the state, such as /tasks or /users/0/name", |text| {
    let escapes_are_valid = text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']));
    ((text.is_empty() || text.starts_with('/')) && escapes_are_valid).then(|| text.into())
});

/// Bytes, written in Base64.
#[derive(Debug, Clone, PartialEq)]
pub struct Base64(pub Vec<u8>);

impl FromStr for Base64 {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unwrapped: String = text.split_ascii_whitespace().collect();
        STANDARD.decode(unwrapped).map(Self).map_err(|cause| format!("this is not Base64: {cause}"))
    }
}

impl fmt::Display for Base64 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&STANDARD.encode(&self.0))
    }
}

written_as_text!(Base64, "bytes in Base64");

/// An HTTP status from 200 to 599.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "u64")]
pub struct Status(pub u16);

impl Status {
    pub fn allows_body(self) -> bool {
        !matches!(self.0, 204 | 205 | 304)
    }
}

impl TryFrom<u64> for Status {
    type Error = String;

    fn try_from(status: u64) -> Result<Self, String> {
        match status {
            200..=599 => Ok(Self(status as u16)),
            _ => Err(format!("{status} is not a status from 200 to 599; `fail: true` gives a network error")),
        }
    }
}

/// A version of the session format that this Backlot reads.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "u32")]
pub struct Version(pub u32);

impl Version {
    pub const NEWEST: u32 = 1;
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version > Self::NEWEST {
            return Err(format!("its format is version {version}, and this Backlot reads up to {}", Self::NEWEST));
        }
        Ok(Self(version))
    }
}
