//! A sheet goes out to an analyst, and comes back after the session has moved on.

use super::*;

type Rows = Vec<Vec<String>>;

fn exported(shop: &Sandbox) -> Rows {
    let text = shop.stdout(&["glossary", "--format", "csv"]);
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// As the first release exported it: four digits of a hash for each cell of the wording.
fn exported_by_the_first_release(shop: &Sandbox) -> Rows {
    let mut rows = exported(shop);
    for row in &mut rows[1..] {
        let hashes = [1, 2, 3, 6, 7].map(|at| blake3::hash(row[at].as_bytes()).to_hex()[..4].to_owned());
        row[12] = format!("w{}", hashes.concat());
    }
    rows.iter_mut().for_each(|row| row.truncate(13));
    rows
}

fn without_fingerprints(shop: &Sandbox) -> Rows {
    exported(shop).into_iter().map(|row| row[..12].to_vec()).collect()
}

const EXPORTS: [fn(&Sandbox) -> Rows; 3] = [exported, exported_by_the_first_release, without_fingerprints];

fn set(rows: &mut Rows, term: &str, heading: &str, text: &str) {
    let column = rows[0].iter().position(|cell| cell == heading).unwrap();
    rows.iter_mut().find(|row| row[0] == term).unwrap()[column] = text.to_owned();
}

fn returned(shop: &Sandbox, rows: &Rows) -> crate::sandbox::Ran {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    shop.write("../back.csv", writer.into_inner().unwrap());
    shop.run(&["save", "--merge-glossary", "../back.csv"])
}

fn saved_shop() -> Sandbox {
    let shop = shop();
    shop.stdout(&["save"]);
    shop
}

fn review(shop: &Sandbox, term: &str, key: &str, text: &str) {
    edit_json(shop, GLOSSARY, |glossary| {
        let changes = [
            (key, text),
            ("status", "edited"),
            ("reviewed_by", "us"),
            ("reviewed_at", "2030-01-01T00:00:00Z"),
        ];
        changes.into_iter().for_each(|(key, text)| glossary["entries"][term][key] = text.into());
    });
}

fn term(shop: &Sandbox, identifier: &str) -> Value {
    read_json(shop, GLOSSARY)["entries"][identifier].clone()
}

#[test]
fn an_older_sheet_leaves_a_newer_definition() {
    for export in EXPORTS {
        for (heading, text) in [("business_name", "Agreed price"), ("status", "accepted")] {
            let shop = saved_shop();
            let mut rows = export(&shop);
            review(&shop, "ordAmt", "definition", "What the buyer pays.");
            set(&mut rows, "ordAmt", heading, text);
            assert_eq!(returned(&shop, &rows).code, 0);
            let merged = term(&shop, "ordAmt");
            assert_eq!(merged["definition"], "What the buyer pays.");
            assert_eq!(merged["business_name"] == "Agreed price", heading == "business_name");
            assert_eq!(term(&shop, "Fax")["status"], "proposed");
        }
    }
}

#[test]
fn a_clash_keeps_ours_shows_both_and_lasts_until_it_is_settled() {
    for export in EXPORTS {
        let shop = saved_shop();
        let mut rows = export(&shop);
        review(&shop, "ordAmt", "business_name", "Our price");
        set(&mut rows, "ordAmt", "business_name", "Their price");
        let ran = returned(&shop, &rows);
        assert!(
            ran.code == 1 && ran.stderr.contains("ours:   Our price\n    theirs: Their price"),
            "{ran:?}"
        );
        assert_eq!(term(&shop, "ordAmt")["business_name"], "Our price");
        for command in ["save", "check", "merge"] {
            let ran = shop.run(&[command]);
            assert!(ran.code == 1 && (ran.stdout + &ran.stderr).contains("Their price"), "{command}");
        }
        assert!(shop.run(&["group"]).stderr.contains("our side is used in 1 clash"));
        shop.stdout(&["merge", "--keep", "theirs"]);
        assert_eq!(term(&shop, "ordAmt")["business_name"], "Their price");
        assert_eq!(contents(&shop.path(SESSION)).len(), 4);
    }
}

#[test]
fn dates_decide_nothing_and_a_second_import_changes_nothing() {
    for export in EXPORTS {
        let shop = saved_shop();
        review(&shop, "ordAmt", "business_name", "Price");
        review(&shop, "Fax", "business_name", "Facsimile");
        let mut rows = export(&shop);
        set(&mut rows, "ordAmt", "definition", "What the buyer pays.");
        set(&mut rows, "ordAmt", "reviewed_at", "12/26/2026");
        set(&mut rows, "Fax", "status", "Rejected");
        assert_eq!(returned(&shop, &rows).code, 0);
        assert_eq!(term(&shop, "ordAmt")["definition"], "What the buyer pays.");
        assert!(read_json(&shop, GLOSSARY)["rejected"]["Fax"].is_object());
        let once = contents(&shop.path(SESSION));
        assert_eq!(returned(&shop, &rows).code, 0);
        assert_eq!(contents(&shop.path(SESSION)), once);
    }
}

#[test]
fn a_date_a_letter_case_and_a_blanked_name_are_read_as_they_were_meant() {
    let shop = saved_shop();
    let mut rows = exported(&shop);
    for (heading, text) in [
        ("status", "accepted"),
        ("reviewed_by", "analyst"),
        ("reviewed_at", "26.12.2026"),
        ("identifier", "ORDAMT"),
    ] {
        set(&mut rows, "ordAmt", heading, text);
    }
    set(&mut rows, "Fax", "business_name", "");
    let fax = term(&shop, "Fax");
    assert_eq!(returned(&shop, &rows).code, 0);
    let accepted = term(&shop, "ordAmt");
    assert_eq!(
        [&accepted["status"], &accepted["reviewed_by"], &accepted["reviewed_at"]],
        ["accepted", "analyst", "2026-12-26"]
    );
    assert_eq!((term(&shop, "Fax"), term(&shop, "ORDAMT")), (fax, Value::Null));
}

#[test]
fn a_workbook_is_read_as_the_csv_is() {
    let shop = saved_shop();
    review(&shop, "ordAmt", "definition", "=1+1, or\n007");
    shop.stdout(&["glossary", "--output", "../terms.xlsx"]);
    shop.stdout(&["glossary", "--output", "../terms.csv"]);
    let loaded = |file| shop.json(&["glossary", "--load-glossary", file]);
    assert_eq!(loaded("../terms.xlsx"), loaded("../terms.csv"));
    assert_eq!(loaded("../terms.xlsx")["entries"]["ordAmt"]["definition"], "=1+1, or\n007");

    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write(0, 0, "Please review by Friday").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write_row(2, 1, ["Term", "Name", "Status", "Reviewed at"]).unwrap();
    sheet.write_row(4, 1, ["Fax", "Facsimile", "accepted"]).unwrap();
    let as_date = rust_xlsxwriter::Format::new().set_num_format("dd/mm/yyyy");
    sheet.write_with_format(4, 4, 46_024, &as_date).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    shop.write("../own.xlsx", &bytes);
    shop.stdout(&["save", "--merge-glossary", "../own.xlsx"]);
    let fax = term(&shop, "Fax");
    assert_eq!([&fax["business_name"], &fax["reviewed_at"]], ["Facsimile", "2026-01-02"]);

    shop.write("../own.xlsx", &bytes[..bytes.len() / 2]);
    assert!(
        shop.error(&["save", "--merge-glossary", "../own.xlsx"]).contains("cannot be read as a workbook")
    );
}

#[test]
fn an_abbreviation_sheet_is_read_by_its_headings() {
    let shop = shop();
    let explain = ["explain", "--json", "--abbreviations", "short.csv", "zqRsv"];
    shop.write("short.csv", "No,Abbreviation,Meaning\n1,zq,zone quota\n2,rsv,reserve\n");
    assert_eq!(shop.json(&explain)["business_name"], "Zone quota reserve");
    shop.write("short.csv", "1,zq,zone quota\n2,rsv,reserve\n");
    assert!(shop.error(&explain).contains("short.csv, line 1: it has more than two columns"));
    shop.write("short.csv", "No,Abbreviation\n1,zq\n2,rsv\n");
    assert!(shop.error(&explain).contains("holds only numbers"));
}
