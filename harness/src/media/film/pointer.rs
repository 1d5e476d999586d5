//! The cursor and its ripples, or the rings of a touch.

use super::scene::Scene;
use crate::outcome::Point;

/// With its tip at the origin.
const ARROW: &str = "M0 0v19.5l4.7-4.4 3.1 7.3 3.3-1.4-3.1-7.2h6.4z";

/// SVG in the page's CSS pixels.
pub fn pointer(scene: &Scene, touch: bool) -> String {
    let mut art = String::new();
    if let Some((at, spread)) = scene.ripple {
        let (first, last) = if touch { (21.0, 36.0) } else { (8.0, 30.0) };
        art += &ring(at, first + (last - first) * (1.0 - (1.0 - spread).powi(3)), 1.0 - spread);
    }
    if touch || scene.typing {
        return if scene.pressed { art + &ring(scene.pointer, 21.0, 1.0) } else { art };
    }
    let (Point { x, y }, size) = (scene.pointer, if scene.pressed { 1.05 } else { 1.25 });
    art + &format!(
        r##"<g transform="translate({x} {y}) scale({size})" stroke-linejoin="round">
        <path d="{ARROW}" transform="translate(.3 1.3)" fill="none" stroke="#00000014" stroke-width="6"/>
        <path d="{ARROW}" transform="translate(.3 1)" fill="none" stroke="#00000024" stroke-width="4"/>
        <path d="{ARROW}" fill="#111218" stroke="#fff" stroke-width="2.8" paint-order="stroke"/></g>"##
    )
}

/// Grey with a white edge, which shows on light and dark pages and on any brand's colour.
fn ring(Point { x, y }: Point, radius: f64, opacity: f64) -> String {
    format!(
        r##"<g transform="translate({x} {y})" fill-opacity="{opacity}" stroke-opacity="{opacity}">
        <circle r="{}" fill="#565c7850"/><circle r="{radius}" fill="none" stroke="#ffffffe0" stroke-width="2"/></g>"##,
        radius + 2.0
    )
}
