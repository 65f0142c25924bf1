//! Bytes in any common encoding to text with `\n` line ends.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::ebcdic::{self, CodePage};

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

/// How much of a file decides whether it is UTF-16 or binary.
const SAMPLE: usize = 4096;

/// The text in `bytes`, with no BOM and with `\n` line ends, or `None` for binary data.
/// With no `encoding`, it is detected. A BOM beats both.
pub fn decode(bytes: Vec<u8>, encoding: Option<Encoding>) -> Option<String> {
    let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let text = match marked.map(Encoding::Web).or(encoding) {
        Some(Encoding::Web(encoding)) => encoding.decode(&bytes).0.into_owned(),
        Some(Encoding::Ebcdic(page)) => ebcdic::decode(&bytes, page),
        None => decode_unmarked(bytes)?,
    };
    (!is_binary(text.as_bytes())).then(|| with_line_feeds(text))
}

fn decode_unmarked(bytes: Vec<u8>) -> Option<String> {
    if let Some(encoding) = unmarked_utf16(&bytes) {
        return Some(encoding.decode(&bytes).0.into_owned());
    }
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return Some(text),
        Err(error) => error.into_bytes(),
    };
    if let Some(page) = ebcdic::detect(&bytes) {
        return Some(ebcdic::decode(&bytes, page));
    }
    (!is_binary(&bytes)).then(|| legacy_encoding(&bytes).decode(&bytes).0.into_owned())
}

/// Source is mostly ASCII, so in UTF-16 every other byte is mostly zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    memchr::memchr(0, sample)?;
    let zeros = |first| sample.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly = |many: usize, few: usize| many * 4 > sample.len() && few * 20 < many;
    match (zeros(0), zeros(1)) {
        (even, odd) if mostly(odd, even) => Some(UTF_16LE),
        (even, odd) if mostly(even, odd) => Some(UTF_16BE),
        _ => None,
    }
}

fn legacy_encoding(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    if sound > 2 * broken {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // One or two accents are too little to tell the Latin code pages apart.
    let accents = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    if accents < 4 { WINDOWS_1252 } else { guess }
}

/// A stray NUL in a comment does not make a file binary.
fn is_binary(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    memchr::memchr(0, sample).is_some()
        && sample.iter().filter(|&&byte| byte < b'\t').count() * 100 > sample.len()
}

fn with_line_feeds(mut text: String) -> String {
    // DOS editors end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn legacy_encodings_are_detected() {
        let samples = [
            (WINDOWS_1252, "// Größe der Bestellung, prix en € à payer\nclass A {}\n"),
            (WINDOWS_1252, "// naïve\nclass A {}\n"),
            (encoding_rs::SHIFT_JIS, "// 顧客の注文を管理するクラスです\nclass A {}\n"),
            (encoding_rs::GBK, "// 客户订单管理，计算总金额\nclass A {}\n"),
        ];
        for (encoding, text) in samples {
            assert_eq!(decode(encoding.encode(text).0.into_owned(), None).unwrap(), text);
        }
    }

    #[test]
    fn utf16_needs_no_bom() {
        for text in ["\u{feff}class Café {}\r\n", "class Café {}\r"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes = text.encode_utf16().flat_map(order).collect();
                assert_eq!(decode(bytes, None).unwrap(), "class Café {}\n");
            }
        }
    }

    #[test]
    fn one_broken_byte_does_not_garble_utf8() {
        let bytes = ["// Größe für Käufer ".as_bytes(), b"\xff"].concat();
        assert_eq!(decode(bytes, None).unwrap(), "// Größe für Käufer \u{fffd}");
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0".to_vec(), None), None);
    }

    #[test]
    fn encodings_go_by_their_usual_names() {
        for name in ["Shift-JIS", "latin-1", "cp1252", "UTF_8", "cp936"] {
            assert!(name.parse::<Encoding>().is_ok(), "{name}");
        }
        assert!("klingon".parse::<Encoding>().unwrap_err().contains("windows-1252"));
    }
}
