//! The IMS segments that a program uses through `CALL 'CBLTDLI'`.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::values::Values;
use crate::facts::logic::Operation;
use crate::readers::mainframe::cobol::ims_operation;
use crate::readers::mainframe::facts::{Operand, Reference, Target};

#[derive(Clone)]
pub struct ImsCall {
    /// The position among the arguments of the area that holds the segment.
    pub area: usize,
    pub uses: Vec<(Operation, CompactString)>,
}

pub fn is_ims_call(reference: &Reference) -> bool {
    reference.target == Target::Program && matches!(reference.name.text(), "CBLTDLI" | "AIBTDLI" | "CEETDLI")
}

/// Follows one program's calls in source order.
#[derive(Default)]
pub struct Segments {
    /// The segments that each PCB and area were last used for. `REPL` and `DLET` name none of their own.
    by_area: FxHashMap<(Operand, Operand), Vec<CompactString>>,
}

impl Segments {
    /// The arguments are a count if the program likes, the function, the PCB, the area, and a search
    /// argument for each level. The last of those names the segment in its first eight bytes.
    pub fn of(&mut self, arguments: &[Operand], values: &mut Values) -> Option<ImsCall> {
        const NAME_WIDTH: usize = 8;
        let mut texts = |operand: &Operand| match operand {
            Operand::Literal(text) => vec![text.clone()],
            Operand::Variable(name) => values.texts(name).to_vec(),
        };
        let (function, operations) = arguments.iter().take(2).enumerate().find_map(|(at, argument)| {
            // The copybook that holds the codes may be absent, but `DLI-GU` still says which it is.
            let mut codes = texts(argument);
            codes.extend(
                argument.text().rsplit('-').next().filter(|_| codes.is_empty()).map(CompactString::from),
            );
            let operations: Vec<_> = codes.iter().filter_map(|code| ims_operation(code)).collect();
            (!operations.is_empty()).then_some((at, operations))
        })?;
        let [pcb, area, searches @ ..] = &arguments[function + 1..] else { return None };
        // These PCBs carry messages to and from a terminal.
        if ["IOPCB", "ALTPCB"].iter().any(|name| pcb.text().replace('-', "").contains(name)) {
            return None;
        }
        let name = |text: CompactString| {
            let name = text[..text.floor_char_boundary(NAME_WIDTH)].split([' ', '*', '(']).next()?;
            name.starts_with(char::is_alphabetic).then(|| CompactString::from(name))
        };
        if let Some(search) = searches.last() {
            let mut names: Vec<_> = texts(search).into_iter().filter_map(name).collect();
            names.dedup();
            self.by_area.insert((pcb.clone(), area.clone()), names);
        }
        let segments =
            self.by_area.get(&(pcb.clone(), area.clone())).filter(|segments| !segments.is_empty())?;
        let uses =
            operations.iter().flat_map(|&operation| segments.iter().map(move |it| (operation, it.clone())));
        Some(ImsCall { area: function + 2, uses: uses.collect() })
    }
}
