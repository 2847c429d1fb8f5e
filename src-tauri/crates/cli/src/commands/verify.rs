//! `countersign verify`: says what was changed, removed or lost.

use crate::exit::{Exit, Outcome};
use crate::invocation::Invocation;
use crate::output;
use countersign_engine::{verify_bundle, verify_store};
use countersign_formats::text::counted;
use countersign_model::{Fault, Verification};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A bundle to check, without importing it [default: the project's store]
    bundle: Option<PathBuf>,
}

pub(super) fn run(invocation: &Invocation, arguments: &Arguments) -> Outcome {
    let found = match &arguments.bundle {
        Some(bundle) => verify_bundle(&invocation.path(bundle))?,
        None => verify_store(&invocation.project()?)?,
    };
    let Verification { records, blobs, chains, faults } = &found;
    if invocation.json {
        let mut document = json!(found);
        document["intact"] = faults.is_empty().into();
        output::json(&document);
    } else if faults.is_empty() {
        output::line(&format!("Intact: {} and {}.", counted(*records, "record"), counted(*blobs, "blob")));
        output::table(chains.iter().map(|chain| {
            [format!("Origin {} ends at record {}:", chain.origin, chain.records), chain.hash.to_string()]
        }));
    } else {
        faults.iter().for_each(|fault| output::line(&output::cell(&describe(fault))));
        output::line(&format!("Not intact: {}.", counted(faults.len(), "fault")));
    }
    Ok(if faults.is_empty() { Exit::Done } else { Exit::Failed })
}

fn describe(Fault { attempt, task_id, message, .. }: &Fault) -> String {
    match (attempt, task_id) {
        (Some(attempt), Some(task)) => format!("{task}, attempt {attempt}: {message}"),
        (Some(attempt), None) => format!("Attempt {attempt}: {message}"),
        (None, _) => message.clone(),
    }
}
