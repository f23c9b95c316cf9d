//! Installs the skill, which teaches an agent to use KashSearch.
//!
//! An installed copy ends with its own digest. That tells one that an older version wrote, which is replaced, from one
//! that a person has edited, which is not.

use sha2::{Digest, Sha256};

use super::SERVER;

const SKILL: &str = include_str!("../../../../../skills/kashsearch/SKILL.md");
const SEAL: &str = "\n<!-- kashsearch init updates this file until you edit it. ";

/// What is to stand in place of `installed`, for a program that is started as `command`; none if a person edited it.
pub(super) fn updated(installed: &str, command: &str) -> Option<String> {
    let mut body = with_unix_line_ends(SKILL);
    if command != SERVER {
        body += &format!("\nHere the program is not on the PATH. In place of `{SERVER}`, run `{command}`.\n");
    }
    let (old, new) = (with_unix_line_ends(installed), sealed(&body));
    if old == new {
        return Some(installed.into());
    }
    let is_untouched = old.is_empty() || old.rsplit_once(SEAL).is_some_and(|(body, _)| sealed(body) == old);
    is_untouched.then_some(new)
}

fn sealed(body: &str) -> String {
    format!("{body}{SEAL}{:.16x} -->\n", Sha256::digest(body))
}

/// Git may change a file's line ends, which is no edit.
fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_copy_that_nobody_edited_is_replaced() {
        let (current, older) = (updated("", SERVER).unwrap(), sealed("An older text.\n"));
        let on_windows = current.replace('\n', "\r\n");
        assert_eq!(updated(&older, SERVER).as_ref(), Some(&current));
        assert_eq!(updated(&on_windows, SERVER), Some(on_windows));
        for edited in [older.replace("older", "own"), format!("{current}Mine.\n"), "Mine.\n".into()] {
            assert_eq!(updated(&edited, SERVER), None);
        }
    }

    #[test]
    fn a_program_that_is_not_on_the_path_is_named() {
        assert!(updated("", "/opt/kashsearch").unwrap().contains("run `/opt/kashsearch`"));
    }
}
