//! Takes a run's jobs from queued to decided, whatever their kind.

use super::Runs;
use super::context::{RunContext, Signal};
use super::enqueue::{MaskedCheck, enqueue, prepare};
use super::live_attempt::LiveAttempt;
use super::queue::Queue;
use crate::Result;
use crate::assess::Assessor;
use countersign_model::*;
use countersign_runner::{Execution, Job, Runner};
use countersign_store::Durability;
use std::sync::Arc;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

pub(super) struct Scheduler {
    context: Arc<RunContext>,
    queue: Queue,
    /// Each job with its latest attempt, in the order given.
    slots: Vec<(Job, Attempt)>,
}

impl Scheduler {
    pub(super) fn new(context: Arc<RunContext>, slots: Vec<(Job, Attempt)>, jobs: Option<usize>) -> Self {
        let mut queue = Queue::new(jobs);
        for (slot, (job, _)) in slots.iter().enumerate() {
            queue.push_back(slot, &job.in_run(&context.run, &context.desk.project));
        }
        slots.iter().for_each(|(job, _)| job.runner.queued());
        Self { context, queue, slots }
    }

    /// Each job's last attempt. After a failure of our own the others are still stopped in good order.
    pub(super) async fn run(mut self, mut signals: mpsc::UnboundedReceiver<Signal>) -> Result<Vec<Attempt>> {
        let mut running = JoinSet::new();
        let mut outcome = Ok(());
        loop {
            while !self.context.stop.is_cancelled()
                && let Some(slot) = self.queue.start_next()
            {
                let (job, attempt) = self.slots[slot].clone();
                running.spawn(carry_out(Arc::clone(&self.context), slot, job, attempt));
            }
            tokio::select! {
                // An attempt's signals come before its end, and a retry takes over its slot.
                biased;
                Some(signal) = signals.recv() => match signal {
                    Signal::WaitsForPerson(slot) => self.queue.release_turn(slot),
                    Signal::Done(slot) => self.queue.done(slot),
                },
                ended = running.join_next() => {
                    let Some(ended) = ended else { break };
                    let settled = ended.map_err(Into::into).flatten().and_then(|(slot, it)| self.settle(slot, it));
                    outcome = outcome.and(settled.inspect_err(|_| self.context.stop.cancel()));
                }
            }
        }
        outcome.map(|()| self.close())
    }

    fn settle(&mut self, slot: usize, attempt: Attempt) -> Result<()> {
        self.queue.done(slot);
        let follows = attempt.awaited
            && attempt.verdict() == Some(Verdict::Retry)
            && !attempt.is_opened_live()
            && !self.context.stop.is_cancelled();
        self.slots[slot].1 = attempt;
        if follows {
            return self.follow_retry(slot);
        }
        let attempt = &mut self.slots[slot].1;
        if attempt.awaited {
            record(&self.context, attempt, Event::Released);
        }
        Ok(())
    }

    fn follow_retry(&mut self, slot: usize) -> Result<()> {
        let RunContext { desk, run, redactor, .. } = &*self.context;
        let (job, attempt) = &self.slots[slot];
        let retry = Runs::of(desk).job_for_live_retry(job, attempt);
        let assessor = Assessor::on(desk, Arc::clone(&self.context.settings), None)?;
        let prepared = prepare(&assessor, &retry.check, MaskedCheck::of(&retry, redactor)?)?;
        let next = desk.store.write(Durability::Machine, |writer| {
            writer.append(&Entry::Attempt(attempt.id.clone(), Event::Released))?;
            enqueue(writer, run, &retry, prepared)
        })?;
        self.queue.push_front(slot, &retry.in_run(run, &desk.project));
        self.slots[slot] = (retry, next);
        Ok(())
    }

    /// Marks what a stop kept from starting.
    fn close(self) -> Vec<Attempt> {
        let mut attempts: Vec<_> = self.slots.into_iter().map(|(_, attempt)| attempt).collect();
        for attempt in attempts.iter_mut().filter(|attempt| attempt.finish.is_none()) {
            record(&self.context, attempt, Event::Finished(Finish::new(Ending::Stopped)));
        }
        attempts
    }
}

fn record(context: &RunContext, attempt: &mut Attempt, event: Event) {
    context.journal.append(vec![Entry::Attempt(attempt.id.clone(), event.clone())]);
    attempt.apply(event, Timestamp::now());
}

async fn carry_out(
    context: Arc<RunContext>,
    slot: usize,
    job: Job,
    attempt: Attempt,
) -> Result<(usize, Attempt)> {
    context.started.send_replace(Some(Arc::clone(&attempt.check)));
    let runner = Arc::clone(&job.runner);
    let live = Arc::new(LiveAttempt::new(context, slot, &job, attempt));
    let execution = Execution::new(live.clone(), job, live.console.clone());
    let finish = match live.wait_for_ports(&runner.ports(&execution)).await? {
        Some(_claims) => start(&live, &execution, &*runner).await?,
        None => Finish::new(Ending::Stopped),
    };
    let id = live.recorder.attempt().id.clone();
    live.context.source().stop_work(&id);
    live.conclude(finish, execution.run().launcher != Launcher::Window).await;
    execution.console.flush();
    // A retry takes over its turn and its ports, so the next job must not get in between.
    let is_retried = live.recorder.attempt().verdict() == Some(Verdict::Retry);
    if !is_retried {
        execution.make_way();
    }
    live.wait_for_decision().await;

    let attempt = live.recorder.attempt().clone();
    let was_left_to_a_person = attempt.awaited;
    Ok((slot, if was_left_to_a_person { live.catch_up().await? } else { attempt }))
}

/// Records what the attempt starts on, and leaves the rest to its runner.
async fn start(live: &LiveAttempt, execution: &Execution, runner: &dyn Runner) -> Result<Finish> {
    let id = live.recorder.attempt().id.clone();
    let snapshot = live.context.source().begin(id, &execution.check);
    let source = SourceState { branch: execution.run().source.branch.clone(), ..snapshot.state.clone() };
    if source != execution.run().source {
        execution.record(Event::SourceChanged(source));
    }
    live.snapshot.get_or_init(|| snapshot);
    let watched = live.context.source().watched(&execution.check, &live.context.settings);
    execution.record(Event::Started { watched: watched.fingerprint() });
    for glob in &watched.unmatched {
        execution.warn(None, format!("Watches `{glob}` matches no file, so the whole source counts"));
    }
    if let Some(approval) = live.approval_in_place_of_a_run()? {
        execution.record(Event::Decided(approval));
        return Ok(Finish::new(Ending::Carried));
    }
    Ok(match execution.project().root() {
        root if root.is_dir() => runner.run(execution).await,
        root => Finish::because(Ending::Errored, format!("the project's folder {} is gone", root.display())),
    })
}
