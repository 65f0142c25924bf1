//! Laying a person's corrections over the facts that the readers found.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::logic::{Action, Statement};
use super::{
    Analysis, ComponentIndex, Correction, Corrections, DependencyKind, Edge, EntryKind, EntryPoint, Place,
};

/// What the corrections added, for the answers that read statements and not edges.
#[derive(Debug, Default)]
pub struct Corrected {
    /// All that were asked for.
    pub asked: Corrections,
    /// The caller, the callee and the line that stands for the call.
    pub calls: Vec<(ComponentIndex, ComponentIndex, u32)>,
    /// The name that each alias gives way to.
    stores: BTreeMap<CompactString, CompactString>,
    /// Those that name nothing in the code, each with the reason.
    pub unmatched: Vec<(Correction, String)>,
}

impl Corrected {
    pub(super) fn rename_stores(&self, body: &mut [Statement]) {
        if self.stores.is_empty() {
            return;
        }
        for statement in body {
            if let Action::Data(accesses) = &mut statement.action {
                accesses
                    .iter_mut()
                    .flat_map(|access| &mut access.stores)
                    .for_each(|store| self.rename(store));
            }
            statement.branches.iter_mut().for_each(|branch| self.rename_stores(&mut branch.body));
        }
    }

    fn rename(&self, store: &mut CompactString) {
        if let Some(name) = self.stores.get(store) {
            store.clone_from(name);
        }
    }
}

impl Analysis {
    /// Comes before [`Analysis::derive`].
    pub fn correct(&mut self, corrections: &Corrections) {
        let mut corrected = Corrected { asked: corrections.clone(), ..Corrected::default() };
        for correction in corrections.keys() {
            if let Err(reason) = self.correct_one(correction, &mut corrected) {
                self.warnings.push(format!("the correction \"{correction}\" is not used: {reason}"));
                corrected.unmatched.push((correction.clone(), reason));
            }
        }
        let accesses = self.components.iter_mut().flat_map(|component| &mut component.accesses);
        accesses.for_each(|access| corrected.rename(&mut access.store));
        self.corrected = corrected;
    }

    fn correct_one(&mut self, correction: &Correction, corrected: &mut Corrected) -> Result<(), String> {
        match correction {
            Correction::Calls { caller, callee } => {
                let (caller, callee) = (self.one_named(caller)?, self.one_named(callee)?);
                let line = self.line_for_call(caller, callee);
                let edge =
                    Edge { inferred: true, ..Edge::new(callee, DependencyKind::Calls, Place::at(line)) };
                self.components[caller.0 as usize].edges.push(edge);
                corrected.calls.push((caller, callee, line));
            }
            Correction::StartedBy { component, starter } => {
                let index = self.one_named(component)?;
                let declared = &mut self.components[index.0 as usize].declared;
                let place = Place::at(declared.lines.start);
                declared.entry_points.push(EntryPoint::new(EntryKind::Other, starter, place));
            }
            Correction::SameStore { alias, store } => {
                let (mut alias, mut store) = (self.store_named(alias)?, self.store_named(store)?);
                corrected.rename(&mut alias);
                corrected.rename(&mut store);
                corrected
                    .stores
                    .values_mut()
                    .filter(|name| **name == alias)
                    .for_each(|name| name.clone_from(&store));
                corrected.stores.insert(alias, store);
            }
        }
        Ok(())
    }

    /// The component with this id, or the only one with this name.
    fn one_named(&self, name: &str) -> Result<ComponentIndex, String> {
        let is_it = |&it: &ComponentIndex| {
            self[it].id.as_str() == name || self[it].declared.name.eq_ignore_ascii_case(name)
        };
        match self.indices().filter(is_it).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => Err(format!("no component is called {name}")),
            [first, second, ..] => {
                Err(format!("{name} may be {} or {}; give the whole id", self[first].id, self[second].id))
            }
        }
    }

    fn store_named(&self, name: &str) -> Result<CompactString, String> {
        let mut stores = self.components.iter().flat_map(|it| &it.accesses).map(|access| &access.store);
        let found = stores.find(|store| store.eq_ignore_ascii_case(name)).cloned();
        found.ok_or_else(|| {
            format!("no code reads or writes {name}; `codebrief dictionary --table access` lists the stores")
        })
    }

    /// A call whose target was not found, or else a mention of the callee, or else the caller's first line.
    fn line_for_call(&self, caller: ComponentIndex, callee: ComponentIndex) -> u32 {
        let (lines, name) = (self[caller].declared.lines, self[callee].declared.name.as_str());
        let unknown = self.unresolved.iter().filter(|it| it.from == caller && it.is_variable());
        let mut numbered = (lines.start..).zip(self.file_of(caller).slice(lines).lines());
        let mention = || numbered.find(|(_, text)| text.contains(name)).map(|(line, _)| line);
        unknown.map(|it| it.line).min().or_else(mention).unwrap_or(lines.start)
    }
}
