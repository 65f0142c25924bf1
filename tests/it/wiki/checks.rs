//! Citations, the checks against the facts, and the repair.

use std::process::Command;

use serde_json::Value;

use super::*;

const CONTROLLER: &str = r#"import org.springframework.web.bind.annotation.*;
@RestController
@RequestMapping("/orders")
public class OrderController {
    private OrderService orders;

    @PostMapping("/{id}/pay")
    public void pay(int id) {
        orders.settle(id, 3);
    }

    @GetMapping("/{id}")
    public Object show(int id) {
        return orders.lookUp(id);
    }
}
"#;

const SERVICE: &str = r#"public class OrderService {
    static final int MAX_ITEMS = 25;
    private java.sql.Statement db;
    private int bonusPoints;

    public void settle(int id, int itemCount) {
        if (itemCount > MAX_ITEMS) {
            throw new IllegalStateException("too many");
        }
        double fee = itemCount * 0.05;
        db.executeUpdate("UPDATE ORDERS SET FEE = 1 WHERE ID = 2");
    }




    public Object lookUp(int id) {
        return db.executeQuery("SELECT NAME FROM CUSTOMERS");
    }
}
"#;

const MAILER: &str =
    "public class Mailer implements java.io.Serializable {\n    public void sendReceipt() {}\n}\n";

const POSTING: &str = "       IDENTIFICATION DIVISION.
       PROGRAM-ID. POST01.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT ACCOUNT-FILE ASSIGN TO ACCTFILE.
       DATA DIVISION.
       FILE SECTION.
       FD  ACCOUNT-FILE.
       01  ACCT-REC.
           05 ACCT-LIMIT PIC S9(7)V99.
       PROCEDURE DIVISION.
       0000-MAIN.
           OPEN INPUT ACCOUNT-FILE
           READ ACCOUNT-FILE
           PERFORM 9000-ACCTFILE-CLOSE
           GOBACK.
       9000-ACCTFILE-CLOSE.
           CLOSE ACCOUNT-FILE.
";

const JOB: &str = "//NIGHTLY JOB 1\n//STEP1 EXEC PGM=POST01\n//ACCTFILE DD DSN=BANK.ACCTDATA,DISP=SHR\n";

/// One module, `Orders`, with all of the code.
pub fn system() -> Sandbox {
    let system = Sandbox::new(&[
        ("web/OrderController.java", CONTROLLER),
        ("OrderService.java", SERVICE),
        ("Mailer.java", MAILER),
        ("POST01.cbl", POSTING),
        ("NIGHTLY.jcl", JOB),
    ]);
    let ids = [
        "web/OrderController.java::OrderController",
        "OrderService.java::OrderService",
        "Mailer.java::Mailer",
        "POST01.cbl::POST01",
        "NIGHTLY.jcl::NIGHTLY",
    ];
    system.write("../tree.json", json!({"Orders": {"components": ids}}).to_string());
    define(&system, "bonusPoints", "What a customer has earned.");
    system
}

/// Writes this page for `Orders`, however often it is asked.
pub fn writing(text: &str) -> ModelServer {
    let text = format!("# Orders\n\n{text}\n");
    ModelServer::start(
        move |request| if subject(request) == "Orders" { Answer::text(&text) } else { page(request) },
    )
}

pub fn git(system: &Sandbox, args: &[&str]) -> String {
    let identity = ["-c", "user.name=tester", "-c", "user.email=tester@example.com"];
    let mut git = Command::new("git");
    git.args(identity).args(args).current_dir(system.path("")).env_clear().envs(system.environment());
    let ran = Ran::from(&mut git);
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout.trim().to_owned()
}

/// Each sentence as the page's file has it.
fn marked(sentences: &[&str]) -> Vec<String> {
    let system = system();
    generate(&system, &writing(&sentences.join("\n\n")), &["--no-repair", "--output", "../wiki"]);
    let page = system.read("../wiki/Orders.md");
    page.split("\n\n").skip(1).take(sentences.len()).map(str::to_owned).collect()
}

