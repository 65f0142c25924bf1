//! Every edge with its place.

use serde::Serialize;

use crate::facts::{Analysis, DependencyKind};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EdgeRow<'a> {
    /// A component's id, as `to` is.
    pub from: &'a str,
    pub to: &'a str,
    pub kind: DependencyKind,
    pub path: &'a str,
    pub line: u32,
    pub inferred: bool,
    /// The member of `to` that is named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<&'a str>,
}

/// By component and place. A line that names one thing twice has one row.
pub fn edge_rows(analysis: &Analysis) -> Vec<EdgeRow<'_>> {
    let mut rows = Vec::new();
    for from in analysis.indices() {
        rows.extend(analysis[from].edges.iter().map(|edge| {
            let target = &analysis[edge.target];
            EdgeRow {
                from: analysis[from].id.as_str(),
                to: target.id.as_str(),
                kind: edge.kind,
                path: analysis.path_of(from, &edge.place),
                line: edge.place.line,
                inferred: edge.inferred,
                member: edge.member.map(|member| target.declared.members[member as usize].name.as_str()),
            }
        }));
    }
    rows.dedup();
    rows
}
