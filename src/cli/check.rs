//! `check`: findings as a report that people can read, or as JSON.

use super::args::Common;
use super::output::{self, Output, note};
use super::subject::Subject;
use crate::collision::lint::{Finding, Rule, Severity};
use crate::formats::{Document, Place};
use crate::game::Profiles;
use crate::{Result, text};
use serde_json::{Value, json};
use std::io::{IsTerminal, Write};

/// Findings of one rule that are shown before the rest are folded.
const UNFOLDED: usize = 5;
const WIDTH: usize = 74;

/// One mesh's findings, each with its place in a text file.
struct Checked {
    file: Option<String>,
    scene_id: Option<u16>,
    triangles: usize,
    findings: Vec<(Finding, Option<Place>)>,
}

pub fn check(common: &Common, strict: bool, allowed: &[String], full: bool) -> Result<Output> {
    let profiles = Profiles::load()?;
    let examine = |subject: &Subject, file: Option<String>| {
        let place = |finding: &Finding| {
            if let Subject::File(file) = subject { file.places.get(*finding.triangles.first()?).cloned() } else { None }
        };
        let findings = subject
            .findings(common)
            .into_iter()
            .filter(|finding| !allowed.iter().any(|rule| rule == finding.rule.name()));
        let findings =
            findings.map(|finding| (place(&finding), finding)).map(|(place, finding)| (finding, place)).collect();
        Checked { file, scene_id: subject.scene_id(), triangles: subject.mesh().triangles.len(), findings }
    };
    let (mut checked, mut unreadable) = (Vec::new(), Vec::new());
    if common.file.is_empty() {
        checked.push(examine(&Subject::of(common, None, &common.choice(), &profiles)?, None));
    }
    for path in &common.file {
        let document = Document::open(path)?;
        let choices = document.choices(&common.choice());
        for (choice, done) in choices.iter().zip(1..) {
            match Subject::of(common, Some(&document), choice, &profiles) {
                Ok(subject) => checked.push(examine(&subject, Some(path.display().to_string()))),
                // One broken scene must not hide the findings in a ROM's others.
                Err(failure) if choices.len() > 1 => unreadable.push(failure.to_string()),
                Err(failure) => return Err(failure),
            }
            progress(done, choices.len());
        }
    }
    unreadable.iter().for_each(|failure| note(failure));
    let all =
        || checked.iter().flat_map(|checked| checked.findings.iter().map(move |entry| (checked, &entry.0, &entry.1)));
    let errors = all().filter(|entry| entry.1.severity == Severity::Error).count();
    let warnings = all().count() - errors;
    let mut report: String =
        checked.iter().filter(|checked| !checked.findings.is_empty()).map(|checked| checked.report(full)).collect();
    let meshes = if checked.len() > 1 { format!(" of {} meshes", checked.len()) } else { String::new() };
    let triangles = text::count(checked.iter().map(|checked| checked.triangles).sum(), "triangle");
    report += &format!("{}, {} in {triangles}{meshes}", text::count(errors, "error"), text::count(warnings, "warning"));
    let as_json = |(checked, finding, place): (&Checked, &Finding, &Option<Place>)| {
        let mut facts = json!({
            "rule": finding.rule.name(), "severity": finding.severity.name(), "triangles": finding.triangles,
            "position": output::point(finding.position), "message": finding.message,
        });
        if let Some(file) = &checked.file {
            facts["file"] = place.as_ref().map_or(&file[..], |place| &place.file).into();
            (facts["line"], facts["scene_id"]) =
                (json!(place.as_ref().map(|place| place.line)), json!(checked.scene_id));
        }
        facts
    };
    let facts =
        json!({"findings": all().filter(|_| common.json).map(as_json).collect::<Value>(), "unreadable": unreadable});
    Ok(Output::new(report, facts)
        .with_status((errors > 0 || (strict && warnings > 0) || !unreadable.is_empty()).into()))
}

fn progress(done: usize, scenes: usize) {
    let (mut stderr, is_last) = (std::io::stderr(), done == scenes);
    if scenes > 1 && (stderr.is_terminal() || is_last || done.is_multiple_of(20)) {
        let end = if stderr.is_terminal() && !is_last { "\r" } else { "\n" };
        let _ = write!(stderr, "checked {done} of {scenes} scenes{end}");
    }
}

fn indented(words: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| format!("      {line}\n")).collect()
}

impl Checked {
    fn report(&self, full: bool) -> String {
        let names = [self.file.as_deref().map(text::one_line), self.scene_id.map(|id| format!("scene {id:#04X}"))];
        let mut out = format!("{}\n", text::join(names.into_iter().flatten(), ", "));
        let kind = |finding: &Finding| (finding.severity, finding.rule);
        for group in self.findings.chunk_by(|a, b| kind(&a.0) == kind(&b.0)) {
            let (severity, rule): (Severity, Rule) = kind(&group[0].0);
            out += &format!("  {}: {} ({})\n", severity.name(), rule.name(), group.len());
            let shown = &group[..if full { group.len() } else { group.len().min(UNFOLDED) }];
            // Findings that say the same share their message.
            for alike in shown.chunk_by(|a, b| a.0.message == b.0.message) {
                for (finding, place) in alike {
                    let triangles = if finding.triangles.is_empty() {
                        "the mesh".into()
                    } else {
                        text::triangles(&finding.triangles)
                    };
                    let place = place
                        .as_ref()
                        .map_or(String::new(), |place| format!("{}:{}: ", text::one_line(&place.file), place.line));
                    out += &format!("    {place}{triangles} at {}\n", text::point(finding.position));
                }
                out += &indented(&alike[0].0.message);
            }
            if shown.len() < group.len() {
                out += &format!(
                    "    and {} more; --full lists them, --allow {} hides them\n",
                    group.len() - shown.len(),
                    rule.name()
                );
            }
        }
        out + "\n"
    }
}
