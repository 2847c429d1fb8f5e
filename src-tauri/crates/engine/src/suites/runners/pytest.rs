//! pytest, which also runs unittest's tests, under coverage.py where that is installed.

use super::pytest_config::{CONFIG_FILES, option};
use super::{Batch, Found, TestRunner, captured, pattern};
use crate::suites::call::{Call, Expect, words};
use crate::suites::detect::{TestFile, patterns};
use crate::suites::tree::{Tree, below, file_name};
use countersign_formats::results::Dialect;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const NO_TESTS_COLLECTED: i32 = 5;

static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bmark\.(\w+)"));
static MODULE_MARKERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^pytestmark\s*=\s*(\[[^\]]*|.*)"));

pub(super) struct Pytest;

impl TestRunner for Pytest {
    fn find(&self, tree: &Tree, path: &str) -> Option<Found> {
        let configured =
            path.ends_with(".py").then(|| tree.nearest(path, &CONFIG_FILES.map(|(name, _)| name)))?;
        if !is_collected(tree, configured.unwrap_or_default(), path) {
            return None;
        }
        let text = tree.text(path);
        let tags = captured(&MARKER, &captured(&MODULE_MARKERS, &text).join(" "));
        Some(Found { tags, markers: captured(&MARKER, &text), ..Found::from(configured) })
    }

    fn calls(&self, batch: &Batch) -> Vec<Call> {
        let (whole, in_part): (Vec<&TestFile>, Vec<_>) =
            batch.chosen.iter().partition(|file| file.category == batch.category);
        let files = |files: &[&TestFile]| words(files.iter().map(|file| batch.path(file)));
        let mut selections = Vec::new();
        if batch.takes_the_rest() {
            let others = batch.others().filter(|file| file.path.ends_with(".py"));
            let ignored = words(others.flat_map(|file| ["--ignore".to_owned(), batch.path(file)]));
            selections.push(marker_filter(batch, &whole) + &ignored);
        } else if !whole.is_empty() {
            selections.push(marker_filter(batch, &whole) + &files(&whole));
        }
        if !in_part.is_empty() {
            selections.push(marker_filter(batch, &in_part) + &files(&in_part));
        }
        selections.iter().enumerate().flat_map(|(part, selection)| calls(batch, part, selection)).collect()
    }
}

fn is_collected(tree: &Tree, directory: &str, path: &str) -> bool {
    let (name, inner) = (file_name(path), below(directory, path).unwrap_or(path));
    let matches = |globs: &[String], path| patterns(globs).is_ok_and(|globs| globs.is_match(path));
    let is_named = match option(tree, directory, "python_files").as_slice() {
        [] => name.starts_with("test_") || name.ends_with("_test.py"),
        globs => matches(globs, inner),
    };
    let is_reached = || {
        let folders: Vec<_> =
            option(tree, directory, "testpaths").iter().map(|it| format!("./{it}")).collect();
        (folders.is_empty() || folders.iter().any(|it| it == "./.") || matches(&folders, inner))
            && !matches(&option(tree, directory, "norecursedirs"), inner)
    };
    is_named && is_reached()
}

/// Selects the batch's share of `files`. A test with two markers goes to the category that sorts first.
fn marker_filter(batch: &Batch, files: &[&TestFile]) -> String {
    let marked: BTreeSet<_> = files.iter().flat_map(|file| &file.marked).collect();
    let (own, others): (Vec<_>, Vec<_>) = marked.into_iter().partition(|(_, it)| it == batch.category);
    let rivals = others.iter().filter(|(_, category)| own.is_empty() || category.as_str() < batch.category);
    let mut terms: Vec<_> = rivals.map(|(marker, _)| format!("not {marker}")).collect();
    let own: Vec<_> = own.iter().map(|(marker, _)| marker.as_str()).collect();
    terms.extend((!own.is_empty()).then(|| format!("({})", own.join(" or "))));
    if terms.is_empty() {
        return String::new();
    }
    // The last `-m` replaces the project's own, which must still hold unless it hides this very category.
    let options = option(batch.tree, batch.directory, "addopts");
    let configured = options.iter().skip_while(|word| *word != "-m").nth(1);
    terms.extend(
        configured.filter(|it| !own.iter().any(|marker| it.contains(marker))).map(|it| format!("({it})")),
    );
    words(["-m", &terms.join(" and ")])
}

fn calls(batch: &Batch, part: usize, selection: &str) -> Vec<Call> {
    let output = |extension| batch.output(&format!("pytest-{}.{extension}", part + 1));
    let (report, lcov) = (output("xml"), output("lcov"));
    let (pytest, coverage) = programs(batch);
    let coverage = coverage.map(|coverage| format!("COVERAGE_FILE=\"{}\" {coverage}", output("coverage")));
    // pytest-cov measures by itself, and two tracers would get in each other's way.
    let measures_itself =
        option(batch.tree, batch.directory, "addopts").iter().any(|it| it.starts_with("--cov"));
    let program = match &coverage {
        Some(_) if measures_itself => {
            format!("COVERAGE_FILE=\"{}\" {pytest} --cov-fail-under=0", output("coverage"))
        }
        Some(coverage) => format!("{coverage} run -m pytest"),
        None => pytest,
    };
    let script = format!(
        "{program} --junitxml=\"{report}\" --continue-on-collection-errors \
         -o cache_dir=\"$O/pytest-cache\" --basetemp=\"$TMPDIR/pytest\"{selection}"
    );
    let missing = "Python coverage is not measured, since coverage is not installed beside pytest";
    let tests = Call {
        empty_exit: Some(NO_TESTS_COLLECTED),
        note: coverage.is_none().then(|| missing.to_owned()),
        ..batch.call("pytest", script, Expect::Files(vec![report], Dialect::Pytest))
    };
    let export = coverage.map(|coverage| {
        let script = format!("{coverage} lcov --ignore-errors --fail-under=0 -o \"{lcov}\"");
        Call { coverage: vec![lcov], ..batch.call("coverage", script, Expect::Nothing) }
    });
    [tests].into_iter().chain(export).collect()
}

/// How to start pytest, and coverage if the same environment has it.
fn programs(batch: &Batch) -> (String, Option<String>) {
    let Batch { tree, directory, .. } = batch;
    for bin in [".venv/bin", "venv/bin"] {
        if let Some(python) = tree.installed(directory, &format!("{bin}/python")) {
            let has_coverage = tree.installed(directory, &format!("{bin}/coverage")).is_some();
            return (format!("{python} -m pytest"), has_coverage.then(|| format!("{python} -m coverage")));
        }
    }
    let folder = tree.folder_on_path("pytest");
    let is_beside = |program| folder.is_some() && tree.folder_on_path(program) == folder;
    let pytest = if folder.is_none() || is_beside("python3") { "python3 -m pytest" } else { "pytest" };
    (pytest.to_owned(), is_beside("coverage").then(|| "coverage".to_owned()))
}
