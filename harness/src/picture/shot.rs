//! A capture with what is needed to dress it. The runner takes it and `media` draws it.

use crate::outcome::Rect;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shot {
    pub png: Vec<u8>,
    pub screen: Screen,
    /// In CSS pixels from the capture's corner.
    pub highlights: Vec<Rect>,
}

/// The device around a capture, in CSS pixels.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Screen {
    /// Captured pixels in one CSS pixel.
    pub scale: f32,
    pub touch: bool,
    pub android: bool,
    /// The safe-area insets: top, right, bottom, left.
    pub insets: [f32; 4],
    /// The height of the on-screen keyboard; 0 when hidden.
    pub keyboard: f32,
    /// Whether the keyboard lies below the capture, having shrunk the layout, and not over it.
    pub keyboard_resizes: bool,
    pub title: String,
    /// The page's clock as a status bar shows it.
    pub time: String,
}
