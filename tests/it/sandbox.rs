//! A source folder and a home folder of its own for each test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_codebrief");

/// Commands run in the source folder, `shop`, and see nothing of the real user's environment.
pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// With a copy of one of this project's folders, such as `examples/claims`, as the source.
    pub fn copy_of(folder: &str) -> Self {
        let sandbox = Self::new(&[]);
        copy_folder(&project(folder), &sandbox.path(""));
        sandbox
    }

    /// A path in the source folder. `../home` is the home folder.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join("shop").join(relative)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn environment(&self) -> Vec<(&'static str, std::ffi::OsString)> {
        let home = self.0.path().join("home");
        let mut variables = vec![("USER", "tester".into()), ("GIT_CONFIG_NOSYSTEM", "1".into())];
        variables.extend(
            ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"].map(|name| (name, home.clone().into())),
        );
        let inherited = ["PATH", "SYSTEMROOT", "LLVM_PROFILE_FILE"];
        variables.extend(inherited.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        variables
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.path("")).env_clear().envs(self.environment());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::from(&mut self.command(args))
    }

    /// The output of a command that must exit with 0.
    #[track_caller]
    pub fn stdout(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{args:?}: {}", ran.stderr);
        ran.stdout
    }

    /// The message of a command that must exit with 2.
    #[track_caller]
    pub fn error(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 2, "{args:?}: {}{}", ran.stdout, ran.stderr);
        ran.stderr
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.stdout(args)).unwrap()
    }

    #[track_caller]
    pub fn json_lines(&self, args: &[&str]) -> Vec<Value> {
        self.stdout(args).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().expect("the command was killed"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A path in this project.
pub fn project(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
