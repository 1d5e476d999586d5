//! Keys and chords, on a US keyboard.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::source::suggest;

/// Modifiers and a last key, joined by `+`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Chord(#[schemars(with = "String")] pub Vec<Key>);

#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    /// `KeyboardEvent.key`, and its value under Shift.
    pub key: String,
    pub shifted: String,
    pub code: String,
    pub key_code: u32,
}

/// `Shift`, `Control`, `Alt` or `Meta`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Modifier(#[schemars(with = "String")] pub Key);

impl TryFrom<String> for Modifier {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let key = Some(Key::named(&name)?).filter(|key| key.modifier() != 0);
        key.map(Self).ok_or_else(|| format!("`{name}` is not one of Shift, Control, Alt and Meta"))
    }
}

pub const ALT: u32 = 1;
pub const CONTROL: u32 = 2;
pub const META: u32 = 4;
pub const SHIFT: u32 = 8;

#[rustfmt::skip]
const NAMED: [(&str, u32); 20] = [
    ("Backspace", 8), ("Tab", 9), ("Enter", 13), ("Shift", 16), ("Control", 17), ("Alt", 18), ("CapsLock", 20),
    ("Escape", 27), ("PageUp", 33), ("PageDown", 34), ("End", 35), ("Home", 36), ("ArrowLeft", 37), ("ArrowUp", 38),
    ("ArrowRight", 39), ("ArrowDown", 40), ("Insert", 45), ("Delete", 46), ("Meta", 91), ("ContextMenu", 93),
];

#[rustfmt::skip]
const PUNCTUATION: [(char, char, &str, u32); 12] = [
    (' ', ' ', "Space", 32), (';', ':', "Semicolon", 186), ('=', '+', "Equal", 187), (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189), ('.', '>', "Period", 190), ('/', '?', "Slash", 191), ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219), ('\\', '|', "Backslash", 220), (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

impl Key {
    pub fn named(name: &str) -> Result<Self, String> {
        let name = match name {
            "Ctrl" => "Control",
            "Cmd" | "Command" => "Meta",
            "ControlOrMeta" if cfg!(target_os = "macos") => "Meta",
            "ControlOrMeta" => "Control",
            "Esc" => "Escape",
            "Space" => " ",
            other => other,
        };
        if let Ok(character) = name.parse() {
            return Ok(Self::typing(character));
        }
        let function = name.strip_prefix('F').and_then(|n| n.parse().ok()).filter(|n| (1..=24).contains(n));
        let named = NAMED.iter().find(|(known, _)| *known == name).map(|(_, key_code)| *key_code);
        let key_code = named.or(function.map(|n: u32| 111 + n)).ok_or_else(|| {
            format!("`{name}` is not a key; {}", suggest(name, NAMED.iter().map(|(name, _)| *name).chain(["Space"])))
        })?;
        let mut key = Self { key: name.into(), shifted: name.into(), code: name.into(), key_code };
        if key.modifier() != 0 {
            key.code += "Left";
        }
        Ok(key)
    }

    /// The chord that a typist would use.
    pub fn to_type(character: char) -> Vec<Self> {
        let named = |name| Self::named(name).expect("the name is in the table");
        let key = match character {
            '\n' => return vec![named("Enter")],
            '\t' => return vec![named("Tab")],
            _ => Self::typing(character),
        };
        let needs_shift = key.key == key.shifted && !key.code.is_empty() && character != ' ';
        needs_shift.then(|| named("Shift")).into_iter().chain([key]).collect()
    }

    /// The key that types a character.
    pub fn typing(character: char) -> Self {
        let digits =
            ('0'..='9').zip(")!@#$%^&*(".chars()).map(|(d, shifted)| (d, shifted, format!("Digit{d}"), d as u32));
        let letters =
            ('a'..='z').zip('A'..='Z').map(|(lower, upper)| (lower, upper, format!("Key{upper}"), upper as u32));
        let marks = PUNCTUATION.into_iter().map(|(plain, shifted, code, number)| (plain, shifted, code.into(), number));
        let (_, shifted, code, key_code) = (letters.chain(digits).chain(marks))
            .find(|(plain, shifted, ..)| character == *plain || character == *shifted)
            .unwrap_or((character, character, String::new(), 0));
        Self { key: character.into(), shifted: shifted.into(), code, key_code }
    }

    /// The bit that this key sets in the protocol's `modifiers`.
    pub fn modifier(&self) -> u32 {
        match self.key.as_str() {
            "Alt" => ALT,
            "Control" => CONTROL,
            "Meta" => META,
            "Shift" => SHIFT,
            _ => 0,
        }
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // The last character is always part of the last key, so that `Control++` works.
        let last_character = text.char_indices().next_back().map_or(0, |(at, _)| at);
        let (modifiers, last) = text.split_at(text[..last_character].rfind('+').map_or(0, |plus| plus + 1));
        modifiers.split_terminator('+').chain([last]).map(Key::named).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn codes(chord: &str) -> Result<Vec<String>, String> {
        Ok(Chord::try_from(chord.to_owned())?.0.into_iter().map(|key| key.code).collect())
    }

    #[test]
    fn chords_split_at_plus() {
        assert_eq!(codes("Control+Shift+k").unwrap(), ["ControlLeft", "ShiftLeft", "KeyK"]);
        assert_eq!(codes("Ctrl++").unwrap(), ["ControlLeft", "Equal"]);
        assert_eq!(codes("+").unwrap(), ["Equal"]);
        assert_eq!(codes("F12").unwrap(), ["F12"]);
        assert_eq!(codes("enter").unwrap_err(), "`enter` is not a key; did you mean `Enter`?");
        assert!(codes("").is_err() && codes("Control+").is_err());
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_is_refused_or_reads_back(text in "(Control|Shift|Space|F|[+ a1é😀]){0,6}") {
            if let Ok(chord) = Chord::try_from(text) {
                let names: Vec<_> = chord.0.iter().map(|key| key.key.as_str()).collect();
                prop_assert_eq!(Chord::try_from(names.join("+")), Ok(chord));
            }
        }
    }
}
