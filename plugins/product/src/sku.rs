//! Finds the code by which a shop knows its product. Each place where a code appears is a vote for it.

use common::declared::Declared;
use common::names;
use common::terms::Terms;
use kashsearch_sdk::{Page, Result};

use crate::claims::Claims;
use crate::spotlight::Spotlight;

static LABEL: Terms = Terms::new(
    "sku, sku id, item, item no, item number, item code, item id, product code, product id, product no, \
     product number, article no, article number, art. no, art no, stock code, stock no, catalog number, \
     catalogue number, cat no, style, style no, ref, ref. no, reference, code, web code, web id, id, ad id, post id, \
     listing id, asin, artikelnummer, artikel-nr, artikelnr, art.-nr, art.nr, art. nr, bestellnummer, bestell-nr, \
     produktnummer, anzeigen-id, anzeigen-nr, anzeigennummer, référence, réf, code article, code produit, referencia, referência, código, cód, id produto, id producto, id produit, id prodotto, \
     codice, codice articolo, codice prodotto, cod, numero oggetto, artikelcode, varenummer, varenr, tuotenumero, \
     kod, kod produktu, nr ref, kód, kód produktu, ürün kodu, cikkszám, артикул, код, код товара, מק\"ט, קוד מוצר, \
     商品番号, 商品コード, 品番, 商品编号, 货号, 상품번호, 상품코드",
);
/// Words before a label that make it something else's.
static FOREIGN: Terms = Terms::new(
    "promo*, coupon, discount, voucher, use, with, zip, postal, area, tax, vat, seller, user, manufacturer, model, \
     colour, color, hersteller*, fabricant, fabricante, produttore",
);
static CODE_NAME: Terms = Terms::new("sku, product id, productid, item id, itemid, product code, article number");
const CODE_HOLDERS: &str = "[data-sku], [data-product-sku], [data-product-id], [data-productid], [data-item-id], \
    [data-itemid], [data-pid], input[name*=sku i], input[name*=product i][name$=id i]";

const LEAST_VOTES: f64 = 1.5;

pub struct Sku {
    pub code: String,
    /// Whether the page calls it a code, and does not just have it in its address.
    pub is_stated: bool,
}

#[derive(Default)]
struct Ballot(Vec<(Sku, f64)>);

impl Ballot {
    /// Takes one kind of evidence, in which a code counts once.
    fn vote<'c>(&mut self, is_stated: bool, votes: impl IntoIterator<Item = (&'c str, f64)>) {
        let mut seen = Vec::new();
        for (code, weight) in votes.into_iter().take(50) {
            let key = plain(code);
            if key.is_empty() || seen.contains(&key) {
                continue;
            }
            match self.0.iter_mut().find(|(sku, _)| plain(&sku.code) == key) {
                Some((_, votes)) => *votes += weight,
                None => self.0.push((Sku { code: code.to_owned(), is_stated }, weight)),
            }
            seen.push(key);
        }
    }
}

pub fn find(
    page: &Page,
    declared: &Declared<'_>,
    spotlight: &Spotlight<'_, '_>,
    claims: &Claims,
    name: &str,
) -> Result<Option<Sku>> {
    let mut ballot = Ballot::default();
    ballot.vote(true, claims.skus.iter().map(|sku| (without_prefix(sku), if sku.contains(' ') { 1.5 } else { 4.0 })));
    ballot.vote(true, labelled(spotlight));
    ballot.vote(true, claims.codes.iter().map(|code| (without_prefix(code), 1.5)));
    let holders = page.select(CODE_HOLDERS)?.into_iter().filter(|holder| spotlight.card(*holder).is_none()).take(1);
    let held = holders.flat_map(|holder| holder.attributes()).filter(|(name, value)| {
        is_code(value) && (["value", "data-pid"].contains(name) || CODE_NAME.occur_in(&names::words([*name])))
    });
    ballot.vote(false, held.map(|(_, code)| (code, 1.5)));

    let address = if page.is_scoped() && !claims.is_product { String::new() } else { address(page, declared)? };
    ballot.vote(false, codes_in_address(&address).map(|code| (code, 0.5)));
    let (address, name) = (plain(&address), plain(name));
    for (sku, votes) in &mut ballot.0 {
        let key = plain(&sku.code);
        // A code in the product's name is the maker's, and other shops have it too.
        *votes += 1.5 * f64::from(key.len() >= 5 && address.contains(&key) && !name.contains(&key));
        *votes -= f64::from(name.contains(&key));
    }
    let winner = ballot.0.into_iter().rev().max_by(|one, other| one.1.total_cmp(&other.1));
    Ok(winner.filter(|(_, votes)| *votes >= LEAST_VOTES).map(|(sku, _)| sku))
}

/// Codes that follow a label, in its line or the next.
fn labelled<'l>(spotlight: &Spotlight<'l, '_>) -> Vec<(&'l str, f64)> {
    let mut found = Vec::new();
    for (index, line) in spotlight.lines.iter().enumerate().filter(|(_, line)| line.text.len() < 150) {
        let lower = line.text.to_lowercase();
        for label in LABEL.matches(&lower).filter(|_| lower.len() == line.text.len()) {
            let Some(rest) = line.text.get(label.end..) else { continue };
            let rest = rest.trim_start_matches([' ', ':', '：', '#', '.', '№']);
            let next = spotlight.lines.get(index + 1).filter(|_| rest.is_empty() && label.start == 0);
            let word = next.map_or(rest, |next| &next.text).split(' ').next().unwrap_or_default();
            let code = word.trim_matches(|c: char| !c.is_alphanumeric());
            if is_code(code) && !FOREIGN.occur_in(&lower[..label.start]) {
                let weight = if spotlight.is_elsewhere(line.runs[0]) { 0.4 } else { 2.5 };
                found.push((code, weight + spotlight.nearness(index)));
            }
        }
    }
    found
}

/// The page's own address as it gives it, which has no tracking parameters.
fn address(page: &Page, declared: &Declared<'_>) -> Result<String> {
    let links = page.root().select("link[rel~=canonical i]:not(iframe *)")?;
    let canonical = links.first().and_then(|link| link.attribute("href")).map(str::to_owned);
    Ok(canonical.or_else(|| declared.meta(&["og:url"])).unwrap_or_else(|| page.url()))
}

/// The words of an address's path and query that look like serial numbers, the last first.
fn codes_in_address(address: &str) -> impl Iterator<Item = &str> {
    let path = address.split_once("//").map_or(address, |(_, rest)| rest.trim_start_matches(|c| c != '/'));
    path.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '%').filter_map(|word| {
        let (prefix, digits) = word.split_at(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let is_number = digits.len() >= 5 && !prefix.contains(|c: char| c.is_ascii_uppercase() || c == '%');
        let is_serial = word.len() >= 8 && is_code(word) && !word.contains(|c: char| c.is_ascii_lowercase());
        is_number.then_some(digits).or(is_serial.then_some(word))
    })
}

fn is_code(word: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_' | '/');
    (4..=32).contains(&word.len()) && word.contains(|c: char| c.is_ascii_digit()) && word.chars().all(is_allowed)
}

/// `123` of `sku:123`.
fn without_prefix(code: &str) -> &str {
    code.rsplit([':', '#']).next().unwrap_or(code).trim()
}

/// A code without the case and punctuation in which its spellings differ.
fn plain(code: &str) -> String {
    code.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
