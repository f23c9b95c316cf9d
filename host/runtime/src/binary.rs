//! Reads a plugin's manifest from its binary, and writes it there. Neither needs a compilation.

use kashsearch_text::{clip, squash};
use wasm_encoder::{Component, ComponentSection, CustomSection, RawSection};
use wasmparser::{BinaryReaderError, Chunk, Parser, Payload};

use crate::error::LoadError;
use crate::limits;
use crate::manifest::Manifest;

const SECTION: &str = "kashsearch-manifest";
const PACKAGE: &str = "kashsearch:plugin/";

/// The manifest of `binary`, checked against what the component imports and exports.
pub(crate) fn inspect(binary: &[u8]) -> Result<Manifest, LoadError> {
    let (mut manifest, mut exported) = (None, Vec::new());
    for section in sections(binary)? {
        match section {
            Payload::CustomSection(custom) if custom.name() == SECTION => manifest = Some(custom.data()),
            Payload::ComponentImportSection(imports) => {
                for import in imports {
                    own_interface(import?.name.name)?;
                }
            }
            Payload::ComponentExportSection(exports) => {
                for export in exports {
                    exported.extend(own_interface(export?.name.name)?);
                }
            }
            _ => {}
        }
    }
    let manifest = Manifest::from_json(manifest.ok_or(LoadError::NoManifest)?)?;
    match manifest.kinds().find(|kind| !exported.contains(&kind.as_str())) {
        Some(kind) => Err(LoadError::NotExported(kind)),
        None => Ok(manifest),
    }
}

/// `component` with `manifest` in place of any that it had.
///
/// The manifest comes last, so that a file which is only half written never passes for a plugin.
pub(crate) fn with_manifest(component: &[u8], manifest: &Manifest) -> Result<Vec<u8>, LoadError> {
    let mut binary = Component::HEADER.to_vec();
    let is_manifest = |section: &Payload<'_>| matches!(section, Payload::CustomSection(it) if it.name() == SECTION);
    for (id, range) in sections(component)?.iter().filter(|it| !is_manifest(it)).filter_map(Payload::as_section) {
        RawSection { id, data: &component[range] }.append_to_component(&mut binary);
    }
    CustomSection { name: SECTION.into(), data: manifest.to_json().as_bytes().into() }.append_to_component(&mut binary);
    Ok(binary)
}

/// The outermost sections of a component.
fn sections(binary: &[u8]) -> Result<Vec<Payload<'_>>, LoadError> {
    if binary.len() > limits::FILE {
        return Err(LoadError::TooLarge);
    }
    if !Parser::is_component(binary) {
        return Err(LoadError::NotAComponent);
    }
    let cut_short = || LoadError::Damaged("it ends too soon".into());
    let (mut parser, mut rest, mut sections) = (Parser::new(0), binary, Vec::new());
    loop {
        let Chunk::Parsed { consumed, payload } = parser.parse(rest, true)? else { return Err(cut_short()) };
        let nested = match &payload {
            Payload::End(_) => return Ok(sections),
            Payload::ModuleSection { unchecked_range, .. } | Payload::ComponentSection { unchecked_range, .. } => {
                unchecked_range.len()
            }
            _ => 0,
        };
        rest = rest.get(consumed + nested..).ok_or_else(cut_short)?;
        sections.push(payload);
    }
}

/// The interface of ours that an import or export names, if it does: `stage` for `kashsearch:plugin/stage@1.0.0`.
fn own_interface(name: &str) -> Result<Option<&str>, LoadError> {
    let Some(name) = name.strip_prefix(PACKAGE) else { return Ok(None) };
    match name.split_once('@').unwrap_or((name, "0")) {
        (interface, version) if version.starts_with("1.") => Ok(Some(interface)),
        (_, version) => Err(LoadError::UnknownVersion(clip(&squash(version), 20).into_owned())),
    }
}

impl From<BinaryReaderError> for LoadError {
    fn from(error: BinaryReaderError) -> Self {
        Self::Damaged(clip(&squash(error.message()), 200).into_owned())
    }
}
