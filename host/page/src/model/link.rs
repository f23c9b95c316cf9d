//! Where links lead.

use super::Node;

impl<'a> Node<'a> {
    /// Where a link really leads. A bare `#`, `javascript:` and the page itself are nowhere, since only a script gives
    /// them meaning.
    pub fn destination(self) -> Option<&'a str> {
        let (href, here) = (self.href()?, self.page().url());
        let is_here = href == here || here.split('#').next() == Some(href);
        let is_written_empty = self.attribute("href").is_some_and(|written| written.trim().is_empty());
        let is_idle = ["#", "#!", "#0"].iter().any(|end| href.ends_with(end)) || href.starts_with("javascript:");
        (!is_here && !is_idle && !is_written_empty).then_some(href)
    }

    /// Whether it and `other` are links to one address.
    pub fn leads_where(self, other: Self) -> bool {
        // A script may tell apart links that the address does not.
        let method = |link: Self| ["data-method", "data-turbo-method"].map(|name| link.attribute(name));
        let address = |link: Self| link.destination().map(untracked);
        address(self).is_some() && address(self) == address(other) && method(self) == method(other)
    }
}

/// An address's path, its parameters other than those that only say which link was followed, and its fragment.
fn untracked(href: &str) -> (&str, Vec<&str>, &str) {
    let (rest, fragment) = href.split_once('#').unwrap_or((href, ""));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let parameters = query.split('&').filter(|it| !it.is_empty() && !it.starts_with("utm_"));
    (path.trim_end_matches('/'), parameters.collect(), fragment)
}
