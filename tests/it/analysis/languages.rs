//! In each language, a name reaches what its imports and scopes say, and not its namesakes.

use super::Report;

const NOTHING: [&str; 0] = [];

#[test]
fn java_follows_packages_and_imports() {
    let report = Report::of(&[
        (
            "a/Order.java",
            "package a; public class Order { public static int max() { return 1; } class Line {} }",
        ),
        ("a/Same.java", "package a; class Same { Order order; }"),
        ("b/Order.java", "package b; public class Order {}"),
        ("b/Named.java", "package b; import a.Order; class Named extends Order {}"),
        ("c/Wild.java", "package c; import b.*; class Wild { Order order; a.Order.Line line; }"),
        ("c/Static.java", "package c; import static a.Order.*; class Static { int most = max(); }"),
        (
            "a/Outside.java",
            "package a; import org.other.Order; class Outside<Same> { Order order; Same same; }",
        ),
        ("c/Stranger.java", "package c; class Stranger { Order order; /* a.Same */ String s = \"a.Same\"; }"),
    ]);
    assert_eq!(report.uses("::Same"), ["a/Order.java::Order"]);
    assert_eq!(report.uses("::Named"), ["a/Order.java::Order"]);
    assert_eq!(report.uses("::Wild"), ["a/Order.java::Order", "b/Order.java::Order"]);
    assert_eq!(report.uses("::Static"), ["a/Order.java::Order"]);
    assert_eq!(report.uses("::Outside"), NOTHING);
    assert_eq!(report.uses("::Stranger"), NOTHING);
}

#[test]
fn python_follows_re_exports_and_respects_locals() {
    let report = Report::of(&[
        ("src/shop/__init__.py", "from .orders import *\nfrom .total import total"),
        ("src/shop/orders.py", "class Order: pass"),
        ("src/shop/total.py", "def total(): pass"),
        ("src/shop/quotes.py", "class Order: pass"),
        (
            "app.py",
            "import shop.quotes\nfrom shop import Order as O, total\n\
             def buy(): return O(), total()\ndef quote(): return shop.quotes.Order()\n\
             def hidden(total):\n    O = 1\n    return f(O, total, buy=1).quote()\n\
             def late():\n    from shop.quotes import Order as O\n    return O",
        ),
    ]);
    assert_eq!(report.uses("::buy"), ["src/shop/orders.py::Order", "src/shop/total.py::total"]);
    assert_eq!(report.uses("::quote"), ["src/shop/quotes.py::Order"]);
    assert_eq!(report.uses("::hidden"), NOTHING);
    assert_eq!(report.uses("::late"), ["src/shop/quotes.py::Order"]);
}

#[test]
fn a_module_level_instance_stands_for_its_class() {
    let report = Report::of(&[
        ("conf.py", "class Settings: pass\nclass Other: pass\nsettings = Settings()"),
        ("app.py", "from conf import settings\ndef run(): return settings.debug"),
    ]);
    assert_eq!(report.uses("::run"), ["conf.py::Settings"]);
}

#[test]
fn rust_follows_modules_crates_and_pub_use() {
    let report = Report::of(&[
        ("core/Cargo.toml", "[package]\nname = \"shop-core\""),
        ("core/src/lib.rs", "mod order; mod quote; pub use order::{Order, total as sum};"),
        ("core/src/order.rs", "pub struct Order;\nimpl Order { fn new() {} }\npub fn total() {}"),
        (
            "core/src/quote.rs",
            "pub struct Order;\nimpl Clone for super::order::Order {}\nfn own() { crate::sum() }",
        ),
        (
            "cli/src/main.rs",
            "use shop_core::*;\nfn main() { let sum = sum(); Order::new(); }\nfn hidden(sum: u8) { sum; }",
        ),
    ]);
    assert_eq!(report.uses("::main"), ["core/src/order.rs::Order", "core/src/order.rs::total"]);
    assert_eq!(report.uses("::own"), ["core/src/order.rs::total"]);
    assert_eq!(report.uses("::hidden"), NOTHING);
    assert_eq!(report.component("order.rs::Order")["end_line"], 2);
}

