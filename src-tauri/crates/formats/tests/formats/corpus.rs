//! Other people's real files, where they are at hand. They are only read, and none of their commands is run.

use countersign_formats::{read_checks, text::decode};
use countersign_model::CheckFile;
use std::fs;
use std::path::Path;

/// What reading each file gave, beside its row of `EXPECTED.tsv`.
fn corpus(folder: &str) -> Vec<(CheckFile, Vec<String>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus").join(folder);
    let Ok(expected) = fs::read_to_string(folder.join("EXPECTED.tsv")) else {
        eprintln!("skipped: there is no corpus at {}", folder.display());
        return Vec::new();
    };
    let rows = expected.lines().skip(1).map(|row| {
        let row: Vec<_> = row.split('\t').map(str::to_owned).collect();
        let text = decode(&row[0], &fs::read(folder.join(&row[0])).unwrap()).unwrap();
        (read_checks(&row[0], &text).unwrap(), row)
    });
    rows.collect()
}

#[test]
fn real_task_files_give_their_tasks_on_their_lines() {
    for (found, row) in corpus("tasks") {
        let invalid: Vec<_> = found.problems.iter().filter_map(|problem| problem.line).collect();
        let mut lines: Vec<_> = found.checks.iter().map(|check| check.line).chain(invalid.clone()).collect();
        lines.sort_unstable();
        let expected: Vec<u32> = row[3].split(',').filter_map(|line| line.parse().ok()).collect();
        assert_eq!(lines, expected, "{}", found.file);
        assert_eq!(
            [found.checks.len(), invalid.len()].map(|count| count.to_string()),
            row[1..3],
            "{}",
            found.file
        );
    }
}

#[test]
fn real_plans_give_their_cases() {
    for (found, row) in corpus("plans") {
        assert_eq!(found.checks.len().to_string(), row[1], "{}", found.file);
        assert_eq!(found.checks[0].title, row[2].replace("**", ""), "{}", found.file);
        assert_eq!(found.checks.last().unwrap().title, row[3].replace("**", ""), "{}", found.file);
    }
}
