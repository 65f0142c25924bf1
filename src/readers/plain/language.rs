//! Which files are code, and in what language. The list is GitHub Linguist's, with the legacy
//! languages that it lacks.

use std::sync::LazyLock;

use linguist::DetectedLanguage;
use linguist_types::LanguageType;
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::facts::{LanguageProfile, paths};
use crate::readers::mainframe;
use crate::readers::regexes::statement_pattern;

#[derive(Clone, Copy, Debug)]
pub struct Language {
    /// In lower case.
    pub name: &'static str,
    is_mainframe: bool,
}

/// Languages of mainframes and of IBM i. Each has its extensions and, since members often have
/// none, a statement that only it has.
const MAINFRAME: &[(&str, &str, &str)] = &[
    (
        "pl/i",
        "pli pl1 plinc",
        r"^ *([\w#@$]+ *: *PROC(EDURE)?\b *(;|\(|OPTIONS)|(DCL|DECLARE) +0?1 +[\w#@$]+[ -~]*,|%INCLUDE +[\w(]+)",
    ),
    (
        "hlasm",
        "hlasm mlc assemble alc",
        r"^[\w#@$]* +(CSECT|DSECT|RSECT|MEND|DFHEIENT|USING +\*,\w+|D[CS] +\d*[CXP]L\d+)( |'|$)",
    ),
    ("rexx", "rexx rex", r"\A\s*/\*[ -~]*\bREXX\b"),
    ("clist", "clist", r"\A\s*PROC +\d"),
    ("easytrieve", "ezt eztp", r"^ *JOB +INPUT\b"),
    ("rpg", "rpg rpg36 rpg38 rpgle sqlrpg sqlrpgle rpgleinc", r"\A\*\*FREE\b"),
    ("cl", "clp clle", r"^ *DCL +VAR\(&"),
    ("dds", "dds pf lf dspf prtf", ""),
    ("ims", "dbd psb mfs", ""),
    ("focus", "fex", ""),
];

/// Every assembler uses these, so the content decides.
const ASSEMBLER_EXTENSIONS: [&str; 2] = ["asm", "mac"];

/// Other languages that Linguist lacks, with their extensions.
const OTHERS: &[(&str, &str)] = &[("drools", "drl dslr rdrl"), ("oracle forms", "pld"), ("sqr", "sqr sqc")];

/// They build or deploy a system, and are no part of what it does.
const BUILD_LANGUAGES: &[&str] = &[
    "Makefile",
    "CMake",
    "Dockerfile",
    "Earthly",
    "Just",
    "M4",
    "M4Sugar",
    "Meson",
    "Starlark",
    "Nix",
    "HCL",
    "QMake",
    "Linker Script",
    "NSIS",
    "Inno Setup",
    "BitBake",
];
const BUILD_FILES: &[&str] = &["mvnw", "gradlew", "ltmain", "autogen"];

/// Far more often a control card or a build's own file than the language that Linguist knows by them.
const MISLEADING_EXTENSIONS: &[&str] = &["ctl", "dsp", "in", "inc", "sql", "prc", "spec", "kts"];

/// Only this much of a file decides its language.
const SAMPLE_BYTES: usize = 16 * 1024;

/// Linguist's languages in lower case, as `analyze` prints them.
static NAMES: LazyLock<FxHashMap<&str, String>> = LazyLock::new(|| {
    linguist::definitions::LANGUAGES.keys().map(|name| (name.as_str(), name.to_lowercase())).collect()
});

/// Whether a file of this name is worth reading to see if it is code.
pub fn may_be(path: &str) -> bool {
    let extension = paths::extension(path).to_ascii_lowercase();
    Language::listed(&extension).is_some()
        || ASSEMBLER_EXTENSIONS.contains(&&*extension)
        || !candidates(path, &extension).is_empty()
}

impl Language {
    pub fn of(path: &str, text: &str) -> Option<Self> {
        let extension = paths::extension(path).to_ascii_lowercase();
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let is_member = mainframe::Language::may_be(path) || ASSEMBLER_EXTENSIONS.contains(&&*extension);
        Self::listed(&extension)
            .or_else(|| is_member.then(|| Self::of_member(sample))?)
            .or_else(|| Self::by_linguist(path, &extension, sample))
    }

