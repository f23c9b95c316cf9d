//! Decides when a page has settled, by telling what an action set off from the page's background noise.
//!
//! A state machine over signals and the time that they came at; it never reads a clock or sleeps. Timers, animations
//! and mutations are watched inside the page, and arrive here as the answer to a [`Verdict::Probe`].

#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

/// How long a navigation may take.
pub const NAVIGATION_LIMIT: Duration = Duration::from_secs(30);
/// How long the effects of an action are waited for.
const ACTION_LIMIT: Duration = Duration::from_secs(8);
/// How long the requests that a freshly loaded page makes are waited for.
const AFTER_LOAD_LIMIT: Duration = Duration::from_secs(4);
/// How long what may never end is waited for: pictures, frames, and a body that has begun and might be a stream.
const GRACE: Duration = Duration::from_secs(1);
/// How long a stream has to show its start, and a page to begin reading a body.
const MOMENT: Duration = Duration::from_millis(150);
/// How long an action is waited for even when its step is out of time.
const LEAST_WAIT: Duration = Duration::from_millis(500);
/// How long a navigation that was asked for has to begin, on a busy machine too. A policy may forbid it unseen.
const NAVIGATION_START: Duration = Duration::from_secs(3);
/// How long a new tab has to begin loading. Many stay blank.
const FIRST_NAVIGATION_START: Duration = Duration::from_millis(400);
/// A request that is made again this often, each time after the last one ended, is polling.
const POLLING_ROUNDS: u32 = 3;
/// A long poll is renewed within this time of its end.
const RENEWAL: Duration = Duration::from_millis(100);
/// The most kinds of request that are remembered.
const MAX_HABITS: usize = 512;

/// A request that can change what the page shows.
#[derive(Debug, Clone)]
pub struct Request {
    /// The browser's id for it.
    pub id: String,
    /// The same for all requests that the same code makes to the same path.
    pub habit: u64,
    /// What to call it if it is still pending.
    pub label: String,
    /// How long it may hold up a reply.
    pub wait: Wait,
}

/// How long a request may hold up a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// As long as the action may take.
    Full,
    /// Briefly, as for a frame that may never load. Then it is reported as pending.
    Brief,
    /// Briefly, and then it is forgotten, as for a message that may have no answer.
    Optional,
}

/// What the headers of a response say of its body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Body {
    /// It will end.
    Finite,
    /// It has no declared length, and may be a stream.
    Unsized,
    /// It is not meant to end.
    Stream,
    /// The page is not reading it, and Chrome will not report its end until the page does.
    Unread,
}

/// Something that the browser reported.
#[derive(Debug, Clone)]
pub enum Signal {
    /// A request went out.
    RequestBegan(Request),
    /// Headers came for the request with this id, or the page began to read its body.
    BodyBegan(String, Body),
    /// The request with this id is over, or has become part of the background.
    RequestEnded(String),
    /// The tab has just opened, and may be about to load a page.
    Opened,
    /// The page asked to go to another.
    NavigationAsked,
    /// The answer to "Leave this page?" was no.
    NavigationRefused,
    /// The browser is fetching another page.
    NavigationBegan,
    /// The address changed and the document stayed.
    NavigatedInPlace,
    /// A new document replaced the old.
    Committed,
    /// The document has been parsed.
    Parsed,
    /// Loading is over, with or without a new document.
    Stopped,
}

/// What to do next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// Wait for a signal, but ask again at this time.
    Wait(Instant),
    /// Ask the page to report when it is idle, and pass this number to [`Activity::mark_idle`].
    Probe(u64),
    /// Everything that the action set off is over.
    Settled,
    /// These things are pending, and are not waited for any longer.
    Unsettled(Vec<String>),
    /// Time ran out before the next page began to arrive.
    NavigationStuck,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    /// A navigation is expected to begin by this time.
    Asked(Instant),
    Fetching,
    Parsing,
    Loading(Instant),
}

/// The time of one action.
#[derive(Debug, Clone, Copy)]
struct Window {
    began: Instant,
    deadline: Instant,
    has_navigated: bool,
}

#[derive(Debug)]
struct Flight {
    request: Request,
    is_awaited: bool,
    /// Whether an action ended while it was awaited.
    is_overdue: bool,
    began: Instant,
    /// Its body, and when that began.
    body: Option<(Body, Instant)>,
}

