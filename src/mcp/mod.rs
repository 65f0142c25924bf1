//! The MCP server: a front end for coding agents, on standard input and output.
//!
//! [`tools`] declares the tools, [`answers`] and [`writing`] word what the engine gives, and
//! [`paging`] keeps each answer short.

mod answers;
mod paging;
mod tools;
mod writing;

use std::path::PathBuf;

use anyhow::{Context, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::engine::{OpenOptions, Watched};

#[derive(Clone)]
pub struct WikiChoices {
    /// If not `docs` in the source folder.
    pub folder: Option<PathBuf>,
    pub no_source: bool,
}

/// Serves until the client closes its end.
pub fn run(options: OpenOptions, wiki: WikiChoices) -> Result<()> {
    let server = tools::Server::new(Watched::new(options)?, wiki);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(async {
        server.open_early();
        match server.serve((tokio::io::stdin(), tokio::io::stdout())).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            service => drop(
                service
                    .context("no MCP client spoke. An agent starts this command and talks to it")?
                    .waiting()
                    .await?,
            ),
        }
        Ok(())
    });
    // An opening that is still under way must not hold up the exit.
    runtime.shutdown_background();
    result
}
