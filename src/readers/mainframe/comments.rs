//! What a member's comments say: its purpose, its licence, and the remarks on its parts.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::prose::starts_licence;
use crate::facts::Lines;
use crate::readers::regexes::pattern;

/// A remark is cut after this many lines.
const LONGEST_REMARK: usize = 8;

static PURPOSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?i-u:(program |module |business |job )?",
        r"(function|purpose|description|descriptive name|desc|abstract|objective|overview|summary|remarks))",
        r"( *[.:=]+[ .:=-]*| +- +|$)",
    ))
});

/// A line of a header that is about the member, and not about its work.
static HOUSEKEEPING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?i-u:(program|module|member|copybook|job|file|map)( ?-?(name|id))?|name|application|system|type|layer",
        r"|authors?|owner|date([ -]\w+)?|written( by)?|created( by| on)?|ver|version|revision|release",
        r"|(change |modification )?(history|log)|changes|modified|inputs?|outputs?|notes?)( *[.:=]|$)",
        r"|^\$\w+|^[<>]Natural Source|^:[A-Za-z]|^TODO\b|^MAP2:|^\d+[-/.]\d+[-/.]\d+",
    ))
});

static DATED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+[-/.]\d+[-/.]\d+ "));

static LICENCE_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)copyright|licen[sc]e|rights|warrant|applicable law|permission|software|liab|\(c\)",
        r"|disclos|property of|merchantab|ibm corp|\bas is\b",
    ))
});

/// Code that was commented out, and directives.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\bPIC(TURE)? +[-+SX9Z]|^\d\d? +[A-Z#][\w#-]*( *\.|  | \(| VALUE| REDEFINES| OCCURS)|^MOVE .* TO |^END-[A-Z]+|^EXEC ",
        r"|^(PERFORM|COPY|GO TO) +[\w-]+\.?$|^(IF|SET|WHEN|ADD|COMPUTE|PERFORM) +\w+-\w|^(DISPLAY|CALL|WRITE) +'| DD +\w+=|:=",
        r"|^INIT *<|^[A-Z#]*[0-9-][A-Z0-9-]*\.?$",
    ))
});

struct Comment {
    line: u32,
    /// Without its frame. Empty for a rule or a blank comment line.
    text: String,
    /// Whether code stands before it on its line.
    is_trailing: bool,
}

/// The comments of one file. They must be added in order.
#[derive(Default)]
pub struct Comments {
    comments: Vec<Comment>,
    licence: std::cell::OnceCell<Option<Lines>>,
}

impl Comments {
    pub fn add(&mut self, line: u32, text: &str) {
        self.comments.push(Comment { line, text: unframed(text), is_trailing: false });
    }

    pub fn add_trailing(&mut self, line: u32, text: &str) {
        self.comments.push(Comment { line, text: unframed(text), is_trailing: true });
    }

    /// The first run of legal text in the head of the file. It never takes in code, nor the
    /// description that often shares its box.
    pub fn licence(&self) -> Option<Lines> {
        const HEAD_LINES: u32 = 60;
        *self.licence.get_or_init(|| {
            let head = self.within(1, HEAD_LINES);
            let first = head.iter().position(|it| !it.is_trailing && starts_licence(&it.text))?;
            if PURPOSE.is_match(&head[first].text) {
                return None;
            }
            let mut lines = Lines { start: head[first].line, end: head[first].line };
            let mut other_lines = 0;
            for pair in self.comments[first..].windows(2) {
                let Comment { line, text, is_trailing } = &pair[1];
                if *line != pair[0].line + 1 || *is_trailing || PURPOSE.is_match(text) || other_lines > 1 {
                    break;
                } else if LICENCE_TEXT.is_match(text) {
                    (lines.end, other_lines) = (*line, 0);
                } else if !text.is_empty() {
                    other_lines += if pair[0].text.is_empty() { 2 } else { 1 };
                }
            }
            Some(lines)
        })
    }

