//! The paths of routes.

use std::collections::BTreeSet;

use compact_str::CompactString;

use crate::facts::{Analysis, EntryKind};
use crate::readers::found::{Fact, Found};

/// The HTTP verb that `word` is, in upper case.
pub fn verb(word: &str) -> Option<CompactString> {
    const VERBS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(word)).map(Into::into)
}

/// The parts with one slash before and between them. The last keeps a slash at its end.
pub fn join(parts: &[&str]) -> String {
    let mut path = String::from("/");
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if !path.ends_with('/') {
            path.push('/');
        }
        path.push_str(part.trim_start_matches('/'));
    }
    path
}

/// Like [`join`], for frameworks to which a slash at the end means nothing.
pub fn join_trimmed(parts: &[&str]) -> String {
    join(&[join(parts).trim_end_matches('/')])
}

/// Says which routes hold a part that is known only at run time, once for each part.
pub fn warn_of_unknown_parts(analysis: &Analysis, found: &mut Found) {
    let mut warned = BTreeSet::new();
    for (component, fact) in &found.facts {
        if let Fact::EntryPoint(entry) = fact
            && entry.kind == EntryKind::Route
            && !analysis[*component].declared.is_test
            && let Some(part) = entry.name.split("${").nth(1).and_then(|rest| rest.split('}').next())
        {
            let path = analysis.path_of(*component, &entry.place);
            if warned.insert(part) {
                let line = entry.place.line;
                found
                    .warnings
                    .push(format!("{path}:{line}: the value of `{part}` in a route's path is not known"));
            }
        }
    }
}
