use proptest::prelude::*;

use super::read;
use crate::facts::UseRole;

/// Each access as `w TABLE(=SET ?TESTED READ ~INFERRED)`.
fn described(text: &str) -> String {
    let accesses = read(text, 1).accesses.into_iter().map(|access| {
        let columns = access.columns.iter().map(|column| {
            let mark = ["=", "?", ""][[UseRole::Set, UseRole::Test, UseRole::Read]
                .iter()
                .position(|it| *it == column.role)
                .unwrap()];
            format!("{}{mark}{}", if column.inferred { "~" } else { "" }, column.name)
        });
        format!(
            "{} {}({})",
            if access.mode.writes { "w" } else { "r" },
            access.store,
            Vec::from_iter(columns).join(" ")
        )
    });
    Vec::from_iter(accesses).join(", ")
}

#[test]
fn statements_give_their_tables_and_columns() {
    let cases = [
        (
            "select * from app.orders o, quote join holding h on o.id = h.id",
            "r ORDERS(?ID *), r QUOTE(*), r HOLDING(?ID *)",
        ),
        ("select a, y.b total from x, y where y.c > 1", "r X(~A), r Y(?C ~A B)"),
        ("INSERT INTO audit(id) SELECT id FROM orders", "w AUDIT(=ID), r ORDERS(ID)"),
        ("insert into t values (?, %s)", "w T(=*)"),
        ("insert into t (a) values (1) on duplicate key update b = 2", "w T(=A =B)"),
        ("insert into t (a) values (1) on conflict (a) do update set b = excluded.b", "w T(=A =B)"),
        ("update stock set qty = qty - #{n,jdbcType=INT} where id = #{item.id}", "w STOCK(=QTY ?ID QTY)"),
        (
            "UPDATE f SET f.paid = 1 FROM [dbo].[Fine] f WITH (NOLOCK) JOIN inserted i ON i.id = f.id",
            "w FINE(=PAID ?ID)",
        ),
        ("DELETE f FROM fine f JOIN car c ON c.id = f.car", "w FINE(?CAR), r CAR(?ID)"),
        ("delete from holding where id in (select id from sold)", "w HOLDING(?ID), r SOLD(ID)"),
        ("delete from a using b where a.x = b.y", "r B(?Y), w A(?X)"),
        ("SELECT TRIM(BOTH ' ' FROM nick), EXTRACT(YEAR FROM born) FROM t", "r T(BORN NICK)"),
        ("SELECT 1 FROM t WHERE a IS DISTINCT FROM b FOR UPDATE OF c", "r T(?A ?B)"),
        ("SELECT id FROM FINAL TABLE (UPDATE t SET n = 1)", "w T(=N)"),
        (
            "WITH a (x) AS (SELECT x FROM t), b AS (SELECT 1 FROM a) SELECT 1 FROM b UNION SELECT 1 FROM a, u",
            "r T(X), r U()",
        ),
        (
            "MERGE INTO t USING s ON (t.k = s.k) WHEN MATCHED THEN UPDATE SET a = s.a WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)",
            "r S(?K A K), w T(=A =K ?K)",
        ),
        ("TRUNCATE t IMMEDIATE; TRUNCATE TABLE s.u", "w T(), w U()"),
        (
            "SELECT o FROM Order o JOIN FETCH o.lines line JOIN line.product p ORDER BY o.day",
            "r ORDER(* DAY)",
        ),
        (
            "select 1 from (a left join b on a.x = b.x), unnest(l), ${table}, ${schema}.c, log_${year}",
            "r A(?X), r B(?X), r C()",
        ),
        (
            "SELECT 1 FROM #work SELECT print FROM price UPDATE t SET a = 1 SET @n = 2 IF @n > 1 DELETE u",
            "r PRICE(PRINT), w T(=A), w U()",
        ),
        (
            "p (p_id NUMBER) IS BEGIN UPDATE t SET a = 1 WHERE id = p_id; EXECUTE IMMEDIATE 'DELETE FROM u'; END",
            "w T(=A ?ID), w U()",
        ),
        ("GRANT SELECT, DELETE ON t TO u; REVOKE SELECT ON t FROM u", ""),
        ("update failed for this account", ""),
        ("delete user from database", ""),
    ];
    for (statement, expected) in cases {
        assert_eq!(described(statement), expected, "{statement}");
    }
}

#[test]
fn host_variables_meet_their_columns() {
    let sql = read(
        "DECLARE c CURSOR FOR SELECT a, b + 1 FROM t WHERE d > :x;\nFETCH c INTO :y :ind, :z;\nUPDATE t SET e = :w; CALL s.p(1)",
        10,
    );
    let hosts = sql
        .hosts
        .iter()
        .map(|it| format!("{} {} {:?} {}.{}", it.line, it.name, it.role, it.table, it.column));
    assert_eq!(Vec::from_iter(hosts), ["10 X Test T.D", "11 Y Read T.A", "11 Z Read .", "12 W Set T.E"]);
    assert_eq!(sql.calls, [("S.P".into(), 12)]);
}

#[test]
fn any_words_in_any_order_are_read_without_a_panic() {
    let words = "SELECT INSERT UPDATE DELETE MERGE WITH AS FROM INTO SET VALUES ON JOIN USING TABLE TOP CASE END \
                 CURSOR FETCH THEN ( ) , . ; : = * ' \" [a #{ é a b 1 -- /* \n";
    let word = prop::sample::select(Vec::from_iter(words.split(' ')));
    let mut runner = prop::test_runner::TestRunner::deterministic();
    let result = runner.run(&prop::collection::vec(word, 0..30), |words| {
        let text = words.join(" ");
        let lines = 1..=text.lines().count() as u32;
        prop_assert!(read(&text, 1).accesses.iter().all(|access| lines.contains(&access.place.line)));
        Ok(())
    });
    result.unwrap();
    assert!(read(&"SELECT 1 FROM (".repeat(5_000), 1).accesses.is_empty());
}
