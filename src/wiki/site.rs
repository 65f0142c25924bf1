//! All of the wiki that needs no model: briefs, reference pages, trees, checks, the viewer and metadata.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::briefs::{self, Briefing, View};
use super::git::{self, Checkout};
use super::metadata::{self, Metadata};
use super::page_file::{self, Footer};
use super::stores::StoreNames;
use super::writer::Page;
use super::{GenerateOptions, Report, checks, llms_txt, markdown, mermaid, read_ours, record, viewer};
use crate::base::files::{FileCache, OutputFolder, Ownership, UserFolder, pretty_json};
use crate::base::progress::Progress;
use crate::facts::dictionary;
use crate::glossary::Format;
use crate::grouping::{ModuleTree, TreeEdit};
use crate::model::ModelError;
use crate::projection::Artifact;
use crate::prompt::Prompts;

/// A page as a reader finds it.
pub struct SitePage {
    pub file: String,
    pub title: String,
    pub depth: usize,
    /// What is on disk, which may be an older page or a hand's edit of ours.
    pub text: Option<String>,
    pub is_by_model: bool,
    pub footer: Footer,
}

pub struct Site<'a> {
    prompts: &'a Prompts,
    options: &'a GenerateOptions,
    briefings: Vec<Briefing>,
    /// Parents before their children, then the reference pages.
    pages: Vec<SitePage>,
    /// The curated tree, with the sub-modules that the model added.
    tree: ModuleTree,
    /// `(name, content)`, all but the model's pages.
    files: Vec<(String, String)>,
    diagram_cache: Option<FileCache>,
}

impl<'a> Site<'a> {
    pub fn new(
        prompts: &'a Prompts,
        options: &'a GenerateOptions,
        overview: Option<&Page>,
        folder: &OutputFolder,
    ) -> Self {
        let session = prompts.session();
        let diagram_cache = UserFolder::Cache
            .path()
            .filter(|_| !options.model.no_cache)
            .map(|it| FileCache::new(&it, "diagrams"));
        let mut site = Self {
            prompts,
            options,
            briefings: Vec::new(),
            pages: Vec::new(),
            tree: session.tree.unwrapped(),
            files: Vec::new(),
            diagram_cache,
        };
        let root = options.folder(session);
        for page in overview.into_iter().flat_map(Page::with_descendants) {
            site.add_page(page, read_ours(folder, &root, &page.file).or_else(|| page.text.clone()));
        }
        let stores = StoreNames::new(prompts);
        if super::has_pages(session) {
            site.briefings = briefs::write(prompts, &stores);
        }
        for Briefing { page_file, views, .. } in &site.briefings {
            site.files.extend(views.iter().map(|(view, text)| (view.file(page_file), text.clone())));
        }
        site.add_reference("glossary.md", "Glossary", prompts.outgoing_glossary().write(Format::Md));
        let asks_for_dictionary = session
            .projection
            .as_ref()
            .is_some_and(|it| it.output_artifacts.contains(&Artifact::DataDictionary));
        if asks_for_dictionary || (overview.is_none() && super::has_pages(session)) {
            site.add_dictionary(&stores);
        }
        site.files.push(("module_tree.json".into(), masked_json(prompts, site.tree.to_json())));
        site.files.push((
            "first_module_tree.json".into(),
            masked_json(prompts, session.tree.unwrapped().to_json()),
        ));
        if options.github_pages {
            site.files.push((".nojekyll".into(), String::new()));
        }
        site
    }

    /// The pages that need no model, each with its file.
    pub fn pages_from_facts(&self) -> impl Iterator<Item = &(String, String)> {
        self.files.iter().filter(|(name, _)| name.ends_with(".md"))
    }

