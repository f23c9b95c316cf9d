//! Takes the caller's sentences apart. Keywords match in any case, and never within quotes or fences.

const QUOTES: [(char, char); 5] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('`', '`')];
/// Stands on both sides of a value, which is then one word, whatever it holds. It is invisible, so no text is compared
/// or shown with it.
pub const FENCE: char = '\u{2060}';

/// What follows the first of `prefixes` that `text` starts with as whole words. Prefixes are parted by `|`.
pub fn after<'a>(text: &'a str, prefixes: &str) -> Option<&'a str> {
    prefixes.split('|').find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        (start.eq_ignore_ascii_case(prefix) && (rest.is_empty() || rest.starts_with(' '))).then(|| rest.trim_start())
    })
}

/// What precedes the first of `suffixes` that `text` ends with as whole words. Suffixes are parted by `|`.
pub fn before<'a>(text: &'a str, suffixes: &str) -> Option<&'a str> {
    suffixes.split('|').find_map(|suffix| {
        let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        (end.eq_ignore_ascii_case(suffix) && (rest.is_empty() || rest.ends_with(' '))).then(|| rest.trim_end())
    })
}

/// Whether `text` is one of `choices`, which are parted by `|`.
pub fn is_one_of(text: &str, choices: &str) -> bool {
    choices.split('|').any(|choice| choice.eq_ignore_ascii_case(text))
}

/// `text` without a leading article.
pub fn without_article(text: &str) -> &str {
    after(text, "the|a|an").filter(|rest| !rest.is_empty()).unwrap_or(text)
}

/// What is within the quotes, if all of `text` is quoted.
pub fn quoted(text: &str) -> Option<&str> {
    let inner = QUOTES.iter().find_map(|(open, close)| text.strip_prefix(*open)?.strip_suffix(*close))?;
    gaps(text).next().is_none().then_some(inner)
}

/// `text` without the quotes around it.
pub fn unquote(text: &str) -> &str {
    quoted(text).unwrap_or(text)
}

/// Each way to cut `text` at a space outside quotes and fences.
pub fn gaps(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut quoted_until, mut is_fenced) = (0, false);
    let has_fences = text.contains(FENCE);
    text.char_indices().filter_map(move |(at, c)| {
        is_fenced ^= c == FENCE;
        if is_fenced || at < quoted_until {
            return None;
        }
        let starts_word = at == 0 || text[..at].ends_with(' ');
        if let Some((_, close)) = QUOTES.iter().find(|(open, _)| starts_word && *open == c) {
            let inside = at + c.len_utf8();
            let ends_word = |end: &usize| !text[*end..].starts_with(char::is_alphanumeric);
            let is_outside = |end: &usize| !has_fences || text[inside..*end].matches(FENCE).count().is_multiple_of(2);
            let ends = text[inside..].match_indices(*close).map(|(end, mark)| inside + end + mark.len());
            quoted_until = ends.filter(ends_word).find(is_outside).unwrap_or(0);
        }
        (c == ' ').then(|| (&text[..at], &text[at + 1..]))
    })
}

/// Each way to cut `text` in two at one of `keywords`, which is dropped.
pub fn around<'a>(text: &'a str, keywords: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    gaps(text).filter_map(|(left, right)| Some((left, after(right, keywords).filter(|rest| !rest.is_empty())?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_shield_keywords_and_apostrophes_are_no_quotes() {
        let cuts = |text| around(text, "and").collect::<Vec<_>>();
        assert_eq!(cuts(r#""a and b" AND c"#), [(r#""a and b""#, "c")]);
        assert_eq!(cuts("Ada's and Bo's"), [("Ada's", "Bo's")]);
        assert_eq!(quoted("'it's here'"), Some("it's here"));
        assert_eq!(quoted(r#""a" and "b""#), None);
    }
}
