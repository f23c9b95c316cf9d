//! What a language settles about a number: its decimal mark, and its words for thousands and millions.

use super::numeral::MarkRole::{self, Decimal, Grouping};

/// Languages that write `1.234,5`.
const POINT_GROUPS: &str = "az bs ca da de el es eu gl hr id is it lb mk nl pt ro sl sr tr vi";
/// Languages that write `1 234,5`, in which a point has no settled meaning.
const SPACE_GROUPS: &str = "af be bg cs et fi fr hu hy ka kk ky lt lv nb nn no pl ru sk sq sv uk uz";
/// Languages that write `1,234.5`.
const COMMA_GROUPS: &str = "am ar bn cy en fa fil ga gu he hi ja kn ko ml mr ms mt my ne pa si sw ta te th tl ur zh";
/// Regions that write a decimal point, though their language has a comma elsewhere.
const POINT_REGIONS: &str = "de-ch de-li it-ch es-419 es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us";

/// Words and letters that scale the number before them, by their power of ten.
const MAGNITUDES: [(i32, &str); 7] = [
    (3, "k thousand thousands tsd tausend mille mila tys тыс тис rb ribu 千 천"),
    (4, "万 萬 만"),
    (5, "lakh lakhs lac"),
    (
        6,
        "mn mio mln mill million millions millionen millón millones milhão milhões milione milioni miljoen млн jt juta 百万",
    ),
    (7, "cr crore crores 千万"),
    (8, "億 亿 억"),
    (9, "bn mrd mld md milliard milliards milliarde milliarden miliardi miljard bilhão bilhões млрд"),
];

/// A language, in lower case, and its region.
#[derive(Debug)]
pub(super) struct Locale {
    language: String,
    /// The language with its region, as in `de-ch`.
    regional: String,
}

impl Locale {
    pub fn new(tag: &str) -> Self {
        let tag = tag.trim().to_lowercase();
        let mut subtags = tag.split(['-', '_']);
        let language = subtags.next().unwrap_or_default().to_owned();
        let region = subtags.find(|subtag| matches!(subtag.len(), 2 | 3)).unwrap_or_default();
        Self { regional: format!("{language}-{region}"), language }
    }

    /// What the only mark of `digits` may do, given that three digits follow it.
    ///
    /// For a sum of money, `before_sum` is the text before it.
    pub fn roles_of_lone_mark(&self, digits: &str, before_sum: Option<&str>) -> &'static [MarkRole] {
        let is_point = digits.contains('.');
        // These signs lead a sum where the decimal mark is a point.
        let suggests_point = before_sum.map(|text| text.ends_with(['$', '£', '¥', '₹', '₩']) && !text.ends_with("R$"));
        let role = if lists(POINT_REGIONS, &self.regional) || lists(COMMA_GROUPS, &self.language) {
            Some(if is_point { Decimal } else { Grouping })
        } else if lists(POINT_GROUPS, &self.language) {
            Some(if is_point { Grouping } else { Decimal })
        } else if lists(SPACE_GROUPS, &self.language) {
            (!is_point).then_some(Decimal)
        } else {
            (!is_point && suggests_point == Some(true)).then_some(Grouping)
        };
        match role {
            Some(Grouping) => &[Grouping],
            // Few prices have thousandths, and a page's template often declares the wrong language.
            Some(Decimal) if suggests_point.is_none_or(|suggests_point| suggests_point == is_point) => &[Decimal],
            _ => &[Decimal, Grouping],
        }
    }

    /// The powers of ten that the start of `after` may scale a number by.
    pub fn magnitudes(&self, after: &str, is_money: bool) -> Vec<i32> {
        let rest = after.trim_start();
        let is_attached = rest.len() == after.len();
        let word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let is = |languages| lists(languages, &self.language);
        match word {
            "M" => vec![6],
            "m" if is_money => vec![6],
            // `5m` may be millions, metres or minutes.
            "m" if is_attached => vec![0, 6],
            "B" if is("tr") => vec![3],
            "B" | "b" if is_money || (is_attached && word == "B") => vec![9],
            "T" if is_money => vec![12],
            _ => vec![match &*word.to_lowercase() {
                "mil" if is("es pt ca gl") => 3,
                "mil" => 6,
                "mi" if is("pt") => 6,
                "bin" if is("tr") => 3,
                "billion" | "billions" if !is("de fr da") => 9,
                "billion" | "billions" | "billionen" | "billón" | "billones" | "trillion" | "trillions" | "tn" => 12,
                word => magnitude(word).unwrap_or(0),
            }],
        }
    }
}

/// Scripts without spaces run a magnitude on into the next word, as in `3万円`.
fn magnitude(word: &str) -> Option<i32> {
    let is_start = |known: &str| word == known || (known.starts_with(|c| c >= '\u{3000}') && word.starts_with(known));
    let named = MAGNITUDES.iter().flat_map(|(power, words)| words.split(' ').map(move |known| (known, *power)));
    // `千克` and `千米` are the kilogram and the kilometre.
    let named = named.filter(|(known, _)| is_start(known) && !word.starts_with("千克") && !word.starts_with("千米"));
    named.max_by_key(|(known, _)| known.len()).map(|(_, power)| power)
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
