//! The statement trees of COBOL and NATURAL, and the flows between names.

use codebrief::internals::list_statements;

use crate::sandbox::Sandbox;

/// The listing of the program `MAIN`, without the lines that start with `Flow` unless `with_flows`.
fn listing(files: &[(&str, &str)], with_flows: bool) -> String {
    let programs = list_statements(&Sandbox::new(files).path("")).unwrap();
    let (_, text) = programs.into_iter().find(|(name, _)| name == "MAIN").unwrap();
    text.lines()
        .filter(|line| line.starts_with("Flow") == with_flows)
        .map(|line| format!("{line}\n"))
        .collect()
}

/// The data is on line 2, and the statements start on line 4.
fn program(data: &str, statements: &str) -> String {
    format!("PROGRAM-ID. MAIN. DATA DIVISION.\n{data}\nPROCEDURE DIVISION.\n{statements}\n")
}

/// The statements of a program with the fields `A` to `D` and the condition `PAID`.
fn statements(code: &str) -> Vec<String> {
    let source = program("01 A PIC 9. 88 PAID VALUE 1. 01 B PIC 9. 01 C PIC 9. 01 D PIC X(9).", code);
    listing(&[("MAIN.cbl", &source)], false).lines().skip(1).map(|line| line[2..].to_owned()).collect()
}

