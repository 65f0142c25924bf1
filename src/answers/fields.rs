//! From a name to its declarations, and to the code that may use them.

use std::collections::BTreeSet;

use crate::base::text::words::{accessors, capitalised};
use crate::facts::logic::{MemberIndex, VariableIndex, Variables};
use crate::facts::{Analysis, ClueKind, ComponentIndex, ComponentKind, MemberKind};

/// A field or a column that a person asks about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wanted {
    pub name: String,
    /// The record, class or table that must hold it.
    pub owner: Option<String>,
}

impl Wanted {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn may_be_in(&self, holder: &str) -> bool {
        self.owner.as_ref().is_none_or(|owner| owner.eq_ignore_ascii_case(holder))
    }

    pub fn declarations(&self, analysis: &Analysis) -> Vec<MemberIndex> {
        let in_component = |component: ComponentIndex| {
            let members = (0..analysis[component].declared.members.len() as u32)
                .map(move |member| MemberIndex { component, member });
            members.filter(|&member| self.is_declared_by(analysis, member))
        };
        mentioning(analysis, &self.name).into_iter().flat_map(in_component).collect()
    }

    fn is_declared_by(&self, analysis: &Analysis, index: MemberIndex) -> bool {
        let (declared, member) = (&analysis[index.component].declared, &analysis[index]);
        let holders =
            std::iter::successors(member.parent, |&holder| declared.members[holder as usize].parent);
        let mut holders =
            holders.take(declared.members.len()).map(|holder| &declared.members[holder as usize].name);
        member.kind != MemberKind::Operation
            && self.is(&member.name)
            && (self.may_be_in(&declared.name) || holders.any(|holder| self.may_be_in(holder)))
    }

    /// Whether a program's variable is this field, or a condition on it.
    pub fn is_variable(&self, analysis: &Analysis, variables: &Variables, variable: VariableIndex) -> bool {
        [variable, variables.field_of(variable)].into_iter().any(|candidate| {
            let mut holders = variables.holders(candidate).map(|holder| &variables[holder].name);
            let is_held = self.owner.is_none() || holders.any(|holder| self.may_be_in(holder));
            (self.is(&variables[candidate].name) && is_held)
                || variables[candidate]
                    .declaration
                    .is_some_and(|member| self.is_declared_by(analysis, member))
        })
    }
}

/// The components that mention a name, in any of the ways in which code spells a use of it.
pub fn mentioning(analysis: &Analysis, name: &str) -> BTreeSet<ComponentIndex> {
    let upper = name.to_uppercase();
    let on_screen = ["I", "O"].map(|direction| format!("{upper}{direction}"));
    let spellings = [name.to_owned(), name.to_lowercase(), upper, capitalised(name)];
    users_of(analysis, spellings.into_iter().chain(accessors(name)).chain(on_screen))
}

fn users_of(analysis: &Analysis, spellings: impl IntoIterator<Item = String>) -> BTreeSet<ComponentIndex> {
    let names = spellings.into_iter().filter_map(|spelling| analysis.names.find(&spelling));
    names.flat_map(|name| analysis.names.users(name)).copied().collect()
}

/// The code that can see a member: for a copybook's, every program that copies it.
pub fn seeing(analysis: &Analysis, member: MemberIndex) -> Vec<ComponentIndex> {
    if !analysis.is_mainframe(member.component) {
        let (class, field) = (member.component, &analysis[member]);
        let declaration =
            analysis.file_of(class).slice(field.lines).split(['=', '{']).next().unwrap_or_default();
        let is_private = declaration.split_whitespace().any(|word| word == "private");
        let users = match is_private {
            true => users_of(analysis, accessors(&field.name)),
            false => mentioning(analysis, &field.name),
        };
        // The class comes first, in case a limit ends the search.
        return [class].into_iter().chain(users.into_iter().filter(|&user| user != class)).collect();
    }
    Vec::from_iter(with_copiers(analysis, [member.component]))
}

/// These components, and the programs into which any of them is copied.
pub fn with_copiers(
    analysis: &Analysis,
    components: impl IntoIterator<Item = ComponentIndex>,
) -> BTreeSet<ComponentIndex> {
    use ComponentKind::{Copybook, DataArea, Map, Table};
    let mut pending = Vec::from_iter(components);
    let mut found = BTreeSet::new();
    while let Some(next) = pending.pop() {
        if found.insert(next) && matches!(analysis[next].declared.kind, Copybook | DataArea | Map | Table) {
            pending.extend(&analysis[next].used_by);
        }
    }
    found
}

/// The column that a class's field is mapped to, if it has one.
pub fn columns_of(analysis: &Analysis, member: MemberIndex) -> Vec<Wanted> {
    let (component, field) = (&analysis[member.component], &analysis[member]);
    let table = component.data_access.iter().find(|access| access.is_table).filter(|_| field.is_stored);
    let Some(table) = table.filter(|_| !analysis.is_mainframe(member.component)) else { return Vec::new() };
    let clues = component.declared.clues.iter();
    let named = clues
        .filter(|clue| clue.kind == ClueKind::Column && clue.identifier == field.name)
        .map(|clue| &clue.text);
    let columns = named.chain([&field.name]).take(1);
    columns
        .map(|column| Wanted { name: column.to_uppercase().into(), owner: Some(table.store.to_string()) })
        .collect()
}

/// "Statements are not followed in python, ruby", if any of these components is in such a language.
pub fn unfollowed_languages(
    analysis: &Analysis,
    components: impl IntoIterator<Item = ComponentIndex>,
) -> Option<String> {
    let files = components.into_iter().map(|component| analysis.file_of(component));
    let unfollowed = files.filter(|file| !file.profile().is_mainframe && !file.profile().has_statements);
    let languages = Vec::from_iter(BTreeSet::from_iter(unfollowed.map(|file| file.language)));
    (!languages.is_empty()).then(|| format!("Statements are not followed in {}", languages.join(", ")))
}

/// The line that holds a member's name, which annotations may stand above.
pub fn declared_line(analysis: &Analysis, member: MemberIndex) -> u32 {
    let (name, lines) = (analysis[member].name.as_str(), analysis[member].lines);
    let mut text = (lines.start..).zip(analysis.file_of(member.component).slice(lines).lines());
    text.find(|(_, text)| text.contains(name) && !text.trim_start().starts_with('@'))
        .map_or(lines.start, |(line, _)| line)
}

/// Whether a variable is a screen field's length, colour or other attribute, which share its declaration.
pub fn is_attribute(variable: &str, declared: &str) -> bool {
    variable.strip_prefix(declared).is_some_and(|suffix| suffix.len() == 1 && !matches!(suffix, "I" | "O"))
}
