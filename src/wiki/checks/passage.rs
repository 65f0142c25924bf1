//! Cited lines, and how far they bear out a name.

use super::code::{Unit, overlap};
use super::numbers::Numbers;
use super::words::{Words, property_of, words};
use super::{Checker, Fault, stores};
use crate::facts::lines::LineIndex;
use crate::facts::{ComponentIndex, Lines, Member, MemberKind, paths};
use crate::wiki::citation::Cited;

/// A statement may begin or end this many lines outside a citation of it.
const SLACK: u32 = 2;
/// Within a routine, a name this near may belong to the same step.
const STEP: u32 = 6;

/// How well cited lines bear a name out, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    OnTheLines,
    /// It names what holds the lines: their decision, routine, record, component or file.
    Around,
    /// It is one step away: a caller, a field of a record on the lines, a store of the component.
    Related,
    /// It is a few lines away in their routine, or anywhere in a file that has no routines.
    Nearby,
    /// A component or a store, which a sentence may name without citing it.
    Landmark,
    None,
}

/// Cited lines, with what is around them.
pub struct Passage<'t, 'a> {
    pub span: &'t str,
    /// Its token's position in the sentence.
    pub position: usize,
    cited: Cited<'a>,
    text: String,
    components: Vec<ComponentIndex>,
    on_the_lines: Words,
    around: Words,
    /// The lines, with the body of a decision or a routine that they only begin.
    block: Lines,
    in_the_block: Words,
    nearby: Words,
    is_in_routine: bool,
}

impl<'t, 'a> Passage<'t, 'a> {
    pub fn new(checker: &Checker<'a>, span: &'t str, position: usize, cited: Cited<'a>) -> Option<Self> {
        let (code, text) = (&checker.code, checker.sources.text(cited.path)?.into_owned());
        let file = checker.sources.source_file(cited.path);
        let components = file.map(|file| code.components_at(file, cited.lines)).unwrap_or_default();
        let index = LineIndex::new(&text);
        let mut on_the_lines = Words::of(index.slice(&text, widened(cited.lines, SLACK)));
        let (mut around, mut nearby) = (Words::of(paths::stem(cited.path)), Words::default());
        let (mut is_in_routine, mut block) = (false, cited.lines);
        for &component in &components {
            let declared = &code.analysis[component].declared;
            around.add(&declared.name);
            for member in declared.members.iter().filter(|member| overlap(member.lines, cited.lines)) {
                holders(&declared.members, member).for_each(|holder| around.add(&holder.name));
                if member.kind == MemberKind::Operation {
                    let Lines { start, end } = widened(cited.lines, STEP);
                    let step = Lines { start: start.max(member.lines.start), end: end.min(member.lines.end) };
                    nearby.add(index.slice(&text, step));
                    let is_its_head = cited.lines.end <= member.lines.start + SLACK
                        && !code.analysis.is_mainframe(component);
                    let body = index.slice(&text, Lines { start: cited.lines.start, end: member.lines.end });
                    let end = if is_its_head {
                        member.lines.end
                    } else {
                        cited.lines.start + block_length(body) - 1
                    };
                    block.end = block.end.max(end);
                    is_in_routine = true;
                    let above =
                        index.slice(&text, Lines { start: member.lines.start, end: cited.lines.start });
                    enclosing_lines(above).into_iter().for_each(|line| around.add(line));
                }
            }
        }
        // `WRITE FD-RECORD` names neither its file nor its data set.
        for &component in &components {
            for access in stores::statements_in(code.analysis, component, cited.lines) {
                on_the_lines.add(&format!("{} {}", access.variable, access.store));
            }
        }
        // Without routines, as in a page or a descriptor, nothing says where a passage ends.
        let has_routines = components.iter().any(|&component| code.routines(component).next().is_some());
        let is_heading =
            components.iter().any(|&it| cited.lines.contains(code.analysis[it].declared.lines.start));
        if !is_in_routine && (!has_routines || is_heading) {
            nearby.add(&text);
        }
        let in_the_block = Words::of(index.slice(&text, block));
        Some(Self {
            span,
            position,
            cited,
            text,
            components,
            on_the_lines,
            around,
            block,
            in_the_block,
            nearby,
            is_in_routine,
        })
    }

