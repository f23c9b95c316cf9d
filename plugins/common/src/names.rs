//! What a page's authors call its elements.

use kashsearch_sdk::Node;

const NAMING_ATTRIBUTES: [&str; 8] =
    ["class", "id", "itemprop", "role", "data-testid", "data-test", "data-component", "data-automation-id"];

/// The words of an element's tag, classes, id and the like, in lower case: `div price old` for `<div class=priceOld>`.
pub fn of(element: Node<'_>) -> String {
    let values = element.attributes().filter(|(name, _)| NAMING_ATTRIBUTES.contains(name)).map(|(_, value)| value);
    words([element.tag()].into_iter().chain(values))
}

/// The words in identifiers of any style, in lower case.
pub fn words<'a>(identifiers: impl IntoIterator<Item = &'a str>) -> String {
    let mut words = String::new();
    for identifier in identifiers {
        let mut previous = ' ';
        for c in identifier.chars() {
            let is_new_word = !previous.is_ascii_alphabetic() || (previous.is_ascii_lowercase() && c.is_uppercase());
            if c.is_ascii_alphabetic() {
                words.extend((is_new_word && !words.is_empty()).then_some(' '));
                words.push(c.to_ascii_lowercase());
            }
            previous = c;
        }
    }
    words
}

/// The innermost node that holds both.
pub fn common_ancestor<'a>(one: Node<'a>, other: Node<'a>) -> Node<'a> {
    [one].into_iter().chain(one.ancestors()).find(|outer| outer.contains(other)).unwrap_or(one.page().root())
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_of_every_style_are_split() {
        assert_eq!(super::words(["priceOld card__sale-tag", "SKU_2b"]), "price old card sale tag sku b");
    }
}
