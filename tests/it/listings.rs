//! The code in a prompt: its line numbers, what is left out of it, and what is told around it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The user message of a module that holds these components.
fn prompt_of(code: &Sandbox, components: &[&str]) -> String {
    code.write("../tree.json", json!({"It": {"components": components}}).to_string());
    let prompt = code.json(&["prompt", "--json", "--module", "It", "--load-grouping", "../tree.json"]);
    prompt["user"].as_str().unwrap().to_owned()
}

/// The lines of each file by number, read from the listings as the legend tells a model to.
fn read_back(user: &str) -> BTreeMap<String, BTreeMap<usize, String>> {
    let mut files = BTreeMap::<String, BTreeMap<usize, String>>::new();
    let Some((_, source)) = user.split_once("<SOURCE_CODE>") else { return files };
    let pieces: Vec<_> = source.split("</SOURCE_CODE>").next().unwrap().split("\n```").collect();
    for pair in pieces.chunks_exact(2) {
        let path = pair[0].rsplit_once("::").unwrap().0.rsplit("\n- ").next().unwrap();
        let (mut number, mut last_shown) = (0, 0);
        for line in pair[1].lines().skip(1) {
            let text = line.trim_start_matches(|c: char| c.is_ascii_digit());
            if let Some((own, original)) =
                text.trim().strip_prefix("[lines ").and_then(|it| it.split_once(" are the same as "))
            {
                let (name, lines) = original.trim_end_matches(']').split_once(':').unwrap();
                let [start, from, to] =
                    [own.split('-').next(), lines.split('-').next(), lines.split('-').nth(1)]
                        .map(|number| number.unwrap().parse::<usize>().unwrap());
                let original = files.iter().find(|(path, _)| path.ends_with(name)).unwrap().1;
                let copied: Vec<_> =
                    original.range(from..=to).map(|(at, text)| (at - from + start, text.clone())).collect();
                files.entry(path.to_owned()).or_default().extend(copied);
                continue;
            }
            if text.trim().starts_with("[other code") {
                continue;
            }
            let shown = line[..line.len() - text.len()].parse().ok();
            (number, last_shown) = (shown.unwrap_or(number + 1), shown.unwrap_or(last_shown));
            assert!(number - last_shown <= 3, "{path}:{number} is far from a number");
            files.entry(path.to_owned()).or_default().insert(number, text.trim().to_owned());
        }
    }
    files
}

fn program(name: &str, statements: &str) -> String {
    let text = format!("IDENTIFICATION DIVISION.\nPROGRAM-ID. {name}.\n{statements}");
    text.lines().map(|line| format!("       {line}\n")).collect()
}

#[test]
fn every_statement_of_the_cobol_example_can_be_cited_exactly() {
    let loans = Sandbox::copy_of("examples/loans");
    for budget in ["36369", "200"] {
        let prompts = loans.json_lines(&["prompt", "--all", "--json", "--max-token-per-module", budget]);
        let mut shown = BTreeMap::<String, BTreeMap<usize, String>>::new();
        for (path, lines) in
            prompts.iter().flat_map(|prompt: &Value| read_back(prompt["user"].as_str().unwrap()))
        {
            shown.entry(path).or_default().extend(lines);
        }
        shown.retain(|path, _| path.ends_with(".cbl"));
        assert_eq!(shown.len(), 7);
        for (path, lines) in shown {
            for (number, line) in (1..).zip(loans.read(&path).lines()) {
                let code = line.get(6..line.len().min(72)).unwrap_or_default().trim();
                if !code.is_empty() && !code.starts_with('*') {
                    assert_eq!(lines.get(&number).map(String::as_str), Some(code), "{path}:{number}");
                }
            }
        }
    }
}

const ACCOUNT: &str = "package shop.core;

import java.util.List;
import org.slf4j.Logger;
import static shop.core.Limits.MAX;

/**
 * Money owed.
 *
 * @author someone
 */
class Account {
  private static final long serialVersionUID = 1L;
  int rate; int fee; int limit; int code; int age;

  /** Gets the rate. @return the rate */
  @Override
  public int getRate() { return rate; }
  /**
   * @param rate the rate to set
   */
  public void setRate(int rate) {
    this.rate = rate;
  }
  public int getFee() { return rate; }
  public void setFee(int fee) { fee = fee; }
  public int getLimit() { return limit * 2; }
  public void setLimit(int limit) { this.limit = code; }
  @Min(1)
  public int getCode() { return code; }
  /** Not in years. */
  public int getAge() { return age; }
}
";

#[test]
fn only_what_says_nothing_is_left_out_of_a_class() {
    let user = prompt_of(
        &Sandbox::new(&[("shop/core/Account.java", ACCOUNT)]),
        &["shop/core/Account.java::Account"],
    );
    let lines = &read_back(&user)["shop/core/Account.java"];
    assert_eq!(
        Vec::from_iter(lines.keys().copied()),
        [5, 7, 12, 14, 25, 26, 27, 28, 29, 30, 31, 32, 33],
        "{user}"
    );
    assert_eq!(lines[&7], "/** Money owed. */");
    for told in
        ["Their libraries: org.slf4j.", "Doc comments are", "Getters and setters", "serialVersionUID are"]
    {
        assert!(user.contains(told), "{told}");
    }
}

