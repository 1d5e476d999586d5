//! Reads HTTP Archives as Chromium, Firefox and Playwright save them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use backlot_transport::wire::Headers;
use base64::prelude::*;
use serde::Deserialize;
use url::Url;

use super::Recording;
use super::capture::{Body, Capture, Frame, header};
use crate::error::{Error, Result};
use crate::paths;
use crate::report::text::plural;

const MAX_BYTES: u64 = 1 << 30;
/// A time below this is in seconds, as Chromium writes it: as milliseconds it would be in 1973.
const SECONDS_BELOW: f64 = 1e11;

#[derive(Deserialize)]
struct Har {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    started_date_time: Option<String>,
    request: Request,
    response: Option<Response>,
    #[serde(rename = "_webSocketMessages")]
    frames: Option<Vec<Message>>,
    #[serde(rename = "_eventSourceMessages")]
    events: Option<Vec<Event>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    method: String,
    url: String,
    #[serde(default)]
    headers: Vec<Pair>,
    #[serde(default)]
    cookies: Vec<Pair>,
    post_data: Option<Content>,
}

#[derive(Deserialize)]
struct Response {
    status: i32,
    #[serde(default)]
    headers: Vec<Pair>,
    content: Option<Content>,
}

#[derive(Deserialize)]
struct Pair {
    name: String,
    value: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Content {
    size: Option<f64>,
    mime_type: Option<String>,
    text: Option<String>,
    encoding: Option<String>,
    params: Option<Vec<Pair>>,
    /// Playwright can keep a body in a file beside the archive.
    #[serde(rename = "_file")]
    file: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    r#type: String,
    time: f64,
    opcode: Option<i32>,
    data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    time: f64,
    event_name: Option<String>,
    event_id: Option<String>,
    /// Chromium leaves this out unless it is told to export sensitive data.
    data: Option<String>,
}

impl Recording {
    pub fn from_har(path: &Path, origin: Option<Url>) -> Result<Self> {
        read(path, origin).map_err(|cause| Error::Usage(format!("cannot read {}: {cause:#}", path.display())))
    }
}

fn read(path: &Path, origin: Option<Url>) -> anyhow::Result<Recording> {
    let bytes = read_limited(path)?;
    ensure!(!bytes.starts_with(b"PK"), "it is a zip archive; unzip it and name the .har file inside");
    let har: Har = serde_json::from_slice(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes))
        .context("it is not a HAR file")?;
    let (mut captures, mut bodiless) = (Vec::new(), 0);
    for (entry, number) in har.log.entries.into_iter().zip(1..) {
        let found = convert(entry, path.parent().unwrap_or(path)).with_context(|| format!("in entry {number}"))?;
        if let Some((mut capture, is_whole)) = found {
            if !is_whole {
                bodiless += usize::from(!capture.is_client_code());
                // Its request may still teach the scrubber something.
                capture.status = 0;
            }
            captures.push(capture);
        }
    }
    captures.sort_by(|a, b| a.at.total_cmp(&b.at));
    let first_page = captures.iter().find(|capture| capture.media_type() == "text/html" && capture.is_client_code());
    let origin =
        origin.or(first_page.or(captures.first()).map(|capture| capture.url.clone())).context("it has no request")?;
    let note = format!("left out {} whose body the archive does not hold", plural(bodiless, "request"));
    Ok(Recording { origin, captures, notes: (bodiless > 0).then_some(note).into_iter().collect() })
}

fn read_limited(path: &Path) -> anyhow::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    let fits =
        file.metadata()?.len() <= MAX_BYTES && file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_BYTES;
    ensure!(fits, "it is larger than the limit of {} GB", MAX_BYTES >> 30);
    Ok(bytes)
}

