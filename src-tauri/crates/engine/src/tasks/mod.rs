//! The task runner.

use crate::run::Execution;
use countersign_model::{Ending, Finish};

pub(crate) async fn run(_execution: &Execution) -> Finish {
    Finish::because(Ending::Errored, "this build cannot run commands")
}
