//! `flowchart` and `graph`.

use super::{Parsed, Scanner};

/// A label: plain text, or a string that plain text may follow.
const LABEL: &str = r#"(("")*"[^"]+"|("")*[^\[\](){}|"])([^\[\](){}|"]|"")*"#;
const STYLES: &str = r#"[ \t]+([\w#%.:,/!'$+?\\ \t"]|-[^->.\n])+"#;
const UNQUOTED: &str = "a label is empty, is not closed, or needs quotes";

pub fn parse(scanner: &mut Scanner<'_>) -> Parsed {
    let header = pattern!(r"[ \t]*\n|[ \t]*(TB|TD|BT|BR|RL|LR|[<>^v])(;|[ \t]*\n)");
    scanner.expect(header, "the header must end with a direction: TB, TD, BT, RL or LR")?;
    let (mut subgraphs, mut links) = (0_usize, 0);
    while scanner.has_more() {
        if scanner.take(pattern!(";")) {
            continue;
        } else if scanner.take(pattern!(r"end\b")) {
            subgraphs = subgraphs.checked_sub(1).ok_or("`end` closes no subgraph, and cannot name a node")?;
            continue;
        } else if scanner.take(pattern!(r"subgraph\b")) {
            let title = pattern!(
                r#"[ \t]+("[^"]+"|[\w!#$%&'*+.`?\\/:-])[\w!#$%&'*+.`?\\/: \t"-]*(\["#,
                LABEL,
                r"\])?[;\n]"
            );
            scanner.expect(title, "a subgraph's title is missing, or needs quotes")?;
            subgraphs += 1;
            continue;
        } else if scanner.take(pattern!(r"linkStyle\b")) {
            let numbers =
                scanner.read(pattern!(r"[ \t]+(default|\d+(,\d+)*)")).ok_or("`linkStyle` needs a number")?;
            if numbers
                .split(',')
                .any(|number| number.trim().parse().is_ok_and(|number: usize| number >= links))
            {
                return Err("`linkStyle` numbers a link that is not there");
            }
            scanner.expect(pattern!(STYLES), "the styles are missing")?;
        } else if scanner.take(pattern!(r"(style|classDef)\b")) {
            scanner.expect(pattern!(r"[ \t]+[^\s;()\[\]{}]+", STYLES), "a name and styles must follow")?;
        } else if scanner.take(pattern!(r"class\b")) {
            scanner.expect(
                pattern!(r"( [^\s;()\[\]{}]+){2}"),
                "`class` takes nodes with no blank between them, and a class",
            )?;
        } else if !scanner.take(pattern!(r"click\s.*|.*direction\s+TD.*")) && !scanner.take_direction() {
            links += chain(scanner)?;
            scanner.take(pattern!(r"[ \t]+"));
        }
        scanner.expect(pattern!(r"[;\n]"), "the statement should end, or go on with a link such as `-->`")?;
    }
    if subgraphs > 0 { Err("a subgraph has no `end`") } else { Ok(()) }
}

/// Gives the number of links.
fn chain(scanner: &mut Scanner<'_>) -> Result<usize, &'static str> {
    let (mut sources, mut links) = (nodes(scanner)?, 0);
    while link(scanner)? {
        let targets = nodes(scanner)?;
        links += std::mem::replace(&mut sources, targets) * targets;
    }
    Ok(links)
}

fn link(scanner: &mut Scanner<'_>) -> Result<bool, &'static str> {
    scanner.take(pattern!(r#"[ \t]+[^\s"@]+@"#));
    if scanner.take(pattern!(r"\s*([xo<]?(--+[-xo>]|==+[=xo>]|-?\.+-[xo>]?)|~~~+)\s*")) {
        if scanner.take(pattern!(r"\|")) {
            scanner.expect(pattern!(LABEL, r"\|[ \t]?"), UNQUOTED)?;
        }
        return Ok(true);
    }
    let rest_of_link = match scanner.read(pattern!(r"\s*[xo<]?(--|==|-\.)\s*")).map(str::trim) {
        None => return Ok(false),
        Some(start) if start.ends_with('-') => {
            pattern!(r#"("[^"]+"|-?[^-"])(-?[^-"])*?\s*[xo<]?--+[-xo>]\s*"#)
        }
        Some(start) if start.ends_with('=') => pattern!(r#"("[^"]+"|[^="])[^="]*?\s*[xo<]?==+[=xo>]\s*"#),
        Some(_) => pattern!(r#"("[^"]+"|[^."])[^."]*?\s*[xo<]?-?\.+-[xo>]?\s*"#),
    };
    scanner.expect(rest_of_link, "a link is not complete").map(|()| true)
}

/// `A & B`. Gives their number.
fn nodes(scanner: &mut Scanner<'_>) -> Result<usize, &'static str> {
    let mut count = 0;
    loop {
        name(scanner)?;
        shape(scanner)?;
        if scanner.take(pattern!(":::")) {
            name(scanner)?;
        }
        scanner.take(pattern!(r#"@\{("[^"]*"|[^}"])*\}"#));
        count += 1;
        if !scanner.take(pattern!(r"[ \t]+&[ \t]+")) {
            return Ok(count);
        }
    }
}

fn name(scanner: &mut Scanner<'_>) -> Parsed {
    if scanner.sees(pattern!(
        r"(end|graph|flowchart|subgraph|style|linkStyle|classDef|class|interpolate)\b|(call|click|href)\s"
    )) {
        return Err("a keyword such as `end` or `class` cannot name a node");
    }
    let start = scanner.rest.len();
    while !scanner.sees(pattern!(r#":::|-[->.]"#))
        && (scanner.take(pattern!(r#"[\p{L}0-9_!#$%&'*+.`?\\/][\p{L}0-9_"!#$%&'*+.`?\\/]*"#))
            || scanner.take(pattern!("[-,:]")))
    {}
    if scanner.rest.len() == start { Err("a node's id is missing") } else { Ok(()) }
}

fn shape(scanner: &mut Scanner<'_>) -> Parsed {
    let rest_of_shape = match scanner.read(pattern!(r"\(\(\(|\(\(|\(\[|\(-|\[\[|\[\(|\[[/\\]|\{\{|[\[({>]")) {
        None => return Ok(()),
        Some("(((") => pattern!(LABEL, r"\)\)\)"),
        Some("((") => pattern!(LABEL, r"\)\)"),
        Some("([") => pattern!(LABEL, r"\]\)"),
        Some("(-") => pattern!(LABEL, r"-\)"),
        Some("[[") => pattern!(LABEL, r"\]\]"),
        Some("[(") => pattern!(LABEL, r"\)\]"),
        Some("[/" | "[\\") => pattern!(r#"("[^"]+"|[^\[\](){}"])[^\[\](){}]*[/\\]\]"#),
        Some("{{") => pattern!(LABEL, r"\}\}"),
        Some("{") => pattern!(LABEL, r"\}"),
        Some("(") => pattern!(LABEL, r"\)"),
        Some(_) => pattern!(LABEL, r"\]"),
    };
    scanner.expect(rest_of_shape, UNQUOTED)
}
