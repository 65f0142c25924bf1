//! Paragraphs, and the statements that tie a program to others and to its data.

use super::reader::Reader;
use crate::facts::{Lines, Member, MemberKind};
use crate::readers::mainframe::draft::upper;
use crate::readers::mainframe::facts::{Mode, Operand, Store, Target};
use crate::readers::mainframe::token::{Kind, Tokens};

impl<'a> Reader<'a> {
    /// Reads the header of a paragraph or section, if one starts here.
    pub fn paragraph(&mut self, at: usize) -> Option<usize> {
        let name = self.name(at).or(self.tokens.of_kind(at, Kind::Number))?;
        if self.tokens.text(at + 1) != "SECTION" {
            self.tokens.of_kind(at + 1, Kind::Period)?;
        }
        let lines = Lines { start: self.line(at), end: self.line(at) };
        let doc = self.comments.of_routine(lines.start, name);
        let member =
            Member { name: name.into(), kind: MemberKind::Operation, lines, doc, ..Member::default() };
        self.paragraph = Some(self.draft.add_member(member));
        Some(at + 1)
    }

    /// Reads a statement of interest, if one starts here, and returns how far it got.
    pub fn statement(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        match tokens.word(at)? {
            "MOVE" => return self.move_statement(tokens.skipping(at + 1, &["CORR", "CORRESPONDING", "ALL"])),
            "SET" => return Some(self.set(at + 1)),
            "OPEN" => return Some(self.open(at + 1)),
            "SELECT" => self.select(tokens.skipping(at + 1, &["OPTIONAL"])),
            "CALL" => self.draft.refer(Target::Program, self.value(at + 1)?, self.line(at)),
            "ENTRY" => self.draft.define(Target::Program, &upper(tokens.of_kind(at + 1, Kind::Literal)?)),
            "READ" | "RETURN" | "WRITE" | "REWRITE" | "RELEASE" => {
                let phrase = tokens.skipping(at + 2, &["NEXT", "PREVIOUS", "RECORD"]);
                let record =
                    self.name(phrase + 1).filter(|_| matches!(tokens.text(phrase), "INTO" | "FROM"))?;
                self.draft.unit.records.push(record.into());
            }
            "SORT" | "MERGE" => return Some(self.sort(at + 1)),
            _ => {}
        }
        None
    }

    /// A literal, or a variable of the user's.
    fn value(&self, at: usize) -> Option<Operand> {
        self.tokens.operand(at).filter(|_| self.tokens.word(at) == self.name(at))
    }

    /// The position after a reference such as `RATE OF LOAN (I) (1:2)`.
    fn after_reference(&self, at: usize) -> usize {
        let mut next = at + 1;
        while matches!(self.tokens.text(next), "OF" | "IN") {
            next += 2;
        }
        self.tokens.after_parentheses(self.tokens.after_parentheses(next))
    }

    /// The references that follow each other from here, and the position after them.
    fn references(&self, mut at: usize) -> (Vec<&'a str>, usize) {
        let mut names = Vec::new();
        while let Some(name) = self.name(at) {
            names.push(name);
            at = self.after_reference(at);
        }
        (names, at)
    }

    fn move_statement(&mut self, at: usize) -> Option<usize> {
        let source = self.value(at)?;
        let to = self.after_reference(at);
        if self.tokens.text(to) != "TO" {
            return Some(to);
        }
        let (targets, next) = self.references(to + 1);
        for target in targets {
            self.draft.assign(&source, target, self.line(at));
        }
        Some(next)
    }

    fn set(&mut self, at: usize) -> usize {
        let (names, next) = self.references(at);
        if self.tokens.text(next + 1) == "TRUE" {
            for (field, value) in names.into_iter().filter_map(|name| self.conditions.get(name)) {
                self.draft.unit.flows.push((field.clone(), Operand::Literal(upper(value.trim()))));
            }
        }
        next
    }

    /// A file's name is kept as a variable that holds its DD name, since either may be in a copybook.
    fn select(&mut self, at: usize) {
        let assigned = self.tokens.skipping(at + 2, &["TO", "USING", "EXTERNAL", "DYNAMIC", "DISK"]);
        let Some(file) = self.name(at).filter(|_| self.tokens.text(at + 1) == "ASSIGN") else { return };
        let dd_name = match self.value(assigned) {
            Some(Operand::Literal(name)) => name,
            Some(Operand::Variable(name)) => without_device(&name).into(),
            None => file.into(),
        };
        self.draft.unit.flows.push((file.into(), Operand::Literal(dd_name)));
    }

    fn open(&mut self, mut at: usize) -> usize {
        loop {
            let mode = match self.tokens.text(at) {
                "INPUT" => Mode::READ,
                "OUTPUT" | "EXTEND" => Mode::WRITE,
                "I-O" => Mode::UPDATE,
                _ => return at,
            };
            at = self.use_files(at + 1, mode);
        }
    }

    fn sort(&mut self, mut at: usize) -> usize {
        const PHRASES: &[&str] = &["ON", "ASCENDING", "DESCENDING", "KEY", "IS", "WITH", "DUPLICATES", "IN"];
        loop {
            at = match self.tokens.text(at) {
                "USING" => self.use_files(at + 1, Mode::READ),
                "GIVING" => self.use_files(at + 1, Mode::WRITE),
                word if PHRASES.contains(&word) || self.name(at).is_some() => at + 1,
                _ => return at,
            };
        }
    }

    fn use_files(&mut self, at: usize, mode: Mode) -> usize {
        let (files, next) = self.references(at);
        for file in files {
            self.draft.access(Store::DdName, Operand::Variable(file.into()), mode, self.line(at));
        }
        next
    }
}

/// The DD name in `UT-S-LOANIN`.
fn without_device(assignment: &str) -> &str {
    match assignment.rsplit_once('-') {
        Some((device, name))
            if matches!(device.rsplit('-').next(), Some("S" | "AS" | "I" | "R" | "D" | "DA" | "UT")) =>
        {
            name
        }
        _ => assignment,
    }
}
