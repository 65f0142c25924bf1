//! The calls in Java, Kotlin and C# that may reach a database or a queue.

use super::Scan;
use super::expressions::{Call, is_class, own_field, peeled};
use crate::readers::frameworks::data::mode_of;
use crate::readers::syntax::Node;
use crate::readers::wiring::MethodCall;

/// Whether the name of a variable, a getter or a type suggests that it leads to stored data.
pub fn suggests_store(name: &str) -> bool {
    const WORDS: [&str; 8] =
        ["repo", "dao", "mapper", "entitymanager", "session", "template", "sqlmap", "dbset"];
    let name = name.to_ascii_lowercase();
    name == "em" || WORDS.iter().any(|word| name.contains(word))
}

impl<'t> Scan<'_, 't> {
    /// Records the calls on fields and on whatever is named like a store, and those calls to the
    /// object itself that are named like a repository's methods. The classes must have been read.
    pub fn read_calls(&mut self) {
        for call in Call::all_in(self.root) {
            let is_kept = match call.receiver.map(peeled) {
                _ if matches!(call.name, "createNamedQuery" | "getNamedQuery") => true,
                Some(receiver) => self.may_be_store(receiver),
                None => mode_of(call.name).is_some(),
            };
            if is_kept {
                let recorded = self.method_call(call);
                self.wiring.calls.push(recorded);
            }
        }
    }

    fn may_be_store(&self, receiver: Node<'t>) -> bool {
        if let Some(getter) = Call::of(receiver) {
            return suggests_store(getter.name);
        }
        let name = own_field(receiver).unwrap_or(receiver.text());
        match self.variable(receiver) {
            Some(variable) => {
                let declared = variable.declared.or(variable.value).map_or("", Node::text);
                let is_plain = matches!(
                    declared.split('<').next().unwrap_or_default(),
                    "String"
                        | "string"
                        | "List"
                        | "Set"
                        | "Map"
                        | "Logger"
                        | "ILogger"
                        | "Log"
                        | "BigDecimal"
                );
                !is_plain && (is_class(variable.holder) || suggests_store(name) || suggests_store(declared))
            }
            // It may be inherited.
            None => {
                (receiver.is_identifier() || own_field(receiver).is_some())
                    && (suggests_store(name) || !name.starts_with(char::is_uppercase))
            }
        }
    }

    pub fn method_call(&self, call: Call<'t>) -> MethodCall {
        let first = call.positional().next();
        // A lambda's parameter has no type, but is mostly named after it.
        let guessed = || first.filter(|it| it.is_identifier()).map(|it| self.type_of(it));
        let subject = call.type_argument().map(|it| self.type_of(it));
        MethodCall {
            site: self.site_of(call),
            receiver: self.receiver(call.receiver, call.node),
            method: call.name.into(),
            is_super: ["super.", "base."].iter().any(|it| call.node.text().starts_with(it)),
            subject: subject.or_else(|| self.type_of_value(first?)).or_else(guessed),
            key: first.map(|it| self.text(it)),
        }
    }
}
