//! Walks the divisions of one program or copybook.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::operands::values;
use super::reserved::is_reserved;
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::facts::Operand;
use crate::readers::mainframe::sql::Cursors;
use crate::readers::mainframe::statements::{Procedure, operand_of};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    /// A copybook may hold data or statements.
    Unknown,
    Environment,
    FileSection,
    Data,
    Procedure,
}

pub struct Reader<'a> {
    pub tokens: &'a [Token],
    pub comments: &'a Comments,
    pub builder: &'a mut ComponentBuilder,
    pub division: Division,
    /// Whether the statements are kept in `procedure`. If not, their effects are noted in `builder`.
    pub keeps_statements: bool,
    pub procedure: Procedure,
    /// Whether the next routine is the one that the program starts with.
    pub expects_entry: bool,
    /// The levels and member numbers of the data items that are still open, outermost first.
    pub open_items: Vec<(u8, u32)>,
    /// The member number of the paragraph that is being read.
    pub paragraph: Option<u32>,
    /// The names of the 88 levels.
    pub conditions: FxHashSet<CompactString>,
    pub cursors: Cursors,
    /// The columns of a `DECLARE TABLE` that its host structure has yet to match, last first.
    pub declared_columns: Vec<CompactString>,
}

pub fn read(
    tokens: &[Token],
    comments: &Comments,
    builder: &mut ComponentBuilder,
    keeps_statements: bool,
) -> Procedure {
    let mut reader = Reader {
        tokens,
        comments,
        builder,
        division: Division::Unknown,
        keeps_statements,
        procedure: Procedure::default(),
        expects_entry: false,
        open_items: Vec::new(),
        paragraph: None,
        conditions: FxHashSet::default(),
        cursors: Cursors::default(),
        declared_columns: Vec::new(),
    };
    let mut at = 0;
    while at < tokens.len() {
        let next = reader.take(at).clamp(at + 1, tokens.len());
        if let Some(paragraph) = reader.paragraph {
            reader.builder.member(paragraph).lines.end = tokens[next - 1].line;
        }
        at = next;
    }
    reader.procedure
}

impl<'a> Reader<'a> {
    /// Reads the construct that starts here, and returns the position after it.
    fn take(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        if let Some(next) = self.copy(at) {
            return next;
        }
        match (tokens.text(at), tokens.text(at + 1)) {
            ("REPLACE", _) => return self.replace(at + 1),
            ("FUNCTION", _) => return at + 2,
            ("END", "PROGRAM" | "FUNCTION") => return at + 3,
            ("END", "DECLARATIVES") => self.expects_entry = true,
            ("ENVIRONMENT", "DIVISION") => self.division = Division::Environment,
            ("PROCEDURE", "DIVISION") => return self.procedure_header(at + 2),
            ("SELECT", _) => self.select(tokens.skipping(at + 1, &["NOT", "OPTIONAL"])),
            ("FILE", "SECTION") => self.division = Division::FileSection,
            ("FD" | "SD", file) => {
                self.division = Division::FileSection;
                self.procedure.files.push((file.into(), Vec::new()));
            }
            ("DATA", "DIVISION")
            | (
                "WORKING-STORAGE" | "LOCAL-STORAGE" | "LINKAGE" | "SCREEN" | "REPORT" | "COMMUNICATION",
                "SECTION",
            ) => {
                self.division = Division::Data;
            }
            _ => {
                let declaration = self.declaration(at);
                if declaration.is_none()
                    && let Some(next) = self.outer_statement(at)
                {
                    return next;
                }
                let next = declaration.unwrap_or(at + 1);
                self.mention_all(tokens.get(at..next).unwrap_or(tokens.tail(at)));
                return next;
            }
        }
        at + 1
    }

    fn declaration(&mut self, at: usize) -> Option<usize> {
        let previous = at.checked_sub(1).map(|previous| &self.tokens[previous]);
        let starts_line = previous.is_none_or(|previous| previous.line < self.tokens[at].line);
        let starts_sentence = previous.is_none_or(|previous| {
            previous.kind == Kind::Period
                || matches!(previous.text.as_str(), "EJECT" | "SKIP1" | "SKIP2" | "SKIP3")
        });
        match self.division {
            Division::Data | Division::FileSection if starts_sentence || starts_line => self.data_item(at),
            Division::Unknown if starts_sentence => self.data_item(at).or_else(|| self.paragraph(at)),
            Division::Procedure if starts_sentence => self.paragraph(at),
            _ => None,
        }
    }

    /// `at` is the position of the file's name.
    fn select(&mut self, at: usize) {
        /// The other clauses of a `SELECT` may come before its `ASSIGN`.
        const LONGEST_ENTRY: usize = 60;
        let tokens = self.tokens;
        let mut entry =
            (at..tokens.len().min(at + LONGEST_ENTRY)).take_while(|&it| tokens[it].kind != Kind::Period);
        let (Some(file), Some(assign)) = (self.name(at), entry.find(|&it| tokens.text(it) == "ASSIGN"))
        else {
            return;
        };
        let assigned = tokens.skipping(assign + 1, &["TO", "USING", "EXTERNAL", "DYNAMIC", "DISK"]);
        let value = values(tokens.get(assigned..=assigned).unwrap_or_default()).pop();
        let name = value.as_ref().and_then(operand_of);
        self.builder.unit.files.push((file.into(), name.unwrap_or_else(|| Operand::Literal(file.into()))));
    }

    /// The user's own word at this position.
    pub fn name(&self, at: usize) -> Option<&'a str> {
        self.tokens.word(at).filter(|word| !is_reserved(word))
    }

    pub fn mention_all(&mut self, tokens: &[Token]) {
        if self.keeps_statements {
            return;
        }
        for (at, token) in tokens.iter().enumerate() {
            if token.kind == Kind::Word
                && !is_reserved(&token.text)
                && tokens.text(at.wrapping_sub(1)) != "FUNCTION"
            {
                self.builder.mention(&token.text);
            }
        }
    }

    /// The line of the token here, or of the last one.
    pub fn line(&self, at: usize) -> u32 {
        self.tokens.get(at).or(self.tokens.last()).map_or(1, |token| token.line)
    }
}
