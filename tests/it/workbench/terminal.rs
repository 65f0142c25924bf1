//! A pseudo-terminal with a program in it, and the screen that a person would see.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Only a hung program waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// The workbench hides the cursor as the last step of every frame.
const END_OF_FRAME: &[u8] = b"\x1b[?25l";

pub struct Terminal {
    pub child: Box<dyn Child + Send + Sync>,
    pub pty: Box<dyn MasterPty + Send>,
    input: Box<dyn Write + Send>,
    output: Arc<(Mutex<Output>, Condvar)>,
}

pub struct Output {
    pub parser: vt100::Parser,
    pub bytes: Vec<u8>,
}

impl Terminal {
    pub fn start(command: CommandBuilder, cols: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let [rows, cols] = [rows, cols].map(|size| NonZeroU16::new(size).unwrap());
        let output = Output { parser: vt100::Parser::new(rows, cols, 0), bytes: Vec::new() };
        let output = Arc::new((Mutex::new(output), Condvar::new()));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), output.clone());
        std::thread::spawn(move || {
            let mut chunk = [0; 1 << 14];
            while let Ok(read @ 1..) = reader.read(&mut chunk) {
                let mut output = shared.0.lock().unwrap();
                output.parser.process(&chunk[..read]);
                output.bytes.extend(&chunk[..read]);
                shared.1.notify_all();
            }
        });
        Self { child, input: pair.master.take_writer().unwrap(), pty: pair.master, output }
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.input.write_all(text.as_bytes()).and_then(|()| self.input.flush()).unwrap();
        self
    }

    /// Presses keys that are separated by spaces: "2 e ctrl-u enter".
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace() {
            let control =
                key.strip_prefix("ctrl-").map(|letter| char::from(letter.as_bytes()[0] & 0x1f).to_string());
            self.type_text(match key {
                "enter" => "\r",
                "tab" => "\t",
                "space" => " ",
                // The long form, since a bare escape would join the next key as Alt.
                "esc" => "\x1b[27u",
                "up" => "\x1b[A",
                "down" => "\x1b[B",
                "right" => "\x1b[C",
                "left" => "\x1b[D",
                "home" => "\x1b[H",
                "end" => "\x1b[F",
                _ => control.as_deref().unwrap_or(key),
            });
        }
        self
    }

    /// Waits until `found` gives a value.
    #[track_caller]
    pub fn wait<T>(&self, what: &str, found: impl Fn(&Output) -> Option<T>) -> T {
        let (output, changed) = &*self.output;
        let (output, _) = changed
            .wait_timeout_while(output.lock().unwrap(), PATIENCE, |output| found(output).is_none())
            .unwrap();
        let (value, screen) = (found(&output), output.parser.screen().contents());
        drop(output);
        value.unwrap_or_else(|| panic!("never saw {what}:\n{screen}"))
    }

    /// Waits for a whole frame that shows `text` and the header's totals, and returns it.
    #[track_caller]
    pub fn frame(&self, text: &str) -> vt100::Screen {
        self.wait(text, |output| {
            let (screen, contents) = (output.parser.screen(), output.parser.screen().contents());
            let is_busy = contents.contains("comparing…") || contents.contains("building…");
            let is_settled = output.bytes.ends_with(END_OF_FRAME) && !is_busy;
            (is_settled && contents.contains(text)).then(|| screen.clone())
        })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
