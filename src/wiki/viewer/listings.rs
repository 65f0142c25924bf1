//! The masked source that citations open.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;

use crate::base::text::{counted, printable};
use crate::facts::Lines;
use crate::prompt::Prompts;
use crate::wiki::citation::Sources;

/// Files are whole until the site holds this much source, and then only their cited lines are.
const ROOM_FOR_WHOLE_FILES: usize = 12_000_000;
const ROOM_IN_ALL: usize = 20_000_000;

/// The lines kept on each side of a citation, where its file is not whole.
const CONTEXT_LINES: u32 = 6;

const UNSAFE_IN_ADDRESS: &AsciiSet = &CONTROLS.add(b'%').add(b' ').add(b'#');

/// The cited lines of each file, in the order in which the files were first cited.
#[derive(Default)]
pub struct Wanted(IndexMap<String, Vec<Lines>>);

impl Wanted {
    /// With no lines, the file is only listed.
    pub fn add(&mut self, path: &str, lines: Option<Lines>) {
        self.0.entry(path.to_owned()).or_default().extend(lines);
    }
}

impl FromIterator<Self> for Wanted {
    fn from_iter<I: IntoIterator<Item = Self>>(pages: I) -> Self {
        let mut all = Self::default();
        for (path, lines) in pages.into_iter().flat_map(|page| page.0) {
            all.0.entry(path).or_default().extend(lines);
        }
        all
    }
}

#[derive(Serialize)]
pub struct Listing {
    path: String,
    line_count: usize,
    /// Each with the number of its first line.
    stretches: Vec<(u32, String)>,
}

/// Where the viewer shows these lines, or the top of the file.
pub fn address(path: &str, lines: Option<Lines>) -> String {
    let lines = lines.map(|Lines { start, end }| format!(":{start}-{end}")).unwrap_or_default();
    format!("#source/{}{lines}", utf8_percent_encode(path, UNSAFE_IN_ADDRESS))
}

/// A file that is not code may hold anything, so only its cited lines go in.
pub fn of(
    prompts: &Prompts,
    sources: &Sources<'_>,
    wanted: Wanted,
    warnings: &mut Vec<String>,
) -> Vec<Listing> {
    let (mut listings, mut size, mut cut, mut absent) = (Vec::new(), 0, 0, 0);
    for (path, cited) in wanted.0 {
        let Some(text) = sources.text(&path) else { continue };
        let lines: Vec<&str> = text.lines().collect();
        let whole = Lines { start: 1, end: lines.len() as u32 };
        let is_code = prompts.analysis().other_files.binary_search(&path).is_err();
        let is_whole = is_code && size + text.len() <= ROOM_FOR_WHOLE_FILES;
        let stretch = |kept: Lines| {
            let text = lines.get(kept.start as usize - 1..kept.end as usize).unwrap_or_default().join("\n");
            (kept.start, printable(&text).into_owned())
        };
        let kept = if is_whole { vec![whole] } else { with_context(cited, whole.end) };
        let stretches: Vec<_> = kept.into_iter().map(stretch).collect();
        let added: usize = stretches.iter().map(|(_, text)| text.len()).sum();
        if size + added > ROOM_IN_ALL {
            absent += 1;
            continue;
        }
        size += added;
        cut += usize::from(is_code && !is_whole);
        listings.push(Listing { path: prompts.masked(&path), line_count: lines.len(), stretches });
    }
    if cut > 0 {
        warnings
            .push(format!("the viewer has room for only the cited lines of {}", counted(cut, "source file")));
    }
    if absent > 0 {
        warnings
            .push(format!("the viewer has no room for {} that pages cite", counted(absent, "source file")));
    }
    listings
}

/// Sorted, and joined where they touch.
fn with_context(cited: Vec<Lines>, last_line: u32) -> Vec<Lines> {
    let widened = |Lines { start, end }| Lines {
        start: start.saturating_sub(CONTEXT_LINES).max(1),
        end: end.saturating_add(CONTEXT_LINES).min(last_line),
    };
    let mut kept: Vec<_> = cited.into_iter().map(widened).collect();
    kept.sort_unstable();
    kept.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end + 1;
        earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
        touches
    });
    kept
}
