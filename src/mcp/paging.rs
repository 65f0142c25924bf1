//! Long answers come a page at a time, since all that a tool returns fills the agent's context.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use rmcp::schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::base::text::counted;

/// In bytes. A prompt's page stays under the 25,000 tokens at which Claude Code cuts a tool's result.
pub const ANSWER_PAGE: usize = 6_000;
pub const PROMPT_PAGE: usize = 36_000;

/// The argument `page`. Some clients send every argument as text.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct PageNumber(Option<usize>);

impl TryFrom<Value> for PageNumber {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let number = (!value.is_null()).then(|| value.to_string().trim_matches('"').parse::<usize>());
        number.transpose().map(Self).map_err(|_| "a page is a whole number, from 1")
    }
}

impl JsonSchema for PageNumber {
    fn schema_name() -> Cow<'static, str> {
        "PageNumber".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "integer", "minimum": 1, "description": "Of a long answer"})
    }
}

/// One page of `text`, counted from 1. Pages end at the end of a line, unless a line is longer than one.
pub fn page_of(text: &str, number: PageNumber, size: usize) -> Result<String> {
    let (mut pages, mut rest) = (Vec::new(), text);
    while rest.len() > size {
        let limit = rest.floor_char_boundary(size);
        let (page, after) = rest.split_at(rest[..limit].rfind('\n').map_or(limit, |end| end + 1));
        pages.push(page);
        rest = after;
    }
    pages.push(rest);
    let (number, total) = (number.0.unwrap_or(1), pages.len());
    ensure!((1..=total).contains(&number), "this answer has {}, counted from 1.", counted(total, "page"));
    let page = pages[number - 1];
    Ok(match total {
        1 => page.trim_end().to_owned(),
        _ if number == total => format!("{page}\n[Page {number} of {total}.]"),
        _ => format!("{page}\n[Page {number} of {total}. Call again with page={} for more.]", number + 1),
    })
}