#[test]
fn each_kind_of_falsehood_is_marked_on_its_sentence() {
    let cases = [
        ("It pays (`OrderController.java:912`).", "is not in the file, which has 16 lines"),
        ("It pays (`Payments.java:2`).", "there is no file `Payments.java`"),
        (
            "The fee depends on `bonusPoints` (`OrderService.java:10`).",
            "`bonusPoints` is not at `OrderService.java:10` but on line 4",
        ),
        ("`settle` checks `itemCount` (`OrderService.java:17-19`).", "`settle` is not at"),
        ("An order holds at most 50 items (`OrderService.java:7-9`).", "the number 50 is not at"),
        ("The fee is 7% (`OrderService.java:10`).", "the number 7 is not at"),
        ("See `OrderService.sendReceipt()`.", "`OrderService` has no member `sendReceipt`, but `Mailer` has"),
        ("`OrderService` calls `Mailer`.", "no call from `OrderService` to `Mailer`"),
        (
            "`OrderController.show` checks the id and then calls `OrderService.settle`.",
            "no call from `OrderController.show`",
        ),
        (
            "`OrderController` is called by `OrderService`.",
            "no call from `OrderService` to `OrderController`",
        ),
        (
            "`OrderService` writes a row to the `CUSTOMERS` table.",
            "no write to `CUSTOMERS` by `OrderService`",
        ),
        ("`OrderController.show` updates `ORDERS`.", "no write to `ORDERS`"),
        ("Mailer is idle, and OrderController reads from `ACCTFILE`.", "no read of `ACCTFILE`"),
        ("`POST01` rewrites `ACCOUNT-FILE`.", "no write to `ACCOUNT-FILE`"),
        ("`DELETE /orders/{id}` cancels it.", "takes GET, and not DELETE"),
        ("Send a POST to `/orders/{id}/refund`.", "there is no route `POST /orders/{id}/refund`"),
        ("`/orders/{id}/pay` accepts GET.", "takes POST, and not GET"),
        ("It mails by a call from `OrderService` to `Mailer`.", "no call from `OrderService` to `Mailer`"),
        ("`0000-MAIN` rewrites `ACCOUNT-FILE`.", "no write to `ACCOUNT-FILE`"),
        ("`OrderService` inserts into the CUSTOMERS table.", "no write to `CUSTOMERS`"),
        ("It fails with `too many` (`OrderService.java:18`).", "`too many` is not at"),
        ("It adds to `Mailer.bonusPoints`.", "`Mailer` has no member `bonusPoints`"),
        ("`9100-ACCTFILE-CLOSE` ends it.", "is not in the code"),
    ];
    for (sentence, (written, finding)) in marked(&cases.map(|case| case.0)).iter().zip(cases) {
        assert!(
            sentence.starts_with(&format!("{written} ⚠ [Check: ")) && sentence.contains(finding),
            "{sentence}"
        );
    }
}

#[test]
fn true_sentences_pass() {
    let sentences = [
        "`OrderController.pay` calls `OrderService.settle`, which updates `ORDERS` (`OrderController.java:8-10`).",
        "An order holds at most 25 items (`OrderService.java:7`), and the fee is 5% (`OrderService.java:10`).",
        "`settle` does not look at `bonusPoints` (`OrderService.java:6-12`).",
        "`OrderService` never calls `Mailer`, and no code writes to `CUSTOMERS`.",
        "`OrderController` reads `CUSTOMERS` through `OrderService`.",
        "`POST /orders/{orderId}/pay` pays, and `GET /shop/orders/7` shows it on `localhost:8080`.",
        "`NIGHTLY` runs `POST01`, which reads `ACCTFILE` and performs `ACCTFILE-CLOSE` (`POST01:13-17`).",
        "`NIGHTLY` reads `BANK.ACCTDATA`.",
        "`settle` works out a `fee` of 5% (`OrderService.java:6`).",
        "`0000-MAIN` reads `BANK.ACCTDATA` (`POST01.cbl:15`).",
        "The fee grows with `itemCount` (`OrderService.java:10`), and `bonusPoints` is idle.",
        "It keeps 2 things (`OrderService.java:3-4`).",
        "`ACCT-LIMIT` in `ACCT-REC` has 9 digits, 2 of them decimals (`POST01.cbl:11`).",
        "`OrderController` calls `OrderService`, and `Mailer` stays idle.",
    ];
    assert_eq!(marked(&sentences), sentences);
}

