//! Every weight and threshold of the first guess and of placing. A share runs from 0 to 1.

// How alike two units are: the mean of these kinds of evidence, weighted so.

pub const NAME_WORDS: f32 = 0.6;
/// Runs of three and four letters in the name, for names that have no words: `SLINVMT`.
pub const NAME_LETTERS: f32 = 1.3;
pub const FOLDER_WORDS: f32 = 1.0;
pub const COMMENT_WORDS: f32 = 0.4;
pub const CODE_WORDS: f32 = 0.4;
pub const STORES: f32 = 0.5;
/// The one dependency between two units that have no other, where two identical units weigh 2.
pub const DEPENDENCY: f32 = 4.0;
/// What is left of a link between a test and the product.
pub const TEST_LINK: f32 = 0.15;

// How strong a dependency is, where a plain one is 1.

/// A header and its source, a class and its base, a program and its screen.
pub const CLOSE_DEPENDENCY: f32 = 4.0;
pub const INFERRED_DEPENDENCY: f32 = 0.5;
/// One reads a file that the other writes, or one installs the other.
pub const INDIRECT_DEPENDENCY: f32 = 0.5;

// Features. The cohesion of one is the share of its holders' dependencies that stay among them.

/// The cohesion that is assumed before any dependency is seen. It counts as one holder.
pub const PRIOR_COHESION: f32 = 0.3;
pub const LEAST_COHESION: f32 = 0.01;
/// A unit whose features have less cohesion than this is like nothing else for having them.
pub const FULL_COHESION: f32 = 0.05;
/// A word for a role has less cohesion than this.
pub const ROLE_COHESION: f32 = 0.5;
/// A word that many names have is a role whatever else they say, if it has less cohesion than this.
pub const NO_COHESION: f32 = 0.02;
/// Without a word for a role, this share of the names that have it are the names of other units.
pub const ROLE_SHARE: f32 = 0.25;
/// What is left of the weight of a word for a role.
pub const ROLE_WORD: f32 = 0.2;
/// The share of their identifiers that two versions of one program have in common.
pub const VERSION_OVERLAP: f32 = 0.85;

// Placing. An example draws similar code to its module with the weight 1.

pub const EXAMPLE_BY_HAND: f32 = 1.5;
/// Multiplied by the placement's confidence.
pub const EXAMPLE_UNCONFIRMED: f32 = 0.5;
/// The pull of its present module on unconfirmed code, times the confidence. Without it, the first module
/// to get examples would take the code of those that have only a name.
pub const STAYING: f32 = 0.06;
/// What a unit passes on of the pull that reaches it.
pub const PASSED_ON: f32 = 0.85;
/// What widely used code holds back of that from its users.
pub const LOST_FROM_WIDELY_USED: f32 = 0.9;
/// A word of a module's name, found in a unit's name, folder, comment or code.
pub const HINT_IN_NAME: f32 = 0.15;
pub const HINT_IN_FOLDER: f32 = 0.15;
pub const HINT_IN_COMMENT: f32 = 0.15;
pub const HINT_IN_CODE: f32 = 0.04;
/// A module with a name such as "Shared Code", on code that this share of all units use.
pub const HINT_WIDELY_USED: f32 = 0.25;
pub const WIDELY_USED: f32 = 0.1;
/// The least weight of such a word in a name, folder or comment, times its rarity.
pub const HINT_BY_RARITY: f32 = 1.0;
/// A word that a module shares with others, on code that lacks the words which are its own.
pub const HINT_BORROWED: f32 = 0.4;
/// The words of a module's note and of its parent's name, beside those of its own name.
pub const HINT_FROM_CONTEXT: f32 = 0.5;
/// A unit whose features all go with one module, as a first placing shows them.
pub const LEARNT_WORD: f32 = 0.15;
/// A module with a name such as "Shared Code", on code whose users are all in different modules.
pub const SCATTERED_USERS: f32 = 0.35;
/// The most by which the pull of a module that draws little code is multiplied.
pub const MOST_EVENING: f32 = 2.0;
/// The placed code of a component's own file or unit.
pub const SAME_UNIT: f32 = 2.0;
/// Its own dependencies, where its unit is spread over several modules.
pub const OWN_DEPENDENCIES: f32 = 0.7;
/// The pull of "none of these modules", which keeps the confidence low on faint evidence.
pub const DOUBT: f32 = 0.025;
/// A placement with less confidence than this is shown as unsure.
pub const SURE: f32 = 0.8;
/// The confidence from which code is offered to follow a move.
pub const FOLLOW_CONFIDENCE: f32 = 0.5;
/// The share of its links that must lead to the moved code.
pub const FOLLOW_LINKS: f32 = 0.1;
/// The confidence in another module from which code looks misplaced.
pub const MISPLACED_CONFIDENCE: f32 = 0.9;

// The score of a candidate map. The features are in `guess/candidates.rs`.

pub const STRUCTURE_DEPENDENCIES: f32 = 1.0;
pub const STRUCTURE_FOLDERS: f32 = 1.0;
/// A folder with a code for a name, such as `lib07`, beside one with a word.
pub const CODED_FOLDER: f32 = 0.5;
pub const CONTENT_LIKENESS: f32 = 1.0;
pub const CONTENT_NAMED: f32 = 1.0;
/// Against a map, by the share of its largest module. It counts in full from `MANY_FILES` in that module.
pub const CONTENT_LARGEST: f32 = 1.0;
pub const MANY_FILES: f32 = 200.0;
/// For each module, times how much finer than usual the modules should be.
pub const MODULE_WHEN_FINER: f32 = 0.02;
/// Against a map, for each top module that it has too few.
pub const MISSING_MODULE: f32 = 0.1;
/// Two maps are clearly different below this adjusted Rand index.
pub const DIFFERENT_MAP: f32 = 0.5;

