use expect_test::{Expect, expect};

use super::*;

fn show(selector: &Selector) -> String {
    let mut parts = vec![format!("<{}>", selector.label)];
    parts.extend(selector.kind.map(|kind| kind.noun().to_owned()));
    parts.extend(selector.ordinal.map(|number| format!("#{number}")));
    parts.extend(selector.place.map(|place| format!("@{place}")));
    parts.extend(selector.relations.iter().map(|(relation, anchor)| format!("{} [{anchor}]", relation.as_str())));
    parts.join(" ")
}

/// Shows the parse of each target that takes the most words for qualifiers.
#[track_caller]
fn check(targets: &str, expect: Expect) {
    let lines = targets.lines().map(|text| format!("{}\n", show(&Target::new(text).barest())));
    expect.assert_eq(&lines.collect::<String>());
}

#[test]
fn qualifiers_are_parted_from_the_label() {
    check(
        r#"the second Delete button in the Grace row
        the Help link at the top right of the page.
        the button that says "Next to last"
        Grace's Delete button
        the box under Order ID
        the second to last Add
        the Edit button to change your card"#,
        expect![[r#"
            <Delete> button #2 in [the Grace row]
            <Help> link @top right
            <Next to last> button
            <Delete> button in [Grace]
            <> box under [Order ID]
            <Add> #-2
            <Edit> button
        "#]],
    );
}

#[test]
fn no_word_is_passed_over() {
    check(
        "Reply to all
        the Delete button to remove Grace
        the big red Purge button
        Last name
        top stories",
        expect![[r#"
            <Reply to all>
            <Delete button to remove Grace>
            <big red Purge> button
            <Last name>
            <top stories>
        "#]],
    );
}

#[test]
fn the_whole_text_is_the_first_parse() {
    for text in ["Sign in with Google", "Stores near me", "last 7 days", "the first button"] {
        assert_eq!(Target::new(text).selectors()[0], Selector { label: text.into(), ..Selector::default() });
    }
}

#[test]
fn a_value_is_always_part_of_a_label() {
    let target = Target::with_values("{{ who }}", &Values::parse(["who=Delete in the first row"]).unwrap());
    assert_eq!(target.selectors(), [Selector { label: "Delete in the first row".into(), ..Selector::default() }]);
}

#[test]
fn refs_are_read_as_views_show_them() {
    for text in ["e7", "[e7]", "Save(e7)", "[btn: Sign in(e7)]", "the e7 button", "ref e7", "e7."] {
        assert_eq!(Target::new(text).as_ref(), "e7".parse().ok(), "{text}");
    }
    for text in ["\"e7\"", "E7", "Delete next to e7", "Delete for Ada(e7)", "Model e7"] {
        assert_eq!(Target::new(text).as_ref(), None, "{text}");
    }
}
