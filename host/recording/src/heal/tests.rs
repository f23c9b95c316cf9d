use expect_test::{Expect, expect};
use kashsearch_language::target::Target;
use kashsearch_page::fixture::page;
use kashsearch_page::{Node, Page};

use crate::Descriptor;

/// The element with the attribute `x`.
fn marked(page: &Page) -> Option<Node<'_>> {
    page.nodes().find(|node| node.attribute("x").is_some())
}

/// Records the marked element of `before` and looks for it in `after`, where no other may be found.
#[track_caller]
fn replay(before: &str, after: &str) -> String {
    let (before, after) = (page(before), page(after));
    let stored = serde_json::to_string(&Descriptor::of(marked(&before).unwrap())).unwrap();
    let descriptor: Descriptor = serde_json::from_str(&stored).unwrap();
    let unchanged = descriptor.find(&before).unwrap();
    assert!(Some(unchanged.node) == marked(&before) && !unchanged.healed, "{stored}");
    match descriptor.find(&after) {
        Ok(found) => {
            assert_eq!(Some(found.node), marked(&after), "{stored}");
            if found.healed { "healed" } else { "same" }.into()
        }
        Err(lost) => lost.to_string(),
    }
}

#[track_caller]
fn check(before: &str, after: &str, expect: Expect) {
    expect.assert_eq(&replay(before, after));
}

fn table(rows: &[&str]) -> String {
    let row = |(index, row): (usize, &&str)| {
        let (cells, mark) = row.strip_suffix('*').map_or((*row, ""), |cells| (cells, "x"));
        format!("<tr><td>{}<td><button id=del{index} {mark}>Delete</button>", cells.replace('|', "<td>"))
    };
    format!("<table>{}</table>", rows.iter().enumerate().map(row).collect::<String>())
}

#[test]
fn a_handle_carries_a_new_name() {
    for (before, after) in [
        ("<button x id=checkout>Checkout</button>", "<main><a x id=checkout href=/pay>Go to payment</a></main>"),
        ("<a x href=/pricing>Pricing</a><a href=/docs>Docs</a>", "<a href=/docs>Docs</a><a x href=/pricing>Plans</a>"),
        ("<label>Town <input x name=city></label>", "<input name=zip><label>Where to <input x name=city></label>"),
        ("<button x data-testid=new>Compose</button>", "<button x data-qa=new>Write</button><button>Help</button>"),
    ] {
        assert_eq!(replay(before, after), "healed", "{after}");
    }
}

