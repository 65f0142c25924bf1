//! The module tree: the first guess, and trees that are loaded.

mod placing;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Writes a Java class with a field for each class that it uses, given as `package.Name`.
fn class(code: &Sandbox, root: &str, class: &str, uses: &[&str]) {
    let (package, name) = class.rsplit_once('.').unwrap();
    let fields: String = uses.iter().enumerate().map(|(n, used)| format!("  shop.{used} f{n};\n")).collect();
    let text = format!("package shop.{package};\npublic class {name} {{\n{fields}}}\n");
    code.write(&format!("{root}/shop/{}/{name}.java", package.replace('.', "/")), text);
}

/// Orders, customers and invoices, each spread over three layers.
fn layered() -> Sandbox {
    let code = Sandbox::new(&[]);
    for subject in ["Order", "Customer", "Invoice"] {
        let [entity, service, page] =
            [format!("model.{subject}"), format!("service.{subject}Service"), format!("web.{subject}Page")];
        class(&code, "src/main/java", &entity, &[]);
        class(&code, "src/main/java", &service, &[&entity]);
        class(&code, "src/main/java", &page, &[&service, &entity]);
    }
    code
}

/// The leaves by their path, each with the names of its components.
fn leaves(code: &Sandbox, flags: &[&str]) -> BTreeMap<String, Vec<String>> {
    fn collect(modules: &Value, above: &str, leaves: &mut BTreeMap<String, Vec<String>>) {
        for (name, module) in modules.as_object().unwrap() {
            let ids = module["components"].as_array().unwrap().iter().map(|id| id.as_str().unwrap());
            if module["children"] == json!({}) {
                let names = ids.map(|id| id.split_once("::").unwrap().1.to_owned());
                leaves.insert(format!("{above}{name}"), names.collect());
            }
            collect(&module["children"], &format!("{above}{name}/"), leaves);
        }
    }
    let mut found = BTreeMap::new();
    collect(&code.json(&[&["group", "--fresh"], flags].concat()), "", &mut found);
    found
}

fn names(leaves: &BTreeMap<String, Vec<String>>) -> Vec<&str> {
    leaves.keys().map(String::as_str).collect()
}

#[test]
fn developers_get_the_layers_and_the_business_gets_its_subjects() {
    let code = layered();
    assert_eq!(names(&leaves(&code, &[])), ["Model", "Service", "Web"]);
    assert_eq!(code.json(&["group"])["Web"]["path"], "src/main/java/shop/web");
    let business = leaves(&code, &["--projection", "business"]);
    assert_eq!(names(&business), ["Customers", "Invoices", "Orders"]);
    assert_eq!(business["Orders"], ["Order", "OrderService", "OrderPage"]);
}

#[test]
fn a_subject_is_one_whatever_its_form_or_its_technology() {
    let code = layered();
    for name in ["OrderingService", "OrderingPage", "JpaOrderRepository", "JpaInvoiceRepository"] {
        class(&code, "src/main/java", &format!("more.{name}"), &[]);
    }
    let business = leaves(&code, &["--projection", "business"]);
    assert_eq!(names(&business), ["Customers", "Invoices", "Orders"]);
    assert_eq!(business["Orders"].len(), 6);
}

#[test]
fn scraps_are_not_named_after_a_chance_word() {
    let code = layered();
    for name in ["Zebra", "Anchor", "Violin"] {
        class(&code, "src/main/java", &format!("odd.{name}"), &[]);
    }
    let business = leaves(&code, &["--projection", "business"]);
    assert_eq!(business["Other Code"], ["Anchor", "Violin", "Zebra"]);
}

#[test]
fn a_flat_folder_is_clustered_and_widely_used_code_stands_apart() {
    let code = Sandbox::new(&[]);
    class(&code, "src", "all.Clock", &[]);
    for subject in ["Order", "Customer", "Invoice", "Parcel"] {
        let entity = format!("all.{subject}");
        class(&code, "src", &entity, &["all.Clock"]);
        for role in ["Service", "Page", "Store"] {
            class(&code, "src", &format!("{entity}{role}"), &[&entity, "all.Clock"]);
        }
    }
    let before = leaves(&code, &[]);
    assert_eq!(names(&before), ["Customer", "Invoice", "Order", "Parcel", "Shared Code"]);
    assert_eq!(before["Shared Code"], ["Clock"]);

    class(&code, "src", "all.ParcelLabel", &["all.Parcel"]);
    let mut after = leaves(&code, &[]);
    after.get_mut("Parcel").unwrap().retain(|name| name != "ParcelLabel");
    assert_eq!(after, before);
}

