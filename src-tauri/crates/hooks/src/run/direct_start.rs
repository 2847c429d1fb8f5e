//! Starts a hook whose command is only a path without the shell in between, which costs as much as many a hook.

use super::output_buffer::OutputBuffer;
use crate::rules::HandlerAction;
use countersign_process::{Family, Limits, Spec};
use countersign_runner::Environment;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

const ENV_PROGRAM: &str = "/usr/bin/env";
const ANSWER_WAIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct DirectStart {
    /// Each environment that the shell was given, and what it passes on of that.
    environments: Mutex<Vec<(Environment, Option<Environment>)>>,
}

impl DirectStart {
    /// What `through_shell`, which carries out `action`, would start. None if that is not certain.
    pub(super) async fn spec(
        &self,
        action: &HandlerAction,
        through_shell: &Spec,
        family: &Family,
        stop: &CancellationToken,
    ) -> Option<Spec> {
        let HandlerAction::Shell(script) = action else { return None };
        let project = through_shell.cwd.to_str()?;
        let value_of = |name: &str| (name == "CLAUDE_PROJECT_DIR").then(|| project.to_owned());
        let path = countersign_shell::only_path(script, value_of)?;

        let mut environments = self.environments.lock().await;
        if environments.iter().all(|(given, _)| *given != through_shell.env) {
            environments.push((through_shell.env.clone(), ask_the_shell(through_shell, family, stop).await));
        }
        let mut env = environments.iter().find(|(given, _)| *given == through_shell.env)?.1.clone()?;
        // There bash names the program that it starts.
        env.iter_mut().filter(|it| it.0 == "_" && it.1 == ENV_PROGRAM).for_each(|it| it.1 = (&path).into());
        Some(Spec { env, stdin: through_shell.stdin.clone(), ..Spec::new(path, project) })
    }
}

/// Each shell sets some variables, such as `PWD`, and drops others.
async fn ask_the_shell(shell: &Spec, family: &Family, cancel: &CancellationToken) -> Option<Environment> {
    let question = Spec::new(&shell.program, &shell.cwd).args(["-c", &format!("{ENV_PROGRAM} -0")]);
    let printed = OutputBuffer::default();
    let process = family.spawn(question.envs(shell.env.clone()), printed.listener(|| {})).await.ok()?;
    let exit = process.wait(Limits { timeout: ANSWER_WAIT, cancel }).await;
    let [answer, complaint] = printed.into_texts();
    let is_exact =
        exit.status.is_success() && complaint.is_empty() && !answer.contains(char::REPLACEMENT_CHARACTER);
    let variables = answer.strip_suffix('\0').filter(|_| is_exact)?.split('\0');
    variables.map(|it| it.split_once('=').map(|(name, value)| (name.into(), value.into()))).collect()
}
