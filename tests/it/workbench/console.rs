//! Keys, the mouse, and giving the terminal back.

use super::terminal::Terminal;
use super::{command, open, shop};

#[track_caller]
fn assert_restored(terminal: &Terminal) {
    terminal.wait("the normal screen", |output| {
        let screen = output.parser.screen();
        let has_no_mouse = screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None;
        (!screen.alternate_screen() && !screen.hide_cursor() && has_no_mouse).then_some(())
    });
}

#[cfg(unix)]
pub fn signal(terminal: &Terminal, name: &str) {
    let command = format!("kill -s {name} {}", terminal.child.process_id().unwrap());
    assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

#[test]
fn without_a_terminal_it_points_to_the_commands() {
    assert!(shop().error(&[]).contains("codebrief analyze"));
}

#[test]
fn an_error_while_opening_is_printed_on_the_normal_screen() {
    let sandbox = shop();
    for (args, message) in [(["--projection", "nope"], "nope"), (["--theme", "nope"], "high-contrast")] {
        let mut terminal = Terminal::start(command(&sandbox, &args), 200, 24);
        assert_eq!(terminal.child.wait().unwrap().exit_code(), 2);
        terminal.wait(message, |output| output.parser.screen().contents().contains(message).then_some(()));
        assert_restored(&terminal);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_restores_the_terminal() {
    let sandbox = shop();
    for name in ["TERM", "INT", "HUP"] {
        let mut terminal = Terminal::start(command(&sandbox, &[]), 80, 24);
        terminal.see("Overview");
        let raw = terminal.pty.get_termios();
        signal(&terminal, name);
        assert!(terminal.child.wait().unwrap().signal().is_some());
        assert_restored(&terminal);
        assert_ne!(terminal.pty.get_termios(), raw);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_z_gives_the_terminal_back_until_the_workbench_continues() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    assert_restored(terminal.press("ctrl-z"));
    // The process may not have stopped yet, so it is continued until it draws.
    while !terminal.wait("output", |output| Some(output.parser.screen().alternate_screen())) {
        signal(&terminal, "CONT");
    }
    terminal.see("Overview").press("q");
    assert_restored(&terminal);
}

#[test]
fn the_mouse_chooses_opens_and_scrolls() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    let mouse = |terminal: &mut Terminal, button: u8, text: &str| {
        let screen = terminal.frame(text);
        let at = |(row, line): (usize, String)| Some((line[..line.find(text)?].chars().count() + 1, row + 1));
        let (column, row) = screen.rows(0, 160).enumerate().find_map(at).unwrap();
        terminal.type_text(&format!("\x1b[<{button};{column};{row}M"));
    };
    mouse(&mut terminal, 0, "▸ Stock");
    terminal.see("Prompt · Stock").see("▾ Stock");
    mouse(&mut terminal, 65, "▾ Stock");
    terminal.see("Source · Item");
    mouse(&mut terminal, 0, ".60 Due amount");
    terminal.see("Term prompt · dueAmt");
}

#[test]
fn keys_come_from_the_config_file() {
    let sandbox = shop();
    sandbox.write("../home/.config/codebrief/config.toml", "[keys]\nrename = \"ctrl-n\"\n");
    open(&sandbox, &[]).see("Ctrl-N rename").press("ctrl-n").see("Rename Sales");
}

#[test]
fn y_sends_the_prompt_to_the_clipboard() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    terminal
        .press("y")
        .wait("OSC 52", |output| output.bytes.windows(7).any(|bytes| bytes == b"\x1b]52;c;").then_some(()));
}
