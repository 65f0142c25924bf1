//! What the folders say about where code belongs.

use std::collections::BTreeMap;

use super::draft::{Label, Part, labels};
use super::scale::Scale;
use crate::base::text::words::{pieces, singular};
use crate::facts::paths;
use crate::grouping::graph::Graph;
use crate::grouping::weights;
use crate::grouping::word_lists::{DULL_FOLDERS, KIND_FOLDERS, SOURCE_FOLDERS, TEST_FOLDERS};

/// The folders of a file from the top down, without those that only tell its kind.
pub struct Folders<'a> {
    on_disk: Vec<&'a str>,
    /// Where its package starts, in a build unit laid out like `src/main/java`.
    package_start: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hierarchy {
    /// Build units first, then the folders in each.
    Disk,
    /// Packages, whichever build units they are spread over.
    Packages,
}

impl<'a> Folders<'a> {
    /// `library` is the one folder, if there is just one, below `include`.
    pub fn of(path: &'a str, is_mainframe: bool, library: Option<&str>) -> Self {
        let mut folders = Self { on_disk: Vec::new(), package_start: 0 };
        let names: Vec<_> = path.split('/').collect();
        for (depth, name) in names[..names.len() - 1].iter().enumerate() {
            let is_source_set = depth > 0 && names[depth - 1] == "src" && is_language(names[depth + 1]);
            let is_library = depth > 0 && names[depth - 1] == "include" && library == Some(name);
            if depth > 1 && names[depth - 2] == "src" && is_language(name) {
                folders.package_start = folders.on_disk.len();
            } else if !is_source_set && !is_library && !tells_only_kind(name, is_mainframe) {
                folders.on_disk.push(name);
            }
        }
        folders
    }

    pub fn names(&self, hierarchy: Hierarchy) -> &[&'a str] {
        &self.on_disk[if hierarchy == Hierarchy::Packages { self.package_start } else { 0 }..]
    }
}

/// The name under which a C library publishes all its headers, as in `include/shop/order.h`.
pub fn header_library<'a>(paths: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut folders = paths.filter_map(|path| Some(path.split_once("include/")?.1.split_once('/')?.0));
    let first = folders.next()?;
    folders.all(|folder| folder == first).then_some(first)
}

fn is_language(name: &str) -> bool {
    matches!(name, "java" | "kotlin" | "scala")
}

fn tells_only_kind(name: &str, is_mainframe: bool) -> bool {
    let name = name.to_lowercase();
    // The last qualifier of a data set's name is its kind: PROD.BILLING.COPYLIB.
    let kind = name.rsplit('.').next().unwrap_or_default();
    SOURCE_FOLDERS.has(&name)
        || TEST_FOLDERS.has(&name)
        || (is_mainframe && pieces(kind).all(|word| KIND_FOLDERS.has(word)))
}

/// The folder whose code a test belongs to: the one above its `src/test` or `tests`, or else its own.
pub fn tested_folder(path: &str) -> &str {
    let mut length = 0;
    for name in path.split_inclusive('/').filter(|name| name.ends_with('/')) {
        if name == "src/" || TEST_FOLDERS.has(&name.trim_matches(['/', '_']).to_lowercase()) {
            break;
        }
        length += name.len();
    }
    &path[..length]
}

/// Cuts a hierarchy into parts of a size worth reading.
pub struct Cutter<'a> {
    /// Of each unit.
    pub folders: &'a [Folders<'a>],
    pub dependencies: &'a Graph,
    pub hierarchy: Hierarchy,
    pub scale: &'a Scale<'a>,
}

