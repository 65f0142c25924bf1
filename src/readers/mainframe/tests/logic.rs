//! What questions about a program's fields are answered from.

use std::sync::Arc;

use super::*;
use crate::facts::UseRole;
use crate::facts::logic::{Action, Logic, VariableIndex};

fn logic_of(analysis: &Analysis, name: &str) -> Arc<Logic> {
    let index = analysis.indices().find(|&it| analysis[it].declared.name == name).expect(name);
    analysis.logic(index).expect("it is a program")
}

fn names(logic: &Logic, variables: Vec<VariableIndex>) -> Vec<&str> {
    variables.into_iter().map(|it| logic.variables[it].name.as_str()).collect()
}

#[test]
fn a_statement_says_what_it_sets_tests_and_reads() {
    let code = "IF A (I) > B MOVE C TO D (J) END-IF
EXEC SQL SELECT X INTO :E FROM T WHERE Y = :F END-EXEC
EXEC CICS READ FILE('T') INTO(G) RIDFLD(H) RESP(R) END-EXEC";
    let logic = logic_of(&analysed(&[("M.cbl", &program("M", "", code))]), "M");
    let with_role = |role| {
        let uses = logic.statements().flat_map(|statement| statement.uses());
        uses.filter(|it| it.0 == role).map(|it| it.1.name.as_str()).collect::<String>()
    };
    assert_eq!([UseRole::Set, UseRole::Test, UseRole::Read].map(with_role), ["DERG", "ABF", "IJCH"]);
}

#[test]
fn a_name_leads_to_its_declaration_through_qualifiers_and_replacing() {
    let data = "01 OLD.\n05 RATE PIC 9.\n01 NEW.\nCOPY LOAN REPLACING ==:P:== BY ==IN==.";
    let analysis = analysed(&[
        ("M.cbl", &program("M", data, "MOVE RATE OF OLD TO RATE IN NEW IN-DUE")),
        ("LOAN.cpy", "* Terms\n05 RATE PIC 9.\n05 :P:-DUE PIC 9."),
    ]);
    let logic = logic_of(&analysis, "M");
    let declared = |field: &crate::facts::logic::Field| {
        let member = logic.variables[field.variable.unwrap()].declaration.unwrap();
        format!(
            "{}:{} {}",
            analysis[member.component].declared.name, analysis[member].lines.start, analysis[member].name
        )
    };
    let uses = logic.statements().next().unwrap().uses();
    let found: Vec<_> = uses.iter().map(|(_, field)| declared(field)).collect();
    assert_eq!(found, ["LOAN:2 RATE", "M:6 RATE", "LOAN:3 :P:-DUE", "M:6 RATE"]);
}

#[test]
fn storage_is_shared_by_redefinition_and_by_position_in_a_commarea() {
    let caller = "01 AREA1.\n05 KIND PIC X.\n78 SIZE1 VALUE 8.\n05 ACCOUNT PIC X(8).\n88 NONE VALUE SPACES.
05 PARTS REDEFINES ACCOUNT.\n10 BANK PIC XX.\n10 SERIAL PIC X(6).\n05 REST PIC X.";
    let called = "LINKAGE SECTION.\n01 DFHCOMMAREA.\n05 HEAD PIC XXX.\n05 BODY PIC X(6).\n05 TAIL PIC X.";
    let analysis = analysed(&[
        ("M.cbl", &program("M", caller, "EXEC CICS LINK PROGRAM('S') COMMAREA(AREA1) END-EXEC")),
        ("S.cbl", &program("S", called, "EXEC CICS RETURN END-EXEC")),
    ]);
    let caller = logic_of(&analysis, "M");
    let variable = |name| caller.variables.named(name)[0];
    assert_eq!(
        names(&caller, caller.variables.overlapping(variable("SERIAL"))),
        ["AREA1", "ACCOUNT", "PARTS"]
    );
    assert_eq!(caller.variables.inside(variable("AREA1")).count(), 7);
    assert_eq!(caller.variables.field_of(variable("NONE")), variable("ACCOUNT"));

    let Action::Call(call) = &caller.statements().next().unwrap().action else { panic!("no call") };
    let called = analysis.logic(call.targets[0]).unwrap();
    let (passed, received) = (call.arguments[0].as_field().unwrap().variable, called.parameters[0].variable);
    let arrived = caller.variables.counterparts(
        variable("ACCOUNT"),
        passed.unwrap(),
        &called.variables,
        received.unwrap(),
    );
    assert_eq!(names(&called, arrived), ["HEAD", "BODY"]);
}
