//! What passes between the main window and the strip.

use crate::error::Result;
use crate::events::Event;
use crate::main_window;
use crate::strip::{self, Choice, Strip};
use countersign_model::AttemptId;
use tauri::{AppHandle, Manager};

// These three are not async, so that they take effect in the order in which they were called.

#[tauri::command]
pub(super) fn offer_strip(app: AppHandle, attempt: AttemptId) {
    choose(&app, |choice| choice.offered = Some(attempt));
}

#[tauri::command]
pub(super) fn withdraw_strip(app: AppHandle, attempt: AttemptId) {
    choose(&app, |choice| _ = choice.offered.take_if(|offered| *offered == attempt));
}

#[tauri::command]
pub(super) fn dismiss_strip(app: AppHandle) {
    choose(&app, |choice| choice.dismissed = choice.offered.clone());
}

fn choose(app: &AppHandle, change: impl FnOnce(&mut Choice)) {
    change(&mut app.state::<Strip>().choice());
    strip::update(app);
}

#[tauri::command]
pub(super) async fn strip_attempt(app: AppHandle) -> Option<AttemptId> {
    app.state::<Strip>().choice().offered.clone()
}

#[tauri::command]
pub(super) async fn show_main_window(app: AppHandle) -> Result {
    main_window::bring_forward(&app)
}

/// The two keys that the strip has buttons for, and that need the main window.
#[derive(serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StripKey {
    Capture,
    No,
}

#[tauri::command]
pub(super) async fn press_in_main_window(app: AppHandle, action: StripKey) {
    let action = match action {
        StripKey::Capture => "capture",
        StripKey::No => "no",
    };
    Event::KeyAction(action).send(&app);
}
