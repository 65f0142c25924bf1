//! Whether the lines that a sentence cites exist, and hold the names and numbers that it gives.

use std::ops::Range;

use super::numbers::{self, Numbers};
use super::passage::{Bearing, Passage};
use super::words::{looks_like_code, name_in, qualified, words};
use super::{Checker, Fault};
use crate::wiki::citation::{Citation, Cited, Sources, Unresolved};
use crate::wiki::sentences::Token;

/// A shorter literal is found anywhere.
const MIN_LITERAL_BYTES: usize = 3;
/// From one of these to the end of its clause, a sentence speaks of what the lines do not hold.
const CONTRASTS: [&str; 14] = [
    "not", "no", "never", "neither", "nor", "without", "unlike", "instead", "rather", "than", "nothing",
    "ignores", "ignoring", "except",
];
const LITERALS: [&str; 6] = ["null", "true", "false", "none", "nil", "void"];

/// `None` for a code span that is no citation.
pub fn read<'a>(sources: &Sources<'a>, span: &str) -> Option<Result<Cited<'a>, Fault>> {
    let citation = Citation::parse(span)?;
    Some(Err(match sources.resolve(&citation) {
        Ok(cited) => return Some(Ok(cited)),
        Err(Unresolved::NotAFile) => return None,
        Err(Unresolved::NoFile) => Fault::Path(citation.file),
        Err(Unresolved::Ambiguous(files)) => Fault::AmbiguousFile { name: citation.file, files },
        Err(Unresolved::NoLines(count)) => Fault::NoLines { citation: span.to_owned(), count },
        Err(Unresolved::Withheld) => Fault::WithheldFile(citation.file),
    }))
}

pub fn faults(checker: &Checker<'_>, tokens: &[Token]) -> Vec<Fault> {
    let mut passages = Vec::new();
    let mut said = Vec::new();
    let mut is_contrast = false;
    for (position, token) in tokens.iter().enumerate() {
        is_contrast &= !ends_clause(tokens, position);
        match token {
            Token::Word(word) => {
                is_contrast |=
                    CONTRASTS.contains(&word.to_lowercase().as_str()) && !is_comparison(tokens, position)
            }
            Token::Mark(':' | '|') => is_contrast = false,
            Token::Code(span) => {
                if let Some(Ok(cited)) = read(&checker.sources, span) {
                    passages.extend(Passage::new(checker, span, position, cited));
                    is_contrast = false;
                    continue;
                }
            }
            _ => {}
        }
        said.extend((!is_contrast).then_some(position));
    }
    // A citation that follows what it supports does not answer for the clauses after it.
    let last = passages.last().map_or(0, |passage| passage.position);
    let opens_sentence = tokens[..last].iter().filter(|token| !matches!(token, Token::Mark(_))).count() < 2;
    if let Some(end) = (last..tokens.len()).find(|&at| ends_clause(tokens, at)).filter(|_| !opens_sentence) {
        said.retain(|&position| position < end);
    }
    let nearest = |position: usize| passages.iter().find(|it| it.position > position).or(passages.last());
    let names: Vec<_> = said
        .iter()
        .flat_map(|&at| names_in(checker, &tokens[at]).into_iter().map(move |name| (at, name)))
        .collect();
    let mut faults = Vec::new();
    for &(position, name) in &names {
        if passages.iter().all(|passage| passage.bearing(checker, name) == Bearing::None) {
            faults.extend(nearest(position).map(|passage| passage.lacks(name)));
        }
    }
    let mut held = Numbers::default();
    passages.iter().for_each(|passage| passage.add_numbers(checker, &mut held));
    let line_count = passages.iter().map(Passage::line_count).sum();
    let mut is_borne_out_by_number = false;
    for &position in said.iter().filter(|_| !passages.is_empty()) {
        for number in numbers::stated_at(tokens, position) {
            is_borne_out_by_number |= held.has(&number);
            if !held.has(&number) && !number.may_be_derived(line_count) {
                let citation = nearest(position).map(|it| it.span.to_owned()).unwrap_or_default();
                faults.push(Fault::NumberNotCited { number: number.text, citation });
            }
        }
    }
    if faults.is_empty() && !is_borne_out_by_number {
        let groups =
            passages.chunk_by(|one, next| tokens[one.position + 1..next.position].iter().all(is_separator));
        let literal = |&at: &usize| Some((at, literal_in(&tokens[at])?));
        let literals: Vec<_> =
            said.iter().filter(|&&at| names.iter().all(|name| name.0 != at)).filter_map(literal).collect();
        let mut start = 0;
        for group in groups {
            let end = if passages.len() == group.len() { tokens.len() } else { group[0].position };
            faults.extend(beside_the_point(checker, group, &names, &literals, start..end));
            start = end;
        }
    }
    faults
}

