//! What holds after any sequence of edits.

use fastrand::Rng;

use super::*;
use crate::glossary::Entry;
use crate::grouping::Occurrence;
use crate::prompt::Prompt;
use crate::session::{Versions, merge};

const SEEDS: u64 = 12;
const NAMES: [&str; 6] = ["Sales", "a/b", "Zürich", "say \"hi\"", "line\n<<<<<<< two", "#1 = 'x'"];

/// An edit that does not fit the tree is refused, as it is in the workbench.
fn edit_at_random(workspace: &mut Workspace, rng: &mut Rng) {
    let (session, sign_off) = (workspace.session(), workspace.sign_off());
    let paths: Vec<_> =
        session.tree.walk().into_iter().map(|(path, _)| path).chain([ModulePath::root()]).collect();
    let [module, other] = [(); 2].map(|()| rng.choice(&paths).unwrap().clone());
    let name = rng.choice(NAMES).unwrap().to_owned();
    let id = rng.choice(&workspace.analysis().components).unwrap().id.clone();
    let mut entries = session.tree.occurrences(std::slice::from_ref(&id));
    if entries.is_empty() {
        entries.push(Occurrence { module: ModulePath::root(), id });
    }
    let term = rng.choice(["orderAmt", "quoteAmt", "custNm", "deskNo"]).unwrap();
    let kind = rng.u8(..14);
    let projection =
        rng.choice(["business", "developer", "none"]).and_then(crate::projection::Projection::built_in);
    let _refused = workspace.edit("Edit", |session| {
        match kind {
            0 => drop(session.edit_tree(TreeEdit::Move { entries, to: module })?),
            1 => drop(session.edit_tree(TreeEdit::New { parent: module, name, entries })?),
            2 => drop(session.edit_tree(TreeEdit::Rename { module, name })?),
            3 => drop(session.edit_tree(TreeEdit::Merge { modules: vec![module], into: other })?),
            4 => drop(session.edit_tree(TreeEdit::Dissolve { module })?),
            5 => drop(session.edit_tree(TreeEdit::Reparent { module, parent: other })?),
            6 => drop(session.edit_tree(TreeEdit::Note { module, note: name })?),
            7 => drop(session.edit_tree(TreeEdit::Accept { module, sign_off: Some(sign_off) })?),
            8 => session.set_out_of_scope(&entries, &name)?,
            9 => session.glossary.put(Entry::new(term, "Some name")),
            10 => session.glossary.accept(term, &sign_off),
            11 => session.glossary.reject(term, &sign_off),
            12 => session.settings_mut().instructions = name,
            _ => session.projection = projection.map(Arc::new),
        }
        Ok(())
    });
}

fn all_prompts(prompts: &Prompts) -> Vec<Arc<Prompt>> {
    prompts.ids().iter().filter_map(|id| prompts.build(id)).collect()
}

#[test]
fn undo_and_redo_restore_the_prompts_byte_for_byte() {
    let opened = Shop::new().open();
    for seed in 0..SEEDS {
        let (mut workspace, mut rng) = (opened.clone(), Rng::with_seed(seed));
        let mut states = vec![all_prompts(workspace.prompts())];
        for _ in 0..10 {
            let revision = workspace.revision;
            edit_at_random(&mut workspace, &mut rng);
            states.extend((workspace.revision != revision).then(|| all_prompts(workspace.prompts())));
        }
        for state in states.iter().rev().skip(1) {
            workspace.undo().unwrap();
            assert_eq!(all_prompts(workspace.prompts()), *state, "seed {seed}");
        }
        assert!(workspace.undo().is_none() && !workspace.has_unsaved_edits());
        while workspace.redo().is_some() {}
        assert_eq!(Some(&all_prompts(workspace.prompts())), states.last(), "seed {seed}");
    }
}

#[test]
fn save_then_load_changes_nothing() {
    for seed in 0..SEEDS {
        let shop = Shop::new();
        let (mut workspace, mut rng) = (shop.open(), Rng::with_seed(seed));
        for _ in 0..2 {
            (0..10).for_each(|_| edit_at_random(&mut workspace, &mut rng));
            workspace.save().unwrap();
            let reopened = shop.open();
            assert_eq!(reopened.session(), workspace.session(), "seed {seed}");
            assert_eq!(all_prompts(reopened.prompts()), all_prompts(workspace.prompts()), "seed {seed}");
            assert!(
                reopened.plan_save().unwrap().paths.is_empty() && reopened.drift().is_empty(),
                "seed {seed}"
            );
            assert!(!workspace.plan_save().unwrap().disk_changed, "seed {seed}");
        }
    }
}

#[test]
fn a_merge_neither_repeats_a_component_nor_loses_one_that_both_sides_hold() {
    let opened = Shop::new().open();
    for seed in 0..SEEDS * 25 {
        let mut rng = Rng::with_seed(seed);
        let [ours, theirs] = [(); 2].map(|()| {
            let mut workspace = opened.clone();
            (0..8).for_each(|_| edit_at_random(&mut workspace, &mut rng));
            workspace.session().clone()
        });
        let mut merged = merge(Versions { base: opened.session(), ours: &ours, theirs: &theirs }, "them");
        let clashes = merged.clashes.clone();
        for (clash, shown) in clashes.iter().zip(merged.describe(&clashes)).rev() {
            // Removing a module at the top rightly leaves its code unassigned.
            let side = if rng.bool() || shown.theirs == "removed" { Side::Ours } else { Side::Theirs };
            // Their side may not fit any longer, such as a name that a sibling has taken.
            let _refused = merged.settle(clash, side, &opened.sign_off());
        }
        for component in &opened.analysis().components {
            let homes =
                |session: &Session| session.tree.occurrences(std::slice::from_ref(&component.id)).len();
            assert!((homes(&ours).min(homes(&theirs))..=1).contains(&homes(&merged)), "seed {seed}");
        }
        let read_back = crate::grouping::ModuleTree::parse(Path::new("t.json"), &merged.tree.to_json());
        assert_eq!(read_back.unwrap(), merged.tree, "seed {seed}");
    }
}
