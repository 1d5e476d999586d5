//! Steps that change what surrounds the page: `resize`, `rotate`, `keyboard`, `visibility`, `style` and `cdp`.

use backlot_transport::is_subset;
use serde_json::{Map, Value, json};

use super::always::Watch;
use super::expect::shorten;
use super::stand::Tabs;
use crate::browser::cdp::BROWSER;
use crate::device::{CustomKeyboard, Device, Insets, Keyboard, Pointer, Resizes};
use crate::runner::emulation;
use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;
use crate::scenario::Step;
use crate::scenario::setting::{Command, Orientation, Size, Style, Visibility};

impl Play<'_> {
    /// The case's device as it is now.
    pub fn device(&self) -> &Device {
        self.stand.device.as_ref().unwrap_or(&self.case.device)
    }

    /// A keyboard covers the home indicator.
    pub fn insets(&self) -> Insets {
        let insets = self.device().safe_area;
        if self.keyboard_height(Resizes::Layout) > 0 { Insets { bottom: 0, ..insets } } else { insets }
    }

    fn keyboard_height(&self, resizes: Resizes) -> u32 {
        self.stand.keyboard.filter(|keyboard| keyboard.resizes == resizes).map_or(0, |keyboard| keyboard.height)
    }

    pub async fn resize(&mut self, Size { width, height }: Size) -> Result<(), Halt> {
        self.change_screen(Device { width, height, ..self.device().clone() }, self.stand.keyboard).await
    }

    pub async fn rotate(&mut self, orientation: Orientation) -> Result<(), Halt> {
        let (now, first) = (self.device(), &self.case.device);
        let device = match now.is_landscape() == (orientation == Orientation::Landscape) {
            true => now.clone(),
            false if (now.height, now.width) == (first.width, first.height) => first.clone(),
            false => now.turned(),
        };
        self.change_screen(device, None).await
    }

    pub async fn show_keyboard(&mut self, keyboard: Option<CustomKeyboard>) -> Result<(), Halt> {
        let device = self.device().clone();
        let keyboard = keyboard.map(|keyboard| keyboard.over(device.keyboard));
        self.change_screen(device, keyboard).await
    }

    async fn change_screen(&mut self, device: Device, keyboard: Option<Keyboard>) -> Result<(), Halt> {
        if let Some(Keyboard { height, .. }) = keyboard.filter(|keyboard| keyboard.height >= device.height) {
            return Err(Halt::step(format!(
                "a keyboard of {height} px leaves nothing of a screen of {}",
                device.height
            )));
        }
        let covered_before = self.keyboard_height(Resizes::Visual);
        (self.stand.device, self.stand.keyboard) = (Some(device.clone()), keyboard);
        let window = device.height - self.keyboard_height(Resizes::Layout);
        self.emulate(emulation::screen(&Device { safe_area: self.insets(), ..device }, window)).await?;
        let covered = self.keyboard_height(Resizes::Visual);
        if covered != covered_before {
            self.keep_calling("keyboard", "coverWithKeyboard", &covered.to_string(), Tabs::All).await?;
        }
        // Resize events and media query listeners wait for a real frame.
        self.settle(Settle { after_action: true, draw: true, ..Settle::default() }).await.map(drop)
    }

    /// Chromium derives `pointer` and `hover` from touch, and cannot be told a display mode.
    pub async fn force_media(&mut self) -> Result<(), Halt> {
        let Device { touch, pointer, hover, standalone, .. } = self.case.device;
        let hovers = json!(if hover { "hover" } else { "none" });
        let differing = [
            (pointer != Pointer::implied_by(touch), ["pointer", "any-pointer"].as_slice(), json!(pointer)),
            (hover == touch, &["hover", "any-hover"], hovers),
            (standalone, &["display-mode"], json!("standalone")),
        ];
        let features: Map<_, _> = (differing.iter().filter(|feature| feature.0))
            .flat_map(|(_, names, value)| names.iter().map(|name| (name.to_string(), value.clone())))
            .collect();
        if features.is_empty() {
            return Ok(());
        }
        self.keep_calling("media", "forceMedia", &Value::from(features).to_string(), Tabs::All).await
    }

    pub async fn set_visibility(&mut self, visibility: Visibility) -> Result<(), Halt> {
        self.keep_calling("visibility", "setVisibility", &json!(visibility).to_string(), Tabs::Current).await
    }

    pub async fn swap_style(&mut self, style: &Style, step: &Step) -> Result<(), Halt> {
        let index = self.journal.step().unwrap_or_default();
        let mut text =
            style.file.as_ref().map_or(Ok(String::new()), |file| self.read_text(&step.source.sibling(file)))?;
        text.extend(style.text.as_deref());
        let idle = style.instead_of.as_ref().map(|part| format!("no stylesheet of the app has `{part}` in its URL"));
        self.stand.watches.push(Watch { step: index, idle });
        let argument = json!({"step": index, "text": text, "insteadOf": style.instead_of});
        self.keep_calling("style", "swapStyle", &argument.to_string(), Tabs::All).await
    }

    pub async fn send_command(&mut self, Command { method, params, browser, result }: &Command) -> Result<(), Halt> {
        // There is no telling what it changes.
        self.observer.scene().touched.browser = true;
        let session = if *browser { BROWSER } else { &self.tab };
        let reply = self.in_time(self.cdp.call(session, method, params.clone().into())).await??;
        self.journal.log("info", "browser", format!("{method}: {reply}"), Vec::new());
        if let Some(wanted) = result.as_ref().filter(|wanted| !is_subset(wanted, &reply)) {
            let [wanted, reply] = [wanted, &reply].map(|value| shorten(&value.to_string()));
            return Err(Halt::step(format!("expected the reply to hold {wanted}, got {reply}")));
        }
        self.settle(Settle { after_action: true, draw: true, ..Settle::default() }).await.map(drop)
    }
}