impl Cutter<'_> {
    /// Opens the common folder of `members`, and then its largest folders for as long as they are
    /// over budget and either few or dominant, and their own folders are no mere layers.
    /// A folder with only tiny ones beside it is opened too.
    pub fn cut(&self, members: &[usize]) -> Vec<Part> {
        let mut parts = self.open(members);
        let mut closed = Vec::new();
        while let Some(largest) =
            (0..parts.len()).max_by(|&a, &b| self.share(&parts[a]).total_cmp(&self.share(&parts[b])))
        {
            let part = parts.remove(largest);
            let others = || parts.iter().chain(&closed);
            let is_alone = others().all(|other| self.scale.is_tiny(&other.members));
            let may_open =
                matches!(part.label, Label::Folder(_)) && (is_alone || self.is_too_large(&part, others()));
            let mut inner = if may_open { self.open(&part.members) } else { Vec::new() };
            let is_nearly_all = is_alone || self.share(&part) >= weights::NEARLY_ALL;
            if inner.len() > 1 && (is_nearly_all || self.hold_together(&inner, &part.members)) {
                // A folder that holds nearly everything does not lend its name to its parts.
                part.hand_down(inner.iter_mut().filter(|_| !is_nearly_all));
                parts.extend(inner);
            } else {
                closed.push(part);
            }
        }
        closed
    }

    /// Whether the folders in a folder are modules in their own right. Those of a Maven module are not.
    fn hold_together(&self, parts: &[Part], members: &[usize]) -> bool {
        let depth =
            common_prefix(members.iter().map(|&member| self.folders[member].names(self.hierarchy))).len();
        let package_start =
            members.iter().map(|&member| self.folders[member].package_start).max().unwrap_or(0);
        let is_one_build_unit = self.hierarchy == Hierarchy::Disk && (1..=depth).contains(&package_start);
        !is_one_build_unit
            && self.dependencies.among(members).modularity(&labels(parts, members))
                >= weights::OPENING_MODULARITY
    }

    fn is_too_large<'p>(&self, part: &Part, others: impl Iterator<Item = &'p Part>) -> bool {
        let weighty = 1 + others.filter(|other| self.share(other) > weights::WEIGHTY_SHARE).count();
        let are_few = (weighty as f32) < weights::ENOUGH_MODULES * self.scale.fineness;
        let is_large =
            self.scale.dominates(&part.members) || (are_few && self.share(part) > weights::LARGE_SHARE);
        self.scale.is_top && is_large && self.scale.is_over_budget(&part.members)
    }

    fn share(&self, part: &Part) -> f32 {
        self.scale.share(&part.members)
    }

    /// One part for each folder in the common folder, and one for its own files and tiny folders.
    fn open(&self, members: &[usize]) -> Vec<Part> {
        let (named, mut loose) = self.contents(members);
        let own_files = self.scale.share(&loose);
        let (mut tiny, large): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|(_, members)| self.scale.is_tiny(members));
        let mut parts: Vec<_> =
            large.into_iter().map(|(name, members)| Part::new(Label::Folder(name), members)).collect();
        tiny.sort_by(|a, b| self.scale.share(&b.1).total_cmp(&self.scale.share(&a.1)));
        loose.extend(tiny.iter().flat_map(|(_, members)| members));
        loose.sort();
        if 3.0 * own_files < self.scale.share(&loose) {
            parts.push(Part::new(Label::Folders(tiny.into_iter().map(|(name, _)| name).collect()), loose));
        } else if !loose.is_empty() {
            parts.push(Part::new(Label::Rest, loose));
        }
        parts
    }

    /// One part for each folder in the common folder, however tiny, and one for its own files.
    pub fn each_folder(&self, members: &[usize]) -> Vec<Part> {
        let (named, loose) = self.contents(members);
        let parts = named.into_iter().map(|(name, members)| Part::new(Label::Folder(name), members));
        parts.chain((!loose.is_empty()).then(|| Part::new(Label::Rest, loose))).collect()
    }

    /// The folders in the common folder, and its own files.
    fn contents(&self, members: &[usize]) -> (Vec<Named>, Vec<usize>) {
        let names = |member: usize| self.folders[member].names(self.hierarchy);
        let common = common_prefix(members.iter().map(|&member| names(member)));
        let mut by_folder = BTreeMap::<_, Vec<_>>::new();
        for &member in members {
            by_folder.entry(names(member).get(common.len()).copied()).or_default().push(member);
        }
        let loose = by_folder.remove(&None).unwrap_or_default();
        let named = by_folder.into_values().map(|members| (self.name(&members, common.len()), members));
        (families(named.collect()), loose)
    }

    /// The name for the folder at `depth` that holds `members`. Where it only leads on to one
    /// folder, and that to another, it is the build unit among them, or else the last.
    fn name(&self, members: &[usize], depth: usize) -> String {
        let chain = common_prefix(members.iter().map(|&member| self.folders[member].names(self.hierarchy)));
        let package_start = self.folders[members[0]].package_start;
        let is_build_unit = self.hierarchy == Hierarchy::Disk && depth < package_start;
        let chain = &chain[depth..if is_build_unit { package_start.min(chain.len()) } else { chain.len() }];
        let telling = chain.iter().rfind(|name| !DULL_FOLDERS.has(&name.to_lowercase()));
        (*telling.unwrap_or(&chain[0])).to_owned()
    }
}

