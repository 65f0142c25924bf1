//! `sequenceDiagram`.

use std::collections::HashMap;

use super::{Parsed, Scanner};

/// A semicolon ends a statement even in a text, and `#` starts a comment.
const TEXT: &str = r"[^#\n;]*";
const KEYWORDS: &str = "(?i:box|participant|actor|create|destroy|loop|rect|opt|alt|else|par|par_over|and|critical|\
    option|break|end|links?|properties|details|over|note|activate|deactivate|autonumber|off)";

pub fn parse(scanner: &mut Scanner<'_>) -> Parsed {
    let (mut blocks, mut active) = (Vec::new(), HashMap::<&str, usize>::new());
    let mut change = |participant, by: isize| {
        let count = active.entry(participant).or_default();
        count
            .checked_add_signed(by)
            .map(|sum| *count = sum)
            .ok_or("a participant that is not active is deactivated")
    };
    while scanner.has_more() {
        if scanner.take(pattern!(r";|[#%].*|(?i:title):?[ \t][^#\n;]+")) {
            continue;
        }
        let keyword = scanner.read(pattern!(KEYWORDS, r"\b")).unwrap_or_default().to_lowercase();
        match keyword.as_str() {
            "box" | "loop" | "rect" | "opt" | "alt" | "par" | "par_over" | "critical" | "break" => {
                scanner.take(pattern!(TEXT));
                blocks.push(keyword);
            }
            "else" | "and" | "option" => {
                let is_in_place = matches!(
                    (blocks.last().map(String::as_str), keyword.as_str()),
                    (Some("alt"), "else") | (Some("par" | "par_over"), "and") | (Some("critical"), "option")
                );
                if !is_in_place {
                    return Err("`else` belongs in `alt`, `and` in `par`, and `option` in `critical`");
                }
                scanner.take(pattern!(TEXT));
            }
            "end" => {
                blocks.pop().ok_or("`end` closes no block")?;
                continue;
            }
            "participant" | "actor" | "create" => {
                let declared = pattern!(
                    r"[ \t]*([^<>:\n,;@\s]+(@\{[^}]*\})?[ \t]+(?i:as)[ \t]",
                    TEXT,
                    r"|[^<>:\n,;@\s][^<>:\n,;@]*(@\{[^}]*\})?)"
                );
                scanner.take(pattern!(r"[ \t]+(participant|actor)\b"));
                scanner.expect(declared, "a participant's name is missing")?;
            }
            "activate" => change(participant(scanner)?, 1)?,
            "deactivate" => change(participant(scanner)?, -1)?,
            "destroy" => drop(participant(scanner)?),
            "autonumber" | "link" | "links" | "properties" | "details" => drop(scanner.take(pattern!(".*"))),
            "note" => {
                let place = scanner.read(pattern!(r"[ \t]+(?i:left of|right of|over)\b"));
                let place = place.ok_or("a note needs `over`, `left of` or `right of`")?;
                participant(scanner)?;
                if place.trim().eq_ignore_ascii_case("over") && scanner.take(pattern!(",")) {
                    participant(scanner)?;
                }
                scanner.expect(
                    pattern!(":", TEXT),
                    "a note needs one or two participants, a colon and a text",
                )?;
            }
            "" => {
                let sender = participant(scanner)?;
                let arrow = pattern!(
                    r"(\(\))?(<<--?>>|--?(>>|>|[xX)]|\|[/\\]|\\\\|//)|([/\\]\||//|\\\\)--?)(\(\))?[ \t]*"
                );
                scanner.expect(
                    arrow,
                    "a message needs an arrow such as `->>`, and a text cannot hold a semicolon",
                )?;
                let activation = scanner.read(pattern!("[-+]"));
                let receiver = participant(scanner)?;
                match activation {
                    Some("+") => change(receiver, 1)?,
                    Some(_) => change(sender, -1)?,
                    None => {}
                }
                scanner.expect(pattern!(":", TEXT), "a message needs a colon and a text")?;
            }
            _ => return Err("a keyword cannot name a participant"),
        }
        scanner.expect(pattern!(r"[ \t]*([;\n]|#.*)"), "the statement should end")?;
    }
    if blocks.is_empty() { Ok(()) } else { Err("a block has no `end`") }
}

fn participant<'a>(scanner: &mut Scanner<'a>) -> Result<&'a str, &'static str> {
    if scanner.sees(pattern!(r"[ \t]*", KEYWORDS, r"\b")) {
        return Err("a keyword such as `end` or `loop` cannot name a participant");
    }
    let name = pattern!(
        r"[ \t]*[^-/\\+()<>:,;\s]([/\\()]?[^-/\\+()<>:\n,;]|\([^-+)<>:\n,;]*[^-+()<>:\n,;]\))*(-[^-+<>:\n,;xX)|/\\][^-+<>:\n,;]*)*"
    );
    scanner.read(name).map(str::trim).ok_or("a participant's name is missing")
}
