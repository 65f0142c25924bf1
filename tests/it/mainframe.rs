//! Mainframe source and the data dictionary, through the command line.

mod layouts;
mod links;
mod statements;

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project};

/// The members of the loans example, as `folder/NAME.extension` and text.
fn members() -> Vec<(String, String)> {
    let entries = |path| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let files = entries(project("examples/loans")).filter(|path| path.is_dir()).flat_map(entries);
    let name = |path: &std::path::Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    files
        .map(|path| {
            (format!("{}/{}", name(path.parent().unwrap()), name(&path)), fs::read_to_string(&path).unwrap())
        })
        .collect()
}

/// Each component with its lines and what it depends on, whatever its file is called.
fn outline(sandbox: &Sandbox) -> Vec<String> {
    let name = |id: &Value| id.as_str().unwrap().rsplit("::").next().unwrap().to_owned();
    let describe = |it: &Value| {
        let targets: Vec<_> = it["depends_on"].as_array().unwrap().iter().map(name).collect();
        format!(
            "{} {} {}-{} {} {targets:?}",
            it["kind"], it["name"], it["start_line"], it["end_line"], it["tokens"]
        )
    };
    sandbox.json(&["analyze", "--json"])["components"].as_array().unwrap().iter().map(describe).collect()
}

/// Code page 037.
fn ebcdic(text: &str) -> Vec<u8> {
    let runs = [
        (0x40, " "),
        (0x4b, ".<(+|&"),
        (0x5a, "!$*);"),
        (0x60, "-/"),
        (0x6b, ",%_>?"),
        (0x7a, ":#@'=\""),
        (0x81, "abcdefghi"),
        (0x91, "jklmnopqr"),
        (0xa2, "stuvwxyz"),
        (0xc1, "ABCDEFGHI"),
        (0xd1, "JKLMNOPQR"),
        (0xe2, "STUVWXYZ"),
        (0xf0, "0123456789"),
        (0x15, "\n"),
    ];
    text.chars()
        .map(|c| runs.iter().find_map(|(first, run)| Some(first + run.find(c)? as u8)).unwrap())
        .collect()
}

fn row(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().find(|row| row["name"] == name).expect(name).clone()
}

#[test]
fn the_menu_reaches_its_screens_and_gaps_are_listed() {
    let report = Sandbox::copy_of("examples/loans").json(&["analyze", "--json"]);
    let screens = json!(["cbl/LNBOR01.cbl::LNBOR01", "cbl/LNINQ01.cbl::LNINQ01", "cbl/LNPAY01.cbl::LNPAY01"]);
    assert_eq!(row(&report["components"], "LNMNU01")["inferred"], screens);
    assert_eq!(row(&report["unresolved"], "COLNOTE")["kind"], "call");
    assert_eq!(row(&report["unresolved"], "DFHAID")["kind"], "include");
}

#[test]
fn members_give_the_same_components_however_they_left_the_mainframe() {
    let expected = outline(&Sandbox::copy_of("examples/loans"));
    assert_eq!(expected.len(), members().len());
    let converted = ["NEL", "NEL in Latin-1", "records"];
    let ways = ["upper case", "no extension", "txt with CRLF", "EBCDIC lines", "EBCDIC records"];
    for way in ways.into_iter().chain(converted) {
        let sandbox = Sandbox::new(&[]);
        for (path, text) in members() {
            let (stem, extension) = path.split_once('.').unwrap();
            let records = || text.lines().map(|line| format!("{:80.80}", line)).collect::<String>();
            match way {
                "upper case" => sandbox.write(&format!("{stem}.{}", extension.to_uppercase()), &text),
                "no extension" => sandbox.write(stem, &text),
                "txt with CRLF" => sandbox.write(&format!("{stem}.txt"), text.replace('\n', "\r\n")),
                "NEL" => sandbox.write(&path, text.replace('\n', "\u{85}")),
                "NEL in Latin-1" => {
                    let latin = text.bytes().map(|byte| if byte == b'\n' { 0x85 } else { byte });
                    sandbox.write(&path, latin.collect::<Vec<u8>>());
                }
                "records" => sandbox.write(&path, records()),
                "EBCDIC lines" => sandbox.write(&path, ebcdic(&text)),
                _ => sandbox.write(stem, ebcdic(&records())),
            }
        }
        assert_eq!(outline(&sandbox), expected, "{way}");
    }
}