#[test]
fn an_import_stays_unless_the_prompt_shows_what_it_names() {
    let bill = "import os\nfrom tax import (\n    levy,\n)\nfrom tax import rate as r\nfrom decimal import Decimal\n\n\
        def bill():\n    return levy(r())\n";
    let code =
        Sandbox::new(&[("bill.py", bill), ("tax.py", "def levy(n):\n    pass\ndef rate():\n    pass\n")]);
    let lines = &read_back(&prompt_of(&code, &["bill.py::bill"]))["bill.py"];
    assert_eq!(Vec::from_iter(lines.keys().copied()), [1, 5, 6, 8, 9]);
}

#[test]
fn a_map_is_shown_as_its_screen_and_its_copybook_as_its_fields() {
    let user =
        prompt_of(&Sandbox::copy_of("examples/loans"), &["bms/LNINQS.bms::LNINQS", "cpy/LNINQS.cpy::LNINQS"]);
    for text in [
        "row 4: Account number:  [ACCTNO]",
        "ACCTNO: input, length 10",
        "BORRNM: output, length 40",
        "ACCTNOI PIC X(10)",
    ] {
        assert!(user.contains(text), "{text} in {user}");
    }
    assert!(!user.contains("DFHMDF") && !user.contains("ACCTNOL") && user.contains("A BMS map is restated"));
}

#[test]
fn a_near_copy_is_shown_by_its_differences_and_loses_no_line() {
    let steps: String = (0..60).map(|n| format!("    ADD {n} TO TOTAL\n")).collect();
    let first = format!("PROCEDURE DIVISION.\n{steps}    GOBACK.");
    let second = first.replace("ADD 30 TO TOTAL", "SUBTRACT 30 FROM TOTAL\n\n    DISPLAY TOTAL");
    let code = Sandbox::new(&[("A.cbl", &program("A", &first)), ("B.cbl", &program("B", &second))]);
    let user = prompt_of(&code, &["A.cbl::A", "B.cbl::B"]);
    assert!(user.contains("near copy of A.cbl") && user.matches("ADD 45 TO").count() == 1, "{user}");
    let written: BTreeMap<usize, String> = (1..)
        .zip(code.read("B.cbl").lines())
        .map(|(number, line)| (number, line.trim().to_owned()))
        .filter(|it| !it.1.is_empty())
        .collect();
    assert_eq!(read_back(&user)["B.cbl"], written);
}

#[test]
fn a_file_whose_name_another_has_is_cited_by_its_path() {
    let code = Sandbox::new(&[
        ("a/Fee.java", "class Fee {}"),
        ("b/Fee.java", "class Fee {}"),
        ("b/Tax.java", "class Tax {}"),
    ]);
    assert!(prompt_of(&code, &["a/Fee.java::Fee"]).contains("Cite this file by its whole path"));
    assert!(!prompt_of(&code, &["b/Tax.java::Tax"]).contains("whole path"));
}

#[test]
fn a_program_is_told_how_it_is_reached_and_who_else_changes_its_data() {
    let loans = Sandbox::copy_of("examples/loans");
    let called = prompt_of(&loans, &["cbl/LNINT90.cbl::LNINT90"]);
    assert!(called.contains("- LNINT90: ") && called.contains("LNNIGHT (batch job LNNIGHT) > "), "{called}");
    let inquiry = prompt_of(&loans, &["cbl/LNINQ01.cbl::LNINQ01"]);
    let shared = inquiry.lines().find(|line| line.starts_with("- PROD.LOANS.MASTER: changed by")).unwrap();
    assert!(shared.contains("LNPST10") && inquiry.contains("\n- LNPST10: "), "{inquiry}");
    assert!(inquiry.contains("- LNMNU01 (program; CICS transaction "), "{inquiry}");
}

#[test]
fn code_out_of_scope_is_named_in_no_tie() {
    let loans = Sandbox::copy_of("examples/loans");
    loans.stdout(&["save"]);
    let settings = loans.read(".codebrief/default/session.toml");
    let scope = "\n[out_of_scope]\n\"jcl/LNNIGHT.jcl::LNNIGHT\" = \"retired\"\n";
    let named = || loans.stdout(&["prompt", "--all"]).contains("batch job LNNIGHT");
    assert!(named());
    loans.write(".codebrief/default/session.toml", settings + scope);
    assert!(!named());
}

#[test]
fn a_query_is_shown_the_types_of_its_columns() {
    let dao = "class Dao {\n  String q = \"SELECT total FROM orders WHERE id = ?\";\n}\n";
    let table = "CREATE TABLE orders (\n  id INT,\n  total DECIMAL(9,2),\n  memo TEXT\n);\n";
    let user = prompt_of(&Sandbox::new(&[("Dao.java", dao), ("schema.sql", table)]), &["Dao.java::Dao"]);
    assert!(user.contains("DECIMAL(9,2)") && !user.to_lowercase().contains("memo"), "{user}");
}
