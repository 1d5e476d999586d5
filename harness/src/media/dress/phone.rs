//! A phone or tablet, shaped after the device's safe area.

use resvg::tiny_skia::Pixmap;

use super::art::{Label, cap};
use super::frame::Frame;
use super::keyboard::keyboard;
use super::paint::{Rounded, Tone};
use crate::picture::Screen;

#[derive(Clone, Copy, PartialEq)]
enum Cutout {
    None,
    Hole,
    Island,
}

pub fn phone(page: &Pixmap, area: Rounded, device: &Screen) -> Frame {
    let [top, _, bottom, left] = device.insets;
    let width = area.width;
    let height = area.height + if device.keyboard_resizes { device.keyboard } else { 0.0 };
    let (tablet, landscape) = (width.min(height) >= 600.0, width > height);
    // A page that was given no safe area would lose content to the bars, so the screen grows to hold them.
    let (above, below) = match () {
        () if top + left > 0.0 || (landscape && !tablet) => (0.0, 0.0),
        () if tablet => (26.0, 18.0),
        () if device.android => (36.0, 20.0),
        () => (50.0, 24.0),
    };
    let (status, home) = (top + above, bottom + below);
    let cutout = match status.max(left) {
        _ if tablet => Cutout::None,
        44.0.. => Cutout::Island,
        24.0.. => Cutout::Hole,
        _ => Cutout::None,
    };
    let radius = match cutout {
        Cutout::Island => width.min(height) * 0.13,
        Cutout::Hole => 32.0,
        Cutout::None => 18.0,
    };
    let screen =
        Rounded { y: -above, height: height + above + below, radius: radius.min(width.min(height) / 2.0), ..area };
    let foot = screen.y + screen.height;

    let head_tone = Tone::of_row(page, (top / 2.0 * device.scale) as u32);
    let foot_tone = Tone::of_row(page, u32::MAX);
    let mut art = String::new();
    if above > 0.0 {
        art += &(cap(screen, above, &head_tone.css()) + &cap(screen, -below, &foot_tone.css()));
    }
    if device.keyboard > 0.0 {
        art += &keyboard(screen, device.keyboard + below, home, left, foot_tone.is_dark());
    }
    if status > 0.0 {
        art += &status_bar(screen, status, cutout, &device.time, head_tone.ink());
    }
    if home > 0.0 {
        let length = (width * 0.35).min(220.0);
        let bar = Rounded { x: (width - length) / 2.0, y: foot - 13.0, width: length, height: 5.0, radius: 2.5 };
        art += &format!(r#"<rect {} fill="{}"/>"#, bar.attributes(), foot_tone.ink());
    }
    let place = if status > 0.0 {
        format!("translate({} {})", width / 2.0, screen.y + status * 0.52)
    } else {
        format!("translate({} {}) rotate(-90)", left * 0.52, height / 2.0)
    };
    art += &format!(r#"<g transform="{place}">{}</g>"#, camera(cutout));
    let bezel = if tablet { 20.0 } else { 9.0 };
    art += &shell(screen, bezel, landscape);
    Frame { body: screen.grown(bezel + RIM), screen, art }
}

const RIM: f32 = 4.0;

fn camera(cutout: Cutout) -> &'static str {
    match cutout {
        Cutout::None => "",
        Cutout::Hole => r##"<circle r="8" fill="#050507"/><circle r="3" fill="#161b33"/>"##,
        Cutout::Island => {
            r##"<rect x="-54" y="-15.5" width="108" height="31" rx="15.5" fill="#050507"/>
            <circle cx="38" r="5.5" fill="#101119"/><circle cx="38" r="2.5" fill="#1b2245"/>"##
        }
    }
}

fn status_bar(screen: Rounded, height: f32, cutout: Cutout, time: &str, ink: &str) -> String {
    let middle = screen.y + height * 0.52;
    let (inset, scale) = match cutout {
        Cutout::Island => ((screen.width - 108.0) / 4.0 + 3.0, (screen.width / 390.0).min(1.0)),
        Cutout::Hole | Cutout::None => (48.0, 0.8),
    };
    let clock = Label { text: time, size: 16.5 * scale, weight: 600, color: ink }.centred(inset, middle);
    let icons = include_str!("status-icons.svg");
    format!(
        r#"{clock}<g transform="translate({} {middle}) scale({scale})" color="{ink}">{icons}</g>"#,
        screen.width - inset
    )
}

/// Side buttons, a black bezel and a metal rim.
fn shell(screen: Rounded, bezel: f32, landscape: bool) -> String {
    let body = screen.grown(bezel + RIM);
    let mut art = String::new();
    for (far_side, start, length) in
        [(false, 0.17, 0.035), (false, 0.235, 0.07), (false, 0.325, 0.07), (true, 0.26, 0.11)]
    {
        let long = body.width.max(body.height).min(920.0);
        let (start, length) = (start * long, length * long);
        let button = if landscape {
            let y = if far_side { body.y - 2.5 } else { body.y + body.height - 2.5 };
            Rounded { x: body.x + start, y, width: length, height: 5.0, radius: 1.5 }
        } else {
            let x = if far_side { body.x + body.width - 2.5 } else { body.x - 2.5 };
            Rounded { x, y: body.y + start, width: 5.0, height: length, radius: 1.5 }
        };
        art += &format!(r##"<rect {} fill="#3a3c44"/>"##, button.attributes());
    }
    // Each ring laps over the one before, so that no backdrop shows between them.
    let rings =
        [(-0.5, bezel + 1.0, "#050507"), (bezel, bezel + RIM, "#2c2e35"), (bezel + 1.6, bezel + 2.8, "#70747f")];
    for (from, to, color) in rings {
        let ring = screen.grown((from + to) / 2.0).attributes();
        art += &format!(r#"<rect {ring} fill="none" stroke="{color}" stroke-width="{}"/>"#, to - from);
    }
    art
}