/// The fault of citations that stand together, if nothing that the sentence names is on their lines
/// although something in their own `clause` should be.
fn beside_the_point(
    checker: &Checker<'_>,
    group: &[Passage<'_, '_>],
    names: &[(usize, &str)],
    literals: &[(usize, &str)],
    clause: Range<usize>,
) -> Option<Fault> {
    let mut bearings = Vec::new();
    for &(position, name) in names {
        bearings.push((position, name, group.iter().map(|passage| passage.bearing(checker, name)).min()?));
    }
    for &(position, literal) in literals {
        let best = group.iter().filter_map(|passage| passage.bearing_of_literal(checker, literal)).min();
        bearings.extend(best.map(|bearing| (position, literal, bearing)));
    }
    let best = bearings.iter().map(|it| it.2).min().filter(|&best| best != Bearing::OnTheLines)?;
    let should_be_there = |bearing: Bearing| match bearing {
        Bearing::Nearby => true,
        Bearing::Landmark | Bearing::None => best > Bearing::Related,
        _ => false,
    };
    let (_, name, _) = bearings.into_iter().find(|it| clause.contains(&it.0) && should_be_there(it.2))?;
    Some(group[0].lacks(name))
}

fn ends_clause(tokens: &[Token], position: usize) -> bool {
    let is_conjunction = |word: &str| ["and", "but", "so", "which", "while"].contains(&word);
    match &tokens[position..] {
        [Token::Mark(';'), ..] => true,
        // In "`a`, `b`, and `c`", the list goes on.
        [Token::Mark(','), Token::Word(_), Token::Code(_), Token::Mark(_), ..] => false,
        [Token::Mark(','), Token::Word(word), ..] => is_conjunction(word),
        _ => false,
    }
}

/// A code span's text without its quotes, unless it is a file's name or a path.
fn literal_in(token: &Token) -> Option<&str> {
    let Token::Code(span) = token else { return None };
    let literal = span.trim_matches(['"', '\'']);
    let is_path = name_in(literal).is_some_and(|name| name.contains(['.', '/']));
    let is_keyword = LITERALS.contains(&literal.to_lowercase().as_str());
    (literal.len() >= MIN_LITERAL_BYTES && !is_path && !is_keyword).then_some(literal)
}

fn is_separator(token: &Token) -> bool {
    matches!(token, Token::Mark(_)) || matches!(token, Token::Word(word) if word == "and")
}

/// "More than 10" and "not exceed" state what the lines hold, as "rather than" does not.
fn is_comparison(tokens: &[Token], position: usize) -> bool {
    let is = |at: usize, list: &[&str]| matches!(tokens.get(at), Some(Token::Word(word)) if list.contains(&word.as_str()));
    is(position, &["than"])
        || is(
            position + 1,
            &["more", "less", "fewer", "exceed", "be", "equal", "found", "numeric", "above", "below"],
        )
}

/// The identifiers in a code span: its last part if it is a name, or those of an expression.
fn names_in<'t>(checker: &Checker<'_>, token: &'t Token) -> Vec<&'t str> {
    let Token::Code(span) = token else { return Vec::new() };
    let mut names = match name_in(span) {
        Some(name) if name.contains('/') || !checker.sources.named(name).is_empty() && name.contains('.') => {
            Vec::new()
        }
        Some(name) if !checker.stores.called(name).is_empty() => vec![name],
        Some(name) => vec![qualified(name).1],
        None if span.contains(['/', '"', '\'']) => Vec::new(),
        None => words(span).filter(|word| looks_like_code(word)).collect(),
    };
    let analysis = checker.code.analysis;
    let is_identifier =
        |name: &str| analysis.names.find(name).is_some() || !checker.stores.called(name).is_empty();
    names.retain(|name| name.len() > 1 && !LITERALS.contains(&name.to_lowercase().as_str()));
    names.retain(|name| is_identifier(name) || !checker.code.called(name).is_empty());
    names
}
