//! Facts that a person adds.

use crate::sandbox::Sandbox;

fn program(name: &str, statements: &[&str]) -> String {
    let head = [&format!("PROGRAM-ID. {name}."), "DATA DIVISION.", "WORKING-STORAGE SECTION."];
    let data = ["01 NEXT-ONE PIC X(8).", "01 REC PIC X(80).", "PROCEDURE DIVISION."];
    let lines = [&["IDENTIFICATION DIVISION."][..], &head, &data, statements, &["    GOBACK."]].concat();
    lines.iter().map(|line| format!("       {line}\n")).collect()
}

fn system() -> Sandbox {
    let write = "    EXEC CICS WRITE FILE('OLDACCT') FROM(REC) END-EXEC";
    let read = "    EXEC CICS READ FILE('ACCOUNTS') INTO(REC) END-EXEC";
    Sandbox::new(&[
        ("MENU.cbl", &program("MENU", &["    ACCEPT NEXT-ONE", "    CALL NEXT-ONE"])),
        ("POST.cbl", &program("POST", &[write])),
        ("SHOW.cbl", &program("SHOW", &[read])),
    ])
}

#[test]
fn a_call_a_way_in_and_an_alias_are_kept_and_answered_from() {
    let sandbox = system();
    let sentences = [
        "menu Calls POST # from the table",
        "MENU is started by the desk",
        "OLDACCT is the same store as accounts",
    ];
    sandbox.stdout(&[&["save"][..], &sentences.map(|sentence| ["--correct", sentence]).concat()].concat());
    let saved = sandbox.read(".codebrief/default/session.toml");
    assert!(saved.contains("\"menu calls POST\" = \"from the table\""), "{saved}");

    let trace = sandbox.json(&["trace", "the desk", "--json"]);
    let steps = trace["steps"].as_array().unwrap().iter();
    let steps: Vec<_> =
        steps.map(|step| format!("{}:{}", step["name"].as_str().unwrap(), step["line"])).collect();
    assert_eq!(steps, ["the desk:1", "MENU:1", "terminal:8", "NEXT-ONE:9", "POST:9", "ACCOUNTS:8"]);
    assert!(!sandbox.stdout(&["dictionary", "--table", "access"]).contains("OLDACCT"));
}

#[test]
fn a_new_correction_that_names_nothing_is_refused_and_a_saved_one_is_warned_of() {
    let sandbox = system();
    assert!(
        sandbox.error(&["save", "--correct", "MENU calls POSTS"]).contains("no component is called POSTS")
    );
    assert!(sandbox.error(&["save", "--correct", "MENU uses POST"]).contains("\"A calls B\""));
    sandbox.stdout(&["save", "--correct", "MENU calls POST"]);
    std::fs::remove_file(sandbox.path("POST.cbl")).unwrap();
    let ran = sandbox.run(&["group"]);
    assert!(ran.code == 0 && ran.stderr.contains("\"MENU calls POST\" is not used"), "{ran:?}");
}
