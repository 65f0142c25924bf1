//! How two states of a session differ, in a person's terms.

use std::fmt;

use super::Session;
use super::merge::PARTS;
use super::outline::Outline;
use crate::base::text::counted;
use crate::facts::ComponentId;
use crate::grouping::{ModulePath, ModuleTree};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub modules_added: Vec<ModulePath>,
    pub modules_removed: Vec<ModulePath>,
    /// Renamed, nested or lifted: the old path and the new.
    pub modules_renamed: Vec<(ModulePath, ModulePath)>,
    /// Those whose note or sign-off changed.
    pub modules_reviewed: Vec<ModulePath>,
    pub components_moved: Vec<ComponentId>,
    /// Those that entered the tree.
    pub components_placed: Vec<ComponentId>,
    /// Those that left the tree.
    pub components_removed: Vec<ComponentId>,
    pub terms_changed: Vec<String>,
    pub terms_removed: Vec<String>,
    /// The keys of `session.toml` that changed, and `templates` and `threads`.
    pub settings: Vec<String>,
    pub clashes_found: Vec<String>,
    pub clashes_settled: Vec<String>,
}

impl Summary {
    pub fn between(old: &Session, new: &Session) -> Self {
        let terms = old.glossary.differences(&new.glossary).into_iter();
        let (terms_changed, terms_removed) = terms.partition(|identifier| new.glossary.contains(identifier));
        let mut summary =
            Self { terms_changed, terms_removed, settings: changed_settings(old, new), ..Self::default() };
        let only_in = |session: &Session, other| -> Vec<String> {
            let clashes = session.describe(&session.clashes_since(other));
            clashes.into_iter().map(|clash| clash.subject.replacen("The ", "the ", 1)).collect()
        };
        (summary.clashes_found, summary.clashes_settled) = (only_in(new, old), only_in(old, new));
        if old.tree != new.tree {
            summary.compare_trees(&old.tree, &new.tree);
        }
        summary
    }

    fn compare_trees(&mut self, old: &ModuleTree, new: &ModuleTree) {
        let (old, new) = (Outline::of(old, old), Outline::of(new, old));
        for (key, node) in &new.nodes {
            let Some(before) = old.nodes.get(key) else {
                self.modules_added.push(node.path.clone());
                continue;
            };
            if before.module.name != node.module.name || before.parent != node.parent {
                self.modules_renamed.push((before.path.clone(), node.path.clone()));
            }
            if before.module.note != node.module.note || before.module.accepted != node.module.accepted {
                self.modules_reviewed.push(node.path.clone());
            }
        }
        let removed = old.nodes.iter().filter(|(key, _)| !new.nodes.contains_key(*key));
        self.modules_removed = removed.map(|(_, node)| node.path.clone()).collect();
        let ids = new.homes.keys().chain(old.homes.keys().filter(|id| !new.homes.contains_key(*id)));
        for id in ids.filter(|id| old.homes_of(id) != new.homes_of(id)) {
            match (old.homes_of(id), new.homes_of(id)) {
                ([], _) => self.components_placed.push(id.clone()),
                (_, []) => self.components_removed.push(id.clone()),
                _ => self.components_moved.push(id.clone()),
            }
        }
    }

    /// One line for each kind of difference, with the first few names: "2 terms changed: a, b".
    pub fn lines(&self) -> Vec<String> {
        let rename = |(old, new): &(ModulePath, ModulePath)| match old.parent() == new.parent() {
            true => format!("{} → {}", old.name(), new.name()),
            false => format!("{old} → {new}"),
        };
        let renames: Vec<_> = self.modules_renamed.iter().map(rename).collect();
        let lines = [
            line("module", "added", &self.modules_added),
            line("module", "removed", &self.modules_removed),
            line("module", "renamed", &renames),
            line("module", "noted or accepted", &self.modules_reviewed),
            line("component", "moved", &short_names(&self.components_moved)),
            line("component", "placed", &short_names(&self.components_placed)),
            line("component", "taken out", &short_names(&self.components_removed)),
            line("term", "changed", &self.terms_changed),
            line("term", "removed", &self.terms_removed),
            line("setting", "changed", &self.settings),
            line("clash", "found", &self.clashes_found),
            line("clash", "settled", &self.clashes_settled),
        ];
        lines.into_iter().flatten().collect()
    }
}

fn short_names(ids: &[ComponentId]) -> Vec<&str> {
    ids.iter().filter_map(|id| id.as_str().rsplit("::").next()).collect()
}

fn line(noun: &str, verb: &str, names: &[impl fmt::Display]) -> Option<String> {
    const NAMED: usize = 3;
    let named: Vec<_> = names.iter().take(NAMED).map(ToString::to_string).collect();
    let more = if names.len() > NAMED { " and others" } else { "" };
    (!names.is_empty()).then(|| format!("{} {verb}: {}{more}", counted(names.len(), noun), named.join(", ")))
}

fn changed_settings(old: &Session, new: &Session) -> Vec<String> {
    let [before, after] = [old, new].map(|session| serde_json::json!(session.settings));
    let keys =
        after.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), before[key] != *value));
    let parts = [("projection", old.projection != new.projection)];
    let others = PARTS.iter().filter(|part| part.name != "settings");
    let parts = parts.into_iter().chain(others.map(|part| (part.name, !(part.is_same)(old, new))));
    keys.chain(parts).filter(|(_, changed)| *changed).map(|(key, _)| key.to_owned()).collect()
}
