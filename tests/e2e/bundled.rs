//! The bundled extractors, on a small page for each kind of evidence.

use expect_test::{Expect, expect};
use serde_json::json;

use crate::support::Agent;

/// Stands for a paragraph of an article, followed by what tells it from the others.
const PROSE: &str = "The otters came back to the river this spring, and the people who count them were surprised";

async fn extract(agent: &Agent, what: &str) -> String {
    agent.call("extract", json!({ "what": what })).await
}

async fn check(agent: &Agent, what: &str, html: &str, expect: Expect) {
    agent.open(&html.replace("PROSE", PROSE)).await;
    expect.assert_eq(&extract(agent, what).await.replace(PROSE, "PROSE"));
}

#[tokio::test]
async fn a_price_is_labelled_by_what_stands_around_it() {
    let agent = Agent::new().await;
    let lines = r#"<html lang=en-US><p>Espresso ... $3.50</p><p>Call 555 0100. Plans from $9 a month.</p>
        <dl><dt>Delivery<dd>4,90 €</dl><div style="display:flex"><div>Total</div><div>£1,299.00</div></div>
        <p hidden>Secret $1</p><p>Kettle <s>$30</s> $25</p>"#;
    check(
        &agent,
        "prices",
        lines,
        expect![[r#"
        extractor: prices, 6 records
        label | price | amount | currency
        Espresso | $3.50 | 3.5 | USD
        Plans from | $9 a month | 9 | USD
        Delivery | 4,90 € | 4.9 | EUR
        Total | £1,299.00 | 1299 | GBP
        Kettle | $30 | 30 | USD | struck
        Kettle | $25 | 25 | USD"#]],
    )
    .await;
    let cards = r#"<section><h2>Starter</h2><p>For one person</p><p><b>$9</b>/month</p></section>
        <section><h2>Team</h2><p>For ten people</p><p>Was <del>$59</del></p><p><b>$49</b>/month</p></section>
        <ul><li><p>€12</p><a href=/1>Mug</a><li><p>€14</p><a href=/2>Jug</a><li><p>€16</p><a href=/3>Pot</a></ul>"#;
    check(
        &agent,
        "product prices",
        cards,
        expect![[r#"
        extractor: prices, 6 records
        label | price | amount | currency
        Starter | $9/month | 9 | $
        Team: Was | $59 | 59 | $ | struck
        Team | $49/month | 49 | $
        Mug | €12 | 12 | EUR
        Jug | €14 | 14 | EUR
        Pot | €16 | 16 | EUR"#]],
    )
    .await;
    let tables = r#"<table><tr><th>Plan<th>Monthly<th>Yearly<tr><td>Solo<td>£5<td>£50</table>
        <table><tr><th>Part<th>Count<th>Price (EUR)<tr><td>Bolt<td>12<td>0.40</table>"#;
    check(
        &agent,
        "prices",
        tables,
        expect![[r#"
        extractor: prices, 3 records
        label | price | amount | currency
        Solo: Monthly | £5 | 5 | GBP
        Solo: Yearly | £50 | 50 | GBP
        Bolt: Price (EUR) | 0.40 | 0.4 | EUR"#]],
    )
    .await;
    let pieces = r#"<p>Lamp <span>$</span><span>29</span><sup>99</sup></p><p>Vase 19<sup>€90</sup></p>
        <h2>Rug</h2><div style="display:flex"><div>£</div><div>1,200</div><div>.50</div></div>"#;
    check(
        &agent,
        "prices",
        pieces,
        expect![[r#"
        extractor: prices, 3 records
        label | price | amount | currency
        Lamp | $29.99 | 29.99 | $
        Vase | 19€90 | 19.9 | EUR
        Rug | £1,200.50 | 1200.5 | GBP"#]],
    )
    .await;
}

#[tokio::test]
async fn a_product_is_read_from_declared_data() {
    let agent = Agent::new().await;
    let json_ld = r#"<script type=application/ld+json>{"@graph": [
        {"@type": "Product", "name": "Milk jug", "offers": {"price": 5}},
        {"@type": "Product", "name": "Oak &amp; steel table", "sku": "T-100", "offers": [
            {"price": "1299.50", "priceCurrency": "CAD", "availability": "https://schema.org/OutOfStock"}]}]}
        </script><h1>Oak & steel table</h1>"#;
    check(
        &agent,
        "product",
        json_ld,
        expect![[r#"
        extractor: product
        name = Oak & steel table
        price = 1299.5
        currency = CAD
        sku = T-100
        availability = OutOfStock"#]],
    )
    .await;
    let microdata = r#"<div itemscope itemtype=https://schema.org/Product><h1 itemprop=name>Kanne</h1>
        <meta itemprop=sku content=K-7><p itemprop=offers itemscope><span itemprop=price>19,90 €</span>
        <link itemprop=availability href=https://schema.org/PreOrder></div>"#;
    check(
        &agent,
        "product",
        microdata,
        expect![[r#"
        extractor: product
        name = Kanne
        price = 19.9
        currency = EUR
        sku = K-7
        availability = PreOrder"#]],
    )
    .await;
    let stale = r#"<meta property=product:price:amount content=80><meta property=product:price:currency content=USD>
        <link rel=canonical href=https://shop.test/p/kettle-4815162><h1>Kettle</h1><p><s>$80.00</s> $64.00</p>"#;
    check(
        &agent,
        "product",
        stale,
        expect![[r#"
        extractor: product
        name = Kettle
        price = 64
        currency = USD
        sku = 4815162
        availability = InStock"#]],
    )
    .await;
}

#[tokio::test]
async fn a_product_is_read_from_layout() {
    let agent = Agent::new().await;
    let plain = r#"<title>Trail shoe | Acme</title><h1>Acme</h1><p>Free delivery over £50</p><h2>Trail shoe</h2>
        <p>RRP: £120.00</p><p>£89.99</p><p>Save £30.01</p><p>or 3 payments of £30</p><p>Item no. 88-1042</p>
        <p>Size 9: sold out</p><button>Add to basket</button>"#;
    check(
        &agent,
        "product",
        plain,
        expect![[r#"
        extractor: product
        name = Trail shoe
        price = 89.99
        currency = GBP
        sku = 88-1042
        availability = InStock"#]],
    )
    .await;
    let sold_out = r#"<h1>Trail shoe</h1><p>Out of stock</p><button disabled>Add to cart</button>
        <div class=related><h2>Others bought</h2><p class=price>£5.00</p><p>In stock</p></div>"#;
    check(
        &agent,
        "product",
        sold_out,
        expect![[r#"
        extractor: product
        name = Trail shoe
        availability = OutOfStock"#]],
    )
    .await;
    let list = r#"<h1>Shoes</h1><ul><li><a href=/1>Road</a> <p class=price>£70</p><li><a href=/2>Trail</a>
        <p class=price>£80</p><li><a href=/3>Track</a> <p class=price>£90</p></ul>"#;
    check(
        &agent,
        "product",
        list,
        expect![[
            r#"error: extractor product failed: no single product was found here; for a list, extract items or prices"#
        ]],
    )
    .await;
}

#[tokio::test]
async fn an_article_is_parted_from_its_surroundings() {
    let agent = Agent::new().await;
    let interrupted = r#"<title>Otters return | Gazette</title><nav><a href=/>Home</a></nav><h1>Otters return</h1>
        <p>By Ada Byron | 3 May 2021</p><div><p>PROSE, one.</p><figure><figcaption>PROSE, caption.</figcaption></figure>
        <p>Advertisement</p><h2>Counting</h2><p>PROSE, two.</p><p>Read more: <a href=/b>Beavers</a></p>
        <p style="color:white">PROSE, unseen.</p><table><tr><td>2020<td>4<tr><td>2021<td>9</table><p>PROSE, three.</p>
        <p>Liked this? <a href=/n>Sign up</a> for more of the same every week.</p></div>
        <div id=comments><p>PROSE.</p><p>PROSE.</p><p>PROSE.</p><p>PROSE.</p><p>PROSE.</p></div>"#;
    check(
        &agent,
        "article",
        interrupted,
        expect![[r#"
        extractor: article
        title = Otters return
        author = Ada Byron
        date = 2021-05-03
        text:
        PROSE, one.

        Counting

        PROSE, two.

        2020 | 4
        2021 | 9

        PROSE, three."#]],
    )
    .await;
    let split = r##"<script type=application/ld+json>[{"@id": "#ada", "name": "Ada Byron"}, {"@type": "NewsArticle",
        "author": [{"@id": "#ada"}, "Grace Murray"], "datePublished": "2021-05-03T09:00Z"}]</script>
        <article><h1>Otters return</h1><div class=part><p>PROSE, one.</p><p>PROSE, two.</p></div>
        <aside><p>PROSE, aside.</p></aside><div class=part><p>PROSE, three.</p></div></article>
        <article><h2>Beavers leave</h2><div class=part><p>PROSE, another.</p></div></article>"##;
    check(
        &agent,
        "article",
        split,
        expect![[r#"
        extractor: article
        title = Otters return
        author = Ada Byron, Grace Murray
        date = 2021-05-03
        text:
        PROSE, one.

        PROSE, two.

        PROSE, three."#]],
    )
    .await;
    check(
        &agent,
        "article",
        r#"<h1>Sign in</h1><label>Name <input></label><p>Forgot it?</p>"#,
        expect![[r#"error: extractor article failed: no article was found here; extract content reads any page"#]],
    )
    .await;
}

#[tokio::test]
async fn a_scope_chooses_among_products() {
    let agent = Agent::on("<h2>Mug</h2><p>€12</p><p>SKU: M-100</p><h2>Jug</h2><p>€14</p><p>SKU: J-200</p>").await;
    agent.call("scope", json!({ "region": "Jug" })).await;
    let product = extract(&agent, "product").await;
    assert!(["Jug", "14", "J-200"].iter().all(|fact| product.contains(fact)), "{product}");
    let prices = extract(&agent, "prices").await;
    assert!(prices.contains("€14") && !prices.contains("€12"), "{prices}");
}
