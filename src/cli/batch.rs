//! Batch files for `propose` and `define`: a round's results in, the next round's requests out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Outcome, model, output};
use crate::base::text::counted;
use crate::engine::batch_files::{Format, Results, Round};
use crate::engine::{Client, ModelOptions, Request};

#[derive(clap::Args)]
pub struct BatchFlags {
    /// Call nothing, and write the next round's requests to this file for a Batch API
    #[arg(long, value_name = "FILE")]
    batch_out: Option<PathBuf>,
    /// Call nothing, and take the answers from this file of results (repeat it for several)
    #[arg(long, value_name = "FILE")]
    batch_in: Vec<PathBuf>,
}

/// A model, or the batch files that stand in for one.
pub struct Asking {
    pub client: Client,
    round: Option<Arc<Round>>,
    next_file: Option<(Format, PathBuf)>,
}

impl BatchFlags {
    /// Call this before opening the source, so that a missing model is reported at once.
    pub fn asking(&self, options: &ModelOptions) -> Result<Asking> {
        if self.batch_out.is_none() && self.batch_in.is_empty() {
            return Ok(Asking { client: model::client(options)?, round: None, next_file: None });
        }
        let results = Results::read(&self.batch_in)?;
        output::warn(&results.warnings, true);
        let next_file = match &self.batch_out {
            Some(path) => Some((Format::new(options)?.after(&results, path), path.clone())),
            None => None,
        };
        let round = Arc::new(Round::new(results));
        Ok(Asking { client: Client::for_batch(Arc::clone(&round), options)?, round: Some(round), next_file })
    }
}

impl Asking {
    /// Whether another round is to come. Nothing may change until then, since a change would
    /// alter the prompts, and their results would no longer be recognised.
    pub fn waits(&self) -> bool {
        self.next_file.is_some() && self.round.as_ref().is_some_and(|round| !round.requests().is_empty())
    }

    /// Reports what was used, and writes the next round. If that round has requests, the command must
    /// end with the outcome given: done for the first round, and unfinished once results have come in.
    pub fn finish(&self) -> Result<Option<Outcome>> {
        let Some(round) = &self.round else {
            model::print_usage(self.client.usage(), self.client.prices());
            return Ok(None);
        };
        let has_results = !round.results.replies.is_empty();
        if has_results {
            model::print_usage(round.results.usage, self.client.prices());
        }
        output::warn(&round.failures(), true);
        let next_file = self.next_file.as_ref().map(|(format, path)| (format, path.as_path()));
        write_round(next_file, &round.requests(), false)?;
        Ok(self.waits().then_some(Outcome::findings_if(has_results)))
    }
}

pub fn write_round(
    file: Option<(&Format, &Path)>,
    requests: &[(String, Request)],
    force: bool,
) -> Result<()> {
    let count = counted(requests.len(), "request");
    if let Some((format, path)) = file {
        let files = format.write(path, requests, force)?;
        let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
        output::print_line(format_args!("Wrote {count}: {}", files.join(", ")))?;
    } else if !requests.is_empty() {
        output::note(format_args!("The next round has {count}; --batch-out writes it."));
    }
    Ok(())
}