impl Flight {
    /// When it stops being waited for, if that is before the action's deadline.
    fn expires(&self) -> Option<Instant> {
        let of_body = self.body.and_then(|(body, began)| match body {
            Body::Finite => None,
            Body::Unsized => Some(began + GRACE),
            Body::Stream | Body::Unread => Some(began + MOMENT),
        });
        of_body.into_iter().chain((self.request.wait != Wait::Full).then(|| self.began + GRACE)).min()
    }

    /// What a reply says is pending because of it, if anything.
    fn pending(&self) -> Option<String> {
        let Request { label, wait, .. } = &self.request;
        match self.body {
            _ if *wait == Wait::Optional => None,
            None => Some(label.clone()),
            Some((Body::Finite | Body::Unsized, _)) => Some(format!("the body of {label}")),
            Some((Body::Stream, _)) => Some(format!("the stream from {label}")),
            Some((Body::Unread, _)) => None,
        }
    }
}

/// What is known of one kind of request.
#[derive(Debug, Default)]
struct Habit {
    /// When it was last made by no action, and how long after the time before.
    idle_start: Option<Instant>,
    period: Option<Duration>,
    /// When one that was not waited for last ended.
    idle_end: Option<Instant>,
    rounds: u32,
    has_ended: bool,
}

impl Habit {
    /// Whether a request made `now` is one that would have come without the action.
    fn is_due(&self, now: Instant) -> bool {
        let on_schedule = self.idle_start.zip(self.period).is_some_and(|(last, period)| now - last >= period * 3 / 4);
        on_schedule || self.idle_end.is_some_and(|end| now - end < RENEWAL) || self.rounds >= POLLING_ROUNDS
    }
}

/// Everything that is going on in one tab.
#[derive(Debug, Default)]
pub struct Activity {
    /// None between actions.
    window: Option<Window>,
    phase: Phase,
    flights: FxHashMap<String, Flight>,
    habits: FxHashMap<u64, Habit>,
    /// Counts what may have stirred the page, so that an earlier report of being idle does not count.
    stirs: u64,
    idle_at: Option<u64>,
    /// What was pending when an action ended, and has finished since.
    finished: Vec<String>,
}

impl Activity {
    /// An action begins: what is under way already is not its doing.
    pub fn begin(&mut self, now: Instant) {
        self.resume(now);
        self.flights.values_mut().for_each(|flight| flight.is_awaited = false);
        self.habits.values_mut().for_each(|habit| (habit.rounds, habit.has_ended) = (0, false));
        if matches!(self.phase, Phase::Parsing | Phase::Loading(_)) {
            self.phase = Phase::Idle;
        }
    }

    /// An action that was held up goes on, with the requests that it has made.
    pub fn resume(&mut self, now: Instant) {
        self.window = Some(Window { began: now, deadline: now + ACTION_LIMIT, has_navigated: false });
        self.stirs += 1;
    }

    /// The action is one of several that share `deadline`. A page that it loads has its own time all the same.
    pub fn hurry(&mut self, deadline: Instant, now: Instant) {
        if let Some(window) = self.window.as_mut().filter(|window| !window.has_navigated) {
            window.deadline = window.deadline.min(deadline.max(now + LEAST_WAIT));
        }
    }

    /// The action is over.
    pub fn end(&mut self) {
        self.window = None;
        self.flights.values_mut().for_each(|flight| flight.is_overdue |= flight.is_awaited);
    }

    /// What an earlier verdict named as pending and has finished since this was last called.
    pub fn take_finished(&mut self) -> Vec<String> {
        let mut finished = std::mem::take(&mut self.finished);
        let overdue = self.flights.values().filter(|flight| flight.is_overdue);
        overdue.filter_map(Flight::pending).for_each(|pending| finished.retain(|other| *other != pending));
        finished
    }

    /// Whether an action is under way.
    pub fn is_acting(&self) -> bool {
        self.window.is_some()
    }

    /// Whether the next page is being fetched. Until it arrives, the present one answers no questions.
    pub fn is_fetching(&self) -> bool {
        self.phase == Phase::Fetching
    }

    /// Whether the request with this id is one that the present action set off.
    pub fn is_awaited(&self, id: &str) -> bool {
        self.flights.get(id).is_some_and(|flight| flight.is_awaited)
    }

