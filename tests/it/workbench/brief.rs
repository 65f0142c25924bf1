//! The first screen, and a module's brief with the source behind its facts.

use super::terminal::Terminal;
use super::{command, start};
use crate::sandbox::Sandbox;

const PROGRAM: &str = "       IDENTIFICATION DIVISION.
       PROGRAM-ID. LOAN01.
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01 LOAN-AMT PIC 9(7).
       01 LOAN-FEE PIC 9(7).
       PROCEDURE DIVISION.
           EXEC SQL UPDATE LOANS SET FEE = :LOAN-FEE END-EXEC.
           IF LOAN-AMT > 5000
               COMPUTE LOAN-FEE = LOAN-AMT * 2 / 100 + 1234567
           END-IF.
           GOBACK.
";

fn loans() -> Sandbox {
    let readme = "# Loans\n\nLoans is a system that\ncharges fees. It is old.\n";
    Sandbox::new(&[("LOAN01.cbl", PROGRAM), ("README.md", readme)])
}

#[test]
fn the_first_screen_says_what_the_system_is_and_what_to_do_next() {
    let sandbox = loans();
    let mut terminal = start(&sandbox, &[]);
    terminal.see("12 lines in 1 file: COBOL").see("1 store").see("Loans is a system that charges fees.");
    terminal.see("(0 of 1 done)").see("N your modules").press("down a home").see("(1 of 1 done)");
}

#[test]
fn a_fact_is_followed_to_its_line_which_scrolls_sideways_and_backspace_returns() {
    let sandbox = loans();
    let mut terminal = Terminal::start(command(&sandbox, &[]), 80, 24);
    terminal.see("Overview").press("down t 3").see("Writes (1)").see("Enter source line");
    let screen = terminal.press("end enter").frame("Source · LOAN01.cbl:9").contents();
    assert!(!screen.contains("1234567"), "{screen}");
    terminal.press("right right right right").see("1234567");
    terminal.type_text("\x7f").see("Brief · ").press("enter").see("Source · LOAN01.cbl:9");
    terminal.type_text("\x7f").press("home down enter").see("Source · LOAN01.cbl:8");
}

#[test]
fn a_corrected_term_rewords_the_rules() {
    let sandbox = loans();
    let mut terminal = start(&sandbox, &[]);
    terminal.press("down t").see("Rules (1)").press("2").find("LOAN-AMT").press("e").answer("Principal");
    let screen = terminal.see("Edited").frame("Principal > 5000").contents();
    assert!(screen.contains("Brief · "), "{screen}");
}
