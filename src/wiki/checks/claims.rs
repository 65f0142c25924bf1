//! Reads an English sentence for who calls, reads or writes what.
//!
//! It takes only the plain patterns: "`A` calls `B` and `C`", "`A` checks it and writes a row to
//! `T`", "`B` is called by `A`". A word that it does not know, such as "never", ends a pattern.

use super::code::{Code, Unit};
use super::words::name_in;
use crate::wiki::citation::{Citation, Cited, Sources};
use crate::wiki::sentences::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Calls,
    /// As `Calls`, but also said of things that are not code.
    Runs,
    /// As `Calls`, but only of mainframe programs: a page links to another through a controller.
    Links,
    Reads,
    Writes,
}

pub struct Claim<'t> {
    /// The most likely of `subjects`, for the message.
    pub subject: String,
    /// It holds if it holds for any of them.
    pub subjects: Vec<Unit>,
    pub verb: Verb,
    pub object: &'t str,
}

/// Each verb's forms and its participle, and the words that may lead to its object.
const VERBS: [(Verb, &str, &str, &str); 9] = [
    (Verb::Calls, "calls call invokes invoke performs", "called invoked performed", ""),
    (Verb::Runs, "runs executes", "run executed", ""),
    (Verb::Runs, "delegates transfers", "", "to"),
    (Verb::Links, "links", "", "to"),
    (Verb::Reads, "reads read queries browses", "read queried browsed", "from"),
    (Verb::Reads, "selects loads fetches", "", "from"),
    (Verb::Writes, "writes write rewrites updates update", "written rewritten updated", "to into in"),
    (Verb::Writes, "inserts saves appends stores", "", "to into in"),
    (Verb::Writes, "deletes", "", "from"),
];

const ADVERBS: &str =
    "also then first next finally directly always only simply just now later again both in turn";
/// What may stand around a name without changing what it names.
const FILLERS: &str = "the a an its their method function class interface service mapper program subprogram \
    routine paragraph section job step batch online table tables file files dataset data set queue vsam db2";
const PREPOSITIONS: &str =
    "of to for from with by on into at through via about after before than as per under";
const DOUBTS: &str =
    "not no never neither nor nothing none if unless whether would could should without unlike";
/// The most words between a verb and the preposition before its object.
const MAX_GAP: usize = 6;

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// A sentence without its citations, and without the brackets that held only those.
struct Clauses<'t> {
    tokens: Vec<&'t Token>,
}

pub fn all_in<'t>(tokens: &'t [Token], code: &Code<'_>, sources: &Sources<'_>) -> Vec<Claim<'t>> {
    let resolve = |token: &Token| match token {
        Token::Code(span) => sources.resolve(&Citation::parse(span)?).ok(),
        _ => None,
    };
    let cited: Vec<Cited<'_>> = tokens.iter().filter_map(resolve).collect();
    let files = cited.iter().filter_map(|it| Some((sources.source_file(it.path)?, it.lines)));
    let cited: Vec<_> =
        files.flat_map(|(file, lines)| code.components_at(file, lines)).map(Unit::whole).collect();
    let mut clauses = Clauses { tokens: Vec::new() };
    for token in tokens.iter().filter(|token| resolve(token).is_none()) {
        let is_left_over = |token: &&&Token| matches!(token, Token::Mark(',' | ';'));
        let left_over = clauses.tokens.iter().rev().take_while(is_left_over).count();
        match clauses.tokens.len().checked_sub(left_over + 1) {
            Some(open) if *token == Token::Mark(')') && clauses.is_mark(open, '(') => {
                clauses.tokens.truncate(open)
            }
            _ => clauses.tokens.push(token),
        }
    }
    let mut claims = Vec::new();
    for at in 0..clauses.tokens.len() {
        if clauses.is(at, DOUBTS) || clauses.word(at).ends_with("n't") {
            break;
        }
        for (verb, forms, participles, leads) in VERBS {
            let pairs = if clauses.is(at, participles) && clauses.is(at + 1, "by") {
                clauses.passive(at)
            } else if verb == Verb::Calls && clauses.is(at, "call calls") && clauses.is(at + 1, "from") {
                clauses.call_between(at + 2)
            } else if clauses.is(at, forms) {
                clauses.active(at, leads)
            } else {
                continue;
            };
            for (names, object) in pairs {
                let mut subjects: Vec<_> = names.iter().flat_map(|name| code.meant_by(name)).collect();
                let subject = match names.first() {
                    Some(name) if code.meant_by(name).is_empty() => continue,
                    Some(name) => (*name).to_owned(),
                    None => {
                        let earlier = (0..at).filter_map(|before| clauses.name(before));
                        subjects.extend(
                            cited.iter().copied().chain(earlier.flat_map(|name| code.meant_by(name))),
                        );
                        let Some(&first) = cited.first() else { continue };
                        code.name(first).to_owned()
                    }
                };
                claims.push(Claim { subject, subjects, verb, object });
            }
        }
    }
    claims
}

/// The names that may be a claim's subject, and its object. With no names, the subject is the cited code.
type Pair<'t> = (Vec<&'t str>, &'t str);

