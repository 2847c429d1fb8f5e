//! Plans in Excel and OpenDocument workbooks.

use crate::plan_forms::{outline, sample};
use crate::{ids, steps};
use countersign_model::{CheckFile, Diagnostic, PlanMapping};
use countersign_tasks::read_file;
use rust_xlsxwriter::{Format, Formula, Note, Url, Workbook, Worksheet};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

fn read(bytes: &[u8]) -> Result<CheckFile, Diagnostic> {
    read_file("plan.xlsx", bytes, &PlanMapping::default())
}

/// A `|` separates cells.
pub(crate) fn sheet(name: &str, rows: &[impl AsRef<str>]) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, number) in rows.iter().zip(0..) {
        sheet.write_row(number, 0, row.as_ref().split('|')).unwrap();
    }
    sheet
}

pub(crate) fn workbook(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer().unwrap()
}

fn zipped(name: &str, content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    zip.write_all(content).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn merged_cells_title_rows_and_group_rows_are_read_as_they_look() {
    let rows = [
        "Release 2.4",
        "",
        "ID|Module|Title|Steps|Expected",
        "Paying",
        "TC-1||Pay|Open|",
        "|||Pay|",
        "TC-2||Tip|Tip|Thanks",
    ];
    let (mut cases, plain) = (sheet("Till", &rows), Format::new());
    cases.merge_range(3, 0, 3, 4, "Paying", &plain).unwrap();
    cases.merge_range(4, 1, 6, 1, "Cart", &plain).unwrap();
    cases.merge_range(4, 4, 5, 4, "Paid", &plain).unwrap();
    let found = read(&workbook([cases])).unwrap();
    assert_eq!(
        outline(&found),
        ["TC-1 Pay / Action: Open / Action: Pay / Assert: Paid", "TC-2 Tip / Action: Tip / Assert: Thanks"]
    );
    let tip = &found.checks[1];
    assert_eq!((tip.line, tip.context.as_deref()), (7, Some("Release 2.4")));
    assert_eq!((tip.headings.join("/"), found.unread), ("Till/Paying/Cart".into(), vec![]));
}

#[test]
fn numbers_dates_and_formulas_are_read_as_displayed() {
    let mut cases = sheet("A", &["ID|Title|Step 1|Step 2|Step 3|Expected"]);
    let format = |code| Format::new().set_num_format(code);
    cases.write_with_format(1, 0, 7, &format("000")).unwrap().write(1, 1, "Pay").unwrap();
    cases.write_with_format(1, 2, 46082, &format("d mmm yyyy")).unwrap();
    cases.write_with_format(1, 3, 0.125, &format(r#"0.0% "off""#)).unwrap();
    cases
        .write_formula(1, 4, Formula::new("=A1").set_result("Press Pay"))
        .unwrap()
        .write(1, 5, 0.1 + 0.2)
        .unwrap();
    assert_eq!(
        outline(&read(&workbook([cases])).unwrap()),
        ["007 Pay / Action: 1 Mar 2026 / Action: 12.5% off / Action: Press Pay / Assert: 0.3"]
    );
}

#[test]
fn the_older_format_keeps_its_number_formats() {
    assert_eq!(
        outline(&read(&sample("formats.xls")).unwrap()),
        [
            "TC-007 Discount / Action: Order 3 cups / Assert: 15%",
            "TC-008 Total / Action: Pay / Assert: 1,234.50 €",
            "TC-009 Due / Action: Look / Assert: 01.03.2026",
            "TC-010 Share / Action: Divide / Assert: 33.3%",
            "TC-011 Rate / Action: Read / Assert: 3.14",
        ]
    );
}

#[test]
fn a_summary_a_list_of_defects_and_a_hidden_sheet_are_listed_as_not_read() {
    let cases = ["Title|Steps", "Pay|Open"];
    let mut hidden = sheet("Old", &cases);
    hidden.set_hidden(true);
    let defects = sheet("Bugs", &["Bug ID|Title|Steps|Expected", "B-1|No total|Pay|A total"]);
    let found = read(&workbook([
        sheet("Sum", &["Test scenario|Cases", "Paying|1"]),
        sheet("A", &cases),
        defects,
        hidden,
    ]))
    .unwrap();
    assert_eq!(found.reading.unwrap(), "1 case from 1 sheet; 3 parts not read");
    assert!(found.unread.iter().all(|part| part.needs_a_look));
}

#[test]
fn a_case_may_be_a_form_over_its_steps() {
    let form = |id: &str| {
        let rows = [
            &format!("Test Case ID|{id}|Title|Pay"),
            "Preconditions|A cart",
            "Step #|Step Details|Expected Results",
            "1|Open|A form",
            "2|Pay|Paid",
        ];
        rows.map(str::to_owned)
    };
    let found = read(&workbook([sheet("A", &[form("TC-1"), form("TC-2")].concat())])).unwrap();
    assert_eq!(ids(&found), ["TC-1", "TC-2"]);
    assert_eq!(
        steps(&found.checks[1]),
        ["Setup: A cart", "Action: Open", "Assert: A form", "Action: Pay", "Assert: Paid"]
    );

    let downwards =
        ["Title|Pay", "Steps|Open", "|Pay", "Expected|Paid", "Title|Tip", "Steps|Tip", "Expected|Thanks"];
    let found = read(&workbook([sheet("A", &downwards)])).unwrap();
    assert_eq!(
        outline(&found),
        ["Pay / Action: Open / Action: Pay / Assert: Paid", "Tip / Action: Tip / Assert: Thanks"]
    );
}

#[test]
fn the_older_format_open_document_and_text_under_the_name_read_alike() {
    let content = r#"<o:document-content xmlns:o="o" xmlns:t="t" xmlns:x="x"><t:table t:name="Loans">
        <t:table-row>[ID][Title][Steps][Expected]<t:table-cell t:number-columns-repeated="16000"/></t:table-row>
        <t:table-row>{TC-1]{Renew][Open<x:s/>My books]{14]</t:table-row>
        <t:table-row><t:covered-table-cell t:number-columns-repeated="2"/>[Press Renew]</t:table-row>
        <t:table-row t:number-rows-repeated="1000000"><t:table-cell/></t:table-row></t:table></o:document-content>"#;
    let content = content
        .replace('[', "<t:table-cell><x:p>")
        .replace('{', r#"<t:table-cell t:number-rows-spanned="2"><x:p>"#);
    let open_document = zipped("content.xml", content.replace(']', "</x:p></t:table-cell>").as_bytes());
    let text = "ID\tTitle\tSteps\tExpected\nTC-1\tRenew\tOpen My books\n\t\tPress Renew\t14\n";
    for bytes in [sample("merged.xls"), open_document, text.into()] {
        assert_eq!(
            outline(&read(&bytes).unwrap()),
            ["TC-1 Renew / Action: Open My books / Action: Press Renew / Assert: 14"]
        );
    }
    assert_eq!(read(&sample("merged.xls")).unwrap().checks[0].notes.as_deref(), Some("**Due**: 2026-03-01"));
}

#[test]
fn a_workbook_that_is_damaged_encrypted_or_too_large_is_refused_with_the_cause() {
    let sound = sample("workbook.xlsx");
    let repeated = r#"<d><table><table-row number-rows-repeated="900000"><table-cell number-columns-repeated="900"><p>a</p></table-cell></table-row></table></d>"#;
    let refusals = [
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (sample("merged.xls")[..1500].to_vec(), "damaged"),
        (zipped("word/document.xml", b"<w/>"), "damaged"),
        (b"\x89PNG\0".to_vec(), "not a workbook"),
        (sample("encrypted.xlsx"), "encrypted"),
        (zipped("META-INF/manifest.xml", b"<manifest:encryption-data/>"), "encrypted"),
        (
            zipped("xl/worksheets/sheet1.xml", &vec![0; (100 << 20) + 1]),
            "limit of 100 MB once it is unpacked",
        ),
        (zipped("content.xml", repeated.as_bytes()), "limit of 5 million cells"),
    ];
    for (bytes, cause) in refusals {
        let refusal = read(&bytes).unwrap_err();
        assert!(refusal.message.contains(cause) && refusal.help.is_some(), "{cause}: {refusal}");
    }
}

fn to_look_at(found: &CheckFile) -> Vec<String> {
    found
        .unread
        .iter()
        .filter(|it| it.needs_a_look)
        .map(|it| format!("{}: {}", it.place(), it.text))
        .collect()
}

#[test]
fn a_formula_with_no_saved_value_needs_a_look() {
    let found = read(&sample("unsaved-formulas.xlsx")).unwrap();
    let parts = to_look_at(&found);
    assert_eq!((ids(&found), parts.len()), (vec!["TC-1"], 1));
    assert!(
        ["rows 2-3", "and save it", "D2: =1+2", "A3: =A2"].iter().all(|it| parts[0].contains(it)),
        "{parts:?}"
    );

    let content = r#"<d><table name="A"><table-row><table-cell formula="of:=1+2"/></table-row></table></d>"#;
    let refusal = read(&zipped("content.xml", content.as_bytes())).unwrap_err();
    assert!(refusal.message.contains("the formula in A1 of A has no saved value"), "{refusal}");
}

#[test]
fn a_comment_needs_a_look_and_a_link_stays_with_its_case() {
    let mut cases = sheet("B", &["ID|Title|Steps|Evidence", "TC-1|Pay|Open|Shot", "TC-2|Tip|Tip"]);
    cases.insert_note(2, 2, &Note::new("Check the VAT").add_author_prefix(false)).unwrap();
    cases.write_url(1, 2, Url::new("http://localhost/pay").set_text("Open")).unwrap();
    cases.write_url(1, 3, Url::new("http://localhost/shot").set_text("Shot")).unwrap();
    let content = r#"<d><table name="B"><table-row>[ID][Title][Steps][Evidence]</table-row>
        <table-row>[TC-1][Pay][<a href="http://localhost/pay">Open</a>][<a href="http://localhost/shot">Shot</a>]</table-row>
        <table-row>[TC-2][Tip]<table-cell><annotation><p>Check the VAT</p></annotation><p>Tip]</table-row></table></d>"#;
    let content = content.replace('[', "<table-cell><p>").replace(']', "</p></table-cell>");
    let open_document = zipped("content.xml", content.as_bytes());
    for bytes in [workbook([sheet("A", &[""]), cases]), open_document, sample("comments.xls")] {
        let found = read(&bytes).unwrap();
        assert_eq!(to_look_at(&found), ["B, row 3: C3 has a comment: Check the VAT"]);
        assert_eq!(found.checks[0].notes.as_deref(), Some("**Link**: Open (http://localhost/pay)"));
        assert!(found.checks[0].context.as_ref().unwrap().contains("http://localhost/shot"));
    }
}
