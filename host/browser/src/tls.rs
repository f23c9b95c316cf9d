//! The one place that chooses the cryptography behind `https://` and `wss://`.

/// Makes ring the process's provider, unless a program that embeds KashSearch has installed its own. Call this before
/// building a client: reqwest panics without a provider, and so does rustls once a build holds two.
pub fn install_tls_provider() {
    #[expect(deprecated, reason = "the provider that replaces it takes minutes to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
