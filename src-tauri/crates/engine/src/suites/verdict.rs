//! Recording a category's result in its attempt, for reviewers, search and the gate.

use super::gather::Gathered;
use crate::run::Execution;
use countersign_model::suite::{CategoryDetail, CategoryResult, CategoryStatus, MergedCoverage};
use countersign_model::*;

/// The name of the evidence that holds a [`CategoryDetail`].
pub(super) const DETAIL: &str = "category";

/// Keeps what the runners left. Failed cases go to the console too, where search finds them.
pub(super) fn record_evidence(
    execution: &Execution,
    detail: &CategoryDetail,
    gathered: Gathered,
) -> Option<ConsoleSpot> {
    let (step, console, result) = (assert_step(execution), &execution.console, &detail.result);
    let line = console.next_line();
    for case in &result.failures {
        let message: String = case.message.lines().map(|line| format!("\n    {line}")).collect();
        console.notice(step, &format!("FAILED {}{message}", case.name));
    }
    console.notice(step, &format!("{}: {}", result.status, result.describe()));

    gathered.warnings.into_iter().for_each(|warning| execution.warn(None, warning));
    if !result.flaky.is_empty() {
        execution.warn(None, format!("flaky, since it passed only on a retry: {}", result.flaky.join(", ")));
    }
    for (name, bytes) in gathered.screenshots {
        match png_size(&bytes) {
            Some(size) => execution.attach_image(&name, ImageOrigin::Attached, size, bytes),
            None => execution.warn(None, format!("the attachment {name} was not kept: it is not a PNG")),
        }
    }
    execution.attach_detail(DETAIL, detail);
    console.flush();
    result.failures.first().map(|case| ConsoleSpot { line, text: Some(case.name.clone()) })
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

fn png_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let number = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    bytes.starts_with(b"\x89PNG").then(|| number(16).zip(number(20)))?
}
