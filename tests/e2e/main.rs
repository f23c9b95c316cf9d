//! End-to-end tests, on real Chromium and on loopback alone. One binary, since linking each would be slow.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking, as the test does")]

mod acting;
mod aiming;
mod applications;
mod attaching;
mod bodies;
mod bundled;
mod capturing;
mod cli;
mod content;
mod editing;
mod extracting;
mod http;
mod intercepting;
mod layers;
mod library;
mod logins;
mod manual;
mod navigating;
mod network;
mod noticing;
mod once;
mod pdf;
mod plugins;
mod reading;
mod recordings;
mod refusing;
#[cfg(target_os = "linux")]
mod safety;
mod settling;
mod shapes;
mod support;
mod text;
mod unseen;
mod values;
mod verbs;
mod waiting;
mod widgets;
mod workers;
