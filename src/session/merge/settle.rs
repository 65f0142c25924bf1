//! The clashes of a session: showing both sides, and settling them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};

use super::parts::{PARTS, Part};
use super::terms::{Review, Term};
use super::tree::{KeptModule, home_value};
use crate::base::sign_off::SignOff;
use crate::glossary::Status;
use crate::grouping::{ModuleId, ModulePath, Occurrence, TreeEdit};
use crate::projection::Projection;
use crate::session::Session;
use crate::session::clash::{Clash, ShownClash, Side, Subject};
use crate::session::outline::Outline;
use crate::session::term_state::TermState;

const ONLY_OURS: &str = "so only our side can be kept";

impl Session {
    pub(super) fn add_clashes(&mut self, clashes: Vec<Clash>) {
        let mut seen = FxHashSet::default();
        let all = self.clashes.iter().cloned().chain(clashes);
        self.clashes = Arc::new(
            all.filter(|clash| seen.insert((clash.subject.clone(), clash.theirs.clone()))).collect(),
        );
        self.drop_moot_clashes();
    }

    /// Forgets the clashes in which our side has come to say what theirs does.
    pub fn drop_moot_clashes(&mut self) {
        if !self.clashes.is_empty() {
            let outline = self.outline();
            let open =
                self.clashes.iter().filter(|clash| self.held(&outline, &clash.subject) != clash.theirs);
            self.clashes = Arc::new(open.cloned().collect());
        }
    }

    /// The clashes that this session has and `earlier` does not.
    pub fn clashes_since(&self, earlier: &Self) -> Vec<Clash> {
        let known: FxHashSet<_> =
            earlier.clashes.iter().map(|clash| (&clash.subject, &clash.theirs)).collect();
        self.clashes
            .iter()
            .filter(|clash| !known.contains(&(&clash.subject, &clash.theirs)))
            .cloned()
            .collect()
    }

    pub fn describe(&self, clashes: &[Clash]) -> Vec<ShownClash> {
        if clashes.is_empty() {
            return Vec::new();
        }
        let outline = self.outline();
        let describe = |clash: &Clash| ShownClash {
            subject: title(&clash.subject, &outline),
            ours: shown(&clash.subject, &self.held(&outline, &clash.subject), &outline),
            theirs: shown(&clash.subject, &clash.theirs, &outline),
            from: clash.from.clone(),
        };
        clashes.iter().map(describe).collect()
    }

    /// Takes one side of a clash, and forgets the clash. `sign_off` is for a term that this changes.
    pub fn settle(&mut self, clash: &Clash, side: Side, sign_off: &SignOff) -> Result<()> {
        if side == Side::Theirs {
            self.put(&clash.subject, clash.theirs.clone(), sign_off)?;
        }
        Arc::make_mut(&mut self.clashes).retain(|other| other != clash);
        Ok(())
    }

    fn outline(&self) -> Outline {
        Outline::of(&self.tree, &self.tree)
    }

    /// Our side as it is now.
    fn held(&self, outline: &Outline, subject: &Subject) -> Value {
        let node = |id: &str| outline.nodes.get(&ModuleId::from(id));
        let at = |value: Value, keys: &[String]| keys.iter().fold(&value, |value, key| &value[key]).clone();
        match subject {
            Subject::TermField { term, keys } => {
                at(json!(Term::of(&TermState::of(&self.glossary, term)).map(|term| term.content)), keys)
            }
            Subject::Rejection { term } => self.glossary.is_rejected(term).into(),
            Subject::ModuleName { module } => json!(node(module).map(|node| &node.module.name)),
            Subject::ModuleParent { module } => {
                json!(node(module).map(|node| node.parent.as_ref().map_or("", ModuleId::as_str)))
            }
            Subject::ModuleField { module, keys } => {
                at(json!(node(module).map(|node| node.module.details())), keys)
            }
            Subject::ModuleRemoval { module } => json!(node(module).map(KeptModule::of)),
            Subject::Home { component } => home_value(self, outline, component),
            Subject::Projection => projection_value(&self.projection),
            Subject::Part { part: name, keys } => {
                at(part(name).map_or(Value::Null, |part| (part.get)(self)), keys)
            }
        }
    }

