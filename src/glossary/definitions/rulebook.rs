//! The rules and categories in force: those of the files, narrowed by the projection.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;

use super::rule_files::{CategoryTable, RuleFiles};
use super::{Rule, RuleSet};
use crate::base::files::{Boundary, FileError, UserFolder};
use crate::projection::{DefinitionOptions, Language};

#[derive(Debug)]
pub struct Rulebook {
    pub options: DefinitionOptions,
    /// In the order of the prompt, and none of them empty.
    pub sets: Vec<RuleSet>,
    pub categories: Vec<SemanticCategory>,
    pub warnings: Vec<String>,
}

/// A kind of thing that a term can be, with the sentence pattern of its definitions.
#[derive(Clone, Debug, Serialize)]
pub struct SemanticCategory {
    pub name: String,
    pub pattern: String,
    /// In lower case, in every language.
    #[serde(skip)]
    words: Vec<String>,
}

impl SemanticCategory {
    /// One that no file describes.
    pub fn bare(name: &str) -> Self {
        Self { name: name.to_owned(), pattern: String::new(), words: Vec::new() }
    }
}

impl Rulebook {
    /// The built-in rules, with the user's, the repository's and those in `extra` laid over them.
    pub fn find(options: &DefinitionOptions, root: &Path, extra: Option<&Path>) -> Result<Self, FileError> {
        let homes = UserFolder::Config.path().into_iter().chain([root.join(".codebrief")]);
        let usual = homes.map(|home| home.join("projections").join("rules")).filter(|folder| folder.is_dir());
        Self::read(options, &usual.chain(extra.map(Path::to_owned)).collect::<Vec<_>>(), root)
    }

    pub(super) fn read(
        options: &DefinitionOptions,
        folders: &[PathBuf],
        root: &Path,
    ) -> Result<Self, FileError> {
        let RuleFiles { sets, mut rules, categories } =
            RuleFiles::read(options.language, folders, &Boundary::around(root))?;
        let mut warnings: Vec<String> = options
            .extra
            .keys()
            .map(|key| format!("the projection's definitions have no setting \"{key}\""))
            .collect();
        for id in &options.rules_off {
            match rules.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(id)) {
                Some((_, rule)) => rule.off = true,
                None => warnings.push(format!("rules_off names \"{id}\", which is no rule")),
            }
        }
        let mut sets = fill(sets, rules);
        for name in options.rule_sets.iter().filter(|name| !sets.iter().any(|set| is_named(set, name))) {
            let known = sets.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            warnings.push(format!("rule_sets names \"{name}\", which is not one of {known}"));
        }
        if !options.rule_sets.is_empty() {
            sets.retain(|key, set| options.rule_sets.iter().any(|name| is_named((key, set), name)));
        }
        let mut sets: Vec<RuleSet> = sets.into_values().filter(|set| !set.rules.is_empty()).collect();
        sets.sort_by_key(|set| Reverse(set.priority));
        let categories = categories
            .into_iter()
            .filter_map(|(key, table)| category(key, table, options.language))
            .collect();
        Ok(Self { options: options.clone(), sets, categories, warnings })
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.sets.iter().flat_map(|set| &set.rules)
    }

    /// The choices for an entry's `semantic_category`.
    pub fn category_names(&self) -> Vec<&str> {
        self.categories.iter().map(|category| category.name.as_str()).collect()
    }

    /// The category that a semantic or ontological word stands for.
    pub fn category(&self, word: &str) -> Option<&SemanticCategory> {
        let word = word.trim().to_lowercase();
        self.categories.iter().find(|category| category.words.contains(&word))
    }
}

