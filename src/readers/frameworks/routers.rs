//! Routes that code adds to routers, which are mounted on one another under prefixes.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::python::views;
use super::system::{Action, InFile, System, Target};
use super::url;
use crate::facts::{ComponentKind, MemberKind, Place};
use crate::readers::found::{Fact, Found};
use crate::readers::linking::SymbolId;
use crate::readers::wiring::{Handler, Mount, MountKind, Name, Route, Router, RouterName};

/// The mounts that are followed from one router. Routers that are each mounted twice multiply.
const MAX_MOUNTS: usize = 1000;

/// One router, however each file names it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Symbol(SymbolId, &'a str),
    Parameter(SymbolId, &'a str),
    Local(usize, u32),
    Unresolved(usize, &'a str),
}

struct Routers<'s, 'a> {
    system: &'s System<'a>,
    declared: FxHashMap<Key<'a>, InFile<'a, Router>>,
    /// By the router that is mounted, each with its parent.
    mounts: FxHashMap<Key<'a>, Vec<(Key<'a>, InFile<'a, Mount>)>>,
}

/// The search for the prefixes of one router.
#[derive(Default)]
struct Climb<'a> {
    open: Vec<Key<'a>>,
    steps: usize,
    /// The routers at which it ended, though they are served only through another.
    unmounted: Vec<InFile<'a, Router>>,
}

pub fn read(system: &System<'_>, found: &mut Found) {
    let mut routers = Routers { system, declared: FxHashMap::default(), mounts: FxHashMap::default() };
    for router in system.all(None, |wiring| &wiring.routers) {
        routers.declared.insert(routers.key(router.with(&router.it.name)), router);
        found.add(system.component_at(router.unit, router.it.site), Fact::Managed("declares routes".into()));
    }
    for mount in system.all(None, |wiring| &wiring.mounts).filter(|it| !system.units[it.unit].is_test) {
        let (parent, child) =
            (routers.key(mount.with(&mount.it.parent)), routers.key(mount.with(&mount.it.child)));
        routers.mounts.entry(child).or_default().push((parent, mount));
    }
    let family = |unit: usize| system.units[unit].language.family;
    let applications =
        routers.declared.values().filter(|it| !it.it.needs_mount && !system.units[it.unit].is_test);
    let families_with_application: FxHashSet<_> = applications.map(|it| family(it.unit)).collect();
    let (mut prefixes, mut warned) = (FxHashMap::default(), FxHashSet::default());
    for route in system.all(None, |wiring| &wiring.routes) {
        let key = routers.key(route.with(&route.it.router));
        let is_handed_on =
            matches!(key, Key::Parameter(..) | Key::Local(..)) && routers.mounts.contains_key(&key);
        if !route.it.is_certain && !routers.declared.contains_key(&key) && !is_handed_on {
            continue;
        }
        let prefixes = prefixes.entry(key).or_insert_with(|| {
            let mut climb = Climb::default();
            let prefixes = routers.prefixes(key, &mut climb);
            if climb.steps > MAX_MOUNTS {
                let path = system.path(route.unit);
                found.warnings.push(format!("{path}: routes are left out past the limit of {MAX_MOUNTS} mounts"));
            }
            for router in climb.unmounted.iter().filter(|it| !system.units[it.unit].is_test) {
                let (path, line) = (system.path(router.unit), router.it.site.line);
                if families_with_application.contains(family(router.unit)) && warned.insert((path, line)) {
                    found.warnings.push(format!(
                        "{path}:{line}: no code was found that mounts this router, so its paths may lack a prefix"
                    ));
                }
            }
            prefixes
        });
        add_route(system, route, prefixes, found);
    }
}

impl<'a> Routers<'_, 'a> {
    fn key(&self, router: InFile<'a, RouterName>) -> Key<'a> {
        let (name, key): (&'a Name, fn(SymbolId, &'a str) -> Key<'a>) = match router.it {
            RouterName::Local(offset) => return Key::Local(router.unit, *offset),
            RouterName::Named(name) => (name, Key::Symbol),
            RouterName::Parameter(name) => (name, Key::Parameter),
        };
        let symbol = self.system.symbol(router.with(name));
        symbol.map_or(Key::Unresolved(router.unit, &name.dotted), |(symbol, rest)| key(symbol, rest))
    }

    fn prefixes(&self, key: Key<'a>, climb: &mut Climb<'a>) -> Vec<String> {
        let declared = self.declared.get(&key);
        let own = declared.map(|it| self.system.text(it.with(&it.it.prefix))).unwrap_or_default();
        let mut prefixes = Vec::new();
        climb.open.push(key);
        for (parent, mount) in self.mounts.get(&key).into_iter().flatten() {
            let leads_nowhere = mount.it.kind == MountKind::Returns && !self.mounts.contains_key(parent);
            climb.steps += 1;
            if leads_nowhere || climb.open.contains(parent) || climb.steps > MAX_MOUNTS {
                continue;
            }
            let given = self.system.text(mount.with(&mount.it.prefix));
            let own = if mount.it.kind == MountKind::Replaces { "" } else { &own };
            prefixes
                .extend(self.prefixes(*parent, climb).iter().map(|outer| url::join(&[outer, &given, own])));
        }
        climb.open.pop();
        if prefixes.is_empty() {
            climb.unmounted.extend(declared.filter(|it| it.it.needs_mount));
            prefixes.push(own);
        }
        prefixes.sort_unstable();
        prefixes.dedup();
        prefixes
    }
}

fn add_route<'a>(system: &System<'a>, route: InFile<'a, Route>, prefixes: &[String], found: &mut Found) {
    let join = if route.it.keeps_trailing_slash { url::join } else { url::join_trimmed };
    let own = system.text(route.with(&route.it.path));
    let component = system.component_at(route.unit, route.it.site);
    let here =
        |handler: &str| Target { component, handler: handler.into(), place: Place::at(route.it.site.line) };
    let actions = match &route.it.handler {
        Handler::Here(name) => vec![Action::new(here(name), &route.it.verbs)],
        Handler::Named(name) => {
            views::actions(system, route.with(name), &route.it.verbs).unwrap_or_else(|| {
                let target = declaration_of(system, route.with(name));
                vec![Action::new(target.unwrap_or_else(|| here(&name.dotted)), &route.it.verbs)]
            })
        }
        Handler::ViewSet(name) => views::view_set_actions(system, route.with(name))
            .unwrap_or_else(|| vec![Action::new(here(&name.dotted), &[])]),
    };
    found.add(component, Fact::Managed("declares routes".into()));
    for prefix in prefixes {
        for action in &actions {
            action.target.add_routes(found, &action.verbs, &join(&[prefix, &own, &action.suffix]));
        }
    }
}

/// The function or the method that `name` stands for.
fn declaration_of(system: &System<'_>, name: InFile<'_, Name>) -> Option<Target> {
    let (symbol, rest) = system.symbol(name)?;
    let component = system.declarer(symbol, name.unit)?;
    let declared = &system.analysis[component].declared;
    let called = if rest.is_empty() { system.name_of(symbol)? } else { name.it.last() };
    let mut members = declared.members.iter().filter(|it| it.name == called);
    let (handler, line) = match members.find(|it| it.kind == MemberKind::Operation || !rest.is_empty()) {
        Some(member) => (member.name.clone(), member.lines.start),
        None if declared.name == called
            || called == "default" && declared.kind == ComponentKind::Function =>
        {
            (CompactString::default(), declared.lines.start)
        }
        None => return None,
    };
    Some(Target { component, handler, place: Place::at(line) })
}
