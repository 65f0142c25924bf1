//! The pass over a file's identifiers: what each component mentions, and which dotted names it
//! uses that no local variable hides.

use std::ops::Range;

use compact_str::CompactString;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::grammar::Class;
use super::{Mark, Node, Outline};
use crate::facts::{Clue, ClueKind, DependencyKind, Place};
use crate::readers::linking::{Reference, Start};

const MAX_SEGMENTS: usize = 12;

#[derive(Clone, Copy)]
struct Identifier<'t> {
    node: Node<'t>,
    /// The same for every identifier with the same text.
    word: usize,
    is_binding: bool,
}

/// A local variable, and the nodes in which it hides other meanings of its name.
struct Local {
    word: usize,
    nodes: Range<usize>,
}

pub fn collect(outline: &mut Outline<'_>) {
    let mut words = IndexSet::<&str, FxBuildHasher>::default();
    let (mut identifiers, mut locals) = (Vec::new(), Vec::new());
    let mut clued = FxHashSet::default();
    for node in outline.tree.root().identifiers() {
        if outline.marks[node.index] == Mark::Preamble || node.text().is_empty() {
            continue;
        }
        let word = words.insert_full(node.text()).0;
        let binding = binding(node, outline.rules.hoists).filter(|_| outline.marks[node.index] == Mark::Code);
        identifiers.push(Identifier { node, word, is_binding: binding.is_some() });
        let Some((binder, nodes)) = binding else { continue };
        locals.push(Local { word, nodes });
        let owner = outline.owners[node.index];
        if let Some(clue) =
            type_clue(node, binder).filter(|clue| clued.insert((owner, word, clue.text.clone())))
        {
            outline.parts[owner as usize].declared.clues.push(clue);
        }
    }
    count_mentions(outline, &identifiers, &words);
    locals.sort_by_key(|local| local.nodes.start);
    find_references(outline, &identifiers, &locals, words.len());
}

/// If `name` declares a local variable: the node that declares it, and where it is in force.
fn binding(name: Node<'_>, hoists: bool) -> Option<(Node<'_>, Range<usize>)> {
    let mut pattern = name;
    while !pattern.is_in_binder() {
        let is_bound_part = !matches!(pattern.field_name(), "type" | "right" | "size" | "key")
            && pattern
                .parent()
                .is_none_or(|parent| parent.kind() != "init_declarator" || pattern.field_name() != "value");
        pattern = pattern.parent().filter(|parent| parent.class() == Class::Pattern && is_bound_part)?;
    }
    let binder = pattern.parent()?;
    let block = pattern.ancestors().find(|node| node.class() == Class::Block)?;
    let start = match hoists {
        true => block.index,
        false if block.index == binder.index => name.index,
        // `let total = total()` still calls the function.
        false => binder.extent().end,
    };
    Some((binder, start..block.extent().end))
}

/// `Connection conn` tells what `conn` stands for; `Order order` and `String name` tell nothing.
fn type_clue(name: Node<'_>, binder: Node<'_>) -> Option<Clue> {
    let short = name.text().trim_start_matches(['$', '_']);
    if !(2..=16).contains(&short.len()) {
        return None;
    }
    let declared = binder.field("type").or_else(|| {
        binder
            .parent()?
            .children()
            .next()
            .filter(|first| first.field_name() == "type" || first.kind() == "modifiers")?
            .parent()?
            .field("type")
    })?;
    let written = declared.text().split(['<', '[', '(', '{']).next()?;
    let long = written.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())?;
    let mut letters = long.bytes();
    let is_abridged = short.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)));
    let is_whole_words = || {
        let at = long.to_ascii_lowercase().find(&short.to_ascii_lowercase());
        at.is_some_and(|at| !long[at + short.len()..].starts_with(char::is_lowercase))
    };
    let line = || name.lines().start;
    (is_abridged && !is_whole_words()).then(|| Clue {
        identifier: short.into(),
        kind: ClueKind::Type,
        text: long.into(),
        line: line(),
    })
}

