//! A hook whose command is only a path starts with no shell, and cannot tell.

use super::*;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

/// Notes its name, folder, input and variables, and what started it.
const WITNESS: &str = r#"#!/usr/bin/perl
open my $seen, '>', 'seen';
print $seen join "\n", $0, scalar @ARGV, `pwd -P`, <STDIN> =~ /"command":"ls"/, map "$_=$ENV{$_}", sort keys %ENV;
my $parent = getppid;
system "ps -o args= -p $parent > parent";
print STDERR 'refused';
exit 2;
"#;

fn write_program(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write(file, text);
    fs::set_permissions(sandbox.root.join(file), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The result of a blocking test whose hook is `command`.
fn result_with(sandbox: &Sandbox, command: &str, variables: &[(&str, &str)]) -> Value {
    sandbox.write(SETTINGS, json!({"hooks": {"PreToolUse": [group(&[command])]}}).to_string());
    sandbox.write_playbook(&[blocking("ls", &["refused"])]);
    let mut run = sandbox.command(&["hooks", PLAYBOOK, "--json"]);
    crate::sandbox::Started::new(run.envs(variables.iter().copied())).wait().json()["batch_results"][0].take()
}

/// The same command, which a comment makes more than a path.
fn through_the_shell(command: &str) -> String {
    format!("{command} #")
}

#[test]
fn it_sees_what_it_would_under_the_shell() {
    let sandbox = Sandbox::new();
    write_program(&sandbox, "my hooks/witness", WITNESS);
    let link = sandbox.outside("link");
    symlink(&sandbox.root, &link).unwrap();
    let awkward =
        [("PWD", "/"), ("no-name", "1"), ("IFS", "/"), ("SHLVL", "3"), ("TWO", "a=\nb"), ("_", "/x")];
    for variables in [&[][..], &awkward, &[("PWD", link.to_str().unwrap())]] {
        for command in ["\"$CLAUDE_PROJECT_DIR/my hooks\"/witness", "'my hooks'/witness"] {
            assert_eq!(result_with(&sandbox, &through_the_shell(command), variables)["result"], "pass");
            let under_the_shell = sandbox.read("seen");
            assert_eq!(result_with(&sandbox, command, variables)["result"], "pass");
            assert!(sandbox.read("parent").contains("be_the_supervisor"));
            assert_eq!(sandbox.read("seen"), under_the_shell);
        }
    }
}

#[test]
fn what_the_system_cannot_start_is_left_to_the_shell() {
    let sandbox = Sandbox::new();
    write_program(&sandbox, "no-first-line", GUARD);
    write_program(&sandbox, "no-interpreter", "#!/no/such/program\n");
    sandbox.write("not-executable", GUARD);
    for (command, cause) in [
        ("./no-first-line", "blocked"),
        ("./no-interpreter", "did not start: exit 12"),
        ("./not-executable", "exit 126"),
        ("./.claude", "exit 126"),
        ("./missing", "exit 127"),
    ] {
        let reason =
            |command: &str| result_with(&sandbox, command, &[])["reason"].as_str().unwrap().to_owned();
        let (direct, commented) = (reason(command), through_the_shell(command));
        assert!(direct.contains(cause), "{direct}");
        assert_eq!(direct, reason(&commented).replace(&commented, command));
    }
}

#[test]
fn a_hook_that_a_signal_ends_has_the_exit_code_that_the_shell_gives() {
    let sandbox = project("PreToolUse", "./guard");
    write_program(&sandbox, "guard", "#!/bin/sh\nkill -KILL $$\n");
    sandbox.expect(blocking("ls", &[]), "fail", "crashed with exit 137");
}
