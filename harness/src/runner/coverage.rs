//! Asks V8 what a case executed, in its tabs and workers.

use std::time::Duration;

use serde_json::json;

use crate::browser::cdp::{Cdp, Pending};
use crate::executed::{Executed, Script};

const TAKE_LIMIT: Duration = Duration::from_secs(5);
/// A script run at the start. If V8 has forgotten it by the end, the tab has changed process and lost its counts.
const WITNESS: &str = "backlot-coverage-witness";

/// The protocol sessions whose code is being counted.
#[derive(Default)]
pub struct Counting {
    /// Never stopped: code compiled in between would have no counters in its blocks.
    sessions: Vec<String>,
}

impl Counting {
    /// Starts a case from zero in the tab that it opens in.
    pub fn begin(&mut self, cdp: &Cdp, tab: &str) {
        if self.sessions.first().is_some_and(|known| known == tab) {
            cdp.call(tab, "Profiler.takePreciseCoverage", json!({}));
        } else {
            start(cdp, tab);
        }
        cdp.call(tab, "Runtime.evaluate", json!({"expression": format!("//# sourceURL={WITNESS}")}));
        self.sessions = vec![tab.to_owned()];
    }

    /// Counts in a new tab or worker too, if counting has begun.
    pub fn include(&mut self, cdp: &Cdp, session: &str) {
        if self.sessions.is_empty() {
            return;
        }
        // A service worker that starts again has lost its counts, and an empty name is a session that never answers.
        let restarted = self.sessions.iter().any(|known| known == session);
        self.sessions.push(if restarted { String::new() } else { session.to_owned() });
        start(cdp, session);
    }

    pub fn take(&self, cdp: &Cdp) -> impl Future<Output = Executed> + use<> {
        let ask = |session: &String| cdp.call(session, "Profiler.takePreciseCoverage", json!({}));
        let replies: Vec<_> = self.sessions.iter().map(ask).collect();
        async {
            let answers = futures::future::join_all(replies.into_iter().map(scripts)).await;
            let lost = answers.iter().any(Option::is_none);
            let scripts: Vec<_> = answers.into_iter().flatten().flatten().collect();
            Executed { partial: lost || !scripts.iter().any(|script| script.url == WITNESS), scripts }
        }
    }
}

fn start(cdp: &Cdp, session: &str) {
    cdp.call(session, "Profiler.enable", json!({}));
    cdp.call(session, "Profiler.startPreciseCoverage", json!({"callCount": true, "detailed": true}));
}

async fn scripts(reply: Pending) -> Option<Vec<Script>> {
    let mut reply = tokio::time::timeout(TAKE_LIMIT, reply).await.ok()?.ok()?;
    serde_json::from_value(reply["result"].take()).ok()
}
