use std::path::Path;

use super::*;
use crate::base::sign_off::SignOff;
use crate::glossary::{Entry, Wording};
use crate::grouping::{ModulePath, ModuleTree, TreeEdit};
use crate::session::{ShownClash, Side, Summary};

fn base() -> Session {
    let tree = r#"{"A": {"components": ["a1", "a2", "a3"], "owner": "x"},
                   "B": {"components": ["b1", "b2", "b3"]}, "C": {"components": ["c1"]}}"#;
    let mut session =
        Session { tree: ModuleTree::parse(Path::new("t.json"), tree).unwrap(), ..Session::default() };
    session.glossary.put(Entry::new("bal", "Bal"));
    session
}

fn with(edit: impl FnOnce(&mut Session)) -> Session {
    let mut session = base();
    edit(&mut session);
    session
}

fn edited(edit: TreeEdit) -> Session {
    with(|session| drop(session.edit_tree(edit).unwrap()))
}

fn renamed(module: &str, name: &str) -> Session {
    edited(TreeEdit::Rename { module: ModulePath::parse(module), name: name.into() })
}

fn moved(id: &str, to: &str) -> Session {
    edited(TreeEdit::Move { entries: base().tree.occurrences(&[id.into()]), to: ModulePath::parse(to) })
}

fn nested(module: &str, parent: &str) -> Session {
    edited(TreeEdit::Reparent { module: ModulePath::parse(module), parent: ModulePath::parse(parent) })
}

fn reworded(change: impl FnOnce(&mut Wording)) -> Session {
    let mut wording = base().glossary.get("bal").unwrap().wording();
    change(&mut wording);
    with(|session| session.glossary.reword("bal", wording, &SignOff::now("tester")))
}

fn shown(session: &Session) -> String {
    let modules = session.tree.walk().into_iter().map(|(path, module)| {
        format!(
            "{path}={}",
            module.own_entries().iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
        )
    });
    modules.collect::<Vec<_>>().join(" ")
}

/// The merge with every clash settled for `side`, and those clashes.
fn settled(ours: &Session, theirs: &Session, side: Side) -> (Session, Vec<ShownClash>) {
    let mut merged = merge(Versions { base: &base(), ours, theirs }, "them");
    let clashes = merged.clashes.clone();
    let shown = merged.describe(&clashes);
    clashes.iter().rev().for_each(|clash| merged.settle(clash, side, &SignOff::now("settler")).unwrap());
    (merged, shown)
}

#[track_caller]
fn cleanly(ours: &Session, theirs: &Session) -> Session {
    let (merged, conflicts) = settled(ours, theirs, Side::Ours);
    assert_eq!(conflicts, []);
    merged
}

