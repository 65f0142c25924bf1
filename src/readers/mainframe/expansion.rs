//! A program's tokens with its copybooks in place, and the way back to the lines that they came from.

use super::facts::{LineMarks, Target};
use super::link::Catalogue;
use super::token::Token;
use crate::facts::{Analysis, ComponentKind, Lines, MemberKind};

const DEEPEST_NESTING: usize = 12;
/// The tokens that one file may copy or compare, shared among its programs.
const MOST_WORK: usize = 8_000_000;

pub struct PlacedToken {
    pub token: Token,
    /// The unit in whose file the token's line is.
    pub unit: usize,
}

/// A unit, and a line of its file.
pub type UnitLine = (usize, u32);

/// Finds the members that one program copies, within fixed limits.
pub struct Copier<'a> {
    analysis: &'a Analysis,
    catalogue: &'a Catalogue,
    /// The program, then the members that are being copied.
    open: Vec<usize>,
    work_left: usize,
    /// The statements that could not be copied, each with the reason.
    pub gaps: Vec<(UnitLine, String)>,
    /// Whether a limit was reached.
    pub is_incomplete: bool,
}

impl<'a> Copier<'a> {
    pub fn new(unit: usize, catalogue: &'a Catalogue, analysis: &'a Analysis) -> Self {
        let work_left = MOST_WORK / catalogue.units_in_file(unit);
        Self { analysis, catalogue, open: vec![unit], work_left, gaps: Vec::new(), is_incomplete: false }
    }

    /// The unit's lines, as prompts show them.
    pub fn text(&self, unit: usize) -> &'a str {
        self.analysis.file_of(self.catalogue.component(unit)).slice(self.lines(unit))
    }

    pub fn lines(&self, unit: usize) -> Lines {
        self.analysis[self.catalogue.component(unit)].declared.lines
    }

    pub fn marks(&self, unit: usize) -> &'a LineMarks {
        &self.catalogue[unit].marks
    }

    /// Whether this much more work may be done.
    pub fn spend(&mut self, work: usize) -> bool {
        self.is_incomplete |= work > self.work_left;
        self.work_left = self.work_left.saturating_sub(work);
        !self.is_incomplete
    }

    /// Whether an absent copybook of this name is known to hold whole records.
    pub fn holds_records(&self, name: &str) -> bool {
        self.catalogue.holds_records(self.open[0], name)
    }

    /// Such a member only shares its name with the copybook that is meant.
    fn is_whole_program(&self, unit: usize) -> bool {
        let declared = &self.analysis[self.catalogue.component(unit)].declared;
        declared.kind == ComponentKind::Program
            && declared.members.iter().any(|it| it.kind == MemberKind::Operation)
    }

    /// The tokens that `read` gives for the member of this name, if it can be copied.
    pub fn copy(
        &mut self,
        name: &str,
        place: UnitLine,
        holds_statements: bool,
        read: impl FnOnce(usize, &mut Self) -> Vec<PlacedToken>,
    ) -> Option<Vec<PlacedToken>> {
        let found = self.catalogue.copybook(self.open[0], name);
        let reason = match found {
            None if self.catalogue.find(self.open[0], Target::Map, name).is_some() => return None,
            None => "is absent",
            Some(member) if self.open.contains(&member) => "copies itself",
            Some(member) if !holds_statements && self.is_whole_program(member) => "is a whole program",
            Some(member)
                if self.open.len() > DEEPEST_NESTING || !self.spend(self.text(member).len() / 8 + 50) =>
            {
                self.is_incomplete = true;
                "is past the limit on copying"
            }
            Some(member) => {
                self.open.push(member);
                let tokens = read(member, self);
                self.open.pop();
                return Some(tokens);
            }
        };
        self.gaps.extend(holds_statements.then(|| (place, format!("the copybook {name} {reason}"))));
        None
    }
}

/// Numbers the lines of the expanded text from 1, as a compiler's listing does.
#[derive(Default)]
pub struct LineMap {
    /// For each run of lines from one file, its first number here and where that line is.
    runs: Vec<(u32, UnitLine)>,
}

impl LineMap {
    pub fn new(placed: Vec<PlacedToken>) -> (Self, Vec<Token>) {
        let (mut line_map, mut number, mut last) = (Self::default(), 0, None::<UnitLine>);
        let renumber = |PlacedToken { token, unit }: PlacedToken| {
            match last {
                Some((previous, line)) if previous == unit && line <= token.line => {
                    number += token.line - line
                }
                _ => {
                    number += 1;
                    line_map.runs.push((number, (unit, token.line)));
                }
            }
            last = Some((unit, token.line));
            Token { line: number, ..token }
        };
        let tokens = placed.into_iter().map(renumber).collect();
        (line_map, tokens)
    }

    fn run_of(&self, number: u32) -> usize {
        self.runs.partition_point(|&(first, _)| first <= number).saturating_sub(1)
    }

    /// Where the line with this number is. `None` only if there are no lines.
    pub fn place(&self, number: u32) -> Option<UnitLine> {
        let &(first, (unit, line)) = self.runs.get(self.run_of(number))?;
        Some((unit, line + number.saturating_sub(first)))
    }

    /// The unit in which these lines start, and as many of them as are in it.
    pub fn lines(&self, lines: Lines) -> Option<(usize, Lines)> {
        let (unit, start) = self.place(lines.start)?;
        let mut runs = (self.run_of(lines.start)..=self.run_of(lines.end)).rev();
        let last = runs.find(|&run| self.runs[run].1.0 == unit)?;
        let (_, end) =
            self.place(self.runs.get(last + 1).map_or(lines.end, |next| lines.end.min(next.0 - 1)))?;
        Some((unit, Lines { start, end: end.max(start) }))
    }
}
