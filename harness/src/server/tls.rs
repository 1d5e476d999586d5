//! A certificate made for one run. HTTP/2 needs one, and HTTP/1.1 stalls once six streams are open.

use std::sync::Arc;

use anyhow::Result;
use base64::prelude::*;
use rcgen::PublicKeyData;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

#[derive(Clone)]
pub struct Identity {
    pub(super) acceptor: TlsAcceptor,
    /// What Chromium is told to trust, for any host name.
    pub key_hash: String,
}

impl Identity {
    pub fn generate() -> Result<Self> {
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
        let digest = ring::digest::digest(&ring::digest::SHA256, &made.signing_key.subject_public_key_info());
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, which loopback has no use for")]
        let provider = Arc::new(tokio_rustls::rustls::crypto::ring::default_provider());
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.into()], key)?;
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(Self { acceptor: Arc::new(config).into(), key_hash: BASE64_STANDARD.encode(digest) })
    }
}
