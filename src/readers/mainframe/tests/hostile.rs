//! No input may panic, and none may cost more than a fixed multiple of its size. The inputs here are
//! large enough that quadratic or exponential work would never finish.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::readers::mainframe::check_scanners;

/// Pieces of every language, between bars, for random input that gets past the first check.
const PIECES: &str = "\n|\n|\n       |\n      *|\n      -|\n//|\n//*|\n/*|\n*|.|. |,|(|)|'|\"|==|:|=|<|>|/|&|-|*>|--|;|é|漢|\t|\
    A|B|AL|AF|AI|:T:|#A|01|05|1|2|66|77|88|99999999999999999999|\n01 A|\n05 B PIC X(4)|VALUE 'B'|PROGRAM-ID.|PROCEDURE DIVISION.|\
    DATA DIVISION.|PIC|X(9)|COMP-3|SYNC|OCCURS|REDEFINES|VALUE|THRU|COPY|REPLACING|REPLACE|BY|MOVE|TO|OF|CALL|SET|TRUE|OPEN INPUT|\
    SELECT|ASSIGN|EXEC|CICS|SQL|END-EXEC|XCTL PROGRAM|DECLARE|TABLE|FROM|INTO|FETCH|INSERT|CREATE TABLE|ALTER TABLE|ADD|COMMENT ON|\
    COLUMN|IS|\n//A JOB|\n//A PROC|\n//S EXEC|PGM=|PGM=IDCAMS|\n//SYSIN DD *|\n//A DD DSN=|DATA,DLM=|DFHMDI|\nA DFHMDF|POS=(1,2)|INITIAL=|\
    DEFINE|TRANSACTION(A)|NAME(A)|\nDEFINE DATA|END-DEFINE|USING|VIEW|REDEFINE|(A8/1:2)|SUBROUTINE|END-SUBROUTINE|CALLNAT|READ|UPDATE|\
    002T|\nDB: FILE:|\n  1 AA B|Copyright|Function:|>>SOURCE FREE|\
    IF|ELSE|END-IF|EVALUATE|WHEN|OTHER|ALSO|PERFORM|UNTIL|END-PERFORM|GO TO|SECTION.|NOT|AT END|OR|AND|+|ADD|GIVING|COMPUTE|STRING|\
    UNSTRING|INSPECT|FUNCTION|EXIT|RENAMES|78|'CBLTDLI'|DECIDE|FOR|FIND|LOOP|DO|:=|INCLUDE|\n// PEND|\n// SET A=|\n// INCLUDE MEMBER=A";

fn source() -> impl Strategy<Value = String> {
    let piece = (prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), prop::bool::weighted(0.8));
    let spaced = |(piece, has_space): (&str, bool)| format!("{piece}{}", if has_space { " " } else { "" });
    prop::collection::vec(piece.prop_map(spaced), 0..80).prop_map(|pieces| pieces.concat())
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_source_is_scanned_soundly(text in source()) {
        check_scanners(text.as_bytes());
    }

    #[test]
    fn any_bytes_are_scanned_soundly(bytes in prop::collection::vec(prop_oneof![any::<u8>(), Just(0x40), 0xc1..0xca_u8], 0..200)) {
        check_scanners(&bytes);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_members_link_and_keep_every_file(texts in prop::array::uniform5(source()), is_program: bool) {
        let mut texts = texts.map(|text| text + " A");
        texts[0].insert_str(0, if is_program { "PROGRAM-ID. A. PROCEDURE DIVISION. COPY B.\n" } else { "" });
        let paths = ["A.cbl", "B.cpy", "A.jcl", "B.NSP", "A.ddl"];
        let analysis = analysed(&paths.into_iter().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>());
        for path in paths {
            prop_assert!(analysis.components.iter().any(|it| analysis[it.file].path == path), "{}", path);
        }
        for logic in analysis.indices().filter_map(|index| analysis.logic(index)) {
            for span in logic.statements().map(|statement| statement.span) {
                let is_in_file = span.lines.start <= span.lines.end && span.lines.end <= analysis[span.file].line_count;
                prop_assert!(is_in_file && span.lines.start >= 1, "{:?}", span);
            }
        }
    }
}

#[test]
fn constructs_that_never_close_are_read_once() {
    for piece in
        ["MOVE A ( ", "EXEC SQL SELECT A FROM B, ", "COPY A REPLACING ==", "      -    'A\n", "//A DD A=(,\n"]
    {
        check_scanners(piece.repeat(5_000).as_bytes());
    }
}

#[test]
fn copybooks_that_copy_each_other_are_copied_once() {
    let analysis = analysed(&[("A.cpy", "01 A.\nCOPY B."), ("B.cpy", "05 B PIC X.\nCOPY A.\nCOPY B.")]);
    assert_eq!(analysis.layout_of("A"), ["A 0+?"]);
    assert_eq!([analysis.targets_of("A"), analysis.targets_of("B")], [["B"], ["A"]]);
}

#[test]
fn copying_and_replacing_that_multiply_are_cut_short_with_a_warning() {
    let copy = |n| {
        format!(
            "05 :T: PIC X.\n{}",
            format!("COPY C{} REPLACING ==:T:== BY ==:T::T::T:==.\n", n + 1).repeat(8)
        )
    };
    let files: Vec<_> = (0..14).map(|n| (format!("C{n}.cpy"), copy(n))).collect();
    let analysis = analysed(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
    assert!(
        analysis.warnings.iter().any(|warning| warning.starts_with("C0.cpy: its copybooks nest too deeply"))
    );
    assert_eq!(analysis.targets_of("C0"), ["C1"]);
}

#[test]
fn a_table_too_large_to_measure_has_no_length() {
    let data = "01 R.\n 05 A OCCURS 9999999999.\n 10 B PIC X(999999999) OCCURS 9999999999 VALUE 'SUB'.";
    let analysis = analysed(&[("M.cbl", &program("M", data, "CALL B"))]);
    assert_eq!(analysis.layout_of("M"), ["R 0+?", "A 0+9999999989000000001", "B 0+999999999"]);
}

#[test]
fn procedures_that_call_each_other_end() {
    let calls = |name| format!("//P PROC X=1\n{}", format!("//S EXEC {name},X=&X&X&X&X\n").repeat(200));
    let analysis = analysed(&[("A.prc", &calls("B")), ("B.prc", &calls("C")), ("C.prc", &calls("B"))]);
    assert_eq!(analysis.targets_of("A"), ["B"]);
}
