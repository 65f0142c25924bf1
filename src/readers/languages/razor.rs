//! Razor: Blazor components, Razor Pages and MVC views. `@code` and `@functions` blocks are parsed
//! as C#; the rest is scanned for directives, expressions and the components that it shows.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::csharp::CSHARP;
use crate::facts::lines::LineIndex;
use crate::facts::{Analysis, ComponentKind, DependencyKind, Place, paths};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::dotnet::{self, Directive};
use crate::readers::linking::{Binding, CodeFile, Import, Links, Origin, Reference};
use crate::readers::markup::{self, Blanked};
use crate::readers::regexes::pattern;
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static RAZOR: Language = Language {
    name: "razor",
    extensions: "razor cshtml",
    prepare: |text| Some(only_members(text)),
    visit: |out, node, holder| {
        if holder.is_some() {
            (CSHARP.visit)(out, node, holder);
        }
    },
    finish: read,
    frameworks: |out, root| dotnet::scan_page(out, root, &directives(out.text())),
    ..CSHARP
};

/// The Razor files, by their names.
const VIEWS: &str = "#view";

/// What a block of members opens with. It takes the place of `@code {` and the byte before.
const CLASS: &str = "class c{";

fn without_comments(text: &str) -> String {
    let (mut kept, mut from) = (Blanked::new(text), 0);
    for comment in markup::between(text, "@*", "*@") {
        kept.keep(from..comment.start);
        from = comment.end;
    }
    kept.keep(from..text.len());
    kept.finish()
}

/// Each `@code { … }`: where it starts, and what is between its braces.
fn member_blocks(text: &str) -> Vec<(usize, Range<usize>)> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| pattern(r"@(?:code|functions)[ \t\n]*\{"));
    let (mut blocks, mut from) = (Vec::new(), 0);
    while let Some(opening) = OPENING.find_at(text, from) {
        from = markup::closing_bracket(text, opening.end() - 1);
        blocks.push((opening.start(), opening.end()..from));
    }
    blocks
}

fn only_members(text: &str) -> String {
    let mut code = Blanked::new(text).with_comments("@*", "*@");
    let mut free_from = 0;
    for (_, members) in member_blocks(&without_comments(text)) {
        code.keep(members.clone());
        if let Some(at) = members.start.checked_sub(CLASS.len()).filter(|&at| at >= free_from) {
            code.write(at, CLASS);
            if members.end < text.len() {
                code.write(members.end, "}");
            }
        }
        free_from = members.end + 1;
    }
    code.finish()
}

fn directives(text: &str) -> Vec<Directive<'_>> {
    const KEYWORDS: &str = "page using inject model inherits implements layout attribute namespace typeparam";
    let live = without_comments(text);
    let mut directives = Vec::new();
    for ((written, live), line) in text.lines().zip(live.lines()).zip(1..) {
        let code = written.split("@*").next().unwrap_or_default().trim().strip_prefix('@');
        let Some(code) = code.filter(|_| live.trim_start().starts_with('@')) else { continue };
        let (keyword, rest) = code.split_once([' ', '\t']).unwrap_or((code, ""));
        let rest = rest.trim().trim_end_matches(';');
        if KEYWORDS.split(' ').any(|it| it == keyword) && !rest.starts_with('(') {
            directives.push(Directive { keyword, rest, line });
        }
    }
    directives
}

fn read<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    let (text, page) = (out.text(), out.whole_file(ComponentKind::Page));
    out.register(root, VIEWS, paths::stem(out.path));
    for class in root.children_of("class_declaration") {
        out.mark(class.field("name"), Mark::Preamble);
        out.visit_children(class.field("body"), Some(page));
    }
    let mut reader = Reader { out, root, page, lines: LineIndex::new(text) };
    for Directive { keyword, rest, line } in directives(text) {
        match keyword {
            "using" => {
                let rest = rest.trim_start_matches("static ");
                let (binding, path) = match rest.split_once('=') {
                    Some((alias, path)) => (Binding::Name(alias.trim().into()), path.trim()),
                    None => (Binding::Members, rest),
                };
                reader.out.import(root, Origin::Top, path, binding).place = Place::at(line);
            }
            "namespace" => {
                reader.out.import(root, Origin::Top, rest, Binding::Members).place = Place::at(line)
            }
            "page" | "typeparam" => {}
            "layout" => reader.view(rest, line),
            "inject" => {
                reader.code(rest.rsplit_once(' ').map_or(rest, |it| it.0), line, DependencyKind::Uses)
            }
            "inherits" | "implements" => reader.code(rest, line, DependencyKind::Extends),
            _ => reader.code(rest, line, DependencyKind::Uses),
        }
    }
    reader.markup(&without_comments(text));
}

struct Reader<'o, 't> {
    out: &'o mut Outline<'t>,
    root: Node<'t>,
    page: Holder,
    lines: LineIndex,
}

