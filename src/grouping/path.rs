//! The address of a module.

use std::fmt;

/// A module's names from the top down. The empty path is the root, whose page is the overview.
/// Displays as `Trading/Orders`, with `\/` for a slash in a name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModulePath(pub Vec<String>);

impl ModulePath {
    pub fn root() -> Self {
        Self::default()
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Self {
        if text.is_empty() {
            return Self::root();
        }
        let (mut names, mut name) = (Vec::new(), String::new());
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '/' => names.push(std::mem::take(&mut name)),
                '\\' => name.push(chars.next_if(|next| matches!(next, '/' | '\\')).unwrap_or(c)),
                _ => name.push(c),
            }
        }
        names.push(name);
        Self(names)
    }

    /// The last name, or `""` for the root.
    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    pub fn child(&self, name: &str) -> Self {
        Self([&self.0[..], &[name.to_owned()]].concat())
    }

    /// Whether this is `other` or lies below it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    /// This module and those above it, the deepest first, without the root.
    pub(super) fn upwards(&self) -> impl Iterator<Item = Self> {
        (1..=self.depth()).rev().map(|depth| Self(self.0[..depth].to_vec()))
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, name) in self.0.iter().enumerate() {
            if position > 0 {
                f.write_str("/")?;
            }
            let mut chars = name.chars().peekable();
            while let Some(c) = chars.next() {
                // A backslash is doubled only where it could be taken for an escape.
                if c == '/' || (c == '\\' && matches!(chars.peek(), None | Some('/' | '\\'))) {
                    f.write_str("\\")?;
                }
                write!(f, "{c}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slashes_and_backslashes_in_names_survive_being_printed() {
        let path = ModulePath(["I/O", r"App\Http", r"ends\", r"a\/b"].map(str::to_owned).to_vec());
        assert!(path.to_string().starts_with(r"I\/O/App\Http/"));
        assert_eq!(ModulePath::parse(&path.to_string()), path);
        assert!(ModulePath::parse("").is_root());
    }
}