#[test]
fn mainframe_libraries_are_seen_through_and_named_from_comments() {
    let code = Sandbox::new(&[]);
    for (prefix, subject) in [("XP", "policy"), ("XC", "claim")] {
        let record =
            format!("       01 {0}-RECORD.\n          05 {0}-NUMBER PIC 9(8).\n", subject.to_uppercase());
        code.write(&format!("cpy/{prefix}REC.cpy"), record);
        for (number, verb) in ["Add", "Update", "Print"].iter().enumerate() {
            let lines = [
                format!("* Function: {verb} a {subject}"),
                format!(" IDENTIFICATION DIVISION.\n       PROGRAM-ID. {prefix}00{number}."),
                format!(" DATA DIVISION.\n       WORKING-STORAGE SECTION.\n           COPY {prefix}REC."),
                " PROCEDURE DIVISION.\n           GOBACK.".to_owned(),
            ];
            code.write(
                &format!("cbl/{prefix}00{number}.cbl"),
                lines.map(|line| format!("      {line}\n")).concat(),
            );
        }
    }
    let found = leaves(&code, &[]);
    assert_eq!(names(&found), ["Claims", "Policies"]);
    assert_eq!(found["Policies"], ["XP000", "XP001", "XP002", "XPREC"]);
}

#[test]
fn tests_stay_apart_and_under_their_own_build_unit() {
    let code = layered();
    class(&code, "src/test/java", "model.OrderTest", &["model.Order"]);
    assert_eq!(leaves(&code, &[])["Tests"], ["OrderTest"]);

    let code = Sandbox::new(&[("orders/pom.xml", ""), ("billing/pom.xml", "")]);
    class(&code, "orders/src/main/java", "orders.Order", &[]);
    class(&code, "orders/src/test/java", "orders.OrderTest", &["orders.Order"]);
    class(&code, "billing/src/main/java", "billing.Invoice", &["orders.Order"]);
    assert_eq!(names(&leaves(&code, &[])), ["Billing", "Orders/Orders Core", "Orders/Orders Tests"]);
}

#[test]
fn a_transpilers_runtime_and_boilerplate_stand_apart() {
    let code = layered();
    class(&code, "src/main/java", "rt.io.Buffer", &[]);
    class(&code, "src/main/java", "web.OrderStub", &[]);
    let provenance =
        json!({"runtime_library_packages": ["shop.rt"], "known_boilerplate_patterns": ["*Stub", "[oops"]});
    code.write("../p.json", json!({"name": "p", "code_provenance": provenance}).to_string());
    let found = leaves(&code, &["--projection", "../p.json"]);
    assert_eq!([&found["Runtime Library"][..], &found["Boilerplate"]], [["Buffer"], ["OrderStub"]]);
}

#[test]
fn every_component_is_in_one_leaf_whatever_the_limits() {
    let code = Sandbox::copy_of("examples/claims");
    code.write(
        "tools/steps.py",
        (0..9).map(|n| format!("def step{n}():\n    return {n}\n")).collect::<String>(),
    );
    let analysis = code.json(&["analyze", "--json"]);
    let components = analysis["components"].as_array().unwrap();
    let mut all: Vec<_> = components.iter().map(|component| component["name"].as_str().unwrap()).collect();
    all.sort_unstable();
    for (tokens, depth) in [("1", 1), ("1", 3), ("900", 2), ("100000", 1)] {
        let found = leaves(&code, &["--max-token-per-module", tokens, "--max-depth", &depth.to_string()]);
        let mut placed: Vec<_> = found.values().flatten().collect();
        placed.sort();
        assert_eq!(placed, all);
        assert!(found.keys().all(|path| path.split('/').count() <= depth), "{found:?}");
        let distinct: BTreeSet<_> = found.keys().map(|path| path.rsplit('/').next()).collect();
        assert_eq!(distinct.len(), found.len());
        assert!(tokens != "1" || found.len() == all.len(), "only single components may be over budget");
    }
}

