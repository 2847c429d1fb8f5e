//! The hook host: it sends a playbook's calls to the project's real hooks, and performs those that they allow.

mod agent;
mod bash;
mod direct_start;
mod event_json;
mod output_buffer;
mod playbook;
mod report;
mod session;
mod settings;
mod test_runner;
mod tools;

pub use playbook::{
    PlaybookRun, load_playbook, opens_like_a_playbook, parse_playbook, planned_calls, prepare_playbook,
};
pub use report::{HookResult, HookTestReport, HookTotals, PlannedCall, PlaybookReport, playbook_report};

use countersign_model::{Ending, Finish};
use countersign_runner::Execution;

fn errored(reason: impl ToString) -> Finish {
    Finish::because(Ending::Errored, reason.to_string())
}

/// An error once the run is told to stop, since what was cut short must not be judged.
fn stopped(execution: &Execution) -> Result<(), Finish> {
    if execution.stop().is_cancelled() { Err(Finish::new(Ending::Stopped)) } else { Ok(()) }
}
