//! `analyze`, and through it what the analysis makes of source trees.

mod cache;
mod corrections;
mod edges;
mod frameworks;
mod java_ee;
mod languages;
mod plain;
mod source_trees;
mod sql;

use serde_json::Value;

use crate::sandbox::Sandbox;

/// The output of `analyze --json`.
struct Report(Value);

impl Report {
    fn of(files: &[(&str, &str)]) -> Self {
        Self::run(&Sandbox::new(files), &[])
    }

    #[track_caller]
    fn run(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self(sandbox.json(&[&["analyze", "--json"], flags].concat()))
    }

    fn column(&self, list: &str, key: &str) -> Vec<&str> {
        self.0[list].as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
    }

    fn ids(&self) -> Vec<&str> {
        self.column("components", "id")
    }

    fn names(&self) -> Vec<&str> {
        self.column("components", "name")
    }

    fn paths(&self) -> Vec<&str> {
        self.column("files", "path")
    }

    /// The one component whose id ends with `tail`.
    #[track_caller]
    fn component(&self, tail: &str) -> &Value {
        let all = self.0["components"].as_array().unwrap();
        let found: Vec<_> = all.iter().filter(|it| it["id"].as_str().unwrap().ends_with(tail)).collect();
        assert_eq!(found.len(), 1, "{tail} in {:?}", self.ids());
        found[0]
    }

    #[track_caller]
    fn uses(&self, tail: &str) -> Vec<&str> {
        self.component(tail)["depends_on"].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect()
    }

    /// Each as `path:line kind Target`, with `.member` where one is named.
    fn edges(&self) -> Vec<String> {
        let row = |edge: &Value| {
            let [path, kind, to] = ["path", "kind", "to"].map(|key| edge[key].as_str().unwrap());
            let member = edge["member"].as_str().map(|member| format!(".{member}")).unwrap_or_default();
            format!("{path}:{} {kind} {}{member}", edge["line"], to.rsplit("::").next().unwrap())
        };
        self.0["edges"].as_array().unwrap().iter().map(row).collect()
    }

    #[track_caller]
    fn reason(&self, path: &str) -> &str {
        let position = self.column("skipped", "path").iter().position(|skipped| *skipped == path);
        self.column("skipped", "reason")[position.unwrap_or_else(|| panic!("{path} was not skipped"))]
    }
}

#[test]
fn the_summary_tells_people_what_was_read_and_what_was_not() {
    let sandbox = Sandbox::new(&[
        ("main.c", "#include \"gone.h\"\nint spare(void) { return 0; }\nint main(void) { return 0; }\n"),
        ("vendor/lib.c", "int lib(void) { return 0; }\n"),
    ]);
    let summary = sandbox.stdout(&["analyze"]);
    for expected in [
        "shop: 1 file, 3 lines, 2 components, 0 dependencies",
        "vendor/lib.c: vendored code or build output; --keep-generated reads it",
        "Entry points (1)\n  main  main.c::main",
        "Absent copybooks and includes (1)\n  gone.h  at main.c:1",
        "Components that nothing here uses (1)\n  main.c::spare",
    ] {
        assert!(summary.contains(expected), "{expected} in {summary}");
    }
}
