//! `erDiagram`.

use super::{Parsed, Scanner};

const NAME: &str = r#"[ \t]*("[^"%\n\\]+"|([^\x00-\x7F]|[\w*.-])+)"#;
const KEYWORD: &str = r"[ \t]*(?i:to|one|many|style|classDef|class|subgraph|end)\b";
const COUNT: &str = r"[ \t]*(\|[o|{]|\}[o|]|o[|{]|u|[01]\+|1|(?i:(one|zero) or (zero|one|more|many)|only one|one|many(\([01]\))?))";

pub fn parse(scanner: &mut Scanner<'_>) -> Parsed {
    while scanner.has_more() {
        if scanner.take_direction()
            || scanner.take(pattern!(r"(style|classDef|class|subgraph)[ \t]+\w[^|{\n]*\n|end[ \t]*\n"))
        {
            continue;
        }
        entity(scanner)?;
        if scanner.take(pattern!(COUNT, r"[ \t]*(--|\.\.|\.-|-\.|(optionally )?to\b)", COUNT)) {
            entity(scanner)?;
            scanner.expect(pattern!(r"[ \t]*:"), "a relationship needs a colon and a label")?;
            if !scanner.take(pattern!(r#"[ \t]*"[^"]*""#)) {
                entity(scanner).map_err(|_| "a relationship's label is missing, or needs quotes")?;
            }
            continue;
        }
        scanner.take(pattern!(r"[ \t]*\[", NAME, r"[ \t]*\](:::[\w,-]+)?"));
        if scanner.take(pattern!(r"[ \t]*\{")) {
            attributes(scanner)?;
        }
    }
    Ok(())
}

fn entity(scanner: &mut Scanner<'_>) -> Parsed {
    if scanner.sees(pattern!(KEYWORD)) {
        return Err("a keyword such as `to` or `class` needs quotes");
    }
    scanner.expect(
        pattern!(NAME, r"(:::[\w,-]+)?"),
        "an entity, or a relationship such as `||--o{`, should stand here",
    )
}

/// Each is a type and a name, then perhaps keys and a comment. Line ends mean nothing.
fn attributes(scanner: &mut Scanner<'_>) -> Parsed {
    const KEY: &str = r"\s*(?i:PK|FK|UK)\b";
    let word =
        pattern!(r"\s*(\S*~.*~\S*|`[^`]+`|[*A-Za-z_\x{C0}-\x{FFFF}][-\w\[\]().,*\x{C0}-\x{FFFF}]*\??)");
    while !scanner.take(pattern!(r"\s*\}")) {
        for _ in ["type", "name"] {
            if !scanner.has_more() || scanner.sees(pattern!(KEY)) || !scanner.take(word) {
                return Err(
                    "an attribute is a type and a name, then perhaps PK, FK or UK and a comment in quotes",
                );
            }
        }
        scanner.take(pattern!(KEY, r"(\s*,", KEY, ")*"));
        scanner.take(pattern!(r#"\s*"[^"]*""#));
    }
    Ok(())
}
