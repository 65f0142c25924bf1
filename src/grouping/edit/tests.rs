use std::path::Path;

use super::*;

fn tree(json: &str) -> ModuleTree {
    ModuleTree::parse(Path::new("tree.json"), json).unwrap()
}

fn shop() -> ModuleTree {
    let leaf =
        |name, ids: &[&str]| Arc::new(Module::new(name, ids.iter().map(|&id| id.into()).collect(), vec![]));
    let sales = Module::new("Sales", vec![], vec![leaf("Orders", &["a", "b"]), leaf("Quotes", &["c"])]);
    vec![Arc::new(sales), leaf("Users", &["d", "e"])].into()
}

fn path(text: &str) -> ModulePath {
    ModulePath::parse(text)
}

fn moving(id: &str, from: &str, to: &str) -> TreeEdit {
    TreeEdit::Move { entries: vec![Occurrence { module: path(from), id: id.into() }], to: path(to) }
}

/// Each module with what it lists: `Sales:abc Sales/Orders:ab`.
fn after(mut tree: ModuleTree, edit: TreeEdit) -> String {
    tree.apply(edit).unwrap();
    let listing = |module: &Module| module.components.iter().map(ComponentId::as_str).collect::<String>();
    tree.walk()
        .iter()
        .map(|(path, module)| format!("{path}:{}", listing(module)))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn parents_follow_a_move() {
    let moved = |id, from, to| after(shop(), moving(id, from, to));
    assert_eq!(moved("a", "Sales/Orders", "Users"), "Sales:bc Sales/Orders:b Sales/Quotes:c Users:ade");
    assert_eq!(moved("d", "Users", "Sales/Quotes"), "Sales:abcd Sales/Orders:ab Sales/Quotes:cd Users:e");
    assert_eq!(moved("a", "Sales/Orders", "Sales"), "Sales:abc Sales/Orders:b Sales/Quotes:c Users:de");
}

#[test]
fn one_occurrence_moves_and_the_rest_of_an_untidy_tree_stays() {
    let untidy = tree(
        r#"{"P": {"components": ["x"], "children": {"A": {"components": ["z", "x"]}, "B": {"components": ["x"]}}},
            "Q": {"components": ["y", "y"]}}"#,
    );
    assert_eq!(after(untidy.clone(), moving("x", "P/A", "Q")), "P:x P/A:z P/B:x Q:xyy");
    assert_eq!(after(untidy, moving("y", "Q", "P/A")), "P:xy P/A:zxy P/B:x Q:y");
}

#[test]
fn modules_are_merged_dissolved_nested_and_lifted() {
    let merge = TreeEdit::Merge { modules: vec![path("Sales")], into: path("Users") };
    assert_eq!(after(shop(), merge), "Users:abcde Users/Orders:ab Users/Quotes:c");
    assert_eq!(after(shop(), TreeEdit::Dissolve { module: path("Sales") }), "Orders:ab Quotes:c Users:de");
    let lift = TreeEdit::Reparent { module: path("Sales/Orders"), parent: path("") };
    assert_eq!(after(shop(), lift), "Sales:c Sales/Quotes:c Orders:ab Users:de");
    let nest = TreeEdit::Reparent { module: path("Users"), parent: path("Sales") };
    assert_eq!(after(shop(), nest), "Sales:abcde Sales/Orders:ab Sales/Quotes:c Sales/Users:de");
}

#[test]
fn a_child_whose_name_is_taken_keeps_its_parents_name_beside_it() {
    let twins = tree(r#"{"A": {"children": {"Utils": {}}}, "Utils": {}}"#);
    assert_eq!(after(twins, TreeEdit::Dissolve { module: path("A") }), "Utils (A): Utils:");
}

#[test]
fn only_modules_whose_code_changes_lose_their_sign_off() {
    let mut tree = shop();
    for module in ["Sales", "Sales/Orders", "Sales/Quotes", "Users"] {
        tree.apply(TreeEdit::Accept { module: path(module), sign_off: Some(SignOff::now("me")) }).unwrap();
    }
    tree.apply(moving("a", "Sales/Orders", "Sales/Quotes")).unwrap();
    let accepted: Vec<_> = tree.walk().iter().map(|(_, module)| module.accepted.is_some()).collect();
    assert_eq!(accepted, [true, false, false, true]);
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    for (edit, reason) in [
        (moving("a", "Users", "Sales"), "a is not in \"Users\""),
        (moving("a", "", "Users"), "a is in \"Sales/Orders\""),
        (moving("d", "Users", "Nowhere"), "there is no module"),
        (TreeEdit::Rename { module: path("Users"), name: "Sales".into() }, "already a module"),
        (TreeEdit::Rename { module: path("Users"), name: " ".into() }, "needs a name"),
        (TreeEdit::Reparent { module: path("Sales"), parent: path("Sales/Orders") }, "in itself"),
    ] {
        let mut tree = shop();
        let error = tree.apply(edit).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert_eq!(tree, shop());
    }
}

fn random_edit(tree: &ModuleTree, ids: &[ComponentId], random: &mut fastrand::Rng) -> TreeEdit {
    let mut paths: Vec<_> = tree.walk().into_iter().map(|(path, _)| path).collect();
    paths.push(ModulePath::root());
    let [one, two, three] = [(); 3].map(|()| random.choice(&paths).unwrap().clone());
    let name = format!("M{}", random.u8(..6));
    let some: Vec<_> = ids.iter().filter(|_| random.u8(..4) == 0).cloned().collect();
    let entry = |id: &ComponentId| {
        let placed = tree.occurrences(std::slice::from_ref(id)).pop();
        placed.unwrap_or_else(|| Occurrence { module: ModulePath::root(), id: id.clone() })
    };
    let entries = some.iter().map(entry).collect();
    match random.u8(..8) {
        0 if !one.is_root() => TreeEdit::Move { entries, to: one },
        1 => TreeEdit::Rename { module: one, name },
        2 => TreeEdit::Merge { modules: vec![one, two], into: three },
        3 if one.depth() > 1 => TreeEdit::Dissolve { module: one },
        4 => TreeEdit::Reparent { module: one, parent: two },
        5 if !one.is_root() => {
            TreeEdit::Regroup { module: one, children: vec![Arc::new(Module::new(name, some, vec![]))] }
        }
        _ => TreeEdit::New { parent: one, name, entries },
    }
}

#[test]
fn no_sequence_of_edits_loses_or_repeats_a_component() {
    let ids = all_ids(&shop().modules);
    for seed in 0..100 {
        let (mut edited, mut random) = (shop(), fastrand::Rng::with_seed(seed));
        for _ in 0..40 {
            let (before, edit) = (edited.clone(), random_edit(&edited, &ids, &mut random));
            if edited.apply(edit.clone()).is_err() {
                assert_eq!(edited, before);
            }
            let mut own: Vec<_> = edited.occurrences(&ids).into_iter().map(|entry| entry.id).collect();
            own.sort();
            assert_eq!(own, ids, "seed {seed}: {edit:?}");
            for (path, module) in edited.walk() {
                assert_eq!(missing_from(&module.components, &all_ids(&module.children)), [], "{path}");
            }
        }
        assert_eq!(tree(&edited.to_json()), edited);
    }
}
