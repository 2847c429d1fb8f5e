//! Finds the comments and links on the cells of an `.xls` workbook.

use super::extras::Kind;
use super::xls_records::{records, units, word};
use std::collections::HashMap;

const NOTE: u16 = 0x1c;
const CONTINUATION: u16 = 0x3c;
const OBJECT: u16 = 0x5d;
const OBJECT_TEXT: u16 = 0x1b6;
const LINK: u16 = 0x1b8;
/// The class id that comes before a link's URL.
const URL_MONIKER: &[u8] = b"\xe0\xc9\xea\x79\xf9\xba\xce\x11\x8c\x82\x00\xaa\x00\x4b\xa9\x0b";
const UNREADABLE: &str = "(save the workbook as .xlsx to have it shown)";

/// With its row and column, counted from 0.
pub(super) type CellExtra = (Kind, (u32, u32), String);

pub(super) fn of_sheet(part: &[u8]) -> Vec<CellExtra> {
    let (mut found, mut texts) = (Vec::new(), HashMap::<u16, Vec<u16>>::new());
    let (mut object, mut units_left) = (0, 0);
    for (kind, data) in records(part) {
        let place = |column_at| (word(data, 0).into(), word(data, column_at).into());
        match kind {
            OBJECT => object = word(data, 6),
            OBJECT_TEXT => units_left = usize::from(word(data, 10)),
            CONTINUATION if units_left > 0 => {
                let units = units(data).take(units_left);
                units_left -= units.len();
                texts.entry(object).or_default().extend(units);
            }
            NOTE => {
                let text = texts.remove(&word(data, 6)).map(|units| String::from_utf16_lossy(&units));
                found.push((Kind::Comment, place(2), text.unwrap_or_else(|| UNREADABLE.to_owned())));
            }
            LINK => found.extend(url_in(data).map(|url| (Kind::Link, place(4), url))),
            _ => {}
        }
    }
    found
}

fn url_in(link: &[u8]) -> Option<String> {
    // Its length comes first, and a NUL ends it.
    let url = link.get(memchr::memmem::find(link, URL_MONIKER)? + URL_MONIKER.len() + 4..)?;
    let units = url.chunks_exact(2).map(|unit| word(unit, 0)).take_while(|&unit| unit != 0);
    Some(String::from_utf16_lossy(&Vec::from_iter(units)))
}
