//! What only the live page can show: pictures of it, an element's style, and the outline around a match.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kashsearch_page::dom::Key;
use kashsearch_page::geometry::Rect;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::json;

use super::Tab;
use super::frames::Frame;
use crate::cdp::Done;
use crate::cdp::protocol::page;
use crate::cdp::protocol::page::{CaptureScreenshotFormat, CaptureScreenshotParams};
use crate::{Error, Result};

/// No side of a picture is longer than this, in pixels.
const MAX_SIDE: f64 = 2000.0;
/// No picture is larger than this. In Base64 it then stays under the 5 MB that models commonly accept.
const MAX_BYTES: usize = 3 << 20;
/// Small text is still sharp at this quality, out of 100.
const COMPACT_QUALITY: u8 = 70;

#[derive(Deserialize)]
struct Captured {
    data: String,
}

/// A picture of a part of a page.
#[derive(Debug, Clone, PartialEq)]
pub struct Screenshot {
    /// The picture, as PNG.
    pub png: Vec<u8>,
    /// Its pixels to one of the page's; under 1 if it had to be reduced.
    pub scale: f64,
}

/// Shows again what was concealed in these frames, however the taking of the picture ends.
struct Reveal(Vec<Frame>);

impl Drop for Reveal {
    fn drop(&mut self) {
        self.0.iter().for_each(|frame| frame.tell("reveal"));
    }
}

impl Tab {
    /// A picture of `area`, which is in the top document's coordinates, as `viewport` is. What is `concealed` is black.
    pub async fn screenshot(&self, area: Rect, viewport: Rect, concealed: &[Key]) -> Result<Screenshot> {
        let _reveal = self.conceal(concealed).await?;
        self.take_picture(area, viewport).await
    }

    /// A picture of the screen that is small enough to keep many of: WebP, in Base64. What is `concealed` is black.
    pub async fn compact_screenshot(&self, concealed: &[Key]) -> Result<String> {
        let _reveal = self.conceal(concealed).await?;
        let capture = CaptureScreenshotParams::builder().format(CaptureScreenshotFormat::Webp).quality(COMPACT_QUALITY);
        let Captured { data } = self.call(&capture.build()).await?;
        Ok(data)
    }

    async fn conceal(&self, concealed: &[Key]) -> Result<Reveal> {
        let mut reveal = Reveal(Vec::new());
        for document in FxHashSet::from_iter(concealed.iter().map(|key| key.document)) {
            let elements = |is_text: bool| {
                let keys = concealed.iter().filter(|key| key.document == document && (key.text > 0) == is_text);
                keys.map(|key| key.element).collect()
            };
            let frame = self.frame_showing(document)?;
            reveal.0.push(frame.clone());
            self.ask::<Done>(&frame, "conceal", &[elements(true), elements(false)]).await?;
        }
        Ok(reveal)
    }

    async fn take_picture(&self, area: Rect, viewport: Rect) -> Result<Screenshot> {
        let density: f64 = self.ask(&self.top_frame().await?, "pixelDensity", &[]).await?;
        let mut scale = (MAX_SIDE / f64::from(area.width.max(area.height))).min(1.0);
        loop {
            let png = self.capture_png(area, viewport, scale, density).await?;
            if png.len() <= MAX_BYTES {
                return Ok(Screenshot { png, scale });
            }
            // The size goes roughly with the area. Aiming a little lower spares a further try.
            scale *= 0.9 * (MAX_BYTES as f64 / png.len() as f64).sqrt();
        }
    }

    async fn capture_png(&self, area: Rect, viewport: Rect, scale: f64, density: f64) -> Result<Vec<u8>> {
        // A sliver must not shrink to nothing.
        let side = |length: i32| f64::from(length).max((1.0 / scale).ceil());
        let clip = page::Viewport {
            x: area.x.into(),
            y: area.y.into(),
            width: side(area.width),
            height: side(area.height),
            scale: scale / density,
        };
        let is_beyond = area.intersection(viewport) != area;
        let capture = CaptureScreenshotParams::builder().clip(clip).capture_beyond_viewport(is_beyond).build();
        let Captured { data } = self.call(&capture).await?;
        BASE64_STANDARD.decode(data).map_err(|error| Error::Protocol {
            method: CaptureScreenshotParams::IDENTIFIER,
            message: error.to_string(),
        })
    }

    /// The computed values of an element's CSS `properties`; empty for one that CSS does not have.
    pub async fn styles(&self, key: Key, properties: &[String]) -> Result<Vec<String>> {
        self.ask_about(key, "styles", &[json!(properties)]).await
    }

    /// Scrolls to `words` in an element and outlines it, until the next action or [`Self::remove_outline`].
    pub async fn outline(&self, key: Key, words: &str) -> Result<()> {
        self.state.lock().outlined = Some(key.document);
        self.ask_about::<Done>(key, "outline", &[words.into()]).await.map(drop)
    }

    /// Takes the outline away, in whichever frame it is.
    pub fn remove_outline(&self) {
        let mut state = self.state.lock();
        if let Some(frame) = state.outlined.take().and_then(|document| state.frames.showing(document)) {
            frame.tell("removeOutline");
        }
    }
}