#[test]
fn c_pairs_headers_and_keeps_static_functions_to_their_file() {
    let report = Report::of(&[
        (
            "include/order.h",
            "typedef struct order *order_ptr;\nstruct other { int a; };\nstruct order { int n; };",
        ),
        ("include/total.h", "#ifndef T\n#define T\nLIB_API int total(void);\n#endif"),
        (
            "total.c",
            "#include \"total.h\"\nint total(void) { return 1; }\nstatic int help(void) { return 2; }",
        ),
        (
            "main.c",
            "#include <order.h>\n#include \"total.h\"\nint main(void) { order_ptr o; return total() + help(); }",
        ),
    ]);
    assert_eq!(report.uses("total.c::total"), ["include/total.h::total"]);
    assert_eq!(report.uses("::main"), ["include/order.h::order", "include/total.h::total", "total.c::total"]);
}

#[test]
fn cpp_joins_methods_to_their_class_through_namespaces() {
    let report = Report::of(&[
        ("order.h", "namespace shop { class SHOP_EXPORT Order { public: int total(); void add(); }; }"),
        (
            "order.cpp",
            "#include \"order.h\"\nusing namespace shop;\nint Order::total() { return 1; }\nvoid Order::add() {}",
        ),
        ("quote.hpp", "namespace quotes { struct Order {}; }"),
        ("main.cpp", "#include \"order.h\"\n#include \"quote.hpp\"\nint main() { quotes::Order order; }"),
    ]);
    assert_eq!(report.ids(), ["main.cpp::main", "order.cpp::Order", "order.h::Order", "quote.hpp::Order"]);
    assert_eq!(report.uses("order.cpp::Order"), ["order.h::Order"]);
    assert_eq!(report.uses("::main"), ["quote.hpp::Order"]);
}

#[test]
fn csharp_holds_partial_classes_together_and_finds_extensions() {
    let report = Report::of(&[
        ("Order.cs", "namespace Shop; public partial class Order {}"),
        ("Order.Totals.cs", "namespace Shop { partial class Order {} }"),
        (
            "Other.cs",
            "namespace Other { class Order {} static class Text { public static void Shout(this string s) {} } }",
        ),
        ("Sugar.cs", "namespace Shop { static class Sugar { public static void Ship(this Order o) {} } }"),
        ("Usings.cs", "global using Shop;"),
        ("App.cs", "namespace App { class Run { void Go(Order order) { order.Ship(); order.Shout(); } } }"),
    ]);
    assert_eq!(report.uses("Order.cs::Order"), ["Order.Totals.cs::Order"]);
    assert_eq!(report.uses("::Run"), ["Order.cs::Order", "Sugar.cs::Sugar"]);
}

#[test]
fn javascript_and_typescript_follow_index_files_aliases_and_require() {
    let report = Report::of(&[
        ("tsconfig.json", "{ // paths\n\"compilerOptions\": {\"paths\": {\"@shop/*\": [\"./lib/*\"]},}}"),
        ("lib/orders/index.ts", "export * from './order.js'; export { default as Cart } from './cart';"),
        ("lib/orders/order.ts", "export interface Order { total: number }\nexport const price = () => 1;"),
        ("lib/orders/cart.jsx", "export default function Basket() { return <div/>; }"),
        ("old.js", "function tax() {}\nfunction price() {}\nmodule.exports = { vat: tax };"),
        (
            "page.tsx",
            "import { Cart, Order, price } from '@shop/orders';\nexport const Page = (o: Order, { price }) => <Cart p={price}/>;",
        ),
        (
            "run.js",
            "const { vat } = require('./old');\nimport * as all from './lib/orders';\nfunction run() { vat(all.price()); }",
        ),
    ]);
    assert_eq!(report.uses("::Page"), ["lib/orders/cart.jsx::Basket", "lib/orders/order.ts::Order"]);
    assert_eq!(report.uses("::run"), ["lib/orders/order.ts::price", "old.js::tax"]);
}

