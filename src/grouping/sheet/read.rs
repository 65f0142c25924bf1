//! Reads what the owners changed in a sign-off sheet.

use std::path::Path;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{COLUMNS, Exported, digest, namesakes};
use crate::base::files::table::{Row, Sheet, Source};
use crate::base::sign_off::SignOff;
use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::{ModulePath, Occurrence, Origin, PlacedModule, Placement, TreeEdit};

/// Two lists of edits to the present tree, for a three-way merge with it. They touch only what the
/// owners changed.
#[derive(Default)]
pub struct ReturnedSheet {
    /// Makes the tree as it was when the sheet was written.
    pub as_exported: Vec<TreeEdit>,
    /// Makes it as the owners want it.
    pub as_returned: Vec<TreeEdit>,
    pub warnings: Vec<String>,
}

/// A row with its module as the tree has it today, or as it will be made.
struct Line<'a> {
    row: &'a Row,
    path: ModulePath,
    exported: Exported,
    signed_at: String,
}

struct Reader<'a> {
    analysis: &'a Analysis,
    placement: &'a Placement,
    sheet: &'a Sheet,
    found: ReturnedSheet,
}

pub fn read_sheet(path: &Path, analysis: &Analysis, placement: &Placement) -> Result<ReturnedSheet> {
    let sheet = Sheet::new(path, &Source::read(path)?, &COLUMNS)?;
    let mut reader = Reader { analysis, placement, sheet: &sheet, found: ReturnedSheet::default() };
    let mut lines = reader.lines()?;
    reader.read_moves(&lines)?;
    lines.iter().for_each(|line| reader.read_purpose_and_sign_off(line));
    // A rename changes the paths below it, so children go first.
    lines.sort_by_key(|line| std::cmp::Reverse(line.path.depth()));
    lines.iter().for_each(|line| reader.read_name(line));
    reader.found.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
    Ok(reader.found)
}

