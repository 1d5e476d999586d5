//! Lets the app read what a routed foreign origin answers.

use super::request::{Request, header};
use crate::wire::Headers;

/// The origin to allow, if the request crosses origins.
pub fn caller(request: &Request) -> Option<String> {
    request.address.origin.as_ref().and(request.header("origin")).map(Into::into)
}

/// The headers that answer a preflight, if this is one.
pub fn preflight(request: &Request) -> Option<Headers> {
    let method = request.header("access-control-request-method")?;
    let mut headers = vec![
        ("access-control-allow-methods".into(), method.into()),
        // A cached preflight would outlive the case.
        ("access-control-max-age".into(), "0".into()),
    ];
    if let Some(names) = request.header("access-control-request-headers") {
        headers.push(("access-control-allow-headers".into(), names.into()));
    }
    (request.method == "OPTIONS" && request.address.origin.is_some()).then_some(headers)
}

/// Adds CORS headers, unless the reply has its own.
pub fn allow(caller: &str, headers: &mut Headers) {
    if header(headers, "access-control-allow-origin").is_some() {
        return;
    }
    let names = headers.iter().map(|(name, _)| name.as_str());
    let exposed = names.chain(["accept-ranges", "content-range"]).collect::<Vec<_>>().join(", ");
    headers.extend([
        ("access-control-allow-origin".into(), caller.into()),
        ("access-control-allow-credentials".into(), "true".into()),
        ("access-control-expose-headers".into(), exposed),
        ("vary".into(), "origin".into()),
    ]);
}