#[test]
fn go_shares_a_package_across_its_folder() {
    let report = Report::of(&[
        ("go.mod", "module example.org/shop\n"),
        ("order/order.go", "package order\ntype Order struct{ Total int }\nfunc Total() {}\n"),
        ("order/ship.go", "package order\nfunc (o *Order) Ship() { _ = Order{Total: 1} }\n"),
        ("errors/errors.go", "package errors\nfunc New() {}\n"),
        (
            "main.go",
            "package main\nimport (\n\"errors\"\no \"example.org/shop/order\"\n)\nfunc main() { o.Total(); errors.New() }\n",
        ),
    ]);
    assert_eq!(report.uses("ship.go::Order"), ["order/order.go::Order"]);
    assert_eq!(report.uses("::main"), ["order/order.go::Total"]);
}

#[test]
fn kotlin_and_scala_use_java_and_each_other() {
    let report = Report::of(&[
        ("Order.java", "package shop; public class Order {}"),
        ("Other.java", "package other; public class Order {}"),
        (
            "Cart.kt",
            "package cart\nimport shop.Order as Item\nclass Cart(val item: Item)\nfun Cart.empty() {}\nfun clear(c: Any) { c.empty() }\n",
        ),
        (
            "Till.scala",
            "package till\nimport cart._\nimport other.{Order => Sale}\nclass Till(c: Cart)\nobject Till { def s: Sale = ??? }\n",
        ),
    ]);
    assert_eq!(report.uses("::Cart"), ["Order.java::Order"]);
    assert_eq!(report.uses("::clear"), ["Cart.kt::empty"]);
    assert_eq!(report.uses("::Till"), ["Cart.kt::Cart", "Other.java::Order"]);
}

#[test]
fn php_follows_namespaces_and_includes() {
    let report = Report::of(&[
        ("Order.php", "<?php namespace Shop; class Order {} function total() {}"),
        ("Other.php", "<?php namespace Other; class Order {}"),
        ("config.php", "<?php $debug = true;"),
        (
            "Cart.php",
            "<?php namespace App; use Shop\\{Order as Item}; require __DIR__ . '/config.php';\nclass Cart { function f(Item $i) { \\Shop\\total(); new Order(); } }",
        ),
    ]);
    assert_eq!(report.uses("::Cart"), ["Order.php::Order", "Order.php::total", "config.php::config"]);
}

#[test]
fn ruby_follows_nesting() {
    let report = Report::of(&[
        ("order.rb", "module Shop\n  class Order\n  end\nend\n"),
        ("other.rb", "module Other\n  class Order\n  end\nend\ndef run\nend\n"),
        (
            "cart.rb",
            "module Shop\n  class Cart\n    def add\n      run\n      Order.new\n    end\n  end\nend\n",
        ),
        ("till.rb", "class Till < Other::Order\nend\n"),
    ]);
    assert_eq!(report.uses("::Cart"), ["order.rb::Order"]);
    assert_eq!(report.uses("::Till"), ["other.rb::Order"]);
}

#[test]
fn tests_are_told_by_their_place_and_their_marks() {
    let report = Report::of(&[
        ("src/main/java/LabTest.java", "class LabTest {}"),
        ("src/test/java/Fixture.java", "class Fixture {}"),
        ("Checks.java", "class Checks { @Test void adds() {} }"),
        ("lib.rs", "fn add() {}\n#[cfg(test)]\nmod tests { #[test] fn adds() {} }"),
        ("testimony.py", "def swear(): pass"),
    ]);
    let is_test = |name: &&str| report.component(&format!("::{name}"))["is_test"] == true;
    assert_eq!(
        report.names().into_iter().filter(is_test).collect::<Vec<_>>(),
        ["Checks", "tests", "Fixture"]
    );
}
