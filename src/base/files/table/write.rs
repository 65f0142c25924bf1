//! Writing CSV and Excel files.

use std::borrow::Cow;

use anyhow::{Context, Result};
use rust_xlsxwriter::{DataValidation, DocProperties, ExcelDateTime, Format, FormatAlign, Workbook};

use super::Column;
use super::guard::{looks_like_formula, unguarded, would_be_converted};

/// A sheet for a person to edit and send back. [`super::Sheet`] reads it with the same columns.
pub struct Table<'a> {
    /// The name of Excel's tab.
    pub title: &'a str,
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Vec<String>>,
}

impl Table<'_> {
    pub fn to_csv(&self) -> String {
        let header: Vec<_> = self.columns.iter().map(|column| column.name).collect();
        guarded_csv(&header, &self.rows, |at, text| self.columns[at].is_text && would_be_converted(text))
    }

    /// The headings and the first column stay in view, and every column can be filtered.
    /// The same table gives the same bytes.
    pub fn to_xlsx(&self) -> Result<Vec<u8>> {
        const HEADING_COLOUR: u32 = 0xDD_E6_F3;
        let plain = Format::new().set_align(FormatAlign::Top);
        let text = plain.clone().set_num_format("@").set_text_wrap();
        // Excel shows a cell of the text format as ##### once it is longer than 255 characters.
        let long_text = plain.clone().set_text_wrap();
        let heading = Format::new().set_bold().set_background_color(HEADING_COLOUR);

        let mut workbook = Workbook::new();
        let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
        let sheet = workbook.add_worksheet().set_name(self.title)?;
        let last_row = u32::try_from(self.rows.len())?;
        sheet.set_freeze_panes(1, 1)?;
        sheet.autofilter(0, 0, last_row, u16::try_from(self.columns.len().saturating_sub(1))?)?;
        for (column, at) in self.columns.iter().zip(0..) {
            sheet.set_column_width(at, column.width)?;
            sheet.set_column_format(at, if column.is_text { &text } else { &plain })?;
            sheet.write_string_with_format(0, at, column.name, &heading)?;
            if column.is_hidden {
                sheet.set_column_hidden(at)?;
            }
            if !column.choices.is_empty() && last_row > 0 {
                let list = DataValidation::new().allow_list_strings(column.choices)?;
                sheet.add_data_validation(1, at, last_row, at, &list)?;
            }
        }
        for (cells, row) in self.rows.iter().zip(1..) {
            for ((cell, column), at) in cells.iter().zip(&self.columns).zip(0..) {
                let number = cell.parse().ok().filter(|n: &f64| n.is_finite() && n.to_string() == *cell);
                let written = match number.filter(|_| !column.is_text) {
                    Some(number) => sheet.write_number_with_format(row, at, number, &plain),
                    None if column.is_hidden => sheet.write_string_with_format(row, at, cell, &plain),
                    None => {
                        let format = if cell.len() > 255 { &long_text } else { &text };
                        let cell = guarded_if(unguarded(cell) != cell, cell);
                        sheet.write_string_with_format(row, at, cell, format)
                    }
                };
                written.with_context(|| {
                    format!("Excel cannot hold the {} of {}; write CSV instead", column.name, cells[0])
                })?;
            }
        }
        Ok(workbook.save_to_buffer()?)
    }
}

/// CSV as Excel expects it: a BOM, CRLF, and an apostrophe before what it would run as a formula.
pub fn csv<Row>(header: &[&str], rows: impl IntoIterator<Item = Row>) -> String
where
    Row: IntoIterator<Item: AsRef<str>>,
{
    let owned = |row: Row| row.into_iter().map(|cell| cell.as_ref().to_owned()).collect();
    guarded_csv(header, &rows.into_iter().map(owned).collect::<Vec<_>>(), |_, _| false)
}

fn guarded_csv(header: &[&str], rows: &[Vec<String>], also_guard: impl Fn(usize, &str) -> bool) -> String {
    // In some regions Excel splits at semicolons or tabs, so a cell that holds one must be quoted.
    // The writer does that for its comment character, and for tabs only by quoting everything.
    let has_tab = rows.iter().flatten().any(|cell| cell.contains('\t'));
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .comment(Some(b';'))
        .quote_style(if has_tab { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
        .flexible(true)
        .from_writer(Vec::from("\u{feff}"));
    let header: Vec<_> = header.iter().map(|heading| (*heading).to_owned()).collect();
    for row in std::iter::once(&header).chain(rows) {
        let cells = row.iter().enumerate().map(|(at, cell)| {
            guarded_if(looks_like_formula(cell) || also_guard(at, cell), cell).into_owned()
        });
        writer.write_record(cells).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("every cell is text")
}

fn guarded_if(is_needed: bool, text: &str) -> Cow<'_, str> {
    if is_needed { format!("'{text}").into() } else { text.into() }
}
