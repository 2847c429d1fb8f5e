//! `countersign list`: parses and classifies, and runs nothing.

use crate::exit::Outcome;
use crate::invocation::Invocation;
use crate::output;
use countersign_engine::{Discovery, Job, Source};
use countersign_model::{Check, CheckKind, Diagnostic, Step, StepBody, file_label};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Task files, plans or playbooks [default: all that the project has]
    files: Vec<PathBuf>,
}

pub(super) fn run(invocation: &Invocation, arguments: &Arguments) -> Outcome {
    let found = invocation.checks(&invocation.project()?, &arguments.files)?.require_checks();
    if invocation.json {
        output::json(&listing_json(&found));
    } else {
        for source in &found.sources {
            print_file(source);
            if !arguments.files.is_empty() {
                print_steps_for_a_person(source);
            }
        }
        for plan in &found.suggested_plans {
            let plan = output::cell(plan);
            output::note(&format!(
                "{plan} looks like a test plan. To add it, list it under `plans` in countersign.toml."
            ));
        }
    }
    Ok(output::diagnostics(&found))
}

fn print_file(file: &Source) {
    let reading = file.reading.as_ref().map(|reading| format!(" ({reading})")).unwrap_or_default();
    output::line(&output::cell(&format!("{}{reading}", file_label(&file.file))));
    output::table(file.checks.iter().map(Job::check).map(|check| {
        let summary = format!("{} ({})", check.title, check.classification_reason);
        [format!("  {}", check.id), format!("line {}", check.line), check.classification.to_string(), summary]
    }));
}

/// An author may have meant these for the machine, and missed a backtick or a pattern's wording.
fn print_steps_for_a_person(file: &Source) {
    let tasks = file.checks.iter().map(Job::check).filter(|check| check.kind == CheckKind::Task);
    let steps = tasks.flat_map(|task| task.steps.iter().map(move |step| (task, step)));
    let rows = steps.filter_map(|(task, step)| {
        let verb = match step.body {
            StepBody::Manual { .. } => "does",
            StepBody::Human => "judges",
            _ => return None,
        };
        Some([format!("  {}", task.id), format!("line {}", step.line), verb.to_owned(), step.text.clone()])
    });
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        output::line("A person");
        output::table(rows);
    }
}

#[derive(Serialize)]
struct Listing<'a> {
    checks: Vec<Listed<'a>>,
    problems: Vec<&'a Diagnostic>,
    warnings: Vec<&'a Diagnostic>,
    files: Vec<Value>,
    suggested_plans: &'a [String],
}

/// Becomes a tree only while it is written, since that takes many times the memory of the check.
struct Listed<'a>(&'a Check);

impl Serialize for Listed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        check_json(self.0).serialize(serializer)
    }
}

pub(crate) fn listing_json(found: &Discovery) -> impl Serialize {
    Listing {
        checks: found.checks().map(Listed).collect(),
        problems: found.all_problems().collect(),
        warnings: found.all_warnings().collect(),
        files: found
            .sources
            .iter()
            .map(|it| json!({"file": it.file, "kind": it.kind, "reading": it.reading}))
            .collect(),
        suggested_plans: &found.suggested_plans,
    }
}

fn check_json(check: &Check) -> Value {
    json!({
        "id": check.id,
        "key": check.key,
        "kind": check.kind,
        "title": check.title,
        "file": check.file,
        "line": check.line,
        "cycle": check.cycle,
        "headings": check.headings,
        "classification": check.classification,
        "classification_reason": check.classification_reason,
        "parallel": check.parallel,
        "steps": check.steps.iter().map(step_json).collect::<Vec<_>>(),
        "captures": check.captures,
        "human_review": check.human_review,
        "covers": check.covers,
        "watches": check.watches,
    })
}

fn step_json(step: &Step) -> Value {
    let kind = match &step.body {
        StepBody::Command(command) => {
            return json!({
                "field": step.field, "kind": "command", "text": command.scripts.join(" && "), "line": step.line,
                "commands": command.scripts, "background": command.background, "directory": command.directory,
                "timeout_seconds": command.timeout_ms.map(|ms| ms as f64 / 1000.0),
            });
        }
        StepBody::Manual { .. } => "manual",
        StepBody::Machine(_) | StepBody::Builtin => "machine",
        StepBody::Human => "human",
    };
    json!({"field": step.field, "kind": kind, "text": step.text, "line": step.line})
}