impl Reader<'_, '_> {
    fn markup(&mut self, text: &str) {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            let view = r#"(?:<partial\s+name\s*=|Layout\s*=|Partial(?:Async)?\()\s*"([^"]+)""#;
            pattern(&format!(r"{view}|<([A-Z][A-Za-z0-9_.]*)|typeof\(([A-Za-z0-9_.]+)\)"))
        });
        for found in TOKEN.captures_iter(text) {
            let (_, [name]) = found.extract();
            let is_path = found.get(1).is_some();
            let name = if is_path { paths::stem(name) } else { name.rsplit('.').next().unwrap_or(name) };
            self.view(name, self.lines.line_at(found.get_match().start()));
        }
        let mut blocks = member_blocks(text).into_iter().peekable();
        let mut from = 0;
        while let Some(at) = text[from..].find('@').map(|at| from + at) {
            if let Some((_, members)) = blocks.next_if(|it| it.0 <= at) {
                from = members.end.max(at + 1);
                continue;
            }
            let is_address = text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '@');
            from = if is_address { at + 1 } else { expression_end(text, at + 1) };
            for (code, line) in text[at + 1..from].lines().zip(self.lines.line_at(at)..) {
                // In a block, a line that ends as no statement does is markup, where code follows an `@`.
                let is_first = line == self.lines.line_at(at);
                let is_statement = code.trim_end().ends_with([';', '{', '}', '(', ')', ',']);
                match code.trim_start().starts_with('<') || !is_first && !is_statement {
                    true => code
                        .split('@')
                        .skip(1)
                        .for_each(|it| self.code(&it[..expression_end(it, 0)], line, DependencyKind::Uses)),
                    false => self.code(code, line, DependencyKind::Uses),
                }
            }
        }
    }

    fn view(&mut self, name: &str, line: u32) {
        self.out
            .refer(self.root, Reference::to_registry(VIEWS, name, DependencyKind::Screen, Place::at(line)));
    }

    fn code(&mut self, code: &str, line: u32, kind: DependencyKind) {
        for name in markup::dotted_names(code) {
            name.split('.').for_each(|word| self.out.mention(self.page, word));
            if name.starts_with(char::is_uppercase) {
                self.out.refer_by_name(self.root, name, kind, line);
            }
        }
    }
}

/// Where the code that starts at `start` ends: `Model.Total(tax)`, `(a + b)`, `if (paid) { … }` or `{ … }`.
fn expression_end(text: &str, start: usize) -> usize {
    let is_in_name = |c: char| c.is_alphanumeric() || "_.?".contains(c);
    let mut end = start;
    loop {
        end += text[end..].find(|c| !is_in_name(c)).unwrap_or(text.len() - end);
        let is_statement =
            matches!(&text[start..end], "if" | "foreach" | "for" | "while" | "switch" | "using");
        if is_statement || &text[start..end] == "await" {
            let spaces = text[end..].len() - text[end..].trim_start_matches(' ').len();
            end += spaces;
            if spaces > 0 && text[start..].starts_with("await") {
                continue;
            }
        }
        if !(text[end..].starts_with(['(', '[']) || end == start && text[end..].starts_with('{')) {
            return end;
        }
        end = text.len().min(markup::closing_bracket(text, end) + 1);
        if is_statement
            && let Some(body) = text[end..].find(|c: char| !c.is_whitespace()).map(|at| end + at)
            && text[body..].starts_with('{')
        {
            return text.len().min(markup::closing_bracket(text, body) + 1);
        } else if !text[end..].starts_with(['.', '(', '[']) {
            return end;
        }
    }
}

/// A Razor file sees what `_Imports.razor` and `_ViewImports.cshtml` in the folders around it
/// import, and the namespaces of the C# files in those folders.
pub fn inherited_imports(analysis: &Analysis, code: &[CodeFile]) -> Found {
    let mut found = Found::default();
    let is_razor = |file: &&CodeFile| analysis[file.file].language == RAZOR.name;
    if !code.iter().any(|file| is_razor(&file)) {
        return found;
    }
    let mut by_folder = rustc_hash::FxHashMap::<_, std::collections::BTreeSet<String>>::default();
    for file in code.iter().filter(|file| file.language.family == RAZOR.family) {
        let path = analysis[file.file].path.as_str();
        let namespaces = by_folder.entry(paths::folder(path)).or_default();
        if matches!(paths::stem(path), "_Imports" | "_ViewImports") {
            let wildcards = file.links.imports.iter().filter(|it| it.binding == Binding::Members);
            namespaces.extend(wildcards.map(|it| it.path.to_string()));
        } else if !is_razor(&file) {
            namespaces.extend(file.links.first_package());
        }
    }
    for file in code.iter().filter(is_razor) {
        let Some(page) = analysis.components_in(file.file).next() else { continue };
        for namespace in
            paths::ancestors(&analysis[file.file].path).filter_map(|it| by_folder.get(it)).flatten()
        {
            let import = Import {
                scope: Links::TOP,
                origin: Origin::Top,
                path: namespace.into(),
                binding: Binding::Members,
                is_shared: false,
                owner: None,
                place: Place::at(1),
            };
            found.add(page, Fact::Import(import));
        }
    }
    found
}
