//! The processes and scratch files of one attempt.

use super::child::Process;
use super::link::FamilyId;
use super::pipes::Pipes;
use super::protocol::{Answer, MOST_DESCRIPTORS, Request, refuse_nul};
use super::supervisor::{Pool, helper_lost};
use super::{Listener, Recovery, Spec, Status};
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::unix::pipe;
use tokio::task::JoinHandle;

/// A pipe that is still open once the family has ended was passed to another program, which may keep it for ever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_secs(2);

/// Dropping it ends its processes too, without waiting, and removes its scratch folder.
pub struct Family {
    id: FamilyId,
    pool: Arc<Pool>,
    scratch: OnceLock<PathBuf>,
    readers: Mutex<Vec<JoinHandle<()>>>,
}

impl Family {
    pub(super) fn new(id: FamilyId, pool: Arc<Pool>) -> Self {
        Self { id, pool, scratch: OnceLock::new(), readers: Mutex::default() }
    }

    /// A private folder, made on first use.
    pub fn scratch(&self) -> io::Result<&Path> {
        if let Some(folder) = self.scratch.get() {
            return Ok(folder);
        }
        let folder = self.pool.folder.join(self.id.to_string());
        match fs::create_dir(&folder) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => Ok(self.scratch.get_or_init(|| folder)),
        }
    }

    /// A private path that costs nothing unless a file is made there. That lasts until the run ends.
    pub fn private_path(&self, name: &str) -> PathBuf {
        self.pool.folder.join(format!("{}-{name}", self.id))
    }

    /// A private file that all the run's families share, written on first use.
    pub fn shared_file(&self, name: &str, content: &str) -> io::Result<PathBuf> {
        static WRITING: Mutex<()> = Mutex::new(());
        let (file, _turn) = (self.pool.folder.join(name), WRITING.lock());
        if !file.exists() {
            fs::write(&file, content).inspect_err(|_| _ = fs::remove_file(&file))?;
        }
        Ok(file)
    }

    /// Replaces what is done if this process is killed before [`Self::end`]. `held` stay open, and so locked, until that is done.
    pub fn set_recovery(&self, recovery: &Recovery, held: &[File]) -> io::Result<()> {
        let held = held.iter().take(MOST_DESCRIPTORS).map(|file| file.try_clone().map(OwnedFd::from));
        let request = Request::SetRecovery(serde_json::to_vec(recovery)?, held.collect::<io::Result<_>>()?);
        self.pool.assign(self.id, request).map(drop)
    }

    /// Whether a helper was killed while it served this family, whose processes were then ended.
    pub fn has_lost_its_supervisor(&self) -> bool {
        self.pool.has_lost(self.id)
    }

    /// Starts a process in a group of its own. `listener` gets all that it and its children write.
    pub async fn spawn(&self, mut spec: Spec, listener: impl Listener) -> io::Result<Process> {
        let stdin = spec.stdin.take().map_or_else(|| Ok(File::open("/dev/null")?.into()), feed)?;
        self.spawn_reading(spec, stdin, listener).await
    }

    /// The same, with `stdin` as its standard input.
    pub async fn spawn_reading(
        &self,
        spec: Spec,
        stdin: OwnedFd,
        listener: impl Listener,
    ) -> io::Result<Process> {
        refuse_nul(&spec)?;
        #[cfg(target_os = "macos")]
        let mut spec = spec;
        #[cfg(target_os = "macos")]
        crate::bash::replace_if_old(&mut spec)?;
        let (pipes, [stdout, stderr]) = Pipes::open(spec.merge_streams)?;
        #[cfg(target_os = "macos")]
        self.pool.tell(self.id, Request::HoldPipes(pipes.clone_readers()?));
        let outcome = self.pool.assign(self.id, Request::Spawn(spec, [stdin, stdout, stderr]))?;
        match outcome.await {
            Ok((Answer::Started(pid), status)) => {
                let (process, reader) =
                    Process::watch(pid, self.id, self.pool.clone(), status, pipes, listener);
                self.readers.lock().unwrap_or_else(PoisonError::into_inner).push(reader);
                Ok(process)
            }
            Ok((Answer::Refused(errno), _)) => Err(io::Error::from_raw_os_error(errno)),
            Ok((Answer::Done, _)) | Err(_) => Err(helper_lost()),
        }
    }

    /// Whether anything that it started is alive, however far removed.
    pub fn has_live_processes(&self) -> bool {
        self.pool.has_processes_of(self.id)
    }

    /// How one of its processes failed after its parent had ended. Only Linux tells.
    pub fn failure_of_orphan(&self, pid: i32) -> Option<Status> {
        self.pool.failure_of_orphan(self.id, pid)
    }

    /// The ids of all that it started and that is alive, however far removed.
    pub fn processes(&self) -> Vec<i32> {
        self.pool.helper_of(self.id).map(super::platform::descendants).unwrap_or_default()
    }

    /// Ends all that it started, with TERM and then KILL, and waits until they are gone and their output
    /// is read. It can start more afterwards.
    pub async fn end(&self) {
        if let Some(cleared) = self.pool.tell(self.id, Request::Clear) {
            _ = cleared.await;
        }
        let readers = std::mem::take(&mut *self.readers.lock().unwrap_or_else(PoisonError::into_inner));
        for mut reader in readers.into_iter().filter(|reader| !reader.is_finished()) {
            if tokio::time::timeout(LAST_OUTPUT_WAIT, &mut reader).await.is_err() {
                reader.abort();
            }
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.pool.tell(self.id, Request::Clear);
        self.scratch.get().inspect(|folder| remove_folder(folder));
    }
}

/// Returns a pipe that yields `bytes`. A process that never reads it holds up nothing.
pub(super) fn feed(bytes: Vec<u8>) -> io::Result<OwnedFd> {
    let (reader, mut writer) = io::pipe()?;
    fcntl(&writer, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    let written = writer.write(&bytes).unwrap_or(0);
    if written < bytes.len() {
        let mut writer = pipe::Sender::from_owned_fd_unchecked(writer.into())?;
        tokio::spawn(async move { writer.write_all(&bytes[written..]).await });
    }
    Ok(reader.into())
}

/// Removes a temporary folder, even if a command has made parts of it read-only.
pub(super) fn remove_folder(folder: &Path) {
    fn unlock(folder: &Path) {
        _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).for_each(|it| unlock(&it.path()));
    }
    if fs::remove_dir_all(folder).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
        unlock(folder);
        _ = fs::remove_dir_all(folder);
    }
}
