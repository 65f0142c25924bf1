//! Who runs, calls and builds whom, and which stores they use.

use serde_json::Value;

use crate::sandbox::Sandbox;

struct Report(Value);

impl Report {
    /// With the programs `ONE` and `TWO`, which read the DD name `IN1`.
    fn of(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::new(files);
        for name in ["ONE", "TWO"] {
            let code = "ENVIRONMENT DIVISION.\nSELECT F ASSIGN TO IN1.\nPROCEDURE DIVISION.\nOPEN INPUT F.";
            sandbox.write(&format!("{name}.cbl"), format!("PROGRAM-ID. {name}.\n{code}"));
        }
        Self(sandbox.json(&["analyze", "--json"]))
    }

    fn list(&self, component: &str, key: &str) -> Vec<Value> {
        super::row(&self.0["components"], component)[key].as_array().cloned().unwrap_or_default()
    }

    fn uses(&self, component: &str) -> Vec<String> {
        let name = |id: &Value| id.as_str().unwrap().rsplit("::").next().unwrap().to_owned();
        self.list(component, "depends_on").iter().map(name).collect()
    }

    /// `STORE rw` for each.
    fn stores(&self, component: &str) -> Vec<String> {
        let store = |it: &Value| {
            let letter = |key: &str| if it[key] == true { key[..1].to_owned() } else { String::new() };
            format!("{} {}{}", it["store"].as_str().unwrap(), letter("reads"), letter("writes"))
        };
        self.list(component, "data_access").iter().map(store).collect()
    }
}

fn program(name: &str, data: &str, statements: &str) -> String {
    format!("PROGRAM-ID. {name}.\nDATA DIVISION.\n{data}\nPROCEDURE DIVISION.\n{statements}.\n")
}

#[test]
fn a_job_runs_as_the_system_would_run_it() {
    let procedure = "//P PROC ENV=TEST,PROG=TWO\n//GO EXEC PGM=&PROG\n//IN1 DD DSN=&Q..&ENV(0),DISP=SHR\n// DD DSN=B.B,DISP=SHR\n// PEND";
    let cases: [(String, &[&str]); 8] = [
        (format!("// SET Q=A,ENV=SET\n{procedure}\n//S EXEC P,ENV=LIVE,PROG=ONE"), &["A.LIVE r", "B.B r"]),
        (format!("{procedure}\n// SET Q=A\n//S EXEC P,PROG=ONE\n//GO.IN1 DD\n// DD DSN=C.C"), &["A.TEST r", "C.C r"]),
        (format!("{procedure}\n//S EXEC PROC=P,PROG=ONE\n//IN1 DD DSN=D.D\n// DD DUMMY"), &["D.D r"]),
        ("// SET R=N\n//S EXEC PGM=ONE\n//IN1 DD DSN=A.&R\n// SET R=S\n//T EXEC PGM=ONE\n//IN1 DD DSN=A.&R".into(), &["A.N r", "A.S r"]),
        ("// INCLUDE MEMBER=ENV\n//S EXEC PGM=ONE\n// INCLUDE MEMBER=FILES".into(), &["LIVE.READS r"]),
        ("//S EXEC PGM=SORT\n//SORTOUT DD DSN=A.SORTED\n//T EXEC PGM=ONE\n//IN1 DD DSN=*.S.SORTOUT".into(), &["A.SORTED r"]),
        ("//S EXEC PGM=IKJEFT01\n//IN1 DD DSN=A.A\n//SYSTSIN DD DSN=LIVE.CNTL(RUNONE),DISP=SHR".into(), &["A.A r"]),
        ("//S EXEC PGM=IKJEFT1B\n//IN1 DD DSN=A.A\n//SYSTSIN DD *\n CALL 'LIVE.LOAD(ONE)'".into(), &["A.A r"]),
    ];
    for (steps, stores) in cases {
        let report = Report::of(&[
            ("J.jcl", &format!("//J JOB\n{steps}\n")),
            ("ENV.inc", "// SET HLQ=LIVE\n"),
            ("FILES.jcl", "//IN1 DD DSN=&HLQ..READS,DISP=SHR\n"),
            ("cntl/RUNONE.ctl", " DSN SYSTEM(DB2A)\n RUN PROGRAM(ONE) PLAN(P)\n"),
        ]);
        assert_eq!(report.stores("ONE"), stores, "{steps}");
        assert!(report.uses("J").contains(&"ONE".to_owned()), "{steps}");
        assert_eq!(report.stores("TWO"), ["IN1 r"], "{steps}");
    }
}

#[test]
fn control_statements_are_read_even_if_the_procedure_is_absent() {
    let job = "//J JOB\n//S EXEC RUNDB2\n//GO.SYSTSIN DD DSN=LIVE.CNTL(RUNONE),DISP=SHR\n";
    let report = Report::of(&[("J.jcl", job), ("RUNONE.cntl", " DSN SYSTEM(DB2A)\n RUN PROG(ONE)\n")]);
    assert_eq!(report.uses("J"), ["ONE"]);
}

