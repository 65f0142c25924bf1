//! Placing code from examples, names, notes and patterns.

use super::*;

const PLACE: [&str; 3] = ["--load-grouping", "../tree.json", "--place-new"];

pub fn id(class: &str) -> String {
    let (package, name) = class.split_once('.').unwrap();
    format!("src/main/java/shop/{package}/{name}.java::{name}")
}

/// The components of each module, with their names sorted.
fn placed(code: &Sandbox, tree: &Value, flags: &[&str]) -> Vec<String> {
    code.write("../tree.json", tree.to_string());
    let tree = code.json(&[&["group"], flags].concat());
    let line = |(name, module): (&String, &Value)| {
        let ids = module["components"].as_array().into_iter().flatten();
        let names: BTreeSet<_> = ids.filter_map(|id| id.as_str()?.rsplit("::").next()).collect();
        format!("{name}: {}", Vec::from_iter(names).join(" "))
    };
    tree.as_object().unwrap().iter().map(line).collect()
}

const BY_SUBJECT: [&str; 3] = [
    "Customer CustomerPage CustomerService",
    "Invoice InvoicePage InvoiceService",
    "Order OrderPage OrderService",
];

#[test]
fn one_example_from_any_layer_draws_its_subject_with_a_confidence_and_a_reason() {
    let code = layered();
    let example = |class| json!({"components": [id(class)]});
    let tree = json!({"A": example("web.CustomerPage"), "B": example("model.Invoice"), "C": example("service.OrderService")});
    let expected: Vec<_> =
        ["A", "B", "C"].iter().zip(BY_SUBJECT).map(|(name, code)| format!("{name}: {code}")).collect();
    assert_eq!(placed(&code, &tree, &PLACE), expected);
    let origins = &code.json(&[&["group"], &PLACE[..]].concat())["B"]["placed"];
    assert!(origins.get(id("model.Invoice")).is_none());
    let service = &origins[id("service.InvoiceService")];
    assert!(service["confidence"].as_f64().unwrap() > 0.8, "{service}");
    assert_eq!(service["reason"], "it uses Invoice");
}

#[test]
fn names_and_notes_are_enough() {
    let tree = json!({"Customers": {}, "Billing": {"note": "Sends invoices."}, "Ordering": {}});
    let names = ["Customers", "Billing", "Ordering"];
    let expected: Vec<_> =
        names.iter().zip(BY_SUBJECT).map(|(name, code)| format!("{name}: {code}")).collect();
    assert_eq!(placed(&layered(), &tree, &PLACE), expected);
}

#[test]
fn code_that_is_like_nothing_is_placed_with_no_confidence() {
    let code = layered();
    code.write("zz.py", "def qq():\n    pass\n");
    code.write("../tree.json", json!({"Orders": {}}).to_string());
    let origin = &code.json(&[&["group"], &PLACE[..]].concat())["Orders"]["placed"]["zz.py::qq"];
    assert_eq!(*origin, json!({"confidence": 0.0, "reason": "nothing like it is placed yet"}));
}

#[test]
fn the_first_pattern_wins_and_an_id_beats_them_all() {
    let tree = json!({
        "Screens": {"match": ["SRC/**/web/*.java"]},
        "Orders": {"match": "order*"},
        "Rest": {"match": ["service/"], "components": [id("web.InvoicePage")]},
    });
    let expected = [
        "Screens: CustomerPage OrderPage",
        "Orders: Order OrderService",
        "Rest: CustomerService InvoicePage InvoiceService",
    ];
    assert_eq!(placed(&layered(), &tree, &PLACE[..2]), expected);
}

#[test]
fn new_code_follows_a_pattern_and_is_no_drift() {
    let code = layered();
    code.write(
        "../tree.json",
        json!({"Orders": {"match": ["Order*"]}, "Rest": {"match": ["*"]}}).to_string(),
    );
    code.stdout(&["save", "--load-grouping", "../tree.json"]);
    class(&code, "src/main/java", "model.OrderLine", &[]);
    code.stdout(&["check"]);
    assert!(code.stdout(&["prompt", "--module", "Orders"]).contains("class OrderLine"));
}

#[test]
fn a_bad_pattern_is_named_with_its_file() {
    let code = layered();
    for (patterns, cause) in [
        (json!(["a[b"]), "\"a[b\" is not valid"),
        (json!([7]), "a list of patterns"),
        (json!([" "]), "empty"),
    ] {
        code.write("../tree.json", json!({"A": {"match": patterns}}).to_string());
        let error = code.error(&["group", "--load-grouping", "../tree.json"]);
        assert!(error.contains("tree.json") && error.contains(cause), "{error}");
    }
}

#[test]
fn the_more_exact_name_wins_only_the_code_that_has_its_own_word() {
    let code = layered();
    class(&code, "src/main/java", "model.OrderOptin", &[]);
    class(&code, "src/main/java", "web.OrderOptinPage", &["model.OrderOptin"]);
    let tree = json!({"Order Opt-ins": {}, "Orders": {}, "Customers and Invoices": {}});
    let found = placed(&code, &tree, &PLACE);
    assert_eq!(
        found[..2],
        ["Order Opt-ins: OrderOptin OrderOptinPage", "Orders: Order OrderPage OrderService"]
    );
}

#[test]
fn code_that_several_modules_use_goes_to_a_module_for_shared_code() {
    let code = Sandbox::new(&[]);
    class(&code, "src", "all.Clock", &[]);
    for subject in ["Order", "Customer", "Invoice", "Parcel"] {
        class(&code, "src", &format!("all.{subject}"), &["all.Clock"]);
        class(&code, "src", &format!("all.{subject}Page"), &[&format!("all.{subject}")]);
    }
    let tree = json!({"Platform": {}, "Orders": {}, "Customers": {}, "Invoices": {}, "Parcels": {}});
    assert_eq!(placed(&code, &tree, &PLACE)[..2], ["Platform: Clock", "Orders: Order OrderPage"]);
}
