//! An attempt's remarks as they read beneath their steps. In a report they stand alone, and so name their step.

use crate::tasks::name_of;
use countersign_model::{Attempt, Remark, Step};

/// Those that are about one step, less what the step itself says.
pub(super) fn step_remarks(attempt: &Attempt) -> Vec<Remark> {
    let shortened = attempt.remarks.iter().filter_map(|remark| {
        let step = attempt.check.steps.get(remark.step?)?;
        Some(Remark { message: beneath(step, &remark.message), ..remark.clone() })
    });
    shortened.collect()
}

fn beneath(step: &Step, message: &str) -> String {
    match step.command().and_then(|command| message.strip_prefix(&name_of(step.field, command))) {
        Some(rest) => format!("it{rest}"),
        None => message.strip_suffix(&format!(": {}", step.text)).unwrap_or(message).to_owned(),
    }
}
