//! A layout is right, or it is empty.

use crate::sandbox::Sandbox;

/// `NAME offset+length` for each of these items, with `?` for what is unknown.
fn places(files: &[(&str, &str)], names: &str) -> String {
    let rows = Sandbox::new(files).json(&["dictionary", "--format", "json"]);
    let place = |name| {
        let row = super::row(&rows, name);
        let shown = |key: &str| row[key].as_u64().map_or("?".to_owned(), |number| number.to_string());
        format!("{name} {}+{}", shown("offset"), shown("length"))
    };
    names.split(' ').map(place).collect::<Vec<_>>().join(", ")
}

#[test]
fn constants_give_sizes() {
    let rack = "78 SLOTS VALUE 12.\n01 WIDTH CONSTANT AS 20.\n78 BOTH VALUE WIDTH * 2 + 1.\n78 UNCLEAR VALUE 1 + 2 * 3.
01 RACK.\n 05 A PIC X(WIDTH).\n 05 B PIC X(3) OCCURS 1 TO SLOTS DEPENDING ON N.\n 05 C PIC X(BOTH).\n 05 D PIC X(UNCLEAR).";
    assert_eq!(places(&[("RACK.cpy", rack)], "A C D"), "A 0+20, C 56+41, D 97+?");
    let area = "DEFINE DATA LOCAL\n1 #MAX (I2) CONST <8>\n1 #MIN (I2) CONST <-1>\n1 #REC\n2 #CODE (A5/#MIN:#MAX,2)\n2 #LAST (A2)\nEND-DEFINE";
    assert_eq!(places(&[("A.NSL", area)], "#LAST"), "#LAST 100+2");
}

#[test]
fn a_66_level_covers_what_it_renames() {
    let permit = "01 P.\n 05 A PIC XX.\n 05 B PIC XXX.\n 05 C PIC 9(6).\n66 K RENAMES B THRU C.\n66 L RENAMES B.\n66 M RENAMES GONE.";
    assert_eq!(places(&[("P.cpy", permit)], "P K L M"), "P 0+11, K 2+9, L 2+3, M ?+?");
}

#[test]
fn sync_adds_slack_before_items_and_between_occurrences() {
    let depot =
        "01 R.\n 05 A PIC X(4).\n 05 B OCCURS 6.\n 10 B1 PIC S9(8) COMP SYNC.\n 10 B2 PIC X(3).\n 05 C PIC X.
 05 D.\n 10 D1 PIC 9(4) COMP SYNC.\n01 S SYNC.\n 05 E PIC X.\n 05 F COMP-2.";
    assert_eq!(places(&[("R.cpy", depot)], "B C D F"), "B 4+8, C 52+1, D 54+2, F 8+8");
}

#[test]
fn replacing_may_change_anything() {
    let book = "05 B-NAME PIC X(10).\n05 B-AMT PIC S9(7) COMP-3.\n05 B-ROW PIC XX OCCURS 5.";
    let cases = [
        ("==COMP-3== BY ==DISPLAY==", 27),
        ("==OCCURS 5== BY ==OCCURS 50==", 114),
        ("==X(10)== BY ==S9(4) COMP==", 16),
        ("==10== BY ==11==", 25),
        ("==COMP-3== BY ====", 27),
        ("B-AMT BY ==B-AMT REDEFINES B-NAME==", 20),
        ("==B-ROW PIC XX== BY ==B-ROW\n PIC X==", 19),
        ("//B-// BY //C-//", 24),
    ];
    for (phrase, length) in cases {
        let record = format!("01 R.\nCOPY BOOK REPLACING {phrase}.\n05 LAST-ONE PIC X.");
        let found = places(&[("R.cpy", &record), ("BOOK.cpy", book)], "LAST-ONE");
        assert_eq!(found, format!("LAST-ONE {length}+1"), "{phrase}");
    }
    let own =
        "REPLACE ==:AMOUNT:== BY ==PIC S9(7) COMP-3==.\n01 R.\n05 A :AMOUNT:.\nREPLACE OFF.\n05 B PIC X.";
    assert_eq!(places(&[("R.cpy", own)], "B"), "B 4+1");
}

#[test]
fn odd_names_of_copybooks_and_fields_are_read() {
    let record = "01 R.\nCOPY 7730015 .\nCOPY PARCEL REPLACING 'PFX' BY OUT.\nCOPY IDMS RECORD VESSEL VERSION 2.\n05 Z PIC X.";
    let files = [
        ("R.cpy", record),
        ("7730015.CPY", "05 A PIC X(6)."),
        ("PARCEL.cpy", "05 'PFX'-WEIGHT PIC 9(5).\n05 \"PFX\"-DEST PIC X(9)."),
        ("VESSEL.cpy", "05 V PIC XX."),
    ];
    assert_eq!(places(&files, "'PFX'-DEST Z"), "'PFX'-DEST 5+9, Z 22+1");
}

#[test]
fn what_is_not_understood_leaves_the_layout_empty() {
    let cases = [
        ("05 A PIC 9(4) USAGE COMP-N.\n05 B PIC X.", "R 0+?, B ?+1"),
        ("05 A PIC 9(4) :USAGE:.\n05 B PIC X.", "R 0+?, B ?+1"),
        ("05 A PIC X.\n05 B REDEFINES GONE PIC X.", "R 0+?, B ?+1"),
        ("05 B PIC X.\nCOPY GONE.", "R 0+?, B 0+1"),
        ("05 B PIC X.\nCOPY DFHAID.", "R 0+1, B 0+1"),
        ("05 B PIC X VALUE LIMIT-X OCCURS 2 TIMES ASCENDING KEY IS B INDEXED BY I J.", "R 0+2, B 0+1"),
    ];
    for (items, expected) in cases {
        assert_eq!(places(&[("R.cpy", &format!("01 R.\n{items}"))], "R B"), expected, "{items}");
    }
}
