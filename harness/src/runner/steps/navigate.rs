//! `open` and `reload`. They end when the page is idle, which may be before or long after `load`.

use futures::FutureExt;
use serde_json::{Value, json};

use crate::browser::cdp::Fields;
use crate::runner::play::{Halt, Play};
use crate::server::ORIGIN;

impl Play<'_> {
    pub async fn open(&mut self, path: &str) -> Result<(), Halt> {
        self.navigate("Page.navigate", json!({"url": self.url_of(path)})).await
    }

    pub async fn reload(&mut self) -> Result<(), Halt> {
        self.navigate("Page.reload", json!({})).await
    }

    /// A path is under the client's base, whether or not it says so.
    pub fn url_of(&self, path: &str) -> String {
        let base = &self.stage.project.clients[&self.case.client].base;
        if path.starts_with("http://") || path.starts_with("https://") {
            return path.to_owned();
        }
        format!("{ORIGIN}{base}{}", path.strip_prefix(base).unwrap_or(path.trim_start_matches('/')))
    }

    pub async fn navigate(&mut self, method: &str, params: Value) -> Result<(), Halt> {
        let reply = {
            let scene = &mut *self.observer.scene();
            let tab = scene.targets.get(&self.tab).ok_or_else(|| Halt::step("the tab has closed"))?;
            scene.loads.expect_navigation(&tab.id);
            scene.refresh_start_scripts(self.cdp);
            self.send(method, params)
        };
        let settle_before = self.phases.settle;
        self.settle_after_action().await?;
        self.phases.load += std::mem::replace(&mut self.phases.settle, settle_before) - settle_before;

        // There is no reply yet if the session holds the document back.
        let reply = reply.now_or_never().transpose()?.unwrap_or_default();
        match reply.text("errorText") {
            // A script that moves on at once aborts the load, and an error status is the session's to send.
            "" | "net::ERR_ABORTED" | "net::ERR_HTTP_RESPONSE_CODE_FAILURE" => Ok(()),
            error => Err(Halt::step(format!("the page did not load: {error}"))),
        }
    }
}
