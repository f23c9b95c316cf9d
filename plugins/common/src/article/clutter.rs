//! Recognises what stands around and within an article without being part of it.

use std::cell::OnceCell;

use kashsearch_sdk::Node;

use super::paragraph::Paragraph;
use crate::names;
use crate::terms::Terms;

/// The names of parts of a page that may hold much prose, yet are not its article.
static APART: Terms = Terms::new(
    "aside, nav, footer, dialog, complementary, navigation, contentinfo, comment, comments, commentlist, disqus, \
     replies, respond, sidebar, related*, recommend*, recirc*, popular, trending, cookie*, consent, gdpr, modal, popup, \
     newsletter*, outbrain, taboola",
);
/// The names of what interrupts an article.
static INTERRUPTION: Terms = Terms::new(
    "figure, figcaption, caption*, credit, credits, button, select, label, form, iframe, svg, video, audio, menu, toolbar, \
     breadcrumb*, share, shares, sharing, sharedaddy, social, follow, subscribe, subscription, signup, sign up, promo*, \
     ad, ads, advert*, adsense, sponsor*, banner, cta, author*, byline*, bio, dateline, date, timestamp, meta, \
     metadata, tags, tag list, categories, gallery, slideshow, carousel, jwplayer, pagination, pager, read more, readmore, \
     more stories, teaser, pullquote, pull quote, disclaimer, disclosure, copyright, donat*, paywall, toc, print, \
     noprint, nocontent, sr only, screen reader, visually hidden, visuallyhidden, hidden, tooltip, editsection, rating",
);
static BODY: Terms = Terms::new(
    "article body, articlebody, article content, article text, entry content, post content, post body, story body",
);
/// How lines begin that point elsewhere.
static POINTER: Terms = Terms::new(
    "read more, read also, read next, also read, see also, see more, related, more on, more from, recommended, \
     don't miss, don’t miss, you may also, you might also, click here, sign up, subscribe, follow us, share this, \
     lire aussi, à lire, lesen sie, mehr zum thema, leia também, leia mais, lee también, leggi anche, читайте",
);
/// All that some lines say.
static FILLER: Terms = Terms::new(
    "advertisement, advertising, ad, sponsored, story, article, continues, continue, reading, below, scroll to, share, \
     tweet, comments, loading, anzeige, werbung, publicité, publicidad, publicidade, pubblicità, реклама",
);
/// What a publisher asks of its readers after the end.
static APPEAL: Terms = Terms::new(
    "sign up, subscribe, newsletter*, follow, like us, click here, contact us, email us, download the, download our, \
     originally appeared, originally published, first appeared, affiliate, commission",
);
static CREDIT: Terms = Terms::new("©, copyright, all rights reserved, photo:, image:, credit:, getty images, фото:");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Named as an article's text.
    Body,
    Content,
    Interruption,
    Apart,
}

/// The kind of each element by its names, worked out once.
pub struct Clutter(Vec<OnceCell<Kind>>);

impl Clutter {
    pub fn new(root: Node<'_>) -> Self {
        Self(vec![OnceCell::new(); root.descendants().len() + 1])
    }

    pub fn kind(&self, element: Node<'_>) -> Kind {
        *self.0[element.id() as usize].get_or_init(|| {
            let names = names::of(element);
            match [&APART, &INTERRUPTION, &BODY].map(|terms| terms.matches(&names).next().is_some()) {
                _ if element.attribute("itemprop") == Some("articleBody") => Kind::Body,
                // The parts of a table are named for their data.
                _ if matches!(element.tag(), "tr" | "td" | "th") && element.descendants().len() < 40 => Kind::Content,
                [true, ..] => Kind::Apart,
                [_, true, _] => Kind::Interruption,
                [.., true] => Kind::Body,
                _ => Kind::Content,
            }
        })
    }
}

/// Whether a paragraph's own words show it to be a pointer, an advert's label or a credit.
pub fn is_aside(paragraph: &Paragraph<'_, '_>) -> bool {
    let text = &paragraph.line.text;
    let is_short = paragraph.length < 60;
    (paragraph.length < 200 && (paragraph.linked > 0.0 || (is_short && !paragraph.is_prose())) && POINTER.begin(text))
        || (is_short && text.contains(char::is_alphabetic) && FILLER.make_up(text))
        || (paragraph.length < 150 && CREDIT.occur_in(text) && !paragraph.is_prose())
}

/// Whether a paragraph, if it comes last, is the publisher's and not the author's.
pub fn is_appeal(paragraph: &Paragraph<'_, '_>) -> bool {
    paragraph.linked > 0.0 && paragraph.length < 250 && APPEAL.occur_in(&paragraph.line.text)
}
