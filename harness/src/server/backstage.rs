//! Serves the hidden page that runs the wasm session, and the handlers' modules, behind a secret path.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::extract::{FromRequestParts, Request, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::*;
use parking_lot::Mutex;
use url::Url;

use super::link::Link;

pub const TRANSPORT_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/transport_files.rs"));

const HOST: &str = "backstage.localhost";
const MODULES: &str = "modules/";
/// The source of the handlers' frame. A browser that loads it early must find nothing to replace the frame with.
const NOTHING: &str = "nothing";
const POLICY: &str = "default-src 'self' 'unsafe-eval' 'unsafe-inline' blob: data:";

pub struct Backstage {
    /// `/<secret>/`. Other local users can reach the port, and the app can name the host.
    prefix: String,
    /// The files that the current case's handlers import.
    pub modules: Mutex<HashSet<PathBuf>>,
}

impl Backstage {
    pub fn new() -> Result<Self> {
        let secret: [u8; 18] = ring::rand::generate(&ring::rand::SystemRandom::new())
            .map_err(|_| anyhow!("the system has no randomness"))?
            .expose();
        Ok(Self { prefix: format!("/{}/", BASE64_URL_SAFE.encode(secret)), modules: Mutex::default() })
    }

    pub fn page_url(&self) -> String {
        format!("http://{HOST}{}backstage.html", self.prefix)
    }

    pub fn module_url(&self, path: &Path) -> String {
        let file = Url::from_file_path(path).map(|url| url.path().to_owned()).unwrap_or_default();
        format!("{}{MODULES}{}", self.prefix, file.trim_start_matches('/'))
    }

    pub fn serves(&self, host: &str, path: &str) -> bool {
        host == HOST && path.starts_with(&self.prefix)
    }

    pub async fn respond(&self, request: Request, link: &Arc<Link>) -> Response {
        let (mut parts, _) = request.into_parts();
        let name = parts.uri.path()[self.prefix.len()..].to_owned();
        if name == "link" {
            let link = link.clone();
            let upgrade = WebSocketUpgrade::from_request_parts(&mut parts, &()).await;
            let unlimited = upgrade.map(|upgrade| upgrade.max_message_size(usize::MAX).max_frame_size(usize::MAX));
            return unlimited.map(|upgrade| upgrade.on_upgrade(|socket| link.carry(socket))).into_response();
        }
        if name == NOTHING {
            return StatusCode::NO_CONTENT.into_response();
        }
        let is_module = |path: &PathBuf| self.modules.lock().contains(path);
        let content = match module_path(parts.uri.path()).filter(is_module) {
            Some(path) => tokio::fs::read(path).await.ok(),
            None => transport_file(&name).map(<[u8]>::to_vec),
        };
        let Some(content) = content else { return StatusCode::NOT_FOUND.into_response() };
        let headers = [
            (header::CONTENT_TYPE, mime_guess::from_path(&name).first_raw().unwrap_or("application/octet-stream")),
            (header::CACHE_CONTROL, "max-age=31536000, immutable"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
        ];
        (headers, content).into_response()
    }
}

/// The file behind a handler module's URL.
pub fn module_path(url: &str) -> Option<PathBuf> {
    let (_, path) = url.split_once(&format!("/{MODULES}"))?;
    Url::parse(&format!("file:///{path}")).ok()?.to_file_path().ok()
}

pub fn transport_file(name: &str) -> Option<&'static [u8]> {
    TRANSPORT_FILES.iter().find(|(file, _)| *file == name).map(|(_, content)| *content)
}
