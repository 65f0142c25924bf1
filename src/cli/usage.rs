//! Helps a user to the right command: `--help` by task, and advice on a line that names none.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::Path;

/// A command that is not named here is listed under the last heading.
const TASKS: [(&str, &[&str]); 7] = [
    ("See what the code holds", &["analyze", "group", "concepts", "glossary", "dictionary", "explain"]),
    ("Ask what it does", &["trace", "uses", "impact", "business-rules", "assess", "changes"]),
    ("Read and check prompts and definitions", &["prompt", "diff", "lint", "context", "projections"]),
    ("Keep a session", &["save", "check", "run", "merge"]),
    ("Have a model write", &["generate", "propose", "define"]),
    ("Work with agents and other tools", &["mcp", "export"]),
    ("Other", &[]),
];

/// How much of a mistyped word must match a command.
const LEAST_LIKENESS: f32 = 0.66;

/// `cli` with its commands listed by task, which clap cannot do by itself.
pub fn with_commands_by_task(cli: clap::Command) -> clap::Command {
    let (heading, literal) = (*cli.get_styles().get_header(), *cli.get_styles().get_literal());
    let width = cli.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let has_no_task = |name: &&str| !TASKS.iter().any(|(_, names)| names.contains(name));
    let others: Vec<_> = cli.get_subcommands().map(clap::Command::get_name).filter(has_no_task).collect();
    let mut list = String::new();
    for (task, names) in TASKS {
        let _ = writeln!(list, "{heading}{task}:{heading:#}");
        let names: &[&str] = if names.is_empty() { &others } else { names };
        for command in names.iter().filter_map(|name| cli.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            let _ = writeln!(list, "  {literal}{name:width$}{literal:#}  {about}");
        }
        list.push('\n');
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}\
         `codebrief COMMAND --help` lists a command's flags. Those below are the workbench's.\n\n{{all-args}}"
    );
    cli.mut_subcommands(|command| command.hide(true))
        .override_usage("codebrief [OPTIONS] [PATH]\n       codebrief <COMMAND>")
        .help_template(template)
}

/// What is wrong with `arguments` that open no workbench and start with no command, if a command
/// seems to be meant.
pub fn advice(cli: &clap::Command, arguments: &[OsString]) -> Option<String> {
    let names: Vec<&str> = cli.get_subcommands().map(clap::Command::get_name).collect();
    let first = arguments.first()?.to_str().filter(|first| !names.contains(first) && *first != "help")?;
    let is_word = !first.starts_with('-') && first.chars().all(|c| c.is_alphabetic() || c == '-' || c == '_');
    if is_word && !first.is_empty() && !Path::new(first).exists() {
        let word = first.to_lowercase().replace('_', "-");
        let holding = names.iter().copied().find(|name| word.len() > 2 && name.contains(&word));
        let advice =
            match holding.or(similar::get_close_matches(word.as_str(), &names, 1, LEAST_LIKENESS).pop()) {
                Some(name) => format!("Did you mean `codebrief {name}`?"),
                None => "`codebrief --help` lists the commands.".to_owned(),
            };
        return Some(format!("\"{first}\" is neither a command nor a folder. {advice}"));
    }
    // The word after a flag may be that flag's value.
    let is_flag = |word: &OsString| word.to_str().is_some_and(|word| word.starts_with('-'));
    let takes_value = |flag: &OsString| {
        let long = flag.to_str().and_then(|flag| flag.strip_prefix("--"));
        long.is_some()
            && cli.get_arguments().any(|it| it.get_long() == long && it.get_action().takes_values())
    };
    let free = arguments.windows(2).filter(|pair| !is_flag(&pair[0]) || !takes_value(&pair[0]));
    let name = free.filter_map(|pair| pair[1].to_str()).find(|word| names.contains(word))?;
    Some(format!("the command comes first. Did you mean `codebrief {name}`, with the rest after it?"))
}
