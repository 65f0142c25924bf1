//! One file, from its bytes to all that it says by itself.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::discovery::origin::{self, Foreign};
use super::encoding::{Encoding, source_text};
use super::parsed::{Facts, Parsed, Part};
use super::syntax::{self, Language};
use super::{Options, languages, mainframe, plain};
use crate::base::text::mask::{Masker, Syntax};
use crate::base::text::{counted, tokens};
use crate::facts::lines::{self, LineIndex};
use crate::facts::{LanguageProfile, Lines, SourceFile};

const MAX_MEGABYTES: u64 = 4;
/// For all the files that are not source, together.
const MAX_OTHER_MEGABYTES: u64 = 128;
const MAX_LINE_BYTES: usize = 100_000;

#[derive(Clone, Copy)]
pub enum Frontend {
    Code(&'static Language),
    Mainframe(mainframe::Language),
    Plain(plain::Language),
}

pub struct ReadFile {
    pub file: SourceFile,
    pub frontend: Frontend,
    pub parsed: Parsed,
}

pub enum Outcome {
    Read(Box<ReadFile>),
    /// With its size in bytes.
    SetAside(Foreign, usize),
    Skipped(String),
    NotSource,
}

/// What the cache holds for a file.
#[derive(Serialize, Deserialize)]
struct Entry {
    has_secrets: bool,
    parsed: Result<Parsed, String>,
}

/// Reads files below one root, with the user's encoding and masks.
#[derive(Debug)]
pub struct Reader {
    root: PathBuf,
    encoding: Option<Encoding>,
    masker: Masker,
}

impl Frontend {
    fn of(path: &str, text: &str) -> Option<Self> {
        let code = languages::by_extension(path).find(|language| (language.claims)(path, text));
        let mainframe =
            || mainframe::Language::may_be(path).then(|| mainframe::Language::recognise(path, text))?;
        let plain = || plain::Language::of(path, text).filter(|_| !text.trim().is_empty());
        code.map(Self::Code).or_else(|| mainframe().map(Self::Mainframe)).or_else(|| plain().map(Self::Plain))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Code(language) => language.name,
            Self::Mainframe(language) => language.name(),
            Self::Plain(language) => language.name,
        }
    }

    fn profile(self) -> LanguageProfile {
        match self {
            Self::Code(language) => language.profile,
            Self::Mainframe(language) => language.profile(),
            Self::Plain(language) => language.profile(),
        }
    }

    fn parse(self, path: &str, text: &str) -> Result<Parsed, String> {
        let mut parsed = match self {
            Self::Code(language) => syntax::read(language, path, text)?,
            Self::Mainframe(language) => from_scan(language.scan(path, text), text),
            Self::Plain(language) => {
                from_plain(plain::scan(language, path, &language.clean(text.to_owned())))
            }
        };
        if !self.profile().is_mainframe && origin::is_test(path) {
            parsed.parts.iter_mut().for_each(|part| part.declared.is_test = true);
        }
        Ok(parsed)
    }

    fn syntax(self) -> Syntax {
        match self {
            Self::Mainframe(mainframe::Language::Jcl | mainframe::Language::Csd) => Syntax::Data,
            Self::Plain(language) if language.is_command_language() => Syntax::Data,
            _ => Syntax::Program,
        }
    }

    /// The text that prompts show.
    fn clean(self, text: String) -> String {
        match self {
            Self::Code(_) => text,
            Self::Mainframe(language) => language.clean(&text),
            Self::Plain(language) => language.clean(text),
        }
    }
}

fn from_scan(scanned: mainframe::Scanned, text: &str) -> Parsed {
    let pieces =
        scanned.declarations.iter().enumerate().map(|(index, declared)| (declared.lines, index)).collect();
    let spans =
        lines::share(pieces, scanned.declarations.len(), LineIndex::new(text).count(), scanned.licence);
    let mentions = scanned.mentions.into_iter().chain(std::iter::repeat_with(Vec::new));
    let parts = scanned.declarations.into_iter().zip(spans).zip(mentions);
    Parsed {
        parts: parts
            .map(|((declared, spans), mentions)| Part { declared, spans, mentions, ..Part::default() })
            .collect(),
        warnings: scanned.warnings,
        facts: Facts::Mainframe(Box::new(scanned.facts)),
    }
}

fn from_plain(scanned: plain::Scanned) -> Parsed {
    let plain::Scanned { declared, licence, mentions, accesses, named } = scanned;
    let spans = lines::share(vec![(declared.lines, 0)], 1, declared.lines.end, licence).remove(0);
    let part = Part { declared, spans, mentions, accesses, tokens: 0 };
    Parsed { parts: vec![part], warnings: Vec::new(), facts: Facts::Plain(named) }
}

