//! What a sheet's column is called, and how it is shown.

/// One column of a sheet. The same list of columns writes a sheet and reads it back.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub name: &'a str,
    pub(super) other_headings: &'a [&'a str],
    pub(super) is_required: bool,
    pub(super) is_text: bool,
    pub(super) is_hidden: bool,
    pub(super) width: u8,
    pub(super) choices: &'a [&'a str],
}

impl<'a> Column<'a> {
    /// A column of text, `width` characters wide in Excel.
    pub const fn new(name: &'a str, width: u8) -> Self {
        Self {
            name,
            other_headings: &[],
            is_required: false,
            is_text: true,
            is_hidden: false,
            width,
            choices: &[],
        }
    }

    /// The row of headings is the first row that has every required column.
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// What people call it in sheets of their own, the likeliest first.
    pub const fn also_headed(self, other_headings: &'a [&'a str]) -> Self {
        Self { other_headings, ..self }
    }

    /// A cell that holds a number is written as one, so that it sorts as one.
    pub const fn numeric(self) -> Self {
        Self { is_text: false, ..self }
    }

    /// Excel hides it, since it is there for codebrief to read back.
    pub const fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    /// Excel offers these in a drop-down list.
    pub const fn one_of(self, choices: &'a [&'a str]) -> Self {
        Self { choices, ..self }
    }
}
