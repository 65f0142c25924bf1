//! Runs async work from a plain thread.

use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use super::ModelError;
use crate::base::progress::Progress;

/// How long a cancellation or a fatal error may go unnoticed.
pub const POLL: Duration = Duration::from_millis(25);

/// Static, since a runtime may not be dropped inside another, such as the workbench's.
static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build());

/// Runs `work` on this thread until it ends or `progress` is cancelled. Not for async code.
pub fn wait<T>(progress: &Progress, work: impl Future<Output = T>) -> Result<T, ModelError> {
    let runtime = RUNTIME.as_ref().map_err(|error| ModelError::Stopped(error.to_string()))?;
    let cancelled = async {
        while !progress.is_cancelled() {
            tokio::time::sleep(POLL).await;
        }
    };
    runtime.block_on(async {
        tokio::select! {
            biased;
            () = cancelled => Err(ModelError::Cancelled),
            result = work => Ok(result),
        }
    })
}
