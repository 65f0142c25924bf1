//! Dates as spreadsheets write them.

use std::sync::LazyLock;

use jiff::civil::{Date, Time};
use jiff::{Timestamp, ToSpan};
use regex::Regex;

use super::guard::MONTHS;

/// Three parts in any order, and perhaps a time of day.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(\d+|[a-z]+)([-/., ]+)(\d+|[a-z]+)[-/., ]+(\d+)";
    let time = r"[t, ]+(\d+):(\d+)(?::(\d+))?(?:\.\d+)? ?(am|pm|z|utc)?";
    Regex::new(&format!("^{date}(?:{time})?$")).expect("the pattern is valid")
});

/// Which comes first in `01/02/2026`.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

impl Order {
    /// The one order in which most of these cells are dates.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let counted = |cell, order| isize::from(standard(cell, Some(order)).is_some());
        let lead: isize =
            cells.map(|cell| counted(cell, Self::DayFirst) - counted(cell, Self::MonthFirst)).sum();
        (lead != 0).then_some(if lead > 0 { Self::DayFirst } else { Self::MonthFirst })
    }
}

/// `2026-01-31`, or RFC 3339 if the cell has a time. A time with no zone is taken as UTC.
pub fn standard(cell: &str, order: Option<Order>) -> Option<String> {
    if let Ok(moment) = cell.parse::<Timestamp>() {
        return Some(format!("{moment:.0}"));
    }
    if let Some(days) = cell.parse().ok().filter(|days: &i32| (20_000..80_000).contains(days)) {
        // A date whose cell lost its format shows as the days since Excel's first.
        return Some(Date::constant(1899, 12, 30).checked_add(days.days()).ok()?.to_string());
    }
    let cell = cell.to_lowercase();
    let found = WRITTEN.captures(&cell)?;
    let (first, second, third) = (&found[1], &found[3], &found[4]);
    let is_word = |part: &str| part.starts_with(char::is_alphabetic);
    let date = match order {
        _ if first.len() == 4 && !is_word(first) => date(first, second, third)?,
        _ if is_word(first) => date(third, first, second)?,
        _ if is_word(second) || first == second || found[2].starts_with('.') => date(third, second, first)?,
        Some(Order::DayFirst) => date(third, second, first)?,
        Some(Order::MonthFirst) => date(third, first, second)?,
        None => date(third, second, first).xor(date(third, first, second))?,
    };
    let number = |group| found.get(group).and_then(|digits| digits.as_str().parse::<i8>().ok());
    let Some(hour) = number(5) else { return Some(date.to_string()) };
    let hour = match found.get(8).map(|half| half.as_str()) {
        Some("am") => hour % 12,
        Some("pm") => hour % 12 + 12,
        _ => hour,
    };
    Some(format!("{date}T{}Z", Time::new(hour, number(6)?, number(7).unwrap_or(0), 0).ok()?))
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let named = || MONTHS.iter().zip(1..).find(|(name, _)| month.len() > 2 && name.starts_with(month));
    let month = month.parse().ok().or_else(|| Some(named()?.1))?;
    let year = year.parse().ok().map(|number: i16| if year.len() == 2 { 2000 + number } else { number })?;
    Date::new(year, month, day.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_date() {
        for cell in [
            "2026-12-26",
            "12/26/2026",
            "26/12/26",
            "26.12.2026",
            "26-Dec-2026",
            "December 26, 2026",
            "46382",
        ] {
            assert_eq!(standard(cell, None).as_deref(), Some("2026-12-26"), "{cell}");
        }
        for cell in ["2026-12-26T14:05:00Z", "2026-12-26 15:05:00+01:00", "12/26/2026 2:05 PM"] {
            assert_eq!(standard(cell, None).as_deref(), Some("2026-12-26T14:05:00Z"), "{cell}");
        }
    }

    #[test]
    fn only_its_column_settles_an_ambiguous_date() {
        assert_eq!(standard("01/02/2026", Order::of(["01/02/2026", ""].into_iter())), None);
        let order = Order::of(["01/02/2026", "01/31/2026"].into_iter());
        assert_eq!(standard("01/02/2026", order).as_deref(), Some("2026-01-02"));
    }
}
