//! Keeps other people's text from closing a prompt's tags and fences.

use std::collections::BTreeSet;

use crate::base::text::printable;

/// The names of the tags that divide prompts, such as `GLOSSARY`.
pub struct Tags(BTreeSet<String>);

impl Tags {
    /// The tags that these templates close or give to the `block` filter, so that a new tag is
    /// guarded as soon as it is used.
    pub fn used_in<'a>(templates: impl Iterator<Item = &'a str>) -> Self {
        let mut names = BTreeSet::new();
        for template in templates {
            for lead in ["</", "block(\"", "block('"] {
                names.extend(template.split(lead).skip(1).map(|rest| tag_name(rest).to_owned()));
            }
        }
        names.remove("");
        Self(names)
    }

    /// `text` with control characters made visible, and `&lt;` for the `<` of each of these tags.
    pub fn escape(&self, text: &str) -> String {
        let is_plain =
            text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
        let text = if is_plain { text.into() } else { printable(text) };
        let mut escaped = String::with_capacity(text.len());
        let mut copied = 0;
        for bracket in memchr::memchr_iter(b'<', text.as_bytes()) {
            let rest = text[bracket + 1..].trim_start_matches(['/', ' ']);
            let name = tag_name(rest);
            if self.0.contains(name) && rest[name.len()..].trim_start().starts_with('>') {
                escaped.push_str(&text[copied..bracket]);
                escaped.push_str("&lt;");
                copied = bracket + 1;
            }
        }
        escaped + &text[copied..]
    }
}

fn tag_name(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_uppercase() && c != '_').unwrap_or(text.len())]
}

/// `code` in a Markdown fence that is longer than any run of backticks in it.
pub fn fence(code: &str, language: &str) -> String {
    let longest = code.split('`').skip(1).fold((0, 0), |(longest, run), after| {
        (longest.max(run + 1), if after.is_empty() { run + 1 } else { 0 })
    });
    let fence = "`".repeat(3.max(longest.0 + 1));
    format!("{fence}{language}\n{}\n{fence}", code.trim_matches('\n'))
}

/// `text` with each run of white space folded into one space.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        line.push_str(if line.is_empty() { "" } else { " " });
        line.push_str(word);
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_tags_are_escaped() {
        let tags = Tags::used_in(["{{ x | block(\"GLOSSARY\") }} <MINE></MINE>"].into_iter());
        assert_eq!(
            tags.escape("List<URL> </TD> <GLOSSARY> </ MINE > a < MINE"),
            "List<URL> </TD> &lt;GLOSSARY> &lt;/ MINE > a < MINE"
        );
    }

    #[test]
    fn a_fence_outgrows_the_backticks_inside() {
        assert_eq!(fence("a `b`\n", "c"), "```c\na `b`\n```");
        assert_eq!(fence("````\n``", ""), "`````\n````\n``\n`````");
    }
}
