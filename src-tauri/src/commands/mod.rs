//! What the UI may ask for. Each command hands over to the engine, off the main thread.
//!
//! A new one is also listed in `permissions/commands.toml`.

mod checks;
mod defects;
mod demo;
mod editing;
mod evidence;
mod frames;
mod history;
mod images;
mod plans;
mod prefetch;
mod project;
mod reports;
mod review;
mod rounds;
mod strip;
mod suites;
mod upkeep;

pub(crate) use prefetch::prefetch;

use crate::error::Result;
use crate::session::Session;
use countersign_engine::Desk;
use tauri::ipc::Invoke;
use tauri::{AppHandle, Manager};

pub(crate) fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        prefetch::prefetched,
        project::project,
        project::recent_projects,
        project::open_project,
        project::open_demo,
        project::close_project,
        project::reviewer,
        project::set_reviewer,
        project::set_tick,
        project::show_window,
        project::quit,
        demo::prepare_demo,
        demo::bring_next_build,
        checks::board,
        checks::whole_board,
        checks::check,
        checks::open_in_editor,
        checks::run,
        checks::run_playbook,
        checks::trust,
        checks::stop,
        checks::check_off,
        editing::case_draft,
        editing::blank_case,
        editing::save_case,
        editing::remove_plan,
        plans::runnable_code,
        plans::run_plan_code,
        plans::add_plan,
        plans::plan_output,
        plans::preview_plan,
        reports::export_report,
        review::inbox,
        review::attempt,
        review::answer,
        review::done_up_to,
        review::withdraw_answer,
        review::give_variables,
        review::edit_recording,
        review::run_snippet,
        review::decide,
        review::unsent_notes,
        review::keep_unsent_note,
        review::undo,
        review::preview_retry,
        review::retry,
        review::retire,
        review::repeats,
        review::changes,
        review::accept_changes,
        review::source_changes,
        review::carry_offer,
        review::carry_forward,
        review::carry,
        rounds::rounds,
        rounds::round,
        rounds::choose_checks,
        rounds::start_round,
        rounds::revise_round,
        rounds::delete_round,
        rounds::set_round_build,
        rounds::retire_from_round,
        rounds::sign_round,
        rounds::working_scope,
        rounds::work_in,
        evidence::search,
        evidence::evidence_text,
        defects::defects,
        defects::defect,
        defects::search_defects,
        defects::report_bug,
        defects::reword_defect,
        defects::set_ticket,
        defects::set_defect_open,
        defects::attach_files,
        defects::require_attachable,
        defects::save_file,
        defects::save_defect,
        defects::bug_report,
        defects::ticket_draft,
        defects::open_link,
        history::history_page,
        history::history_choices,
        history::trend,
        history::console_page,
        history::find_in_console,
        history::copy_console,
        frames::filmstrip,
        frames::overview,
        frames::ignore_regions,
        frames::always_ask,
        frames::judge_changes,
        history::console_changes,
        images::capture_choices,
        images::has_global_shortcut,
        images::draft_capture,
        images::draft_file,
        images::draft_paste,
        images::keep_draft,
        images::forget_draft,
        images::mark_up,
        images::black_out,
        images::baseline,
        images::compare_images,
        images::image_png,
        images::save_image,
        upkeep::import_bundles,
        upkeep::export_bundle,
        upkeep::verify,
        upkeep::preview_prune,
        upkeep::prune,
        upkeep::purge_text,
        upkeep::purge_image,
        upkeep::doctor,
        suites::plan_suite,
        suites::run_suite,
        suites::suite,
        suites::latest_suite,
        strip::offer_strip,
        strip::withdraw_strip,
        strip::dismiss_strip,
        strip::strip_attempt,
        strip::is_strip_opened_by_hand,
        strip::open_strip,
        strip::type_on_strip,
        strip::make_strip_tall,
        strip::decided_on_strip,
        strip::show_main_window,
        strip::press_in_main_window,
    ]
}

/// Does `work` with the open project's desk, on a thread that may block.
async fn at_desk<T: Send + 'static>(
    app: &AppHandle,
    work: impl FnOnce(&Desk) -> countersign_engine::Result<T> + Send + 'static,
) -> Result<T> {
    in_session(app, |session| Ok(work(&session.desk()?)?)).await
}

async fn in_session<T: Send + 'static>(
    app: &AppHandle,
    work: impl FnOnce(&Session) -> Result<T> + Send + 'static,
) -> Result<T> {
    let app = app.clone();
    tauri::async_runtime::spawn_blocking(move || work(&app.state::<Session>())).await?
}
