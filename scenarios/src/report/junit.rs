//! JUnit XML, with the attributes that Maestro writes.

use std::collections::BTreeMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::{FlowResult, Report, Verdict};

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn case(flow: &FlowResult) -> TestCase {
    let (mut status, word) = match flow.verdict {
        Verdict::Passed | Verdict::Flaky => (TestCaseStatus::success(), "SUCCESS"),
        Verdict::Failed => (TestCaseStatus::non_success(NonSuccessKind::Failure), "ERROR"),
        Verdict::Error => (TestCaseStatus::non_success(NonSuccessKind::Error), "ERROR"),
        Verdict::Skipped => (TestCaseStatus::skipped(), "CANCELED"),
    };
    if let Some(failure) = &flow.failure {
        status.set_message(failure.lines().next().unwrap_or_default()).set_description(failure);
    }
    for (at, failure) in flow.earlier_failures.iter().enumerate() {
        let mut rerun = TestRerun::new(NonSuccessKind::Failure);
        if let Some(log) = flow.earlier_tries.get(at).and_then(|attempt| attempt.crash_log.as_ref()) {
            rerun.set_stack_trace(log);
        }
        rerun.set_message(failure.lines().next().unwrap_or_default()).set_description(failure);
        status.add_rerun(rerun);
    }
    let mut case = TestCase::new(&flow.name, status);
    case.set_classname(&flow.name).set_time(time(flow.seconds));
    let attributes = [
        ("id", flow.name.clone()),
        ("file", flow.file.clone()),
        ("status", word.to_owned()),
        ("timestamp", stamp(flow)),
    ];
    case.extra.extend(attributes.map(|(name, value)| (name.into(), value.into())));
    let tags = (!flow.tags.is_empty()).then(|| ("tags".to_owned(), flow.tags.join(", ")));
    case.add_properties(
        flow.properties.iter().cloned().chain(tags).map(|(name, value)| quick_junit::Property::new(name, value)),
    );
    if !flow.app_log.is_empty() {
        case.set_system_out(flow.app_log.join("\n"));
    }
    if let Some(log) = &flow.crash_log {
        case.set_system_err(log);
    }
    case
}

/// In UTC, with no fraction and no zone, as the JUnit schema has it.
fn stamp(flow: &FlowResult) -> String {
    flow.started.format("%Y-%m-%dT%H:%M:%S").to_string()
}

/// The library drops control characters, and leaves the two others that XML forbids.
pub(super) fn xml(report: &Report) -> Result<String, quick_junit::SerializeError> {
    Ok(of(report).to_string()?.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn of(report: &Report) -> quick_junit::Report {
    let mut by_device: BTreeMap<&str, Vec<&FlowResult>> = BTreeMap::new();
    report.flows.iter().for_each(|flow| by_device.entry(&flow.device).or_default().push(flow));
    let mut whole = quick_junit::Report::new(&report.name);
    for (device, flows) in by_device {
        let mut suite = TestSuite::new(&report.name);
        suite
            .set_time(time(flows.iter().map(|flow| flow.seconds).sum()))
            .add_test_cases(flows.iter().map(|flow| case(flow)));
        suite.extra.extend([("device".into(), device.into()), ("timestamp".into(), stamp(flows[0]).into())]);
        whole.add_test_suite(suite);
    }
    whole
}