impl<'t> Clauses<'t> {
    fn word(&self, at: usize) -> &'t str {
        match self.tokens.get(at).copied() {
            Some(Token::Word(word)) => word,
            _ => "",
        }
    }

    fn is(&self, at: usize, list: &str) -> bool {
        is_among(self.word(at), list)
    }

    fn is_mark(&self, at: usize, mark: char) -> bool {
        self.tokens.get(at) == Some(&&Token::Mark(mark))
    }

    fn name(&self, at: usize) -> Option<&'t str> {
        match self.tokens.get(at).copied()? {
            Token::Code(span) => name_in(span),
            _ => None,
        }
    }

    /// The first position from `at` on that holds no word of `list`.
    fn past(&self, at: usize, list: &str) -> usize {
        (at..).find(|&next| !self.is(next, list)).unwrap_or(at)
    }

    /// The last position before `at` that holds no word of `list`.
    fn before(&self, at: usize, list: &str) -> Option<usize> {
        (0..at).rev().find(|&earlier| !self.is(earlier, list))
    }

    fn is_verb(&self, at: usize) -> bool {
        VERBS.iter().any(|(_, forms, ..)| self.is(at, forms))
    }

    /// Whether the name at `at` opens a clause, and is not the object of a word before it.
    fn opens_clause(&self, at: usize) -> bool {
        self.before(at, FILLERS).is_none_or(|before| {
            matches!(self.tokens[before], Token::Mark(',' | ';' | ':' | '.' | '|' | '—'))
                || self.is(before, "and then first next finally when while because so but where once")
        })
    }

    fn active(&self, verb: usize, leads: &str) -> Vec<Pair<'t>> {
        let Some(subjects) = self.subjects(verb) else { return Vec::new() };
        self.objects(verb, leads).into_iter().map(|object| (subjects.clone(), object)).collect()
    }

    fn subjects(&self, verb: usize) -> Option<Vec<&'t str>> {
        let earlier = || (0..verb).filter_map(|at| self.name(at));
        let before = self.before(verb, ADVERBS)?;
        let noun = self.before(before + 1, FILLERS).unwrap_or(before);
        if let Some(name) = self.name(noun) {
            // In "`total` in `Order` calls", the class will do.
            let is_holder = noun > 1 && self.is(noun - 1, "in") && self.name(noun - 2).is_some();
            return (self.opens_clause(noun) || is_holder).then(|| vec![name]);
        }
        if self.is(before, "which") {
            let noun = before.checked_sub(2).filter(|_| self.is_mark(before - 1, ','))?;
            let is_sure =
                self.before(noun, FILLERS).is_some_and(|lead| self.is_verb(lead) || self.is(lead, "to"));
            let name = self.name(noun)?;
            return Some(if is_sure { vec![name] } else { [name].into_iter().chain(earlier()).collect() });
        }
        let is_joined = self.is(before, "and") || self.is_mark(before, ',') || self.is(before, "it");
        let first = self.past(0, FILLERS);
        match self.name(first) {
            _ if !is_joined => None,
            Some(_) if !self.is_mark(first + 1, '\'') => Some(earlier().collect()),
            _ => self.is(0, "it").then(Vec::new),
        }
    }

    fn objects(&self, verb: usize, leads: &str) -> Vec<&'t str> {
        // "Reads and updates `T`".
        let verb = if self.is(verb + 1, "and") && self.is_verb(verb + 2) { verb + 2 } else { verb };
        let is_in_gap = |&at: &usize| {
            let is_word = !self.word(at).is_empty() || self.name(at).is_some();
            is_word
                && !self.is(at, "and or then that which in")
                && !self.is(at, PREPOSITIONS)
                && !self.is(at, DOUBTS)
        };
        let gap_end = verb + 1 + (verb + 1..).take(MAX_GAP).take_while(is_in_gap).count();
        // "Updates `QTY` in `T`" says nothing of a store `QTY`.
        if self.is(gap_end, leads) { self.list(gap_end + 1) } else { self.list(verb + 1) }
    }

    /// The names in "the `A`, `B` and `C` tables".
    fn list(&self, start: usize) -> Vec<&'t str> {
        let (mut names, mut at) = (Vec::new(), self.past(start, FILLERS));
        while let Some(name) = self.name(at) {
            let next = self.past(at + 1, FILLERS);
            // In "calls `B`, and `C` checks it", `C` opens a clause of its own.
            let ends_item =
                self.word(next).is_empty() || self.is(next, "and or") || self.is(next, PREPOSITIONS);
            if !ends_item && !names.is_empty() || self.is_mark(next, '\'') || self.is_mark(next, '’') {
                break;
            }
            names.push(name);
            let after_comma = next + usize::from(self.is_mark(next, ','));
            let item = self.past(after_comma, "and or then");
            if item == next {
                break;
            }
            at = self.past(item, FILLERS);
        }
        names
    }

    /// The rest of "a call from `A` to `B`".
    fn call_between(&self, start: usize) -> Vec<Pair<'t>> {
        let caller = self.name(start).filter(|_| self.is(start + 1, "to"));
        self.list(start + 2).into_iter().filter_map(|callee| Some((vec![caller?], callee))).collect()
    }

    fn passive(&self, participle: usize) -> Vec<Pair<'t>> {
        let object =
            self.before(participle, ADVERBS).filter(|&at| self.is(at, "is are")).and_then(|copula| {
                let noun = self.before(copula, FILLERS)?;
                self.name(noun).filter(|_| self.opens_clause(noun))
            });
        let pair = |subject| Some((vec![subject], object?));
        self.list(participle + 2).into_iter().filter_map(pair).collect()
    }
}
