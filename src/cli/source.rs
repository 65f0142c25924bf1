//! The flags of every command that takes PATH.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::{output, warnings};
use crate::engine::{self, Code, Correction, DocType, OpenOptions, Workspace, query};

#[derive(Args, Clone, Debug)]
pub struct SourceArgs {
    /// A source folder or a session folder [default: .]
    path: Option<PathBuf>,
    #[command(flatten)]
    pub flags: SourceFlags,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Source and session")]
pub struct SourceFlags {
    /// Use this session in place of .codebrief/default
    #[arg(long, value_name = "NAME|DIR")]
    session: Option<String>,
    /// Start again from the first guess
    #[arg(long)]
    pub fresh: bool,
    /// Who the pages are for; `codebrief projections` lists the choices
    #[arg(long, value_name = "NAME|FILE")]
    projection: Option<String>,
    /// Use this module tree as it is
    #[arg(long, value_name = "FILE")]
    load_grouping: Option<PathBuf>,
    /// Use this glossary (JSON, CSV or Excel) as it is
    #[arg(long, value_name = "FILE")]
    load_glossary: Option<PathBuf>,
    /// Take the terms that were edited, accepted, rejected or added in this file, and keep the rest
    #[arg(long, value_name = "FILE")]
    merge_glossary: Option<PathBuf>,
    /// Take the moves, names, purposes and sign-offs in this sheet, which `group` wrote as CSV or Excel
    #[arg(long, value_name = "FILE")]
    merge_grouping: Option<PathBuf>,
    /// Copy your templates into a saved session, in place of those that it carries
    #[arg(long)]
    load_templates: bool,
    /// Put components that the tree lacks into their best modules, and add new terms
    #[arg(long)]
    place_new: bool,
    /// Read only the files that match (repeat it, or separate with commas)
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Leave out the files that match
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Ask for more depth on the paths or modules that match
    #[arg(long, value_name = "PATTERN")]
    focus: Vec<String>,
    /// Analyse generated and vendored files too
    #[arg(long)]
    keep_generated: bool,
    /// Also mask text that matches this regular expression
    #[arg(long, value_name = "REGEX")]
    mask: Vec<String>,
    /// Add your team's abbreviations to the session
    #[arg(long, value_name = "FILE")]
    abbreviations: Option<PathBuf>,
    /// Add what the code does not show: "A calls B", "A is started by …" or "X is the same store as Y"
    #[arg(long, value_name = "SENTENCE", value_parser = Correction::with_reason)]
    correct: Vec<(Correction, String)>,
    /// Add to the custom instructions
    #[arg(long, value_name = "TEXT")]
    instructions: Option<String>,
    /// The language that the pages are written in, such as Dutch
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// The kind of pages to ask for
    #[arg(long, value_name = "TYPE")]
    doc_type: Option<DocType>,
    /// The most code, or child pages, in one prompt [default: 36369]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_token_per_module: Option<usize>,
    /// A larger module may be delegated to sub-modules [default: 16000]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_token_per_leaf_module: Option<usize>,
    /// The deepest level of the tree [default: 2, or more where the code needs it]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_depth: Option<u32>,
    /// Coarser (-1 to -3) or finer (1 to 3) modules in the first guess
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i8).range(-3..=3))]
    granularity: Option<i8>,
    /// Write prompts that offer no tools
    #[arg(long)]
    no_tools: bool,
    /// The source files' encoding, where detection fails
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Neither read nor write the caches of analyses and replies
    #[arg(long)]
    pub no_cache: bool,
    /// Print every warning, also those that an earlier command has shown
    #[arg(long, short)]
    pub verbose: bool,
}

/// For a command whose own argument is a name.
#[derive(Args, Clone, Debug)]
pub struct InFlag {
    /// A source folder or a session folder [default: .]
    #[arg(long = "in", value_name = "PATH")]
    path: Option<PathBuf>,
    #[command(flatten)]
    flags: SourceFlags,
}

impl InFlag {
    pub fn open(&self) -> Result<Workspace> {
        SourceArgs { path: self.path.clone(), flags: self.flags.clone() }.open()
    }
}

