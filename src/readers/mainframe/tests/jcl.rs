use super::*;
use crate::facts::DependencyKind;
use crate::readers::mainframe::Language;

fn batch_program(name: &str, open: &str, statement: &str) -> String {
    format!(
        "PROGRAM-ID. {name}.\nENVIRONMENT DIVISION.\nSELECT F ASSIGN TO UT-S-LOANS.\nPROCEDURE DIVISION.\nOPEN {open} F {statement}."
    )
}

#[test]
fn online_and_batch_meet_at_the_data_set() {
    let job = "//NIGHT JOB\n// SET Q=PROD\n//S1 EXEC RUN,PROG=POST\n//GO.LOANS DD DISP=SHR,  a remark\n//  DSN=&Q..LOANS\n\
               //S2 EXEC PGM=IDCAMS\n//SYSIN DD *\n DEFINE PATH (NAME(PROD.PATH) -\n PATHENTRY(PROD.LOANS))\n";
    let procedure = "//RUN PROC PROG=NONE\n//GO EXEC PGM=&PROG\n//LOANS DD DSN=&&TEMP\n";
    let analysis = analysed(&[
        ("NIGHT.jcl", job),
        ("RUN.prc", procedure),
        ("POST.cbl", &batch_program("POST", "OUTPUT", "CALL 'SUB'")),
        ("SUB.cbl", &batch_program("SUB", "INPUT", "")),
        ("SHOW.cbl", &program("SHOW", "", "EXEC CICS READ DATASET('LN') END-EXEC")),
        ("APP.csd", "DEFINE FILE(LN) GROUP(G)\n DSNAME(PROD.PATH)\nDEFINE TRANSACTION(T1) PROGRAM(SHOW)\n"),
    ]);
    let stores = ["POST", "SUB", "SHOW", "NIGHT"].map(|name| analysis.stores_of(name).join(", "));
    assert_eq!(stores, ["PROD.LOANS w", "PROD.LOANS r", "PROD.LOANS r", "PROD.LOANS rw"]);
    assert_eq!(analysis.targets_of("NIGHT"), ["POST", "RUN"]);
    let edges =
        analysis.named("SHOW").edges.iter().map(|it| (it.kind, analysis[it.target].declared.name.as_str()));
    assert_eq!(edges.collect::<Vec<_>>(), [(DependencyKind::SharesData, "POST")]);
    assert_eq!(analysis.named("SHOW").declared.entry_point.as_deref(), Some("CICS transaction T1"));
}

#[test]
fn programs_that_only_share_a_dd_name_are_not_tied() {
    let analysis = analysed(&[
        ("A.cbl", &batch_program("A", "OUTPUT", "")),
        ("B.cbl", &batch_program("B", "INPUT", "")),
    ]);
    assert!(analysis.named("B").edges.is_empty());
}

#[test]
fn a_compile_job_installs_its_program_and_an_empty_default_names_nothing() {
    let procedure =
        "//BUILD PROC MEM=,Q=\n//C EXEC PGM=IGYCRCTL\n//SYSIN DD DSN=SRC(&MEM)\n//LIST DD DSN=&Q..LIST\n";
    let analysis = analysed(&[
        ("BUILD.prc", procedure),
        ("J.jcl", "//J JOB\n//S EXEC BUILD,MEM=A,Q=DEV\n"),
        ("A.cbl", &program("A", "", "GOBACK")),
    ]);
    let kinds: Vec<_> = analysis.named("J").edges.iter().map(|edge| edge.kind).collect();
    assert_eq!(kinds, [DependencyKind::Installs, DependencyKind::Calls]);
    assert_eq!([analysis.stores_of("J").join(""), analysis.stores_of("BUILD").join("")], ["DEV.LIST w", ""]);
}

#[test]
fn programs_are_found_behind_tso_and_ims() {
    let job = "//J JOB\n//A EXEC PGM=IKJEFT01\n//SYSTSIN DD *\n DSN SYSTEM(DB2)\n RUN PROGRAM(ONE) PLAN(P)\n\
               //B EXEC PGM=DFSRRC00,PARM='BMP,TWO,PSB'\n//C EXEC PGM=IEFBR14\n";
    assert_eq!(analysed(&[("J.jcl", job)]).missing_names(), ["ONE", "TWO"]);
}

#[test]
fn in_stream_data_is_withheld_unless_it_controls_a_utility() {
    let steps = [
        "EXEC PGM=FTP\n//SYSIN DD *\n host\n hunter2\n/*",
        "EXEC PGM=MINE\n//SYSIN DD *\n DELETE hunter2",
        "EXEC PGM=IEBGENER\n//SYSUT1 DD *\n COPY hunter2",
        "EXEC PGM=IEBGENER\n//SYSUT1 DD DATA,DLM=$$\n//* hunter2\n/*\nhunter2\n$$",
        "EXEC PGM=IKJEFT01\n//SYSTSIN DD *\n DELETE X\n ADDUSER OPS -\n  hunter2",
        "EXEC PGM=IDCAMS\n//SYSIN DD *\n DEFINE CLUSTER(NAME(A) -\n MASTERPW(hunter2))",
        "EXEC SEND\n//FTP.SYSIN DD *\n ops hunter2",
        "EXEC PGM=MINE\nhunter2",
        "EXEC PGM=IKJEFT01\n//SYSIN DD *\n DROP TABLE T;\n INSERT INTO U\n VALUES ('hunter2');",
    ];
    for step in steps {
        let job = format!("//J JOB\n//S1 {step}\n//S2 EXEC PGM=SORT\n//SYSIN DD *\n SORT FIELDS=COPY\n");
        let (shown, scanned) = (Language::Jcl.clean(&job), Language::Jcl.scan("J.jcl", &job));
        assert!(shown.contains("withheld") && shown.contains("SORT FIELDS=COPY"), "{shown}");
        assert!(!format!("{shown}{scanned:?}").to_lowercase().contains("hunter2"), "{shown}");
        assert!(scanned.warnings[0].ends_with("in-stream data withheld"));
    }
}

#[test]
fn a_password_on_the_job_card_is_masked() {
    let analysis =
        analysed(&[("J.jcl", "//J JOB (1),USER=OPS,PASSWORD=HUNTER2,\n// CLASS=A\n//S EXEC PGM=A\n")]);
    assert!(!analysis.files[0].text.contains("HUNTER2"), "{}", analysis.files[0].text);
}
