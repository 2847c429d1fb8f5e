//! Following a run in the terminal until it ends or is interrupted.

use crate::output;
use countersign_engine::{Result, RunEvent, RunHandle};
use countersign_model::{Attempt, Check, Question};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::time::Duration;

/// Shows progress on standard error, and hands each event to `show`, which may print.
pub(crate) async fn follow(
    mut run: RunHandle,
    mut show: impl FnMut(&RunEvent) -> Result<()>,
) -> Result<Vec<Attempt>> {
    let progress = progress_bar(run.attempts.len());
    let mut interruption = std::pin::pin!(interruption());
    let mut is_stopping = false;
    let mut shown = Ok(());
    loop {
        tokio::select! {
            () = &mut interruption, if !is_stopping => {
                is_stopping = true;
                progress.suspend(|| output::note("Stopping…"));
                run.stop();
            }
            Ok(()) = run.started.changed(), if !progress.is_hidden() => {
                let name = run.started.borrow_and_update().as_ref().map(|check| output::cell(&check.name()));
                progress.set_message(name.unwrap_or_default());
            }
            event = run.events.recv() => {
                let Some(event) = event else { break };
                match &event {
                    RunEvent::WaitingForPort(check, port) => progress.suspend(|| announce_wait(check, *port)),
                    RunEvent::Asking(attempt) => progress.suspend(|| announce_question(attempt)),
                    RunEvent::Concluded(attempt) => progress.inc(u64::from(attempt.retries.is_none())),
                    RunEvent::Decided(_) => {}
                }
                shown = shown.and(progress.suspend(|| show(&event)));
            }
        }
    }
    progress.finish_and_clear();
    let attempts = run.finished().await?;
    shown.map(|()| attempts)
}

fn progress_bar(total: usize) -> ProgressBar {
    if !std::io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {pos}/{len} {elapsed} {wide_msg}");
    let bar =
        ProgressBar::new(total as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}

fn announce_wait(check: &Check, port: u16) {
    output::note(&format!(
        "{} waits for port {port}, which another attempt or a Run button has. Decide or stop that one, or press Ctrl-C.",
        output::cell(&check.id)
    ));
}

fn announce_question(attempt: &Attempt) {
    let what = match attempt.question() {
        Some(Question::Step { step }) => attempt.check.steps.get(step).map_or("a step", |step| &step.text),
        _ => "a decision",
    };
    let (id, what) = (output::cell(&attempt.check.id), output::cell(what));
    output::note(&format!(
        "{id} waits for a person ({what}). Answer with `countersign open` or `countersign review`."
    ));
}

/// Listens from the moment that it is called, so that an early Ctrl-C also ends the run in good order.
#[cfg(unix)]
pub(crate) fn interruption() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let signals = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal);
    async {
        let [Ok(mut interrupt), Ok(mut terminate), Ok(mut hangup)] = signals else {
            return std::future::pending().await;
        };
        // Under `nohup` the output goes to a file, and a hang-up is meant to change nothing.
        let has_terminal = std::io::stderr().is_terminal();
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv(), if has_terminal => {}
        }
    }
}

#[cfg(not(unix))]
pub(crate) async fn interruption() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
