//! Drives a page, and reads typed data from it: `cargo run --example shop`. Add `-- --headed` to watch.
#![expect(clippy::print_stdout, reason = "an example shows its results")]

use kashsearch::{Engine, Error};
use serde::Deserialize;

const SHOP: &str = "data:text/html,<title>Shop</title><label>Item <input id=item></label>\
    <button onclick=\"cart.insertRow().innerHTML = `<td>${item.value}<td>1`\">Add</button>\
    <table id=cart><tr><th>Item<th>Quantity<tr><td>Kettle<td>2</table>";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Line {
    item: String,
    quantity: String,
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let engine = Engine::builder().headless(!std::env::args().any(|flag| flag == "--headed")).build();
    println!("{}", engine.navigate(SHOP).await?);
    println!("{}", engine.act_with("fill Item with {{item}}, click Add", &[("item", "Teapot, blue")]).await?);

    for Line { item, quantity } in engine.extract::<Vec<Line>>("tables").await? {
        println!("{quantity} x {item}");
    }
    // A refusal is a value, with a kind to match on.
    if let Err(error) = engine.act("click Checkout").await {
        println!("{}: {error}", error.kind());
    }
    engine.close().await;
    Ok(())
}
