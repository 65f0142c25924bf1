//! The one table of actions. The key map, the footer, the help and the palette all read it.

/// A pane of the workbench.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Modules,
    Glossary,
    Prompt,
}

/// A section of the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Modules,
    Glossary,
    Request,
    Prompt,
    Session,
    Model,
    Anywhere,
    Moving,
}

impl Group {
    /// The pane that must have the focus for the group's keys to work, if any.
    pub fn pane(self) -> Option<Pane> {
        match self {
            Self::Modules => Some(Pane::Modules),
            Self::Glossary => Some(Pane::Glossary),
            Self::Request => Some(Pane::Prompt),
            _ => None,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Modules => "In the modules pane",
            Self::Glossary => "In the glossary pane",
            Self::Request => "In the prompt pane",
            Self::Prompt => "Prompts and diffs",
            Self::Session => "Session",
            Self::Model => "With a model",
            Self::Anywhere => "Anywhere",
            Self::Moving => "Moving about",
        }
    }
}

pub struct Spec {
    pub action: Action,
    pub group: Group,
    /// As the `[keys]` table of the config file names it.
    pub name: &'static str,
    /// The default keys, separated by spaces.
    pub keys: &'static str,
    /// For the footer, where a pane offers the action.
    pub hint: &'static str,
    pub description: &'static str,
}

