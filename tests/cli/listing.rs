//! `list`, and how files and projects are found.

use crate::sandbox::{Sandbox, Started, passing, task};
use serde_json::json;

#[test]
fn list_gives_each_step_its_kind_and_runs_nothing() {
    let fields =
        ["Setup: `touch ran`", "Action: Click Save", "Assert: Exit code 0", "Assert: The row is there"];
    let sandbox = Sandbox::with_tasks(&task("T2.4", &fields));
    let check = &sandbox.run(&["list", "--json"]).exits(0).json()["checks"][0];
    assert_eq!(
        json!([check["id"], check["key"], check["cycle"], check["line"]]),
        json!(["T2.4", "task:tasks.md#T2.4", 2, 1])
    );
    assert_eq!(check["classification"], "GUI");
    let steps: Vec<_> =
        check["steps"].as_array().unwrap().iter().map(|it| json!([it["kind"], it["text"]])).collect();
    let expected = [
        ["command", "touch ran"],
        ["manual", "Click Save"],
        ["machine", "Exit code 0"],
        ["human", "The row is there"],
    ];
    assert_eq!(json!(steps), json!(expected));
    assert!(!sandbox.has("ran") && !sandbox.has(".countersign"));
}

#[test]
fn listing_a_file_shows_the_steps_that_are_left_to_a_person() {
    let fields = ["Action: `true`", "Action: make seed", "Assert: Exit code 0", "Assert: Status is 404"];
    let sandbox = Sandbox::with_tasks(&task("T1", &fields));
    let steps = "A person\n  T1  line 3  does    make seed\n  T1  line 5  judges  Status is 404\n";
    sandbox.run(&["list", "tasks.md"]).exits(0).prints(steps);
}

#[test]
fn an_id_given_in_place_of_a_file_runs_nothing() {
    let sandbox = Sandbox::with_tasks(&(passing("T1") + &passing("T2")));
    sandbox.run(&["run", "tasks.md", "T1"]).exits(2).says("--task T1");
    assert!(sandbox.history().is_empty());
}

#[test]
fn an_invalid_task_is_reported_with_its_place_and_its_neighbours_still_run() {
    let sandbox =
        Sandbox::with_tasks(&(passing("T1.1") + &task("T1.2", &["Action: `touch ran`"]) + &passing("T1.3")));
    let listing = sandbox.run(&["list", "tasks.md", "--json"]).exits(2).json();
    assert_eq!(json!([listing["problems"][0]["id"], listing["problems"][0]["line"]]), json!(["T1.2", 4]));
    assert_eq!(listing["checks"].as_array().unwrap().len(), 2);

    let ran = sandbox.run(&["run", "tasks.md"]).exits(2).says("T1.2 has no Assert").says("tasks.md:4");
    ran.prints("T1.1 - PASS").prints("T1.3 - PASS");
    assert!(!sandbox.has("ran"));
    sandbox.run(&["run", "tasks.md", "--task", "T1.3"]).exits(0);
}

#[test]
fn a_file_with_no_checks_is_trouble_and_never_a_pass() {
    let sandbox = Sandbox::with_tasks("# To do\n\n- [ ] T001 Write the code\n");
    sandbox.write("binary.md", [0x89, b'P', b'N', b'G', 0, 1]);
    sandbox.write("empty.md", "");
    sandbox.write("folder/note.txt", "");
    for (file, cause) in [
        ("gone.md", "does not exist"),
        ("binary.md", "binary"),
        ("folder", "folder"),
        ("tasks.md", "task"),
        ("empty.md", "empty.md"),
    ] {
        for command in ["list", "run", "gate"] {
            sandbox.run(&[command, file]).exits(2).says(cause).says(file);
            sandbox.run(&[command, file, "--json"]).exits(2).json();
        }
    }
    sandbox.run(&["list"]).exits(2).says("no checks were found");
}

#[test]
fn a_scan_passes_over_excluded_files_but_a_failure_cannot_be_excluded_away() {
    let sandbox = Sandbox::with_tasks(&passing("T1"));
    sandbox.write("samples/tasks.md", crate::sandbox::failing("T2"));
    sandbox.write("countersign.toml", "exclude = ['samples']");
    sandbox.run(&["run", "tasks.md"]).exits(0);
    sandbox.run(&["gate"]).exits(0);

    sandbox.write("countersign.toml", "");
    sandbox.run(&["run", "samples/tasks.md"]).exits(1);
    sandbox.write("countersign.toml", "exclude = ['samples']");
    sandbox.run(&["gate"]).exits(3).prints("T2");

    sandbox.write("countersign.toml", "exclude = ['samples/[']");
    sandbox.run(&["list"]).exits(2).says("`exclude` cannot be read");
}

