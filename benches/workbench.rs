//! Measures opening a source folder and pressing keys in it, as ratios and times from one run.
//!
//! `cargo bench --bench workbench -- FOLDER [open|keys]`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use codebrief::internals::{Headless, OpenOptions, Progress, Workspace, bare_parse};

const ROUNDS: usize = 5;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let folder = PathBuf::from(arguments.next().unwrap_or_else(|| "examples/claims".to_owned()));
    let only = arguments.next();
    let scratch = tempfile::tempdir()?;
    for variable in ["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"] {
        // SAFETY: no other thread has started.
        unsafe { env::set_var(variable, scratch.path().join(variable)) };
    }
    let source = scratch.path().join("source");
    copy(&folder, &source).with_context(|| format!("cannot copy {}", folder.display()))?;
    if only.as_deref() != Some("keys") {
        opening(&source, &scratch.path().join("XDG_CACHE_HOME"))?;
    }
    if only.as_deref() != Some("open") {
        let workspace = open(&source)?;
        prompts(&workspace);
        keys(workspace)?;
    }
    Ok(())
}

fn open(source: &Path) -> Result<Workspace> {
    Workspace::open(&OpenOptions { path: source.to_owned(), ..OpenOptions::default() }, &Progress::default())
}

/// The rounds interleave, so that a busy machine slows every measure alike.
fn opening(source: &Path, cache: &Path) -> Result<()> {
    let mut times: [Vec<Duration>; 4] = Default::default();
    for round in 0..ROUNDS {
        for folder in [cache, &source.join(".codebrief")] {
            let _ = fs::remove_dir_all(folder);
        }
        let mut workspace = timed(&mut times[1], || open(source))?;
        let analysis = workspace.analysis().clone();
        timed(&mut times[0], || bare_parse(&analysis));
        workspace.save()?;
        if round == 0 {
            let lines: u32 = analysis.files.iter().map(|file| file.line_count).sum();
            let (components, terms) = (analysis.components.len(), workspace.session().glossary.len());
            println!("{} files, {lines} lines, {components} components, {terms} terms", analysis.files.len());
        }
        timed(&mut times[2], || open(source))?;
        let changed = source.join(&analysis.files[analysis.files.len() / 2].path);
        fs::write(&changed, [fs::read(&changed)?, b"\n".to_vec()].concat())?;
        timed(&mut times[3], || open(source))?;
    }
    let [bare, cold, same, edited] = times.map(|mut times| percentile(&mut times, 50));
    println!("bare parse                  {bare:9.1} ms");
    println!("cold open                   {cold:9.1} ms  {:.2} x bare parse", cold / bare);
    println!("reopen, nothing changed     {same:9.1} ms  {:.2} x cold open", same / cold);
    println!("reopen, one file changed    {edited:9.1} ms  {:.2} x cold open", edited / cold);
    Ok(())
}

fn prompts(workspace: &Workspace) {
    let ids = workspace.prompts().ids();
    let mut times = Vec::new();
    for id in ids.iter().step_by(ids.len().div_ceil(300).max(1)) {
        timed(&mut times, || workspace.prompts().build(id));
    }
    report("one prompt", times);
}

/// Each step is the keys to press, of which those after `|` are timed up to the finished frame.
/// Background work ends at the bar, as it would while a person reads or types.
fn keys(workspace: Workspace) -> Result<()> {
    let scenarios = [
        ("moving in the tree", "", "| down", 300, "home"),
        ("filtering the tree", "", "/ | r e a d e r backspace backspace esc", 25, ""),
        ("diff after a move", "/ e enter", "down down m | enter", 100, "esc home down"),
        ("moving in the glossary", "2 g", "| down", 200, ""),
        ("filtering all terms", "", "/ | n a m e backspace s t esc", 25, ""),
        ("diff after a term edit", "", "down e x | enter", 100, ""),
        ("undo", "", "| u", 100, ""),
    ];
    let mut workbench = Headless::new(workspace, 160, 45)?;
    for (name, before, step, repeats, after) in scenarios {
        let (untimed, measured) = step.split_once('|').context("a step has a bar")?;
        let mut times = Vec::new();
        before.split_whitespace().try_for_each(|key| workbench.press(key))?;
        for _ in 0..repeats {
            untimed.split_whitespace().try_for_each(|key| workbench.press(key))?;
            workbench.settle();
            measured.split_whitespace().try_for_each(|key| timed(&mut times, || workbench.press(key)))?;
        }
        if env::var_os("SHOW_SCREENS").is_some() {
            println!("{}", workbench.screen());
        }
        after.split_whitespace().try_for_each(|key| workbench.press(key))?;
        report(name, times);
    }
    Ok(())
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    times.push(started.elapsed());
    result
}

/// In milliseconds.
fn percentile(times: &mut [Duration], percent: usize) -> f64 {
    times.sort();
    times
        .get((times.len() * percent).div_ceil(100).saturating_sub(1))
        .map_or(0.0, |time| time.as_secs_f64() * 1e3)
}

fn report(name: &str, mut times: Vec<Duration>) {
    let [median, p99] = [50, 99].map(|percent| percentile(&mut times, percent));
    println!("{name:<27} {median:9.1} ms  p99 {p99:.1} ms");
}

/// The benchmark saves a session and changes a file, so it works on a copy.
fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in ignore::Walk::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.path().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.path().is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
