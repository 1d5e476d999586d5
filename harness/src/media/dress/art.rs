//! Vector drawings, written as SVG fragments, and the font that their text is set in.

use std::sync::LazyLock;

use anyhow::Result;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, FontdbResolver, fontdb};

use super::paint::Rounded;

pub struct Art(usvg::Tree);

impl Art {
    pub fn parse(fragment: &str) -> Result<Self> {
        static FONTS: LazyLock<Fonts> = LazyLock::new(|| Fonts { system: FontdbResolver::new(plain_system_fonts) });
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">{fragment}</svg>"#);
        let resolvers = usvg::Resolvers { font: &*FONTS, ..Default::default() };
        Ok(Self(usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers)?))
    }

    pub fn draw(&self, canvas: &mut Pixmap, transform: Transform) {
        resvg::render(&self.0, transform, &mut canvas.as_mut());
    }
}

/// One line of text.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub text: &'a str,
    pub size: f32,
    pub weight: u16,
    pub color: &'a str,
}

impl Label<'_> {
    pub fn centred(&self, x: f32, y: f32) -> String {
        let Self { size, weight, color, .. } = self;
        let baseline = y + size * 0.36;
        let text = self.text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ");
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!(
            r#"<text x="{x}" y="{baseline}" font-size="{size}" font-weight="{weight}" fill="{color}" text-anchor="middle">{text}</text>"#
        )
    }

    pub fn width(&self) -> Result<f32> {
        Ok(Art::parse(&self.centred(0.0, 0.0))?.0.root().bounding_box().map_or(0.0, |bounds| bounds.width()))
    }

    /// Breaks the text between words into lines no wider than `width`, as far as that can be done.
    pub fn wrapped(&self, width: f32) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for paragraph in self.text.lines() {
            let mut line = String::new();
            for word in paragraph.split_whitespace() {
                let longer = format!("{line} {word}");
                if line.is_empty() || (Label { text: &longer, ..*self }).width()? <= width {
                    line = longer.trim_start().to_owned();
                } else {
                    lines.push(std::mem::replace(&mut line, word.to_owned()));
                }
            }
            lines.push(line);
        }
        Ok(lines)
    }
}

/// The part of `screen` within `height` of its top edge, or of its bottom edge when negative.
pub fn cap(screen: Rounded, height: f32, color: &str) -> String {
    let Rounded { x, width, radius: r, .. } = screen;
    let (edge, sign) = if height < 0.0 { (screen.y + screen.height, -1.0) } else { (screen.y, 1.0) };
    // A cap lower than the corner's radius ends part of the way round it.
    let rise = height.abs().min(r);
    let indent = r - (r * r - (r - rise).powi(2)).sqrt();
    let (left, right, sweep) = (x + indent, x + width - indent, u8::from(sign > 0.0));
    let (end, turn) = (edge + height, edge + sign * rise);
    format!(
        r#"<path fill="{color}" d="M{left} {end}V{turn}A{r} {r} 0 0 {sweep} {} {edge}H{}A{r} {r} 0 0 {sweep} {right} {turn}V{end}z"/>"#,
        x + r,
        x + width - r
    )
}

/// Inter is built in, so pictures are the same on every machine. Only what it lacks comes from the system.
struct Fonts {
    system: FontdbResolver,
}

/// Those that sit well beside Inter.
fn plain_system_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    let is_plain = |face: &fontdb::FaceInfo| {
        (face.style, face.weight) == (fontdb::Style::Normal, fontdb::Weight::NORMAL)
            && !face.post_script_name.contains("Serif")
            && !face.post_script_name.contains("Mono")
    };
    let others: Vec<_> = fonts.faces().filter(|face| !is_plain(face)).map(|face| face.id).collect();
    others.into_iter().for_each(|id| fonts.remove_face(id));
    fonts
}

const INTER: FontKey = FontKey(u64::MAX);

impl FontResolver for Fonts {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(INTER)
    }

    fn select_fallback(&self, c: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        // The system's resolver wants one of its own faces to match the style against.
        self.system.select_fallback(c, font, &[&[FontKey(0)], used].concat())
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if key == INTER { Some(FontData::new(damascene_fonts_inter::INTER_VARIABLE, 0)) } else { self.system.load(key) }
    }
}
