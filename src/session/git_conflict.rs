//! A session that git could not merge line by line, merged field by field.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::merge::merge_quietly;
use super::store::{self, Changes, Stored, Texts, Update, Writer};
use super::{Summary, Versions, merge};
use crate::base::files::{FileError, parse_json, parse_toml, write_atomic};
use crate::base::git;
use crate::base::text::decode::decode;

const OTHER_BRANCH: &str = "the other branch";

pub struct Resolved {
    /// The names of the files that were in conflict.
    pub files: Vec<String>,
    /// What the other branch brought to them.
    pub summary: Summary,
}

/// Merges the files in `folder` that hold conflict markers, or that git merged into something
/// invalid. Any other file is left alone, since a person may have resolved it. `None` if all are sound.
pub fn resolve(folder: &Path) -> Result<Option<Resolved>> {
    if !store::exists(folder) {
        return Ok(None);
    }
    let writer = Writer::lock(folder)?;
    let on_disk = store::read_unchecked(folder)?;
    let mut texts = Versions { base: on_disk.clone(), ours: on_disk.clone(), theirs: on_disk.clone() };
    let mut files = Vec::new();
    for (name, text) in &on_disk {
        let Some(sides) = sides_of(folder, name, text) else { continue };
        for (texts, side) in
            [(&mut texts.base, sides.base), (&mut texts.ours, sides.ours), (&mut texts.theirs, sides.theirs)]
        {
            match side {
                Some(side) => texts.insert(name.clone(), side),
                None => texts.remove(name),
            };
        }
        files.push(name.clone());
    }
    if files.is_empty() {
        return Ok(None);
    }
    let (mut merged, summary, _) = merge_texts(folder, texts, on_disk.get(store::SETTINGS))?;
    let removed = on_disk.keys().filter(|name| !merged.contains_key(*name));
    let mut changes: Changes = removed.map(|name| (name.clone(), None)).collect();
    merged.retain(|name, text| on_disk.get(name) != Some(text));
    changes.extend(merged.into_iter().map(|(name, text)| (name, Some(text))));
    writer.commit(&changes)?;
    Ok(Some(Resolved { files, summary }))
}

/// The three versions of a file that needs merging. A version that lacks the file is `None`.
fn sides_of(folder: &Path, name: &str, text: &str) -> Option<Versions<Option<String>>> {
    let marked = between_markers(text);
    let is_invalid = match name {
        store::SETTINGS => parse_toml::<toml::Table>(folder, text).is_err(),
        _ => !name.contains('/') && parse_json::<serde::de::IgnoredAny>(folder, text).is_err(),
    };
    if marked.is_none() && !is_invalid {
        return None;
    }
    let Some(recorded) = recorded_by_git(folder, name) else { return marked };
    // A line that no version has was typed into the conflict by hand, and must not be lost.
    let versions = [&recorded.base, &recorded.ours, &recorded.theirs];
    let known: FxHashSet<_> = versions.into_iter().flatten().flat_map(|text| text.lines()).collect();
    let is_edited = text.lines().any(|line| !known.contains(line) && !is_marker(line));
    match is_edited {
        true => marked.map(|marked| Versions { base: recorded.base.clone(), ..marked }),
        false => Some(recorded),
    }
}

/// From the index while a merge, a rebase or a stash is in conflict, else from the merge under
/// way, else from the merge commit that last changed the file.
fn recorded_by_git(folder: &Path, name: &str) -> Option<Versions<Option<String>>> {
    let file_at = |revision: &str| {
        decode(git::bytes(folder, &["cat-file", "blob", &format!("{revision}:./{name}")]).ok()?, None)
    };
    let staged = Versions { base: ":1", ours: ":2", theirs: ":3" }.map(file_at);
    if staged.ours.is_some() || staged.theirs.is_some() {
        return Some(staged);
    }
    let merged = |ours: &str, theirs: &str| {
        let base = git::text(folder, &["merge-base", ours, theirs]).ok()?;
        Some(Versions { base: base.as_str(), ours, theirs }.map(file_at))
    };
    merged("HEAD", "MERGE_HEAD").or_else(|| {
        let last = git::text(folder, &["rev-list", "-1", "HEAD", "--", name]).ok()?;
        // A file that was cut off or edited since is not what that merge made.
        git::bytes(folder, &["diff", "--quiet", "--no-ext-diff", "--no-textconv", "HEAD", "--", name])
            .ok()?;
        merged(&format!("{last}^1"), &format!("{last}^2"))
    })
}

const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

fn is_marker(line: &str) -> bool {
    MARKERS.iter().any(|marker| line.starts_with(marker))
}

/// The versions that the conflict markers in `text` show. Only git's `diff3` style shows the base.
fn between_markers(text: &str) -> Option<Versions<Option<String>>> {
    let [start, base_start, middle, end] = MARKERS;
    let mut sides = Versions { base: String::new(), ours: String::new(), theirs: String::new() };
    let (mut within, mut conflicts, mut bases) = (end, 0, 0);
    for line in text.split_inclusive('\n') {
        let marker = MARKERS.into_iter().find(|marker| line.starts_with(marker));
        if let Some(marker) = marker.filter(|marker| within != end || *marker == start) {
            within = marker;
            conflicts += usize::from(marker == start);
            bases += usize::from(marker == base_start);
            continue;
        }
        for (side, marker) in
            [(&mut sides.ours, start), (&mut sides.base, base_start), (&mut sides.theirs, middle)]
        {
            if within == marker || within == end {
                side.push_str(line);
            }
        }
    }
    let Versions { base, ours, theirs } = sides;
    (conflicts > 0 && within == end).then(|| Versions {
        base: (bases == conflicts).then_some(base),
        ours: Some(ours),
        theirs: Some(theirs),
    })
}

