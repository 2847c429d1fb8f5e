//! A run's helpers and its temporary folder.

use super::helper::FOLDER_PREFIX;
use super::link::{FamilyId, Link, Outcome};
use super::protocol::Request;
use super::{Family, Status};
use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Answers for every process and temporary file of one run, even if the runner is killed.
pub struct Supervisor {
    pool: Arc<Pool>,
    families: AtomicU64,
}

impl Supervisor {
    /// Call inside a Tokio runtime, in a program whose `main` begins with
    /// [`become_supervisor_if_asked`](super::become_supervisor_if_asked).
    pub fn start() -> io::Result<Self> {
        // The helper comes first, or a kill in between would leave the folder with nobody to remove it.
        let make = |folder: &Path| {
            let link = Link::start(folder)?;
            DirBuilder::new().mode(0o700).create(folder).map(|()| link)
        };
        let mut names = tempfile::Builder::new();
        let (link, folder) = names.prefix(FOLDER_PREFIX).rand_bytes(16).make(make)?.keep()?;
        let links = Mutex::new(Some(vec![link]));
        Ok(Self { pool: Arc::new(Pool { folder, links }), families: AtomicU64::new(0) })
    }

    /// Starts the helpers for so many families at once, which would otherwise each wait for theirs.
    pub fn prepare_for(&self, families: usize) {
        if let Some(links) = self.pool.links().as_mut() {
            links.extend((links.len()..families).map_while(|_| Link::start(&self.pool.folder).ok()));
        }
    }

    /// For one attempt. It costs nothing until it is used.
    pub fn family(&self) -> Family {
        Family::new(self.families.fetch_add(1, Ordering::Relaxed), self.pool.clone())
    }

    /// Returns once every process is gone and the temporary folder is removed.
    pub async fn shutdown(&self) {
        let links = self.pool.links().take().unwrap_or_default();
        for closing in links.into_iter().map(Link::close).collect::<Vec<_>>() {
            _ = closing.await;
        }
        // In case a command has killed the helpers.
        super::family::remove_folder(&self.pool.folder);
    }
}

pub(super) struct Pool {
    pub folder: PathBuf,
    /// None after shutdown.
    links: Mutex<Option<Vec<Link>>>,
}

impl Pool {
    /// Sends `request` to the helper that has `family`'s processes, if there is one.
    pub(super) fn tell(&self, family: FamilyId, request: Request) -> Option<Outcome> {
        offer(self.links().as_ref()?, Some(family), family, request).ok()
    }

    /// Sends `request` to `family`'s helper, or else to a free one, or else to a new one.
    pub(super) fn assign(&self, family: FamilyId, request: Request) -> io::Result<Outcome> {
        let mut links = self.links();
        let links = links.as_mut().ok_or_else(|| io::Error::other("the run has ended"))?;
        let request =
            match offer(links, Some(family), family, request).or_else(|it| offer(links, None, family, *it)) {
                Ok(outcome) => return Ok(outcome),
                Err(request) => *request,
            };
        links.push(Link::start(&self.folder)?);
        offer(links, None, family, request).map_err(|_| helper_lost())
    }

    pub(super) fn has_processes_of(&self, family: FamilyId) -> bool {
        self.links().iter().flatten().any(|link| link.has_processes_of(family))
    }

    pub(super) fn failure_of_orphan(&self, family: FamilyId, pid: i32) -> Option<Status> {
        self.links().iter().flatten().find_map(|link| link.failure_of_orphan(family, pid))
    }

    pub(super) fn has_lost(&self, family: FamilyId) -> bool {
        self.links().iter().flatten().any(|link| link.has_lost(family))
    }

    pub(super) fn helper_of(&self, family: FamilyId) -> Option<u32> {
        self.links().iter().flatten().find(|link| link.has_processes_of(family))?.helper_pid
    }

    fn links(&self) -> MutexGuard<'_, Option<Vec<Link>>> {
        self.links.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn offer(
    links: &[Link],
    owner: Option<FamilyId>,
    family: FamilyId,
    request: Request,
) -> Result<Outcome, Box<Request>> {
    let unsent = Err(Box::new(request));
    links.iter().fold(unsent, |sent, link| sent.or_else(|request| link.send_if(owner, family, *request)))
}

pub(super) fn helper_lost() -> io::Error {
    io::Error::other("Countersign's supervisor process has ended")
}
