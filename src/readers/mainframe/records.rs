//! Members that a tool such as `iconv` converted from EBCDIC, and left without line feeds.

/// The length of a record in a source library.
pub const RECORD_LENGTH: usize = 80;

/// NEL, the mainframe's line end, in Latin-1 and in Unicode.
const NEXT_LINE: u8 = 0x85;

/// Turns each NEL into a line feed, in a member that was converted to Latin-1. This comes before
/// decoding, since other code pages have a letter there.
pub fn replace_latin_line_ends(bytes: &mut [u8]) {
    if !bytes.trim_ascii_end().iter().any(|byte| b"\n\r".contains(byte)) && str::from_utf8(bytes).is_err() {
        bytes.iter_mut().filter(|byte| **byte == NEXT_LINE).for_each(|byte| *byte = b'\n');
    }
}

/// `text` with a line feed after each record. Text that has lines already stays as it is.
pub fn with_line_ends(text: String) -> String {
    let body = text.strip_suffix('\n').unwrap_or(&text);
    if body.contains('\n') {
        return text;
    }
    if body.contains(char::from(NEXT_LINE)) {
        return text.replace(char::from(NEXT_LINE), "\n");
    }
    let characters: Vec<char> = body.chars().collect();
    // One line of SQL may have a fitting length by chance, but it has no padding.
    if !characters.len().is_multiple_of(RECORD_LENGTH) || !body.contains("     ") {
        return text;
    }
    let line = |record: &[char]| format!("{}\n", String::from_iter(record).trim_end());
    characters.chunks(RECORD_LENGTH).map(line).collect()
}