macro_rules! actions {
    ($($group:ident { $($action:ident $name:literal $keys:literal $hint:literal $description:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($($action,)*)* }

        pub const ACTIONS: &[Spec] = &[$($(Spec {
            action: Action::$action,
            group: Group::$group,
            name: $name,
            keys: $keys,
            hint: $hint,
            description: $description,
        },)*)*];
    };
}

impl Action {
    pub fn spec(self) -> &'static Spec {
        &ACTIONS[self as usize]
    }
}

actions! {
    Modules {
        OpenRow "open" "enter" "open" "Open or close the module",
        Move "move" "m" "move" "Move to another module",
        Rename "rename" "r" "rename" "Rename the module",
        AcceptModule "accept-module" "a" "accept" "Accept the module; confirm the component, or take its suggested home",
        Review "review" "c" "to confirm" "List the placements to confirm, least sure first, or go back",
        Follow "follow" "f" "follow" "Let similar code follow the last move",
        MarkRow "mark" "space" "mark" "Mark or unmark, to act on several at once",
        MarkMatches "mark-matches" "*" "mark all" "Mark or unmark all that the filter matches",
        NewModule "new-module" "n" "new" "New module, with the marked components",
        NameModules "name-modules" "N" "your modules" "Type or paste the modules that you want, and have the code placed",
        Patterns "patterns" "=" "patterns" "Edit the patterns that catch code for the module",
        Merge "merge" "M" "merge" "Merge the marked modules, or this one into another",
        Split "split" "S" "split" "Split the module into sub-modules",
        Dissolve "dissolve" "x" "dissolve" "Dissolve the module, or drop a missing component",
        Scatter "dissolve-to-homes" "H" "to best homes" "Dissolve the module, and send each component to its best home",
        Note "note" "e" "note" "Edit the module's note, which enters its prompt",
        Scope "out-of-scope" "X" "scope" "Mark out of scope, or bring back",
        Nest "nest" ">" "" "Nest the module under its neighbour",
        Lift "lift" "<" "" "Lift the module out of its parent",
        Finer "finer" "+" "" "Regroup into finer modules (on Overview: the whole tree)",
        Coarser "coarser" "-" "" "Regroup into coarser modules (on Overview: the whole tree)",
        Advice "advice" "i" "advice" "List misplaced components, and modules that are empty or over budget",
        PlaceAgain "place-again" "F" "place again" "Place all unconfirmed code again, from what you have corrected",
        OtherMaps "other-maps" "o" "other maps" "Offer clearly different maps: by folder, by subject",
        ImportModules "import-modules" "" "" "Import the moves and sign-offs in a sheet of modules",
    }
    Glossary {
        EditTerm "edit-term" "e enter" "edit" "Edit the concept, or the marked concepts",
        AcceptTerm "accept-term" "a" "accept" "Accept the concept, with all its spellings",
        RejectTerm "reject-term" "x" "reject" "Reject the concept or spelling, so that it enters no prompt",
        OpenConcept "open-concept" "c" "spellings" "Open the concept into its spellings and values, or close it",
        FollowFact "follow-fact" "i" "where" "Follow a fact to its line: where the concept is stored, set, tested or shown",
        AllTerms "all-terms" "g" "all/module" "Show all concepts, or this module's",
        AddTerm "add-term" "n" "add" "Add a term",
        MarkTerm "mark-term" "space" "mark" "Mark or unmark, to act on several at once",
        SortTerms "sort-terms" "o" "sort" "Sort by review queue, confidence, importance or name",
        ShowTerms "show-terms" "f" "show" "Show only unreviewed, stale or rejected terms, or those with findings",
        Abbreviations "abbreviations" "A" "abbreviations" "List and correct abbreviations",
        MarkAllTerms "mark-all-terms" "*" "" "Mark or unmark every listed term",
        SettleConcept "settle-concept" "" "" "Edit the concept under the cursor, whatever is marked",
        JoinConcepts "join" "J" "join" "Join the concept, the spelling or the marked concepts with another",
        SplitSenses "split-senses" "S" "split" "Give one spelling, or one use of the name, a meaning of its own",
    }
    Request {
        Send "send" "enter" "send" "Send the request on show to the model, or follow a fact of the brief or the concept to its line",
    }
    Prompt {
        Back "back" "backspace" "back" "Return from a source line",
        ToggleDiff "diff" "d" "diff/full" "Show the diff or the full text",
        SideBySide "side-by-side" "v" "side by side" "Show the diff unified or side by side",
        NextChange "next-change" "]" "next change" "Next change, or next match of a search",
        PreviousChange "previous-change" "[" "" "Previous change, or previous match",
        NextChanged "next-changed-prompt" "}" "next prompt" "Next changed prompt",
        PreviousChanged "previous-changed-prompt" "{" "" "Previous changed prompt",
        NextTab "next-view" "t" "next view" "Switch between prompt, brief, term prompt, source and page",
        Copy "copy" "y" "copy" "Copy the prompt to the clipboard",
        Pin "pin" "b" "pin" "Pin the present state as the diff's baseline",
        Unpin "unpin" "B" "unpin" "Diff against the last save again",
    }
    Session {
        Save "save" "s ctrl-s" "save" "Save the session, after showing what will be written",
        Undo "undo" "u" "undo" "Undo",
        Redo "redo" "ctrl-r U" "redo" "Redo",
        Projection "projection" "p" "projection" "Choose the projection: who the pages are for",
        Regroup "regroup" "R" "" "Regroup the whole tree as the projection would",
        Instructions "instructions" "I" "" "Edit the custom instructions",
        Context "definition-context" "C" "" "Edit the context for definitions: organisation, law, documents",
        Correct "correct-facts" "" "" "Add a call or an entry point by hand, or say that two stores are one",
        Rescan "rescan" "f5 ctrl-l" "" "Read the source folder again, keeping unsaved edits",
        PlaceNew "place-new" "" "" "Place all new components and add new terms",
        GuessTerms "guess-terms" "" "" "Replace the unreviewed terms with a new first guess",
        DropMissing "drop-missing" "" "" "Drop the components whose code is gone",
        SaveAs "save-as" "" "" "Save as another session",
        SaveGrouping "save-grouping" "" "" "Save the grouping alone, as JSON or as the sign-off sheet",
        SaveGlossary "save-glossary" "" "" "Save the glossary alone, as JSON, CSV, Markdown or YAML",
        OpenSession "open-session" "" "" "Open another session",
        CompareSession "compare-session" "" "" "Compare with another session",
        CompareRevision "compare-revision" "" "" "Compare with a git revision of this session",
        ImportGlossary "import-glossary" "" "" "Import the edits in a CSV or JSON glossary",
        MergeSession "merge-session" "" "" "Take another session's work into this one",
        SettleClashes "settle-clashes" "" "" "Settle the clashes that a merge left",
        ImportAbbreviations "import-abbreviations" "" "" "Import a list of abbreviations",
        Report "report" "w" "" "Show warnings, drift, skipped files and unresolved calls",
    }
    Model {
        Generate "generate" "G" "" "Estimate the cost of the wiki, then write it",
        Propose "propose" "P" "" "Ask the model to regroup, name modules or draft the glossary",
        AgentProposals "agent-proposals" "O" "" "Take or dismiss what coding agents have proposed",
        Define "define" "D" "" "Have the model draft the term's definition",
        Reply "reply" "T" "" "Tell the model what to change in the term or the tree",
        Strategies "context-strategies" "" "" "Choose how much of a thread the next request carries",
    }
    Anywhere {
        Filter "filter" "/" "filter" "Filter the list, or search the prompt",
        NextPane "next-pane" "tab" "pane" "Next pane",
        PreviousPane "previous-pane" "backtab" "" "Previous pane",
        FocusModules "modules" "1" "" "Go to the modules",
        FocusGlossary "glossary" "2" "" "Go to the glossary",
        FocusPrompt "prompt" "3" "" "Go to the prompt",
        Zoom "zoom" "z" "zoom" "Zoom the pane, or go back",
        Palette "palette" ": ctrl-p" "commands" "Find any command by name",
        Theme "theme" "" "" "Choose a theme",
        Help "help" "? f1" "help" "Show this help",
        Cancel "cancel" "esc" "back" "Stop the running job, clear the filter and the marks, or leave a list",
        Suspend "suspend" "ctrl-z" "" "Suspend to the shell",
        Quit "quit" "q ctrl-c" "quit" "Quit",
    }
    Moving {
        Down "down" "down j" "" "Down",
        Up "up" "up k" "" "Up",
        Right "right" "right l" "scroll" "Open the module or concept; in the prompt, its next part; in source, scroll",
        Left "left" "left h" "" "Close the module or concept; in the prompt, its previous part; in source, scroll",
        PageDown "page-down" "pagedown ctrl-d" "" "Down a page",
        PageUp "page-up" "pageup ctrl-u" "" "Up a page",
        First "first" "home" "" "To the top",
        Last "last" "end" "" "To the bottom",
    }
}
