//! Projections, prompts and diffs.
