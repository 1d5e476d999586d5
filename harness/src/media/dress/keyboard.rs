//! An on-screen keyboard.

use super::art::{Label, cap};
use super::paint::Rounded;

const SHIFT: &str = "M0-8l8 8.5H3.5V7h-7V.5H-8z";
const DELETE: &str = "M-4-7H9V7H-4l-6.5-7zM-1.5-3l6 6m0-6l-6 6";

/// Fills the lowest `height` of `screen`, clear of the home bar and of `side` at each end.
pub fn keyboard(screen: Rounded, height: f32, home: f32, side: f32, dark: bool) -> String {
    let (tray, plain, special, shade, ink) = if dark {
        ("#2a2b2f", "#67686d", "#45464b", "#141416", "#fff")
    } else {
        ("#d4d7dd", "#fff", "#adb3be", "#8b8f97", "#0d0f14")
    };
    let foot = screen.y + screen.height;
    let spare = if home > 0.0 { home + (height - 250.0).clamp(0.0, 20.0) } else { 4.0 };
    let pitch = ((height - spare - 6.0) / 4.0).clamp(8.0, (screen.width / 7.0).max(8.0));
    let (top, unit) = (foot - spare - 4.0 * pitch, (screen.width - 2.0 * side - 2.0) / 10.0);
    let mut art = cap(screen, -height, tray);

    let suggestions = top - (foot - height);
    if suggestions >= 30.0 {
        for third in [1.0, 2.0] {
            let (x, y) = (screen.width * third / 3.0, top - suggestions / 2.0 - 11.0);
            art += &format!(r#"<rect x="{x}" y="{y}" width="1" height="24" fill="{special}"/>"#);
        }
    }
    // Keys are placed in key widths and rows; `face` is drawn about the key's centre.
    let mut key = |column: f32, row: f32, span: f32, fill: &str, face: &str| {
        let (x, y) = (side + 4.0 + column * unit, top + (row + 0.1) * pitch);
        let key = Rounded { x, y, width: span * unit - 6.0, height: pitch * 0.79, radius: 5.5 };
        art += &format!(
            r#"<rect {} fill="{shade}"/><rect {} fill="{fill}"/><g transform="translate({} {})">{face}</g>"#,
            Rounded { y: y + 1.0, ..key }.attributes(),
            key.attributes(),
            x + key.width / 2.0,
            y + key.height / 2.0
        );
    };
    let word =
        |text: &str, size: f32| Label { text, size: size.min(pitch * 0.5), weight: 400, color: ink }.centred(0.0, -1.0);
    let icon =
        |path| format!(r#"<path d="{path}" fill="none" stroke="{ink}" stroke-width="1.5" stroke-linejoin="round"/>"#);
    for (row, indent, letters) in [(0.0, 0.0, "qwertyuiop"), (1.0, 0.5, "asdfghjkl"), (2.0, 1.5, "zxcvbnm")] {
        for column in 0..letters.len() {
            key(indent + column as f32, row, 1.0, plain, &word(&letters[column..=column], 22.0));
        }
    }
    key(0.0, 2.0, 1.3, special, &icon(SHIFT));
    key(8.7, 2.0, 1.3, special, &icon(DELETE));
    key(0.0, 3.0, 2.5, special, &word("123", 15.5));
    key(2.5, 3.0, 5.0, plain, &word("space", 15.5));
    key(7.5, 3.0, 2.5, special, &word("return", 15.5));
    art
}
