//! Opening and closing projects, and the reviewer's own settings.

use super::{at_desk, in_session};
use crate::arguments::Arguments;
use crate::error::Result;
use crate::main_window;
use crate::runs::Runs;
use countersign_engine::{Preferences, ProjectView};
use std::path::{Path, PathBuf};
use tauri::{AppHandle, Manager};

#[tauri::command]
pub(super) async fn project(app: AppHandle) -> Result<Option<ProjectView>> {
    in_session(&app, |session| Ok(session.opened()?.map(|desk| desk.project_view()))).await
}

#[tauri::command]
pub(super) async fn recent_projects() -> Vec<String> {
    Preferences::load().recent.into_iter().filter(|root| Path::new(root).is_dir()).collect()
}

#[tauri::command]
pub(super) async fn open_project(app: AppHandle, path: PathBuf) -> Result {
    switch(&app, Arguments { path: Some(path), ..Arguments::default() }).await
}

#[tauri::command]
pub(super) async fn open_demo(app: AppHandle) -> Result {
    switch(&app, Arguments { demo: true, ..Arguments::default() }).await
}

#[tauri::command]
pub(super) async fn close_project(app: AppHandle) -> Result {
    switch(&app, Arguments::default()).await
}

async fn switch(app: &AppHandle, arguments: Arguments) -> Result {
    app.state::<Runs>().require_none()?;
    in_session(app, move |session| session.switch(&arguments)).await
}

#[tauri::command]
pub(super) async fn reviewer() -> String {
    countersign_engine::reviewer_in(None)
}

#[tauri::command]
pub(super) async fn set_reviewer(name: String) -> Result {
    Ok(Preferences::update(|preferences| preferences.reviewer = Some(name.trim().to_owned()))?)
}

#[tauri::command]
pub(super) async fn set_tick(tick: bool) -> Result {
    Ok(Preferences::update(|preferences| preferences.tick = tick)?)
}

#[tauri::command]
pub(super) fn show_window(app: AppHandle) {
    main_window::show_once(&app);
}

#[tauri::command]
pub(super) async fn quit(app: AppHandle) -> Result {
    let desk = at_desk(&app, |desk| Ok(desk.clone())).await?;
    // Even a store that cannot be written must not hold the window open.
    let _ = app.state::<Runs>().stop_all(&desk).await;
    app.exit(0);
    Ok(())
}
