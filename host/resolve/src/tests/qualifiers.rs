use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;

use super::*;

const PEOPLE: &str = "<table><tr><th>Name<th>Action<th>Pick
    <tr><td>Ada<td><button id=ada>Delete</button><td><input id=pick-ada type=checkbox aria-label=Select>
    <tr><td>Grace<td><button id=grace>Delete</button><td><input id=pick-grace type=checkbox aria-label=Select>
    <tr><td>Root<td><td>
    <tr><td>李雷<td><button id=li>Delete</button><td></table>";

#[test]
fn a_row_settles_a_tie() {
    check(
        PEOPLE,
        "click Delete => tie
        click Delete in the Grace row => grace
        click Delete next to 李雷 => li
        click Delete for Ada => ada
        click Grace's Delete button => grace
        click Delete Grace => none
        click Delete in the row that contains Grace => grace
        click Delete in the second row => grace
        click Delete in row 2 => grace
        click the button to the right of Ada => ada
        In the Grace row, click Delete. => grace
        check Grace => pick-grace
        check the box next to Ada => pick-ada",
    );
}

#[test]
fn a_row_never_borrows_from_its_neighbour() {
    check(
        PEOPLE,
        "click Delete in the Root row => none
        click Delete next to Root => none
        click Delete for Root => none
        click Delete for Bob => none",
    );
}

#[test]
fn ordinals_count_what_is_shown() {
    check(
        "<p hidden><button>Add</button><p><button id=1>Add</button><p><button id=2>Add</button><p><button id=3>Add</button>",
        "click the second Add => 2
        click last Add => 3
        click the 1st Add button => 1
        click the second to last Add => 2
        click the third button => 3
        click the fourth Add => none",
    );
    check(
        "<label>Name <input></label><label>City <input></label>",
        "fill Last name with x => none <x>\ntype x into the last name field => none <x>",
    );
    check("<button id=add>Add</button>", "click the first Add => add");
}

#[test]
fn role_words() {
    check(
        "<a id=link href=#>Export</a><button id=button>Export</button><a id=go href=/go>Start</a>",
        "click the Export link => link
        click Export button => button
        click the button labelled \"Export\" => button
        Please click on the link that says Export. => link
        click the Start button => go
        click the Start checkbox => none",
    );
}

#[test]
fn neighbours() {
    check(
        "<p><label>Username <input></label><button id=user>?</button></p><p><label>Password <input></label><button id=pass>?</button></p>",
        "click button near Password => pass
        click the ? next to the Username field => user",
    );
    check(
        "<p>Card holder</p><input id=a><p>Card number</p><input id=b><p>Order ID</p><input id=c>",
        "type 4242 into the field below Card number => b <4242>
        type 1 into the field above Card number => a <1>
        Enter A17 in the box under Order ID. => c <A17>
        fill the field with Card holder with Ada => a <Ada>",
    );
}

#[test]
fn sections_and_landmarks() {
    check(
        "<header><a id=top href=/h1>Help</a></header>
        <h2>Free</h2><p>For one</p><button id=free>Choose</button><h2>Solo</h2><p>Sold out</p>
        <h2>Team</h2><p>For many</p><button id=team>Choose</button>
        <footer><a id=foot href=/h2>Help</a></footer>",
        "click Choose for Team => team
        click Choose under Free => free
        click Choose in the Team section => team
        click Choose for Solo => none
        click Choose under Solo => none
        click Help in the footer => foot
        Select the Help link at the top of the page. => top
        click the bottom Help => foot",
    );
}

#[test]
fn places() {
    check(
        "<button id=tl data-box=10,10,60,20>Go</button><button id=tr data-box=1200,10,60,20>Go</button>
        <button id=br data-box=1200,690,60,20>Go</button><button id=one data-box=10,690,60,20>Stop</button>",
        "click Go at the top right => tr
        click Go in the upper left-hand corner of the screen => tl
        click the bottom-right Go button => br
        click Go at the top => tie
        click the button at the bottom left => one
        click Stop at the top right => none",
    );
}

#[test]
fn a_header_row_is_no_item() {
    check(
        "<table><tr><th><a id=sort href=?sort>Name</a>
        <tr><td><a id=notes href=/notes>notes.txt</a>
        <tr><td><a id=plan href=/plan>plan.pdf</a></table>",
        "click the link in the first item => notes
        click the link in the second item => plan",
    );
}

#[test]
fn a_corner_is_the_screens() {
    check(
        "<button id=near data-box=1100,600,60,20>Go</button><button id=far data-box=1200,2980,60,20>Go</button>",
        "click the bottom-right Go button => near
        click Go at the bottom => far",
    );
    check(
        "<button id=a data-box=10,10,60,20>Home</button><button id=b data-box=100,10,60,20>News</button>",
        "click the button at the top right => none",
    );
}

#[test]
fn a_row_is_named_by_a_whole_cell_or_its_leading_words() {
    check(
        "<ul><li>Ann<li>Ann Lee <button id=lee>Remove</button><li>Lena Fox <button id=lena>Remove</button>
        <li><mark>api-v2</mark>-old <button>Remove</button><li>West <b>Virginia</b> <button>Remove</button></ul>",
        "click Remove for Ann Lee => lee
        click Remove for Lena => lena
        click Remove for Ann => none
        click Remove for Fox => none
        click Remove for Lina => none
        click Remove for api-v2 => none
        click Remove for Virginia => none",
    );
}

#[test]
fn within_a_named_row_leading_words_are_enough_but_for_a_particle() {
    check(
        "<ul><li>Ada <button id=ada>Delete user</button> <button>Check out</button><li>Bob <button>Delete user</button></ul>",
        "click Delete in the Ada row => ada
        click Check in Ada => none",
    );
}

#[test]
fn a_column_heads_its_fields() {
    check(
        "<table><tr><th>Item<th>Count<th>Note<tr><td>Hat<td><input id=hats aria-label=a><td><input aria-label=b>
        <tr><td>Cap<td><input aria-label=a><td><input aria-label=b></table>",
        "fill Count in the Hat row with 2 => hats <2>",
    );
}

#[test]
fn a_selector_is_a_target_under_the_tie_rule() {
    check(
        "<p class=row><b id=one data-n='a, b'>1</b><button id=go>Go</button><p><button id=other>Go</button><i hidden>x</i>",
        r#"click css="b[data-n='a, b']" => one
        click css=#go, click css="p:not(.row) button" => go other
        click css="b, #go" => tie
        click css="i" => hidden
        click css="u" => none
        click Go in css=".row" => go"#,
    );
}

#[test]
fn a_value_is_never_a_part_of_a_selector() {
    let (page, mut values) = (page("<b id=a>1</b><b id=b>2</b>"), Values::default());
    let mut find = |value| {
        values.insert("id", value);
        let target = Target::with_values(r##"css="#{{id}}""##, &values);
        element(&page, &mut Refs::default(), &target, Purpose::Click, Focus::default()).map(|it| it.node.text()).ok()
    };
    assert_eq!([find("b"), find("x, #a")], [Some("2".into()), None]);
}

#[test]
fn twin_options_go_by_their_group() {
    let page = page(
        "<select><optgroup label=Maine><option value=me>Portland</optgroup><optgroup label=Oregon><option value=or>Portland",
    );
    let options: Vec<_> = page.root().options().collect();
    let pick =
        |wanted| crate::option(&options, wanted).map(|it| it.node.attribute("value")).map_err(|it| it.to_string());
    assert_eq!(pick("Portland in Oregon"), Ok(Some("or")));
    assert!(pick("Portland").unwrap_err().contains("Portland in Maine | option: Portland in Oregon"));
}
