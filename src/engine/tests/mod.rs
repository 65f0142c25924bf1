//! Tests of what only the workbench does with a workspace. The commands have theirs in `tests/it`.

mod properties;
mod two_people;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::*;
use crate::base::progress::Progress;
use crate::glossary::Wording;
use crate::grouping::{ModulePath, TreeEdit};
use crate::session::Side;

const ORDER: &str = "class Order { long orderAmt; Customer buyer; long tax() { return orderAmt / 5; } }";
const TREE: &str = r#"{
    "Sales": {"components": ["Order.java::Order", "Quote.java::Quote"]},
    "People": {"components": ["Customer.java::Customer", "Clerk.java::Clerk"]}}"#;

/// A small source folder with a state folder of its own.
struct Shop(TempDir);

impl Shop {
    fn new() -> Self {
        Self(crate::fixtures::folder(&[
            ("shop/Order.java", ORDER),
            ("shop/Quote.java", "class Quote { long quoteAmt; Order accept() { return new Order(); } }"),
            ("shop/Customer.java", "class Customer { String custNm; Clerk contact; }"),
            ("shop/Clerk.java", "class Clerk { int deskNo; }"),
            ("tree.json", TREE),
        ]))
    }

    fn saved() -> Self {
        let shop = Self::new();
        shop.open().save().unwrap();
        shop
    }

    fn path(&self, relative: &str) -> std::path::PathBuf {
        self.0.path().join("shop").join(relative)
    }

    fn open(&self) -> Workspace {
        let load_grouping = (!self.path(".codebrief").exists()).then(|| self.path("../tree.json"));
        let options =
            OpenOptions { path: self.path(""), load_grouping, no_cache: true, ..OpenOptions::default() };
        let mut workspace = Workspace::open(&options, &Progress::default()).unwrap();
        workspace.recovery = Some(Arc::new(RecoveryFiles::new(self.0.path(), workspace.folder())));
        workspace.reviewer.get_or_init(|| "tester".to_owned());
        workspace
    }
}

fn rename(workspace: &mut Workspace, module: &str, name: &str) {
    let edit = TreeEdit::Rename { module: ModulePath::parse(module), name: name.into() };
    workspace.edit("Rename", |session| session.edit_tree(edit)).unwrap();
}

fn name_term(workspace: &mut Workspace, identifier: &str, name: &str) {
    let mut session = workspace.session().clone();
    let wording =
        Wording { business_name: name.into(), ..session.glossary.get(identifier).unwrap().wording() };
    session.glossary.reword(
        identifier,
        wording,
        &SignOff { by: "tester".into(), at: "2020-01-01T00:00:00Z".into() },
    );
    workspace.replace("Edit term", session);
}

fn module_names(session: &Session) -> Vec<String> {
    session.tree.walk().iter().map(|(path, _)| path.to_string()).collect()
}

#[test]
fn a_plan_names_only_the_files_that_change_and_writes_none() {
    let shop = Shop::new();
    let mut workspace = shop.open();
    assert_eq!(workspace.plan_save().unwrap().paths.len(), 4);
    assert!(!shop.path(".codebrief").exists());
    workspace.save().unwrap();
    name_term(&mut workspace, "orderAmt", "Price");
    let plan = workspace.plan_save().unwrap();
    assert_eq!(plan.paths, [workspace.folder().join("glossary.json")]);
    assert_eq!(
        (plan.summary.lines(), plan.disk_changed),
        (vec!["1 term changed: orderAmt".to_owned()], false)
    );
}

#[test]
fn two_workbenches_merge_and_ask_only_about_conflicts() {
    let shop = Shop::saved();
    let (mut ours, mut theirs) = (shop.open(), shop.open());
    rename(&mut theirs, "Sales", "Orders");
    name_term(&mut theirs, "custNm", "Buyer");
    theirs.save().unwrap();
    rename(&mut ours, "Sales", "Trade");
    rename(&mut ours, "People", "Staff");

    assert_eq!(ours.plan_save().unwrap().clashes[0].subject, "The name of module Trade");
    ours.save_resolving(&[Side::Theirs]).unwrap();
    assert_eq!(module_names(ours.session()), ["Orders", "Staff"]);
    assert_eq!(ours.session().glossary.get("custNm").unwrap().business_name, "Buyer");
    assert_eq!(shop.open().session(), ours.session());
    assert!(!ours.has_unsaved_edits());
}

#[test]
fn a_choice_never_answers_a_conflict_that_was_not_shown() {
    let shop = Shop::saved();
    let (mut ours, mut theirs) = (shop.open(), shop.open());
    rename(&mut ours, "Sales", "Trade");
    rename(&mut theirs, "Sales", "Orders");
    theirs.save().unwrap();
    ours.plan_save().unwrap();
    rename(&mut theirs, "Orders", "Deals");
    theirs.save().unwrap();
    ours.save_resolving(&[Side::Ours]).unwrap();
    assert_eq!(shop.open().clashes()[0].theirs, "Deals");
}

#[test]
fn undo_takes_back_only_our_own_edits() {
    let shop = Shop::saved();
    let (mut ours, mut theirs) = (shop.open(), shop.open());
    name_term(&mut theirs, "custNm", "Buyer");
    rename(&mut theirs, "Sales", "Orders");
    theirs.save().unwrap();
    rename(&mut ours, "Sales", "Trade");
    rename(&mut ours, "People", "Staff");
    ours.save().unwrap();
    assert_eq!(
        (module_names(ours.session()), ours.clashes().len()),
        (vec!["Trade".into(), "Staff".into()], 1)
    );

    while ours.undo().is_some() {}
    assert_eq!(ours.session(), theirs.session());
    while ours.redo().is_some() {}
    assert!(!ours.has_unsaved_edits());
}

