use expect_test::{Expect, expect};
use kashsearch_page::fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag};

fn markdown(html: &str) -> String {
    let page = fixture::page(html);
    super::write(&page, page.root().span(), |_| true)
}

#[track_caller]
fn check(html: &str, expected: Expect) {
    expected.assert_eq(&markdown(html));
}

#[test]
fn a_line_keeps_its_links_emphasis_and_code() {
    check(
        "<h2><b>Queues</b> <a href=#queues>¶</a></h2>
        <p>Use a <code>Deque</code>, <em>not</em> a <a href='/wiki/List_(type)'><code>List</code> type</a>!<br>
        It is <b>fast<i>er</i></b> and <s>$9</s> free. <b>Note:</b>type <kbd>`</kbd>.</p>
        <a href=/card><h3>Card</h3><p>Its text</p></a>",
        expect![[r#"
            ## Queues ¶

            Use a `Deque`, *not* a [`List` type](https://example.test/wiki/List_%28type%29)!
            It is **fast**er and ~~$9~~ free. Note:type `` ` ``.

            ### [Card](https://example.test/card)

            Its text"#]],
    );
}

#[test]
fn blocks_nest_in_lists_and_quotations() {
    check(
        "<ol start=9><li>One<ul><li>Inner</ul><li><p>Two<pre><code class='hljs language-rust'>a {\n\n    b\n}</code></pre>
        <p>After</ol><blockquote><p>Said<p>Again<ul><li>Listed</ul></blockquote>
        <div class=highlight-python><div><pre>```\nx</pre></div></div>",
        expect![[r#"
            9. One
               - Inner
            10. Two

                ```rust
                a {

                    b
                }
                ```

                After

            > Said
            >
            > Again
            >
            > - Listed

            ````python
            ```
            x
            ````"#]],
    );
}

#[test]
fn a_table_keeps_the_markup_in_its_cells() {
    check(
        "<table><caption>Flags</caption><tr><th>Flag<th>Does<tr><td colspan=2>Common
        <tr><td><code>a|b</code><td>See <a href=/or>or</a></table>",
        expect![[r#"
            Flags

            | Flag | Does |
            |-|-|
            | Common |
            | `a\|b` | See [or](https://example.test/or) |"#]],
    );
}

#[test]
fn a_table_of_numbered_lines_is_a_listing() {
    let rows = ["if a:", "", "  b"].map(|line| format!("<tr><td>1<td><pre>{line}</pre>"));
    assert_eq!(markdown(&format!("<table>{}</table>", rows.concat())), "```\nif a:\n\n  b\n```");
}

#[test]
fn only_what_would_be_markup_is_escaped() {
    check(
        "<p>snake_case, a[0], 2 * 3, a < b, R&D, C:\\dir<p># 1<p>1. *x* [a](b) &lt;i>",
        expect![[r#"
        snake_case, a[0], 2 * 3, a < b, R&D, C:\dir

        \# 1

        1\. \*x\* [a\](b) \<i>"#]],
    );
}

#[test]
fn a_selection_keeps_its_structure() {
    let page = fixture::page("<ul><li>Ad<li>Kept</ul><table><tr><th>A<th>B<tr><td>Ad<td>Ad<tr><td>Kept<td>2</table>");
    let written = super::write(&page, page.root().span(), |node| node.raw_text() == Some("Kept"));
    assert_eq!(written, "- Kept\n\n| A | B |\n|-|-|\n| Kept | 2 |");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn a_parser_reads_back_the_words_of_the_page(
        runs in prop::collection::vec(("|b|i|code|a", r"[a1 *_`\\\[\]()<>&#;!.:|=+-]{1,6}"), 1..5),
    ) {
        let element = |(tag, text): &(String, String)| {
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            if tag.is_empty() { text } else { format!("<{tag} href=/to>{text}</{tag}>") }
        };
        let html = format!("<p>{}", String::from_iter(runs.iter().map(element)));
        let (written, mut read) = (markdown(&html), String::new());
        for event in Parser::new_ext(&written, Options::ENABLE_TABLES) {
            match event {
                Event::Text(text) | Event::Code(text) => read += &text,
                Event::Start(Tag::Link { dest_url, .. }) => prop_assert_eq!(&*dest_url, "https://example.test/to"),
                Event::Start(Tag::Paragraph | Tag::Strong | Tag::Emphasis) | Event::End(_) => {}
                other => prop_assert!(false, "{other:?} in {written}"),
            }
        }
        prop_assert_eq!(read, fixture::page(&html).root().text(), "{}", written);
    }
}
