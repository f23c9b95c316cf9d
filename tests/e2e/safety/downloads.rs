//! Which downloads are kept, and under which names.

use std::fs;

use expect_test::expect;

use super::{assert_has, eventually};
use crate::support::{Agent, Route};

const SAVE: &str = "<script>
    async function save(names, text = 'x') {
      for (const download of names) {
        Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob([text])), download }).click();
        await new Promise((done) => setTimeout(done, names.length > 1 ? 120 : 0));
      }
      hit('tried');
    }
    const programs = (count) => Array.from({ length: count }, (_, n) => `setup${n}.exe`)</script>";

fn saved(agent: &Agent) -> Vec<String> {
    let files = fs::read_dir(agent.home.path().join("downloads")).into_iter().flatten();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

/// What the replies say from `first` on, until a download that is asked for afterwards has ended.
async fn replies_until_quiet(agent: &Agent, first: String) -> String {
    eventually("the page has tried", || !agent.site.hits().is_empty()).await;
    agent.site.route("/last", Route::text(200, "x").header("content-disposition", "attachment; filename=last.txt"));
    let replies = first + &agent.navigate("/last").await;
    eventually("every download has ended", || saved(agent).iter().all(|name| name.len() < 30)).await;
    replies
}

#[tokio::test]
async fn a_page_saves_nothing_by_itself() {
    let agent = Agent::new().await;
    let replies =
        replies_until_quiet(&agent, agent.open(&format!("{SAVE}<script>save(programs(5))</script>")).await).await;
    assert_has(&replies, "note: the download of \"setup0.exe\", and any after it, was refused: no action asked for it");
    assert_eq!(saved(&agent), ["last.txt"]);
}

#[tokio::test]
async fn a_click_saves_a_limited_number() {
    let agent = Agent::on(&format!("{SAVE}<button onclick='save(programs(14))'>All</button>")).await;
    let replies = replies_until_quiet(&agent, agent.act("click All").await).await;
    assert_has(&replies, "was refused: one action starts at most 10");
    assert_eq!(saved(&agent).iter().filter(|name| name.ends_with(".exe")).count(), 10);
}

#[tokio::test]
async fn the_page_that_a_link_leads_to_may_start_its_download() {
    let agent = Agent::on("<a href=/thanks>Get it</a>").await;
    agent.site.page("/thanks", &format!("{SAVE}<script>save(programs(3))</script>"));
    replies_until_quiet(&agent, agent.act("click Get it").await).await;
    assert_eq!(Vec::from_iter(saved(&agent).into_iter().filter(|name| name != "last.txt")), ["setup0.exe"]);
}

#[tokio::test]
async fn a_download_over_the_limit_is_not_kept() {
    let agent = Agent::configured(|config, _| config.download_limit = Some(1)).await;
    agent.open(&format!("{SAVE}<button onclick=\"save(['big.bin'], 'x'.repeat(3 << 20))\">Big</button>")).await;
    let replies = replies_until_quiet(&agent, agent.act("click Big").await).await;
    assert_has(&replies, "the download of \"big.bin\" was refused: it is over --download-limit, 1 MiB");
    assert_eq!(saved(&agent), ["last.txt"]);
}

#[tokio::test]
async fn a_files_name_holds_no_secret() {
    let agent = Agent::configured(|config, _| config.secrets.insert("USER", "ada/lovelace@example.test")).await;
    let form = "<label>Email <input id=email></label><button onclick=\"save([email.value + '.csv'])\">Export</button>";
    agent.open(&format!("{SAVE}{form}")).await;
    let reply = agent.act("fill Email with {{USER}}, click Export").await;
    assert!(!reply.contains("lovelace"), "{reply}");
    expect![[r#"["__secret_USER__.csv"]"#]].assert_eq(&format!("{:?}", saved(&agent)));
}