#[test]
fn a_page_links_to_its_commit_and_names_its_files_and_what_it_leaves_out() {
    let system = system();
    git(&system, &["init", "-q"]);
    git(&system, &["remote", "add", "origin", "https://me:hunter2@git.example.com/team/shop.git"]);
    let commit = || {
        git(&system, &["add", "."]);
        git(&system, &["commit", "-qm", "Next"]);
        git(&system, &["rev-parse", "HEAD"])
    };
    let (first, server) = (commit(), writing("`pay` settles `ORDERS` (`OrderController.java:8-10`)."));
    generate(&system, &server, &[]);
    let page = system.read("docs/Orders.md");
    let link = format!("https://git.example.com/team/shop/blob/{first}/web/OrderController.java#L8-L10");
    assert!(page.contains(&format!("([`OrderController.java:8-10`]({link})).")), "{page}");
    assert!(page.contains(&format!("**Source files** at commit `{first:.10}`: [`Mailer.java`](")));
    let omissions = page.lines().last().unwrap();
    for omitted in ["the entry point `NIGHTLY`", "the store `CUSTOMERS`", "the store `BANK.ACCTDATA`"] {
        assert!(omissions.contains(omitted), "{omissions}");
    }
    assert!(!omissions.contains("ORDERS") && !omissions.contains("/pay") && !page.contains("hunter2"));
    assert!(!server.requests()[1].user().contains("git.example.com"), "the parent gets the plain page");

    commit();
    generate(&system, &server, &[]);
    assert_eq!(system.read("docs/Orders.md"), page);
    system.write("Mailer.java", MAILER.replace("{}", "{ run(); }"));
    generate(&system, &server, &[]);
    assert!(system.read("docs/Orders.md").contains("(../web/OrderController.java#L8-L10)"));
}

#[test]
fn a_failing_page_goes_back_once_and_its_parent_gets_the_repair() {
    let system = system();
    let pages = [
        "# Orders\n\n`OrderService` calls `Mailer`. `Ghost` too.",
        "# Orders\n\nIt mails nothing. `Ghost` too.",
    ];
    let server = after(pages.map(Answer::text).into());
    assert_ran(&generate(&system, &server, &[]), 0, "1 to check");
    let requests = server.requests();
    assert_eq!(subjects(&requests), ["Orders", "Orders", "overview"]);
    assert!(requests[1].user().contains("In \"`OrderService` calls `Mailer`.\": no call from"));
    assert!(requests[2].user().contains("It mails nothing. `Ghost` too.\n"));
    assert!(body(&system, "Orders.md").ends_with("`Ghost` too. ⚠ [Check: `Ghost` is not in the code]\n"));
    assert_ran(&generate(&system, &server, &["--no-cache"]), 0, "Used 0 calls");
}

#[test]
fn a_repair_that_is_worse_or_no_page_is_not_taken() {
    for repair in [
        Answer::text("Sorry."),
        Answer::text("# Orders\n\n`Ghost`, `Ghoul`"),
        Answer::error(400, "no", "No."),
    ] {
        let system = system();
        let ran = generate(&system, &after(vec![Answer::text("# Orders\n\nA `Ghost`."), repair]), &[]);
        assert_ran(&ran, 0, "the repair was not taken");
        assert!(body(&system, "Orders.md").contains("A `Ghost`. ⚠"));
    }
}

#[test]
fn in_batch_files_the_repair_is_a_round_of_its_own() {
    let system = system();
    let round = |reply: &str| {
        let mut args = curated(&["generate", "--model", "m", "--batch-out", "../requests.jsonl"]);
        if !reply.is_empty() {
            let request: Value = serde_json::from_str(&system.read("../requests.jsonl")).unwrap();
            let body = json!({"choices": [{"message": {"content": reply}}]});
            system.write(
                "../results.jsonl",
                json!({"custom_id": request["custom_id"], "response": body}).to_string(),
            );
            args.extend(["--batch-in", "../results.jsonl"]);
        }
        assert!(!system.run(&args).stderr.contains("ignored"));
        let next: Value = serde_json::from_str(&system.read("../requests.jsonl")).unwrap();
        next["custom_id"].as_str().unwrap().to_owned()
    };
    let first = round("");
    assert_eq!(round("# Orders\n\nA `Ghost`."), format!("{first}-repair"));
    assert!(body(&system, "Orders.md").contains("A `Ghost`. ⚠"));
    assert!(round("# Orders\n\nNo ghost.").starts_with("overview"));
    assert_eq!(body(&system, "Orders.md"), "# Orders\n\nNo ghost.\n");
}
