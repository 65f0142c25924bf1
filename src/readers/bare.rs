//! Code without its comments and layout, to tell a change of behaviour from one of appearance.
//!
//! Where it is not sure that text is a comment or that a blank means nothing, the text stays.

use super::{languages, syntax};
use crate::facts::{Lines, SourceFile};

/// Languages in which a line may end anywhere.
const FREE_FORM: [&str; 9] = ["java", "csharp", "c", "cpp", "php", "rust", "cobol", "natural", "sql"];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Code,
    Literal,
    Comment,
}

/// Each line that holds code, with its number, without comments and with no needless blank.
pub fn bare_lines(file: &SourceFile) -> Vec<(u32, String)> {
    let classes = parsed_classes(file).unwrap_or_else(|| scanned_classes(file));
    let keeps_indent = file.language == "python" || file.profile().is_plain;
    let (mut lines, mut offset) = (Vec::new(), 0);
    for (number, line) in (1..).zip(file.text.split_inclusive('\n')) {
        let (mut bare, mut follows_blank) = (String::new(), false);
        for (at, c) in line.trim_end_matches(['\n', '\r']).char_indices() {
            match classes[offset + at] {
                Class::Comment => follows_blank = true,
                Class::Code if c.is_whitespace() => follows_blank = true,
                _ => {
                    if std::mem::take(&mut follows_blank) && needs_blank(file, &bare, c) {
                        bare.push(' ');
                    }
                    bare.push(c);
                }
            }
        }
        if !bare.is_empty() {
            let indent = if keeps_indent { &line[..line.len() - line.trim_start().len()] } else { "" };
            lines.push((number, format!("{indent}{bare}")));
        }
        offset += line.len();
    }
    lines
}

/// The code in `spans` as one text. `lines` are the file's [`bare_lines`].
pub fn bare_code(file: &SourceFile, lines: &[(u32, String)], spans: &[Lines]) -> String {
    let is_free_form = FREE_FORM.contains(&file.language);
    let mut code = String::new();
    for span in spans {
        let from_start = &lines[lines.partition_point(|(number, _)| *number < span.start)..];
        for (_, line) in from_start.iter().take_while(|(number, _)| *number <= span.end) {
            if !is_free_form || line.starts_with('#') {
                code.extend(["\n", line, "\n"]);
                continue;
            }
            if line.chars().next().is_some_and(|next| needs_blank(file, &code, next)) {
                code.push(' ');
            }
            code.push_str(line);
        }
    }
    code
}

fn needs_blank(file: &SourceFile, before: &str, next: char) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    before.chars().next_back().is_some_and(|last| {
        file.profile().is_mainframe
            || file.profile().is_plain
            || is_in_word(last) && is_in_word(next)
            || last == next && "+-&|".contains(next)
    })
}

/// The class of each byte, by the grammar that read the file.
fn parsed_classes(file: &SourceFile) -> Option<Vec<Class>> {
    let language = languages::of(file)?;
    syntax::with_tree(language, &file.text, |root| {
        let mut classes = vec![Class::Code; file.text.len()];
        for node in root.descendants() {
            let is_docstring = || {
                file.language == "python"
                    && node.kind() == "string"
                    && node.text().starts_with(['"', '\''])
                    && node.parent().is_some_and(|parent| parent.kind() == "expression_statement")
            };
            let class = if node.is_comment() || is_docstring() {
                Class::Comment
            } else if node.is_string() || node.kind().contains("char") || node.kind().contains("regex") {
                Class::Literal
            } else {
                continue;
            };
            let bytes = classes.get_mut(node.bytes()).unwrap_or_default();
            bytes.iter_mut().filter(|it| **it != Class::Comment).for_each(|it| *it = class);
        }
        classes
    })
}

/// The same by the marks of a language that has no grammar. A literal ends with its line.
fn scanned_classes(file: &SourceFile) -> Vec<Class> {
    let (whole_line, trailing): (&[&str], &[&str]) = match file.language {
        "cobol" => (&["*"], &["*>"]),
        "natural" => (&["* ", "**", "*\n"], &["/*"]),
        "jcl" => (&["//*"], &[]),
        "sql" => (&[], &["--"]),
        _ if file.profile().is_mainframe => (&["* ", "**", "*\n", "*-", ".*"], &[]),
        _ => (&["# ", "// ", "-- "], &[]),
    };
    let mut classes = Vec::with_capacity(file.text.len());
    for line in file.text.split_inclusive('\n') {
        let start = if file.profile().is_mainframe { line } else { line.trim_start() };
        let end = classes.len() + line.len();
        let mut quote = None;
        for (at, byte) in line.bytes().enumerate() {
            let opens = |mark: &&str| line.as_bytes()[at..].starts_with(mark.as_bytes());
            if at == 0 && whole_line.iter().any(|mark| start.starts_with(mark))
                || quote.is_none() && trailing.iter().any(opens)
            {
                break;
            }
            quote = match quote {
                None => matches!(byte, b'\'' | b'"').then_some(byte),
                Some(open) => (open != byte).then_some(open),
            };
            classes.push(if quote.is_some() { Class::Literal } else { Class::Code });
        }
        classes.resize(end, Class::Comment);
    }
    classes
}
