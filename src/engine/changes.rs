//! What changed between two versions of the code, by the modules and in the words of one session.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use tempfile::TempDir;

use super::answers::business_names;
use super::location::Location;
use super::open::read_source;
use super::{OpenOptions, Workspace};
use crate::answers::changes::{self, Change, ChangedComponent, Topic};
use crate::answers::unfollowed_languages;
use crate::base::progress::Progress;
use crate::base::revision;
use crate::base::text::counted;
use crate::facts::Analysis;
use crate::grouping::Placement;
use crate::session::store;

/// Stands for the module of code that has none, and no ties to any.
const NO_MODULE: &str = "(in no module)";

#[derive(Debug, Serialize)]
pub struct Changes {
    /// In the order of the tree.
    pub modules: Vec<ModuleChanges>,
    /// The files that are not read as code and that differ.
    pub other_files: Vec<String>,
    /// What the comparison could not cover.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct ModuleChanges {
    pub name: String,
    pub components: Vec<ChangedComponent>,
    pub rules: Vec<Change>,
    pub routes: Vec<Change>,
    pub fields: Vec<Change>,
    pub tables: Vec<Change>,
    pub other: Vec<Change>,
}

struct Side {
    location: Location,
    /// Holds the files of a git revision for as long as they are read.
    checkout: Option<TempDir>,
}

/// `old` and `new` are folders, sessions, or revisions of the git repository that holds `options.path`.
pub fn changes_between(old: &str, new: &str, options: &OpenOptions, progress: &Progress) -> Result<Changes> {
    let plain = OpenOptions { session: None, ..options.clone() };
    let (old, new) = (Side::find(old, &plain)?, Side::find(new, &plain)?);
    let is_revision = old.checkout.is_some() || new.checkout.is_some();
    let here = is_revision.then(|| Location::of(&plain)).transpose()?;
    // The reviews in the working folder are the latest.
    let places: Vec<_> = here.iter().chain([&new.location, &old.location]).collect();
    let saved: Vec<_> = places.iter().map(|place| &place.folder).filter(|it| store::exists(it)).collect();
    let session = match &options.session {
        Some(name) => {
            let named: Vec<_> =
                places.iter().map(|place| Location::named(&place.root, name)).collect::<Result<_>>()?;
            Some(named.iter().find(|it| store::exists(&it.folder)).unwrap_or(&named[0]).folder.clone())
        }
        None => saved.first().map(|folder| PathBuf::clone(folder)),
    };
    let mut mask = options.mask.clone();
    for folder in saved.iter().filter(|_| !options.fresh) {
        mask.extend(store::settings_of(folder)?.mask);
    }
    let options_for = |side: &Side| OpenOptions {
        path: side.location.root.clone(),
        path_is_default: false,
        session: session.as_ref().map(|folder| folder.to_string_lossy().into_owned()),
        mask: mask.clone(),
        no_cache: options.no_cache || side.checkout.is_some(),
        ..options.clone()
    };
    let mut workspace = Workspace::open(&options_for(&new), progress)?;
    if !workspace.drift().new.is_empty() {
        workspace.place_new()?;
    }
    let before =
        read_source(&old.location.root, &workspace.session().settings, &options_for(&old), progress)?;
    let mut changes = workspace.changes_since(&before);
    if old.location.root == new.location.root {
        changes
            .notes
            .push("Both sides are the same code. `codebrief diff` compares two sessions of it".to_owned());
    }
    Ok(changes)
}

impl Side {
    fn find(name: &str, options: &OpenOptions) -> Result<Self> {
        let at = |path: &Path| {
            Location::of(&OpenOptions { path: path.to_owned(), path_is_default: false, ..options.clone() })
        };
        if Path::new(name).exists() {
            return Ok(Self { location: at(Path::new(name))?, checkout: None });
        }
        let (root, checkout) = (Location::of(options)?.root, TempDir::new()?);
        let copy = checkout.path().join(root.file_name().unwrap_or("source".as_ref()));
        revision::copy(&root, name, &copy).with_context(|| {
            format!(
                "\"{name}\" is no folder, and no git revision of {}; --in names the source folder",
                root.display()
            )
        })?;
        Ok(Self { location: at(&copy)?, checkout: Some(checkout) })
    }
}

impl Workspace {
    fn changes_since(&self, old: &Analysis) -> Changes {
        let (new, placement) = (&**self.analysis(), self.prompts().placement());
        let mut components = changes::changes(old, new, &business_names(self));
        let scope = &self.session().out_of_scope;
        let withheld: Vec<_> = scope.keys().map(|id| (old.resolve(id), new.resolve(id))).collect();
        let is_withheld = |it: &mut ChangedComponent| {
            withheld
                .iter()
                .any(|&(old, new)| old.is_some() && old == it.old || new.is_some() && new == it.new)
        };
        let mut notes = Vec::new();
        match components.extract_if(.., is_withheld).count() {
            0 => {}
            count => notes.push(format!("{} out of scope changed too", counted(count, "component"))),
        }
        let unfollowed = unfollowed_languages(new, components.iter().filter_map(|it| it.new));
        notes.extend(unfollowed.map(|note| note + ", so their rules are among the other changes"));

        let mut modules = BTreeMap::<usize, ModuleChanges>::new();
        for mut component in components {
            let home = home(old, new, placement, &component);
            let module = modules.entry(home.unwrap_or(usize::MAX)).or_default();
            module.name = home.map_or(NO_MODULE.to_owned(), |home| placement.modules[home].path.to_string());
            for change in std::mem::take(&mut component.changes) {
                let list = match change.topic {
                    Topic::Rule => &mut module.rules,
                    Topic::Route => &mut module.routes,
                    Topic::Field => &mut module.fields,
                    Topic::Table => &mut module.tables,
                    Topic::Other => &mut module.other,
                };
                list.push(change);
            }
            module.components.push(component);
        }
        let mut other_files: Vec<_> = old.other_files.iter().chain(&new.other_files).cloned().collect();
        other_files.sort_unstable();
        other_files.dedup();
        let is_in = |side: &Analysis, path: &String| side.other_files.binary_search(path).is_ok();
        other_files.retain(|it| {
            is_in(old, it) != is_in(new, it) || old.unmasked_other(it) != new.unmasked_other(it)
        });
        Changes { modules: modules.into_values().collect(), other_files, notes, warnings: self.warnings() }
    }
}

/// Code that is gone belongs to the module that still lists it, or else to that of code it was tied to.
fn home(
    old: &Analysis,
    new: &Analysis,
    placement: &Placement,
    component: &ChangedComponent,
) -> Option<usize> {
    if let Some(home) = component.new.and_then(|index| placement.home_position(index)) {
        return Some(home);
    }
    let gone = &old[component.old?];
    let listing =
        placement.modules.iter().rposition(|module| module.entries.iter().any(|(id, _)| *id == gone.id));
    let tied = old.components_in(gone.file).chain(gone.used_by.iter().copied());
    let mut tied = tied.chain(gone.depends_on.iter().map(|tie| tie.target));
    listing.or_else(|| tied.find_map(|other| placement.home_position(new.resolve(&old[other].id)?)))
}