    /// Takes note of a signal that came at `now`.
    pub fn observe(&mut self, signal: Signal, now: Instant) {
        let phase = self.phase;
        match signal {
            Signal::RequestBegan(request) => self.request_began(request, now),
            Signal::BodyBegan(id, body) => self.body_began(&id, body, now),
            Signal::RequestEnded(id) => self.request_ended(&id, now),
            Signal::Opened => self.phase = Phase::Asked(now + FIRST_NAVIGATION_START),
            Signal::NavigationAsked if phase != Phase::Fetching => self.phase = Phase::Asked(now + NAVIGATION_START),
            Signal::NavigationRefused => self.phase = Phase::Idle,
            Signal::NavigationBegan => self.phase = Phase::Fetching,
            Signal::NavigatedInPlace if matches!(phase, Phase::Asked(_)) => self.phase = Phase::Idle,
            Signal::Committed => {
                self.phase = Phase::Parsing;
                let abandoned = self.flights.drain().map(|(_, flight)| flight).filter(|flight| flight.is_overdue);
                self.finished.extend(abandoned.filter_map(|flight| flight.pending()));
                self.habits.clear();
            }
            Signal::Parsed if phase == Phase::Parsing => {
                self.phase = Phase::Loading(now);
                self.window = self.window.map(|window| Window {
                    deadline: now + AFTER_LOAD_LIMIT,
                    has_navigated: true,
                    ..window
                });
            }
            Signal::Stopped if !matches!(phase, Phase::Asked(_)) => self.phase = Phase::Idle,
            Signal::NavigationAsked | Signal::NavigatedInPlace | Signal::Parsed | Signal::Stopped => {}
        }
        self.stirs += u64::from(self.phase != phase);
    }

    /// The page has answered the probe with this number.
    pub fn mark_idle(&mut self, probe: u64) {
        self.idle_at = Some(probe);
    }

    /// Whether the page has settled as of `now`.
    pub fn verdict(&self, now: Instant) -> Verdict {
        let Some(Window { began, deadline, .. }) = self.window else { return Verdict::Settled };
        let navigation_deadline = began + NAVIGATION_LIMIT;
        match self.phase {
            Phase::Fetching | Phase::Parsing if now < navigation_deadline => return Verdict::Wait(navigation_deadline),
            Phase::Fetching => return Verdict::NavigationStuck,
            Phase::Parsing => return Verdict::Unsettled(vec!["the page is still loading".into()]),
            Phase::Asked(until) if now < until => return Verdict::Wait(until),
            Phase::Loading(at) if now < at + GRACE && now < navigation_deadline => return Verdict::Wait(at + GRACE),
            _ => {}
        }
        let awaited = || self.flights.values().filter(|flight| flight.is_awaited);
        let ends = awaited().map(|flight| flight.expires().unwrap_or(deadline).min(deadline));
        if let Some(next) = ends.filter(|end| now < *end).min() {
            return Verdict::Wait(next);
        }
        let is_idle = self.idle_at == Some(self.stirs);
        if !is_idle && now < deadline {
            return Verdict::Probe(self.stirs);
        }
        let mut pending: Vec<_> = awaited().filter_map(Flight::pending).collect();
        pending.sort();
        match (pending.is_empty(), is_idle) {
            (true, true) => Verdict::Settled,
            (true, false) => Verdict::Unsettled(vec!["the page is still changing".into()]),
            (false, _) => Verdict::Unsettled(pending),
        }
    }

    fn request_began(&mut self, request: Request, now: Instant) {
        if self.habits.len() >= MAX_HABITS {
            self.habits.clear();
        }
        if self.flights.len() >= MAX_HABITS {
            self.flights.retain(|_, flight| flight.is_awaited);
        }
        let habit = self.habits.entry(request.habit).or_default();
        habit.rounds += u32::from(std::mem::take(&mut habit.has_ended));
        let is_awaited = self.window.is_some() && !habit.is_due(now);
        if !is_awaited {
            habit.period = habit.idle_start.map(|last| now - last);
            habit.idle_start = Some(now);
        }
        let flight = Flight { request, is_awaited, is_overdue: false, began: now, body: None };
        self.flights.insert(flight.request.id.clone(), flight);
    }

    fn body_began(&mut self, id: &str, body: Body, now: Instant) {
        // One that is overdue keeps the name that it was reported by.
        if let Some(flight) = self.flights.get_mut(id).filter(|flight| !flight.is_overdue) {
            flight.body = Some((body, now));
        }
    }

    fn request_ended(&mut self, id: &str, now: Instant) {
        let Some(flight) = self.flights.remove(id) else { return };
        self.finished.extend(flight.pending().filter(|_| flight.is_overdue));
        let habit = self.habits.entry(flight.request.habit).or_default();
        habit.has_ended = true;
        if flight.is_awaited && self.window.is_some() {
            self.stirs += 1;
        } else {
            habit.idle_end = Some(now);
        }
    }
}
