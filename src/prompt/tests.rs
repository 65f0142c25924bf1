//! Prompts across edits: what changes, and what must not.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::*;
use crate::base::progress::Progress;
use crate::facts::{Analysis, ComponentId};
use crate::fixtures::analysed;
use crate::glossary::{Entry, Status};
use crate::grouping::{Module, ModuleTree, TreeEdit};
use crate::session::Session;

const CLASSES: [(&str, &str); 6] = [
    ("Order", "Cust buyer;\n int ordQty;\n int total() { return buyer.discPct(ordQty); }"),
    ("Line", "Order order;\n int unitPrc;"),
    ("Invoice", "Order order;\n int due() { return order.total(); }"),
    ("Cust", "int crLim;\n int discPct(int volQty) { return 5; }"),
    ("Addr", "String zipCd;"),
    ("Audit", "int seqNo;"),
];

fn id(class: &str) -> ComponentId {
    ComponentId::new(&format!("{class}.java"), class)
}

fn path(text: &str) -> ModulePath {
    ModulePath::parse(text)
}

fn page(module: &str) -> PromptId {
    PromptId::page(path(module))
}

fn module(name: &str, classes: &[&str], children: Vec<Arc<Module>>) -> Arc<Module> {
    Arc::new(Module::new(name, classes.iter().map(|class| id(class)).collect::<Vec<_>>(), children))
}

fn prompts_of(analysis: Arc<Analysis>, modules: Vec<Arc<Module>>) -> Prompts {
    Prompts::new(analysis, Session { tree: ModuleTree::from(modules), ..Session::default() })
}

fn shop() -> Prompts {
    let files =
        CLASSES.map(|(name, body)| (format!("{name}.java"), format!("class {name} {{\n {body}\n}}\n")));
    let sales = vec![module("Orders", &["Order", "Line"], vec![]), module("Billing", &["Invoice"], vec![])];
    let modules = vec![
        module("Sales", &[], sales),
        module("Customers", &["Cust", "Addr"], vec![]),
        module("Logs", &["Audit"], vec![]),
    ];
    prompts_of(analysed(&files.each_ref().map(|(path, text)| (path.as_str(), text.as_str()))), modules)
}

fn edited(prompts: &Prompts, edit: impl FnOnce(&mut Session)) -> Prompts {
    let mut session = prompts.session().clone();
    edit(&mut session);
    prompts.with_session(session)
}

fn reviewed(identifier: &str, name: &str) -> Entry {
    Entry { status: Status::Edited, ..Entry::new(identifier, name) }
}

fn moving(session: &Session, class: &str, to: ModulePath) -> TreeEdit {
    TreeEdit::Move { entries: session.tree.occurrences(&[id(class)]), to }
}

fn changes(old: &Prompts, new: &Prompts) -> Vec<PromptChange> {
    compare(old, new, &Progress::default()).unwrap().changes
}

fn changed_by(edit: impl FnOnce(&mut Session)) -> Vec<String> {
    let old = shop();
    changes(&old, &edited(&old, edit)).into_iter().map(|it| it.new.or(it.old).unwrap().to_string()).collect()
}

#[test]
fn a_term_reaches_only_the_prompts_that_show_it() {
    let reach = |identifier| changed_by(|session| session.glossary.put(reviewed(identifier, "Something")));
    assert_eq!(reach("crLim"), ["Customers"]);
    assert_eq!(reach("volQty"), ["Sales/Orders", "Customers"], "it is in a borrowed signature");
    assert!(reach("absent").is_empty());
}

#[test]
fn a_move_or_a_rename_stays_near_its_module() {
    let moved = changed_by(|it| drop(it.tree.apply(moving(it, "Addr", path("Logs"))).unwrap()));
    assert_eq!(moved, ["Customers", "Logs"]);
    let rename = TreeEdit::Rename { module: path("Sales/Billing"), name: "Invoices".into() };
    let renamed = changed_by(|it| drop(it.tree.apply(rename).unwrap()));
    assert_eq!(renamed, ["Sales/Orders", "Sales/Invoices", "Sales"]);
}

#[test]
fn the_prompts_of_a_renamed_module_continue_the_old_ones() {
    let old = shop();
    let rename = TreeEdit::Rename { module: path("Sales"), name: "Trade".into() };
    let new = edited(&old, |session| drop(session.tree.apply(rename).unwrap()));
    assert_eq!(counterpart(&old, &new, &page("Trade")), Some(page("Sales")));
    assert_eq!(counterpart(&old, &new, &page("Trade/Orders")), Some(page("Sales/Orders")));
}

