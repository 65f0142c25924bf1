//! Source trees as people have them.

use super::Report;
use crate::sandbox::{Ran, Sandbox};

const ORDER: &str = "/** Größe der Bestellung für Käufer. */\nclass Order {\n    int total;\n}\nclass Line { Order order; }\n";

#[test]
fn encodings_and_line_ends_give_the_same_components_and_comments() {
    let clean = Report::of(&[("Order.java", ORDER)]);
    let utf16 = format!("\u{feff}{ORDER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = ORDER.chars().map(|letter| letter as u8).collect();
    let texts = [format!("\u{feff}{ORDER}"), ORDER.replace('\n', "\r\n"), ORDER.replace('\n', "\r")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        let sandbox = Sandbox::new(&[]);
        sandbox.write("Order.java", bytes);
        assert_eq!(Report::run(&sandbox, &[]).0, clean.0);
        assert!(sandbox.stdout(&["prompt", "--all"]).contains("Größe der Bestellung für Käufer."));
    }
    assert_eq!(Report::of(&[("Order.java", &ORDER.replace('ö', "\u{fffd}"))]).ids(), clean.ids());
}

#[test]
fn names_outside_ascii_do_not_depend_on_the_locale() {
    let sandbox = Sandbox::new(&[("注文/Größe.java", "class Größe {}")]);
    let ran = Ran::from(sandbox.command(&["analyze", "--json"]).env("LANG", "C").env("LC_ALL", "C"));
    assert!(ran.stdout.contains("注文/Größe.java::Größe"), "{ran:?}");
}

#[test]
fn ignore_files_apply_from_ancestors_and_in_any_encoding() {
    for marker in ["README", ".git/HEAD"] {
        let sandbox = Sandbox::new(&[(marker, ""), ("app/.gitignore", "!kept_tmp.py")]);
        sandbox.write(".gitignore", b"# caf\xe9\r\n*_tmp.py\r\n/app/out/\r\n");
        for path in ["app/a.py", "app/b_tmp.py", "app/kept_tmp.py", "app/out/c.py"] {
            sandbox.write(path, "x = 1");
        }
        assert_eq!(Report::run(&sandbox, &["app"]).paths(), ["a.py", "kept_tmp.py"]);
        assert_eq!(Report::run(&sandbox, &["app/out"]).paths(), ["c.py"]);
    }
}

#[test]
fn rules_that_do_not_travel_with_the_repository_are_not_read() {
    let rules =
        ["../.gitignore", ".git/info/exclude", "../home/.config/git/ignore"].map(|path| (path, "a.py"));
    assert_eq!(Report::of(&[&rules[..], &[("a.py", "x = 1")]].concat()).paths(), ["a.py"]);
}

#[test]
fn our_own_output_is_not_read_but_files_beside_it_are() {
    let ledger = ("docs/.codebrief-output.json", r#"{"files": {"viewer.js": ["0"]}}"#);
    let report = Report::of(&[
        ledger,
        ("docs/viewer.js", "go()"),
        ("docs/conf.py", "x = 1"),
        (".codebrief/a.py", "x = 1"),
    ]);
    assert_eq!(report.paths(), ["docs/conf.py"]);
}

#[test]
fn patterns_mean_what_people_mean() {
    let all = ["docs/a.py", "mydocs/b.py", "src/A.Test.java", "src/B.java", "src/gen/c.py"];
    let sandbox = Sandbox::new(&all.map(|path| (path, "x = 1;")));
    let cases: [(&str, &[&str]); 6] = [
        ("docs", &["docs/a.py"]),
        ("docs/", &["docs/a.py"]),
        ("./docs", &["docs/a.py"]),
        (r"src\gen", &["src/gen/c.py"]),
        ("*/gen/*", &["src/gen/c.py"]),
        ("*.Test.java,b.py", &["mydocs/b.py", "src/A.Test.java"]),
    ];
    for (pattern, matched) in cases {
        assert_eq!(Report::run(&sandbox, &["--include", pattern]).paths(), matched);
        let rest: Vec<_> = all.into_iter().filter(|path| !matched.contains(path)).collect();
        assert_eq!(Report::run(&sandbox, &["--exclude", pattern]).paths(), rest);
    }
    assert_eq!(
        sandbox.run(&["analyze", "--exclude", "docs,*.g.cs"]).stderr,
        "warning: --exclude *.g.cs matches nothing\n"
    );
    assert!(sandbox.error(&["analyze", "--include", "a[b"]).contains("--include a[b"));
}

#[cfg(unix)]
#[test]
fn links_pipes_and_unreadable_files_are_skipped_with_their_reasons() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox =
        Sandbox::new(&[("a.py", "x = 1"), ("../outside.py", "OUTSIDE = 1"), ("locked.py", "x = 1")]);
    symlink("../outside.py", sandbox.path("out.py")).unwrap();
    symlink(".", sandbox.path("loop")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(sandbox.path("pipe.py")).status().unwrap().success());
    std::fs::set_permissions(sandbox.path("locked.py"), PermissionsExt::from_mode(0o000)).unwrap();
    let report = Report::run(&sandbox, &[]);
    assert!(report.reason("out.py").contains("out of the source folder"));
    assert!(report.reason("loop").contains("loops"));
    assert!(report.reason("pipe.py").contains("pipe"));
    // The superuser reads everything.
    if std::fs::read(sandbox.path("locked.py")).is_err() {
        assert!(report.reason("locked.py").contains("permission denied"));
    }
    assert!(!sandbox.stdout(&["prompt", "--all"]).contains("OUTSIDE"));
}

#[test]
fn huge_and_deep_files_do_not_stop_the_rest() {
    let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(10_000), close.repeat(10_000));
    let sandbox = Sandbox::new(&[
        ("bundle.js", &"var a=1;".repeat(130_000)),
        ("deep.py", &format!("def deep():\n    return {}\n", deep("[", "]"))),
        ("deep.js", &format!("const nested = {};\n", deep("f(\n", ")"))),
        ("Deep.java", &deep("class Inner {\n", "}")),
        ("huge.c", &"int x;\n".repeat(700_000)),
        ("Angles.java", &format!("class A {{ int x = {}", "a < b <\n".repeat(600))),
        ("open.c", &"/*\n".repeat(20_000)),
        ("ok.py", "def fine(): pass"),
    ]);
    sandbox.write("blob.java", [0, 1, 2, 3].repeat(100));
    let report = Report::run(&sandbox, &[]);
    assert!(report.reason("bundle.js").contains("limit of 100000 bytes"));
    assert!(report.reason("Angles.java").contains("stall") && report.reason("open.c").contains("stall"));
    assert!(report.reason("huge.c").contains("limit of 4 MB"));
    assert!(report.reason("blob.java").contains("binary"));
    assert_eq!(report.names(), ["Inner", "deep", "deep", "fine"]);
}

