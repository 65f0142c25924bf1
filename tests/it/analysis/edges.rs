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

#[test]
fn a_project_file_may_hold_the_using() {
    let project = "<Project>\n<!-- <Using Include=\"Old\"/> -->\n<Using Include=\"Fares\"/>\n<Using Alias='Vat' Include='Fares.Tax'/></Project>";
    let report = Report::of(&[
        ("bus/Bus.csproj", project),
        ("bus/Desk.cs", "namespace Api;\nclass Desk { Fare fare; Vat vat; Gone gone; }"),
        ("lib/Fare.cs", "namespace Fares { class Fare {} class Tax {} }\nnamespace Old { class Gone {} }"),
        ("tram/Stop.cs", "class Stop { Fare fare; }"),
    ]);
    assert_eq!(report.edges(), ["bus/Desk.cs:2 uses Fare", "bus/Desk.cs:2 uses Tax"]);
}

#[test]
fn a_module_that_is_loaded_later_is_used() {
    let app = "export function App() {\n lazy(() => import('./Map'));\n route(() => import('./all').then(m => m.Fares));
 import('./all').then(({ Stops }) => show(Stops));\n run(async () => (await import('./all')).Lines);\n}";
    let report = Report::of(&[
        ("App.tsx", app),
        ("Map.tsx", "export default function Map() {}"),
        (
            "all.ts",
            "export class Fares {}\nexport class Stops {}\nexport class Lines {}\nexport class Idle {}",
        ),
    ]);
    let expected =
        ["App.tsx:2 uses Map", "App.tsx:3 uses Fares", "App.tsx:4 uses Stops", "App.tsx:5 uses Lines"];
    assert_eq!(report.edges(), expected);
}

#[test]
fn a_quoted_annotation_is_a_use_and_a_literal_is_not() {
    let fare = "from route import *\ndef price(a: 'list[Route]', b: Literal['Idle'], c='Idle') -> Optional['Stop']: pass";
    let report = Report::of(&[
        ("fare.py", fare),
        ("route.py", "class Route: pass\nclass Stop: pass\nclass Idle: pass\n"),
    ]);
    assert_eq!(report.edges(), ["fare.py:2 uses Route", "fare.py:2 uses Stop"]);
}

#[test]
fn paths_come_through_references_and_extended_configurations() {
    let quote =
        "import { a } from '#core/a';\nimport { b } from '@money/b';\nexport function quote() { a(); b(); }";
    let report = Report::of(&[
        ("shared/package.json", r#"{"name":"@bus/config"}"#),
        (
            "shared/base.json",
            r##"{"compilerOptions":{"paths":{"#core/*":["gone/*","${configDir}/core/*"]}}}"##,
        ),
        (
            "app/tsconfig.json",
            r#"{"extends":["./tsconfig","@bus/config/base"],"references":[{"path":"c/web.json"}]}"#,
        ),
        ("app/c/web.json", r#"{"compilerOptions":{"baseUrl":"..","paths":{"@money/*":["money/*"]}}}"#),
        ("app/core/a.ts", "export function a() {}"),
        ("app/money/b.ts", "export function b() {}"),
        ("app/quote.ts", quote),
    ]);
    assert_eq!(report.uses("::quote"), ["app/core/a.ts::a", "app/money/b.ts::b"]);
}
