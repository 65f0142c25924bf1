//! A model's division of code into modules, read leniently and then repaired.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::stages::module_reference;
use crate::base::text::{counted, printable};
use crate::facts::{Analysis, ComponentId, ComponentIndex};
use crate::grouping::{Module, ModulePath};
use crate::model::Element;

const MAX_NAME_CHARS: usize = 80;
const EXAMPLES: usize = 5;

/// A module as the model wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    /// Ids, bare names, file paths, or the paths of present modules.
    pub members: Vec<String>,
    pub children: Vec<Self>,
}

/// A listing that needs a place.
#[derive(Clone, Debug)]
pub struct Loose {
    /// As the tree spells it.
    pub id: ComponentId,
    /// `None` for code that is missing or out of scope, of which the model was not told.
    pub component: Option<ComponentIndex>,
    /// Where it is now. The root stands for nowhere.
    pub former: ModulePath,
}

/// Each loose listing in at most one group.
pub struct Arrangement<'a> {
    analysis: &'a Analysis,
    groups: &'a [Group],
    loose: &'a [Loose],
    /// The listings that each spelling, in lower case for a bare name, may mean.
    meanings: FxHashMap<String, Meaning>,
    /// For each listing its group, numbered with children before their parent.
    places: Vec<Option<usize>>,
    /// What was wrong, and the words that were.
    repairs: BTreeMap<Repair, Vec<String>>,
}

#[derive(Default)]
struct Meaning {
    listings: Vec<usize>,
    is_bare_name: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Repair {
    Resolved,
    Ambiguous,
    Unknown,
    Repeated,
    Omitted,
}

/// Reads a map from names to modules, as in `module_tree.json`, or a list of named modules. Either
/// may be wrapped, and a module may be just its list of components.
pub fn read(reply: &Element<'_>) -> Result<Vec<Group>, String> {
    let wrapped = ["modules", "module_tree"].map(|key| reply.field(key));
    read_siblings(wrapped.iter().find(|inner| !inner.is_null()).unwrap_or(reply))
}

fn read_siblings(siblings: &Element<'_>) -> Result<Vec<Group>, String> {
    let group = |name: &str, module: &Element<'_>| {
        let members = if module.is_map() { module.field("components").list()? } else { module.list()? };
        Ok(Group { name: module_name(name), members, children: read_siblings(&module.field("children"))? })
    };
    if siblings.is_map() {
        siblings.map()?.iter().map(|(name, module)| group(name, module)).collect()
    } else {
        siblings.items().iter().map(|module| group(&module.field("name").text()?, module)).collect()
    }
}

/// A model's words as a name: one short line.
pub fn module_name(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    printable(&line).chars().take(MAX_NAME_CHARS).collect::<String>().trim_end().to_owned()
}

/// `name`, with a number after it if it is taken.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let name = if name.is_empty() { "Other" } else { name };
    let mut candidates = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    candidates.find(|candidate| !is_taken(candidate)).unwrap_or_default()
}

impl Group {
    /// Folds the levels below the first `levels` into the last of these.
    pub fn limit_depth(&mut self, levels: usize) {
        for child in &mut self.children {
            child.limit_depth(levels.saturating_sub(1));
        }
        if levels <= 1 {
            let folded = self.children.drain(..).flat_map(|child| child.members);
            let listed: Vec<_> = folded.filter(|member| !self.members.contains(member)).collect();
            self.members.extend(listed);
        }
    }
}

impl<'a> Arrangement<'a> {
    /// Fails if the groups name none of the code.
    pub fn new(analysis: &'a Analysis, groups: &'a [Group], loose: &'a [Loose]) -> Result<Self, String> {
        let (meanings, places) = (meanings(analysis, loose), vec![None; loose.len()]);
        let mut arrangement = Self { analysis, groups, loose, meanings, places, repairs: BTreeMap::new() };
        arrangement.place(groups, &mut 0);
        if arrangement.places.iter().all(Option::is_none) {
            return Err("it names none of the listed components".into());
        }
        Ok(arrangement)
    }

