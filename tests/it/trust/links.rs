//! Links that were committed to the repository.

use std::fs;

use super::*;

const LEAVES: &str = "a link that does not stay inside the repository";

fn link(shop: &Sandbox, path: &str, target: &str) {
    let path = shop.path(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let _ = fs::remove_file(&path);
    std::os::unix::fs::symlink(shop.path(target), path).unwrap();
}

fn outside(shop: &Sandbox) -> Vec<(std::path::PathBuf, Option<Vec<u8>>)> {
    let entries = fs::read_dir(shop.path("../outside")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.map(|path| (path.clone(), fs::read(path).ok())).collect();
    files.sort();
    files
}

#[test]
fn a_save_follows_no_link_in_the_session() {
    for name in ["templates", ".saving", ".lock", ".committed/templates/deeper", "glossary.json"] {
        let shop = saved_shop();
        shop.write(".codebrief/default/.committed/templates/planted.jinja", "new");
        shop.write(".codebrief/default/.committed/templates/objectives.jinja.removed", "");
        let target = if name == "glossary.json" { "../outside/terms.json" } else { "../outside" };
        link(&shop, &format!(".codebrief/default/{name}"), target);
        let before = outside(&shop);
        assert_refused(&shop, &["save"], "it is a link");
        assert_refused(&shop, &["save", "--fresh"], "it is a link");
        assert_eq!(outside(&shop), before, "{name}");
    }
}

#[test]
fn nothing_is_written_through_a_linked_folder() {
    let generate = ["generate", "--model", "m", "--batch-out", "../requests.jsonl"];
    let cases: [(&str, &[&str]); 16] = [
        (".codebrief", &["save"]),
        (".codebrief/default", &["save"]),
        (".codebrief/audit", &["save", "--session", "audit"]),
        (".codebrief/projections", &["projections", "copy", "business"]),
        (".codebrief/templates", &["projections", "templates", "copy", "structure"]),
        ("docs", &generate),
        ("docs/business", &[&generate[..], &["--projection", "business"]].concat()),
        ("out", &["run", ".", "--output", "out"]),
        ("out", &["export", "--to", "codewiki", "--output", "out"]),
        ("out", &["glossary", "--output", "out/terms.csv"]),
        ("out", &["glossary", "--output", "out/terms.xlsx"]),
        ("out", &["glossary", "--format", "md", "--output", "out/terms.md"]),
        ("out", &["concepts", "--output", "out/concepts.csv"]),
        ("out", &["group", "--output", "out/tree.json"]),
        ("out", &["group", "--output", "out/tree.xlsx"]),
        ("out", &["diff", ".", ".", "--html", "out/diff.html"]),
    ];
    for (path, args) in cases {
        let shop = shop();
        link(&shop, path, "../outside");
        let before = outside(&shop);
        assert_refused(&shop, args, LEAVES);
        assert_eq!(outside(&shop), before, "{path}");
    }
}

#[test]
fn a_link_to_nowhere_or_into_git_is_outside() {
    for target in ["../outside/new", ".git/hooks"] {
        let shop = shop();
        shop.write(".git/hooks/sample", "");
        link(&shop, ".codebrief", target);
        assert_refused(&shop, &["save"], LEAVES);
    }
}

#[test]
fn no_template_projection_rule_or_glossary_is_read_through_a_link() {
    let shop = shop();
    link(&shop, ".codebrief/templates/objectives.jinja", "../outside/objectives.jinja");
    let ran = shop.run(&["prompt", "--all"]);
    assert!(ran.code == 0 && !ran.stdout.contains("PRIVATE") && ran.stderr.contains(LEAVES), "{ran:?}");

    link(&shop, ".codewiki/projections", "../outside");
    assert_refused(&shop, &["prompt", "--all", "--projection", "reader"], LEAVES);
    link(&shop, "terms.json", "../outside/terms.json");
    assert_refused(&shop, &["prompt", "--all", "--load-glossary", "terms.json"], LEAVES);
    link(&shop, ".codebrief/projections/rules", "../outside");
    assert_refused(&shop, &["lint"], LEAVES);
}

#[test]
fn a_linked_ignore_file_is_not_read() {
    let shop = shop();
    shop.write("../outside/rules", "Order.java");
    link(&shop, ".gitignore", "../outside/rules");
    assert!(shop.stdout(&["analyze", "--json"]).contains("Order.java::Order"));
}

#[test]
fn links_that_stay_inside_or_are_the_users_own_are_followed() {
    let shop = shop();
    shop.write("sessions/README", "");
    link(&shop, ".codebrief", "sessions");
    shop.stdout(&["save"]);
    assert!(shop.path("sessions/default/session.toml").is_file());

    link(&shop, "../mine", "../outside");
    shop.stdout(&["export", "--to", "codewiki", "--output", "../mine/export"]);
    assert!(shop.path("../outside/export/module_tree.json").is_file());
}
