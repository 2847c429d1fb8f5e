//! Answers the first screen's queries while the web view starts, so that the page can be drawn at once.

use super::{checks, defects, images, project, review, rounds};
use crate::prefetched::Answer;
use crate::session::Session;
use tauri::{AppHandle, Manager};

/// The quickest come first. It stops at a failure, or when the page has taken what there is.
pub(crate) async fn prefetch(app: AppHandle) -> Option<()> {
    let answers = &app.state::<Session>().inner().prefetched;
    answers.keep(&["recent-projects"], Ok(project::recent_projects().await))?;
    answers.keep(&["project"], project::project(app.clone()).await)??;
    let inbox = answers.keep(&["inbox"], review::inbox(app.clone()).await)?;
    answers.keep(&["defects"], defects::defects(app.clone()).await)?;
    answers.keep(&["rounds"], rounds::rounds(app.clone()).await)?;
    answers.keep(&["working-scope"], rounds::working_scope(app.clone()).await)?;
    answers.keep(&["unsent-notes"], review::unsent_notes(app.clone()).await)?;
    if let Some(first) = inbox.waiting.first() {
        let id = &first.attempt;
        answers.keep(&["attempt", id.as_str()], review::attempt(app.clone(), id.clone()).await)?;
        answers.keep(&["baseline", id.as_str()], images::baseline(app.clone(), id.clone()).await)?;
        // A board is large, and Review reads only the row of the open attempt.
        let mut board = checks::board(app.clone()).await.ok()?;
        board.files.iter_mut().for_each(|file| file.rows.retain(|row| row.key == first.key));
        answers.keep(&["board-at-launch"], Ok(board))?;
    } else {
        answers.keep(&["board"], checks::board(app.clone()).await)?;
    }
    answers.keep(&["repeats"], review::repeats(app.clone()).await)?;
    answers.keep(&["changes"], review::changes(app.clone()).await)?;
    answers.keep(&["carry-offer"], review::carry_offer(app.clone()).await)?;
    Some(())
}

#[tauri::command]
pub(super) fn prefetched(app: AppHandle) -> Vec<Answer> {
    app.state::<Session>().prefetched.take()
}
