//! NATURAL's formats: `A20`, `N7.2`, `P9/1:12`.

/// The bytes of one value in a format such as `N7.2`. A dynamic variable has no fixed size.
pub fn size(format: &str) -> Option<u64> {
    let (letter, length) = format.split_at_checked(1)?;
    let digits = || {
        length
            .split(['.', ','])
            .map(|part| part.trim().parse::<u32>().ok().map(u64::from))
            .sum::<Option<u64>>()
    };
    match letter {
        "A" | "B" | "N" | "I" | "F" => digits(),
        "U" => Some(digits()? * 2),
        "P" => Some(digits()? / 2 + 1),
        "L" => Some(1),
        "C" => Some(2),
        "D" => Some(4),
        "T" => Some(7),
        _ => None,
    }
}

pub fn is_format(text: &str) -> bool {
    text.strip_prefix(['A', 'B', 'C', 'D', 'F', 'I', 'L', 'N', 'P', 'T', 'U'])
        .is_some_and(|length| length.chars().all(|c| c.is_ascii_digit() || ".,".contains(c)))
}
