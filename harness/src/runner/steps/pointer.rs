//! `click`: a mouse click, or a tap on a touch device.

use serde_json::json;

use super::aim::Purpose;
use crate::outcome::Point;
use crate::runner::play::{Halt, Play};
use crate::scenario::input::Click;

impl Play<'_> {
    pub async fn click(&mut self, click: &Click) -> Result<(), Halt> {
        let point = self.aim(&click.locator(), Purpose::Point, click.wait).await?;
        self.observer.scene().touched.pointer = true;
        match self.case.device.touch {
            true => self.tap_at(point).await?,
            false => self.click_at(point).await?,
        }
        self.settle_after_action().await
    }

    async fn click_at(&mut self, Point { x, y }: Point) -> Result<(), Halt> {
        let events = [
            json!({"type": "mouseMoved", "x": x, "y": y}),
            json!({"type": "mousePressed", "x": x, "y": y, "button": "left", "buttons": 1, "clickCount": 1}),
            json!({"type": "mouseReleased", "x": x, "y": y, "button": "left", "buttons": 0, "clickCount": 1}),
        ];
        self.deliver(events.map(|event| self.send("Input.dispatchMouseEvent", event))).await
    }

    async fn tap_at(&mut self, point: Point) -> Result<(), Halt> {
        // Steps follow each other within milliseconds, which the browser would take for a double tap.
        let timestamp = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() + self.actions as f64;
        let events = [
            json!({"type": "touchStart", "touchPoints": [point], "timestamp": timestamp}),
            json!({"type": "touchEnd", "touchPoints": [], "timestamp": timestamp}),
        ];
        self.deliver(events.map(|event| self.send("Input.dispatchTouchEvent", event))).await
    }
}
