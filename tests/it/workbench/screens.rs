//! What the screen looks like.

use super::terminal::Terminal;
use super::{command, open, shop};

/// Without the day of a review, which would date the snapshot.
fn text(screen: &vt100::Screen) -> String {
    let rows: Vec<_> = screen.rows(0, screen.size().1.get()).map(|row| row.trim_end().to_owned()).collect();
    regex::Regex::new(r"\d{4}-\d\d-\d\d").unwrap().replace_all(&rows.join("\n"), "YYYY-MM-DD").into_owned()
}

#[test]
fn the_main_loop_at_three_sizes() {
    for (width, height) in [(80, 24), (160, 45), (200, 60)] {
        let sandbox = shop();
        let mut terminal = Terminal::start(command(&sandbox, &[]), width, height);
        let snapshot =
            |name: &str, screen| insta::assert_snapshot!(format!("{name}_{width}x{height}"), text(&screen));
        if width < 200 {
            snapshot("opened", terminal.frame("none changed"));
        }
        terminal
            .see("Overview")
            .press("down 2")
            .find("ordQty")
            .press("e")
            .answer("Units ordered (数量, quantité)");
        if width == 200 {
            snapshot("side_by_side", terminal.press("v").frame("Diffs are side by side"));
        } else {
            snapshot("term_edited", terminal.frame("Edited ordQty"));
        }
    }
}

#[test]
fn dialogs_fit_a_small_terminal() {
    let sandbox = shop();
    let mut terminal = Terminal::start(command(&sandbox, &[]), 80, 24);
    terminal.see("Overview");
    let dialogs = [
        ("move", "down down m", "Move Order to"),
        ("term_editor", "esc 2 / o r d enter e", "Edit ordQty"),
        ("save", "x enter s", "Will be written"),
        ("help", "esc ?", "Edit the concept"),
    ];
    for (name, keys, shown) in dialogs {
        insta::assert_snapshot!(format!("dialog_{name}"), text(&terminal.press(keys).frame(shown)));
    }
}

#[test]
fn the_full_text_is_the_prompt_that_the_command_prints() {
    let sandbox = shop();
    let mut terminal = Terminal::start(command(&sandbox, &[]), 900, 200);
    terminal.see("Overview").press("down r").answer("Selling").see("Renamed");
    let screen = terminal.press("d 3 z home /").frame("to filter");
    terminal.press("esc").save_and_quit();
    let shown: Vec<String> =
        screen.rows(2, 896).skip(2).take(195).map(|row| row.trim_end().to_owned()).collect();
    assert_eq!(shown.join("\n").trim_end(), sandbox.stdout(&["prompt", "--module", "Selling"]).trim_end());
}

#[test]
fn a_component_shows_its_source_and_ties_with_escape_codes_as_text() {
    let sandbox = shop();
    let screen = open(&sandbox, &[]).find("Shelf").frame("Source · Shelf").contents();
    assert!(screen.contains("// 棚 café ␛[31m") && screen.contains("Uses    Item"), "{screen}");
}

#[test]
fn every_size_draws_every_dialog() {
    let sandbox = shop();
    let mut terminal = open(&sandbox, &[]);
    for (cols, rows) in [(40, 12), (10, 3), (119, 13), (41, 60), (160, 45)] {
        terminal.pty.resize(portable_pty::PtySize { cols, rows, ..Default::default() }).unwrap();
        for keys in ["?", "esc :", "esc 2 e", "esc C", "esc 1 z", "z v"] {
            let drawn = terminal.wait("a frame", |output| Some(output.bytes.len()));
            terminal.press(keys).wait("another frame", |output| (output.bytes.len() > drawn).then_some(()));
        }
    }
    terminal.press("q");
    assert!(terminal.child.wait().unwrap().success());
}

#[test]
fn themes_set_the_colours_and_no_color_sets_none() {
    use vt100::Color;
    let sandbox = shop();
    sandbox.write("../home/.config/codebrief/themes/mine.toml", "bar = \"red on #102030\"");
    let colours = |args: &[&str], variable: &str, value: &str| {
        let mut command = command(&sandbox, args);
        command.env(variable, value);
        let screen = Terminal::start(command, 80, 24).frame("none changed");
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        cells
            .filter_map(|(row, column)| screen.cell(row, column))
            .flat_map(|cell| [cell.bgcolor(), cell.fgcolor()])
            .collect::<Vec<_>>()
    };
    assert_eq!(colours(&["--theme", "mine"], "COLORTERM", "truecolor")[0], Color::Rgb(0x10, 0x20, 0x30));
    assert!(
        colours(&["--theme", "light"], "TERM", "xterm")
            .iter()
            .all(|colour| matches!(colour, Color::Idx(16..)))
    );
    assert!(
        colours(&["--theme", "terminal"], "TERM", "xterm")
            .iter()
            .all(|colour| matches!(colour, Color::Default | Color::Idx(..16)))
    );
    assert!(colours(&[], "NO_COLOR", "1").iter().all(|colour| *colour == Color::Default));
}
