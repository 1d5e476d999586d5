//! What the browser reports during a case for later steps to look at, and what it must be told in return.

use std::collections::VecDeque;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::cdp::{Event, Fields};
use crate::scenario::setting::DialogAnswer;

#[derive(Default)]
pub struct Happenings {
    /// Scripts that every new document of every tab runs, by what they are for.
    pub scripts: IndexMap<String, String>,
    /// For the next dialogs, in order.
    pub answers: VecDeque<DialogAnswer>,
    /// The messages of the dialogs that no step has taken.
    pub dialogs: Vec<String>,
    /// Those that no step has taken, by the name of their file on disk.
    pub downloads: IndexMap<String, Download>,
    /// The input whose file chooser has opened.
    pub chooser: Option<Value>,
    /// What an HTML drag that is under way carries.
    pub dragged: Option<Value>,
    pub sightings: Vec<(Sighting, u64)>,
}

pub struct Download {
    pub name: String,
    /// `inProgress`, `completed` or `canceled`.
    pub state: String,
}

/// What the page saw on behalf of a step that goes on watching.
#[derive(Deserialize)]
pub struct Sighting {
    pub step: usize,
    /// JSON.
    pub seen: String,
}

impl Happenings {
    /// Says whether the event was one of these.
    pub fn observe(&mut self, Event { method, params, .. }: Event<'_>) -> bool {
        match method {
            "Browser.downloadWillBegin" => {
                let download = Download { name: params.text("suggestedFilename").into(), state: "inProgress".into() };
                self.downloads.insert(params.text("guid").into(), download);
            }
            "Browser.downloadProgress" => {
                let download = self.downloads.get_mut(params.text("guid"));
                download.into_iter().for_each(|download| download.state = params.text("state").into());
            }
            "Page.fileChooserOpened" => self.chooser = Some(params.clone()),
            "Input.dragIntercepted" => self.dragged = Some(params["data"].clone()),
            _ => return false,
        }
        true
    }

    /// The parameters of `Page.handleJavaScriptDialog`.
    pub fn answer_dialog(&mut self, dialog: &Value) -> Value {
        self.dialogs.push(dialog.text("message").into());
        let DialogAnswer { answer, dismiss } = self.answers.pop_front().unwrap_or_default();
        json!({"accept": !dismiss, "promptText": answer.as_deref().unwrap_or(dialog.text("defaultPrompt"))})
    }
}
