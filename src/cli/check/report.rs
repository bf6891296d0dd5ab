//! The findings as a report that people can read.

use super::groups::{self, Group};
use super::{explored, summary};
use crate::collision::Harm;
use crate::session::documents::{CheckDocument, LocatedFinding};
use crate::text;

/// Findings of one group that are shown before the rest are folded, in a short report and in a long one.
const UNFOLDED: usize = 5;
const UNFOLDED_AMONG_MANY: usize = 1;
/// With more groups than this a report is long, and the warnings past them are only counted.
const MOST_GROUPS: usize = 12;
const WIDTH: usize = 80;
const INDENT: &str = "      ";

pub fn report(document: &CheckDocument, full: bool) -> String {
    let groups = groups::worst_first(document, full);
    let unfolded = match groups.len() {
        _ if full => usize::MAX,
        ..=MOST_GROUPS => UNFOLDED,
        _ => UNFOLDED_AMONG_MANY,
    };
    let errors = groups.iter().filter(|group| group.first().harm == Harm::Error).count();
    let listed = if full || document.strict { groups.len() } else { errors.max(MOST_GROUPS).min(groups.len()) };

    let mut report = String::new();
    for of_one_mesh in groups[..listed].chunk_by(|a, b| std::ptr::eq(a.mesh, b.mesh)) {
        report += &format!("{}\n", of_one_mesh[0].mesh.title());
        for group in of_one_mesh {
            report += &group_lines(group, unfolded, full);
        }
        report += "\n";
    }
    if listed < groups.len() {
        let rest = summary::count_by_rule(groups[listed..].iter().flat_map(|group| group.findings));
        report += &format!("More warnings: {rest}; --full lists them.\n");
    }
    report + &summary::lines(document, full)
}

fn group_lines(group: &Group, unfolded: usize, full: bool) -> String {
    let (severity, rule) = (group.first().finding.severity.name(), group.first().finding.rule.name());
    let mut lines = format!("  {severity}: {rule} ({})\n", group.findings.len());
    let (shown, folded) = group.findings.split_at(unfolded.min(group.findings.len()));
    // Findings that say the same share their message.
    for alike in shown.chunk_by(|a, b| a.finding.message == b.finding.message) {
        lines.extend(alike.iter().map(finding_lines));
        lines += &wrap(&text::one_line(&alike[0].finding.message));
        for located in alike.iter().filter(|located| !located.finding.route.is_empty()) {
            lines += &fill(explored::route_pieces(&located.finding.route, full), INDENT);
        }
    }
    if !folded.is_empty() {
        lines += &format!("    and {} more; --full lists them, --allow {rule} hides them\n", folded.len());
    }
    lines
}

fn finding_lines(located: &LocatedFinding) -> String {
    let place = located.place.as_ref().map(|place| format!("{}:{}:", text::one_line(&place.file), place.line));
    fill(place.into_iter().chain(groups::whereabouts(located)).collect(), "    ")
}

/// Lines break only between the pieces, so that each path and position can be copied.
fn fill(pieces: Vec<String>, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut().filter(|line| line.len() + piece.len() < WIDTH) {
            Some(line) => *line += &format!(" {piece}"),
            None => lines.push(format!("{indent}{piece}")),
        }
    }
    lines.join("\n") + "\n"
}

fn wrap(words: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(INDENT).subsequent_indent(INDENT);
    textwrap::fill(words, options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
