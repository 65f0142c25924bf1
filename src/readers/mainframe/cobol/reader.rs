//! Walks the divisions of one program or copybook.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::reserved::is_reserved;
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::draft::Draft;

use crate::readers::mainframe::sql::Cursors;
use crate::readers::mainframe::token::{Kind, Token, Tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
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
    pub draft: &'a mut Draft,
    pub place: Place,
    /// The levels and member numbers of the data items that are still open, outermost first.
    pub open_items: Vec<(u8, u32)>,
    /// The member number of the paragraph that is being read.
    pub paragraph: Option<u32>,
    /// For each 88 level, its field and the text that `SET … TO TRUE` puts there.
    pub conditions: FxHashMap<CompactString, (CompactString, CompactString)>,

    pub cursors: Cursors,
    /// The columns of a `DECLARE TABLE` that its host structure has yet to match, last first.
    pub declared_columns: Vec<CompactString>,
}

pub fn read(tokens: &[Token], comments: &Comments, draft: &mut Draft) {
    let mut reader = Reader {
        tokens,
        comments,
        draft,
        place: Place::Unknown,
        open_items: Vec::new(),
        paragraph: None,
        conditions: FxHashMap::default(),

        cursors: Cursors::default(),
        declared_columns: Vec::new(),
    };
    let mut at = 0;
    while at < tokens.len() {
        let next = reader.take(at).clamp(at + 1, tokens.len());
        if let Some(paragraph) = reader.paragraph {
            reader.draft.member(paragraph).lines.end = tokens[next - 1].line;
        }
        at = next;
    }
}

impl<'a> Reader<'a> {
    /// Reads the construct that starts here, and returns the position after it.
    fn take(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        match (tokens.text(at), tokens.text(at + 1)) {
            ("COPY", _) => return self.copy(at + 1),
            ("+", "+") if tokens.text(at + 2) == "INCLUDE" => return self.copy(at + 3),
            ("-", "INC") => return self.copy(at + 2),
            ("REPLACE", _) => return self.replace(at + 1),
            ("EXEC", _) => return self.exec(at + 1),
            ("FUNCTION", _) | ("END", "PROGRAM") => return at + 2,
            ("ENVIRONMENT", "DIVISION") => self.place = Place::Environment,
            ("PROCEDURE", "DIVISION") => self.place = Place::Procedure,
            ("FILE", "SECTION") | ("FD" | "SD", _) => self.place = Place::FileSection,
            ("DATA", "DIVISION")
            | ("WORKING-STORAGE" | "LOCAL-STORAGE" | "LINKAGE" | "SCREEN" | "REPORT", "SECTION") => {
                self.place = Place::Data;
            }
            _ => {
                let next = self.declaration(at).or_else(|| self.statement(at)).unwrap_or(at + 1);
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
        match self.place {
            Place::Data | Place::FileSection if starts_sentence || starts_line => self.data_item(at),
            Place::Unknown if starts_sentence => self.data_item(at).or_else(|| self.paragraph(at)),
            Place::Procedure if starts_sentence => self.paragraph(at),
            _ => None,
        }
    }

    /// The user's own word at this position.
    pub fn name(&self, at: usize) -> Option<&'a str> {
        self.tokens.word(at).filter(|word| !is_reserved(word))
    }

    pub fn mention_all(&mut self, tokens: &[Token]) {
        for token in tokens.iter().filter(|token| token.kind == Kind::Word && !is_reserved(&token.text)) {
            self.draft.mention(&token.text);
        }
    }

    /// The line of the token here, or of the last one.
    pub fn line(&self, at: usize) -> u32 {
        self.tokens.get(at).or(self.tokens.last()).map_or(1, |token| token.line)
    }
}
