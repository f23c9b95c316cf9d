//! PDFs as pages. One agent reads them all, since compiling the parser takes seconds.

use expect_test::expect;
use serde_json::json;

use crate::support::{Agent, Route};

/// Each filter makes 64 times as much of the first two bytes. The rest ends each filter's input.
const BOMB: (&str, &str) = ("/Filter[/AHx/RL/RL/RL/RL/RL]", "8181 06040200 8080808080>");
const PICTURE: (&str, &str) = ("", "600 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI");

/// A file whose pages are streams, each with the entries of its dictionary.
fn pdf(pages: &[(&str, &str)], trailer: &str) -> Route {
    let kids = String::from_iter((0..pages.len()).map(|index| format!("{} 0 R ", 3 + 2 * index)));
    let mut objects =
        vec!["<</Type/Catalog/Pages 2 0 R>>".into(), format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len())];
    for (entries, stream) in pages {
        let (font, contents) = ("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", objects.len() + 2);
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F {font}>>>>/Contents {contents} 0 R>>"
        ));
        objects.push(format!("<</Length {}{entries}>>\nstream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut table) = (String::from("%PDF-1.4\n"), String::from("0000000000 65535 f \n"));
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    file +=
        &format!("xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{start}\n%%EOF\n");
    Route::text(200, &file).header("content-type", "application/pdf")
}

fn below_title(reply: String) -> String {
    reply.lines().skip(2).flat_map(|line| [line, "\n"]).collect()
}

#[tokio::test]
async fn a_pdf_is_saved_and_read_like_a_page() {
    let agent = Agent::new().await;
    let first = "BT /F 20 Tf 72 700 Td (Terms) Tj /F 10 Tf 0 -30 Td (<b>Deposit</b>: 250 euros a bike) Tj ET";
    let second = "BT /F 10 Tf 72 700 Td (Bike) Tj 90 0 Td (Price) Tj -90 -14 Td (Tourer) Tj 90 0 Td ($18) Tj \
        3 Tr 0 -90 Td (Unseen) Tj ET";
    agent.site.route("/other.pdf", pdf(&[PICTURE], ""));
    // In a debug build the parser can take longer to compile than a navigation waits.
    while agent.navigate("/other.pdf").await.contains("still compiling") {}
    let mut reasons = below_title(agent.navigate("/other.pdf").await);
    let terms = pdf(&[("", first), ("", second), PICTURE], "");
    agent.site.route("/terms.pdf", terms.clone());
    agent.site.route("/export", terms.header("content-disposition", "attachment; filename=\"a bill.pdf\""));
    agent
        .open("<a href=/terms.pdf>Terms</a> <a href=/export>Export</a> <a href=/terms.pdf target=_blank>Aside</a>")
        .await;
    let replies = [
        agent.act("click Terms").await,
        agent.call("query", json!({ "question": "what is the price of Tourer?" })).await,
        agent.call("find", json!({ "keyword": "tourer" })).await.lines().take(1).collect(),
        agent.call("extract", json!({ "what": "text of Page 2" })).await,
        agent.call("back", json!({})).await.lines().take(1).collect(),
        agent.act("click Export").await,
        agent.act("click Aside").await.lines().take(4).collect::<Vec<_>>().join("\n"),
        agent.navigate("/export").await.lines().take(3).collect::<Vec<_>>().join("\n"),
    ];
    expect![[r#"
        done: click Terms(e0)
        download: HOME/downloads/terms.pdf
        terms.pdf: http://127.0.0.1/terms.pdf
        [h2: Page 1]
        [h3: Terms]
        <b>Deposit</b>: 250 euros a bike
        [h2: Page 2]
        Bike | Price
        Tourer | $18
        [h2: Page 3]
        (This page is a picture, as in a scan, and has no text.)

        $18

        1 of 1 on page 2

        extractor: text, 2 paragraphs
        ## Page 2

        | Bike | Price |
        |-|-|
        | Tourer | $18 |

        http://127.0.0.1/

        done: click Export(e4)
        download: HOME/downloads/a_bill.pdf
        no change

        done: click Aside(e5)
        tab 2 opened and is current
        download: HOME/downloads/terms-2.pdf
        terms.pdf: http://127.0.0.1/terms.pdf

        download: HOME/downloads/a_bill-2.pdf
        a bill.pdf: http://127.0.0.1/export
        [h2: Page 1]"#]]
    .assert_eq(&replies.join("\n\n"));
    assert!(std::fs::read(agent.home.path().join("downloads/terms.pdf")).unwrap().ends_with(b"%%EOF\n"));

    let key = "00".repeat(32);
    let lock = format!("/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>/ID[<00><00>]");
    let unreadable = [
        pdf(&[("", first)], &lock),
        Route::text(200, "%PDF-1.4").header("content-type", "application/pdf"),
        pdf(&[("/Filter/AHx", "x"), BOMB], ""),
    ];
    for file in unreadable {
        agent.site.route("/other.pdf", file);
        reasons += &below_title(agent.navigate("/other.pdf").await);
    }
    expect![[r#"
        This PDF has no text: its pages are pictures, as in a scan.
        This PDF cannot be read: it is locked with a password.
        This PDF cannot be read: it is damaged, or no PDF at all.
        Only 1 of the 2 pages of this PDF were read: the parser stopped, since it needs over 128 MiB of memory.
        [h2: Page 1]
        (This page is damaged.)
    "#]]
    .assert_eq(&reasons);
}
