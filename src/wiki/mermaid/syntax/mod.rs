//! Whether Mermaid 11 would take a diagram. Our own renderer is no judge of that: it draws much
//! that Mermaid refuses, and refuses some that Mermaid draws.
//!
//! The five kinds that models write are parsed. Of any other kind, only the header is checked.

/// A regular expression for the start of a text, compiled once.
macro_rules! pattern {
    ($($piece:expr),+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&["^(?:", $($piece),+, ")"].concat()).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}

mod classes;
mod entities;
mod flowchart;
mod sequence;
mod states;

use std::sync::LazyLock;

use regex::{Captures, Regex};

const OTHER_KINDS: &str = "gantt|pie|journey|gitGraph|mindmap|timeline|quadrantChart|requirement(Diagram)?|kanban|info|\
    C4(Context|Container|Component|Dynamic|Deployment)|sankey|xychart|block|packet|architecture|treemap|ishikawa|\
    eventmodeling|[a-zA-Z-]+-beta";

/// What is wrong at the place where a [`Scanner`] has stopped.
type Parsed = Result<(), &'static str>;

/// Names the line and the fault, and never quotes the diagram.
pub fn syntax_error(source: &str) -> Option<String> {
    let text = without_asides(source);
    let mut scanner = Scanner { rest: text.trim_start() };
    let parsed = match () {
        () if scanner.take(pattern!(r"(flowchart-elk|flowchart|graph)\b")) => flowchart::parse(&mut scanner),
        () if scanner.take(pattern!(r"sequenceDiagram\b")) => sequence::parse(&mut scanner),
        () if scanner.take(pattern!(r"classDiagram(-v2)?\b")) => classes::parse(&mut scanner),
        () if scanner.take(pattern!(r"stateDiagram(-v2)?\s")) => states::parse(&mut scanner),
        () if scanner.take(pattern!(r"erDiagram\b")) => entities::parse(&mut scanner),
        () if scanner.take(pattern!("(", OTHER_KINDS, r")\b")) => Ok(()),
        () => return Some("unknown or missing Mermaid diagram header".to_owned()),
    };
    let read = &text[..text.len() - scanner.rest.len()];
    let line = (read.matches('\n').count() + 1).min(source.lines().count());
    parsed.err().map(|fault| format!("on its line {line}, {fault}"))
}

/// Without front matter, directives, comments and accessible titles, and with a letter for each
/// entity. Every line keeps its number.
fn without_asides(source: &str) -> String {
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
        let blocks = r"\A\s*---\s*\n(?s:.*?)\n\s*---|%%\{(?s:.*?)\}%%|(?m:^)[ \t]*accDescr\s*\{[^}]*\}";
        Regex::new(&format!(r"{blocks}|(?m:^)[ \t]*(%%|acc(Title|Descr)\s*:).*|(?<entity>#\w+;)"))
            .expect("valid")
    });
    // A colour at the end of a statement is no entity.
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"((?:style|classDef).*:\S*#.*);").expect("valid"));
    let blank = |found: &Captures<'_>| match found.name("entity") {
        Some(_) => "e".to_owned(),
        None => "\n".repeat(found[0].matches('\n').count()),
    };
    ASIDE.replace_all(&COLOUR.replace_all(source, "$1"), blank).replace('\r', "") + "\n"
}

struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn read(&mut self, pattern: &Regex) -> Option<&'a str> {
        let (read, rest) = self.rest.split_at(pattern.find(self.rest)?.end());
        self.rest = rest;
        Some(read)
    }

    fn take(&mut self, pattern: &Regex) -> bool {
        self.read(pattern).is_some()
    }

    fn sees(&self, pattern: &Regex) -> bool {
        pattern.is_match(self.rest)
    }

    fn expect(&mut self, pattern: &Regex, fault: &'static str) -> Parsed {
        if self.take(pattern) { Ok(()) } else { Err(fault) }
    }

    /// Passes white space, and says whether anything follows.
    fn has_more(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        !self.rest.is_empty()
    }

    /// Mermaid takes any line with these words for a direction, and ignores the rest of it.
    fn take_direction(&mut self) -> bool {
        self.take(pattern!(r".*direction\s+(TB|BT|RL|LR).*"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each verdict in these tests is that of `mermaid.parse` in Mermaid 11.17.
    #[test]
    fn what_mermaid_takes_passes() {
        for diagram in [
            "flowchart TD\nA --> B & C;D -. \"f(x)\" .-> E",
            "flowchart TD\nA@{ shape: cyl, label: \"DB\" } ==> B:::hot\nclassDef hot fill:#f96,stroke:#333;",
            "---\ntitle: T\n---\nflowchart TD\n%% note (x\n9000-CLOSE -- ok --> A[\"two\nlines\"]",
            "flowchart TD\nsubgraph s [\"A (b)\"]\ndirection LR\nA -->|\"a|b\"| endpoint\nend\nlinkStyle 0 stroke:red",
            "flowchart TD\nA[/in/] ~~~ B>out] <--> C{{x}}",
            "sequenceDiagram\nparticipant A as Web (JSF)\nA->>+B: f(x)#59; y\nalt ok\nB-->>-A: done\nelse\nB-xA: no\nend",
            "sequenceDiagram\nautonumber\nbox Blue\nactor U\nend\nNote over U,ACCT-FILE: hi",
            "classDiagram\nclass A~T~ {\n<<interface>>\n+f(x) List~T~\n}\nA \"1\" *-- \"many\" B : has\nB : +int x",
            "classDiagram\nnamespace N {\nclass A\n}\nnote for A \"hi\"",
            "stateDiagram-v2\n[*] --> A: go (now)\nstate \"Long name\" as A\nstate B {\nC --> D\n--\nE\n}\nnote right of A\ntext\nend note",
            "erDiagram\nACCT-FILE ||--o{ CARD : \"has many\"\nCARD {\ndecimal(9,2) limit PK, FK \"note\"\n}",
            "pie\n\"a\": 1",
        ] {
            assert_eq!(syntax_error(diagram), None, "{diagram}");
        }
    }

    #[test]
    fn what_mermaid_refuses_is_found_with_its_line() {
        for diagram in [
            "not a diagram",
            "flowchart XY\nA",
            "graph TD A-->B",
            "flowchart TD\nA -> B",
            "flowchart TD\nA --> end",
            "flowchart TD\nA[f(x)]",
            "flowchart TD\nA[x --> B",
            "flowchart TD\nA B --> C",
            "flowchart TD\nA -->",
            "flowchart TD\nA --> B: text",
            "flowchart TD\nA[]",
            "flowchart TD\nsubgraph S\nA",
            "flowchart TD\nA\nend",
            "flowchart TD\nA-->B\nlinkStyle 1 stroke:red",
            "flowchart TD\nA\nstyle A fill:rgb(1,2,3)",
            "flowchart TD\nA --> B %% why",
            "sequenceDiagram\nA->>B",
            "sequenceDiagram\nA=>B: x",
            "sequenceDiagram\nA->>B: x; y",
            "sequenceDiagram\nloop x\nA->>B: x",
            "sequenceDiagram\nloop x\nelse\nend",
            "sequenceDiagram\nA-->>-B: x",
            "sequenceDiagram\nNote A: x",
            "sequenceDiagram\nA->>Loop: x",
            "classDiagram\nclass A {\n+x",
            "classDiagram\nA -> B",
            "classDiagram\nA --> B : a: b",
            "classDiagram\nclass A<T>",
            "classDiagram\nclass A extends B {\n+m() {}\n}",
            "stateDiagram-v2\nA -> B",
            "stateDiagram-v2\nIN-USE --> B",
            "stateDiagram-v2\nstate A {\nB --> C",
            "stateDiagram-v2\nnote right of A\ntext",
            "erDiagram\nA ||--o{ B",
            "erDiagram\nA --> B : x",
            "erDiagram\nA {\nint\n}",
            "erDiagram\nA {\nint id NOT_NULL\n}",
            "erDiagram\nA ||--o{ B : belongs to",
            "erDiagram\nA {\nint id",
        ] {
            assert!(syntax_error(diagram).is_some(), "{diagram}");
        }
        assert!(syntax_error("%% note\ngraph TD\n\nA -> B\nC").unwrap().starts_with("on its line 4,"));
    }
}
