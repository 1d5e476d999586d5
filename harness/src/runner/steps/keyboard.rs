//! `fill` and `press`.

use serde_json::json;

use super::aim::Purpose;
use crate::browser::cdp::Pending;
use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;
use crate::scenario::input::{Fill, Press};
use crate::scenario::keys::{Key, SHIFT};

/// The browser itself scrolls for these, which the page only learns of in the next frame.
const SCROLLING_KEYS: [&str; 8] = ["PageUp", "PageDown", "Home", "End", "ArrowUp", "ArrowDown", " ", "Tab"];

impl Play<'_> {
    pub async fn fill(&mut self, fill: &Fill) -> Result<(), Halt> {
        self.aim(&fill.locator(), Purpose::Edit, fill.wait).await?;
        if self.call_page("prepareFill", &json!(fill.with)).await? == true && !self.type_for_film(&fill.with).await? {
            let events = match fill.with.is_empty() {
                true => self.chord(&[Key::named("Delete").map_err(Halt::step)?]),
                false => vec![self.send("Input.insertText", json!({"text": fill.with}))],
            };
            self.deliver(events).await?;
        }
        self.settle_after_action().await
    }

    pub async fn press(&mut self, press: &Press) -> Result<(), Halt> {
        self.beat().await?;
        let locator = press.locator();
        if locator.is_given() {
            self.aim(&locator, Purpose::Focus, press.wait).await?;
            self.call_page("focus", &json!(null)).await?;
        } else {
            self.tick().await?;
            self.settle(Settle::default()).await?;
        }
        let keys = &press.key.0;
        self.deliver(self.chord(keys)).await?;
        let draw = keys.iter().any(|key| SCROLLING_KEYS.contains(&&*key.key));
        self.settle(Settle { after_action: true, draw, question: None }).await.map(drop)
    }

    /// Presses keys in order, and lets go in reverse.
    fn chord(&self, keys: &[Key]) -> Vec<Pending> {
        let modifiers = |held: &[Key]| held.iter().fold(0, |bits, key| bits | key.modifier());
        let down = (0..keys.len()).map(|at| self.key_event(&keys[at], true, modifiers(&keys[..=at])));
        let up = (0..keys.len()).rev().map(|at| self.key_event(&keys[at], false, modifiers(&keys[..at])));
        down.chain(up).collect()
    }

    fn key_event(&self, key: &Key, down: bool, modifiers: u32) -> Pending {
        let name = if modifiers & SHIFT == 0 { &key.key } else { &key.shifted };
        let text = match name.as_str() {
            _ if !down || modifiers & !SHIFT != 0 => "",
            "Enter" => "\r",
            character if character.chars().count() == 1 => character,
            _ => "",
        };
        let kind = match (down, text) {
            (false, _) => "keyUp",
            (true, "") => "rawKeyDown",
            (true, _) => "keyDown",
        };
        let event = json!({
            "type": kind, "key": name, "code": key.code, "windowsVirtualKeyCode": key.key_code, "text": text,
            "modifiers": modifiers, "location": u8::from(key.modifier() != 0),
        });
        self.send("Input.dispatchKeyEvent", event)
    }
}
