//! All that the stages after reading need to know of a language. They never test for its name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LanguageProfile {
    /// Its files are members of a library, with short coded names, and its names may hold hyphens.
    pub is_mainframe: bool,
    /// Its identifiers are given in upper case, however the code spells them.
    pub ignores_case: bool,
    /// A field is told from its namesakes as `RATE OF LOAN`, and not as `Loan.rate`.
    pub qualifies_with_of: bool,
    /// CodeWiki's ids start with the file's namespace, and not with its path.
    pub has_namespaces_in_ids: bool,
    /// No parser reads it, so a file is one component with no members.
    pub is_plain: bool,
    /// The statements of its methods are read. Those of mainframe programs always are.
    pub has_statements: bool,
}

impl LanguageProfile {
    pub const CODE: Self = Self {
        is_mainframe: false,
        ignores_case: false,
        qualifies_with_of: false,
        has_namespaces_in_ids: false,
        is_plain: false,
        has_statements: false,
    };

    pub const MAINFRAME: Self = Self { is_mainframe: true, ignores_case: true, ..Self::CODE };
}
