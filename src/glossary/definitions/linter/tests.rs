use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::projection::{DefinitionOptions, Language};

static ENGLISH: LazyLock<Linter> = LazyLock::new(|| linter(Language::English));

fn linter(language: Language) -> Linter {
    let rulebook =
        Rulebook::read(&DefinitionOptions { language, ..DefinitionOptions::default() }, &[], ".".as_ref())
            .unwrap();
    Linter::new(Arc::new(rulebook), &["Claims".to_owned(), "Insurance Act".to_owned()])
}

/// The rules that the last entry breaks, each with the words that it marks.
fn found(example: &str) -> Vec<String> {
    let entries = example_entries(example);
    let entry = entries.last().unwrap();
    let shown = |finding: &Finding| {
        let words: Vec<&str> = finding.spans.iter().map(|span| &entry.definition[span.clone()]).collect();
        format!("{} {}", finding.rule, words.join("/"))
    };
    ENGLISH.check(entry, &entries.iter().cloned().collect()).iter().map(shown).collect()
}

#[test]
fn good_examples_pass_their_rule_and_bad_ones_fail_it() {
    for linter in [&*ENGLISH, &linter(Language::Dutch)] {
        assert_eq!(linter.warnings, [""; 0]);
        assert_eq!(linter.failed_examples(), [""; 0]);
        assert_eq!(linter.tests.len(), 40);
    }
}

#[test]
fn findings_mark_the_words_at_fault_with_the_highest_priority_first() {
    assert_eq!(
        found("fee → A thing that one café may charge, etc."),
        ["ARAI-02 thing", "ARAI-06 may", "ARAI-09 A", "INT-08 etc."]
    );
}

#[test]
fn spans_count_from_the_start_of_an_untrimmed_definition() {
    let entry = Entry { definition: "\n  Fee that\nmay apply".to_owned(), ..Entry::new("x", "Charge") };
    assert_eq!(&entry.definition[ENGLISH.check(&entry, &Glossary::default())[0].spans[0].clone()], "may");
}

#[test]
fn sound_definitions_raise_no_alarm() {
    let sound = [
        "due date → Day in May on which a premium is due",
        "status → Stage that a claim has reached",
        "address → Place of business of a U.S. Government agency",
        "unpaid claim → Claim that is not settled",
        "rating → Class of risk between fire and theft or flood cover",
        "FNOL → First notice of loss | report date → Day of the FNOL",
        "handler → Claims officer who settles claims",
        "lesson → Meeting that is part of course work",
        "policy holder → Person who signs a contract | policy → Contract of a policy holder",
        "charity → Not-for-profit body with a public aim",
        "genus → Scientific name of the genus of an organism",
        "branch code → Code used to identify a branch",
        "net asset value date → Day on which a fund states its NAV",
        "staff → Person whom an organisation pays to work in the organisation",
    ];
    for example in sound {
        assert_eq!(found(example), [""; 0], "{example}");
    }
}

#[test]
fn the_sessions_context_may_not_be_named() {
    assert_eq!(found("levy → Tax that Claims pays under the insurance act"), ["CON-01 Claims/insurance act"]);
}

#[test]
fn a_circle_is_spelled_out_and_follows_edits() {
    let entries =
        example_entries("loan → Sum lent as debt | debt → Sum owed on credit | credit → Trust behind loans");
    let mut glossary: Glossary = entries.iter().cloned().collect();
    let linter = linter(Language::English);
    assert_eq!(linter.check(&entries[0], &glossary)[0].message, "No circles: loan → debt → credit → loan");
    glossary.put(Entry { definition: "Trust in a borrower".to_owned(), ..entries[2].clone() });
    assert!(linter.check_all(&glossary).is_empty());
}

#[test]
fn a_long_circle_counts_only_if_it_runs_through_the_opening_nouns() {
    let through = |link: &str| {
        found(&format!(
            "b → {link}c on file | c → {link}d on file | d → {link}e on file | e → {link}b on file"
        ))
    };
    assert_eq!((through(""), through("Part of ")), (vec!["SAM-05 b".to_owned()], vec![]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 200, ..ProptestConfig::default() })]

    #[test]
    fn spans_are_sorted_slices_of_any_definition(
        name in "(the|a|é|claim|İ| |-){0,4}",
        definition in "(The|a|may|claim|É|İ|ß|FNOL|not|and/or|if|then|漢| | |\n|\\. |\\(|:){0,60}",
    ) {
        let entry = Entry { definition, ..Entry::new("x", name) };
        for finding in ENGLISH.check(&entry, &Glossary::default()) {
            prop_assert!(finding.spans.iter().all(|span| entry.definition.get(span.clone()).is_some()));
            prop_assert!(finding.spans.is_sorted_by(|a, b| a.end < b.start));
        }
    }
}
