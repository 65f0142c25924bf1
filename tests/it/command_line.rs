//! The command line as a whole: its help, its advice and its warnings.

use crate::sandbox::Sandbox;

#[test]
fn a_mistyped_or_misplaced_command_gets_advice() {
    let sandbox = Sandbox::new(&[("shop/Order.java", "class Order {}")]);
    for (line, meant) in [
        ("gruop", "group"),
        ("analyse shop --json", "analyze"),
        ("rules shop", "business-rules"),
        ("shop glossary", "glossary"),
        ("--session group --fresh save", "save"),
    ] {
        let error = sandbox.error(&line.split(' ').collect::<Vec<_>>());
        assert!(error.contains(&format!("Did you mean `codebrief {meant}`")), "{line}: {error}");
    }
    assert!(sandbox.error(&["xyzzy"]).contains("neither a command nor a folder. `codebrief --help`"));
    assert!(sandbox.error(&["group", "--sesion"]).contains("'--session'"));
}

#[test]
fn the_help_lists_the_commands_by_task() {
    let help = Sandbox::new(&[]).stdout(&["--help"]);
    assert!(help.contains("Ask what it does:\n  trace "), "{help}");
    let others =
        help.split("Other:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    assert_eq!(others.collect::<Vec<_>>(), ["completions", "man"], "give the new command a task");
}

#[test]
fn warnings_about_files_come_grouped() {
    let job = |lines: usize| {
        format!("//PAY JOB\n//RUN EXEC PGM=PAY\n//CARDS DD *\n{}/*\n", "1234 ALICE\n".repeat(lines))
    };
    let sandbox = Sandbox::new(&[]);
    (1..=9).for_each(|number| sandbox.write(&format!("J{number}.jcl"), job(number)));
    let warnings = |args: &[&str]| sandbox.run(args).stderr;
    let grouped =
        "warning: J1.jcl: 1 line of in-stream data withheld (and 8 more like it; --verbose lists them)\n";
    assert_eq!(warnings(&["group"]), grouped);
    assert_eq!(warnings(&["analyze"]), grouped);
    assert_eq!(warnings(&["group", "--verbose"]).lines().count(), 9);
}

#[test]
fn a_cost_names_its_currency() {
    let sandbox = Sandbox::new(&[("Order.java", "class Order {}")]);
    let estimate = ["generate", "--dry-run", "--input-price", "3"];
    assert!(sandbox.stdout(&estimate).contains(" USD"));
    assert!(sandbox.stdout(&[&estimate[..], &["--currency", "eur"]].concat()).contains(" EUR"));
    assert!(sandbox.error(&[&estimate[..], &["--currency", "euros"]].concat()).contains("three letters"));
}
