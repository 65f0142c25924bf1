//! What a run did, and what one would cost.

use std::fmt;
use std::path::PathBuf;

use super::checks::Findings;
use crate::base::text::{counted, short_number};
use crate::model::{Prices, Request, Usage};

/// Ends the reason of a stale page that needs no model.
pub const AT_NO_COST: &str = "`codebrief generate` mends that with no call";

/// Displays as one sentence.
#[derive(Debug, Default)]
pub struct Report {
    pub folder: PathBuf,
    /// Pages that this run wrote.
    pub written: usize,
    /// The files of the pages for which this run got an answer, be it a part or a draft.
    pub answered: Vec<String>,
    /// Pages that needed no writing.
    pub current: usize,
    /// Pages that failed, or wait for others.
    pub unwritten: usize,
    /// Why the run ended early.
    pub stopped: Option<String>,
    /// Pages and glossary batches that failed, and files that were not ours to overwrite.
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
    pub findings: Findings,
    /// The next round of a batch, by `custom_id`.
    pub requests: Vec<(String, Request)>,
    /// The calls that a dry run would have made.
    pub(super) to_come: Usage,
    /// What a dry run would have written.
    pub(super) stale: Vec<StalePage>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct StalePage {
    /// Its file.
    pub page: String,
    pub reason: String,
}

impl fmt::Display for StalePage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.page, self.reason)
    }
}

impl Report {
    /// Of a run that ended before its first page.
    pub fn stopped(folder: PathBuf, reason: &str) -> Self {
        Self { folder, stopped: Some(reason.to_owned()), ..Self::default() }
    }

    pub fn is_complete(&self) -> bool {
        self.stopped.is_none() && self.unwritten == 0 && self.failures.is_empty()
    }

    /// One line for each page that has findings.
    pub fn findings_by_page(&self) -> Vec<String> {
        let line = |(file, findings): (&String, &Vec<_>)| {
            let mut messages: Vec<_> = findings.iter().map(ToString::to_string).collect();
            messages.dedup();
            format!("{file}: {}", messages.join("; "))
        };
        self.findings.iter().map(line).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}", counted(self.written, "page"))?;
        let counts = [
            (self.current, "already current"),
            (self.unwritten, "still to write"),
            (self.findings.len(), "to check"),
        ];
        for (count, state) in counts.into_iter().filter(|(count, _)| *count > 0) {
            write!(f, ", {count} {state}")?;
        }
        write!(f, ": {}", self.folder.join("index.html").display())
    }
}

/// Displays as one sentence. Tool calls and delegation add to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimate {
    pub usage: Usage,
    /// Pages to write.
    pub pages: usize,
    pub current: usize,
    /// Those to write, and those whose file is mended with no call.
    pub stale: Vec<StalePage>,
    pub prices: Option<Prices>,
}

impl Estimate {
    /// What is assumed of a reply that does not exist yet.
    pub const REPLY_TOKENS: usize = 1_500;
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { usage, pages, current, prices, .. } = self;
        write!(
            f,
            "{} to write, {current} current: {}",
            counted(*pages, "page"),
            counted(usage.calls, "call")
        )?;
        if usage.calls > 0 {
            write!(
                f,
                ", about {} tokens in and {} out",
                short_number(usage.input_tokens),
                short_number(usage.output_tokens)
            )?;
        }
        prices.map_or(Ok(()), |prices| write!(f, ", at a cost of about {}", prices.shown_cost(usage)))
    }
}
