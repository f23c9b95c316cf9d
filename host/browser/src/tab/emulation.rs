//! The screen, the device and the preferences that a tab's pages are told of.

use kashsearch_language::action::Emulation;
use serde::Deserialize;

use super::Tab;
use crate::cdp::Done;
use crate::cdp::protocol::browser::GetVersionParams;
use crate::cdp::protocol::emulation::{
    MediaFeature, SetDeviceMetricsOverrideParams, SetEmulatedMediaParams, SetTouchEmulationEnabledParams,
    SetUserAgentOverrideParams, UserAgentMetadata,
};
use crate::{Result, Viewport};

const PHONE: Viewport = Viewport { width: 390, height: 844 };
const TABLET: Viewport = Viewport { width: 820, height: 1180 };

#[derive(Deserialize)]
struct Version {
    /// Such as `Chrome/156.0.8078.73`.
    product: String,
}

impl Tab {
    /// Sets the size of its page.
    pub async fn resize(&self, viewport: Viewport) -> Result<()> {
        let metrics = {
            let mut state = self.state.lock();
            state.viewport = viewport;
            device_metrics(viewport, state.is_handheld)
        };
        self.call::<Done>(&metrics).await.map(drop)
    }

    /// Imitates a device or a preference, and gives the new size if it is a device. `desktop` is the size without one.
    pub async fn emulate(&self, what: Emulation, desktop: Viewport) -> Result<Option<Viewport>> {
        let viewport = match what {
            Emulation::Dark => return self.prefer_colours("dark").await.map(|()| None),
            Emulation::Light => return self.prefer_colours("light").await.map(|()| None),
            Emulation::Phone => PHONE,
            Emulation::Tablet => TABLET,
            Emulation::Desktop => desktop,
        };
        let is_handheld = what != Emulation::Desktop;
        let identity = if is_handheld {
            let Version { product } = self.session.call(&GetVersionParams {}).await?;
            handheld_identity(&product, what == Emulation::Phone)
        } else {
            SetUserAgentOverrideParams::new("")
        };
        self.call::<Done>(&identity).await?;
        self.call::<Done>(&SetTouchEmulationEnabledParams::new(is_handheld)).await?;
        self.state.lock().is_handheld = is_handheld;
        self.resize(viewport).await.map(|()| Some(viewport))
    }

    async fn prefer_colours(&self, scheme: &str) -> Result<()> {
        let media =
            SetEmulatedMediaParams::builder().feature(MediaFeature::new("prefers-color-scheme", scheme)).build();
        for frame in self.state.lock().frames.sessions() {
            frame.post(&media);
        }
        self.call::<Done>(&media).await.map(drop)
    }
}

pub(super) fn device_metrics(
    Viewport { width, height }: Viewport,
    is_handheld: bool,
) -> SetDeviceMetricsOverrideParams {
    SetDeviceMetricsOverrideParams {
        screen_width: Some(width.into()),
        screen_height: Some(height.into()),
        ..SetDeviceMetricsOverrideParams::new(width, height, 1.0, is_handheld)
    }
}

/// What this version of Chrome calls itself on Android.
fn handheld_identity(product: &str, is_phone: bool) -> SetUserAgentOverrideParams {
    let major = product.split(['/', '.']).nth(1).unwrap_or_default();
    let form = if is_phone { "Mobile " } else { "" };
    let engine = "AppleWebKit/537.36 (KHTML, like Gecko)";
    SetUserAgentOverrideParams {
        user_agent: format!("Mozilla/5.0 (Linux; Android 10; K) {engine} Chrome/{major}.0.0.0 {form}Safari/537.36"),
        accept_language: None,
        platform: Some("Linux armv81".into()),
        user_agent_metadata: UserAgentMetadata::builder()
            .platform("Android")
            .platform_version("10")
            .architecture("")
            .model("K")
            .mobile(is_phone)
            .build()
            .ok(),
    }
}
