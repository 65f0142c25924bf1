//! All of the wiki that needs no model: reference pages, trees, checks, the viewer and metadata.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::metadata::{self, Metadata};
use super::page_file::{self, Footer};
use super::writer::Page;
use super::{GenerateOptions, Report, checks, llms_txt, markdown, mermaid, read_ours, record, viewer};
use crate::base::files::{FileCache, OutputFolder, UserFolder, pretty_json};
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
    #[expect(dead_code)]
    pub footer: Footer,
}

pub struct Site<'a> {
    prompts: &'a Prompts,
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
            pages: Vec::new(),
            tree: session.tree.unwrapped(),
            files: Vec::new(),
            diagram_cache,
        };
        let root = options.folder(session);
        for page in overview.into_iter().flat_map(Page::with_descendants) {
            site.add_page(page, read_ours(folder, &root, &page.file).or_else(|| page.text.clone()));
        }
        site.add_reference("glossary.md", "Glossary", prompts.outgoing_glossary().write(Format::Md));
        if session
            .projection
            .as_ref()
            .is_some_and(|it| it.output_artifacts.contains(&Artifact::DataDictionary))
        {
            site.add_dictionary();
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
        self.files.push((file.into(), text.clone()));
        self.pages.push(SitePage {
            file: file.into(),
            title: title.into(),
            depth: 0,
            text: Some(text),
            is_by_model: false,
            footer: Footer::default(),
        });
    }

    fn add_dictionary(&mut self) {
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
            self.add_table("data-access", "Data access", &access);
        }
    }

    fn add_table(&mut self, stem: &str, title: &str, rows: &[impl dictionary::Row]) {
        self.add_reference(&format!("{stem}.md"), title, dictionary::markdown(title, rows));
        self.files.push((format!("{stem}.csv"), self.prompts.masked(&dictionary::csv(rows))));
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
        let sources = written.flat_map(markdown::diagrams).map(|(_, source)| source).collect();
        let drawings = mermaid::draw_all(sources, self.diagram_cache.as_ref(), progress);
        ensure!(!progress.is_cancelled(), ModelError::Cancelled);
        progress.start("Checking pages", 0);
        report.findings = checks::check(&self.pages, self.prompts, &report.folder);
        let viewer = viewer::render(self.prompts, &self.pages, &drawings, &report.findings)?;
        self.files.push(("index.html".into(), viewer));
        let project = self.prompts.masked(&self.prompts.session().settings.project);
        self.files.push((llms_txt::FILE.into(), llms_txt::render(&project, &self.pages)));
        self.add_metadata(report, model, folder);
        report.failures.extend(folder.write_all(&self.files)?.iter().map(ToString::to_string));
        if report.unwritten == 0 {
            self.remove_obsolete(folder, report)?;
        }
        Ok(())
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

    /// Removes our pages of modules that are gone. The folder may hold other output of ours too.
    fn remove_obsolete(&self, folder: &mut OutputFolder, report: &mut Report) -> Result<()> {
        let pages = self.pages.iter().flat_map(|page| [page.file.clone(), record::file_for(&page.file)]);
        let kept: BTreeSet<String> = pages.chain(self.files.iter().map(|(name, _)| name.clone())).collect();
        let is_page = |name: &str| !name.contains('/') && (name.ends_with(".md") || name.ends_with(".csv"));
        let edited = folder
            .remove(|name| !kept.contains(name) && (is_page(name) || name.starts_with(record::FOLDER)))?;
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
