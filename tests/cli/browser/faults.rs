//! Servers, pages and browsers that misbehave each end in a clear result, with nothing left behind.

use super::*;
use crate::faults::{rounds_of_kills, wait_for_a_moment};
use crate::sandbox::eventually;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::fs;

const HOME: &[&str] = &["Action: Open /", r#"Assert: Page contains "Home""#];

#[test]
fn a_page_that_misbehaves_ends_its_own_attempt_only() {
    let page = r#"Home <button onclick="alert('Sure?')">Ask</button><a href="/file">Export</a><button onclick="for (;;);">Freeze</button>
    <button onclick="setInterval(() => { for (let i = 0; i < 500; i++) console.log(i) })">Chatter</button>"#;
    let file = "200 OK\r\nContent-Disposition: attachment; filename=books.csv\r\n\r\ntitle";
    let site = Site::new(&[("/", page), ("/file", file), ("/slow", "HANG")]);
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let results = site.run(&[
        &[&format!("Action: Open http://127.0.0.1:{closed}/"), "Assert: No page errors"],
        &["Action: Open /slow (timeout 2s)", "Assert: No page errors"],
        &["Action: Open /", r#"Action: Click "Ask""#, r#"Action: Click "Export""#, "Assert: No page errors"],
        &["Action: Open /", r#"Action: Click "Export""#, "Assert: No page errors"],
        &["Action: Open /", r#"Action: Click "Chatter""#, r#"Assert: Page contains "Never" (within 8s)"#],
        &["Action: Open /", r#"Action: Click "Freeze""#, "Assert: No page errors"],
        HOME,
    ]);
    assert_stopped(&results[0], &["did not load", "ERR_CONNECTION_REFUSED"]);
    assert_stopped(&results[1], &["had not loaded after 2 s"]);
    assert_stopped(&results[2], &[r#"a dialog is open, which says "Sure?""#]);
    assert!(results[3]["execution"]["remarks"].to_string().contains("books.csv"), "{:#}", results[3]);
    assert!(
        results[4]["execution"]["remarks"].to_string().contains("limit of 10000 console lines"),
        "{:#}",
        results[4]
    );
    assert!(!results[4].to_string().contains("stopped answering"), "{:#}", results[4]);
    assert_stopped(&results[5], &["the page stopped answering"]);
    assert_eq!(frames(&results[5]).len(), 1);
    assert_passed(&results[6]);
    site.sandbox.assert_nothing_is_left();
}

fn start_waiting(site: &Site) -> Started {
    site.write_tasks(&[
        &["Action: Open /", "Action: Open /waits", r#"Assert: Page contains "Never" (within 80s)"#],
        HOME,
    ]);
    let run = site.sandbox.start(&["run", "tasks.md", "--json"]);
    eventually("the page", || site.was_asked_for("/waits").then_some(()));
    run
}

#[test]
fn after_a_kill_of_the_runner_no_browser_or_profile_is_left() {
    let site = Site::new(&[("/", "Home"), ("/waits", "Waiting")]);
    let run = start_waiting(&site);
    assert!(site.sandbox.processes().iter().any(|it| it.contains("--user-data-dir")));
    run.signal(Signal::SIGKILL);
    run.wait();
    site.sandbox.wait_until_nothing_is_left();
    assert!(!site.sandbox.outside("home/.config/chromium").exists());

    site.serve("/waits", "Never");
    let again = results(&site.sandbox.run(&["run", "--pending", "--json"]));
    assert_eq!(again.len(), 2, "what was cut off is pending");
    again.iter().for_each(assert_passed);
}

#[test]
fn after_a_crash_of_the_browser_the_next_task_gets_another() {
    let site = Site::new(&[("/", "Home"), ("/waits", "Waiting")]);
    let run = start_waiting(&site);
    assert!(kill_each(browsers_of(&site)) > 0);
    let results = results(&run.wait());
    assert_stopped(&results[0], &["the browser has ended"]);
    assert!(!frames(&results[0]).is_empty());
    assert_passed(&results[1]);
    site.sandbox.assert_nothing_is_left();
}

/// The processes whose command line and status `is_wanted` takes.
fn processes(is_wanted: impl Fn(&str, &str) -> bool) -> Vec<Pid> {
    let found = fs::read_dir("/proc").unwrap().flatten().filter(|process| {
        let read = |name| fs::read_to_string(process.path().join(name)).unwrap_or_default();
        is_wanted(&read("cmdline"), &read("status"))
    });
    found.filter_map(|it| it.file_name().to_str()?.parse().ok()).map(Pid::from_raw).collect()
}

fn browsers_of(site: &Site) -> Vec<Pid> {
    let profile = format!("--user-data-dir={}", site.sandbox.outside("tmp").display());
    processes(|command, _| command.contains(&profile) && !command.contains("--type="))
}

fn supervisors_of(run: &Started) -> Vec<Pid> {
    let parent = format!("\nPPid:\t{}\n", run.id());
    processes(|command, status| command.contains("be_the_supervisor") && status.contains(&parent))
}

/// Returns how many were still there.
fn kill_each(processes: Vec<Pid>) -> usize {
    processes.into_iter().filter(|&it| kill(it, Signal::SIGKILL).is_ok()).count()
}

#[test]
fn a_kill_of_the_supervisor_or_the_browser_at_any_moment_passes_nothing_undone() {
    let site = Site::new(&[("/", r#"<a href="/next">Next</a>"#), ("/next", "Arrived")]);
    let steps: &[&str] = &[
        "Setup: `setsid sleep 300` (background)",
        "Action: Open /",
        r#"Action: Click "Next""#,
        r#"Assert: Page contains "Arrived""#,
    ];
    site.write_tasks(&[steps, steps]);
    let pages_served = || site.requests.lock().unwrap().iter().filter(|it| !it.contains("icon")).count();
    let (rounds, mut cut_short) = (rounds_of_kills(), 0);
    for round in 0..rounds {
        let (before, run) = (pages_served(), site.sandbox.start(&["run", "tasks.md", "--json"]));
        eventually("the first page", || (pages_served() > before).then_some(()));
        wait_for_a_moment(&format!("browser {round}"), 3, || pages_served() - before - 1);
        kill_each(if round % 2 == 0 { supervisors_of(&run) } else { browsers_of(&site) });
        let results = results(&run.wait());
        assert_eq!(results.len(), 2);
        for result in &results {
            assert_ne!(result["state"], "approved", "round {round}: {}", brief(result));
            if result["recommendation"] == "Approve" {
                assert_eq!((holds(result), frames(result).len()), (vec![true].into(), 2), "round {round}");
            } else {
                cut_short += 1;
            }
        }
        site.sandbox.wait_until_nothing_is_left();
    }
    site.sandbox.run(&["verify"]).exits(0);
    assert!(cut_short > 0, "the kills came too late");
    println!("{rounds} kills of the supervisor or the browser: {cut_short} attempts cut short");
}
