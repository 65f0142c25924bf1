//! `stateDiagram`.

use super::{Parsed, Scanner};

const STATE: &str = r#"[ \t]*(\[\*\]|[^:\s{}"-][^:\s{-]*)(:::[^:\s{-]+)?"#;

pub fn parse(scanner: &mut Scanner<'_>) -> Parsed {
    let mut depth = 0_usize;
    while scanner.has_more() {
        if scanner.take_direction()
            || scanner.take(pattern!(
                r"(#|%%|(?i:classDef|class|style|scale|click)[ \t]+\w).*|hide empty description"
            ))
            || depth > 0 && scanner.take(pattern!(r"--[ \t\n]"))
        {
            continue;
        } else if scanner.take(pattern!(r"\}")) {
            // Outside any state, Mermaid takes a brace for a state's name.
            depth = depth.saturating_sub(1);
        } else if scanner.take(pattern!(r"(?i:state)[ \t]+")) {
            let declared = pattern!(
                r#".*(<<(fork|join|choice)>>|\[\[(fork|join|choice)\]\])|"[^"]+"[ \t]*as[ \t]+[^\n{]+|[^\s{"]+([ \t]+[^{\n]*\n)?"#
            );
            scanner.expect(declared, "a state is declared as `state Name` or `state \"Text\" as Name`")?;
            depth += usize::from(scanner.take(pattern!(r"[ \t]*\{")));
        } else if scanner.take(pattern!(r"(?i:note)[ \t]+")) {
            let note = pattern!(
                r#""[^"]*"\s*as.*|(left|right) of[ \t]*[^:\s-]+(\s*:[^:\n;]+|(?s:.*?)\n\s*end note\b)"#
            );
            scanner.expect(note, "a note needs `left of` or `right of`, and a text or `end note`")?;
        } else if scanner.sees(pattern!(r"(?i:classDef|class|style|scale|click|default)\s")) {
            return Err("a keyword such as `class` cannot name a state");
        } else {
            scanner.expect(
                pattern!(STATE),
                "a state's name cannot hold a hyphen, a colon or a quote, and an arrow is `-->`",
            )?;
            if scanner.take(pattern!(r"[ \t]*-->")) {
                scanner.expect(pattern!(STATE), "an arrow leads to no state")?;
            }
            scanner.take(pattern!(r"[ \t]*:(:?[^:\n;])+"));
        }
    }
    if depth > 0 { Err("a state is not closed") } else { Ok(()) }
}
