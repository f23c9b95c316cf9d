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

#[test]
fn a_drop_down_goes_by_its_caption_and_a_menu_of_actions_by_its_own_words() {
    let menu = |face, items| {
        format!("<div class=dropdown><div style=cursor:pointer>{face} ▾</div><div hidden>{items}</div></div>")
    };
    check(
        &format!(
            "<div><b>Weight</b>{}</div><div><b>Aspirin</b>{}</div><div><label>Due</label><input placeholder=YYYY></div>
            <div><div role=combobox><b>Labels</b></div><div>None yet</div></div><div><div role=combobox><b>Epic</b></div></div>
            <table><tr><th>Item<th>Qty<tr><td>Hat<td><input name=line_qty></table>",
            menu("Bold", "<p>Bold<p>Light"),
            menu("Actions", "<p>Refill<p>Stop"),
        ),
        expect![[r#"
            combobox "Weight"
            clickable "Actions ▾"
            textbox "Due"
            combobox "Labels"
            combobox "Epic"
            textbox "Qty"
        "#]],
    );
}

#[test]
fn icons_avatars_test_ids_and_gutters_are_no_names() {
    check(
        "<button><span class=material-icons>label</span> Add label</button><button><i class=material-icons>add</i></button>
        <button title=Bold><svg data-box=0,40,16,16><text data-box=0,40,16,16>B</text></svg></button><button data-testid=row-seven></button>
        <div><input type=checkbox><span class=avatar>TB</span><b>Tom Bradley</b></div>
        <div><span aria-hidden=true>17</span><textarea></textarea></div>",
        expect![[r#"
            button "Add label"
            button "add"
            button "Bold"
            button ""
            checkbox "Tom Bradley"
            textbox ""
        "#]],
    );
}

#[test]
fn a_switch_is_on_by_its_class_or_its_knob() {
    let switch = |y, class, knob| {
        format!(
            "<div style=cursor:pointer class='toggle {class}' data-box=0,{y},40,20><i data-box={knob},{y},16,16></i></div>"
        )
    };
    let page = fixture::page(&[switch(0, "on", 0), switch(30, "", 22), switch(60, "inactive", 2)].concat());
    let states: Vec<_> = page.controls().map(|node| (node.role(), node.checked())).collect();
    assert_eq!(states, [Checked::Yes, Checked::Yes, Checked::No].map(|state| (Role::Switch, Some(state))));
}

#[test]
fn cards_menus_and_the_items_of_a_sortable_list_are_controls() {
    check(
        "<div style=cursor:pointer><b>Acme</b><p>Software</p><button>Follow</button></div>
        <div role=menu tabindex=0 aria-expanded=false aria-label=Create><img src=/plus.png></div>
        <ul role=menu><li tabindex=0 aria-haspopup=true>New<li role=menuitem>Open</ul>
        <p onclick=0><span class=chip>Red</span> <span class='chip held'>Green</span> <span class=chip>Blue</span>",
        expect![[r#"
            clickable "Acme"
            button "Follow"
            button "Create"
            menuitem "New"
            menuitem "Open"
            clickable "Red"
            clickable "Green"
            clickable "Blue"
        "#]],
    );
}

#[test]
fn shapes_go_by_their_text_and_ports_and_wires_by_their_shapes() {
    let shape = |x: i32, text| {
        let port = |x, y| format!("<rect onclick=0 data-box={x},{y},10,10 />");
        let ports = [port(x - 5, 50), port(x + 95, 42), port(x + 95, 56)].concat();
        format!(
            "<g><rect onclick=0 data-box={x},40,100,30 /><text data-box={},45,60,20>{text}</text>{ports}</g>",
            x + 20
        )
    };
    check(
        &format!(
            "<svg id=flow onclick=0 data-box=0,0,600,400>{}{}<path onclick=0 data-box=140,47,160,8 /></svg>",
            shape(40, "Read"),
            shape(300, "Log")
        ),
        expect![[r#"
            canvas "flow"
            clickable "Read"
            clickable "Read left port"
            clickable "Read right port 1"
            clickable "Read right port 2"
            clickable "Log"
            clickable "Log left port"
            clickable "Log right port 1"
            clickable "Log right port 2"
            clickable "wire from Read to Log"
        "#]],
    );
}
