//! The test runners that need no configuration, one file each.

mod bats;
mod busted;
mod cargo;
mod go;
mod javascript;
mod jest;
mod node_test;
mod playwright;
mod pytest;
mod pytest_config;
mod script;
mod vitest;

use super::call::{Call, Expect};
use super::detect::{Omission, TestFile};
use super::tree::{Tree, below};
use countersign_model::suite::UNIT;
use regex::Regex;

/// A file belongs to the first that finds it.
pub(super) const RUNNERS: &[&dyn TestRunner] = &[
    &cargo::Cargo,
    &pytest::Pytest,
    &playwright::Playwright,
    &node_test::NodeTest,
    &vitest::Vitest,
    &jest::Jest,
    &go::Go,
    &bats::Bats,
    &script::Script,
    &busted::Busted,
];

pub(super) trait TestRunner: Sync {
    /// What it makes of the file at `path`. None if that holds none of its tests.
    fn find(&self, tree: &Tree, path: &str) -> Option<Found>;

    /// The commands that run exactly the batch's tests, with the project's own tools.
    fn calls(&self, batch: &Batch) -> Vec<Call>;
}

pub(super) struct Found {
    /// Where the runner starts.
    pub(super) directory: String,
    /// Whether a manifest or a configuration file marks that folder.
    pub(super) is_configured: bool,
    /// The name that decides its category in place of its path, where the runner selects by such names.
    pub(super) target: Option<String>,
    /// Words that apply to all its tests.
    pub(super) tags: Vec<String>,
    /// Words that apply to some of them.
    pub(super) markers: Vec<String>,
    /// Its category when nothing names one.
    pub(super) fallback: &'static str,
}

impl Found {
    /// With no `directory`, the runner starts in the project's root.
    fn from(directory: Option<&str>) -> Self {
        Self {
            directory: directory.unwrap_or_default().to_owned(),
            is_configured: directory.is_some(),
            target: None,
            tags: Vec::new(),
            markers: Vec::new(),
            fallback: UNIT,
        }
    }
}

/// The tests that one runner has in one folder and one category.
pub(super) struct Batch<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) category: &'a str,
    pub(super) directory: &'a str,
    /// Tells its reports from those of the category's other batches.
    pub(super) number: usize,
    pub(super) chosen: Vec<&'a TestFile>,
    /// The runner's other test files there.
    pub(super) siblings: Vec<&'a TestFile>,
    /// Test files below the folder that belong to another runner or package.
    pub(super) strangers: Vec<&'a TestFile>,
}

impl Batch<'_> {
    fn call(&self, runner: &str, script: String, expect: Expect) -> Call {
        Call::new(runner, self.directory, script, expect)
    }

    /// A place of its own in the category's folder.
    fn output(&self, name: &str) -> String {
        format!("$O/{}-{name}", self.number + 1)
    }

    /// The path of `file` from the folder. It never looks like an option.
    fn path(&self, file: &TestFile) -> String {
        let path = below(self.directory, &file.path).unwrap_or(&file.path);
        if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
    }

    fn paths(&self) -> Vec<String> {
        self.chosen.iter().map(|file| self.path(file)).collect()
    }

    fn others(&self) -> impl Iterator<Item = &TestFile> {
        self.siblings.iter().chain(&self.strangers).copied()
    }

    /// Whether it also takes the tests that only the runner's own configuration can find.
    fn takes_the_rest(&self) -> bool {
        self.category == UNIT && !self.others().any(|file| file.left_out == Some(Omission::Unmatched))
    }
}

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// The first group of each match, sorted and without repeats.
fn captured(pattern: &Regex, text: &str) -> Vec<String> {
    let found = pattern.captures_iter(text).map(|found| found[1].to_owned());
    found.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
