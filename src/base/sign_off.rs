//! Who accepted a term or a module, and when.

use std::fmt;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::git;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SignOff {
    pub by: String,
    /// RFC 3339 in UTC, to the second.
    pub at: String,
}

impl SignOff {
    pub fn now(by: &str) -> Self {
        Self { by: by.to_owned(), at: timestamp() }
    }

    /// This one or, where `earlier` is from the same second, the next second's.
    pub fn unlike(&self, earlier: Option<&Self>) -> Self {
        let next = || self.at.parse::<Timestamp>().ok()?.checked_add(SignedDuration::from_secs(1)).ok();
        match next().filter(|_| earlier == Some(self)) {
            Some(next) => Self { by: self.by.clone(), at: format!("{next:.0}") },
            None => self.clone(),
        }
    }
}

impl fmt::Display for SignOff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let day = self.at.split(['T', ' ']).next().unwrap_or_default();
        write!(f, "{} on {day}", self.by)
    }
}

/// The present moment as RFC 3339 in UTC, to the second.
pub fn timestamp() -> String {
    format!("{:.0}", Timestamp::now())
}

/// Git's user name as seen from `folder`, else the login name.
pub fn reviewer(folder: &Path) -> String {
    let from_git = git::text(folder, &["config", "user.name"]).ok();
    let logins = ["USER", "USERNAME"].map(|name| std::env::var(name).ok());
    from_git
        .into_iter()
        .chain(logins.into_iter().flatten())
        .find(|name| !name.is_empty())
        .unwrap_or_else(|| "unknown".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_day_is_shown_whatever_follows_it() {
        for at in ["2026-01-31T09:00:00Z", "2026-01-31 09:00:00Z", "2026-01-31"] {
            assert_eq!(SignOff { by: "tester".into(), at: at.into() }.to_string(), "tester on 2026-01-31");
        }
    }

    #[test]
    fn a_second_sign_off_in_one_second_still_differs() {
        let first = SignOff { by: "tester".into(), at: "2026-01-31T23:59:59Z".into() };
        assert_eq!(first.unlike(Some(&first)).at, "2026-02-01T00:00:00Z");
        assert_eq!(first.unlike(None), first);
    }
}
