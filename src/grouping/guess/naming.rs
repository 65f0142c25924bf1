//! Names for drafts: a folder's name where it has one, else the words that tell it from its siblings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Code;
use super::draft::{Draft, Label};
use super::folders::{Hierarchy, common_folder, product_prefixes};
use super::topic::{Heading, Phrase, Topic};
use super::vocabulary::{Vocabulary, Word};
use crate::base::text::words::{self, acronym, is_word, pieces, singular};
use crate::facts::{ComponentKind, paths};
use crate::glossary::Band;
use crate::grouping::word_lists::{DULL_FOLDERS, EMPTY_WORDS};
use crate::grouping::{Module, weights};

/// Words that stay in lower case inside a name.
const MINOR_WORDS: [&str; 9] = ["a", "and", "for", "in", "of", "on", "the", "to", "with"];

/// A reading that is longer than its identifier by more words than this describes it, and is no name.
const MOST_ADDED_WORDS: usize = 2;

/// One program can speak for a module of this many units.
const FEW_UNITS: usize = 5;

/// Folders are listed in a name of up to this many bytes.
const LONGEST_LIST: usize = 40;

pub struct Namer<'a, 'b> {
    code: &'b Code<'a>,
    vocabulary: Vocabulary<'a>,
    /// In lower case and in the singular. No name is given twice in one tree, since CodeWiki keeps only
    /// one of them, and a reader cannot tell "Delivery" from "Deliveries".
    taken: BTreeSet<String>,
}

impl<'a, 'b> Namer<'a, 'b> {
    pub fn new(code: &'b Code<'a>, vocabulary: Vocabulary<'a>) -> Self {
        Self { code, vocabulary, taken: BTreeSet::from(["overview".to_owned()]) }
    }

    /// The modules of these siblings, by name, with the code that stands apart last.
    pub fn modules(&mut self, drafts: &[Draft], parent: &str) -> Vec<Arc<Module>> {
        let names = self.name_level(drafts, parent);
        let mut named: Vec<_> = drafts.iter().zip(names).collect();
        named.sort_by_cached_key(|(draft, name)| (rank(&draft.part.label), name.to_lowercase()));
        named.into_iter().map(|(draft, name)| Arc::new(self.module(draft, name))).collect()
    }

    fn module(&mut self, draft: &Draft, name: String) -> Module {
        let analysis = self.code.analysis;
        let children = self.modules(&draft.children, &name);
        let ids = draft.components.iter().map(|&component| analysis[component].id.clone()).collect();
        let components = draft.part.members.iter().flat_map(|&member| &self.code.units[member].components);
        let folder = common_folder(components.map(|&component| analysis.file_of(component).path.as_str()));
        Module { folder: folder.to_owned(), ..Module::new(name, ids, children) }
    }

    fn name_level(&mut self, drafts: &[Draft], parent: &str) -> Vec<String> {
        let topics = Topic::of_siblings(self.code, &mut self.vocabulary, drafts, parent);
        let build_units = self.code.analysis.build_units.iter().map(|unit| paths::name(unit));
        let folders = drafts.iter().filter_map(|draft| match &draft.part.label {
            Label::Folder(name) => Some(name.as_str()),
            _ => None,
        });
        let mut prefixes = product_prefixes(build_units.filter(|name| !name.is_empty()).collect());
        prefixes.extend(product_prefixes(folders.collect()));
        let mut order: Vec<_> = (0..drafts.len()).collect();
        // Folders have the first claim to their names, then the larger topics.
        order.sort_by_key(|&at| {
            let part = &drafts[at].part;
            (matches!(part.label, Label::Topic | Label::Stretch), std::cmp::Reverse(part.members.len()))
        });
        let mut names = vec![String::new(); drafts.len()];
        for at in order {
            let choices = self.choices(&drafts[at], &topics[at], parent, &prefixes);
            let numbered = (2..).map(|number| format!("{} {number}", choices[0]));
            let mut all = choices.iter().cloned().chain(numbered);
            names[at] = all.find(|name| self.taken.insert(plain(name))).unwrap_or_default();
        }
        names
    }

