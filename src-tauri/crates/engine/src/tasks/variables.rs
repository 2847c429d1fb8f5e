//! A command's variables: those that nothing has set, and those that hold secrets.

use super::commands::Place;
use super::shell::{Script, sourced_files, used_variables};
use super::task::{Progress, Task};
use crate::run::Heard;
use countersign_capture::secret_assignments;
use countersign_model::{Command, Launcher, Question};

const LARGEST_SOURCED_FILE: u64 = 1 << 20;

impl Task<'_> {
    /// In the window, asks for the values that the command lacks.
    pub(super) async fn ask_for_variables(&mut self, place: Place, command: &Command) -> Progress {
        let run = self.execution.run();
        let Some(step) = place.step().filter(|_| run.attended && run.launcher == Launcher::Window) else {
            return Ok(());
        };
        let names = self.unset_variables(&command.scripts.join("\n"));
        if !names.is_empty()
            && let Heard::Variables(mut given) = self.ask(Question::Variables { step, names }).await?
        {
            given.retain(|_, value| !value.is_empty());
            given.iter().for_each(|(name, value)| self.shell.export(name, value));
            self.execution.learn_variables(given);
        }
        Ok(())
    }

    pub(super) fn warn_of_unset_variables(&self, place: Place, script: &str) {
        for name in self.unset_variables(script) {
            let message = format!("${name} is not set by this command, an earlier step or the environment");
            self.execution.warn(place.step(), message);
        }
    }

    fn unset_variables(&self, script: &str) -> Vec<String> {
        let mut names = used_variables(script);
        names.retain(|name| self.shell.variable(name).is_none());
        if !names.is_empty() {
            let sourced = self.sourced_text(script, None);
            names.retain(|name| !sourced.contains(&format!("{name}=")));
        }
        names
    }

    /// The shell tells its variables only when a step ends, by when it may have printed them.
    pub(super) fn learn_secrets_in(&self, script: &Script<'_>) {
        let sourced = self.sourced_text(script.text, script.directory);
        self.execution.learn_variables([script.text, &sourced].into_iter().flat_map(secret_assignments));
    }

    fn sourced_text(&self, script: &str, directory: Option<&str>) -> String {
        let files = sourced_files(script).into_iter().map(|file| match directory {
            Some(directory) => self.shell.resolve(directory).join(file),
            None => self.shell.resolve(file),
        });
        let small = files
            .filter(|file| file.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_SOURCED_FILE));
        small.filter_map(|file| std::fs::read_to_string(file).ok()).collect::<Vec<_>>().join("\n")
    }
}
