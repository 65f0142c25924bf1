//! Java that links to a CICS program, through JCICS, the transaction gateway or its JCA adapter.

use std::sync::LazyLock;

use regex::Regex;

use super::catalogue::Catalogue;
use crate::facts::{Analysis, ComponentIndex, DependencyKind, Edge, Lines, Place, Unresolved};
use crate::readers::found::{Fact, Found};
use crate::readers::mainframe::builder::upper;
use crate::readers::regexes::pattern;

pub fn link(catalogue: &Catalogue, analysis: &Analysis, found: &mut Found) {
    static LIBRARY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"com\.ibm\.(cics\.server|ctg\.client|connector2\.cics)"));
    let mut last_file = None;
    for index in analysis.indices() {
        let file = analysis[index].file;
        let uses_cics = match last_file {
            Some((last, uses_cics)) if last == file => uses_cics,
            _ => {
                matches!(analysis[file].language, "java" | "kotlin") && LIBRARY.is_match(&analysis[file].text)
            }
        };
        last_file = Some((file, uses_cics));
        if uses_cics {
            link_class(index, catalogue, analysis, found);
        }
    }
}

fn link_class(class: ComponentIndex, catalogue: &Catalogue, analysis: &Analysis, found: &mut Found) {
    static PROGRAM_VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)\bProgram\s+(\w+)|(\w+)\s*=\s*(?:new\s+)?(?:[\w.]+\.)?Program\s*\("));
    static NAMING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?-u)(?:(\w+)\s*\.\s*setName\s*\(|\.setFunctionName\s*\(|\.Program\s*=|new\s+ECIRequest\s*\()\s*("[\w@#$ ]*"|[\w.]+)"#,
        )
    });
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)"([A-Z][A-Z0-9@#$]{2,7}) *""#));
    let file = analysis.file_of(class);
    let lines = || {
        let numbered =
            analysis[class].spans.iter().flat_map(|&span| (span.start..).zip(file.slice(span).lines()));
        numbered.filter(|(_, line)| !line.trim_start().starts_with(['/', '*']))
    };
    let declared = lines().flat_map(|(_, line)| PROGRAM_VARIABLE.captures_iter(line));
    let programs: Vec<&str> = declared.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())).collect();
    let mut has_unknown_name = false;
    let mut add = |name: &str, line: u32, inferred: bool| match catalogue
        .program_near(&file.path, &upper(name.trim()))
    {
        Some(program) => {
            let edge = Edge::new(catalogue.component(program), DependencyKind::Calls, Place::at(line));
            found.add(class, Fact::Edge(Edge { inferred, ..edge }));
        }
        None if !inferred => found.unresolved.push(Unresolved {
            from: class,
            kind: DependencyKind::Calls,
            name: name.trim().into(),
            line,
        }),
        None => {}
    };
    for (number, line) in lines() {
        let is_broken = line.trim_end().ends_with(['(', '=']);
        let code = if is_broken { file.slice(Lines { start: number, end: number + 1 }) } else { line };
        for naming in NAMING.captures_iter(code) {
            // Queues, files and containers have names too.
            if naming.get(1).is_some_and(|receiver| !programs.contains(&receiver.as_str())) {
                continue;
            }
            let name = naming[2].strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            match name
                .or_else(|| constant(&naming[2], class, analysis))
                .filter(|_| !naming[0].contains("ECIRequest"))
            {
                Some(name) => add(name, number, false),
                None => has_unknown_name = true,
            }
        }
    }
    // The name is a parameter, or one of many arguments, so any program that the class names may be meant.
    for (number, line) in lines().filter(|_| has_unknown_name) {
        LITERAL.captures_iter(line).for_each(|literal| add(&literal[1], number, true));
    }
}

/// The text of a constant in this class or in one that it uses.
fn constant<'a>(name: &str, class: ComponentIndex, analysis: &'a Analysis) -> Option<&'a str> {
    let name = name.rsplit('.').next()?;
    let mut owners = [class].into_iter().chain(analysis[class].edges.iter().map(|edge| edge.target));
    owners.find_map(|owner| {
        let member = analysis[owner].declared.members.iter().find(|member| member.name == name)?;
        let (_, value) = analysis.file_of(owner).slice(member.lines).split_once('=')?;
        let (text, rest) = value.trim_start().strip_prefix('"')?.split_once('"')?;
        (!rest.trim_start().starts_with('+')).then_some(text)
    })
}
