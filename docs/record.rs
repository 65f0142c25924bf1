//! Records the README's picture from the real binary, as an animated SVG.
//!
//! `cargo build --release && cargo run --example record -- target/release/codebrief`

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/workbench/terminal.rs"]
mod terminal;

use std::fmt::Write;
use std::{env, fs};

use anyhow::{Context, Result};
use portable_pty::CommandBuilder;
use terminal::Terminal;
use vt100::{Cell, Color, Screen};

const COLUMNS: u16 = 132;
const ROWS: u16 = 30;
const CELL: (f64, f64) = (8.4, 16.4);

/// The keys to press, the text to type, the text that ends the step, and its tenths of a second.
const STEPS: &[(&str, &str, &str, u32)] = &[
    ("", "", "none changed", 25),
    ("2 /", "rsvAmt", "/rsvAmt", 12),
    ("enter esc e", "", "Edit rsvAmt", 12),
    ("ctrl-u", "Case reserve", "Case reserve", 10),
    ("tab ctrl-u", "amount that must be set aside", "set aside", 25),
    ("ctrl-u", "sum set aside for the unpaid part of a claim", "of a claim", 15),
    ("enter", "", "Edited rsvAmt", 35),
    ("1 home down t", "", "Brief · Claim", 25),
    ("3 end", "", "Rules (", 35),
    ("1 /", "RsvCalc", "Source · RsvCalc", 15),
    ("enter esc m", "", "Move RsvCalc to", 20),
    ("enter", "", "Moved RsvCalc", 30),
    ("s", "", "Will be written", 30),
];

fn main() -> Result<()> {
    let binary = fs::canonicalize(env::args().nth(1).context("give the path of a codebrief binary")?)?;
    let home = tempfile::tempdir()?;
    let mut command = CommandBuilder::new(binary);
    command.args(["--fresh", "--projection", "ejb-migration"]);
    command.cwd(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/claims"));
    command.env_clear();
    command.env("HOME", home.path());
    command.env("USER", "you");
    command.env("COLORTERM", "truecolor");
    let mut terminal = Terminal::start(command, COLUMNS, ROWS);
    let frames = STEPS
        .iter()
        .map(|(keys, text, shown, tenths)| (terminal.press(keys).type_text(text).frame(shown), *tenths));
    let svg = animation(&frames.collect::<Vec<_>>())?;
    Ok(fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/workbench.svg"), svg)?)
}

/// The frames stand in a column that steps upwards, so a viewer that does not animate shows the first.
fn animation(frames: &[(Screen, u32)]) -> Result<String> {
    let (width, height) = (f64::from(COLUMNS) * CELL.0, f64::from(ROWS) * CELL.1);
    let total: u32 = frames.iter().map(|(_, tenths)| tenths).sum();
    let (mut steps, mut body, mut elapsed) = (String::new(), String::new(), 0);
    for (index, (screen, tenths)) in frames.iter().enumerate() {
        let top = index as f64 * height;
        write!(
            steps,
            "{:.1}%{{transform:translateY(-{top:.0}px)}}",
            f64::from(elapsed * 100) / f64::from(total)
        )?;
        writeln!(body, "<g transform=\"translate(0 {top:.0})\">\n{}</g>", picture(screen)?)?;
        elapsed += tenths;
    }
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.0} {height:.0}\" xml:space=\"preserve\">\n\
         <style>text{{font:13.95px 'DejaVu Sans Mono',Menlo,Consolas,monospace;white-space:pre}}\
         rect{{shape-rendering:crispEdges}}.b{{font-weight:bold}}\
         #film{{animation:play {}s step-end infinite}}@keyframes play{{{steps}}}</style>\n\
         <svg width=\"{width:.0}\" height=\"{height:.0}\"><g id=\"film\">\n{body}</g></svg></svg>\n",
        f64::from(total) / 10.0
    ))
}

fn picture(screen: &Screen) -> Result<String> {
    let (mut bands, mut words) = (String::new(), String::new());
    for row in 0..ROWS {
        let cells: Vec<(u16, &Cell)> =
            (0..COLUMNS).filter_map(|column| Some((column, screen.cell(row, column)?))).collect();
        let place = |run: &[(u16, &Cell)]| {
            (f64::from(run[0].0) * CELL.0, f64::from(row) * CELL.1, run.len() as f64 * CELL.0)
        };
        for run in cells.chunk_by(|one, other| colours(one.1).1 == colours(other.1).1) {
            let ((x, y, width), fill) = (place(run), colours(run[0].1).1);
            write!(
                bands,
                "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{}\" fill=\"{fill}\"/>",
                CELL.1
            )?;
        }
        // Symbols come from other fonts with other widths, so they never share a run with letters.
        let look = |cell: &Cell| (colours(cell).0, cell.bold(), cell.contents().is_ascii());
        for run in cells.chunk_by(|one, other| look(one.1) == look(other.1)) {
            let text: String =
                run.iter().map(|(_, cell)| if cell.has_contents() { cell.contents() } else { " " }).collect();
            let ((x, y, width), (fill, bold, _)) = (place(run), look(run[0].1));
            let (text, class) =
                (text.replace('&', "&amp;").replace('<', "&lt;"), if bold { " class=\"b\"" } else { "" });
            if !text.trim().is_empty() {
                write!(
                    words,
                    "<text x=\"{x:.1}\" y=\"{:.1}\" textLength=\"{width:.1}\" fill=\"{fill}\"{class}>{text}</text>",
                    y + 12.5
                )?;
            }
        }
        words.push('\n');
    }
    Ok(bands + "\n" + &words)
}

/// The foreground and the background. The dark theme sets both everywhere.
fn colours(cell: &Cell) -> (String, String) {
    let hex = |colour| match colour {
        Color::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => "#000".to_owned(),
    };
    let (front, back) = (hex(cell.fgcolor()), hex(cell.bgcolor()));
    if cell.inverse() { (back, front) } else { (front, back) }
}