// Sizes. The budget is the token limit of a module.

/// A map that competes with folders should have at least this many top modules.
pub const FEWEST_TOP_MODULES: f32 = 5.0;
/// A map from content has about this many at most. Where there are more folders, similar ones are joined.
pub const MOST_TOP_MODULES: f32 = 15.0;
/// One step of granularity.
pub const GRANULARITY_STEP: f32 = 1.5;
/// In a part's share of the code, files count this many times as much as tokens.
pub const FILES_IN_SHARE: f32 = 3.0;
/// A part with this share dwarfs the others.
pub const DOMINANT_SHARE: f32 = 0.45;
/// Code that fits is still divided along its folders once it fills this share of the budget.
pub const AMPLE: f32 = 0.4;
/// Shares of the budget: a thin page, a tiny page and a scrap.
pub const THIN: f32 = 0.25;
pub const TINY: f32 = 0.083;
pub const SCRAP: f32 = 0.042;
/// The least share of the code for a top module: in general, if it is thin, if it is one thin
/// file, and if it has a screen.
pub const LEAST_TOP_SHARE: f32 = 0.006;
pub const LEAST_THIN_TOP_SHARE: f32 = 0.015;
pub const LEAST_ONE_FILE_SHARE: f32 = 0.06;
pub const LEAST_SCREEN_SHARE: f32 = 0.008;
/// A tiny part joins no top module that has less than this share of its links.
pub const FAINT_LINK: f32 = 0.02;
/// The least share of its parent for a child module.
pub const LEAST_CHILD_SHARE: f32 = 0.02;

// Folders.

/// Large folders are opened until there are this many weighty modules side by side.
pub const ENOUGH_MODULES: f32 = 7.0;
pub const WEIGHTY_SHARE: f32 = 0.04;
pub const LARGE_SHARE: f32 = 0.2;
/// A folder with this share is opened whatever it holds, and does not lend its name to its parts.
pub const NEARLY_ALL: f32 = 0.8;
/// A smaller one is opened only if its folders follow the dependencies with this modularity.
pub const OPENING_MODULARITY: f32 = 0.25;
/// Tiny folders that together have this share are not left in one heap.
pub const LARGE_HEAP: f32 = 0.1;
/// A build unit carries a subject if this share of its files have a word of its name in theirs.
pub const SUBJECT_IN_NAMES: f32 = 0.2;
/// A folder is a business area if these shares of its dependencies and of its names' words stay inside.
pub const AREA_DEPENDENCIES: f32 = 0.75;
pub const AREA_WORDS: f32 = 0.7;
/// The weight of "its words are its own" before any word is seen, for each unit.
pub const AREA_WORDS_PRIOR: f32 = 0.1;
/// Areas alone make the map if they hold this share of the code that is neither shared nor a layout.
pub const AREAS_COVER: f32 = 0.6;
/// The name of an area, beside that of a module that a person made.
pub const AREA_HINTS: f32 = 2.5;
/// Code outside the areas belongs to one that has this share of its users.
pub const OWNER_SHARE: f32 = 0.75;
/// Code is shared if three or more areas use it, and none has this share of its users.
pub const SHARED_BELOW: f32 = 0.6;
/// Tests belong to a module that has this share of the code beside them.
pub const TESTED_SHARE: f32 = 0.8;

// Subjects and communities.

/// A word of a title that is not in the likeliest place for its subject.
pub const SECOND_SUBJECT: f32 = 0.6;
/// A word that more of the code has, such as the product's name, tells nothing apart.
pub const COMMON_WORD_SHARE: f32 = 0.6;
/// Subjects make a map only if they cover this share of the code.
pub const SUBJECTS_COVER: f32 = 0.25;
/// A unit with no subject joins the one that has this share of its links.
pub const DECISIVE_SHARE: f32 = 0.4;
/// A community is named for one subject if this share of its units have it.
pub const SUBJECT_SHARE: f32 = 0.6;
/// Plain modularity favours a few large communities; readers want more. Each is tried in turn while
/// there are too many top modules. The first is for developers of a large code base alone.
pub const TOP_RESOLUTIONS: [f32; 3] = [2.2, 1.5, 1.0];
/// Code is shared if this share of the other modules use it, and its own makes less than
/// `OWN_USE` of the use.
pub const SHARED_BY: f32 = 0.4;
pub const OWN_USE: f32 = 0.334;

// Names.

/// A word that names a layer or is only declared inside a unit, beside one in its title.
pub const MINOR_WORD: f32 = 0.3;
/// The share of a module that a word must be about, to name it.
pub const LEAST_COVERAGE: f32 = 0.2;
/// The share of a module's files that must have a word from a comment, for that to name it.
pub const LEAST_PROSE_SHARE: f32 = 0.3;
/// A comment is taken for English if this share of its longer words are.
pub const ENGLISH_SHARE: f32 = 0.6;
/// A word is about most of a module from this share.
pub const MOST: f32 = 0.5;
/// A second word joins a name if it adds this much of what the first covers.
pub const SECOND_WORD: f32 = 0.4;
/// Two words stand as a phrase if they follow each other in this share of the first one's titles.
pub const PHRASE_SHARE: f32 = 0.7;
/// A phrase whose words both tell the module from its siblings, beside one that does not.
pub const TELLING_PHRASE: f32 = 1.1;
/// The share of a module that must do something, for that to enter its name.
pub const ACTION_SHARE: f32 = 0.12;
/// A folder or the start of a name stands for a module that has it in this share of its code.
pub const OWN_FOLDER_SHARE: f32 = 0.66;
/// What is left of the merit of a cut that makes more pages than the budget calls for.
pub const WASTEFUL_CUT: f32 = 0.25;
