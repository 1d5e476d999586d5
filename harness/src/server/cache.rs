//! What the browser may keep from one case to the next: the client's scripts, styles, fonts and images,
//! which are slow to fetch and parse again, and nothing else.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use axum::response::Response;

use crate::config::Client;

const KEPT: [&str; 4] = ["script", "style", "font", "image"];
/// The `Date` of a reply is the page's time, which may be years ago.
const FOR_GOOD: HeaderValue = HeaderValue::from_static("max-age=2000000000, immutable");
const EXPIRED: HeaderValue = HeaderValue::from_static("2147483647");

/// A file of dist, in the extensions of the response that carries it.
#[derive(Clone)]
pub struct Served(pub PathBuf);

#[derive(Default)]
pub struct Cache {
    client: Option<Client>,
    kept: HashMap<PathBuf, Option<(SystemTime, u64)>>,
    /// The browser may have stored a reply of the session.
    holds_replies: bool,
}

impl Cache {
    pub fn must_be_emptied(&mut self, client: &Client) -> bool {
        let stale = self.holds_replies
            || self.client.as_ref().is_some_and(|last| last != client)
            || self.kept.iter().any(|(path, known)| version(path) != *known);
        if stale || self.client.is_none() {
            *self = Self { client: Some(client.clone()), ..Self::default() };
        }
        stale
    }

    pub fn govern(&mut self, request: &Parts, response: &mut Response) {
        let is_asset = request.headers.get("sec-fetch-dest").is_some_and(|kind| KEPT.iter().any(|kept| kind == kept));
        let (file, status) = (response.extensions_mut().remove::<Served>(), response.status().as_u16());
        let headers = response.headers_mut();
        if let Some(Served(file)) = file.filter(|_| is_asset) {
            headers.insert(header::CACHE_CONTROL, FOR_GOOD);
            self.kept.insert(file.clone(), version(&file));
            return;
        }
        // A cache runs on real time, so whatever else it stores is out of date from the start.
        let control = headers.get(header::CACHE_CONTROL).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let lasts = control.contains("max-age") || headers.contains_key(header::EXPIRES);
        let validates = headers.contains_key(header::ETAG) || headers.contains_key(header::LAST_MODIFIED);
        if lasts {
            headers.insert(header::AGE, EXPIRED);
        }
        self.holds_replies |= lasts || validates || matches!(status, 300 | 301 | 308 | 410);
    }
}

fn version(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
