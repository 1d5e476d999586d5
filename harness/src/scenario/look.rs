//! How a still, a film or a composition is dressed.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::picture::Size;
use crate::source::suggest;
use crate::yaml::OneOrMany;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Look {
    pub frame: FrameKind,
    pub address: Option<String>,
    pub shadow: Option<bool>,
    pub backdrop: Backdrop,
    pub margin: Option<u16>,
    pub size: Option<OutputSize>,
}

/// Declares a step whose keys are a look's and its own, side by side, as `with_locator` does.
macro_rules! with_look {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }) => {
        #[derive(Debug, Clone, Default, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name {
            #[serde(default)]
            pub frame: $crate::scenario::look::FrameKind,
            /// The text in a window's address field. The page's title by default.
            pub address: Option<String>,
            /// On by default when there is a frame.
            pub shadow: Option<bool>,
            #[serde(default)]
            pub backdrop: $crate::scenario::look::Backdrop,
            /// The room around the frame, in CSS pixels.
            pub margin: Option<u16>,
            pub size: Option<$crate::scenario::look::OutputSize>,
            /// Captured pixels for each CSS pixel. 2 by default.
            pub scale: Option<f64>,
            $($own)*
        }

        impl $name {
            pub fn look(&self) -> $crate::scenario::look::Look {
                let Self { frame, shadow, margin, size, .. } = *self;
                let (address, backdrop) = (self.address.clone(), self.backdrop.clone());
                $crate::scenario::look::Look { frame, address, shadow, backdrop, margin, size }
            }

            pub fn scale(&self) -> f64 {
                self.scale.unwrap_or(2.0)
            }
        }
    };
}
pub(crate) use with_look;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FrameKind {
    #[default]
    None,
    /// Rounded corners and a hairline.
    Card,
    #[serde(alias = "browser")]
    Window,
    /// A phone or tablet, with the device's notch, status bar and keyboard.
    Phone,
    /// `phone` on a touch device and `window` on any other.
    Device,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    /// Each later still stands in front of the lower right of the one before.
    #[default]
    Overlap,
    Row,
}

/// `transparent`, a preset, a CSS colour, or a list of colours for a diagonal gradient.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "OneOrMany<String>")]
#[schemars(with = "OneOrMany<String>")]
pub struct Backdrop(pub Vec<[u8; 4]>);

const PRESETS: [(&str, &[u32]); 6] = [
    ("mist", &[0xf3f5fa, 0xdde2ee]),
    ("dawn", &[0xffe3cf, 0xf8cfe3, 0xcfd4ff]),
    ("meadow", &[0xe6f7d9, 0xbdebdc, 0xb5dcf5]),
    ("ocean", &[0x38a8e8, 0x3f6be0, 0x4a3bb8]),
    ("dusk", &[0x33308c, 0x7c46b4, 0xe5799a]),
    ("night", &[0x282d45, 0x0e101a]),
];

impl Backdrop {
    pub fn preset(name: &str) -> Option<Self> {
        let (_, colors) = PRESETS.iter().find(|preset| preset.0 == name)?;
        Some(Self(colors.iter().map(|rgb| (rgb << 8 | 0xff).to_be_bytes()).collect()))
    }

    pub fn is_dark(&self) -> bool {
        let brightness = |&[r, g, b, _]: &[u8; 4]| (3 * usize::from(r) + 6 * usize::from(g) + usize::from(b)) / 10;
        self.0.iter().map(brightness).sum::<usize>() < 150 * self.0.len()
    }
}

impl TryFrom<OneOrMany<String>> for Backdrop {
    type Error = String;

    fn try_from(names: OneOrMany<String>) -> Result<Self, String> {
        let color = |name: &String| match name.parse() {
            Ok(svgtypes::Color { red, green, blue, alpha }) => Ok([red, green, blue, alpha]),
            Err(_) => Err(format!("`{name}` is not a colour or a backdrop; {}", suggest(name, PRESETS.map(|p| p.0)))),
        };
        match &names[..] {
            [name] if name == "transparent" => Ok(Self::default()),
            [name] => Self::preset(name).map_or_else(|| Ok(Self(vec![color(name)?])), Ok),
            _ => names.iter().map(color).collect::<Result<_, _>>().map(Self),
        }
    }
}

/// The file's size in pixels: `1200x630`, or a width alone.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(extend("type" = ["string", "integer"]))]
pub struct OutputSize {
    pub width: u32,
    pub height: Option<u32>,
}

impl TryFrom<String> for OutputSize {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let side = |side: &str| {
            let pixels = side.parse().ok().filter(|&pixels: &u32| pixels >= 16);
            pixels.ok_or_else(|| format!("`{text}` is not a size such as 1200x630 or 1200, with sides of 16 or more"))
        };
        let size = match text.split_once('x') {
            Some((width, height)) => Self { width: side(width)?, height: Some(side(height)?) },
            None => Self { width: side(&text)?, height: None },
        };
        Size::checked(size.width, size.height.unwrap_or(1)).map(|_| size).map_err(|error| error.to_string())
    }
}

pub fn validate_scale(scale: f64) -> Result<(), String> {
    if (0.25..=4.0).contains(&scale) { Ok(()) } else { Err("`scale` must be from 0.25 to 4".into()) }
}

pub fn validate_quality(quality: Option<u8>) -> Result<(), String> {
    if quality.is_none_or(|it| (1..=100).contains(&it)) {
        Ok(())
    } else {
        Err("`quality` must be from 1 to 100".into())
    }
}
