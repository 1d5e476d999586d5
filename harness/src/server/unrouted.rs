//! What becomes of a request that no route took: it is an asset, a gap in the session, or a stranger.

use bytes::Bytes;

use super::exchange::{Delivery, Exchange};
use crate::journal::{Fault, Journal};
use crate::outcome::FailureKind;

pub fn judge(exchange: &Exchange, owned: bool, nearest: Option<String>, journal: &Journal) -> Delivery {
    let url = &exchange.record.url;
    let foreign = !url.starts_with('/');
    // A preflight stands for the request that it asks about.
    let method = exchange.header("access-control-request-method").unwrap_or(&exchange.record.method);
    if !foreign && !owned && matches!(method, "GET" | "HEAD") {
        return Delivery::Dist;
    }
    if foreign && !is_surely_from_a_page(exchange) {
        return Delivery::Abort;
    }

    let (route, reply) = super::stub::for_request(&exchange.record);
    let nearest = nearest.map(|route| format!("\nthe nearest route is {route}")).unwrap_or_default();
    let (kind, headline) = match foreign {
        true => (FailureKind::ForeignRequest, blocked(method, url)),
        false => (FailureKind::UnroutedRequest, format!("no route answers {method} {url}")),
    };
    let is_dev_server = url.starts_with("http://localhost:") && exchange.header("sec-fetch-mode") == Some("navigate");
    let message = match is_dev_server {
        true => format!("{headline}\nBacklot serves the client itself, so give only the path, as in `open: /`"),
        false => format!("{headline}{nearest}\nto answer it, add under `routes:` in the session\n  {route}: {reply}"),
    };
    journal.raise(Fault::of_request(kind, if exchange.is_socket() { "GET" } else { method }, url, message));

    match foreign || exchange.is_socket() {
        true => Delivery::Abort,
        false => Delivery::Reply { status: 404, headers: Vec::new(), body: Bytes::new(), open: false },
    }
}

pub fn blocked(method: &str, url: &str) -> String {
    format!("blocked {method} {url}: it is on another origin, and no route answers it")
}

/// A full browser calls home by itself, and those calls arrive here too. They are blocked but fail nothing.
/// The runner sees a page's requests from the other side, and fails the case for the few that look the same.
fn is_surely_from_a_page(exchange: &Exchange) -> bool {
    exchange.is_socket()
        || exchange.header("sec-fetch-mode") == Some("navigate")
        || exchange.header("sec-fetch-site").is_some_and(|site| site != "none")
}
