//! Finds the day on which an article was published, as `YYYY-MM-DD`.

use common::declared::{Declared, Thing};
use common::flow::Line;
use common::terms::Terms;

const META_TAGS: [&str; 10] = [
    "article:published_time",
    "article:published",
    "datePublished",
    "citation_publication_date",
    "dc.date.issued",
    "dc.date",
    "pubdate",
    "publishdate",
    "parsely-pub-date",
    "date",
];
static MONTHS: [Terms; 12] = [
    Terms::new("jan, january, januar, janvier, enero, janeiro, gennaio, januari, января"),
    Terms::new("feb, february, februar, février, febrero, fevereiro, febbraio, februari, февраля"),
    Terms::new("mar, march, märz, mars, marzo, março, maart, марта"),
    Terms::new("apr, april, avril, abril, aprile, апреля"),
    Terms::new("may, mai, mayo, maio, maggio, mei, мая"),
    Terms::new("jun, june, juni, juin, junio, junho, giugno, июня"),
    Terms::new("jul, july, juli, juillet, julio, julho, luglio, июля"),
    Terms::new("aug, august, août, agosto, augustus, августа"),
    Terms::new("sep, sept, september, septembre, septiembre, setembro, settembre, сентября"),
    Terms::new("oct, october, oktober, octobre, octubre, outubro, ottobre, октября"),
    Terms::new("nov, november, novembre, noviembre, novembro, ноября"),
    Terms::new("dec, december, dezember, décembre, diciembre, dezembro, dicembre, декабря"),
];
/// A longer line is prose, whose dates are those of events.
const MOST_BYTES: usize = 120;

/// The declared day, or else the first in the lines `near` the headline.
pub fn find(declared: Option<&Declared<'_>>, articles: &[Thing<'_>], near: &[&Line<'_>]) -> Option<String> {
    let shown = |line: &&Line<'_>| {
        let mut elements = line.runs.iter().flat_map(|run| run.node.ancestors().take(2));
        elements.find_map(|element| parse(element.attribute("datetime")?)).or_else(|| parse(&line.text))
    };
    let in_data = articles.iter().find_map(|article| parse(&article.text(&["datePublished", "dateCreated"])?));
    in_data.or_else(|| META_TAGS.iter().find_map(|tag| parse(&declared?.meta(&[tag])?))).or_else(|| {
        near.iter().filter(|line| line.text.len() <= MOST_BYTES && line.block.tag() != "h1").find_map(shown)
    })
}

/// The part of `text` before its first number, and before the month that leads to that.
pub fn before(text: &str) -> &str {
    let words = text.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().trim_end();
    words.rsplit_once(' ').filter(|(_, last)| month(last).is_some()).map_or(words, |(rest, _)| rest)
}

/// The first day in `text`. One like `03/04/2021` is none, since it could be either of two.
fn parse(text: &str) -> Option<String> {
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric() || matches!(c, '年' | '月' | '년' | '월')));
    let words = Vec::from_iter(words.into_iter().filter(|word| !["", "de", "of"].contains(word)));
    words.windows(3).find_map(|words| {
        let digits = |word: &str| word.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
        let (year, month, day) = match [words[0], words[1], words[2]].map(|word| (digits(word), month(word))) {
            [(Some(year @ 1000..), _), (Some(month), _) | (_, Some(month)), (Some(day), _)]
            | [(_, Some(month)), (Some(day), _), (Some(year), _)]
            | [(Some(day), _), (_, Some(month)), (Some(year), _)] => (year, month, day),
            [(Some(day), _), (Some(month), _), (Some(year), _)]
                if day > 12 || day == month || text.contains(&words.join(".")) =>
            {
                (year, month, day)
            }
            [(Some(month), _), (Some(day @ 13..), _), (Some(year), _)] => (year, month, day),
            _ => return None,
        };
        let is_day = (1600..2200).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
        is_day.then(|| format!("{year}-{month:02}-{day:02}"))
    })
}

fn month(word: &str) -> Option<u32> {
    (1..).zip(&MONTHS).find(|(_, names)| names.begin(word)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_day_is_read_as_people_write_it() {
        for text in [
            "2021-05-03T23:10:00-07:00",
            "Published May 3rd, 2021 at 9:15",
            "Mon, 3 May 2021",
            "3 de mayo de 2021",
            "03.05.2021",
            "2021年5月3日",
        ] {
            assert_eq!(parse(text).as_deref(), Some("2021-05-03"), "{text}");
        }
        assert_eq!(parse("5/13/2021"), parse("13/5/2021"));
    }

    #[test]
    fn what_is_ambiguous_or_no_day_is_none() {
        for text in ["03/05/2021", "May 2021", "2021-13-01", "0001-01-01", "3 min read"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
