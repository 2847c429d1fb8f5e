//! What a run has left behind in a sandbox.

use crate::sandbox::{PATIENCE, Sandbox, eventually};
use std::fs;
use std::time::Instant;

impl Sandbox {
    /// The command lines of the processes that run in the project or name its temporary folder.
    pub(crate) fn processes(&self) -> Vec<String> {
        let temporary = self.outside("tmp").to_string_lossy().into_owned();
        let processes = fs::read_dir("/proc").unwrap().flatten().filter_map(|process| {
            let command = fs::read_to_string(process.path().join("cmdline")).ok()?.replace('\0', " ");
            let is_inside = fs::read_link(process.path().join("cwd")).ok()?.starts_with(&self.root);
            (is_inside || command.contains(&temporary)).then_some(command)
        });
        processes.collect()
    }

    /// Its processes and its temporary files.
    fn leftovers(&self) -> Vec<String> {
        let files = fs::read_dir(self.outside("tmp")).unwrap().flatten();
        files.map(|file| file.path().display().to_string()).chain(self.processes()).collect()
    }

    /// After a kill, the supervisor cleans up by itself.
    #[track_caller]
    pub(crate) fn wait_until_nothing_is_left(&self) {
        let began = Instant::now();
        eventually("the clean-up", || {
            (self.leftovers().is_empty() || began.elapsed() > PATIENCE / 2).then_some(())
        });
        self.assert_nothing_is_left();
    }

    #[track_caller]
    pub(crate) fn assert_nothing_is_left(&self) {
        assert_eq!(self.leftovers(), Vec::<String>::new());
    }
}
