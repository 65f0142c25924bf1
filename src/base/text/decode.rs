//! Bytes to text with `\n` line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// As in git, a NUL this early in a file marks it as binary.
const BINARY_TEST_BYTES: usize = 8_000;

/// The text in `bytes`, with no BOM and with `\n` line ends, or `None` for binary data. A BOM beats
/// `encoding`. With neither, the library decides.
pub fn decode(bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Option<String> {
    let encoding = match Encoding::for_bom(&bytes).map(|(marked, _)| marked).or(encoding) {
        Some(encoding) => encoding,
        None if is_binary(&bytes) => return None,
        None => detect(&bytes),
    };
    let text = encoding.decode(&bytes).0.into_owned();
    Some(with_line_feeds(text))
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector gives the same answer, many times more slowly.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(BINARY_TEST_BYTES)].contains(&0)
}

fn with_line_feeds(mut text: String) -> String {
    // DOS editors end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_16BE, WINDOWS_1252};

    use super::*;

    #[test]
    fn legacy_encodings_are_detected() {
        let samples = [
            (WINDOWS_1252, "// Größe der Bestellung, prix en € à payer\nclass A {}\n"),
            (SHIFT_JIS, "// 顧客の注文を管理するクラスです\nclass A {}\n"),
            (GBK, "// 客户订单管理，计算总金额\nclass A {}\n"),
        ];
        for (encoding, text) in samples {
            assert_eq!(decode(encoding.encode(text).0.into_owned(), None).unwrap(), text);
        }
    }

    #[test]
    fn utf16_needs_a_bom_or_its_name() {
        let bytes = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(decode(bytes("\u{feff}Café\r\n"), Some(GBK)).unwrap(), "Café\n");
        assert_eq!(decode(bytes("Café\r"), Some(UTF_16BE)).unwrap(), "Café\n");
        assert_eq!(decode(bytes("Café\r"), None), None);
    }
}
