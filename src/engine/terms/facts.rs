//! What the code shows of a concept. Gathering it reads programs, and no edit of its wording changes
//! it, so the last few answers are kept.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::engine::Workspace;
use crate::engine::memo::Memo;
use crate::facts::{Analysis, ComponentId, ComponentIndex, Lines};
use crate::glossary::definitions::usage;
use crate::glossary::{self, Concept, Entry, TermFacts};
use crate::session::Session;

const MOST_SPELLINGS: usize = 12;

/// By a concept's identifiers, and the code that is out of scope.
pub type KeptFacts = Memo<(Vec<String>, Arc<BTreeMap<ComponentId, String>>), InTheCode>;

/// Of the code in scope.
pub struct InTheCode {
    /// As it is declared: `PIC S9(10)V99`. May be empty.
    pub type_name: String,
    /// Its most telling declaration, with the component. May be empty.
    pub declaration: String,
    /// The first few of its other spellings.
    pub spellings: Vec<String>,
    /// Where it is stored, set, tested and shown, and its values.
    pub facts: Vec<String>,
    /// Lines that use it.
    pub usage: Vec<String>,
}

/// A line at which a concept is stored, set, tested or shown.
pub struct FactLine {
    /// "Set in PAY100".
    pub fact: String,
    pub place: (String, u32),
    pub code: String,
}

/// `concept` has the spelling that was asked about first.
pub fn in_the_code(workspace: &Workspace, session: &Session, concept: &Concept) -> Arc<InTheCode> {
    let identifiers = concept.entries().map(|entry| entry.identifier.clone()).collect();
    workspace.term_facts.get_or_make((identifiers, session.out_of_scope.clone()), || {
        let (analysis, in_scope) = (workspace.analysis(), scope(workspace.analysis(), session));
        let sites = glossary::sites_by_use(analysis, &concept.spellings[0].identifier);
        let site = sites.into_iter().find(|site| in_scope(site.component));
        let declared = site.map(|site| glossary::declaration(analysis, site));
        let others = concept.spellings.iter().skip(1).take(MOST_SPELLINGS).map(|it| it.identifier.clone());
        let is_in_scope =
            |other: &String| glossary::components_using(analysis, other).into_iter().any(&in_scope);
        InTheCode {
            declaration: declared.as_ref().map_or_else(String::new, |declared| {
                format!("{} (in {})", declared.text, analysis[declared.place.component].declared.name)
            }),
            type_name: declared.map(|declared| declared.type_name).unwrap_or_default(),
            spellings: others.filter(is_in_scope).collect(),
            facts: TermFacts::of(analysis, concept, &in_scope, TermFacts::LINES_FOR_ONE).lines(),
            usage: usage(analysis, concept, &in_scope),
        }
    })
}

/// Every such line. It reads all the programs that use the concept.
pub fn fact_lines(workspace: &Workspace, identifier: &str) -> Vec<FactLine> {
    let (analysis, session) = (workspace.analysis(), workspace.session());
    let concept = concept_spelled(workspace, identifier);
    let places = TermFacts::of(analysis, &concept, scope(analysis, session), u32::MAX).places.into_iter();
    let lines = places.map(|fact| {
        let file = analysis.files.binary_search_by(|file| file.path.cmp(&fact.path));
        let code = file.map_or("", |at| analysis.files[at].slice(Lines { start: fact.line, end: fact.line }));
        FactLine {
            fact: format!("{} {}", fact.kind.opening(), fact.holder),
            place: (fact.path, fact.line),
            code: code.split_whitespace().collect::<Vec<_>>().join(" "),
        }
    });
    lines.collect()
}

pub(super) fn concept_spelled(workspace: &Workspace, identifier: &str) -> Concept {
    let glossary = &workspace.session().glossary;
    let entry = glossary.get(identifier).cloned().unwrap_or_else(|| Entry::new(identifier, "").into());
    glossary.concept_spelled(&entry)
}

/// Tells whether a component may enter a prompt.
pub fn scope(analysis: &Analysis, session: &Session) -> impl Fn(ComponentIndex) -> bool + use<> {
    let out: HashSet<_> = session.out_of_scope.keys().filter_map(|id| analysis.resolve(id)).collect();
    move |component| !out.contains(&component)
}
