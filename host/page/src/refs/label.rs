//! How a message names an element.

use std::fmt;

use kashsearch_text::clip;
use kashsearch_text::escape::escape;

use super::{Ref, Refs};
use crate::model::{Node, Role, SHOWN_NAME, Struck};

/// The word before the colon in `btn: Save(e3)`.
pub fn role_word(role: Role) -> &'static str {
    match role {
        Role::Button | Role::Clickable => "btn",
        Role::TextBox => "input",
        Role::ComboBox => "combo",
        Role::Image => "img",
        Role::Navigation => "nav",
        Role::Header => "header",
        Role::Footer => "footer",
        Role::Aside => "aside",
        Role::Generic | Role::Label | Role::ListItem | Role::Cell | Role::HeaderCell => "text",
        role => role.as_str(),
    }
}

/// An element as a message names it, such as `btn: Save(e3)`. It outlives the page that it came from.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Label {
    /// The word for its role.
    pub kind: &'static str,
    /// Its name, cut short and escaped.
    pub name: String,
    /// Its ref.
    #[serde(rename = "ref")]
    pub id: Option<Ref>,
}

impl Label {
    /// A label from its parts; `name` is raw page text.
    pub fn new(role: Role, name: &str, id: Option<Ref>) -> Self {
        let name = name.strip_suffix([':', '：']).filter(|_| role.is_field()).map_or(name, str::trim_end);
        Self { kind: role_word(role), name: escape(&clip(name, SHOWN_NAME)).replace('|', "\\|"), id }
    }

    /// The label of `node`, which gets a ref. One without a name goes by its text.
    pub fn of(node: Node<'_>, refs: &mut Refs) -> Self {
        Self::with_ref(node, Some(refs.of(node)))
    }

    /// The label of `node` with the given ref, or with none.
    pub fn with_ref(node: Node<'_>, id: Option<Ref>) -> Self {
        if node.name().is_empty() && !node.role().is_field() {
            return Self::new(node.role(), &node.write_text(Struck::Marked, SHOWN_NAME * 4, Node::is_visible), id);
        }
        Self::new(node.role(), node.marked_name(), id)
    }

    /// The label without its role: `Save(e3)`.
    pub fn bare(&self) -> String {
        self.id.map_or_else(|| self.name.clone(), |id| format!("{}({id})", self.name))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bare() {
            bare if bare.is_empty() => f.write_str(self.kind),
            bare => write!(f, "{}: {bare}", self.kind),
        }
    }
}
