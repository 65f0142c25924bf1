//! The parts that words play in names. Each takes a word in lower case and in the singular.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

type Words = LazyLock<FxHashSet<&'static str>>;

fn set(words: &'static str) -> FxHashSet<&'static str> {
    words.split_ascii_whitespace().collect()
}

/// Whether it says what sort of value something is, but not whose: "date", "code".
pub fn is_generic(word: &str) -> bool {
    static WORDS: Words = LazyLock::new(|| {
        set("amount code count date day description flag hour id indicator key level line minute month name \
             number quantity second state status text time timestamp title total type value year")
    });
    WORDS.contains(word)
}

/// Whether a business uses it as often as a programmer does.
pub fn is_neutral(word: &str) -> bool {
    static WORDS: Words = LazyLock::new(|| {
        set(
            "base class close current detail end final first initial item last maximum minimum next open option \
             reason reference source start store",
        )
    });
    is_generic(word) || WORDS.contains(word)
}

/// Whether, at the end of a name, it only says that the thing holds data.
pub fn is_container(word: &str) -> bool {
    static WORDS: Words = LazyLock::new(|| {
        set(
            "area bean block data dto ejb entity field file information layout model record row segment storage \
             structure table variable vo",
        )
    });
    WORDS.contains(word)
}

/// Whether, at the end of a class's name, it names a part in the program and not a business thing.
pub fn is_role(word: &str) -> bool {
    static WORDS: Words = LazyLock::new(|| {
        set(
            "action adapter advice api application aspect builder cache callback config configuration constant \
             context controller converter criteria custom dao delegate deserializer endpoint error event exception \
             facade factory filter form formatter handler helper impl implementation initializer interceptor \
             list listener loader manager mapper module parameter populator postprocessor preprocessor processor property \
             provider proxy reader registry repository request resolver resource response serializer service \
             servlet stub support test util utility validator wrapper writer",
        )
    });
    WORDS.contains(word)
}

/// What a word at the start or end of a name says about this copy of a value, if that is its part.
/// It is empty for a word that says nothing worth keeping.
pub fn qualifier(word: &str) -> Option<&'static str> {
    const KEPT: [&str; 12] = [
        "after",
        "before",
        "from",
        "new",
        "old",
        "previous",
        "to",
        "input",
        "output",
        "saved",
        "displayed",
        "printed",
    ];
    match word {
        "in" => Some("input"),
        "out" => Some("output"),
        "save" | "hold" => Some("saved"),
        "display" | "screen" => Some("displayed"),
        "print" => Some("printed"),
        "edit" | "edited" | "temporary" | "work" | "numeric" => Some(""),
        _ => KEPT.into_iter().find(|kept| *kept == word),
    }
}