/// Gives each rule to the set with the longest prefix of its key, or to a new set, so none is lost.
fn fill(mut sets: IndexMap<String, RuleSet>, mut rules: IndexMap<String, Rule>) -> IndexMap<String, RuleSet> {
    rules.sort_keys();
    for (id, mut rule) in rules.into_iter().filter(|(_, rule)| !rule.off) {
        let fitting =
            sets.iter().filter(|(_, set)| !set.rule_prefix.is_empty() && id.starts_with(&set.rule_prefix));
        let key = match fitting.max_by_key(|(_, set)| prefix(set).len()) {
            Some((key, _)) => key.clone(),
            None => id.split('-').next().unwrap_or(&id).to_owned(),
        };
        if rule.name.is_empty() {
            rule.name.clone_from(&id);
        }
        sets.entry(key).or_default().rules.push(Rule { id, ..rule });
    }
    for (key, set) in &mut sets {
        let names = [set.section_header.trim_start_matches(['#', ' ']), &set.module_name, key];
        let header = names.iter().find(|name| !name.is_empty()).map(ToString::to_string);
        set.section_header = header.unwrap_or_default();
    }
    sets
}

fn prefix(set: &RuleSet) -> &str {
    set.rule_prefix.trim_end_matches('-')
}

fn is_named((key, set): (&String, &RuleSet), name: &str) -> bool {
    [key, &set.module_id, prefix(set)]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name.trim_end_matches('-')))
}

fn category(key: String, table: CategoryTable, language: Language) -> Option<SemanticCategory> {
    let wording = table.wordings.get(language.code()).or(table.wordings.values().next())?.clone();
    let names = table.wordings.into_values().map(|wording| wording.name);
    let words = names.chain(table.words).chain([key]).map(|word| word.to_lowercase()).collect();
    Some(SemanticCategory { name: wording.name, pattern: wording.pattern, words })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_in(language: Language) -> Rulebook {
        Rulebook::read(&DefinitionOptions { language, ..DefinitionOptions::default() }, &[], Path::new("."))
            .unwrap()
    }

    #[test]
    fn both_languages_have_the_same_complete_rules() {
        let (english, dutch) = (built_in(Language::English), built_in(Language::Dutch));
        let sizes: Vec<_> = english.sets.iter().map(|set| (prefix(set), set.rules.len())).collect();
        assert_eq!(
            sizes,
            [("ESS", 5), ("ARAI", 9), ("CON", 2), ("STR", 9), ("INT", 9), ("SAM", 8), ("VER", 3)]
        );
        let outline = |rule: &Rule| (rule.id.clone(), rule.priority, rule.check, rule.is_checked());
        assert!(english.rules().map(outline).eq(dutch.rules().map(outline)));
        for rule in english.rules().chain(dutch.rules()) {
            let texts = [&rule.name, &rule.explanation, &rule.test_question, &rule.good[0], &rule.bad[0]];
            assert!(texts.iter().all(|text| text.len() > rule.id.len()), "{}", rule.id);
        }
    }

    #[test]
    fn ontological_words_of_either_language_map_onto_categories() {
        let book = built_in(Language::Dutch);
        let names = ["activity", "Proces", "exemplaar", "kind", "uitkomst", "STATE"]
            .map(|word| book.category(word).unwrap().name.as_str());
        assert_eq!(names, ["Proces", "Proces", "Object", "Object", "Maatregel", "Toestand"]);
        assert_eq!(book.categories.len(), 10);
    }

    #[test]
    fn a_team_changes_one_field_and_keeps_the_rest() {
        let folder = crate::fixtures::folder(&[
            ("ours.toml", "[ARAI-09]\npriority = 'high'\n[INT-06]\noff = true"),
            ("en/rule_modules.toml", "[modules.form]\npriority = 99"),
        ]);
        let book = Rulebook::read(&DefinitionOptions::default(), &[folder.path().to_owned()], folder.path())
            .unwrap();
        let changed = book.rules().find(|rule| rule.id == "ARAI-09").unwrap();
        assert_eq!((changed.priority.as_str(), changed.is_checked()), ("high", true));
        assert_eq!((book.rules().count(), book.sets[0].section_header.as_str()), (44, "Form (VER)"));
    }
}
