use super::*;
use crate::facts::MemberKind;

#[test]
fn sequence_columns_comments_and_continuations_are_not_code() {
    let lines = [
        " IDENTIFICATION DIVISION.",
        " PROGRAM-ID. MAIN.",
        " AUTHOR. COPY SHOP'S TEAM.",
        " PROCEDURE DIVISION.",
        "*    CALL 'OLD'.",
        "D    CALL 'TRACE'.",
        "     DISPLAY 'CALL ''X'' OR COPY Y'.",
        "     CALL WS-",
        "-        TARGET. MOVE 'SUB' TO WS-TARGET.",
    ];
    let source: String = (1..).zip(lines).map(|(n, line)| format!("{n:06}{line:66}MAIN{n:04}\n")).collect();
    let analysis = analysed(&[("MAIN.CBL", &source), ("SUB.cbl", &program("SUB", "", "GOBACK"))]);
    assert_eq!(analysis.targets_of("MAIN"), ["SUB?"]);
    assert!(analysis.unresolved.is_empty());
    assert_eq!(analysis.files[0].text.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn a_tag_in_the_margin_may_hold_a_period_and_a_letter_marks_an_optional_line() {
    let lines =
        [" PROGRAM-ID. MAIN.", " PROCEDURE DIVISION.", " FIRST-ONE.", "YOPTIONAL-ONE.", "     GOBACK."];
    let source: String = (1..).zip(lines).map(|(n, line)| format!("{n:06}{line:66}NC1014.2\n")).collect();
    let analysis = analysed(&[("MAIN.CBL", &source)]);
    let names: Vec<_> = analysis.named("MAIN").declared.members.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["FIRST-ONE"]);
}

#[test]
fn a_continued_literal_runs_to_the_margin() {
    let source = fixed(&[" 01  T PIC X(60) VALUE 'AB", "-    'CD'."]);
    let analysis = analysed(&[("T.cpy", &source)]);
    assert_eq!(analysis.member_of("T", "T").data.as_ref().unwrap().values, [format!("'{:42}CD'", "AB")]);
}

#[test]
fn free_format_may_be_long_and_in_lower_case() {
    let data = format!("01 rec.\n    05 rate{:80}pic 9(3). *> Yearly rate\n*> copy old.", "");
    let analysis = analysed(&[("a.cob", &program("calc", &data, "first-step.\n    goback"))]);
    assert_eq!(analysis.layout_of("CALC"), ["REC 0+3", "RATE 0+3"]);
    assert_eq!(analysis.member_of("CALC", "RATE").doc, "Yearly rate");
    assert_eq!(analysis.member_of("CALC", "FIRST-STEP").kind, MemberKind::Operation);
    assert!(analysis.unresolved.is_empty());
}

#[test]
fn each_program_of_a_file_is_a_component() {
    let source = program("OUTER", "", "CALL 'INNER'") + &program("INNER", "", "GOBACK.\nEND PROGRAM INNER");
    let analysis = analysed(&[("BOTH.cbl", &source), ("BLANK.cbl", "\n")]);
    assert_eq!(analysis.components.len(), 2);
    assert_eq!(analysis.targets_of("OUTER"), ["INNER"]);
    assert_eq!(analysis.named("INNER").declared.lines.start, 8);
}

#[test]
fn records_are_laid_out_in_bytes() {
    let record = "01 REC.
 05 A PIC S9(3) SIGN LEADING SEPARATE.
 05 B COMP-3.
  10 B1 PIC S9(5)V99.
  10 B2 PIC 99 OCCURS 3.
 05 C REDEFINES B PIC X(4).
 05 D OCCURS 1 TO 5 DEPENDING ON A.
  COPY PART.
 05 E PIC X.
 05 F PIC S9(8) COMP SYNC.
 05 G POINTER.
77 H COMP-2.";
    let analysis = analysed(&[("REC.cpy", record), ("PART.cpy", "10 P1 PIC XX.\n10 P2 PIC 9(4) BINARY.")]);
    let expected = "REC 0+44, A 0+4, B 4+10, B1 4+4, B2 8+2, C 4+4, D 14+4, E 34+1, F 36+4, G 40+4, H 0+8";
    assert_eq!(analysis.layout_of("REC").join(", "), expected);
    assert_eq!(analysis.layout_of("PART"), ["P1 0+2", "P2 2+2"]);
}

#[test]
fn an_absent_copybook_leaves_the_offsets_after_it_unknown() {
    let analysis = analysed(&[("R.cpy", "01 R.\n 05 A PIC X.\n COPY GONE.\n 05 B PIC X.\n01 S PIC X.")]);
    assert_eq!(analysis.layout_of("R"), ["R 0+?", "A 0+1", "B ?+1", "S 0+1"]);
    assert_eq!(analysis.missing_names(), ["GONE"]);
}

#[test]
fn replacing_renames_and_resizes_what_is_copied() {
    let data = "01 OUTER.
COPY 'lib/part.cpy' REPLACING ==:P:== BY ==IN== ==:N:== BY ==5==
    LEADING ==OLD== BY ==NEW==.
REPLACE ==:N:== BY ==7==.
COPY PART OF LIB.";
    let main = program("MAIN", data, "MOVE IN-KEY TO NEW-CODE");
    let analysis =
        analysed(&[("MAIN.cbl", &main), ("part.cpy", "05 :P:-KEY PIC X(:N:).\n05 OLD-CODE PIC X.")]);
    assert_eq!(analysis.layout_of("MAIN"), ["OUTER 0+14"]);
    for name in ["IN-KEY", ":P:-KEY", "NEW-CODE", "OLD-CODE"] {
        assert!(analysis.is_mentioned_by(name, "MAIN"), "{name}");
    }
}

#[test]
fn call_targets_follow_values_moves_conditions_and_tables() {
    let data = "01 BY-VALUE PIC X(8) VALUE 'A'.
01 NEXT-PGM PIC X(8).
 88 GO-TO-B VALUE 'B'.
01 MENU-DATA.
 05 FILLER PIC X(8) VALUE 'NOT C'.
 05 FILLER PIC X(8) VALUE 'E   GONE'.
01 MENU REDEFINES MENU-DATA.
 05 OPT OCCURS 2.
  10 OPT-TEXT PIC X(4).
  10 OPT-PGM PIC X(4).";
    let statements = "CALL BY-VALUE SET GO-TO-B TO TRUE MOVE OPT-PGM (I) TO NEXT-PGM
EXEC CICS XCTL PROGRAM(NEXT-PGM) END-EXEC EXEC CICS LINK PROGRAM('D') END-EXEC CALL UNSET";
    let mut files = vec![("MAIN.cbl".to_owned(), program("MAIN", data, statements))];
    files.extend(["A", "B", "C", "D", "E"].map(|name| (format!("{name}.cbl"), program(name, "", "GOBACK"))));
    let analysis = analysed(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
    assert_eq!(analysis.targets_of("MAIN"), ["A?", "B?", "C?", "D"]);
    assert_eq!(analysis.missing_names(), ["GONE", "UNSET (variable)"]);
}

#[test]
fn the_nearest_member_of_a_name_is_meant() {
    let main = program("MAIN", "COPY REC.", "GOBACK");
    let record = "01 REC PIC X.";
    let analysis = analysed(&[
        ("a/REC.cpy", record),
        ("b/cbl/MAIN.cbl", &main),
        ("b/cpy/REC.cpy", record),
        ("c/REC.cpy", record),
    ]);
    assert_eq!(analysis[analysis.named("MAIN").depends_on[0].target].id.as_str(), "b/cpy/REC.cpy::REC");
}

#[test]
fn only_what_reaches_a_file_is_stored() {
    let main = program("MAIN", "COPY LOAN.\n01 WORK PIC X.", "EXEC CICS READ FILE('F') INTO(LOAN) END-EXEC");
    let analysis =
        analysed(&[("MAIN.cbl", &main), ("LOAN.cpy", "01 LOAN.\n 05 RATE PIC 9.\n 05 FILLER PIC X.")]);
    let fields = [("LOAN", "RATE"), ("LOAN", "FILLER"), ("MAIN", "WORK")];
    assert_eq!(fields.map(|(owner, name)| analysis.member_of(owner, name).is_stored), [true, false, false]);
}

#[test]
fn a_banner_does_not_define_the_first_field_under_it() {
    let source = fixed(&[
        " 01 R.",
        "*----",
        "* Work fields",
        "*----",
        "  05 A PIC X.",
        "  05 B PIC X.",
        "* Days late",
        "  05 C PIC 9.",
        "  05 D PIC 9.",
    ]);
    let analysis = analysed(&[("R.cpy", &source)]);
    assert_eq!(["A", "C"].map(|name| analysis.member_of("R", name).doc.as_str()), ["", "Days late"]);
}
