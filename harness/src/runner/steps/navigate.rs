//! `open` and `reload`. They end when the page is idle, which may be before or long after `load`.

use futures::FutureExt;
use serde_json::json;

use crate::browser::cdp::Pending;
use crate::runner::play::{Halt, Play};
use crate::server::ORIGIN;

impl Play<'_> {
    pub async fn open(&mut self, path: &str) -> Result<(), Halt> {
        let url = self.url_of(path);
        if std::mem::replace(&mut self.has_opened, true) {
            return self.navigate(|play| Some(play.send("Page.navigate", json!({"url": url})))).await;
        }
        // The empty page gives up its place, so that history begins with the app as it does in a new tab.
        self.navigate(|play| {
            play.main_realm()?.call(play.cdp, "replacePage", &json!(url));
            None
        })
        .await
    }

    pub async fn reload(&mut self) -> Result<(), Halt> {
        self.navigate(|play| Some(play.send("Page.reload", json!({})))).await
    }

    /// A path is under the client's base, whether or not it says so.
    pub fn url_of(&self, path: &str) -> String {
        let base = &self.stage.project.clients[&self.case.client].base;
        if path.starts_with("http://") || path.starts_with("https://") {
            return path.to_owned();
        }
        format!("{ORIGIN}{base}{}", path.strip_prefix(base).unwrap_or(path.trim_start_matches('/')))
    }

    /// Settles on whatever `start` brings about. Its reply is not awaited: the session may hold the document back.
    pub async fn navigate(&mut self, start: impl FnOnce(&Self) -> Option<Pending>) -> Result<(), Halt> {
        let frame = {
            let scene = &mut *self.observer.scene();
            let frame = scene.targets.get(&self.tab).ok_or_else(|| Halt::step("the tab has closed"))?.id.clone();
            scene.loads.expect_navigation(&frame);
            scene.refresh_start_scripts(self.cdp);
            frame
        };
        let reply = start(self);
        let settle_before = self.phases.settle;
        self.settle_after_action().await?;
        self.phases.load += std::mem::replace(&mut self.phases.settle, settle_before) - settle_before;

        reply.and_then(FutureExt::now_or_never).transpose()?;
        match self.observer.scene().loads.unreachable.remove(&frame) {
            Some(error) => Err(Halt::step(format!("the page did not load: {error}"))),
            None => Ok(()),
        }
    }
}
