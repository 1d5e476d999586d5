//! The little of URL parsing that routing needs. Browsers have normalised what arrives here.

/// A URL taken apart and percent-decoded.
#[derive(Debug, Clone, PartialEq)]
pub struct Address {
    /// `None` on the app's own origin.
    pub origin: Option<String>,
    pub segments: Vec<String>,
    pub query: Vec<(String, String)>,
}

impl Address {
    pub fn parse(url: &str) -> Self {
        let (origin, path, query) = split(url);
        Self { origin, segments: segments(path).map(decode).collect(), query: parse_form(query) }
    }

    /// Every value of a query parameter.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.query.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Origin, path and query. A socket's origin is that of its HTTP handshake.
pub(crate) fn split(url: &str) -> (Option<String>, &str, &str) {
    let (rest, query) = url.split_once('?').unwrap_or((url, ""));
    let (scheme, default_port, rest) = match rest.split_once("://") {
        Some(("http" | "ws", rest)) => ("http", ":80", rest),
        Some(("https" | "wss", rest)) => ("https", ":443", rest),
        _ => return (None, rest, query),
    };
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = host.strip_suffix(default_port).unwrap_or(host).to_ascii_lowercase();
    (Some(format!("{scheme}://{host}")), path, query)
}

/// A trailing slash makes no difference.
pub(crate) fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.strip_prefix('/').unwrap_or(path).split_terminator('/')
}

pub(crate) fn pairs(query: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    query.split('&').filter(|pair| !pair.is_empty()).map(|pair| match pair.split_once('=') {
        Some((name, value)) => (name, Some(value)),
        None => (pair, None),
    })
}

/// Reads a query or an `application/x-www-form-urlencoded` body.
pub(crate) fn parse_form(text: &str) -> Vec<(String, String)> {
    pairs(text).map(|(name, value)| (decode_form(name), decode_form(value.unwrap_or("")))).collect()
}

pub(crate) fn decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

pub(crate) fn decode_form(text: &str) -> String {
    decode(&text.replace('+', " "))
}
