//! CSV that opens properly in Excel: UTF-8 with a byte-order mark, CRLF, and no live formulas.

use super::tables::{Cell, Table};
use crate::model::length::rounded;

fn text(cell: &Cell) -> String {
    // A leading apostrophe keeps a spreadsheet from running what a file or a user wrote.
    let is_live = |text: &str| text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) if is_live(text) => format!("'{text}"),
        Cell::Text(text) => text.clone(),
        Cell::Number { value, decimals } => rounded(*value, *decimals),
        Cell::Date(date) => date.to_string(),
    }
}

pub fn write(table: &Table) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(table.columns()).expect("memory takes any text");
    for row in &table.rows {
        writer.write_record(row.iter().map(text)).expect("rows are as wide as the header");
    }
    writer.into_inner().expect("memory takes any text")
}
