//! Cuts an extractor's data to the size of a reply.
//!
//! Invariant: a reply says which part of how much it holds, and following its `skip` reaches all the rest.

use std::ops::Range;
use std::path::Path;

use kashsearch_page::refs::{Ref, Refs};
use kashsearch_page::{Node, NodeId, Page};
use kashsearch_report::data::BUDGET;
use kashsearch_text::{clip, count, tokens};
use serde_json::{Map, Value};

use super::write::{self, File, Format};
use super::{ExtractError, NODE_FIELD};

/// A paragraph of more bytes than this is paged in pieces. Each fits a reply, whatever its script.
const MAX_PARAGRAPH: usize = 2000;
const REF_FIELD: &str = "ref";

/// What an extractor gave.
#[derive(Debug, Clone, PartialEq)]
pub struct Data {
    extractor: String,
    /// An object's fields. The longest is held in `parts`, and named by `paged_field`.
    fields: Option<Map<String, Value>>,
    paged_field: Option<String>,
    parts: Parts,
}

#[derive(Debug, Clone, PartialEq)]
enum Parts {
    Records(Vec<Value>),
    /// Pieces that make up a text when joined as they are.
    Paragraphs(Vec<String>),
}

impl Data {
    /// The `value` that `extractor` gave.
    pub fn new(extractor: &str, value: Value) -> Self {
        let (mut fields, mut paged_field) = (None, None);
        let paged = match value {
            Value::Object(mut object) => {
                let long = object.iter_mut().filter(|(_, value)| value.is_string() || value.is_array());
                let longest = long.map(|(name, value)| (value.to_string().len(), name, value)).max_by_key(|it| it.0);
                let longest = longest.filter(|(bytes, ..)| *bytes > MAX_PARAGRAPH);
                let paged = longest.map(|(_, name, value)| (name.clone(), value.take()));
                (fields, paged_field) = (Some(object), paged.as_ref().map(|(name, _)| name.clone()));
                paged.map_or(Value::Null, |(_, value)| value)
            }
            other => other,
        };
        let parts = match paged {
            Value::Array(records) => Parts::Records(records),
            Value::String(text) => Parts::Paragraphs(paragraphs(&text).flat_map(pieces).map(String::from).collect()),
            Value::Null => Parts::Records(Vec::new()),
            single => Parts::Records(vec![single]),
        };
        Self { extractor: extractor.to_owned(), fields, paged_field, parts }
    }

    /// The contents of a file with the `wanted` records or paragraphs.
    pub fn file(&self, format: Format, wanted: Range<usize>) -> File {
        write::file(&self.value(wanted), format)
    }

    /// The same for the file at `path`, in the format that its extension names. A `.txt` or `.md` file takes `format`.
    pub fn file_at(&self, path: &Path, format: Option<Format>, wanted: Range<usize>) -> File {
        write::file_at(path, &self.value(wanted), format.unwrap_or_default())
    }

    /// The `wanted` records or paragraphs, however many, without refs.
    pub fn value(&self, wanted: Range<usize>) -> Value {
        self.part(self.clamped(wanted), REF_FIELD, &mut |_| None)
    }

    /// The extractor's name and how much of its data such a file holds: `extractor: links, 12 records`.
    pub fn summary(&self, wanted: Range<usize>) -> String {
        self.heading(self.clamped(wanted))
    }

