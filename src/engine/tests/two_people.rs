//! Two people and an analyst edit, export, import, undo, save and merge in any order.
//!
//! Every edit writes a word of its own. A word may go only when someone who can see it writes over
//! it, or when the person who brought it in undoes that. Any other must be in the session at the end,
//! as a field or in a clash.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::glossary::Format;
use crate::session::git_conflict;
use crate::session::store::{Stored, Texts, Update};

const SEEDS: u64 = 16;
const STEPS: usize = 30;
const TERMS: [&str; 2] = ["orderAmt", "custNm"];

type Words = BTreeSet<String>;

fn words_in(text: &str) -> Words {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.starts_with("word")).map(str::to_owned).collect()
}

fn rejection_of(term: &str) -> String {
    format!("word{term}Rejected")
}

/// What a session holds, in its fields or as the other side of a clash.
fn words_of(workspace: &Workspace) -> Words {
    let session = workspace.session();
    let mut text = session.glossary.write(Format::Json) + &session.settings.instructions;
    for (_, module) in session.tree.walk() {
        text += &format!(" {} {}", module.name, module.note);
    }
    let clashes = workspace.clashes();
    clashes.iter().for_each(|clash| text += &format!(" {}", clash.theirs));
    let is_disputed = |term| clashes.iter().any(|it| it.subject.ends_with(term) && it.theirs == "rejected");
    let rejected = TERMS.into_iter().filter(|term| session.glossary.is_rejected(term) || is_disputed(*term));
    words_in(&text).into_iter().chain(rejected.map(rejection_of)).collect()
}

struct Person {
    workspace: Workspace,
    /// What they wrote or imported.
    own: Words,
}

struct Team {
    shop: Shop,
    people: [Person; 2],
    /// Each exported sheet's rows, and the words that the analyst wrote there.
    sheets: Vec<(Vec<Vec<String>>, Words)>,
    must_last: Words,
    /// Words that someone has seen and replaced.
    replaced: Words,
    log: Vec<String>,
}

impl Team {
    fn act(&mut self, step: usize, rng: &mut Rng) {
        let (who, kind, word) = (rng.usize(..2), rng.u8(..17), format!("word{step}"));
        let term = rng.choice(TERMS).unwrap();
        self.log.push(format!("{step}: person {who}, action {kind}, {term}"));
        let before = words_of(&self.people[who].workspace);
        match kind {
            0..=5 => self.edit(who, kind, term, word, rng),
            6 => self.export(who),
            7 | 8 => self.edit_sheet(term, word, rng),
            9 | 10 => self.import(who, rng),
            11 => drop(self.people[who].workspace.undo()),
            12 => drop(self.people[who].workspace.redo()),
            13 | 14 => self.people[who].workspace.save().unwrap(),
            15 => self.merge_in_git(who),
            _ => {
                let name = format!("copy{step}");
                self.people[1 - who].workspace.clone().save_as(&name).unwrap();
                self.people[who].workspace.merge_session(&name, None).unwrap();
            }
        }
        let person = &mut self.people[who];
        let after = words_of(&person.workspace);
        if !(11..=15).contains(&kind) {
            person.own.extend(after.difference(&before).cloned());
        }
        for gone in before.difference(&after) {
            let is_meant = kind <= 5 || (kind == 11 || kind == 12) && person.own.contains(gone);
            assert!(is_meant || self.replaced.contains(gone), "{gone} is lost: {:#?}", self.log);
            self.replaced.insert(gone.clone());
        }
    }

    fn edit(&mut self, who: usize, kind: u8, term: &str, word: String, rng: &mut Rng) {
        let workspace = &mut self.people[who].workspace;
        let sign_off = SignOff { by: format!("person {who}"), at: format!("{}-01-01", rng.u16(1990..2040)) };
        let module = rng.choice(workspace.session().tree.walk()).unwrap().0;
        let glossary = &workspace.session().glossary;
        let wording = glossary.get(term).or(glossary.get_rejected(term)).unwrap().wording();
        if kind <= 1 && glossary.is_rejected(term) {
            self.replaced.insert(rejection_of(term));
        }
        self.must_last.insert(if kind == 2 { rejection_of(term) } else { word.clone() });
        let edit = |session: &mut Session| {
            match kind {
                0 => session.glossary.reword(term, Wording { business_name: word, ..wording }, &sign_off),
                1 => session.glossary.reword(term, Wording { definition: word, ..wording }, &sign_off),
                2 => session.glossary.reject(term, &sign_off),
                3 => drop(session.edit_tree(TreeEdit::Note { module, note: word })?),
                4 => drop(session.edit_tree(TreeEdit::Rename { module, name: word })?),
                _ => session.settings_mut().instructions = word,
            }
            Ok(())
        };
        workspace.edit("Edit", edit).unwrap();
    }

