//! Reads the text of a PDF. The file comes from a stranger, so the host runs this in its sandbox.
//!
//! A PDF only says where each glyph is drawn. `canvas` notes that, `line` joins glyphs into words and lines, and
//! `blocks` makes paragraphs and tables of those. The order of drawing is taken for the order of reading, which keeps
//! columns apart.

mod blocks;
mod canvas;
mod line;
mod table;

use hayro_interpret::hayro_syntax::object::dict::keys::CONTENTS;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, TransformExt, interpret_page, kurbo};

use self::canvas::Canvas;
use self::exports::kashsearch::pdf::documents::{self, Block, Page, Refusal, Table};

wit_bindgen::generate!({ path: "pdf.wit", additional_derives: [PartialEq] });

struct Parser;

impl documents::Guest for Parser {
    type Document = Document;
}

// A native build, which only the tests need, cannot link the names of a component's exports.
#[cfg(target_family = "wasm")]
export!(Parser);

struct Document {
    pdf: &'static Pdf,
    /// The fonts that pages share.
    cache: InterpreterCache<'static>,
}

impl documents::GuestDocument for Document {
    fn open(file: Vec<u8>) -> Result<documents::Document, Refusal> {
        let pdf = Pdf::new(file).map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::InvalidEncryption) | LoadPdfError::Invalid => Refusal::Broken,
            LoadPdfError::Decryption(_) => Refusal::Locked,
        })?;
        // An instance reads one file and is then thrown away.
        Ok(documents::Document::new(Self { pdf: Box::leak(Box::new(pdf)), cache: InterpreterCache::new() }))
    }

    fn title(&self) -> String {
        self.pdf.metadata().title.as_deref().map(decode).unwrap_or_default()
    }

    fn page_count(&self) -> u32 {
        self.pdf.pages().len() as u32
    }

    fn read(&self, index: u32) -> Page {
        let page = &self.pdf.pages()[index as usize];
        let (width, height) = page.render_dimensions();
        let sheet = kurbo::Rect::new(0.0, 0.0, width.into(), height.into());
        let upright = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(upright, sheet, &self.cache, self.pdf.xref(), InterpreterSettings::default());
        let mut canvas = Canvas::new(sheet);
        interpret_page(page, &mut context, &mut canvas);
        let is_damaged = page.raw().contains_key(CONTENTS) && page.page_stream().is_none();
        let blocks = blocks::of(&line::join(canvas.glyphs()));
        Page { blocks, has_picture: canvas.has_picture, is_garbled: canvas.is_garbled(), is_damaged }
    }
}

/// A text string of the file's own, which is UTF-16 or UTF-8 if it says so, and otherwise close to Latin-1.
fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xfe, 0xff, rest @ ..] => {
            String::from_utf16_lossy(&Vec::from_iter(rest.as_chunks().0.iter().copied().map(u16::from_be_bytes)))
        }
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => bytes.iter().copied().map(char::from).filter(|c| !c.is_control()).collect(),
    }
}