#[test]
fn code_out_of_scope_is_not_even_borrowed() {
    let user = |prompts: &Prompts| prompts.build(&page("Sales/Orders")).unwrap().user.clone();
    assert!(user(&shop()).contains("int discPct(int volQty)"));
    let without = edited(&shop(), |it| it.out_of_scope = Arc::new([(id("Cust"), "retired".into())].into()));
    assert!(!user(&without).contains("volQty") && !user(&without).contains("- Cust"));
}

#[test]
fn a_function_from_elsewhere_is_shown_with_its_parameters() {
    let caller = "from tax import levy\n\ndef bill():\n    return levy(5)\n";
    let analysis =
        analysed(&[("bill.py", caller), ("tax.py", "def levy(net_amt):\n    return net_amt / 5\n")]);
    let billing = Module::new("Billing", vec![ComponentId::new("bill.py", "bill")], Vec::new());
    let old = prompts_of(analysis, vec![Arc::new(billing)]);
    assert!(old.build(&page("Billing")).unwrap().user.contains("```\ndef levy(net_amt)\n```"));
    let new = edited(&old, |session| session.glossary.put(reviewed("net_amt", "Net amount")));
    assert_eq!(changes(&old, &new).len(), 1);
}

fn edit_at_random(session: &mut Session, random: &mut fastrand::Rng) {
    let modules: Vec<_> = session.tree.walk().into_iter().map(|(path, _)| path).collect();
    let [module, other] = [(); 2].map(|()| random.choice(&modules).unwrap().clone());
    let (class, text) = (random.choice(CLASSES).unwrap().0, format!("Text {}", random.u8(..4)));
    let terms = ["ordQty", "volQty", "Cust", "Cust.discPct", "zipcd", "return 5", "total"];
    match random.u8(..9) {
        0 => drop(session.tree.apply(moving(session, class, module))),
        1 => drop(session.tree.apply(TreeEdit::Rename { module, name: text })),
        2 => drop(session.tree.apply(TreeEdit::Reparent { module, parent: other })),
        3 => drop(session.tree.apply(TreeEdit::Note { module, note: text })),
        4 => session.out_of_scope = Arc::new([(id(class), text)].into()),
        5 => session.settings_mut().max_token_per_module = random.choice([15, 40, 36_369]).unwrap(),
        _ => session.glossary.put(reviewed(random.choice(terms).unwrap(), &text)),
    }
}

#[test]
fn comparing_agrees_with_building_everything_afresh() {
    let afresh = |prompts: &Prompts| -> BTreeMap<_, _> {
        let fresh = Prompts::new(prompts.analysis().clone(), prompts.session().clone());
        fresh.ids().into_iter().map(|id| (id.clone(), fresh.build(&id).unwrap())).collect()
    };
    let total = |built: &BTreeMap<_, Arc<Prompt>>| built.values().map(|it| it.tokens as i64).sum::<i64>();
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut old, mut new) = (shop(), None);
        for _ in 0..12 {
            let next = edited(new.as_ref().unwrap_or(&old), |session| edit_at_random(session, &mut random));
            let (before, after) = (afresh(&old), afresh(&next));
            let found = compare(&old, &next, &Progress::default()).unwrap();
            let expected: Vec<_> =
                next.ids().into_iter().filter(|id| before.get(id) != after.get(id)).collect();
            assert_eq!(
                found.changes.into_iter().filter_map(|it| it.new).collect::<Vec<_>>(),
                expected,
                "seed {seed}"
            );
            assert_eq!(found.token_delta, total(&after) - total(&before), "seed {seed}");
            if random.bool() {
                old = next.clone();
            }
            new = Some(next);
        }
    }
}

#[test]
fn a_cancelled_comparison_gives_up() {
    let progress = Progress::default();
    progress.cancel();
    assert!(compare(&shop(), &shop(), &progress).is_none());
}

#[test]
fn child_pages_replace_their_slots_and_are_shortened_evenly() {
    let prompts = edited(&shop(), |session| session.settings_mut().max_token_per_module = 300);
    assert_eq!(prompts.build(&page("Sales")).unwrap().user.matches("[PENDING").count(), 2);
    let pages =
        [(page("Sales/Orders"), "A long line.\n".repeat(500)), (page("Sales/Billing"), "Short.".into())];
    let user = prompts.build_with_pages(&page("Sales"), &pages.into()).unwrap().user;
    assert!(user.contains("Short.") && !user.contains("[PENDING"));
    assert_eq!((user.matches("A long line.").count(), user.matches("shortened").count()), (74, 1));
}

