//! `audit`.

use serde::Deserialize;
use serde_json::json;

use super::expect::NO_DOCUMENT;
use super::judge::Outline;
use crate::outcome::Rect;
use crate::runner::play::{Halt, Play};
use crate::scenario::audit::Audit;

const LISTED: usize = 30;
/// WCAG 2.5.8.
const DEFAULT_TAP_SIZE: u32 = 24;

#[derive(Deserialize)]
struct Findings {
    total: usize,
    first: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    rule: String,
    name: String,
    detail: String,
    #[serde(rename = "box")]
    bounds: Rect,
}

impl Play<'_> {
    pub async fn audit(&mut self, audit: &Audit) -> Result<(), Halt> {
        if !self.has_opened {
            return Err(Halt::step("no page is open to audit"));
        }
        let allow = audit.allow.iter().map(|allowance| {
            json!({"rule": allowance.rule, "locator": Some(allowance.locator()).filter(|it| it.is_given())})
        });
        let question = json!({
            "locator": audit.within, "allow": allow.collect::<Vec<_>>(), "insets": self.insets(), "listed": LISTED,
            "tapSize": self.case.device.touch.then(|| audit.tap_size.unwrap_or(DEFAULT_TAP_SIZE)),
        });
        let mut patience = self.patience(None);
        let Findings { total, first } = loop {
            self.let_page_arrive(false, None).await?;
            match serde_json::from_value(self.inquire_now("audit", &question).await?) {
                Ok(findings) => break findings,
                Err(_) if self.wait(&mut patience).await? => {}
                Err(_) if audit.within.is_some() => return Err(patience.exhausted("nothing visible matches `within`")),
                Err(_) => return Err(patience.exhausted(NO_DOCUMENT)),
            }
        };
        if total == 0 {
            return self.settle_after_action().await;
        }
        self.stand.outlines = first.iter().map(|finding| Outline::AtFault(finding.bounds)).collect();
        let mut lines: String = first.iter().map(|it| format!("\n{}: {} {}", it.rule, it.name, it.detail)).collect();
        lines.extend((total > LISTED).then(|| format!("\nand {} more", total - LISTED)));
        Err(Halt::step(format!("the layout has {total} fault{}{lines}", if total == 1 { "" } else { "s" })))
    }
}
