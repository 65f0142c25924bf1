//! What must hold for any input at all. The property tests and the fuzz target both check it.

use super::{Language, ebcdic};

/// Reads `bytes` as UTF-8 and as EBCDIC with every scanner, and panics if a result is unsound.
pub fn check_scanners(bytes: &[u8]) {
    let from_ebcdic = ebcdic::detect(bytes).map(|page| ebcdic::decode(bytes, page));
    for text in from_ebcdic.into_iter().chain([String::from_utf8_lossy(bytes).replace('\r', "\n")]) {
        Language::recognise("MEMBER", &text);
        for &language in Language::ALL {
            check(language, &text);
        }
    }
}

fn check(language: Language, text: &str) {
    let line_count = text.lines().count();
    assert_eq!(language.clean(text).lines().count(), line_count, "{language:?} must keep lines in place");
    let scanned = language.scan("MEMBER", text);
    assert_eq!(scanned.declarations.len(), scanned.mentions.len());
    for declared in &scanned.declarations {
        let spans =
            declared.members.iter().map(|member| member.lines).chain([declared.lines]).chain(scanned.licence);
        for lines in spans {
            let is_in_file = 1 <= lines.start && lines.start <= lines.end && lines.end as usize <= line_count;
            assert!(is_in_file, "{language:?} gave {lines:?} in {line_count} lines");
        }
        for (number, member) in (0..).zip(&declared.members) {
            assert!(member.parent.is_none_or(|parent| parent < number), "{language:?} put a parent last");
        }
    }
}