#[test]
fn only_a_call_is_a_use() {
    let report = Report::of(&[
        ("BUILD.jcl", "//BUILD JOB\n//C EXEC PGM=IGYCRCTL\n//SYSIN DD DSN=SRC(ONE),DISP=SHR\n"),
        (
            "DEFINE.jcl",
            "//DEFINE JOB\n//C EXEC PGM=DFHCSDUP\n//SYSIN DD *\n DEFINE TRANSACTION(T1) PROGRAM(PUT)\n",
        ),
        ("PUT.cbl", &program("PUT", "", "EXEC CICS WRITEQ TD QUEUE('LOGQ') END-EXEC")),
        (
            "GET.cbl",
            &program("GET", "01 Q PIC X(4) VALUE 'LOGQ'.", "EXEC CICS READQ TD QUEUE(Q) END-EXEC CALL 'TWO'"),
        ),
    ]);
    assert_eq!(["BUILD", "DEFINE", "GET"].map(|name| report.uses(name).join(" ")), ["", "", "TWO"]);
    assert_eq!([report.stores("PUT"), report.stores("GET")], [["LOGQ w"], ["LOGQ r"]]);
}

#[test]
fn a_name_that_is_put_together_leads_to_all_that_fit() {
    let definitions = "DEFINE TRANSACTION(OCR1) PROGRAM(ONE)\nDEFINE TRANSACTION(OCX1) PROGRAM(TWO)\n";
    let cases = [
        ("01 T PIC X(4).", "STRING 'OCR' N DELIMITED BY SIZE INTO T"),
        ("01 T PIC X(4).\n01 P PIC XXX VALUE 'OCR'.", "STRING P N DELIMITED BY SIZE INTO U MOVE U TO T"),
        ("01 T PIC X(4).", "MOVE 'OCR' TO T (1:3)"),
        ("01 T.\n05 FILLER PIC XXX VALUE 'OCR'.\n05 N PIC 9.", "ADD 1 TO N"),
    ];
    for (data, building) in cases {
        let main = program("MAIN", data, &format!("{building} EXEC CICS START TRANSID(T) END-EXEC"));
        assert_eq!(
            Report::of(&[("MAIN.cbl", &main), ("A.csd", definitions)]).uses("MAIN"),
            ["ONE"],
            "{building}"
        );
    }
}

#[test]
fn ims_calls_name_their_segments() {
    let data = "COPY CODES.\n01 WARD-SSA.\n05 FILLER PIC X(9) VALUE 'WARD    ('.\n05 K PIC XX.\n01 BED-SSA PIC X(9) VALUE 'BED'.";
    let calls =
        "CALL 'CBLTDLI' USING N HOLD-IT PCB1 AREA1 WARD-SSA BED-SSA CALL 'CBLTDLI' USING DLI-REPL PCB1 AREA1
CALL 'CBLTDLI' USING HOLD-IT PCB1 AREA2 WARD-SSA CALL 'CBLTDLI' USING DLI-ISRT IO-PCB AREA2 BED-SSA
CALL 'CBLTDLI' USING DLI-ISRT GSAM-PCB AREA2";
    let report = Report::of(&[
        ("MAIN.cbl", &program("MAIN", data, calls)),
        ("CODES.cpy", "01 HOLD-IT PIC X(4) VALUE 'GHU'."),
    ]);
    assert_eq!(report.stores("MAIN"), ["BED rw", "WARD r"]);
    assert_eq!(report.0["unresolved"], serde_json::json!([]));
}

#[test]
fn java_links_to_programs() {
    let cases = [
        "Program p = new Program(); p.setName(\"ONE     \"); queue.setName(\"TWO\"); p.link();",
        "var p = new Program(); p.setName(\nNames.FIRST); p.link();",
        "run(\"ONE\"); }\nvoid run(String name) { Program p = new Program(); p.setName(name); p.link();",
    ];
    for code in cases {
        let class = format!("import com.ibm.cics.server.*;\nclass Api {{\nvoid go() {{ {code} }} }}");
        let report = Report::of(&[
            ("Api.java", &class),
            ("Names.java", "class Names {\nstatic final String FIRST = \"ONE\";\n}"),
        ]);
        assert_eq!(
            report.uses("Api").iter().filter(|it| *it != "Names").collect::<Vec<_>>(),
            ["ONE"],
            "{code}"
        );
    }
}

#[test]
fn a_program_may_get_its_name_from_a_copybook() {
    let report = Report::of(&[
        ("MAIN.cbl", &program("MAIN", "", "CALL 'TOLL'")),
        ("HEAD.cpy", "IDENTIFICATION DIVISION.\nPROGRAM-ID. THE-NAME.\n"),
        ("TOLL.cbl", "COPY HEAD REPLACING THE-NAME BY TOLL.\nDATA DIVISION.\nPROCEDURE DIVISION.\nGOBACK.\n"),
    ]);
    assert_eq!([report.uses("MAIN"), report.uses("TOLL")], [["TOLL"], ["HEAD"]]);
}

#[test]
fn with_no_jobs_a_program_that_stands_alone_is_a_way_in_and_names_its_own_files() {
    let menu = "PROGRAM-ID. MENU.\nENVIRONMENT DIVISION.\nSELECT F ASSIGN FILE-12.\nDATA DIVISION.
01 FILE-12 PIC X(80) VALUE 'sales.dat'.\nPROCEDURE DIVISION.\nOPEN EXTEND F CALL 'ONE'.";
    let report =
        Report::of(&[("MENU.cbl", menu), ("SUB.cbl", "PROGRAM-ID. SUB.\nPROCEDURE DIVISION USING A.")]);
    let is_way_in = |name| super::row(&report.0["components"], name)["entry_point"].is_string();
    assert_eq!(["MENU", "ONE", "SUB"].map(is_way_in), [true, false, false]);
    assert_eq!(report.stores("MENU"), ["SALES.DAT w"]);
}
