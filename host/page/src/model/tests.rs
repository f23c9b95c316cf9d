use expect_test::{Expect, expect};

use super::*;
use crate::fixture;

/// Lists each control that is not hidden.
#[track_caller]
fn check(html: &str, expect: Expect) {
    let page = fixture::page(html);
    let controls = page.controls().filter(|node| node.visibility() != Visibility::Hidden);
    let lines: Vec<_> = controls.map(|node| format!("{} {:?}\n", node.role().as_str(), node.name())).collect();
    expect.assert_eq(&lines.concat());
}

#[test]
fn names_follow_the_accessible_name_computation() {
    check(
        r#"<span id=a>Billing</span><span id=b hidden>address</span><input aria-labelledby="a b" aria-label=No>
        <label>Size <select><option>Small</select></label><label for=e>Email</label><input id=e placeholder=you@x>
        <a href=/><img alt=Home> page</a><button><span aria-hidden=true>×</span><span style="opacity:0">Close</span></button>
        <a href=/x><div>Two</div><div>lines</div></a><input type=submit><button title=Help></button>"#,
        expect![[r#"
            textbox "Billing address"
            select "Size"
            textbox "Email"
            link "Home page"
            button "Close"
            link "Two lines"
            button "Submit"
            button "Help"
        "#]],
    );
}

#[test]
fn a_control_without_a_name_gets_a_guess() {
    check(
        r##"<table><tr><td>City<td><input name=c></table><p><input type=checkbox> Remember me</p>
        <p><button><i class="fa fa-fw fa-trash-alt"></i></button><button><svg><use href="#icon-share"/></svg></button>
        <a href="https://www.social.test/acme"></a><button class="btn btn-close"></button><input name=promoCode></p>"##,
        expect![[r#"
            textbox "City"
            checkbox "Remember me"
            button "trash"
            button "share"
            link "social.test"
            button "close"
            textbox "promo code"
        "#]],
    );
}

#[test]
fn plain_elements_that_react_are_controls_but_their_containers_are_not() {
    check(
        r#"<div onclick=f()><div style="cursor:pointer"><b>Open</b> invoice</div><p>Prose</p></div>
        <ul onclick=f()><li>Ada<li>Grace</ul><a href=/><span onclick=f()>Home</span></a>"#,
        expect![[r#"
            clickable "Open invoice"
            clickable "Ada"
            clickable "Grace"
            link "Home"
        "#]],
    );
}

#[test]
fn a_label_stands_in_for_its_hidden_box() {
    let page = fixture::page("<input type=checkbox id=d hidden><label for=d>Dark mode</label>");
    let field = page.controls().next().unwrap();
    assert_eq!((field.name(), field.is_visible(), field.pointer_target().tag()), ("Dark mode", true, "label"));
}

#[test]
fn text_that_no_person_can_see_is_not_visible() {
    let page = fixture::page(
        r#"<p>seen</p><p style="opacity:0">a</p><p data-box="-9999,0,50,20">b</p><p style="font-size:0">c</p>
        <div style="overflow:hidden" data-box="0,100,300,0"><p>d</p></div><p hidden>e</p>
        <div style="overflow:auto" data-box="0,200,300,20"><p>top</p><p>scrolled</p></div>"#,
    );
    assert_eq!(page.root().text(), "seen top scrolled");
    assert_eq!(page.root().text_where(usize::MAX, Node::is_on_screen), "seen top");
}

#[test]
fn a_section_ends_at_the_next_heading_of_its_rank_or_with_its_part() {
    let page = fixture::page("<main><h2>A</h2>a<h3>B</h3>b<div><h2>C</h2>c</div></main><footer>f</footer>");
    let text = |span: Span| span.nodes(&page).filter_map(Node::raw_text).collect::<String>();
    assert_eq!(page.headings().map(|heading| text(heading.section())).collect::<Vec<_>>(), ["AaBb", "Bb", "Cc"]);
}

#[test]
fn a_frame_is_stitched_in_at_its_place() {
    let top = fixture::document(DocumentId(1), r#"<iframe data-box="100,900,400,300"></iframe>"#, |_| {});
    let inner = fixture::document(DocumentId(2), "<p>Card</p><button>Pay</button>", |_| {});
    let page = Page::build(&top, |_| Some(&inner));
    let button = page.controls().next().unwrap();
    assert_eq!((button.rect().x, button.rect().y, button.is_visible(), button.is_on_screen()), (100, 920, true, false));
    assert_eq!(button.key().document, DocumentId(2));
}

#[test]
fn what_lies_below_the_known_end_of_a_page_is_visible() {
    let page =
        fixture::page_with("<button data-box='0,5000,80,20'>Apply</button>", |summary| summary.extent.height = 4000);
    assert!(page.controls().all(Node::is_visible) && page.controls().count() == 1);
}
