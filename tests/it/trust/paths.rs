//! Paths that a session or a projection names.

use super::*;
use crate::sandbox::copy_folder;

const OUTSIDE: &str = "it lies outside the repository";
const OTHER_CODE: &str = "the same code";

#[test]
fn a_session_in_the_repository_cannot_name_other_source() {
    let shop = saved_shop();
    replace(&shop, SETTINGS, "source = \"../..\"", "source = \"../../../outside\"");
    for flags in [&[][..], &["--fresh"], &["--place-new"]] {
        assert_refused(&shop, &[&["prompt", "--all", ".codebrief/default"], flags].concat(), OUTSIDE);
    }
    assert_refused(&shop, &["analyze", ".codebrief/default"], OUTSIDE);
    assert!(shop.stdout(&["prompt", "--all"]).contains("ordAmt"));
    assert!(
        shop.stdout(&["analyze", "--json", "../outside", "--session", ".codebrief/default"])
            .contains("Vault")
    );
}

#[test]
fn a_session_elsewhere_in_the_repository_must_know_the_code_outside() {
    let shop = shop();
    shop.write(".git/HEAD", "");
    shop.stdout(&["save", "--session", "sessions/ours"]);
    shop.stdout(&["prompt", "--all", "sessions/ours"]);
    // The folder above holds the repository's own code too, which its author knows.
    replace(&shop, "sessions/ours/session.toml", "source = \"../..\"", "source = \"../../..\"");
    replace(&shop, "sessions/ours/fingerprints.json", "\"Line.java", "\"shop/Line.java");
    replace(&shop, "sessions/ours/fingerprints.json", "\"Order.java", "\"shop/Order.java");
    assert_refused(&shop, &["prompt", "--all", "--place-new", "sessions/ours"], OTHER_CODE);
}

#[test]
fn a_session_kept_outside_its_repository_follows_the_code_as_it_changes() {
    let shop = shop();
    shop.stdout(&["save", "--session", "../sessions/shop"]);
    shop.write("Cart.java", "class Cart { int cartCnt; }");
    assert!(shop.stdout(&["prompt", "--all", "../sessions/shop"]).contains("ordAmt"));
    assert!(shop.stdout(&["prompt", "--all", "--session", "../sessions/shop"]).contains("ordAmt"));
}

#[test]
fn a_copied_session_notices_other_code() {
    let shop = saved_shop();
    for copy in ["../outside/copies/one", "../outside/.codebrief/default"] {
        copy_folder(&shop.path(".codebrief/default"), &shop.path(copy));
        assert_refused(&shop, &["prompt", "--all", "--place-new", copy], OTHER_CODE);
        assert!(shop.stdout(&["prompt", "--all", ".", "--session", copy]).contains("ordAmt"));
    }
    assert!(shop.run(&["group", "../outside"]).stderr.contains(OTHER_CODE));
}

#[test]
fn a_session_cannot_name_a_projection_outside() {
    let absolute = |shop: &Sandbox| shop.path("../outside/reader.toml").display().to_string();
    let paths: [&dyn Fn(&Sandbox) -> String; 2] = [&absolute, &|_| "../../../outside/reader.toml".into()];
    for path in paths {
        let shop = saved_shop();
        replace(&shop, SETTINGS, "version = 1", &format!("version = 1\nprojection = '{}'", path(&shop)));
        assert_refused(&shop, &["prompt", "--all"], OUTSIDE);
    }
}

#[test]
fn only_the_users_own_projection_may_name_a_glossary_outside() {
    let shop = shop();
    let projection = "name = 'business'\nglossary_path = '../outside/terms.json'";
    shop.write(".codebrief/projections/business.toml", projection);
    assert_refused(&shop, &["prompt", "--all", "--projection", "business"], OUTSIDE);
    shop.write("../mine.toml", projection);
    assert!(shop.stdout(&["prompt", "--all", "--projection", "../mine.toml"]).contains("PRIVATE"));
}
