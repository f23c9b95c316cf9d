//! What the shortcuts for editing do to text.
//!
//! On macOS the system and not the browser knows most of them, so the command has to be sent along with the key. It is
//! sent on every system: the browser may be on another machine, and a recording must replay anywhere. So the shortcuts
//! of both kinds of keyboard work everywhere.

use kashsearch_language::keys::{Chord, Modifiers};

/// Chrome's name for the editing command of a chord.
pub(super) fn editing_command(chord: &Chord) -> Option<String> {
    let (held, key) = (chord.modifiers - Modifiers::SHIFT, chord.key.as_str());
    let is_shifted = chord.modifiers.contains(Modifiers::SHIFT);
    if held != Modifiers::CONTROL && held != Modifiers::META {
        return None;
    }
    if let Some(motion) = motion(held, key) {
        return Some(format!("{motion}{}", if is_shifted { "AndModifySelection" } else { "" }));
    }
    let command = match (held, is_shifted, key) {
        (_, false, "a") => "selectAll",
        (_, false, "c") => "copy",
        (_, false, "x") => "cut",
        (_, false, "v") => "paste",
        (_, true, "V") => "pasteAndMatchStyle",
        (_, false, "z") => "undo",
        (_, true, "Z") | (Modifiers::CONTROL, false, "y") => "redo",
        (_, false, "b") => "toggleBold",
        (_, false, "i") => "toggleItalic",
        (_, false, "u") => "toggleUnderline",
        (Modifiers::CONTROL, false, "Backspace") => "deleteWordBackward",
        (Modifiers::CONTROL, false, "Delete") => "deleteWordForward",
        (Modifiers::META, false, "Backspace") => "deleteToBeginningOfLine",
        (Modifiers::META, false, "Delete") => "deleteToEndOfLine",
        _ => return None,
    };
    Some(command.into())
}

/// How a key moves the caret. With Shift, it selects as far.
fn motion(held: Modifiers, key: &str) -> Option<&'static str> {
    Some(match (held, key) {
        (Modifiers::CONTROL, "ArrowLeft") => "moveWordLeft",
        (Modifiers::CONTROL, "ArrowRight") => "moveWordRight",
        (Modifiers::CONTROL, "ArrowUp") => "moveParagraphBackward",
        (Modifiers::CONTROL, "ArrowDown") => "moveParagraphForward",
        (Modifiers::META, "ArrowLeft") => "moveToLeftEndOfLine",
        (Modifiers::META, "ArrowRight") => "moveToRightEndOfLine",
        (Modifiers::CONTROL, "Home") | (Modifiers::META, "ArrowUp") => "moveToBeginningOfDocument",
        (Modifiers::CONTROL, "End") | (Modifiers::META, "ArrowDown") => "moveToEndOfDocument",
        _ => return None,
    })
}
