//! Flows as a JUnit report: each is a suite, and each of its steps a test.

use std::io;

use kashsearch_text::is_invisible;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::{Flow, Step, StepStatus};

/// How CI servers are told of a file that belongs to a test.
const ATTACHMENT: (&str, &str) = ("<system-out>[[ATTACHMENT|", "]]");

type Xml = Writer<Vec<u8>>;

/// The paths of the screenshots that a `report` refers to.
pub fn attachments(report: &str) -> impl Iterator<Item = String> {
    let paths = report.split(ATTACHMENT.0).skip(1).filter_map(|rest| Some(rest.split_once(ATTACHMENT.1)?.0));
    paths.filter_map(|path| Some(quick_xml::escape::unescape(path).ok()?.into_owned()))
}

/// The report on `flows`, each with the path of its screenshot if it has one.
pub fn render(flows: &[(&Flow, Option<String>)]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| {
        flows.iter().try_for_each(|(flow, screenshot)| write_suite(xml, flow, screenshot.as_deref()))
    })?;
    Ok(xml.into_inner())
}

fn write_suite(xml: &mut Xml, flow: &Flow, screenshot: Option<&str>) -> io::Result<()> {
    let count = |wanted| flow.steps.iter().filter(|step| verdict(flow, step) == Some(wanted)).count().to_string();
    let totals = [
        ("name", printable(&flow.name)),
        ("tests", flow.steps.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
        ("time", seconds(flow.ms())),
    ];
    let suite = xml.create_element("testsuite").with_attributes(totals.iter().map(|(key, value)| (*key, &**value)));
    suite.write_inner_content(|xml| flow.numbered().try_for_each(|case| write_case(xml, flow, case, screenshot)))?;
    Ok(())
}

fn write_case(xml: &mut Xml, flow: &Flow, (number, step): (usize, &Step), screenshot: Option<&str>) -> io::Result<()> {
    let (name, title) = (printable(&flow.name), printable(&format!("step {number}: {}", step.what)));
    let attributes = [("classname", &*name), ("name", &title), ("time", &seconds(step.ms))];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        let mut output = Vec::new();
        match verdict(flow, step) {
            Some("skipped") => drop(xml.create_element("skipped").write_empty()?),
            Some(fault) => {
                write_failure(xml, fault, flow)?;
                output.extend(screenshot.map(|path| format!("[[ATTACHMENT|{path}]]")));
            }
            None => {}
        }
        // These are Surefire's names for a failure before a run that passed, and before one that did not.
        let retry = if flow.failure().is_none() { "flakyFailure" } else { "rerunFailure" };
        let mut failed_here = flow.earlier.iter().filter(|run| run.failure().is_some_and(|(at, _)| at == number));
        failed_here.try_for_each(|run| write_failure(xml, retry, run))?;
        let prefix = if step.status == StepStatus::Healed { "healed: " } else { "" };
        output.extend(step.remarks.iter().map(|remark| format!("{prefix}{remark}")));
        write_lines(xml, "system-out", &output)?;
        write_lines(xml, "system-err", &step.problems())
    })?;
    Ok(())
}

/// The element that marks a step which did not pass.
fn verdict(flow: &Flow, step: &Step) -> Option<&'static str> {
    match step.status {
        StepStatus::Failed => Some(if flow.is_broken { "error" } else { "failure" }),
        StepStatus::Skipped | StepStatus::NotRun => Some("skipped"),
        StepStatus::Passed | StepStatus::Healed => None,
    }
}

fn write_failure(xml: &mut Xml, element: &str, run: &Flow) -> io::Result<()> {
    let element = xml.create_element(element).with_attribute(("message", &*printable(run.headline())));
    element.write_text_content(BytesText::new(&printable(&run.reply))).map(drop)
}

fn write_lines(xml: &mut Xml, element: &str, lines: &[String]) -> io::Result<()> {
    if !lines.is_empty() {
        xml.create_element(element).write_text_content(BytesText::new(&printable(&lines.join("\n"))))?;
    }
    Ok(())
}

fn seconds(ms: u64) -> String {
    format!("{:.3}", ms as f64 / 1000.0)
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(|c| is_invisible(c) || matches!(c, '\u{b}' | '\u{c}' | '\u{fffe}' | '\u{ffff}'), "")
}