#[test]
fn a_failed_save_keeps_the_edits() {
    let shop = Shop::new();
    let mut workspace = shop.open();
    rename(&mut workspace, "Sales", "Orders");
    fs::write(shop.path(".codebrief"), "in the way").unwrap();
    assert!(workspace.save().unwrap_err().to_string().contains("cannot write"));
    assert!(workspace.has_unsaved_edits());
    fs::remove_file(shop.path(".codebrief")).unwrap();
    workspace.save().unwrap();
    assert_eq!(module_names(shop.open().session()), ["Orders", "People"]);
}

#[test]
fn save_as_leaves_other_sessions_alone() {
    let shop = Shop::saved();
    let mut workspace = shop.open();
    rename(&mut workspace, "Sales", "Orders");
    workspace.save_as("second").unwrap();
    assert!(workspace.save_as("default").unwrap_err().to_string().contains("holds another session"));
    let names: Vec<_> = workspace.sessions().into_iter().map(|(name, _)| name).collect();
    assert_eq!(
        (workspace.session_name(), names),
        ("second", vec!["default".to_owned(), "second".to_owned()])
    );
    let other = workspace.prompts_of("default", &Progress::default()).unwrap();
    assert_eq!(module_names(other.session()), ["Sales", "People"]);
}

#[test]
fn a_git_revision_of_the_session_can_be_compared_with() {
    let shop = Shop::saved();
    for args in ["init -q", "add .", "commit -qm first"] {
        let settings = "-c user.name=tester -c user.email=tester@example.com -c commit.gpgsign=false";
        let mut git = Command::new("git");
        assert!(
            git.args(settings.split(' ').chain(args.split(' ')))
                .current_dir(shop.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    let mut workspace = shop.open();
    rename(&mut workspace, "Sales", "Orders");
    workspace.save().unwrap();
    let at = |revision| workspace.prompts_at_revision(revision, &Progress::default());
    assert_eq!(module_names(at("HEAD").unwrap().session()), ["Sales", "People"]);
    assert!(at("no-such-branch").is_err());
}

#[test]
fn edits_are_offered_once_their_workbench_is_gone() {
    for shop in [Shop::new(), Shop::saved()] {
        let mut killed = shop.open();
        rename(&mut killed, "Sales", "Orders");
        name_term(&mut killed, "orderAmt", "Price");
        killed.write_recovery().unwrap();
        let beside = shop.open();
        beside.write_recovery().unwrap();
        assert!(beside.recovery().is_none());

        let edited = killed.session().clone();
        killed.recovery.as_ref().unwrap().abandon();
        let mut next = shop.open();
        assert_eq!(next.recovery().unwrap().summary.lines().len(), 2);
        next.recover().unwrap();
        assert_eq!(*next.session(), edited);
        next.save().unwrap();
        drop(next);
        assert!(shop.open().recovery().is_none());
    }
}

#[test]
fn recovered_edits_join_what_was_saved_meanwhile() {
    let shop = Shop::saved();
    let (mut killed, mut other) = (shop.open(), shop.open());
    rename(&mut killed, "Sales", "Orders");
    killed.write_recovery().unwrap();
    killed.recovery.as_ref().unwrap().abandon();
    rename(&mut other, "People", "Staff");
    other.save().unwrap();
    let mut next = shop.open();
    next.recover().unwrap();
    assert_eq!(module_names(next.session()), ["Orders", "Staff"]);
}

#[test]
fn a_late_write_does_not_bring_back_discarded_edits() {
    let shop = Shop::saved();
    let mut workspace = shop.open();
    rename(&mut workspace, "Sales", "Orders");
    let late = workspace.clone();
    workspace.discard_recovery();
    late.write_recovery().unwrap();
    drop((workspace, late));
    assert!(shop.open().recovery().is_none());
}

#[test]
fn rescans_keep_edits_undo_and_unsettled_drift() {
    let shop = Shop::saved();
    let mut workspace = shop.open();
    name_term(&mut workspace, "custNm", "Name");
    rename(&mut workspace, "Sales", "Orders");
    fs::remove_file(shop.path("Order.java")).unwrap();
    fs::write(shop.path("Sale.java"), ORDER.replace("Order", "Sale")).unwrap();
    fs::write(shop.path("Customer.java"), "class Customer { char[] custNm; Clerk contact; }").unwrap();
    fs::write(shop.path("Desk.java"), "class Desk { Clerk user; void assign(Clerk c) { user = c; } }")
        .unwrap();
    fs::create_dir(shop.path("hr")).unwrap();
    fs::rename(shop.path("Clerk.java"), shop.path("hr/Clerk.java")).unwrap();
    let rescan = |workspace: &Workspace| workspace.rescan(&Progress::default()).unwrap();
    let mut workspace = rescan(&rescan(&workspace));

    let drift = workspace.drift();
    assert_eq!(drift.counts(), "1 new component, 2 moved components, 1 stale term");
    workspace.apply(crate::engine::TreeCommand::PlaceUnassigned).unwrap();
    workspace.accept_stale(&drift.stale_terms);
    assert_eq!(workspace.drift().counts(), "2 moved components");
    assert_eq!(workspace.prompts().placement().home(drift.new[0]).unwrap().path.name(), "People");

    while workspace.undo().is_some() {}
    assert_eq!(module_names(workspace.session()), ["Sales", "People"]);
    assert_eq!(workspace.drift().missing, []);
    assert!(!workspace.has_unsaved_edits());
}
