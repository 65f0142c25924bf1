//! EBCDIC, as fixed 80-byte records or with line ends.

use super::records::RECORD_LENGTH;

const SPACE: u8 = 0x40;
const NEW_LINE: u8 = 0x15;
const LINE_FEED: u8 = 0x25;
const CARRIAGE_RETURN: u8 = 0x0d;
const TAB: u8 = 0x05;

/// Code page 037, from the space on. The bytes below it are control codes.
const PAGE_037: &str = concat!(
    " \u{a0}âäàáãåçñ¢.<(+|&éêëèíîïìß!$*);¬-/ÂÄÀÁÃÅÇÑ¦,%_>?øÉÊËÈÍÎÏÌ`:#@'=\"",
    "Øabcdefghi«»ðýþ±°jklmnopqrªºæ¸Æ¤µ~stuvwxyz¡¿ÐÝÞ®^£¥·©§¶¼½¾[]¯¨´×",
    "{ABCDEFGHI\u{ad}ôöòóõ}JKLMNOPQR¹ûüùúÿ\\÷STUVWXYZ²ÔÖÒÓÕ0123456789³ÛÜÙÚ",
);

/// A code page, as its differences from 037.
#[derive(Debug, PartialEq, Eq)]
struct Variant {
    /// Its own number, then that of its twin which has the euro in place of the currency sign.
    numbers: &'static [u16],
    in_037: &'static str,
    instead: &'static str,
}

