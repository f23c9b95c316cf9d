//! Reads the noun phrase at the head of a target: `the second blue Save button`.

use super::{ARTICLES, Basis, Description, Reader, SCENERY};
use crate::intent::qualifier::{Kind, Place, Relation, one_of, ordinal};
use crate::intent::words::{Phrases, Words};

/// How a thing looks, which the model does not know.
pub(crate) const COLOURS: Phrases = "red|orange|yellow|green|blue|purple|pink|black|white|grey|gray|teal|gold|navy|brown\
    |maroon|turquoise|beige|violet|lime|cyan|magenta|olive|silver|coloured|colored|dark-blue|light-blue|navy-blue\
    |sky-blue|dark-green|light-green|lime-green|dark-red|dark-grey|dark-gray|light-grey|light-gray";
pub(super) const LOOKS: Phrases = "dark|light|big|large|small|little|tiny|round|circular|square|bold|main|primary\
    |highlighted|floating|underlined|outlined|empty|long|wide|horizontal|vertical|sticky|thin|narrow\
    |rounded|rectangular|full-width|prominent|linked|clickable|social|social media";
const NAMING: Phrases = "labelled|labeled|labelled as|labeled as|named|called|titled|entitled|marked|saying|reading\
    |showing|that says|that currently says|currently showing|dated|which says|that reads|which reads|that shows|where it says|with|with text|with the text\
    |with label|with the label|with the title|with the name|with the word|with the words|with placeholder\
    |with the placeholder|containing|that contains|whose label is|whose text is|that starts with|that begins with|starting with|beginning with|that ends with\
    |ending with|ending in|that mentions|mentioning|for|to|about|of|by|:";
/// Words beside a label that change which element is meant, so that they are never dropped as mere description.
const TELLING: Phrases = "other|another|next|previous|new|old|not|no|non|disabled|enabled|hidden|selected|checked\
    |unchecked|same|wrong|except|but|besides|without|all|every|each|first|second|third|last|and|or|in|out|up|down|on|off|later|again|copy|draft\
    |recovery|backup|secondary|alternate|alternative|additional|confirm|confirmation|repeat|emergency";
/// The most words in which a container may be implied.
const MAX_IMPLIED: usize = 5;

