//! Whether the lines that a sentence cites exist, and hold the names and numbers that it gives.

use super::code::{Unit, overlap};
use super::numbers::{self, Numbers};
use super::words::{Words, looks_like_code, name_in, qualified, words};
use super::{Checker, Fault};
use crate::facts::lines::LineIndex;
use crate::facts::{ComponentIndex, Lines, Member, MemberKind, paths};
use crate::wiki::citation::{Citation, Cited, Sources, Unresolved};
use crate::wiki::sentences::Token;

/// A statement may begin or end this many lines outside a citation of it.
const SLACK: u32 = 2;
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

/// How well cited lines bear a name out, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    OnTheLines,
    /// It names what holds the lines: their routine, record, component or file.
    Around,
    /// It is one step away: a caller, a field of a record on the lines, a store of the component.
    Related,
    /// It is elsewhere in their routine.
    InTheRoutine,
    /// A component or a store, which a sentence may name without citing it.
    Landmark,
    None,
}

/// Cited lines, with what is around them.
struct Passage<'t, 'a> {
    span: &'t str,
    /// Its token's position in the sentence.
    position: usize,
    cited: Cited<'a>,
    text: String,
    components: Vec<ComponentIndex>,
    on_the_lines: Words,
    around: Words,
    in_the_routine: Words,
}

