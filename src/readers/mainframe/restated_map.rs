//! A BMS map as the rows of its screen and a line for each field.

use super::bms::{Macro, macros, position};
use super::builder::upper;
use super::operands::{list, unquoted};
use crate::facts::Lines;

/// The last column of a statement.
const MARGIN: usize = 71;
/// Operands that a row or a field's line states in its own way, or that only colour the screen.
const RESTATED: [&str; 6] = ["POS", "LENGTH", "INITIAL", "ATTRB", "COLOR", "HILIGHT"];

/// What stands in the place of each field's macro in `text`, which [`super::bms::clean`] gave. A macro
/// that has no position stays as it is.
pub fn restated_map(text: &str) -> Vec<(Lines, String)> {
    // A literal that is continued runs to the margin.
    let padded: String = text.lines().flat_map(|line| [format!("{line:<MARGIN$}"), "\n".into()]).collect();
    let statements = macros(&padded).0;
    let place = |statement: &Macro| {
        let is_field = upper(statement.operation) == "DFHMDF";
        statement.operands.get("POS").filter(|_| is_field).and_then(position)
    };
    let row = |statement: &Macro| place(statement).map(|(row, _)| row);
    let statements: Vec<_> = statements.iter().filter(|statement| !statement.operation.is_empty()).collect();
    let mut restated = Vec::new();
    for fields in statements.chunk_by(|a, b| row(a) == row(b)) {
        let Some(number) = row(fields[0]) else { continue };
        let mut cells = fields.to_vec();
        cells.sort_by_key(|field| place(field));
        let cells: Vec<_> = cells.into_iter().map(cell).filter(|cell| !cell.is_empty()).collect();
        let mut heading = (!cells.is_empty()).then(|| format!("row {number}: {}", cells.join("  ")));
        for field in fields {
            let lines: Vec<_> = heading.take().into_iter().chain(described(field)).collect();
            restated.push((field.lines, lines.join("\n")));
        }
    }
    restated
}

fn initial(field: &Macro) -> String {
    field.operands.get("INITIAL").map(unquoted).unwrap_or_default().replace("&&", "&").trim().to_owned()
}

fn has_attribute(field: &Macro, attribute: &str) -> bool {
    list(field.operands.get("ATTRB").unwrap_or_default()).any(|it| it.eq_ignore_ascii_case(attribute))
}

fn cell(field: &Macro) -> String {
    match initial(field) {
        _ if !field.label.is_empty() => format!("[{}]", field.label),
        text if has_attribute(field, "DRK") && !text.is_empty() => format!("{text} (hidden)"),
        text => text,
    }
}

fn described(field: &Macro) -> Option<String> {
    if field.label.is_empty() {
        return None;
    }
    // With no `ATTRB` a field is skipped. With one, it is open unless that protects it.
    let is_input = field.operands.get("ATTRB").is_some()
        && !["ASKIP", "PROT"].iter().any(|attribute| has_attribute(field, attribute));
    let mut facts = vec![if is_input { "input" } else { "output" }.to_owned()];
    facts.extend(field.operands.get("LENGTH").map(|length| format!("length {length}")));
    let attributes = [("NUM", "numeric"), ("DRK", "hidden"), ("IC", "cursor"), ("FSET", "always sent back")];
    facts.extend(attributes.iter().filter(|it| has_attribute(field, it.0)).map(|it| it.1.to_owned()));
    facts.extend(
        Some(initial(field)).filter(|text| !text.is_empty()).map(|text| format!("initially '{text}'")),
    );
    let others =
        field.operands.iter().filter(|(key, _)| !key.is_empty() && !RESTATED.contains(&&*upper(key)));
    facts.extend(others.map(|(key, value)| format!("{key}={value}")));
    Some(format!("  {}: {}", field.label, facts.join(", ")))
}
