//! The models that Rails associations name.

use crate::facts::DependencyKind;
use crate::readers::syntax::{Node, Outline};

/// Reads a call such as `has_many :order_lines`.
pub fn read_association<'t>(out: &mut Outline<'t>, call: Node<'t>, method: &str, arguments: Node<'t>) {
    let word = |node: Node<'t>| node.unquoted().trim_matches(':');
    let option = |key: &str| {
        let pair = arguments.children_of("pair").find(|it| it.field("key").is_some_and(|it| word(it) == key));
        pair?.field("value").map(word)
    };
    let Some(name) = arguments.first_child().map(word).filter(|_| option("polymorphic") != Some("true"))
    else {
        return;
    };
    let classes = match option("class_name").or(option("source_type")) {
        Some(class) => vec![class.trim_end_matches(".name").trim_end_matches(".to_s").replace("::", ".")],
        None if method.ends_with("many") => singulars(&camel_case(option("source").unwrap_or(name))),
        None => vec![camel_case(option("source").unwrap_or(name))],
    };
    for class in classes {
        out.refer_by_name(call, &class, DependencyKind::Uses, call.lines().start);
    }
}

fn camel_case(name: &str) -> String {
    let words = name.split('_').map(str::chars);
    words
        .flat_map(|mut letters| letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters))
        .collect()
}

/// All that `plural` may be the plural of. Only the one that is a class makes a dependency.
fn singulars(plural: &str) -> Vec<String> {
    const ENDINGS: [(&str, &str); 14] = [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ves", "f"),
        ("ves", "fe"),
        ("ses", "sis"),
        ("ices", "ex"),
        ("ices", "ix"),
        ("zzes", "z"),
        ("eople", "erson"),
        ("hildren", "hild"),
        ("en", "an"),
        ("a", "um"),
        ("a", "on"),
    ];
    let changed = ENDINGS
        .iter()
        .filter_map(|(ending, singular)| Some(format!("{}{singular}", plural.strip_suffix(ending)?)));
    let mut all: Vec<_> = changed.collect();
    // `Staff` and `Series` are their own plurals.
    all.extend(
        (all.is_empty() || ["Series", "Species", "News"].iter().any(|it| plural.ends_with(it)))
            .then(|| plural.to_owned()),
    );
    all
}
