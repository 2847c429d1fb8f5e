//! An attempt's console: turns bytes from many sources into numbered, redacted chunks of whole lines.

mod chunks;
#[cfg(test)]
mod tests;

use crate::Redactor;
use chunks::{Chunks, Lines};
use countersign_model::{ConsoleChunk, Stream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};
use tokio::task::JoinHandle;

/// How long whole lines wait for others to share their chunk.
const LINE_DELAY: Duration = Duration::from_millis(100);
/// How long a line may stay unfinished, as a prompt does, before it is shown as it is.
const PROMPT_DELAY: Duration = Duration::from_secs(1);
/// A longer line is broken.
const LONGEST_LINE: usize = 128 * 1024;

#[derive(Clone)]
pub struct Console(Arc<Mutex<State>>);

struct State {
    started: Instant,
    chunks: Chunks,
    unfinished: Vec<Unfinished>,
    timer: Option<JoinHandle<()>>,
    delays: usize,
}

/// See [`Console::delay`].
pub struct Delay(Console);

impl Drop for Delay {
    fn drop(&mut self) {
        self.0.state().delays -= 1;
    }
}

/// Output that waits for the end of its line, or of a secret that may have begun.
struct Unfinished {
    step: usize,
    stream: Stream,
    text: Vec<u8>,
    /// When it began to wait. None once all of it that is safe to show has been shown.
    since: Option<Instant>,
    /// The line's start has been shown, so a bare line end adds nothing.
    broken: bool,
}

impl Console {
    /// `sink` gets each chunk with its text, in order. It may block, and must not use this console.
    pub fn new(redactor: Redactor, sink: impl Fn(ConsoleChunk, Vec<u8>) + Send + Sync + 'static) -> Self {
        let chunks = Chunks::new(redactor, Box::new(sink));
        let state = State { started: Instant::now(), chunks, unfinished: Vec::new(), timer: None, delays: 0 };
        Self(Arc::new(Mutex::new(state)))
    }

    /// For adding to a console that already has `line` lines.
    #[must_use]
    pub fn starting_at(self, line: u64) -> Self {
        self.state().chunks.next_line = line;
        self
    }

    /// The number that the next line will get.
    pub fn next_line(&self) -> u64 {
        self.state().chunks.next_line
    }

    /// With all that it has learnt.
    pub fn redactor(&self) -> Redactor {
        self.state().chunks.redactor.clone()
    }

    /// Masks the secrets among `variables` in all that has not reached the sink yet.
    pub fn learn(&self, variables: impl IntoIterator<Item = (String, String)>) {
        let mut state = self.state();
        state.chunks.redactor = state.chunks.redactor.with_variables(variables);
    }

    /// The same for one secret that may be short, in each of its `forms`.
    pub fn learn_secret(&self, name: &str, forms: &[&str]) {
        let mut state = self.state();
        state.chunks.redactor = state.chunks.redactor.with_secret(name, forms);
    }

    /// While the result is kept, output is not shown merely because time passes. That leaves time to
    /// [`learn`](Self::learn) a secret after it has been printed.
    pub fn delay(&self) -> Delay {
        self.state().delays += 1;
        Delay(self.clone())
    }

    /// Adds Countersign's own words, as whole lines.
    pub fn notice(&self, step: usize, text: &str) {
        let mut state = self.state();
        let text = format!("{}\n", text.trim_end_matches('\n'));
        let at_ms = state.now_ms();
        state.chunks.add(Lines { step, stream: Stream::Notice, at_ms, text: text.as_bytes().into() });
        self.set_timer(&mut state);
    }

    /// Adds output, cut anywhere. Returns the number of the line in which `bytes` begin.
    pub fn write(&self, step: usize, stream: Stream, bytes: &[u8]) -> u64 {
        let mut state = self.state();
        let line = state.write(step, stream, bytes);
        self.set_timer(&mut state);
        line
    }

    /// Says that `step`'s output is complete, so that nothing of it is held back any longer.
    pub fn end_step(&self, step: usize) {
        let mut state = self.state();
        state.end_step(step);
        self.set_timer(&mut state);
    }

