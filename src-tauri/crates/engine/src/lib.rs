//! Runs checks and takes decisions: the one API behind the command line and the window.
//!
//! A [`Project`] is a folder of checks, and reading it touches no store. A [`Desk`] joins a project to its
//! store: it leads to a type for each job, such as [`Runs`], [`Decisions`] and [`Gates`].

mod assess;
mod bundle;
mod comparisons;
mod decisions;
mod defects;
mod demo;
mod desk;
mod editing;
mod error;
mod export;
mod gate;
mod history;
mod holder;
mod images;
mod platform;
mod playbook_runs;
mod preferences;
mod private_file;
mod project;
mod recorded;
mod review;
mod round_rules;
mod rounds;
mod run;
mod run_buttons;
mod services;
mod suite_runs;
mod threads;
mod upkeep;

pub use assess::UnseenText;
pub use assess::{Assessments, Board, BoardFile, BoardRow, CycleGate, RecentResult, STANDARD_INPUT};
pub use bundle::{BundleContent, Bundles, Exported, Imported};
pub use comparisons::{Comparisons, Filmstrip, FrameView};
pub use countersign_hooks::{
    HookResult, HookTestReport, HookTotals, PlannedCall, PlaybookReport, PlaybookRun,
};
pub use countersign_process::{ask_for_short_time_slices, become_supervisor_if_asked};
pub use countersign_runner::{Job, Source};
pub use countersign_suites::{
    Arrival, Ingested, Lane, LeftOut, PlannedCategory, SuiteLane, SuitePlan, SuitePlanView, SuiteView,
};
pub use decisions::PlanPreview;
pub use decisions::{AnswerRequest, ChangeId, CheckChange, Decisions, EditLine, LineChange, Repeat, Ruling};
pub use defects::{BugCopy, BugRequest, DefectHit, DefectSummary, DefectView, Defects, LARGEST_ATTACHMENT};
pub use demo::{Demo, copy_demo};
pub use desk::{Desk, ProjectView, reviewer_in};
pub use editing::{CaseDraft, CaseEdit, Editing, SavedCase};
pub use error::{Error, ErrorCode, Result};
pub use export::Reports;
pub use gate::{Gate, GateEntry, GateRequest, Gates};
pub use history::{
    Archive, ConsoleCopy, ConsoleMatches, ConsolePage, HistoryChoices, HistoryPage, HistoryQuery, HistoryRow,
};
pub use holder::Holder;
pub use images::{
    Baseline, CaptureChoices, CaptureTarget, Draft, DraftView, ImageComparison, Images, WindowHider,
    capture_choices, diff_files, hide_during_captures, is_wayland_session,
};
pub use playbook_runs::Playbooks;
pub use preferences::{Preferences, Trust, UntrustedCommands};
pub use project::{Discovery, INSIDE_CHECK_VARIABLE, Project, Selection};
pub use project::{TicketDraft, web_address};
pub use review::{
    AttemptView, CarryOffer, EarlierAttempt, Inbox, Milestone, Overview, RetryPreview, Review, SetupChoice,
    SourceChanges, StaleApprovals, StoppedCheck,
};
pub use rounds::{
    BuildCount, Chosen, OpenItem, OtherBuilds, RoundComparison, RoundSummary, RoundView, Rounds,
};
pub use run::{RunEvent, RunHandle, RunOptions, Runs};
pub use run_buttons::{PlanOutput, PlanProse, RunButtons, runnable_code};
pub use suite_runs::{SuiteRun, Suites};
pub use upkeep::{
    Checkup, DEFAULT_DAYS_KEPT, Health, Part, PruneChoice, Pruning, Purged, Upkeep, examine, verify_bundle,
    verify_store,
};
