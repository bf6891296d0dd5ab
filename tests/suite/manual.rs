//! The manual's links, its length, and the parts that are made from the code, which `UPDATE_DOCS=1` has these tests write.

use plumb64::Rule;
use plumb64::collision::{Harm, Stage};
use plumb64::session::Outcome;
use schemars::generate::SchemaSettings;
use std::path::{Path, PathBuf};
use strum::IntoEnumIterator;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn page(name: &str) -> PathBuf {
    root().join("docs").join(name)
}

fn with_text(path: PathBuf) -> (PathBuf, String) {
    let text = std::fs::read_to_string(&path).unwrap();
    (path, text)
}

/// The README and the pages of `docs`, each with its text.
pub fn pages() -> Vec<(PathBuf, String)> {
    let mut paths = vec![root().join("README.md")];
    paths.extend(std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    paths.into_iter().map(with_text).collect()
}

/// The lines outside code blocks.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n```").step_by(2).flat_map(str::lines)
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_')).collect()
}

fn resolves(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_path_buf() } else { from.parent().unwrap().join(file) };
    if anchor.is_empty() {
        return target.exists();
    }
    let text = std::fs::read_to_string(target).unwrap_or_default();
    prose(&text).any(|line| line.starts_with('#') && anchor_of(line) == anchor)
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

#[test]
fn every_link_leads_somewhere() {
    let mut pages = pages();
    pages.push(with_text(root().join("CHANGELOG.md")));
    let mut broken = Vec::new();
    for (path, text) in &pages {
        for after_bracket in prose(text).flat_map(|line| line.split("](").skip(1)) {
            let link = after_bracket.split(')').next().unwrap();
            if !link.contains("://") && !resolves(path, link) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_link_to_a_missing_page_or_heading_is_found() {
    let readme = root().join("README.md");
    assert!(resolves(&readme, "docs/projects.md#plumb64toml"));
    assert!(!resolves(&readme, "docs/projects.md#no-such-heading"));
    assert!(!resolves(&readme, "docs/no-such-page.md"));
}

#[test]
fn the_manual_is_under_20_000_words() {
    let words: usize = pages().iter().map(|(_, text)| text.split_whitespace().count()).sum();
    assert!(words < 20_000, "the manual has {words} words");
}
