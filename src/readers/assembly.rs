//! Joins the files that were read one by one into an [`Analysis`].

use rayon::prelude::*;

use super::java_ee::descriptors;
use super::linking::{self, Links, Project, Unit};
use super::reading::{Facts, Frontend, ReadFile};
use super::syntax::Language;
use super::{languages, mainframe, tables};
use crate::facts::{Analysis, Component, ComponentId, ComponentIndex, FileIndex, Names, paths};

pub struct CodeFile {
    pub file: FileIndex,
    pub language: &'static Language,
    pub links: Links,
}

/// `files` are sorted by path.
pub fn assemble(analysis: &mut Analysis, files: Vec<ReadFile>) {
    let (mut code, mut scanned, mut words) = (Vec::new(), Vec::new(), Vec::new());
    analysis.components.reserve_exact(files.iter().map(|read| read.parsed.parts.len()).sum());
    for ReadFile { file: mut source, frontend, parsed } in files {
        let file = FileIndex(analysis.files.len() as u32);
        for part in parsed.parts {
            words.push(part.mentions);
            analysis.components.push(Component {
                id: ComponentId::new(&source.path, &part.declared.name),
                file,
                declared: part.declared,
                spans: part.spans,
                tokens: part.tokens,
                mentions: Vec::new(),
                depends_on: Vec::new(),
                used_by: Vec::new(),
                data_access: part.data_access,
            });
        }
        let located = |warning: String| {
            if warning.starts_with(&source.path) { warning } else { format!("{}: {warning}", source.path) }
        };
        analysis.warnings.extend(parsed.warnings.into_iter().map(located));
        match (parsed.facts, frontend) {
            (Facts::Code(links), Frontend::Code(language)) => {
                source.namespace = (language.name == "php").then(|| links.first_package()).flatten();
                code.push(CodeFile { file, language, links });
            }
            (Facts::Mainframe(facts), _) => scanned.push((file, *facts)),
            (Facts::Code(_), Frontend::Mainframe(_)) => {}
        }
        analysis.files.push(source);
    }
    descriptors::apply(analysis, &mut code);
    let names = || Names::new(words);
    let link = || {
        let name = analysis.name();
        let project =
            Project::new(&name, analysis.files.iter().map(|file| file.path.as_str()), aliases(analysis));
        let units: Vec<_> = code.iter().map(|file| unit(analysis, file)).collect();
        linking::link(&units, &project, &analysis.components)
    };
    let ((names, mentions), ties) = rayon::join(names, link);
    analysis.names = names;
    analysis
        .components
        .iter_mut()
        .zip(mentions)
        .for_each(|(component, mentions)| component.mentions = mentions);
    for ties in ties {
        analysis.unresolved.extend(ties.unresolved);
        for (from, dependency) in ties.dependencies {
            analysis.components[from.0 as usize].depends_on.push(dependency);
        }
    }
    tables::link(analysis, code.iter().map(|code| code.file));
    mainframe::link(analysis, scanned);
    analysis.names.index_users(&analysis.components);
    tidy(analysis);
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
        for manifest in language.manifests {
            for path in analysis.other_files.iter().filter(|path| paths::name(path) == manifest.file_name) {
                let found = (manifest.aliases)(
                    paths::folder(path),
                    &analysis.source().unmasked(path).unwrap_or_default(),
                );
                aliases.extend(found.into_iter().map(|alias| (language.family, alias)));
            }
        }
    }
    aliases
}

/// Sorts and merges what the linkers added, and fills in who uses whom.
fn tidy(analysis: &mut Analysis) {
    analysis.components.par_iter_mut().enumerate().for_each(|(index, component)| {
        component.depends_on.retain(|dependency| dependency.target.0 as usize != index);
        component.depends_on.sort_unstable_by_key(|dependency| (dependency.target, dependency.kind));
        component.depends_on.dedup_by(|later, kept| {
            if later.target == kept.target {
                kept.count += later.count;
                kept.inferred &= later.inferred;
            }
            later.target == kept.target
        });
        component.data_access.sort_unstable();
        component.data_access.dedup_by(|later, kept| {
            let is_same = (&later.store, later.is_table) == (&kept.store, kept.is_table);
            kept.reads |= is_same && later.reads;
            kept.writes |= is_same && later.writes;
            is_same
        });
        component.depends_on.shrink_to_fit();
        component.declared.members.shrink_to_fit();
    });
    let mut users = vec![Vec::new(); analysis.components.len()];
    for (index, component) in analysis.components.iter().enumerate() {
        for dependency in &component.depends_on {
            users[dependency.target.0 as usize].push(ComponentIndex(index as u32));
        }
    }
    analysis.components.iter_mut().zip(users).for_each(|(component, users)| component.used_by = users);
    analysis.unresolved.sort_by(|a, b| (a.from, a.line, &a.name).cmp(&(b.from, b.line, &b.name)));
    analysis.unresolved.dedup();
}
