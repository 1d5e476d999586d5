//! The browser's clipboard, reached as a page with every permission would reach it.

use serde_json::{Value, json};

use crate::runner::play::{Halt, Play};

impl Play<'_> {
    pub async fn read_clipboard(&mut self) -> Result<String, Halt> {
        self.grant(&["clipboard-read"]).await?;
        Ok(self.inquire_now("readClipboard", &Value::Null).await?.as_str().unwrap_or_default().to_owned())
    }

    pub async fn write_clipboard(&mut self, text: Option<&str>, html: Option<&str>) -> Result<(), Halt> {
        self.grant(&["clipboard-read"]).await?;
        self.observer.scene().touched.clipboard = true;
        self.inquire_now("writeClipboard", &json!({"text/plain": text, "text/html": html})).await.map(drop)
    }
}
