//! A condition as Playwright's assertions.

use kashsearch_language::action::Purpose;
use kashsearch_language::condition::{
    Bound, Claim, Clause, Comparison, Condition, Logged, Operand, Operator, Source, State, Test,
};
use kashsearch_language::target::Target;
use kashsearch_text::values::Values;

use super::Code;
use super::code::string;
use super::step::Writer;

/// What an assertion is about.
enum Subject {
    /// A page or a locator, on which Playwright's own matchers retry.
    Live(String),
    /// An expression that is evaluated again and again.
    Polled(String),
}

impl Writer<'_> {
    /// The assertions for `template`, which wait for up to `timeout` ms, or else for as long as Playwright does.
    pub(super) fn condition(&mut self, template: &str, timeout: Option<u64>) -> Code<Vec<String>> {
        let condition = self.parse(template)?;
        let [clauses] = &condition.any_of[..] else {
            return Err("Playwright has no assertion with `or`".into());
        };
        let expect = timeout.map_or("expect".into(), |timeout| format!("expect.configure({{ timeout: {timeout} }})"));
        let assertion = |clause| {
            let (subject, matcher, is_negated) = self.clause(clause)?;
            let not = if is_negated { "not." } else { "" };
            Ok(match subject {
                Subject::Live(subject) => format!("await {expect}({subject}).{not}{matcher};"),
                Subject::Polled(subject) => format!("await {expect}.poll(async () => {subject}).{not}{matcher};"),
            })
        };
        clauses.iter().map(assertion).collect()
    }

    /// Each `{{name}}` stays in the parsed texts, to become a constant. A number has to be known to be parsed.
    fn parse(&self, template: &str) -> Code<Condition> {
        let mut numbers = Values::default();
        for name in self.recording.parameters_of(self.step) {
            self.recorded(&name)
                .filter(|it| it.parse::<f64>().is_ok())
                .into_iter()
                .for_each(|it| numbers.insert(&name, it));
        }
        let is_numeric = |clause: &Clause| {
            matches!(clause.claim, Claim::Count(..) | Claim::Logged(_) | Claim::Text(_, Test::Number(_)))
        };
        let numeric = Condition::parse(template, &numbers).ok().filter(|it| it.any_of.iter().flatten().any(is_numeric));
        numeric.map_or_else(|| Condition::parse(template, &Values::default()).map_err(|error| error.to_string()), Ok)
    }

    /// The subject, the matcher, and whether that is negated.
    fn clause(&mut self, clause: &Clause) -> Code<(Subject, String, bool)> {
        if let Some(claim) = clause.as_value.as_ref().filter(|claim| claim.is_capitalized) {
            let test = Test::Literal(Operator::Is, Operand { text: claim.value.clone(), parts: Vec::new() });
            let (subject, matcher) = self.text_claim(&Source::Value(claim.subject.clone()), &test)?;
            return Ok((subject, matcher, clause.is_negated));
        }
        let (subject, matcher) = match &clause.claim {
            Claim::Visible(target) => {
                (Subject::Live(self.by_words(target, Purpose::Read)? + ".first()"), "toBeVisible()".into())
            }
            Claim::State(target, state) => self.state_claim(target, *state)?,
            Claim::Text(source, test) => self.text_claim(source, test)?,
            Claim::Count(things, _) if things.state.is_some() => {
                return Err("Playwright counts nothing by its state".into());
            }
            Claim::Count(things, comparison) => {
                (Subject::Polled(self.by_words(&things.target, Purpose::Read)? + ".count()"), compared(*comparison))
            }
            Claim::Logged(claim) => self.logged_claim(claim),
        };
        Ok((subject, matcher, clause.is_negated != clause.denies))
    }

    fn state_claim(&self, target: &Target, state: State) -> Code<(Subject, String)> {
        let (purpose, matcher) = match state {
            State::Enabled => (Purpose::Press, "toBeEnabled()"),
            State::Checked => (Purpose::Check, "toBeChecked()"),
            State::Focused => (Purpose::Press, "toBeFocused()"),
            State::Filled => (Purpose::Fill, "toHaveValue(/\\S/)"),
            State::Selected | State::Expanded | State::Pressed | State::Required | State::Invalid | State::ReadOnly => {
                let control = self.by_words(target, Purpose::Press)?;
                return Ok((
                    Subject::Polled(format!("statesOf({control})")),
                    format!("toContain({})", string(&state.word(true))),
                ));
            }
        };
        Ok((Subject::Live(self.by_words(target, purpose)?), matcher.into()))
    }

    fn text_claim(&self, source: &Source, test: &Test) -> Code<(Subject, String)> {
        let value = match source {
            Source::Value(target) => {
                let (field, label) = (self.by_words(target, Purpose::Fill)?, self.text(&target.barest().label));
                format!("valueOf({field}, {label})")
            }
            Source::Title => "page.title()".into(),
            Source::Url => "decodeURI(page.url())".into(),
            Source::Page => "page.locator('body').innerText()".into(),
        };
        let pattern = match (test, source) {
            (Test::Number(comparison), _) => {
                return Ok((Subject::Polled(format!("numberIn(await {value})")), compared(*comparison)));
            }
            (Test::Matches(pattern), _)
                if ["\\p", "\\P", "[[:", "{{"].iter().any(|it| pattern.as_str().contains(it)) =>
            {
                return Err("its pattern has a parameter, or a class that JavaScript reads otherwise".into());
            }
            (Test::Matches(pattern), _) => format!("new RegExp({}, 'i')", string(pattern.as_str())),
            (Test::Literal(operator @ (Operator::Is | Operator::StartsWith), operand), Source::Url) => {
                format!("address({}, {{ whole: {} }})", self.text(&operand.text), *operator == Operator::Is)
            }
            (Test::Literal(operator, operand), _) => {
                let helper = match operator {
                    Operator::Is => "exactly",
                    Operator::Contains => "containing",
                    Operator::StartsWith => "startingWith",
                    Operator::EndsWith => "endingWith",
                };
                format!("{helper}({})", self.text(&operand.text))
            }
        };
        Ok(match source {
            Source::Title => (Subject::Live("page".into()), format!("toHaveTitle({pattern})")),
            _ => (Subject::Polled(value), format!("toMatch({pattern})")),
        })
    }

    fn logged_claim(&mut self, claim: &Logged) -> (Subject, String) {
        self.setup.insert("const log = watchPages(context);");
        let (subject, matcher) = match claim {
            Logged::ConsoleErrors(comparison) => ("log(page).errors.length".into(), compared(*comparison)),
            Logged::FailedRequests(comparison) => ("log(page).failures.length".into(), compared(*comparison)),
            Logged::Answered { method, address, statuses } => {
                let method = method.as_deref().map(|method| format!(", {}", string(method))).unwrap_or_default();
                let status = format!("statusOf(log(page).answers, {}{method})", self.text(address));
                let class = if statuses.start() == statuses.end() { *statuses.start() } else { statuses.start() / 100 };
                (status, format!("toMatch(/^{class}/)"))
            }
        };
        (Subject::Polled(subject), matcher)
    }
}

fn compared(Comparison { bound, number }: Comparison) -> String {
    let matcher = match bound {
        Bound::Exactly => "toBe",
        Bound::AtLeast => "toBeGreaterThanOrEqual",
        Bound::AtMost => "toBeLessThanOrEqual",
        Bound::Over => "toBeGreaterThan",
        Bound::Under => "toBeLessThan",
    };
    format!("{matcher}({number})")
}
