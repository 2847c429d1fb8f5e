//! Splits an `.xls` workbook into its records, for what calamine does not give.
//!
//! Its stream is a row of records, each a kind, a length and that many bytes. [MS-XLS] has their layouts.

use std::collections::HashMap;
use std::io::{Cursor, Read};

const END_OF_PART: u16 = 0x0a;
const SHEET: u16 = 0x85;
const START_OF_PART: u16 = 0x809;

pub(super) fn stream_of(file: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    if let Ok(mut compound) = cfb::CompoundFile::open(Cursor::new(file))
        && let Ok(workbook) = compound.open_stream("Workbook").or_else(|_| compound.open_stream("Book"))
    {
        _ = workbook.take(file.len() as u64).read_to_end(&mut stream);
    }
    stream
}

/// The part of each sheet of any type, in the workbook's order.
pub(super) fn sheet_parts(stream: &[u8]) -> Vec<&[u8]> {
    let starts = records(stream)
        .filter(|(kind, _)| *kind == SHEET)
        .map(|(_, data)| data.first_chunk().map_or(usize::MAX, |start| u32::from_le_bytes(*start) as usize));
    // Sheets that overlap are read once, so that the time stays in step with the size.
    let starts = Vec::from_iter(starts);
    let mut sorted = starts.clone();
    sorted.sort_unstable();
    let mut ends: HashMap<_, _> =
        sorted.iter().copied().zip(sorted.iter().copied().skip(1).chain([stream.len()])).collect();
    let part = |start| stream.get(start..ends.remove(&start)?);
    starts.into_iter().map(part).map(Option::unwrap_or_default).collect()
}

/// Those of the part that `rest` begins with. The stream begins with the part that all sheets share.
pub(super) fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let (header, after) = rest.split_first_chunk::<4>()?;
        let data;
        (data, rest) = after.split_at_checked(word(header, 2).into())?;
        let kind = word(header, 0);
        match kind {
            // A chart on a sheet is a part within it.
            START_OF_PART => depth += 1,
            END_OF_PART if depth <= 1 => return None,
            END_OF_PART => depth -= 1,
            _ => {}
        }
        Some((kind, data))
    })
}

/// Text after a byte that says whether each of its UTF-16 units takes one byte or two.
pub(super) fn units(data: &[u8]) -> impl ExactSizeIterator<Item = u16> {
    let (is_wide, text) = data.split_first().unwrap_or((&0, &[]));
    let units = text.chunks_exact(1 + usize::from(is_wide & 1));
    units.map(|unit| u16::from_le_bytes([unit[0], *unit.get(1).unwrap_or(&0)]))
}

/// 0 past the end.
pub(super) fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |bytes| u16::from_le_bytes(*bytes))
}
