//! Which project the window has open.

use crate::arguments::Arguments;
use crate::environment::ChildEnvironment;
use crate::error::{CommandError, Result};
use crate::prefetched::Prefetched;
use countersign_engine::{Desk, ErrorCode, Preferences, Project, copy_demo};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub(crate) struct Session {
    pub(crate) environment: ChildEnvironment,
    pub(crate) prefetched: Prefetched,
    /// An error says why the project named at launch could not be opened.
    opened: Mutex<Result<Option<Desk>>>,
    launched: OnceLock<()>,
}

impl Session {
    pub(crate) fn new(environment: ChildEnvironment) -> Self {
        Self {
            environment,
            prefetched: Prefetched::default(),
            opened: Mutex::new(Ok(None)),
            launched: OnceLock::new(),
        }
    }

    pub(crate) fn launch(&self, arguments: &Arguments) {
        *self.lock() = self.desk_for(arguments);
        let _ = self.launched.set(());
    }

    /// Opens the project that `arguments` name, or closes the open one. A failure changes nothing.
    pub(crate) fn switch(&self, arguments: &Arguments) -> Result {
        self.launched.wait();
        let desk = self.desk_for(arguments)?;
        self.prefetched.take();
        *self.lock() = Ok(desk);
        Ok(())
    }

    /// Blocks until the launch is over.
    pub(crate) fn opened(&self) -> Result<Option<Desk>> {
        self.launched.wait();
        self.lock().clone()
    }

    pub(crate) fn desk(&self) -> Result<Desk> {
        self.opened()?.ok_or_else(|| CommandError::new(ErrorCode::Refused, "no project is open"))
    }

    fn desk_for(&self, Arguments { path, demo, store, .. }: &Arguments) -> Result<Option<Desk>> {
        let project = match path {
            Some(path) => project_of(path)?,
            None if *demo => Project::at(&copy_demo()?)?,
            None => return Ok(None),
        };
        let desk =
            Desk::open(project.with_store(store.clone()).with_environment(self.environment.variables()))?
                .in_the_window();
        if !demo {
            // A list of recent projects that cannot be written is no reason to refuse this one.
            let _ = Preferences::remember_project(desk.project().root());
        }
        Ok(Some(desk))
    }

    fn lock(&self) -> MutexGuard<'_, Result<Option<Desk>>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn project_of(path: &Path) -> countersign_engine::Result<Project> {
    if path.is_file() {
        Project::around(&Path::new(".").join(path).with_file_name(""))
    } else {
        Project::at(path)
    }
}
