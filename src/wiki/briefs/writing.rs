//! Names, citations, links and tables as Markdown. Each text is masked before it is escaped.

use super::View;
use crate::base::files::table;
use crate::facts::{Analysis, ComponentIndex, Lines, Place};
use crate::grouping::ModulePath;
use crate::prompt::Prompts;
use crate::wiki::citation::{Cited, Sources};
use crate::wiki::stores::StoreNames;

pub struct Writing<'a> {
    pub prompts: &'a Prompts,
    pub analysis: &'a Analysis,
    pub stores: &'a StoreNames,
    pub sources: Sources<'a>,
}

impl<'a> Writing<'a> {
    pub fn new(prompts: &'a Prompts, stores: &'a StoreNames) -> Self {
        Self { prompts, analysis: prompts.analysis(), stores, sources: Sources::new(prompts) }
    }

    pub fn text(&self, text: &str) -> String {
        table::markdown_text(&self.prompts.masked(text)).into_owned()
    }

    pub fn code(&self, code: &str) -> String {
        let code = self.prompts.masked(code);
        // These would end a code span or a table's cell.
        if code.is_empty() || code.contains(|c: char| matches!(c, '`' | '|') || c.is_control()) {
            return table::markdown_text(&code).into_owned();
        }
        format!("`{code}`")
    }

    pub fn name(&self, component: ComponentIndex) -> String {
        self.code(&self.analysis[component].declared.name)
    }

    /// By the file's name alone where that is unique.
    pub fn cite(&self, path: &str, [first, last]: [u32; 2]) -> String {
        self.code(
            &self.sources.citation(Cited { path, lines: Lines { start: first, end: last } }).to_string(),
        )
    }

    pub fn cite_place(&self, component: ComponentIndex, place: &Place) -> String {
        self.cite(self.analysis.path_of(component, place), [place.line; 2])
    }

    pub fn title(&self, module: &ModulePath) -> String {
        self.text(if module.is_root() { &self.prompts.session().settings.project } else { module.name() })
    }

    /// A link to a view of a module, by its name.
    pub fn module(&self, module: &ModulePath, view: View) -> String {
        link(&self.title(module), view, &self.prompts.page_file(module), "")
    }
}

/// `text` is Markdown already. `anchor` is empty for the top of the page.
pub fn link(text: &str, view: View, page_file: &str, anchor: &str) -> String {
    let hash = if anchor.is_empty() { "" } else { "#" };
    format!("[{text}](../{}{hash}{anchor})", view.file(page_file))
}

/// A table of cells that are Markdown already, without the columns that are empty throughout.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let columns: Vec<_> = (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    if columns.is_empty() {
        return String::new();
    }
    let line = |cells: [&str; N]| {
        format!("| {} |\n", columns.iter().map(|&column| cells[column]).collect::<Vec<_>>().join(" | "))
    };
    let body: String = rows.iter().map(|row| line(row.each_ref().map(String::as_str))).collect();
    format!("{}{}{body}", line(header), line(["---"; N]))
}

/// The blocks that are not empty, each after a blank line.
pub fn blocks(blocks: &[String]) -> String {
    blocks.iter().filter(|block| !block.is_empty()).map(|block| format!("\n{}\n", block.trim_end())).collect()
}

/// Nothing if all of its blocks are empty.
pub fn section(heading: &str, parts: &[String]) -> String {
    match blocks(parts) {
        body if body.is_empty() => body,
        body => format!("\n## {heading}\n{body}"),
    }
}
