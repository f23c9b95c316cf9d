use expect_test::expect;
use kashsearch_page::fixture::page;
use serde_json::{Value, json};

use super::export;
use crate::{Descriptor, Recording};

/// The exported test without its helpers, or the error.
fn exported(mut file: Value) -> String {
    file["version"] = 2.into();
    match export(&Recording::parse(file.to_string().as_bytes()).unwrap(), "it's") {
        Ok(code) => code[..code.find("\n});").unwrap()].into(),
        Err(error) => error.to_string(),
    }
}

/// The statements that click each element of `html` with the attribute `x`.
fn clicks(html: &str) -> String {
    let page = page(html);
    let marked = page.nodes().filter(|node| node.attribute("x").is_some());
    let steps = Value::from_iter(marked.map(|node| json!({ "do": "click", "target": Descriptor::of(node) })));
    exported(json!({ "steps": steps })).split_once("=> {\n").unwrap().1.replace("  await", "await")
}

#[test]
fn parameters_are_constants_and_secrets_come_from_the_environment() {
    let field = json!({ "role": "textbox", "name": "Note" });
    let row = json!({ "words": "Delete in the {{who}} row", "role": "button", "name": "Delete “Ada”", "id": "ada", "row": ["Ada"], "markup": { "row": "tr" } });
    let code = exported(json!({
        "values": { "url": "https://a.test", "who": "Ada", "password": "hunter2" },
        "secrets": ["password"],
        "steps": [
            { "do": "navigate", "url": "{{url}}/`${evil}`" },
            { "do": "fill", "target": field, "text": "{{password}}" },
            { "do": "fill", "target": field, "text": "'); evil() \\\n" },
            { "do": "fill", "target": field, "text": "{{who}}", "values": { "who": "Bo" } },
            { "do": "click", "target": row },
            { "do": "assert", "condition": "{{who}} is not visible and title contains {{who}}" },
        ],
    }));
    expect![[r#"
        import { createHmac } from 'node:crypto';
        import { expect, test, type FrameLocator, type Locator, type Page } from '@playwright/test';

        const THE_URL = 'https://a.test';
        const WHO = 'Ada';

        test('it\'s', async ({ page }) => {
          await page.goto(`${THE_URL}/\`\${evil}\``);
          await page.getByRole('textbox', { name: 'Note', exact: true }).fill(secret('password'));
          await page.getByRole('textbox', { name: 'Note', exact: true }).fill('\'); evil() \\\n');
          await page.getByRole('textbox', { name: 'Note', exact: true }).fill('Bo');
          await page.locator('tr').filter({ has: showing(page, WHO) }).last().getByRole('button', { name: `Delete “${WHO}”`, exact: true }).click();
          await expect(shown(page, WHO).first()).not.toBeVisible();
          await expect(page).toHaveTitle(containing(WHO));"#]].assert_eq(&code);
}

#[test]
fn a_locator_is_narrowed_by_what_told_the_target_apart() {
    expect![[r#"
          await page.getByRole('link', { name: 'Help', exact: true }).first().click();
          await page.getByRole('button', { name: 'Edit', exact: true }).locator(under('Billing')).click();
          await page.locator('tr').filter({ has: showing(page, 'Ada') }).last().getByRole('button', { name: 'Delete', exact: true }).click();
          await page.getByRole('button').and(page.locator('[data-qa="bin"]')).click();
          await page.getByRole('spinbutton', { name: 'Age', exact: true }).click();
          await page.getByRole('textbox', { name: like('Email') }).click();"#]].assert_eq(&clicks(
        "<nav><a x href=/a>Help</a></nav><h2>Billing</h2><button x>Edit</button><h2>Shipping</h2><button>Edit</button>\
         <table><tr><td>Ada<td><button x>Delete</button><tr><td>Bo<td><button>Delete</button></table>\
         <button x data-qa=bin class=fa-trash></button><input x type=number aria-label=Age><a href=/a>Help</a>\
         <label>Email <input x required></label>",
    ));
}

#[test]
fn every_step_that_cannot_be_expressed_is_named() {
    let steps = json!([
        { "do": "dialog", "accept": true },
        { "do": "extract", "what": "prices" },
        { "do": "click", "target": "Edit next to Ada" },
        { "do": "click", "target": "\"Edit next to Ada\"" },
        { "do": "assert", "condition": "A visible or B visible" },
    ]);
    expect![[r#"
        cannot export step 1 accept dialog: no step before it opens the dialog
        step 2 extract "prices": Playwright has no extractors; only `extract text`, with no other argument, is exported
        step 3 click "Edit next to Ada": Playwright finds nothing by its position; if those words are one label, put them in quotes
        step 5 assert "A visible or B visible": Playwright has no assertion with `or`"#]].assert_eq(&exported(json!({ "steps": steps })).replace(" | ", "\n"));
}
