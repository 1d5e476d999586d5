//! Keys and text.

use backlot_transport::spec::Duration;
use backlot_transport::wire::Millis;
use serde_json::{Value, json};

use super::aim::Purpose;
use crate::browser::cdp::Pending;
use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;
use crate::scenario::Action;
use crate::scenario::input::{Compose, Fill, Paste, Press, Type};
use crate::scenario::keys::{Chord, Key, META, SHIFT};
use crate::scenario::locator::Locator;

/// The browser itself scrolls for these, which the page only learns of in the next frame.
const SCROLLING_KEYS: [&str; 8] = ["PageUp", "PageDown", "Home", "End", "ArrowUp", "ArrowDown", " ", "Tab"];
const REPEAT_AFTER: Millis = 500;
const REPEAT_EVERY: Millis = 33;
/// On macOS these are the menu's to carry out, and the protocol has no menu.
const MENU_COMMANDS: [(&str, &str); 5] =
    [("a", "selectAll"), ("c", "copy"), ("v", "paste"), ("x", "cut"), ("z", "undo")];

#[derive(Clone, Copy, PartialEq)]
enum Stroke {
    Down,
    Repeat,
    Up,
}

impl Play<'_> {
    pub async fn fill(&mut self, fill: &Fill) -> Result<(), Halt> {
        self.aim(&fill.locator(), Purpose::Edit, fill.wait).await?;
        if self.call_aimed("prepareFill", &json!(fill.with)).await? == true && !self.type_for_film(&fill.with).await? {
            let events = match fill.with.is_empty() {
                true => self.chord(&[Key::named("Delete").map_err(Halt::step)?]),
                false => vec![self.send("Input.insertText", json!({"text": fill.with}))],
            };
            self.deliver(events).await?;
        }
        self.settle_after_action().await
    }

    /// Without a locator the focus stays where it is.
    pub async fn focus(&mut self, locator: &Locator, wait: Option<Duration>) -> Result<(), Halt> {
        self.beat().await?;
        if locator.is_given() {
            self.aim(locator, Purpose::Focus, wait).await?;
            self.call_aimed("focus", &Value::Null).await?;
            self.settle_after_action().await
        } else {
            self.tick().await?;
            self.settle(Settle::default()).await.map(drop)
        }
    }

    pub async fn press(&mut self, press: &Press) -> Result<(), Halt> {
        self.focus(&press.locator(), press.wait).await?;
        let keys = &press.key.0;
        if let Some(span) = press.span {
            return self.hold_keys(keys, span.0).await;
        }
        let mut composition = self.open_composition().filter(|_| keys.len() == 1 && keys[0].key == "Enter");
        for pressed in 0..press.times.unwrap_or(1) {
            self.advance((pressed > 0).into()).await?;
            if let Some(text) = composition.take() {
                self.commit_with_enter(&text).await?;
                continue;
            }
            let events = self.chord(keys);
            self.strike(keys, events).await?;
        }
        Ok(())
    }

    async fn hold_keys(&mut self, keys: &[Key], span: Millis) -> Result<(), Halt> {
        self.key_down(keys).await?;
        let mut held = 0;
        if let Some(last) = keys.last().filter(|key| key.modifier() == 0) {
            for due in (REPEAT_AFTER..span).step_by(REPEAT_EVERY as usize) {
                self.advance(due - std::mem::replace(&mut held, due)).await?;
                self.strike(keys, vec![self.key_event(last, Stroke::Repeat)]).await?;
            }
        }
        self.advance(span - held).await?;
        self.key_up(keys).await
    }

    pub async fn key_down(&mut self, keys: &[Key]) -> Result<(), Halt> {
        if let Some(key) = keys.iter().find(|key| self.stand.held_keys.contains(key)) {
            return Err(Halt::step(format!("`{}` is down already", key.key)));
        }
        let events = keys.iter().map(|key| self.stroke(key, Stroke::Down)).collect();
        self.strike(keys, events).await
    }

    pub async fn key_up(&mut self, keys: &[Key]) -> Result<(), Halt> {
        if let Some(key) = keys.iter().find(|key| !self.stand.held_keys.contains(key)) {
            return Err(Halt::step(format!("`{}` is not down", key.key)));
        }
        let events = keys.iter().rev().map(|key| self.stroke(key, Stroke::Up)).collect();
        self.strike(&[], events).await
    }

    pub async fn type_keys(&mut self, typing: &Type) -> Result<(), Halt> {
        self.focus(&typing.locator(), typing.wait).await?;
        for (at, character) in typing.with.char_indices() {
            let delay = typing.delay.map(|delay| delay.0).or_else(|| self.filmed_key_time(character)).unwrap_or(1);
            self.advance(if at == 0 { 0 } else { delay }).await?;
            // Each key is an action, with frames of its own to run.
            self.actions += 1;
            let keys = Key::to_type(character);
            let events = self.chord(&keys);
            self.strike(&[], events).await?;
        }
        Ok(())
    }

    pub async fn compose_text(&mut self, compose: &Compose) -> Result<(), Halt> {
        self.focus(&compose.locator(), compose.wait).await?;
        let process = |kind| json!({"type": kind, "key": "Process", "windowsVirtualKeyCode": 229});
        for text in compose.with.iter() {
            let end = text.encode_utf16().count();
            let events = vec![
                self.send("Input.dispatchKeyEvent", process("rawKeyDown")),
                self.send("Input.imeSetComposition", json!({"text": text, "selectionStart": end, "selectionEnd": end})),
                self.send("Input.dispatchKeyEvent", process("keyUp")),
            ];
            self.strike(&[], events).await?;
            self.advance(1).await?;
        }
        match compose.with.last().filter(|text| !text.is_empty() && compose.commit != Some(false)) {
            Some(text) => self.strike(&[], vec![self.send("Input.insertText", json!({"text": text}))]).await,
            None => Ok(()),
        }
    }

    /// The text that a `compose` step left uncommitted, if only checks and waits have come since.
    fn open_composition(&self) -> Option<String> {
        let mut earlier = self.case.steps[..self.records.len() - 1].iter().rev().map(|step| &step.action);
        match earlier.find(|action| !matches!(action, Action::Expect(_) | Action::Advance(_)))? {
            Action::Compose(compose) if compose.commit == Some(false) => {
                compose.with.last().filter(|text| !text.is_empty()).cloned()
            }
            _ => None,
        }
    }

    /// An input method keeps this Enter to itself: the page sees the key, but it types no line and submits no form.
    async fn commit_with_enter(&mut self, text: &str) -> Result<(), Halt> {
        let enter = |kind, code| json!({"type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": code});
        let events = vec![
            self.send("Input.dispatchKeyEvent", enter("rawKeyDown", 229)),
            self.send("Input.insertText", json!({"text": text})),
            self.send("Input.dispatchKeyEvent", enter("keyUp", 13)),
        ];
        self.strike(&[], events).await
    }

    pub async fn paste(&mut self, paste: &Paste) -> Result<(), Halt> {
        self.focus(&paste.locator(), paste.wait).await?;
        if paste.with.is_some() || paste.html.is_some() {
            self.write_clipboard(paste.with.as_deref(), paste.html.as_deref()).await?;
        }
        let events = self.chord(&Chord::try_from("ControlOrMeta+v".to_owned()).map_err(Halt::step)?.0);
        self.strike(&[], events).await
    }

    async fn strike(&mut self, pressed: &[Key], events: Vec<Pending>) -> Result<(), Halt> {
        self.deliver(events).await?;
        let draw = pressed.iter().any(|key| SCROLLING_KEYS.contains(&&*key.key));
        self.settle(Settle { after_action: true, draw, ..Settle::default() }).await.map(drop)
    }

    /// Presses keys in order, and lets go in reverse. Those that are held stay down.
    pub fn chord(&mut self, keys: &[Key]) -> Vec<Pending> {
        let keys: Vec<_> = keys.iter().filter(|key| !self.stand.held_keys.contains(key)).collect();
        let strokes = keys.iter().map(|key| (key, Stroke::Down)).chain(keys.iter().rev().map(|key| (key, Stroke::Up)));
        strokes.map(|(key, stroke)| self.stroke(key, stroke)).collect()
    }

    /// The protocol's `modifiers` for the keys that are down.
    pub fn modifiers(&self) -> u32 {
        self.stand.held_keys.iter().fold(0, |bits, key| bits | key.modifier())
    }

    fn stroke(&mut self, key: &Key, stroke: Stroke) -> Pending {
        self.stand.held_keys.retain(|held| held != key);
        self.stand.held_keys.extend((stroke != Stroke::Up).then(|| key.clone()));
        self.key_event(key, stroke)
    }

    fn key_event(&self, key: &Key, stroke: Stroke) -> Pending {
        let (down, modifiers) = (stroke != Stroke::Up, self.modifiers());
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
        let asks_menu = cfg!(target_os = "macos") && down && modifiers == META;
        let commands: Vec<_> = MENU_COMMANDS.iter().filter(|it| asks_menu && it.0 == name).map(|it| it.1).collect();
        let event = json!({
            "type": kind, "key": name, "code": key.code, "windowsVirtualKeyCode": key.key_code, "text": text,
            "modifiers": modifiers, "location": u8::from(key.modifier() != 0), "autoRepeat": stroke == Stroke::Repeat,
            "commands": commands,
        });
        self.send("Input.dispatchKeyEvent", event)
    }
}