impl Reader {
    pub fn new(root: &Path, options: &Options) -> anyhow::Result<Self> {
        Ok(Self { root: root.to_owned(), encoding: options.encoding, masker: Masker::new(&options.mask)? })
    }

    pub fn masker(&self) -> &Masker {
        &self.masker
    }

    /// The unmasked text of files that are not source, or the reason why one has none. The smallest
    /// come first, so that a folder of data cannot crowd out the descriptors and documents.
    pub fn other_files(&self, paths: Vec<String>) -> Vec<(String, Result<String, String>)> {
        let size = |path: &str| fs::symlink_metadata(self.root.join(path)).map_or(0, |file| file.len());
        let mut files: Vec<_> = paths.into_par_iter().map(|path| (size(&path), path)).collect();
        files.sort_unstable();
        let mut total = 0;
        for (size, _) in files.iter_mut().filter(|(size, _)| *size <= MAX_MEGABYTES << 20) {
            total += *size;
            *size = total;
        }
        let read = |(total, path): (u64, String)| {
            let text = match total > MAX_OTHER_MEGABYTES << 20 {
                true => {
                    Err(format!("past the limit of {MAX_OTHER_MEGABYTES} MB for files that are not source"))
                }
                false => self.unmasked(&path),
            };
            (path, text)
        };
        files.into_par_iter().map(read).collect()
    }

    fn unmasked(&self, path: &str) -> Result<String, String> {
        let unreadable = |error: std::io::Error| format!("cannot be read: {}", error.kind());
        let file = self.root.join(path);
        // The file may have been replaced since it was listed.
        let metadata = fs::symlink_metadata(&file).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err("not a regular file".to_owned());
        } else if metadata.len() > MAX_MEGABYTES << 20 {
            return Err(format!("larger than the limit of {MAX_MEGABYTES} MB"));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(file)
            .and_then(|file| file.take(MAX_MEGABYTES << 20).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        source_text(path, bytes, self.encoding)
    }

    /// Reads a file that may be source. One that a tool wrote is set aside unless it `is_wanted`.
    pub fn read(&self, path: &str, is_wanted: bool, cache: &Cache) -> Outcome {
        let text = match self.unmasked(path) {
            Ok(text) => text,
            Err(reason) if Frontend::of(path, "").is_some() || plain::Language::is_certain(path) => {
                return Outcome::Skipped(reason);
            }
            Err(_) => return Outcome::NotSource,
        };
        let Some(frontend) = Frontend::of(path, &text) else { return Outcome::NotSource };
        if text.len() > MAX_LINE_BYTES && text.lines().any(|line| line.len() > MAX_LINE_BYTES) {
            return Outcome::Skipped(format!(
                "minified, or data: a line is longer than the limit of {MAX_LINE_BYTES} bytes"
            ));
        }
        match frontend {
            _ if !is_wanted
                && !frontend.profile().is_mainframe
                && let Some(foreign) = origin::foreign(path, &text) =>
            {
                Outcome::SetAside(foreign, text.len())
            }
            _ => self
                .parse(path, text, frontend, cache)
                .map_or_else(Outcome::Skipped, |read| Outcome::Read(Box::new(read))),
        }
    }

    fn parse(
        &self,
        path: &str,
        mut text: String,
        frontend: Frontend,
        cache: &Cache,
    ) -> Result<ReadFile, String> {
        let slot = cache.slot(path, &text);
        let (file, parsed) = if let Some(Entry { has_secrets, parsed }) = slot.load() {
            if has_secrets {
                self.masker.mask(frontend.syntax(), &mut text);
            }
            (source_file(path, frontend, text), parsed)
        } else {
            let secrets = secrets_warning(&self.masker.mask(frontend.syntax(), &mut text));
            let mut entry = Entry { has_secrets: secrets.is_some(), parsed: frontend.parse(path, &text) };
            let file = source_file(path, frontend, text);
            if let Ok(parsed) = &mut entry.parsed {
                parsed.warnings.extend(secrets);
                parsed.parts.iter_mut().for_each(|part| part.tokens = estimate_tokens(&file, &part.spans));
            }
            slot.store(&entry);
            (file, entry.parsed)
        };
        Ok(ReadFile { file, frontend, parsed: parsed? })
    }
}

fn source_file(path: &str, frontend: Frontend, text: String) -> SourceFile {
    SourceFile::new(path, frontend.name(), frontend.profile(), frontend.clean(text))
}

fn estimate_tokens(file: &SourceFile, spans: &[Lines]) -> u32 {
    spans.iter().map(|&span| tokens::estimate(file.slice(span)) as u32).sum()
}

fn secrets_warning(lines: &[u32]) -> Option<String> {
    let first = lines.first()?;
    Some(match lines.len() {
        1 => format!("masked a secret on line {first}"),
        count => format!("masked secrets on {}, from line {first}", counted(count, "line")),
    })
}
