//! Measures opening a source folder and pressing keys in it, as ratios and times from one run.
//!
//! `cargo bench --bench workbench -- FOLDER [open|placing|queries|keys]`

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use codebrief::internals::{Headless, MemberKind, OpenOptions, Progress, Workspace, bare_parse};

const ROUNDS: usize = 5;

/// As in the program. Tree-sitter keeps the system's here, so that the bare parse is a plain one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    let is_wanted = |part| only.as_deref().is_none_or(|only| only == part);
    if is_wanted("open") {
        opening(&source, &scratch.path().join("XDG_CACHE_HOME"))?;
    }
    if is_wanted("placing") {
        placing(&open(&source)?)?;
    }
    if is_wanted("queries") {
        queries(&open(&source)?);
    }
    if is_wanted("keys") {
        let workspace = open(&source)?;
        prompts(&workspace);
        keys(workspace)?;
    }
    Ok(())
}

fn open(source: &Path) -> Result<Workspace> {
    Workspace::open(&OpenOptions { path: source.to_owned(), ..OpenOptions::default() }, &Progress::default())
}

/// Times the real program up to its first prompt. The rounds interleave, so that a busy machine slows
/// every measure alike.
fn opening(source: &Path, cache: &Path) -> Result<()> {
    let first_prompt = ["prompt", "--module", "overview"];
    let run = |command: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_codebrief")).args(command).arg(source).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    };
    let analysis = open(source)?.analysis().clone();
    let lines: u32 = analysis.files.iter().map(|file| file.line_count).sum();
    println!("{} files, {lines} lines, {} components", analysis.files.len(), analysis.components.len());
    let mut times: [Vec<Duration>; 4] = Default::default();
    for _ in 0..ROUNDS {
        for folder in [cache, &source.join(".codebrief")] {
            let _ = fs::remove_dir_all(folder);
        }
        timed(&mut times[0], || bare_parse(&analysis));
        timed(&mut times[1], || run(&first_prompt))?;
        run(&["save"])?;
        timed(&mut times[2], || run(&first_prompt))?;
        let changed = source.join(&analysis.files[analysis.files.len() / 2].path);
        fs::write(&changed, [fs::read(&changed)?, b"\n".to_vec()].concat())?;
        timed(&mut times[3], || run(&first_prompt))?;
    }
    let [bare, cold, same, edited] = times.map(|mut times| percentile(&mut times, 50));
    let bare = bare / thread::available_parallelism()?.get() as f64;
    println!("bare parse, per core        {bare:9.1} ms");
    println!("first prompt, empty cache   {cold:9.1} ms  {:.2} x bare parse", cold / bare);
    println!("again, nothing changed      {same:9.1} ms  {:.2} x the first", same / cold);
    println!("again, one file changed     {edited:9.1} ms  {:.2} x the first", edited / cold);
    Ok(())
}

/// Places all the code from the name of each top module and three of its components, drawn at random.
fn placing(workspace: &Workspace) -> Result<()> {
    let (mut random, placement) = (fastrand::Rng::with_seed(1), workspace.prompts().placement());
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        let mut wanted = String::new();
        for module in placement.modules.iter().filter(|module| module.path.depth() == 1) {
            let examples = random.choose_multiple(placement.components_within(&module.path), 3);
            let ids: Vec<_> = examples.into_iter().map(|it| workspace.analysis()[it].id.as_str()).collect();
            wanted += &format!("{} = {}\n", module.path.name(), ids.join(", "));
        }
        timed(&mut times, || workspace.clone().place(&wanted))?;
    }
    report("placing from examples", times);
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

/// Asks about components and fields that are drawn at random.
fn queries(workspace: &Workspace) {
    let (mut random, components) = (fastrand::Rng::with_seed(1), &workspace.analysis().components);
    let members = components.iter().flat_map(|component| &component.declared.members);
    let fields: Vec<_> = members.filter(|member| member.kind == MemberKind::Field).collect();
    let modules = workspace.prompts().ids();
    let mut times: [Vec<Duration>; 5] = Default::default();
    for _ in 0..50 {
        let field = random.choice(&fields).map_or("", |field| &field.name);
        let start = random.choice(components).map_or("", |component| component.id.as_str());
        timed(&mut times[0], || workspace.uses(field));
        timed(&mut times[1], || workspace.impact(field));
        timed(&mut times[2], || workspace.trace(start));
        random.choice(&modules).map(|id| timed(&mut times[3], || workspace.brief(&id.module)));
    }
    timed(&mut times[4], || workspace.assess());
    ["uses", "impact", "trace", "brief", "assess"]
        .into_iter()
        .zip(times)
        .for_each(|(name, times)| report(name, times));
}

/// Each step is the keys to press, of which those after `|` are timed: up to the frame that
/// answers the key, and up to the one in which every pane has its text.
/// `any` goes down a random number of rows. No key waits for the background work of the one before.
fn keys(workspace: Workspace) -> Result<()> {
    let scenarios = [
        ("moving in the tree", "", "| down", 300, "home"),
        ("filtering the tree", "", "/ | r e a d e r backspace backspace esc", 25, ""),
        ("diff after a move", "/ e enter", "down down m any | enter", 100, "esc home down"),
        ("moving in the glossary", "2 g", "| down", 200, ""),
        ("filtering all terms", "", "/ | n a m e backspace s t esc", 25, ""),
        ("diff after a term edit", "", "down e x | enter", 100, ""),
        ("undo", "", "| u", 100, ""),
    ];
    let (mut random, modules) = (fastrand::Rng::with_seed(1), workspace.session().tree.walk().len().max(1));
    let mut workbench = Headless::new(workspace, 160, 45)?;
    for (name, before, step, repeats, after) in scenarios {
        let (untimed, measured) = step.split_once('|').context("a step has a bar")?;
        let (mut answers, mut finished) = (Vec::new(), Vec::new());
        before.split_whitespace().try_for_each(|key| workbench.press(key))?;
        workbench.settle();
        for _ in 0..repeats {
            for key in untimed.split_whitespace() {
                let (key, presses) = if key == "any" { ("down", random.usize(..modules)) } else { (key, 1) };
                workbench.press_times(key, presses)?;
                workbench.finish_frame()?;
            }
            for key in measured.split_whitespace() {
                timed(&mut finished, || {
                    timed(&mut answers, || workbench.press(key))?;
                    workbench.finish_frame()
                })?;
            }
        }
        if env::var_os("SHOW_SCREENS").is_some() {
            println!("{}", workbench.screen());
        }
        after.split_whitespace().try_for_each(|key| workbench.press(key))?;
        report(name, answers);
        report("  finished", finished);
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
