//! Holds the answers that were worked out before the page could ask for them.

use crate::error::Result;
use serde::Serialize;
use serde_json::Value;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A query's key in the UI's cache, and its answer.
pub(crate) type Answer = (Vec<String>, Value);

/// `None` once they have been taken. The page asks by itself for those that it did not get.
pub(crate) struct Prefetched(Mutex<Option<Vec<Answer>>>);

impl Default for Prefetched {
    fn default() -> Self {
        Self(Mutex::new(Some(Vec::new())))
    }
}

impl Prefetched {
    pub(crate) fn take(&self) -> Vec<Answer> {
        self.lock().take().unwrap_or_default()
    }

    /// Gives the answer back, unless it is a failure or comes too late.
    pub(crate) fn keep<T: Serialize>(&self, key: &[&str], answer: Result<T>) -> Option<T> {
        let answer = answer.ok()?;
        let kept = (key.iter().map(|&part| part.to_owned()).collect(), serde_json::to_value(&answer).ok()?);
        self.lock().as_mut()?.push(kept);
        Some(answer)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Vec<Answer>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
