//! Recording a category's result in its attempt, for reviewers, search and the gate.

use super::gather::Gathered;
use crate::run::Execution;
use countersign_capture::Picture;
use countersign_model::suite::{CategoryDetail, CategoryResult, CategoryStatus, FailedCase, MergedCoverage};
use countersign_model::*;

/// The name of the evidence that holds a [`CategoryDetail`].
pub(super) const DETAIL: &str = "category";
/// The detail keeps this many failed cases. The console and the result file have them all.
const FAILURES_IN_DETAIL: usize = 200;

/// Keeps what the runners left. Failed cases go to the console too, where search finds them.
pub(super) fn record_evidence(
    execution: &Execution,
    detail: &mut CategoryDetail,
    gathered: Gathered,
) -> Option<ConsoleSpot> {
    let (step, console) = (assert_step(execution), &execution.console);
    let line = console.next_line();
    for cases in detail.result.failures.chunks(FAILURES_IN_DETAIL) {
        console.notice(step, &cases.iter().map(describe_failure).collect::<Vec<_>>().join("\n"));
    }
    detail.result.failures.truncate(FAILURES_IN_DETAIL);
    let result = &detail.result;
    console.notice(step, &format!("{}: {}", result.status, result.describe()));

    gathered.warnings.into_iter().for_each(|warning| execution.warn(None, warning));
    if !result.flaky.is_empty() {
        execution.warn(None, format!("flaky, since it passed only on a retry: {}", result.flaky.join(", ")));
    }
    for (name, bytes) in gathered.screenshots {
        match Picture::decode(&bytes).and_then(|picture| Ok((picture.size(), picture.to_png()?))) {
            Ok((size, png)) => execution.attach_image(&name, ImageOrigin::Attached, size, png),
            Err(problem) => execution.warn(None, format!("the attachment {name} was not kept: {problem}")),
        }
    }
    execution.attach_detail(DETAIL, detail);
    console.flush();
    result.failures.first().map(|case| ConsoleSpot { line, text: Some(case.name.clone()) })
}

fn describe_failure(case: &FailedCase) -> String {
    case.message.lines().fold(format!("FAILED {}", case.name), |text, line| text + "\n    " + line)
}

/// The result of the check's one assert. `coverage` is None if it cannot be merged.
pub(super) fn judge(
    execution: &Execution,
    result: &CategoryResult,
    coverage: Option<MergedCoverage>,
) -> StepResult {
    let threshold = coverage.and_then(|coverage| Some((coverage.threshold?, coverage)));
    let (expected, actual) = match (threshold, coverage) {
        (Some((percent, coverage)), _) => (
            format!(", and merged coverage of {percent}% or more"),
            format!("; merged coverage: {}", coverage.lines),
        ),
        (None, Some(_)) => Default::default(),
        (None, None) => (
            ", and merged coverage that meets the threshold".to_owned(),
            "; the other categories have no coverage of this source, so run the whole suite".to_owned(),
        ),
    };
    let state = match coverage.map(MergedCoverage::shortfall) {
        _ if result.status != CategoryStatus::Passed => StepState::Failed,
        Some(Some(_)) => StepState::Failed,
        Some(None) => StepState::Passed,
        None => StepState::Undetermined,
    };
    StepResult {
        expected: Some(format!("at least one test, no failure{expected}")),
        actual: Some(result.describe() + &actual),
        ..StepResult::new(assert_step(execution), state)
    }
}

pub(super) fn finish(result: &CategoryResult) -> Finish {
    let ending = match result.status {
        CategoryStatus::Timeout => Ending::TimedOut,
        CategoryStatus::Error => Ending::Errored,
        CategoryStatus::Passed | CategoryStatus::Failed | CategoryStatus::NoTests => Ending::Completed,
    };
    Finish {
        duration_ms: (result.execution_time * 1000.0) as u64,
        coverage: result.coverage_percentage,
        ..Finish::because(ending, result.describe())
    }
}

pub(super) fn assert_step(execution: &Execution) -> usize {
    execution.check.steps.len() - 1
}