    fn place(&mut self, groups: &[Group], next: &mut usize) {
        for group in groups {
            let first_below = *next;
            self.place(&group.children, next);
            for member in &group.members {
                for listing in self.resolve(member) {
                    // A parent may list its children's components too.
                    match *self.places[listing].get_or_insert(*next) {
                        place if place < first_below => self.note(Repair::Repeated, member),
                        _ => {}
                    }
                }
            }
            *next += 1;
        }
    }

    fn resolve(&mut self, member: &str) -> Vec<usize> {
        let full_id = || Some(self.analysis[self.analysis.resolve(&member.into())?].id.as_str());
        let bare = member.rsplit("::").next().unwrap_or(member).to_lowercase();
        let find = |spelling: &str| self.meanings.get(spelling);
        let (listings, repair) = match find(member).or_else(|| find(full_id()?)).or_else(|| find(&bare)) {
            None => (Vec::new(), Some(Repair::Unknown)),
            Some(Meaning { listings, is_bare_name: false }) => (listings.clone(), None),
            Some(Meaning { listings, .. }) if listings.len() == 1 => {
                (listings.clone(), Some(Repair::Resolved))
            }
            Some(_) => (Vec::new(), Some(Repair::Ambiguous)),
        };
        if let Some(repair) = repair {
            self.note(repair, member);
        }
        listings
    }

    fn note(&mut self, repair: Repair, words: &str) {
        self.repairs.entry(repair).or_default().push(module_name(words));
    }

    /// Puts what the model left out with the code that it is most tied to, else with most of its
    /// former module, else in the largest group.
    pub fn place_the_rest(&mut self) {
        let placed: Vec<_> =
            self.loose.iter().zip(&self.places).filter_map(|(l, at)| Some((l, (*at)?))).collect();
        let by_code: FxHashMap<_, _> =
            placed.iter().filter_map(|(l, at)| Some((l.component?, *at))).collect();
        let mut mates = FxHashMap::<_, Vec<_>>::default();
        for (listing, place) in &placed {
            mates.entry(&listing.former).or_default().push(*place);
        }
        let mates: FxHashMap<_, _> = mates.into_iter().map(|(former, at)| (former, commonest(at))).collect();
        let largest = commonest(placed.iter().map(|(_, place)| *place));
        for (index, listing) in self.loose.iter().enumerate() {
            if self.places[index].is_some() {
                continue;
            }
            let tied = listing.component.and_then(|component| {
                let component = &self.analysis[component];
                self.note(Repair::Omitted, &component.declared.name);
                let neighbours = component
                    .depends_on
                    .iter()
                    .map(|dependency| &dependency.target)
                    .chain(&component.used_by);
                commonest(neighbours.filter_map(|other| by_code.get(other).copied()))
            });
            self.places[index] = tied.or_else(|| *mates.get(&listing.former)?).or(largest);
        }
    }

    /// With distinct names side by side, and none empty.
    pub fn modules(&self) -> Vec<Arc<Module>> {
        let mut ids = BTreeMap::<_, Vec<_>>::new();
        for (listing, place) in self.loose.iter().zip(&self.places) {
            ids.entry(*place).or_default().push(listing.id.clone());
        }
        build(self.groups, &mut ids, &mut 0)
    }

    /// One sentence for each kind of repair.
    pub fn repairs(&self) -> Vec<String> {
        let sentence = |(repair, words): (&Repair, &Vec<String>)| {
            let (verb, noun, rest) = match repair {
                Repair::Resolved => ("Resolved", "bare name", ""),
                Repair::Ambiguous => ("Ignored", "name", " that several components share"),
                Repair::Unknown => ("Ignored", "unknown id", ""),
                Repair::Repeated => ("Kept the first place of", "repeated component", ""),
                Repair::Omitted => ("Placed", "component", " that the model omitted"),
            };
            let more = if words.len() > EXAMPLES { ", …" } else { "" };
            let examples = words[..words.len().min(EXAMPLES)].join(", ");
            format!("{verb} {}{rest}: {examples}{more}", counted(words.len(), noun))
        };
        self.repairs.iter().map(sentence).collect()
    }
}

