//! Gives each case its heading path, and the prose, prerequisites and code around it.

use super::Found;
use super::case::Case;
use super::section::{Plan, Section};
use crate::outline::{Kind, in_path};
use countersign_model::Field;

/// Every case gets its own copy, so the more cases there are, the less each may have.
const BYTES_FOR_ALL_CASES: usize = 16 << 20;
const MAX_BYTES_EACH: usize = 12 << 10;
const CUT: &str = "_(The plan has more.)_";

/// `is_used` tells the lines that cases were made from. The others are the context.
pub(super) fn surround(plan: &Plan, found: Vec<Found>, is_used: &[bool]) -> Vec<Case> {
    let limit = (BYTES_FOR_ALL_CASES / found.len().max(1)).min(MAX_BYTES_EACH);
    let prose: Vec<_> = plan.sections.iter().map(|section| prose(plan, section, is_used, limit)).collect();
    let mut has_case = vec![false; plan.sections.len()];
    found.iter().for_each(|found| has_case[found.section] = true);
    let is_beside_cases = |section: usize| !plan.lineage(section).any(|outer| outer > 0 && has_case[outer]);
    let first = found.first().map_or(0, |found| found.section);
    let is_shared = |section: usize| {
        section < first || (is_preparation(&plan.sections[section]) && is_beside_cases(section))
    };
    let shared =
        within(limit, (0..prose.len()).filter(|&section| is_shared(section)).map(|section| &prose[section]));
    let is_titled = plan
        .sections
        .get(1)
        .is_some_and(|first| plan.descendants(1).end == plan.sections.len() && first.level == 1);

    let cases = found.into_iter().map(|Found { mut case, section, .. }| {
        let mut lineage: Vec<_> = plan.lineage(section).collect();
        lineage.reverse();
        let is_its_section = section == 0 || plan.sections[section].title == case.title;
        let inner =
            if is_its_section && (section > 0 || case.line == 1) { plan.descendants(section) } else { 0..0 };
        let near = lineage.iter().copied().chain(inner.filter(|&inner| !has_case[inner]));
        let near = within(limit, near.filter(|&near| !is_shared(near)).map(|near| &prose[near]));
        case.context.extend([near, shared.clone()].into_iter().filter(|text| !text.is_empty()));

        let path = lineage.iter().skip(1).filter(|&&outer| outer != section || !is_its_section);
        case.headings.splice(0..0, path.map(|&outer| in_path(&plan.sections[outer].title)));
        case.shared_headings = usize::from(is_titled);
        case
    });
    cases.collect()
}

fn is_preparation(section: &Section) -> bool {
    let title = section.title.to_lowercase();
    section.part.is_some_and(|part| part.field == Field::Setup)
        || ["prerequisite", "test environment", "test data", "before you"]
            .iter()
            .any(|words| title.contains(words))
}

/// The lines of `section` that are in no case, under its heading. Empty if there are none.
fn prose(plan: &Plan, section: &Section, is_used: &[bool], limit: usize) -> String {
    let is_shown = |&index: &usize| {
        !is_used[index] && !matches!(plan.lines[index].kind, Kind::Rule | Kind::Comment | Kind::FrontMatter)
    };
    let mut lines: Vec<_> =
        section.body().filter(is_shown).map(|index| plan.lines[index].raw.trim_end()).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    let mut size = 0;
    if let Some(cut) = lines.iter().position(|line| {
        size += line.len() + 1;
        size > limit
    }) {
        lines.splice(cut.., ["", CUT]);
    }
    match lines.join("\n").trim_matches('\n') {
        text if text.is_empty() || section.level == 0 => text.to_owned(),
        text => format!("### {}\n\n{text}", in_path(&section.title)),
    }
}

/// As many of `texts` as start within `limit` bytes.
fn within<'a>(limit: usize, texts: impl Iterator<Item = &'a String>) -> String {
    let mut joined = String::new();
    for text in texts.filter(|text| !text.is_empty()) {
        joined.push_str(if joined.is_empty() { "" } else { "\n\n" });
        if joined.len() > limit {
            return joined + CUT;
        }
        joined.push_str(text);
    }
    joined
}
