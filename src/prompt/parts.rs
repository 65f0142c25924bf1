//! Spreads code that is over the budget across part prompts. Every line goes into exactly one.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::excerpt::Excerpt;
use super::locked;
use super::memo::Memo;
use super::numbering::marked;
use crate::base::text::tokens;
use crate::facts::{Analysis, ComponentIndex, Lines, MemberKind};

/// About what the line that introduces an excerpt costs, in tokens.
const HEADING: usize = 30;

#[derive(Debug)]
pub enum Plan {
    /// The module's own prompt holds its code.
    Whole(Arc<[Excerpt]>),
    Parts(Vec<Arc<[Excerpt]>>),
}

impl Plan {
    pub fn parts(&self) -> &[Arc<[Excerpt]>] {
        match self {
            Self::Whole(_) => &[],
            Self::Parts(parts) => parts,
        }
    }
}

/// Cuts the components of one analysis to one budget, and remembers where.
pub struct Cutter {
    pub budget: usize,
    memo: Arc<Memo>,
    cuts: Mutex<FxHashMap<ComponentIndex, Vec<Excerpt>>>,
}

impl Cutter {
    pub fn new(budget: usize, memo: Arc<Memo>) -> Self {
        Self { budget, memo, cuts: Mutex::default() }
    }

    /// Parts are made only when `components` come to more than `room` tokens.
    pub fn plan(&self, analysis: &Analysis, components: &[ComponentIndex], room: usize) -> Plan {
        let size = |excerpts: &[Excerpt]| excerpts.iter().map(|excerpt| excerpt.tokens).sum::<usize>();
        let whole: Arc<[Excerpt]> = components.iter().map(|&it| Excerpt::whole(analysis, it)).collect();
        // Line numbers add less than a quarter, so a smaller module need not be abridged to be planned.
        if size(&whole) <= room / 5 * 4 {
            return Plan::Whole(whole);
        }
        let excerpts: Vec<_> = whole.iter().flat_map(|&excerpt| self.cut(analysis, excerpt)).collect();
        if excerpts.len() == whole.len() && size(&excerpts) <= room {
            return Plan::Whole(excerpts.into());
        }
        let parts = pack(&excerpts, self.budget, |excerpt| excerpt.tokens + HEADING);
        Plan::Parts(parts.into_iter().map(Arc::from).collect())
    }

    /// The component at the size that it is shown in, in one excerpt if that fits.
    fn cut(&self, analysis: &Analysis, whole: Excerpt) -> Vec<Excerpt> {
        let known = locked(&self.cuts).get(&whole.component).cloned();
        known.unwrap_or_else(|| {
            let tokens = self.lines(analysis, whole, tokens::estimate).iter().map(|line| line.tokens).sum();
            let cut = match tokens <= self.budget {
                true => vec![Excerpt { tokens, ..whole }],
                false => cut(analysis, whole, &self.lines(analysis, whole, tokens::count), self.budget),
            };
            locked(&self.cuts).insert(whole.component, cut.clone());
            cut
        })
    }

    /// An excerpt for each line that is shown, with its cost in a listing.
    fn lines(&self, analysis: &Analysis, whole: Excerpt, count: fn(&str) -> usize) -> Vec<Excerpt> {
        let (file, abridgement) =
            (analysis.file_of(whole.component), self.memo.abridgement(analysis, whole.component));
        let mut text = String::new();
        let lines = marked(whole.spans(analysis).flat_map(|span| abridgement.lines(file, span)));
        lines
            .map(|(line, shows_number)| {
                text.clear();
                text.extend(["  ", line.text, "\n"]);
                // Digits are encoded three at a time.
                let number = if shows_number { line.number.ilog10() as usize / 3 + 1 } else { 0 };
                Excerpt {
                    lines: Some(Lines { start: line.number, end: line.number }),
                    tokens: count(&text) + number,
                    ..whole
                }
            })
            .collect()
    }
}

/// Cuts between members, and between lines only inside a member that is too large by itself.
fn cut(analysis: &Analysis, whole: Excerpt, lines: &[Excerpt], budget: usize) -> Vec<Excerpt> {
    let run = |start, end, tokens| Excerpt { lines: Some(Lines { start, end }), tokens, ..whole };
    let number = |line: &Excerpt| line.lines.unwrap_or_default();
    let join = |runs: &[Excerpt]| {
        let tokens = runs.iter().map(|run| run.tokens).sum();
        run(number(&runs[0]).start, number(&runs[runs.len() - 1]).end, tokens)
    };
    let cut_points = cut_points(analysis, whole.component);
    let mut units = Vec::new();
    let member_of = |line: &Excerpt| cut_points.partition_point(|&point| point <= number(line).start);
    for member in lines.chunk_by(|line, next| member_of(line) == member_of(next)) {
        match join(member) {
            joined if joined.tokens <= budget => units.push(joined),
            _ => units.extend(member),
        }
    }
    pack(&units, budget, |unit| unit.tokens).into_iter().map(join).collect()
}

/// The lines before which a component may be cut, sorted: where a member begins, with the comment
/// above it, unless that is inside an operation.
fn cut_points(analysis: &Analysis, component: ComponentIndex) -> Vec<u32> {
    let file = analysis.file_of(component);
    let leads_in = |line: u32| {
        let text = file.slice(Lines { start: line, end: line }).trim_start();
        ["*", "/*", "//", "#", "@", "--"].iter().any(|lead| text.starts_with(lead))
    };
    let (mut cut_points, mut busy_until) = (Vec::new(), 0);
    for member in &analysis[component].declared.members {
        if member.lines.start <= busy_until || member.kind == MemberKind::Value {
            continue;
        }
        let lead_in = (1..member.lines.start).rev().take(200).take_while(|&line| leads_in(line));
        // In JCL every line begins like a comment, so a lead-in stops at the cut point before.
        let start = lead_in.last().filter(|start| cut_points.last().is_none_or(|last| start > last));
        cut_points.push(start.unwrap_or(member.lines.start));
        if member.kind == MemberKind::Operation {
            busy_until = member.lines.end;
        }
    }
    cut_points.sort_unstable();
    cut_points
}

/// Runs of `items` that each weigh at most `budget`, or hold one item. The runs are about even, so
/// that the last is not much smaller than the others.
fn pack<T>(items: &[T], budget: usize, weight: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let fill = |limit: usize| {
        let mut load = items.first().map_or(0, &weight);
        let fits = |_: &T, next: &T| {
            let fits = load + weight(next) <= limit;
            load = weight(next) + if fits { load } else { 0 };
            fits
        };
        items.chunk_by(fits).collect::<Vec<_>>()
    };
    // Limits go in coarse steps, so that a small change to the code seldom moves every cut.
    let fewest = fill(budget);
    let evener = (5..10).map(|tenths| fill(budget / 10 * tenths)).find(|runs| runs.len() == fewest.len());
    evener.unwrap_or(fewest)
}

#[cfg(test)]
mod tests {
    use super::pack;

    #[test]
    fn runs_are_few_even_and_within_the_budget() {
        let lengths =
            |items: &[usize]| pack(items, 100, |it| *it).iter().map(|run| run.len()).collect::<Vec<_>>();
        assert_eq!(lengths(&[10; 11]), [6, 5]);
        assert_eq!(lengths(&[10, 500, 10]), [1, 1, 1]);
    }
}
