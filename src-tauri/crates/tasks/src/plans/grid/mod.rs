//! Plans that are grids: workbooks, CSV and TSV, a test manager's XML, and the tables of a Markdown plan.

mod columns;
mod comments;
mod delimited;
mod export;
mod extras;
mod open_document;
mod rows;
mod sheet;
mod slips;
mod workbook;
mod xls_extras;
mod xls_formats;
mod xls_records;
mod xml;

pub(super) use columns::{Columns, MAX_COLUMNS};
pub(super) use delimited::read_delimited;
pub(super) use export::read_export;
pub(super) use rows::{Piece, Style, name_case, pieces};
pub(super) use workbook::read_workbook;

/// One row, and the line on which it starts.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub line: u32,
    pub cells: Vec<String>,
    /// An empty row stands above it.
    pub follows_a_gap: bool,
    /// Its first cell is merged across columns.
    pub spans_columns: bool,
    /// The cells that only repeat the one above, into which they are merged.
    pub merged: Box<[usize]>,
}

impl Row {
    pub(super) fn new(line: u32, cells: Vec<String>) -> Self {
        Self { line, cells, ..Self::default() }
    }

    /// The first of `columns` that is filled in. A short row has empty cells.
    pub(super) fn get(&self, columns: &[usize]) -> &str {
        self.first_filled(columns).map_or("", |column| &self.cells[column])
    }

    fn first_filled(&self, columns: &[usize]) -> Option<usize> {
        columns.iter().copied().find(|&column| self.cells.get(column).is_some_and(|cell| !cell.is_empty()))
    }

    /// Each cell that is filled in, with its column.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

#[derive(Default)]
struct Sheet {
    name: Option<String>,
    /// Of all its cases.
    headings: Vec<String>,
    /// Without the empty ones.
    rows: Vec<Row>,
    is_hidden: bool,
    extras: Vec<extras::Extra>,
}
