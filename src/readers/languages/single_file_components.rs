//! Vue and Svelte. A file is one component: its scripts are parsed as TypeScript, and its markup
//! is scanned for expressions and for the components that it shows.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::javascript_modules::imports;
use super::typescript::TYPESCRIPT;
use crate::facts::lines::LineIndex;
use crate::facts::{ComponentKind, DependencyKind, MemberKind, Place, paths};
use crate::readers::linking::{Binding, Reference, Role};
use crate::readers::markup::{self, Blanked};
use crate::readers::regexes::pattern;
use crate::readers::syntax::{Holder, Language, Node, Outline};

pub static VUE: Language = Language {
    name: "vue",
    extensions: "vue",
    claims: |_, _| true,
    prepare: |text| Some(only_scripts(text)),
    visit: |_, _, _| {},
    finish: read,
    frameworks: |_, _| Default::default(),
    ..TYPESCRIPT
};

pub static SVELTE: Language = Language { name: "svelte", extensions: "svelte", ..VUE };

/// Vue's components by their names, for those that are used with no import.
const COMPONENTS: &str = "#component";

/// The comments, scripts and styles, each with the code of a script.
fn blocks(text: &str) -> impl Iterator<Item = (Range<usize>, Option<Range<usize>>)> {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
        let attributes = r#"(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?"#;
        pattern(&format!(
            r"(?s)<!--.*?-->|<style{attributes}>.*?</style>|<script{attributes}>(.*?)(?:</script>|$)"
        ))
    });
    BLOCK.captures_iter(text).map(|it| (it.get_match().range(), it.get(1).map(|code| code.range())))
}

fn only_scripts(text: &str) -> String {
    let mut scripts = Blanked::new(text);
    for (whole, code) in blocks(text) {
        match code {
            Some(code) => scripts.keep(code),
            None if text[whole.clone()].starts_with("<!--") => {
                scripts.write(whole.start, "/*");
                scripts.write(whole.end - 2, "*/");
            }
            None => {}
        }
    }
    scripts.finish()
}

fn read<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    let component = out.whole_file(ComponentKind::Page);
    out.define(root, "default", Role::Definition);
    imports(out, root);
    root.children().for_each(|statement| members(out, statement, component));
    let (path, is_vue) = (out.path, paths::extension(out.path).eq_ignore_ascii_case("vue"));
    if is_vue {
        out.register(root, COMPONENTS, &pascal_case(paths::stem(path)));
    }
    // Nuxt and SvelteKit make pages of files by where they are.
    let is_in = |folder| paths::ancestors(path).any(|it| paths::name(it) == folder);
    if paths::name(path).starts_with('+') || is_vue && (is_in("pages") || is_in("layouts")) {
        out.declaration(component).managed_by = "found by its path".into();
    }
    let (text, lines) = (out.text(), LineIndex::new(out.text()));
    let mut from = 0;
    for block in blocks(text).map(|it| it.0).chain(std::iter::once(text.len()..text.len())) {
        for (at, code, is_tag) in template_parts(&text[from..block.start], is_vue) {
            let line = lines.line_at(from + at);
            if is_tag {
                tag(out, root, code, is_vue, line);
            }
            for name in markup::dotted_names(code).filter(|_| !is_tag) {
                name.split('.').for_each(|word| out.mention(component, word));
                out.refer_by_name(root, name, DependencyKind::Uses, line);
            }
        }
        from = block.end;
    }
}

/// The names of tags and the expressions in markup, each with its offset and whether it is a tag.
fn template_parts(markup: &str, is_vue: bool) -> impl Iterator<Item = (usize, &str, bool)> {
    static VUE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?s)<([A-Za-z][A-Za-z0-9_.-]*)|\{\{(.*?)\}\}|\s(?:[:@#]|v-)[^\s="'<>]*=(?:"([^"]*)"|'([^']*)')"#,
        )
    });
    static SVELTE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"<([A-Z][A-Za-z0-9_.]*)|\{((?:[^{}]|\{[^{}]*\})*)\}|\s(?:use|transition|in|out|animate):([A-Za-z0-9_]+)",
        )
    });
    let found = if is_vue { &VUE } else { &SVELTE }.captures_iter(markup);
    found.filter_map(|it| {
        let part = it.iter().skip(1).flatten().next()?;
        Some((part.start(), part.as_str(), it.get(1).is_some()))
    })
}

fn tag<'t>(out: &mut Outline<'t>, root: Node<'t>, written: &str, is_vue: bool, line: u32) {
    if !written.contains(|c: char| c.is_uppercase() || c == '-') {
        return;
    }
    let name = pascal_case(written);
    let is_imported =
        out.imports().iter().any(|it| matches!(&it.binding, Binding::Name(bound) if *bound == name));
    match is_vue && !is_imported {
        true => out
            .refer(root, Reference::to_registry(COMPONENTS, &name, DependencyKind::Screen, Place::at(line))),
        false => out.refer_by_name(root, &name, DependencyKind::Screen, line),
    }
}

fn pascal_case(name: &str) -> String {
    let words = name.split('-').map(str::chars);
    words
        .flat_map(|mut letters| letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters))
        .collect()
}

/// The functions and variables of a script, and the methods and properties in Vue's options.
fn members<'t>(out: &mut Outline<'t>, node: Node<'t>, component: Holder) {
    let is_function = |it: Node<'_>| it.kind().contains("function") || it.kind() == "method_definition";
    let name = node.field("name").or(node.field("key")).filter(|it| it.is_identifier());
    match (node.kind(), name) {
        ("pair", Some(name)) if matches!(name.text(), "methods" | "computed" | "props" | "watch") => {
            node.field("value").into_iter().for_each(|it| members(out, it, component));
        }
        ("pair", _) if node.parent().and_then(Node::parent).is_none_or(|it| it.kind() != "pair") => {}
        (
            "function_declaration"
            | "variable_declarator"
            | "method_definition"
            | "pair"
            | "public_field_definition",
            Some(name),
        ) => {
            let is_operation = is_function(node) || node.field("value").is_some_and(is_function);
            let kind = if is_operation { MemberKind::Operation } else { MemberKind::Field };
            out.member(Some(component), node, name, kind, node.field("type"));
        }
        (
            "export_statement"
            | "lexical_declaration"
            | "variable_declaration"
            | "object"
            | "call_expression"
            | "arguments"
            | "class_declaration"
            | "class_body",
            _,
        ) => node.children().for_each(|child| members(out, child, component)),
        _ => {}
    }
}