    fn put(&mut self, subject: &Subject, value: Value, sign_off: &SignOff) -> Result<()> {
        let path = |session: &Self, id: &str| match session.outline().nodes.get(&ModuleId::from(id)) {
            _ if id.is_empty() => Ok(ModulePath::root()),
            node => node
                .map(|node| node.path.clone())
                .with_context(|| format!("the module \"{id}\" is gone, {ONLY_OURS}")),
        };
        let text = value.as_str().unwrap_or_default().to_owned();
        match subject {
            Subject::TermField { term: identifier, keys } => {
                let term = Term::of(&TermState::of(&self.glossary, identifier));
                let term = term.with_context(|| format!("the term {identifier} is gone, {ONLY_OURS}"))?;
                let content = serde_json::from_value(with(term.content.into(), keys, value))?;
                let review =
                    Review { status: Status::Edited, sign_off: Some(sign_off.clone()), ..term.review };
                Term { entry: term.entry, content, review }
                    .into_state()?
                    .put_in(&mut self.glossary, identifier);
            }
            Subject::Rejection { term } if value == true => self.glossary.reject(term, sign_off),
            Subject::Rejection { term } => self.glossary.accept(term, sign_off),
            Subject::ModuleName { module } => {
                self.tree.apply(TreeEdit::Rename { module: path(self, module)?, name: text })?;
            }
            Subject::ModuleParent { module } => {
                self.tree
                    .apply(TreeEdit::Reparent { module: path(self, module)?, parent: path(self, &text)? })?;
            }
            Subject::ModuleField { module, keys } => {
                let place = path(self, module)?;
                let module = self.tree.module_mut(&place)?;
                *module = module.with_details(serde_json::from_value(with(
                    module.details().into(),
                    keys,
                    value,
                ))?)?;
            }
            Subject::ModuleRemoval { module } if value.is_null() => {
                self.tree.apply(TreeEdit::Dissolve { module: path(self, module)? })?;
            }
            Subject::ModuleRemoval { module: id } => {
                let kept = KeptModule::deserialize(value)?;
                let place = match path(self, id) {
                    Ok(place) => place,
                    Err(_) => {
                        let parent = path(self, &kept.parent).unwrap_or_default();
                        let entries = self.entries_of(&kept.components);
                        self.edit_tree(TreeEdit::New { parent, name: kept.name, entries })?
                    }
                };
                let module = self.tree.module_mut(&place)?;
                *module = module.with_details(kept.details)?;
                module.stored_id = Some(id.as_str().into());
                self.tree.drop_needless_ids();
            }
            Subject::Home { component } => {
                let entries = self.entries_of(std::slice::from_ref(component));
                if value.is_string() {
                    return self.set_out_of_scope(&entries, &text);
                }
                let to = path(self, value[0].as_str().unwrap_or_default())?;
                self.edit_tree(TreeEdit::Move { entries, to })?;
            }
            Subject::Projection => {
                let projection = match &value {
                    Value::Null => None,
                    Value::String(name) => Projection::built_in(name),
                    document => Some(Projection::parse(Path::new("projection.json"), &document.to_string())?),
                };
                self.projection = projection.map(Arc::new);
            }
            Subject::Part { part: name, keys } => {
                let part = part(name).with_context(|| format!("a session has no \"{name}\", {ONLY_OURS}"))?;
                (part.set)(self, with((part.get)(self), keys, value))?;
            }
        }
        Ok(())
    }