/// A folder's name, and its sorted units.
pub type Named = (String, Vec<usize>);

/// Of more folders than a reader can take in, joins those whose names start with one word, as
/// `PaymentCard` and `PaymentCash` do. They take the name up to the end of that word.
pub fn families(folders: Vec<Named>) -> Vec<Named> {
    if folders.len() as f32 <= weights::MOST_TOP_MODULES {
        return folders;
    }
    let prefixes = product_prefixes(folders.iter().map(|(name, _)| name.as_str()).collect());
    let mut by_word = BTreeMap::<String, Vec<(&str, &Named)>>::new();
    for folder in &folders {
        let name = folder.0.as_str();
        let own = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix)).min_by_key(|own| own.len());
        let own = own.unwrap_or(name);
        let is_code = own.ends_with(|c: char| c.is_ascii_digit()) && pieces(own).count() == 2;
        let word = pieces(own).next().filter(|word| word.len() > 2 && own.starts_with(word) && !is_code);
        let (prefix, word) = (&name[..name.len() - own.len()], word.unwrap_or(own));
        let key = format!("{prefix}{}", singular(&word.to_lowercase()));
        by_word.entry(key).or_default().push((&name[..prefix.len() + word.len()], folder));
    }
    let mut found = Vec::new();
    for family in by_word.into_values() {
        if family.len() == 1 || 2 * family.len() > folders.len() {
            found.extend(family.into_iter().map(|(_, folder)| folder.clone()));
        } else {
            let mut members: Vec<_> = family.iter().flat_map(|(_, folder)| &folder.1).copied().collect();
            members.sort();
            found.push((family[0].0.to_owned(), members));
        }
    }
    found
}

/// The product's names in front of most folders, as in `shop-orders` and `shop-billing`.
pub fn product_prefixes(folders: Vec<&str>) -> Vec<&str> {
    let mut counts = BTreeMap::<_, usize>::new();
    for &folder in &folders {
        for (end, _) in folder.match_indices(['-', '_', '.']) {
            *counts.entry(&folder[..=end]).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count > 1 && 2 * *count >= folders.len());
    counts.into_keys().collect()
}

pub fn common_prefix<'a, T: PartialEq>(lists: impl Iterator<Item = &'a [T]>) -> &'a [T] {
    lists.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]).unwrap_or_default()
}

/// The deepest folder that holds all these files. Empty for the root.
pub fn common_folder<'a>(files: impl Iterator<Item = &'a str>) -> &'a str {
    let widen = |mut folder: &'a str, other: &'a str| {
        while other != folder && !paths::is_within(other, folder) {
            folder = paths::folder(folder);
        }
        folder
    };
    files.map(paths::folder).reduce(widen).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_that_only_tell_the_kind_of_file_are_seen_through() {
        let java = Folders::of("shop-web/src/main/java/acme/orders/Order.java", false, None);
        assert_eq!(java.names(Hierarchy::Disk), ["shop-web", "acme", "orders"]);
        assert_eq!(java.names(Hierarchy::Packages), ["acme", "orders"]);
        for path in ["loans/cpy-bms/A.cpy", "loans/Local Data Areas/A.NSL", "loans/PROD.COPYLIB/A"] {
            assert_eq!(Folders::of(path, true, None).names(Hierarchy::Disk), ["loans"]);
        }
        assert_eq!(Folders::of("maps/tile.py", false, None).names(Hierarchy::Disk), ["maps"]);
    }

    #[test]
    fn a_common_folder_ends_at_a_slash() {
        assert_eq!(common_folder(["a/bc/x", "a/b/y"].into_iter()), "a");
        assert_eq!(common_folder(["a/b/x", "a/b/c/y"].into_iter()), "a/b");
        assert_eq!(common_folder(["a/x", "y"].into_iter()), "");
    }
}