    /// The names that would suit a draft, the best first. Never empty.
    fn choices(&self, draft: &Draft, topic: &Topic, parent: &str, prefixes: &[&str]) -> Vec<String> {
        let units = || draft.part.members.iter().map(|&member| &self.code.units[member]);
        let folder = |name: &String| self.folder_name(name, prefixes);
        let subject = if let Label::Subject(word) = draft.part.label { Some(word) } else { None };
        let headings = topic.headings(&self.vocabulary, subject.is_some()).into_iter();
        let inherited =
            topic.inherited().filter(|_| draft.part.within.is_none() && draft.part.label != Label::Stretch);
        let inherited = inherited.map(|word| self.word(word)).unwrap_or_default();
        // Pages alone are named for what one does on them: "Register", not "Registers".
        let is_thing = units().any(|unit| self.code.analysis[unit.lead].declared.kind != ComponentKind::Page);
        let spell = |heading| joined(&inherited, &self.spell(heading, subject.filter(|_| is_thing)));
        let topics: Vec<_> = headings.map(spell).collect();
        let within = draft.part.within.as_ref().and_then(folder).unwrap_or_default();
        let owner = if within.is_empty() { parent } else { &within };

        let mut own = match &draft.part.label {
            // No word of its code describes a folder of folders, even if its own name is dull or taken.
            Label::Folder(name) if !parent.is_empty() && !draft.children.is_empty() => {
                let plain = [joined(parent, &self.read_surely(name)), joined(parent, "Main")];
                folder(name).into_iter().chain(plain).collect()
            }
            Label::Folder(name) => Vec::from_iter(folder(name)),
            Label::Folders(names) => {
                let names: Vec<_> = names.iter().filter_map(folder).collect();
                Vec::from_iter(listed(&names).filter(|list| names.len() == 1 || list.len() <= LONGEST_LIST))
            }
            Label::Rest if parent.is_empty() && draft.part.within.is_none() && units().count() < 3 => {
                Vec::new()
            }
            Label::Rest => vec![joined(owner, "Core")],
            Label::Topic | Label::Subject(_)
                if units().count() == 1 && units().all(|unit| unit.has_versions) =>
            {
                vec![format!("{} Versions", self.unit_name(draft.part.members[0]))]
            }
            Label::Topic if units().count() == 1 => {
                let name = self.unit_name(draft.part.members[0]);
                Vec::from_iter(self.by_actions(topic, &inherited).into_iter().chain([name]))
            }
            Label::Topic if topics.is_empty() => {
                let own_folder = self.own_folder(&draft.part.members).filter(|_| parent.is_empty());
                let name = own_folder.and_then(|name| self.folder_name(name, prefixes));
                let name = name.or_else(|| self.by_actions(topic, &inherited));
                let is_coded = inherited.is_empty() && units().all(|unit| unit.is_mainframe);
                Vec::from_iter(
                    name.or_else(|| (!is_coded && !owner.is_empty()).then(|| joined(owner, "Core"))),
                )
            }
            Label::Topic => {
                let own_folder = self.own_folder(&draft.part.members).filter(|_| parent.is_empty());
                let name = own_folder.and_then(|name| self.folder_name(name, prefixes));
                Vec::from_iter(name.or_else(|| self.by_actions(topic, &inherited)))
            }
            Label::Subject(_) => Vec::new(),
            Label::Stretch => self.stretch_names(draft, &topics),
            Label::Jobs => vec!["Batch Jobs".to_owned()],
            Label::Layouts => vec!["Data Layouts".to_owned()],
            Label::Tables => vec!["Database Tables".to_owned()],
            Label::Loose => vec!["Other Code".to_owned()],
            Label::Shared => vec!["Shared Code".to_owned()],
            Label::Tests => vec![joined(parent, "Tests")],
            Label::Runtime => vec!["Runtime Library".to_owned()],
            Label::Boilerplate => vec!["Boilerplate".to_owned()],
        };
        own.extend(topics);
        if let Label::Folder(name) = &draft.part.label {
            own.push(self.read_surely(name));
        }
        own.extend(self.lead_title(draft));
        own.extend(self.common_start(&draft.part.members).filter(|_| units().count() > 1));
        own.push(self.lead_name(draft));
        own.retain(|name| !name.is_empty());
        own.push("Other Code".to_owned());
        let in_context = |name: &String| [joined(&within, name), joined(parent, &joined(&within, name))];
        let mut choices: Vec<_> = own.iter().flat_map(in_context).collect();
        if units().all(|unit| unit.is_test) {
            choices.iter_mut().filter(|name| !name.contains("Test")).for_each(|name| name.push_str(" Tests"));
        }
        choices
    }

