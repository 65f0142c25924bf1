//! The bytes that an elementary item takes, as IBM Enterprise COBOL lays it out.

use crate::readers::mainframe::facts::Usage;
use crate::readers::mainframe::token::take_while;

/// `None` if the picture is missing or holds something other than picture symbols.
pub fn size(picture: &str, usage: Usage, has_separate_sign: bool) -> Option<u64> {
    if let Usage::Bytes(bytes) = usage {
        return Some(bytes);
    }
    let (mut digits, mut characters, mut is_signed, mut is_wide) =
        (0_u64, 0_u64, false, usage == Usage::National);
    let mut rest = Some(picture).filter(|picture| picture.is_ascii() && !picture.is_empty())?;
    while let Some((symbol, after)) = rest.split_at_checked(1) {
        let times;
        (times, rest) = repetition(after)?;
        match symbol {
            "S" => is_signed = true,
            "V" | "P" => {}
            _ if "9XANGZBECRD0/,.+-*$".contains(symbol) => characters += times,
            _ => return None,
        }
        digits += if symbol == "9" { times } else { 0 };
        is_wide |= matches!(symbol, "N" | "G");
    }
    Some(match usage {
        Usage::Binary | Usage::Compact if digits == 0 => characters,
        Usage::Binary if digits <= 4 => 2,
        Usage::Binary if digits <= 9 => 4,
        Usage::Binary => 8,
        Usage::Compact => (digits as f64 * 10_f64.log2() / 8.0).ceil() as u64,
        Usage::Packed => digits / 2 + 1,
        Usage::UnsignedPacked => digits.div_ceil(2),
        _ => (characters + u64::from(is_signed && has_separate_sign)) * if is_wide { 2 } else { 1 },
    })
}

/// The count in a leading `(12)`, or 1, and the text after it.
fn repetition(text: &str) -> Option<(u64, &str)> {
    let Some(inside) = text.strip_prefix('(') else { return Some((1, text)) };
    let (count, rest) = take_while(inside, |c| c.is_ascii_digit());
    Some((count.parse::<u32>().ok()?.into(), rest.strip_prefix(')')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_follow_picture_and_usage() {
        let cases = [
            ("S9(10)V99", Usage::Display, Some(12)),
            ("S9(7)V99", Usage::Packed, Some(5)),
            ("9(4)", Usage::Packed, Some(3)),
            ("S9(4)", Usage::Binary, Some(2)),
            ("9(5)", Usage::Binary, Some(4)),
            ("S9(10)", Usage::Binary, Some(8)),
            ("9(7)", Usage::Compact, Some(3)),
            ("$$,$$9.99CR", Usage::Display, Some(11)),
            ("SVPP9(3)", Usage::Display, Some(3)),
            ("N(10)", Usage::Display, Some(20)),
            ("X(:LEN:)", Usage::Display, None),
            ("X(99999999999999999999)", Usage::Display, None),
        ];
        for (picture, usage, bytes) in cases {
            assert_eq!(size(picture, usage, false), bytes, "{picture}");
        }
        assert_eq!(size("S9(3)", Usage::Display, true), Some(4));
    }
}
