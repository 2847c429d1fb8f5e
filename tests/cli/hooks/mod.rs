//! `countersign hooks`, against real shell, Python and Node hooks.

mod claude_code;
mod direct_start;
mod faults;
mod go_ahead;
mod input;
mod lifecycle;
mod limits;
mod protocol;
mod running;
mod tools;
mod undo;

use crate::sandbox::{Ran, Sandbox};
use serde_json::{Value, json};

const PLAYBOOK: &str = "playbook.json";
const SETTINGS: &str = ".claude/settings.json";
/// Appends each event that it gets to `events.jsonl`.
const RECORDER: &str = "cat >> events.jsonl";
const GUARD: &str = "echo refused >&2; exit 2";

/// A project with one shell hook for `event`.
fn project(event: &str, command: &str) -> Sandbox {
    with_hooks(json!({event: [group(&[command])]}))
}

fn with_hooks(hooks: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, json!({"hooks": hooks}).to_string());
    sandbox
}

/// A project whose one PreToolUse hook has `fields` too.
fn with_handler(command: &str, fields: Value) -> Sandbox {
    with_hooks(json!({"PreToolUse": [{"hooks": [handler(command).with(fields)]}]}))
}

fn group(commands: &[&str]) -> Value {
    json!({"hooks": commands.iter().map(|command| handler(command)).collect::<Value>()})
}

fn handler(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

/// A shell hook that prints `reply`.
fn replying(reply: &Value) -> String {
    format!("printf %s '{reply}'")
}

fn permission(decision: &str, reason: &str) -> Value {
    json!({"hookSpecificOutput":
        {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}})
}

fn blocking(command: &str, patterns: &[&str]) -> Value {
    json!({"handler_name": "Guard", "title": command, "event_type": "PreToolUse", "command": command,
        "test_type": "blocking", "expected_decision": "deny", "expected_message_patterns": patterns})
}

fn advisory(command: &str, patterns: &[&str]) -> Value {
    blocking(command, patterns).with(json!({"test_type": "advisory", "expected_decision": "allow"}))
}

trait With {
    /// The same object, with `fields` laid over it.
    fn with(self, fields: Value) -> Value;
}

impl With for Value {
    fn with(mut self, fields: Value) -> Value {
        self.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self
    }
}

impl Sandbox {
    fn write_playbook(&self, tests: &[Value]) {
        let numbered =
            (1..).zip(tests).map(|(number, test)| json!({"test_number": number}).with(test.clone()));
        self.write(PLAYBOOK, format!("{:#}", numbered.collect::<Value>()));
    }

    fn run_playbook(&self, tests: &[Value], options: &[&str]) -> Ran {
        self.write_playbook(tests);
        self.run(&[&["hooks", PLAYBOOK, "--json"], options].concat())
    }

    /// Runs one test, which must end as `result` for a reason that holds `cause`.
    #[track_caller]
    fn expect(&self, test: Value, result: &str, cause: &str) -> Value {
        let code = i32::from(matches!(result, "fail" | "error"));
        let found = self.run_playbook(&[test], &[]).exits(code).json()["batch_results"][0].take();
        assert_eq!(found["result"], result, "{found:#}");
        assert!(found["reason"].as_str().unwrap().contains(cause), "no {cause:?} in {found:#}");
        found
    }

    /// Runs one test, which must pass but wait for a person, with a doubt that holds `cause`.
    #[track_caller]
    fn expect_doubt(&self, test: Value, cause: &str) {
        let found = self.run_playbook(&[test], &[]).exits(3).json()["batch_results"][0].take();
        assert_eq!(found["result"], "pass", "{found:#}");
        assert!(found["doubt"].as_str().unwrap().contains(cause), "no {cause:?} in {found:#}");
        assert_eq!(self.history()[0]["question"]["kind"], "checkpoint");
    }

    /// What [`RECORDER`] has heard.
    fn events(&self) -> Vec<Value> {
        self.read("events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// One field of each item.
fn each(items: &[Value], field: &str) -> Value {
    items.iter().map(|item| item[field].clone()).collect()
}

fn results(ran: &Ran) -> Value {
    each(ran.json()["batch_results"].as_array().unwrap(), "result")
}
