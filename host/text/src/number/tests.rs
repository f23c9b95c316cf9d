use super::*;

/// Each of `cases` is `TEXT => READING`, parted by `|`.
#[track_caller]
fn check(language: &str, cases: &str) {
    for (text, expected) in cases.split('|').map(|case| case.split_once("=>").unwrap()) {
        let actual = match read(text, language) {
            Ok(number) => number.value().to_string(),
            Err(NumberError::Ambiguous(least, most)) => format!("{least} or {most}"),
            Err(NumberError::NotANumber) => "none".into(),
        };
        assert_eq!(actual, expected.trim(), "{} in {language:?}", text.trim());
    }
}

#[test]
fn most_separators_need_no_language() {
    for language in ["", "en", "de", "fr-CA"] {
        check(
            language,
            "1,234.56 => 1234.56 | 1.234,56 € => 1234.56 | 1\u{202f}234,5 => 1234.5 | CHF 1’250.– => 1250 |
            1,234,567 => 1234567 | 1.234.567 => 1234567 | ₹1,29,999 => 129999 | 0,125 => 0.125 | 1234.567 => 1234.567 |
            12,5 => 12.5 | .5 => 0.5 | Rs.500 => 500 | € 20,- => 20 | 29€99 => 29.99 | 45% => 45 | 7 items. => 7",
        );
    }
}

#[test]
fn the_language_settles_a_lone_mark_before_three_digits() {
    check("en-GB", "1,234 => 1234 | 1.234 => 1.234 | $3.499 => 3.499 | 1,234 € => 1234");
    check("de", "1.234 € => 1234 | 1,234 => 1.234 | 1,789 € => 1.789");
    check("de-CH", "1.234 => 1.234");
    check("es-CL", "$3.499 => 3499");
    check("es_MX", "$3,499 => 3499");
    check("zh-Hans-CN", "1,980 => 1980");
    check("fr", "1,234 => 1.234");
    check("", "$1,234 => 1234");
}

#[test]
fn what_nothing_settles_is_ambiguous() {
    check("", "1,234 => 1.234 or 1234 | 1.234 € => 1.234 or 1234 | $3.499 => 3.499 or 3499 | 1,000 => 1 or 1000");
    check("fr", "1.234 => 1.234 or 1234");
    check("de", "$1,234 => 1.234 or 1234");
    check("en", "1.234 € => 1.234 or 1234 | 5m => 5 or 5000000 | (5) => -5 or 5 | 2^5 => 2 or 32");
}

#[test]
fn signs_are_read_wherever_they_stand() {
    check(
        "en",
        "-5 => -5 | −310.00 EUR => -310 | -$5 => -5 | $-5 => -5 | - $5.00 => -5 | –4° => -4 | -US$5 => -5 | +3 => 3 |
        Change: -2% => -2 | 5.00- => -5 | ($1,204.50) => -1204.5 | (12.50) => -12.5 | EUR -7 => -7 |
        Inbox (5) => 5 | (5 left) => 5 | A-5 => 5 | Hats - $5 => 5 | 5-star => 5",
    );
}

#[test]
fn suffixes_scale_and_units_do_not() {
    check(
        "en",
        "1.2M => 1200000 | 1.1k => 1100 | 3K followers => 3000 | £40m => 40000000 | $2.5B => 2500000000 |
        $1.2 billion => 1200000000 | 2 lakh => 200000 | 5 m => 5 | 5 MB => 5 | 512 B => 512 | 3 km => 3 | 5min => 5",
    );
    check("de", "1,2 Mio. € => 1200000 | 3 Mrd. => 3000000000 | 1 Billion => 1000000000000");
    check("es", "15 mil => 15000");
    check("ru", "2,5 тыс. => 2500");
    check("ja", "1.2万円 => 12000 | 3千万 => 30000000 | １，９８０円 => 1980");
}

#[test]
fn raised_digits_are_cents_or_powers() {
    check(
        "en",
        "$24^95 => 24.95 | $1,024⁹⁵ => 1024.95 | 24^95 € => 24.95 | $100^1 => 100 | 10^6 => 1000000 | 10⁻³ => 0.001 |
        4 × 10^6 cells => 4000000 | 1.5e-3 => 0.0015 | 80 m^2 => 80 | 80 m² => 80",
    );
}

#[test]
fn digits_of_other_scripts_are_digits() {
    check("ar", "١٬٢٣٤٫٥ => 1234.5");
    check("hi", "१२३ => 123");
}

#[test]
fn several_numbers_are_no_number() {
    check(
        "en",
        "Free => none | => none | 3 of 7 => none | 5-10 => none | 2027-03-09 => none | 09.03.2027 => none |
        1.2.3 => none | 14:30 => none | 3/8 => none | 1½ => none | 12 5 => none | $140 $95 => none | 1e999 => none",
    );
}

#[test]
fn a_number_written_alone_keeps_its_zeros() {
    let parsed = |text| parse(text, "en").map(|number| number.to_string()).ok();
    let plain = ["007", "$1,250.50", "-0,5", "80 %"].map(|text| parsed(text).unwrap());
    assert_eq!(plain, ["007", "1250.50", "-0.5", "80"]);
    assert_eq!(["5 apples", "about 5", "5k", "=5", "-2+3"].map(parsed), [None, None, None, None, None]);
    assert!(is_number("-1.234") && !is_number("-A1"));
}
