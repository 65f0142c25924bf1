//! CodeWiki's files, in and out.

use super::*;

const UNTIDY: &str = r#"{
  "Z/Sales": {"components": ["sales.Order.Order"], "path": "sales", "children": {
    "Utils": {"components": ["sales.Quote.Quote", "sales.Order.Order", "only.Theirs"], "children": {}}}},
  "Overview": {"colour": "red", "components": ["people/Customer.java::Customer", "gone/A.java::A"], "children": {
    "utils": {"components": ["people/Customer.java::Customer"]}, "顧客": {"components": [], "children": null}}}
}"#;

#[test]
fn an_untidy_tree_is_saved_as_the_same_value_in_the_same_order() {
    let shop = shop();
    shop.write("../tree.json", UNTIDY);
    shop.stdout(&["save", "--load-grouping", "../tree.json"]);
    assert_eq!(read_json(&shop, TREE).to_string(), read_json(&shop, "../tree.json").to_string());
}

#[test]
fn an_export_has_dotted_ids_a_page_for_every_module_and_no_nulls() {
    let shop = shop();
    shop.write("../tree.json", UNTIDY);
    for projection in [&[][..], &["--projection", "ejb-migration"]] {
        let export = ["export", "--to", "codewiki", "--output", "../out", "--load-grouping", "../tree.json"];
        shop.stdout(&[&export, projection].concat());
        let tree = read_json(&shop, "../out/module_tree.json");
        assert_eq!(tree["Z/Sales"]["children"]["Utils"]["components"].as_array().unwrap().len(), 3);
        let customer = ["people.Customer.Customer"];
        let children = json!({
            "Overview utils": {"components": customer, "children": {}},
            "顧客 2": {"components": [], "children": {}},
        });
        assert_eq!(tree["Overview 2"], json!({"components": customer, "children": children}));
        assert_eq!(read_json(&shop, "../out/projection.json")["saved_grouping"], tree);
        assert!(!shop.read("../out/projection.json").contains(": null"));
        assert_eq!(
            read_json(&shop, "../out/glossary.json")["entries"]["ordAmt"]["component_ids"][0],
            "sales.Order.Order"
        );
    }
}
