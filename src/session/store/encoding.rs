//! A session to the texts of its files, and back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::links::session_boundary;
use super::settings_file::{Header, SettingsFile, refuse_later_version};
use super::transaction::{self, Changes};
use super::{CLASHES, FINGERPRINTS, GLOSSARY, PROJECTION, SETTINGS, TEMPLATES, THREADS, TREE};
use crate::base::files::{FileError, parse_json, pretty_json, read_marked_text};
use crate::facts::Analysis;
use crate::glossary::Glossary;
use crate::grouping::ModuleTree;
use crate::projection::Projection;
use crate::session::{Baseline, Fingerprints, Session, Settings};

/// A session's files, by their names in its folder.
pub type Texts = BTreeMap<String, String>;

/// Empty where nothing is saved.
pub fn read(folder: &Path) -> Result<Texts, FileError> {
    transaction::read(folder, |_| true)
}

/// As [`read`], with any conflict markers left in the texts.
pub fn read_unchecked(folder: &Path) -> Result<Texts, FileError> {
    transaction::read_with(folder, |_| true, read_marked_text)
}

/// `texts` with an empty file for each that a session needs and they lack.
pub fn completed(mut texts: Texts) -> Texts {
    for (name, empty) in [(SETTINGS, "version = 1\nsource = \"\"\n"), (TREE, "{}"), (GLOSSARY, "{}")] {
        let text = texts.entry(name.to_owned()).or_default();
        if text.trim().is_empty() {
            empty.clone_into(text);
        }
    }
    texts
}

/// The session's name and source folder, as its `session.toml` spells them.
pub fn name_and_source(folder: &Path, texts: &Texts) -> Result<(String, String), FileError> {
    let header = SettingsFile::parse(&folder.join(SETTINGS), required(folder, texts, SETTINGS)?)?.header;
    Ok((header.name, header.source))
}

/// Tells whether the files changed between two readings.
pub fn digest(texts: &Texts) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for part in texts.iter().flat_map(|(name, text)| [name, text]) {
        hasher.update(part.as_bytes()).update(&[0]);
    }
    hasher.finalize()
}

/// Whether `folder` is a session's, and not source code with a `session.toml` of its own.
pub fn is_session_folder(folder: &Path) -> bool {
    transaction::exists(folder)
        && ([TREE, GLOSSARY, FINGERPRINTS].iter().any(|name| folder.join(name).exists())
            || source_of(folder).is_ok())
}

/// The source folder that the session in `folder` names. It may not exist.
pub fn source_of(folder: &Path) -> Result<PathBuf, FileError> {
    Ok(folder.join(settings_file(folder)?.header.source.replace('\\', "/")))
}

pub fn settings_of(folder: &Path) -> Result<Settings, FileError> {
    Ok(settings_file(folder)?.settings)
}

/// Empty where the file is absent.
pub fn fingerprints_of(folder: &Path) -> Result<Fingerprints, FileError> {
    let texts = transaction::read(folder, |name| name == FINGERPRINTS)?;
    Ok(optional_json(folder, &texts, FINGERPRINTS)?.unwrap_or_default())
}

fn settings_file(folder: &Path) -> Result<SettingsFile, FileError> {
    let texts = transaction::read(folder, |name| name == SETTINGS)?;
    SettingsFile::parse(&folder.join(SETTINGS), required(folder, &texts, SETTINGS)?)
}

/// Fails if `texts` are not ours to replace: another tool's files, or a later version's.
pub fn refuse_overwrite(folder: &Path, texts: &Texts) -> Result<(), FileError> {
    match (texts.get(SETTINGS), texts.keys().next()) {
        (Some(text), _) => refuse_later_version(&folder.join(SETTINGS), text),
        (None, Some(name)) => Err(FileError::new(
            &folder.join(name),
            format!("it would be overwritten, and with no {SETTINGS} beside it, it is not part of a session"),
            "Move it away, or save to another folder.",
        )),
        (None, None) => Ok(()),
    }
}

/// What a session's files say.
#[derive(Clone, Debug)]
pub struct Stored {
    pub session: Session,
    pub fingerprints: Option<Arc<Fingerprints>>,
}

impl Stored {
    /// `root` is the source folder, where a projection named by hand is looked up.
    pub fn parse(folder: &Path, root: &Path, texts: &Texts) -> Result<Self> {
        let path = |name| folder.join(name);
        let text = |name| required(folder, texts, name);
        let SettingsFile { header, settings } = SettingsFile::parse(&path(SETTINGS), text(SETTINGS)?)?;
        let projection = header.projection.map(|name| projection(folder, root, texts, &name)).transpose()?;
        let templates = texts
            .iter()
            .filter_map(|(name, text)| Some((name.strip_prefix(TEMPLATES)?.to_owned(), text.clone())));
        let session = Session {
            settings: Arc::new(settings),
            projection: projection.map(Arc::new),
            templates: Arc::new(templates.collect()),
            tree: ModuleTree::parse(&path(TREE), text(TREE)?)?,
            glossary: Glossary::parse(&path(GLOSSARY), text(GLOSSARY)?)?,
            out_of_scope: Arc::new(header.out_of_scope),
            threads: optional_json(folder, texts, THREADS)?.unwrap_or_default(),
            clashes: optional_json(folder, texts, CLASHES)?.unwrap_or_default(),
        };
        let fingerprints = optional_json(folder, texts, FINGERPRINTS).map_err(|error| FileError {
            fix: "Restore it from git, or delete it: the next save writes it again.".to_owned(),
            ..error
        })?;
        Ok(Self { session, fingerprints })
    }