impl SourceArgs {
    pub fn options(&self) -> OpenOptions {
        let path = self.path.as_deref().unwrap_or(Path::new("."));
        OpenOptions { path_is_default: self.path.is_none(), ..self.flags.options(path) }
    }

    /// For the workbench and `save`, which may start a new session.
    pub fn options_to_create(&self) -> OpenOptions {
        OpenOptions { session_must_exist: false, ..self.options() }
    }

    pub fn open(&self) -> Result<Workspace> {
        self.flags.open_with(&self.options())
    }

    /// The analysis alone, for commands that need no tree or glossary.
    pub fn analyse(&self) -> Result<Code> {
        let code = output::with_progress(|progress| engine::analyse(&self.options(), progress))?;
        output::warn(code.warnings(), self.flags.verbose);
        Ok(code)
    }
}

impl SourceFlags {
    /// Opens `path`, showing progress and warnings.
    pub fn open(&self, path: &Path) -> Result<Workspace> {
        self.open_with(&self.options(path))
    }

    pub fn open_with(&self, options: &OpenOptions) -> Result<Workspace> {
        let workspace = self.open_to_settle(options)?;
        if let [first, rest @ ..] = &workspace.query(query::Clashes)[..] {
            let count = crate::base::text::counted(rest.len() + 1, "clash");
            output::note(format_args!(
                "warning: our side is used in {count} (the first is against {}); see `codebrief check`",
                first.from
            ));
        }
        Ok(workspace)
    }

    /// With no warning about clashes, for a command that lists them itself.
    pub fn open_to_settle(&self, options: &OpenOptions) -> Result<Workspace> {
        let workspace = output::with_progress(|progress| Workspace::open(options, progress))?;
        let mut warnings = workspace.query(query::Warnings);
        // A log is read by itself, so it gets them each time.
        if !self.verbose && !self.no_cache && io::stderr().is_terminal() {
            warnings = warnings::not_told_yet(&workspace.query(query::Status).root, warnings);
        }
        output::warn(&warnings, self.verbose);
        Ok(workspace)
    }

    pub fn options(&self, path: &Path) -> OpenOptions {
        let flags = self.clone();
        OpenOptions {
            path: path.to_owned(),
            path_is_default: false,
            session: flags.session,
            session_must_exist: true,
            fresh: flags.fresh,
            projection: flags.projection,
            load_grouping: flags.load_grouping,
            load_glossary: flags.load_glossary,
            merge_glossary: flags.merge_glossary,
            merge_grouping: flags.merge_grouping,
            load_templates: flags.load_templates,
            place_new: flags.place_new,
            include: split_patterns(&flags.include),
            exclude: split_patterns(&flags.exclude),
            focus: split_patterns(&flags.focus),
            keep_generated: flags.keep_generated,
            mask: flags.mask,
            abbreviations: flags.abbreviations,
            corrections: flags.correct.into_iter().collect(),
            instructions: flags.instructions,
            language: flags.language,
            doc_type: flags.doc_type,
            max_token_per_module: flags.max_token_per_module,
            max_token_per_leaf_module: flags.max_token_per_leaf_module,
            max_depth: flags.max_depth,
            granularity: flags.granularity,
            no_tools: flags.no_tools,
            encoding: flags.encoding,
            no_cache: flags.no_cache,
        }
    }
}

/// Splits at commas, except those inside braces: `*.{c,h}` is one pattern.
fn split_patterns(lists: &[String]) -> Vec<String> {
    let split = |list: &String| {
        let mut depth = 0_usize;
        let at_separator = |c| {
            match c {
                '{' => depth += 1,
                '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            c == ',' && depth == 0
        };
        list.split(at_separator).map(|pattern| pattern.trim().to_owned()).collect::<Vec<_>>()
    };
    lists.iter().flat_map(split).filter(|pattern| !pattern.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn commas_separate_patterns_except_in_braces() {
        let lists = ["docs, *.{c,h},".to_owned(), "gen".to_owned()];
        assert_eq!(super::split_patterns(&lists), ["docs", "*.{c,h}", "gen"]);
    }
}