    /// Hands everything to the sink, except what may be the first half of a secret.
    pub fn flush(&self) {
        self.state().flush(Duration::ZERO);
    }

    fn set_timer(&self, state: &mut State) {
        if state.timer.is_none()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            state.timer = Some(runtime.spawn(flush_in_time(Arc::downgrade(&self.0))));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn flush_in_time(console: Weak<Mutex<State>>) {
    loop {
        tokio::time::sleep(LINE_DELAY).await;
        let Some(console) = console.upgrade().map(Console) else { return };
        let mut state = console.state();
        if state.delays > 0 {
            continue;
        }
        state.flush(PROMPT_DELAY);
        if state.unfinished.iter().all(|it| it.since.is_none()) {
            state.timer = None;
            return;
        }
    }
}

impl State {
    fn now_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    fn write(&mut self, step: usize, stream: Stream, mut bytes: &[u8]) -> u64 {
        let at_ms = self.now_ms();
        let known = self.unfinished.iter().position(|it| it.step == step && it.stream == stream);
        let index = known.unwrap_or_else(|| {
            self.unfinished.push(Unfinished { step, stream, text: Vec::new(), since: None, broken: false });
            self.unfinished.len() - 1
        });
        let (source, chunks) = (&mut self.unfinished[index], &mut self.chunks);
        let mut line = chunks.next_line + memchr::memchr_iter(b'\n', &source.text).count() as u64;
        if !bytes.is_empty()
            && std::mem::take(&mut source.broken)
            && let Some(rest) = bytes.strip_prefix(b"\n")
        {
            (bytes, line) = (rest, line - 1);
        }
        for piece in bytes.chunks(LONGEST_LINE) {
            source.take_in(piece, chunks, at_ms);
        }
        line
    }

    fn end_step(&mut self, step: usize) {
        let at_ms = self.now_ms();
        for mut source in self.unfinished.extract_if(.., |source| source.step == step) {
            source.release(source.text.len(), &mut self.chunks, at_ms);
        }
        self.chunks.end_step(step, at_ms);
    }

    /// Unfinished lines go too, if they have waited for `patience`.
    fn flush(&mut self, patience: Duration) {
        let at_ms = self.now_ms();
        for source in &mut self.unfinished {
            if source.since.take_if(|since| since.elapsed() >= patience).is_some() {
                source.release(self.chunks.redactor.settled_text(&source.text), &mut self.chunks, at_ms);
            }
        }
        self.chunks.emit();
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.timer.iter().for_each(JoinHandle::abort);
        while let Some(source) = self.unfinished.first() {
            self.end_step(source.step);
        }
        self.chunks.emit();
    }
}

impl Unfinished {
    fn take_in(&mut self, bytes: &[u8], chunks: &mut Chunks, at_ms: u64) {
        let earlier = self.text.len();
        self.text.extend_from_slice(bytes);
        if let Some(last_end) = memchr::memrchr(b'\n', bytes) {
            self.release(chunks.redactor.settled_lines(&self.text[..=earlier + last_end]), chunks, at_ms);
            self.since = None;
        }
        if self.text.len() >= LONGEST_LINE {
            self.release(chunks.redactor.settled_text(&self.text), chunks, at_ms);
        }
        // Memory stays bounded even if all of it looks like one secret.
        if self.text.len() >= 4 * LONGEST_LINE {
            self.release(self.text.len(), chunks, at_ms);
        }
        self.since = self.since.or_else(|| Some(Instant::now())).filter(|_| !self.text.is_empty());
    }

    /// Passes on the first `length` bytes as whole lines.
    fn release(&mut self, length: usize, chunks: &mut Chunks, at_ms: u64) {
        let released = &self.text[..length];
        let Some(&last) = released.last() else { return };
        let text = if last == b'\n' { released.into() } else { [released, b"\n"].concat().into() };
        chunks.add(Lines { step: self.step, stream: self.stream, at_ms, text });
        self.text.drain(..length);
        self.broken = last != b'\n' && self.text.is_empty();
    }
}