/// The capture, and whether the archive holds its reply's body.
fn convert(entry: Entry, folder: &Path) -> anyhow::Result<Option<(Capture, bool)>> {
    let Entry { started_date_time, request, response, frames, events } = entry;
    let is_socket = request.url.starts_with("ws");
    let url = Url::parse(&if is_socket { request.url.replacen("ws", "http", 1) } else { request.url });
    let (Ok(mut url), Some(response)) = (url, response) else { return Ok(None) };
    if !matches!(url.scheme(), "http" | "https") {
        return Ok(None);
    }
    let started = started_date_time.map(|text| text.parse::<jiff::Timestamp>()).transpose()?;
    let at = started.map_or(0.0, |time| time.as_millisecond() as f64);
    let (posted, content) = (request.post_data.unwrap_or_default(), response.content.unwrap_or_default());
    let mut request_headers = headers(request.headers, posted.mime_type.as_deref());
    let cookies =
        request.cookies.into_iter().map(|cookie| format!("{}={}", cookie.name, cookie.value.unwrap_or_default()));
    request_headers.extend(cookies.map(|cookie| ("cookie".into(), cookie)));
    request_headers.extend(url.password().map(|password| ("password".into(), password.into())));
    let _ = (url.set_password(None), url.set_username(""));
    let headers = headers(response.headers, content.mime_type.as_deref());

    let saved = content.bytes(folder)?;
    let is_cached = response.status == 304;
    let is_whole = match &saved {
        Some(bytes) if !bytes.is_empty() => true,
        _ => !is_cached && (content.size.is_none_or(|size| size <= 0.0) || response.status / 100 == 3),
    };
    let is_stream = header(&headers, "content-type").starts_with("text/event-stream");
    let has_events = events.iter().flatten().all(|event| event.data.is_some());
    let body = if is_socket || response.status == 101 {
        let frames = frames.into_iter().flatten().filter_map(|message| frame(message).transpose());
        Body::Socket { frames: frames.collect::<anyhow::Result<_>>()?, closed: None }
    } else if let Some(events) = events.filter(|events| !events.is_empty()) {
        Body::Stream { chunks: events.iter().map(|event| (millis(event.time), event.framed())).collect(), ended: None }
    } else if is_stream {
        // Only a POST is taken to have ended: a finished GET would make an EventSource replay it for ever.
        Body::Stream { chunks: vec![(at, saved.unwrap_or_default())], ended: (request.method != "GET").then_some(at) }
    } else {
        Body::Whole(saved.unwrap_or_default())
    };
    let is_whole = has_events && (is_whole || !matches!(body, Body::Whole(_)) || request.method == "HEAD");
    let status = if is_cached { 200 } else { u16::try_from(response.status).unwrap_or(0) };
    let (method, request_body) = (request.method.to_uppercase(), posted.bytes(folder)?.unwrap_or_default());
    Ok(Some((Capture { at, method, url, request_headers, request_body, status, headers, body }, is_whole)))
}

/// Firefox and Playwright may join the values of a repeated header with line breaks.
fn headers(pairs: Vec<Pair>, media_type: Option<&str>) -> Headers {
    let mut headers = Headers::new();
    for Pair { name, value } in pairs.into_iter().filter(|pair| !pair.name.starts_with(':')) {
        headers.extend(value.unwrap_or_default().lines().map(|value| (name.to_lowercase(), value.to_owned())));
    }
    if header(&headers, "content-type").is_empty() {
        headers.extend(media_type.filter(|kind| kind.contains('/')).map(|kind| ("content-type".into(), kind.into())));
    }
    headers
}

fn millis(time: f64) -> f64 {
    if time < SECONDS_BELOW { time * 1000.0 } else { time }
}

fn frame(message: Message) -> anyhow::Result<Option<Frame>> {
    let (binary, data) = match (message.r#type.as_str(), message.opcode.unwrap_or(1)) {
        ("send" | "receive", 1) => (false, message.data.into_bytes()),
        ("send" | "receive", 2) => {
            (true, BASE64_STANDARD.decode(message.data).context("a binary frame is not Base64")?)
        }
        _ => return Ok(None),
    };
    Ok(Some(Frame { at: millis(message.time), from_client: message.r#type == "send", binary, data }))
}

impl Event {
    fn framed(&self) -> Vec<u8> {
        let name = self.event_name.iter().filter(|name| *name != "message").map(|name| format!("event: {name}\n"));
        let id = self.event_id.iter().filter(|id| !id.is_empty()).map(|id| format!("id: {id}\n"));
        let data = self.data.iter().flat_map(|data| data.split('\n')).map(|line| format!("data: {line}\n"));
        name.chain(id).chain(data).chain(["\n".into()]).collect::<String>().into_bytes()
    }
}

impl Content {
    fn bytes(&self, folder: &Path) -> anyhow::Result<Option<Vec<u8>>> {
        let text = self.text.as_ref().filter(|text| !text.is_empty());
        Ok(Some(match (text, &self.file, &self.params) {
            (Some(text), ..) if self.encoding.as_deref() == Some("base64") => BASE64_STANDARD
                .decode(text.split_ascii_whitespace().collect::<String>())
                .context("a body is not Base64")?,
            (Some(text), ..) => text.clone().into_bytes(),
            (None, Some(name), _) if !paths::is_inside(name) || folder.join(name).is_symlink() => {
                bail!("the body {name:?} is not a file beside the archive")
            }
            (None, Some(name), _) => read_limited(&folder.join(name)).with_context(|| format!("the body {name:?}"))?,
            (None, None, Some(params)) => {
                let pairs = params.iter().map(|pair| (&pair.name, pair.value.as_deref().unwrap_or_default()));
                url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish().into_bytes()
            }
            (None, None, None) => return Ok(None),
        }))
    }
}