#[test]
fn the_dictionary_has_layouts_values_and_users() {
    let rows = Sandbox::copy_of("examples/loans").json(&["dictionary", "--format", "json"]);
    assert_eq!(row(&rows, "LOAN-MSTR-REC")["length"], 100);
    let balance = row(&rows, "LN-PRIN-BAL");
    let layout = ["record", "type", "usage", "offset", "length"].map(|key| balance[key].clone());
    assert_eq!(json!(layout), json!(["LOAN-MSTR-REC", "PIC S9(09)V99", "COMP-3", 25, 6]));
    assert_eq!(balance["used_by"], json!(["LNACR20", "LNINQ01", "LNPST10"]));
    assert_eq!(row(&rows, "LN-STAT-CD")["allowed_values"][1], "'D' (LN-DELQ)");
    assert_eq!(row(&rows, "LN-NXT-DUE-X")["redefines"], "LN-NXT-DUE-DT");
    assert_eq!(row(&rows, ":P:-AMT")["used_by"], json!(["LNPAY01", "LNPST10"]));
    assert_eq!(row(&rows, "RISK_GRADE")["allowed_values"], json!(["'A'", "'B'", "'C'"]));
}

#[test]
fn the_dictionary_covers_other_languages_and_takes_the_glossary() {
    let sandbox = Sandbox::new(&[
        (
            "Order.java",
            "class Order { private int qty; enum Side { BUY, SELL } int getQty() { return qty; } }",
        ),
        ("Desk.java", "class Desk { int size(Order order) { return order.getQty(); } }"),
        ("State.java", "enum State { OPEN, SHUT }"),
        (
            "terms.json",
            r#"{"entries":{"qty":{"identifier":"qty","business_name":"Shares","definition":"=1|2"}}}"#,
        ),
    ]);
    let print = |format| sandbox.stdout(&["dictionary", "--load-glossary", "terms.json", "--format", format]);
    let rows: Value = serde_json::from_str(&print("json")).unwrap();
    assert_eq!(row(&rows, "Side")["allowed_values"], json!(["BUY", "SELL"]));
    assert_eq!(row(&rows, "State")["allowed_values"], json!(["OPEN", "SHUT"]));
    assert!(print("md").contains("| qty | Shares | int |  | Desk, Order | =1\\|2 |\n"), "{}", print("md"));
    assert!(
        print("csv").starts_with("\u{feff}Component,") && print("csv").contains(",\"Desk, Order\",'=1|2\r\n")
    );
}

#[test]
fn entry_points_and_data_access_are_tables_too() {
    let sandbox = Sandbox::copy_of("examples/loans");
    let entry_points = sandbox.stdout(&["dictionary", "--table", "entry-points"]);
    assert!(
        entry_points.contains("| CICS transaction LN00 | cbl/LNMNU01.cbl::LNMNU01 | program | MAIN MENU")
    );
    let access = sandbox.stdout(&["dictionary", "--table", "access", "--format", "csv"]);
    assert!(access.contains("PROD.LOANS.PAYMENTS,file,cbl/LNPAY01.cbl::LNPAY01,program,,yes\r\n"));
    assert!(access.contains("PROD.LOANS.PAYMENTS,file,cbl/LNPST10.cbl::LNPST10,program,yes,\r\n"));
}

#[test]
fn a_login_in_a_job_reaches_no_prompt() {
    let job = "//SEND JOB\n//FTP EXEC PGM=FTP\n//SYSIN DD *\nfiles.example\nops\nhunter2\n/*\n";
    let ran = Sandbox::new(&[("SEND.jcl", job)]).run(&["prompt", "--all"]);
    assert!(ran.stdout.contains("PGM=FTP") && !ran.stdout.contains("hunter2"), "{}", ran.stdout);
    assert!(ran.stderr.contains("SEND.jcl: 3 lines of in-stream data withheld"), "{}", ran.stderr);
}
