//! What a check finds wrong, and where.

use std::fmt;
use std::ops::Range;

use crate::base::text::counted;
use crate::wiki::page_file::code;

/// Displays as its fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The bytes of the plain page that hold the sentence, the table's row or the diagram. `None`
    /// for a fault of the whole page.
    pub sentence: Option<Range<usize>>,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    CutOff,
    Link(String),
    Diagram {
        number: usize,
        cause: String,
    },
    Identifier(String),
    Path(String),
    AmbiguousFile {
        name: String,
        files: Vec<String>,
    },
    WithheldFile(String),
    NoLines {
        citation: String,
        count: u32,
    },
    /// `line` is the nearest in that file to hold the name.
    NameNotCited {
        name: String,
        citation: String,
        line: Option<u32>,
    },
    NumberNotCited {
        number: String,
        citation: String,
    },
    /// `owner` is a component that does have it.
    Member {
        class: String,
        member: String,
        owner: Option<String>,
    },
    Call {
        caller: String,
        callee: String,
    },
    Access {
        component: String,
        writes: bool,
        store: String,
    },
    /// `verbs` are those that the route does take.
    Route {
        verb: String,
        route: String,
        verbs: Vec<String>,
    },
}

impl Finding {
    /// Its sentence on one line, or the first line of its diagram's source.
    pub fn sentence_in(&self, page: &str) -> String {
        let text = self.sentence.clone().and_then(|sentence| page.get(sentence)).unwrap_or_default();
        let text = if matches!(self.fault, Fault::Diagram { .. }) {
            text.lines().nth(1).unwrap_or(text)
        } else {
            text
        };
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Fault {
    /// As JSON names it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::CutOff => "cut_off",
            Self::Link(_) => "link",
            Self::Diagram { .. } => "diagram",
            Self::Identifier(_) => "name",
            Self::Path(_) | Self::AmbiguousFile { .. } | Self::WithheldFile(_) => "file",
            Self::NoLines { .. } => "lines",
            Self::NameNotCited { .. } => "cited_name",
            Self::NumberNotCited { .. } => "cited_number",
            Self::Member { .. } => "member",
            Self::Call { .. } => "call",
            Self::Access { .. } => "access",
            Self::Route { .. } => "route",
        }
    }

    /// Its message, with all of the page's own text in code spans.
    pub fn markdown(&self) -> String {
        match self {
            Self::Link(link) => format!("the link to {} leads nowhere", code(link)),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault.fmt(f)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutOff => write!(f, "the text is cut off at the length limit"),
            Self::Link(link) => write!(f, "the link to {link} leads nowhere"),
            Self::Diagram { number, cause } => write!(f, "Mermaid diagram {number} does not render: {cause}"),
            Self::Identifier(name) => write!(f, "{} is not in the code", code(name)),
            Self::Path(path) => write!(f, "there is no file {}", code(path)),
            Self::AmbiguousFile { name, files } => {
                let count = counted(files.len(), "file");
                write!(f, "{} may be any of {count}, such as {}", code(name), code(&files[0]))
            }
            Self::WithheldFile(path) => write!(f, "{} is out of scope, or holds no text", code(path)),
            Self::NoLines { citation, count } => {
                write!(
                    f,
                    "{} is not in the file, which has {}",
                    code(citation),
                    counted(*count as usize, "line")
                )
            }
            Self::NameNotCited { name, citation, line } => {
                write!(f, "{} is not at {}", code(name), code(citation))?;
                line.map_or(Ok(()), |line| write!(f, " but on line {line}"))
            }
            Self::NumberNotCited { number, citation } => {
                write!(f, "the number {number} is not at {}", code(citation))
            }
            Self::Member { class, member, owner } => {
                write!(f, "{} has no member {}", code(class), code(member))?;
                owner.as_ref().map_or(Ok(()), |owner| write!(f, ", but {} has", code(owner)))
            }
            Self::Call { caller, callee } => {
                write!(f, "no call from {} to {} was found", code(caller), code(callee))
            }
            Self::Access { component, writes, store } => {
                let access = if *writes { "write to" } else { "read of" };
                write!(f, "no {access} {} by {} was found", code(store), code(component))
            }
            Self::Route { verb, route, verbs } if verbs.is_empty() => {
                write!(f, "there is no route {}", code(&format!("{verb} {route}")))
            }
            Self::Route { verb, route, verbs } => {
                write!(f, "the route {} takes {}, and not {verb}", code(route), verbs.join(" or "))
            }
        }
    }
}
