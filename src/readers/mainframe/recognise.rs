//! Which language a member is in. Members often leave the mainframe with no extension, or `.txt`.

use std::sync::LazyLock;

use regex::Regex;

use super::Language;
use crate::readers::regexes::statement_pattern;

/// Only this much of a file is searched.
const SAMPLE_BYTES: usize = 32 * 1024;

enum Extension {
    /// The language, unless the content is plainly another.
    Of(Language),
    /// Other tools use it too, so the content must agree.
    Shared(Language),
    /// It says nothing.
    Neutral,
}

fn extension(path: &str) -> Option<Extension> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let Some((stem, extension)) = name.rsplit_once('.') else { return Some(Extension::Neutral) };
    Some(match extension.to_ascii_lowercase().as_str() {
        _ if stem.is_empty() => return None,
        "cbl" | "cob" | "cobol" | "cpy" | "copybook" => Extension::Of(Language::Cobol),
        "jcl" => Extension::Of(Language::Jcl),
        "ddl" | "pkb" | "pks" | "pck" | "plsql" | "tsql" | "pgsql" => Extension::Of(Language::Sql),
        "nsp" | "nsn" | "nss" | "nsl" | "nsa" | "nsg" | "nsm" | "nsd" | "nsc" | "ns7" => {
            Extension::Of(Language::Natural)
        }
        "bms" => Extension::Shared(Language::Bms),
        "csd" => Extension::Shared(Language::Csd),
        "sql" | "db2" | "pls" | "plb" | "fnc" | "trg" | "tpb" | "udf" | "spsql" | "vw" => {
            Extension::Shared(Language::Sql)
        }
        "nsh" | "nat" => Extension::Shared(Language::Natural),
        "copy" | "cpb" | "sqb" | "pco" | "ccp" | "dcl" | "dclgen" | "inc" => {
            Extension::Shared(Language::Cobol)
        }
        "txt" | "prc" | "proc" | "job" | "incl" | "cntl" | "map" | "mbr" | "src" => Extension::Neutral,
        _ if name.ends_with(')') => Extension::Neutral,
        _ => return None,
    })
}

pub fn may_be(path: &str) -> bool {
    extension(path).is_some()
}

pub fn language(path: &str, text: &str) -> Option<Language> {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    match extension(path)? {
        Extension::Of(Language::Cobol) | Extension::Shared(Language::Cobol) if is(Language::Jcl, sample) => {
            Some(Language::Jcl)
        }
        Extension::Of(language) => Some(language),
        Extension::Shared(language) => is(language, sample).then_some(language),
        Extension::Neutral => {
            use Language::*;
            [Jcl, Bms, Natural, Cobol, Csd, Sql]
                .into_iter()
                .find(|&language| opens_as(language, sample) && is(language, sample))
        }
    }
}

/// Whether the sample holds a statement that only this language has.
fn is(language: Language, sample: &str) -> bool {
    static JCL: LazyLock<Regex> = LazyLock::new(|| {
        statement_pattern(
            r"(?-i)^//([\w@#$]+ +JOB( |$)|[A-Z0-9@#$.]* +(EXEC +[A-Z&]|PROC( *$| +\w+=)|DD +(\*|[A-Z]+=)|SET +\w+=|INCLUDE +MEMBER=))",
        )
    });
    static BMS: LazyLock<Regex> = LazyLock::new(|| statement_pattern(r"^[\w@#$]* +DFHM(SD|DI|DF) "));
    static CSD: LazyLock<Regex> =
        LazyLock::new(|| statement_pattern(r"^ *DEF(INE)? +(TRANSACTION|PROGRAM|FILE|MAPSET) *\([\w@#$]+\)"));
    static SQL: LazyLock<Regex> = LazyLock::new(|| {
        statement_pattern(concat!(
            r"^[ \t]*(CREATE\s+([!-~]+\s+){0,3}(TABLE|VIEW|INDEX|PROC(EDURE)?|FUNCTION|TRIGGER|PACKAGE|TYPE\s+BODY)",
            r"|ALTER\s+(TABLE|PROC(EDURE)?|FUNCTION)|PACKAGE\s+(BODY\s+)?[\w.$]+\s+[AI]S",
            r"|(PROCEDURE|FUNCTION|TRIGGER)\s+[\w.$]+\s*(\([\s!-:<-~]*\))?(\s*RETURN\s+\w+)?\s*([AI]S|BEFORE|AFTER))\s",
        ))
    });
    static QUERY: LazyLock<Regex> = LazyLock::new(|| {
        statement_pattern(
            r"^[ \t]*(SELECT\b[\s!-:<-~]*\sFROM|UPDATE\s[\s!-:<-~]*\sSET|DELETE\s+FROM|MERGE\s+INTO)\s",
        )
    });
    // A script that loads rows is data, which stays out of prompts.
    static ROWS: LazyLock<Regex> = LazyLock::new(|| statement_pattern(r"\bVALUES\s*\(|\bFROM\s+STDIN\b"));
    static NATURAL: LazyLock<Regex> = LazyLock::new(|| {
        statement_pattern(concat!(
            r"^(\d{4})?[ \t]*(DEFINE +DATA( +(LOCAL|PARAMETER|GLOBAL|INDEPENDENT)\b| *$)|END-(DEFINE|FIND|DECIDE)\b|CALLNAT +['#]",
            r"|DEFINE +SUBROUTINE +[\w#-]+ *$|/?\* *>Natural Source Header|DB: *\d+ +FILE: *\d+)",
        ))
    });
    static COBOL: LazyLock<Regex> = LazyLock::new(|| {
        statement_pattern(concat!(
            r"^([ -~]{6})?[ \t]*(PROGRAM-ID *\.|(IDENTIFICATION|ID|PROCEDURE) +DIVISION *(\.|USING)",
            r"|\d\d? +[\w:()-]+\s+((COMP[\w-]*|REDEFINES +[\w-]+)\s+)?PIC(TURE)? +(IS +)?[-+$*SX9AZNGV]",
            r"|88 +[\w-]+ +VALUES? |EXEC +(SQL|CICS)\b|END-(IF|EVALUATE|PERFORM)\b",
            r"|MOVE +[!-~]+ +TO +\w+-[\w-]+|PERFORM +\w+-[\w-]+)",
        ))
    });
    match language {
        Language::Jcl => opens_as(language, sample) && JCL.is_match(sample),
        Language::Bms => BMS.is_match(sample),
        Language::Csd => CSD.is_match(sample),
        Language::Sql => SQL.is_match(sample) || QUERY.is_match(sample) && !ROWS.is_match(sample),
        Language::Natural => NATURAL.is_match(sample),
        Language::Cobol => COBOL.is_match(sample),
    }
}

