//! `still`: a plain capture for `backlot media` to dress.

use serde_json::Value;

use super::purpose::{Capture, Kinds, Purpose};
use super::secrets::find_secret;
use super::shutter::{Caret, Framing};
use crate::picture::{Screen, Shot};
use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;
use crate::scenario::Allow;
use crate::scenario::capture::{Area, Still};

impl Play<'_> {
    /// Waits and scrolls alike whatever the run is for, so that later steps find the same page.
    pub async fn still(&mut self, still: &Still) -> Result<(), Halt> {
        for locator in still.highlight.iter() {
            self.only_box(locator, false, still.wait).await?;
        }
        let framing = self.compose(still.area(), still.wait).await?;
        if !matches!(self.stage.options.purpose, Purpose::Media { kinds: Kinds { stills: true, .. }, .. }) {
            return Ok(());
        }
        self.refuse_secrets_in(still.caption.iter().chain(&still.address))?;
        let highlights = self.boxes_of(&still.highlight, framing, 1.0).await?;
        let mut shot = self.shot(framing, still.scale(), Caret::Hidden).await?;
        if let Area::Element { .. } = still.area() {
            shot.screen.insets = [0.0; 4];
        }
        self.hand_over(Capture::Still(Box::new(still.clone()), Shot { highlights, ..shot }));
        self.settle(Settle::default()).await.map(drop)
    }

    /// A picture that may be published.
    pub(super) async fn shot(&mut self, framing: Framing, scale: f64, caret: Caret) -> Result<Shot, Halt> {
        let png = self.shoot(framing, scale, caret).await?;
        let texts = self.ask_every_frame("shownText", &Value::Null).await?;
        self.refuse_secrets_in(texts.iter().filter_map(Value::as_str))?;
        let (title, time) =
            serde_json::from_value(self.call_page("titleAndTime", &Value::Null).await?).unwrap_or_default();
        let device = self.device();
        let android = device.user_agent.as_ref().is_some_and(|agent| agent.contains("Android"));
        let area = device.safe_area;
        let insets = [area.top, area.right, area.bottom, area.left].map(|inset| inset as f32);
        let keyboard = self.stand.keyboard.map_or(0.0, |keyboard| keyboard.height as f32);
        let keyboard_resizes = self.stand.keyboard.is_some_and(|it| it.resizes == crate::device::Resizes::Layout);
        let screen = Screen {
            scale: scale as f32,
            touch: device.touch,
            android,
            insets,
            title,
            time,
            keyboard,
            keyboard_resizes,
        };
        Ok(Shot { png, screen, highlights: Vec::new() })
    }

    pub(super) fn refuse_secrets_in(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Halt> {
        let allowances = self.case.settings.allow.iter();
        let allowed: Vec<_> =
            allowances.filter_map(|it| if let Allow::Secret(text) = it { Some(&**text) } else { None }).collect();
        match texts.into_iter().find_map(|text| find_secret(text.as_ref(), &allowed)) {
            None => Ok(()),
            Some(secret) => Err(Halt::step(format!(
                "the picture could show {secret}\nif that is fictional, add `allow: [{{secret: THE WHOLE TEXT}}]` to the scenario"
            ))),
        }
    }

    pub(super) fn hand_over(&self, capture: Capture) {
        if let Purpose::Media { sink, .. } = &self.stage.options.purpose {
            // With nobody left to take it, the command is ending anyway.
            sink.send((self.case.id.clone(), capture)).ok();
        }
    }
}