    /// As many of the `wanted` records or paragraphs as fit a reply, as text and as data.
    ///
    /// The records shown get refs for their nodes in `page`.
    pub fn reply(
        &self,
        format: Format,
        wanted: Range<usize>,
        page: &Page,
        refs: &mut Refs,
    ) -> Result<(String, Value), ExtractError> {
        let (skip, total) = (wanted.start, self.total());
        if skip >= total.max(1) {
            return Err(ExtractError::PastTheEnd { skip, total: total.max(usize::from(self.fields.is_some())) });
        }
        // The text format writes refs as notation, so it takes them from a field that no page can name.
        let ref_field = if format == Format::Text { NODE_FIELD } else { REF_FIELD };
        let write = |range: Range<usize>, limit: usize, refs: &mut dyn FnMut(Node<'_>) -> Ref| {
            let mut part = self.part(range.clone(), ref_field, &mut |id| page.get(id).map(&mut *refs));
            let note = if shorten(&mut part, limit) { "; long values are cut, save gives them whole" } else { "" };
            let body = write::reply(&part, format, page.url());
            format!("{}{note}{}\n{}", self.heading(range), body.remark(), body.content).trim_end().to_owned()
        };
        // Trials borrow the dearest ref, so that none is spent on a record left out.
        let dearest = refs.upcoming_after(total.min(BUDGET));
        let fits = |end: usize, limit: usize| tokens::fits(&write(skip..end, limit, &mut |_| dearest), BUDGET);
        let least = total.min(skip + 1);
        let limit = [usize::MAX, 2000, 600, 200, 60].into_iter().find(|limit| fits(least, *limit)).unwrap_or(20);
        let ends: Vec<_> = (least + 1..=total.min(wanted.end).min(skip + BUDGET)).collect();
        let end = least + ends.partition_point(|end| limit == usize::MAX && fits(*end, limit));
        let text = write(skip..end, limit, &mut |node| refs.of(node));
        let part = self.part(skip..end, REF_FIELD, &mut |id| page.get(id).map(|node| refs.of(node)));
        Ok((tokens::truncate(&text, BUDGET + 50).to_owned(), part))
    }

    fn clamped(&self, wanted: Range<usize>) -> Range<usize> {
        wanted.start.min(self.total())..wanted.end.min(self.total())
    }

    fn total(&self) -> usize {
        match &self.parts {
            Parts::Records(records) => records.len(),
            Parts::Paragraphs(paragraphs) => paragraphs.len(),
        }
    }

    fn heading(&self, shown: Range<usize>) -> String {
        let (name, total) = (&self.extractor, self.total());
        let amount = count(total, if matches!(self.parts, Parts::Records(_)) { "record" } else { "paragraph" });
        let amount =
            self.paged_field.as_ref().map_or(amount.clone(), |field| format!("{amount} of {}", clip(field, 30)));
        match shown {
            _ if self.fields.is_some() && shown.len() == total => format!("extractor: {name}"),
            _ if shown.len() == total => format!("extractor: {name}, {amount}"),
            Range { start, end } if end == total => format!("extractor: {name}, {}-{end} of {amount}", start + 1),
            Range { start, end } => format!("extractor: {name}, {}-{end} of {amount}; skip {end} for more", start + 1),
        }
    }

    fn part(&self, range: Range<usize>, ref_field: &str, ref_of: &mut dyn FnMut(NodeId) -> Option<Ref>) -> Value {
        let mut part = match &self.parts {
            Parts::Records(records) => records[range].into(),
            Parts::Paragraphs(paragraphs) => paragraphs[range].concat().trim_end().into(),
        };
        if let Some(mut fields) = self.fields.clone() {
            fields.extend(self.paged_field.clone().map(|name| (name, part)));
            part = fields.into();
        }
        name_nodes(&mut part, ref_field, ref_of);
        part
    }
}

/// The paragraphs of `text`, each with the blank line that ends it.
pub(super) fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive("\n\n")
}

