//! The system's utilities and their control statements: the only in-stream data that is shown.

use std::sync::LazyLock;

use regex::Regex;

use crate::readers::mainframe::draft::{Draft, upper};
use crate::readers::mainframe::facts::{BindingKind, Mode, Operand, Step, Store};
use crate::readers::mainframe::operands::options;
use crate::readers::mainframe::token::Keywords;
use crate::readers::mainframe::{csd, sql};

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
     CREATE DROP GRANT LOAD UNLOAD REORG RUNSTATS ADD REMOVE LIST UPGRADE NAME ENTRY MODE"
        .split_whitespace()
        .collect()
});

/// Whether a program belongs to the system, so that nobody expects its source.
pub fn is_utility(program: &str) -> bool {
    const PREFIXES: [&str; 12] =
        ["IEF", "IEB", "IEW", "IGY", "DFH", "DFS", "DSN", "ASMA", "BPX", "IRX", "CSQ", "ISR"];
    COMMANDED.contains(program)
        || matches!(program, "FTP" | "SDSF")
        || PREFIXES.iter().any(|prefix| program.starts_with(prefix))
}

/// Whether in-stream data is for a utility, on one of its control files, and starts with a command.
/// With no `program` the step calls a procedure, and the rest must decide.
pub fn is_control(program: Option<&str>, dd_name: &str, data: &[&str]) -> bool {
    let dd_name = dd_name.rsplit('.').next().unwrap_or(dd_name);
    let is_control_file =
        matches!(dd_name, "SYSIN" | "SYSTSIN" | "TOOLIN" | "SYSLIN" | "DFSPARM") || dd_name.ends_with("CNTL");
    let is_comment = |line: &&str| ["*", "/*", "--"].iter().any(|mark| line.trim_start().starts_with(mark));
    let first_word = data.iter().copied().filter(|line| !is_comment(line)).flat_map(options).next();
    let starts_with_command = first_word.is_some_and(|(word, _)| VERBS.contains(upper(word).as_str()));
    program.is_none_or(|program| COMMANDED.contains(program))
        && (is_control_file && starts_with_command || dd_name == "SYMNAMES")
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

/// Reads what a step's control statements define, run and write.
pub fn read(input: &[(u32, &str)], step: &mut Step, draft: &mut Draft) {
    match step.programs.first().map(|program| program.as_str()) {
        Some("DFHCSDUP") => csd::read(input.iter().copied(), draft),
        Some("IDCAMS") => read_idcams(input, step, draft),
        _ => {
            let run = input
                .iter()
                .flat_map(|(_, line)| options(line))
                .filter(|(word, _)| matches!(*word, "PROGRAM" | "PROG"));
            step.programs.extend(run.filter(|(_, name)| !name.is_empty()).map(|(_, name)| upper(name)));
            sql::read_input(input, draft);
        }
    }
}

fn read_idcams(input: &[(u32, &str)], step: &mut Step, draft: &mut Draft) {
    let mut defined = None;
    let mut expects_name = false;
    for (line, (word, value)) in
        input.iter().flat_map(|&(line, text)| options(text).map(move |it| (line, it)))
    {
        let value = upper(value);
        match upper(word).as_str() {
            "DEFINE" | "DEF" => (defined, expects_name) = (None, true),
            "NAME" if std::mem::take(&mut expects_name) => {
                draft.access(Store::DataSet, Operand::Literal(value.clone()), Mode::WRITE, line);
                defined = Some(value);
            }
            "RELATE" | "PATHENTRY" | "PENT" => {
                if let Some(name) = &defined {
                    draft.bind(BindingKind::Path, name, &value, line);
                }
            }
            "INDATASET" | "IDS" => draft.access(Store::DataSet, Operand::Literal(value), Mode::READ, line),
            "OUTDATASET" | "ODS" => draft.access(Store::DataSet, Operand::Literal(value), Mode::WRITE, line),
            "OUTFILE" | "OFILE" => step.written_dd_names.push(value),
            _ => {}
        }
    }
}
