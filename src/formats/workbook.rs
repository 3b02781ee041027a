//! An Excel workbook, with sheets for issues, clashes, openings and changes. Text is only ever written as text.

use super::Report;
use super::tables::{self, Cell, Table};
use crate::error::{Error, Result};
use crate::model::length::round_to;
use crate::review::listing::Item;
use crate::review::openings::{Openings, Schedule};
use crate::review::viewpoint::Picture;
use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, Image, ObjectMovement, Workbook, Worksheet, XlsxError};

/// Excel holds no more in a cell, counted in UTF-16.
const LONGEST_TEXT: usize = 32_767;
/// A column is as wide as its longest line, within these numbers of letters. Its filter button takes these.
const NARROWEST: usize = 6;
const WIDEST: usize = 48;
const BUTTON: usize = 4;
const PICTURE_COLUMN: u16 = 1;
/// In pixels.
const PICTURE_CELL: [u32; 2] = [306, 206];
const PICTURE_MARGIN: u32 = 3;

type Written<T> = std::result::Result<T, XlsxError>;

pub fn write(report: &Report) -> Result<Vec<u8>> {
    let Report { layout, ledger, scope, .. } = report;
    let is_issue = |item: &&Item| {
        scope.is_picked
            || item.issue(ledger).is_some()
            || item.group().is_some_and(|group| group.pattern.is_some())
            || item.records(ledger).iter().any(|record| record.has_considered_decisions())
    };
    let issues: Vec<&Item> = report.items.iter().filter(is_issue).collect();
    let pictures = report.each(&issues, |item, has_picture| has_picture.then(|| report.picture(item)).flatten())?;
    let mut openings = Schedule::new(layout, ledger, &Openings::of(layout, report.clashes)).entries;
    scope.narrow(&mut openings, ledger);
    let build = || {
        let mut book = Workbook::new();
        add_pictures(sheet(&mut book, "Issues", &tables::issues(report, &issues), true)?, &pictures)?;
        sheet(&mut book, "Clashes", &tables::clashes(report), false)?;
        sheet(&mut book, "Openings", &tables::openings(&layout.building, &openings), false)?;
        sheet(&mut book, "Changes", &tables::changes(layout, &report.changes), false)?;
        if !report.warnings.is_empty() {
            sheet(&mut book, "Warnings", &tables::warnings(&report.warnings), true)?;
        }
        book.save_to_buffer()
    };
    build().map_err(|cause| Error::Request(format!("the workbook could not be made: {cause}")))
}

fn sheet<'a>(book: &'a mut Workbook, name: &str, table: &Table, wraps: bool) -> Written<&'a mut Worksheet> {
    let sheet = book.add_worksheet().set_name(name)?;
    let plain = Format::new().set_align(FormatAlign::Top);
    let heading = plain.clone().set_bold().set_background_color(0xE6EAEF);
    // This format keeps a cell text when somebody edits it.
    let text = if wraps { plain.clone().set_text_wrap() } else { plain.clone() }.set_num_format("@");
    let date = plain.clone().set_num_format("yyyy-mm-dd");
    let numbers = ["0", "0.0", "0.00", "0.000"].map(|pattern| plain.clone().set_num_format(pattern));
    for (column, name) in (0..).zip(table.columns()) {
        sheet.write_string_with_format(0, column, name, &heading)?;
        let longest = table.rows.iter().map(|row| width(&row[usize::from(column)])).max().unwrap_or_default();
        sheet.set_column_width(column, longest.max(name.len() + BUTTON).clamp(NARROWEST, WIDEST) as f64)?;
    }
    for (row, cells) in (1..).zip(&table.rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Empty => continue,
                Cell::Text(words) => sheet.write_string_with_format(row, column, fitted(words), &text)?,
                Cell::Number { value, decimals } => {
                    sheet.write_number_with_format(row, column, round_to(*value, *decimals), &numbers[*decimals])?
                }
                // Excel has no dates before 1900.
                Cell::Date(day) => match ExcelDateTime::parse_from_str(&day.to_string()) {
                    Ok(day) => sheet.write_datetime_with_format(row, column, day, &date)?,
                    Err(_) => sheet.write_string_with_format(row, column, day.to_string(), &text)?,
                },
            };
        }
    }
    sheet.autofilter(0, 0, table.rows.len() as u32, table.columns().count() as u16 - 1)?;
    sheet.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(0, 0)?.set_freeze_panes(1, 1)
}

/// In letters.
fn width(cell: &Cell) -> usize {
    let letters = match cell {
        Cell::Empty => 0,
        Cell::Text(words) => words.lines().map(|line| line.chars().count()).max().unwrap_or_default(),
        Cell::Number { value, decimals } => format!("{value:.decimals$}").len(),
        Cell::Date(day) => day.to_string().len(),
    };
    letters + 2
}

/// Cut short with an ellipsis where a cell cannot hold it.
fn fitted(words: &str) -> String {
    let mut length = 0;
    for (start, letter) in words.char_indices() {
        length += letter.len_utf16();
        if length >= LONGEST_TEXT {
            return format!("{}…", &words[..start]);
        }
    }
    words.into()
}

/// Each lies within its cell and moves with it, so that sorting and filtering take it along.
fn add_pictures(sheet: &mut Worksheet, pictures: &[Option<Picture>]) -> Written<()> {
    let [width, height] = PICTURE_CELL;
    for (row, picture) in (1..).zip(pictures) {
        let Some(picture) = picture else { continue };
        let image = Image::new_from_buffer(&picture.bytes())?
            .set_scale_to_size(width - 2 * PICTURE_MARGIN, height - 2 * PICTURE_MARGIN, true)
            .set_object_movement(ObjectMovement::MoveAndSizeWithCells);
        sheet.set_column_width_pixels(PICTURE_COLUMN, width)?.set_row_height_pixels(row, height)?;
        sheet.insert_image_with_offset(row, PICTURE_COLUMN, &image, PICTURE_MARGIN, PICTURE_MARGIN)?;
    }
    Ok(())
}
