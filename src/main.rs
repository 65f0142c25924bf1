use std::process::ExitCode;

fn main() -> ExitCode {
    codebrief::run()
}
