//! The members of a library that hold a utility's control statements.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::facts::{Analysis, ComponentIndex, ComponentKind, paths};
use crate::readers::mainframe::builder::member_name;
use crate::readers::mainframe::jcl::is_control;
use crate::readers::mainframe::without_sequence_number;

/// The files of one name that are looked at.
const MOST_CANDIDATES: usize = 16;

pub struct ControlMember<'a> {
    path: &'a str,
    text: &'a str,
    /// Its first component, if it is source in its own right, as DDL is.
    pub component: Option<ComponentIndex>,
}

impl<'a> ControlMember<'a> {
    pub fn lines(&self) -> Vec<&'a str> {
        self.text.lines().map(without_sequence_number).collect()
    }
}

pub struct ControlMembers<'a>(FxHashMap<CompactString, Vec<ControlMember<'a>>>);

impl<'a> ControlMembers<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        use ComponentKind::{Copybook, Job, Map, Procedure, Program};
        let others = analysis.other_files.iter().filter_map(|path| {
            Some(ControlMember { path, text: analysis.unmasked_other(path)?, component: None })
        });
        let sources = analysis
            .indices()
            .filter(|&it| !matches!(analysis[it].declared.kind, Program | Copybook | Job | Procedure | Map));
        let sources = sources.map(|it| ControlMember {
            path: &analysis.file_of(it).path,
            text: &analysis.file_of(it).text,
            component: Some(it),
        });
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        others
            .chain(sources)
            .for_each(|member| by_name.entry(member_name(member.path)).or_default().push(member));
        Self(by_name)
    }

    /// The member in `LIBRARY(MEMBER)`, if it holds commands for this file of this utility. Of several,
    /// one in a folder that is named like the library is meant. With no `utility`, the step calls an
    /// absent procedure.
    pub fn find(&self, data_set: &str, utility: Option<&str>, dd_name: &str) -> Option<&ControlMember<'a>> {
        let (library, _) = data_set.split_once('(')?;
        let kind = library.rsplit('.').next()?;
        let candidates = self.0.get(&member_name(data_set))?.iter().take(MOST_CANDIDATES);
        let fitting = candidates.filter(|member| is_control(utility, dd_name, &member.lines()));
        fitting.min_by_key(|member| !paths::folder(member.path).to_uppercase().ends_with(kind))
    }
}
