//! Every edge keeps its kind and its line.

use super::Report;

#[test]
fn each_place_that_names_a_class_is_an_edge() {
    let report = Report::of(&[
        ("Shop.java", "class Shop extends Tax {\n  int a() { return Tax.rate(); }\n\n  Tax tax;\n}\n"),
        ("Tax.java", "class Tax {\n  static int rate() { return 1; }\n}\n"),
    ]);
    assert_eq!(
        report.edges(),
        ["Shop.java:1 extends Tax", "Shop.java:2 calls Tax.rate", "Shop.java:4 uses Tax"]
    );
    assert_eq!(report.uses("::Shop"), ["Tax.java::Tax"]);
}

#[test]
fn an_edge_that_a_descriptor_makes_has_the_descriptors_line() {
    let beans =
        "\n<beans>\n<bean id='tax' class='Tax'/>\n<bean class='Shop'><ref bean='tax'/></bean>\n</beans>";
    let report =
        Report::of(&[("Shop.java", "class Shop {}"), ("Tax.java", "class Tax {}"), ("beans.xml", beans)]);
    assert_eq!(report.edges(), ["beans.xml:4 uses Tax"]);
}

#[test]
fn a_call_a_shared_file_and_a_definition_are_different_kinds() {
    let program = |name: &str, statements: &str| {
        format!("IDENTIFICATION DIVISION.\nPROGRAM-ID. {name}.\nPROCEDURE DIVISION.\n{statements}.\n")
    };
    let report = Report::of(&[
        ("PAY.cbl", &program("PAY", "EXEC CICS WRITE FILE('LOAN') END-EXEC")),
        ("SHOW.cbl", &program("SHOW", "EXEC CICS READ FILE('LOAN') END-EXEC\nCALL 'PAY'")),
        ("app.csd", " DEFINE TRANSACTION(T1)\n PROGRAM(SHOW)\n"),
    ]);
    assert_eq!(
        report.edges(),
        ["SHOW.cbl:4 shares_data PAY", "SHOW.cbl:5 calls PAY", "app.csd:2 installs SHOW"]
    );
}
