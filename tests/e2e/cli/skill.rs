//! Runs every command of the skill, as `init` installs it.

use super::{Shell, transcript};

const SIGN_IN: &str = "<title>Desk</title><h1>Sign in</h1><form action=/claims onsubmit='hit(pass.value)'>\
    <label>Email <input></label><label>Password <input id=pass type=password></label><button>Sign in</button></form>";
const CLAIMS: &str = "<title>Claims</title><h1>Claims</h1><table><tr><th>Name<th>Amount<th>Status<th>Action\
    <tr><td>Ada<td>$30<td>Open<td><button>Approve</button><tr><td>Grace<td>$45<td>Open<td><button>Approve</button>\
    <tr><td>Linus<td>$9<td>Open<td><button>Approve</button></table>\
    <section><h2>Review</h2><label>Priority <select><option>Low<option>High</select></label>\
    <label><input type=checkbox> Notify</label><div contenteditable role=textbox aria-label=Note></div></section>\
    <section><h2>Policy</h2><p>Claims are paid within 30 days.</p></section>\
    <script>for (const row of document.querySelectorAll('tr:has(button)')) row.querySelector('button').onclick = \
    ({ target }) => { target.remove(); row.cells[2].textContent = 'Approved'; hit(row.cells[0].textContent) }</script>";

#[tokio::test]
async fn every_command_prints_what_the_skill_shows() {
    let shell = Shell::new().await;
    shell.site.page("/", SIGN_IN).page("/claims", CLAIMS);
    shell.ok("init").await;
    let skill = shell.read(".claude/skills/kashsearch/SKILL.md");
    transcript::check(&shell, &skill, &[("KASHSEARCH_SECRET_PASS", "open-sesame")]).await;
    assert_eq!(shell.site.hits(), ["open-sesame", "Ada", "Grace", "Linus"]);
}
