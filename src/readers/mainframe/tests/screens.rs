use super::*;
use crate::facts::DependencyKind;

fn map() -> String {
    let continued = |line: &str| format!("{line:71}X\n");
    [
        "LOANS DFHMSD TYPE=MAP\nLOANM DFHMDI SIZE=(24,80)\n".to_owned(),
        continued("         DFHMDF POS=(2,1),LENGTH=15,"),
        continued(&format!("{:>71}", "INITIAL='Inter")),
        "               est rate :'\nRATE DFHMDF POS=(2,20),LENGTH=5\n".to_owned(),
        " DFHMDF POS=(4,1),INITIAL='Date'\n DFHMDF POS=(4,12),INITIAL='Amount'\n".to_owned(),
        "AMT1 DFHMDF POS=(5,12),LENGTH=9\nAMT2 DFHMDF POS=(6,12),LENGTH=9\nMSG DFHMDF POS=(23,1),LENGTH=70\n"
            .to_owned(),
    ]
    .concat()
}

const SYMBOLIC_MAP: &str = "01 LOANMI.\n 02 RATEL COMP PIC S9(4).\n 02 RATEF PIC X.\n 02 FILLER REDEFINES RATEF.
  03 RATEA PIC X.\n 02 RATEI PIC X(5).\n01 LOANMO REDEFINES LOANMI.\n 02 FILLER PIC X(3).\n 02 RATEO PIC X(5).";

#[test]
fn fields_take_the_label_beside_them_or_the_heading_above() {
    let labels = analysed(&[("LOANS.bms", &map())]).clues_of("LOANS", ClueKind::Label);
    assert_eq!(labels, ["RATE: Interest rate", "AMT1: Amount", "AMT2: Amount"]);
}

#[test]
fn a_symbolic_map_is_folded_and_paired_with_its_map() {
    let analysis = analysed(&[("a/LOANS.cpy", SYMBOLIC_MAP), ("b/LOANS.bms", &map())]);
    assert_eq!(analysis.layout_of("LOANS"), ["LOANMI 0+8", "RATE 3+5", "LOANMO 0+8"]);
    assert_eq!(analysis.named("LOANS").depends_on[0].kind, DependencyKind::Pairs);
}

#[test]
fn programs_mention_the_field_with_or_without_the_generated_copybook() {
    let main =
        program("MAIN", "COPY LOANS.\n01 RATEC PIC X.", "MOVE LN-RT TO RATEO OF LOANMO MOVE -1 TO RATEL");
    for other in [("LOANS.cpy", SYMBOLIC_MAP), ("LOANS.bms", &map())] {
        let analysis = analysed(&[("MAIN.cbl", &main), other]);
        let mentioned =
            ["RATE", "RATEO", "RATEL", "RATEC"].map(|name| analysis.is_mentioned_by(name, "MAIN"));
        assert_eq!(mentioned, [true, false, false, true]);
        let ends = analysis.flows.iter().map(|flow| [flow.from, flow.to].map(|it| analysis.names.text(it)));
        assert_eq!(ends.collect::<Vec<_>>(), [["LN-RT", "RATE"]]);
        assert_eq!(analysis.targets_of("MAIN"), ["LOANS"]);
    }
}
