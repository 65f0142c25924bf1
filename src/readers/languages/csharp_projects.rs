//! The namespaces that a project file imports for all of its C# code.

use std::sync::LazyLock;

use regex::Regex;

use crate::facts::{Analysis, Place, paths};
use crate::readers::found::{Fact, Found};
use crate::readers::linking::{Binding, CodeFile, Import, Links, Origin};

/// A comment, or a `<Using>` element.
static USING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)<!--.*?-->|<Using\s[^>]*>").expect("the pattern is valid"));

pub fn read(analysis: &Analysis, code: &[CodeFile]) -> Found {
    let mut found = Found::default();
    let is_project = |path: &&String| {
        paths::extension(path) == "csproj"
            || matches!(paths::name(path), "Directory.Build.props" | "Directory.Build.targets")
    };
    for project in analysis.other_files.iter().filter(is_project) {
        let text = analysis.unmasked_other(project).unwrap_or_default();
        let is_its = |file: &&CodeFile| {
            file.language.family == "csharp"
                && paths::is_within(&analysis[file.file].path, paths::folder(project))
        };
        for using in USING.find_iter(text).filter(|it| !it.as_str().starts_with("<!")) {
            let names = attribute(using.as_str(), "Include").unwrap_or_default().split(';').map(str::trim);
            let binding =
                attribute(using.as_str(), "Alias").map_or(Binding::Members, |it| Binding::Name(it.into()));
            let place = Place::in_file(project, text[..using.start()].matches('\n').count() as u32 + 1);
            for name in names.filter(|name| !name.is_empty()) {
                for first in
                    code.iter().filter(is_its).filter_map(|it| analysis.components_in(it.file).next())
                {
                    let import = Import {
                        scope: Links::TOP,
                        origin: Origin::Top,
                        path: name.into(),
                        binding: binding.clone(),
                        is_shared: false,
                        owner: None,
                        place: place.clone(),
                    };
                    found.add(first, Fact::Import(import));
                }
            }
        }
    }
    found
}

fn attribute<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    let values = element.match_indices(name).map(|(at, _)| element[at + name.len()..].trim_start());
    values.filter_map(|rest| rest.strip_prefix('=')).next()?.split(['"', '\'']).nth(1)
}
