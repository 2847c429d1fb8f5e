//! Other people's real reports, where they are at hand.

use super::*;
use std::fs;
use std::path::Path;

#[test]
fn every_real_report_gives_its_expected_counts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus/reports");
    let Ok(expected) = fs::read_to_string(folder.join("EXPECTED.tsv")) else {
        return eprintln!("skipped: there is no corpus at {}", folder.display());
    };
    let rows: Vec<Vec<_>> = expected.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let report =
            read(fs::read(folder.join(row[0])).unwrap()).unwrap_or_else(|it| panic!("{}: {it}", row[0]));
        let expected: Vec<u64> = row[1..8].iter().map(|cell| cell.parse().unwrap_or(0)).collect();
        let actual = [&counts(&report)[..], &lines(&report), &[report.tests.flaky.len() as u64]].concat();
        assert_eq!(actual, expected, "{}", row[0]);
        assert_eq!(report.tests.failures.len() as u64, report.tests.counts.failures(), "{}", row[0]);
        assert_eq!(report.tests.alarms, [""; 0], "{}", row[0]);
    }
}
