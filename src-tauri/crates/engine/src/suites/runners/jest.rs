//! Jest.

use super::javascript::{is_named_as_test, nearest_user, program, stem};
use super::{Batch, Found, TestRunner};
use crate::suites::call::{Call, Expect, words};
use crate::suites::tree::Tree;

pub(super) struct Jest;

impl TestRunner for Jest {
    fn find(&self, tree: &Tree, path: &str) -> Option<Found> {
        let in_test_folder = stem(path).is_some() && path.split('/').any(|part| part == "__tests__");
        let directory =
            (is_named_as_test(path) || in_test_folder).then(|| nearest_user(tree, path, "jest"))??;
        Some(Found::from(Some(directory)))
    }

    fn calls(&self, batch: &Batch) -> Vec<Call> {
        let (jest, report, folder) =
            (program(batch, "jest"), batch.output("jest.json"), batch.output("jest"));
        let has_all = batch.takes_the_rest() && !batch.others().any(|file| stem(&file.path).is_some());
        let files =
            if has_all { String::new() } else { format!(" --runTestsByPath{}", words(batch.paths())) };
        // The project's own coverage threshold is meant for all its tests, and would fail a part of them.
        let script = format!(
            "{jest} --ci --passWithNoTests --json --outputFile=\"{report}\" --coverage \
             --coverageDirectory=\"{folder}\" --coverageReporters=lcovonly --coverageThreshold={{}}{files}"
        );
        let coverage = vec![format!("{folder}/lcov.info")];
        vec![Call { coverage, ..batch.call("jest", script, Expect::file(&report)) }]
    }
}