#[test]
fn without_a_handle_only_a_sure_label_is_taken() {
    let renamed = |old, new| replay(&format!("<button x>{old}</button>"), &format!("<button x>{new}</button>"));
    for (old, new) in [
        ("Sign in", "Log in"),
        ("Add to cart", "Add to basket"),
        ("Next", "Next →"),
        ("Save", "Save (Ctrl+S)"),
        ("Pay $25", "Pay $25.00"),
    ] {
        assert_eq!(renamed(old, new), "healed", "{new}");
    }
    for (old, new) in [
        ("bug", "bug report"),
        ("Save", "Save changes"),
        ("Proceed to checkout", "Checkout"),
        ("Buy", "Buy now"),
        ("Delete", "Delete account"),
        ("Add to cart", "Add to wishlist"),
        ("Save", "Publish"),
        ("Export", "Expert"),
    ] {
        assert!(renamed(old, new).contains("is gone"), "{new}");
    }
    expect![[r#"button "bug" is gone; btn: bug report is not like it enough"#]]
        .assert_eq(&renamed("bug", "bug report"));
}

#[test]
fn times_counts_and_the_numbers_of_records_are_no_redesign() {
    let issue = |number, open, age| {
        format!(
            "<nav><a href=/issues>Issues <span>{open}</span></a></nav><h1>Crash #{number}</h1>\
             <p>opened {age}</p><a href=/issues/{number}/edit id=edit-{number} title='since {age}'>Edit</a>"
        )
    };
    for link in ["href=/issues>", "title="] {
        let [before, after] = [issue(7, 2, "2 minutes ago"), issue(8, 3, "1 hour ago")];
        let mark = |html: String| html.replace(link, &format!("x {link}"));
        assert_eq!(replay(&mark(before), &mark(after)), "same", "{link}");
    }
    let comment = |when| format!("<h3>Ada wrote <time datetime=2027-03-09>{when}</time></h3><button x>Reply</button>");
    assert_eq!(replay(&comment("now"), &comment("yesterday")), "same");
    let button = |label| format!("<button x id=go>{label}</button>");
    assert!(replay(&button("Pay <span>10</span>"), &button("Pay <span>90</span>")).ends_with("means something else"));
}

#[test]
fn a_count_that_the_step_left_out_may_change() {
    let [before, after] = [3, 4].map(|count| page(&format!("<button x>Inbox ({count})</button>")));
    let find = |words| Descriptor::as_named(marked(&before).unwrap(), &Target::new(words)).find(&after);
    assert_eq!([find("Inbox"), find("Inbox (3)")].map(|it| it.ok().map(|it| it.healed)), [Some(false), None]);
}

#[test]
fn no_handle_carries_another_meaning() {
    for (old, new) in [
        ("Subscribe", "Unsubscribe"),
        ("Save", "Don't save"),
        ("Accept cookies", "Reject cookies"),
        ("Approve", "Reject this request"),
        ("Enable", "Turn off"),
        ("Sign in", "Sign up"),
        ("Sign in", "Log out"),
        ("Order 1041", "Order 1042"),
        ("Pay $10", "Pay $100 now"),
        ("Continue", "Continue and pay"),
        ("Save", "Delete"),
        ("Checkout", "Delete account"),
        ("+", "−"),
    ] {
        let outcome = replay(&format!("<button x id=go>{old}</button>"), &format!("<button id=go>{new}</button>"));
        assert!(outcome.ends_with("means something else"), "{new}: {outcome}");
    }
}

#[test]
fn a_row_is_known_by_its_record() {
    let people = table(&["Ada*", "Grace"]);
    check(&people, &table(&["Linus", "Grace", "Ada*"]), expect!["same"]);
    check(
        &people,
        "<div class=c><b>Grace</b><button>Delete!</button></div><div class=c><b>Ada</b><button x>Delete!</button></div>",
        expect!["healed"],
    );
    check(&people, "<div><h3>Ada</h3><p><button x>Delete</button></div>", expect!["same"]);
    check(
        &people,
        &table(&["Linus"]),
        expect![[r#"button "Delete" in "Ada" is gone; btn: Delete belongs to another record"#]],
    );
    check(
        &people,
        "<div>Linus <button id=del0>Delete</button></div>",
        expect![[r#"button "Delete" in "Ada" is gone; btn: Delete only looks like it"#]],
    );
    check(
        &people,
        &people.replace("<button id=del0 x>Delete</button>", ""),
        expect![[r#"button "Delete" in "Ada" is gone; btn: Delete belongs to another record"#]],
    );
    check(
        &table(&["Ada*"]),
        &table(&["Linus"]),
        expect![[r#"button "Delete" in "Ada" is gone; btn: Delete belongs to another record"#]],
    );
}

#[test]
fn records_may_have_rules_between_them() {
    let row = |name, mark| {
        format!(
            "<div class=row><div>{name}</div><div>Excise</div><button {mark}>Rate</button></div><div class=line></div>"
        )
    };
    check(&(row("Ada", "x") + &row("Bo", "")), &(row("Bo", "") + &row("Ada", "x")), expect!["same"]);
}

#[test]
fn ranks_amounts_and_shared_cells_name_no_record() {
    check(&table(&["1|$5|Ada*", "2|$7|Grace"]), &table(&["1|$5|Grace", "2|$9|Ada*"]), expect!["same"]);
    check(
        &table(&["Ada|May", "Ada|June*", "Bo|June"]),
        &table(&["Ada|May", "Bo|June"]),
        expect![[r#"button "Delete" in "Ada" is gone; btn: Delete belongs to another record"#]],
    );
    check(
        &table(&["1041|Open*", "1042|Paid"]),
        &table(&["1042|Open"]),
        expect![[r#"button "Delete" in "1041" is gone; btn: Delete belongs to another record"#]],
    );
    check(
        &table(&["Grace|Bo*", "Ada|Grace"]),
        &table(&["Ada|Grace"]),
        expect![[r#"button "Delete" in "Grace" is gone; btn: Delete belongs to another record"#]],
    );
}

#[test]
fn a_look_alike_never_stands_in() {
    let sections = "<h2>Billing</h2><button x>Edit</button><h2>Shipping</h2><button>Edit</button>";
    check(
        sections,
        "<h2>Shipping</h2><button>Edit</button><h2>Billing</h2><p><button x>Edit</button>",
        expect!["same"],
    );
    check(
        sections,
        "<h2>Billing</h2><h2>Shipping</h2><button>Edit</button>",
        expect![[r#"button "Edit" in "Billing" is gone; btn: Edit only looks like it"#]],
    );
    check(
        "<button x>Save</button><button>Save draft</button>",
        "<button>Save draft</button>",
        expect![[r#"button "Save" is gone; btn: Save draft only looks like it"#]],
    );
    let slides = |first, last| format!("<button {first}>Go</button><p>One</p><p>Two</p><button {last}>Go</button>");
    assert!(replay(&slides("class=left", "x class=right"), &slides("x class=right", "class=left")).contains("is gone"));
    let searches = |first, second| {
        format!("<h2>Places</h2><button {first}>Search</button><h2>Site</h2><button {second}>Search</button>")
    };
    assert!(replay(&searches("x name=places", "name=site"), &searches("name=site", "hidden")).contains("is gone"));
    let printing = "<h2>Laws</h2><p>2022 <button x>Print</button></p><h2>Notes</h2><p>Draft</p><button>Print</button>";
    assert!(
        replay(&printing.replace("<p>2022 ", "2022 <p>"), "<h2>Notes</h2>2022 <p><button>Print</button>")
            .contains("is gone")
    );
    let gifts = "<a x href=/give>Make a Gift</a><a hidden href=/fund>Make a Gift</a>";
    assert!(replay(gifts, "<a href=/fund>Make a Gift</a>").contains("is gone"));
    let toolbar = format!("<button x>Delete</button>{}", table(&["Ada"]));
    check(&toolbar, &table(&["Ada"]), expect![[r#"button "Delete" is gone; btn: Delete only looks like it"#]]);
    let radios = "<label><input x type=radio name=size>Small</label><label><input type=radio name=size>Big</label>";
    check(radios, &radios.replace(" x ", " ").replace("Small", "Medium"), expect![[r#"radio "Small" is gone"#]]);
    let dialog = |title, mark| format!("<dialog open><h2>{title}</h2><button {mark} id=ok>OK</button></dialog>");
    check(
        &dialog("Keep this draft?", "x"),
        &dialog("Close your account?", ""),
        expect![[r#"button "OK" is gone; btn: OK belongs to another dialog"#]],
    );
    let order = |number, mark| format!("<h1>Order {number}</h1><button {mark} id=pay>Pay</button>");
    check(
        &order(1041, "x"),
        &order(1042, ""),
        expect![[r#"button "Pay" is gone; btn: Pay belongs to another record"#]],
    );
    check(
        "<input x id=a type=password aria-label=Code>",
        "<input id=a aria-label=Code>",
        expect![[r#"textbox "Code" is gone; input: Code is another kind of field"#]],
    );
}

#[test]
fn without_a_margin_nothing_is_taken() {
    check(
        "<button x>Save</button>",
        "<button>Save</button><button>Save</button>",
        expect![[r#"button "Save" now fits btn: Save | btn: Save equally well"#]],
    );
    check(
        "<button x id=go>Start</button>",
        "<button id=go>Tour</button><button>Start</button>",
        expect![[r#"button "Start" now fits btn: Tour | btn: Start equally well"#]],
    );
}

#[test]
fn identical_elements_count_only_while_all_are_there() {
    let stars = |before, after| {
        format!("{}<button x>★</button>{}", "<button>★</button>".repeat(before), "<button>★</button>".repeat(after))
    };
    let parted = format!("<nav><p>Rate {}</nav><h2>Also</h2>{}", "<button>★</button>".repeat(4), stars(0, 0));
    assert!(replay(&format!("<nav><p>Rate {}</nav>", stars(0, 4)), &parted).contains("now fits"));
    check(&stars(3, 1), &format!("<div>{}</div>", stars(3, 1)), expect!["same"]);
    check(
        &stars(3, 1),
        &"<button>★</button>".repeat(4),
        expect![[r#"button "★" now fits btn: ★ | btn: ★ | btn: ★ | +1 other equally well"#]],
    );
}

#[test]
fn text_and_regions_are_found_too() {
    let board = |first: &str, done: &str| {
        format!(
            "<div class=lane><h3>Doing</h3>{first}</div><div x class=lane data-box=400,0,300,500><h3>Done</h3>{done}</div>"
        )
    };
    check(&board("<p>Fix login</p>", ""), &board("", "<p>Fix login</p>"), expect!["same"]);
    check(
        "<p x>Order <b>1041</b></p>",
        "<main><div><div><span x>Order <i>1041</i></span></div></div></main>",
        expect!["same"],
    );
}

#[test]
fn a_target_that_was_recorded_by_what_it_shows_is_found_under_its_caption() {
    let dropdown = "<div><label>Weight</label><div x class=dropdown style=cursor:pointer>Bold ▾</div></div>";
    let card = "<div x style=cursor:pointer><b>Acme</b> <span>Software</span><button style=opacity:0></button></div>";
    for (role, name, html) in [
        ("clickable", "Bold ▾", dropdown),
        ("clickable", "Acme Software", &format!("{card}<div style=cursor:pointer>Globex</div>")),
        ("button", "label Add label", "<button x><i class=material-icons>label</i> Add label</button>"),
        ("textbox", "YYYY", "<div><label>Due</label><input x placeholder=YYYY></div>"),
    ] {
        let descriptor: Descriptor = serde_json::from_value(serde_json::json!({ "role": role, "name": name })).unwrap();
        let page = page(html);
        assert_eq!(descriptor.find(&page).map(|found| found.node).ok(), marked(&page), "{name}");
    }
}
