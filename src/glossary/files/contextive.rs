//! The glossary as a `*.glossary.yml` file, which Contextive shows on hover in editors.

use crate::glossary::{Entry, Glossary};

pub fn write(glossary: &Glossary) -> String {
    let terms: String = glossary.entries().map(|entry| term(entry)).collect();
    format!("contexts:\n  - name: Glossary\n    terms:{}\n{terms}", if terms.is_empty() { " []" } else { "" })
}

/// Contextive refuses keys that it does not know, so the review goes under `meta`. It matches the
/// word under the cursor to names and aliases, so the identifier is an alias.
fn term(entry: &Entry) -> String {
    let name = if entry.business_name.trim().is_empty() { &entry.identifier } else { &entry.business_name };
    let mut lines = vec![format!("- name: {}", quoted(name))];
    if !entry.definition.is_empty() {
        lines.push(format!("  definition: {}", quoted(&entry.definition)));
    }
    lines.push("  aliases:".to_owned());
    let aliases = std::iter::once(&entry.identifier).chain(&entry.synonyms);
    lines.extend(aliases.map(|alias| format!("    - {}", quoted(alias))));
    if entry.is_reviewed() {
        lines.extend(["  meta:".to_owned(), format!("    Review: {}", quoted(&entry.review_note()))]);
    }
    lines.iter().map(|line| format!("      {line}\n")).collect()
}

/// A double-quoted YAML scalar, in which no text is a number, a comment or a line break.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\0'..='\x1f'
        | '\x7f'..='\u{9f}'
        | '\u{2028}'
        | '\u{2029}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