    /// A subject stands for all of its kind: "Orders", "Credit Cards".
    fn spell(&self, (first, second): Heading, subject: Option<Word>) -> String {
        let last = |word| if Some(word) == subject { plural(self.word(word)) } else { self.word(word) };
        let spell = |phrase| match phrase {
            Phrase::One(word) => last(word),
            Phrase::InARow(first, second) => format!("{} {}", self.word(first), last(second)),
        };
        let first = spell(first);
        // "Order Entry and Order List" says it twice.
        let rest = |second: String| joined_after(&first, &second);
        match second.map(spell).map(rest).filter(|rest| !rest.is_empty()) {
            Some(second) => format!("{first} and {second}"),
            None => first,
        }
    }

    /// Parts of one subject differ in what they do to it: "User List", "User Add and Delete".
    fn by_actions(&self, topic: &Topic, subject: &str) -> Option<String> {
        let actions: Vec<_> = topic.actions.iter().map(|&action| self.word(action)).collect();
        let is_apt = !subject.is_empty() && !topic.has_own_subject(&self.vocabulary);
        listed(&actions).filter(|_| is_apt).map(|actions| format!("{subject} {actions}"))
    }

    /// The folder that most of these units are in, if they are also most of it.
    fn own_folder(&self, members: &[usize]) -> Option<&'a str> {
        let units = &self.code.units;
        let folder = |member: usize| self.code.folders[member].names(Hierarchy::Disk);
        let mut sizes = BTreeMap::<_, usize>::new();
        members.iter().for_each(|&member| *sizes.entry(folder(member)).or_default() += units[member].tokens);
        let all: usize = sizes.values().sum();
        let (names, tokens) = sizes.into_iter().max_by_key(|&(_, tokens)| tokens)?;
        let inside = (0..units.len()).filter(|&member| folder(member).starts_with(names));
        let whole: usize = inside.map(|member| units[member].tokens).sum();
        names
            .last()
            .copied()
            .filter(|_| tokens as f32 >= weights::OWN_FOLDER_SHARE * all as f32 && 3 * tokens >= whole)
    }

    /// How most of these mainframe members' names start, such as `SL9`. A code beats a wrong word.
    fn common_start(&self, members: &[usize]) -> Option<String> {
        let units = members.iter().map(|&member| &self.code.units[member]).filter(|unit| unit.is_mainframe);
        let mut counts = BTreeMap::<String, usize>::new();
        for name in units.map(|unit| unit.stem().to_uppercase()) {
            for start in (2..=name.len()).filter_map(|length| name.get(..length)) {
                *counts.entry(start.to_owned()).or_default() += 1;
            }
        }
        counts.retain(|_, count| *count as f32 >= weights::OWN_FOLDER_SHARE * members.len() as f32);
        let start = counts.into_keys().max_by_key(String::len)?;
        Some(start.trim_end_matches(['-', '_']).to_owned())
    }

    /// The miner knows which short words are acronyms.
    fn word(&self, word: Word) -> String {
        let text = self.vocabulary.text(word);
        Some(self.read(text))
            .filter(|name| name.eq_ignore_ascii_case(text))
            .unwrap_or_else(|| title_case(text))
    }

    fn unit_name(&self, member: usize) -> String {
        let (unit, title) = (&self.code.units[member], &self.code.wordings[member].title);
        // "List transactions" is the transaction list.
        let (verbs, rest) =
            title.split_at(title.iter().position(|&word| !self.vocabulary.is_layer(word)).unwrap_or(0));
        let words = || rest.iter().chain(verbs).map(|&word| self.word(word)).collect::<Vec<_>>().join(" ");
        let is_named = !unit.is_mainframe && !EMPTY_WORDS.has(&unit.stem().trim_matches('_').to_lowercase());
        match (is_named, title.is_empty()) {
            (false, false) => words(),
            (false, true) if unit.is_mainframe => unit.stem().to_uppercase(),
            _ => self.read(unit.stem()),
        }
    }

    /// The unit's name, with what tells this stretch from the others.
    fn stretch_names(&self, draft: &Draft, topics: &[String]) -> Vec<String> {
        let (unit, name) = (&self.code.units[draft.part.members[0]], self.unit_name(draft.part.members[0]));
        let mut names = match (draft.components.contains(&unit.lead), unit.is_mainframe) {
            _ if unit.has_versions => vec![format!("{name} Version {}", self.largest_name(draft))],
            (false, true) => vec![format!("{name} Layouts")],
            (true, true) => vec![name.clone(), format!("{name} Program")],
            _ => Vec::new(),
        };
        names.extend(topics.iter().map(|topic| joined(&name, topic)));
        names
    }

    /// `None` for a folder whose name says nothing.
    fn folder_name(&self, folder: &str, prefixes: &[&str]) -> Option<String> {
        let after_dull =
            folder.split_once('-').filter(|(first, _)| DULL_FOLDERS.has(first)).map(|(_, rest)| rest);
        let shortened = prefixes.iter().filter_map(|prefix| folder.strip_prefix(prefix)).chain(after_dull);
        let folder = shortened.filter(|rest| rest.len() > 1).min_by_key(|rest| rest.len()).unwrap_or(folder);
        let says_something = !DULL_FOLDERS.has(&folder.to_lowercase())
            && folder.chars().filter(|c| c.is_alphabetic()).count() > 1;
        // `orca21` is a code, whatever its letters happen to spell.
        let is_code = folder.ends_with(|c: char| c.is_ascii_digit()) && pieces(folder).count() == 2;
        says_something.then(|| if is_code { folder.to_uppercase() } else { self.read_surely(folder) })
    }

    /// A few programs with no word in common go by the header of the largest, if that is a phrase.
    fn lead_title(&self, draft: &Draft) -> Option<String> {
        let (members, units) = (&draft.part.members, self.code.units);
        let lead = members.iter().copied().max_by_key(|&member| units[member].tokens)?;
        let is_program = self.code.analysis[units[lead].lead].declared.kind == ComponentKind::Program;
        let is_apt = (2..=FEW_UNITS).contains(&members.len()) && self.code.wordings[lead].title.len() > 1;
        (is_program && is_apt).then(|| format!("{} and Related", self.unit_name(lead)))
    }

    /// The name of its largest component. That of a mainframe member is a code, and stays one.
    fn lead_name(&self, draft: &Draft) -> String {
        let is_code = draft.part.members.iter().all(|&member| self.code.units[member].is_mainframe);
        let name = self.largest_name(draft);
        let name = if is_code { name.to_uppercase() } else { self.read_surely(name) };
        if draft.part.members.len() > 1 { format!("{name} and Related") } else { name }
    }

    fn largest_name(&self, draft: &Draft) -> &'a str {
        let analysis = self.code.analysis;
        let leads = draft.part.members.iter().map(|&member| self.code.units[member].lead);
        let components = if draft.components.is_empty() { leads.collect() } else { draft.components.clone() };
        let largest = components.into_iter().max_by_key(|&component| analysis[component].tokens);
        largest.map_or("", |component| analysis[component].declared.name.as_str())
    }

    fn read(&self, identifier: &str) -> String {
        self.reading(identifier, true)
    }

    /// People call a folder what it is called, so `postgres` is not to become "Postgraduates".
    fn read_surely(&self, identifier: &str) -> String {
        self.reading(identifier, false)
    }

    fn reading(&self, identifier: &str, may_guess: bool) -> String {
        let reading = self.code.miner.read(identifier);
        let is_known = |word: &str| is_word(&word.to_lowercase());
        // A doubtful expansion misleads more than the authors' own spelling does.
        let is_sentence = pieces(&reading.business_name).count() > reading.words.len() + MOST_ADDED_WORDS;
        let letters = |text: &str| pieces(text).collect::<String>().to_lowercase();
        let is_respaced = letters(&reading.business_name) == letters(identifier);
        let name = match reading.confidence.band() {
            Band::Green if !is_sentence => reading.business_name,
            Band::Yellow if is_respaced || (may_guess && !is_sentence && !is_known(identifier)) => {
                reading.business_name
            }
            _ if reading.words.iter().all(|word| is_known(word)) => reading.words.join(" "),
            _ => pieces(identifier).collect::<Vec<_>>().join(" "),
        };
        title_case(&with_numbers_attached(&name, identifier))
    }
}

