//! `check`: the findings of a game's scene, or of every mesh in some files.

use super::documents::{CheckDocument, CheckedMesh, LocatedFinding};
use super::event::Event;
use super::subject::Subject;
use super::workspace::{Opened, Workspace};
use crate::Result;
use crate::collision::lint::{Finding, Severity};
use std::path::Path;

pub fn check(workspace: &mut Workspace, strict: bool, allowed: &[String]) -> Result<CheckDocument> {
    let (mut meshes, mut unreadable) = (Vec::new(), Vec::new());
    if workspace.files().is_empty() {
        let subject = Subject::open(workspace)?;
        meshes.push(examine(workspace, &subject, None, allowed));
    }
    for path in workspace.files() {
        let (opened, choice) = (workspace.open_file(path)?, &workspace.settings.choice);
        let choices = match &opened {
            Opened::Meshes(document) => document.choices(choice),
            _ => vec![choice.clone()],
        };
        for (index, choice) in choices.iter().enumerate() {
            match Subject::of(workspace, &opened, choice) {
                Ok(subject) => meshes.push(examine(workspace, &subject, Some(path), allowed)),
                // One broken scene must not hide the findings in a ROM's others.
                Err(failure) if choices.len() > 1 => unreadable.push(failure.to_string()),
                Err(failure) => return Err(failure),
            }
            workspace.tell(Event::Progress { done: index + 1, scenes: choices.len() });
        }
    }
    unreadable.iter().for_each(|failure| workspace.note(failure));
    let mut findings = meshes.iter().flat_map(|mesh| &mesh.findings);
    let fails = findings.any(|located| strict || located.finding.severity == Severity::Error) || !unreadable.is_empty();
    Ok(CheckDocument { meshes, unreadable, fails })
}

fn examine(workspace: &Workspace, subject: &Subject, path: Option<&Path>, allowed: &[String]) -> CheckedMesh {
    let locate = |finding: Finding| {
        let place = match (subject, finding.triangles.first()) {
            (Subject::File(file), Some(&triangle)) => file.places.get(triangle).cloned(),
            _ => None,
        };
        LocatedFinding { finding, place }
    };
    let mut findings = subject.findings(workspace);
    findings.retain(|finding| !allowed.iter().any(|rule| rule == finding.rule.name()));
    CheckedMesh {
        file: path.map(|path| path.display().to_string()),
        scene_id: subject.scene_id(),
        triangles: subject.mesh().triangles.len(),
        findings: findings.into_iter().map(locate).collect(),
    }
}
