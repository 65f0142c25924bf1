//! A component while a scanner fills it in.

use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scanned;
use super::comments::Comments;
use super::facts::{Access, Binding, BindingKind, Mode, Operand, Reference, Store, Target, Unit, ValueFlow};
pub use super::token::upper;
use crate::facts::logic::FlowKind;
use crate::facts::{Clue, ClueKind, ComponentKind, Declaration, FILLER, Lines, Member};

/// The file that is being scanned.
pub struct File<'a> {
    pub text: &'a str,
    /// The name that it has in its library: the file's name up to the first dot, in upper case.
    pub member: CompactString,
    /// In upper case.
    pub extension: CompactString,
    pub lines: Lines,
}

impl<'a> File<'a> {
    pub fn new(path: &str, text: &'a str) -> Self {
        let extension = path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).unwrap_or_default().1;
        let lines = Lines { start: 1, end: text.lines().count().max(1) as u32 };
        Self { text, member: member_name(path), extension: upper(extension), lines }
    }

    pub fn builder(&self, kind: ComponentKind) -> ComponentBuilder {
        ComponentBuilder::new(self.member.clone(), kind, self.lines)
    }
}

/// The member in `copy/LOAN.cpy`, `LOAN.cpy.txt` or `PROD.COPYLIB(LOAN)`.
pub fn member_name(path: &str) -> CompactString {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let in_library = name.split_once('(').and_then(|(_, rest)| rest.split_once(')'));
    let in_library =
        in_library.map(|(member, _)| member).filter(|member| member.starts_with(char::is_alphabetic));
    upper(in_library.or(name.split('.').find(|part| !part.is_empty())).unwrap_or(name).trim())
}

#[derive(Default)]
pub struct ComponentBuilder {
    pub declared: Declaration,
    pub unit: Unit,
    pub mentions: FxHashMap<CompactString, u32>,
    known_clues: FxHashSet<(CompactString, ClueKind, CompactString)>,
    known_flows: FxHashSet<(Operand, CompactString, FlowKind)>,
}

impl ComponentBuilder {
    pub fn new(name: CompactString, kind: ComponentKind, lines: Lines) -> Self {
        Self { declared: Declaration { name, kind, lines, ..Declaration::default() }, ..Self::default() }
    }

    /// Returns the member's number.
    pub fn add_member(&mut self, member: Member) -> u32 {
        self.declared.members.push(member);
        self.declared.members.len() as u32 - 1
    }

    pub fn member(&mut self, number: u32) -> &mut Member {
        &mut self.declared.members[number as usize]
    }

    pub fn mention(&mut self, name: &str) {
        if let Some(count) = self.mentions.get_mut(name) {
            *count += 1;
        } else if !name.is_empty() && name != FILLER {
            self.mentions.insert(name.into(), 1);
        }
    }

    /// Keeps the first of equal clues.
    pub fn clue(&mut self, identifier: &str, kind: ClueKind, text: &str, line: u32) {
        if !text.is_empty() && self.known_clues.insert((identifier.into(), kind, text.into())) {
            self.declared.clues.push(Clue { identifier: identifier.into(), kind, text: text.into(), line });
        }
    }

    /// Notes that `to` gets a value from `from`.
    pub fn flow(&mut self, from: Operand, to: &str, kind: FlowKind, line: u32) {
        if self.known_flows.insert((from.clone(), to.into(), kind)) {
            self.unit.flows.push(ValueFlow { from, to: to.into(), kind, line });
        }
    }

    pub fn define(&mut self, target: Target, name: &str) {
        self.unit.defines.push((target, name.into()));
    }

    pub fn refer(&mut self, target: Target, name: Operand, line: u32) {
        self.unit.references.push(Reference { target, name, arguments: Vec::new(), line });
    }

    pub fn refer_to(&mut self, target: Target, name: &str, line: u32) {
        self.refer(target, Operand::Literal(name.into()), line);
    }

    pub fn access(&mut self, store: Store, name: Operand, mode: Mode, line: u32) {
        self.unit.accesses.push(Access { store, name, mode, columns: Vec::new(), line });
    }

    pub fn access_table(&mut self, name: &str, mode: Mode, line: u32) {
        self.refer_to(Target::Table, name, line);
        self.access(Store::Table, Operand::Literal(name.into()), mode, line);
    }

    pub fn bind(&mut self, kind: BindingKind, name: &str, stands_for: &str, line: u32) {
        self.unit.bindings.push(Binding { kind, name: name.into(), stands_for: stands_for.into(), line });
    }
}

/// What the builders of one file come to. A repeated name gets a number.
pub fn finish(builders: impl IntoIterator<Item = ComponentBuilder>, comments: &Comments) -> Scanned {
    let mut scanned = Scanned { licence: comments.licence(), ..Scanned::default() };
    let mut times_seen = FxHashMap::<CompactString, u32>::default();
    for ComponentBuilder { mut declared, mut unit, mentions, .. } in builders {
        let times = times_seen.entry(declared.name.clone()).or_default();
        *times += 1;
        if *times > 1 {
            declared.name = format_compact!("{}~{times}", declared.name);
        }
        unit.name = declared.name.clone();
        unit.flows.shrink_to_fit();
        unit.entries.shrink_to_fit();
        declared.clues.shrink_to_fit();
        let mut mentions: Vec<_> = mentions.into_iter().collect();
        mentions.sort_unstable();
        scanned.declarations.push(declared);
        scanned.mentions.push(mentions);
        scanned.facts.units.push(unit);
    }
    scanned
}
