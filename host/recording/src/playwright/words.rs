//! A target in plain words as a locator.
//!
//! Only a page can tell `Copy link` from the link `Copy`. Where the words allow both, the locator takes either.

use kashsearch_language::action::Purpose;
use kashsearch_language::target::{Kind, Relation, Selector, Target};

use super::Code;
use super::step::Writer;

/// The records that `in the Ada row` may mean.
const RECORDS: &str = "tr, li, article, [role=row], [role=listitem]";

impl Writer<'_> {
    pub(super) fn by_words(&self, target: &Target, purpose: Purpose) -> Code {
        let written = target.template();
        if let Some((_, element)) = self.step.elements.iter().find(|(name, _)| written == format!("{{{{{name}}}}}")) {
            return self.locator(element, purpose);
        }
        if self.step.elements.keys().any(|name| written.contains(&format!("{{{{{name}}}}}"))) {
            return Err("it names an element by its relation to a ref".into());
        }
        //CSS
        let parses = target.selectors();
        let goes_by_layout = |it: &Selector| {
            it.place.is_some()
                || it.relations.iter().any(|(relation, _)| !matches!(relation, Relation::In | Relation::With))
        };
        if parses.iter().any(goes_by_layout) {
            return Err(
                "Playwright finds nothing by its position; if those words are one label, put them in quotes".into()
            );
        }
        let is_plausible = |it: &&Selector| {
            (it.label.is_empty() || !it.ordinal_may_be_label)
                && it.relations.iter().all(|(relation, anchor)| *relation == Relation::In && is_container(anchor))
        };
        let barest = parses.iter().filter(is_plausible).min_by_key(|it| it.label.len()).unwrap_or(&parses[0]);
        let is_role_alone = barest.label.is_empty() && !written.starts_with(char::is_uppercase);
        let is_sure = (!barest.role_may_be_label || is_role_alone)
            && barest.relations.iter().all(|(_, anchor)| anchor.barest().kind.is_some());
        match self.by_selector(barest, purpose) {
            Ok(locator) if !is_sure => Ok(format!("{}.or({locator})", self.by_selector(&parses[0], purpose)?)),
            Err(_) if !is_sure && barest.relations.is_empty() => self.by_selector(&parses[0], purpose),
            locator => locator,
        }
    }

    fn by_selector(&self, selector: &Selector, purpose: Purpose) -> Code {
        let mut scope = "page".to_owned();
        for (_, anchor) in selector.relations.iter().rev() {
            let anchor = anchor.barest();
            scope = match anchor.kind.filter(|kind| !kind.is_record() || anchor.label.is_empty()) {
                Some(_) if anchor.relations.is_empty() => self.in_scope(&scope, &anchor, Purpose::Region)?,
                None if !anchor.is_qualified() => {
                    let text = format!("page.getByText(like({}))", self.text(&anchor.label));
                    format!("{scope}.locator('{RECORDS}').filter({{ has: {text} }}).last()")
                }
                _ => return Err("its target has too many qualifiers".into()),
            };
        }
        self.in_scope(&scope, selector, purpose)
    }

    fn in_scope(&self, scope: &str, Selector { label, kind, ordinal, .. }: &Selector, purpose: Purpose) -> Code {
        let text = self.text(label);
        let helper = |name| Ok(format!("{name}({scope}, {text})"));
        let found: Code = match (kind, kind.and_then(|kind| by_kind(scope, kind))) {
            (_, Some(all)) if label.is_empty() => Ok(all),
            (Some(kind), Some(all)) if !kind.is_control() && !matches!(kind, Kind::Image) => {
                Ok(format!("{all}.filter({{ hasText: {text} }})"))
            }
            (_, Some(all)) => Ok(format!("{}, {{ name: like({text}) }})", all.trim_end_matches(')'))),
            (Some(kind), None) if label.is_empty() || !(kind.is_control() || *kind == Kind::Text) => {
                Err(format!("Playwright has no role for {}", kind.noun()))
            }
            (Some(kind), None) if kind.is_field() => helper("field"),
            _ => match purpose {
                Purpose::Fill | Purpose::Select | Purpose::Check => helper("field"),
                Purpose::Read | Purpose::Region => helper("shown"),
                _ => helper("control"),
            },
        };
        Ok(found? + &ordinal.map(|number| format!(".nth({})", number - i32::from(number > 0))).unwrap_or_default())
    }
}

/// Whether `anchor` reads as a part of the page, and not as more words of a label, as in `Sign in with Google`.
fn is_container(anchor: &Target) -> bool {
    let Selector { label, kind, .. } = anchor.barest();
    kind.is_some() || anchor.is_quoted() || !label.starts_with(char::is_lowercase)
}

/// All the elements of `kind` in `scope`, if Playwright has a way to name them.
fn by_kind(scope: &str, kind: Kind) -> Option<String> {
    use Kind::*;
    let role = match kind {
        // A row of headings is no record.
        Row => return Some(format!("{scope}.getByRole('row').filter({{ has: page.getByRole('cell') }})")),
        Form => return Some(format!("{scope}.locator('form:visible')")),
        Heading(Some(level)) => return Some(format!("{scope}.locator('h{level}:visible')")),
        Button
        | Link
        | CheckBox
        | Radio
        | Switch
        | Kind::Option
        | Tab
        | Menu
        | Slider
        | Heading(None)
        | Paragraph
        | Alert
        | Article
        | Cell
        | Table
        | List
        | Dialog
        | Navigation
        | Main => kind.noun(),
        TextField => "textbox",
        SearchField => "searchbox",
        Dropdown => "combobox",
        MenuItem => "menuitem",
        Image => "img",
        Progress => "progressbar",
        Item => "listitem",
        Header => "banner",
        Footer => "contentinfo",
        Sidebar => "complementary",
        _ => return None,
    };
    Some(format!("{scope}.getByRole('{role}')"))
}