pub fn faults(checker: &Checker<'_>, tokens: &[Token]) -> Vec<Fault> {
    let mut passages = Vec::new();
    let mut said = Vec::new();
    let mut is_contrast = false;
    for (position, token) in tokens.iter().enumerate() {
        match token {
            Token::Word(word) => {
                is_contrast |=
                    CONTRASTS.contains(&word.to_lowercase().as_str()) && !is_comparison(tokens, position)
            }
            Token::Mark(';' | ':' | '|') => is_contrast = false,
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
    let mut is_borne_out_by_number = false;
    for &position in said.iter().filter(|_| !passages.is_empty()) {
        for number in numbers::stated_at(tokens, position) {
            is_borne_out_by_number |= held.has(&number);
            if !held.has(&number) && !number.may_be_a_count {
                let citation = nearest(position).map(|it| it.span.to_owned()).unwrap_or_default();
                faults.push(Fault::NumberNotCited { number: number.text, citation });
            }
        }
    }
    if faults.is_empty() && !is_borne_out_by_number {
        let groups =
            passages.chunk_by(|one, next| tokens[one.position + 1..next.position].iter().all(is_separator));
        let mut start = 0;
        for group in groups {
            let end = if passages.len() == group.len() { tokens.len() } else { group[0].position };
            faults.extend(beside_the_point(checker, group, &names, start..end));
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
    clause: std::ops::Range<usize>,
) -> Option<Fault> {
    let bearing = |name: &str| {
        group.iter().map(|passage| passage.bearing(checker, name)).min().unwrap_or(Bearing::None)
    };
    let best = names.iter().map(|(_, name)| bearing(name)).min()?;
    let should_be_there = |name: &&str| match bearing(name) {
        _ if best == Bearing::OnTheLines => false,
        Bearing::InTheRoutine => true,
        Bearing::Landmark | Bearing::None => best > Bearing::Related,
        _ => false,
    };
    let in_clause = names.iter().filter(|(position, _)| clause.contains(position));
    in_clause.map(|(_, name)| *name).find(should_be_there).map(|name| group[0].lacks(name))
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

impl<'t, 'a> Passage<'t, 'a> {
    fn new(checker: &Checker<'a>, span: &'t str, position: usize, cited: Cited<'a>) -> Option<Self> {
        let (code, text) = (&checker.code, checker.sources.text(cited.path)?.into_owned());
        let file = checker.sources.source_file(cited.path);
        let components = file.map(|file| code.components_at(file, cited.lines)).unwrap_or_default();
        let index = LineIndex::new(&text);
        let on_the_lines = Words::of(index.slice(&text, widened(cited.lines, SLACK)));
        let (mut around, mut in_the_routine) = (Words::of(paths::stem(cited.path)), Words::default());
        let mut is_in_routine = false;
        for &component in &components {
            let declared = &code.analysis[component].declared;
            around.add(&declared.name);
            for member in declared.members.iter().filter(|member| overlap(member.lines, cited.lines)) {
                holders(&declared.members, member).for_each(|holder| around.add(&holder.name));
                if member.kind == MemberKind::Operation {
                    in_the_routine.add(index.slice(&text, member.lines));
                    is_in_routine = true;
                }
            }
        }
        // Without routines, as in a page or a descriptor, nothing says where a passage ends.
        let has_routines = components.iter().any(|&component| code.routines(component).next().is_some());
        let is_heading =
            components.iter().any(|&it| cited.lines.contains(code.analysis[it].declared.lines.start));
        if !is_in_routine && (!has_routines || is_heading) {
            in_the_routine.add(&text);
        }
        Some(Self { span, position, cited, text, components, on_the_lines, around, in_the_routine })
    }

    fn bearing(&self, checker: &Checker<'_>, name: &str) -> Bearing {
        let is_landmark =
            || !checker.code.components_called(name).is_empty() || !checker.stores.called(name).is_empty();
        match () {
            () if words(name).all(|word| self.on_the_lines.mentions(word)) => Bearing::OnTheLines,
            () if self.around.mentions(name) => Bearing::Around,
            () if self.is_related(checker, name) => Bearing::Related,
            () if self.in_the_routine.mentions(name) => Bearing::InTheRoutine,
            () if is_landmark() => Bearing::Landmark,
            () => Bearing::None,
        }
    }

    fn is_related(&self, checker: &Checker<'_>, name: &str) -> bool {
        let (code, analysis) = (&checker.code, checker.code.analysis);
        let stores = checker.stores.called(name);
        let is_tied = |other: ComponentIndex| {
            let leads_to =
                |from: ComponentIndex, to| analysis[from].edges.iter().any(|edge| edge.target == to);
            self.components.iter().any(|&own| leads_to(own, other) || leads_to(other, own))
        };
        let is_near = |unit: Unit| match unit.routine {
            None => is_tied(unit.component),
            Some(_) => {
                let is_neighbour = self.components.contains(&unit.component) || is_tied(unit.component);
                is_neighbour
                    && self
                        .routines(checker)
                        .any(|own| own != unit && code.words_of(&[unit]).has(code.name(own)))
            }
        };
        let is_in_callee = |&own: &ComponentIndex| {
            let called = code
                .routines(own)
                .filter(|&it| self.on_the_lines.has(code.name(it)) && !self.around.has(code.name(it)));
            code.words_of(&called.collect::<Vec<_>>()).mentions(name)
        };
        let is_kin = |component: ComponentIndex| {
            let members = &analysis[component].declared.members;
            let is_on_the_lines =
                |member: &Member| member.kind != MemberKind::Operation && self.on_the_lines.has(&member.name);
            members.iter().any(|member| {
                let is_named = member.name.eq_ignore_ascii_case(name);
                is_named && holders(members, member).any(is_on_the_lines)
                    || is_on_the_lines(member)
                        && holders(members, member).any(|it| it.name.eq_ignore_ascii_case(name))
            })
        };
        let family = || self.components.iter().flat_map(|&own| code.family(own));
        let is_its_own = |relative: ComponentIndex| {
            analysis[relative].data_access.iter().any(|access| stores.contains(&access.store.as_str()))
                || analysis[relative].declared.entry_points.iter().any(|entry| entry.name == name)
        };
        family().any(|relative| is_its_own(relative) || is_kin(relative))
            || code.called(name).into_iter().any(is_near)
            || self.components.iter().any(is_in_callee)
    }

    /// Those that hold some of the lines.
    fn routines(&self, checker: &Checker<'_>) -> impl Iterator<Item = Unit> {
        let all = self.components.iter().flat_map(|&component| checker.code.routines(component));
        let is_here =
            |unit: &Unit| checker.code.member(*unit).is_some_and(|it| overlap(it.lines, self.cited.lines));
        all.filter(is_here).collect::<Vec<_>>().into_iter()
    }

    /// Those on the lines, and those in the declarations of the constants and fields that they name.
    fn add_numbers(&self, checker: &Checker<'_>, numbers: &mut Numbers) {
        let analysis = checker.code.analysis;
        numbers.add_text(LineIndex::new(&self.text).slice(&self.text, widened(self.cited.lines, 1)));
        let used = self.components.iter().flat_map(|&own| &analysis[own].depends_on).map(|tie| tie.target);
        for component in self.components.iter().copied().chain(used) {
            let members = analysis[component].declared.members.iter();
            for member in
                members.filter(|it| it.kind != MemberKind::Operation && self.on_the_lines.has(&it.name))
            {
                numbers.add_member(member, analysis.file_of(component));
            }
        }
    }

    fn lacks(&self, name: &str) -> Fault {
        let lines = (1_u32..)
            .zip(self.text.lines())
            .filter(|(_, line)| words(line).any(|word| word.eq_ignore_ascii_case(name)));
        let line =
            lines.map(|(number, _)| number).min_by_key(|number| number.abs_diff(self.cited.lines.start));
        Fault::NameNotCited { name: name.to_owned(), citation: self.span.to_owned(), line }
    }
}

fn widened(lines: Lines, by: u32) -> Lines {
    Lines { start: lines.start.saturating_sub(by).max(1), end: lines.end + by }
}

/// `member`, and then all that holds it.
fn holders<'m>(members: &'m [Member], member: &'m Member) -> impl Iterator<Item = &'m Member> {
    std::iter::successors(Some(member), |it| members.get(it.parent? as usize)).take(members.len())
}
