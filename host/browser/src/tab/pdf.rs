//! Shows a PDF as a page of its text, and saves the file.
//!
//! The response is swapped for HTML on its way to the tab. So the page has the file's address and its place in the
//! history, and the file is requested once, be it by a form, in a new tab or through a link that works only once.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::future::BoxFuture;
use kashsearch_report::notice::Notice;
use kashsearch_text::escape::quote;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use tempfile::NamedTempFile;
use url::Url;

use super::{State, Tab};
use crate::cdp::protocol::fetch::{
    ContinueRequestParams, FailRequestParams, RequestId, TakeResponseBodyAsStreamParams,
};
use crate::cdp::protocol::io::{CloseParams, ReadParams, StreamHandle};
use crate::cdp::protocol::network::ErrorReason;
use crate::cdp::{Event, Session};
use crate::settle::NAVIGATION_LIMIT;
use crate::{create_private_folder, downloads, interception};

/// The page is made of a stranger's text, and has the origin of the site that serves it.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'";
const CHUNK: i64 = 1 << 20;

/// Makes a page of a PDF.
pub trait PdfReader: fmt::Debug + Send + Sync {
    /// The most bytes in a file that it reads.
    fn limit(&self) -> u64;

    /// The HTML for the file called `name`: its text, or else why there is none.
    fn html<'a>(&'a self, name: &'a str, file: &'a Path) -> BoxFuture<'a, String>;
}

/// The response to a navigation, held back before its body.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Response {
    request_id: RequestId,
    request: Address,
    frame_id: String,
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

#[derive(Deserialize)]
struct Address {
    url: String,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

impl Response {
    /// None if `event` is about a request that has not been sent.
    pub fn of(event: &Event<'_>) -> Option<Self> {
        event.read::<Self>().filter(|it| it.response_status_code.is_some() || it.response_error_reason.is_some())
    }

    fn header(&self, name: &str) -> &str {
        self.response_headers.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map_or("", |it| it.value.trim())
    }

    /// The bytes of its body, if it says.
    fn length(&self) -> Option<u64> {
        self.header("content-length").parse().ok().filter(|_| self.header("content-encoding").is_empty())
    }

    /// The name that it asks to be saved under, or else the end of its address.
    fn name(&self) -> String {
        let parameter = |key: &str| {
            let mut pairs = self.header("content-disposition").split(';').filter_map(|pair| pair.split_once('='));
            pairs
                .find(|(name, _)| name.trim().eq_ignore_ascii_case(key))
                .map(|(_, value)| value.trim_matches([' ', '"']))
        };
        let url = Url::parse(&self.request.url).ok();
        let in_path = url.as_ref().and_then(|url| url.path_segments()?.next_back());
        let name =
            parameter("filename*").and_then(|name| name.rsplit('\'').next()).or(parameter("filename")).or(in_path);
        percent_decode_str(name.filter(|name| !name.is_empty()).unwrap_or("download")).decode_utf8_lossy().into_owned()
    }

    /// Whether it is a PDF to show. One that a page hands out as a file leaves that page in place, as in any browser.
    fn is_to_show(&self, is_addressed: bool) -> bool {
        let essence = |name| self.header(name).split(';').next().unwrap_or_default().trim().to_lowercase();
        let is_shown = match &*essence("content-type") {
            "application/pdf" => is_addressed || essence("content-disposition") != "attachment",
            "application/octet-stream" | "binary/octet-stream" => is_addressed && has_extension(&self.name()),
            _ => false,
        };
        is_shown && self.response_status_code == Some(200)
    }
}

fn has_extension(name: &str) -> bool {
    name.to_lowercase().ends_with(".pdf")
}

impl Tab {
    /// Sends a response on, or begins to turn it into a page.
    pub(super) fn decide_response(self: &Arc<Self>, state: &State, session: &Session, response: Response) {
        let is_page = *response.frame_id == *self.target && state.activity.is_fetching();
        let reader =
            self.options.pdf_reader.clone().filter(|_| is_page && response.is_to_show(state.effects.is_addressed));
        match reader {
            Some(reader) if response.length().is_some_and(|length| length > reader.limit()) => {
                let (name, limit) = (quote(&response.name(), 60), reader.limit() >> 20);
                self.journal.note(Notice::Note(format!("{name} is not shown, since it is over {limit} MiB")));
            }
            // A download that the page may not start, or that is too large, is refused where any other is.
            Some(reader)
                if response.length().is_none_or(|length| self.is_within_limit(length))
                    && self.journal.download_allowance.lock().spend_if_left(Instant::now()) =>
            {
                let (tab, session) = (Arc::clone(self), session.clone());
                tokio::spawn(async move { tab.show_pdf(&session, &response, &*reader).await });
                return;
            }
            _ => {}
        }
        session.post(&ContinueRequestParams::new(response.request_id));
    }

    fn is_within_limit(&self, bytes: u64) -> bool {
        self.options.download_limit.is_none_or(|limit| bytes <= limit)
    }

    async fn show_pdf(&self, session: &Session, response: &Response, reader: &dyn PdfReader) {
        let mut name = self.journal.secrets.redact_file_name(&response.name());
        if !has_extension(&name) {
            name += ".pdf";
        }
        let received = tokio::time::timeout(NAVIGATION_LIMIT, self.receive(session, response)).await;
        let saved = received.map_err(io::Error::from).flatten().and_then(|file| {
            let path = downloads::claim(&self.options.downloads, &name)?;
            file.persist(&path)?;
            Ok(path)
        });
        let id = &response.request_id;
        match saved {
            Ok(path) => {
                self.journal.note(Notice::Download(path.clone()));
                let headers = [("Content-Type", "text/html; charset=utf-8"), ("Content-Security-Policy", POLICY)];
                session.post(&interception::response(id, 200, &headers, &reader.html(&name, &path).await));
            }
            Err(error) => {
                self.journal.note(downloads::failure(&name, &error));
                session.post(&FailRequestParams::new(id.clone(), ErrorReason::Aborted));
            }
        }
    }

    /// Takes the body into a file among the downloads.
    async fn receive(&self, session: &Session, response: &Response) -> io::Result<NamedTempFile> {
        #[derive(Deserialize)]
        struct Taken {
            stream: StreamHandle,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Chunk {
            data: String,
            #[serde(default)]
            base64_encoded: bool,
            eof: bool,
        }
        let cut_off = || io::Error::other("it was cut off");
        create_private_folder(&self.options.downloads)?;
        let (mut file, mut length) = (NamedTempFile::new_in(&self.options.downloads)?, 0);
        let taken = session.call(&TakeResponseBodyAsStreamParams::new(response.request_id.clone()));
        let Taken { stream } = taken.await.map_err(|_| cut_off())?;
        let read = ReadParams { handle: stream.clone(), offset: None, size: Some(CHUNK) };
        let copied = async {
            loop {
                let chunk = session.call_within(NAVIGATION_LIMIT, &read);
                let Chunk { data, base64_encoded, eof } = chunk.await.map_err(|_| cut_off())?;
                let bytes =
                    if base64_encoded { BASE64_STANDARD.decode(data).map_err(io::Error::other)? } else { data.into() };
                length += bytes.len() as u64;
                if !self.is_within_limit(length) {
                    return Err(io::Error::other("it is over --download-limit"));
                }
                file.write_all(&bytes)?;
                if eof {
                    return if response.length().is_some_and(|whole| length < whole) { Err(cut_off()) } else { Ok(()) };
                }
            }
        };
        let copied = copied.await;
        session.post(&CloseParams::new(stream));
        copied.map(|()| file)
    }
}
