//! A folder's files as they were at a git revision.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::git;

/// A larger file is never read as code, so only its size is copied.
const LARGEST_FILE: u64 = 8 << 20;
const FILES_AT_ONCE: usize = 500;

struct Blob {
    id: String,
    size: u64,
    path: PathBuf,
}

/// Writes the regular files that `folder` held at `revision` into `target`. The repository is only
/// read, and none of its filters or hooks is run.
pub fn copy(folder: &Path, revision: &str, target: &Path) -> Result<()> {
    ensure!(
        !revision.is_empty() && !revision.starts_with('-'),
        "a revision cannot start with a dash or be empty"
    );
    let listing = git::bytes(folder, &["ls-tree", "-r", "-l", "-z", revision, "--", "."])?;
    let blobs: Vec<_> = String::from_utf8_lossy(&listing).split('\0').filter_map(Blob::parse).collect();
    ensure!(!blobs.is_empty(), "the folder has no files at that revision");
    for blobs in blobs.chunks(FILES_AT_ONCE) {
        let mut ids = tempfile::tempfile()?;
        for blob in blobs.iter().filter(|blob| blob.size <= LARGEST_FILE) {
            writeln!(ids, "{}", blob.id)?;
        }
        ids.rewind()?;
        let contents = git::bytes_from(folder, &["cat-file", "--batch"], ids.into())?;
        let mut rest = &contents[..];
        for blob in blobs {
            let path = target.join(&blob.path);
            fs::create_dir_all(path.parent().unwrap_or(target))?;
            let mut file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
            if blob.size > LARGEST_FILE {
                file.set_len(blob.size)?;
                continue;
            }
            let content;
            (content, rest) =
                next_content(rest, blob).with_context(|| format!("git lacks {}", blob.path.display()))?;
            file.write_all(content)?;
        }
    }
    Ok(())
}

/// `cat-file --batch` prints a line that ends with the size, then the content and a line end.
fn next_content<'a>(output: &'a [u8], blob: &Blob) -> Option<(&'a [u8], &'a [u8])> {
    let rest = output.strip_prefix(format!("{} blob {}\n", blob.id, blob.size).as_bytes())?;
    let (content, rest) = rest.split_at_checked(blob.size as usize)?;
    Some((content, rest.get(1..)?))
}

impl Blob {
    /// `None` for a link, a submodule, or a path that would leave the folder or enter git's own.
    fn parse(entry: &str) -> Option<Self> {
        let (facts, path) = entry.split_once('\t')?;
        let [mode, _, id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let is_plain =
            |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        let size = size.parse().ok()?;
        (mode.starts_with("100") && Path::new(path).components().all(is_plain)).then(|| Self {
            id: id.to_owned(),
            size,
            path: path.into(),
        })
    }
}
