use super::TextWriter;
use super::flow::Flow;
use crate::fixture;

/// Checks the marked text of each piece of HTML.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(fixture::page(html).root().marked_text(), *expected, "{html}");
    }
}

#[test]
fn raised_and_lowered_text_is_marked_where_it_would_run_on() {
    check(&[
        ("$24<sup>95</sup>", "$24^95"),
        ("<sup>$</sup>24 <sup>95</sup> each", "$24^95 each"),
        ("$24.<sup>95</sup> or $9<sup>.50</sup>", "$24.95 or $9.50"),
        ("4 × 10<span style='vertical-align: super'>−6</span> m<sup>2</sup>", "4 × 10^−6 m^2"),
        ("2<sup><i>n</i>+1</sup> and x<sup>2</sup>y", "2^(n+1) and x^2 y"),
        ("in 2019.<sup><a href=#n>12</a></sup> Then", "in 2019.^12 Then"),
        ("1<sup>st</sup> Acme<sup>®</sup> fact<sup>[3]</sup> <sup>14</sup>C", "1st Acme® fact[3] 14C"),
        ("3<sup>1</sup>/<sub>2</sub> cups", "3 1/2 cups"),
        ("H<sub>2</sub>O, x<sub>i</sub>, 101<sub>2</sub>, log<sub>2</sub>8", "H2O, x_i, 101_2, log2 8"),
    ]);
}

#[test]
fn struck_text_is_marked_and_apart_from_what_replaces_it() {
    check(&[
        ("within <del>30</del><ins>14</ins> days", "within ~~30~~ 14 days"),
        ("<s><b>$</b>140</s><span>$95</span>", "~~$140~~ $95"),
        ("<ins>92</ins><del>29</del> euros", "92~~29~~ euros"),
        ("<p style='text-decoration: line-through'>Buy <b>oat</b> milk </p>Done", "~~Buy oat milk~~ Done"),
        ("colo<del>u</del>r, <strike>gone</strike>.", "colo~~u~~r, ~~gone~~."),
        ("<span role=deletion>old</span><s> </s>", "~~old~~"),
    ]);
}

#[test]
fn a_label_has_its_words_without_the_marks() {
    let page = fixture::page("<button><s>Buy milk</s></button><a href=/>Fee <ins>92</ins><del>29</del></a>");
    let names: Vec<_> = page.controls().map(|control| (control.name(), control.marked_name())).collect();
    assert_eq!(names, [("Buy milk", "~~Buy milk~~"), ("Fee 92 29", "Fee 92~~29~~")]);
    assert_eq!(page.root().text(), "Buy milk Fee 92 29");
}

#[test]
fn a_formula_is_written_as_it_would_be_typed() {
    let roots = "<math><mi>x</mi><mo>=</mo><mfrac>
        <mrow><mo>−</mo><mi>b</mi><mo>±</mo><msqrt><msup><mi>b</mi><mn>2</mn></msup><mo>−</mo><mn>4</mn><mi>a</mi><mi>c</mi></msqrt></mrow>
        <mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>";
    let matrix = "<math><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr>
        <mtr><mtd><mn>3</mn></mtd><mtd><mn>4</mn></mtd></mtr></mtable></math>";
    let sum = "<math><munderover><mo>∑</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mi>n</mi></munderover>
        <msub><mi>x</mi><mi>i</mi></msub></math>";
    check(&[
        (roots, "x=(−b±√(b^2−4ac))/(2a)"),
        (matrix, "[1, 2; 3, 4]"),
        (sum, "∑_(i=1)^n x_i"),
        ("<math><mn>2</mn><mfrac><mn>3</mn><mn>8</mn></mfrac></math> in", "2 3/8 in"),
        ("<math><mroot><mn>27</mn><mn>3</mn></mroot></math>", "27^(1/3)"),
        ("<math><mi>sin</mi><msup><mi>f</mi><mo>′</mo></msup></math>", "sin f′"),
        ("<math><semantics><mi>y</mi><annotation>\\gamma</annotation></semantics></math>", "y"),
    ]);
}

#[test]
fn hidden_mathml_stands_in_for_its_drawing() {
    let source = "<math><mfrac><mn>3</mn><mn>8</mn></mfrac></math>";
    for drawing in ["<span aria-hidden=true><div>8</div><div>3</div></span>", "<img aria-hidden=true alt=frac>"] {
        let page = fixture::page(&format!("<div>Gap <span><span hidden>{source}</span>{drawing}</span> wide</div>"));
        assert_eq!(Flow::visible(&page, page.root().span()).text(), "Gap 3/8 wide");
        assert_eq!(page.outline().iter().map(|item| &item.text).collect::<Vec<_>>(), ["Gap 3/8 wide"]);
    }
}

#[test]
fn ruby_readings_stay_out_of_the_words() {
    check(&[("<ruby>図<rt>と</rt>書<rp>(</rp><rt>しょ</rt><rp>)</rp>館<rt>かん</rt></ruby>は", "図書館は")]);
}

#[test]
fn code_keeps_its_lines_and_indentation() {
    for html in [
        "<pre>\nif a:\n    <b>b</b>  = 1\n\nc\n</pre>",
        "<pre><div>if a: </div><div>    <b>b</b>  = 1\n\n</div><div>c</div></pre>",
        "<pre>if a:<br>    b  = 1\n\nc</pre>",
    ] {
        let page = fixture::page(html);
        let mut writer = TextWriter::verbatim(page.root());
        page.nodes().for_each(|node| _ = writer.push(node));
        assert_eq!(writer.finish(), "if a:\n    b  = 1\n\nc", "{html}");
    }
}

#[test]
fn a_search_passes_over_marks_but_never_joins_digits() {
    let page = fixture::page("<ol start=4><li>Was <s>very old</s> in m<sup>2</sup>: 10<sup>6</sup></ol>");
    let flow = Flow::visible(&page, page.root().span());
    let found = |words: &'static str| {
        let ranges = flow.search(|text| Vec::from_iter(text.match_indices(words).map(|(at, _)| at..at + words.len())));
        ranges.into_iter().map(|range| &flow.text()[range]).collect::<Vec<_>>()
    };
    assert_eq!(
        [found("4. Was very"), found("old in m2"), found("m^2")],
        [["4. Was ~~very"], ["old~~ in m^2"], ["m^2"]]
    );
    assert_eq!((found("old").len(), found("106").len()), (1, 0));
    assert_eq!(flow.lines().next().unwrap().text, "Was ~~very old~~ in m^2: 10^6");
}

#[test]
fn a_line_is_given_by_its_first_text() {
    let page = fixture::page("<p>Due in <del>30</del><ins>14</ins> days<br><b>Next</b> line</p>End");
    let lines: Vec<_> = page.nodes().filter_map(|node| node.line_text()).collect();
    assert_eq!(lines, ["Due in ~~30~~ 14 days", "Next line", "End"]);
}
