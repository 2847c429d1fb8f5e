//! The task runner: carries out a task's steps and records what it sees. It decides nothing.

mod asserts;
mod background;
mod clock;
mod commands;
mod job;
mod late_console;
mod logs;
mod open_shells;
mod person;
mod plan_code;
pub(crate) mod ports;
mod screenshot;
mod shell;
mod snippets;
mod task;
#[cfg(test)]
mod tests;
mod variables;

pub(crate) use job::task_job;
pub use plan_code::{PlanOutput, PlanProse, runnable_code};
pub(crate) use shell::find_bash;

use crate::run::Execution;
use countersign_model::{Finish, Step, StepBody};
use task::Task;

pub(crate) async fn run(execution: &Execution) -> Finish {
    let steps = adjusted(&execution.check.steps, execution, |step| execution.edited_script(step));
    let borrowed = adjusted(&execution.borrowed_setup, execution, |_| None);
    let family = execution.supervisor().family();

    let mut task = Task::new(execution, &family, &steps, &borrowed);
    let finish = task.carry_out(&borrowed).await;
    execution.hold_checkpoint(&finish).await;
    task.clean_up().await;
    family.end().await;
    finish
}

/// With the timeout that a Retry gives, and the scripts that it has `edited`.
fn adjusted<'a>(
    steps: &[Step],
    execution: &Execution,
    edited: impl Fn(usize) -> Option<&'a str>,
) -> Vec<Step> {
    let mut steps = steps.to_vec();
    for (index, step) in steps.iter_mut().enumerate() {
        let StepBody::Command(command) = &mut step.body else { continue };
        command.timeout_ms = execution.adjustment.timeout_ms.or(command.timeout_ms);
        if let Some(script) = edited(index) {
            command.scripts = vec![script.to_owned()];
            command.fenced |= script.contains('\n');
        }
    }
    steps
}
