//! The reviewer's part in a running task: manual steps, judgments, and the code that she asks to run.

use super::clock::timeout_of;
use super::commands::Place;
use super::task::{Progress, Task};
use crate::run::Heard;
use countersign_capture::{ExitCause, Limits};
use countersign_model::*;
use std::time::Instant;

impl Task<'_> {
    /// Waits until the manual step at `step` is done, or the assert there is judged.
    pub(super) async fn ask_about(&mut self, step: usize) -> Progress {
        match self.ask(Question::Step { step }).await? {
            Heard::Answer(Answer { reply: Reply::Blocked, .. }) => Err(Finish::new(Ending::Blocked)),
            _ => Ok(()),
        }
    }

    /// Returns the answer, having run whatever snippets she wanted first. None of it is the machine's time.
    pub(super) async fn ask(&mut self, question: Question) -> Progress<Heard> {
        let since = Instant::now();
        let heard = loop {
            match self.execution.ask(question.clone()).await {
                Heard::Snippet(request) => self.run_snippet(request).await,
                Heard::Ended => break Err(Finish::new(Ending::Stopped)),
                answer => break Ok(answer),
            }
        };
        self.clock.discount(since);
        heard
    }

    /// Its output is for her to read: no assert sees it, and its failure is no fault.
    async fn run_snippet(&mut self, request: SnippetRequest) {
        let Some(command) = snippet_command(self.steps, request) else { return };
        let limits = Limits { timeout: timeout_of(&command), cancel: self.execution.stop() };
        let outcome = match self.run_scripts(Place::Step(request.step), &command, limits).await {
            Ok(exit) if exit.cause == ExitCause::Finished => format!("It {}.", exit.status),
            Ok(_) => "It was stopped before its end.".to_owned(),
            Err(error) => format!("It could not be started: {error}."),
        };
        self.execution.console.notice(request.step, &outcome);
    }
}

fn snippet_command(steps: &[Step], request: SnippetRequest) -> Option<Command> {
    let StepBody::Manual { snippets } = &steps.get(request.step)?.body else { return None };
    let script = snippets.get(request.snippet)?;
    Some(Command { scripts: vec![script.clone()], fenced: script.contains('\n'), ..Command::default() })
}
