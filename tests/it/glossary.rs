//! The glossary and its files.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const ACCOUNT: &str =
    "class Account {\n/** What the holder owes on the account. */\nint currBal;\nint crLmt;\n}";

fn shop() -> Sandbox {
    Sandbox::new(&[("Account.java", ACCOUNT)])
}

/// `content` loaded from a file of this name, and printed in `format`.
fn converted(name: &str, content: impl AsRef<[u8]>, format: &str) -> String {
    let shop = shop();
    shop.write(name, content);
    shop.stdout(&["glossary", "--load-glossary", name, "--format", format])
}

fn loaded(name: &str, content: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&converted(name, content, "json")).unwrap()
}

fn reviewed() -> String {
    let term = json!({
        "business_name": "Balance | due", "definition": "=A1 \"net\",\n<b>é</b>", "status": "accepted",
        "synonyms": ["debt", "a;b"], "reviewed_by": "tester", "reviewed_at": "2026-01-31T10:00:00Z",
        "unit": "EUR", "scale": 2,
    });
    let others = json!({"business_name": "007", "confidence": 0.57});
    json!({"entries": {"currBal": term, "DEC-1": others}, "rejected": {"tmp": {"business_name": "Scratch"}}})
        .to_string()
}

#[test]
fn the_first_guess_has_codewikis_keys_and_ours() {
    let entry = &shop().json(&["glossary"])["entries"]["currBal"];
    let keys: Vec<_> = entry.as_object().unwrap().keys().map(String::as_str).collect();
    let expected =
        "identifier business_name definition category confidence source_files component_ids status";
    assert_eq!(keys.join(" "), expected);
    assert_eq!(entry["business_name"], "Current balance");
    assert_eq!(entry["definition"], "What the holder owes on the account.");
    assert_eq!(entry["component_ids"], json!(["Account.java::Account"]));
}

#[test]
fn an_untouched_csv_comes_back_the_same() {
    let csv = converted("g.json", reviewed(), "csv");
    assert!(csv.starts_with("\u{feff}identifier,business_name,"), "{csv}");
    assert!(csv.contains("\"'=A1") && csv.contains("\r\n'DEC-1,'007,"), "{csv}");
    assert_eq!(loaded("g.csv", csv), loaded("g.json", reviewed()));
}

#[test]
fn a_changed_row_comes_back_edited() {
    let csv = shop().stdout(&["glossary", "--format", "csv"]).replace("Current balance", "Amount owed");
    let entries = &loaded("g.csv", csv)["entries"];
    assert_eq!(entries["currBal"]["business_name"], "Amount owed");
    assert_eq!(
        (&entries["currBal"]["status"], &entries["currBal"]["confidence"]),
        (&json!("edited"), &json!(1.0))
    );
    assert_eq!(entries["crLmt"]["status"], "proposed");
}

#[test]
fn a_sign_off_does_not_cover_a_later_change() {
    let csv = converted("g.json", reviewed(), "csv").replace("Balance | due", "Debt");
    assert_eq!(loaded("g.csv", csv)["entries"]["currBal"]["reviewed_by"], Value::Null);
}

#[test]
fn a_spreadsheets_csv_reads_as_the_clean_one() {
    let clean =
        loaded("g.csv", "identifier,business_name,confidence\ncurrBal,Solde dû,0.85\ncrLmt,Limit,0.5\n");
    let saved = b"Our terms;;\r\n;;\r\nConfidence;Business Name;IDENTIFIER\r\n85%;Solde d\xfb;currBal\r\n\r\n0,5;Limit;crLmt\r\n";
    assert_eq!(loaded("g.csv", saved), clean);
    let tabs =
        "\u{feff}identifier\tbusiness_name\tconfidence\r\ncurrBal\tSolde dû\t0.85\r\ncrLmt\tLimit\t0.5\r\n";
    assert_eq!(loaded("g.txt", tabs.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
}

#[test]
fn a_faulty_csv_is_refused_with_its_line() {
    let shop = shop();
    for (rows, cause) in [
        ("a,A,0.5\n\nb,B,7\n", "line 4: the confidence 7"),
        ("a,A,0.5\na,B,0.5\n", "line 3: the term \"a\" is repeated"),
        ("a,\"A and", "line 2: the file is cut off"),
        ("a,A,0,5\n", "line 2: the row has more cells"),
        (",A,0.5\n", "line 2: the row has no identifier"),
        ("<<<<<<< HEAD\n", "line 2: it holds a git conflict marker"),
    ] {
        shop.write("g.csv", format!("identifier,business_name,confidence\n{rows}"));
        let error = shop.error(&["glossary", "--load-glossary", "g.csv"]);
        assert!(error.contains(&format!("g.csv, {cause}")), "{error}");
    }
}

#[test]
fn markdown_shows_the_sign_off_and_no_markup() {
    let page = converted("g.json", reviewed(), "md");
    let row = "| currBal | Balance \\| due (also: debt, a;b) | =A1 \"net\", \\<b\\>é\\</b\\> | 1.00 | accepted by tester on 2026-01-31 |";
    assert!(page.contains(row) && !page.contains("Scratch"), "{page}");
}

#[test]
fn contextive_gets_names_aliases_and_the_sign_off() {
    let expected = r#"contexts:
  - name: Glossary
    terms:
      - name: "Balance | due"
        definition: "=A1 \"net\",\n<b>é</b>"
        aliases:
          - "currBal"
          - "debt"
          - "a;b"
        meta:
          Review: "accepted by tester on 2026-01-31"
      - name: "007"
        aliases:
          - "DEC-1"
"#;
    assert_eq!(converted("g.json", reviewed(), "contextive"), expected);
}

#[test]
fn explain_answers_every_line_of_its_input() {
    let shop = shop();
    shop.write("names", b"\xef\xbb\xbfACCT-CURR-BAL\r\n\n---\ncaf\xe9\ncustaddr");
    let input = std::fs::File::open(shop.path("names")).unwrap();
    let ran = Ran::from(shop.command(&["explain", "--json"]).stdin(input));
    let lines: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let names: Vec<_> = lines.iter().map(|line| line["business_name"].as_str().unwrap()).collect();
    assert_eq!(names, ["Account current balance", "", "---", "Café", "Customer address"]);
    assert_eq!(
        (&lines[0]["identifier"], &lines[4]["words"]),
        (&json!("ACCT-CURR-BAL"), &json!(["cust", "addr"]))
    );
}

#[test]
fn explain_uses_the_code_and_the_teams_list() {
    let shop = Sandbox::new(&[("Port.java", "class Port { Vessel vsl; }"), ("ours.txt", "zq = zone quota")]);
    let text = shop.stdout(&["explain", "vsl", "--in", ".", "--evidence"]);
    assert!(text.starts_with("vsl -> Vessel (0.") && text.contains("type: Vessel (Port.java:1)"), "{text}");
    let lines = shop.json_lines(&["explain", "--json", "--abbreviations", "ours.txt", "MAXZQ"]);
    assert_eq!(lines[0]["business_name"], "Maximum zone quota");
}