/// The merged files, what they bring to our side, and whether anything clashed. `settings_on_disk`
/// holds the comments of both sides, as far as git could merge them.
fn merge_texts(
    folder: &Path,
    texts: Versions<Texts>,
    settings_on_disk: Option<&String>,
) -> Result<(Texts, Summary, bool)> {
    let texts = texts.map(store::completed);
    let (name, source) = store::name_and_source(folder, &texts.ours)?;
    // Nothing has checked `source`, so no projection is looked up outside the repository.
    let mut root = folder.join(&source);
    if !store::session_boundary(folder).contains(&root) {
        root = folder.to_owned();
    }
    let parse = |texts, side| {
        Stored::parse(folder, &root, texts).with_context(|| format!("in {side} of the conflict"))
    };
    let stored = Versions {
        base: parse(&texts.base, "the base")?,
        ours: parse(&texts.ours, "our side")?,
        theirs: parse(&texts.theirs, "their side")?,
    };
    let session = merge(stored.each_ref().map(|stored| &stored.session), OTHER_BRANCH);
    let fingerprints = merge_quietly(stored.each_ref().map(|stored| &stored.fingerprints));
    let summary = Summary::between(&stored.ours.session, &session);
    let brought = &stored.theirs.session.clashes;
    let has_clash = session.clashes_since(&stored.ours.session).iter().any(|clash| !brought.contains(clash));

    let mut merged = texts.ours.clone();
    let commented = settings_on_disk
        .and_then(|text| between_markers(text).map_or(Some(text.clone()), |sides| sides.ours));
    if let Some(text) = commented.filter(|text| text.parse::<toml::Table>().is_ok()) {
        merged.insert(store::SETTINGS.to_owned(), text);
    }
    let new = &Stored { session, fingerprints };
    for (name, text) in
        (Update { name: &name, source: &source, new, texts: &merged, old: Some(&stored.ours) }).changes()
    {
        match text {
            Some(text) => merged.insert(name, text),
            None => merged.remove(&name),
        };
    }
    Ok((merged, summary, has_clash))
}

/// Merges three versions of the session file at `path` into the file `ours`, as a git merge driver
/// must. A driver can write only that file, so one with a clash gets markers for [`resolve`].
pub fn drive(files: Versions<&Path>, path: &Path) -> Result<bool> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let sides = files.try_map(|file| {
        let bytes = fs::read(file).map_err(|error| FileError::io(file, "read", &error))?;
        decode(bytes, None).with_context(|| format!("{} is not text", path.display()))
    })?;
    let mut beside = store::read_unchecked(folder).unwrap_or_default();
    beside.retain(|name, _| name == store::PROJECTION);
    let texts = sides.each_ref().map(|text| {
        let own = (!text.is_empty()).then(|| (name.to_string(), text.clone()));
        beside.clone().into_iter().chain(own).collect()
    });
    // The line-by-line merge of session.toml keeps the comments and unknown keys of both sides.
    let by_line = (name == store::SETTINGS).then(|| merged_by_line(files)).flatten();
    let merged = merge_texts(folder, texts, by_line.as_ref()).ok().filter(|(.., has_clash)| !has_clash);
    let text = merged.and_then(|(mut merged, ..)| merged.remove(name.as_ref()));
    let is_merged = text.is_some();
    let [start, base_start, middle, end] = MARKERS;
    let Versions { base, ours, theirs } = sides.map(|text| text.trim_end().to_owned());
    let marked =
        || format!("{start} ours\n{ours}\n{base_start} base\n{base}\n{middle}\n{theirs}\n{end} theirs\n");
    write_atomic(files.ours, text.unwrap_or_else(marked))?;
    Ok(is_merged)
}

fn merged_by_line(files: Versions<&Path>) -> Option<String> {
    let Versions { base, ours, theirs } = files.try_map(|file| file.to_str().ok_or(())).ok()?;
    decode(git::bytes(Path::new("."), &["merge-file", "-p", "--ours", "--", ours, base, theirs]).ok()?, None)
}

/// Names the driver in the session's `.gitattributes`, and defines it in the clone's configuration.
/// A clone that lacks the definition merges line by line.
pub fn install_driver(folder: &Path) -> Result<()> {
    let settings = [("name", "codebrief session"), ("driver", "codebrief merge --driver %O %A %B %P")];
    for (key, value) in settings {
        let set = git::bytes(folder, &["config", "--local", &format!("merge.codebrief.{key}"), value]);
        set.context("the driver needs a session that lies in a git repository")?;
    }
    let path = folder.join(".gitattributes");
    anyhow::ensure!(!path.is_symlink(), "{} is a link. Replace it with a copy.", path.display());
    let mut text = if path.exists() { crate::base::files::read_text(&path)? } else { String::new() };
    for name in store::MERGED_BY_FIELD {
        let line = format!("/{name} merge=codebrief");
        if !text.lines().any(|held| held == line) {
            text = format!("{}\n{line}\n", text.trim_end()).trim_start().to_owned();
        }
    }
    Ok(write_atomic(&path, text)?)
}
