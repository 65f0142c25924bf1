//! The system's utilities and their control statements: the only in-stream data that is shown.

use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;

use crate::readers::mainframe::builder::upper;
use crate::readers::mainframe::facts::Mode;
use crate::readers::mainframe::operands::options;
use crate::readers::mainframe::token::Keywords;

/// The utilities whose input is a command language.
static COMMANDED: Keywords = Keywords::new(|| {
    "IDCAMS SORT DFSORT SYNCSORT ICEMAN ICETOOL SYNCTOOL IEBGENER ICEGENER IEBCOPY IEHLIST IEHPROGM ADRDSSU
     IKJEFT01 IKJEFT1A IKJEFT1B DFHCSDUP DSNUTILB DSNTIAD DSNTEP2 DSNTIAUL IEWL HEWL IEWBLINK"
        .split_whitespace()
        .collect()
});

static VERBS: Keywords = Keywords::new(|| {
    "DEFINE DEF DELETE DEL REPRO LISTCAT LISTC PRINT ALTER BLDINDEX VERIFY EXPORT IMPORT IF SET SORT MERGE
     OPTION INCLUDE OMIT INREC OUTREC OUTFIL SUM JOINKEYS COPY SELECT GENERATE DUMP RESTORE DSN RUN BIND FREE
     CREATE DROP GRANT LOAD UNLOAD REORG RUNSTATS ADD REMOVE LIST UPGRADE NAME ENTRY MODE CALL PROFILE"
        .split_whitespace()
        .collect()
});

/// Whether a program belongs to the system, so that nobody expects its source.
pub fn is_utility(program: &str) -> bool {
    const PREFIXES: [&str; 12] =
        ["IEF", "IEB", "IEW", "IGY", "DFH", "DFS", "DSN", "ASMA", "BPX", "IRX", "CSQ", "ISR"];
    COMMANDED.contains(program)
        || is_build_tool(program)
        || matches!(program, "FTP" | "SDSF" | "DLIBATCH" | "DBBBATCH" | "IMSBATCH")
        || PREFIXES.iter().any(|prefix| program.starts_with(prefix))
}

/// Whether a program compiles, assembles or links, or is one of the system's procedures that do.
pub fn is_build_tool(name: &str) -> bool {
    ["IGY", "IKFCBL", "ASMA", "IEV90", "IEW", "HEWL", "DFHECP", "DFHY", "DFHZ", "DFHEIT", "DFHMAPS", "DSNH"]
        .iter()
        .any(|it| name.starts_with(it))
}

/// Whether in-stream data is for a utility, on one of its control files, and starts with a command.
/// With no `program` the step calls a procedure, and the rest must decide.
pub fn is_control(program: Option<&str>, dd_name: &str, data: &[&str]) -> bool {
    let dd_name = dd_name.rsplit('.').next().unwrap_or(dd_name);
    let is_control_file =
        matches!(dd_name, "SYSIN" | "SYSTSIN" | "TOOLIN" | "SYSLIN" | "DFSPARM") || dd_name.ends_with("CNTL");
    let first_word = data.iter().copied().filter(|line| !is_comment(line)).flat_map(options).next();
    let starts_with_command = first_word.is_some_and(|(word, _)| VERBS.contains(upper(word).as_str()));
    program.is_none_or(|program| COMMANDED.contains(program))
        && (is_control_file && starts_with_command || dd_name == "SYMNAMES")
}

fn is_comment(line: &str) -> bool {
    ["*", "/*", "--"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// The lines, less the commands that give a password and the rows that SQL inserts.
pub fn without_secrets<'a>(data: &[&'a str]) -> Vec<Option<&'a str>> {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        let words = r"(?i-u)\b(PASS(WORD|WD)?|PHRASE|\w*PW|PWD)\s*[(=]|\b(IDENTIFIED +BY|CONNECT|LOGON|ADDUSER|ALTUSER)\b";
        Regex::new(words).expect("the pattern is valid")
    });
    let (mut is_continued, mut in_rows) = (false, false);
    let shown = |&line: &&'a str| {
        in_rows |= line.split_whitespace().any(|word| word.eq_ignore_ascii_case("INSERT"));
        let is_secret = is_continued || in_rows || SECRET.is_match(line);
        in_rows &= !line.trim_end().ends_with(';');
        is_continued = is_secret && line.trim_end().ends_with(['-', '+', '(', '=']);
        (!is_secret).then_some(line)
    };
    data.iter().map(shown).collect()
}

/// What a utility's control statements run, define and copy.
#[derive(Default)]
pub struct Commands {
    pub programs: Vec<CompactString>,
    pub data_sets: Vec<(CompactString, Mode)>,
    /// A VSAM path or alternate index, and what it leads to.
    pub paths: Vec<(CompactString, CompactString)>,
    pub written_dd_names: Vec<CompactString>,
}

impl Commands {
    pub fn read<'a>(utility: &str, lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut commands, mut defined, mut previous, mut expects_name) =
            (Self::default(), None, CompactString::default(), false);
        for (word, value) in lines.filter(|line| !is_comment(line)).flat_map(options) {
            let (word, value) = (upper(word), upper(value));
            match word.as_str() {
                "DEFINE" | "DEF" => (defined, expects_name) = (None, true),
                _ if value.is_empty() || utility == "DFHCSDUP" => {}
                // DB2's `RUN PROGRAM(NAME)`, and TSO's `CALL 'LIBRARY(NAME)'`.
                "PROGRAM" | "PROG" => commands.programs.push(value),
                _ if previous == "CALL" => commands.programs.push(value),
                "NAME" if std::mem::take(&mut expects_name) => {
                    commands.data_sets.push((value.clone(), Mode::WRITE));
                    defined = Some(value);
                }
                "RELATE" | "PATHENTRY" | "PENT" => {
                    commands.paths.extend(defined.clone().map(|name| (name, value)))
                }
                "INDATASET" | "IDS" => commands.data_sets.push((value, Mode::READ)),
                "OUTDATASET" | "ODS" => commands.data_sets.push((value, Mode::WRITE)),
                "OUTFILE" | "OFILE" => commands.written_dd_names.push(value),
                _ => {}
            }
            previous = word;
        }
        commands
    }
}
