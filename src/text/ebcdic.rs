//! EBCDIC, as fixed 80-byte records or with line ends.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CodePage {
    #[default]
    Cp037,
}

impl CodePage {
    /// The code page that a name such as `ebcdic`, `cp037` or `IBM-1047` stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        None
    }
}

/// The code page of `bytes`, if they are EBCDIC text.
pub fn detect(bytes: &[u8]) -> Option<CodePage> {
    None
}

/// The text in `bytes`, one line per record.
pub fn decode(bytes: &[u8], page: CodePage) -> String {
    todo!()
}