#[test]
fn a_sub_module_inherits_every_block_and_leaves_the_tree_alone() {
    let prompts = edited(&shop(), |session| {
        session.settings_mut().max_token_per_leaf_module = 5;
        session.settings_mut().instructions = "Write in Dutch.".into();
        session.glossary.put(reviewed("crLim", "Credit limit"));
        session.tree.apply(TreeEdit::Note { module: path("Customers"), note: "Ask sales.".into() }).unwrap();
    });
    assert!(prompts.tools(&page("Customers")).contains(&Tool::Delegate));
    let credit = SubModule {
        name: "Credit".into(),
        components: vec![prompts.analysis().resolve(&id("Cust")).unwrap()],
    };
    let delegated = prompts.delegating(&path("Customers"), std::slice::from_ref(&credit)).unwrap();
    let text = delegated.build(&page("Customers/Credit")).unwrap().text();
    assert!(
        ["Write in Dutch.", "crLim -> Credit limit", "Ask sales."].iter().all(|block| text.contains(block))
    );
    let follow_up = delegated.build(&page("Customers")).unwrap();
    assert!(follow_up.user.contains("(Customers.Credit.md)") && follow_up.user.contains("String zipCd;"));
    assert!(delegated.delegating(&path("Customers/Credit"), &[credit]).is_err());
    assert!(prompts.of_module(&path("Customers/Credit")).is_empty());
}

#[test]
fn a_smaller_budget_cuts_between_methods_and_loses_no_line() {
    let method = |n| format!("  // Rule {n}.\n  int rule{n}() {{\n    return {n} * limit;\n  }}\n");
    let long = (0..200).map(|n| format!("    step({n});\n")).collect::<String>();
    let methods: String = (0..40).map(method).collect();
    let text = format!("class Big {{\n  int limit = 3;\n{methods}  void all() {{\n{long}  }}\n}}\n");
    let whole = prompts_of(analysed(&[("Big.java", &text)]), vec![module("Big", &["Big"], vec![])]);
    let small = whole.with_budget(400);
    let parts: Vec<_> = small.inputs(&page("Big")).iter().map(|id| small.build(id).unwrap()).collect();
    let code: Vec<_> = parts
        .iter()
        .map(|part| part.user.split("```").nth(1).unwrap()["java\n".len()..].to_owned())
        .collect();
    assert!(code.iter().all(|code| crate::base::text::tokens::count(code) <= 400));
    let without_margins = |listing: &String| {
        let lines = listing.lines().map(|line| line.trim_start_matches(|c: char| c.is_ascii_digit()).trim());
        lines.collect::<Vec<_>>().join("\n") + "\n"
    };
    let code: Vec<_> = code.iter().map(without_margins).collect();
    assert_eq!(code.concat(), without_margins(&text));
    assert!((0..40).all(|n| code.iter().any(|code| code.contains(&without_margins(&method(n))))));
    assert!(parts[1].user.contains("int limit = 3\n"), "a later part is shown the field that it uses");
}

#[test]
fn the_substance_of_a_page_is_blind_to_comments_and_layout() {
    let substance = |code: &str, budget: usize| {
        let analysis = analysed(&[
            ("Fee.java", code),
            ("Bill.java", "class Bill { int due() { return new Fee().of(1); } }"),
        ]);
        let modules = vec![module("Fees", &["Fee"], vec![]), module("Bills", &["Bill"], vec![])];
        let prompts =
            edited(&prompts_of(analysis, modules), |it| it.settings_mut().max_token_per_module = budget);
        ["Fees", "Bills"].map(|name| prompts.substance(&path(name)).unwrap())
    };
    let code = "class Fee {\n  int of(int n) { return n > 5 ? 1 : \"a b\".length(); }\n}\n";
    let tidied = "/** A charge. */\nclass Fee\n{\n  // Small ones.\n  int of( int n )\n  {\n    return n>5 ? 1 /* flat */\n      : \"a b\".length();\n  }\n}\n";
    for budget in [30, 36_369] {
        let [fees, bills] = substance(code, budget);
        assert_eq!(substance(tidied, budget), [fees.clone(), bills.clone()]);
        for edited in [code.replace('5', "6"), code.replace("a b", "a  b")] {
            let [new_fees, new_bills] = substance(&edited, budget);
            assert!(new_fees != fees && new_bills == bills);
        }
    }
}
