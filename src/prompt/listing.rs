//! A prompt's own code: one listing for each file, headed by what the analysis knows of it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::excerpt::Excerpt;
use super::memo::Memo;
use super::near_copies::Originals;
use super::numbering::{Row, listed};
use super::outline::Outline;
use crate::facts::{Analysis, DataAccess, DependencyKind, Lines};
use crate::readers::{Abridgement, NumberedLine, Omission};

/// The most names in one list of facts.
const MAX_NAMES: usize = 30;

#[derive(Serialize)]
pub struct Listing<'a> {
    path: &'a str,
    language: &'static str,
    /// What a citation calls the file, where its name alone would not tell it from another.
    cited_as: Option<&'a str>,
    /// The earlier file of the prompt whose lines stand for some of this one's.
    near_copy_of: Option<String>,
    components: Vec<Facts<'a>>,
    code: String,
}

/// What a reader must be told of the listings of one prompt.
#[derive(Default, Serialize)]
pub struct Legend {
    left_out: BTreeSet<Omission>,
    libraries: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct Facts<'a> {
    id: &'a str,
    kind: &'static str,
    /// "lines 1-400", for a component that was cut.
    portion: Option<String>,
    entry_point: Option<&'a str>,
    used_outside: bool,
    reads: Vec<&'a str>,
    writes: Vec<&'a str>,
    may_call: Vec<&'a str>,
    absent: Vec<&'a str>,
}

pub fn listings<'a>(analysis: &'a Analysis, memo: &Memo, outline: &Outline) -> (Vec<Listing<'a>>, Legend) {
    let abridgements: Vec<_> =
        outline.excerpts.iter().map(|it| memo.abridgement(analysis, it.component)).collect();
    let abridged: Vec<_> =
        outline.excerpts.iter().copied().zip(abridgements.iter().map(|it| &**it)).collect();
    let (mut listings, mut originals) = (Vec::new(), Originals::default());
    let in_same_file = Excerpt::in_same_file(analysis);
    for excerpts in abridged.chunk_by(|a, b| in_same_file(&a.0, &b.0)) {
        let file = analysis.file_of(excerpts[0].0.component);
        let name = memo.cited_as(analysis, &file.path);
        let (mut rows, mut near_copy_of) = (Vec::new(), None);
        for (index, lines) in stretches(analysis, excerpts).into_iter().enumerate() {
            rows.extend((index > 0).then(|| Row::Remark("other code of this file is not shown here".into())));
            let (more, original) = originals.rows(name, lines);
            rows.extend(more);
            near_copy_of = near_copy_of.or(original);
        }
        listings.push(Listing {
            path: &file.path,
            language: file.language,
            cited_as: Some(name).filter(|name| name.contains('/')),
            near_copy_of: near_copy_of.map(str::to_owned),
            components: excerpts.iter().map(|&(excerpt, _)| Facts::of(analysis, excerpt, outline)).collect(),
            code: listed(&rows),
        });
    }
    let legend = Legend {
        left_out: abridgements.iter().flat_map(|it| &it.omissions).copied().collect(),
        libraries: abridgements.iter().flat_map(|it| &it.libraries).cloned().collect(),
    };
    (listings, legend)
}

/// The lines of one file's excerpts, divided where code lies between them that is not shown.
fn stretches<'a>(
    analysis: &'a Analysis,
    excerpts: &[(Excerpt, &'a Abridgement)],
) -> Vec<Vec<NumberedLine<'a>>> {
    let index = analysis[excerpts[0].0.component].file;
    let is_code = |line: u32| {
        let mut spans = analysis.components_in(index).flat_map(|component| &analysis[component].spans);
        spans.any(|span| span.contains(line))
    };
    let mut spans = Vec::new();
    for &(excerpt, abridgement) in excerpts {
        spans.extend(excerpt.spans(analysis).map(|span| (span, abridgement)));
    }
    spans.sort_unstable_by_key(|(span, _)| *span);
    let (mut stretches, mut lines, mut next) = (Vec::new(), Vec::new(), None);
    for (span, abridgement) in spans {
        if next.is_some_and(|next| next < span.start && (is_code(next) || is_code(span.start - 1))) {
            stretches.push(std::mem::take(&mut lines));
        }
        let unseen = Lines { start: span.start.max(next.unwrap_or_default()), ..span };
        lines.extend(abridgement.lines(&analysis[index], unseen));
        next = next.max(Some(span.end + 1));
    }
    stretches.push(lines);
    stretches
}

impl<'a> Facts<'a> {
    pub fn of(analysis: &'a Analysis, excerpt: Excerpt, outline: &Outline) -> Self {
        let component = &analysis[excerpt.component];
        let stores = |is_wanted: fn(&&DataAccess) -> bool| {
            names(component.data_access.iter().filter(is_wanted).map(|access| access.store.as_str()))
        };
        let inferred = component.depends_on.iter().filter(|dependency| {
            dependency.inferred
                && dependency.kind == DependencyKind::Calls
                && outline.withheld.binary_search(&dependency.target).is_err()
        });
        let from_here =
            &analysis.unresolved[analysis.unresolved.partition_point(|it| it.from < excerpt.component)..];
        let absent = from_here
            .iter()
            .take_while(|it| it.from == excerpt.component)
            .filter(|it| excerpt.shows_line(it.line));
        Self {
            id: component.id.as_str(),
            kind: component.declared.kind.as_str(),
            portion: excerpt.lines.map(|lines| format!("lines {}-{}", lines.start, lines.end)),
            entry_point: component.declared.entry_point.as_deref(),
            used_outside: outline.used_outside.binary_search(&excerpt.component).is_ok(),
            reads: stores(|access| access.reads),
            writes: stores(|access| access.writes),
            may_call: names(inferred.map(|dependency| analysis[dependency.target].declared.name.as_str())),
            absent: names(absent.map(|unresolved| unresolved.name.as_str())),
        }
    }
}

pub fn names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();
    if names.len() > MAX_NAMES {
        names.truncate(MAX_NAMES);
        names.push("others");
    }
    names
}
