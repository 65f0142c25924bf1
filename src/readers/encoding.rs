//! The encodings of source files: those of the web, and the mainframe's.

use std::str::FromStr;

use super::mainframe::ebcdic::{self, CodePage};
use super::mainframe::{Language, records};
use crate::base::text::decode::decode;

/// An encoding that the user named with `--encoding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Web(&'static encoding_rs::Encoding),
    Ebcdic(CodePage),
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let label = match name.to_ascii_lowercase().as_str() {
            "cp932" => "shift_jis".to_owned(),
            "cp936" => "gbk".to_owned(),
            "cp949" => "euc-kr".to_owned(),
            "cp950" => "big5".to_owned(),
            label => label.to_owned(),
        };
        let spellings = [label.clone(), label.replace('_', "-"), label.replace(['-', '_'], "")];
        let web = |label: &String| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        let known = CodePage::from_name(name).map(Self::Ebcdic);
        known.or_else(|| spellings.iter().find_map(web).map(Self::Web)).ok_or_else(|| {
            format!(
                "unknown encoding \"{name}\". Use a name such as utf-8, utf-16le, windows-1252, shift_jis, gbk or cp037."
            )
        })
    }
}

/// The text of the file at `path`, or why it has none. A BOM beats `named`.
pub fn source_text(path: &str, mut bytes: Vec<u8>, named: Option<Encoding>) -> Result<String, String> {
    let encoding = match named {
        _ if encoding_rs::Encoding::for_bom(&bytes).is_some() => None,
        None if str::from_utf8(&bytes).is_err() => ebcdic::detect(&bytes).map(Encoding::Ebcdic),
        named => named,
    };
    let web = match encoding {
        Some(Encoding::Ebcdic(page)) => return Ok(ebcdic::decode(&bytes, page)),
        Some(Encoding::Web(encoding)) => Some(encoding),
        None => None,
    };
    if Language::may_be(path) && web.is_none_or(encoding_rs::Encoding::is_single_byte) {
        records::replace_latin_line_ends(&mut bytes);
    }
    let text = decode(bytes, web).ok_or("binary data, not text; if it is text, name its --encoding")?;
    Ok(if Language::may_be(path) { records::with_line_ends(text) } else { text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_go_by_their_usual_names() {
        for name in ["Shift-JIS", "latin-1", "cp1252", "UTF_8", "cp936", "IBM-1047"] {
            assert!(name.parse::<Encoding>().is_ok(), "{name}");
        }
        assert!("klingon".parse::<Encoding>().unwrap_err().contains("windows-1252"));
    }
}
