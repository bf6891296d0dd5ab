//! The parts of the manual that are made from the code. With `UPDATE_DOCS=1` these tests write them.

use plumb64::Rule;
use plumb64::collision::{Harm, Stage};
use plumb64::session::Outcome;
use schemars::generate::SchemaSettings;
use std::path::{Path, PathBuf};
use strum::IntoEnumIterator;

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(page(name)).unwrap_or_default().replace("\r\n", "\n")
}

fn assert_current(name: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(page(name), text).unwrap();
    }
    assert!(read(name) == text, "docs/{name} is stale; `UPDATE_DOCS=1 cargo test manual` renews it");
}

#[test]
fn the_table_of_rules_is_current() {
    let mut rules: Vec<Rule> = Rule::iter().collect();
    rules.sort_by_key(|rule| rule.facts().harm);
    let mut table = String::from("| Rule | Severity | Found by | What it means |\n|---|---|---|---|\n");
    for rule in rules {
        let facts = rule.facts();
        let command = if facts.stage == Stage::Walk { "explore" } else { "check" };
        let housekeeping = if facts.harm == Harm::Housekeeping { " Housekeeping." } else { "" };
        table += &format!(
            "| `{}` | {} | `{command}` | {}{housekeeping} |\n",
            rule.name(),
            facts.severity,
            facts.explanation
        );
    }

    let (start, end) = ("<!-- Made from src/collision/rule.rs. -->\n", "<!-- End of the table. -->\n");
    let old = read("rules.md");
    let (before, after) = (old.split_once(start).unwrap().0, old.split_once(end).unwrap().1);
    assert_current("rules.md", &format!("{before}{start}\n{table}\n{end}{after}"));
}

#[test]
fn the_schema_is_current() {
    let schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Outcome>();
    assert_current("schema.json", &format!("{:#}\n", schema.as_value()));
}
