//! Reads a Markdown table from its source lines, so that its cells keep their code spans.

use super::columns::{MAX_COLUMNS, Row};
use crate::outline::{Kind, Line};
use std::ops::Range;

pub(super) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    /// The header, the line under it, and then one for each row.
    pub lines: Range<usize>,
}

impl Table {
    /// The table that starts at the first line of `within`.
    pub(super) fn at(lines: &[Line], within: Range<usize>) -> Option<Self> {
        let [header, underline, rest @ ..] = &lines[within.clone()] else { return None };
        let is_row =
            |line: &&Line| matches!(line.kind, Kind::Text | Kind::SpanTail) && line.text.contains('|');
        let is_underline =
            underline.raw.contains('-') && underline.raw.chars().all(|char| "|-: \t".contains(char));
        if !is_row(&header)
            || !is_row(&underline)
            || !is_underline
            || header.raw.matches('|').count() > MAX_COLUMNS
        {
            return None;
        }
        let rows =
            rest.iter().take_while(is_row).map(|line| Row { line: line.number, cells: cells(line.raw) });
        let rows: Vec<_> = rows.collect();
        Some(Self { header: cells(header.raw), lines: within.start..within.start + 2 + rows.len(), rows })
    }

    /// `row` as a sentence, each cell after its column's name.
    pub(super) fn describe(&self, row: &Row) -> String {
        let filled = self.header.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty());
        filled.map(|(name, cell)| format!("{name}: {cell}")).collect::<Vec<_>>().join("; ")
    }

    /// The same with its first column as the header, for tables that list one case's fields downwards.
    pub(super) fn transposed(&self) -> Option<Self> {
        let first = self.rows.first().filter(|_| self.header.len() == 2)?;
        let pairs = || [&self.header].into_iter().chain(self.rows.iter().map(|row| &row.cells));
        let column = |at: usize| pairs().map(|pair| pair.get(at).cloned().unwrap_or_default()).collect();
        let row = Row { line: first.line, cells: column(1) };
        Some(Self { header: column(0), rows: vec![row], lines: self.lines.clone() })
    }
}

/// Splits at pipes that are not escaped. Authors often leave those in code spans bare, so they are kept too.
fn cells(row: &str) -> Vec<String> {
    let row = row.trim();
    let has_whole_spans = row.matches('`').count().is_multiple_of(2);
    let (mut is_in_code, mut previous) = (false, ' ');
    let cells = row.strip_prefix('|').unwrap_or(row).split_terminator(|char| {
        is_in_code ^= char == '`' && has_whole_spans;
        std::mem::replace(&mut previous, char) != '\\' && char == '|' && !is_in_code
    });
    cells.map(|cell| cell.trim().replace("\\|", "|")).collect()
}
