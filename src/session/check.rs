//! `check`: the findings of a game's scene, or of every mesh in some files.

use super::documents::{CheckDocument, CheckedMesh, LocatedFinding};
use super::event::Event;
use super::subject::Subject;
use super::workspace::{Opened, Workspace};
use crate::Result;
use crate::collision::lint::{Finding, Owner, Severity};
use crate::formats::Document;
use std::collections::HashSet;
use std::path::Path;

pub fn check(workspace: &mut Workspace, strict: bool, allowed: &[String]) -> Result<CheckDocument> {
    let mut result = CheckDocument { meshes: Vec::new(), unreadable: Vec::new(), fails: false };
    if workspace.files().is_empty() {
        let subject = Subject::open(workspace)?;
        result.meshes.push(examine(workspace, &subject, None, allowed));
    }
    for path in workspace.files() {
        match workspace.open_file(path)? {
            Opened::Meshes(document) => check_document(workspace, &document, allowed, &mut result)?,
            image => {
                let subject = Subject::of(workspace, &image, &workspace.settings.choice)?;
                result.meshes.push(examine(workspace, &subject, Some(path), allowed));
            }
        }
    }
    result.unreadable.iter().for_each(|failure| workspace.note(failure));
    let mut findings = result.meshes.iter().flat_map(|mesh| &mesh.findings);
    let has_fault = findings.any(|located| strict || located.finding.severity == Severity::Error);
    result.fails = has_fault || !result.unreadable.is_empty();
    Ok(result)
}

/// Covers every scene and header. One that cannot be read must not hide the findings in the others.
fn check_document(
    workspace: &Workspace,
    document: &Document,
    allowed: &[String],
    result: &mut CheckDocument,
) -> Result<()> {
    let scenes = document.choices(&workspace.settings.choice);
    let mut notes_told = HashSet::new();
    for (index, scene) in scenes.iter().enumerate() {
        let mut meshes = Vec::new();
        let mut failures = Vec::new();
        document.for_each_mesh(scene, |read| match read {
            Ok(file) => {
                for note in &file.notes {
                    if notes_told.insert(note.clone()) {
                        workspace.note(note);
                    }
                }
                meshes.push(examine(workspace, &Subject::File(Box::new(file)), Some(&document.path), allowed));
            }
            Err(failure) => failures.push(failure),
        });
        if let Some(failure) = failures.first().filter(|_| meshes.is_empty() && scenes.len() == 1) {
            return Err(failure.clone());
        }
        let is_one_of_several = meshes.len() + failures.len() > 1;
        result.meshes.extend(meshes.into_iter().map(|mesh| CheckedMesh { is_one_of_several, ..mesh }));
        result.unreadable.extend(failures.iter().map(ToString::to_string));
        workspace.tell(Event::Progress { done: index + 1, scenes: scenes.len() });
    }
    Ok(())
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
    let file = if let Subject::File(file) = subject { Some(file) } else { None };
    CheckedMesh {
        name: file.and_then(|file| file.name.clone()),
        is_one_of_several: false,
        is_actor: file.is_some_and(|file| file.owner == Owner::Actor),
        file: path.map(|path| path.display().to_string()),
        scene_id: subject.scene_id(),
        triangles: subject.mesh().triangles.len(),
        findings: findings.into_iter().map(locate).collect(),
    }
}
