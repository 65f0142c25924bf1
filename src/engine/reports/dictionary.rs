//! The reference tables: the data dictionary, the entry points, the routes and the data access.

use serde::Serialize;

use super::code::Code;
use crate::base::files::pretty_json;
use crate::engine::Workspace;
use crate::facts::dictionary::{self, Row};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TableFormat {
    /// Markdown
    #[value(alias = "markdown")]
    Md,
    /// For a spreadsheet
    Csv,
    /// For a script
    Json,
}

impl TableFormat {
    fn write<R: Row + Serialize>(self, title: &str, rows: &[R]) -> String {
        match self {
            Self::Md => dictionary::markdown(title, rows),
            Self::Csv => dictionary::csv(rows),
            Self::Json => pretty_json(&rows),
        }
    }
}

/// Every field and constant, with its meaning from the glossary.
pub fn data(workspace: &Workspace, format: TableFormat) -> String {
    let (analysis, glossary) = (workspace.analysis(), &workspace.session().glossary);
    let look_up = |name: &str, record: &str| glossary.meaning(name, record);
    let rows = dictionary::data_rows(analysis, &Vec::from_iter(analysis.indices()), &look_up);
    format.write("Data dictionary", &rows)
}

impl Code {
    pub fn entry_points(&self, format: TableFormat) -> String {
        format
            .write("Entry points", &dictionary::entry_point_rows(&self.0, &Vec::from_iter(self.0.indices())))
    }

    pub fn routes(&self, format: TableFormat) -> String {
        format.write("Routes", &dictionary::route_rows(&self.0, &Vec::from_iter(self.0.indices())))
    }

    pub fn data_access(&self, format: TableFormat) -> String {
        format.write("Data access", &dictionary::access_rows(&self.0, &Vec::from_iter(self.0.indices())))
    }
}
