//! The workbench: three panes over the engine.
//!
//! Each pane (`modules`, `terms`, `prompt`) owns its state. It reads what is `shared`, and answers an
//! action with an `effect`, such as a command for the engine or a dialog to open. `sessions` and
//! `models` hold the flows that belong to no pane. Only `workbench` carries effects out, and it keeps
//! the panes in step. Slow work runs as a job on another thread.

mod actions;
mod awaited;
mod changes;
mod config;
mod dialogs;
mod effect;
mod event_loop;
mod headless;
mod help;
mod jobs;
mod keys;
mod models;
mod modules;
mod paths;
mod prompt;
mod sessions;
mod shared;
mod signals;
mod terminal;
mod terms;
mod theme;
mod widgets;
mod workbench;

pub use event_loop::run;
pub use headless::Headless;