    /// Whether the name alone makes it code, so that a file that cannot be read is reported.
    pub fn is_certain(path: &str) -> bool {
        Self::listed(&paths::extension(path).to_ascii_lowercase()).is_some()
    }

    pub fn profile(self) -> LanguageProfile {
        let base = if self.is_mainframe { LanguageProfile::MAINFRAME } else { LanguageProfile::CODE };
        LanguageProfile { is_plain: true, ..base }
    }

    /// Whether a value needs no quotes in it, so that a bare word may be a password.
    pub fn is_command_language(self) -> bool {
        matches!(self.name, "shell" | "tcsh" | "fish" | "batchfile" | "powershell" | "clist" | "cl")
    }

    /// The text that prompts show.
    pub fn clean(self, text: String) -> String {
        match self.is_mainframe {
            true => mainframe::joined(text.lines().map(mainframe::without_sequence_number)),
            false => text,
        }
    }

    fn listed(extension: &str) -> Option<Self> {
        let mainframe =
            MAINFRAME.iter().map(|&(name, extensions, _)| (Self { name, is_mainframe: true }, extensions));
        let others =
            OTHERS.iter().map(|&(name, extensions)| (Self { name, is_mainframe: false }, extensions));
        mainframe
            .chain(others)
            .find(|(_, extensions)| extensions.split(' ').any(|it| it == extension))
            .map(|it| it.0)
    }

    fn of_member(sample: &str) -> Option<Self> {
        static SIGNS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
            MAINFRAME
                .iter()
                .filter(|it| !it.2.is_empty())
                .map(|&(name, _, sign)| (name, statement_pattern(sign)))
                .collect()
        });
        // A note that quotes code starts with prose.
        let first = sample.lines().map(str::trim_start).find(|line| !line.is_empty())?;
        let is_code = first.starts_with(['/', '*', '%', '.'])
            || first.trim_end().ends_with([';', ','])
            || !first.contains(char::is_lowercase);
        let (name, _) = SIGNS.iter().filter(|_| is_code).find(|(_, sign)| sign.is_match(sample))?;
        Some(Self { name, is_mainframe: true })
    }

    fn by_linguist(path: &str, extension: &str, sample: &str) -> Option<Self> {
        let candidates = candidates(path, extension);
        let usual = candidates.iter().find(|it| is_usual(it, extension)).or(candidates.first())?;
        let decided = match candidates.len() {
            1 => None,
            _ => linguist::disambiguate(format!("_.{extension}"), sample).ok()?.into_iter().next(),
        };
        let language = decided.as_ref().or(candidates.iter().all(is_code).then_some(usual))?;
        let is_data = sample.starts_with("<?xml") && language.name != "XSLT";
        (is_code(language) && !is_data)
            .then(|| Self { name: NAMES[language.name].as_str(), is_mainframe: false })
    }
}

/// Linguist's languages with this extension, unless it seldom means code.
fn candidates(path: &str, extension: &str) -> Vec<DetectedLanguage> {
    if extension.is_empty()
        || MISLEADING_EXTENSIONS.contains(&extension)
        || BUILD_FILES.contains(&paths::stem(path))
    {
        return Vec::new();
    }
    let candidates = linguist::detect_language_by_extension(format!("_.{extension}")).unwrap_or_default();
    let is_usual_for =
        |wanted: bool| candidates.iter().any(|it| is_code(it) == wanted && is_usual(it, extension));
    let is_prose = candidates.iter().any(|it| it.definition.language_type == LanguageType::Prose);
    let is_mostly_other = is_prose || is_usual_for(false) && !is_usual_for(true);
    if is_mostly_other || !candidates.iter().any(is_code) { Vec::new() } else { candidates }
}

fn is_code(language: &DetectedLanguage) -> bool {
    language.definition.language_type == LanguageType::Programming
        && !BUILD_LANGUAGES.contains(&language.name)
}

/// Linguist lists a language's usual extension first.
fn is_usual(language: &DetectedLanguage, extension: &str) -> bool {
    language.definition.extensions.iter().flatten().next().is_some_and(|first| &first[1..] == extension)
}
