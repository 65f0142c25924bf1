//! The manual and the source layout.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::sandbox::{Sandbox, project};

fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = ignore::Walk::new(folder).map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn pages() -> Vec<PathBuf> {
    [files_under(&project("docs"), "md"), vec![project("README.md")]].concat()
}

/// Each page's `$ ` lines run in order, in a copy of the examples and their sessions.
#[cfg(unix)]
#[test]
fn the_commands_in_the_manual_work() {
    use crate::sandbox::{BINARY, Ran, copy_folder};

    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for page in pages() {
        let sandbox = Sandbox::new(&[]);
        for folder in ["examples", "sessions"] {
            copy_folder(&project(folder), &sandbox.path(folder));
        }
        for line in fs::read_to_string(&page)
            .unwrap()
            .replace("\\\n", "")
            .lines()
            .filter_map(|line| line.strip_prefix("$ "))
        {
            let mut shell = std::process::Command::new("sh");
            shell
                .args(["-c", line])
                .current_dir(sandbox.path(""))
                .env_clear()
                .envs(sandbox.environment())
                .env("PATH", &path);
            let ran = Ran::from(&mut shell);
            assert_eq!(
                ran.code,
                i32::from(line.ends_with("# exits 1")),
                "{}: {line}\n{}",
                page.display(),
                ran.stderr
            );
            assert!(!ran.stderr.contains("error:"), "{}: {line}\n{}", page.display(), ran.stderr);
            commands += 1;
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}

#[test]
fn links_in_the_manual_resolve() {
    let link = Regex::new(r"\]\(([\w./-]+\.(?:md|svg))(?:#([\w-]+))?\)").unwrap();
    for page in pages() {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = fs::read_to_string(page.with_file_name(&found[1]));
            let target = target.unwrap_or_else(|_| panic!("{}: no {}", page.display(), &found[1]));
            let anchor = |heading: &str| {
                heading
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace([',', '`', ':'], "")
            };
            let mut anchors = target.lines().filter(|line| line.starts_with('#')).map(anchor);
            assert!(
                found.get(2).is_none_or(|wanted| anchors.any(|anchor| anchor == wanted.as_str())),
                "{}: {}",
                page.display(),
                &found[0]
            );
        }
    }
}

#[test]
fn a_folder_uses_only_those_above_it() {
    let library = fs::read_to_string(project("src/lib.rs")).unwrap();
    let order: Vec<&str> =
        library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let used = Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    for (position, folder) in order.iter().enumerate().filter(|(_, folder)| **folder != "fixtures") {
        let mut files = files_under(&project("src"), "rs");
        files.retain(|file| file.with_extension("").starts_with(project("src").join(folder)));
        assert!(!files.is_empty(), "{folder}");
        for file in files {
            for found in used.captures_iter(&fs::read_to_string(&file).unwrap()) {
                let is_below = order[position + 1..].contains(&&found[1]) && &found[1] != "fixtures";
                assert!(!is_below, "{} uses {}, which is below {folder}", file.display(), &found[1]);
            }
        }
    }
}

#[test]
fn completions_and_the_man_page_name_the_commands() {
    let sandbox = Sandbox::new(&[]);
    for args in [&["completions", "bash"][..], &["completions", "powershell"], &["man"]] {
        assert!(sandbox.stdout(args).contains("glossary"), "{args:?}");
    }
    sandbox.stdout(&["man", "--output", "man1"]);
    assert!(sandbox.read("man1/codebrief-generate.1").contains("dry\\-run"));
}

#[test]
fn the_page_of_commands_has_each_command_with_its_flags() {
    let (sandbox, page) = (Sandbox::new(&[]), fs::read_to_string(project("docs/commands.md")).unwrap());
    let (command, flag) = (
        Regex::new(r"(?m)^  ([a-z][a-z-]+)  ").unwrap(),
        Regex::new(r"(?m)^(?:  -\w, | {6})(--[a-z-]+)").unwrap(),
    );
    let shared = sandbox.stdout(&["-h"]);
    let has = |text: &str, flag: &str| [' ', '`'].iter().any(|end| text.contains(&format!("`{flag}{end}")));
    let mut absent = Vec::new();
    for name in command.captures_iter(&shared).map(|found| found[1].to_owned()) {
        let row = page.lines().find(|line| line.starts_with(&format!("| [`{name}`]")));
        absent
            .extend((row.is_none() && !page.contains(&format!("$ codebrief {name} "))).then(|| name.clone()));
        for found in flag.captures_iter(&sandbox.stdout(&[&name, "-h"])).filter(|found| &found[1] != "--help")
        {
            let is_shared = flag.captures_iter(&shared).any(|other| other[1] == found[1]);
            let place = row.filter(|_| !is_shared).unwrap_or(&page);
            absent.extend((!has(place, &found[1])).then(|| format!("{name} {}", &found[1])));
        }
    }
    assert!(absent.is_empty() && shared.contains("  glossary  "), "docs/commands.md lacks {absent:?}");
}

#[test]
fn front_ends_use_only_the_engine() {
    let used = Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    for file in ["cli", "tui", "mcp"]
        .iter()
        .filter(|it| project("src").join(it).exists())
        .flat_map(|folder| files_under(&project("src").join(folder), "rs"))
    {
        for found in used.captures_iter(&fs::read_to_string(&file).unwrap()) {
            let is_allowed = ["base", "engine", "cli", "tui", "mcp"].contains(&&found[1]);
            assert!(is_allowed, "{} reaches past the engine, to {}", file.display(), &found[1]);
        }
    }
}

#[test]
fn a_workspace_offers_only_commands_and_queries() {
    let block = Regex::new(r"(?ms)^impl Workspace \{.*?^\}").unwrap();
    let method = Regex::new(r"(?m)^    pub(?:\(crate\))? (?:async )?fn (\w+)").unwrap();
    let mut offered = Vec::new();
    for file in files_under(&project("src"), "rs") {
        for block in block.find_iter(&fs::read_to_string(&file).unwrap()) {
            offered.extend(method.captures_iter(block.as_str()).map(|found| found[1].to_owned()));
        }
    }
    offered.sort();
    assert_eq!(offered, ["apply", "apply_with_progress", "open", "query"]);
}