#[test]
fn asking_for_an_id_without_a_marker_says_so() {
    let sandbox = Sandbox::with_tasks(&format!("- [ ] **T1.1**: Write the code\n{}", passing("T1.2")));
    sandbox.run(&["run", "tasks.md", "--task", "T1.1"]).exits(2).says("marker").says("T1.2");
    sandbox.run(&["run", "tasks.md", "--cycle", "7"]).exits(2).says("cycle 7");
    let failure = sandbox.run(&["run", "tasks.md", "--task", "T1.1", "--json"]).exits(2).json();
    assert!(failure["error"]["message"].as_str().unwrap().contains("T1.1"));
}

#[test]
fn scanning_finds_hidden_task_files_and_skips_ignored_ones() {
    let sandbox = Sandbox::new();
    for file in [".agent/cards.md", "build/tasks.md", "node_modules/x/tasks.md", "specs/my café/tasks.md"] {
        sandbox.write(file, passing("T1"));
    }
    sandbox.write("todo/tasks.md", "- [ ] Buy milk\n");
    sandbox.write("qa/checklist.md", "- [ ] It starts\n");
    sandbox.write(".gitignore", "build\n");
    sandbox.commit();
    let listing = sandbox.run(&["list", "--json"]).exits(0).json();
    let files: Vec<_> = listing["checks"].as_array().unwrap().iter().map(|check| &check["file"]).collect();
    assert_eq!(files, [".agent/cards.md", "specs/my café/tasks.md"]);
    assert_eq!(listing["suggested_plans"], json!(["qa/checklist.md"]));

    sandbox.write("countersign.toml", "plans = ['qa/checklist.md']\n");
    assert_eq!(sandbox.run(&["list", "--json"]).exits(0).json()["checks"][2]["title"], "It starts");
}

#[test]
fn the_project_is_the_git_root_and_paths_start_from_where_the_user_is() {
    let sandbox = Sandbox::new();
    sandbox.write("specs/tasks.md", task("T1", &["Action: `ls`", "Assert: Console contains \"specs\""]));
    sandbox.commit();
    let output = sandbox
        .command(&["run", "tasks.md", "--json"])
        .current_dir(sandbox.root.join("specs"))
        .output()
        .unwrap();
    assert_eq!(crate::sandbox::Ran::from(output).exits(0).json()[0]["key"], "task:specs/tasks.md#T1");
    assert!(sandbox.has(".git/countersign"));

    let inner = sandbox.run(&["-C", "specs", "list", "tasks.md", "--json"]).exits(0).json();
    assert_eq!(
        json!([inner["checks"][0]["file"], inner["checks"][0]["key"]]),
        json!(["tasks.md", "task:specs/tasks.md#T1"])
    );
    sandbox.run(&["-C", "nowhere", "list"]).exits(2).says("no such folder");
}

#[test]
fn settings_that_are_wrong_are_reported() {
    let sandbox = Sandbox::with_tasks(&passing("T1"));
    sandbox.write("countersign.toml", "plan = ['a.md']\n[redact]\npatern = []\n");
    sandbox.run(&["list"]).exits(0).says("`plan` is not a setting").says("redact.patern");
    sandbox.write("countersign.toml", "plans = []\nplans = oops\n");
    sandbox.run(&["list"]).exits(2).says("countersign.toml:2");
}

#[test]
fn with_json_even_a_mistake_in_usage_prints_one_document() {
    let sandbox = Sandbox::with_tasks(&passing("T1"));
    for arguments in [
        &["run", "--json"][..],
        &["--json", "gate", "--cycle", "two"],
        &["round", "show", "--json"],
        &["mcp", "--json"],
    ] {
        assert!(sandbox.run(arguments).exits(2).json()["error"]["message"].is_string());
    }
    assert!(sandbox.run(&["completions", "bash", "--json"]).exits(0).json()["script"].is_string());
    let in_its_shard = sandbox.run(&["run", "tasks.md", "--task", "T1", "--shard", "1/1", "--json"]);
    assert_eq!(in_its_shard.exits(0).json()["task_id"], "T1");
}

#[test]
fn an_empty_store_variable_counts_as_not_set() {
    let sandbox = Sandbox::with_tasks(&passing("T1"));
    Started::new(sandbox.command(&["run", "tasks.md"]).env("COUNTERSIGN_STORE", "")).wait().exits(0);
    sandbox.run(&["gate"]).exits(0);
}

#[test]
fn a_scan_warns_of_a_task_whose_marker_is_in_the_wrong_case() {
    let sandbox = Sandbox::with_tasks(&passing("T1"));
    sandbox.write("more.md", "# More\n\n**Test:** It starts\n- Action: `true`\n- Assert: Exit code 0\n");
    sandbox.write("notes.md", "**Test:** It starts\n\nExpected: a window\n");
    let warnings = &sandbox.run(&["list", "--json"]).exits(0).json()["warnings"];
    assert_eq!(warnings.as_array().unwrap().len(), 1, "{warnings}");
    assert_eq!((warnings[0]["file"].as_str(), warnings[0]["line"].as_u64()), (Some("more.md"), Some(3)));
    sandbox.run(&["gate"]).says("more.md:3");
}
