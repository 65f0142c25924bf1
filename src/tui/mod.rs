//! The workbench: state, an update that takes an action, and a view.
//!
//! `workbench` holds the state and ties the three panes together. `modules`, `terms` and `prompt`
//! each hold a pane's state, its drawing and its edits. `sessions` and `models` hold the flows that
//! span panes. Slow work runs as a job on another thread.

mod actions;
mod config;
mod dialogs;
mod event_loop;
mod headless;
mod help;
mod jobs;
mod keys;
mod models;
mod modules;
mod prompt;
mod sessions;
mod signals;
mod terminal;
mod terms;
mod theme;
mod widgets;
mod workbench;

pub use event_loop::run;
pub use headless::Headless;
