//! Reads the sheets of a workbook as they are displayed. Formulas give their saved values, and no macro runs.

use super::comments::{self, Comments};
use super::extras::{Extra, Kind};
use super::rows::Style;
use super::xls_formats::NumberFormats;
use super::{Row, Sheet, open_document, read_delimited, sheet, xls_extras, xls_records};
use crate::outline::clipped;
use crate::plans::{Cases, Reader};
use calamine::{
    Data, DataRef, Dimensions, Reader as _, SheetType, SheetVisible, Xls, XlsError, Xlsx, XlsxError,
};
use countersign_formats::limits::{CELLS, COLUMNS, ITEMS, MADE_TEXT_BYTES, UNPACKED_BYTES};
use countersign_formats::text::{counted, decode, with_plain_spaces};
use countersign_model::{Diagnostic, without_escapes};
use ssfmt::{DateSystem, FormatOptions};
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

/// How an `.xls` file starts, and so does an encrypted `.xlsx`.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(in crate::plans) fn read_workbook(reader: &mut Reader, bytes: &[u8]) -> Result<Cases, Diagnostic> {
    let file = reader.file;
    if !bytes.starts_with(COMPOUND_FILE) && !bytes.starts_with(b"PK") {
        // Some programs export a sheet as text under a workbook's name, and spreadsheets open it.
        let read = |text: String| read_delimited(reader, &with_plain_spaces(&without_escapes(&text)));
        return decode(file, bytes).and_then(read).map_err(|_| {
            Diagnostic::new(file, "this is not a workbook, though it is named like one")
                .help("save it from a spreadsheet program, or give it the extension of its format")
        });
    }
    // The library indexes by what the file says.
    let sheets = std::panic::catch_unwind(|| sheets(file, bytes));
    let sheets = sheets.unwrap_or_else(|_| Err(damaged(file, "its records contradict each other")))?;
    let (cases, count) = sheet::read(reader, sheets, Style::Workbook)?;
    Ok(Cases { cases, origin: counted(count, "sheet"), ..Cases::default() })
}

fn sheets(file: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Diagnostic> {
    let mut book =
        Book { file, sheets: Vec::new(), rows: BTreeMap::new(), extras: Vec::new(), cells: 0, bytes: 0 };
    if bytes.starts_with(COMPOUND_FILE) {
        read_xls(&mut book, bytes)?;
    } else {
        match unpack(file, bytes)? {
            Package { is_encrypted: true, .. } => return Err(encrypted(file)),
            Package { open_document: Some(content), .. } => open_document::read(&mut book, &content)?,
            package => read_xlsx(&mut book, bytes, &package)?,
        }
    }
    Ok(book.sheets)
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(file, format!("the workbook is damaged: {cause}"))
        .help("open it in a spreadsheet program, and save it again as .xlsx")
}

fn encrypted(file: &str) -> Diagnostic {
    Diagnostic::new(file, "the workbook is encrypted").help("save a copy that has no password")
}

#[derive(Default)]
struct Package {
    open_document: Option<String>,
    is_encrypted: bool,
    comments: Comments,
    // Finding any of these takes the library another pass over each sheet.
    has_merged_cells: bool,
    has_formulas: bool,
    has_links: bool,
}

/// Measures it by unpacking it, since the sizes that it states may be false. Its pictures are never read.
fn unpack(file: &str, bytes: &[u8]) -> Result<Package, Diagnostic> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let (mut package, mut content, mut total) = (Package::default(), Vec::new(), 0);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| match error.to_string() {
            cause if cause.contains("assword") => encrypted(file),
            cause => damaged(file, cause),
        })?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if entry.size() > UNPACKED_BYTES.most as u64 {
            return Err(UNPACKED_BYTES.refusal(file));
        }
        content.clear();
        let room = (UNPACKED_BYTES.most + 1 - total) as u64;
        total += entry.take(room).read_to_end(&mut content).map_err(|error| damaged(file, error))?;
        if UNPACKED_BYTES.is_passed(total) {
            return Err(UNPACKED_BYTES.refusal(file));
        }
        let has = |text: &str| memchr::memmem::find(&content, text.as_bytes()).is_some();
        package.has_merged_cells |= has("mergeCell");
        package.has_formulas |= has("</f>") || has(":f>");
        package.has_links |= has("hyperlinks>");
        package.comments.keep(&name, &content);
        package.is_encrypted |= name == "META-INF/manifest.xml" && has("encryption-data");
        if name == "content.xml" {
            package.open_document = Some(String::from_utf8_lossy(&content).into_owned());
        }
    }
    Ok(package)
}

