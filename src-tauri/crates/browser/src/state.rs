//! What is known of a session's tabs, from the browser's events.

use crate::failure::{Failure, Result};
use crate::record::Gesture;
use std::collections::{HashMap, HashSet};
use std::time::Instant;
use tokio::sync::mpsc;

#[derive(Default)]
pub(crate) struct State {
    /// The last is the one in use.
    pub tabs: Vec<Tab>,
    /// A page has asked for a tab that has yet to appear.
    pub expects_tab: Option<Instant>,
    /// When the page was last found quiet, unless it has had a call since.
    pub settled_at: Option<Instant>,
    pub viewport: (u32, u32),
    pub console_lines: usize,
    /// The texts of the page errors so far.
    pub errors: Vec<String>,
    /// The input that has asked for a file.
    pub file_chooser: Option<u64>,
    /// Set while a person's work is being recorded.
    pub gestures: Option<mpsc::UnboundedSender<Gesture>>,
}

#[derive(Default)]
pub(crate) struct Tab {
    /// Of its DevTools session.
    pub id: String,
    pub main_frame: String,
    /// Empty until it has a page.
    pub url: String,
    /// Why its page is the browser's own error page, or the status of one that came with an error.
    pub load_failure: Option<String>,
    pub is_error_page: bool,
    pub loading_frames: HashSet<String>,
    /// The page has asked to go elsewhere, and has yet to start.
    pub expects_navigation: Option<Instant>,
    /// The JavaScript context of each frame.
    pub contexts: HashMap<String, u64>,
    pub requests: HashMap<String, Request>,
    /// The failures of requests for documents, which go with the page that they then become.
    pub failed_documents: HashMap<String, String>,
    pub dialog: Option<String>,
    pub has_crashed: bool,
    /// It has been asked to report no more console lines.
    pub is_muted: bool,
}

pub(crate) struct Request {
    pub method: String,
    pub url: String,
    pub kind: String,
    pub frame: String,
    pub loader: String,
    pub sent: Instant,
    pub is_answered: bool,
}

impl State {
    pub(crate) fn current(&self) -> Result<&Tab> {
        self.tabs.last().ok_or(Failure::NoPage)
    }
}

impl Request {
    /// Whether the page may change once it is done. A stream is never done.
    pub(crate) fn is_awaited(&self) -> bool {
        match self.kind.as_str() {
            "Script" | "Stylesheet" | "Image" | "Font" => true,
            "Document" | "XHR" | "Fetch" => !self.is_answered,
            _ => false,
        }
    }
}
