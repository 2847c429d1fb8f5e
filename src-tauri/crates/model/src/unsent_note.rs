//! What a reviewer has typed and not yet sent. It is no record: no report, bundle or search has it.

use crate::{AttemptId, FreeText};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct UnsentNote {
    /// The window's name for the box that it was typed in. A box has one note.
    pub place: String,
    /// The name of its check or round.
    pub about: String,
    pub attempt: Option<AttemptId>,
    pub text: String,
}

impl FreeText for UnsentNote {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit(&mut self.about);
        edit(&mut self.text);
    }
}
