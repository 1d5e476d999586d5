//! The picture of a failure. Nothing that goes wrong here changes the failure itself.

use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::json;

use super::play::Play;
use crate::browser::cdp::Fields;
use crate::outcome::FailureKind;

const CAPTURE_LIMIT: Duration = Duration::from_secs(5);

impl Play<'_> {
    pub async fn capture_failure(&mut self, kind: FailureKind) {
        let started = Instant::now();
        match tokio::time::timeout(CAPTURE_LIMIT, self.last_picture(kind)).await {
            Ok(Ok(png)) => drop(self.attachments.insert("failure.png".into(), png)),
            Ok(Err(error)) => self.notes.push(format!("no screenshot: {error}")),
            Err(_) => self.notes.push(format!("no screenshot: the page did not draw in {} s", CAPTURE_LIMIT.as_secs())),
        }
        self.phases.capture += started.elapsed().as_secs_f64() * 1000.0;
    }

    async fn last_picture(&self, kind: FailureKind) -> anyhow::Result<Vec<u8>> {
        anyhow::ensure!(self.main_realm().is_some(), "the page is gone");
        if kind == FailureKind::Timeout {
            // A page in an endless loop draws nothing until the loop is broken.
            self.send("Emulation.setScriptExecutionDisabled", json!({"value": true}));
            self.send("Runtime.terminateExecution", json!({}));
        }
        self.send("Page.bringToFront", json!({}));
        let shot = self.send("Page.captureScreenshot", json!({"optimizeForSpeed": true})).await?;
        self.draw_outlines(BASE64_STANDARD.decode(shot.text("data"))?).await
    }
}
