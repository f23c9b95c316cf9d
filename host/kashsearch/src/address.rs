//! Reads an address as people type it.

use std::path::Path;

use kashsearch_page::site::{Origin, with_scheme};
use kashsearch_text::escape::quote;
use kashsearch_text::list;
use url::{Position, Url};

use crate::folders::Folders;
use crate::{Error, Result};

/// Chrome's own limit.
const MAX_BYTES: usize = 2 << 20;
const FILE_ADVICE: &str = "a file opens as file:///FULL/PATH, once --allow-dir grants its folder";

/// The URL that `text` means. A path or a fragment alone is taken from `current`.
pub(crate) fn parse(text: &str, current: Option<&str>) -> Result<Url> {
    let invalid = |reason: &dyn ToString| Error::Address { address: quote(text, 80), reason: reason.to_string() };
    if text.len() > MAX_BYTES {
        return Err(invalid(&format!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let text = unwrapped(text);
    if ["./", "../", "~/"].iter().any(|start| text.starts_with(start)) {
        return Err(invalid(&format!("it is a path; {FILE_ADVICE}")));
    }
    let url = if is_relative(text) {
        let joined = current.and_then(|url| Url::parse(url).ok()?.join(text).ok());
        Ok(joined.ok_or_else(|| invalid(&format!("no page is open that it could be a part of; {FILE_ADVICE}")))?)
    } else {
        with_scheme(text)
    };
    let url = url.map_err(|error| invalid(&error))?;
    match url.scheme() {
        "http" | "https" | "data" | "file" => Ok(url),
        "about" if url.path() == "blank" => Ok(url),
        scheme => Err(invalid(&format!("{scheme}: pages are not opened; use http or https"))),
    }
}

/// Refuses the path of a granted file, which would otherwise be asked of the open page's site.
pub(crate) fn refuse_file(text: &str, url: &Url, folders: &Folders) -> Result<()> {
    let path = Path::new(unwrapped(text));
    if url.scheme() != "file" && path.has_root() && folders.browsable(path).is_ok_and(|file| file.is_file()) {
        let reason = format!("it is a file; open file://{}, or give the site's whole address", path.display());
        return Err(Error::Address { address: quote(text, 80), reason });
    }
    Ok(())
}

/// Whether `text` is a path, a query or a fragment alone.
pub(crate) fn is_relative(text: &str) -> bool {
    unwrapped(text).starts_with(['/', '#', '?']) && !unwrapped(text).starts_with("//")
}

fn unwrapped(text: &str) -> &str {
    text.trim().trim_start_matches(['<', '"', '\'']).trim_end_matches(['>', '"'])
}

/// The origin that `text` means, with or without a scheme.
pub(crate) fn origin(text: &str) -> Result<Origin, String> {
    let url = parse(text, None).map_err(|_| "it is no origin, such as https://example.com");
    let origin = url.and_then(|url| match &url[Position::BeforePath..] {
        "/" => Origin::try_from(&url),
        _ => Err("an origin is a scheme, a host and a port, without a path"),
    });
    origin.map_err(|reason| format!("{}: {reason}", quote(text, 80)))
}

/// Refuses an address that the browser would block, so that the page which is open stays so.
pub(crate) fn admit(url: &Url, origins: &[Origin], folders: &Folders) -> Result<()> {
    let refuse = |reason| Error::Address { address: quote(url.as_str(), 80), reason };
    match url.scheme() {
        "file" => _ = folders.browsable(&url.to_file_path().map_err(|()| refuse("it is no local path".into()))?)?,
        "http" | "https" if !origins.is_empty() && !origins.iter().any(|origin| origin.covers(url)) => {
            let allowed = list(origins.iter().map(Origin::to_string), 8, "origin");
            return Err(refuse(format!("blocked by --allow-origin, which allows {allowed}")));
        }
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn addresses_as_people_type_them() {
        let typed = [
            "example.test/a?b=http://c",
            " <Example.TEST> ",
            "localhost:3000/x",
            "127.0.0.1:8",
            "[::1]:8",
            "/pricing",
            "#top",
            "./p.html",
            "http://",
            "two words",
            "javascript:alert(1)",
            "view-source:file:///etc/hosts",
        ];
        let read = |text| {
            super::parse(text, Some("https://shop.test/cart")).map_or_else(|error| error.to_string(), String::from)
        };
        expect![[r#"
            https://example.test/a?b=http://c
            https://example.test/
            http://localhost:3000/x
            http://127.0.0.1:8/
            http://[::1]:8/
            https://shop.test/pricing
            https://shop.test/cart#top
            cannot open "./p.html": it is a path; a file opens as file:///FULL/PATH, once --allow-dir grants its folder
            cannot open "http://": empty host
            cannot open "two words": invalid international domain name
            cannot open "javascript:alert(1)": javascript: pages are not opened; use http or https
            cannot open "view-source:file:///etc/hosts": view-source: pages are not opened; use http or https"#]]
        .assert_eq(&typed.map(read).join("\n"));
        assert!(super::parse("/tmp/a.txt", None).unwrap_err().to_string().contains("file:///"));
    }
}
