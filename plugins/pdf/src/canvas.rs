//! Notes the glyphs that a page draws, and passes over everything else.

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::kurbo::{BezPath, Point, Rect, Vec2};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask};
use unicode_normalization::UnicodeNormalization;

use crate::line::Glyph;

/// The units in which fonts measure their glyphs.
const EM: f64 = 1000.0;

pub struct Canvas {
    sheet: Rect,
    visible: Vec<Glyph>,
    invisible: Vec<Glyph>,
    /// How many glyphs stand for no known character.
    unknown: usize,
    pub has_picture: bool,
}

impl Canvas {
    pub fn new(sheet: Rect) -> Self {
        Self { sheet, visible: Vec::new(), invisible: Vec::new(), unknown: 0, has_picture: false }
    }

    /// What a person reads. Invisible text counts only on a scan, where it spells out the picture.
    pub fn glyphs(&self) -> &[Glyph] {
        if self.has_picture && self.invisible.len() > self.visible.len() { &self.invisible } else { &self.visible }
    }

    pub fn is_garbled(&self) -> bool {
        self.unknown * 4 > self.glyphs().len()
    }
}

impl<'a> Device<'a> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        for glyph in run.glyphs() {
            let transform = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            if !self.sheet.contains(origin) {
                continue;
            }
            let drawn = |x, y| transform * Point::new(x, y) - origin;
            let (forward, advance) = match &**glyph {
                _ if is_vertical => (drawn(0.0, -EM), Some(EM as f32)),
                font::Glyph::Outline(glyph) => (drawn(EM, 0.0), glyph.advance_width()),
                font::Glyph::Type3(glyph) => (drawn(EM, 0.0), glyph.advance_width()),
            };
            let text = text_of(glyph).unwrap_or_else(|| {
                self.unknown += 1;
                char::REPLACEMENT_CHARACTER.into()
            });
            let along = Vec2::from_angle(forward.angle());
            let glyphs = if matches!(mode, DrawMode::Invisible) { &mut self.invisible } else { &mut self.visible };
            glyphs.push(Glyph {
                text,
                angle: forward.angle(),
                x: along.dot(origin.to_vec2()),
                y: along.cross(origin.to_vec2()),
                width: advance.map_or(0.5, |advance| f64::from(advance) / EM) * forward.length(),
                size: drawn(0.0, EM).length(),
            });
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_picture = true;
    }

    /// TeX draws an underscore as a short rule on the baseline.
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        let Some(last) = self.visible.last().filter(|last| last.angle.abs() < 0.01) else { return };
        let (rule, em) = (props.transform.transform_rect_bbox(path.control_box()), last.size);
        let is_next = (0.0..0.2 * em).contains(&(rule.x0 - last.x - last.width)) && (rule.y1 - last.y).abs() < 0.1 * em;
        if is_next && rule.height() < 0.1 * em && (0.2 * em..0.6 * em).contains(&rule.width()) {
            self.visible.push(Glyph { text: "_".into(), x: rule.x0, width: rule.width(), ..*last });
        }
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}

/// The characters of a glyph. Ligatures and the shaped forms of letters are spelled out, so that a search finds them.
fn text_of(glyph: &font::Glyph<'_>) -> Option<String> {
    let text = match glyph.as_unicode()? {
        BfString::Char(c) => c.into(),
        BfString::String(text) => text,
    };
    let is_shaped = |c| matches!(c, '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    Some(if text.contains(is_shaped) { text.nfkc().collect() } else { text })
}