/// A paragraph in pieces of a bounded size, cut at a line, a sentence or a word where there is one.
fn pieces(mut paragraph: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = &paragraph[..paragraph.floor_char_boundary(MAX_PARAGRAPH)];
        let mut cuts = ["\n", ". ", " "].into_iter().filter_map(|mark| Some(start.rfind(mark)? + mark.len()));
        let cut = cuts.find(|at| *at > MAX_PARAGRAPH / 2 && start.len() < paragraph.len());
        let (piece, rest) = paragraph.split_at(cut.unwrap_or(start.len()));
        paragraph = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

/// Turns each record's node id into its ref, under `ref_field`, or drops it.
fn name_nodes(value: &mut Value, ref_field: &str, ref_of: &mut dyn FnMut(NodeId) -> Option<Ref>) {
    match value {
        Value::Array(records) => records.iter_mut().for_each(|record| name_nodes(record, ref_field, ref_of)),
        Value::Object(fields) => {
            let place = fields.keys().position(|name| name == NODE_FIELD);
            let id = fields.shift_remove(NODE_FIELD).and_then(|id| u32::try_from(id.as_u64()?).ok());
            let id = id.filter(|_| !fields.contains_key(ref_field)).and_then(|id| ref_of(NodeId(id)));
            if let Some((place, id)) = place.zip(id) {
                fields.shift_insert(place, ref_field.into(), id.to_string().into());
            }
            fields.values_mut().for_each(|inner| name_nodes(inner, ref_field, ref_of));
        }
        _ => {}
    }
}

/// Cuts every text to `limit` characters, and lists and objects in proportion. Says whether anything was cut.
fn shorten(value: &mut Value, limit: usize) -> bool {
    let most = limit / 2;
    let (is_cut, inner): (bool, Vec<_>) = match value {
        Value::String(text) => {
            let is_long = text.chars().nth(limit).is_some();
            *text = clip(text, limit).into_owned();
            (is_long, Vec::new())
        }
        Value::Array(list) => {
            let is_long = list.len() > most;
            list.truncate(most);
            (is_long, list.iter_mut().collect())
        }
        Value::Object(fields) => {
            let (is_long, mut places) = (fields.len() > most, 0..most);
            fields.retain(|_, _| places.next().is_some());
            (is_long, fields.values_mut().collect())
        }
        _ => (false, Vec::new()),
    };
    inner.into_iter().fold(is_cut, |is_cut, value| shorten(value, limit) | is_cut)
}

#[cfg(test)]
mod tests {
    use kashsearch_page::fixture;
    use serde_json::json;

    use super::*;

    /// Every reply that following `skip` gives.
    fn replies(value: Value, format: Format) -> Vec<(String, Value)> {
        let (data, page, mut refs) = (Data::new("test", value), fixture::page("<p>Hi"), Refs::default());
        let next_skip = |(text, _): &(String, Value)| text.split_once("; skip ")?.1.split(' ').next()?.parse().ok();
        let mut reply = |skip| data.reply(format, skip..usize::MAX, &page, &mut refs).unwrap();
        let replies: Vec<_> = std::iter::successors(Some(reply(0)), |last| next_skip(last).map(&mut reply)).collect();
        assert!(replies.iter().all(|(text, _)| tokens::fits(text, BUDGET)));
        replies
    }

    #[test]
    fn following_skip_gives_every_record_once() {
        let records: Vec<_> = (0..700).map(|n| json!({"text": format!("Entry {n}"), "n": n})).collect();
        for format in [Format::Text, Format::Json, Format::Csv] {
            let replies = replies(records.clone().into(), format);
            assert!(replies[0].0.contains(" of 700 records; skip "));
            assert_eq!(replies.iter().flat_map(|(_, it)| it.as_array().unwrap().clone()).collect::<Vec<_>>(), records);
        }
    }

    #[test]
    fn an_object_is_paged_by_its_long_field() {
        let text = format!("{}\n\nThe end.", "語".repeat(6000));
        let replies = replies(json!({"text": text, "title": "T"}), Format::Json);
        assert!(replies.len() > 1 && replies.iter().all(|(_, part)| part["title"] == "T"));
        assert_eq!(replies.iter().map(|(_, part)| part["text"].as_str().unwrap()).collect::<String>(), text);
    }

    #[test]
    fn a_record_too_large_for_a_reply_is_cut_and_says_so() {
        let replies = replies(json!([{"a": "word ".repeat(9000)}, {"a": "next"}]), Format::Text);
        assert!(replies[0].0.contains("long values are cut") && replies[1].0.ends_with("next"));
    }

    #[test]
    fn a_skip_past_the_end_is_an_error() {
        let reply =
            Data::new("test", json!([1, 2])).reply(Format::Text, 2..9, &fixture::page(""), &mut Refs::default());
        assert_eq!(reply.unwrap_err().to_string(), "skip 2 is past the end: there are 2 in all");
    }
}
