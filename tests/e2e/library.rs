//! The library's own methods. The example with native extensions brings its test along.

#[expect(dead_code, reason = "its `main` is for people")]
#[path = "../../host/kashsearch/examples/native.rs"]
mod native;

use kashsearch::{Engine, Error};
use serde_json::Value;

use crate::support::{Site, form, repeat};

#[tokio::test]
async fn a_program_gets_typed_results() {
    let (site, home) = (Site::start().await, tempfile::tempdir().unwrap());
    let links = repeat(900, |n| format!("<a href=/{n}>Chapter {n}</a> "));
    site.page("/", &format!("<title>Book</title>{}{links}", form("<input name=k aria-label=Key>")));
    let engine = Engine::builder().home(home.path()).secret("KEY", "open-sesame").build();

    assert!(engine.navigate(&site.url("/")).await.unwrap().view.is_some());
    let outcome = engine.act_with("fill Key with {{a}} {{KEY}}, click Send", &[("a", "x=1, click")]).await.unwrap();
    assert_eq!((outcome.done[1].verb, site.hits()), ("click", vec!["k=x=1, click open-sesame".into()]));
    assert!(!outcome.to_string().contains("sesame"));
    assert_eq!(engine.query("title").await.unwrap(), "Book");
    assert!(!engine.assert("title is Film").await.unwrap().holds);
    assert_eq!(engine.extract::<Vec<Value>>("links").await.unwrap().len(), 900);
    assert!(matches!(engine.extract::<u8>("links").await, Err(Error::Shape(_))));
    assert_eq!(engine.act("click Absent").await.unwrap_err().kind(), "not_found");
}
