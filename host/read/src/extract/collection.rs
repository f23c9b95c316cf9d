//! Gathers one list from many readings of it: its pages, or the windows of a list that scrolls.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::NODE_FIELD;
use super::paging::paragraphs;

/// Fields that change while a record stays the same: its node, and a picture that loads late.
const UNSTEADY_FIELDS: [&str; 3] = [NODE_FIELD, "image", "size"];

/// The records read so far, each once.
///
/// Records that are alike within one reading are different records, and all are kept.
#[derive(Debug, Default)]
pub struct Collection {
    records: Vec<Value>,
    /// How many of each record are held.
    held: FxHashMap<String, usize>,
    is_text: bool,
}

impl Collection {
    /// Takes in what an extractor gave, and says how many records of it are new.
    pub fn add(&mut self, reading: Value) -> usize {
        self.is_text = reading.is_string();
        let records = match reading {
            Value::Array(records) => records,
            Value::String(text) => paragraphs(&text).map(|paragraph| paragraph.trim_end().into()).collect(),
            Value::Null => Vec::new(),
            single => vec![single],
        };
        let before = self.records.len();
        let mut read: FxHashMap<String, usize> = FxHashMap::default();
        for mut record in records {
            let identity = identity(&record);
            let (read, held) = (read.entry(identity.clone()).or_default(), self.held.entry(identity).or_default());
            *read += 1;
            if read > held {
                *held += 1;
                // A node id means nothing once its page has been left.
                record.as_object_mut().map(|fields| fields.shift_remove(NODE_FIELD));
                self.records.push(record);
            }
        }
        self.records.len() - before
    }

    /// How many records it holds.
    pub fn count(&self) -> usize {
        self.records.len()
    }

    /// The first `limit` records.
    pub fn finish(mut self, limit: usize) -> Value {
        self.records.truncate(limit);
        if self.is_text {
            return self.records.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n\n").into();
        }
        self.records.into()
    }
}

fn identity(record: &Value) -> String {
    let Some(fields) = record.as_object() else { return record.to_string() };
    let steady: Vec<_> = fields.iter().filter(|(name, _)| !UNSTEADY_FIELDS.contains(&name.as_str())).collect();
    if steady.is_empty() { record.to_string() } else { steady.iter().map(|(_, value)| format!("{value},")).collect() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn overlapping_readings_give_each_record_once_and_twins_stay() {
        let mut collection = Collection::default();
        assert_eq!(collection.add(json!([{"$node": 1, "n": 1}, {"n": 2}, {"n": 2}])), 3);
        assert_eq!(
            collection.add(json!([{"$node": 7, "n": 1, "image": "/late.png"}, {"n": 2}, {"n": 3}, {"n": 4}])),
            2
        );
        assert_eq!(collection.add(json!([{"n": 4}])), 0);
        assert_eq!(collection.finish(4), json!([{"n": 1}, {"n": 2}, {"n": 2}, {"n": 3}]));
    }

    #[test]
    fn text_is_gathered_by_paragraph() {
        let mut collection = Collection::default();
        collection.add("Menu\n\nOne".into());
        collection.add("Menu\n\nTwo".into());
        assert_eq!(collection.finish(usize::MAX), "Menu\n\nOne\n\nTwo");
    }
}
