//! Vitest.

use super::javascript::{
    PACKAGE, config_names, config_text, imports, is_named_as_test, nearest_user, program, stem,
};
use super::{Batch, Found, TestRunner};
use crate::suites::call::{Call, Expect, words};
use crate::suites::tree::Tree;

pub(super) struct Vitest;

impl TestRunner for Vitest {
    fn find(&self, tree: &Tree, path: &str) -> Option<Found> {
        if !is_named_as_test(path) {
            return None;
        }
        let (vitest, jest) = (nearest_user(tree, path, "vitest"), nearest_user(tree, path, "jest"));
        let is_nearer = vitest.map(str::len) > jest.map(str::len);
        // Vitest also reads Vite's configuration, which may stand further in than the package.
        let vite = tree.nearest(path, &config_names("vite"));
        let directory = vitest.max(vite).or_else(|| tree.nearest(path, &[PACKAGE]));
        (is_nearer || imports(tree, path, "vitest")).then(|| Found::from(directory))
    }

    fn calls(&self, batch: &Batch) -> Vec<Call> {
        let (vitest, report, folder) =
            (program(batch, "vitest"), batch.output("vitest.xml"), batch.output("vitest"));
        let is_installed = |provider: &&str| {
            batch
                .tree
                .installed(batch.directory, &format!("node_modules/@vitest/coverage-{provider}"))
                .is_some()
        };
        let provider = ["v8", "istanbul"].into_iter().find(is_installed);
        let coverage = provider.map_or(String::new(), |provider| {
            format!(
                " --coverage.enabled --coverage.provider={provider} --coverage.reporter=lcovonly \
                 --coverage.reportOnFailure --coverage.reportsDirectory=\"{folder}\""
            )
        });
        let script = format!(
            "{vitest} run --passWithNoTests --reporter=default --reporter=junit \
             --outputFile.junit=\"{report}\"{coverage}{}",
            selection(batch)
        );
        let missing = "Vitest's coverage is not measured, since @vitest/coverage-v8 is not installed";
        vec![Call {
            coverage: Vec::from_iter(provider.map(|_| format!("{folder}/lcov.info"))),
            note: provider.is_none().then(|| missing.to_owned()),
            ..batch.call("vitest", script, Expect::file(&report))
        }]
    }
}

fn selection(batch: &Batch) -> String {
    // `--exclude` does not reach into the projects of a configuration that has several.
    let has_projects =
        ["vitest", "vite"].iter().any(|it| config_text(batch.tree, batch.directory, it).contains("projects"));
    let filters = if batch.takes_the_rest() && !has_projects { Vec::new() } else { batch.paths() };
    // A filter matches every path that contains it.
    let would_run = |path: &String| filters.is_empty() || filters.iter().any(|filter| path.contains(filter));
    let others = batch.others().filter(|file| stem(&file.path).is_some()).map(|file| batch.path(file));
    let excluded = others.filter(would_run).flat_map(|path| ["--exclude".to_owned(), as_glob(&path)]);
    words(&filters) + &words(excluded)
}

fn as_glob(path: &str) -> String {
    path.chars().flat_map(|c| "[](){}*?!".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
