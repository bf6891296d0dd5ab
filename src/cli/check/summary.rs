//! The last lines of a check: the counts, and what was and was not looked at.

use super::explored;
use crate::check::{CheckDocument, FindingRow};
use crate::collision::Severity;
use crate::text;
use std::collections::BTreeMap;

/// So many scenes or entries are named in a short report.
const MOST_NAMED: usize = 5;

pub fn lines(document: &CheckDocument, full: bool) -> String {
    let mut lines = explored::summary(document, full);
    if !document.never_played.is_empty() {
        let scenes = first_few(document.never_played.iter().cloned(), full).join("; ");
        lines.push(format!("Not walked, as plumb64.toml says that they are never played: {scenes}."));
    }
    let housekeeping = count_by_rule(document.items().filter(|finding| finding.housekeeping));
    if !housekeeping.is_empty() && !full && !document.strict {
        lines.push(format!("Housekeeping: {housekeeping}; --full lists them."));
    }
    if !document.notes.is_empty() && !full {
        lines.push(format!("{} on the files; --full shows them.", text::count(document.notes.len(), "note")));
    }
    let accepted = text::count(document.in_baseline, "finding");
    match &document.baseline_written {
        Some(path) => lines.push(format!("Wrote {accepted} to the baseline {}.", text::one_line(path))),
        None if document.in_baseline > 0 => {
            lines.push(format!("In the baseline: {accepted}; --no-baseline lists them."))
        }
        None => {}
    }
    lines.extend(unmatched_entries(document, full));
    if document.strict && document.has_ignored_own_scenes {
        lines.push("--strict fails on collision that git ignores: name it, or `exclude` it in plumb64.toml.".into());
    }
    lines.push(totals(document));
    lines.push(coverage(document));
    lines.join("\n")
}

fn first_few(names: impl ExactSizeIterator<Item = String>, full: bool) -> Vec<String> {
    let shown = if full { names.len() } else { MOST_NAMED.min(names.len()) };
    let more = (shown < names.len()).then(|| format!("and {} more, which --full names", names.len() - shown));
    names.take(shown).chain(more).collect()
}

/// Each line opens with words of ours, so that no name or reason passes for a command to GitHub.
fn unmatched_entries(document: &CheckDocument, full: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for entries in document.unmatched_entries.chunk_by(|a, b| a.source == b.source) {
        lines
            .push(format!("Nothing matches these in {} any more, so they can go:", text::one_line(&entries[0].source)));
        let names = entries.iter().map(|one| match &one.reason {
            Some(reason) => text::one_line(&format!("{} ({reason})", one.entry)),
            None => text::one_line(&one.entry),
        });
        lines.extend(first_few(names, full).iter().map(|name| format!("  - {name}")));
    }
    lines
}

/// Such as `3 duplicate, 1 opposed`.
pub fn count_by_rule<'a>(findings: impl Iterator<Item = &'a FindingRow>) -> String {
    let mut counts = BTreeMap::new();
    for finding in findings {
        *counts.entry((finding.harm, finding.rule)).or_insert(0_usize) += 1;
    }
    text::join(counts.iter().map(|((_, rule), count)| format!("{count} {}", rule.name())), ", ")
}

fn totals(document: &CheckDocument) -> String {
    let count = |severity: Severity| {
        let findings = document.items().filter(|finding| finding.severity == severity);
        text::count(findings.count(), severity.name())
    };
    let originals = || document.scenes.iter().filter(|mesh| !mesh.is_copy);
    let triangles = text::count(originals().map(|mesh| mesh.triangles).sum(), "triangle");
    let mut line = format!("{}, {} in {triangles}", count(Severity::Error), count(Severity::Warning));
    let meshes = originals().count();
    if meshes > 1 {
        line += &format!(" of {meshes} meshes");
    }
    match document.scenes.len() - meshes {
        0 => {}
        1 => line += " and 1 copy",
        copies => line += &format!(" and {copies} copies"),
    }
    if !document.unreadable.is_empty() {
        line += &format!("; {} could not be read", document.unreadable.len());
    }
    line
}

fn coverage(document: &CheckDocument) -> String {
    let mut line = format!("Looked at {}.", document.looked_at.join(", "));
    if !document.not_looked_at.is_empty() {
        line += &format!(" Not looked at: {}.", document.not_looked_at.join(", "));
    }
    line
}
