//! A Mermaid flowchart that stays small enough to read, and says what it leaves out.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::prompt::Prompts;

const MOST_NODES: usize = 16;
const MOST_ARROWS: usize = 20;
/// A longer chain of boxes runs down the page.
const MOST_BOXES_ACROSS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Start,
    Code,
    /// Another module than the one described.
    Outside,
    Store,
    Screen,
}

/// An arrow that is added as both is solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Solid,
    Dotted,
}

/// Two nodes are one if they have the same shape and key.
#[derive(Clone, Debug)]
pub struct Node {
    pub shape: Shape,
    pub key: String,
    pub label: String,
}

impl Node {
    pub fn named(shape: Shape, name: &str) -> Self {
        Self { shape, key: name.to_owned(), label: name.to_owned() }
    }
}

#[derive(Default)]
pub struct Flowchart {
    labels: IndexMap<(Shape, String), String>,
    /// The weight of each, by the positions of its ends in `labels`.
    arrows: IndexMap<(usize, usize), usize>,
    solid: BTreeSet<(usize, usize)>,
}

impl Flowchart {
    /// Where there is no room for all, the heaviest arrows stay, and of equals the earliest.
    pub fn add(&mut self, from: Node, to: Node, line: Line, weight: usize) {
        let [from, to] = [from, to].map(|node| self.labels.insert_full((node.shape, node.key), node.label).0);
        if from != to {
            *self.arrows.entry((from, to)).or_default() += weight;
            self.solid.extend((line == Line::Solid).then_some((from, to)));
        }
    }

    /// A fenced diagram and its caption. Empty if there are too few arrows to need a picture.
    pub fn markdown(&self, prompts: &Prompts, caption: &str) -> String {
        let goes_back = |from: usize, to: usize| self.arrows.contains_key(&(to, from));
        let mut arrows = IndexMap::<(usize, usize), usize>::new();
        for (&(from, to), weight) in &self.arrows {
            let ends = if arrows.contains_key(&(to, from)) { (to, from) } else { (from, to) };
            *arrows.entry(ends).or_default() += weight;
        }
        if arrows.len() < 2 {
            return String::new();
        }
        arrows.sort_by_cached_key(|_, weight| Reverse(*weight));
        let (mut nodes, mut kept) = (BTreeSet::new(), Vec::new());
        for &(from, to) in arrows.keys() {
            let new = [from, to].iter().filter(|&node| !nodes.contains(node)).count();
            if kept.len() < MOST_ARROWS && nodes.len() + new <= MOST_NODES {
                nodes.extend([from, to]);
                kept.push((from, to));
            }
        }
        let longest =
            nodes.iter().map(|&node| longest_chain(&kept, &mut vec![node])).max().unwrap_or_default();
        let direction = if longest <= MOST_BOXES_ACROSS { "LR" } else { "TD" };
        let mut text = format!("```mermaid\nflowchart {direction}\n");
        for (position, ((shape, _), label)) in self.labels.iter().enumerate() {
            let (open, close) = match shape {
                Shape::Start | Shape::Outside => ("([", "])"),
                Shape::Code => ("[", "]"),
                Shape::Store => ("[(", ")]"),
                Shape::Screen => ("[/", "/]"),
            };
            if nodes.contains(&position) {
                text += &format!("  n{position}{open}\"{}\"{close}\n", as_text(&prompts.masked(label)));
            }
        }
        for &(from, to) in &kept {
            let arrow = match self.solid.contains(&(from, to)) {
                true if goes_back(from, to) => "<-->",
                true => "-->",
                false => "-.->",
            };
            text += &format!("  n{from} {arrow} n{to}\n");
        }
        text += &format!("```\n\n*{caption}");
        if kept.iter().any(|ends| !self.solid.contains(ends)) {
            text += " It is dotted where the code only reads.";
        }
        if kept.len() < arrows.len() {
            text += &format!(" The picture has room for {} of the {} arrows.", kept.len(), arrows.len());
        }
        text + "*"
    }
}

/// The most nodes on a way along the arrows that starts with `chain` and meets none twice.
fn longest_chain(arrows: &[(usize, usize)], chain: &mut Vec<usize>) -> usize {
    let mut longest = chain.len();
    for &(from, to) in arrows {
        if chain.last() == Some(&from) && !chain.contains(&to) {
            chain.push(to);
            longest = longest.max(longest_chain(arrows, chain));
            chain.pop();
        }
    }
    longest
}

/// Without the characters that Mermaid reads as syntax or HTML, even between quotes.
fn as_text(label: &str) -> String {
    let harmless = |c: char| match c {
        '"' | '`' => '\'',
        '<' => '‹',
        '>' => '›',
        ';' => ',',
        '%' => '％',
        '\\' => '/',
        c if c.is_control() => ' ',
        c => c,
    };
    label.chars().map(harmless).collect()
}
