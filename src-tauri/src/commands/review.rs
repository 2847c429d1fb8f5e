//! The inbox, and a reviewer's answers and decisions.

use super::at_desk;
use crate::error::Result;
use crate::events::Event;
use crate::runs;
use countersign_engine::{
    AnswerRequest, AttemptView, CarryOffer, ChangeId, CheckChange, Inbox, Repeat, RetryPreview, Ruling,
    RunOptions, SourceChanges,
};
use countersign_model::{
    Adjustment, AttemptId, Fingerprint, Launcher, RecordingRequest, SnippetRequest, Timestamp, UnsentNote,
};
use std::collections::BTreeMap;
use tauri::AppHandle;
use tauri::async_runtime::block_on;

#[tauri::command]
pub(super) async fn inbox(app: AppHandle) -> Result<Inbox> {
    let now = jiff::ZonedDateTime::now();
    let midnight = Timestamp(now.start_of_day().unwrap_or(now).timestamp().as_millisecond());
    at_desk(&app, move |desk| desk.review().inbox(midnight)).await
}

#[tauri::command]
pub(super) async fn attempt(app: AppHandle, attempt: AttemptId) -> Result<AttemptView> {
    at_desk(&app, move |desk| desk.review().attempt_view(&attempt)).await
}

#[tauri::command]
pub(super) async fn answer(app: AppHandle, attempt: AttemptId, request: AnswerRequest) -> Result {
    at_desk(&app, move |desk| desk.decisions().answer(&attempt, request)).await
}

#[tauri::command]
pub(super) async fn done_up_to(app: AppHandle, attempt: AttemptId, step: usize) -> Result {
    at_desk(&app, move |desk| desk.decisions().done_up_to(&attempt, step)).await
}

#[tauri::command]
pub(super) async fn withdraw_answer(app: AppHandle, attempt: AttemptId, step: usize) -> Result {
    at_desk(&app, move |desk| desk.decisions().withdraw_answer(&attempt, step)).await
}

#[tauri::command]
pub(super) async fn give_variables(
    app: AppHandle,
    attempt: AttemptId,
    values: BTreeMap<String, String>,
) -> Result {
    at_desk(&app, move |desk| desk.decisions().give_variables(&attempt, values)).await
}

#[tauri::command]
pub(super) async fn edit_recording(app: AppHandle, attempt: AttemptId, request: RecordingRequest) -> Result {
    at_desk(&app, move |desk| desk.decisions().edit_recording(&attempt, request)).await
}

#[tauri::command]
pub(super) async fn run_snippet(app: AppHandle, attempt: AttemptId, request: SnippetRequest) -> Result {
    at_desk(&app, move |desk| desk.run_buttons().run_snippet(&attempt, request)).await
}

#[tauri::command]
pub(super) async fn decide(
    app: AppHandle,
    attempt: AttemptId,
    ruling: Ruling,
    note: Option<String>,
) -> Result {
    let events = app.clone();
    at_desk(&app, move |desk| {
        desk.decisions().decide(&attempt, ruling, note)?;
        // The decision stands even if its box cannot be ticked, so that is told apart.
        if let Err(error) = desk.runs().tick_as_preferred(&attempt) {
            Event::Failed(error.into()).send(&events);
        }
        Ok(())
    })
    .await
}

#[tauri::command]
pub(super) async fn unsent_notes(app: AppHandle) -> Result<Vec<UnsentNote>> {
    at_desk(&app, |desk| Ok(desk.decisions().unsent_notes())).await
}

#[tauri::command]
pub(super) async fn keep_unsent_note(app: AppHandle, note: UnsentNote) -> Result {
    at_desk(&app, move |desk| desk.decisions().keep_unsent_note(note)).await
}

#[tauri::command]
pub(super) async fn undo(app: AppHandle, attempt: AttemptId) -> Result {
    at_desk(&app, move |desk| desk.decisions().undo(&attempt)).await
}

#[tauri::command]
pub(super) async fn preview_retry(app: AppHandle, attempt: AttemptId) -> Result<RetryPreview> {
    at_desk(&app, move |desk| desk.review().preview_retry(&desk.attempt(&attempt)?)).await
}

#[tauri::command]
pub(super) async fn retry(
    app: AppHandle,
    attempt: AttemptId,
    note: Option<String>,
    adjustment: Adjustment,
) -> Result {
    let options = RunOptions::new(Launcher::Window);
    if let Some(run) =
        at_desk(&app, move |desk| block_on(desk.review().retry(&attempt, note, adjustment, options))).await?
    {
        runs::follow(&app, run);
    }
    Ok(())
}

#[tauri::command]
pub(super) async fn retire(app: AppHandle, attempt: AttemptId, note: String) -> Result {
    at_desk(&app, move |desk| desk.decisions().retire(&attempt, Some(note))).await
}

#[tauri::command]
pub(super) async fn changes(app: AppHandle) -> Result<Vec<CheckChange>> {
    at_desk(&app, |desk| desk.decisions().changes()).await
}

#[tauri::command]
pub(super) async fn accept_changes(app: AppHandle, shown: Vec<ChangeId>, note: Option<String>) -> Result {
    at_desk(&app, move |desk| desk.decisions().accept_changes(&shown, note)).await
}

#[tauri::command]
pub(super) async fn source_changes(app: AppHandle, attempt: AttemptId) -> Result<Option<SourceChanges>> {
    at_desk(&app, move |desk| desk.review().source_changes(&attempt)).await
}

#[tauri::command]
pub(super) async fn carry_offer(app: AppHandle) -> Result<CarryOffer> {
    at_desk(&app, |desk| desk.review().carry_offer()).await
}

#[tauri::command]
pub(super) async fn carry_forward(app: AppHandle, approvals: Vec<AttemptId>, source: Fingerprint) -> Result {
    at_desk(&app, move |desk| desk.review().carry_forward(&approvals, &source, Launcher::Window)).await
}

#[tauri::command]
pub(super) async fn repeats(app: AppHandle) -> Result<Vec<Repeat>> {
    at_desk(&app, |desk| desk.decisions().repeats()).await
}

#[tauri::command]
pub(super) async fn carry(app: AppHandle, attempt: AttemptId) -> Result {
    at_desk(&app, move |desk| {
        desk.decisions().carry(&attempt).and_then(|()| desk.runs().tick_as_preferred(&attempt))
    })
    .await
}