/// `ejb3` is "EJB3" and not "EJB 3". Known acronyms get their capitals.
fn with_numbers_attached(name: &str, identifier: &str) -> String {
    let identifier = identifier.to_lowercase();
    let mut words = Vec::<String>::new();
    for word in name.split_whitespace() {
        let is_attached = |last: &String| identifier.contains(&format!("{last}{word}").to_lowercase());
        match words.last_mut() {
            Some(last) if word.starts_with(char::is_numeric) && is_attached(last) => last.push_str(word),
            _ => words.push(word.to_owned()),
        }
    }
    let spelled = |word: &String| acronym(word).filter(|_| !is_word(word)).unwrap_or(word).to_owned();
    words.iter().map(spelled).collect::<Vec<_>>().join(" ")
}

fn plain(name: &str) -> String {
    name.to_lowercase().split_whitespace().map(singular).collect::<Vec<_>>().join(" ")
}

fn rank(label: &Label) -> u8 {
    match label {
        Label::Jobs | Label::Layouts | Label::Tables | Label::Loose | Label::Shared => 1,
        Label::Runtime | Label::Boilerplate => 2,
        Label::Tests => 3,
        _ => 0,
    }
}

/// "A", "A and B", "A, B and C", or "A, B and More".
pub fn listed(names: &[String]) -> Option<String> {
    match names {
        [] => None,
        [one] => Some(one.clone()),
        [one, two] => Some(format!("{one} and {two}")),
        [one, two, three] => Some(format!("{one}, {two} and {three}")),
        [one, two, ..] => Some(format!("{one}, {two} and More")),
    }
}

