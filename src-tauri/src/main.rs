//! The desktop shell: windows, commands and events. Every rule is the engine's.

mod arguments;
mod commands;
mod editor;
mod environment;
mod error;
mod events;
mod hide_windows;
mod images;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod main_window;
mod navigation;
mod notifications;
mod prefetched;
mod runs;
mod session;
mod shortcut;
mod strip;
#[cfg(debug_assertions)]
mod ui_folder;
mod watcher;

use arguments::Arguments;
use clap::Parser;
use environment::ChildEnvironment;
#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(target_os = "macos")]
use macos as platform;
use session::Session;
use std::process::ExitCode;
use tauri::Manager;
use tauri_plugin_window_state::StateFlags;

fn main() -> ExitCode {
    countersign_engine::become_supervisor_if_asked();
    let arguments = Arguments::parse();
    // Taken first, so that commands under test get none of the variables that we set for ourselves.
    let environment = ChildEnvironment::of_this_process();
    #[cfg(target_os = "linux")]
    if let Err(problem) = linux::prepare_display() {
        eprintln!("{problem}");
        return ExitCode::from(2);
    }
    match show_window(arguments, environment) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: the window could not be opened: {error}");
            ExitCode::from(2)
        }
    }
}

fn show_window(arguments: Arguments, environment: ChildEnvironment) -> tauri::Result<()> {
    let context = tauri::generate_context!();
    #[cfg(debug_assertions)]
    let context = ui_folder::serve_if_asked(context);

    let mut builder = tauri::Builder::default();
    // The running window would hear nothing of `COUNTERSIGN_STORE`, so a named store gets a window of its own.
    if arguments.store.is_none() {
        builder = builder.plugin(tauri_plugin_single_instance::init(main_window::on_second_launch));
    }
    #[cfg(target_os = "linux")]
    let builder = builder.plugin(tauri_plugin_notification::init());
    let app = builder
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::all() - StateFlags::VISIBLE)
                .with_filter(|label| label == main_window::LABEL)
                .build(),
        )
        .plugin(navigation::confined_to_our_pages())
        .plugin(tauri_plugin_dialog::init())
        .manage(Session::new(environment))
        .manage(images::Drafts::default())
        .manage(runs::Runs::default())
        .manage(strip::Strip::default())
        .register_asynchronous_uri_scheme_protocol(images::SCHEME, images::serve)
        .invoke_handler(commands::handler())
        .on_window_event(main_window::on_event)
        .setup(|app| {
            main_window::await_page(app.handle());
            // These take a while, so they come after the web view has been launched.
            tauri::async_runtime::spawn(commands::prefetch(app.handle().clone()));
            shortcut::register(app.handle());
            Ok(())
        })
        .build(context)?;

    countersign_engine::hide_during_captures(hide_windows::WindowHider::new(app.handle().clone()));
    // The project opens while the web view loads.
    let handle = app.handle().clone();
    std::thread::spawn(move || {
        handle.state::<Session>().launch(&arguments);
        watcher::watch(&handle);
    });
    app.run(|_, _| {});
    Ok(())
}
