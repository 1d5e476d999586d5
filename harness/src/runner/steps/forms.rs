//! `check`, `uncheck`, `select` and `upload`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::aim::Purpose;
use super::expect::shorten;
use super::pointer::Button;
use crate::runner::play::{Halt, Play};
use crate::runner::settle::Settle;
use crate::scenario::Step;
use crate::scenario::input::{Select, Target, Upload};
use crate::scenario::keys::{Chord, Key};

#[derive(Default, Deserialize)]
struct List {
    multiple: bool,
    options: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    label: String,
    value: String,
    selected: bool,
    disabled: bool,
}

impl List {
    /// Indices, in the list's order.
    fn find(&self, wanted: &[String]) -> Result<Vec<usize>, String> {
        let position = |name: &String| {
            let by = |key: fn(&Choice) -> &String| self.options.iter().position(|option| key(option) == name);
            match by(|option| &option.label).or_else(|| by(|option| &option.value)) {
                Some(at) if self.options[at].disabled => Err(format!("the option {} is disabled", json!(name))),
                Some(at) => Ok(at),
                None => {
                    let labels: Vec<_> = self.options.iter().map(|option| &option.label).collect();
                    Err(format!("there is no option {}\nit has {}", json!(name), shorten(&json!(labels).to_string())))
                }
            }
        };
        let found: std::collections::BTreeSet<_> = wanted.iter().map(position).collect::<Result<_, _>>()?;
        Ok(found.into_iter().collect())
    }

    fn selected(&self) -> Vec<usize> {
        (0..self.options.len()).filter(|at| self.options[*at].selected).collect()
    }
}

impl Play<'_> {
    pub async fn set_checked(&mut self, target: &Target, wanted: bool) -> Result<(), Halt> {
        let (locator, wanted) = (target.locator(), wanted.to_string());
        let point = self.aim(&locator, Purpose::Point, target.wait).await?;
        if self.call_aimed_lazily("checkedStateOfAimed", &Value::Null).await? == wanted {
            return Ok(());
        }
        self.click_at(point, Button::Left, 1).await?;
        self.settle_after_action().await?;
        let mut patience = self.patience(target.wait);
        // The click may have replaced the document, or taken the element out of it.
        while self.call_aimed_lazily("checkedStateOfAimed", &Value::Null).await?.as_str().is_some_and(|it| it != wanted)
        {
            if !self.wait(&mut patience).await? {
                return Err(patience.exhausted("a click did not change its state"));
            }
            self.settle(Settle::default()).await?;
        }
        Ok(())
    }

    /// A list's popup takes no input from the protocol, so the choice is made with a key while it is closed.
    pub async fn select(&mut self, select: &Select) -> Result<(), Halt> {
        let mut patience = self.patience(select.wait);
        let (list, wanted) = loop {
            self.aim(&select.locator(), Purpose::Point, select.wait).await?;
            let list: List =
                serde_json::from_value(self.call_aimed_lazily("options", &Value::Null).await?).unwrap_or_default();
            match list.find(&select.option) {
                Ok(wanted) => break (list, wanted),
                Err(_) if self.wait(&mut patience).await? => {}
                Err(cause) => return Err(patience.exhausted(&cause)),
            }
        };
        if wanted.len() > 1 && !list.multiple {
            return Err(Halt::step("this list takes only one option"));
        }
        if list.selected() == wanted {
            return Ok(());
        }
        match list.multiple {
            true => self.click_options(&wanted).await?,
            false => self.key_to_option(&list, wanted[0]).await?,
        }
        self.call_aimed_lazily("muffle", &Value::Null).await?;
        self.settle_after_action().await
    }

    async fn key_to_option(&mut self, list: &List, wanted: usize) -> Result<(), Halt> {
        // Typing finds the next option that starts with a letter. The arrow opens the popup on macOS.
        let letter = list.options[wanted].label.chars().next().filter(|letter| letter.len_utf16() == 1);
        let last = (letter.is_some() && list.options.len() > 1).then(|| list.options.len() - 1);
        self.call_aimed_lazily("preselect", &json!(Vec::from_iter(wanted.checked_sub(1).or(last)))).await?;
        let events = match letter {
            Some(letter) => vec![self.send("Input.dispatchKeyEvent", json!({"type": "char", "text": letter}))],
            None => self.chord(&[Key::named("ArrowDown").map_err(Halt::step)?]),
        };
        self.deliver(events).await
    }

    async fn click_options(&mut self, wanted: &[usize]) -> Result<(), Halt> {
        let (last, others) = wanted.split_last().expect("the plan refuses an empty list");
        self.call_aimed_lazily("preselect", &json!(others)).await?;
        let point = serde_json::from_value(self.call_aimed("revealOption", &json!(last)).await?).unwrap_or_default();
        let adding = Chord::try_from("ControlOrMeta".to_owned()).map_err(Halt::step)?.0;
        self.key_down(&adding).await?;
        self.click_at(point, Button::Left, 1).await?;
        self.settle_after_action().await?;
        self.key_up(&adding).await
    }

    pub async fn upload(&mut self, upload: &Upload, step: &Step) -> Result<(), Halt> {
        let (locator, files) = (upload.locator(), upload.files.iter().map(|file| step.source.sibling(file)));
        let files = json!(files.collect::<Vec<_>>());
        if upload.drop {
            let point = self.aim(&locator, Purpose::Point, upload.wait).await?;
            let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
            for kind in ["dragEnter", "dragOver", "drop"] {
                self.deliver([self.drag_event(kind, point, &data)]).await?;
                self.settle_after_action().await?;
            }
            return Ok(());
        }

        self.aim(&locator, Purpose::Find, upload.wait).await?;
        let input = self.call_aimed_lazily("fileInput", &Value::Null).await?;
        let (mut params, takes_several) = if input.is_null() {
            let chooser = self.open_chooser(upload).await?;
            (json!({"backendNodeId": chooser["backendNodeId"]}), chooser["mode"] == "selectMultiple")
        } else if input["disabled"] == true {
            return Err(Halt::step("the file input is disabled"));
        } else {
            let element = self.evaluate_in(self.aimed_realm()?, "__backlot.aimedControl()").await?;
            (json!({"objectId": element["result"]["objectId"]}), input["multiple"] == true)
        };
        if upload.files.len() > 1 && !takes_several {
            return Err(Halt::step("this input takes only one file"));
        }
        params["files"] = files;
        self.call("DOM.setFileInputFiles", params).await?;
        self.settle_after_action().await
    }

    async fn open_chooser(&mut self, upload: &Upload) -> Result<Value, Halt> {
        const INTERCEPT: &str = "Page.setInterceptFileChooserDialog";
        let point = self.aim(&upload.locator(), Purpose::Point, upload.wait).await?;
        self.call(INTERCEPT, json!({"enabled": true})).await?;
        self.click_at(point, Button::Left, 1).await?;
        self.settle_after_action().await?;
        let mut patience = self.patience(upload.wait);
        loop {
            if let Some(chooser) = self.observer.scene().happenings.chooser.take() {
                self.send(INTERCEPT, json!({"enabled": false}));
                return Ok(chooser);
            }
            if !self.wait(&mut patience).await? {
                return Err(patience.exhausted("it is no file input, and a click on it opened no file chooser"));
            }
            self.settle(Settle::default()).await?;
        }
    }
}
