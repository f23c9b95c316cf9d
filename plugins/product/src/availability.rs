//! Says whether the product can be had.

use common::terms::Terms;

use crate::claims::Claims;
use crate::spotlight::Spotlight;

static SOLD_OUT: Terms = Terms::new(
    "out of stock, sold out, currently unavailable, temporarily unavailable, no longer available, not in stock, \
     item is unavailable, product is unavailable, discontinued, listing has ended, ausverkauft, nicht verfügbar, \
     nicht mehr verfügbar, nicht lieferbar, nicht auf lager, rupture de stock, épuisé*, actuellement indisponible, \
     plus disponible, agotado, sin stock, no disponible, esgotado, indisponível, esaurito, non disponibile, \
     uitverkocht, niet op voorraad, niedostępny, brak w magazynie, vyprodáno, vypredané, slutsåld, utsolgt, udsolgt, \
     loppuunmyyty, stokta yok, tükendi, нет в наличии, немає в наявності, אזל, 在庫切れ, 売り切れ, 品切れ, 缺货, 售罄, 품절",
);
static ON_SALE: Terms = Terms::new(
    "in stock, add to cart, add to basket, add to bag, add to trolley, buy now, buy it now, auf lager, in den warenkorb, \
     in den einkaufswagen, en stock, ajouter au panier, añadir a la cesta, añadir al carrito, agregar al carrito, \
     adicionar ao carrinho, aggiungi al carrello, op voorraad, in winkelwagen, do koszyka, do košíku, sepete ekle, \
     в корзину, в наличии, カートに入れる, 加入购物车, 장바구니 담기",
);
static PRE_ORDER: Terms = Terms::new("pre-order, preorder, pre order, vorbestell*, précommande*, preordina");

/// A longer line is prose, such as a review or a policy.
const MOST_CHARACTERS: usize = 70;
const LEAST_NEARNESS: f64 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Availability {
    InStock,
    PreOrder,
    BackOrder,
    OutOfStock,
}

impl Availability {
    /// Its name at schema.org.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InStock => "InStock",
            Self::PreOrder => "PreOrder",
            Self::BackOrder => "BackOrder",
            Self::OutOfStock => "OutOfStock",
        }
    }

    fn declared(text: &str) -> Option<Self> {
        let name = text.rsplit('/').next()?.to_ascii_lowercase().replace([' ', '_', '-'], "");
        match name.as_str() {
            "instock" | "available" | "limitedavailability" | "onlineonly" | "instoreonly" => Some(Self::InStock),
            "preorder" | "presale" => Some(Self::PreOrder),
            "backorder" => Some(Self::BackOrder),
            "outofstock" | "oos" | "soldout" | "discontinued" => Some(Self::OutOfStock),
            _ => Self::shown(text),
        }
    }

    fn shown(text: &str) -> Option<Self> {
        // `not in stock` holds `in stock`, so the order matters.
        let kinds = [(&SOLD_OUT, Self::OutOfStock), (&PRE_ORDER, Self::PreOrder), (&ON_SALE, Self::InStock)];
        kinds.into_iter().find(|(terms, _)| terms.occur_in(text)).map(|(_, kind)| kind)
    }
}

/// The best that any offer declares, or else what the page says by the product. What has a price is on sale unless
/// something says that it is not.
pub fn find(spotlight: &Spotlight<'_, '_>, claims: &Claims, has_price: bool) -> Option<Availability> {
    let declared = claims.availabilities.iter().filter_map(|text| Availability::declared(text)).min();
    declared.or_else(|| shown(spotlight)).or(has_price.then_some(Availability::InStock))
}

/// One size may be sold out while the product is not, so a working way to buy outweighs that.
fn shown(spotlight: &Spotlight<'_, '_>) -> Option<Availability> {
    let short = spotlight.lines.iter().enumerate().filter(|(_, line)| line.text.chars().count() <= MOST_CHARACTERS);
    let said = short.filter_map(|(index, line)| {
        let kind = Availability::shown(&line.text)?;
        let is_near = spotlight.nearness(index) >= LEAST_NEARNESS;
        let is_about_it = is_near && !spotlight.is_elsewhere(line.runs[0]);
        let is_disabled = || line.start().control().is_some_and(|control| control.is("disabled") == Ok(true));
        // `Tell me when it is back in stock`
        let is_void =
            || kind == Availability::InStock && (is_disabled() || line.text.to_lowercase().contains("back in"));
        (is_about_it && !is_void()).then_some(kind)
    });
    said.min()
}
