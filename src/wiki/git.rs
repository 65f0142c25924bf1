//! What the wiki asks of git.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::base::git;
use crate::base::sign_off::timestamp;
use crate::facts::Lines;

const BRANCH_PREFIX: &str = "docs/codebrief-";
const UNSAFE_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What git knows of the source folder. Outside git, that is nothing.
pub struct Checkout {
    head: Option<String>,
    /// The files that are as `head` has them.
    committed: BTreeSet<String>,
    pub links: SourceLinks,
}

/// The ways from a page to a source file.
#[derive(Clone, Debug, Default)]
pub struct SourceLinks {
    /// The web address of the remote `origin`.
    repository: Option<String>,
    /// The source folder in the repository: empty, or with `/` at its end.
    prefix: String,
    /// From the wiki's folder up to the top of the repository, if it is in there.
    way_up: Option<String>,
}

impl Checkout {
    pub fn of(source: &Path, wiki: &Path) -> Self {
        let ask = |args: &[&str]| git::text(source, args).ok();
        let files = |args: &[&str]| -> Option<BTreeSet<String>> {
            Some(ask(args)?.split('\0').map(str::to_owned).collect())
        };
        let changed = files(&["diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--"]);
        let committed = files(&["ls-files", "-z"]).zip(changed).map(|(all, changed)| &all - &changed);
        let prefix = ask(&["rev-parse", "--show-prefix"]).unwrap_or_default();
        let top = source.ancestors().nth(prefix.matches('/').count()).unwrap_or(source);
        let depth =
            dunce::canonicalize(wiki).ok().and_then(|it| Some(it.strip_prefix(top).ok()?.iter().count()));
        let repository = ask(&["config", "--get", "remote.origin.url"]).and_then(|url| web_address(&url));
        Self {
            head: commit_id(source),
            committed: committed.unwrap_or_default(),
            links: SourceLinks { repository, prefix, way_up: depth.map(|depth| "../".repeat(depth)) },
        }
    }

    /// The current commit, unless one of `files` differs from it.
    pub fn commit_of(&self, files: &[String]) -> Option<String> {
        self.head.clone().filter(|_| files.iter().all(|file| self.committed.contains(file)))
    }
}

impl SourceLinks {
    /// In GitHub's form, unless the host's name tells of another.
    pub fn on_the_web(&self, commit: &str, path: &str, lines: Option<Lines>) -> Option<String> {
        let (repository, path) = (self.repository.as_ref()?, self.in_repository(path));
        let host = repository.split('/').nth(2)?;
        let (folder, first, last) = match host {
            "bitbucket.org" => ("src", "#lines-", ":"),
            _ if host.contains("gitlab") => ("-/blob", "#L", "-"),
            _ if ["codeberg", "gitea", "forgejo"].iter().any(|name| host.contains(name)) => {
                ("src/commit", "#L", "-L")
            }
            _ => ("blob", "#L", "-L"),
        };
        Some(format!("{repository}/{folder}/{commit}/{path}{}", fragment(lines, first, last)))
    }

    pub fn beside_the_wiki(&self, path: &str, lines: Option<Lines>) -> Option<String> {
        Some(format!("{}{}{}", self.way_up.as_ref()?, self.in_repository(path), fragment(lines, "#L", "-L")))
    }

    fn in_repository(&self, path: &str) -> String {
        utf8_percent_encode(&format!("{}{path}", self.prefix), UNSAFE_IN_PATH).to_string()
    }
}

fn fragment(lines: Option<Lines>, first: &str, last: &str) -> String {
    match lines {
        Some(Lines { start, end }) if start == end => format!("{first}{start}"),
        Some(Lines { start, end }) => format!("{first}{start}{last}{end}"),
        None => String::new(),
    }
}

/// A remote's address for a browser, without the user and the password that it may hold.
fn web_address(remote: &str) -> Option<String> {
    let (scheme, (server, path)) = match remote.split_once("://") {
        Some((scheme, rest)) => (scheme, rest.split_once('/')?),
        None => ("ssh", remote.split_once(':')?),
    };
    let server = server.rsplit('@').next()?;
    let (scheme, host) = match scheme {
        "http" | "https" => (scheme, server),
        "ssh" | "git" => ("https", server.split(':').next()?),
        _ => return None,
    };
    let path = path.trim_matches('/').trim_end_matches(".git");
    let is_plain = |text: &str, also| {
        text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~%/".contains(c) || c == also)
    };
    (host.contains('.') && is_plain(host, ':') && is_plain(path, '/'))
        .then(|| format!("{scheme}://{host}/{path}"))
}

pub fn commit_id(folder: &Path) -> Option<String> {
    git::text(folder, &["rev-parse", "--verify", "HEAD"]).ok()
}

/// The last commit that changed `source` outside `output`, so that committing a wiki does not change it.
pub fn last_commit(source: &Path, output: &Path) -> Option<String> {
    let output = dunce::canonicalize(output).or_else(|_| std::path::absolute(output)).ok()?;
    let excluded =
        output.strip_prefix(source).map(|inside| format!(":(exclude,literal){}", inside.display()));
    let args: Vec<_> =
        ["rev-list", "-1", "HEAD", "--", "."].into_iter().chain(excluded.as_deref().ok()).collect();
    git::text(source, &args).ok().filter(|commit| !commit.is_empty())
}

/// Switches the repository around `folder` to a new branch, and gives its name. A branch of ours
/// that is checked out already is kept, so that a resumed run stays on it. Nothing is committed.
pub fn create_branch(folder: &Path) -> Result<String> {
    let current =
        git::text(folder, &["branch", "--show-current"]).context("--create-branch needs a git repository")?;
    if current.starts_with(BRANCH_PREFIX) {
        return Ok(current);
    }
    let branch = format!("{BRANCH_PREFIX}{}", timestamp().replace(['-', ':', 'Z'], "").replace('T', "-"));
    git::text(folder, &["checkout", "-b", &branch]).context("cannot create the branch")?;
    Ok(branch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_gives_its_web_address_and_never_its_password() {
        for remote in
            ["git@example.com:a/b.git", "https://me:pw@example.com/a/b/", "ssh://git@example.com:22/a/b"]
        {
            assert_eq!(web_address(remote).as_deref(), Some("https://example.com/a/b"));
        }
        for remote in
            ["../b", "C:/b", "file:///b", "https://example.com/b?token=1", "https://example.com/b)(c"]
        {
            assert_eq!(web_address(remote), None);
        }
    }
}
