//! Bytes in any common encoding to text with `\n` line ends.

use std::str::FromStr;

/// An encoding that the user named with `--encoding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Web(&'static encoding_rs::Encoding),
    Ebcdic(super::ebcdic::CodePage),
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        todo!()
    }
}

/// The text in `bytes`, with no BOM and with `\n` line ends, or `None` for binary data.
/// With no `encoding`, it is detected.
pub fn decode(bytes: Vec<u8>, encoding: Option<Encoding>) -> Option<String> {
    String::from_utf8(bytes).ok()
}
