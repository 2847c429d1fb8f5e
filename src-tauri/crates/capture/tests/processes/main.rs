//! Real processes under a real supervisor.

use countersign_capture::*;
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

async fn run_for(family: &Family, spec: Spec, timeout: Duration) -> Output {
    let console = Console::new(Redactor::default(), |_, _| {});
    family.run(spec, &console, 0, Limits { timeout, cancel: &CancellationToken::new() }, 100).await.unwrap()
}

/// Leaves a process with no parent, session or environment of the family's, and returns its `/proc` folder.
async fn leave_a_daemon(family: &Family) -> String {
    let output = run_for(family, bash("(env -i setsid sleep 300 & echo -n /proc/$!)"), PATIENCE).await;
    String::from_utf8(output.stdout.bytes).unwrap()
}

#[tokio::test]
async fn output_status_and_input_arrive() {
    let supervisor = Supervisor::start().unwrap();
    let spec = bash("cat; seq 1000 >&2; exit 3").stdin("given");
    let output = run_for(&supervisor.family(), spec, PATIENCE).await;
    assert_eq!((output.exit.status, output.exit.cause), (Status::Code(3), ExitCause::Finished));
    assert_eq!(output.stdout.bytes, b"given");
    assert_eq!((output.stderr.bytes.len(), output.stderr.total), (100, 3893));
    supervisor.shutdown().await;
}

#[tokio::test]
async fn input_that_is_never_read_holds_nothing_up() {
    let supervisor = Supervisor::start().unwrap();
    let spec = bash("echo a; echo b >&2; echo c").stdin(vec![0; 4 << 20]).merge_streams();
    assert_eq!(run_for(&supervisor.family(), spec, PATIENCE).await.stdout.bytes, b"a\nb\nc\n");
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
