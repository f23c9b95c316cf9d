use super::*;

/// Plays signals at given milliseconds, with a page that is idle whenever it is probed.
struct Script {
    activity: Activity,
    zero: Instant,
}

impl Script {
    fn new() -> Self {
        Self { activity: Activity::default(), zero: Instant::now() }
    }

    fn time(&self, ms: u64) -> Instant {
        self.zero + Duration::from_millis(ms)
    }

    fn act(&mut self, ms: u64) {
        self.activity.begin(self.time(ms));
    }

    fn at(&mut self, ms: u64, signal: Signal) {
        self.activity.observe(signal, self.time(ms));
    }

    fn fetch(&mut self, ms: u64, id: &str, habit: u64) {
        self.at(ms, Signal::RequestBegan(Request { id: id.into(), habit, label: id.into(), wait: Wait::Full }));
    }

    fn finish(&mut self, ms: u64, id: &str) {
        self.at(ms, Signal::RequestEnded(id.into()));
    }

    fn verdict(&mut self, ms: u64) -> Verdict {
        if let Verdict::Probe(probe) = self.activity.verdict(self.time(ms)) {
            self.activity.mark_idle(probe);
        }
        self.activity.verdict(self.time(ms))
    }

    fn waits(&mut self, ms: u64) -> bool {
        matches!(self.verdict(ms), Verdict::Wait(_))
    }
}

#[test]
fn a_request_of_the_action_is_awaited_and_the_page_is_probed_again_after_it() {
    let mut script = Script::new();
    script.act(0);
    assert_eq!(script.verdict(1), Verdict::Settled);
    script.fetch(2, "save", 1);
    assert!(script.waits(700));
    script.finish(800, "save");
    assert!(matches!(script.activity.verdict(script.time(800)), Verdict::Probe(_)));
    assert_eq!(script.verdict(801), Verdict::Settled);
}

#[test]
fn what_is_pending_at_the_deadline_is_named() {
    let mut script = Script::new();
    script.act(0);
    script.fetch(1, "slow", 1);
    assert_eq!(script.verdict(8000), Verdict::Unsettled(vec!["slow".into()]));
}

#[test]
fn polling_on_schedule_is_not_awaited_but_the_same_request_out_of_turn_is() {
    for (when, is_awaited) in [(10_000, false), (6000, true)] {
        let mut script = Script::new();
        for (ms, id) in [(0, "a"), (5000, "b")] {
            script.fetch(ms, id, 1);
            script.finish(ms + 50, id);
        }
        script.act(when - 5);
        script.fetch(when, "c", 1);
        assert_eq!(script.waits(when + 1), is_awaited);
    }
}

#[test]
fn a_long_poll_and_its_renewal_are_not_awaited() {
    let mut script = Script::new();
    script.fetch(0, "a", 1);
    script.act(500);
    script.finish(510, "a");
    script.fetch(515, "b", 1);
    assert_eq!(script.verdict(520), Verdict::Settled);
}

#[test]
fn polling_that_the_action_starts_is_given_up_on() {
    let mut script = Script::new();
    script.act(0);
    for round in 0..3 {
        script.fetch(round * 100, "poll", 1);
        assert!(script.waits(round * 100 + 1));
        script.finish(round * 100 + 90, "poll");
    }
    script.fetch(300, "poll", 1);
    assert_eq!(script.verdict(301), Verdict::Settled);
}

#[test]
fn a_body_is_waited_for_as_long_as_its_kind_deserves_and_then_named() {
    let pending = |what: &str| Verdict::Unsettled(vec![what.into()]);
    for (body, until, verdict) in [
        (Body::Finite, 8000, pending("the body of feed")),
        (Body::Unsized, 1010, pending("the body of feed")),
        (Body::Stream, 160, pending("the stream from feed")),
        (Body::Unread, 160, Verdict::Settled),
    ] {
        let mut script = Script::new();
        script.act(0);
        script.fetch(1, "feed", 1);
        script.at(10, Signal::BodyBegan("feed".into(), body));
        assert!(script.waits(until - 1), "{body:?}");
        assert_eq!(script.verdict(until), verdict);
    }
}

#[test]
fn what_was_pending_is_finished_once_nothing_of_its_name_is_left() {
    let mut script = Script::new();
    script.act(0);
    for id in ["a", "b"] {
        script
            .at(1, Signal::RequestBegan(Request { id: id.into(), habit: 1, label: "save".into(), wait: Wait::Brief }));
    }
    assert_eq!(script.verdict(1001), Verdict::Unsettled(vec!["save".into(); 2]));
    script.activity.end();
    script.finish(1100, "a");
    assert!(script.activity.take_finished().is_empty());
    script.at(1200, Signal::BodyBegan("b".into(), Body::Finite));
    script.finish(1300, "b");
    assert_eq!(script.activity.take_finished(), ["save"]);
}

#[test]
fn a_navigation_is_awaited_but_a_load_that_never_ends_is_not() {
    let mut script = Script::new();
    script.act(0);
    script.at(1, Signal::NavigationBegan);
    assert!(script.waits(20_000));
    assert_eq!(script.verdict(30_000), Verdict::NavigationStuck);
    script.at(21_000, Signal::Committed);
    script.at(21_100, Signal::Parsed);
    assert!(script.waits(21_200));
    assert_eq!(script.verdict(22_100), Verdict::Settled);
}