    fn add_page(&mut self, page: &Page, text: Option<String>) {
        if !page.delegated.is_empty() {
            // The writer has made this very edit already, so it cannot fail.
            let _ = self
                .tree
                .apply(TreeEdit::Regroup { module: page.module.clone(), children: page.delegated.clone() });
        }
        let title = self.prompts.masked(if page.module.is_root() { "Overview" } else { page.module.name() });
        let text = text.map(|text| self.prompts.masked(&page_file::plain(&text)));
        self.pages.push(SitePage {
            file: page.file.clone(),
            title,
            depth: page.module.depth(),
            text,
            is_by_model: true,
            footer: page.footer.clone(),
        });
    }

    fn add_reference(&mut self, file: &str, title: &str, text: String) {
        let text = self.prompts.masked(&text);
        // A module called "Routes" keeps the name of its page.
        let is_taken = self.pages.iter().any(|page| page.file.eq_ignore_ascii_case(file));
        let file = if is_taken { file.replace(".md", "--table.md") } else { file.to_owned() };
        self.files.push((file.clone(), text.clone()));
        self.pages.push(SitePage {
            file,
            title: title.into(),
            depth: 0,
            text: Some(text),
            is_by_model: false,
            footer: Footer::default(),
        });
    }

    fn add_dictionary(&mut self, stores: &StoreNames) {
        let prompts = self.prompts;
        let (analysis, glossary) = (prompts.analysis(), prompts.outgoing_glossary());
        let code: Vec<_> = analysis.indices().filter(|&it| prompts.is_in_scope(it)).collect();
        let data = dictionary::data_rows(analysis, &code, &|name, record| glossary.meaning(name, record));
        self.add_table("data-dictionary", "Data dictionary", &data);
        let entry_points = dictionary::entry_point_rows(analysis, &code);
        if !entry_points.is_empty() {
            self.add_table("entry-points", "Entry points", &entry_points);
        }
        let routes = dictionary::route_rows(analysis, &code);
        if !routes.is_empty() {
            self.add_table("routes", "Routes", &routes);
        }
        let access = dictionary::access_rows(analysis, &code);
        if !access.is_empty() {
            let named = stores.added_to(&access);
            self.add_reference("data-access.md", "Data access", dictionary::markdown("Data access", &named));
            self.files.push(("data-access.csv".into(), prompts.masked(&dictionary::csv(&access))));
        }
    }

    fn add_table(&mut self, stem: &str, title: &str, rows: &[impl dictionary::Row]) {
        self.add_reference(&format!("{stem}.md"), title, dictionary::markdown(title, rows));
        self.files.push((format!("{stem}.csv"), self.prompts.masked(&dictionary::csv(rows))));
    }

    /// How many of the pages that need no model are new, and how many the folder holds already.
    pub fn count_new_pages(&self, folder: &OutputFolder) -> (usize, usize) {
        let pages = self.pages_from_facts();
        let (current, new): (Vec<_>, Vec<_>) = pages.partition(|(name, text)| folder.wrote(name, text));
        (new.len(), current.len())
    }

    pub fn publish(
        mut self,
        folder: &mut OutputFolder,
        report: &mut Report,
        model: Option<String>,
        progress: &Progress,
    ) -> Result<()> {
        let written =
            self.pages.iter().filter(|page| page.is_by_model).filter_map(|page| page.text.as_deref());
        let room = viewer::Room::among(&self.briefings);
        let views = self.briefings.iter().flat_map(|briefing| {
            briefing.views.iter().map(|(view, text)| room.part_of(&view.file(&briefing.page_file), text))
        });
        let sources = written.chain(views).flat_map(markdown::diagrams).map(|(_, source)| source).collect();
        let drawings = mermaid::draw_all(sources, self.diagram_cache.as_ref(), progress);
        ensure!(!progress.is_cancelled(), ModelError::Cancelled);
        progress.start("Checking pages", 0);
        report.findings = checks::check(&self.pages, self.prompts, &report.folder);
        let viewer = viewer::Viewer {
            prompts: self.prompts,
            options: self.options,
            pages: &self.pages,
            briefings: &self.briefings,
            room: &room,
            edition: &self.edition(report),
            drawings: &drawings,
            findings: &report.findings,
        }
        .render(&mut report.warnings)?;
        self.files.push(("index.html".into(), viewer));
        if matches!(folder.ownership(llms_txt::FILE), Ownership::Absent | Ownership::Ours) {
            let project = self.prompts.masked(&self.prompts.session().settings.project);
            self.files
                .push((llms_txt::FILE.into(), llms_txt::render(&project, &self.pages, &self.briefings)));
        } else {
            report
                .warnings
                .push(format!("{} is your own, and is kept; delete it to get the wiki's", llms_txt::FILE));
        }
        self.add_metadata(report, model, folder);
        report.failures.extend(folder.write_all(&self.files)?.iter().map(ToString::to_string));
        self.remove_obsolete(folder, report)
    }