fn unreached(code: &str) -> Vec<String> {
    let text = listing(&[("MAIN.cbl", &program("01 A PIC 9.", code))], false);
    let routines = text.lines().filter(|line| line.ends_with("(not reached)"));
    routines.map(|line| line.split(' ').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn each_verb_gives_its_assignments() {
    let cases = [
        ("MOVE A TO B C", "MOVE; B := A; C := A"),
        ("MOVE FUNCTION TRIM (D (1:A)) TO D", "MOVE; D := TRIM(D(1:A))"),
        ("ADD A 1 TO B ROUNDED", "ADD; B := B + (A + 1)"),
        ("SUBTRACT A FROM B GIVING C", "SUBTRACT; C := B - A"),
        ("MULTIPLY A BY B", "MULTIPLY; B := B * A"),
        ("DIVIDE A INTO B", "DIVIDE; B := B / A"),
        ("DIVIDE A BY B GIVING C REMAINDER D", "DIVIDE; D := REM(A, B); C := A / B"),
        ("COMPUTE A = (B + C) * 2 ** -1 / 1200", "COMPUTE; A := (B + C) * 2 ** -1 / 1200"),
        ("STRING 'No ' A DELIMITED BY SIZE B DELIMITED BY ' ' INTO D", "STRING; D := 'No ' & A & B"),
        (
            "UNSTRING D DELIMITED BY ',' INTO A COUNT IN B C",
            "UNSTRING; B := COUNT; A := D; C := D; reads ','",
        ),
        ("SET PAID TO TRUE", "SET; PAID := TRUE"),
        ("INITIALIZE A GONE", "INITIALIZE; A := INITIAL; GONE? := INITIAL"),
        ("ACCEPT D FROM DATE", "ACCEPT; D := DATE"),
        ("DISPLAY 'A' A AT 0101 WITH BLINK", "DISPLAY; shows ('A', A)"),
    ];
    for (code, expected) in cases {
        assert_eq!(statements(&format!("{code}.")), [format!("4 {expected}")]);
    }
}

#[test]
fn short_conditions_are_written_out() {
    let cases = [
        ("A = 1 OR 2 OR PAID", "A = 1 OR A = 2 OR PAID"),
        ("A > B AND NOT < C OR D", "(A > B AND A >= C) OR A >= D"),
        ("A IS NOT EQUAL TO (1 AND ZERO)", "A <> 1 AND A <> ZERO"),
        ("NOT (A + 1) GREATER THAN OR EQUAL TO B", "A + 1 < B"),
        ("D NOT NUMERIC AND A ZERO", "NOT (D IS NUMERIC) AND A = ZERO"),
        ("NOT PAID", "NOT PAID"),
    ];
    for (condition, expected) in cases {
        assert_eq!(statements(&format!("IF {condition} THEN CONTINUE."))[1], format!("  when {expected}"));
    }
}

#[test]
fn statements_nest_until_their_ends_or_a_period() {
    let code = "EVALUATE A ALSO TRUE WHEN 1 THRU 3 ALSO PAID WHEN 9 ALSO ANY
IF B = 1 IF C = 1 GOBACK ELSE CONTINUE ELSE
PERFORM UNTIL PAID ADD 1 TO A ON SIZE ERROR STOP RUN END-ADD END-PERFORM
WHEN OTHER CONTINUE.
MOVE 1 TO A.";
    let expected = "4 EVALUATE
  when (A BETWEEN 1 AND 3 AND PAID) OR A = 9
    5 IF
      when B = 1
        5 IF
          when C = 1
            5 GOBACK; leaves Program
          otherwise
            5 CONTINUE
      otherwise
        6 PERFORM
          until PAID
            6 ADD; A := A + 1
              ON SIZE ERROR
                6 STOP; leaves Program
  otherwise
    7 CONTINUE
8 MOVE; A := 1";
    assert_eq!(statements(code).join("\n"), expected);
}

#[test]
fn control_reaches_paragraphs_by_perform_jump_and_falling() {
    let cases: [(&str, &[&str]); 8] = [
        ("P1. PERFORM P2 THRU P4. GOBACK. P2. GO TO P4. P3. EXIT. P4. EXIT. P5. EXIT.", &["P3", "P5"]),
        ("P1. MOVE 1 TO A. P2. PERFORM P4. P3. EXIT. P4. STOP RUN.", &["P3"]),
        (
            "P1. IF A = 1 GO TO P3 ELSE GOBACK. P2. EXIT. P3. GO TO P1 P5 DEPENDING ON A. P4. GOBACK. P5. EXIT.",
            &["P2"],
        ),
        (
            "S1 SECTION. PERFORM S2. GOBACK. S2 SECTION. GO TO X. Y. EXIT. X. EXIT. S3 SECTION. X. EXIT.",
            &["Y", "S3", "X"],
        ),
        ("P1. IF A = 1 NEXT SENTENCE END-IF GOBACK. P2. GOBACK. P3. EXIT.", &["P3"]),
        (
            "P1. EXEC CICS HANDLE ABEND LABEL(P3) END-EXEC EXEC CICS RETURN END-EXEC. P2. EXIT. P3. EXIT.",
            &["P2"],
        ),
        (
            "DECLARATIVES. D SECTION. USE AFTER ERROR PROCEDURE ON F. D1. GOBACK. END DECLARATIVES. P1. GOBACK. P2. ENTRY 'X'.",
            &[],
        ),
        (
            "P1. SORT F ON ASCENDING KEY A INPUT PROCEDURE IS P3 GIVING G. GOBACK. P2. EXIT. P3. EXIT.",
            &["P2"],
        ),
    ];
    for (code, expected) in cases {
        assert_eq!(unreached(code), expected, "{code}");
    }
}

#[test]
fn copybooks_bring_their_data_and_their_statements() {
    let main = program(
        "COPY LOAN REPLACING LEADING ==LN== BY ==IN==.",
        "PERFORM CHECK-RATE. GOBACK.\nCOPY CHECKS REPLACING ==(F)== BY ==RATE==.\nCOPY GONE.",
    );
    let checks = "000100* Checks\n000200 CHECK-(F).\n000300     MOVE 'TOO HI\n000400-    'GH' TO IN-(F).\n";
    let files =
        [("MAIN.cbl", &*main), ("LOAN.cpy", "01 LN-REC.\n 05 LN-RATE PIC 9."), ("CHECKS.cpy", checks)];
    let expected = format!(
        "Main  MAIN.cbl:4
  4 PERFORM; CHECK-RATE..CHECK-RATE
  4 GOBACK; leaves Program
Paragraph CHECK-RATE CHECKS.cpy:2
  3 MOVE; IN-RATE := '{:55}GH'
Gap 6: the copybook GONE is absent
",
        "TOO HI"
    );
    assert_eq!(listing(&files, false), expected);
}

const CALLER: &str = "PROGRAM-ID. MAIN. ENVIRONMENT DIVISION. SELECT F ASSIGN TO UT-S-LOANS.
DATA DIVISION. FILE SECTION. FD F. 01 REC PIC X(9). WORKING-STORAGE SECTION.
01 LOAN PIC X(9). 01 RATE PIC 9. 01 NEXT-PGM PIC X(8) VALUE 'SUB'. COPY MENU.
PROCEDURE DIVISION. OPEN I-O F. READ F INTO LOAN.
CALL NEXT-PGM USING BY CONTENT LOAN. COMPUTE RATE = PCTI * 2.
EXEC SQL UPDATE LOANS SET INT_RATE = :RATE WHERE ID = 1 END-EXEC.
EXEC CICS SEND MAP('MENU') END-EXEC. REWRITE REC.";

fn system() -> [(&'static str, &'static str); 4] {
    [
        ("MAIN.cbl", CALLER),
        (
            "SUB.cbl",
            "PROGRAM-ID. SUB. DATA DIVISION. LINKAGE SECTION.\n01 LK-LOAN PIC X(9).\nPROCEDURE DIVISION USING LK-LOAN.",
        ),
        ("MENU.bms", "MENU DFHMSD TYPE=MAP\nMENU DFHMDI SIZE=(24,80)\nPCT DFHMDF POS=(1,2),LENGTH=3\n"),
        ("J.jcl", "//J JOB\n//S EXEC PGM=MAIN\n//LOANS DD DSN=PROD.LOANS,DISP=OLD\n"),
    ]
}

#[test]
fn calls_stores_and_screens_are_resolved() {
    let expected = "Main  MAIN.cbl:4
  4 OPEN; Open(Mode { reads: true, writes: true }) F [PROD.LOANS] ()
  4 READ; Read F [PROD.LOANS] (REC, LOAN); LOAN := REC
  5 CALL; Program NEXT-PGM [SUB] (LOAN)
  5 COMPUTE; RATE := PCTI * 2
  6 SQL UPDATE; Update 'LOANS' [LOANS] (Test ID, Set INT_RATE:RATE)
  7 CICS SEND; shows 'MENU' [MENU] ()
  7 REWRITE; Update F [PROD.LOANS] (REC)
";
    assert_eq!(listing(&system(), false), expected);
}

#[test]
fn values_flow_through_records_arguments_columns_and_screen_fields() {
    let text = listing(&system(), true);
    let mut flows: Vec<_> = text.lines().collect();
    flows.sort_unstable();
    let expected = [
        "Flow 4: Copy REC -> LOAN",
        "Flow 5: Argument LOAN -> LK-LOAN",
        "Flow 5: Calculation PCT -> RATE",
        "Flow 6: Column RATE -> INT_RATE",
    ];
    assert_eq!(flows, expected);
}

#[test]
fn natural_gives_the_same_facts() {
    let main = "DEFINE DATA PARAMETER 1 #ID (N5) LOCAL USING LOANL
LOCAL 1 #FEE (P5.2) END-DEFINE
F1. FIND LOANS WITH ID = #ID
  IF NO RECORDS FOUND REINPUT 'No such loan' END-NOREC
  DECIDE ON FIRST VALUE OF LOANS.RATE
    VALUE 1, 3:5 #FEE := RATE * 2 MULTIPLY #FEE BY 3
    NONE PERFORM RAISE
  END-DECIDE
END-FIND
INCLUDE LOG '#FEE'
DEFINE SUBROUTINE RAISE
  IF RATE = 7 OR = 8 THRU 9 THEN ESCAPE ROUTINE END-IF
  UPDATE (F1.)
END-SUBROUTINE
DEFINE SUBROUTINE OLD IGNORE END-SUBROUTINE
END";
    let area = "DEFINE DATA LOCAL\n1 LOANS VIEW OF LOAN-FILE\n2 ID (N5)\n2 RATE (P3.2)\nEND-DEFINE";
    let expected = "Parameter #ID
Main  MAIN.NSN:3
  3 FIND; Read LOANS [LOAN-FILE] (LOANS); reads ID; reads #ID
    each
      4 IF
        NO RECORDS FOUND
          4 REINPUT; leaves Retry; reads 'No such loan'
      5 DECIDE
        when RATE = 1 OR RATE BETWEEN 3 AND 5
          6 ASSIGN; #FEE := RATE * 2
          6 MULTIPLY; #FEE := #FEE * 3
        otherwise
          7 PERFORM; RAISE..RAISE
  1 WRITE; shows (#FEE)
  16 END; leaves Program
Subroutine RAISE MAIN.NSN:11
  12 IF
    when RATE = 7 OR RATE BETWEEN 8 AND 9
      12 ESCAPE; leaves Routine
  13 UPDATE; Update LOANS [LOAN-FILE] (LOANS)
Subroutine OLD MAIN.NSN:15 (not reached)
  15 IGNORE
";
    assert_eq!(
        listing(&[("MAIN.NSN", main), ("LOANL.NSL", area), ("LOG.NSC", "WRITE &1&")], false),
        expected
    );
}

#[test]
fn reporting_mode_has_no_end_words() {
    let main = "READ LOANS\nIF #A > 1 DO ADD 1 TO #B MOVE 0 TO #A DOEND\nELSE RESET #B\nWRITE #A\nLOOP\nEND";
    let text = listing(&[("MAIN.NSP", main)], false);
    let depths: Vec<_> =
        text.lines().skip(1).map(|line| (line.len() - line.trim_start().len()) / 2).collect();
    assert_eq!(depths, [1, 2, 3, 4, 5, 5, 4, 5, 3, 1], "{text}");
}

#[test]
fn endless_nesting_is_cut_short_and_said() {
    for piece in ["IF A = 1 ", "PERFORM UNTIL A = 1 "] {
        let text = listing(&[("MAIN.cbl", &program("01 A PIC 9.", &piece.repeat(1_000)))], false);
        assert!(text.ends_with("statements nest more than 150 deep\n"));
    }
    for piece in ["( ", "A ( ", "FUNCTION F ( ", "1 + 1 - ", "NOT ( "] {
        assert_eq!(statements(&format!("COMPUTE A = {}.", piece.repeat(2_000))).len(), 1);
    }
}
