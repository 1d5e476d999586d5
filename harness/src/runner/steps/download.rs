//! `expect: {download}`. A case with no such check refuses downloads.

use std::time::Instant;

use serde_json::json;

use super::expect::Verdict;
use crate::runner::play::{Halt, Play};
use crate::runner::settle::changed_or;
use crate::scenario::expect::Expect;
use crate::scenario::locator::TextMatch;
use crate::scenario::{Action, Step};

const BEHAVIOR: &str = "Browser.setDownloadBehavior";

impl Play<'_> {
    pub async fn receive_downloads(&mut self) -> Result<(), Halt> {
        if !self.case.steps.iter().any(|step| matches!(&step.action, Action::Expect(it) if it.download.is_some())) {
            return Ok(());
        }
        let folder =
            crate::scratch::Scratch::new().map_err(|error| Halt::step(format!("no folder for downloads: {error}")))?;
        // The browser names each file by an id of its own, so no name from the page reaches the disk.
        let params = json!({"behavior": "allowAndName", "downloadPath": folder.path(), "eventsEnabled": true});
        self.stand.downloads = Some(folder);
        self.change_context((BEHAVIOR, params), vec![(BEHAVIOR, json!({"behavior": "deny"}))]).await
    }

    pub async fn check_download(&mut self, name: &TextMatch, expect: &Expect, step: &Step) -> Result<Verdict, Halt> {
        let limit = Instant::now() + self.real_limit();
        let mut activity = self.journal.activity();
        let id = loop {
            let found = {
                let downloads = &self.observer.scene().happenings.downloads;
                let found = downloads.iter().find(|(_, download)| name.matches(&download.name));
                let listed = || downloads.values().map(|it| format!("\n  {}", json!(it.name))).collect::<String>();
                found.map(|(id, download)| (id.clone(), download.state.clone())).ok_or_else(listed)
            };
            match found {
                Err(others) => return Ok(Err(format!("nothing named {name} was downloaded{others}"))),
                Ok((id, state)) if state == "completed" => break id,
                Ok((_, state)) if state == "canceled" => return Ok(Err(format!("the download of {name} broke off"))),
                // The rest may wait on the session's clock.
                Ok(_)
                    if self.traffic.session_deadline().is_some()
                        && self.traffic.ledger().unfinished().next().is_some() =>
                {
                    return Ok(Err(format!("the download of {name} has not ended")));
                }
                Ok(_) if Instant::now() >= limit => {
                    return Err(self.timed_out("the download did not end", &name.to_string()));
                }
                Ok(_) => changed_or(&mut activity, limit).await,
            }
        };
        self.observer.scene().happenings.downloads.shift_remove(&id);

        let read = |path: std::path::PathBuf| {
            std::fs::read(&path).map_err(|error| Halt::step(format!("cannot read {}: {error}", path.display())))
        };
        let file = expect.file.as_ref().map(|file| read(step.source.sibling(file))).transpose()?;
        let got = read(self.stand.downloads.as_ref().expect("this check asked for a folder").path().join(id))?;
        let mut wanted = file.as_deref().into_iter().chain(expect.body.as_deref().map(str::as_bytes));
        let Some(wanted) = wanted.find(|wanted| *wanted != got) else { return Ok(Ok(())) };
        let at = wanted.iter().zip(&got).take_while(|(a, b)| a == b).count();
        let around = |bytes: &[u8]| {
            format!("{} bytes, there \"{}\"", bytes.len(), bytes[at..bytes.len().min(at + 40)].escape_ascii())
        };
        let message =
            format!("the download differs from byte {at} on\n  expected {}\n  got {}", around(wanted), around(&got));
        self.attachments.insert("download.bin".into(), got);
        Err(Halt::step(message))
    }
}
