//! What the patterns of modules catch.

use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::{ModulePath, Origin, Pattern, Placement};

/// Those of `components` that a pattern catches, each with its module: the first that matches, or
/// the first inside that one which matches too.
pub fn matching(
    analysis: &Analysis,
    placement: &Placement,
    components: &[ComponentIndex],
) -> Vec<(ComponentIndex, ModulePath)> {
    let ruling = placement.modules.iter().filter(|placed| !placed.module.patterns.is_empty());
    let ruling: Vec<_> = ruling.map(|placed| (&placed.path, &placed.module.patterns[..])).collect();
    let caught =
        |&component: &ComponentIndex| Some((component, winner(analysis, &ruling, component)?.clone()));
    components.iter().filter_map(caught).collect()
}

fn winner<'a>(
    analysis: &Analysis,
    ruling: &[(&'a ModulePath, &[Pattern])],
    component: ComponentIndex,
) -> Option<&'a ModulePath> {
    let mut found: Option<&ModulePath> = None;
    for &(path, patterns) in ruling {
        let may_win = found.is_none_or(|found| path.is_within(found));
        if may_win && patterns.iter().any(|pattern| pattern.matches(analysis, component)) {
            found = Some(path);
        }
    }
    found
}

/// What a module would catch with some patterns.
#[derive(Clone, Debug, Default)]
pub struct Catch {
    /// In the module or below it already.
    pub here: Vec<ComponentIndex>,
    pub arriving: Vec<ComponentIndex>,
    /// Placed elsewhere by hand, or in an accepted module.
    pub fixed: Vec<ComponentIndex>,
    /// Caught by a module that comes earlier in the tree.
    pub taken: Vec<ComponentIndex>,
}

pub fn catch(analysis: &Analysis, placement: &Placement, module: &ModulePath, patterns: &[Pattern]) -> Catch {
    let ruling = placement.modules.iter().map(|placed| {
        (&placed.path, if placed.path == *module { patterns } else { &placed.module.patterns[..] })
    });
    let ruling: Vec<_> = ruling.filter(|(_, patterns)| !patterns.is_empty()).collect();
    let is_caught = |component| patterns.iter().any(|pattern| pattern.matches(analysis, component));
    let is_won = |component| winner(analysis, &ruling, component).is_some_and(|path| path == module);
    let mut catch = Catch::default();
    for &component in placement.unassigned.iter().filter(|&&component| is_caught(component)) {
        if is_won(component) { &mut catch.arriving } else { &mut catch.taken }.push(component);
    }
    for (position, placed) in placement.modules.iter().enumerate() {
        for (id, component) in &placed.entries {
            let at_home = component.filter(|&component| placement.home_position(component) == Some(position));
            let Some(component) = at_home.filter(|&component| is_caught(component)) else { continue };
            let list = if placed.path.is_within(module) {
                &mut catch.here
            } else if placed.module.accepted.is_some()
                || placed.module.origins.get(id) == Some(&Origin::ByHand)
            {
                &mut catch.fixed
            } else if is_won(component) {
                &mut catch.arriving
            } else {
                &mut catch.taken
            };
            list.push(component);
        }
    }
    catch
}
