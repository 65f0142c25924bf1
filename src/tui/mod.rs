//! The workbench.

use crate::workspace::OpenOptions;

pub fn run(options: OpenOptions, theme: Option<&str>) -> anyhow::Result<()> {
    todo!()
}
