//! `countersign`: the command line. It shows and asks; the rules are the engine's.

mod commands;
mod exit;
mod follow;
mod invocation;
mod listing_json;
mod mcp;
mod output;
mod person;
mod result_json;

use clap::Parser;
use commands::Command;
use exit::Exit;
use invocation::Invocation;
use std::process::ExitCode;

const AFTER_HELP: &str =
    "To begin, try `countersign demo`, or put this in tasks.md and `countersign run tasks.md`:
  - [ ] **T1.1**: **TEST:** - The greeting is friendly
    - **Action**: `echo Hello`
    - **Assert**: Console contains \"Hello\"

Exit codes:
  0  Everything is approved
  1  Something failed or was rejected
  2  It could not do the job
  3  Nothing failed, but something waits for a person";

/// Runs checks, keeps their evidence, and asks a person to sign off what a machine cannot judge.
#[derive(Parser)]
#[command(name = "countersign", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(flatten)]
    invocation: Invocation,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    countersign_engine::become_supervisor_if_asked();
    let Cli { invocation, command } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            output::json(&exit::Failure::from(&error).json());
        }
        error.exit()
    });
    let mut threads = tokio::runtime::Builder::new_multi_thread();
    threads.on_thread_start(countersign_engine::ask_for_short_time_slices);
    let exit = match threads.enable_all().build() {
        Ok(runtime) => {
            let exit = runtime.block_on(command.run(&invocation));
            // A read of standard input cannot be cancelled, and must not keep the program alive.
            runtime.shutdown_background();
            exit
        }
        Err(error) => Err(exit::Failure::new(format!("cannot start its threads: {error}"))),
    };
    let exit = exit.unwrap_or_else(|failure| {
        failure.report(invocation.json);
        Exit::Trouble
    });
    exit.max(output::health()).into()
}
