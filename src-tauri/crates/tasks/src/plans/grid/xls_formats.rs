//! Finds the number format of each cell of an `.xls` workbook.

use super::xls_records::{records, units, word};
use std::collections::HashMap;

const FORMULA: u16 = 0x06;
const ROW_OF_SHORT_NUMBERS: u16 = 0xbd;
const STYLE: u16 = 0xe0;
const NUMBER: u16 = 0x203;
const SHORT_NUMBER: u16 = 0x27e;
const FORMAT: u16 = 0x41e;
/// Before Excel 97, a format's text had a shorter length and no mark of its width.
const EXCEL_97: u16 = 0x600;

pub(super) struct NumberFormats {
    /// The id of each style's format.
    styles: Vec<u16>,
    codes: HashMap<u16, String>,
}

impl NumberFormats {
    pub(super) fn of_workbook(stream: &[u8]) -> Self {
        let mut formats = Self { styles: Vec::new(), codes: HashMap::new() };
        let has_unicode = records(stream).next().is_some_and(|(_, start)| word(start, 0) == EXCEL_97);
        for (kind, data) in records(stream) {
            match kind {
                STYLE => formats.styles.push(word(data, 2)),
                FORMAT if has_unicode => {
                    let text = units(data.get(4..).unwrap_or_default()).take(word(data, 2).into());
                    formats.codes.insert(word(data, 0), String::from_utf16_lossy(&Vec::from_iter(text)));
                }
                _ => {}
            }
        }
        formats
    }

    /// The format's code for each number, by its row and column, counted from 0.
    pub(super) fn of_sheet(&self, part: &[u8]) -> HashMap<(u32, u32), &str> {
        let mut found = HashMap::new();
        for (kind, data) in records(part) {
            let count = match kind {
                FORMULA | NUMBER | SHORT_NUMBER => 1,
                ROW_OF_SHORT_NUMBERS => data.len().saturating_sub(6) / 6,
                _ => 0,
            };
            for index in 0..count {
                let place = (word(data, 0).into(), u32::from(word(data, 2)) + index as u32);
                found.extend(self.code(word(data, 4 + 6 * index)).map(|code| (place, code)));
            }
        }
        found
    }

    fn code(&self, style: u16) -> Option<&str> {
        let id = self.styles.get(usize::from(style))?;
        ssfmt::format_code_from_id((*id).into()).or(self.codes.get(id).map(String::as_str))
    }
}
