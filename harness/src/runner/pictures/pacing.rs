//! On a film, input takes the time that a person would. With no film rolling, everything here does nothing.

use backlot_transport::wire::Millis;
use serde_json::{Value, json};

use crate::outcome::Point;
use crate::picture::{Cue, ease};
use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;

/// The time to see what an action did, or is about to do.
const BEAT: Millis = 220;

impl Play<'_> {
    /// Moves the drawn pointer to a target at a hand's pace. The page may have changed by then.
    pub async fn approach(&mut self, to: Point) -> Result<(), Halt> {
        let Some(filming) = &mut self.filming else { return Ok(()) };
        filming.log_input();
        let distance = filming.pointer.replace(to).map_or(500.0, |from| (to.x - from.x).hypot(to.y - from.y));
        let span = travel_time(distance);
        let frames = filming.frames_in(span);
        filming.cue(Cue::Glide { to, frames });
        self.advance(span).await?;
        if !self.case.device.touch {
            self.observer.scene().touched.pointer = true;
            self.deliver([self.send("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": to.x, "y": to.y}))])
                .await?;
            self.settle_after_action().await?;
        }
        self.advance(BEAT / 2).await
    }

    /// A moment's wait before a step that has no pointer move to give it one.
    pub async fn beat(&mut self) -> Result<(), Halt> {
        self.pause(2 * BEAT).await
    }

    /// Types into the focused field at a human pace. False if no film asks for that.
    pub async fn type_for_film(&mut self, text: &str) -> Result<bool, Halt> {
        self.cue(Cue::Press);
        self.cue(Cue::Release);
        if text.is_empty() || self.filming.as_ref().is_none_or(|filming| filming.film.typing() == 0) {
            return Ok(false);
        }
        self.settle_after_action().await?;
        self.advance(BEAT).await?;
        for character in text.chars() {
            let delay = self.filmed_key_time(character).unwrap_or_default();
            self.advance(delay).await?;
            self.actions += 1;
            self.deliver([self.send("Input.insertText", json!({"text": character}))]).await?;
            self.settle_after_action().await?;
        }
        Ok(true)
    }

    /// How long a person takes to reach this key, if a film is rolling.
    pub fn filmed_key_time(&mut self, character: char) -> Option<Millis> {
        let filming = self.filming.as_mut()?;
        filming.cue(Cue::Typing);
        let pace = filming.film.typing();
        let hesitation = if character.is_alphanumeric() { 0 } else { pace / 2 };
        Some((filming.rhythm.u64(pace * 6 / 10..=pace * 13 / 10) + hesitation).max(1))
    }

    pub async fn before_scroll(&self) -> Result<(), Halt> {
        if self.filming.is_some() {
            self.ask_every_frame("noteScrolling", &Value::Null).await?;
        }
        Ok(())
    }

    /// Goes back over the jump made since [`Self::before_scroll`], a frame at a time.
    pub async fn ease_scroll(&mut self) -> Result<(), Halt> {
        let Some(fps) = self.filming.as_ref().map(|filming| filming.film.fps()) else { return Ok(()) };
        let lengths = self.ask_every_frame("measureScrolling", &Value::Null).await?;
        let Some(length) = lengths.iter().filter_map(Value::as_f64).filter(|&it| it > 0.0).reduce(f64::max) else {
            return Ok(());
        };
        let frames = (travel_time(length).min(1200) * u64::from(fps)).div_ceil(1000);
        for frame in 1..=frames {
            self.ask_every_frame("replayScrolling", &json!(ease(frame as f64 / frames as f64))).await?;
            self.actions += 1;
            self.settle(Settle { after_action: true, draw: true, ..Settle::default() }).await?;
            let now = self.journal.now();
            self.advance(self.filming.as_ref().map_or(0, |filming| filming.next_frame_after(now) - now)).await?;
        }
        Ok(())
    }
}

fn travel_time(distance: f64) -> Millis {
    (200.0 + 20.0 * distance.sqrt()) as Millis
}