    /// What the comments on these lines say that the member is for: the text under a label such as
    /// `Function:`, or else the first paragraph of prose.
    pub fn purpose(&self, first_line: u32, last_line: u32, name: &str) -> String {
        let header = self.within(first_line, last_line);
        let labelled = header.iter().enumerate().find_map(|(at, comment)| {
            let label = PURPOSE.find(&comment.text)?;
            let (start, following) = (&comment.text[label.end()..], &header[at + 1..]);
            let gap =
                following.iter().take(2).take_while(|it| start.is_empty() && it.text.is_empty()).count();
            let text = sentence([start].into_iter().chain(self.paragraph(&following[gap..])));
            (!text.is_empty()).then_some(text)
        });
        labelled.unwrap_or_else(|| {
            let describes = |it: &Comment| self.is_prose(it) && without_name(&it.text, name).contains(' ');
            let first = header.iter().position(describes).unwrap_or(header.len());
            without_name(&sentence(self.paragraph(&header[first..])), name).to_owned()
        })
    }

    /// The comment at the end of these lines, or else the one just above them.
    pub fn remark(&self, lines: Lines) -> String {
        let trailing = self.trailing(lines);
        if trailing.is_empty() { self.above(lines.start) } else { trailing }
    }

    pub fn trailing(&self, lines: Lines) -> String {
        let on_lines = self.within(lines.start, lines.end).iter().take(LONGEST_REMARK);
        sentence(on_lines.filter(|it| it.is_trailing && self.is_prose(it)).map(|it| it.text.as_str()))
    }

    /// The last paragraph of the comment that ends just above `line`.
    pub fn above(&self, line: u32) -> String {
        let before = self.within(0, line.saturating_sub(1));
        let adjacent = before.iter().rev().zip((0..line).rev()).take_while(|(it, line)| it.line == *line);
        let block = adjacent.map(|(it, _)| it).take(4 * LONGEST_REMARK).skip_while(|it| it.text.is_empty());
        let paragraph: Vec<_> = block.clone().take_while(|it| !it.is_trailing && self.is_prose(it)).collect();
        // Lines that follow a dated one carry on its change note.
        if block.skip(paragraph.len()).take(1).any(|it| !it.is_trailing && DATED.is_match(&it.text)) {
            return String::new();
        }
        sentence(paragraph.iter().rev().take(LONGEST_REMARK).map(|it| it.text.as_str()))
    }

    /// Whether this line is a rule or a blank comment, as the edge of a box is.
    pub fn is_edge(&self, line: u32) -> bool {
        self.within(line, line).iter().any(|comment| comment.text.is_empty() && !comment.is_trailing)
    }

    /// What is said of the routine that starts on `line`, unless it is only its name. Below the
    /// header, only a box counts: a bare comment there is about the first statement.
    pub fn of_routine(&self, line: u32, name: &str) -> String {
        match self.remark(Lines { start: line, end: line }) {
            remark if !remark.is_empty() && !remark.eq_ignore_ascii_case(name) => remark,
            _ if self.is_edge(line + 1) => self.below(line),
            _ => String::new(),
        }
    }

    /// The first paragraph of the comment that starts just below `line`.
    pub fn below(&self, line: u32) -> String {
        let after = self.within(line + 1, line + 2 * LONGEST_REMARK as u32);
        let adjacent =
            after.iter().zip(line + 1..).take_while(|(it, line)| it.line == *line && !it.is_trailing);
        let block = &after[..adjacent.count()];
        sentence(self.paragraph(&block[block.iter().take_while(|it| it.text.is_empty()).count()..]))
    }

    fn within(&self, first_line: u32, last_line: u32) -> &[Comment] {
        let start = self.comments.partition_point(|comment| comment.line < first_line);
        let end = self.comments.partition_point(|comment| comment.line <= last_line);
        &self.comments[start..end.max(start)]
    }