fn count_mentions(
    outline: &mut Outline<'_>,
    identifiers: &[Identifier<'_>],
    words: &IndexSet<&str, FxBuildHasher>,
) {
    // For each word, the last component that mentioned it and its place in that one's list.
    let mut last_seen = vec![(u32::MAX, 0); words.len()];
    for identifier in identifiers {
        let owner = outline.owners[identifier.node.index];
        let mentions = &mut outline.parts[owner as usize].mentions;
        match &mut last_seen[identifier.word] {
            (seen_by, place) if *seen_by == owner => mentions[*place].1 += 1,
            seen => {
                let word = words[identifier.word].trim_start_matches(['$', '@', '#', ':']);
                if !matches!(word, "" | "self" | "this" | "super" | "crate" | "_") {
                    *seen = (owner, mentions.len());
                    mentions.push((word.into(), 1));
                }
            }
        }
    }
}

fn find_references(
    outline: &mut Outline<'_>,
    identifiers: &[Identifier<'_>],
    locals: &[Local],
    words: usize,
) {
    let mut hidden_until = vec![0; words];
    let mut locals = locals.iter().peekable();
    let mut found = IndexMap::<_, Vec<Place>, FxBuildHasher>::default();
    for (position, &Identifier { node, word, is_binding }) in identifiers.iter().enumerate() {
        while let Some(local) = locals.next_if(|local| local.nodes.start <= node.index) {
            hidden_until[local.word] = local.nodes.end.max(hidden_until[local.word]);
        }
        if is_binding || node.class() == Class::Label || outline.marks[node.index] == Mark::Declared {
            continue;
        }
        let Some(start) = start_of(outline, node) else { continue };
        let is_hidden = start == Start::Scope && node.index < hidden_until[word];
        if is_hidden || node.is_in_label_place() && !is_followed_by_member(outline, node) {
            continue;
        }
        let rest =
            if start == Start::Value { &identifiers[position..=position] } else { &identifiers[position..] };
        let (path, end) = dotted_name(outline, rest);
        let kind = kind_of(outline, node, end);
        if start != Start::Value || kind == DependencyKind::Calls {
            found
                .entry((outline.owners[node.index], outline.scopes[node.index], start, path, kind))
                .or_default()
                .push(Place::at(node.lines().start));
        }
    }
    let references = found.into_iter().map(|((owner, scope, start, path, kind), places)| Reference {
        owner,
        scope,
        start,
        path,
        kind,
        places,
    });
    outline.links.references.extend(references);
}

/// Where the look-up of a name starts, or `None` for a member of what precedes it.
fn start_of(outline: &Outline<'_>, name: Node<'_>) -> Option<Start> {
    let before = outline.tree.text.get(..name.bytes().start)?.trim_ascii_end();
    let separator = outline.rules.separators.iter().find(|separator| before.ends_with(**separator));
    let is_other_use = |_: &&&str| before.ends_with("..") || outline.comments.ends_at(before.len());
    let Some(&separator) = separator.filter(|separator| !is_other_use(separator)) else {
        return Some(Start::Scope);
    };
    let qualifier = &before[..before.len() - separator.len()];
    let has_qualifier = qualifier.ends_with(|c: char| c.is_alphanumeric() || "_>)]".contains(c));
    match separator {
        "::" | "\\" if !has_qualifier || qualifier.ends_with("global") => Some(Start::Top),
        _ => outline.rules.has_extension_methods.then_some(Start::Value),
    }
}

fn is_followed_by_member(outline: &Outline<'_>, name: Node<'_>) -> bool {
    let after = outline.tree.text.get(name.bytes().end..).unwrap_or_default();
    outline.rules.separators.iter().any(|separator| after.starts_with(separator))
}

/// The first identifier with those that separators join to it, and the byte where they end.
fn dotted_name(outline: &Outline<'_>, identifiers: &[Identifier<'_>]) -> (CompactString, usize) {
    let first = identifiers[0].node;
    let (mut path, mut end) = (CompactString::from(first.text()), first.bytes().end);
    for next in identifiers.iter().skip(1).take(MAX_SEGMENTS).map(|identifier| identifier.node) {
        let gap = outline.tree.text.get(end..next.bytes().start).unwrap_or_default().trim_ascii();
        if !outline.rules.separators.contains(&gap) {
            break;
        }
        path.push('.');
        path.push_str(next.text());
        end = next.bytes().end;
    }
    (path, end)
}

fn kind_of(outline: &Outline<'_>, name: Node<'_>, end: usize) -> DependencyKind {
    let mark = outline.marks[name.index];
    if mark != Mark::Code {
        // In `extends List<Order>`, only `List` is extended.
        let marked = name.ancestors().take_while(|node| outline.marks[node.index] == mark).last();
        let before = marked.map_or("", |marked| marked.text_before(name)).trim_start_matches(['<', '(']);
        if before.matches(['<', '[', '(']).count() <= before.matches(['>', ']', ')']).count() {
            return if mark == Mark::Bases { DependencyKind::Extends } else { DependencyKind::Pairs };
        }
    }
    let after = outline.tree.text.get(end..).unwrap_or_default().trim_start_matches([' ', '!']);
    let has_lambda = outline.rules.has_extension_methods
        && after.starts_with('{')
        && name.text().starts_with(char::is_lowercase);
    if after.starts_with('(') || has_lambda { DependencyKind::Calls } else { DependencyKind::Uses }
}
