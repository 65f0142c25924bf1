//! The signals that must not leave the terminal taken.

use std::io;

#[derive(Clone, Copy, Debug)]
pub enum Signal {
    Suspend,
    /// With the signal's number.
    Stop(i32),
}

/// Sends every later signal to `receive`, from a thread of its own.
#[cfg(unix)]
pub fn listen(receive: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::spawn(move || {
        for number in &mut signals {
            receive(if number == SIGTSTP { Signal::Suspend } else { Signal::Stop(number) });
        }
    });
    Ok(())
}

/// In raw mode Windows delivers Ctrl-C as a key, and closing the console leaves nothing to restore.
#[cfg(not(unix))]
pub fn listen(_receive: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    Ok(())
}

/// Ends the process as the signal would have, so that the shell reports it.
pub fn die_of(number: i32) -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(number);
    std::process::exit(128 + number)
}
