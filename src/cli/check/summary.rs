//! The last lines of a check: the counts, and what was and was not looked at.

use super::explored;
use crate::collision::{Harm, Severity};
use crate::session::documents::{CheckDocument, LocatedFinding};
use crate::text;
use std::collections::BTreeMap;

pub fn lines(document: &CheckDocument, full: bool) -> String {
    let mut lines = explored::summary(document, full);
    let housekeeping = count_by_rule(document.findings().filter(|located| located.harm == Harm::Housekeeping));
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
    lines.push(totals(document));
    lines.push(coverage(document));
    lines.join("\n")
}

/// Such as `3 duplicate, 1 opposed`.
pub fn count_by_rule<'a>(findings: impl Iterator<Item = &'a LocatedFinding>) -> String {
    let mut counts = BTreeMap::new();
    for located in findings {
        *counts.entry((located.harm, located.finding.rule)).or_insert(0_usize) += 1;
    }
    text::join(counts.iter().map(|((_, rule), count)| format!("{count} {}", rule.name())), ", ")
}

fn totals(document: &CheckDocument) -> String {
    let count = |severity: Severity| {
        let findings = document.findings().filter(|located| located.finding.severity == severity);
        text::count(findings.count(), severity.name())
    };
    let originals = || document.meshes.iter().filter(|mesh| !mesh.is_copy);
    let triangles = text::count(originals().map(|mesh| mesh.triangles).sum(), "triangle");
    let mut line = format!("{}, {} in {triangles}", count(Severity::Error), count(Severity::Warning));
    let meshes = originals().count();
    if meshes > 1 {
        line += &format!(" of {meshes} meshes");
    }
    match document.meshes.len() - meshes {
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
    let mut line = match document.looked_at.join(", ") {
        none if none.is_empty() => "No collision was found in C, OBJ, .zscene or .zobj files.".to_owned(),
        parts => format!("Looked at {parts}."),
    };
    if !document.not_looked_at.is_empty() {
        line += &format!(" Not looked at: {}.", document.not_looked_at.join(", "));
    }
    line
}
