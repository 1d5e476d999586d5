//! Carries one HTTP request to the session or to dist, and its reply back.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use backlot_transport::wire::Headers;
use bytes::Bytes;
use futures::{StreamExt, stream};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use parking_lot::Mutex;

use super::cache::Cache;
use super::exchange::{Delivery, EXCHANGE_HEADER};
use super::traffic::{MAX_RECEIVED, Ticket, Traffic};
use super::{Cut, dist};
use crate::journal::Fault;
use crate::outcome::FailureKind;

/// Headers about the connection and its framing, which only this server can know.
const FRAMING: [&str; 4] = ["connection", "keep-alive", "transfer-encoding", "upgrade"];

/// What DevTools asks of every page on localhost.
const DEVTOOLS_PROBE: &str = "/.well-known/appspecific/com.chrome.devtools";

pub async fn relay(
    request: Request,
    url: String,
    traffic: Arc<Traffic>,
    cache: Option<&Mutex<Cache>>,
) -> Result<Response, Cut> {
    let (parts, body) = request.into_parts();
    let body = Limited::new(body, MAX_RECEIVED).collect().await.map_err(|error| {
        if error.is::<LengthLimitError>() {
            traffic.raise_flood();
        }
        Cut
    })?;
    let mut ticket =
        traffic.arrive(parts.method.as_str(), url.clone(), request_headers(&parts.headers), body.to_bytes());
    let id = ticket.id;

    let mut response = match ticket.deliveries.recv().await {
        Some(Delivery::Reply { status, headers, body, open }) => {
            let mut response = Response::new(if open { stream_body(body, ticket) } else { body.into() });
            *response.status_mut() = StatusCode::from_u16(status).map_err(|_| Cut)?;
            set_headers(&mut response, &parts, headers);
            if open {
                response.headers_mut().insert(EXCHANGE_HEADER, id.into());
            }
            response
        }
        Some(Delivery::File { status, headers, path }) => {
            let mut response = dist::file(Path::new(&path), &parts, status == 200).await;
            if status != 200 {
                *response.status_mut() = StatusCode::from_u16(status).map_err(|_| Cut)?;
            }
            set_headers(&mut response, &parts, headers);
            response
        }
        Some(Delivery::Dist) => from_dist(&parts, &url, id, &traffic).await,
        _ => return Err(Cut),
    };

    if parts.method == Method::HEAD {
        // HTTP/2 would send the body all the same.
        if let Some(length @ 1..) = std::mem::take(response.body_mut()).size_hint().exact() {
            response.headers_mut().entry(header::CONTENT_LENGTH).or_insert(length.into());
        }
    }
    cache.inspect(|cache| cache.lock().govern(&parts, &mut response));
    let now = traffic.journal.now();
    let date = httpdate::fmt_http_date(SystemTime::UNIX_EPOCH + Duration::from_millis(now));
    response.headers_mut().entry(header::DATE).or_insert(date.try_into().map_err(|_| Cut)?);
    let record = &mut traffic.ledger().exchanges[id].record;
    (record.status, record.response_headers) = (Some(response.status().as_u16()), header_list(response.headers()));
    if !traffic.journal.on_real_clock() {
        traffic.cookies.lock().take_over(response.headers_mut(), &url, now);
    }
    Ok(response)
}

async fn from_dist(parts: &Parts, url: &str, id: usize, traffic: &Traffic) -> Response {
    if let Some(response) = dist::respond(&traffic.client, parts).await {
        traffic.ledger().exchanges[id].record.answered_by = Some("dist".into());
        return response;
    }
    let base = &traffic.client.base;
    let cause = match url.starts_with(base) {
        true => "there is no such file in dist, and no route answers it".to_owned(),
        false => format!("the client is served under {base}, and no route answers it"),
    };
    let mut message = format!("missing asset {url}: {cause}");
    if parts.headers.get("sec-fetch-dest").is_some_and(|destination| destination == "empty") {
        let (route, reply) = super::stub::for_request(&traffic.ledger().exchanges[id].record);
        message += &format!("\nif a server answers it, add under `routes:` in the session\n  {route}: {reply}");
    }
    let fault = Fault::of_request(FailureKind::MissingAsset, parts.method.as_str(), url, message);
    if parts.headers.get("sec-fetch-dest").is_some_and(|destination| destination == "image") {
        traffic.ledger().missing_images.insert(url.to_owned(), fault);
    } else if !url.starts_with(DEVTOOLS_PROBE) {
        traffic.journal.raise(fault);
    }
    StatusCode::NOT_FOUND.into_response()
}

fn stream_body(first: Bytes, ticket: Ticket) -> Body {
    let rest = stream::unfold(ticket, |mut ticket| async move {
        match ticket.deliveries.recv().await {
            Some(Delivery::Chunk(data)) => Some((Ok(data), ticket)),
            Some(Delivery::End) => None,
            _ => Some((Err(Cut), ticket)),
        }
    });
    Body::from_stream(stream::iter([Ok(first)]).chain(rest))
}

/// The session's headers replace those of the same name.
fn set_headers(response: &mut Response, request: &Parts, headers: Headers) {
    let is_framing = |name: &str| FRAMING.contains(&name) || name == "content-length" && request.method != Method::HEAD;
    let valid = headers
        .into_iter()
        .filter(|(name, _)| !is_framing(name))
        .filter_map(|(name, value)| Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?)));
    response.headers_mut().extend(valid.collect::<HeaderMap>());
}

fn header_list(headers: &HeaderMap) -> Headers {
    headers
        .iter()
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned()))
        .collect()
}

/// HTTP/2 sends each cookie as a header of its own.
pub fn request_headers(headers: &HeaderMap) -> Headers {
    let (cookies, mut others): (Headers, Headers) =
        header_list(headers).into_iter().partition(|(name, _)| name == "cookie");
    if !cookies.is_empty() {
        others.push(("cookie".into(), cookies.into_iter().map(|(_, value)| value).collect::<Vec<_>>().join("; ")));
    }
    others
}
