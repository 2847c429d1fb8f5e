//! The Run button beside a manual step's code. Its output is for the reviewer to read: no assert sees it,
//! and its failure is no fault.

use super::asserts::Tap;
use super::open_shells::Owner;
use super::shell::{Script, Shell};
use crate::{Desk, Error, Result};
use countersign_capture::{Console, Limits};
use countersign_model::*;
use std::pin::pin;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// Time to finish a `cd` or an `export` before the next snippet starts, however fast she presses.
const HEAD_START: Duration = Duration::from_secs(2);

pub(super) struct Snippet {
    step: usize,
    text: String,
}

impl Snippet {
    /// Code that belongs to no step.
    pub(super) fn loose(text: String) -> Self {
        Self { step: 0, text }
    }

    pub(super) fn among(steps: &[Step], request: SnippetRequest) -> Option<Self> {
        let StepBody::Manual { snippets } = &steps.get(request.step)?.body else { return None };
        Some(Self { step: request.step, text: snippets.get(request.snippet)?.clone() })
    }

    async fn run(&self, shell: &mut Shell<'_>, console: &Console) {
        let fenced = self.text.contains('\n');
        let text = &self.text;
        let script =
            Script { text, fenced, directory: None, carries: true, shims: None, is_meant_to_fail: false };
        console.learn(shell.secrets_in(&script));
        let outcome = match shell.start(&script, console, self.step, Tap::new(console, self.step)).await {
            Ok(process) => {
                let exit =
                    process.wait(Limits { timeout: Duration::MAX, cancel: &CancellationToken::new() }).await;
                console.learn(shell.computed_secrets());
                shell.carry_on_from(&script);
                console.learn(shell.variables());
                format!("It {}.", exit.status)
            }
            Err(error) => format!("It could not be started: {error}."),
        };
        console.notice(self.step, &outcome);
    }
}

/// Runs `snippet` while waiting for the reviewer's `next` move. One that has not ended by then, such as a
/// server, is left running.
pub(super) async fn run_during<T>(
    next: impl Future<Output = T>,
    shell: &mut Shell<'_>,
    console: &Console,
    snippet: Snippet,
) -> T {
    let (mut running, mut next) = (pin!(snippet.run(shell, console)), pin!(next));
    if tokio::time::timeout(HEAD_START, &mut running).await.is_err() {
        tokio::select! {
            () = running => {}
            moved = &mut next => return moved,
        }
    }
    next.await
}

impl Desk {
    /// Starts a manual step's code, with its output on the attempt's console. Call it inside a tokio runtime.
    ///
    /// It runs in the task's own shell while the runner waits. Otherwise this process opens a shell for the
    /// attempt, and keeps that and all it has started until the attempt is decided or the shell is closed.
    pub fn run_snippet(&self, id: &AttemptId, request: SnippetRequest) -> Result<()> {
        let mut own = None;
        self.as_reviewer(id, |attempt, _| {
            let shown = Snippet::among(&attempt.check.steps, request)
                .filter(|_| attempt.answerable_steps().contains(&request.step))
                .ok_or(Error::NotAsked("that step is not waiting for its code to be run"))?;
            if attempt.finish.is_some() {
                if attempt.awaited && !attempt.check.is_done_by_hand() {
                    return Err(Error::NotAsked(
                        "the task is past that step; retry it to run its code again",
                    ));
                }
                own = Some((attempt.clone(), shown));
            }
            Ok(vec![Event::SnippetRequested(request)])
        })?;
        let Some((attempt, shown)) = own else { return Ok(()) };
        let desk = self.desk_of(&attempt);
        let snippet = desk.local_snippet(&attempt, request, &shown)?;
        desk.run_in_open_shell(Owner::Attempt(id.clone()), snippet, || desk.late_console(&attempt))
    }

    /// Code comes from the local file and never from the store, and must be what she was shown.
    fn local_snippet(&self, attempt: &Attempt, request: SnippetRequest, shown: &Snippet) -> Result<Snippet> {
        let (job, redactor) = (self.retry_job(attempt, Adjustment::default())?, self.redactor()?);
        let is_as_shown = |local: &Snippet| redactor.redact(local.text.as_bytes()) == shown.text.as_bytes();
        Snippet::among(&job.check.steps, request).filter(is_as_shown).ok_or_else(|| {
            let problem =
                Diagnostic::new(&job.check.file, format!("this code of {} has changed", job.check.id));
            problem.at(job.check.line).help("retry the check, to see it as it is now written").into()
        })
    }
}
