//! Chooses, of all the prices on a page, the one that its product sells for now.

use common::money::{self, Locale, Sign};
use common::names;
use common::price_tag::{self, PriceTag};
use common::terms::Terms;
use kashsearch_sdk::Node;

use crate::claims::Claims;
use crate::spotlight::Spotlight;

static CURRENT_NAME: Terms =
    Terms::new("sale, special, current, final, now, new, our*, actual, selling, sell, deal*, discounted, reduced, ins");
/// Names of a former price. Some shops leave them on the only one.
static FORMER_NAME: Terms = Terms::new(
    "old, oldprice, was, before, previous, original, list price, listprice, regular, rrp, msrp, uvp, compare*, retail",
);
static OTHER_NAME: Terms = Terms::new(
    "saving*, save, shipping, delivery, installment*, instalment*, financ*, monthly, unit price, per unit, estimate*, \
     coupon, points, subtotal",
);
/// Words before a sum that is not the price.
static OTHER_BEFORE: Terms = Terms::new(
    "was, rrp, msrp, list price, regular*, reg, original*, compare*, retail, previous*, save, saving*, shipping, \
     delivery, postage, over, under, above, up to, spend, orders, estimate*, est, payments of, deposit, fee, total, \
     subtotal, worth, value, uvp, statt, vorher, spar*, versand*, livraison, économi*, au lieu de, conseillé, antes, \
     ahorr*, envío, envio, risparmi*, spedizione, listino, anziché, adviesprijs, verzend*, dostaw*, taniej, доставк*, \
     скидка, экономия, 送料, 배송비, 정가",
);
/// Words after a sum that is not the price.
static OTHER_AFTER: Terms = Terms::new(
    "off, shipping, delivery, postage, discount, cash*, coupon, credit, gift, or more, and up, mo, month*, per month, \
     a month, versand*, rabatt, gutschein, mtl, monat*, livraison, de réduction, d'achat, mois, spedizione, di sconto, \
     mese, de envío, de descuento, mes, 적립*, 할인, 이상, 以上",
);

/// What a declared price scores when the page does not show it. A shown price must beat that.
const UNSHOWN_CLAIM: f64 = 4.5;
const LEAST_SCORE: f64 = 2.0;
const LEAST_NEARNESS: f64 = 0.15;
const MOST_CANDIDATES: usize = 500;

#[derive(Clone, Copy)]
pub struct Price {
    pub amount: f64,
    pub sign: Option<Sign>,
}

pub fn find<'a>(spotlight: &Spotlight<'_, 'a>, claims: &Claims, locale: &Locale) -> Option<Price> {
    let claimed = Vec::from_iter(claims.prices.iter().filter_map(|price| money::declared_amount(price, locale)));
    let mut tags = price_tag::find(spotlight.lines, locale);
    let is_claimed = |tag: &PriceTag<'_>| claimed.contains(&tag.amount);
    tags.retain(|tag| {
        let is_likely = tag.amount > 0.0 && (is_claimed(tag) || spotlight.nearness(tag.line) > LEAST_NEARNESS);
        is_likely && (tag.sign.is_some() || tag.is_called_price())
    });
    tags.truncate(MOST_CANDIDATES);
    // Priced cards side by side are a list of other products.
    let cards = Vec::from_iter(tags.iter().filter_map(|tag| spotlight.card(tag.run.node)));
    let is_listed = |card: &Node<'a>| cards.iter().any(|other| other != card && other.parent() == card.parent());
    let listed = Vec::from_iter(cards.iter().copied().filter(is_listed));
    tags.retain(|tag| is_claimed(tag) || !listed.iter().any(|card| card.contains(tag.run.node)));

    // A shop that declares its former price shows it struck through, next to the present one.
    let is_former = |amount: f64| {
        let mut near = tags.iter().filter(|tag| tag.amount == amount && spotlight.nearness(tag.line) > 0.5).peekable();
        near.peek().is_some() && near.all(PriceTag::is_struck)
    };
    let claim = claimed.first().map(|&amount| {
        let sign = money::scan(&claims.prices[0], locale).first().and_then(|sum| sum.sign);
        (if is_former(amount) { LEAST_SCORE } else { UNSHOWN_CLAIM }, Price { amount, sign })
    });
    let mut best = claim.map_or((LEAST_SCORE, None), |(score, price)| (score, Some(price)));
    for (index, tag) in tags.iter().enumerate() {
        let neighbours = &tags[index.saturating_sub(1)..tags.len().min(index + 2)];
        let is_reduced = neighbours.iter().any(|other| undercuts(other, tag, spotlight));
        let score = score(tag, spotlight) + 3.0 * f64::from(is_claimed(tag)) - 2.0 * f64::from(is_reduced);
        if score > best.0 {
            best = (score, Some(Price { amount: tag.amount, sign: tag.sign }));
        }
    }
    // The same sum may have its sign only where it is shown again.
    let signed = |price: Price| tags.iter().filter(|tag| tag.amount == price.amount).find_map(|tag| tag.sign);
    best.1.map(|price| Price { sign: price.sign.or_else(|| signed(price)), ..price })
}

/// How much a tag looks like the product's price: about 6 for a typical one.
fn score<'a>(tag: &PriceTag<'a>, spotlight: &Spotlight<'_, 'a>) -> f64 {
    let node = tag.run.node;
    let names = Vec::from_iter(tag.wrappers().take(3).map(names::of)).join(" ");
    let words = tag.before.split_whitespace().count() + tag.after.split_whitespace().count();
    let evidence = [
        (1.5, tag.is_called_price()),
        (0.5, CURRENT_NAME.occur_in(&names)),
        (0.3, node.is_bold()),
        (-1.0, tag.sign.is_none()),
        (-1.5, words > 6),
        (-1.5, words > 12),
        (-1.5, FORMER_NAME.occur_in(&names)),
        (-3.5, is_other_sum(tag, spotlight)),
        (-6.0, tag.is_struck()),
        (-3.5, spotlight.is_elsewhere(tag.run)),
    ];
    let size = (node.font_size().unwrap_or(16.0) / 16.0).clamp(0.7, 2.0) - 1.0;
    let weights = evidence.into_iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight);
    4.5 * spotlight.nearness(tag.line) + 1.5 * size + weights.sum::<f64>()
}

/// Whether its words or names make a tag a saving, a fee, an instalment or the like.
fn is_other_sum(tag: &PriceTag<'_>, spotlight: &Spotlight<'_, '_>) -> bool {
    let previous = tag.line.checked_sub(1).map(|index| spotlight.lines[index].text.as_str());
    let is_label = |text: &&str| tag.before.is_empty() && text.len() < 40 && text.ends_with(':');
    let label = previous.filter(is_label).unwrap_or(&tag.before);
    OTHER_BEFORE.occur_in(label)
        || label.ends_with('+')
        || OTHER_AFTER.begin(&tag.after)
        || tag.wrappers().take(2).any(|outer| OTHER_NAME.occur_in(&names::of(outer)))
}

/// Whether `lower` stands by `tag` as a reduced price does by the former one, or the start of a range by its end.
fn undercuts(lower: &PriceTag<'_>, tag: &PriceTag<'_>, spotlight: &Spotlight<'_, '_>) -> bool {
    (0.3 * tag.amount..tag.amount).contains(&lower.amount)
        && lower.sign == tag.sign
        && lower.line.abs_diff(tag.line) <= 1
        && lower.run.node.font_size() >= tag.run.node.font_size()
        && !lower.after.contains(char::is_alphabetic)
        && !lower.is_struck()
        && !is_other_sum(lower, spotlight)
}
