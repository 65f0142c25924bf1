//! The workbench in a pseudo-terminal.
