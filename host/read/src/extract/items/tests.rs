use std::sync::Arc;

use expect_test::{Expect, expect};
use kashsearch_page::evaluator::{Evaluator, NoBrowser};
use kashsearch_page::fixture;

use crate::extract::testing::reply;
use crate::extract::{Format, Request};

const MENU: &str = "<nav><ul><li><a href=/1>Home and garden</a><li><a href=/2>Toys and games</a>
    <li><a href=/3>Books and music</a><li><a href=/4>Sports and outdoors</a><li><a href=/5>Help</a></ul></nav>";

#[track_caller]
fn check(html: &str, expected: Expect) {
    expected.assert_eq(&reply(&format!("{MENU}{html}"), "items", Format::Text));
}

fn card(number: u32) -> String {
    let badge = if number == 2 { "<span class=stock>Sold out</span>" } else { "" };
    format!(
        "<div class='sku-{number} card'><h3><a href=/p/{number}>Hat {number}</a></h3>{badge}
        <p><span>$</span><span>{number}.50</span></p><p>Colour: red {number}</p><button>Add to cart</button></div>"
    )
}

#[test]
fn cards_outweigh_the_menu_and_the_rows_of_their_grid() {
    let rows = [[1, 2], [3, 4]].map(|row| format!("<div class=row>{}</div>", row.map(card).concat()));
    check(
        &rows.concat(),
        expect![[r#"
        extractor: items, 4 records
        title | price | Colour | url
        Hat 1(e0) | $1.50 | red 1 | /p/1
        Hat 2(e1) | $2.50 | red 2 | /p/2 | stock: Sold out
        Hat 3(e2) | $3.50 | red 3 | /p/3
        Hat 4(e3) | $4.50 | red 4 | /p/4"#]],
    );
}

#[test]
fn featured_cards_belong_to_the_list_and_an_advert_does_not() {
    let plain = |n| format!("<div class=card><h3>Hat {n}</h3><p>${n}</p></div>");
    let featured = |class, n| {
        format!("<article class='{class}'><span>Sale</span><h2>Hat {n}</h2><div><b>${n}</b></div></article>")
    };
    let cards = [featured("card hot", 1), plain(2), plain(3), featured("pick", 4), plain(5), plain(6), plain(7)];
    let wrapped: String = cards.iter().map(|card| format!("<li>{card}")).collect();
    let others = "<aside><h2>Free delivery</h2><p>Sign up today</p></aside><div class=pager><a href=/2>Next</a></div>";
    for list in [format!("<div><h2>Hats</h2>{}{others}</div>", cards.concat()), format!("<ul>{wrapped}</ul>")] {
        check(
            &list,
            expect![[r#"
            extractor: items, 7 records
            title | price
            Hat 1 | $1 | text: Sale
            Hat 2 | $2
            Hat 3 | $3
            Hat 4 | $4 | text: Sale
            Hat 5 | $5
            Hat 6 | $6
            Hat 7 | $7"#]],
        );
    }
}

#[test]
fn rows_of_a_table_go_by_its_columns() {
    check(
        "<table><tr><th>Name<th>Role<tr><td><a href=/ada>Ada</a><td>Admin<tr><td>Bo<td>Guest</table>",
        expect![[r#"
        extractor: items, 2 records
        Name | Role
        Ada(e0) | Admin | url: /ada
        Bo | Guest"#]],
    );
}

#[test]
fn headings_lead_records_that_have_no_wrapper() {
    check(
        "<div><h3>Cook</h3><p>Leeds</p><p>3 May 2026</p><h3>Clerk</h3><p>York</p><p>9 May 2026</p></div>",
        expect![[r#"
            extractor: items, 2 records
            title | text | date
            Cook | Leeds | 3 May 2026
            Clerk | York | 9 May 2026"#]],
    );
}

#[test]
fn a_last_page_with_one_card_continues_the_list() {
    let page = |cards: &[u32]| {
        Arc::new(fixture::page(&format!("{MENU}<main>{}</main>", cards.iter().map(|it| card(*it)).collect::<String>())))
    };
    let (first, last, evaluator) = (page(&[1, 3]), page(&[2]), Arc::new(NoBrowser) as Arc<dyn Evaluator>);
    let request = Request::new(&last, &evaluator, "items", None).continuing(&first, first.root().span());
    expect![[r#"[{"$node":24,"title":"Hat 2","price":"$2.50","Colour":"red 2","stock":"Sold out","url":"https://example.test/p/2","$row":22}]"#]].assert_eq(&super::items(&request).to_string());
}

#[test]
fn an_address_is_one_field_and_a_row_of_labels_no_record() {
    let office = |name, lines| format!("<tr><td><a href=/{name}>{name}</a><td>{lines}<br>555-010-2000");
    let offices = [
        office("North", "12 Elm St<br>Troy, NY 12180"),
        office("South", "9 Oak Road<br>Suite 4<br>Rome, GA 30161"),
        office("West", "1 Bay Drive<br>Napa, CA 94558"),
    ];
    check(
        &format!(
            "<table class=no-footer><tr><td>Office<td>Contact{}<tr><td colspan=2>Page 1</table>",
            offices.concat()
        ),
        expect![[r#"
        extractor: items, 3 records
        title | address | phone | url
        North(e0) | 12 Elm St, Troy, NY 12180 | 555-010-2000 | /North
        South(e1) | 9 Oak Road, Suite 4, Rome, GA 30161 | 555-010-2000 | /South
        West(e2) | 1 Bay Drive, Napa, CA 94558 | 555-010-2000 | /West"#]],
    );
}

#[test]
fn columns_take_the_words_of_the_page() {
    let issue = |n| {
        format!(
            "<li><h3>Bug {n}</h3><span class='text-muted milestone'>v1.{n}</span> <span class=issue__codeOwner>team {n}</span>
            <span title=Replies>{n}</span> <span class='px-2 fw-bold sc-bdVaJa'>note {n}</span>
            <time datetime=2026-03-0{n}>{n} days ago</time><p>Closed <time datetime=2026-04-0{n}>today</time> by Bo"
        )
    };
    check(
        &format!("<ul>{}</ul>", [1, 2].map(issue).concat()),
        expect![[r#"
        extractor: items, 2 records
        title | milestone | code owner | Replies | text | date | text 2 | date 2
        Bug 1 | v1.1 | team 1 | 1 | note 1 | 2026-03-01 | Closed today by Bo | 2026-04-01
        Bug 2 | v1.2 | team 2 | 2 | note 2 | 2026-03-02 | Closed today by Bo | 2026-04-02"#]],
    );
}
