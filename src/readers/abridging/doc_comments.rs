//! Doc comments, and tags in them, that only repeat the declaration below.

use super::{Abridgement, Omission, numbered, only};
use crate::base::text::words::pieces;
use crate::facts::{Component, Lines, SourceFile};

/// Words that add nothing to a declaration, without a final `s`. No word of negation or order is one.
const EMPTY_WORDS: &str = "a an the of to for by given thi its it get set return param throw exception \
    value method constructor getter setter inherit doc summary name p";
/// What is left of a comment goes on one line if it took no more than this many.
const MOST_JOINED_LINES: usize = 3;
const LONGEST_DECLARATION: usize = 8;

/// The description, or one tag, with the numbers and the words of its lines.
type Section<'a> = Vec<(u32, &'a str)>;

pub fn drop_echoes(file: &SourceFile, component: &Component, abridgement: &mut Abridgement) {
    for &span in &component.spans {
        let lines: Vec<_> = numbered(file, span).map(|(number, line)| (number, line.trim_end())).collect();
        let mut rest = &lines[..];
        while !rest.is_empty() {
            let length = comment_length(rest);
            let comment;
            (comment, rest) = rest.split_at(length.unwrap_or(1));
            if length.is_some() {
                shorten(comment, &declaration_words(rest), abridgement);
            }
        }
    }
}

/// The lines of the doc comment that starts on the first line, if no code shares them.
fn comment_length(lines: &[(u32, &str)]) -> Option<usize> {
    let first = lines[0].1.trim_start();
    if first.starts_with("///") {
        return Some(lines.iter().take_while(|(_, line)| line.trim_start().starts_with("///")).count());
    }
    if !first.starts_with("/**") {
        return None;
    }
    let last = lines.iter().position(|(_, line)| line.contains("*/"))?;
    let (_, after) = lines[last].1.split_once("*/")?;
    after.is_empty().then_some(last + 1)
}

fn declaration_words(lines: &[(u32, &str)]) -> Vec<String> {
    let lines = lines.iter().map(|(_, line)| line.trim_start());
    let mut words = Vec::new();
    for line in lines.filter(|line| !line.starts_with('@')).take(LONGEST_DECLARATION) {
        let end = line.find(['{', ';', '=']);
        words.extend(pieces(&line[..end.unwrap_or(line.len())]).map(stem));
        if end.is_some() {
            break;
        }
    }
    words
}

fn stem(word: &str) -> String {
    word.strip_suffix('s').filter(|stem| !stem.is_empty()).unwrap_or(word).to_lowercase()
}

fn shorten(comment: &[(u32, &str)], declaration: &[String], abridgement: &mut Abridgement) {
    let is_known = |word: &str| {
        let word = stem(word);
        declaration.contains(&word) || EMPTY_WORDS.split(' ').any(|empty| empty == word)
    };
    let says_more = |section: &Section| {
        !section[0].1.starts_with("@author")
            && !section.iter().flat_map(|(_, text)| pieces(text)).all(is_known)
    };
    let (kept, echoes): (Vec<_>, Vec<_>) = sections(comment).into_iter().partition(says_more);
    let lines = Lines { start: comment[0].0, end: comment[comment.len() - 1].0 };
    let kept: Vec<_> = kept.into_iter().flatten().map(|(_, text)| text).collect();
    if kept.is_empty() {
        abridgement.leave_out(lines, Omission::Comments);
    } else if let Some((indent, _)) = comment[0].1.split_once("/**").filter(|it| it.0.trim().is_empty()) {
        if kept.len() > MOST_JOINED_LINES {
            let inside =
                echoes.into_iter().flatten().filter(|(line, _)| lines.start < *line && *line < lines.end);
            inside.for_each(|(line, _)| abridgement.leave_out(only(line), Omission::Comments));
        } else if comment.len() > 1 {
            abridgement.replace(lines, format!("{indent}/** {} */", kept.join(" ")), Omission::Comments);
        }
    }
}

fn sections<'a>(comment: &[(u32, &'a str)]) -> Vec<Section<'a>> {
    let mut sections = Vec::<Section>::new();
    for &(number, line) in comment {
        let text = line.trim_end_matches("*/").trim_start().trim_start_matches(['/', '*']).trim();
        match sections.last_mut() {
            _ if text.is_empty() => {}
            // Prose after an author's name is no part of the name.
            Some(last) if !text.starts_with('@') && !last[0].1.starts_with("@author") => {
                last.push((number, text))
            }
            _ => sections.push(vec![(number, text)]),
        }
    }
    sections
}
