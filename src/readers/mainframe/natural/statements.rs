//! Inline subroutines, and the statements that tie an object to others and to its data.

use rustc_hash::{FxHashMap, FxHashSet};

use super::data;
use super::reserved::is_name;
use crate::facts::{ClueKind, ComponentKind, Lines, Member, MemberKind};
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::draft::Draft;
use crate::readers::mainframe::facts::{Mode, Operand, Store, Target};
use crate::readers::mainframe::sql;
use crate::readers::mainframe::token::{Kind, Token, Tokens};

struct Reader<'a> {
    tokens: &'a [Token],
    comments: &'a Comments,
    draft: &'a mut Draft,
    inline_subroutines: FxHashSet<&'a str>,
    /// The member number of the subroutine that is being read.
    subroutine: Option<u32>,
    /// The views of the database loops that are open, innermost last.
    loops: Vec<&'a str>,
    labelled_views: FxHashMap<&'a str, &'a str>,
    /// The last verb, if it is one that puts text and fields on a screen or report.
    showing: Option<&'a str>,
}

pub fn read(tokens: &[Token], comments: &Comments, draft: &mut Draft) {
    let inline_subroutines = (0..tokens.len()).filter_map(|at| defined_subroutine(tokens, at)).collect();
    let (loops, labelled_views) = Default::default();
    let mut reader = Reader {
        tokens,
        comments,
        draft,
        inline_subroutines,
        subroutine: None,
        loops,
        labelled_views,
        showing: None,
    };
    for at in 0..tokens.len() {
        reader.structure(at);
        reader.reference(at);
        reader.database(at);
        reader.assignment(at);
        reader.label(at);
    }
}

fn defined_subroutine(tokens: &[Token], at: usize) -> Option<&str> {
    let name = at + 1 + usize::from(tokens.text(at + 1) == "SUBROUTINE");
    tokens.word(name).filter(|word| {
        tokens.text(at) == "DEFINE"
            && is_name(word)
            && !matches!(*word, "PRINTER" | "FUNCTION" | "CLASS" | "PROTOTYPE")
    })
}

/// Each method looks for one kind of statement at `at`, and gives `None` if another is there.
impl<'a> Reader<'a> {
    fn structure(&mut self, at: usize) -> Option<()> {
        let line = self.tokens[at].line;
        if self.tokens.text(at) == "END-SUBROUTINE" {
            self.draft.member(self.subroutine.take()?).lines.end = line;
            return Some(());
        }
        let name = defined_subroutine(self.tokens, at)?;
        if matches!(self.draft.declared.kind, ComponentKind::Subroutine | ComponentKind::Copybook) {
            self.draft.define(Target::Subroutine, name);
        }
        let lines = Lines { start: line, end: line };
        let doc = self.comments.of_routine(line, name);
        let member =
            Member { name: name.into(), kind: MemberKind::Operation, lines, doc, ..Member::default() };
        self.subroutine = Some(self.draft.add_member(member));
        Some(())
    }

    fn reference(&mut self, at: usize) -> Option<()> {
        let tokens = self.tokens;
        let fixed = |at| self.field(at).map(|(name, _)| Operand::Literal(name.into()));
        let (target, name) = match (tokens.word(at)?, tokens.text(at + 1)) {
            ("CALLNAT" | "CALL", _) => (Target::Program, self.value(at + 1)?.0),
            ("FETCH" | "RUN", _) => {
                (Target::Program, self.value(tokens.skipping(at + 1, &["RETURN", "REPEAT"]))?.0)
            }
            ("MAP" | "FORM", _) => (Target::Map, self.value(at + 1)?.0),
            ("HE", "=") => (Target::Program, self.value(at + 2)?.0),
            ("INCLUDE", _) => (Target::Copybook, fixed(at + 1)?),
            ("PERFORM", name) if !self.inline_subroutines.contains(name) => {
                (Target::Subroutine, fixed(at + 1)?)
            }
            (_, "(") if tokens.text(at + 2) == "<" => (Target::Subroutine, fixed(at)?),
            _ => return None,
        };
        self.draft.refer(target, name, tokens[at].line);
        Some(())
    }

