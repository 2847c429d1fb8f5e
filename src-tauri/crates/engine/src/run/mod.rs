//! Starting a run, following it, and stopping it.

mod added_code;
mod context;
mod conversation;
mod enqueue;
mod live_attempt;
mod new_files;
mod port_turns;
mod queue;
mod recorder;
mod retry_job;
mod scheduler;
mod source_watch;
mod standing_approval;
mod tick;

pub(crate) use enqueue::{MaskedCheck, enqueue, prepare, redact_adjustment};
pub(crate) use new_files::NewFiles;

use crate::assess::Assessor;
use crate::desk::host_name;
use crate::desk::service;
use crate::preferences::Trust;
use crate::round_rules::{require_included, require_unsigned};
use crate::rounds::Rounds;
use crate::threads::side_by_side;
use crate::{Error, Preferences, Result, platform};
use context::RunContext;
use countersign_model::*;
use countersign_process::Supervisor;
use countersign_runner::Job;
use countersign_store::{Durability, Journal, Store};
use scheduler::Scheduler;
use source_watch::{SourceWatch, StampedSnapshot};
use std::sync::{Arc, Mutex};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

/// Each holds up the first job a little, and a run of few commands may never need it.
const MOST_EARLY_HELPERS: usize = 4;

#[derive(Clone, Debug)]
pub struct RunOptions {
    pub launcher: Launcher,
    /// Stay for a person's answers.
    pub attended: bool,
    /// Run every job side by side, this many at a time.
    pub jobs: Option<usize>,
    pub tick: bool,
    pub scope: Scope,
    pub shard: Option<Shard>,
}

impl RunOptions {
    /// A run from the window is attended, and ticks as its user prefers.
    pub fn new(launcher: Launcher) -> Self {
        let in_window = launcher == Launcher::Window;
        let tick = in_window && Preferences::load().tick;
        Self { launcher, attended: in_window, jobs: None, tick, scope: Scope::default(), shard: None }
    }
}

#[derive(Clone, Debug)]
pub enum RunEvent {
    /// The check cannot start while another run or a Run button has this port.
    WaitingForPort(Arc<Check>, u16),
    /// The runner waits for the answer to the attempt's question.
    Asking(Box<Attempt>),
    /// The machine's part is over, and in the store.
    Concluded(Box<Attempt>),
    /// A person has decided an attempt that the runner waited for.
    Decided(Box<Attempt>),
}

/// A run goes on whether or not its handle is kept.
pub struct RunHandle {
    pub id: RunId,
    /// Each job's first attempt.
    pub attempts: Vec<AttemptId>,
    /// The check that was started last.
    pub started: watch::Receiver<Option<Arc<Check>>>,
    /// Ends when the run does.
    pub events: mpsc::UnboundedReceiver<RunEvent>,
    stop: CancellationToken,
    outcome: JoinHandle<Result<Vec<Attempt>>>,
}

impl RunHandle {
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// Each job's last attempt, once all is on disk and no process is left.
    pub async fn finished(self) -> Result<Vec<Attempt>> {
        self.outcome.await?
    }
}

service! {
    /// Starts and stops runs.
    Runs
}

