//! History, and the tabs and popups of a case.

use serde_json::json;

use crate::browser::cdp::{BROWSER, Fields};
use crate::browser::display;
use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;

impl Play<'_> {
    /// `by` is -1 for back, and 1 for forward.
    pub async fn go_through_history(&mut self, by: i64) -> Result<(), Halt> {
        let history = self.call("Page.getNavigationHistory", json!({})).await?;
        let index = usize::try_from(history["currentIndex"].as_i64().unwrap_or_default() + by);
        let entry = index.ok().and_then(|index| history["entries"].get(index));
        let way = if by < 0 { "before" } else { "after" };
        let entry = entry.ok_or_else(|| Halt::step(format!("the tab's history has no page {way} this one")))?;
        self.tick().await?;
        self.navigate(|play| Some(play.send("Page.navigateToHistoryEntry", json!({"entryId": entry["id"]})))).await
    }

    pub async fn new_tab(&mut self, path: &str) -> Result<(), Halt> {
        let context = self.observer.scene().context.clone();
        // In a window of its own, a tab does not stop the others from drawing.
        let mut params = json!({"url": "about:blank", "browserContextId": context, "newWindow": true});
        if display::can_draw_on_demand(&self.stage.browser) {
            params["enableBeginFrameControl"] = true.into();
        }
        let made = self.in_time(self.cdp.call(BROWSER, "Target.createTarget", params)).await??;
        self.settle(Settle::default()).await?;
        let session =
            self.observer.scene().targets.iter().find(|it| it.1.id == made.text("targetId")).map(|it| it.0.clone());
        self.go_on_in(session.ok_or_else(|| Halt::step("the browser did not open a tab"))?).await?;
        self.has_opened = false;
        self.open(path).await
    }

    pub async fn switch_tab(&mut self, index: usize) -> Result<(), Halt> {
        let mut patience = self.patience(None);
        loop {
            let mut tabs: Vec<_> = self.observer.scene().tabs().cloned().collect();
            if index < tabs.len() {
                return self.go_on_in(tabs.swap_remove(index)).await;
            }
            if !self.wait(&mut patience).await? {
                return Err(
                    patience.exhausted(&format!("there is no tab {index} among {}, counted from 0", tabs.len()))
                );
            }
            self.settle(Settle::default()).await?;
        }
    }

    pub async fn close_tab(&mut self) -> Result<(), Halt> {
        let tabs: Vec<_> = self.observer.scene().tabs().cloned().collect();
        let at = tabs.iter().position(|tab| *tab == self.tab).ok_or_else(|| Halt::step("the tab has closed"))?;
        let next = tabs.get(at.checked_sub(1).unwrap_or(1)).ok_or_else(|| Halt::step("this is the only tab"))?;
        let mut activity = self.journal.activity();
        let id = self.observer.scene().targets[&self.tab].id.clone();
        self.cdp.call(BROWSER, "Target.closeTarget", json!({"targetId": id}));
        let closed = async {
            while self.observer.scene().targets.contains_key(&self.tab) {
                activity.changed().await.ok();
            }
        };
        self.in_time(closed).await?;
        self.go_on_in(next.clone()).await
    }

    async fn go_on_in(&mut self, tab: String) -> Result<(), Halt> {
        self.tab = tab;
        self.call("Page.bringToFront", json!({})).await?;
        self.settle_after_action().await
    }
}
