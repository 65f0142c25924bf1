//! `classDiagram`.

use super::{Parsed, Scanner};

const NAME: &str = r"(`[^`]+`|(\w|[-.]\w)+)[ \t]*(~[^~]+~)?";
const KEYWORD: &str = r"[ \t]*(style|classDef|namespace|class|cssClass|callback|link|click|note|href|o)\b";
const LABEL: &str = r"[ \t]*:[^:\n;]+";

pub fn parse(scanner: &mut Scanner<'_>) -> Parsed {
    scanner.expect(pattern!(r"[ \t]*\n"), "the header stands on a line of its own")?;
    if !scanner.has_more() {
        return Err("the diagram is empty");
    }
    let mut namespaces = 0_usize;
    while scanner.has_more() {
        if scanner.take(pattern!(r"namespace\b")) {
            scanner.expect(
                pattern!(r"[ \t]*", NAME, r#"(\["[^"]*"\])?\s*\{"#),
                "a namespace needs a name and a brace",
            )?;
            namespaces += 1;
            continue;
        } else if scanner.take(pattern!(r"\}")) {
            namespaces = namespaces.checked_sub(1).ok_or("a brace closes nothing")?;
        } else if scanner.take(pattern!(r"class\b")) {
            class(scanner)?;
        } else if scanner.take(pattern!(r"note\b")) {
            scanner.expect(
                pattern!(r"( for[ \t]+", NAME, r#")?[ \t]*"[^"]+""#),
                "a note is `note for Class \"text\"`",
            )?;
        } else if namespaces > 0 {
            return Err("a namespace holds only classes and notes");
        } else if scanner.take(pattern!(r"<<[ \t]*\w+[ \t]*>>")) {
            name(scanner)?;
        } else if !scanner
            .take(pattern!(r"(style|classDef|cssClass|callback|link|click)\b[^()\n;]*|click\b.*"))
            && !scanner.take_direction()
        {
            relation_or_member(scanner)?;
        }
        let end = pattern!(r"[ \t]*(%%.*)?\n");
        scanner.expect(end, "the statement should end; a label cannot hold a colon or a semicolon")?;
    }
    if namespaces > 0 { Err("a namespace is not closed") } else { Ok(()) }
}

/// Mermaid joins the words of a name.
fn name(scanner: &mut Scanner<'_>) -> Parsed {
    let mut words = 0;
    while !scanner.sees(pattern!(KEYWORD)) && scanner.take(pattern!(r"[ \t]*", NAME)) {
        words += 1;
    }
    if words == 0 { Err("a class's name is missing") } else { Ok(()) }
}

fn class(scanner: &mut Scanner<'_>) -> Parsed {
    name(scanner)?;
    scanner.take(pattern!(r#"[ \t]*\["[^"]+"\]"#));
    scanner.take(pattern!(r"[ \t]*(:::[\w-]+|<<\w+>>)"));
    if scanner.take(pattern!(r"[ \t]*\{")) {
        scanner.take(pattern!(r"[^{}]*"));
        scanner.expect(pattern!(r"\}"), "a class is not closed, or a member holds a brace")?;
    }
    Ok(())
}

fn relation_or_member(scanner: &mut Scanner<'_>) -> Parsed {
    const END: &str = r"[ \t]*(<\||\|>|[<>*]|o\b|\(\))?[ \t]*";
    const COUNT: &str = r#"[ \t]*("[^"]+")?"#;
    name(scanner)?;
    if scanner.take(pattern!(COUNT, END, r"(--|\.\.)", END, COUNT)) {
        name(scanner)?;
    }
    scanner.take(pattern!(LABEL));
    Ok(())
}
