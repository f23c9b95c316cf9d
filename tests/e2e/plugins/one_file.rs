//! Plugins that are one JavaScript file.

use expect_test::expect;
use serde_json::json;

use crate::support::Agent;

const SHOP: &str = "<title>Shop</title><h1>Hats</h1><span class=price>$12.50</span>
    <button data-act=zx1 onclick=\"hit('bought')\">Buy</button>";

#[tokio::test]
async fn an_edit_counts_at_once_and_a_broken_one_names_its_line() {
    let agent = Agent::interpreting(|_, _| {}).await;
    agent.open(SHOP).await;
    let mut replies = Vec::new();
    for source in [
        "\u{feff}export default {\r\n  name: 'desk', extract: (page) => page.select('h1').map((h) => ({ title: h.text, $node: h })) }",
        "export default { name: 'desk', extract: async (page) => page.evaluate('document.title') }",
        "export default {\n  name: 'desk',\n  extract( }",
        "import pad from 'left-pad';\nexport default { name: 'desk' }",
        "export function extract() {}",
        "export default { name: 'desk', extrac() {} }",
        "export default { name: 'desk', actions: { go: { run() {} } } }",
        "export default { name: 'desk',\n  extract: (page) => page.select('h2')[0].text }",
    ] {
        agent.drop_in("desk.js", source.as_bytes());
        replies.push(agent.call("extract", json!({ "what": "desk" })).await);
    }
    expect![[r#"
        extractor: desk, 1 record
        title
        Hats(e1)
        note: plugin desk loaded: extractor

        extractor: desk, 1 paragraph
        Shop
        note: plugin desk reloaded

        extractor: desk, 1 paragraph
        Shop
        note: plugin "HOME/plugins/desk.js" failed to load, so its previous version keeps running: line 3: SyntaxError: missing formal parameter

        extractor: desk, 1 paragraph
        Shop
        note: plugin "HOME/plugins/desk.js" failed to load, so its previous version keeps running: ReferenceError: cannot import 'left-pad': a one-file plugin imports only 'kashsearch'; with a plugin.toml, `plugin build` bundles others

        extractor: desk, 1 paragraph
        Shop
        note: plugin "HOME/plugins/desk.js" failed to load, so its previous version keeps running: it must `export default { name, ... }`

        extractor: desk, 1 paragraph
        Shop
        note: plugin "HOME/plugins/desk.js" failed to load, so its previous version keeps running: its manifest is wrong: unknown key `extrac`; there are name, description, version, sites and settings, keywords for an extractor, before or after for a stage, and description, params and access for each of actions

        extractor: desk, 1 paragraph
        Shop
        note: plugin "HOME/plugins/desk.js" failed to load, so its previous version keeps running: its manifest is wrong: a plugin with actions needs `sites`, such as ["example.com"]

        error: extractor desk failed: line 2: TypeError: cannot read property 'text' of undefined"#]].assert_eq(&replies.join("\n\n"));
}

#[tokio::test]
async fn a_plugin_keeps_to_its_sites_takes_settings_and_may_decline() {
    let agent = Agent::interpreting(|_, _| {}).await;
    let plugin = "export default {
        name: 'desk', sites: ['{{site}}/desk'], settings: { site: 'desk.invalid', most: 1 }, keywords: ['heading'], after: 'exact',
        extract: (page, { settings }) => (page.select('[data-act]').length ? settings : null),
        resolve: (page, { target }) => page.select(`[data-act=\"${target}\"]`).map((node) => ({ node, confidence: 1 })),
    }";
    agent.drop_in("desk.js", plugin.as_bytes());
    agent.drop_in("desk.settings.toml", format!("site = '{}'", agent.site.url("/")).as_bytes());
    agent.site.page("/desk/shop", SHOP).page("/desk/empty", "<h1>Empty</h1>").page("/shop", SHOP);
    let mut replies = Vec::new();
    for (path, what) in
        [("/desk/shop", "headings"), ("/desk/empty", "headings"), ("/shop", "headings"), ("/shop", "desk")]
    {
        agent.navigate(path).await;
        replies.push(agent.call("extract", json!({ "what": what })).await);
    }
    assert!(agent.act("click zx1").await.starts_with("error: nothing matches"));
    agent.navigate("/desk/shop").await;
    replies.push(agent.act("click zx1").await);
    agent.drop_in("desk.settings.toml", b"most = 'many'");
    replies.push(agent.call("diff", json!({})).await);
    expect![[r#"
        extractor: desk
        site = http://127.0.0.1/
        most = 1

        extractor: headings, 1 record
        level | text
        1 | Empty

        extractor: headings, 1 record
        level | text
        1 | Hats

        extractor: desk, 0 records
        note: the plugin desk is only for http://127.0.0.1/desk

        done: click Buy(e3) (desk 1.00)
        no change

        note: plugin "HOME/plugins/desk.js" failed to load, so its previous version keeps running: the setting "most" must be a number
        no change"#]].assert_eq(&replies.join("\n\n"));
    assert_eq!(agent.site.hits(), ["bought"]);
}
