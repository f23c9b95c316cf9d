//! Intents and their resolution.

pub mod intent;
pub mod recording;
pub mod resolve;
pub mod widget;