#[test]
fn declarations_around_a_syntax_error_are_kept() {
    let class = "class NAME {\n    void run() { }\n}\n";
    let cases = [
        ("java", class, "class Broken {\n    void run() {\n  if (x {\n}\n"),
        ("cs", class, "class Broken {\n    void run( {\n        int x = ;\n    }\n}\n"),
        ("py", "def NAME():\n    return 1\n", "class Broken:\n    def f(self:\n        x = [1, 2\n"),
        ("rs", "fn NAME() {\n    x();\n}\n", "struct Broken { a: \n"),
        ("js", "function NAME() {\n  return 1;\n}\n", "function broken( {\n  let x = ;\n}\n"),
        ("c", "int NAME(void) {\n  return 1;\n}\n", "int broken(void) {\n  if (x) {\n}\n"),
        ("go", "func NAME() {\n\tx()\n}\n", "func broken() {\n\tif x {\n}\n"),
        ("kt", "class NAME {\n    fun run() { }\n}\n", "class Broken { fun f( { @@@ ;;; \n"),
        ("php", "function NAME() {\n  return 1;\n}\n", "function broken() {\n  if ($x) {\n}\n"),
    ];
    for (extension, sound, broken) in cases {
        let opening = if extension == "php" { "<?php\n" } else { "" };
        let [before, after, last] = ["Before", "After", "Last"].map(|name| sound.replace("NAME", name));
        let report = Report::of(&[(
            &format!("a.{extension}"),
            &format!("{opening}{before}\n{broken}\n{after}\n{last}"),
        )]);
        let names: Vec<_> = report.names().into_iter().filter(|name| !name.ends_with("roken")).collect();
        assert_eq!(names, ["Before", "After", "Last"], "{extension}");
    }
}

