//! The main window's showing, focus and closing, and what a second launch does to it.

use crate::arguments::Arguments;
use crate::error::Result;
use crate::events::Event;
use crate::runs::Runs;
use crate::session::{Session, project_of};
use crate::{shortcut, strip};
use clap::Parser;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use tauri::{AppHandle, Manager, Window, WindowEvent};

pub(crate) const LABEL: &str = "main";
/// A window manager may refuse what a window asks for.
pub(crate) const WINDOW_MANAGER_TIMEOUT: Duration = Duration::from_secs(2);
/// After this the window is shown, though its page has not asked for that.
const PAGE_TIMEOUT: Duration = Duration::from_millis(1500);

pub(crate) fn on_event(window: &Window, event: &WindowEvent) {
    let app = window.app_handle();
    if window.label() != LABEL {
        return strip::on_event(app, event);
    }
    match event {
        WindowEvent::CloseRequested { api, .. } if app.state::<Runs>().are_alive() => {
            api.prevent_close();
            Event::CloseRequested.send(app);
        }
        // The hidden strip would otherwise keep the process alive.
        WindowEvent::Destroyed => app.exit(0),
        WindowEvent::Focused(has_focus) => {
            strip::update(app);
            // The branch or the commit may have changed meanwhile.
            if *has_focus {
                Event::Changed.send(app);
            }
        }
        _ => {}
    }
}

/// The window starts hidden, since WebKitGTK stalls for half a second if it has to draw a page that is still loading.
pub(crate) fn await_page(app: &AppHandle) {
    #[cfg(target_os = "linux")]
    if let Some(window) = app.get_webview_window(LABEL) {
        let _ = crate::linux::lay_out_hidden(&window);
    }
    let app = app.clone();
    std::thread::spawn(move || {
        std::thread::sleep(PAGE_TIMEOUT);
        show_once(&app);
    });
}

pub(crate) fn show_once(app: &AppHandle) {
    static IS_SHOWN: AtomicBool = AtomicBool::new(false);
    if !IS_SHOWN.swap(true, Ordering::Relaxed) {
        // It fails only while the window is going away.
        let _ = app.get_webview_window(LABEL).map(|window| window.show());
    }
}

pub(crate) fn has_focus(app: &AppHandle) -> bool {
    app.get_webview_window(LABEL).is_some_and(|window| window.is_focused().unwrap_or(false))
}

pub(crate) fn bring_forward(app: &AppHandle) -> Result {
    if let Some(window) = app.get_webview_window(LABEL) {
        window.unminimize()?;
        window.set_focus()?;
    }
    Ok(())
}

/// There is one window, so it opens the project that the second launch names.
pub(crate) fn on_second_launch(app: &AppHandle, arguments: Vec<String>, folder: String) {
    let arguments = Arguments::try_parse_from(arguments).unwrap_or_default().given_in(Path::new(&folder));
    if arguments.capture {
        return shortcut::press(app);
    }
    let app = app.clone();
    tauri::async_runtime::spawn_blocking(move || {
        if let Err(error) = bring_forward(&app).and_then(|()| open_unless_open(&app, &arguments)) {
            Event::Failed(error).send(&app);
        }
    });
}

fn open_unless_open(app: &AppHandle, arguments: &Arguments) -> Result {
    let session = app.state::<Session>();
    let named = arguments.path.as_deref().map(project_of).transpose()?;
    let is_open =
        named.zip(session.desk().ok()).is_some_and(|(named, desk)| named.root() == desk.project().root());
    if arguments.names_a_project() && !is_open {
        app.state::<Runs>().require_none()?;
        session.switch(arguments)?;
        Event::ProjectOpened.send(app);
    }
    Ok(())
}

/// A call on a window only asks for a change.
pub(crate) fn wait_until(has_happened: impl Fn() -> bool) {
    let asked = Instant::now();
    while !has_happened() && asked.elapsed() < WINDOW_MANAGER_TIMEOUT {
        std::thread::sleep(Duration::from_millis(5));
    }
}
