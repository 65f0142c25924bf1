//! Quotes the flowchart labels that Mermaid would take for syntax, as in `A[run (fast)]`.

/// What opens and closes each shape, longest first.
const SHAPES: [(&str, &str); 12] = [
    ("(((", ")))"),
    ("([", "])"),
    ("[[", "]]"),
    ("[(", ")]"),
    ("((", "))"),
    ("{{", "}}"),
    ("[/", "/]"),
    ("[/", "\\]"),
    ("[\\", "\\]"),
    ("[", "]"),
    ("(", ")"),
    ("{", "}"),
];

const SYNTAX: [char; 10] = ['(', ')', '[', ']', '{', '}', '"', '|', '@', ';'];

/// Statements whose brackets are not labels.
const SETTINGS: [&str; 6] = ["%%", "style ", "classDef ", "linkStyle ", "click ", "acc"];

/// Repairs a diagram, with or without its fences. Any other kind than a flowchart stays as it is.
pub fn repair(diagram: &str) -> String {
    if !is_flowchart(diagram) {
        return diagram.to_owned();
    }
    diagram.split_inclusive('\n').map(|line| repair_line(line).unwrap_or_else(|| line.to_owned())).collect()
}

/// The first line, from 1, that leaves a label open.
pub fn unclosed_line(diagram: &str) -> Option<usize> {
    let is_open = |line: &str| repair_line(line).is_none();
    is_flowchart(diagram).then(|| diagram.lines().position(is_open))?.map(|index| index + 1)
}

pub fn is_flowchart(diagram: &str) -> bool {
    diagram.lines().any(|line| matches!(line.split_whitespace().next(), Some("graph" | "flowchart")))
}

/// `None` if a label never closes.
fn repair_line(line: &str) -> Option<String> {
    let statement = line.trim_start();
    let is_setting =
        |word: &&str| statement.starts_with(word) && (*word != "acc" || is_accessibility(statement));
    if SETTINGS.iter().any(is_setting) {
        return Some(line.to_owned());
    }
    if let Some(title) = statement.strip_prefix("subgraph ").filter(|title| !title.contains('[')) {
        let title = title.trim().trim_end_matches(';');
        return Some(line.replacen(title, &quoted(title), 1));
    }
    let (mut repaired, mut rest) = (String::new(), line);
    while let Some(start) = rest.find(['[', '(', '{', '|', '"']) {
        repaired += &rest[..start];
        rest = &rest[start..];
        let (open, close, label) = label_at(rest)?;
        // `A@{ shape: rect }` holds settings, and a quoted string is in order as it is.
        let is_plain = open == "\"" || repaired.ends_with('@');
        repaired += &[open, &if is_plain { label.to_owned() } else { quoted(label) }, close].concat();
        rest = &rest[open.len() + label.len() + close.len()..];
    }
    Some(repaired + rest)
}

fn is_accessibility(statement: &str) -> bool {
    statement.starts_with("accTitle") || statement.starts_with("accDescr")
}

/// The opening, the closing and the label of the shape, edge text or string that `text` starts with.
fn label_at(text: &str) -> Option<(&'static str, &'static str, &str)> {
    SHAPES.into_iter().chain([("|", "|"), ("\"", "\"")]).find_map(|(open, close)| {
        let inside = text.strip_prefix(open)?;
        let quoted_end = || inside.strip_prefix('"')?.find(&format!("\"{close}")).map(|end| end + 2);
        let end = if open == close {
            quoted_end().or(inside.find(close))
        } else {
            quoted_end().or_else(|| balanced_end(inside, close))
        };
        Some((open, close, &inside[..end?]))
    })
}

/// Where `close` first stands outside the brackets that the label itself opens.
fn balanced_end(inside: &str, close: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, c) in inside.char_indices() {
        match c {
            _ if depth == 0 && inside[at..].starts_with(close) => return Some(at),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn quoted(label: &str) -> String {
    let inside = label.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match inside {
        Some(text) if !text.contains('"') => label.to_owned(),
        None if !label.contains(SYNTAX) && !label.starts_with(['/', '\\']) => label.to_owned(),
        _ => format!("\"{}\"", inside.unwrap_or(label).replace("\\\"", "'").replace('"', "'")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repaired(line: &str) -> String {
        repair(&format!("graph TD\n{line}"))["graph TD\n".len()..].to_owned()
    }

    #[test]
    fn labels_that_hold_syntax_are_quoted() {
        let cases = [
            ("A[run (fast)] --> B{ok (y/n)?}", r#"A["run (fast)"] --> B{"ok (y/n)?"}"#),
            ("A -->|buy()| B(items[0])", r#"A -->|"buy()"| B("items[0]")"#),
            ("D[(Orders (DB2))]", r#"D[("Orders (DB2)")]"#),
            ("A[(x) and y] --> B[/app]", r#"A["(x) and y"] --> B["/app"]"#),
            (r#"A[say "hi"] --> B["a "b""]"#, r#"A["say 'hi'"] --> B["a 'b'"]"#),
            ("subgraph Web (JSF)", r#"subgraph "Web (JSF)""#),
            ("account[@Stateless]", r#"account["@Stateless"]"#),
        ];
        for (broken, mended) in cases {
            assert_eq!(repaired(broken), mended);
            assert_eq!(repaired(mended), mended);
        }
    }

    #[test]
    fn sound_diagrams_stay_as_they_are() {
        let lines = ["A([a]) --> B[[b]] & C((c)) & D[/d/]", "A -- \"f(x)\" --> B", "style A fill:rgb(1,2,3)"];
        for line in lines {
            assert_eq!(repaired(line), line);
        }
        assert_eq!(repair("sequenceDiagram\nA->>B: f(g(x))"), "sequenceDiagram\nA->>B: f(g(x))");
    }

    #[test]
    fn an_open_label_is_found() {
        assert_eq!(unclosed_line("graph TD\nA --> B\nB[oops --> C"), Some(3));
    }
}