    /// What has changed in the code, and the session with its ids following the code that moved.
    pub fn on(&self, analysis: &Analysis) -> (Baseline, Session) {
        let baseline = Baseline::new(self.fingerprints.clone(), analysis, &self.session);
        let mut session = self.session.clone();
        baseline.follow(&mut session);
        (baseline, session)
    }
}

fn required<'a>(folder: &Path, texts: &'a Texts, name: &str) -> Result<&'a str, FileError> {
    texts.get(name).map(String::as_str).ok_or_else(|| {
        let fix = "Restore it from git, or start again with --fresh.";
        FileError::new(&folder.join(name), "the session lacks this file", fix)
    })
}

fn optional_json<T: serde::de::DeserializeOwned>(
    folder: &Path,
    texts: &Texts,
    name: &str,
) -> Result<Option<T>, FileError> {
    texts.get(name).map(|text| parse_json(&folder.join(name), text)).transpose()
}

fn projection(folder: &Path, root: &Path, texts: &Texts, name: &str) -> Result<Projection> {
    if name == PROJECTION {
        return Projection::parse(&folder.join(name), required(folder, texts, name)?);
    }
    if let Some(built_in) = Projection::built_in(name) {
        return Ok(built_in);
    }
    let found = Projection::find_for_session(name, folder, &session_boundary(folder), root);
    found.with_context(|| folder.join(SETTINGS).display().to_string())
}

/// A session on its way into a folder.
pub struct Update<'a> {
    pub name: &'a str,
    /// The source folder, from the session's.
    pub source: &'a str,
    pub new: &'a Stored,
    /// What the folder holds now.
    pub texts: &'a Texts,
    /// What `texts` say, if that is known. A file that says the right thing is left as it is.
    pub old: Option<&'a Stored>,
}

impl Update<'_> {
    pub fn changes(&self) -> Changes {
        let session = &self.new.session;
        let mut changes = Changes::new();
        let mut put = |name: &str, text: Option<String>| {
            if self.texts.get(name) != text.as_ref() {
                changes.insert(name.to_owned(), text);
            }
        };
        put(SETTINGS, Some(self.settings_text()));
        if self.differs(|stored| &stored.session.tree) {
            put(TREE, Some(session.tree.to_json()));
        }
        if self.differs(|stored| &stored.session.glossary) {
            put(GLOSSARY, Some(session.glossary.to_session_json()));
        }
        if self.differs(|stored| &stored.session.threads) {
            put(THREADS, (!session.threads.is_empty()).then(|| pretty_json(&session.threads)));
        }
        if self.differs(|stored| &stored.session.clashes) {
            put(CLASHES, (!session.clashes.is_empty()).then(|| pretty_json(&session.clashes)));
        }
        if self.differs(|stored| &stored.fingerprints) {
            put(FINGERPRINTS, self.new.fingerprints.as_ref().map(pretty_json));
        }
        if self.differs(|stored| &stored.session.projection) {
            let custom = session.projection.as_ref().filter(|projection| !projection.is_built_in());
            let was_carried =
                self.old_header().is_some_and(|old| old.projection.as_deref() == Some(PROJECTION));
            if custom.is_some() || was_carried {
                put(PROJECTION, custom.map(|projection| projection.to_json()));
            }
        }
        let held = self.texts.keys().filter_map(|name| name.strip_prefix(TEMPLATES));
        for name in held.chain(session.templates.keys().map(String::as_str)) {
            put(&format!("{TEMPLATES}{name}"), session.templates.get(name).cloned());
        }
        changes
    }

    fn differs<T: PartialEq>(&self, part: impl Fn(&Stored) -> &T) -> bool {
        self.old.is_none_or(|old| part(old) != part(self.new))
    }

    fn old_header(&self) -> Option<Header> {
        Some(SettingsFile::parse(Path::new(SETTINGS), self.texts.get(SETTINGS)?).ok()?.header)
    }

    fn settings_text(&self) -> String {
        let session = &self.new.session;
        let projection = if self.differs(|stored| &stored.session.projection) {
            let projection = session.projection.as_ref();
            projection.map(|projection| {
                if projection.is_built_in() { &projection.name } else { PROJECTION }.to_owned()
            })
        } else {
            self.old_header().and_then(|old| old.projection)
        };
        let header = Header {
            name: self.name.to_owned(),
            source: self.source.to_owned(),
            projection,
            out_of_scope: (*session.out_of_scope).clone(),
        };
        let file = SettingsFile { header, settings: (*session.settings).clone() };
        file.write_over(self.texts.get(SETTINGS).map(String::as_str))
    }
}
