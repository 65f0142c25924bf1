//! Two branches, or two sessions, come together.

use std::process::Command;

use super::*;
use crate::sandbox::{BINARY, Ran};

const ORDER: &str = "sales/Order.java::Order";

fn git(shop: &Sandbox, args: &str) -> i32 {
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path =
        std::env::join_paths([Path::new(BINARY).parent().unwrap().to_owned()].into_iter().chain(folders));
    let mut git = Command::new("git");
    git.args("-c user.name=tester -c user.email=tester@example.com".split(' ').chain(args.split(' ')));
    Ran::from(git.current_dir(shop.path("")).env_clear().envs(shop.environment()).env("PATH", path.unwrap()))
        .code
}

fn committed_shop() -> Sandbox {
    let shop = shop();
    let module = |ids: &[&str]| json!({"components": ids, "children": {}});
    let tree = json!({
        "Sales": module(&[ORDER, "sales/Quote.java::Quote"]),
        "People": module(&["people/Customer.java::Customer"]),
        "Devices": module(&["people/Fax.java::Fax"]),
    });
    shop.write("../tree.json", tree.to_string());
    shop.stdout(&["save", "--load-grouping", "../tree.json"]);
    assert_eq!(git(&shop, "init -qb main"), 0);
    shop
}

/// Makes one change on each of two branches, and says whether git merged them by itself.
fn merges(shop: &Sandbox, ours: impl Fn(&Sandbox), theirs: impl Fn(&Sandbox)) -> bool {
    let commit = || assert_eq!(git(shop, "add -A") + git(shop, "commit -qm change"), 0);
    commit();
    git(shop, "checkout -qb other");
    theirs(shop);
    commit();
    git(shop, "checkout -q main");
    ours(shop);
    commit();
    git(shop, "merge -q --no-edit other") == 0
}

fn import(row: &str) -> impl Fn(&Sandbox) {
    move |shop| {
        shop.write("../own.csv", format!("term,name,status\n{row}\n"));
        shop.stdout(&["save", "--merge-glossary", "../own.csv"]);
    }
}

fn move_order(to: &str) -> impl Fn(&Sandbox) {
    move |shop| {
        let mut tree = read_json(shop, TREE);
        tree["Sales"]["components"].as_array_mut().unwrap().remove(0);
        tree[to]["components"].as_array_mut().unwrap().push(ORDER.into());
        shop.write(TREE, serde_json::to_string_pretty(&tree).unwrap() + "\n");
    }
}

#[test]
fn git_itself_merges_two_new_terms_and_two_settings() {
    let shop = committed_shop();
    let change = |row, flag| {
        move |shop: &Sandbox| {
            import(row)(shop);
            shop.stdout(&["save", flag, "secret"]);
        }
    };
    assert!(merges(&shop, change("ledger,Ledger,", "--mask"), change("dunning,Reminder,", "--instructions")));
    let entries = &shop.json(&["glossary"])["entries"];
    assert_eq!(
        [&entries["ledger"]["business_name"], &entries["dunning"]["business_name"]],
        ["Ledger", "Reminder"]
    );
}

#[test]
fn two_first_rejections_need_no_person() {
    for has_driver in [false, true] {
        let shop = committed_shop();
        if has_driver {
            shop.stdout(&["merge", "--install-driver"]);
        }
        assert_eq!(merges(&shop, import("Fax,Fax,rejected"), import("ordAmt,Amount,rejected")), has_driver);
        if !has_driver {
            assert!(shop.error(&["check"]).contains("Run `codebrief merge`"));
            shop.stdout(&["merge"]);
        }
        assert_eq!(read_json(&shop, GLOSSARY)["rejected"].as_object().unwrap().len(), 2);
        shop.stdout(&["check"]);
    }
}

