//! Statements to steps.

use compact_str::CompactString;

use super::statement::{Listing, Statement};
use super::{control, substitute};
use crate::facts::{Member, MemberKind};
use crate::readers::mainframe::draft::{Draft, upper};
use crate::readers::mainframe::facts::{Mode, Step, StepFile, Symbols, Target};
use crate::readers::mainframe::operands::{list, unquoted};

pub fn read(listing: &Listing, draft: &mut Draft) {
    let mut symbols = Symbols::new();
    let mut current: Option<(Step, u32)> = None;
    let mut dd_name = CompactString::default();
    for statement in &listing.statements {
        match statement.operation.as_str() {
            "SET" | "PROC" => {
                let assigned = assignments(statement, &symbols);
                symbols.extend(assigned);
                if statement.operation == "PROC" && !statement.name.is_empty() {
                    draft.define(Target::Procedure, &statement.name);
                }
            }
            "INCLUDE" => {
                if let Some(member) = statement.operands.get("MEMBER") {
                    draft.refer_to(Target::Procedure, &upper(member), statement.lines.start);
                }
            }
            "EXEC" => {
                let step = step(statement);
                let member = add_member(statement, &step, listing, draft);
                draft.unit.steps.extend(current.replace((step, member)).map(|(finished, _)| finished));
            }
            "DD" => {
                let Some((step, member)) = &mut current else { continue };
                if !statement.name.is_empty() {
                    dd_name = statement.name.clone();
                }
                if let Some(file) = file(statement, &dd_name) {
                    draft.mention(&dd_name);
                    step.files.push(file);
                }
                control::read(&statement.input, step, draft);
                draft.member(*member).lines.end = statement.lines.end;
            }
            _ => {}
        }
    }
    draft.unit.steps.extend(current.map(|(finished, _)| finished));
    draft.unit.symbols = symbols;
}

fn assignments(statement: &Statement, known: &Symbols) -> Symbols {
    let named = statement.operands.iter().filter(|(name, _)| !name.is_empty());
    named.map(|(name, value)| (upper(name), substitute(&upper(&unquoted(value)), &[known]))).collect()
}

fn step(statement: &Statement) -> Step {
    let operands = &statement.operands;
    let mut step = Step { name: statement.name.clone(), line: statement.lines.start, ..Step::default() };
    match operands.get("PGM").map(upper) {
        // The IMS region controller runs the program that its second parameter names.
        Some(program) if program == "DFSRRC00" => {
            let started = operands.get("PARM").and_then(|parameters| list(parameters).nth(1));
            step.programs = [program].into_iter().chain(started.map(upper)).collect();
        }
        Some(program) => step.programs = vec![program],
        None => {
            step.procedure = operands.get("PROC").or(operands.get("")).map(upper);
            step.symbols = assignments(statement, &Symbols::new());
        }
    }
    step
}

fn add_member(statement: &Statement, step: &Step, listing: &Listing, draft: &mut Draft) -> u32 {
    let runs = step.procedure.as_ref().or(step.programs.last()).cloned().unwrap_or_default();
    let name = if step.name.is_empty() { runs.clone() } else { step.name.clone() };
    draft.mention(&name);
    if !runs.contains('&') {
        draft.mention(&runs);
    }
    let (lines, doc) = (statement.lines, listing.comments.above(statement.lines.start));
    draft.add_member(Member {
        name,
        kind: MemberKind::Operation,
        lines,
        doc,
        type_name: runs,
        ..Member::default()
    })
}

/// The data set of a DD statement, unless it is a library or a work file of the system.
fn file(statement: &Statement, dd_name: &CompactString) -> Option<StepFile> {
    const SYSTEM_FILES: &[&str] = &[
        "SYSIN", "SYSTSIN", "SYSLIN", "SYSLMOD", "SYSPRINT", "SYSEXEC", "SYSPROC", "DFSVSAMP", "DFSRESLB",
        "DFHCSD", "IMS",
    ];
    let own_name = dd_name.rsplit('.').next().unwrap_or_default();
    if SYSTEM_FILES.contains(&own_name) || own_name.ends_with("LIB") {
        return None;
    }
    let data_set = statement.operands.get("DSN").or(statement.operands.get("DSNAME"))?;
    let mut disposition = list(statement.operands.get("DISP").unwrap_or_default());
    let is_written = matches!(disposition.next(), Some("" | "NEW" | "MOD"))
        || matches!(own_name, "SORTOUT" | "SYSUT2")
        || own_name.starts_with("OUT")
        || own_name.ends_with("OUT");
    let mode = if is_written { Mode::WRITE } else { Mode::READ };
    Some(StepFile { dd_name: dd_name.clone(), data_set: upper(&unquoted(data_set)), mode })
}