fn meanings(analysis: &Analysis, loose: &[Loose]) -> FxHashMap<String, Meaning> {
    let mut meanings = FxHashMap::<String, Meaning>::default();
    for (index, listing) in loose.iter().enumerate() {
        let Some(component) = listing.component else { continue };
        let spellings = [
            (analysis[component].id.to_string(), false),
            (analysis.file_of(component).path.clone(), false),
            (module_reference(&listing.former), false),
            (analysis[component].declared.name.to_lowercase().to_string(), true),
        ];
        for (spelling, is_bare_name) in spellings {
            let meaning = meanings.entry(spelling).or_default();
            meaning.listings.push(index);
            meaning.is_bare_name = is_bare_name;
        }
    }
    meanings
}

/// The lowest number wins a tie.
fn commonest(places: impl IntoIterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::<usize, usize>::new();
    for place in places {
        *counts.entry(place).or_default() += 1;
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(place, _)| place)
}

fn build(
    groups: &[Group],
    ids: &mut BTreeMap<Option<usize>, Vec<ComponentId>>,
    next: &mut usize,
) -> Vec<Arc<Module>> {
    let mut modules: Vec<Arc<Module>> = Vec::new();
    for group in groups {
        let children = build(&group.children, ids, next);
        let own = ids.remove(&Some(*next)).unwrap_or_default();
        *next += 1;
        if !own.is_empty() || !children.is_empty() {
            let name = free_name(&group.name, |name| modules.iter().any(|module| module.name == name));
            modules.push(Arc::new(Module::new(name, own, children)));
        }
    }
    modules
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::fixtures::analysed;
    use crate::model::read_json;

    fn shop() -> (Arc<Analysis>, Vec<Loose>) {
        let analysis = analysed(&[
            ("a/Order.java", "class Order { Line line; }"),
            ("a/Line.java", "class Line {}"),
            ("a/Util.java", "class Util {}"),
            ("b/Util.java", "package b; class Util {}"),
        ]);
        let loose = |c: ComponentIndex| Loose {
            id: analysis[c].id.clone(),
            component: Some(c),
            former: ModulePath::root(),
        };
        let loose = analysis.indices().map(loose).collect();
        (analysis, loose)
    }

    #[test]
    fn an_untidy_grouping_is_repaired_and_says_how() {
        let (analysis, loose) = shop();
        let reply = r#"{"Tools": ["a/Util.java::Util", "b/Util.java", "Ghost"], "Empty": ["Util"],
            "Orders": {"components": ["Order", "a/Util.java::Util"]}}"#;
        let groups = read_json(reply, |reply| read(&reply)).unwrap();
        let mut arrangement = Arrangement::new(&analysis, &groups, &loose).unwrap();
        arrangement.place_the_rest();
        let modules = arrangement.modules();
        assert_eq!(
            modules.iter().map(|module| module.name.as_str()).collect::<Vec<_>>(),
            ["Tools", "Orders"]
        );
        assert_eq!(modules[1].components, ["a/Line.java::Line".into(), "a/Order.java::Order".into()]);
        assert_eq!(
            arrangement.repairs(),
            [
                "Resolved 1 bare name: Order",
                "Ignored 1 name that several components share: Util",
                "Ignored 1 unknown id: Ghost",
                "Kept the first place of 1 repeated component: a/Util.java::Util",
                "Placed 1 component that the model omitted: Line",
            ]
        );
    }

    fn own_ids(modules: &[Arc<Module>]) -> Vec<ComponentId> {
        modules.iter().flat_map(|module| [module.own_entries(), own_ids(&module.children)].concat()).collect()
    }

    #[test]
    fn whatever_the_reply_each_component_is_placed_once() {
        let (analysis, loose) = shop();
        let member =
            prop::sample::select(&["Order", "Line", "Util", "a/Util.java", "x"][..]).prop_map(String::from);
        let leaf = ("[ab]?", prop::collection::vec(member, 0..4)).prop_map(|(name, members)| Group {
            name,
            members,
            children: Vec::new(),
        });
        let group = (leaf.clone(), prop::collection::vec(leaf, 0..3))
            .prop_map(|(group, children)| Group { children, ..group });
        let config =
            ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
        proptest!(config, |(groups in prop::collection::vec(group, 0..4))| {
            if let Ok(mut arrangement) = Arrangement::new(&analysis, &groups, &loose) {
                arrangement.place_the_rest();
                let mut placed = own_ids(&arrangement.modules());
                placed.sort();
                prop_assert!(placed.iter().eq(loose.iter().map(|listing| &listing.id)));
            }
        });
    }
}