    fn paragraph<'a>(&'a self, comments: &'a [Comment]) -> Vec<&'a str> {
        let lines = comments.first().map_or(0, |first| first.line)..;
        let prose = comments.iter().zip(lines).take_while(|(it, line)| it.line == *line && self.is_prose(it));
        let mut lines: Vec<_> = prose.take(LONGEST_REMARK).map(|(it, _)| it.text.as_str()).collect();
        // A last line that ends in a colon is the heading of what follows.
        if lines.len() > 1 {
            lines.pop_if(|line| line.ends_with(':'));
        }
        lines
    }

    fn is_prose(&self, comment: &Comment) -> bool {
        let text = &comment.text;
        let is_licence =
            self.licence().is_some_and(|lines| (lines.start..=lines.end).contains(&comment.line));
        !(text.is_empty()
            || is_licence
            || HOUSEKEEPING.is_match(text)
            || starts_licence(text)
            || CODE.is_match(text))
    }
}

/// A comment's text without the box around it, and no longer than a line should be.
fn unframed(text: &str) -> String {
    const LONGEST_LINE: usize = 240;
    let text = text.trim_matches(|c: char| c.is_whitespace() || "*-+/|_~!".contains(c));
    let text = if text.contains("==") { text.trim_matches(['=', ' ', '*']) } else { text };
    let text = &text[..text.floor_char_boundary(LONGEST_LINE)];
    if text.contains(char::is_alphanumeric) { text.to_owned() } else { String::new() }
}

/// The lines as one, with single spaces.
pub fn sentence<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// `LNMENU - Main menu` or `LNMENU.cbl: Main menu` without the member's own name.
fn without_name<'a>(text: &'a str, name: &str) -> &'a str {
    let after_name =
        text.strip_prefix(name).map(|rest| rest.trim_start_matches(|c: char| c == '.' || c.is_alphabetic()));
    let rest = after_name.and_then(|rest| rest.trim_start().strip_prefix(['-', ':']));
    rest.map_or(text, str::trim_start)
}

/// The words of a screen label, or `None` if it is only a rule or a mark.
pub fn label(text: &str) -> Option<String> {
    let text = sentence([text.trim_matches(|c: char| c.is_whitespace() || ".:=>*-_|".contains(c))]);
    (text.chars().filter(|c| c.is_alphabetic()).count() >= 2).then_some(text)
}

/// A comment line as prompts show it: a rule or a box's right edge is only padding.
pub fn without_padding(line: &str) -> &str {
    let trimmed = line.trim_end_matches(['*', '-', '=', ' ']);
    let marker = line.find('*').map_or(0, |at| at + 1);
    &line[..trimmed.len().max(marker)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn comments(text: &str) -> Comments {
        let mut comments = Comments::default();
        (1..).zip(text.lines()).for_each(|(line, text)| comments.add(line, text));
        comments
    }

    #[test]
    fn the_purpose_is_told_from_the_licence_in_its_box() {
        let header = comments(
            "Program : A\nFunction : Posts the\n  payments *\n****\nCopyright 1999\n\nLicensed under X.\nNo warranty.\n***\nVer: 1.2",
        );
        assert_eq!(header.purpose(1, 20, "A"), "Posts the payments");
        assert_eq!(header.licence(), Some(Lines { start: 5, end: 8 }));
    }

    #[test]
    fn without_a_label_the_first_prose_is_the_purpose() {
        assert_eq!(
            comments("Copyright 1999\n\nAuthor: Ops\nLNREC - Loan record").purpose(1, 9, "LNREC"),
            "Loan record"
        );
        assert_eq!(comments("Copyright 1999 Acme\n\nVer: 1.2 of May").purpose(1, 9, "A"), "");
    }

    #[test]
    fn code_that_was_commented_out_is_no_remark() {
        assert_eq!(comments("05 OLD-RATE PIC 9(3).").above(2), "");
        assert_eq!(comments("Old\n---\nYearly rate\n---").above(5), "Yearly rate");
    }
}
