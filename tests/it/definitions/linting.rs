//! `lint`.

use serde_json::{Value, json};

use super::session;
use crate::sandbox::Sandbox;

/// The exit code, and each finding as "identifier rule".
fn lint(sandbox: &Sandbox, more: &[&str]) -> (i32, Vec<String>) {
    let ran = sandbox.run(&[&["lint", "--json"], more].concat());
    let shown = |line| {
        let finding: Value = serde_json::from_str(line).unwrap();
        format!("{} {}", finding["identifier"].as_str().unwrap(), finding["rule"].as_str().unwrap())
    };
    (ran.code, ran.stdout.lines().map(shown).collect())
}

#[test]
fn only_a_finding_of_high_priority_fails() {
    let sandbox = session(&[
        ("a", "Reserve", "Sum that an insurer may keep"),
        ("b", "Loss", "Harm to property"),
        ("c", "Fee", ""),
    ]);
    assert_eq!(
        sandbox.json_lines(&["lint", "--json"]),
        [
            json!({"identifier": "a", "rule": "ARAI-06", "priority": "medium", "message": "No modal verb: \"may\""})
        ]
    );
    assert!(sandbox.stdout(&["lint"]).contains("Pass rate 50%: 1 of 2 definitions without a finding"));
    let circle = session(&[("a", "Debit", "Opposite of a credit"), ("b", "Credit", "Opposite of a debit")]);
    assert_eq!(lint(&circle, &[]), (1, vec!["a SAM-05".to_owned(), "b SAM-05".to_owned()]));
    assert_eq!(lint(&circle, &["--reviewed"]), (0, vec![]));
}

#[test]
fn a_projection_chooses_the_sets_and_the_language() {
    let sandbox = session(&[("a", "Reserve", "Een ding dat kan blijven, enz.")]);
    let choices = "language = 'nl'\nrule_sets = ['general', 'STR', 'typo']\nrules_off = ['arai-09']";
    sandbox.write("p.toml", format!("name = 'p'\n[definitions]\n{choices}"));
    assert_eq!(lint(&sandbox, &["--projection", "p.toml"]).1, ["a ARAI-02", "a ARAI-06"]);
    assert!(sandbox.run(&["lint", "--projection", "p.toml"]).stderr.contains("rule_sets names \"typo\""));
}

#[test]
fn dutch_json_rules_add_and_replace_and_a_bad_pattern_only_warns() {
    let sandbox =
        session(&[("a", "Reserve", "Sum that may stay open"), ("b", "Fee", "Sum that is never open")]);
    let rule = json!({"naam": "Niet open", "prioriteit": "hoog", "herkenbaar_patronen": ["(", "(?<!never )\\bOPEN\\b"]});
    sandbox.write("../rules/OWN-01.json", format!("\u{feff}{rule}"));
    sandbox.write("../rules/ARAI-06.json", r#"{"naam": "Mag", "herkenbaar_patronen": null}"#);
    assert_eq!(lint(&sandbox, &["--rules", "../rules"]), (1, vec!["a OWN-01".to_owned()]));
    assert!(
        sandbox
            .run(&["lint", "--rules", "../rules"])
            .stderr
            .contains("rule OWN-01: the pattern ( is skipped")
    );
}

#[test]
fn a_broken_rule_file_is_named_with_its_line() {
    let sandbox = session(&[]);
    assert!(sandbox.error(&["lint", "--rules", "none"]).contains("none: cannot read it"));
    sandbox.write(".codebrief/projections/rules/ours.toml", "[OWN-01]\npriority = 'urgent'");
    assert!(sandbox.error(&["lint"]).contains("ours.toml, line 2: the priority \"urgent\""));
}

#[test]
fn a_team_can_try_its_rules_on_their_examples() {
    let sandbox = session(&[]);
    sandbox.write(
        "../rules/ours.toml",
        "[OWN-01]\npatterns = ['cash']\ngood = ['Sum in cash']\nbad = ['Cash sum']",
    );
    let ran = sandbox.run(&["lint", "--rules", "../rules", "--test-rules"]);
    assert_eq!(
        (ran.code, ran.stdout.lines().next()),
        (1, Some("OWN-01 fails its good example: Sum in cash"))
    );
    assert_eq!(sandbox.stdout(&["lint", "--list-rules"]).lines().count(), 45);
}
