//! Ties that only descriptors, annotations and pages make.

use serde_json::json;

use super::Report;
use crate::sandbox::Sandbox;

#[test]
fn descriptors_tie_beans_and_name_entry_points() {
    let ejb_jar = "<ejb-jar><enterprise-beans>\
        <session><ejb-name>Till</ejb-name><ejb-class>shop.TillBean</ejb-class><home>shop.TillHome</home>\
        <ejb-local-ref><ejb-link>stock.jar#Stock</ejb-link></ejb-local-ref></session>\
        <entity><ejb-name>Stock</ejb-name><ejb-class>shop.StockBean</ejb-class></entity>\
        </enterprise-beans></ejb-jar>";
    let web = "<!DOCTYPE web-app PUBLIC \"-//Shop//EN\" \"web-app.dtd\"><web-app>\
        <servlet><servlet-name>f</servlet-name><servlet-class> shop.Front </servlet-class></servlet>\
        <servlet-mapping><servlet-name>f</servlet-name><url-pattern>/app/*</url-pattern></servlet-mapping></web-app>";
    let report = Report::of(&[
        ("META-INF/ejb-jar.xml", ejb_jar),
        ("WEB-INF/web.xml", web),
        ("Beans.java", "package shop; class TillBean {} interface TillHome {} class StockBean {}"),
        (
            "Front.java",
            "package shop; class Front { void go() { c.lookup(\"ejb/Till\"); show(\"/till.jsp\"); } }",
        ),
        ("web/till.jsp", "<form action=\"app?do=pay\"></form>"),
    ]);
    assert_eq!(report.uses("::TillBean"), ["Beans.java::TillHome", "Beans.java::StockBean"]);
    assert_eq!(report.uses("::Front"), ["Beans.java::TillBean", "web/till.jsp::till"]);
    assert_eq!(report.uses("::till"), ["Front.java::Front"]);
    assert_eq!(report.component("::Front")["entry_point"], "servlet /app/*");
}

#[test]
fn pages_use_classes_beans_and_other_pages() {
    let report = Report::of(&[
        ("Shop.java", "package shop; class Order {} @Named(\"cart\") class CartBean {} class Unused {}"),
        ("head.jspf", "<h1>Unused</h1>"),
        (
            "order.jsp",
            "<%@ page import=\"shop.*\" %><%@ include file=\"head.jspf\" %>\n<%-- Unused --%><% Order o = null; %>",
        ),
        ("cart.xhtml", "<h:outputText value=\"#{cart.total}\"/><ui:include src=\"/foot.xhtml\"/>"),
        ("foot.xhtml", "<ui:composition/>"),
    ]);
    assert_eq!(report.uses("::order"), ["Shop.java::Order", "head.jspf::head"]);
    assert_eq!(report.uses("::cart"), ["Shop.java::CartBean", "foot.xhtml::foot"]);
    assert_eq!(report.component("::cart")["kind"], "page");
}

#[test]
fn queries_reach_entities_and_tables() {
    let report = Report::of(&[
        ("Order.java", "@Entity @Table(name = \"ord\") @NamedQuery(name = \"order.all\") class Order {}"),
        ("Lister.java", "class Lister { Object all = store.createNamedQuery(\"order.all\"); }"),
        (
            "Dao.java",
            "class Dao { String a = \"select o \" + \"from Order o\", b = \"update stock set n = 1\"; }",
        ),
        ("schema.sql", "CREATE TABLE STOCK (N INTEGER);"),
    ]);
    assert_eq!(report.uses("::Dao"), ["Order.java::Order", "schema.sql::STOCK"]);
    let access =
        |store, writes: bool| json!({"store": store, "is_table": true, "reads": !writes, "writes": writes});
    assert_eq!(report.component("::Lister")["data_access"], json!([access("ORD", false)]));
    assert_eq!(
        report.component("::Dao")["data_access"],
        json!([access("ORD", false), access("STOCK", true)])
    );
}

#[test]
fn code_that_saves_an_entity_writes_its_table() {
    let report = Report::of(&[
        ("Order.java", "@Entity @Table(name = \"ord\") class Order {} @Entity class Line {}"),
        ("Saver.java", "class Saver { void put(Order it) { em.persist(it); session.save(note); } }"),
        ("Finder.java", "class Finder { void go(Order it) { em.find(Line.class, 1); list.remove(it); } }"),
    ]);
    let access =
        |store, writes: bool| json!([{"store": store, "is_table": true, "reads": !writes, "writes": writes}]);
    assert_eq!(report.component("::Saver")["data_access"], access("ORD", true));
    assert_eq!(report.component("::Finder")["data_access"], access("LINE", false));
}

#[test]
fn a_resource_lists_the_paths_of_its_methods() {
    let report =
        Report::of(&[("R.java", "@Path(\"/cargo\") class R { @POST @Path(\"reports\") void add() {} }")]);
    let entry = report.component("::R")["entry_point"].to_string();
    assert!(entry.contains("HTTP /cargo/reports"), "{entry}");
}

#[test]
fn spring_and_struts_descriptors_link_beans_forms_and_pages() {
    let report = Report::of(&[
        ("a/Billing.java", "package a; class Billing {}"),
        ("a/Rates.java", "package a; class Rates {}"),
        ("a/PayAction.java", "package a; class PayAction {}"),
        ("a/PayForm.java", "package a; class PayForm {}"),
        ("web/paid.jsp", "<p>Paid</p>"),
        (
            "beans.xml",
            r#"<beans><bean id="prices" class="a.Rates"/>
               <bean id="bills" class="a.Billing"><property name="p" ref="prices"/></bean></beans>"#,
        ),
        (
            "web/WEB-INF/struts-config.xml",
            r#"<struts-config><form-bean name="slip" type="a.PayForm"/>
               <action path="/pay" type="a.PayAction" name="slip"><forward path="/paid.jsp"/></action>
               </struts-config>"#,
        ),
    ]);
    assert_eq!(report.uses("::Billing"), ["a/Rates.java::Rates"]);
    let page = report.ids().into_iter().find(|id| id.starts_with("web/paid.jsp")).unwrap();
    assert_eq!(report.uses("::PayAction"), ["a/PayForm.java::PayForm", page]);
}

#[test]
fn hibernate_and_jpa_mappings_name_a_fields_column() {
    let hibernate = r#"<hibernate-mapping package="a"><class name="Bill" table="BILLS">
                       <property name="zq" column="DUE_DATE"/></class></hibernate-mapping>"#;
    let jpa = r#"<entity-mappings><package>a</package><entity class="Bill"><table name="BILLS"/>
                 <basic name="zq"><column name="DUE_DATE"/></basic></entity></entity-mappings>"#;
    for mapping in [hibernate, jpa] {
        let files = [("a/Bill.java", "package a; class Bill { int zq; }"), ("mapping.xml", mapping)];
        let sandbox = Sandbox::new(&files);
        assert!(sandbox.stdout(&["explain", "zq", "--in", ".", "--evidence"]).contains("DUE_DATE"));
        assert!(sandbox.stdout(&["dictionary", "--table", "access"]).contains("BILLS"));
    }
}