/// Whether the first line could be in this language. A note that quotes code starts with prose, so
/// this sets it aside, and spares nearly every other file the search.
fn opens_as(language: Language, sample: &str) -> bool {
    let Some(line) = sample.lines().find(|line| !line.trim().is_empty()) else { return false };
    let starts = |text: &str, starts: &str| {
        let text = text.trim_start();
        let word = text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        starts.split(' ').any(|start| {
            let is_mark = !start.starts_with(char::is_alphabetic);
            if is_mark { text.starts_with(start) } else { word.eq_ignore_ascii_case(start) }
        })
    };
    match language {
        Language::Jcl => line.starts_with("//") || line.starts_with("/*"),
        Language::Bms => starts(line, "* TITLE PRINT") || line.contains(" DFHM"),
        Language::Csd => starts(line, "* DEFINE DEF DELETE ADD REMOVE"),
        Language::Sql => starts(line, "-- /* CREATE ALTER DROP SET USE PROCEDURE"),
        Language::Natural => {
            let code = line.trim_start_matches(|c: char| c.is_ascii_digit());
            starts(code, "* /* DEFINE DB CALLNAT RESET FORMAT SET INCLUDE OPTIONS READ FIND INPUT")
        }
        Language::Cobol => {
            let (sequence, code) = super::split_at_column(line, 6);
            let is_tagged = !sequence.contains(char::is_lowercase) && code.starts_with([' ', '*', '/']);
            starts(line, "* >> $ 0 1 77 IDENTIFICATION ID PROGRAM CBL PROCESS") || is_tagged
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_known_by_their_content() {
        let members = [
            ("000100 IDENTIFICATION DIVISION.\n000200 PROGRAM-ID. A.\n", Language::Cobol),
            ("      * Loan\n           05 LN-ID   PIC X(8).\n", Language::Cobol),
            ("identification division.\nprogram-id. a.\n", Language::Cobol),
            ("//NIGHT JOB (1),'X'\n//S1 EXEC PGM=A\n", Language::Jcl),
            ("* Menu\nMENU DFHMSD TYPE=MAP\n", Language::Bms),
            (" DEFINE TRANSACTION(LN00) GROUP(L)\n", Language::Csd),
            ("-- Loans\nCREATE TABLE LOAN (ID INT);\n", Language::Sql),
            ("0010 DEFINE DATA LOCAL\n0020 1 #A (A1)\n0030 END-DEFINE\n", Language::Natural),
        ];
        for (text, expected) in members {
            for path in ["lib/MEMBER", "lib/MEMBER.TXT"] {
                assert_eq!(language(path, text), Some(expected), "{text}");
            }
        }
    }

    #[test]
    fn ordinary_files_are_left_alone() {
        let files = [
            ("LICENSE", "                 Apache License\n   1. Definitions.\n"),
            ("Makefile", "all:\n\tcobc -x a.cbl\n"),
            ("build", "#!/bin/sh\npsql <<E\nCREATE TABLE t (a int);\nE\n"),
            ("notes.txt", "A program starts so:\n\n       PROGRAM-ID. A.\n"),
            ("guide.txt", "Models\n======\n\n    CREATE TABLE person (id int);\n"),
            ("app.js.map", "{\"version\":3,\"mappings\":\"AAAA\"}"),
            ("Jenkinsfile", "// JOB settings\npipeline {}\n"),
            ("report.sql", "SELECT 1;\n"),
            ("seed.sql", "DELETE FROM t;\nINSERT INTO t VALUES (1);\n"),
            ("setup.nsh", "!define NAME x\n"),
            ("EMPTY", "\n"),
        ];
        for (path, text) in files {
            assert_eq!(language(path, text), None, "{path}");
        }
    }
}
