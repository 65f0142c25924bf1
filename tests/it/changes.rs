//! `changes`.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, copy_folder};

const POST: &str = "       IDENTIFICATION DIVISION.
       PROGRAM-ID. POST.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       COPY ACCT.
       01 WS-MSG PIC X(40).
       PROCEDURE DIVISION.
       CHECK-LIMIT.
           IF ACCT-BAL > 5000
              MOVE 'Over the credit limit' TO WS-MSG
           END-IF
           DISPLAY 'DONE'.
";
const ACCT: &str =
    "       01 ACCT-REC.\n           05 ACCT-BAL PIC S9(7)V99.\n           05 ACCT-NM PIC X(20).\n";
const API: &str = "import org.springframework.web.bind.annotation.*;
@RestController
class Api {
  static final int MAX_ITEMS = 20;
  @GetMapping(\"/orders\")
  String list() { return \"\"; }
}
";
const TABLE: &str = "CREATE TABLE orders (\n  id INT,\n  total DECIMAL(9,2)\n);\n";

/// A system with a saved session, and a copy of its code in `../next`.
fn bank() -> Sandbox {
    let bank =
        Sandbox::new(&[("POST.cbl", POST), ("ACCT.cpy", ACCT), ("Api.java", API), ("schema.sql", TABLE)]);
    copy_folder(&bank.path(""), &bank.path("../next"));
    let tree = json!({"Posting": {"match": ["*.cbl"]}, "Records": {"match": ["*.cpy", "*.sql"]}, "Web": {"match": ["*.java"]}});
    let term = json!({"identifier": "ACCT-BAL", "business_name": "Amount owed", "status": "edited", "confidence": 1});
    bank.write("../tree.json", tree.to_string());
    bank.write("../terms.json", json!({"entries": {"ACCT-BAL": term}}).to_string());
    bank.stdout(&["save", "--load-grouping", "../tree.json", "--load-glossary", "../terms.json"]);
    bank
}

/// Each change as "module topic change name: old -> new".
fn changes(bank: &Sandbox, args: &[&str]) -> Vec<String> {
    let ran = bank.run(&[&["changes", "--json"], args].concat());
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let modules = report["modules"].as_array().unwrap();
    assert_eq!(ran.code, i32::from(!modules.is_empty()));
    let mut rows = Vec::new();
    for module in modules {
        for topic in ["components", "rules", "routes", "fields", "tables", "other"] {
            for it in module[topic]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| topic != "components" || it["change"] != "changed")
            {
                let [module, change, name, old, new] =
                    [&module["name"], &it["change"], &it["name"], &it["old"], &it["new"]]
                        .map(|value| value.as_str().unwrap_or("-"));
                rows.push(format!("{module} {topic} {change} {name}: {old} -> {new}"));
            }
        }
    }
    rows
}

#[test]
fn a_rule_is_told_in_glossary_words_with_both_values() {
    let bank = bank();
    bank.write("../next/POST.cbl", POST.replace("5000", "7500"));
    let rule = |limit| format!("When Amount owed > {limit}, then say 'Over the credit limit'");
    assert_eq!(
        changes(&bank, &[".", "../next"]),
        [format!("Posting rules changed CHECK-LIMIT: {} -> {}", rule(5000), rule(7500))]
    );
    let text = bank.run(&["changes", ".", "../next"]).stdout;
    assert!(
        text.starts_with("1 module changed: 1 rule.\n") && text.contains("5000 → 7500  [POST.cbl:9]"),
        "{text}"
    );
}

#[test]
fn a_field_is_told_under_its_own_module_and_not_under_its_users() {
    let bank = bank();
    bank.write("../next/ACCT.cpy", ACCT.replace("S9(7)", "S9(9)"));
    assert_eq!(
        changes(&bank, &[".", "../next"]),
        [
            "Records fields changed ACCT-REC: 29 bytes -> 31 bytes",
            "Records fields changed Amount owed: PIC S9(7)V99 -> PIC S9(9)V99"
        ]
    );
}

#[test]
fn routes_constants_and_columns_are_told() {
    let bank = bank();
    bank.write(
        "../next/Api.java",
        API.replace("GetMapping(\"/orders", "PostMapping(\"/v2/orders").replace("20", "50"),
    );
    bank.write(
        "../next/schema.sql",
        TABLE.replace("(9,2)", "(11,2)").replace("id INT,", "id INT,\n  paid DATE,"),
    );
    let found = changes(&bank, &[".", "../next"]).join("\n");
    for change in [
        "Records tables added paid: - -> DATE",
        "Records tables changed total: DECIMAL(9,2) -> DECIMAL(11,2)",
        "Web routes changed list: GET /orders -> POST /v2/orders",
        "Web fields changed MAX_ITEMS: static final int MAX_ITEMS = 20 -> static final int MAX_ITEMS = 50",
    ] {
        assert!(found.to_lowercase().contains(&change.to_lowercase()), "{change} in {found}");
    }
}

#[test]
fn a_change_that_is_no_rule_is_still_told() {
    let bank = bank();
    bank.write("../next/POST.cbl", POST.replace("'DONE'", "'OVER'"));
    assert_eq!(
        changes(&bank, &[".", "../next"]),
        ["Posting other changed CHECK-LIMIT: DISPLAY 'DONE'. -> DISPLAY 'OVER'."]
    );
}

#[test]
fn comments_and_layout_are_no_change() {
    let bank = bank();
    bank.write(
        "../next/POST.cbl",
        format!("      * Posts.\n{}", POST.replace("> 5000", "\n                 >   5000")),
    );
    bank.write(
        "../next/Api.java",
        API.replace("{ return \"\"; }", "{\n    // None yet.\n    return \"\";\n  }"),
    );
    bank.write("../next/notes.txt", "New.");
    assert_eq!(
        bank.stdout(&["changes", ".", "../next"]),
        "No module's code changed.\n\nFiles that are not read as code, and differ\n  notes.txt\n"
    );
}

#[test]
fn code_that_came_went_or_moved_keeps_a_module() {
    let bank = bank();
    for gone in ["POST.cbl", "Api.java"] {
        std::fs::remove_file(bank.path(&format!("../next/{gone}"))).unwrap();
    }
    bank.write("../next/web/Api.java", API);
    bank.write("../next/Tax.java", "class Tax {}");
    let found = changes(&bank, &[".", "../next"]).join("\n");
    for change in [
        "Posting components removed POST",
        "Posting rules removed CHECK-LIMIT",
        "Web components moved Api",
        "Web components added Tax",
    ] {
        assert!(found.contains(change), "{change} in {found}");
    }
}

#[test]
fn git_revisions_are_read_without_touching_the_working_folder() {
    let bank = bank();
    let git = |args: &str| {
        let mut git = Command::new("git");
        git.args("-c user.name=tester -c user.email=tester@example.com".split(' ').chain(args.split(' ')));
        assert!(
            git.current_dir(bank.path("..")).envs(bank.environment()).output().unwrap().status.success(),
            "{args}"
        );
    };
    ["init -q", "add -- */POST.cbl */ACCT.cpy */Api.java */schema.sql", "commit -qm first"]
        .into_iter()
        .for_each(git);
    bank.write("POST.cbl", POST.replace("5000", "6000"));
    git("commit -qam second");
    bank.write("POST.cbl", POST.replace("5000", "7000"));
    for (sides, limits) in [(["HEAD~1", "HEAD"], ["5000", "6000"]), (["HEAD", "."], ["6000", "7000"])] {
        let [only] = &changes(&bank, &sides)[..] else { panic!("one change") };
        assert!(
            only.starts_with("Posting rules")
                && limits.iter().all(|it| only.contains(&format!("Amount owed > {it}"))),
            "{only}"
        );
    }
    assert!(bank.read("POST.cbl").contains("7000"));
    assert!(
        bank.error(&["changes", "nowhere", "."]).contains("\"nowhere\" is no folder, and no git revision")
    );
}

#[test]
fn a_second_edit_inside_a_changed_rule_is_not_lost() {
    let bank = bank();
    let post =
        POST.replace("           END-IF", "              PERFORM CHECK-LIMIT 5 TIMES\n           END-IF");
    bank.write("POST.cbl", &post);
    bank.write("../next/POST.cbl", post.replace("5000", "7500").replace("5 TIMES", "7 TIMES"));
    let [rule, other] = &changes(&bank, &[".", "../next"])[..] else { panic!("two changes") };
    assert!(rule.contains("> 7500") && other.ends_with("-> PERFORM CHECK-LIMIT 7 TIMES"), "{other}");
}
