//! Statements to what a job needs of them when it is run on paper.

use compact_str::CompactString;

use super::statement::{Listing, Statement};
use crate::facts::{Member, MemberKind};
use crate::readers::mainframe::builder::{ComponentBuilder, upper};
use crate::readers::mainframe::facts::{JobStatement, Mode, Step, StepFile};
use crate::readers::mainframe::operands::{list, unquoted};
use crate::readers::mainframe::{csd, sql};

/// The keywords of `EXEC` itself, which are not symbols of the procedure that it calls.
const STEP_KEYWORDS: &[&str] =
    &["PROC", "PGM", "PARM", "COND", "REGION", "TIME", "ACCT", "ADDRSPC", "DYNAMNBR", "MEMLIMIT"];

pub fn read(listing: &Listing, builder: &mut ComponentBuilder) {
    // The member number of the latest step, and what it runs.
    let mut current: Option<(u32, CompactString)> = None;
    for statement in &listing.statements {
        let read = match statement.operation.as_str() {
            "JOB" => JobStatement::Job,
            "SET" => JobStatement::Set(assignments(statement).collect()),
            "PROC" => JobStatement::Procedure {
                name: statement.name.clone(),
                defaults: assignments(statement).collect(),
            },
            "PEND" => JobStatement::End,
            "INCLUDE" => {
                let Some(member) = statement.operands.get("MEMBER") else { continue };
                JobStatement::Include { member: upper(member), line: statement.lines.start }
            }
            "EXEC" => {
                let step = step(statement);
                current = Some((add_member(statement, &step, listing, builder), step.runs.clone()));
                JobStatement::Step(step)
            }
            "DD" => {
                let file = file(statement);
                if file.data_set.as_ref().is_some_and(|it| !it.is_empty()) && !is_system_file(&file.dd_name) {
                    builder.mention(&file.dd_name);
                }
                if let Some((member, runs)) = &current {
                    builder.member(*member).lines.end = statement.lines.end;
                    match runs.as_str() {
                        "DFHCSDUP" => csd::read(statement.input.iter().copied(), builder),
                        "IDCAMS" => {}
                        _ => sql::read_input(&statement.input, builder),
                    }
                }
                JobStatement::File(file)
            }
            _ => continue,
        };
        builder.unit.job_statements.push(read);
    }
}

fn assignments(statement: &Statement) -> impl Iterator<Item = (CompactString, CompactString)> {
    let named = statement.operands.iter().filter(|(name, _)| !name.is_empty());
    named.map(|(name, value)| (upper(name), upper(&unquoted(value))))
}

fn step(statement: &Statement) -> Step {
    let get = |keyword| statement.operands.get(keyword).map(|value| upper(&unquoted(value)));
    Step {
        name: statement.name.clone(),
        line: statement.lines.start,
        runs: get("PGM").or_else(|| get("PROC")).or_else(|| get("")).unwrap_or_default(),
        is_procedure: get("PGM").is_none(),
        parameter: get("PARM").unwrap_or_default(),
        symbols: assignments(statement).filter(|(name, _)| !STEP_KEYWORDS.contains(&name.as_str())).collect(),
    }
}

fn add_member(statement: &Statement, step: &Step, listing: &Listing, builder: &mut ComponentBuilder) -> u32 {
    let runs = CompactString::from(started_by_parameter(step).unwrap_or(&step.runs));
    let name = if step.name.is_empty() { runs.clone() } else { step.name.clone() };
    builder.mention(&name);
    if !runs.contains('&') {
        builder.mention(&runs);
    }
    let (lines, doc) = (statement.lines, listing.comments.above(statement.lines.start));
    builder.add_member(Member {
        name,
        kind: MemberKind::Operation,
        lines,
        doc,
        type_name: runs,
        ..Member::default()
    })
}

fn file(statement: &Statement) -> StepFile {
    let operands = &statement.operands;
    let has_no_data_set =
        operands.get("").is_some_and(|first| !first.is_empty()) || operands.get("SYSOUT").is_some();
    let named = || operands.get("DSN").or(operands.get("DSNAME")).map(|name| upper(&unquoted(name)));
    let mode = |disposition| match list(disposition).next() {
        Some("" | "NEW" | "MOD") => Mode::WRITE,
        _ => Mode::READ,
    };
    StepFile {
        dd_name: statement.name.clone(),
        data_set: if has_no_data_set { Some(CompactString::default()) } else { named() },
        mode: operands.get("DISP").map(mode),
        commands: statement.input.iter().map(|&(_, command)| command.into()).collect(),
        line: statement.lines.start,
        is_named_by_job: true,
    }
}

/// The IMS region controller runs the program that its second parameter names.
pub fn started_by_parameter(step: &Step) -> Option<&str> {
    match step.runs.as_str() {
        "DFSRRC00" => list(&step.parameter).nth(1),
        // IMS's own procedures hand their `MBR` to it.
        "DLIBATCH" | "DBBBATCH" | "IMSBATCH" if step.is_procedure => {
            step.symbols.get("MBR").map(|it| it.as_str())
        }
        _ => None,
    }
}

/// A library, or a work file of the system.
pub fn is_system_file(dd_name: &str) -> bool {
    const NAMES: &[&str] = &[
        "SYSIN", "SYSTSIN", "SYSLIN", "SYSLMOD", "SYSPRINT", "SYSEXEC", "SYSPROC", "DFSVSAMP", "DFSRESLB",
        "DFHCSD", "IMS",
    ];
    let dd_name = dd_name.rsplit('.').next().unwrap_or_default();
    NAMES.contains(&dd_name) || dd_name.ends_with("LIB")
}