impl Reader<'_> {
    /// The readings of `words`, each with the qualifiers of `base`.
    pub(super) fn heads(&self, words: Words<'_>, mut base: Description) -> Vec<Description> {
        let mut rest = words.after(ARTICLES).unwrap_or(words);
        let has_article = rest.len() < words.len();
        let is_prose = has_article || Kind::ending(rest).next().is_some();
        // The `button` of `the button near X` is no word of a label, unless it is all of one.
        let is_pointed_at = has_article || !base.links.is_empty() || base.place.is_some();
        let mut readings = Vec::from_iter(has_article.then(|| self.labelled(words, &base).whole()));
        loop {
            let bare = self.labelled(rest, &base);
            let role = Kind::of(rest).filter(|_| is_pointed_at && !rest.is_capitalized());
            match role {
                // `the last topic` is not the link to Topics.
                Some(kind) if base.ordinal.is_some() && kind.is_container() => {}
                Some(kind) if has_article && kind.is_widget() && !base.links.is_empty() => {}
                Some(_) if has_article && base.links.iter().any(|link| link.relation != Relation::In) => {}
                Some(kind)
                    if base.ordinal.is_some()
                        || kind.is_widget()
                        || matches!(kind, Kind::List | Kind::Table | Kind::Row) =>
                {
                    readings.push(bare.whole())
                }
                _ => readings.push(bare),
            }
            self.nouns(rest, has_article, &base, &mut readings);
            if has_article {
                self.described(rest, &base, &mut readings);
            } else {
                readings.extend(self.numbered(rest, &base));
            }
            // `First name` is a label even where it is missing.
            let is_counted = |(_, more): &(i32, Words<'_>)| base.ordinal.is_none() && more.after("name").is_none();
            let is_lower = !rest.is_capitalized();
            let looks = rest.after(COLOURS).or(rest.after(LOOKS)).filter(|_| is_prose && is_lower);
            if let Some((number, count, more)) = one_of(rest).filter(|_| base.ordinal.is_none() && has_article) {
                (base.ordinal, base.count, rest) = (Some(number), Some(count), more);
            } else if let Some((number, more)) = ordinal(rest).filter(is_counted).filter(|_| is_lower || !is_prose) {
                (base.ordinal, rest) = (Some(number), more.trim_start("of the"));
                base.needs_whole_label |= !is_lower;
            } else if let Some((place, more)) = Place::starting(rest).filter(|_| base.place.is_none() && is_lower) {
                (base.place, rest) = (Some(place), more);
            } else if let Some(more) = looks {
                let is_colour = rest.after(COLOURS).is_some();
                base.is_squat |= rest.after("round|circular|square").is_some();
                rest = more.trim_start(",|and");
                let is_set_off = rest.is_capitalized() || rest.take(1).is_quoted();
                base.is_in_sight = true;
                base.has_lost_colour |= is_colour && !is_set_off;
                base.needs_whole_label |= !is_set_off && Kind::ending(rest).next().is_none();
            } else {
                break;
            }
        }
        readings.retain(|reading| !reading.label.is_empty() || reading.kind.is_some());
        readings
    }

    /// The readings of a label with a role word or a number: `Save button`, `button that says Save`, `row 3`.
    fn nouns(&self, words: Words<'_>, has_article: bool, base: &Description, readings: &mut Vec<Description>) {
        let of_kind = |kind, label| self.labelled(label, &Description { kind: Some(kind), ..base.clone() });
        let mut plain = (None, words);
        for (kind, rest) in Kind::ending(words) {
            // `Link` alone is a label, and so is `Save Job`.
            let is_titled = words.skip(rest.len()).is_capitalized() && !has_article;
            // The `photo` of `Delete the photo` is what the verb acts on.
            let is_object = rest.len() > 1 && rest.before("the|this|that|your").is_some();
            if is_object || (is_titled && (!kind.is_widget() || (rest.is_empty() && base.links.is_empty()))) {
                continue;
            }
            let is_place = !rest.is_capitalized() && Place::starting(rest).is_some_and(|it| it.1.is_empty());
            // `the top menu` is not the link to the Top.
            if is_place && has_article && kind.is_container() && !kind.is_widget() {
                continue;
            }
            let reading = of_kind(kind, rest);
            // In `the orange button` and `the first link` the word before is most likely no label.
            let is_quality = rest.is(COLOURS) || rest.is(LOOKS) || ordinal(rest).is_some_and(|it| it.1.is_empty());
            let is_adjective = is_place || (is_quality && !rest.is_capitalized());
            // `Add card` is not the link `Add address` in a card.
            let may_be_label = !kind.is_widget() && !has_article && !rest.is_quoted();
            readings.push(if is_adjective || may_be_label || (Kind::of(words).is_some() && !rest.is_empty()) {
                reading.whole()
            } else {
                reading
            });
            // In `the Products menu button` both words are role words.
            let twice = Kind::ending(rest).map(|(_, rest)| rest).filter(|rest| !rest.is_empty());
            readings.extend(twice.map(|rest| of_kind(kind, rest).whole()));
            // `Grace's row`.
            let owner = rest.before_possessive();
            readings.extend(owner.map(|owner| Description { label: self.values.fill(owner), ..of_kind(kind, rest) }));
            plain = if rest.is_empty() { plain } else { (Some(kind), rest) };
        }
        if let Some((kind, rest)) = Kind::starting(words).filter(|(_, rest)| !rest.is_empty()) {
            let named = rest.after(NAMING).filter(|name| !name.is_empty());
            let reading = of_kind(kind, named.unwrap_or(rest));
            let is_set_off = named.is_some() || rest.is_quoted() || (!words.is_capitalized() && rest.is_capitalized());
            readings.push(if is_set_off { reading } else { reading.whole() });
            if let Some(name) = named.and_then(|name| name.after(ARTICLES)) {
                let names = Kind::ending(name).map(|(_, name)| name).chain([name]).filter(|name| !name.is_empty());
                readings.extend(names.map(|name| of_kind(kind, name)));
            }
            // `Order 2` is never the second of the orders.
            let is_numbered =
                |_: &i32| matches!(kind, Kind::Row | Kind::Cell) || words.after("result|item|option").is_some();
            let number = rest.trim_start("number").written().trim_start_matches('#').parse::<u8>().ok().map(i32::from);
            let number = number.filter(|number| *number > 0 && !words.is_capitalized()).filter(is_numbered);
            readings.extend(number.map(|it| Description { label: it.to_string(), ..of_kind(kind, rest) }.whole()));
            readings.extend(number.map(|it| Description { ordinal: Some(it), ..of_kind(kind, rest.take(0)) }));
        }
        let (kind, label) = plain;
        for at in (1..label.len()).filter(|_| label.len() <= MAX_IMPLIED && base.links.is_empty()) {
            for (name, owner) in [(label.skip(at), label.take(at)), (label.take(at), label.skip(at))] {
                let links = vec![self.link(Relation::In, owner.trim_start(ARTICLES))];
                readings.push(Description { kind, links, basis: Basis::Implied, ..self.labelled(name, base) });
            }
        }
    }

    /// The reading of `page 2` or `issue #322` in which only the number is on the page.
    fn numbered(&self, words: Words<'_>, base: &Description) -> Option<Description> {
        let number = words.skip(1).written();
        let is_tagged = number.starts_with('#');
        let is_number = words.len() == 2 && number.trim_start_matches('#').parse::<u64>().is_ok();
        let reading = Description { needs_whole_label: !is_tagged, ..self.labelled(words.skip(1), base) };
        (is_number && !words.is_capitalized() && !words.take(1).is(TELLING)).then(|| reading.on_basis(Basis::Trimmed))
    }

    /// The reading in which quotes or capitals set the label off from words that describe it: `phone number 555-0100`,
    /// `Front-End Engineer posting`, `announcement that reads "Now open"`.
    fn described(&self, words: Words<'_>, base: &Description, readings: &mut Vec<Description>) {
        let has_quotation = words.each().any(Words::is_quoted);
        let is_marked = |word: Words<'_>| match has_quotation {
            true => word.is_quoted(),
            false => {
                word.written().contains(|c: char| (c.is_alphanumeric() && !c.is_ascii_lowercase()) || ".@_".contains(c))
            }
        };
        let Some((first, last)) = words.each().position(is_marked).zip(words.each().rposition(is_marked)) else {
            return;
        };
        let (before, label, after) = (words.take(first), words.take(last + 1).skip(first), words.skip(last + 1));
        let role = Kind::ending(after).last();
        // The words before a role word are the label's: `the Save draft button`.
        let is_cut_short = role.is_some_and(|(_, rest)| !rest.trim_start(SCENERY).is_empty()) && !has_quotation;
        let is_related = |words: Words<'_>| (0..words.len()).any(|at| Relation::starting(words.skip(at)).is_some());
        let is_telling = before.each().chain(after.each()).any(|word| {
            word.is(TELLING)
                || word.before_possessive().is_some()
                || ordinal(word).is_some()
                || Place::starting(word).is_some()
        });
        let named = (0..before.len())
            .find(|at| before.skip(*at).after(NAMING).is_some() && before.skip(*at).after("for|to|of|by").is_none());
        let noun = before.take(named.unwrap_or(first));
        let is_short = noun.len() <= 3 && before.len() <= 7 && after.len() <= if role.is_some() { 3 } else { 1 };
        if is_short
            && !is_cut_short
            && !is_telling
            && !is_related(noun)
            && !is_related(after)
            && label.len() < words.len()
        {
            let kind = role.map(|(kind, _)| kind).or(Kind::ending(noun).last().map(|(kind, _)| kind));
            let reading = Description { kind, ..self.labelled(label, base) }.on_basis(Basis::Trimmed);
            // `the Delete article button` is not `Delete account`.
            let has_lost_object = kind == Some(Kind::Button) && role.is_some_and(|(_, rest)| !rest.is_empty());
            readings.push(if has_lost_object { reading.whole() } else { reading });
        }
    }
}
