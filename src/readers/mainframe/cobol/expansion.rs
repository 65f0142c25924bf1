//! A program as the compiler sees it: with its copybooks in place, and `REPLACING` and `REPLACE` done.

use compact_str::CompactString;

use super::copy::{CopyStatement, copy_statement, replacements};
use super::{lexer, source};
use crate::readers::mainframe::expansion::{Copier, PlacedToken};
use crate::readers::mainframe::facts::{Part, Replacement};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

/// An absent copybook among the data stays a `COPY` statement, since it leaves a gap in the layout.
pub fn expand(unit: usize, copier: &mut Copier) -> Vec<PlacedToken> {
    let copied = with_copybooks(unit, copier, &mut false);
    after_replace_statements(copied, copier)
}

fn with_copybooks(unit: usize, copier: &mut Copier, in_procedure: &mut bool) -> Vec<PlacedToken> {
    let tokens =
        lexer::tokens(&source::read_again(copier.text(unit), copier.lines(unit).start, copier.marks(unit)));
    let (mut expanded, mut at) = (Vec::with_capacity(tokens.len()), 0);
    let placed = |token: Token| PlacedToken { token, unit };
    while let Some(token) = tokens.get(at) {
        *in_procedure |= tokens.text(at) == "PROCEDURE" && tokens.text(at + 1) == "DIVISION";
        let Some(CopyStatement { name, replacing, end }) = copy_statement(&tokens, at) else {
            expanded.push(placed(token.clone()));
            at += 1;
            continue;
        };
        // After `EXEC SQL INCLUDE` in a statement, the period is the sentence's.
        let owns_period = !(*in_procedure && tokens.text(at) == "EXEC");
        at = end + usize::from(owns_period && tokens.of_kind(end, Kind::Period).is_some());
        match copier.copy(&name, (unit, token.line), *in_procedure, |it, copier| {
            with_copybooks(it, copier, in_procedure)
        }) {
            Some(copied) => expanded.extend(replaced(copied, &replacing, copier)),
            None if *in_procedure || copier.holds_records(&name) => {}
            None => {
                let gap = [(Kind::Word, "COPY"), (Kind::Word, name.as_str()), (Kind::Period, ".")];
                expanded.extend(gap.map(|(kind, text)| placed(Token::new(kind, text, token.line))));
            }
        }
    }
    expanded
}

/// A `REPLACE` holds until the next. One with `ALSO` adds to it.
fn after_replace_statements(tokens: Vec<PlacedToken>, copier: &mut Copier) -> Vec<PlacedToken> {
    let is_replace = |it: &PlacedToken| it.token.kind == Kind::Word && it.token.text == "REPLACE";
    if !tokens.iter().any(is_replace) {
        return tokens;
    }
    let (mut done, mut pending, mut in_force) = (Vec::new(), Vec::new(), Vec::<Vec<Replacement>>::new());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(placed) = tokens.next() {
        let has_operands = |next: &PlacedToken| {
            next.token.kind == Kind::Verbatim
                || matches!(next.token.text.as_str(), "OFF" | "ALSO" | "LAST" | "LEADING" | "TRAILING")
        };
        if !is_replace(&placed) || !tokens.peek().is_some_and(has_operands) {
            pending.push(placed);
            continue;
        }
        done.extend(replaced(std::mem::take(&mut pending), &in_force.concat(), copier));
        let operands: Vec<Token> =
            tokens.by_ref().map(|it| it.token).take_while(|it| it.kind != Kind::Period).collect();
        match operands.text(0) {
            "ALSO" if copier.spend(in_force.len()) => in_force.insert(0, replacements(&operands, 1).0),
            "LAST" => _ = in_force.drain(..in_force.len().min(1)),
            _ => in_force = vec![replacements(&operands, 0).0],
        }
    }
    done.extend(replaced(pending, &in_force.concat(), copier));
    done
}

fn replaced(tokens: Vec<PlacedToken>, replacing: &[Replacement], copier: &mut Copier) -> Vec<PlacedToken> {
    if replacing.is_empty() {
        return tokens;
    }
    let pairs: Vec<_> =
        replacing.iter().map(|it| (lexer::words(&it.from), lexer::words(&it.to), it.part)).collect();
    let longest = pairs.iter().map(|(from, to, _)| from.len() + to.len()).sum::<usize>();
    if !copier.spend(tokens.len() * longest.div_ceil(8)) {
        return tokens;
    }
    let (mut result, mut at) = (Vec::with_capacity(tokens.len()), 0);
    while let Some(PlacedToken { token, unit }) = tokens.get(at) {
        let is_here = |(from, _, part): &&(Vec<Token>, Vec<Token>, Part)| {
            let is_same = |(one, other): (&Token, &PlacedToken)| {
                (one.kind == Kind::Literal) == (other.token.kind == Kind::Literal)
                    && one.text.eq_ignore_ascii_case(&other.token.text)
            };
            matches!(part, Part::Whole | Part::Anywhere)
                && !from.is_empty()
                && tokens.get(at..at + from.len()).is_some_and(|here| from.iter().zip(here).all(is_same))
        };
        let (length, words) = match pairs.iter().find(is_here) {
            Some((from, to, _)) => (from.len(), Some(to.clone())),
            None => (1, inside_word(token, replacing)),
        };
        match words {
            Some(words) => result.extend(
                words
                    .into_iter()
                    .map(|it| PlacedToken { token: Token { line: token.line, ..it }, unit: *unit }),
            ),
            None => result.push(PlacedToken { token: token.clone(), unit: *unit }),
        }
        at += length;
    }
    result
}

/// What a word or a picture becomes when a part of it is replaced.
fn inside_word(token: &Token, replacing: &[Replacement]) -> Option<Vec<Token>> {
    let mut text = matches!(token.kind, Kind::Word | Kind::Verbatim).then(|| token.text.clone())?;
    Replacement::apply(replacing, &mut text);
    if token.kind == Kind::Word {
        return (text != token.text).then(|| lexer::words(&text));
    }
    if let Some(picture) =
        replacing.iter().find_map(|pair| in_picture(&token.text, pair)).filter(|_| text == token.text)
    {
        text = picture;
    }
    (text != token.text).then(|| lexer::words(&format!("PIC {text}")).split_off(1))
}

/// Parentheses part the words of a picture, so `10` is found in `X(10)`, and `9(5)` is not in `S9(5)`.
fn in_picture(picture: &str, Replacement { from, to, .. }: &Replacement) -> Option<CompactString> {
    let is_edge = |at: usize| {
        at == 0 || at == picture.len() || picture.as_bytes()[at - 1..=at].iter().any(|it| b"()".contains(it))
    };
    let (at, _) = picture
        .match_indices(from.as_str())
        .find(|&(at, _)| !from.is_empty() && is_edge(at) && is_edge(at + from.len()))?;
    Some([&picture[..at], to, &picture[at + from.len()..]].into_iter().collect())
}