impl Runs<'_> {
    /// Records all the jobs, then runs them in the background. Call it inside a tokio runtime.
    ///
    /// From the window, commands that are new to the reviewer give [`Error::Untrusted`] and nothing runs.
    pub fn start(&self, jobs: Vec<Job>, options: RunOptions) -> Result<RunHandle> {
        if options.launcher == Launcher::Window {
            Trust::of(self.desk).require_trust(&jobs)?;
        }
        let (redactor, settings) = (self.desk.redactor()?, Arc::new(self.desk.project.settings()?));
        let rewritten = settings.rewritten_files()?;
        let created = self.desk.store.read(|reader| reader.created_files())?;
        // Taking the snapshot is mostly waiting for git.
        let (stamped, masked) = side_by_side(
            || StampedSnapshot::take(&self.desk.project, &created),
            || jobs.iter().map(|job| MaskedCheck::of(job, &redactor)).collect::<Result<Vec<_>>>(),
        );
        let assessor = Assessor::on(self.desk, Arc::clone(&settings), Some(Arc::clone(&stamped.snapshot)))?;
        let prepared = jobs.iter().zip(masked?).map(|(job, masked)| prepare(&assessor, &job.check, masked));
        let prepared = prepared.collect::<Result<Vec<_>>>()?;
        let mut run = describe_run(&options, stamped.snapshot.state.clone());
        run.edit_text(&mut |text| redactor.edit(text));
        let run = Arc::new(run);

        let (runtime, at_once) = (Handle::current(), options.jobs.unwrap_or(1).min(jobs.len()));
        let (attempts, supervisor, lock) = self.desk.store.write(Durability::Machine, |writer| {
            require_unsigned(writer, &run.scope)?;
            require_included(writer, &run.scope, jobs.iter().map(Job::check))?;
            writer.keep_file_list(&stamped.snapshot.list)?;
            writer.append(&Entry::RunStarted(Run::clone(&run)))?;
            let queued =
                jobs.iter().zip(prepared).map(|(job, prepared)| enqueue(writer, &run, job, prepared));
            let ((supervisor, lock), attempts) = side_by_side(
                || (start_supervisor(&runtime, at_once), self.desk.store.lock_run(&run.id)),
                || queued.collect::<Result<Vec<_>>>(),
            );
            Ok::<_, Error>((attempts?, supervisor?, lock?))
        })?;

        // A connection of its own, so that a long write holds up no reader in this process.
        let journal = Journal::start(Store::open(self.desk.store.dir())?);
        let project = Arc::clone(&self.desk.project);
        let mut source = SourceWatch::new(
            project,
            journal.clone(),
            run.id.clone(),
            (stamped, created),
            rewritten,
            jobs.len(),
        );
        // The checks have been read, and an approval may tick a box in their files at any time.
        jobs.iter().for_each(|job| source.excuse(self.desk.project.root().join(&job.check.file)));
        let (changed, changes) = watch::channel(0);
        let (started, started_heard) = watch::channel(None);
        let (events, events_heard) = mpsc::unbounded_channel();
        let (signals, signals_heard) = mpsc::unbounded_channel();
        let (id, desk, stop) = (run.id.clone(), self.desk.clone(), CancellationToken::new());
        let context = Arc::new(RunContext {
            desk,
            source: Mutex::new(source),
            settings,
            run,
            journal,
            supervisor,
            browser: Default::default(),
            variables: Mutex::default(),
            needs_a_wipe: Default::default(),
            redactor,
            stop: stop.clone(),
            changes,
            started,
            events,
            signals,
        });

        let ids = attempts.iter().map(|attempt| attempt.id.clone()).collect();
        let scheduler =
            Scheduler::new(Arc::clone(&context), jobs.into_iter().zip(attempts).collect(), options.jobs);
        let outcome = tokio::spawn(async move {
            let attempts = context.watched(changed, scheduler.run(signals_heard)).await;
            let ended = context.end().await;
            drop(lock);
            let attempts = ended.and(attempts)?;
            if options.tick {
                Runs::of(&context.desk).tick(&attempts)?;
            }
            Ok(attempts)
        });
        Ok(RunHandle { id, attempts: ids, started: started_heard, events: events_heard, stop, outcome })
    }

    /// How the window runs checks.
    pub fn window_options(&self) -> Result<RunOptions> {
        Ok(RunOptions { scope: Rounds::of(self.desk).working_scope()?, ..RunOptions::new(Launcher::Window) })
    }

    /// Asks a run to stop, whichever process runs it.
    pub fn stop(&self, run: &RunId) -> Result<()> {
        Ok(self
            .desk
            .store
            .write(Durability::Machine, |writer| writer.append(&Entry::StopRequested(run.clone())))?)
    }
}

fn start_supervisor(runtime: &Handle, jobs_at_once: usize) -> Result<Supervisor> {
    let _entered = runtime.enter();
    let supervisor = Supervisor::start().map_err(Error::Supervisor)?;
    supervisor.prepare_for(jobs_at_once.min(MOST_EARLY_HELPERS));
    Ok(supervisor)
}

pub(crate) fn describe_run(options: &RunOptions, source: SourceState) -> Run {
    Run {
        id: RunId::random(),
        launcher: options.launcher,
        attended: options.attended,
        host: host_name(),
        os: platform::operating_system(),
        source,
        scope: options.scope.clone(),
        shard: options.shard,
    }
}