    fn export(&mut self, who: usize) {
        let text = self.people[who].workspace.session().glossary.write(Format::Csv);
        let rows = crate::base::files::table::split_rows(&text, b',').map(|row| row.cells);
        self.sheets.push((rows.collect(), Words::new()));
    }

    fn edit_sheet(&mut self, term: &str, word: String, rng: &mut Rng) {
        let Some((rows, written)) = rng.choice(&mut self.sheets) else { return };
        let row = rows.iter_mut().find(|row| row[0] == term).unwrap();
        let (column, text) = match rng.u8(..4) {
            0 => (5, "accepted".to_owned()),
            1 => (5, "rejected".to_owned()),
            column => (usize::from(column) - 1, word),
        };
        let words =
            |text: &str| if text == "rejected" { [rejection_of(term)].into() } else { words_in(text) };
        if row[column] != text {
            self.replaced.extend(words(&row[column]));
            written.extend(words(&text));
            row[column] = text;
            row[9] = format!("12/26/{}", rng.u16(1990..2040));
        }
    }

    fn import(&mut self, who: usize, rng: &mut Rng) {
        let Some((rows, written)) = rng.choice(&self.sheets) else { return };
        let header: Vec<_> = rows[0].iter().map(String::as_str).collect();
        let path = self.shop.path("../returned.csv");
        fs::write(&path, crate::base::files::table::csv(&header, &rows[1..])).unwrap();
        self.people[who].workspace.merge_glossary(&path).unwrap();
        self.must_last.extend(written.iter().cloned());
    }

    /// Leaves every file in conflict between this person's work and the folder's, as git may.
    fn merge_in_git(&mut self, who: usize) {
        let workspace = &self.people[who].workspace;
        let texts = |session: &Session| {
            let new = &Stored { session: session.clone(), fingerprints: None };
            Update { name: "default", source: "../..", new, texts: &Texts::new(), old: None }.changes()
        };
        let sides = [workspace.session(), workspace.saved(), self.shop.open().session()].map(texts);
        for name in ["session.toml", "module_tree.json", "glossary.json", "clashes.json"] {
            let [ours, base, theirs] =
                sides.each_ref().map(|side| side.get(name).cloned().flatten().unwrap_or("[]\n".into()));
            let marked = format!("<<<<<<< a\n{ours}||||||| b\n{base}=======\n{theirs}>>>>>>> c\n");
            fs::write(workspace.folder().join(name), marked).unwrap();
        }
        git_conflict::resolve(workspace.folder()).unwrap().unwrap();
        self.people[who].workspace = self.shop.open();
    }
}

#[test]
fn no_reviewed_field_is_lost_without_a_clash() {
    let mut checked = 0;
    for seed in 0..SEEDS {
        let (shop, mut rng) = (Shop::saved(), Rng::with_seed(seed));
        let mut team = Team {
            people: [(); 2].map(|()| Person { workspace: shop.open(), own: Words::new() }),
            shop,
            sheets: Vec::new(),
            must_last: Words::new(),
            replaced: Words::new(),
            log: vec![format!("seed {seed}")],
        };
        team.export(0);
        (0..STEPS).for_each(|step| team.act(step, &mut rng));
        team.people.iter_mut().for_each(|person| person.workspace.save().unwrap());
        let saved = words_of(&team.shop.open());
        for word in team.must_last.difference(&team.replaced) {
            assert!(saved.contains(word), "{word} is not saved: {:#?}", team.log);
            checked += 1;
        }
    }
    assert!(checked > SEEDS * 2, "only {checked} words had to last");
}