    fn database(&mut self, at: usize) -> Option<()> {
        const NOISE: &[&str] = &["ALL", "FIRST", "NUMBER", "UNIQUE", "RECORD", "RECORDS", "IN", "FILE"];
        let tokens = self.tokens;
        let verb = tokens.word(at)?;
        let (view, mode) = match verb {
            "END-FIND" | "END-READ" | "END-HISTOGRAM" => return self.loops.pop().map(drop),
            "SELECT" | "INSERT" => return self.sql(at),
            "FIND" | "READ" | "HISTOGRAM" | "GET" | "STORE" => {
                let limit = tokens.skipping(at + 1, NOISE);
                let after_limit = if tokens.text(limit) == "(" { limit + 3 } else { limit };
                let view = self.field(tokens.skipping(after_limit, NOISE)).filter(|it| it.0 != "SAME")?.0;
                if tokens.text(at.wrapping_sub(1)) == "." {
                    self.labelled_views.insert(tokens.text(at.wrapping_sub(2)), view);
                }
                if verb != "STORE" && !matches!(tokens.text(at + 1), "NUMBER" | "FIRST" | "UNIQUE") {
                    self.loops.push(view);
                }
                (view, if verb == "STORE" { Mode::WRITE } else { Mode::READ })
            }
            // `EXAMINE … DELETE` has its verb in the middle of a line.
            "UPDATE" | "DELETE"
                if tokens.get(at.wrapping_sub(1)).is_none_or(|it| it.line < tokens[at].line) =>
            {
                let labelled =
                    self.labelled_views.get(tokens.text(at + 2)).filter(|_| tokens.text(at + 1) == "(");
                (*labelled.or(self.loops.last())?, Mode::WRITE)
            }
            _ => return None,
        };
        self.draft.access(Store::Table, Operand::Variable(view.into()), mode, tokens[at].line);
        Some(())
    }

    /// The first table of an SQL statement, which has nothing to mark its end.
    fn sql(&mut self, at: usize) -> Option<()> {
        let mut following = self.tokens[at + 1..].iter().map(|token| token.text.as_str());
        let length = following
            .position(|word| matches!(word, "WHERE" | "VALUES" | "SELECT" | "INSERT" | "END-SELECT"))?;
        let (table, mode, line) = sql::tables(&self.tokens[at..=at + length]).into_iter().next()?;
        self.draft.access_table(table, mode, line);
        Some(())
    }

    fn assignment(&mut self, at: usize) -> Option<()> {
        let tokens = self.tokens;
        let (from, to) = match tokens.text(at) {
            "MOVE" => {
                let (from, after) = self
                    .value(tokens.skipping(at + 1, &["EDITED", "ROUNDED", "LEFT", "RIGHT", "JUSTIFIED"]))?;
                (
                    from,
                    self.field(self.after_index(after) + 1)
                        .filter(|_| tokens.text(self.after_index(after)) == "TO")?
                        .0,
                )
            }
            ":=" => (self.whole_value(at + 1)?, self.field(at.checked_sub(1)?)?.0),
            "ASSIGN" | "COMPUTE" => {
                let (to, after) = self.field(at + 1).filter(|&(_, after)| tokens.text(after) == "=")?;
                (self.whole_value(after + 1)?, to)
            }
            _ => return None,
        };
        self.draft.assign(&from, to, tokens[at].line);
        Some(())
    }

    /// Text just before a field, in a statement that shows both.
    fn label(&mut self, at: usize) -> Option<()> {
        match self.tokens.word(at) {
            verb @ Some("INPUT" | "DISPLAY" | "WRITE" | "PRINT") => self.showing = verb,
            Some(
                "MOVE" | "COMPRESS" | "IF" | "CALLNAT" | "CALL" | "FETCH" | "VALUE" | "WHEN" | "EXAMINE"
                | "REINPUT",
            ) => self.showing = None,
            _ => {}
        }
        let is_running_text = matches!(self.showing?, "WRITE" | "PRINT");
        let is_label =
            |text: &&str| !text.contains('#') && (!is_running_text || text.trim_end().ends_with(':'));
        let text = self.tokens.of_kind(at, Kind::Literal).filter(is_label)?;
        let (field, _) = self.field(at + 1).filter(|_| self.tokens[at + 1].line == self.tokens[at].line)?;
        self.draft.clue(field, ClueKind::Label, &data::header(text)?, self.tokens[at].line);
        Some(())
    }

    /// A field without its qualifier, and the position after it.
    fn field(&self, at: usize) -> Option<(&'a str, usize)> {
        let is_qualified = self.tokens.text(at + 1) == "." && self.tokens.word(at + 2).is_some_and(is_name);
        let at = if is_qualified { at + 2 } else { at };
        self.tokens.word(at).filter(|word| is_name(word)).map(|name| (name, at + 1))
    }

    fn value(&self, at: usize) -> Option<(Operand, usize)> {
        match self.tokens.operand(at)? {
            Operand::Variable(_) => {
                self.field(at).map(|(name, after)| (Operand::Variable(name.into()), after))
            }
            literal => Some((literal, at + 1)),
        }
    }

    /// A value that is not the start of a sum.
    fn whole_value(&self, at: usize) -> Option<Operand> {
        let (value, after) = self.value(at)?;
        (!matches!(self.tokens.text(self.after_index(after)), "+" | "-" | "*" | "/")).then_some(value)
    }

    /// An index or edit mask is short, so one that is never closed is not searched to the end.
    fn after_index(&self, at: usize) -> usize {
        const LONGEST_INDEX: usize = 40;
        self.tokens[..self.tokens.len().min(at + LONGEST_INDEX)].after_parentheses(at)
    }
}
