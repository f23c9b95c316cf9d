//! Currency signs, and which currency an ambiguous one means on a page.

use std::sync::LazyLock;

use kashsearch_sdk::Page;

use crate::terms::is_unspaced;

/// ISO 4217 codes, but for those that are also common words.
const CODES: &str = "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK \
    JOD JPY KES KRW KWD KZT LKR MXN MYR NGN NOK NZD OMR PKR PLN QAR RON RSD RUB SAR SEK SGD THB TND TWD UAH USD VND ZAR";
const IN_THOUSANDTHS: [&str; 5] = ["BHD", "JOD", "KWD", "OMR", "TND"];

/// Signs, parted by `|`, and the currencies that they may mean. A code's first two letters are its country's.
const SIGNS: [(&str, &str); 39] = [
    ("$", "USD CAD AUD NZD MXN ARS CLP COP SGD HKD TWD UYU"),
    ("¥|￥|元", "JPY CNY TWD"),
    ("kr|kr.|Kr|Kr.", "SEK NOK DKK ISK"),
    ("Rs|Rs.|₨", "INR PKR LKR NPR"),
    ("€|Euro|euro|euros|Eur", "EUR"),
    ("£|￡", "GBP"),
    ("US$|US $|U$S", "USD"),
    ("C$|C $|CA$|CDN$|CAD$", "CAD"),
    ("A$|AU$|AU $", "AUD"),
    ("NZ$", "NZD"),
    ("HK$", "HKD"),
    ("S$", "SGD"),
    ("NT$", "TWD"),
    ("MX$", "MXN"),
    ("R$", "BRL"),
    ("円", "JPY"),
    ("RMB", "CNY"),
    ("₩|원", "KRW"),
    ("₹", "INR"),
    ("₽|руб|руб.|р.|рублей", "RUB"),
    ("₴|грн|грн.", "UAH"),
    ("₸|тг", "KZT"),
    ("₺|TL", "TRY"),
    ("₪|ש\"ח|ש״ח|NIS", "ILS"),
    ("₫|đ|VNĐ", "VND"),
    ("฿|บาท", "THB"),
    ("₱", "PHP"),
    ("₦", "NGN"),
    ("৳", "BDT"),
    ("zł", "PLN"),
    ("Kč", "CZK"),
    ("Ft", "HUF"),
    ("lei|Lei", "RON"),
    ("лв|лв.", "BGN"),
    ("Rp|Rp.", "IDR"),
    ("RM", "MYR"),
    ("ر.س", "SAR"),
    ("د.إ", "AED"),
    ("KSh|Ksh", "KES"),
];

/// Languages that are spoken mostly in one country, where the two codes differ.
const HOMELANDS: [(&str, &str); 8] =
    [("ja", "jp"), ("zh", "cn"), ("sv", "se"), ("da", "dk"), ("nb", "no"), ("nn", "no"), ("hi", "in"), ("ur", "pk")];

/// Longest first, so that `US$` is not taken for `$`.
static ALL: LazyLock<Vec<Sign>> = LazyLock::new(|| {
    let signs = SIGNS.into_iter().flat_map(|(texts, codes)| texts.split('|').map(move |text| Sign { text, codes }));
    let mut all = Vec::from_iter(signs.chain(CODES.split_whitespace().map(|code| Sign { text: code, codes: code })));
    all.sort_unstable_by_key(|sign| std::cmp::Reverse(sign.text.len()));
    all
});

/// A currency's symbol, abbreviation or code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sign {
    pub text: &'static str,
    codes: &'static str,
}

impl Sign {
    /// The sign that `text` begins with.
    pub fn beginning(text: &str) -> Option<Self> {
        let initial = text.bytes().next()?;
        let stands_alone = |sign: &Self| {
            text.strip_prefix(sign.text)
                .is_some_and(|rest| !(rest.starts_with(is_letter) && sign.text.ends_with(is_letter)))
        };
        ALL.iter().copied().filter(|sign| sign.text.as_bytes()[0] == initial).find(stands_alone)
    }