impl<'a> Reader<'a> {
    fn lines(&mut self) -> Result<Vec<Line<'a>>> {
        let (sheet, mut lines, mut seen) = (self.sheet, Vec::<Line>::new(), FxHashSet::default());
        for (row, signed_at) in sheet.rows.iter().zip(sheet.dates("accepted_at")) {
            let named = ModulePath::parse(sheet.cell(row, "module"));
            if named.is_root() {
                return Err(sheet
                    .error(row, "the row names no module", "Name it, or remove the row.")
                    .into());
            }
            let exported = serde_json::from_str::<Exported>(sheet.cell(row, "exported")).ok();
            let by_id = |id: &str| self.placement.modules.iter().find(|placed| placed.id.as_str() == id);
            let (path, exported) = match (exported, self.placement.get(&named)) {
                (Some(exported), by_name) => match by_id(&exported.id).or(by_name) {
                    Some(placed) => (placed.path.clone(), exported),
                    None => {
                        self.warn(format!("\"{named}\" is no longer a module, so its row was left out"));
                        continue;
                    }
                },
                (None, Some(placed)) => (placed.path.clone(), self.as_it_is(placed)),
                (None, None) => {
                    let parent = named.parent();
                    if !parent.is_root() && self.placement.get(&parent).is_none() && !seen.contains(&parent) {
                        let fix = "Add a row for it above, or write \\/ for a slash in a name.";
                        return Err(sheet.error(row, format!("there is no module \"{parent}\""), fix).into());
                    }
                    let name = named.name().to_owned();
                    self.found.as_returned.push(TreeEdit::New { parent, name, entries: Vec::new() });
                    (named.clone(), Exported { module: named.to_string(), ..Exported::default() })
                }
            };
            if !seen.insert(path.clone()) {
                let fix = "Remove one. For a new module, clear the row's hidden \"exported\" cell.";
                return Err(sheet.error(row, format!("\"{path}\" has two rows"), fix).into());
            }
            lines.push(Line { row, path, exported, signed_at });
        }
        Ok(lines)
    }

    /// For a row that does not say what was exported.
    fn as_it_is(&self, placed: &PlacedModule) -> Exported {
        let digests: Vec<_> = placed.own.iter().map(|&own| digest(&self.analysis[own].id)).collect();
        Exported {
            id: placed.id.to_string(),
            module: placed.path.to_string(),
            purpose: placed.module.note.clone(),
            is_note: true,
            accepted_by: placed
                .module
                .accepted
                .as_ref()
                .map(|sign_off| sign_off.by.clone())
                .unwrap_or_default(),
            components: digests.join(" "),
        }
    }

    /// A component has moved to a row that lists it and did not before, even if its old row still does.
    fn read_moves(&mut self, lines: &[Line]) -> Result<()> {
        let (analysis, sheet, namesakes) = (self.analysis, self.sheet, namesakes(self.analysis));
        let (mut moves, mut listed) =
            (indexmap::IndexMap::<ComponentIndex, &ModulePath>::new(), FxHashSet::default());
        let mut former_homes = FxHashMap::default();
        for line in lines {
            let before: FxHashSet<_> = line.exported.components.split_whitespace().collect();
            former_homes.extend(before.iter().map(|&digest| (digest, &line.path)));
            let labels = sheet.cell(line.row, "components").split([';', '\n']);
            let labels =
                labels.flat_map(|label| label.splitn(if label.contains("::") { 1 } else { usize::MAX }, ','));
            for label in labels.map(str::trim).filter(|label| !label.is_empty()) {
                let by_id = || Vec::from_iter(analysis.resolve(&label.into()));
                let meant = namesakes.get(&label.to_lowercase()).cloned().unwrap_or_else(by_id);
                let stayed = meant.iter().find(|&&one| before.contains(digest(&analysis[one].id).as_str()));
                match (stayed, &meant[..]) {
                    (Some(&component), _) => drop(listed.insert(component)),
                    (None, []) => self
                        .warn(format!("\"{label}\" in \"{}\" is no component, and was left out", line.path)),
                    (None, &[component]) => {
                        if let Some(other) =
                            moves.insert(component, &line.path).filter(|other| **other != line.path)
                        {
                            let cause = format!("{label} was added both here and to \"{other}\"");
                            return Err(sheet.error(line.row, cause, "Keep it in one row.").into());
                        }
                    }
                    (None, [first, ..]) => {
                        let fix = format!("Write its id, such as {}.", analysis[*first].id);
                        return Err(sheet
                            .error(line.row, format!("several components are called {label}"), &fix)
                            .into());
                    }
                }
            }
        }
        for component in analysis.indices().filter(|_| sheet.has("components")) {
            let former = former_homes.get(digest(&analysis[component].id).as_str());
            if let Some(&to) = moves.get(&component) {
                let entry = self.placement.occurrence(analysis, component);
                let place = |entry: Occurrence, origin, to: &ModulePath| TreeEdit::Place {
                    entries: vec![(entry, origin)],
                    to: to.clone(),
                };
                let moved_since = former.filter(|former| ***former != entry.module);
                self.found.as_exported.extend(moved_since.map(|former| place(entry.clone(), None, former)));
                self.found.as_returned.push(place(entry, Some(Origin::ByHand), to));
            } else if let Some(former) = former.filter(|_| !listed.contains(&component)) {
                let name = &analysis[component].declared.name;
                self.warn(format!("{name} was taken out of \"{former}\" and put nowhere, so it stays"));
            }
        }
        Ok(())
    }

    fn read_purpose_and_sign_off(&mut self, line: &Line) {
        let (module, exported) = (&line.path, &line.exported);
        let changed = |column, before: &str| {
            let cell = self.sheet.cell(line.row, column).replace("\r\n", "\n");
            (self.sheet.has(column) && cell != before.trim()).then_some(cell)
        };
        let (purpose, signer) =
            (changed("purpose", &exported.purpose), changed("accepted_by", &exported.accepted_by));
        let exists = self.placement.get(module).is_some();
        if let Some(note) = purpose {
            let before = if exported.is_note { exported.purpose.clone() } else { String::new() };
            self.found
                .as_exported
                .extend(exists.then(|| TreeEdit::Note { module: module.clone(), note: before }));
            self.found.as_returned.push(TreeEdit::Note { module: module.clone(), note });
        }
        let Some(by) = signer else { return };
        let own = self.placement.get(module).into_iter().flat_map(|placed| &placed.own);
        let now: FxHashSet<_> = own.map(|&own| digest(&self.analysis[own].id)).collect();
        if !by.is_empty() && now != exported.components.split_whitespace().map(str::to_owned).collect() {
            self.warn(format!(
                "the code of \"{module}\" has changed since {by} saw it, so it is not accepted"
            ));
            return;
        }
        let dated = |now: SignOff| {
            if line.signed_at.is_empty() { now } else { SignOff { at: line.signed_at.clone(), ..now } }
        };
        let sign_off = (!by.is_empty()).then(|| dated(SignOff::now(&by)));
        self.found.as_returned.push(TreeEdit::Accept { module: module.clone(), sign_off });
    }

    fn read_name(&mut self, line: &Line) {
        let before = ModulePath::parse(&line.exported.module);
        let after = ModulePath::parse(self.sheet.cell(line.row, "module"));
        if after.depth() != before.depth() {
            self.warn(format!("\"{before}\" stays as it is, since a sheet cannot nest a module or lift it"));
        } else if after.name() != before.name().trim() {
            let rename =
                |to: &ModulePath| TreeEdit::Rename { module: line.path.clone(), name: to.name().to_owned() };
            self.found.as_exported.push(rename(&before));
            self.found.as_returned.push(rename(&after));
        }
    }

    fn warn(&mut self, warning: String) {
        self.found.warnings.push(warning);
    }
}