fn read_xlsx(book: &mut Book, bytes: &[u8], package: &Package) -> Result<(), Diagnostic> {
    let file = book.file;
    let mut source = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(file, error))?;
    let options = format_options(source.has_1904_epoch());
    let comments = package.comments.of_sheets(file)?;
    for sheet in source.sheets_metadata().to_vec().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let mut cells = source.worksheet_cells_reader(&sheet.name).map_err(|error| damaged(file, error))?;
        while let Some((cell, style)) =
            cells.next_cell_with_style_id().map_err(|error| damaged(file, error))?
        {
            let (row, column) = cell.get_position();
            match cell.get_value() {
                DataRef::Empty => {}
                DataRef::SharedString(text) => book.put(row, column, text)?,
                DataRef::String(text) => book.put(row, column, text)?,
                other => {
                    let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                    let built_in = format.and_then(|it| ssfmt::format_code_from_id(it.format_id?));
                    let code = built_in.or(format.map(|it| it.format_code.as_str()));
                    book.put(row, column, &displayed(&other.clone().into(), code, &options))?
                }
            }
        }
        drop(cells);
        if package.has_formulas {
            let mut cells = source.worksheet_cells_reader(&sheet.name).map_err(|it| damaged(file, it))?;
            while let Some(cell) = cells.next_cell_with_formula().map_err(|it| damaged(file, it))? {
                if let (DataRef::Empty, Some(formula)) = (cell.value, cell.formula) {
                    book.add_extra(Kind::UnsavedFormula, cell.pos, &format!("={formula}"))?;
                }
            }
        }
        if package.has_links {
            for link in source.hyperlinks_by_sheet_name(&sheet.name).map_err(|it| damaged(file, it))? {
                let Some(target) = link.target else { continue };
                let anchor = link.location.map(|it| format!("#{it}")).unwrap_or_default();
                book.add_extra(Kind::Link, link.range.start, &format!("{target}{anchor}"))?;
            }
        }
        if let Some(own) = comments.get(&sheet.name) {
            comments::add(book, own)?;
        }
        let merged = if package.has_merged_cells {
            source.merge_cells_by_sheet_name(&sheet.name)
        } else {
            Ok(Vec::new())
        };
        book.end_sheet(
            &sheet.name,
            sheet.visible != SheetVisible::Visible,
            &merged.map_err(|it| damaged(file, it))?,
        )?;
    }
    Ok(())
}

fn read_xls(book: &mut Book, bytes: &[u8]) -> Result<(), Diagnostic> {
    let file = book.file;
    let mut source =
        Xls::new(Cursor::new(bytes)).map_err(|error| match (error, Xlsx::new(Cursor::new(bytes))) {
            (XlsError::Password, _) | (_, Err(XlsxError::Password)) => encrypted(file),
            (error, _) => damaged(file, error),
        })?;
    let stream = xls_records::stream_of(bytes);
    let (formats, options) = (NumberFormats::of_workbook(&stream), format_options(source.has_1904_epoch()));
    let parts = xls_records::sheet_parts(&stream).into_iter().chain(std::iter::repeat(&[][..]));
    let sheets = source.sheets_metadata().to_vec().into_iter().zip(parts);
    for (sheet, part) in sheets.filter(|(sheet, _)| sheet.typ == SheetType::WorkSheet) {
        for (kind, place, text) in xls_extras::of_sheet(part) {
            book.add_extra(kind, place, &text)?;
        }
        let codes = formats.of_sheet(part);
        let range = source.worksheet_range(&sheet.name).map_err(|error| damaged(file, error))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            book.put(row, column, &displayed(value, codes.get(&(row, column)).copied(), &options))?;
        }
        let merged = source.merge_cells_by_sheet_name(&sheet.name).unwrap_or_default();
        book.end_sheet(&sheet.name, sheet.visible != SheetVisible::Visible, &merged)?;
    }
    Ok(())
}

fn format_options(has_1904_epoch: bool) -> FormatOptions {
    let date_system = if has_1904_epoch { DateSystem::Date1904 } else { DateSystem::Date1900 };
    FormatOptions { date_system, ..FormatOptions::default() }
}