    pub fn bearing(&self, checker: &Checker<'_>, name: &str) -> Bearing {
        let is_landmark =
            || !checker.code.components_called(name).is_empty() || !checker.stores.called(name).is_empty();
        match () {
            () if words(name).all(|word| self.on_the_lines.mentions(word)) => Bearing::OnTheLines,
            // A declaration or a template speaks of `total` where the page may say `getTotal`.
            () if !self.is_in_routine && property_of(name).is_some_and(|it| self.on_the_lines.has(it)) => {
                Bearing::Related
            }
            () if self.around.mentions(name) => Bearing::Around,
            () if self.in_the_block.mentions(name) || self.is_related(checker, name) => Bearing::Related,
            () if self.nearby.mentions(name) => Bearing::Nearby,
            () if is_landmark() => Bearing::Landmark,
            () => Bearing::None,
        }
    }

    /// For a value or a keyword, which says something only if the file has it as it is written.
    pub fn bearing_of_literal(&self, checker: &Checker<'_>, literal: &str) -> Option<Bearing> {
        let lines = LineIndex::new(&self.text).slice(&self.text, widened(self.block, SLACK));
        let is_word = words(literal).next() == Some(literal);
        match () {
            () if lines.to_lowercase().contains(&literal.to_lowercase()) => Some(Bearing::OnTheLines),
            () if !self.text.contains(literal) => None,
            () if is_word => Some(self.bearing(checker, literal).min(Bearing::Nearby)),
            () => Some(Bearing::Nearby),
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
    pub fn add_numbers(&self, checker: &Checker<'_>, numbers: &mut Numbers) {
        let analysis = checker.code.analysis;
        numbers.add_text(LineIndex::new(&self.text).slice(&self.text, widened(self.block, 1)));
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

    pub fn line_count(&self) -> usize {
        (self.cited.lines.end - self.cited.lines.start) as usize + 1
    }

    pub fn lacks(&self, name: &str) -> Fault {
        let lines = (1_u32..)
            .zip(self.text.lines())
            .filter(|(_, line)| words(line).any(|word| word.eq_ignore_ascii_case(name)));
        let line =
            lines.map(|(number, _)| number).min_by_key(|number| number.abs_diff(self.cited.lines.start));
        Fault::NameNotCited { name: name.to_owned(), citation: self.span.to_owned(), line }
    }
}

/// Those of `text` that its last line is indented under, and the head of the `EVALUATE` or `switch`
/// that it is a case of, which is often not indented less.
fn enclosing_lines(text: &str) -> Vec<&str> {
    let mut enclosing = Vec::new();
    let mut depth = usize::MAX;
    for line in text.lines().rev().filter(|line| !line.trim().is_empty() && !line.starts_with('*')) {
        let indent = line.len() - line.trim_start().len();
        let is_head = ["EVALUATE ", "switch"].iter().any(|word| line.trim_start().starts_with(word));
        if indent < depth || indent == depth && is_head {
            enclosing.push(line);
            depth = indent;
        }
    }
    enclosing
}

/// The first line of `text` and those that are indented under it, with an `ELSE` and its lines.
fn block_length(text: &str) -> u32 {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let depth = text.lines().next().map_or(0, indent);
    let is_inside = |line: &&str| {
        let is_else = ["ELSE", "else", "} else"].iter().any(|word| line.trim_start().starts_with(word));
        line.trim().is_empty()
            || line.starts_with('*')
            || indent(line) > depth
            || indent(line) == depth && is_else
    };
    text.lines().skip(1).take_while(is_inside).count() as u32 + 1
}

fn widened(lines: Lines, by: u32) -> Lines {
    Lines { start: lines.start.saturating_sub(by).max(1), end: lines.end + by }
}

/// `member`, and then all that holds it.
fn holders<'m>(members: &'m [Member], member: &'m Member) -> impl Iterator<Item = &'m Member> {
    std::iter::successors(Some(member), |it| members.get(it.parent? as usize)).take(members.len())
}
