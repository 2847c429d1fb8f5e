//! One attempt in progress, as its runner sees it.

use super::Job;
use super::context::{RunContext, Signal};
use super::recorder::Recorder;
use crate::{Desk, Project};
use countersign_capture::{Console, Supervisor};
use countersign_model::*;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use tokio_util::sync::CancellationToken;

pub(crate) struct Execution {
    pub(super) context: Arc<RunContext>,
    pub(super) slot: usize,
    pub(super) recorder: Arc<Recorder>,
    pub(super) snippets_served: AtomicUsize,
    /// As written. The stored copy is redacted.
    pub(crate) check: Arc<Check>,
    /// Empty unless this is a Retry with adjustments.
    pub(crate) adjustment: Adjustment,
    /// The Setup steps of the task that the adjustment names. They run first.
    pub(crate) borrowed_setup: Vec<Step>,
    pub(crate) console: Console,
}

impl Execution {
    pub(super) fn new(context: Arc<RunContext>, slot: usize, job: Job, attempt: Attempt) -> Self {
        let (adjustment, borrowed_setup) =
            job.retry.map(|it| (it.adjustment, it.borrowed_setup)).unwrap_or_default();
        let redactor = context.redactor.with_variables(adjustment.variables.clone());
        let recorder = Arc::new(Recorder::new(context.journal.clone(), redactor.clone(), attempt));
        let sink = Arc::clone(&recorder);
        let console = Console::new(redactor, move |chunk: ConsoleChunk, text| {
            let digest = chunk.blob.clone();
            sink.record_with_blob(Event::Console(chunk), digest, text);
        });
        let snippets_served = AtomicUsize::new(0);
        Self {
            context,
            slot,
            recorder,
            snippets_served,
            check: job.check,
            adjustment,
            borrowed_setup,
            console,
        }
    }

    pub(crate) fn project(&self) -> &Project {
        &self.context.desk.project
    }

    pub(crate) fn desk(&self) -> &Desk {
        &self.context.desk
    }

    pub(crate) fn run(&self) -> &Run {
        &self.context.run
    }

    pub(crate) fn supervisor(&self) -> &Supervisor {
        &self.context.supervisor
    }

    /// Cancelled by Stop and Ctrl-C. The runner then cleans up and returns [`Ending::Stopped`].
    pub(crate) fn stop(&self) -> &CancellationToken {
        &self.context.stop
    }

    pub(crate) fn record(&self, event: Event) {
        self.recorder.record([event]);
    }

    /// Call it before writing to `file` on the check's behalf, so that this does not count as an edit of the source.
    pub(crate) fn will_write(&self, file: PathBuf) {
        self.context.source().excuse(file);
    }

    /// Masks the secrets among `variables` in all that is recorded from now on.
    pub(crate) fn learn_variables(&self, variables: impl IntoIterator<Item = (String, String)>) {
        self.console.learn(variables);
        let learned = self.console.redactor();
        *self.recorder.redactor() = learned;
    }

    pub(crate) fn remark(&self, remark: Remark) {
        self.record(Event::Remarked(remark));
    }

    pub(crate) fn warn(&self, step: Option<usize>, message: impl Into<String>) {
        self.remark(Remark::new(Severity::Warning, step, message));
    }

    /// Part of what the check stands for was not tested, so a person decides even a pass.
    pub(crate) fn doubt(&self, message: String) {
        self.remark(Remark::new(Severity::Doubt, None, message));
    }

    /// Something went wrong, so the attempt will not be approved automatically.
    pub(crate) fn fault(&self, step: Option<usize>, message: impl Into<String>) {
        self.remark(Remark::new(Severity::Fault, step, message));
    }

    /// Masks the secrets in what is written outside the store.
    pub(crate) fn redact(&self, content: &mut impl FreeText) {
        self.recorder.redact(content);
    }

    pub(crate) fn attach_text(&self, step: Option<usize>, name: &str, mut text: String) {
        self.recorder.redact(&mut text);
        self.attach(step, name, EvidenceKind::Text, text.into_bytes());
    }

    pub(crate) fn attach_detail(&self, name: &str, detail: &impl Serialize) {
        let mut json = serde_json::to_value(detail).unwrap_or_default();
        self.recorder.redact(&mut json);
        self.attach(None, name, EvidenceKind::Detail, json.to_string().into_bytes());
    }

    pub(crate) fn attach_image(
        &self,
        name: &str,
        origin: ImageOrigin,
        (width, height): (u32, u32),
        png: Vec<u8>,
    ) {
        self.attach(None, name, EvidenceKind::Image { width, height, origin }, png);
    }

    fn attach(&self, step: Option<usize>, name: &str, kind: EvidenceKind, bytes: Vec<u8>) {
        let blob = Digest::of(&bytes);
        let evidence =
            Evidence { name: name.to_owned(), step, blob: blob.clone(), size: bytes.len() as u64, kind };
        self.recorder.record_with_blob(Event::Attached(evidence), blob, bytes);
    }

    /// Gives up this job's turn and its locks. A runner that goes on to wait for other jobs must call it first.
    pub(crate) fn make_way(&self) {
        self.context.signal(Signal::Done(self.slot));
    }
}
