//! A value is given once, as it was meant, and the reply claims no more than was read back.

use crate::support::{Agent, filler};

const SECRET: &str = "ACC-99887766";

async fn with_secret(page: &str) -> Agent {
    let agent = Agent::configured(|config, _| config.secrets.insert("ACC", SECRET)).await;
    agent.open(page).await;
    agent
}

#[tokio::test]
async fn text_that_the_page_consumes_is_not_typed_again() {
    let agent = Agent::new().await;
    let page = |reaction: &str| {
        let consume = format!("if (this.value.length === 6) {{ tries++; {reaction}; this.value = '' }}");
        format!("<label>Code <input oninput=\"{consume}\"></label><p id=out></p><script>tries = 0</script>{}", filler())
    };
    for reaction in ["hit(this.value)", "out.append(this.value)"] {
        agent.open(&page(reaction)).await;
        let reply = agent.act("fill Code with 123456").await;
        assert!(
            reply.starts_with("done: ") && reply.contains("(the page took the text and emptied the field)"),
            "{reply}"
        );
        assert_eq!(agent.inject("tries").await, "1");
    }
    for complaint in ["out.append('Wrong code')", "out.append(this.value + ' is wrong'); this.ariaInvalid = true"] {
        agent.open(&page(complaint)).await;
        let reply = agent.act("fill Code with 123456").await;
        assert!(reply.starts_with("error: ") && reply.contains("did not take it"), "{reply}");
        assert_eq!(agent.inject("tries").await, "1");
    }
}

#[tokio::test]
async fn a_button_that_is_no_list_is_clicked_once() {
    let page = "<button onclick=\"hit('archive'); mail.firstChild.remove()\">Archive</button>
        <ul id=mail><li>First<li>Second<li>Third</ul>";
    let agent = Agent::on(page).await;
    let refusal = agent.act("select All from Archive").await;
    assert!(refusal.ends_with("closest: btn: Archive(e0) (shows no options; click it)"), "{refusal}");
    let reply = agent.act("select All from e0").await;
    assert!(reply.starts_with("error: btn: Archive(e0) opened no list"), "{reply}");
    assert_eq!(agent.site.hits(), ["archive"]);
}

#[tokio::test]
async fn a_list_that_was_open_without_a_sign_is_opened_again() {
    let page = "<button onclick='list.hidden = !list.hidden'>Sort ▾</button>
        <ul id=list onclick=hit(event.target.textContent)><li>Newest</li><li>Oldest</li></ul>";
    let agent = Agent::on(page).await;
    let reply = agent.act("select Oldest from Sort").await;
    assert_eq!(agent.site.hits(), ["Oldest"], "{reply}");
}

#[tokio::test]
async fn a_secret_is_typed_into_an_autocomplete_and_not_its_mask() {
    let page = format!(
        "<input id=field role=combobox aria-label=Account aria-controls=list><ul id=list role=listbox></ul><script>
        field.oninput = () => {{ hit(field.value); list.innerHTML = '<li role=option>{SECRET}' }};
        list.onclick = () => {{ hit('picked'); list.innerHTML = '' }}</script>"
    );
    let agent = with_secret(&page).await;
    let reply = agent.act("select {{ACC}} from Account").await;
    assert_eq!(agent.site.hits(), [SECRET, "picked"], "{reply}");
}

#[tokio::test]
async fn a_secret_that_is_cut_short_is_still_hidden() {
    let agent = with_secret(&format!("<a id=link href='/{}{SECRET}'>Account</a>", "x".repeat(1968))).await;
    let element = format!("[Object.assign(document.createElement('p'), {{ id: 'x'.repeat(284) + '{SECRET}' }})]");
    assert!(agent.inject(&element).await.ends_with("{{secret ACC}}…\"]"));
    let links = agent.engine.extract::<serde_json::Value>("links").await.unwrap().to_string();
    assert!(links.contains("{{secret ACC}}…") && !links.contains("ACC-"), "{links}");
}

#[tokio::test]
async fn a_slider_that_cannot_be_read_back_is_not_said_to_be_set() {
    let page = "<div role=slider tabindex=0 aria-label=Volume aria-valuenow=10 style=height:20px
        onkeydown=\"this.removeAttribute('aria-valuenow')\"></div>";
    let reply = Agent::on(page).await.act("set Volume to 80").await;
    assert!(reply.starts_with("error: slider: Volume(e0) was moved and then could not be read"), "{reply}");
}

#[tokio::test]
async fn a_clock_is_not_taken_for_scrolling() {
    let page = "<p>Short</p><p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 30)</script>";
    let agent = Agent::on(page).await;
    assert!(agent.act("scroll down").await.starts_with("done: scroll (nothing scrolls that way)"));
    agent
        .open("<p id=strip style=position:relative>Short</p><script>onwheel = () => strip.style.top = '50px'</script>")
        .await;
    assert!(agent.act("scroll down").await.starts_with("done: scroll (by the wheel)"));
}