/// `code` is the cell's number format, where it is known.
fn displayed(value: &Data, code: Option<&str>, options: &FormatOptions) -> String {
    let formatted = |number: f64| {
        ssfmt::format(number, code.filter(|it| !it.is_empty()).unwrap_or("General"), options).ok()
    };
    let text = match value {
        Data::Int(number) => formatted(*number as f64),
        Data::Float(number) => formatted(*number),
        Data::Bool(holds) => Some(holds.to_string().to_uppercase()),
        Data::DateTime(time) if code.is_some() => formatted(time.as_f64()),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, ..) = time.to_ymd_hms_milli();
            let date = (time.as_f64() >= 1.0).then(|| format!("{year}-{month:02}-{day:02} "));
            let clock = (time.as_f64().fract() > 0.0).then(|| format!("{hour:02}:{minute:02}"));
            Some(date.unwrap_or_default() + &clock.unwrap_or_default())
        }
        _ => None,
    };
    text.unwrap_or_else(|| value.to_string())
}

/// The sheets so far. One shared text or one merged cell can stand for very many, so each is counted.
pub(super) struct Book<'a> {
    pub file: &'a str,
    sheets: Vec<Sheet>,
    /// Of the sheet that is being read, counted from 0.
    rows: BTreeMap<u32, Row>,
    extras: Vec<Extra>,
    cells: usize,
    bytes: usize,
}

impl Book<'_> {
    pub(super) fn put(&mut self, row: u32, column: u32, text: &str) -> Result<(), Diagnostic> {
        let text = without_escapes(text);
        let text = with_plain_spaces(&text);
        let (text, column, line) = (text.trim(), column as usize, row.saturating_add(1));
        if text.is_empty() {
            return Ok(());
        }
        COLUMNS.check_count(self.file, column + 1, line)?;
        let cells = &mut self.rows.entry(row).or_insert_with(|| Row::new(line, Vec::new())).cells;
        self.cells += (column + 1).saturating_sub(cells.len()).max(1);
        self.bytes += text.len();
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
        CELLS.check_count(self.file, self.cells, line)?;
        MADE_TEXT_BYTES.check_count(self.file, self.bytes, line)?;
        ITEMS.check_count(self.file, self.rows.len(), line)
    }

    pub(super) fn add_extra(
        &mut self,
        kind: Kind,
        (row, column): (u32, u32),
        text: &str,
    ) -> Result<(), Diagnostic> {
        let (text, line) = (without_escapes(text).trim().to_owned(), row.saturating_add(1));
        self.bytes += text.len();
        self.cells += 1;
        self.extras.extend((!text.is_empty()).then_some(Extra { kind, line, column: column as usize, text }));
        CELLS.check_count(self.file, self.cells, line)?;
        MADE_TEXT_BYTES.check_count(self.file, self.bytes, line)
    }

    pub(super) fn end_sheet(
        &mut self,
        name: &str,
        is_hidden: bool,
        merged: &[Dimensions],
    ) -> Result<(), Diagnostic> {
        for &Dimensions { start: (top, left), end: (bottom, right) } in merged {
            let Some(first) = self.rows.get_mut(&top) else { continue };
            let text = first.get(&[left as usize]).to_owned();
            first.spans_columns |=
                right > left + 1 && first.filled().next().is_some_and(|it| it.0 == left as usize);
            let below = self.rows.range(top..=bottom.max(top)).skip(1).filter(|_| !text.is_empty());
            for row in below.map(|(&row, _)| row).collect::<Vec<_>>() {
                self.put(row, left, &text)?;
                self.rows
                    .entry(row)
                    .and_modify(|row| row.merged = [&row.merged[..], &[left as usize]].concat().into());
            }
        }
        let mut previous = 0;
        let rows = std::mem::take(&mut self.rows).into_values();
        let rows = rows.map(|row| Row {
            follows_a_gap: std::mem::replace(&mut previous, row.line) + 1 < row.line,
            ..row
        });
        let (headings, rows) = (vec![clipped(name)], rows.collect());
        let extras = std::mem::take(&mut self.extras);
        self.sheets.push(Sheet { name: Some(name.to_owned()), headings, rows, is_hidden, extras });
        Ok(())
    }
}
