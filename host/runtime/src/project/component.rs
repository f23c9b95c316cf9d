//! Wraps a core module, from any toolchain, in a component.

use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME as PREVIEW_1, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER as ADAPTER,
};
use wasmparser::{Parser, Payload};
use wit_component::{ComponentEncoder, StringEncoding};

use super::kit;
use crate::error::LoadError;
use crate::manifest::Manifest;

/// A module that does not say which world it is for gets that of its manifest. One for WASI preview 1 gets an adapter.
pub(super) fn wrap(mut module: Vec<u8>, manifest: &Manifest) -> Result<Vec<u8>, LoadError> {
    let mismatch = |error| LoadError::Mismatch(format!("{error:#}"));
    let is_world = |section| matches!(section, Payload::CustomSection(it) if it.name().starts_with("component-type"));
    if !Parser::new(0).parse_all(&module).flatten().any(is_world) {
        // Exports are matched by their whole names, and every earlier version is a part of this one.
        let wit = kit::wit(manifest).replace(kit::VERSION, &exported_version(&module).unwrap_or(kit::VERSION.into()));
        let mut resolve = wit_parser::Resolve::new();
        let package = resolve.push_source("plugin.wit", &wit).map_err(mismatch)?;
        let world = resolve.select_world(&[package], Some(kit::WORLD)).map_err(mismatch)?;
        wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
            .map_err(mismatch)?;
    }
    // The adapter needs memory while a runtime such as Go's is starting, when its allocator cannot be called yet.
    let encoder = ComponentEncoder::default().validate(true).realloc_via_memory_grow(true);
    encoder.module(&module).and_then(|it| it.adapter(PREVIEW_1, ADAPTER)?.encode()).map_err(mismatch)
}

/// The version in an export such as `kashsearch:plugin/stage@1.0.0#resolve`.
fn exported_version(module: &[u8]) -> Option<String> {
    let exports = Parser::new(0).parse_all(module).flatten().find_map(|section| match section {
        Payload::ExportSection(exports) => Some(exports),
        _ => None,
    })?;
    exports.into_iter().flatten().find_map(|export| {
        Some(export.name.strip_prefix("kashsearch:plugin/")?.split_once('@')?.1.split_once('#')?.0.to_owned())
    })
}
