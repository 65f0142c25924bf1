//! Joins the files that were read one by one into an [`Analysis`].

use rustc_hash::FxHashSet;

use super::found::{Fact, Found};
use super::java_ee::descriptors;
use super::linking::{self, CodeFile, Import, Links, Project, Reference, Resolver, Unit};
use super::parsed::Facts;
use super::reading::{Frontend, ReadFile};
use super::{database, frameworks, languages, mainframe, plain, tables};
use crate::facts::{Analysis, Component, ComponentId, ComponentIndex, Corrections, FileIndex, Names};

/// `files` are sorted by path.
pub fn assemble(analysis: &mut Analysis, files: Vec<ReadFile>, corrections: &Corrections) {
    let (mut code, mut scanned, mut words) = (Vec::new(), Vec::new(), Vec::new());
    let mut unparsed = Vec::new();
    analysis.components.reserve_exact(files.iter().map(|read| read.parsed.parts.len()).sum());
    for ReadFile { file: mut source, frontend, parsed } in files {
        let file = FileIndex(analysis.files.len() as u32);
        for part in parsed.parts {
            words.push(part.mentions);
            let id = ComponentId::new(&source.path, &part.declared.name);
            let component = Component::new(id, file, part.declared, part.spans, part.tokens);
            analysis.components.push(Component { accesses: part.accesses, ..component });
        }
        let located = |warning: String| {
            if warning.starts_with(&source.path) { warning } else { format!("{}: {warning}", source.path) }
        };
        analysis.warnings.extend(parsed.warnings.into_iter().map(located));
        match (parsed.facts, frontend) {
            (Facts::Code(links), Frontend::Code(language)) => {
                source.set_namespace(
                    language.profile.has_namespaces_in_ids.then(|| links.first_package()).flatten(),
                );
                code.push(CodeFile { file, language: language.link_rules(), links: *links });
            }
            (Facts::Mainframe(facts), _) => scanned.push((file, *facts)),
            (Facts::Plain(named), _) => {
                unparsed.extend(analysis.components_in(file).next().map(|only| (only, named)))
            }
            (Facts::Code(_), _) => {}
        }
        analysis.files.push(source);
    }
    apply(languages::csharp_projects::read(analysis, &code), analysis, &mut code);
    apply(languages::razor::inherited_imports(analysis, &code), analysis, &mut code);
    apply(descriptors::read(analysis, &code), analysis, &mut code);

    let ((names, mentions), (edges, wired)) = rayon::join(|| Names::new(words), || link(analysis, &code));
    analysis.names = names;
    for (component, mentions) in analysis.components.iter_mut().zip(mentions) {
        component.mentions = mentions;
    }
    for linked in edges {
        analysis.unresolved.extend(linked.unresolved);
        for (from, edge) in linked.edges {
            analysis.components[from.0 as usize].edges.push(edge);
        }
    }
    apply(wired, analysis, &mut code);
    apply(frameworks::implementations(analysis), analysis, &mut code);
    let files =
        code.iter().map(|code| code.file).chain(unparsed.iter().map(|(index, _)| analysis[*index].file));
    apply(tables::link(analysis, files), analysis, &mut code);
    let members = mainframe::link(analysis, scanned);
    (analysis.flows, analysis.logic) = (members.flows, members.logic.and(super::methods::Methods));
    apply(members.found, analysis, &mut code);
    apply(plain::link(analysis, &unparsed), analysis, &mut code);
    apply(database::link(analysis), analysis, &mut code);
    analysis.correct(corrections);
    analysis.derive();
}

/// Adds what a reader found to the analysis, or to the links of its file.
fn apply(found: Found, analysis: &mut Analysis, code: &mut [CodeFile]) {
    let resolved = FxHashSet::from_iter(found.resolved);
    analysis.unresolved.retain(|missing| !resolved.contains(missing));
    analysis.unresolved.extend(found.unresolved);
    analysis.warnings.extend(found.warnings);
    for (index, fact) in found.facts {
        let component = &mut analysis.components[index.0 as usize];
        let declared = &mut component.declared;
        match fact {
            Fact::Edge(edge) => component.edges.push(edge),
            Fact::Access(access) => component.accesses.push(access),
            Fact::EntryPoint(entry_point) => declared.entry_points.push(entry_point),
            Fact::Managed(reason) if declared.managed_by.is_empty() => declared.managed_by = reason,
            Fact::Managed(_) => {}
            Fact::EntryPoints(entry_points) => declared.entry_points = entry_points,
            Fact::Clue(clue) => declared.clues.push(clue),
            Fact::Stored(member) => declared.members[member as usize].is_stored = true,
            Fact::Layouts(layouts) => {
                for (member, offset, length) in layouts {
                    if let Some(data) = &mut declared.members[member as usize].data {
                        (data.offset, data.length) = (offset, length);
                    }
                }
            }
            Fact::Accesses(accesses) => component.accesses = accesses,
            Fact::Mentions(mentions) => component.mentions = mentions,
            Fact::Clues(clues) => declared.clues = clues,
            Fact::Registered(registry, name) => {
                let Some((links, owner)) = links_of(index, analysis, code) else { continue };
                let registry = links.add_scope(Links::TOP, registry);
                let symbol = links.add_scope(registry, &Links::key(&name));
                links.symbols[symbol as usize].owner = Some(owner);
            }
            Fact::Reference(reference) => {
                let Some((links, owner)) = links_of(index, analysis, code) else { continue };
                links.references.push(Reference { owner, ..reference });
            }
            Fact::Import(import) => {
                let Some((links, owner)) = links_of(index, analysis, code) else { continue };
                links.imports.push(Import { owner: Some(owner), ..import });
            }
        }
    }
}

/// The links of a component's file, and the component's number within that file.
fn links_of<'a>(
    component: ComponentIndex,
    analysis: &Analysis,
    code: &'a mut [CodeFile],
) -> Option<(&'a mut Links, u32)> {
    let file = analysis[component].file;
    let position = code.binary_search_by_key(&file, |code| code.file).ok()?;
    Some((&mut code[position].links, component.0 - analysis.components_in(file).next()?.0))
}

/// The edges that names make, and what frameworks add to them.
fn link(analysis: &Analysis, code: &[CodeFile]) -> (Vec<linking::Linked>, Found) {
    let name = analysis.name();
    let project =
        Project::new(&name, analysis.files.iter().map(|file| file.path.as_str()), aliases(analysis));
    let units: Vec<_> = code.iter().map(|file| unit(analysis, file)).collect();
    let resolver = Resolver::new(&units, &project);
    rayon::join(|| linking::link(&resolver, &analysis.components), || frameworks::read(analysis, &resolver))
}

fn unit<'a>(analysis: &'a Analysis, code: &'a CodeFile) -> Unit<'a> {
    let mut components = analysis.components_in(code.file).peekable();
    let (start, count) = (components.peek().map_or(0, |first| first.0), components.len() as u32);
    Unit {
        path: &analysis[code.file].path,
        language: code.language,
        links: &code.links,
        components: start..start + count,
        is_test: components.all(|index| analysis[index].declared.is_test),
    }
}

/// The names that build files give to folders, each with its family of languages.
fn aliases(analysis: &Analysis) -> Vec<(&'static str, linking::Alias)> {
    let mut aliases = Vec::new();
    for language in languages::ALL {
        aliases.extend((language.aliases)(analysis).into_iter().map(|alias| (language.family, alias)));
    }
    aliases
}
