//! An empty reply of the right kind for a request, as a line to paste into a session.

use super::SOCKET;
use crate::outcome::TrafficRecord;

pub const OBJECT: &str = "{json: {}}";
pub const LIST: &str = "{json: []}";

/// The route and its reply, both as YAML.
pub fn for_request(request: &TrafficRecord) -> (String, &'static str) {
    let target = request.url.split('?').next().unwrap_or(&request.url);
    // A preflight stands for the request that it asks about.
    let method = request.header("access-control-request-method").unwrap_or(&request.method);
    let is_plural = target.ends_with('s') && !["ss", "us", "settings"].iter().any(|end| target.ends_with(end));
    let reply = match request.header("sec-fetch-dest") {
        _ if method == SOCKET => return (key(target.to_owned()), "{socket: {}}"),
        _ if request.header("accept") == Some("text/event-stream") => return (key(target.to_owned()), "{stream: []}"),
        Some("style") => r#"{text: "", headers: {content-type: text/css}}"#,
        Some("script") => r#"{text: "", headers: {content-type: text/javascript}}"#,
        Some("document" | "iframe") => r#"{text: "", headers: {content-type: text/html}}"#,
        Some("image" | "font" | "audio" | "video") => "{status: 204}",
        _ if method == "GET" && is_plural => LIST,
        _ => OBJECT,
    };
    (key(format!("{method} {target}")), reply)
}

fn key(route: String) -> String {
    if route.ends_with(':') { serde_json::Value::from(route).to_string() } else { route }
}
