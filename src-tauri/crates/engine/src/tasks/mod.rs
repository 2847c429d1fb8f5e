//! The task runner: carries out a task's steps and records what it sees. It decides nothing.

mod asserts;
mod background;
mod clock;
mod commands;
mod logs;
mod person;
pub(crate) mod ports;
mod screenshot;
mod shell;
mod snippets;
mod task;
#[cfg(test)]
mod tests;
mod variables;

pub(crate) use shell::find_bash;

use crate::run::Execution;
use countersign_model::{Adjustment, Finish, Step, StepBody};
use task::Task;

pub(crate) async fn run(execution: &Execution) -> Finish {
    let steps = adjusted(&execution.check.steps, &execution.adjustment);
    let only_the_timeout =
        Adjustment { timeout_ms: execution.adjustment.timeout_ms, ..Adjustment::default() };
    let borrowed = adjusted(&execution.borrowed_setup, &only_the_timeout);
    let family = execution.supervisor().family();

    let mut task = Task::new(execution, &family, &steps, &borrowed);
    let finish = task.carry_out(&borrowed).await;
    execution.hold_checkpoint(&finish).await;
    task.clean_up().await;
    family.end().await;
    finish
}

fn adjusted(steps: &[Step], adjustment: &Adjustment) -> Vec<Step> {
    let mut steps = steps.to_vec();
    for (index, step) in steps.iter_mut().enumerate() {
        let StepBody::Command(command) = &mut step.body else { continue };
        command.timeout_ms = adjustment.timeout_ms.or(command.timeout_ms);
        if let Some(edit) = adjustment.commands.iter().rfind(|edit| edit.step == index) {
            command.scripts = vec![edit.script.clone()];
            command.fenced |= edit.script.contains('\n');
        }
    }
    steps
}
