//! The screens that a case can run on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::source::suggest;

const MAX_SIDE: u32 = 8192;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Device {
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    /// A touch screen with a coarse pointer and no hover, which obeys the page's viewport tag.
    pub touch: bool,
    pub user_agent: Option<String>,
    pub safe_area: Insets,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Insets {
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
    pub left: u32,
}

/// A `[devices.NAME]` table.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomDevice {
    /// The preset to start from. `desktop` by default.
    pub extends: Option<String>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    /// Device pixels per CSS pixel.
    pub scale: Option<f64>,
    pub touch: Option<bool>,
    pub user_agent: Option<String>,
    pub safe_area: Option<Insets>,
}

const PRESETS: [(&str, u32, u32, bool); 2] = [("phone", 390, 844, true), ("desktop", 1440, 900, false)];

impl Device {
    /// A custom device, a preset or `WxH`.
    pub fn named(name: &str, custom: &BTreeMap<String, CustomDevice>) -> Result<Self, String> {
        let device = match custom.get(name) {
            Some(table) => table.over(Self::named(table.extends.as_deref().unwrap_or("desktop"), &BTreeMap::new())?),
            None => Self::built_in(name).ok_or_else(|| {
                let known = PRESETS.iter().map(|preset| preset.0).chain(custom.keys().map(String::as_str));
                format!("unknown device `{name}` (a size is written 800x600); {}", suggest(name, known))
            })?,
        };
        if [device.width, device.height].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(format!("each side of device `{name}` must be from 1 to {MAX_SIDE} pixels"));
        }
        if !(0.25..=4.0).contains(&device.scale) {
            return Err(format!("the scale of device `{name}` must be from 0.25 to 4"));
        }
        Ok(Self { name: name.to_owned(), ..device })
    }

    fn built_in(name: &str) -> Option<Self> {
        let (_, width, height, touch) = PRESETS.into_iter().find(|preset| preset.0 == name).or_else(|| {
            let (width, height) = name.split_once('x')?;
            Some(("", width.parse().ok()?, height.parse().ok()?, false))
        })?;
        Some(Self {
            name: name.into(),
            width,
            height,
            scale: 1.0,
            touch,
            user_agent: None,
            safe_area: Insets::default(),
        })
    }
}

impl CustomDevice {
    fn over(&self, base: Device) -> Device {
        Device {
            name: base.name,
            width: self.width.unwrap_or(base.width),
            height: self.height.unwrap_or(base.height),
            scale: self.scale.unwrap_or(base.scale),
            touch: self.touch.unwrap_or(base.touch),
            user_agent: self.user_agent.clone().or(base.user_agent),
            safe_area: self.safe_area.unwrap_or(base.safe_area),
        }
    }
}
