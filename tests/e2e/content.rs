//! `extract content`, on a page of each shape within one site's furniture.

use serde_json::json;

use crate::support::{Agent, repeat};

const FURNITURE: [&str; 5] = ["Department", "cookies", "rights reserved", "Popular", "newsletter"];

/// `body` among menus, notices and a sidebar that no landmark marks.
fn dressed(title: &str, body: &str) -> String {
    let menu = repeat(12, |n| format!("<li><a href=/d{n}>Department {n}</a>"));
    let popular = repeat(4, |n| format!("<li><a href=/p{n}>Popular story number {n} of this week</a>"));
    format!(
        "<title>{title} | Riverside</title><div class=top><ul class=menu>{menu}</ul></div>
        <div class=cookie-notice><p>We use cookies to improve your visit. By going on, you accept our privacy policy.</div>
        <div style='display:flex'><div style='flex:3'><h1>{title}</h1>{body}</div>
        <div class=sidebar style='flex:1'><h3>Popular</h3><ul>{popular}</ul>
        <p>Subscribe to our newsletter, and get the best of the river in your inbox every week.</div></div>
        <div class=footer><ul>{menu}</ul><p>© 2026 Riverside. All rights reserved.</div>"
    )
}

async fn extract(agent: &Agent, what: &str) -> String {
    agent.call("extract", json!({ "what": what })).await
}

#[tokio::test]
async fn any_type_of_page_loses_its_furniture_and_keeps_the_rest() {
    let agent = Agent::new().await;
    let step = |n| {
        format!(
            "<h2>Step {n}</h2><p>The pump draws water through filter {n}, so rinse that with <code>flush {n}</code> before
            the season starts, as <a href=/care>the care guide</a> explains.<pre class=language-sh>pump stop\nflush {n}</pre>"
        )
    };
    let post = |n| {
        format!(
            "<div class=post><div class=user><a href=/u{n}>angler{n}</a></div><div class=message><p>I saw {n} otters below
            the weir last night, and my neighbour says that they have been there since spring.</div></div>"
        )
    };
    let card = |n| format!("<div class=card><h3><a href=/k{n}>Touring kayak model {n}</a></h3><p>${n}99.00</div>");
    let pages = [
        (
            "Cleaning the pump",
            repeat(6, step),
            "## Step 6\n\nThe pump draws water through filter 6, so rinse that with `flush 6`",
        ),
        ("Cleaning the pump", repeat(6, step), "[the care guide](/care) explains.\n\n```sh\npump stop\nflush 6\n```"),
        ("Otters at the weir?", repeat(12, post), "I saw 12 otters"),
        ("Kayaks", format!("<div class=grid>{}</div>", repeat(12, card)), "[Touring kayak model 12](/k12)\n\n$1299.00"),
    ];
    for (title, body, last) in pages {
        agent.open(&dressed(title, &body)).await;
        let content = extract(&agent, "content").await;
        assert!(
            content.starts_with(&format!("extractor: content\n# {title}\n")) && content.contains(last),
            "{content}"
        );
        assert!(!FURNITURE.iter().any(|words| content.contains(words)), "{content}");
    }
}

#[tokio::test]
async fn a_small_page_or_a_region_is_whole_but_for_its_landmarks() {
    let agent =
        Agent::on("<nav><a href=/>Home</a></nav><h1>Sent</h1><h2>Next</h2><p>Wait<footer>Riverside</footer>").await;
    assert_eq!(extract(&agent, "content").await, "extractor: content\n# Sent\n\n## Next\n\nWait");
    let region = agent.call("extract", json!({ "what": "content of Next", "format": "json" })).await;
    assert_eq!(region, "extractor: content\n{\"text\":\"## Next\\n\\nWait\"}");
}