const VARIANTS: &[Variant] = &[
    Variant { numbers: &[37, 1140], in_037: "", instead: "" },
    Variant {
        numbers: &[273, 1141], in_037: "ä¢|ß!¬Ä¦@~^§[]{ö}ü\\ÖÜ", instead: "{Ä!~Ü^[ö§ß¢@¬|ä¦ü}Ö\\]"
    },
    Variant {
        numbers: &[277, 1142], in_037: "å¢|!$¬Å¦ø#@ØæÆ¤~^[]{}ü", instead: "}#!¤Å^$ø¦ÆØ@{[]ü¢¬|æå~"
    },
    Variant {
        numbers: &[278, 1143],
        in_037: "äå¢|é!$¬ÄÅ¦É`#@¤~^§[]{ö}ü\\Ö",
        instead: "{}§!`¤Å^#$ö\\éÄÖ]ü¢[¬|ä¦å~É@",
    },
    Variant {
        numbers: &[280, 1144],
        in_037: "àç¢|éèì!¬¦`#@°~^£§[]{ò}ù\\",
        instead: "{\\°!]}~é^òù£§[ì¢#@¬|à¦è`ç",
    },
    Variant { numbers: &[284, 1145], in_037: "ñ¢!Ñ¦#~^[]¨", instead: "¦[]#ñÑ¨¢^!~" },
    Variant { numbers: &[285, 1146], in_037: "¢$~^£[¯", instead: "$£¯¢[^~" },
    Variant {
        numbers: &[297, 1147],
        in_037: "àç¢|éè!¬¦`#@°µ~^£§[]¨{}ù\\",
        instead: "@\\°!{}§^ùµ£à[`¨¢#]¬|~éè¦ç",
    },
    Variant { numbers: &[500, 1148], in_037: "¢|!¬^[]", instead: "[!]^¢¬|" },
    Variant { numbers: &[1047], in_037: "¬Ý^[]¨", instead: "^[¬Ý¨]" },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePage {
    variant: &'static Variant,
    has_euro: bool,
}

impl CodePage {
    /// The code page that a name such as `ebcdic`, `cp037` or `IBM-1047` stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace(['-', '_', ' '], "");
        if name == "ebcdic" {
            return Self::numbered(37);
        }
        let number = ["ebcdic", "ibm", "ccsid", "cp"]
            .iter()
            .fold(name.as_str(), |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
        Self::numbered(number.parse().ok()?)
    }

    fn numbered(number: u16) -> Option<Self> {
        let variant = VARIANTS.iter().find(|variant| variant.numbers.contains(&number))?;
        Some(Self { variant, has_euro: number != variant.numbers[0] })
    }

    /// Control codes become spaces, so that columns stay in place.
    fn characters(self) -> [char; 256] {
        let mut table = [' '; 256];
        table[usize::from(TAB)] = '\t';
        for (slot, usual) in table[usize::from(SPACE)..].iter_mut().zip(PAGE_037.chars()) {
            let mut changes = self.variant.in_037.chars().zip(self.variant.instead.chars());
            let character = changes.find(|&(from, _)| from == usual).map_or(usual, |(_, to)| to);
            *slot = if character == '¤' && self.has_euro { '€' } else { character };
        }
        table
    }
}

/// The code page of `bytes`, if they are EBCDIC text. Square brackets tell 037, 1047 and 500 apart;
/// a national page must be named.
pub fn detect(bytes: &[u8]) -> Option<CodePage> {
    let sample = &bytes[..bytes.len().min(16 * 1024)];
    let mut counts = [0_usize; 256];
    for &byte in sample {
        counts[usize::from(byte)] += 1;
    }
    let count = |wanted: fn(u8) -> bool| -> usize {
        (0..=u8::MAX).filter(|&byte| wanted(byte)).map(|byte| counts[usize::from(byte)]).sum()
    };
    let spaces = count(|byte| byte == SPACE);
    let letters = count(is_letter_or_digit);
    let layout = count(is_layout);
    let punctuation = count(is_punctuation);
    let controls = count(|byte| byte < SPACE) - layout;
    let is_text = spaces * 50 >= sample.len()
        && letters * 10 > punctuation
        && controls * 50 <= sample.len()
        && (spaces + letters + layout + punctuation) * 10 >= sample.len() * 9;
    let brackets = [(500, 0x4a, 0x5a), (1047, 0xad, 0xbd), (37, 0xba, 0xbb)];
    let (number, ..) =
        brackets.into_iter().max_by_key(|&(_, open, close)| counts[open].min(counts[close]))?;
    CodePage::numbered(number).filter(|_| is_text)
}

fn is_letter_or_digit(byte: u8) -> bool {
    matches!(byte, 0x81..=0x89 | 0x91..=0x99 | 0xa2..=0xa9 | 0xc1..=0xc9 | 0xd1..=0xd9 | 0xe2..=0xe9 | 0xf0..=0xf9)
}

fn is_punctuation(byte: u8) -> bool {
    matches!(byte, 0x4a..=0x50 | 0x5a..=0x61 | 0x6a..=0x6f | 0x79..=0x7f | 0xad | 0xba..=0xbd | 0xc0 | 0xd0 | 0xe0)
}

fn is_layout(byte: u8) -> bool {
    matches!(byte, NEW_LINE | LINE_FEED | CARRIAGE_RETURN | TAB)
}

/// The text in `bytes`, one line per record.
pub fn decode(bytes: &[u8], page: CodePage) -> String {
    let characters = page.characters();
    let mut text = String::with_capacity(bytes.len());
    for record in records(bytes) {
        text.extend(record.iter().map(|&byte| characters[usize::from(byte)]));
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// A stray line-end byte in a literal does not turn fixed records into lines.
fn records(bytes: &[u8]) -> Vec<&[u8]> {
    const LONGEST_USUAL_LINE: usize = 256;
    let has_line_feeds = bytes.iter().any(|&byte| matches!(byte, NEW_LINE | LINE_FEED));
    let ends_line = |byte: &u8| match *byte {
        CARRIAGE_RETURN => !has_line_feeds,
        byte => matches!(byte, NEW_LINE | LINE_FEED),
    };
    let line_ends = bytes.iter().filter(|byte| ends_line(byte)).count();
    let are_stray = bytes.len().is_multiple_of(RECORD_LENGTH) && line_ends * LONGEST_USUAL_LINE < bytes.len();
    if line_ends == 0 || are_stray {
        bytes.chunks(RECORD_LENGTH).collect()
    } else {
        bytes.split_inclusive(ends_line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(name: &str) -> CodePage {
        CodePage::from_name(name).unwrap()
    }

    fn encode(text: &str, name: &str) -> Vec<u8> {
        let characters = page(name).characters();
        let byte = |c| (SPACE..=u8::MAX).find(|&byte| characters[usize::from(byte)] == c).unwrap();
        text.chars().map(byte).collect()
    }

    #[test]
    fn records_and_every_line_end_give_the_same_text() {
        let lines = ["       01 A PIC X.", "", "       01 B PIC 9."];
        let fixed = lines.map(|line| encode(&format!("{line:80}"), "ebcdic")).concat();
        let ends = [&[NEW_LINE][..], &[LINE_FEED], &[CARRIAGE_RETURN, LINE_FEED], &[CARRIAGE_RETURN]];
        let with_ends = ends.map(|end| lines.map(|line| encode(line, "ebcdic")).join(end));
        for bytes in with_ends.iter().chain([&fixed]) {
            assert_eq!(decode(bytes, detect(bytes).unwrap()), lines.join("\n") + "\n");
        }
    }

    #[test]
    fn pages_differ_where_they_should() {
        let read = |name| decode(&[0xc1, 0x4a, 0x7c, 0x9f], page(name));
        assert_eq!(
            ["cp037", "IBM-500", "ibm273", "1141"].map(read),
            ["A¢@¤\n", "A[@¤\n", "AÄ§¤\n", "AÄ§€\n"]
        );
        assert_eq!(CodePage::from_name("cp1252"), None);
    }

    #[test]
    fn brackets_tell_the_page() {
        for name in ["cp037", "cp500", "cp1047"] {
            assert_eq!(detect(&encode("int days[12] = { 0 };", name)), Some(page(name)));
        }
    }

    #[test]
    fn other_encodings_are_not_ebcdic() {
        let gbk = encoding_rs::GBK.encode("客户账户余额客户账户余额").0;
        for bytes in [&b"caf\xe9 @ home\n"[..], b"@@@@", b"", b"\0\x01@\xc1", &gbk] {
            assert_eq!(detect(bytes), None, "{bytes:?}");
        }
    }
}
