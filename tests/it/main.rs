//! Tests that run the real binary. One crate, so that it links once.

mod model_server;
mod sandbox;

mod agents;
mod analysis;
mod answers;
mod changes;
mod command_line;
mod concepts;
mod definitions;
mod glossary;
mod golden;
mod grouping;
mod listings;
mod mainframe;
mod manual;
mod prompts;
mod sessions;
mod trust;
mod wiki;
mod workbench;
