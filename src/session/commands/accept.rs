//! `accept`: putting findings into the baseline by their ids.

use super::check::check;
use crate::check::{AcceptDocument, AcceptOptions, BaselineUse, CheckDocument, CheckOptions, CheckedScene, Findings};
use crate::error::{Context, Kind};
use crate::session::workspace::Workspace;
use crate::{Result, check, files};
use std::fs::File;

/// `shown` is what the session's front end has now, if it follows a scene.
pub fn accept(
    workspace: &mut Workspace,
    options: &AcceptOptions,
    search: Option<&CheckOptions>,
    shown: Option<(&CheckedScene, &Findings)>,
) -> Result<AcceptDocument> {
    let shown = shown.map(|(checked, findings)| CheckDocument::of_shown_scene(&checked.scene, findings));
    let document = match (shown, search) {
        (Some(shown), _) if options.are_all_in(&shown) && search.is_none_or(|search| search.paths.is_empty()) => shown,
        (_, Some(search)) => find(workspace, options, search)?,
        (_, None) => bail!("That finding is not listed now, so it was not accepted."),
    };
    write(options, &document)
}

/// `document` must list the accepted findings too.
pub fn write(options: &AcceptOptions, document: &CheckDocument) -> Result<AcceptDocument> {
    let _lock = lock();
    let mut plan = options.plan(document)?;
    for (path, text) in &plan.baselines {
        files::write(path, text.as_bytes())?;
    }
    for (path, text) in &plan.settings {
        let (name, verb) = (check::shown(path), if path.exists() { "added a line to" } else { "wrote" });
        plan.document.notes.push(match files::write(path, text.as_bytes()) {
            Ok(()) => format!("no baseline was set, so plumb64 {verb} {name} to name one; commit both files"),
            Err(failure) => format!("the baseline counts only once {name} names it: {failure}"),
        });
    }
    Ok(plan.document)
}

/// The scenes are walked only if the rules alone do not have every id.
fn find(workspace: &mut Workspace, options: &AcceptOptions, search: &CheckOptions) -> Result<CheckDocument> {
    let search = CheckOptions { baseline: BaselineUse::None, ..search.clone() };
    let unwalked = check(workspace, &CheckOptions { walk: None, ..search.clone() }, None);
    let unwalked = match unwalked {
        Err(failure) if failure.kind() == Kind::NoEmulator => {
            return Err(failure).context("with no file or folder after its ids, `accept` looks in the running game");
        }
        other => other?,
    };
    if options.are_all_in(&unwalked) || unwalked.scenes.iter().all(|scene| scene.is_actor) {
        return Ok(unwalked);
    }
    check(workspace, &search, None)
}

/// Keeps two that run at once from losing each other's entries. Where nothing can be locked, it goes on without.
fn lock() -> Option<File> {
    let folder = files::state_dir().ok()?;
    let file = std::fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("baseline.lock"))).ok()?;
    file.lock().ok().map(|()| file)
}
