//! What the columns of a table or sheet hold, going by their names.

use super::part::Part;
use super::{cell, is_one_of, key};
use crate::outline::Value;
use countersign_model::Field;

/// In each list, earlier names are preferred.
const TITLES: &str = "title testsummary testcasetitle testcasename testtitle testname casetitle casename summary name \
    testcasesummary testcase testscenario scenario scenarioname test case testcasedescription testdescription description";
const STEPS: &str = "stepsstep stepsactions stepaction stepdescription teststepdescription teststeps steps whattodo \
    action actions teststep step testscriptstepbystepstep";
const EXPECTED: &str =
    "stepsexpectedresult stepsresult stepexpected stepresult testscriptstepbystepexpectedresult";
const DATA: &str = "stepsdata stepdata testdata data inputdata testscriptstepbysteptestdata";
const GROUPS: &str =
    "sectionhierarchy section suite testsuite folder testrepositorypath testrepositoryfolder module";
const IDS: &str =
    "id vid caseid testcaseid testid tcid tc issueid issuekey key testcaseno testcasenumber testno";
const NOTES: &str =
    "description testcasedescription objective mission goals additionalinfo postconditions postcondition";
/// What a `Result` column holds when it records a run.
const VERDICTS: &str = "pass passed fail failed ok nok blocked skipped untested notrun na todo pending";

/// One row, and the line on which it starts.
pub(super) struct Row {
    pub line: u32,
    pub cells: Vec<String>,
}

impl Row {
    /// The first of `columns` that is filled in. A short row has empty cells.
    pub(super) fn get(&self, columns: &[usize]) -> &str {
        columns
            .iter()
            .filter_map(|&column| self.cells.get(column))
            .find(|cell| !cell.is_empty())
            .map_or("", |it| it)
    }
}

/// The columns that may hold each thing, best first. An export fills different ones for different templates.
pub(super) struct Columns {
    pub title: Vec<usize>,
    pub id: Vec<usize>,
    pub group: Vec<usize>,
    pub steps: Vec<usize>,
    /// Named as steps, but only counting them.
    pub step_numbers: Vec<usize>,
    pub expected: Vec<usize>,
    pub notes: Vec<usize>,
    setup: Vec<usize>,
    data: Vec<usize>,
}

impl Columns {
    pub(super) fn new(header: &[String], rows: &[Row]) -> Self {
        let keys: Vec<_> = header.iter().map(|name| key(name)).collect();
        let matching =
            |test: &dyn Fn(usize) -> bool| (0..keys.len()).filter(|&at| test(at)).collect::<Vec<_>>();
        let named = |names: &str| {
            names.split(' ').flat_map(|name| matching(&|at| keys[at] == name)).collect::<Vec<_>>()
        };
        let part = |at: usize| Part::named(&header[at]);
        let cells =
            |at: usize| rows.iter().filter_map(move |row| row.cells.get(at)).filter(|cell| !cell.is_empty());
        let only =
            |at, test: &dyn Fn(&str) -> bool| cells(at).next().is_some() && cells(at).all(|cell| test(cell));

        let mut expected = [named(EXPECTED), matching(&|at| keys[at].starts_with("expect"))].concat();
        if expected.is_empty() {
            expected = named("result results");
            expected.retain(|&at| !only(at, &|cell| is_one_of(&key(cell), VERDICTS) || key(cell).is_empty()));
        }
        let also_steps = |at| part(at).is_some_and(|it| it.makes_a_case && it.field == Field::Action);
        let steps = [named(STEPS), matching(&|at| also_steps(at) && !expected.contains(&at))].concat();
        let (step_numbers, steps) =
            steps.into_iter().partition(|&at| only(at, &|cell| is_one_of(&key(cell), " step")));
        Self {
            title: named(TITLES).into_iter().take(1).collect(),
            id: named(IDS),
            group: named(GROUPS),
            steps,
            step_numbers,
            expected,
            notes: named(NOTES),
            setup: matching(&|at| part(at).is_some_and(|part| part.field == Field::Setup)),
            data: named(DATA),
        }
    }

    pub(super) fn preconditions(&self, row: &Row) -> Vec<(Field, Value)> {
        cell::items(row.get(&self.setup))
            .iter()
            .map(|item| (Field::Setup, Value::at(row.line, &item.text)))
            .collect()
    }

    pub(super) fn steps_and_results(&self, row: &Row) -> Vec<(Field, Value)> {
        cell::interleave(row.line, row.get(&self.steps), row.get(&self.data), row.get(&self.expected))
    }

    /// Whether `row` has a step or an expected result.
    pub(super) fn is_filled(&self, row: &Row) -> bool {
        !row.get(&self.steps).is_empty() || !row.get(&self.expected).is_empty()
    }
}
