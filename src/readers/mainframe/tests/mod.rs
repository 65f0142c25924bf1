//! Small members, analysed together as a user's folder would be.

mod cobol;
mod hostile;
mod jcl;
mod logic;
mod natural;
mod screens;
mod sql;

use crate::facts::{Analysis, ClueKind, Component, Member};
use crate::fixtures::analysed;

/// Fixed-format COBOL from lines that start at the indicator column.
fn fixed(lines: &[&str]) -> String {
    lines.iter().map(|line| format!("      {line}\n")).collect()
}

/// A free-format program.
fn program(name: &str, data: &str, statements: &str) -> String {
    format!(
        "IDENTIFICATION DIVISION.\nPROGRAM-ID. {name}.\nDATA DIVISION.\nWORKING-STORAGE SECTION.\n{data}\n\
         PROCEDURE DIVISION.\n{statements}.\n"
    )
}

/// Questions about the first component with a name.
impl Analysis {
    #[track_caller]
    fn named(&self, name: &str) -> &Component {
        self.components.iter().find(|component| component.declared.name == name).expect(name)
    }

    #[track_caller]
    fn member_of(&self, component: &str, name: &str) -> &Member {
        self.named(component).declared.members.iter().find(|member| member.name == name).expect(name)
    }

    /// Sorted, with `?` after those that are inferred.
    fn targets_of(&self, name: &str) -> Vec<String> {
        let targets = self.named(name).depends_on.iter();
        let mut names: Vec<_> = targets
            .map(|it| format!("{}{}", self[it.target].declared.name, if it.inferred { "?" } else { "" }))
            .collect();
        names.sort();
        names
    }

    /// `NAME offset+length` for each item, with `?` for what is unknown.
    fn layout_of(&self, name: &str) -> Vec<String> {
        let shown = |number: Option<u64>| number.map_or("?".to_owned(), |number| number.to_string());
        let items =
            self.named(name).declared.members.iter().filter_map(|it| Some((&it.name, it.data.as_ref()?)));
        items.map(|(name, data)| format!("{name} {}+{}", shown(data.offset), shown(data.length))).collect()
    }

    fn clues_of(&self, name: &str, kind: ClueKind) -> Vec<String> {
        let clues = self.named(name).declared.clues.iter().filter(|clue| clue.kind == kind);
        clues.map(|clue| format!("{}: {}", clue.identifier, clue.text)).collect()
    }

    /// `STORE rw` for each file or table.
    fn stores_of(&self, name: &str) -> Vec<String> {
        let letter = |holds, letter| if holds { letter } else { "" };
        let accesses = self.named(name).data_access.iter();
        accesses
            .map(|it| format!("{} {}{}", it.store, letter(it.reads, "r"), letter(it.writes, "w")))
            .collect()
    }

    fn is_mentioned_by(&self, identifier: &str, name: &str) -> bool {
        self.named(name).mentions.iter().any(|mention| self.names.text(mention.name) == identifier)
    }

    fn missing_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.unresolved.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names
    }
}
