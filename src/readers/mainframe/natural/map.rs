//! The layout of a map: `/` starts a row, and `018T` moves to a column.

use super::reserved::is_name;
use crate::facts::FILLER;
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::comments;
use crate::readers::mainframe::screen::{Cell, Screen};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

pub fn read(tokens: &[Token], builder: &mut ComponentBuilder) {
    let (mut screen, mut row) = (Screen::default(), 1);
    for (at, token) in tokens.iter().enumerate() {
        row += u32::from(tokens.text(at) == "/");
        let Some(column) = tokens.text(at).strip_suffix('T').and_then(|it| it.parse().ok()) else { continue };
        let name = tokens.word(if tokens.text(at + 2) == "." { at + 3 } else { at + 1 }).unwrap_or_default();
        let text = tokens.of_kind(at + 1, Kind::Literal).and_then(comments::label);
        if text.is_some() || is_name(name) {
            let width = text.as_ref().map_or(1, |text| text.len() as u32);
            let name = if text.is_some() { "" } else { name };
            screen.cells.insert((row, column), Cell { name: name.into(), text, width, line: token.line });
        }
    }
    screen.label_fields(builder);
    for field in builder.declared.members.iter_mut().filter(|field| field.name != FILLER) {
        field.is_stored = true;
    }
}
