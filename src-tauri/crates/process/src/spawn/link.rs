//! The runner's end of the socket to one helper.

use super::protocol::{Answer, Reply, Request, send_reply_pipe};
use super::{Status, helper, platform};
use std::collections::{HashMap, VecDeque};
use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

pub(super) type FamilyId = u64;

/// A helper's answer and, if it started a process, the promise of how that ends.
pub(super) type Outcome = oneshot::Receiver<(Answer, oneshot::Receiver<Status>)>;

pub(super) struct Link {
    requests: mpsc::UnboundedSender<Request>,
    state: Arc<Mutex<State>>,
    conversation: JoinHandle<()>,
    pub helper_pid: Option<u32>,
}

#[derive(Default)]
struct State {
    /// Whose processes the helper has. None while it has none and nothing is asked of it.
    owner: Option<FamilyId>,
    open: VecDeque<oneshot::Sender<(Answer, oneshot::Receiver<Status>)>>,
    running: HashMap<i32, oneshot::Sender<Status>>,
    /// How the processes failed that had outlived their parents, and whose they were.
    failed_orphans: HashMap<i32, (FamilyId, Status)>,
    has_processes: bool,
    broken: bool,
    /// Whom the helper served when it was killed.
    lost: Option<FamilyId>,
}

impl Link {
    pub(super) fn start(folder: &Path) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let replies = send_reply_pipe(&ours)?;
        let mut command = Command::new(platform::this_executable()?);
        command.arg0("countersign").arg(helper::ARGUMENT).env(helper::FOLDER, folder).current_dir("/");
        // Holding the runner's own output open would keep whoever reads that waiting.
        let helper =
            command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        ours.set_nonblocking(true)?;
        let (requests, queue) = mpsc::unbounded_channel();
        let state = Arc::<Mutex<State>>::default();
        let helper_pid = helper.id();
        let conversation = tokio::spawn(converse(ours, replies, queue, state.clone(), helper));
        Ok(Self { requests, state, conversation, helper_pid })
    }

    /// Sends `request` for `family` if the helper's owner is `expected`, and otherwise hands it back.
    ///
    /// Looking and sending are one act, or a request could reach the next owner's processes.
    pub(super) fn send_if(
        &self,
        expected: Option<FamilyId>,
        family: FamilyId,
        request: Request,
    ) -> Result<Outcome, Box<Request>> {
        let mut state = lock(&self.state);
        if state.broken || state.owner != expected {
            return Err(Box::new(request));
        }
        state.has_processes |= matches!(request, Request::Spawn(..));
        self.requests.send(request).map_err(|unsent| Box::new(unsent.0))?;
        let (answer, outcome) = oneshot::channel();
        state.owner = Some(family);
        state.open.push_back(answer);
        Ok(outcome)
    }

    pub(super) fn has_processes_of(&self, family: FamilyId) -> bool {
        let state = lock(&self.state);
        state.owner == Some(family) && state.has_processes
    }

    pub(super) fn failure_of_orphan(&self, family: FamilyId, pid: i32) -> Option<Status> {
        lock(&self.state).failed_orphans.get(&pid).filter(|it| it.0 == family).map(|it| it.1)
    }

    pub(super) fn has_lost(&self, family: FamilyId) -> bool {
        lock(&self.state).lost == Some(family)
    }

    /// Hangs up. The handle finishes when the helper has cleaned up and exited.
    pub(super) fn close(self) -> JoinHandle<()> {
        self.conversation
    }
}

async fn converse(
    socket: UnixStream,
    replies: pipe::Receiver,
    mut queue: mpsc::UnboundedReceiver<Request>,
    state: Arc<Mutex<State>>,
    mut helper: Child,
) {
    let pid = helper.id();
    let talk = async {
        while let Some(request) = queue.recv().await
            && request.send(&socket).await.is_ok()
        {}
    };
    let listen = async {
        let mut lines = BufReader::new(replies).lines();
        while let Ok(Some(line)) = lines.next_line().await
            && let Ok(reply) = serde_json::from_str(&line)
        {
            lock(&state).take_in(reply);
        }
    };
    tokio::select! { () = talk => {}, () = listen => {} }
    // A process that is just being started may still hold a copy of it.
    _ = socket.shutdown(Shutdown::Write);
    // Dropping it tells those who wait for a process, so that comes last.
    let _waiting = {
        let mut state = lock(&state);
        let lost = state.owner;
        std::mem::replace(&mut *state, State { broken: true, lost, ..State::default() })
    };
    if !helper.wait().await.is_ok_and(|status| status.success())
        && let Some(pid) = pid
    {
        end_orphans_of(pid).await;
    }
}

async fn end_orphans_of(helper: u32) {
    for (signal, patience) in helper::signals_in_turn() {
        let deadline = Instant::now() + patience;
        platform::signal_marked(helper, signal);
        while platform::is_any_marked(helper) && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        if !platform::is_any_marked(helper) {
            return;
        }
    }
}

impl State {
    fn take_in(&mut self, reply: Reply) {
        if let Some(answer) = reply.answer
            && let Some(asker) = self.open.pop_front()
        {
            let (exit, promise) = oneshot::channel();
            if let Answer::Started(pid) = answer {
                self.running.insert(pid, exit);
            }
            _ = asker.send((answer, promise));
        }
        for (pid, status) in reply.exits {
            if let Some(exit) = self.running.remove(&pid) {
                _ = exit.send(status);
            } else if let Some(owner) = self.owner.filter(|_| !status.is_success()) {
                self.failed_orphans.insert(pid, (owner, status));
            }
        }
        if reply.idle && self.open.is_empty() {
            self.has_processes = false;
            self.owner.take_if(|_| !reply.has_recovery);
        }
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
