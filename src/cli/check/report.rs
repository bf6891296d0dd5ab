//! The findings as a report that people can read.

use super::groups;
use super::{explored, summary};
use crate::check::{CheckDocument, FindingRow};
use crate::collision::Harm;
use crate::level::FileKind;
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
    let errors = groups.iter().filter(|group| group[0].harm == Harm::Error).count();
    let listed = if full || document.strict { groups.len() } else { errors.max(MOST_GROUPS).min(groups.len()) };

    let mut report = String::new();
    for of_one_scene in groups[..listed].chunk_by(|a, b| a[0].scene == b[0].scene) {
        report += &format!("{}\n", document.scenes[of_one_scene[0][0].scene].title());
        for group in of_one_scene {
            report += &group_lines(document, group, unfolded, full);
        }
        report += "\n";
    }
    if listed < groups.len() {
        let rest = summary::count_by_rule(groups[listed..].iter().flatten().copied());
        report += &format!("More warnings: {rest}; --full lists them.\n");
    }
    let is_from_fast64 = |finding: &FindingRow| document.scenes[finding.scene].kind != FileKind::Obj;
    if groups[..listed].iter().any(|group| is_from_fast64(group[0])) {
        report += "Blender's places are from fast64's Scene object, which Add Scene puts at z 12.\n";
    }
    report + &summary::lines(document, full)
}

fn group_lines(document: &CheckDocument, group: &[&FindingRow], unfolded: usize, full: bool) -> String {
    let (severity, rule) = (group[0].severity.name(), group[0].rule.name());
    let aim = if group[0].needs_exact_aim() { ", only with exact aim" } else { "" };
    let mut lines = format!("  {severity}: {rule}{aim} ({})\n", group.len());
    let (shown, folded) = group.split_at(unfolded.min(group.len()));
    // Findings that say the same share their message, unless each has a route to follow it.
    for alike in shown.chunk_by(|a, b| a.message == b.message && a.walked.is_none()) {
        lines.extend(alike.iter().map(|finding| fill(place_pieces(finding), "    ")));
        lines += &wrap(&text::one_line(&alike[0].message));
        lines += &walked_lines(document, alike[0], full);
    }
    if !folded.is_empty() {
        lines += &format!("    and {} more; --full lists them, --allow {rule} hides them\n", folded.len());
    }
    lines
}

fn walked_lines(document: &CheckDocument, finding: &FindingRow, full: bool) -> String {
    let Some(walked) = &finding.walked else { return String::new() };
    let mut lines = String::new();
    if let Some(cause) = document.cause_of(finding) {
        lines += &fill([vec![format!("cause: {},", cause.rule.name())], place_pieces(cause)].concat(), INDENT);
    }
    if walked.consequences > 0 {
        lines += &format!("{INDENT}beyond it: {}, not listed\n", text::count(walked.consequences, "finding"));
    }
    lines.extend(finding.route.as_ref().map(|route| fill(explored::route_pieces(route, full), INDENT)));
    lines.extend(explored::move_lines(&walked.moves, full).iter().map(|line| format!("{INDENT}{line}\n")));
    lines
}

fn place_pieces(finding: &FindingRow) -> Vec<String> {
    let in_file = finding.in_file.as_ref();
    let line = in_file.and_then(|in_file| Some(format!("{}:{}:", text::one_line(&in_file.file), in_file.line?)));
    line.into_iter().chain(groups::whereabouts(finding)).collect()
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
