//! Serves a built client as a static host would.

use std::path::{Component, Path, PathBuf};

use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, header};
use axum::response::{IntoResponse, Redirect, Response};
use percent_encoding::percent_decode_str;
use tower::ServiceExt;
use tower_http::services::ServeFile;

use super::cache::Served;
use crate::config::Client;

const INDEX: &str = "index.html";
const CHUNK_BYTES: usize = 1 << 20;

/// `None` when dist has nothing for this request.
pub async fn respond(client: &Client, request: &Parts) -> Option<Response> {
    let path = percent_decode_str(request.uri.path()).decode_utf8().ok()?;
    let add_slash = || {
        let query = request.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        Redirect::temporary(&format!("/{}/{query}", request.uri.path().trim_start_matches('/'))).into_response()
    };
    let Some(relative) = path.strip_prefix(&client.base) else {
        return (client.base.strip_suffix('/') == Some(&path)).then(add_slash);
    };
    let root = client.dist.canonicalize().ok()?;
    let inside = |name: &Path| {
        let plain = name.components().all(|part| matches!(part, Component::Normal(_)));
        let path = root.join(name);
        (plain && path.canonicalize().is_ok_and(|real| real.starts_with(&root) && real.is_file())).then_some(path)
    };
    let relative = Path::new(relative);
    let file = match (inside(relative), inside(&relative.join(INDEX))) {
        (Some(file), _) => file,
        (None, Some(index)) if path.ends_with('/') => index,
        (None, Some(_)) => return Some(add_slash()),
        (None, None) if is_navigation(request) => inside(Path::new(INDEX))?,
        (None, None) => sidecars(relative).any(|sidecar| inside(&sidecar).is_some()).then(|| root.join(relative))?,
    };

    // A file or sidecar that is a link out of dist must not be followed.
    let escapes = |path: &PathBuf| path.canonicalize().is_ok_and(|real| !real.starts_with(&root));
    if escapes(&file) {
        return None;
    }
    let mut service = ServeFile::new(&file);
    if !sidecars(&file).any(|sidecar| escapes(&sidecar)) {
        service = service.precompressed_br().precompressed_gzip();
    }
    let mut response = send(service, &request.method, request.headers.clone()).await;
    response.headers_mut().extend(
        HeaderMap::try_from(&client.headers.clone().into_iter().collect::<std::collections::HashMap<_, _>>()).ok()?,
    );
    response.extensions_mut().insert(Served(file));
    Some(response)
}

/// One file, or with `ranges` the part of it that the request asks for.
pub async fn file(path: &Path, request: &Parts, ranges: bool) -> Response {
    let range = request.headers.get(header::RANGE).filter(|_| ranges).map(|range| (header::RANGE, range.clone()));
    let method = if request.method == Method::HEAD { Method::HEAD } else { Method::GET };
    send(ServeFile::new(path), &method, range.into_iter().collect()).await
}

async fn send(service: ServeFile, method: &Method, headers: HeaderMap) -> Response {
    let mut request = Request::new(Body::empty());
    (*request.method_mut(), *request.headers_mut()) = (method.clone(), headers);
    let mut response = service.with_buf_chunk_size(CHUNK_BYTES).oneshot(request).await.into_response();
    // These tell of real time, and of this machine.
    for validator in [header::LAST_MODIFIED, header::ETAG] {
        response.headers_mut().remove(validator);
    }
    response
}

fn sidecars(file: &Path) -> impl Iterator<Item = PathBuf> {
    ["br", "gz"].into_iter().map(|extension| file.with_added_extension(extension))
}

/// A download link is a navigation too, but does not ask for HTML.
fn is_navigation(request: &Parts) -> bool {
    let value = |name| request.headers.get(name).and_then(|value| value.to_str().ok());
    value("sec-fetch-mode").is_none_or(|mode| mode == "navigate")
        && value("accept").is_some_and(|accept| accept.contains("text/html"))
}
