//! A prompt's text without what changes for reasons elsewhere: line numbers, and links to other modules.

/// The lines of a prompt, with those of its listings cut from their margin of line numbers.
pub fn without_margins<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let mut plain = lines.to_vec();
    let Some(start) = lines.iter().position(|line| *line == "<SOURCE_CODE>") else { return plain };
    let length = lines[start..].iter().take_while(|line| **line != "</SOURCE_CODE>").count();
    // Only a fence starts with backticks there, since code stands right of the margin.
    for listing in plain[start..start + length].split_mut(|line| line.starts_with("```")).skip(1).step_by(2) {
        let digits = |line: &&str| line.bytes().take_while(u8::is_ascii_digit).count();
        let width = listing.iter().map(digits).max().unwrap_or(0);
        listing.iter_mut().for_each(|line| *line = line.get(width + 1..).unwrap_or_default());
    }
    plain
}

/// The same for two prompts that differ only in line numbers, or in the links that they are given.
pub fn fingerprint(text: &str) -> blake3::Hash {
    let (mut hasher, mut is_in_context) = (blake3::Hasher::new(), false);
    for line in without_margins(&text.lines().collect::<Vec<_>>()) {
        is_in_context = line == "<MODULE_CONTEXT>" || is_in_context && line != "</MODULE_CONTEXT>";
        let is_links = (line.starts_with("- [") || line.contains(") > ")) && line.contains(".md)");
        if !(is_in_context && is_links) {
            hasher.update(line.as_bytes()).update(b"\n");
        }
    }
    hasher.finalize()
}
