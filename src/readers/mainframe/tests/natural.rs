use super::*;
use crate::facts::ComponentKind;

const PROGRAM: &str = "0010 * Function: Lists the loans
0020 DEFINE DATA LOCAL USING LOANL
0030 LOCAL 1 #NEXT (A8) INIT <'MENU'>
0040 END-DEFINE
0050 INCLUDE HEAD
0060 READ (10) LOANS BY RATE
0070   CALLNAT 'CALC' RATE /* CALLNAT 'OLD'
0080   PERFORM CHECK-RATE PERFORM SHOW
0090   UPDATE
0100 END-READ
0110 FETCH RETURN #NEXT
0120 DEFINE SUBROUTINE SHOW
0130   INPUT USING MAP 'LOANM'
0140 END-SUBROUTINE
0150 END
0160 Notes may follow, such as CALLNAT 'NOTHING'";

const DDM: &str = "DB: 001 FILE: 002  - LOAN-FILE
T L DB Name                              F Leng  S D Remark
  1 AA RATE                              P  3.2  N D
       HD=Interest/rate
*      fixed for the term";

const OBJECTS: [(&str, &str, ComponentKind); 8] = [
    ("LIST.NSP", PROGRAM, ComponentKind::Program),
    ("MENU.NSP", "DEFINE DATA LOCAL\nEND-DEFINE\nEND", ComponentKind::Program),
    ("CALC.NSN", "DEFINE DATA PARAMETER\n1 #RATE (P3.2)\nEND-DEFINE\nEND", ComponentKind::Subprogram),
    ("CHK.NSS", "DEFINE SUBROUTINE CHECK-RATE\nIGNORE\nEND-SUBROUTINE\nEND", ComponentKind::Subroutine),
    ("HEAD.NSC", "* >Natural Source Header\nWRITE TITLE 'Loans'", ComponentKind::Copybook),
    (
        "LOANL.NSL",
        "DEFINE DATA LOCAL\n1 LOANS VIEW OF LOAN-FILE\n2 RATE (P3.2)\nEND-DEFINE",
        ComponentKind::DataArea,
    ),
    (
        "LOANM.NSM",
        "* MAP2: X\nDEFINE DATA PARAMETER\n1 #RT (N5)\nEND-DEFINE\nINPUT\n/\n 002T 'Rate:'\n 010T #RT\nEND",
        ComponentKind::Map,
    ),
    ("LOANDDM.NSD", DDM, ComponentKind::Table),
];

#[test]
fn objects_are_tied_together_with_or_without_extensions() {
    for cut in [0, ".NSP".len()] {
        let analysis = analysed(&OBJECTS.map(|(path, text, _)| (&path[..path.len() - cut], text)));
        for (path, _, kind) in OBJECTS {
            let file = |it: &&Component| path.starts_with(&analysis[it.file].path);
            assert_eq!(analysis.components.iter().find(file).expect(path).declared.kind, kind, "{path}");
        }
        assert_eq!(
            analysis.targets_of("LIST"),
            ["CALC", "CHK", "HEAD", "LOAN-FILE", "LOANL", "LOANM", "MENU?"]
        );
        assert!(analysis.unresolved.is_empty());
        assert_eq!(analysis.stores_of("LIST"), ["LOAN-FILE rw"]);
        assert_eq!(analysis.named("LIST").declared.doc, "Lists the loans");
        assert_eq!(analysis.clues_of("LOANM", ClueKind::Label), ["#RT: Rate"]);
        assert_eq!(analysis.clues_of("LOAN-FILE", ClueKind::Label), ["RATE: Interest rate"]);
        assert_eq!(analysis.member_of("LOAN-FILE", "RATE").doc, "fixed for the term");
    }
}

#[test]
fn fields_are_laid_out_in_bytes() {
    let area =
        "DEFINE DATA LOCAL\n1 #R\n2 #DATE (N8)\n2 #SUMS (P7.2/1:3)\n2 REDEFINE #DATE\n3 FILLER 4X\n3 #MM (N2)
2 #OK (L)\n1 #LIST (A8/*)\nEND-DEFINE";
    let expected = "#R 0+24, #DATE 0+8, #SUMS 8+5, FILLER 0+6, FILLER 0+4, #MM 4+2, #OK 23+1, #LIST 0+8";
    assert_eq!(analysed(&[("A.NSL", area)]).layout_of("A").join(", "), expected);
}
