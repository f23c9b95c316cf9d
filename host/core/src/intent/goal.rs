//! Sentences that state a goal and no gesture: `Print the job posting`, `Start your application with the Apply link`.
//!
//! Invariant: what a sentence singles out is never dropped. `Delete Ada's row` reaches Ada's Delete or nothing.

use super::caveats::{self, Caveats, Source};
use super::description::PHRASAL_VERBS;
use super::grammar::Grammar;
use super::qualifier::{Kind, Relation};
use super::verbs::Verb;
use super::words::{Phrases, Words};
use super::{Action, ClickKind, Target, lead};

/// Verbs whose object is the control.
const SEEKING: Phrases = "see|look at|take a look at|have a look at|check out|access|explore|browse|review|consult|get\
    |obtain|meet|jump to|jump back to|skip to|head to|head over to|head back to|head on to|go back to|go up to|go on to|go into|go over to\
    |move to|move on to|proceed to|continue to|navigate back to|get back to|get to|bring up|pull up|launch|load|display\
    |take me to|show me|look for|drop down|pull down|show|reveal|unfold|watch|listen to|learn about|learn more about|read about|read more about|find out about\
    |find out more about|look up|grab|call|dial|phone|ring|email|e-mail|try|focus|focus on|highlight|mark";
/// Those of them that ask for nothing to be done.
const LOOKING: Phrases = "see|look at|take a look at|have a look at|check out|review|consult|display|show|reveal|look up\
    |learn about|learn more about|read about|read more about|find out about|find out more about|focus|focus on|highlight";
/// Words of a box that is on when its subject is off.
const SUPPRESSING: Phrases = "not|no|don't|never|off|out|hide|mute|block|disable|pause|stop|skip|unsubscribe";
/// Verbs that take all that is offered, unless their object says less.
const CONSENTING: Phrases = "accept|allow|agree";
/// Verbs that controls are labelled with.
const LABELS: Phrases = "print|share|save|apply|register|subscribe|follow|like|star|upvote|downvote|vote|bookmark|flag\
    |report|reply|comment|edit|rename|copy|export|import|add|create|start|begin|request|book|schedule|make|join|contact\
    |connect|chat|ask|give|leave|donate|pay|buy|order|send|post|publish|confirm|agree|allow|approve|reject|decline|refuse\
    |deny|cancel|delete|remove|discard|archive|reset|undo|sort|filter|narrow|refine|compare|play|pause|mute|zoom|enlarge\
    |increase|decrease|reduce|advance|continue|proceed|skip|hide|minimize|minimise|maximize|maximise|exit|manage|update\
    |customize|customise|translate|learn|find|locate|rate|answer|respond|run|fork|pin|go|head|move|take|reach|return\
    |refer|invite|install|claim|redeem|track|renew|enroll|unsubscribe|retry|resend|verify|generate|preview\
    |look|scan|sign|log|file|lodge|tell|let|keep|stay|turn|switch|change|set";
/// Verbs whose effect is hard to take back, so that their object has to be found.
const WEIGHTY: Phrases = "delete|remove|discard|archive|cancel|reset|pay|buy|order|book|donate|send|publish|post|approve\
    |confirm|submit|sign|leave|add|run|install|redeem|renew|unsubscribe";
const GESTURES: Phrases = "by clicking|by clicking on|by tapping|by tapping on|by pressing|by selecting|by choosing\
    |by hitting|by following|by using|by opening|by picking|by going to";
const MEANS: Phrases = "using|via|through|by way of";
/// What points back to the goal's object.
const SAME_RECORD: Phrases = "in that row|on that row|in its row|in the same row|on the same row|on the same line\
    |on that line|on that card|on its card|next to it|beside it|under it|below it|for it|on it|in it";
/// What a row or a card may be called.
const RECORDS: Phrases = "row|line|record|card|entry|item|account|order|request|application|comment|post|booking";
const DETERMINERS: Phrases = "the|this|that|your|my|a|an|our|all|all the|these|us|it";
const PREPOSITIONS: Phrases = "to|for|of|on|about|with|at|in|from";
/// Ways to share that `to` may lead to without a capital.
const CHANNELS: Phrases = "email|e-mail|mail|text|sms";
/// What is wanted of a thing whose own link leads to it.
const PARTICULARS: Phrases = "details|the details|more details|information|more information|info|more info|more";
/// Verbs for which a control says `Back to`.
const RETURNING: Phrases = "return to|go back to|head back to|navigate back to|get back to|jump back to";
/// What is switched by choosing its new state, with no field to set.
const MODES: Phrases = "language|site|website|page|view|layout|display|interface|version";