    /// Where each of these is listed, or the root for one that is not.
    fn entries_of(&self, ids: &[crate::facts::ComponentId]) -> Vec<Occurrence> {
        let (mut entries, listed) = (self.tree.occurrences(ids), self.listed_ids());
        let unlisted = ids.iter().filter(|id| !listed.contains(*id));
        entries.extend(unlisted.map(|id| Occurrence { module: ModulePath::root(), id: id.clone() }));
        entries
    }
}

fn part(name: &str) -> Option<&'static Part> {
    PARTS.iter().find(|part| part.name == name)
}

/// A built-in projection's name, or all of any other.
pub fn projection_value(projection: &Option<Arc<Projection>>) -> Value {
    match projection {
        None => Value::Null,
        Some(projection) if projection.is_built_in() => projection.name.as_str().into(),
        Some(projection) => projection.document.clone().into(),
    }
}

/// `whole` with `value` under these keys. Null removes the last key.
fn with(whole: Value, keys: &[String], value: Value) -> Value {
    let Some((key, deeper)) = keys.split_first() else { return value };
    let mut object = if let Value::Object(object) = whole { object } else { serde_json::Map::new() };
    match with(object.get(key).cloned().unwrap_or_default(), deeper, value) {
        Value::Null => object.shift_remove(key),
        value => object.insert(key.clone(), value),
    };
    object.into()
}

fn module_name(id: &str, outline: &Outline) -> String {
    outline.nodes.get(&ModuleId::from(id)).map_or_else(|| id.to_owned(), |node| node.path.to_string())
}

fn title(subject: &Subject, outline: &Outline) -> String {
    let field = |keys: &[String]| keys.join(" ").replace('_', " ");
    let name = |id| module_name(id, outline);
    match subject {
        Subject::TermField { term, keys } => format!("The {} of {term}", field(keys)),
        Subject::Rejection { term } => format!("The term {term}"),
        Subject::ModuleName { module } => format!("The name of module {}", name(module)),
        Subject::ModuleParent { module } => format!("The parent of module {}", name(module)),
        Subject::ModuleField { module, keys } => format!("The {} of module {}", field(keys), name(module)),
        Subject::ModuleRemoval { module } => format!("The module {}", name(module)),
        Subject::Home { component } => format!("The module of {component}"),
        Subject::Projection => "The projection".to_owned(),
        Subject::Part { part: name, keys } => {
            format!("{} {}", part(name).map_or(name.as_str(), |part| part.title), keys.join("."))
        }
    }
}

fn shown(subject: &Subject, value: &Value, outline: &Outline) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match (subject, value) {
        (Subject::Rejection { .. }, _) => if *value == true { "rejected" } else { "kept" }.to_owned(),
        (Subject::ModuleRemoval { .. }, Value::Null) => "removed".to_owned(),
        (Subject::ModuleRemoval { .. }, _) => {
            let note = value["details"]["note"].as_str().map(|note| format!(", with the note: {note}"));
            format!("kept as {}{}", text(&value["name"]), note.unwrap_or_default())
        }
        (Subject::ModuleParent { .. }, Value::String(id)) if id.is_empty() => "(the top)".to_owned(),
        (Subject::ModuleParent { .. }, Value::String(id)) => module_name(id, outline),
        (Subject::Home { .. }, Value::String(reason)) => format!("out of scope: {reason}"),
        (Subject::Home { .. }, Value::Array(ids)) if !ids.is_empty() => {
            ids.iter().map(|id| module_name(&text(id), outline)).collect::<Vec<_>>().join(", ")
        }
        (Subject::Projection, Value::Object(_)) => format!("{} (its own copy)", text(&value["name"])),
        (_, Value::Array(items)) if !items.is_empty() => {
            items.iter().map(text).collect::<Vec<_>>().join(", ")
        }
        (_, Value::Null | Value::Array(_)) => "(none)".to_owned(),
        _ if *value == "" => "(empty)".to_owned(),
        _ => text(value),
    }
}