/// Two names as one, without the words of the first that the second has too.
fn joined(first: &str, second: &str) -> String {
    let stem = |word: &str| singular(&word.to_lowercase()).into_owned();
    let repeated: Vec<_> = pieces(second).map(stem).collect();
    // A list makes a poor qualifier.
    let first = if first.contains(" and ") { "" } else { first.trim_end_matches("Tests") };
    let words = first.split_whitespace().filter(|word| !repeated.contains(&stem(word)));
    words.chain(second.split_whitespace()).collect::<Vec<_>>().join(" ")
}

/// The words of `second` that `first` does not have already.
fn joined_after(first: &str, second: &str) -> String {
    let words = second.split_whitespace().filter(|word| !first.split_whitespace().any(|said| said == *word));
    words.collect::<Vec<_>>().join(" ")
}

/// Words that are seldom counted, by their ending, stay as they are.
fn plural(noun: String) -> String {
    let is_countable = !["s", "ing", "ed", "ly", "ity"].iter().any(|ending| noun.ends_with(ending));
    let plural = words::plural(&noun);
    if is_countable && is_word(&plural.to_lowercase()) { plural } else { noun }
}

/// Capitals that a word has already stay, so acronyms do.
pub fn title_case(name: &str) -> String {
    let capitalise = |(position, word): (usize, &str)| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        if position > 0 && MINOR_WORDS.contains(&word) {
            word.to_owned()
        } else {
            first.to_uppercase() + rest
        }
    };
    name.split_whitespace().enumerate().map(capitalise).collect::<Vec<_>>().join(" ")
}
