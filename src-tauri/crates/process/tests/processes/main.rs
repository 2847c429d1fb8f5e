//! Real processes under a real supervisor.

use countersign_model::Stream;
use countersign_process::*;
use std::path::Path;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

const PATIENCE: Duration = Duration::from_secs(60);

/// The supervisor starts this executable again, and its first argument selects this test.
#[test]
fn be_the_supervisor() {
    become_supervisor_if_asked();
}

fn bash(script: &str) -> Spec {
    Spec::new("bash", "/").args(["-c", script]).envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
}

/// How it ended, and what it wrote to standard output and error.
async fn run(family: &Family, spec: Spec) -> (Exit, [String; 2]) {
    let (sender, heard) = std::sync::mpsc::channel();
    let listener = move |stream: Stream, bytes: &[u8]| _ = sender.send((stream, bytes.to_vec()));
    let process = family.spawn(spec, listener).await.unwrap();
    let exit = process.wait(Limits { timeout: PATIENCE, cancel: &CancellationToken::new() }).await;
    let mut texts = [String::new(), String::new()];
    for (stream, bytes) in heard.try_iter() {
        texts[usize::from(stream == Stream::Stderr)] += str::from_utf8(&bytes).unwrap();
    }
    (exit, texts)
}

/// Leaves a process with no parent, session or environment of the family's, and returns its `/proc` folder.
async fn leave_a_daemon(family: &Family) -> String {
    let (_, [folder, _]) = run(family, bash("(env -i setsid sleep 300 & echo -n /proc/$!)")).await;
    folder
}

#[tokio::test]
async fn output_status_and_input_arrive() {
    let supervisor = Supervisor::start().unwrap();
    let spec = bash("cat; seq 1000 >&2; exit 3").stdin("given");
    let (exit, [stdout, stderr]) = run(&supervisor.family(), spec).await;
    assert_eq!((exit.status, exit.cause), (Status::Code(3), ExitCause::Finished));
    assert_eq!((stdout.as_str(), stderr.len()), ("given", 3893));
    supervisor.shutdown().await;
}

#[tokio::test]
async fn input_that_is_never_read_holds_nothing_up() {
    let supervisor = Supervisor::start().unwrap();
    let spec = bash("echo a; echo b >&2; echo c").stdin(vec![0; 4 << 20]).merge_streams();
    assert_eq!(run(&supervisor.family(), spec).await.1, ["a\nb\nc\n", ""]);
    supervisor.shutdown().await;
}

#[tokio::test]
async fn a_missing_program_is_an_error() {
    let supervisor = Supervisor::start().unwrap();
    let refused = supervisor.family().spawn(Spec::new("/no/such/program", "/"), |_, _: &[u8]| {}).await;
    assert_eq!(refused.err().unwrap().kind(), std::io::ErrorKind::NotFound);
    supervisor.shutdown().await;
}

#[tokio::test]
async fn a_program_starts_alike_by_its_path_and_by_its_name() {
    let supervisor = Supervisor::start().unwrap();
    let script =
        "echo $TWICE $PWD; ps -o pgid= -p $$ | grep -cw $$; yes | head -1; echo $PIPESTATUS; ls /dev/fd";
    let spec = Spec { cwd: "/proc".into(), ..bash(script).envs([("TWICE", "first"), ("TWICE", "last")]) };
    let (_, by_name) = run(&supervisor.family(), spec.clone()).await;
    let (_, by_path) = run(&supervisor.family(), Spec { program: "/bin/bash".into(), ..spec }).await;
    assert!(by_path[0].starts_with("last /proc\n1\ny\n141\n"), "{by_path:?}");
    assert_eq!(by_path, by_name);
    supervisor.shutdown().await;
}

#[tokio::test]
async fn a_request_that_fills_the_socket_arrives_whole() {
    let supervisor = Supervisor::start().unwrap();
    let spec = bash("printf %s \"$0\" \"$@\" | wc -c").args(vec!["x".repeat(100_000); 10]);
    assert_eq!(run(&supervisor.family(), spec).await.1, ["1000000\n", ""]);
    supervisor.shutdown().await;
}

#[tokio::test]
async fn a_process_that_ignores_term_is_killed() {
    let supervisor = Supervisor::start().unwrap();
    let (family, cancel) = (supervisor.family(), CancellationToken::new());
    let when_ready = cancel.clone();
    let spec = bash("trap '' TERM; echo ready; sleep 300");
    let process = family.spawn(spec, move |_, _: &[u8]| when_ready.cancel()).await.unwrap();
    let exit = process.wait(Limits { timeout: PATIENCE, cancel: &cancel }).await;
    assert_eq!((exit.status, exit.cause), (Status::Signal(9), ExitCause::Cancelled));
    supervisor.shutdown().await;
}

#[tokio::test]
async fn ending_a_family_ends_its_daemons_and_spares_the_others() {
    let supervisor = Supervisor::start().unwrap();
    let (first, second) = (supervisor.family(), supervisor.family());
    let (ended, spared) = (leave_a_daemon(&first).await, leave_a_daemon(&second).await);
    let scratch = second.scratch().unwrap().to_owned();
    first.end().await;
    assert!(!Path::new(&ended).exists() && !first.has_live_processes());
    assert!(Path::new(&spared).exists() && second.has_live_processes());
    supervisor.shutdown().await;
    assert!(!Path::new(&spared).exists() && !scratch.parent().unwrap().exists());
}
