//! The walk that `explore` adds to a check.

use super::document::{CheckDocument, CheckedMesh, Explored};
use super::options::CheckOptions;
use crate::collision::{Finding, finding};
use crate::formats::Choice;
use crate::session::event::Event;
use crate::session::exploring;
use crate::session::subject::Subject;
use crate::session::workspace::Workspace;
use crate::{Result, text};

/// Is told the number of places so far, and `None` at the end.
pub type WalkProgress<'a> = &'a dyn Fn(Option<usize>);

pub fn walk_progress(workspace: &Workspace) -> impl Fn(Option<usize>) {
    |places| workspace.tell(Event::Walking { places })
}

/// Adds what the walk finds to `findings`. `None` if no walk was asked for, or if it was interrupted.
pub fn walk(
    options: &CheckOptions,
    choice: &Choice,
    subject: &Subject,
    findings: &mut Vec<Finding>,
    progress: WalkProgress,
) -> Option<Result<Explored>> {
    let explore = options.explore?;
    let mut goes_on = |places: usize| {
        progress(Some(places));
        options.interrupt.fail_if_requested().is_ok()
    };
    let result = exploring::of_subject(subject, choice, explore).and_then(|walk| walk.explore(&mut goes_on));
    progress(None);
    Some(result.transpose()?.map(|exploration| {
        findings.extend(exploration.findings);
        finding::sort(findings);
        Explored {
            body: exploration.body,
            starts: exploration.starts,
            places: exploration.places,
            floor_reached: exploration.coverage.share,
            cut_short: exploration.is_cut_short,
        }
    }))
}

/// Why each scene that should have been walked was not.
pub fn failures(document: &CheckDocument) -> Vec<String> {
    let failure = |mesh: &CheckedMesh| {
        let why = mesh.explored.as_ref()?.as_ref().err()?;
        Some(format!("{} was not explored: {why}", mesh.title()))
    };
    document.meshes.iter().filter(|mesh| !mesh.is_copy).filter_map(failure).collect()
}

pub fn fail_if_none_was_walked(document: &CheckDocument) -> Result<()> {
    if document.meshes.is_empty() || document.explored().next().is_some() {
        return Ok(());
    }
    match &failures(document)[..] {
        [] => bail!("there is only actors' collision here, and no scene to explore; `check` looks at it"),
        [only] => bail!("{only}"),
        [first, others @ ..] => {
            bail!("{first}\n{} could not be explored either", text::count(others.len(), "other scene"))
        }
    }
}
