//! Draws diagrams when the wiki is written, so that the viewer needs no script for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Once, mpsc};
use std::time::Duration;
use std::{panic, thread};

use mermaid_rs_renderer::{LayoutConfig, Theme, parse_mermaid, render_svg, validator};
use rayon::prelude::*;

use super::{labels, layout};
use crate::base::files::FileCache;
use crate::base::progress::Progress;

const MAX_BYTES: usize = 16_000;
const MAX_NODES: usize = 80;
const MAX_EDGES: usize = 120;
/// The limits above bound the work. This catches a layout that never ends.
const LAYOUT_TIMEOUT: Duration = Duration::from_secs(30);
/// Raised when the same source gives another picture, so that no cache keeps the old one.
const EDITION: u32 = 4;
const THREAD: &str = "diagram";
const STACK_BYTES: usize = 32 << 20;

/// No machine has this font, so every machine measures text by the renderer's own table.
const MEASURING_FONT: &str = "codebrief-no-such-font";
const SHOWN_FONTS: &str = "Helvetica,Arial,Liberation Sans,sans-serif";

/// For each diagram's source its SVG, or why there is none.
pub type Drawings = BTreeMap<String, Result<String, String>>;

/// `cache` keeps drawings between runs, since a large layout is slow.
pub fn draw_all(sources: BTreeSet<String>, cache: Option<&FileCache>, progress: &Progress) -> Drawings {
    progress.start("Drawing diagrams", sources.len());
    let draw = |source: String| {
        let svg =
            cache.map_or_else(|| draw_on_own_thread(source.clone()), |cache| draw_cached(&source, cache));
        progress.step();
        (source, svg)
    };
    sources.into_par_iter().filter(|_| !progress.is_cancelled()).map(draw).collect()
}

fn draw_cached(source: &str, cache: &FileCache) -> Result<String, String> {
    let key = format!("{} {EDITION} {source}", env!("CARGO_PKG_VERSION"));
    if let Some(svg) = cache.read(key.as_bytes()).and_then(|svg| String::from_utf8(svg).ok()) {
        return Ok(svg);
    }
    draw_on_own_thread(source.to_owned()).inspect(|svg| cache.write(key.as_bytes(), svg.as_bytes()))
}

/// On a thread of its own, so that the renderer's panic or endless loop costs only this diagram.
fn draw_on_own_thread(source: String) -> Result<String, String> {
    static QUIET_PANICS: Once = Once::new();
    QUIET_PANICS.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(THREAD) {
                usual(panic);
            }
        }));
    });
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES);
    worker.spawn(move || sender.send(draw(&source))).map_err(|error| error.to_string())?;
    receiver.recv_timeout(LAYOUT_TIMEOUT).unwrap_or_else(|_| Err("the renderer could not lay it out".into()))
}

fn draw(source: &str) -> Result<String, String> {
    if source.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    if let Some(line) = labels::unclosed_line(source) {
        return Err(format!("a label on its line {line} is not closed"));
    }
    // The validator refuses sound diagrams of other kinds, such as one with an undeclared participant.
    if labels::is_flowchart(source) {
        validator::validate(source).map_err(|error| error.to_string())?;
    }
    let mut graph = parse_mermaid(source).map_err(|error| error.to_string())?.graph;
    // The renderer would show the quotes around an edge's label.
    for label in graph.edges.iter_mut().filter_map(|edge| edge.label.as_mut()) {
        if let Some(text) = label.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            *label = text.to_owned();
        }
    }
    if graph.nodes.len() > MAX_NODES || graph.edges.len() > MAX_EDGES {
        return Err(format!("it has more than {MAX_NODES} nodes or {MAX_EDGES} edges"));
    }
    if graph.nodes.is_empty() && labels::is_flowchart(source) {
        return Err("it is empty".into());
    }
    let theme = Theme {
        font_family: MEASURING_FONT.into(),
        primary_color: "#EEF4FF".into(),
        primary_border_color: "#7C9BD6".into(),
        ..Theme::modern()
    };
    let config = LayoutConfig {
        fast_text_metrics: true,
        node_padding_x: 22.0,
        node_padding_y: 12.0,
        ..LayoutConfig::default()
    };
    let layout = layout::of(graph, &theme, &config).ok_or("the renderer could not lay it out")?;
    let svg = render_svg(&layout, &theme, &config);
    roxmltree::Document::parse(&svg).map_err(|_| "the renderer made a broken picture of it")?;
    Ok(svg.replace(MEASURING_FONT, SHOWN_FONTS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagram_is_drawn_or_says_why_not() {
        let svg = draw_on_own_thread("graph TD\nA[\"run (fast)\"] -->|\"go\"| B".into()).unwrap();
        assert!(svg.contains(">go<"), "an edge's label loses its quotes");
        assert!(svg.starts_with("<svg") && svg.contains("run (fast)") && !svg.contains(MEASURING_FONT));
        assert!(draw_on_own_thread("sequenceDiagram\nparticipant A\nA->>B: hi".into()).is_ok());
        let edges: String = (0..200).map(|n| format!("A --> N{n}\n")).collect();
        for broken in [
            "nonsense",
            "graph TD",
            "graph TD\nA[x --> B",
            "graph TD\nsubgraph S\nA",
            &format!("graph TD\n{edges}"),
        ] {
            assert!(draw_on_own_thread(broken.into()).is_err(), "{broken}");
        }
    }
}