    /// The sign that `text` ends with.
    pub fn ending(text: &str) -> Option<Self> {
        let last = text.bytes().next_back();
        let stands_alone = |sign: &Self| {
            text.strip_suffix(sign.text)
                .is_some_and(|rest| !(rest.ends_with(is_letter) && sign.text.starts_with(is_letter)))
        };
        // Signs in these scripts are also syllables, and follow their number.
        let may_lead = |sign: &Self| sign.text.bytes().next_back() == last && !sign.text.starts_with(is_unspaced);
        ALL.iter().copied().filter(may_lead).find(stands_alone)
    }

    pub(super) fn is_code(self) -> bool {
        self.text == self.codes
    }

    pub(super) fn is_ambiguous(self) -> bool {
        self.codes.contains(' ')
    }

    /// Whether a space after this sign may part thousands. In `$5 100 pack` it does not.
    pub(super) fn allows_spaced_digits(self) -> bool {
        !self.text.ends_with(['$', '£'])
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_unspaced(c)
}

/// What a page gives away about its currency and its way of writing numbers.
pub struct Locale {
    is_english: bool,
    /// In upper case, the likeliest first.
    countries: Vec<String>,
    declared: Option<String>,
}

impl Locale {
    /// That of `page`, which may have `declared` a currency.
    pub fn of(page: &Page, declared: Option<&str>) -> Self {
        let url = page.url();
        let host = url.split('/').nth(2).and_then(|host| host.split(':').next()).unwrap_or_default();
        Self::new(page.root().attribute("lang").unwrap_or_default(), host, declared)
    }

    pub(super) fn new(language_tag: &str, host: &str, declared: Option<&str>) -> Self {
        let tag = language_tag.trim().to_ascii_lowercase();
        let (language, region) = tag.split_once(['-', '_']).unwrap_or((&tag, ""));
        let homeland = HOMELANDS.iter().find(|(it, _)| *it == language).map(|(_, country)| *country);
        let homeland = homeland.or(["no", "is"].into_iter().find(|it| *it == language));
        // `.co` is mostly used as if it were `.com`.
        let domain = host.rsplit('.').next().filter(|domain| *domain != "co" || language == "es");
        let countries = [domain, region.rsplit('-').next(), homeland].into_iter().flatten().filter(|it| it.len() == 2);
        let code = |text: &str| match Sign::beginning(text) {
            _ if text.len() == 3 && text.bytes().all(|c| c.is_ascii_alphabetic()) => Some(text.to_ascii_uppercase()),
            sign => Some(sign.filter(|sign| !sign.is_ambiguous())?.codes.to_owned()),
        };
        Self {
            is_english: language == "en",
            countries: countries.map(str::to_ascii_uppercase).collect(),
            declared: declared.and_then(code),
        }
    }

    /// The ISO 4217 code of a sum with this sign or none. A sign that the page leaves ambiguous is given as it is.
    pub fn currency(&self, sign: Option<Sign>) -> Option<&str> {
        let Some(sign) = sign else { return self.declared.as_deref() };
        if !sign.is_ambiguous() {
            return Some(sign.codes);
        }
        let mut clues = self.declared.iter().chain(&self.countries);
        Some(clues.find_map(|clue| sign.codes.split(' ').find(|code| code.starts_with(clue))).unwrap_or(sign.text))
    }

    /// Whether three digits after a lone point are a fraction, as in `$3.499` a gallon, and not thousands.
    pub(super) fn writes_thousandths(&self, sign: Sign, digits: &str) -> bool {
        let currency = self.currency(Some(sign)).unwrap_or_default();
        let is_english_money = self.is_english && ["$", "USD", "GBP", "CAD", "AUD"].contains(&currency);
        IN_THOUSANDTHS.contains(&currency) || (is_english_money && !digits.ends_with('0'))
    }
}