#[test]
fn granularity_gives_coarser_and_finer_modules() {
    let code = Sandbox::copy_of("examples/claims");
    let count = |step| leaves(&code, &["--projection", "business", "--granularity", step]).len();
    let counts = ["-3", "0", "3"].map(count);
    assert!(counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
}

#[test]
fn the_guess_is_the_same_on_any_number_of_threads() {
    let code = Sandbox::copy_of("examples/claims");
    let guess = |threads| {
        let mut command = code.command(&["group", "--fresh", "--max-token-per-module", "1500"]);
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    assert!(!guess("1").is_empty());
    assert_eq!(guess("1"), guess("5"));
}

#[test]
fn a_loaded_tree_prints_as_it_was_and_shows_what_is_missing() {
    let code = layered();
    let order = "src.main.java.shop.model.Order.Order";
    let tree = json!({"I/O \"x\"": {"owner": "sales", "components": ["gone.Gone"], "children": {"A": {"components": [order]}}}});
    code.write(
        "../tree.json",
        json!({"projection_name": "p", "saved_at": "then", "module_tree": tree}).to_string(),
    );
    let print = |format| code.stdout(&["group", "--load-grouping", "../tree.json", "--format", format]);
    assert_eq!(print("json"), format!("{tree:#}\n"));
    let outline = print("tree");
    assert!(
        ["1 missing", "└─ A", "Unassigned: 8 components"].iter().all(|text| outline.contains(text)),
        "{outline}"
    );
    assert!(
        print("mermaid")
            .ends_with("m0[\"I/O #34;x#34;<br>1 component\"]\n    m0 --> m1[\"A<br>1 component\"]\n")
    );
}

#[test]
fn ids_can_be_dotted() {
    let tree = layered().json(&["group", "--id-style", "dotted"]);
    assert_eq!(tree["Model"]["components"][0], "src.main.java.shop.model.Customer.Customer");
}

#[test]
fn a_word_for_a_role_is_found_from_the_names_and_names_no_module() {
    let code = Sandbox::new(&[]);
    for subject in ["Order", "Customer", "Invoice", "Parcel"] {
        let entity = format!("all.{subject}");
        class(&code, "src", &entity, &[]);
        for role in ["Readable", "Persistable"] {
            class(&code, "src", &format!("all.{role}{subject}"), &[&entity]);
        }
    }
    assert_eq!(
        names(&leaves(&code, &["--projection", "business"])),
        ["Customers", "Invoices", "Orders", "Parcels"]
    );
}

fn program(name: &str, data: &str, procedure: &str) -> String {
    let lines = format!(
        "IDENTIFICATION DIVISION.\nPROGRAM-ID. {name}.\nDATA DIVISION.\nWORKING-STORAGE SECTION.\n{data}\n\
         PROCEDURE DIVISION.\n{procedure}\n    GOBACK."
    );
    lines.lines().map(|line| format!("       {line}\n")).collect()
}

#[test]
fn folders_that_stand_alone_are_kept_for_the_business_with_the_data_that_they_own() {
    let code = Sandbox::new(&[]);
    code.write("copybooks/DATES.cpy", "       01 RUN-DATE PIC 9(8).\n");
    for (folder, prefix) in [("sales", "AA"), ("stock", "BB"), ("wages", "CC")] {
        code.write(&format!("copybooks/R{prefix}.cpy"), format!("       01 {prefix}-KEY PIC 9(8).\n"));
        for number in 0..3 {
            let (data, call) =
                (format!("    COPY R{prefix}.\n    COPY DATES."), format!("    CALL '{prefix}0'."));
            let text = program(&format!("{prefix}{number}"), &data, if number > 0 { &call } else { "" });
            code.write(&format!("{folder}/{prefix}{number}.cbl"), text);
        }
    }
    let found = leaves(&code, &["--projection", "cobol"]);
    assert_eq!(names(&found), ["Sales", "Shared Code", "Stock", "Wages"]);
    assert_eq!(found["Stock"], ["RBB", "BB0", "BB1", "BB2"]);
    assert_eq!(found["Shared Code"], ["DATES"]);
}

#[test]
fn versions_of_a_program_stay_together_and_are_called_that() {
    let code = layered();
    let data: String = (0..40).map(|number| format!("01 RATE-{number} PIC 9.\n")).collect();
    for year in ["19", "20", "21"] {
        code.write(&format!("y{year}/PRICE{year}.cbl"), program(&format!("PRICE{year}"), &data, ""));
    }
    assert!(
        leaves(&code, &[]).values().any(|names| names
            .iter()
            .filter(|name| name.starts_with("PRICE"))
            .count()
            == 3)
    );
    assert!(code.stdout(&["group", "--format", "tree"]).contains("3 versions of PRICE19"));
}

#[test]
fn a_clearly_different_map_is_offered() {
    let outline = layered().stdout(&["group", "--format", "tree"]);
    assert!(outline.contains("3 modules by subject: Customers, Invoices, Orders"), "{outline}");
}

#[test]
fn a_comment_in_another_language_names_no_module() {
    let code = Sandbox::new(&[]);
    for (prefix, comment) in
        [("RA", "barn beregner ytelse folketrygden"), ("RB", "gang oppdaterer grunnlaget pensjonen")]
    {
        for number in 0..4 {
            let data = format!("01 {}-{number} PIC 9.", &comment[..4]);
            let call = if number > 0 { format!("    CALL '{prefix}0'.") } else { String::new() };
            let text = format!(
                "      * Function: {comment}\n{}",
                program(&format!("{prefix}{number}"), &data, &call)
            );
            code.write(&format!("{prefix}{number}.cbl"), text);
        }
    }
    assert_eq!(names(&leaves(&code, &["--projection", "cobol"])), ["RA", "RB"]);
}

#[test]
fn a_folder_keeps_its_name_where_the_expansion_is_a_guess() {
    let code = Sandbox::new(&[]);
    for folder in ["postgres", "contrib", "shipping"] {
        ["One", "Two"].iter().for_each(|name| class(&code, "src", &format!("{folder}.{name}"), &[]));
    }
    assert_eq!(names(&leaves(&code, &[])), ["Contrib", "Postgres", "Shipping"]);
}

#[test]
fn build_units_that_carry_a_subject_are_the_modules_and_many_are_joined_by_their_first_word() {
    let code = Sandbox::new(&[]);
    let subjects = "Order Customer Invoice Parcel Review Coupon Vendor Basket Refund Catalog Tax";
    let payments = ["Card", "Cash", "Cheque", "Wire", "Voucher"].map(|means| format!("Payment{means}"));
    for subject in subjects.split(' ').map(str::to_owned).chain(payments) {
        let (root, package) = (format!("Shop.Module.{subject}"), subject.to_lowercase());
        code.write(&format!("{root}/pom.xml"), "");
        let root = format!("{root}/src/main/java");
        class(&code, &root, &format!("{package}.{subject}"), &["order.Order"]);
        class(&code, &root, &format!("{package}.Starter"), &[&format!("{package}.{subject}")]);
    }
    let found = leaves(&code, &["--projection", "business"]);
    assert_eq!((found.len(), found["Payment"].len()), (12, 10), "{found:?}");
    assert_eq!(found["Invoice"], ["Invoice", "Starter"]);
}

#[test]
fn a_banner_on_every_program_names_no_module_and_is_no_purpose() {
    let code = Sandbox::new(&[]);
    for prefix in ["RA", "RB"] {
        for number in 0..6 {
            let call = if number > 0 { format!("    CALL '{prefix}0'.") } else { String::new() };
            let text = program(&format!("{prefix}{number}"), "01 RECEIPT-COUNT PIC 9.", &call);
            code.write(
                &format!("{prefix}{number}.cbl"),
                format!("      * Function: standard receipt software\n{text}"),
            );
        }
    }
    let sheet = code.stdout(&["group", "--projection", "cobol", "--format", "csv"]).to_lowercase();
    assert!(sheet.contains("ra0") && !sheet.contains("receipt"), "{sheet}");
}
