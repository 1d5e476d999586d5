//! A loopback listener for a browser of the user's own, in which other sites may be open.

use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::Cut;

/// Tried first, so that a bookmark and the app's storage outlive a restart.
const USUAL_PORT: u16 = 4680;
const OWN_NAMES: [&str; 2] = ["localhost", "127.0.0.1"];

pub struct Door {
    listener: TcpListener,
    port: u16,
}

#[derive(Debug, PartialEq)]
enum Caller {
    /// The app itself, the address bar, or a program that is no browser.
    Own,
    /// A person who followed a link from another site.
    Visitor,
    Stranger,
}

impl Door {
    pub async fn open(port: Option<u16>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match (bind(port.unwrap_or(USUAL_PORT)).await, port) {
            (Err(_), None) => bind(0).await.context("cannot listen on loopback")?,
            (bound, _) => bound.with_context(|| format!("cannot listen on port {}", port.unwrap_or_default()))?,
        };
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Never returns. `answer` is told whether another site sent the person here; then it must change nothing.
    pub async fn serve<F>(&self, answer: impl Fn(Request, bool) -> F + Clone + Send + 'static)
    where
        F: Future<Output = Result<Response, Cut>> + Send + 'static,
    {
        let mut connections = JoinSet::new();
        loop {
            let Ok((stream, _)) = self.listener.accept().await else { continue };
            stream.set_nodelay(true).ok();
            let answer = answer.clone();
            let service = hyper::service::service_fn(move |request: Request<_>| {
                let caller = caller(request.method(), request.headers());
                let reply =
                    (caller != Caller::Stranger).then(|| answer(request.map(Body::new), caller == Caller::Visitor));
                async move {
                    match reply {
                        Some(reply) => reply.await,
                        None => Ok((StatusCode::FORBIDDEN, "Backlot answers only its own pages.\n").into_response()),
                    }
                }
            });
            while connections.try_join_next().is_some() {}
            connections.spawn(
                hyper::server::conn::http1::Builder::new()
                    .serve_connection(TokioIo::new(stream), service)
                    .with_upgrades(),
            );
        }
    }
}

fn caller(method: &Method, headers: &HeaderMap) -> Caller {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header("host").unwrap_or_default();
    // Another name that leads here is a site's own, pointed at loopback.
    if !OWN_NAMES.contains(&host.rsplit_once(':').map_or(host, |(name, _)| name)) {
        return Caller::Stranger;
    }
    let is_own = |url: &str| url.strip_prefix("http://").and_then(|rest| rest.split('/').next()) == Some(host);
    let origin_is_own =
        header("origin").is_none_or(|origin| is_own(origin) || origin == "null" && header("sec-fetch-site").is_some());
    let site_is_own = header("sec-fetch-site")
        .map_or(header("referer").is_none_or(is_own), |site| matches!(site, "same-origin" | "none"));
    if origin_is_own && site_is_own {
        Caller::Own
    } else if method == Method::GET && header("sec-fetch-dest") == Some("document") {
        Caller::Visitor
    } else {
        Caller::Stranger
    }
}
