//! A replay as a JUnit report: the recording is a suite, and each of its steps a test.

use std::io;
use std::path::Path;

use kashsearch_text::is_invisible;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::Deserialize;

use crate::cli::report::{Report, Status};
use crate::{ReplayedStep, StepStatus};

/// How CI servers are told of a file that belongs to a test.
fn attachment(file: &Path) -> String {
    format!("[[ATTACHMENT|{}]]", file.display())
}

/// Whether a report has `picture` as its screenshot.
pub(super) fn refers_to(report: &str, picture: &Path) -> bool {
    report.contains(&*quick_xml::escape::escape(attachment(picture)))
}

/// It is made from what `--json` prints, so it holds no more than that does.
pub(super) fn report(name: &str, report: &Report, picture: Option<&Path>) -> io::Result<Vec<u8>> {
    // A recording that never started still has to show as a fault.
    let steps = Vec::deserialize(&report.data["answer"]["replay"]["steps"])
        .unwrap_or_else(|_| vec![ReplayedStep::new("start".into(), StepStatus::Failed)]);
    let fault = if report.status == Status::Error { "error" } else { "failure" };
    let element = |step: &ReplayedStep| match step.status {
        StepStatus::Failed => Some(fault),
        StepStatus::Skipped | StepStatus::NotRun => Some("skipped"),
        StepStatus::Passed | StepStatus::Healed => None,
    };
    let count = |wanted| steps.iter().filter(|step| element(step) == Some(wanted)).count().to_string();
    let seconds = |ms: u64| format!("{:.3}", ms as f64 / 1000.0);
    let (name, text) = (printable(name), printable(&report.text));
    let totals = [
        ("name", name.clone()),
        ("tests", steps.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
        ("time", seconds(steps.iter().map(|step| step.ms).sum())),
    ];
    let totals = || totals.iter().map(|(key, value)| (*key, &**value));

    let write_case = |xml: &mut Writer<Vec<u8>>, (step, number): (&ReplayedStep, usize)| {
        let title = printable(&format!("step {number}: {}", step.what));
        let attributes = [("classname", &*name), ("name", &title), ("time", &seconds(step.ms))];
        let case = xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
            let mut output = step.remarks.clone();
            match element(step) {
                Some("skipped") => drop(xml.create_element("skipped").write_empty()?),
                Some(fault) => {
                    let message = ("message", text.lines().next().unwrap_or_default());
                    xml.create_element(fault).with_attribute(message).write_text_content(BytesText::new(&text))?;
                    output.extend(picture.map(attachment));
                }
                None => {}
            }
            if !output.is_empty() {
                xml.create_element("system-out").write_text_content(BytesText::new(&printable(&output.join("\n"))))?;
            }
            Ok(())
        });
        case.map(drop)
    };
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals());
        suite.write_inner_content(|xml| steps.iter().zip(1..).try_for_each(|case| write_case(xml, case))).map(drop)
    })?;
    Ok(xml.into_inner())
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(|c| is_invisible(c) || matches!(c, '\u{b}' | '\u{c}' | '\u{fffe}' | '\u{ffff}'), "")
}
