//! Spring Data, JPA and MyBatis.

use serde_json::json;

use super::{Report, table};
use crate::sandbox::Sandbox;

const ENTITIES: (&str, &str) = (
    "Entities.java",
    r#"@Entity @Table(name = Order.TABLE) class Order { static final String TABLE = "ORDERS";
           @Id Long id; @Column(name = "STAT") String status; @OneToMany List<Line> lines; @ManyToOne Buyer buyer; }
       @Entity @Table(name = "ORDER_LINE") class Line { @Id Long id; }
       @Entity class Buyer { @Id Long id; String name; }"#,
);

#[test]
fn a_call_to_a_repository_does_what_its_method_does() {
    let source = r#"
        interface Base<T> extends JpaRepository<T, Long> {}
        interface Orders extends Base<Order> {
            @Query("select o from Order o " + "join fetch o.lines l where o.buyer.name = :n") List<Order> full(String n);
            @Modifying @Query("update Order o set o.status = 1") void close();
            @Query(value = "select n from audit", nativeQuery = true) int audited();
        }
        @Service class Saver { Orders orders; void go(List<Order> all) { all.forEach(orders::save); } }
        @Service class Lister { final Orders orders; void go() { this.orders.full(""); orders.audited(); } }
        @Service class Closer { Orders orders; void go() { orders.close(); } }"#;
    let report = Report::of(&[ENTITIES, ("Shop.java", source)]);
    assert_eq!(report.stores("::Saver"), ["ORDERS w"]);
    assert_eq!(report.stores("::Lister"), ["AUDIT r", "BUYER r", "ORDERS r", "ORDER_LINE r"]);
    assert_eq!(report.stores("::Closer"), ["ORDERS w"]);
    assert_eq!(report.stores("::Orders"), ["AUDIT r", "BUYER r", "ORDERS rw", "ORDER_LINE r"]);
}

#[test]
fn jpql_makes_no_table_of_an_alias_or_a_field() {
    let source = r#"class Dao { EntityManager em; void go() {
        StringBuilder q = new StringBuilder("select ord from Order ord ");
        q.append("join ord.lines lin ");
        q.append("left join ord.payer pay join pay.addresses addr where ord.id = 1");
        em.createQuery(q.toString()); } }"#;
    assert_eq!(Report::of(&[ENTITIES, ("Dao.java", source)]).stores("::Dao"), ["ORDERS r", "ORDER_LINE r"]);
}

#[test]
fn queries_name_the_columns_that_they_set_test_and_read() {
    let source = r#"
        interface Closer extends JpaRepository<Order, Long> { @Query("update Order o set o.status = 1 where o.buyer.id = 2") void close(); }
        interface Finder extends JpaRepository<Buyer, Long> { Buyer findByNameLikeAndIdOrderByName(String n, long id); }"#;
    let rows = table(&[ENTITIES, ("Shop.java", source), ("Crates.xml", MAPPER)], "access");
    let columns = |store: &str, id: &str| {
        &rows.iter().find(|it| it["store"] == store && it["component"] == id).unwrap()["columns"]
    };
    assert_eq!(*columns("ORDERS", "Shop.java::Closer"), json!({"set": ["STAT"], "test": ["BUYER_ID"]}));
    assert_eq!(*columns("BUYER", "Shop.java::Finder"), json!({"test": ["ID", "NAME"]}));
    assert_eq!(
        *columns("STOCK", "Crates.xml::Crates"),
        json!({"set": ["QTY"], "test": ["ID"], "read": ["QTY"]})
    );
}

#[test]
fn a_generic_base_uses_the_table_of_the_entity_that_its_heir_names() {
    let source = r#"
        abstract class Store<K, E> { JpaRepository<E, K> repository; void put(E it) { repository.save(it); } }
        @Service class Lines extends Store<Long, Line> {}"#;
    assert_eq!(Report::of(&[ENTITIES, ("Store.java", source)]).stores("::Lines"), ["ORDER_LINE w"]);
}

const MAPPER: &str = r#"<?xml version="1.0"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
<mapper namespace="shop.Crates">
  <sql id="source">crate c join ${other} d on c.depot = d.id</sql>
  <select id="find" resultType="crate">select c.id from <include refid="source"><property name="other" value="depot"/></include>
    <where><if test="id != null">and c.id <![CDATA[ < ]]> #{id}</if></where></select>
  <update id="take">update stock <set><if test="n > 0">qty = qty - #{n},</if></set> where id = #{id}</update>
</mapper>"#;

fn mybatis() -> Sandbox {
    let source = r#"package shop;
        interface Crates { Object find(long id); void take(long id, int n);
            @Delete({"delete from", "waste"}) void clean(); }
        class Crate {}
        class Taker { Crates crates; void go() { crates.take(1, 2); } }
        class Finder { void go(SqlSession session) { session.selectOne("shop.Crates.find", 1); } }"#;
    Sandbox::new(&[
        ("Shop.java", source),
        ("mappers/Crates.xml", MAPPER),
        ("log.xml", "<config><mapper/></config>"),
    ])
}

#[test]
fn a_mapper_is_paired_with_its_interface_and_gives_its_callers_their_tables() {
    let report = Report::run(&mybatis(), &[]);
    assert_eq!(report.paths(), ["Shop.java", "mappers/Crates.xml"]);
    assert_eq!(report.uses("xml::Crates"), ["Shop.java::Crates", "Shop.java::Crate"]);
    assert_eq!(report.uses("java::Crates"), ["mappers/Crates.xml::Crates"]);
    let names = |tail| report.stores(tail).iter().map(|it| it.replace(" rw", " w")).collect::<Vec<_>>();
    assert_eq!(names("xml::Crates"), ["CRATE r", "DEPOT r", "STOCK w"]);
    assert_eq!(names("java::Crates"), ["CRATE r", "DEPOT r", "STOCK w", "WASTE w"]);
    assert_eq!(names("::Taker"), ["STOCK w"]);
    assert_eq!(names("::Finder"), ["CRATE r", "DEPOT r"]);
}

#[test]
fn a_change_to_a_mappers_sql_changes_a_prompt() {
    let sandbox = mybatis();
    assert!(sandbox.stdout(&["prompt", "--all"]).contains("qty = qty - #{n}"));
    sandbox.write("mappers/Crates.xml", MAPPER.replace("qty - ", "qty + "));
    assert!(sandbox.stdout(&["prompt", "--all"]).contains("qty = qty + #{n}"));
}

#[test]
fn a_broken_mapper_stays_a_component_and_is_reported() {
    let sandbox =
        Sandbox::new(&[("Crates.xml", "<mapper namespace=\"a.B\"><select id=\"x\">select 1</mapper>")]);
    let ran = sandbox.run(&["analyze", "--json"]);
    assert!(ran.stdout.contains("Crates.xml::Crates"), "{}", ran.stdout);
    assert!(ran.stderr.contains("Crates.xml: its statements are not read"), "{}", ran.stderr);
}

#[test]
fn fragments_that_include_one_another_come_to_an_end() {
    let mapper = r#"<mapper namespace="a"><sql id="a"><include refid="a"/><include refid="a"/></sql>
        <select id="x">select 1 from crate <include refid="a"/></select></mapper>"#;
    assert_eq!(Report::of(&[("Crates.xml", mapper)]).stores("::Crates"), ["CRATE r"]);
}