#[test]
fn a_move_follows_a_module_that_the_other_side_renamed() {
    let (rename, shift) = (renamed("A", "Accounts"), moved("b1", "A"));
    for merged in [cleanly(&rename, &shift), cleanly(&shift, &rename)] {
        assert_eq!(shown(&merged), "Accounts=a1,a2,a3,b1 B=b2,b3 C=c1");
        assert!(merged.tree.to_json().contains(r#""owner": "x""#));
    }
}

#[test]
fn two_homes_for_one_component_are_a_question() {
    let (merged, conflicts) = settled(&moved("a1", "B"), &moved("a1", "C"), Side::Theirs);
    assert_eq!(
        conflicts,
        [ShownClash {
            subject: "The module of a1".into(),
            ours: "B".into(),
            theirs: "C".into(),
            from: "them".into()
        }]
    );
    assert_eq!(shown(&merged), "A=a2,a3 B=b1,b2,b3 C=a1,c1");
}

#[test]
fn a_removed_module_returns_for_what_was_put_into_it() {
    let gone =
        edited(TreeEdit::Merge { modules: vec![ModulePath::parse("C")], into: ModulePath::parse("B") });
    assert_eq!(shown(&cleanly(&gone, &moved("a1", "C"))), "A=a2,a3 B=b1,b2,b3,c1 C=a1");
}

#[test]
fn opposite_nestings_and_clashing_names_still_give_a_tree() {
    assert_eq!(shown(&cleanly(&nested("A", "B"), &nested("B", "A"))), "B=b1,b2,b3 B/A=a1,a2,a3 C=c1");
    assert_eq!(
        shown(&cleanly(&renamed("A", "X"), &renamed("B", "X"))),
        "X=a1,a2,a3 X (merged)=b1,b2,b3 C=c1"
    );
}

#[test]
fn code_is_either_out_of_scope_or_moved() {
    let ruled_out =
        with(|session| session.set_out_of_scope(&base().tree.occurrences(&["a1".into()]), "dead").unwrap());
    let outcome = |side| {
        let (merged, _) = settled(&ruled_out, &moved("a1", "C"), side);
        (merged.out_of_scope.len(), shown(&merged).contains("a1"))
    };
    assert_eq!([Side::Ours, Side::Theirs].map(outcome), [(1, false), (0, true)]);
}

#[test]
fn a_term_merges_field_by_field() {
    let named = reworded(|wording| wording.business_name = "Balance".into());
    let merged = cleanly(&named, &reworded(|wording| wording.definition = "What is owed.".into()));
    let entry = merged.glossary.get("bal").unwrap();
    assert_eq!((entry.business_name.as_str(), entry.definition.as_str()), ("Balance", "What is owed."));

    let (_, conflicts) =
        settled(&named, &reworded(|wording| wording.business_name = "Ballot".into()), Side::Ours);
    assert_eq!((conflicts[0].ours.as_str(), conflicts[0].theirs.as_str()), ("Balance", "Ballot"));
}

#[test]
fn a_review_beats_a_guess_on_either_side() {
    let guess = with(|session| session.glossary.put(Entry::new("bal", "Ballot")));
    let review = reworded(|wording| wording.business_name = "Balance".into());
    assert_eq!(cleanly(&guess, &review).glossary, review.glossary);
    assert_eq!(cleanly(&review, &guess).glossary, review.glossary);
}

#[test]
fn a_rejection_clashes_with_a_review() {
    let rejected = with(|session| session.glossary.reject("bal", &SignOff::now("tester")));
    let named = reworded(|wording| wording.business_name = "Balance".into());
    let (merged, clashes) = settled(&rejected, &named, Side::Theirs);
    assert_eq!((clashes[0].ours.as_str(), clashes[0].theirs.as_str()), ("rejected", "kept"));
    assert_eq!(merged.glossary.get("bal").unwrap().business_name, "Balance");
}

#[test]
fn a_module_that_we_removed_and_they_noted_can_be_brought_back() {
    let gone =
        edited(TreeEdit::Merge { modules: vec![ModulePath::parse("C")], into: ModulePath::parse("B") });
    let noted = edited(TreeEdit::Note { module: ModulePath::parse("C"), note: "Month end".into() });
    let (merged, clashes) = settled(&gone, &noted, Side::Theirs);
    assert_eq!(clashes[0].theirs, "kept as C, with the note: Month end");
    assert_eq!(merged.tree, noted.tree);
    assert_eq!(settled(&gone, &noted, Side::Ours).0.tree, gone.tree);
}

#[test]
fn a_module_that_was_renamed_in_its_file_is_the_same_module() {
    let text = base().tree.to_json().replace("\"A\"", "\"Accounts\"");
    let by_hand = with(|session| session.tree = ModuleTree::parse(Path::new("t.json"), &text).unwrap());
    let noted = edited(TreeEdit::Note { module: ModulePath::parse("A"), note: "Ledger".into() });
    assert_eq!(cleanly(&by_hand, &noted).tree.get(&ModulePath::parse("Accounts")).unwrap().note, "Ledger");
}

#[test]
fn lists_merge_item_by_item() {
    let masked = |word: &str| with(|session| session.settings_mut().mask.push(word.into()));
    assert_eq!(cleanly(&masked("one"), &masked("two")).settings.mask, ["one", "two"]);
}

#[test]
fn settings_merge_key_by_key() {
    let abbreviation = |short: &str| {
        with(|session| drop(session.settings_mut().abbreviations.insert(short.into(), "x".into())))
    };
    let mut ours = abbreviation("amt");
    ours.settings_mut().max_depth = Some(3);
    let settings = cleanly(&ours, &abbreviation("bal")).settings;
    assert_eq!((settings.abbreviations.len(), settings.max_depth), (2, Some(3)));
}

#[test]
fn a_rename_is_summed_up_as_one_change() {
    assert_eq!(
        Summary::between(&base(), &renamed("A", "Accounts")).lines(),
        ["1 module renamed: A → Accounts"]
    );
    assert_eq!(Summary::between(&base(), &nested("C", "B")).lines(), ["1 module renamed: C → B/C"]);
    assert_eq!(Summary::between(&base(), &moved("c1", "B")).lines(), ["1 component moved: c1"]);
}
