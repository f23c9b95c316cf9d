//! KashSearch's pure logic. A capture goes in and text comes out.
//!
//! Invariant: this crate does no I/O and knows neither tokio, CDP nor wasmtime, so its tests need no browser.

pub mod colour;
pub mod condition;
pub mod diff;
pub mod dom;
pub mod evaluator;
pub mod extract;
pub mod find;
pub mod geometry;
pub mod intent;
pub mod notation;
pub mod notice;
mod outline;
pub mod page;
pub mod query;
mod reading;
pub mod recording;
pub mod refs;
pub mod resolve;
pub mod secrets;
pub mod settle;
pub mod text;
pub mod tokens;
pub mod traffic;
pub mod view;
pub mod widget;

#[cfg(test)]
mod fixture;
