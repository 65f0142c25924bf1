//! A session as files for CodeWiki: the fork that has projections (CodeWiki 1), and the original.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Workspace;
use crate::base::files::{FileError, OutputFolder, pretty_json};
use crate::base::text::counted;
use crate::facts::{Analysis, ComponentId};
use crate::glossary::{Entry, Format, Glossary};
use crate::grouping::{Module, ModuleTree};
use crate::session::store;

/// The original CodeWiki takes its modules from this file, in its output folder, if it finds one there.
const FIRST_TREE: &str = "first_module_tree.json";

#[derive(Default)]
pub struct Exported {
    /// The files that were not ours to overwrite.
    pub refusals: Vec<FileError>,
    /// What had to change on the way.
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    /// What to do with the files.
    pub advice: String,
}

impl Workspace {
    /// Writes the tree, the glossary and a projection that holds the tree as its `saved_grouping`.
    pub(super) fn export_to_codewiki(&self, folder: &Path, force: bool) -> Result<Exported> {
        let mut conversion = Conversion::new(self);
        let mut tree = ModuleTree::from(conversion.modules(&self.session().tree.modules, ""));
        tree = tree.dotted(self.analysis());
        let glossary = dotted_glossary(self.prompts().outgoing_glossary(), self.analysis());
        let refusals = OutputFolder::open_for(&self.analysis().root, folder, force)?.write_all(&[
            (store::TREE, tree.to_json()),
            (FIRST_TREE, tree.to_json()),
            (store::GLOSSARY, glossary.write(Format::Json)),
            (store::PROJECTION, pretty_json(&self.codewiki_projection(&tree)?)),
        ])?;
        let folder = std::path::absolute(folder)?;
        let files =
            [store::PROJECTION, store::TREE, store::GLOSSARY, FIRST_TREE].map(|name| folder.join(name));
        let [projection, _, glossary, _] = &files;
        let advice = format!(
            "With the fork that has projections, run in the source folder: \
             codewiki generate --projection {projection:?} --load-glossary {glossary:?}\n\
             With the original CodeWiki, copy {FIRST_TREE} into its output folder, then run: codewiki generate"
        );
        Ok(Exported { refusals, warnings: conversion.warnings(), files: files.into(), advice })
    }

    /// CodeWiki loads a grouping only beside a projection, so a session with none gets a bare one.
    fn codewiki_projection(&self, tree: &ModuleTree) -> Result<Map<String, Value>> {
        let mut keys = match &self.session().projection {
            Some(projection) => serde_json::from_str(&projection.to_json())?,
            None => Map::from_iter([("name".to_owned(), json!(self.session_name()))]),
        };
        keys.shift_remove("glossary_path");
        keys.extend(self.session().max_depth().map(|depth| ("max_depth_override".to_owned(), json!(depth))));
        keys.insert("saved_grouping".to_owned(), json!(tree));
        Ok(keys)
    }
}

fn dotted_glossary(glossary: &Glossary, analysis: &Analysis) -> Glossary {
    let dotted = |id: &ComponentId| {
        if id.as_str().contains("::") {
            Some(analysis.dotted_id(analysis.resolve(id)?))
        } else {
            Some(id.clone())
        }
    };
    let mut converted = glossary.clone();
    for entry in glossary.entries() {
        let ids: BTreeSet<_> = entry.component_ids.iter().filter_map(dotted).collect();
        converted.put(Entry { component_ids: ids.into_iter().collect(), ..Entry::clone(entry) });
    }
    converted
}

struct Conversion<'a> {
    workspace: &'a Workspace,
    out_of_scope: HashSet<&'a ComponentId>,
    /// The names of the pages so far.
    pages: HashSet<String>,
    renamed: Vec<String>,
    missing: BTreeSet<ComponentId>,
}

impl<'a> Conversion<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        let analysis = workspace.analysis();
        let canonical = |id| analysis.resolve(id).map_or(id, |index| &analysis[index].id);
        Self {
            workspace,
            out_of_scope: workspace.session().out_of_scope.keys().map(canonical).collect(),
            pages: HashSet::from(["overview".to_owned(), String::new()]),
            renamed: Vec::new(),
            missing: BTreeSet::new(),
        }
    }

    fn modules(&mut self, modules: &[Arc<Module>], parent: &str) -> Vec<Arc<Module>> {
        // Siblings choose their names before their children do.
        let names: Vec<_> = modules.iter().map(|module| self.unique_name(&module.name, parent)).collect();
        let convert = |(module, name): (&Arc<Module>, String)| {
            Arc::new(Module {
                components: module.components.iter().filter(|id| self.keeps(id)).cloned().collect(),
                children: self.modules(&module.children, &module.name),
                name,
                // Writes both `components` and `children`, without which CodeWiki fails.
                layout: Default::default(),
                ..Module::clone(module)
            })
        };
        modules.iter().zip(names).map(convert).collect()
    }

    /// A dotted id that we cannot resolve stays, since it may be one that only CodeWiki knows.
    fn keeps(&mut self, id: &ComponentId) -> bool {
        let analysis = self.workspace.analysis();
        match analysis.resolve(id) {
            Some(index) => !self.out_of_scope.contains(&analysis[index].id),
            None if id.as_str().contains("::") => {
                self.missing.insert(id.clone());
                false
            }
            None => !self.out_of_scope.contains(id),
        }
    }

    /// CodeWiki skips a module whose page exists already.
    fn unique_name(&mut self, name: &str, parent: &str) -> String {
        let qualified = format!("{parent} {name}").trim().to_owned();
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut candidates = [name.to_owned(), qualified].into_iter().chain(numbered);
        let unique = candidates.find(|candidate| self.pages.insert(page_name(candidate))).unwrap_or_default();
        if unique != name {
            self.renamed
                .push(format!("module \"{name}\" is exported as \"{unique}\", to get a page of its own"));
        }
        unique
    }

    fn warnings(self) -> Vec<String> {
        let left_out = (!self.missing.is_empty())
            .then(|| format!("{} left out", counted(self.missing.len(), "missing component")));
        left_out.into_iter().chain(self.renamed).collect()
    }
}

/// CodeWiki names a page by the ASCII letters and digits of its module's name.
fn page_name(module: &str) -> String {
    let lower = module.to_lowercase();
    lower
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}
