//! Feeds the mainframe scanners and the EBCDIC decoder. docs/mainframe.md has the command.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| codebrief::check_scanners(bytes));
