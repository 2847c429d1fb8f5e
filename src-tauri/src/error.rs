//! A command's failure, as it crosses to the UI.

use countersign_engine::{Error, ErrorCode, UntrustedCommands};
use serde::Serialize;

pub(crate) type Result<T = ()> = std::result::Result<T, CommandError>;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct CommandError {
    code: ErrorCode,
    /// The cause, then on a line of its own the way out.
    pub(crate) message: String,
    /// With [`ErrorCode::Untrusted`], the commands to show.
    untrusted: Vec<UntrustedCommands>,
}

impl CommandError {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), untrusted: Vec::new() }
    }
}

impl From<Error> for CommandError {
    fn from(error: Error) -> Self {
        let message = error.help().map_or_else(|| error.to_string(), |help| format!("{error}\n{help}"));
        let code = error.code();
        let untrusted = if let Error::Untrusted(commands) = error { commands } else { Vec::new() };
        Self { code, message, untrusted }
    }
}

impl From<tauri::Error> for CommandError {
    fn from(error: tauri::Error) -> Self {
        Self::new(ErrorCode::System, error.to_string())
    }
}
