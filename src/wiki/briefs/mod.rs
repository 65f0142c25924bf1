//! The pages that the facts alone can write: each module's brief, traces and business rules.
//!
//! They cite their lines as a model's page does, so the viewer treats both alike.

mod brief;
mod diagrams;
mod flowchart;
mod rules;
mod traces;
mod writing;

use rayon::prelude::*;

use super::stores::StoreNames;
use crate::answers::rules::Rule;
use crate::facts::ComponentIndex;
use crate::grouping::{ModulePath, Profile};
use crate::prompt::Prompts;
use traces::WayIn;
use writing::Writing;

/// Each has a folder, in which a module's file has the name of its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Brief,
    Traces,
    Rules,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Brief, Self::Traces, Self::Rules];

    pub fn title(self) -> &'static str {
        match self {
            Self::Brief => "Brief",
            Self::Traces => "Traces",
            Self::Rules => "Rules",
        }
    }

    pub fn file(self, page_file: &str) -> String {
        let folder = match self {
            Self::Brief => "briefs",
            Self::Traces => "traces",
            Self::Rules => "rules",
        };
        format!("{folder}/{page_file}")
    }
}

/// What is written about one module.
pub struct Briefing {
    pub title: String,
    pub depth: usize,
    pub page_file: String,
    /// Those of its own code.
    pub files: Vec<String>,
    /// Masked Markdown. The brief comes first, and a view with nothing to say is absent.
    pub views: Vec<(View, String)>,
}

/// A module, with the ways in and the rules of its own code.
struct Subject<'a> {
    path: ModulePath,
    page_file: String,
    profile: Profile<'a>,
    /// What it holds outside its sub-modules, tests aside.
    own: Vec<ComponentIndex>,
    ways_in: Vec<WayIn<'a>>,
    rules: Vec<Rule>,
}

/// Parents before their children.
pub fn write(prompts: &Prompts, stores: &StoreNames) -> Vec<Briefing> {
    let (analysis, placement) = (prompts.analysis(), prompts.placement());
    let writing = Writing::new(prompts, stores);
    let modules = placement.modules.iter().filter(|module| module.component_count > 0);
    let modules = modules.map(|module| (module.path.clone(), module.own.clone()));
    let modules: Vec<_> = [(ModulePath::root(), Vec::new())].into_iter().chain(modules).collect();
    let glossary = prompts.outgoing_glossary();
    let subjects: Vec<Subject<'_>> = modules
        .into_par_iter()
        .map(|(path, mut own)| {
            own.retain(|&component| !analysis[component].declared.is_test);
            Subject {
                page_file: prompts.page_file(&path),
                profile: Profile::new(analysis, placement, &path),
                ways_in: traces::ways_in(&writing, &own),
                rules: crate::answers::rules::rules(analysis, &own, &|name, holder| {
                    glossary.trusted_name(name, holder)
                }),
                own,
                path,
            }
        })
        .collect();
    let briefing = |(position, subject): (usize, &Subject<'_>)| {
        let later = &subjects[position + 1..];
        let below = &later[..later.iter().take_while(|it| it.path.depth() > subject.path.depth()).count()];
        let texts = [
            Some(brief::page(&writing, subject, below)),
            traces::page(&writing, subject, below),
            rules::page(&writing, subject, below),
        ];
        let views = View::ALL.into_iter().zip(texts);
        let mut files: Vec<_> = subject.own.iter().map(|&it| analysis.file_of(it).path.clone()).collect();
        files.dedup();
        Briefing {
            files,
            title: prompts.masked(if subject.path.is_root() { "Overview" } else { subject.path.name() }),
            depth: subject.path.depth(),
            page_file: subject.page_file.clone(),
            views: views.filter_map(|(view, text)| Some((view, text?))).collect(),
        }
    };
    subjects.par_iter().enumerate().map(briefing).collect()
}
