//! Where `plugin install` takes a plugin from: a file, or an https address with the digest of what it must give.

use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use kashsearch_runtime::{LoadError, installed, limits};
use sha2::{Digest, Sha256};
use url::Url;

use super::PluginError;

/// How long a server may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);

/// The name and the content of the plugin at `source`.
pub(super) async fn fetch(source: &Path, sha256: Option<&str>) -> Result<(PathBuf, Vec<u8>), PluginError> {
    let (name, content) = match source.to_str().filter(|text| text.contains("://")) {
        Some(address) => {
            let url = Url::parse(address.trim()).ok().filter(|url| url.scheme() == "https");
            let url = url.filter(|_| sha256.is_some()).ok_or(PluginError::UnpinnedAddress)?;
            let name = url.path_segments().and_then(Iterator::last).unwrap_or_default().into();
            (name, download(url).await?)
        }
        None => (source.to_owned(), installed::read(source)?),
    };
    let actual = format!("{:x}", Sha256::digest(&content));
    match sha256 {
        Some(wanted) if !wanted.trim().eq_ignore_ascii_case(&actual) => Err(PluginError::WrongDigest { actual }),
        _ => Ok((name, content)),
    }
}

async fn download(url: Url) -> Result<Vec<u8>, PluginError> {
    let failed = |error: reqwest::Error| {
        // The address may hold a token, and the causes say more than the error itself.
        let error = error.without_url();
        let cause = std::iter::successors(error.source(), |cause| (*cause).source()).last();
        PluginError::Download(cause.map_or_else(|| error.to_string(), ToString::to_string))
    };
    kashsearch_browser::install_tls_provider();
    let client = reqwest::Client::builder().https_only(true).connect_timeout(PATIENCE).read_timeout(PATIENCE);
    let response = client.build().map_err(failed)?.get(url).send().await;
    let mut response = response.and_then(reqwest::Response::error_for_status).map_err(failed)?;
    let declared = response.content_length();
    let bar = declared.map_or_else(ProgressBar::new_spinner, ProgressBar::new).with_finish(ProgressFinish::AndClear);
    let mut content = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        content.extend(chunk);
        bar.set_position(content.len() as u64);
        if declared.unwrap_or(0).max(content.len() as u64) > limits::FILE as u64 {
            return Err(PluginError::Download(LoadError::TooLarge.to_string()));
        }
    }
    Ok(content)
}