#[test]
fn a_conflict_becomes_a_clash_even_once_it_is_committed() {
    for is_committed in [false, true] {
        let shop = committed_shop();
        let change = |row, text| {
            move |shop: &Sandbox| {
                import(row)(shop);
                shop.stdout(&["save", "--instructions", text]);
            }
        };
        assert!(!merges(
            &shop,
            change("ordAmt,Our price,", "Be brief."),
            change("ordAmt,Their price,", "Be kind.")
        ));
        if is_committed {
            assert_eq!(git(&shop, "commit -qam unresolved"), 0);
        }
        let ran = shop.run(&["merge", SESSION]);
        assert!(
            ran.code == 1 && ran.stdout.contains("2 clashes") && ran.stdout.contains("Be kind."),
            "{ran:?}"
        );
        assert_eq!(read_json(&shop, GLOSSARY)["entries"]["ordAmt"]["business_name"], "Our price");
        shop.stdout(&["merge", "--keep", "theirs"]);
        assert!(shop.read(SETTINGS).contains("Be kind.") && shop.read(GLOSSARY).contains("Their price"));
        assert_eq!(shop.run(&["merge"]).stderr, "Nothing to merge.\n");
    }
}

#[test]
fn a_key_that_git_merged_in_twice_is_mended() {
    let shop = committed_shop();
    replace(&shop, GLOSSARY, ",\n  \"rejected\": {}", "");
    let by_hand = |shop: &Sandbox| {
        replace(shop, GLOSSARY, "  \"entries\"", "  \"rejected\": [\"tmp\"],\n  \"entries\"")
    };
    assert!(merges(&shop, by_hand, import("Fax,Fax,rejected")));
    assert!(shop.error(&["check"]).contains("\"rejected\" is repeated"));
    shop.stdout(&["merge"]);
    assert_eq!(read_json(&shop, GLOSSARY)["rejected"].as_object().unwrap().len(), 2);
}

#[test]
fn a_class_that_was_moved_to_two_modules_is_reported() {
    let shop = committed_shop();
    assert!(merges(&shop, move_order("People"), move_order("Devices")));
    let ran = shop.run(&["check"]);
    assert!(ran.code == 1 && ran.stdout.contains("Order  in People and Devices"), "{ran:?}");

    let shop = committed_shop();
    shop.stdout(&["merge", "--install-driver"]);
    assert!(!merges(&shop, move_order("People"), move_order("Devices")));
    assert!(shop.run(&["merge"]).stdout.contains("ours:   People\n    theirs: Devices"));
}

#[test]
fn another_sessions_work_is_taken_in() {
    let shop = shop();
    shop.stdout(&["save", "--session", "audit"]);
    shop.write("../a.csv", "term,name,description\nordAmt,,What the buyer pays.\nFax,Telefax,\n");
    shop.stdout(&["save", "--session", "audit", "--merge-glossary", "../a.csv"]);
    edit_json(&shop, ".codebrief/audit/module_tree.json", |tree| {
        tree.as_object_mut().unwrap().values_mut().next().unwrap()["note"] = "Audited.".into();
    });
    import("ordAmt,Agreed price,\nFax,Facsimile,")(&shop);

    let ran = shop.run(&["merge", "--from", "audit"]);
    assert!(ran.code == 1 && ran.stdout.starts_with("1 clash") && ran.stdout.contains("Telefax"), "{ran:?}");
    let merged = &read_json(&shop, GLOSSARY)["entries"]["ordAmt"];
    assert_eq!([&merged["business_name"], &merged["definition"]], ["Agreed price", "What the buyer pays."]);
    assert!(shop.read(TREE).contains("Audited."));
}

#[test]
fn check_does_not_call_a_missing_session_valid() {
    assert!(shop().stdout(&["check"]).starts_with("No session is saved here"));
    let shop = curated_shop();
    fs::remove_file(shop.path(SETTINGS)).unwrap();
    assert!(shop.error(&["check"]).contains("session.toml: the session lacks this file"));
}
