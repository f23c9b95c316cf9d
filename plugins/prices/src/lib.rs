//! Every price that a page shows, with what it is the price of.

mod label;
mod table;

use common::declared::Declared;
use common::flow;
use common::money::{self, Locale};
use common::price_tag::{self, PRICE, PriceTag};
use common::terms::Terms;
use kashsearch_sdk::{Extraction, Extractor, Page, Result, Value, json, register};

use self::label::Labeller;
use self::table::Cell;

static PER: Terms =
    Terms::new("per, a month, a year, a week, a day, a night, an hour, each, monthly, yearly, pro, par");

struct Prices;

impl Extractor for Prices {
    fn extract(page: &Page, _: &Extraction) -> Result<Value> {
        let lines = flow::lines(page)?;
        let locale = Locale::of(page, Declared::read(page)?.currency().as_deref());
        let mut tags = price_tag::find(&lines, &locale);
        tags.retain_mut(|tag| tag.sign.is_some() || is_bare_price(tag, &lines));
        // Pages repeat a price for screen readers.
        tags.dedup_by(|next, tag| next.amount == tag.amount && next.line == tag.line && next.before.is_empty());

        let labeller = Labeller::new(&lines, &tags);
        let record = |tag: &PriceTag<'_>| {
            let mut record = json!({
                "label": labeller.label(tag),
                "price": shown(tag),
                "amount": money::to_json(tag.amount),
                "currency": locale.currency(tag.sign),
            });
            if tag.is_struck() {
                record["struck"] = true.into();
            }
            record
        };
        Ok(tags.iter().map(record).collect())
    }
}

register!(Extractor for Prices);

/// Whether a number without a sign is a price. It takes the sign in its column's header, if there is one.
fn is_bare_price(tag: &mut PriceTag<'_>, lines: &[flow::Line<'_>]) -> bool {
    if !tag.after.is_empty() || !PRICE.make_up(&tag.before) {
        return false;
    }
    match Cell::around(tag.run.node).and_then(|cell| cell.column_header(lines)) {
        Some(header) => {
            let is_sign = |word| money::Sign::beginning(word).filter(|sign| sign.text == word);
            tag.sign = header.split([' ', '(', ')', ',']).find_map(is_sign);
            tag.sign.is_some() || PRICE.occur_in(&header)
        }
        // A pricing table's wrapper is named for prices too, and holds other numbers.
        None => tag.is_called_price() && (tag.text.contains(['.', ',']) || !tag.before.is_empty()),
    }
}

/// The price as it is shown, with its unit: `$9/month`.
fn shown(tag: &PriceTag<'_>) -> String {
    let (joint, rest, words) = match tag.after.strip_prefix('/') {
        Some(rest) => ("/", rest.trim_start(), 1),
        None if PER.begin(&tag.after) && tag.after.starts_with(char::is_alphabetic) => (" ", tag.after.as_str(), 2),
        None => return tag.text.clone(),
    };
    let clause = rest.split(['.', ',', ';', '(', ')']).next().unwrap_or_default();
    let unit = Vec::from_iter(clause.split(' ').take(words)).join(" ");
    if unit.is_empty() { tag.text.clone() } else { format!("{}{joint}{unit}", tag.text) }
}
