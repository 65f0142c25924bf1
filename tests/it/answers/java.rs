//! The questions on Java and C#, at the level of methods, fields and columns.

use super::rows;
use crate::sandbox::Sandbox;

const ORDER: &str = "package shop;
public class Order {
    private int total;
    public int getTotal() { return total; }
}";

const CONTROLLER: &str = r#"package shop;
import org.springframework.web.bind.annotation.*;
@RestController
public class OrderApi {
    private Billing billing;
    @PostMapping("/orders")
    public void place(Order order) { billing.charge(order); }
}"#;

const BILLING: &str = r#"package shop;
public class CardBilling implements Billing {
    public void charge(Order order) {
        if (order == null) throw new Error("There is no order at all");
        if (order.getTotal() > 500) {
            throw new Error("Over the card's limit");
        }
        Receipt receipt = new Receipt();
        int sum = order.getTotal();
        receipt.setAmount(sum);
        run("UPDATE orders SET paid = 1 WHERE total > 0");
    }
    private void refund() {}
}"#;

fn shop() -> Sandbox {
    Sandbox::new(&[
        ("shop/Order.java", ORDER),
        ("shop/OrderApi.java", CONTROLLER),
        ("shop/Billing.java", "package shop;\npublic interface Billing { void charge(Order order); }"),
        ("shop/CardBilling.java", BILLING),
        ("shop/Receipt.java", "package shop;\npublic class Receipt { int amount; }"),
    ])
}

#[test]
fn a_trace_goes_from_a_route_through_an_interface_to_a_table() {
    let steps = rows(&shop().json(&["trace", "POST /orders", "--json"])["steps"], &["kind", "name"]);
    assert_eq!(
        steps,
        ["route POST /orders", "method OrderApi.place", "method CardBilling.charge", "store ORDERS"]
    );
}

#[test]
fn accessors_stand_for_their_fields_and_an_update_sets_only_the_columns_that_it_names() {
    let shop = shop();
    let uses = |name| rows(&shop.json(&["uses", name, "--json"]), &["role", "line"]);
    assert_eq!(uses("Order.total"), ["declare 3", "test 5", "read 9", "read 4"]);
    assert_eq!(uses("ORDERS.TOTAL"), ["test 11"]);
    assert_eq!(uses("paid"), ["set 11"]);
    assert_eq!(
        rows(&shop.json(&["impact", "Order.total", "--json"])["fields"], &["via"]),
        ["", "total → amount"]
    );
}

#[test]
fn a_refusal_is_a_rule_and_an_uncalled_private_method_is_dead() {
    let shop = shop();
    let rules = rows(&shop.json(&["business-rules", "--json"]), &["code"]);
    assert_eq!(rules, ["when Order.total > 500, then fail; say 'Over the card's limit'"]);
    assert_eq!(rows(&shop.json(&["assess", "--json"])["dead"], &["name"]), ["CardBilling.refund"]);
}

#[test]
fn properties_in_c_sharp_are_fields() {
    let service = "class Stock { void Take(Item item, int count) {\n if (item.OnHand < count) throw new Exception(\"Not enough in stock\");\n item.OnHand -= count; } }";
    let shop =
        Sandbox::new(&[("Item.cs", "class Item { public int OnHand { get; set; } }"), ("Stock.cs", service)]);
    assert_eq!(
        rows(&shop.json(&["uses", "OnHand", "--json"]), &["role", "line"]),
        ["declare 1", "set 3", "test 2", "read 3"]
    );
    assert_eq!(rows(&shop.json(&["business-rules", "--json"]), &["lines"]), ["[[2,2]]", "[[3,3]]"]);
}

#[test]
fn other_languages_say_what_is_not_followed() {
    let shop = Sandbox::new(&[(
        "shop.py",
        "class Order:\n    total = 0\n\ndef charge(order):\n    return order.total\n",
    )]);
    let ran = shop.run(&["uses", "total"]);
    assert!(ran.stdout.contains("shop.py:5") && ran.stderr.contains("not followed in python"), "{ran:?}");
}

const STOCK: &str = r#"namespace Shop;
public class Stock {
    private readonly IRepository<Product> _products;
    public async Task Take(long id, List<Line> lines, dynamic other) {
        var product = await _products.Query().Where(x => x.Left > 0).FirstAsync();
        product.Left = 0;
        foreach (var line in lines) { line.Product.Left -= 1; }
        _products.Add(new Product { Left = 5 });
        other.Left = 2;
    }
}"#;

#[test]
fn an_elements_class_is_followed_through_queries_loops_and_lambdas() {
    let repository = "namespace Shop;\npublic interface IRepository<T> { IQueryable<T> Query(); void Add(T it); }\n\
        public class Repository<T> : IRepository<T> { DbContext db;\n\
        public IQueryable<T> Query() { return db.Set<T>(); }\npublic void Add(T it) { db.Set<T>().Add(it); } }";
    let shop = Sandbox::new(&[
        ("Stock.cs", STOCK),
        ("Repository.cs", repository),
        ("Product.cs", "namespace Shop;\npublic class Product { public int Left { get; set; } }"),
        ("Line.cs", "namespace Shop;\npublic class Line { public Product Product { get; set; } }"),
    ]);
    let uses = rows(&shop.json(&["uses", "Product.Left", "--json"]), &["role", "line"]);
    assert_eq!(uses, ["declare 2", "set 6", "set 7", "set 8", "read 5", "read 7"]);
    assert!(shop.run(&["uses", "Product.Left"]).stderr.contains("not known, at Stock.cs:9."));
    let steps = rows(&shop.json(&["trace", "Stock.Take", "--json"])["steps"], &["name", "detail"]);
    assert_eq!(steps, ["Stock.Take", "PRODUCT read", "PRODUCT write"]);
}

#[test]
fn a_trace_takes_the_routes_own_overload_and_the_class_that_is_imported() {
    let api = r#"package shop;
import shop.current.Till;
@RestController
public class Api {
    private shop.before.Till old;
    private Till till;
    @PostMapping("/old")
    public void pay() { old.take(); }
    @PostMapping("/new")
    public void pay(int sum) { till.take(); }
}"#;
    let till = |package, table| {
        format!(
            "package shop.{package};\npublic class Till {{ public void take() {{ run(\"DELETE FROM {table} WHERE a = 1\"); }} }}"
        )
    };
    let shop = Sandbox::new(&[
        ("shop/Api.java", api),
        ("shop/before/Till.java", &till("before", "drawers")),
        ("shop/current/Till.java", &till("current", "tills")),
    ]);
    let steps = |route| rows(&shop.json(&["trace", route, "--json"])["steps"], &["name"]);
    assert_eq!(steps("/new"), ["POST /new", "Api.pay", "Till.take", "TILLS"]);
    assert_eq!(steps("/old"), ["POST /old", "Api.pay", "Till.take", "DRAWERS"]);
}

#[test]
fn a_rule_names_a_fields_class_in_the_glossarys_words_and_only_where_it_must() {
    let claims = crate::sandbox::project("sessions/claims");
    let rules = Sandbox::new(&[]).json(&["business-rules", claims.to_str().unwrap(), "--json"]);
    let conditions = rows(&rules, &["when"]);
    for expected in ["Claim status <> Approved [APR]", "Payment amount > Case reserve of Claim"] {
        assert!(conditions.iter().any(|it| it == expected), "{conditions:?}");
    }
}
