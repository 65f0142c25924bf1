//! The prompts, first trees and first glossaries of the examples, pinned so that any change to them shows.

use crate::sandbox::{Sandbox, copy_folder, project};

fn pin(example: &str, projection: &str) {
    let sandbox = Sandbox::new(&[]);
    let (source, session) = (format!("examples/{example}"), format!("sessions/{example}"));
    for folder in [&source, &session] {
        copy_folder(&project(folder), &sandbox.path(folder));
    }
    let outputs = [
        ("prompts", vec!["prompt", &session, "--all"]),
        ("tree", vec!["group", &source, "--projection", projection]),
        ("glossary", vec!["glossary", &source, "--projection", projection, "--format", "md"]),
    ];
    for (name, args) in outputs {
        insta::assert_snapshot!(format!("{example}_{name}"), sandbox.stdout(&args));
    }
}

#[test]
fn the_java_example_gives_its_golden_files() {
    pin("claims", "ejb-migration");
}

#[test]
fn the_cobol_example_gives_its_golden_files() {
    pin("loans", "cobol");
}
