//! Named constants, where they give the size of a picture or a table.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Constants(FxHashMap<CompactString, i64>);

impl Constants {
    /// A value that is not a whole number, or arithmetic on such, is passed over.
    pub fn define(&mut self, name: &str, value: &str) {
        if let Some(number) = self.calculate(value) {
            self.0.insert(name.into(), number);
        }
    }

    fn number(&self, word: &str) -> Option<i64> {
        word.parse().ok().or_else(|| self.0.get(word).copied())
    }

    /// Some compilers go from left to right and others multiply first, so the two must agree.
    fn calculate(&self, text: &str) -> Option<i64> {
        let mut words = text.split_whitespace();
        let (mut result, mut has_added) = (self.number(words.next()?)?, false);
        while let Some(operator) = words.next() {
            let operand = self.number(words.next()?)?;
            has_added |= matches!(operator, "+" | "-");
            result = match operator {
                "+" => result.checked_add(operand),
                "-" => result.checked_sub(operand),
                "*" if !has_added => result.checked_mul(operand),
                "/" if !has_added => result.checked_div(operand),
                _ => None,
            }?;
        }
        Some(result)
    }

    /// The elements of a table with bounds such as `12`, `MAX-ROWS` or NATURAL's `3,0:#LAST`.
    pub fn elements(&self, bounds: &str) -> Option<u64> {
        bounds.split(',').try_fold(1_u64, |product, dimension| {
            let (low, high) = dimension.split_once(':').unwrap_or(("1", dimension));
            let count = self.calculate(high)?.checked_sub(self.calculate(low)?)?.checked_add(1)?;
            product.checked_mul(u64::try_from(count).ok()?)
        })
    }

    /// `X(NAME-LEN)` as `X(20)`, if the picture names a constant.
    pub fn in_picture(&self, picture: &str) -> Option<CompactString> {
        let is_named = |part: &str| self.0.contains_key(part.split(')').next().unwrap_or_default());
        if self.0.is_empty() || !picture.split('(').skip(1).any(is_named) {
            return None;
        }
        let mut parts = picture.split('(');
        let start = CompactString::from(parts.next()?);
        parts.try_fold(start, |text, part| {
            let (count, rest) = part.split_once(')')?;
            Some(format_compact!("{text}({}){rest}", self.number(count)?))
        })
    }
}
