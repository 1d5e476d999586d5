//! Chromium's own performance trace of a case, which DevTools and Perfetto open.

use std::time::Duration;

use serde_json::json;

use crate::browser::cdp::{CdpError, Fields};
use crate::runner::play::{Halt, Play};

const SAVE_LIMIT: Duration = Duration::from_secs(30);
/// Those that the Performance panel reads.
const CATEGORIES: [&str; 9] = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-devtools.timeline.stack",
    "disabled-by-default-v8.cpu_profiler",
    "v8.execute",
    "blink.user_timing",
    "loading",
    "latencyInfo",
];

impl Play<'_> {
    pub(super) fn is_profiled(&self) -> bool {
        self.stage.options.debugging.profile && !self.case.is_replay
    }

    pub async fn start_profile(&self) -> Result<(), Halt> {
        if self.is_profiled() {
            let categories = json!({"includedCategories": CATEGORIES, "excludedCategories": ["*"]});
            self.call("Tracing.start", json!({"transferMode": "ReturnAsStream", "traceConfig": categories})).await?;
        }
        Ok(())
    }

    pub(super) async fn save_profile(&mut self) {
        match tokio::time::timeout(SAVE_LIMIT, self.read_profile()).await {
            Ok(Ok(trace)) => drop(self.attachments.insert("performance.json".into(), trace.into())),
            Ok(Err(error)) => self.notes.push(format!("no performance trace: {error}")),
            Err(_) => self.notes.push("no performance trace: the browser did not hand it over".into()),
        }
    }

    async fn read_profile(&self) -> Result<String, CdpError> {
        let mut activity = self.journal.activity();
        self.send("Tracing.end", json!({})).await?;
        let handle = loop {
            if let Some(handle) = self.observer.scene().profile.take() {
                break handle;
            }
            activity.changed().await.ok();
        };
        let mut trace = String::new();
        loop {
            let chunk = self.send("IO.read", json!({"handle": handle})).await?;
            trace += chunk.text("data");
            if chunk["eof"] == true {
                self.send("IO.close", json!({"handle": handle}));
                return Ok(trace);
            }
        }
    }
}
