//! The connection to the backend that the user named. Nothing else is ever contacted.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::Body;
use axum::extract::Request;
use axum::http::Response;
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, crypto};
use url::Url;

use crate::error::Error;

pub fn backend_url(text: &str) -> Result<Url, Error> {
    let is_origin = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && url.as_str() == url.origin().ascii_serialization() + "/"
    };
    let advice = "name the backend by its origin alone, such as http://localhost:8080";
    Url::parse(text).ok().filter(is_origin).ok_or_else(|| Error::Usage(advice.into()))
}

pub struct Upstream {
    pub url: Url,
    tls: Option<TlsConnector>,
}

impl Upstream {
    /// Trusts the system's certificates, and those of `SSL_CERT_FILE`.
    pub fn new(url: Url) -> Result<Self> {
        if url.scheme() == "http" {
            return Ok(Self { url, tls: None });
        }
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with no C toolchain beyond cc")]
        let config = ClientConfig::builder_with_provider(Arc::new(crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Self { url, tls: Some(Arc::new(config).into()) })
    }

    /// Each request has a connection of its own, which a socket then keeps.
    pub async fn send(&self, request: Request) -> Result<Response<Incoming>> {
        let host = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let port = self.url.port_or_known_default().unwrap_or_default();
        let stream = TcpStream::connect((host, port)).await.with_context(|| format!("cannot reach {}", self.url))?;
        stream.set_nodelay(true)?;
        match &self.tls {
            Some(tls) => exchange(tls.connect(host.to_owned().try_into()?, stream).await?, request).await,
            None => exchange(stream, request).await,
        }
    }
}

async fn exchange(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    request: Request,
) -> Result<Response<Incoming>> {
    let (mut sender, connection) = hyper::client::conn::http1::handshake::<_, Body>(TokioIo::new(stream)).await?;
    tokio::spawn(connection.with_upgrades());
    Ok(sender.send_request(request).await?)
}