    /// The commit of the pages that the facts give, and the way to its files.
    fn edition(&self, report: &Report) -> Footer {
        let analysis = self.prompts.analysis();
        let checkout = Checkout::of(&analysis.root, &report.folder);
        let files: Vec<_> = analysis.files.iter().map(|file| file.path.clone()).collect();
        let commit =
            checkout.commit_of(&files).and_then(|_| git::last_commit(&analysis.root, &self.options.output));
        Footer { commit, links: checkout.links, ..Footer::default() }
    }

    fn add_metadata(&mut self, report: &Report, model: Option<String>, folder: &OutputFolder) {
        let written = self.pages.iter().filter(|page| page.is_by_model && page.text.is_some());
        let names = written.map(|page| &page.file).chain(self.files.iter().map(|(name, _)| name));
        let mut metadata = Metadata::new(self.prompts, &self.tree, names.cloned().collect(), model, report);
        if let Some(earlier) =
            read_ours(folder, &report.folder, metadata::FILE).filter(|_| report.written == 0)
        {
            metadata = metadata.dated_as(&earlier);
        }
        self.files.push((metadata::FILE.into(), masked_json(self.prompts, pretty_json(&metadata))));
    }

    /// Removes our pages of modules that are gone. Those that were paid for stay until the wiki is
    /// whole. The folder may hold other output of ours too.
    fn remove_obsolete(&self, folder: &mut OutputFolder, report: &mut Report) -> Result<()> {
        let pages = self.pages.iter().flat_map(|page| [page.file.clone(), record::file_for(&page.file)]);
        let kept: BTreeSet<String> = pages.chain(self.files.iter().map(|(name, _)| name.clone())).collect();
        let is_page = |name: &str| !name.contains('/') && (name.ends_with(".md") || name.ends_with(".csv"));
        let is_view = |name: &str| View::ALL.iter().any(|view| name.starts_with(&view.file("")));
        let may_go = |name: &str| {
            is_view(name) || (report.unwritten == 0 && (is_page(name) || name.starts_with(record::FOLDER)))
        };
        let edited = folder.remove(|name| !kept.contains(name) && may_go(name))?;
        let warning = |path: &PathBuf| {
            format!("{} is no longer part of the wiki, but stays since it was edited", path.display())
        };
        report.warnings.extend(edited.iter().map(warning));
        Ok(())
    }
}

/// Masks each key and string by itself, so that no pattern can break the JSON.
fn masked_json(prompts: &Prompts, json: String) -> String {
    fn masked(prompts: &Prompts, value: Value) -> Value {
        match value {
            Value::String(text) => prompts.masked(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| masked(prompts, item)).collect(),
            Value::Object(keys) => {
                keys.into_iter().map(|(key, value)| (prompts.masked(&key), masked(prompts, value))).collect()
            }
            other => other,
        }
    }
    if prompts.session().settings.mask.is_empty() {
        return json;
    }
    pretty_json(&masked(prompts, serde_json::from_str(&json).expect("we wrote it")))
}
