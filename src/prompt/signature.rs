//! A component or a member in one line, for prompts that use it without showing its code.

use super::quoting::one_line;
use crate::base::text::prose::purpose;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, Lines, Member, MemberKind};

/// The most allowed values shown for one field or enum.
pub const MAX_VALUES: usize = 12;
const MAX_CHARS: usize = 200;

/// The first sentence of a component's comment, unless that only repeats its name.
pub fn summary(analysis: &Analysis, component: ComponentIndex) -> String {
    let declared = &analysis[component].declared;
    let paragraph = declared.doc.trim().split("\n\n").next().unwrap_or_default();
    clipped(purpose(&one_line(&paragraph.replace("<p>", " ").replace("</p>", " ")), &declared.name))
}

/// The signature of a component that is itself a function.
pub fn own_signature(analysis: &Analysis, component: ComponentIndex) -> Option<String> {
    let declared = Some(&analysis[component].declared).filter(|it| it.kind == ComponentKind::Function)?;
    declared_on(analysis, component, declared.lines, &declared.name).map(|line| clipped(&line))
}

pub fn signature(analysis: &Analysis, component: ComponentIndex, member: &Member) -> String {
    // The values of an enum often share a line.
    let is_among_others = |line: &String| {
        member.kind == MemberKind::Value && line.split(['(', ')']).step_by(2).any(|part| part.contains(','))
    };
    let written =
        declared_on(analysis, component, member.lines, &member.name).filter(|it| !is_among_others(it));
    clipped(&written.unwrap_or_else(|| data_item(member)))
}

fn declared_on(analysis: &Analysis, component: ComponentIndex, lines: Lines, name: &str) -> Option<String> {
    let text = analysis.file_of(component).slice(Lines { end: lines.end.min(lines.start + 40), ..lines });
    if analysis.is_mainframe(component) { None } else { as_written(text, name) }
}

fn data_item(member: &Member) -> String {
    let mut line = format!("{} {}", member.name, member.type_name);
    let Some(data) = &member.data else { return one_line(&line) };
    for (keyword, clause) in [("", &data.usage), ("OCCURS", &data.occurs), ("REDEFINES", &data.redefines)] {
        if !clause.is_empty() && !member.type_name.contains(clause.as_str()) {
            line = format!("{line} {keyword} {clause}");
        }
    }
    let line = one_line(&line);
    match data.values.as_slice() {
        [] => line,
        values if values.len() <= MAX_VALUES => format!("{line} = {}", values.join(", ")),
        values => {
            format!("{line} = {} and {} more", values[..MAX_VALUES].join(", "), values.len() - MAX_VALUES)
        }
    }
}

/// From the line that names the member to the end of its parameters, without its body.
fn as_written(text: &str, name: &str) -> Option<String> {
    let is_preamble = |line: &&str| {
        let line = line.trim_start();
        !line.contains(name) || ["@", "/", "*", "#["].iter().any(|lead| line.starts_with(lead))
    };
    let mut signature = String::new();
    let (mut open, mut in_string) = (0, false);
    'lines: for line in text.lines().skip_while(is_preamble) {
        for c in line.chars() {
            match c {
                '"' => in_string = !in_string,
                _ if in_string => {}
                '(' => open += 1,
                ')' => open -= 1,
                '{' | ';' if open <= 0 && signature.contains(name) => break 'lines,
                '{' | ';' if open <= 0 => {
                    signature.clear();
                    continue;
                }
                _ => {}
            }
            signature.push(c);
        }
        if open <= 0 || signature.len() > 4 * MAX_CHARS {
            break;
        }
        signature.push(' ');
    }
    let signature = one_line(signature.trim_end_matches([' ', '=', ':', ',', '[']));
    Some(signature).filter(|signature| signature.contains(name))
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::as_written;

    #[test]
    fn a_signature_has_no_comment_annotation_or_body() {
        let java = "/** pay it */\n@Pays(\"pay\")\npublic int pay(int a,\n   int b) throws X {\n  go();\n}";
        assert_eq!(as_written(java, "pay").unwrap(), "public int pay(int a, int b) throws X");
        assert_eq!(as_written("def pay(a={}):\n  pass", "pay").unwrap(), "def pay(a={})");
        assert_eq!(as_written("class A { int a; String b = \"{;\"; }", "b").unwrap(), "String b = \"{;\"");
    }
}
