//! The one product that a page is about.
//!
//! Declared data is often stale or about another product, and a page shows many prices. So each fact is taken from
//! where the two agree, and else from what stands by the product's name.

mod availability;
mod claims;
mod price;
mod sku;
mod spotlight;

use common::declared::Declared;
use common::money::{self, Locale};
use common::{flow, headline};
use kashsearch_sdk::{Extraction, Extractor, Page, Result, Value, json, register};

use self::claims::Claims;
use self::spotlight::Spotlight;

struct Product;

impl Extractor for Product {
    fn extract(page: &Page, _: &Extraction) -> Result<Value> {
        let declared = Declared::read(page)?;
        let headline = headline::find(page, &declared, &claims::names(&declared))?;
        let claims = Claims::about(headline.as_ref(), &declared, page);
        let locale = Locale::of(page, claims.currency.clone().or_else(|| declared.currency()).as_deref());
        let lines = flow::lines(page)?;
        let spotlight = Spotlight::new(&lines, headline.as_ref().map(|headline| headline.node));

        let price = price::find(&spotlight, &claims, &locale);
        let name = claims.name.clone().or(headline.map(|headline| headline.text));
        let sku = sku::find(page, &declared, &spotlight, &claims, name.as_deref().unwrap_or_default())?;
        let availability = availability::find(&spotlight, &claims, price.is_some());
        if price.is_none()
            && availability.is_none()
            && !claims.is_product
            && sku.as_ref().is_none_or(|sku| !sku.is_stated)
        {
            return Err("no single product was found here; for a list, extract items or prices".into());
        }
        Ok(json!({
            "name": name,
            "price": price.map(|price| money::to_json(price.amount)),
            "currency": price.and_then(|price| locale.currency(price.sign)),
            "sku": sku.map(|sku| sku.code),
            "availability": availability.map(availability::Availability::as_str),
        }))
    }
}

register!(Extractor for Product);
