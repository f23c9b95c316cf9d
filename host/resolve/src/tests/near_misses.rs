//! On generated pages, a label always reaches its element, and a near miss of one that is absent presses nothing.

use kashsearch_language::action::Purpose;
use kashsearch_language::target::Target;
use kashsearch_page::fixture::page;
use kashsearch_page::refs::{Label, Refs};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::outcome;
use crate::{Focus, element};

/// The words of a script, what stands between them, and letters that none of the words has.
#[derive(Debug, Clone, Copy)]
struct Script(&'static str, &'static str, &'static str);

const SCRIPTS: [Script; 8] = [
    Script("Close Cancel Export Resend account invoice draft public report members", " ", "qz"),
    Script("Konto Rechnung löschen Entwurf Mitglied senden", " ", "qx"),
    Script("Удалить счёт заказ черновик отправить профиль", " ", "щэ"),
    Script("Διαγραφή λογαριασμού αποστολή πρόχειρο", " ", "ψξ"),
    Script("حذف الحساب إرسال الفاتورة مسودة", " ", "ظغ"),
    Script("खाता हटाएं भेजें चालान मसौदा", " ", "झठ"),
    Script("删除 账户 取消 订单 发送 草稿", "", "鑫淼"),
    Script("계정 삭제 주문 취소 보내기", " ", "뷁쀍"),
];

#[derive(Debug, Clone, Copy)]
enum Miss {
    WordDropped,
    WordAdded,
    LetterChanged,
    OtherNumber,
}

/// A label's words, with a number after them if it has one.
type Words = Vec<String>;

fn labels() -> impl Strategy<Value = (Script, Vec<Words>)> {
    select(&SCRIPTS[..]).prop_flat_map(|script| {
        let words = proptest::sample::subsequence(script.0.split(' ').map(String::from).collect::<Vec<_>>(), 1..=2)
            .prop_shuffle();
        let label = (words, proptest::option::of(1..3000u32)).prop_map(|(mut words, number)| {
            words.extend(number.map(|number| number.to_string()));
            words
        });
        (Just(script), proptest::collection::btree_set(label, 2..6).prop_map(Vec::from_iter))
    })
}

/// A label that is close to `words` and says something else. None if they have nothing to change in that way.
fn near_miss(words: &Words, miss: Miss, Script(vocabulary, _, strange): Script, pick: Index) -> Option<Words> {
    let (mut words, at) = (words.clone(), pick.index(words.len()));
    match miss {
        Miss::WordDropped => drop(words.remove(at)),
        Miss::WordAdded => {
            words.insert(pick.index(words.len() + 1), (*pick.get(&Vec::from_iter(vocabulary.split(' ')))).into())
        }
        Miss::LetterChanged => {
            let mut letters: Vec<_> = words[0].chars().collect();
            *pick.get_mut(&mut letters) = *pick.get(&Vec::from_iter(strange.chars()));
            words[0] = letters.into_iter().collect();
        }
        Miss::OtherNumber => {
            let number: u32 = words.pop()?.parse().ok()?;
            words.push(pick.get(&[number + 1, number * 10, number / 10]).to_string());
        }
    }
    Some(words).filter(|words| !words.is_empty())
}

/// A page that shows each label on another kind of control.
fn html(labels: &[String]) -> String {
    let forms = [
        "<p><button id={id}>{label}</button>",
        "<p><a id={id} href=/{id}>{label}</a>",
        "<p><span id={id} onclick=x>{label}</span>",
    ];
    let control = |(index, label): (usize, &String)| {
        forms[index % 3].replace("{id}", &format!("c{index}")).replace("{label}", label)
    };
    labels.iter().enumerate().map(control).collect()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_label_reaches_its_element((script, labels) in labels()) {
        let labels: Vec<_> = labels.iter().map(|words| words.join(script.1)).collect();
        let page = page(&html(&labels));
        for (index, label) in labels.iter().enumerate() {
            prop_assert_eq!(outcome(&page, &format!("click {label}")), format!("c{index}"), "{}", label);
        }
    }

    #[test]
    fn a_near_miss_presses_nothing(
        (script, mut labels) in labels(),
        miss in select(&[Miss::WordDropped, Miss::WordAdded, Miss::LetterChanged, Miss::OtherNumber][..]),
        pick in any::<Index>(),
    ) {
        let target = labels.remove(pick.index(labels.len()));
        let Some(near) = near_miss(&target, miss, script, pick) else { return Ok(()) };
        let (target, near) = (target.join(script.1), near.join(script.1));
        let others: Vec<_> = labels.iter().map(|words| words.join(script.1)).filter(|label| *label != near).collect();
        // The target is removed, and then either it or its near miss is asked for with the other in its place.
        for (present, asked) in [(None, &target), (None, &near), (Some(&near), &target), (Some(&target), &near)] {
            let labels: Vec<_> = others.iter().chain(present).cloned().collect();
            // The contract takes the first three words of a longer label for that label.
            let is_start = |label: &String| asked.split(' ').count() >= 3 && label.starts_with(&format!("{asked} "));
            if !labels.iter().any(is_start) {
                prop_assert_eq!(outcome(&page(&html(&labels)), &format!("click {asked}")), "none", "{} in {:?}", asked, labels);
            }
        }
    }

    #[test]
    fn a_label_of_keywords_reaches_its_element_or_a_tie(labels in proptest::collection::vec(keywords(), 1..5)) {
        let page = page(&html(&labels));
        for node in page.controls() {
            let target = Target::new(&Label::with_ref(node, None).name);
            match element(&page, &mut Refs::default(), &target, Purpose::Click, Focus::default()) {
                Ok(found) => prop_assert_eq!(found.node, node),
                Err(error) => prop_assert!(!error.is_absent(), "{}", error),
            }
        }
    }
}

fn keywords() -> impl Strategy<Value = String> {
    let words = "Save|Sign|in|up|with|near|the|first|Last|button|link|row|to|and|Order|7|1042|Don't|all|登录|Café|top";
    proptest::collection::vec(select(words.split('|').collect::<Vec<_>>()), 1..16).prop_map(|words| words.join(" "))
}
