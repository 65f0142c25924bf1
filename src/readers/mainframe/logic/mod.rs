//! Builds a program's statement tree when it is asked for, from the text that the analysis holds.

mod binding;
mod variables;

use std::fmt;

use rustc_hash::FxHashMap;

use super::builder::ComponentBuilder;
use super::expansion::{Copier, LineMap, UnitLine};
use super::link::{Catalogue, Resolved};
use super::statements::{DEEPEST_NESTING, Procedure};
use super::{Language, cobol, natural};
use crate::facts::logic::{Gap, Logic, LogicReader, MemberIndex, Span};
use crate::facts::{Analysis, ComponentIndex, ComponentKind, Lines};
use binding::Binder;

/// What is kept of the linking, so that names can be resolved later.
pub struct Programs {
    catalogue: Catalogue,
    /// For each unit.
    resolved: Vec<Resolved>,
    units: FxHashMap<ComponentIndex, usize>,
}

impl Programs {
    pub fn new(catalogue: Catalogue, resolved: Vec<Resolved>) -> Self {
        let units = (0..catalogue.len()).map(|unit| (catalogue.component(unit), unit)).collect();
        Self { catalogue, resolved, units }
    }
}

impl fmt::Debug for Programs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} mainframe components", self.units.len())
    }
}

impl LogicReader for Programs {
    fn read(&self, analysis: &Analysis, component: ComponentIndex) -> Option<Logic> {
        use ComponentKind::{Function, Program, Subprogram, Subroutine};
        let unit = *self.units.get(&component)?;
        matches!(self.catalogue.kind(unit), Program | Subprogram | Subroutine | Function).then_some(())?;
        let mut expanded = Expanded::new(unit, &self.catalogue, analysis)?;
        let mut logic =
            Logic { variables: variables::declared(&expanded), gaps: expanded.gaps(), ..Logic::default() };
        let Procedure { parameters, routines, .. } = std::mem::take(&mut expanded.procedure);
        (logic.parameters, logic.routines) = (parameters, routines);
        Binder::bind(&mut logic, &expanded, &self.resolved[unit]);
        logic.follow_control();
        Some(logic)
    }
}

/// A unit that was read with its copybooks in place. Its lines are numbered as in `line_map`.
pub struct Expanded<'a> {
    unit: usize,
    catalogue: &'a Catalogue,
    analysis: &'a Analysis,
    line_map: LineMap,
    builder: ComponentBuilder,
    procedure: Procedure,
    uncopied: Vec<(UnitLine, String)>,
    /// Whether a limit on copying was reached.
    pub is_incomplete: bool,
}

impl<'a> Expanded<'a> {
    /// `None` unless the unit is in COBOL or NATURAL.
    pub fn new(unit: usize, catalogue: &'a Catalogue, analysis: &'a Analysis) -> Option<Self> {
        let language = analysis.file_of(catalogue.component(unit)).language;
        let is_cobol = language == Language::Cobol.name();
        (is_cobol || language == Language::Natural.name()).then_some(())?;
        let (mut copier, mut builder) = (Copier::new(unit, catalogue, analysis), ComponentBuilder::default());
        let (line_map, tokens) = LineMap::new(if is_cobol {
            cobol::expand(unit, &mut copier)
        } else {
            natural::expand(unit, &mut copier)
        });
        let procedure = if is_cobol {
            cobol::read_expanded(&tokens, &mut builder)
        } else {
            natural::read_expanded(&tokens, &mut builder)
        };
        let (uncopied, is_incomplete) = (copier.gaps, copier.is_incomplete);
        Some(Self { unit, catalogue, analysis, line_map, builder, procedure, uncopied, is_incomplete })
    }

    /// The offset and length of each data item, under the member that declares it.
    pub fn layouts(&self) -> Vec<(MemberIndex, Option<u64>, Option<u64>)> {
        let placed = variables::places(self).into_iter().filter(|_| !self.is_incomplete);
        placed
            .filter_map(|(number, place)| {
                Some((variables::declaration(self, number)?, place.offset, place.length))
            })
            .collect()
    }

    fn span_in(&self, unit: usize, lines: Lines) -> Span {
        Span { file: self.analysis[self.catalogue.component(unit)].file, lines }
    }

    /// Where the lines with these numbers are.
    fn span(&self, lines: Lines) -> Span {
        let (unit, lines) = self.line_map.lines(lines).unwrap_or((self.unit, lines));
        self.span_in(unit, lines)
    }

    fn gaps(&self) -> Vec<Gap> {
        let one = |line| Lines { start: line, end: line };
        let uncopied = self.uncopied.iter();
        let mut gaps: Vec<Gap> = uncopied
            .map(|&((unit, line), ref reason)| Gap {
                span: self.span_in(unit, one(line)),
                reason: reason.clone(),
            })
            .collect();
        gaps.extend(self.procedure.too_deep.map(|line| Gap {
            span: self.span(one(line)),
            reason: format!("statements nest more than {DEEPEST_NESTING} deep"),
        }));
        gaps.extend(self.is_incomplete.then(|| Gap {
            span: self.span(one(1)),
            reason: "its copybooks nest too deeply or hold too much".to_owned(),
        }));
        gaps
    }
}
