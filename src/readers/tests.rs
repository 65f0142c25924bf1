//! What the later stages rely on and `analyze` does not print.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::facts::*;
use crate::fixtures::analysed;

/// The first component's comment and members, one a line.
fn outline(path: &str, text: &str) -> String {
    let analysis = analysed(&[(path, text)]);
    let declared = &analysis.components[0].declared;
    let members =
        declared.members.iter().map(|it| format!("{:?} {} {} {}", it.kind, it.name, it.type_name, it.doc));
    let lines = std::iter::once(declared.doc.clone()).chain(members);
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("; ")
}

#[test]
fn every_language_gives_members_with_types_and_comments() {
    let typed = "An order.; Field due Money Owed.; Operation pay Bill Pays.";
    let untyped = "An order.; Field due Owed.; Operation pay Pays.";
    let cases = [
        (
            "a.java",
            "/** An order. */\n@A\nclass O {\n Money due; // Owed.\n /** Pays. */\n Bill pay() {}\n}",
            typed,
        ),
        (
            "a.cs",
            "/// <summary>\n/// An order.\n/// </summary>\nclass O {\n // Owed.\n Money due { get; }\n // Pays.\n Bill pay() {}\n}",
            typed,
        ),
        (
            "a.py",
            "class O:\n '''An order.'''\n # Owed.\n due: Money\n def pay(self) -> Bill:\n  '''Pays.'''\n",
            typed,
        ),
        (
            "a.rs",
            "/// An order.\n#[derive(A)]\nstruct O {\n /// Owed.\n due: Money,\n}\nimpl O {\n /// Pays.\n fn pay() -> Bill {}\n}",
            typed,
        ),
        ("a.hpp", "/* An order. */\nclass O {\n Money *due; ///< Owed.\n // Pays.\n Bill pay();\n};", typed),
        (
            "a.go",
            "package a\n// An order.\ntype O struct {\n due Money // Owed.\n}\n// Pays.\nfunc (o O) pay() Bill {}\n",
            typed,
        ),
        (
            "a.ts",
            "/** An order. */\nexport class O {\n // Owed.\n due: Money;\n // Pays.\n @a\n pay(): Bill {}\n}",
            typed,
        ),
        (
            "a.kt",
            "/** An order. */\nclass O {\n // Owed.\n val due: Money = m\n // Pays.\n fun pay(): Bill {}\n}\n",
            typed,
        ),
        (
            "a.scala",
            "/** An order. */\nclass O {\n // Owed.\n val due: Money = m\n // Pays.\n def pay(): Bill = b\n}\n",
            typed,
        ),
        (
            "a.php",
            "<?php\n/** An order. */\nclass O {\n // Owed.\n public Money $due;\n // Pays.\n function pay(): Bill {}\n}",
            typed,
        ),
        (
            "a.js",
            "/** An order. */\nfunction O() {\n this.due = 0; // Owed.\n}\n// Pays.\nO.prototype.pay = function () {};",
            untyped,
        ),
        (
            "a.rb",
            "# An order.\nclass O\n # Owed.\n attr_reader :due\n # Pays.\n def pay\n  @due = 0\n end\nend\n",
            untyped,
        ),
    ];
    for (path, text, expected) in cases {
        assert_eq!(outline(path, text), expected, "{path}");
    }
}

#[test]
fn a_licence_is_neither_a_comment_nor_code() {
    let analysis = analysed(&[("A.java", "/*\n * Copyright 2001. All rights reserved.\n */\nclass A {}\n")]);
    assert_eq!(analysis.components[0].declared.doc, "");
    assert_eq!(analysis.code(ComponentIndex(0)), "class A {}\n");
}

#[test]
fn clues_come_from_types_columns_and_labels() {
    let analysis = analysed(&[
        (
            "A.java",
            "@Entity class A { @Column(name = \"BALANCE\") int bal; void f(Connection conn, Order order) {} }",
        ),
        ("a.jsp", "<tr><td>Cash balance:</td><td><%= a.getBal() %></td></tr>Full name <input name=\"fnm\">"),
    ]);
    let clues = analysis.components.iter().flat_map(|component| &component.declared.clues);
    let clues: Vec<_> =
        clues.map(|clue| format!("{} {:?} {}", clue.identifier, clue.kind, clue.text)).collect();
    let expected = [
        "bal Column BALANCE",
        "conn Type Connection",
        "A Column A",
        "bal Label Cash balance",
        "fnm Label Full name",
    ];
    assert_eq!(clues, expected);
    assert!(analysis.components[0].declared.members[0].is_stored);
}

#[test]
fn ids_of_both_styles_resolve_to_the_owner() {
    let analysis = analysed(&[
        ("src/core.order.js", "class Order { total() {} }"),
        ("src/x/Cart.php", "<?php namespace Shop\\Till; class Cart {}"),
    ]);
    let resolve = |id: &str| analysis.resolve(&id.into()).map(|index| index.0);
    for id in [
        "src/core.order.js::Order",
        "src/core.order.js::Order.total",
        "src.core.order.Order",
        "src.core.order.Order.total",
    ] {
        assert_eq!(resolve(id), Some(0), "{id}");
    }
    assert_eq!(
        ["Shop.Till.Cart", "src.core.order.Gone", "Order", "Cart.php::Cart"].map(resolve),
        [Some(1), None, None, None]
    );
    assert_eq!(analysis.dotted_id(ComponentIndex(1)).as_str(), "Shop.Till.Cart");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_shared_out_line_by_line(words in prop::collection::vec(prop::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>()), 1..80)) {
        let text = words.concat();
        let extensions = languages::ALL.iter().filter_map(|language| language.extensions.split(' ').next());
        let paths: Vec<_> = extensions.map(|extension| format!("a.{extension}")).collect();
        let analysis = analysed(&paths.iter().map(|path| (path.as_str(), text.as_str())).collect::<Vec<_>>());
        for (index, file) in analysis.files.iter().enumerate() {
            let components: Vec<_> = analysis.components_in(FileIndex(index as u32)).collect();
            let spans = components.iter().flat_map(|&component| &analysis[component].spans);
            let mut lines: Vec<_> = spans.flat_map(|span| span.start..=span.end).collect();
            lines.sort_unstable();
            prop_assert!(components.is_empty() || lines.into_iter().eq(1..=file.line_count), "{}", file.path);
        }
    }
}

const FRAGMENTS: &str = "class A |def f|fn g|func |function h|struct é |impl |module M\n|namespace n |import a|use a::|package p|\
    end\n|{|}|(|)|[|]|<|>|\n|\n}\n|\n  |;|:|::|.|,|=|\"|'|//|/*|*/|#|@|$x|Bé|int x|<?php |<%|%>|<!--|${|export |enum E |typedef ";
