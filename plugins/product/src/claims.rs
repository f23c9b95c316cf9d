//! What a page declares of its product.

use common::declared::{Declared, Thing};
use common::headline::{Headline, likeness};
use kashsearch_sdk::Page;

const KINDS: [&str; 9] =
    ["Product", "ProductGroup", "ProductModel", "Book", "Car", "Vehicle", "Event", "Application", "Course"];
/// Names that are less alike are of different things.
const SAME_NAME: f64 = 0.4;

#[derive(Default)]
pub struct Claims {
    /// Whether it declares a product at all.
    pub is_product: bool,
    pub name: Option<String>,
    /// As they are written, the likeliest first.
    pub prices: Vec<String>,
    pub currency: Option<String>,
    /// Codes that are declared to be its SKU.
    pub skus: Vec<String>,
    /// Other codes for it, and those of its variants.
    pub codes: Vec<String>,
    /// That of each offer.
    pub availabilities: Vec<String>,
}

/// The name of every product that is declared.
pub fn names(declared: &Declared<'_>) -> Vec<String> {
    let mut names = Vec::from_iter(declared.things(&KINDS).into_iter().filter_map(|thing| thing.text(&["name"])));
    names.dedup();
    // Many are a list, which says nothing of what the page is about.
    if names.len() > 3 { Vec::new() } else { names }
}

impl Claims {
    /// The claims about the product that `headline` names.
    pub fn about(headline: Option<&Headline<'_>>, declared: &Declared<'_>, page: &Page) -> Self {
        let title = headline.map_or_else(|| page.title(), |headline| headline.text.clone());
        let fit = |name: &str| likeness(name, &title).max(likeness(&title, name));
        let fit_of = |thing: Thing<'_>| thing.text(&["name"]).map(|name| fit(&name));
        let products = declared.things(&KINDS);
        let best = products.iter().filter_map(|product| fit_of(*product)).fold(SAME_NAME, f64::max);
        let is_sole = products.len() == 1 && !page.is_scoped();

        let mut claims = Self::default();
        let mut meant = products.clone();
        meant.retain(|product| is_sole || fit_of(*product).is_some_and(|fit| fit >= best));
        if meant.is_empty() && !page.is_scoped() {
            meant.extend(products.iter().find(|product| fit_of(**product).is_none()));
        }
        claims.is_product = !meant.is_empty();
        claims.name = meant.iter().find_map(|product| product.text(&["name"])).filter(|name| fit(name) >= SAME_NAME);
        meant.into_iter().for_each(|product| claims.add_product(product));
        if !page.is_scoped() || claims.is_product {
            claims.add_meta_tags(declared);
        }
        if !page.is_scoped() && claims.prices.is_empty() {
            // Markup that is incomplete, but about nothing else.
            let strays = declared.things(&[&KINDS[..], &["Offer"]].concat()).into_iter().filter(|it| it.is("Offer"));
            let strays = Vec::from_iter(strays);
            strays.iter().filter(|_| strays.len() == 1).for_each(|offer| claims.add_offer(*offer));
            let loose = declared.things(&["Loose"]).into_iter().filter(|loose| loose.all("price").count() <= 1);
            loose.for_each(|loose| claims.add_product(loose));
        }
        claims
    }

    fn add_product(&mut self, product: Thing<'_>) {
        self.skus.extend(product.text(&["sku"]));
        self.codes.extend(["productID", "productGroupID", "mpn"].iter().filter_map(|code| product.text(&[code])));
        let variants = product.all("hasVariant").flat_map(|variant| variant.all("offers"));
        let offers = Vec::from_iter(product.all("offers").chain(variants));
        let offers = Vec::from_iter(offers.iter().flat_map(|offer| [*offer].into_iter().chain(offer.all("offers"))));
        let skus = Vec::from_iter(offers.iter().filter_map(|offer| offer.text(&["sku"])));
        if skus.len() == 1 { &mut self.skus } else { &mut self.codes }.extend(skus);
        offers.into_iter().chain([product]).for_each(|offer| self.add_offer(offer));
    }

    fn add_offer(&mut self, offer: Thing<'_>) {
        let specifications = offer.all("priceSpecification").filter(|it| it.text(&["priceType"]).is_none());
        for priced in [offer].into_iter().chain(specifications) {
            self.prices.extend(priced.text(&["price", "lowPrice"]));
            self.currency = self.currency.take().or_else(|| priced.text(&["priceCurrency"]));
        }
        self.availabilities.extend(offer.text(&["availability"]));
    }

    fn add_meta_tags(&mut self, declared: &Declared<'_>) {
        let price = ["product:sale_price:amount", "product:price:amount", "og:price:amount", "og:price"];
        self.prices.extend(declared.meta(&price));
        self.codes.extend(declared.meta(&["product:retailer_item_id", "product:retailer_part_no", "product:sku"]));
        if self.availabilities.is_empty() {
            self.availabilities.extend(declared.meta(&["product:availability", "og:availability"]));
        }
        self.is_product |= declared.meta(&["og:type"]).is_some_and(|kind| kind.ends_with("product"));
    }
}