#[test]
fn functions_scripts_and_any_class_name_make_components() {
    let report = Report::of(&[
        ("Errors.java", "class ErrorHandler {}\nclass InvalidOrder {}"),
        ("free.py", "def one(): pass\ndef two(): pass"),
        ("only_imports.py", "\"\"\"Nothing.\"\"\"\n# at all\nimport os"),
        ("script.py", "import os\nprint(os.name)"),
    ]);
    assert_eq!(report.names(), ["ErrorHandler", "InvalidOrder", "one", "two", "script"]);
}

#[test]
fn with_no_source_the_message_says_what_was_found_and_what_is_supported() {
    let message = Sandbox::new(&[("a.md", ""), ("b.md", ""), ("c.swift", "")]).error(&["analyze"]);
    assert!(message.contains("2 .md files, 1 .swift file") && message.contains("cobol, cpp"), "{message}");
}

#[test]
fn files_of_secrets_are_left_out_and_reported() {
    let report = Report::of(&[("a.py", "x = 1"), (".env", "KEY=1"), ("keys/id_rsa", "key")]);
    assert_eq!(report.column("skipped", "path"), [".env", "keys/id_rsa"]);
}

#[test]
fn generated_and_vendored_code_is_set_aside_until_asked_for() {
    let sandbox = Sandbox::new(&[
        ("api/Stub.java", "// Generated by wsimport. Do not edit.\nclass Stub {}"),
        ("node_modules/left/index.js", "function pad() {}"),
        ("shop/vendor/Vendor.java", "/** Invoices are generated by the vendor. */\nclass Vendor {}"),
        ("shop_pb2.py", "x = 1"),
        ("web/charts.js", "/*! Charts v2.0.1 */\nfunction plot() {}"),
        ("wwwroot/admin/vendors/list.js", "function listVendors() {}"),
        ("wwwroot/js/vendor/dates.js", "function parse() {}"),
        ("wwwroot/lib/grid/grid.js", "function sort() {}"),
        ("web/maps.js", "/* @preserve\n * Maps 1.6.0+build, a library\n */\nfunction pan() {}"),
    ]);
    let report = Report::run(&sandbox, &[]);
    assert_eq!(report.names(), ["Vendor", "listVendors"]);
    assert!(report.column("skipped", "reason").iter().all(|reason| reason.contains("--keep-generated")));
    assert_eq!(Report::run(&sandbox, &["--keep-generated"]).paths().len(), 9);
    assert_eq!(Report::run(&sandbox, &["--include", "api"]).names(), ["Stub"]);
    assert_eq!(Report::run(&sandbox, &["--include", "*.java"]).names(), ["Vendor"]);
}

#[test]
fn code_that_is_mostly_generated_is_the_subject() {
    let transpiled = |name| format!("// Generated by a transpiler. Do not edit.\nclass {name} {{}}");
    let report =
        Report::of(&[("A.java", &transpiled("A")), ("B.java", &transpiled("B")), ("C.java", "class C {}")]);
    assert_eq!(report.names(), ["A", "B", "C"]);
}
