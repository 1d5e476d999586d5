//! The screens that a case can run on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::source::suggest;

const MAX_SIDE: u32 = 8192;

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 \
    (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1";
const IPAD: &str = "Mozilla/5.0 (iPad; CPU OS 18_5 like Mac OS X) AppleWebKit/605.1.15 \
    (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1";
const ANDROID: &str = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 \
    (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

/// An on-screen keyboard's height on a phone that is held sideways, and on any other screen.
const LOW_KEYBOARD: u32 = 200;
const TALL_KEYBOARD: u32 = 336;
/// The height of the home indicator on a notched phone that is held sideways.
const LOW_HOME_BAR: u32 = 21;
/// A top inset deeper than this is a notch, which turns with the phone. A status bar stays on top.
const STATUS_BAR: u32 = 24;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Device {
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    /// A touch screen, which obeys the page's viewport tag.
    pub touch: bool,
    pub pointer: Pointer,
    pub hover: bool,
    pub user_agent: Option<String>,
    pub safe_area: Insets,
    /// Whether the app runs as if it were installed.
    pub standalone: bool,
    pub keyboard: Keyboard,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Insets {
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
    pub left: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pointer {
    Fine,
    Coarse,
    None,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Keyboard {
    pub height: u32,
    pub resizes: Resizes,
}

/// The viewport that an on-screen keyboard shrinks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Resizes {
    Visual,
    Layout,
}

/// What differs from the device's own keyboard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomKeyboard {
    pub height: Option<u32>,
    pub resizes: Option<Resizes>,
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
    /// The `pointer` media feature. By default it follows `touch`.
    pub pointer: Option<Pointer>,
    /// The `hover` media feature. By default it follows `touch`.
    pub hover: Option<bool>,
    pub user_agent: Option<String>,
    pub safe_area: Option<Insets>,
    /// `display-mode: standalone`, and `navigator.standalone`.
    pub standalone: Option<bool>,
    pub keyboard: Option<CustomKeyboard>,
}

fn presets() -> [(&'static str, Device); 9] {
    let phone = |size, agent: Option<&str>, [top, right, bottom, left]: [u32; 4], height, resizes| Device {
        user_agent: agent.map(str::to_owned),
        safe_area: Insets { top, right, bottom, left },
        keyboard: Keyboard { height, resizes },
        ..Device::plain(size, true)
    };
    [
        ("phone", Device::plain((390, 844), true)),
        ("phone-small", phone((320, 568), Some(IPHONE), [0; 4], 253, Resizes::Visual)),
        ("phone-notch", phone((393, 852), Some(IPHONE), [59, 0, 34, 0], TALL_KEYBOARD, Resizes::Visual)),
        ("phone-landscape", phone((852, 393), Some(IPHONE), [0, 59, 21, 59], LOW_KEYBOARD, Resizes::Visual)),
        ("android", phone((412, 915), Some(ANDROID), [0; 4], 320, Resizes::Layout)),
        ("tablet", phone((820, 1180), Some(IPAD), [24, 0, 20, 0], 340, Resizes::Visual)),
        ("laptop", Device::plain((1280, 720), false)),
        ("desktop", Device::plain((1440, 900), false)),
        ("desktop-wide", Device::plain((1920, 1080), false)),
    ]
}

/// Reads `800x600`.
pub fn parse_size(text: &str) -> Option<(u32, u32)> {
    let (width, height) = text.split_once('x')?;
    Some((width.parse().ok()?, height.parse().ok()?))
}

pub fn check_size(width: u32, height: u32, of: &str) -> Result<(), String> {
    match [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        true => Ok(()),
        false => Err(format!("each side of {of} must be from 1 to {MAX_SIDE} pixels")),
    }
}

impl Device {
    /// A custom device, a preset or `WxH`.
    pub fn named(name: &str, custom: &BTreeMap<String, CustomDevice>) -> Result<Self, String> {
        let device = match custom.get(name) {
            Some(table) => table.over(Self::named(table.extends.as_deref().unwrap_or("desktop"), &BTreeMap::new())?),
            None => Self::built_in(name).ok_or_else(|| {
                let known = presets().map(|preset| preset.0).into_iter().chain(custom.keys().map(String::as_str));
                format!("unknown device `{name}` (a size is written 800x600); {}", suggest(name, known))
            })?,
        };
        check_size(device.width, device.height, &format!("device `{name}`"))?;
        if !(0.25..=4.0).contains(&device.scale) {
            return Err(format!("the scale of device `{name}` must be from 0.25 to 4"));
        }
        Ok(Self { name: name.to_owned(), ..device })
    }

    fn built_in(name: &str) -> Option<Self> {
        let preset = presets().into_iter().find(|preset| preset.0 == name);
        preset.map(|preset| preset.1).or_else(|| Some(Self::plain(parse_size(name)?, false)))
    }

    fn plain((width, height): (u32, u32), touch: bool) -> Self {
        Self {
            name: String::new(),
            width,
            height,
            scale: 1.0,
            touch,
            pointer: Pointer::implied_by(touch),
            hover: !touch,
            user_agent: None,
            safe_area: Insets::default(),
            standalone: false,
            keyboard: Keyboard { height: keyboard_height_on(height), resizes: Resizes::Visual },
        }
    }

    pub fn is_landscape(&self) -> bool {
        self.width > self.height
    }

    pub fn is_ios(&self) -> bool {
        self.user_agent.as_ref().is_some_and(|agent| agent.contains("iPhone") || agent.contains("iPad"))
    }

    /// The same device, a quarter turn further.
    pub fn turned(&self) -> Self {
        let Insets { top, bottom, left, .. } = self.safe_area;
        let safe_area = match self.is_landscape() {
            false if top > STATUS_BAR => Insets { top: 0, right: top, bottom: bottom.min(LOW_HOME_BAR), left: top },
            true if left > 0 => Insets { top: left, right: 0, bottom: bottom * 34 / LOW_HOME_BAR, left: 0 },
            _ => self.safe_area,
        };
        let keyboard = Keyboard { height: keyboard_height_on(self.width), ..self.keyboard };
        Self { width: self.height, height: self.width, safe_area, keyboard, ..self.clone() }
    }
}

fn keyboard_height_on(screen_height: u32) -> u32 {
    if screen_height < 500 { LOW_KEYBOARD } else { TALL_KEYBOARD }
}

impl Pointer {
    pub fn implied_by(touch: bool) -> Self {
        if touch { Self::Coarse } else { Self::Fine }
    }
}

impl CustomKeyboard {
    pub fn over(self, base: Keyboard) -> Keyboard {
        Keyboard { height: self.height.unwrap_or(base.height), resizes: self.resizes.unwrap_or(base.resizes) }
    }
}

impl CustomDevice {
    fn over(&self, base: Device) -> Device {
        let touch = self.touch.unwrap_or(base.touch);
        Device {
            name: base.name,
            width: self.width.unwrap_or(base.width),
            height: self.height.unwrap_or(base.height),
            scale: self.scale.unwrap_or(base.scale),
            touch,
            pointer: self.pointer.unwrap_or(Pointer::implied_by(touch)),
            hover: self.hover.unwrap_or(!touch),
            user_agent: self.user_agent.clone().or(base.user_agent),
            safe_area: self.safe_area.unwrap_or(base.safe_area),
            standalone: self.standalone.unwrap_or(base.standalone),
            keyboard: self.keyboard.unwrap_or_default().over(base.keyboard),
        }
    }
}
