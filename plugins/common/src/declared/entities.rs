//! Undoes the HTML escaping that templates apply to JSON-LD, where no parser undoes it.
//!
//! Templates escape only these few by name, and a table of all names would double each plugin's size.

const NAMED: [(&str, char); 6] = [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' ')];

pub(super) fn decode(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let entity = piece.split_once(';').and_then(|(name, rest)| Some((character(name)?, rest)));
        let (first, rest) = entity.unwrap_or(('&', piece));
        decoded.push(first);
        decoded.push_str(rest);
    }
    decoded
}

fn character(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else { return Some(NAMED.iter().find(|(it, _)| *it == name)?.1) };
    let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn entities_are_decoded_and_other_ampersands_kept() {
        assert_eq!(super::decode("Ada&#39;s R&D &amp; Q&#x26;A; &nope;"), "Ada's R&D & Q&A; &nope;");
    }
}
