//! Words that say what form code takes, and nothing of what it is about.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::base::text::words::pieces;

/// Lower-case words.
pub struct WordList(LazyLock<FxHashSet<&'static str>>);

impl WordList {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

macro_rules! word_list {
    ($words:literal) => {
        WordList(LazyLock::new(|| $words.split_whitespace().collect()))
    };
}

/// Folders that only say "source code is here".
pub static SOURCE_FOLDERS: WordList =
    word_list!("src source sources main include includes inc headers java kotlin scala");

/// Folders and libraries that sort mainframe members by their kind.
pub static KIND_FOLDERS: WordList = word_list!(
    "area areas asm bms cbl cntl cob coblib cobol cobsrc code codes copy copybook copybooks copycode
     copycodes copylib copys cpy csd ctl data dcl dclgen ddl ddm ddms function functions gda global
     helproutine helproutines jcl jcllib job jobs lda lib libraries library local maclib map maps mapset
     mapsets members natural parameter pda pgm pgms proc proclib procs prog program programs source sql src
     srclib subprogram subprograms subroutine subroutines"
);

pub static TEST_FOLDERS: WordList = word_list!("test tests testing spec specs");

/// Folders and modules for code that all the rest may use.
static SHARED_FOLDERS: WordList =
    word_list!("common commons helper helpers infrastructure platform shared support util utilities utils");

/// Folders that are worth following but make a poor name.
pub static DULL_FOLDERS: WordList =
    word_list!("app apps base code com impl internal lib libs module modules org packages pkg");

/// Words that tell nothing about any code.
pub static EMPTY_WORDS: WordList = word_list!(
    "a about abstract accept after all already also an and another any anyone anything application are as at author base
     based be been before being between both business but by call called can class cobol code copybook
     copyright could default definition demo description do does each else end etc ever everywhere example
     except execute exist file filler first following for from function get given had has have here how if
     impl implementation in information init into is it its jcl job just last layer layout length lib logic
     main may mod module more most must my name natural need new next no not of on one only or other our out
     over previous procedure process program purpose run same sample set shall should show simple so some someone something
     source src step storage struct structure such than that the their them then there these they this those
     through to too two under until up use used uses using version very via was we were what when where
     whether which while who will with within without working would you your"
);

/// What a program does to its subject.
pub static ACTION_WORDS: WordList = word_list!(
    "add approve browse cancel create delete display export import inquire inquiry list load post print purge
     search transfer unload update validate view"
);

/// Layers, patterns and routine verbs: what a business grouping looks past.
pub static LAYER_WORDS: WordList = word_list!(
    "action adapter add api app area array assembler batch bean bo browse build cannot change close command
     common component config configuration controller converter core count create cursor dao data database db
     define delete detail dialog display domain dto edit ejb endpoint entity error event exception facade
     factory field flag form frame handler handling helper hibernate home id identifier illegal image img index input
     inquire inquiry insert interface internal invalid item jdbc jms jpa jsf jsp key list listener load local
     manager map mapper master message missing model number object open output page persistence print
     processing provider read record remote repo repository request resource response rest result screen
     select serializer service servlet status store table type ui unknown update util utility validator value
     view vo vsam web wrapper write"
);

/// Whether the name of a folder or a module says that it holds shared code.
pub fn is_for_sharing(name: &str) -> bool {
    pieces(name).any(|word| SHARED_FOLDERS.has(&word.to_lowercase()))
}