/// What parts the stops of a way through menus.
pub(super) const PATH: Phrases = ">|›|»|>>";

/// Whether `words` state a goal.
pub(super) fn is_stated(words: Words<'_>) -> bool {
    words.after(SEEKING).or(words.after(LABELS)).is_some() || names_means(words) || words.splits(PATH).next().is_some()
}

/// Whether they name the control that reaches it.
pub(super) fn names_means(words: Words<'_>) -> bool {
    means(words).is_some()
}

/// `words` without what points back to a thing that the sentence has named.
pub(super) fn without_back_reference(words: Words<'_>) -> Words<'_> {
    words.before(SAME_RECORD).filter(|rest| !rest.is_empty()).unwrap_or(words)
}

/// The goal and the control that reaches it, if the sentence names one.
fn means(words: Words<'_>) -> Option<(Words<'_>, Words<'_>)> {
    // `Share it with Ada` names no control.
    let is_control = |(_, tool): &(Words<'_>, Words<'_>)| {
        let has_role = (1..=tool.len()).any(|end| Kind::ending(tool.take(end)).any(|(kind, _)| kind.is_widget()));
        let is_command = tool.is_capitalized() && (Verb::starting(*tool).is_some() || tool.after(LABELS).is_some());
        has_role || is_command || tool.take(1).is_quoted() || tool.after("the x|its x").is_some()
    };
    words
        .splits(GESTURES)
        .next()
        .or_else(|| words.splits(MEANS).next())
        .or_else(|| words.splits("with").find(is_control))
}

/// Whether capitals, digits, quotes or another script single something out.
pub(super) fn is_marked(words: Words<'_>) -> bool {
    let marks = |c: char| (c.is_alphanumeric() && !c.is_ascii_lowercase()) || matches!(c, '{' | '@');
    words.each().any(|word| word.is_quoted() || word.written().contains(marks) || word.before_possessive().is_some())
}

/// A goal's verb, and what follows it and its preposition.
fn verb_and_object(goal: Words<'_>) -> (Words<'_>, Words<'_>) {
    let rest = [goal.after(SEEKING), Verb::starting(goal).map(|(_, rest)| rest), Some(goal.skip(1))];
    let rest = rest.into_iter().flatten().min_by_key(|rest| rest.len()).unwrap_or(goal);
    (goal.take(goal.len() - rest.len()), rest.after(PREPOSITIONS).unwrap_or(rest))
}

/// What may reach the goal of a sentence.
#[derive(Default)]
pub(super) struct Ways {
    /// From the likeliest down.
    pub(super) actions: Vec<Action>,
    /// The click that the sentence spells out, after which it has no other reading.
    pub(super) gesture: Option<Action>,
    /// Whether the sentence names the control.
    pub(super) has_means: bool,
}

impl Grammar<'_> {
    pub(super) fn ways_to(&self, sentence: Words<'_>) -> Ways {
        if let Some(choice) = self.choice(sentence) {
            let whole =
                |label: Words<'_>| self.click_on(&Target::literal(label.written()).to_string(), Caveats::default());
            let actions = vec![whole(sentence), whole(verb_and_object(sentence).1), choice.clone()];
            return Ways { actions, gesture: Some(choice), has_means: true };
        }
        let Some((goal, tool)) = means(sentence) else {
            return Ways { actions: self.by_goal(sentence), ..Ways::default() };
        };
        if lead::is_negative(goal) {
            return Ways::default();
        }
        let (verb, object) = verb_and_object(goal);
        let own = without_back_reference(tool);
        let placed = (!object.is_empty()).then(|| format!("{} for {}", own.written(), object.written()));
        // `Join the club using the button at the top` may give the label first, and then only where it is.
        let whereabouts = own.after("the button|the link").filter(|rest| Relation::starting(*rest).is_some());
        let labelled = whereabouts.map(|rest| format!("{} {}", Target::literal(&goal.text()), rest.written()));
        let texts = labelled.filter(|_| !goal.written().contains('"')).into_iter().chain(placed);
        let mut targets: Vec<_> = texts.map(|text| self.aim(&text, Caveats::default())).collect();
        let must_find_object = is_marked(object) && (verb.is(WEIGHTY) || own.len() < tool.len());
        targets.extend((!must_find_object).then(|| self.aim(own.written(), Caveats::of_object(object))));
        // A click on a box that is already so would undo it.
        let checks = wanted_state(goal, own)
            .into_iter()
            .flat_map(|on| targets.iter().map(move |target| Action::Check { target: target.clone(), on }));
        let mut actions: Vec<_> = checks.chain(targets.iter().cloned().map(click)).collect();
        let gesture = sentence.splits(GESTURES).next().and(actions.last().cloned());
        // A control that is only described may go by the goal's own words.
        if !is_marked(own) || own.after("the link|the button|the icon").is_some() {
            actions.extend(self.by_goal(goal));
        }
        Ways { actions, gesture, has_means: true }
    }

    fn by_goal(&self, goal: Words<'_>) -> Vec<Action> {
        let (verb, object) = verb_and_object(goal);
        // `Use the breadcrumb to go back to Sales`.
        if let Some((tool, aim)) =
            object.splits("to").next().filter(|(_, aim)| verb.is("use") && aim.after(SEEKING).is_some())
        {
            let text = format!("{} in {}", verb_and_object(aim).1.written(), tool.written());
            return vec![self.click_on(&text, Caveats::default())];
        }
        let is_new =
            verb.is("start|begin") || (verb.is("create|make|add|write") && object.after("a new|new").is_some());
        let is_sought =
            verb.is(SEEKING) || is_new || matches!(Verb::starting(verb), Some((Verb::Open | Verb::GoTo, _)));
        let source = if verb.is(LOOKING) { Source::Sight } else { Source::Named };
        let mut ways = self.by_label(goal, verb, &Source::Named);
        if !object.is_empty() {
            let on_controls = [(RETURNING, "Back to"), ("look for|look up", "Find")];
            let reworded = on_controls.into_iter().filter(|(verbs, _)| verb.is(verbs));
            ways.extend(
                reworded.map(|(_, it)| self.click_on(&format!("{it} {}", object.written()), Caveats::default())),
            );
            // A click on a box that is on already would turn it off.
            let wanted = || Action::Check { target: self.aim(object.written(), Caveats::default()), on: true };
            ways.extend(verb.is("get|obtain").then(wanted));
            ways.extend(if is_sought { self.by_label(object, verb, &source) } else { self.by_verb(verb, object) });
        }
        ways
    }

    /// The clicks on `label`, whole or as a name and what it is about: `Get directions to the clinic`.
    fn by_label(&self, label: Words<'_>, verb: Words<'_>, source: &Source) -> Vec<Action> {
        let click = |text: &str, caveats: Caveats| self.click_on(text, caveats.with_source(source.clone()));
        let mut ways = vec![click(label.written(), Caveats::default())];
        let is_whole = |name: Words<'_>| {
            name.written() != verb.written() && label.take(name.len() + 1).before(PHRASAL_VERBS).is_none()
        };
        for (name, about) in label.splits(PREPOSITIONS).filter(|(name, _)| is_whole(*name)) {
            ways.push(click(&format!("{} for {}", name.written(), about.written()), Caveats::default()));
            ways.extend(is_passing(verb, about).then(|| click(name.written(), Caveats::of_object(about))));
        }
        // A card that is one link has no Details of its own.
        let subject =
            label.splits("for|of|on|about").next().filter(|(name, it)| name.is(PARTICULARS) && is_marked(*it));
        ways.extend(subject.map(|(_, it)| click(&format!("the link named {}", it.written()), Caveats::default())));
        ways.extend(label.before("page|section").map(|name| click(name.written(), Caveats::default())));
        ways
    }

    /// The clicks on a control that `verb` labels.
    fn by_verb(&self, verb: Words<'_>, object: Words<'_>) -> Vec<Action> {
        // The Delete in Ada's row would take more than `Ada's photo`.
        let owned = (1..object.len()).find(|at| object.take(*at).before_possessive().is_some());
        if verb.is(WEIGHTY) && owned.is_some_and(|at| !object.skip(at).is(RECORDS)) {
            return Vec::new();
        }
        let mut names = vec![verb.written().to_owned()];
        names.extend(["Close", "Dismiss"].map(String::from).into_iter().filter(|_| verb.is("close|dismiss|hide|exit")));
        let is_whole_offer = (caveats::modifiers(object).is_empty() && object.before("only").is_none())
            || object.before("banner|notice|popup|pop-up|dialog|prompt|policy|terms").is_some();
        if verb.is("reject|decline|refuse|deny") || (verb.is(CONSENTING) && is_whole_offer) {
            names.push(format!("{} all", verb.written()));
        }
        let click = |text: String, caveats: Caveats| {
            self.click_on(&text, caveats.with_source(Source::Verb(object.written().into())))
        };
        let placed = |name| click(format!("{name} for {}", object.written()), Caveats::default());
        let mut ways: Vec<_> = names.iter().map(placed).collect();
        if is_passing(verb, object) && (is_whole_offer || !verb.is(CONSENTING)) {
            let alone = names.iter().flat_map(|name| [format!("\"{name}\""), format!("the {name} icon")]);
            ways.extend(alone.map(|text| click(text, Caveats::of_object(object))));
        }
        ways
    }

    /// The option that a goal comes down to: `Sort the files by Size`, `Answer Yes to the visa question`.
    fn choice(&self, goal: Words<'_>) -> Option<Action> {
        let (verb, object) = verb_and_object(goal);
        let option = if goal.splits(GESTURES).next().is_some() {
            return None;
        } else if verb.is("answer") {
            let (answer, question) = object.splits("to|for|under|on").next()?;
            format!("{} for {}", answer.written(), question.written())
        } else if verb.is("sort|order|filter|narrow|refine") {
            goal.splits("by").next()?.1.written().into()
        } else if verb.is("share|connect|follow|reach") {
            let (before, channel) = goal.splits("on|by|via|to").next_back().filter(|(_, it)| it.len() == 1)?;
            let is_named = is_marked(channel) || goal.skip(before.len()).after("to").is_none() || channel.is(CHANNELS);
            is_named.then(|| channel.written())?.into()
        } else if verb.is("switch|change|set|translate|turn") {
            object.splits("to|into").next().filter(|(mode, _)| mode.before(MODES).is_some())?.1.written().into()
        } else if verb.is("view|read|see|show|show me|display|browse") {
            let is_language = |(mode, name): &(Words<'_>, Words<'_>)| {
                mode.trim_start(DETERMINERS).is(MODES) && name.len() == 1 && name.is_capitalized()
            };
            object.splits("in").next().filter(is_language)?.1.written().into()
        } else {
            return None;
        };
        Some(Action::Choose { target: self.target_in_words(&option) })
    }

    /// The target of `text`, held to `caveats` as well as to those of the sentence's lead.
    fn aim(&self, text: &str, caveats: Caveats) -> Target {
        let mut caveats = caveats.filled(self.values);
        caveats.add(&self.caveats, "");
        self.target_in_words(text).with_caveats(caveats)
    }

    fn click_on(&self, text: &str, caveats: Caveats) -> Action {
        click(self.aim(text, caveats))
    }
}

fn click(target: Target) -> Action {
    Action::Click { target, kind: ClickKind::Single, at: None }
}

/// Whether `goal` is to turn `control` on or off. None if that may stand for the opposite, as `Hide ads` does.
fn wanted_state(goal: Words<'_>, control: Words<'_>) -> Option<bool> {
    if control.each().any(|word| word.is(SUPPRESSING)) {
        return None;
    }
    match Verb::starting(goal)? {
        (Verb::Check(on), _) => Some(on),
        (Verb::Turn, rest) => rest.before("on|off").map(|_| rest.before("on").is_some()),
        _ => None,
    }
}

/// Whether `object` only mentions what the page is about, and may go unchecked: `the clinic`, `this page`.
fn is_passing(verb: Words<'_>, object: Words<'_>) -> bool {
    !verb.is(WEIGHTY) && !is_marked(object) && object.after(DETERMINERS).is_some() && object.len() <= 4
}
