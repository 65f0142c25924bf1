//! The module, data and flow diagrams.

use super::Subject;
use super::flowchart::{Flowchart, Line, Node, Shape};
use super::writing::Writing;
use crate::answers::trace::{Step, StepKind};
use crate::facts::{ComponentIndex, DependencyKind};
use crate::grouping::ModulePath;

/// A call or a screen says more about a module than a shared type or copybook does.
const CALL_WEIGHT: usize = 10;

/// What depends on what, among the parts of a module and its neighbours.
pub fn parts(writing: &Writing<'_>, subject: &Subject<'_>) -> String {
    let (analysis, mut chart) = (writing.analysis, Flowchart::default());
    let placement = writing.prompts.placement();
    let is_inside =
        |it: ComponentIndex| placement.home(it).is_some_and(|home| home.path.is_within(&subject.path));
    for user in analysis.indices().filter(|&it| !analysis[it].declared.is_test) {
        let is_own = is_inside(user);
        for dependency in analysis[user].depends_on.iter().filter(|it| is_own || is_inside(it.target)) {
            let is_call = matches!(dependency.kind, DependencyKind::Calls | DependencyKind::Screen);
            if let (Some(from), Some(to)) =
                (part(writing, subject, user), part(writing, subject, dependency.target))
            {
                chart.add(from, to, Line::Solid, if is_call { CALL_WEIGHT } else { 1 });
            }
        }
    }
    let caption = if subject.path.is_root() {
        "An arrow leads from a module to one that it uses."
    } else {
        "An arrow leads from code to what it uses. Rounded boxes are other modules."
    };
    chart.markdown(writing.prompts, caption)
}

pub fn data(writing: &Writing<'_>, subject: &Subject<'_>) -> String {
    let mut chart = Flowchart::default();
    for (name, accesses) in &subject.profile.stores {
        for &(component, access) in accesses {
            let Some(code) = part(writing, subject, component) else { continue };
            let line = if access.mode.writes { Line::Solid } else { Line::Dotted };
            chart.add(code, store(writing, name), line, 1);
        }
    }
    chart.markdown(writing.prompts, "An arrow leads from code to a store that it uses.")
}

/// The programs, classes, screens and stores of a trace, without the routines between them.
pub fn flow(writing: &Writing<'_>, steps: &[Step]) -> String {
    let mut chart = Flowchart::default();
    let mut callers: Vec<(usize, Node)> = Vec::new();
    for step in steps {
        callers.retain(|(depth, _)| *depth < step.depth);
        let node = match step.kind {
            StepKind::Store => store(writing, &step.name),
            StepKind::Screen => Node::named(Shape::Screen, &step.name),
            _ if step.depth == 0 => Node::named(Shape::Start, &step.name),
            StepKind::Paragraph => continue,
            StepKind::Method => match step.name.rsplit_once('.') {
                Some((class, _)) => Node::named(Shape::Code, class),
                None => continue,
            },
            _ => Node::named(Shape::Code, &step.name),
        };
        if let Some((_, caller)) = callers.last() {
            // What leads to a write stays, and after that what comes first in the trace.
            let line = if step.detail == "read" { Line::Dotted } else { Line::Solid };
            chart.add(caller.clone(), node.clone(), line, 0);
        }
        callers.push((step.depth, node));
        if step.kind == StepKind::Store && step.detail != "read" {
            for pair in callers.windows(2) {
                chart.add(pair[0].1.clone(), pair[1].1.clone(), Line::Solid, 1);
            }
        }
    }
    chart.markdown(writing.prompts, "An arrow leads from code to what it runs, shows or uses.")
}

/// What stands for a component: itself, the sub-module that holds it, or another module.
fn part(writing: &Writing<'_>, subject: &Subject<'_>, component: ComponentIndex) -> Option<Node> {
    let home = &writing.prompts.placement().home(component)?.path;
    if *home == subject.path || subject.own.binary_search(&component).is_ok() {
        let own = &writing.analysis[component];
        return Some(Node {
            shape: Shape::Code,
            key: own.id.to_string(),
            label: own.declared.name.to_string(),
        });
    }
    let mut module: ModulePath = home.clone();
    while !subject.path.is_within(&module.parent()) {
        module = module.parent();
    }
    let shape = if home.is_within(&subject.path) { Shape::Code } else { Shape::Outside };
    Some(Node { shape, key: module.to_string(), label: module.name().to_owned() })
}

fn store(writing: &Writing<'_>, name: &str) -> Node {
    Node { shape: Shape::Store, key: name.to_owned(), label: writing.stores.label(name) }
}
