//! The steps of a check: find the files, check each, and decide what is to be reported.

use super::document::CheckDocument;
use super::examine::{Job, examine};
use super::file::{self, CheckedFile};
use super::options::{BaselineUse, CheckOptions};
use super::project::{Project, Projects, real_path};
use super::search::{Origin, Search, Target};
use super::{accepted, copies, coverage, explored, parallel};
use crate::collision::Severity;
use crate::formats::Document;
use crate::formats::outputs::OutputKind;
use crate::level::Scene;
use crate::session::event::{Event, ProgressUnit};
use crate::session::save::check_output;
use crate::session::subject::Subject;
use crate::session::workspace::{Overwrite, Workspace, spare_inputs};
use crate::{Result, text};
use std::path::{Path, PathBuf};

pub fn check(workspace: &mut Workspace, options: &CheckOptions) -> Result<CheckDocument> {
    if let BaselineUse::Write(path) = &options.baseline {
        spare_inputs(&options.paths, path)?;
        check_output(workspace, path, OutputKind::Baseline)?;
    }
    let is_of_game = workspace.files().is_empty() && options.paths.is_empty();
    let document =
        if is_of_game { check_game(workspace, options)? } else { check_files(workspace, workspace.files(), options)? };
    conclude(workspace, document, options)
}

/// A mesh that is in no file, and so of no project.
pub fn check_mesh(workspace: &Workspace, options: &CheckOptions, mut file: Scene) -> Result<CheckDocument> {
    let project = Project::default();
    let job = Job::new(options, &workspace.settings.choice, &project, None);
    job.choice.apply_to(&mut file);
    let (findings, notes) = (file.rule_findings(), std::mem::take(&mut file.source.notes));
    file.engine = job.choice.engine;
    let mesh = examine(&job, &Subject::File(Box::new(file)), findings, &explored::walk_progress(workspace));
    conclude(workspace, CheckDocument { meshes: vec![mesh], notes, ..CheckDocument::default() }, options)
}

fn conclude(workspace: &Workspace, mut document: CheckDocument, options: &CheckOptions) -> Result<CheckDocument> {
    options.interrupt.fail_if_requested()?;

    if options.explore.is_some() {
        explored::fail_if_none_was_walked(&document)?;
    }

    // A baseline has the copies too, since any of them may be checked on its own.
    if let BaselineUse::Write(path) = &options.baseline {
        // Only `--force` lets it near a file that the search has found, or that one includes.
        if workspace.settings.overwrite == Overwrite::Anything && path.exists() {
            for file in document.files.iter().map(PathBuf::from) {
                spare_inputs(&Document::open(&file).map_or(vec![file], |read| read.paths()), path)?;
            }
        }
        accepted::write(workspace, path, &document.meshes)?;
        document.baseline_written = Some(path.display().to_string());
    }
    copies::fold(&mut document.meshes);
    document.notes.extend(explored::failures(&document));
    document.in_baseline = match &options.baseline {
        BaselineUse::OfProject => accepted::leave_out(&mut document.meshes, None)?,
        BaselineUse::Read(path) => accepted::leave_out(&mut document.meshes, Some(path))?,
        BaselineUse::Write(_) => document.meshes.iter_mut().map(|mesh| std::mem::take(&mut mesh.findings).len()).sum(),
        BaselineUse::None => 0,
    };
    coverage::describe(&mut document);

    let has_fault = document.findings().any(|located| options.strict || located.finding.severity == Severity::Error);
    document.fails = has_fault || !document.unreadable.is_empty();
    document.strict = options.strict;
    Ok(document)
}

/// Every mesh of the session's files, which here may be folders, with all its findings.
pub fn survey(workspace: &Workspace) -> Result<CheckDocument> {
    let (paths, sources): (Vec<PathBuf>, Vec<PathBuf>) =
        workspace.files().iter().cloned().partition(|path| path.is_dir());
    check_files(workspace, &sources, &CheckOptions { paths, ..CheckOptions::default() })
}

/// A running game goes by the settings of the folder that the user is in.
fn check_game(workspace: &mut Workspace, options: &CheckOptions) -> Result<CheckDocument> {
    let project = Projects::default().of_folder(&real_path(Path::new(".")))?;
    let subject = Subject::open(workspace)?;
    let job = Job::new(options, &workspace.settings.choice, &project, None);
    let mesh = examine(&job, &subject, subject.findings(workspace), &explored::walk_progress(workspace));
    Ok(CheckDocument { meshes: vec![mesh], ..CheckDocument::default() })
}

fn check_files(workspace: &Workspace, sources: &[PathBuf], options: &CheckOptions) -> Result<CheckDocument> {
    let search = Search::run(sources, options)?;
    let targets = &search.targets;
    let given = &workspace.settings.choice;
    let among_others = |target: &Target| {
        let job = Job::new(options, given, &target.project, Some(target));
        file::check_among_others(&job, target)
    };
    let progress = |done| workspace.tell(Event::Progress { done, total: targets.len(), unit: ProgressUnit::Files });
    let has_several = targets.len() > 1;
    let results = match options.explore {
        None if has_several => parallel::map(targets, &options.interrupt, among_others, progress)?,
        _ => targets.iter().map(|_| None).collect(),
    };

    let mut document = CheckDocument { unreadable: search.failures.clone(), ..CheckDocument::default() };
    let mut not_extracted = 0;
    for (index, (target, result)) in targets.iter().zip(results).enumerate() {
        options.interrupt.fail_if_requested()?;
        let job = Job::new(options, given, &target.project, Some(target));
        match result.unwrap_or_else(|| file::check_alone(workspace, &job, target)) {
            Ok(checked) => add_file(workspace, &mut document, target, checked),
            Err(failure) if target.origin == Origin::Source => return Err(failure),
            Err(failure) if target.needs_extracted_assets => {
                not_extracted += 1;
                document.notes.push(failure.to_string());
            }
            Err(failure) => document.unreadable.push(failure.to_string()),
        }
        if has_several && options.explore.is_some() {
            progress(index + 1);
        }
    }
    if document.meshes.is_empty() && !document.unreadable.is_empty() && !options.paths.is_empty() {
        bail!("{}", text::join(document.unreadable.iter().map(|failure| text::one_line(failure)), "\n"));
    }

    if not_extracted > 0 {
        let files = text::count(not_extracted, "C file");
        document.not_looked_at.push(format!("{files} whose assets are not extracted"));
    }
    if !search.visible_models.is_empty() {
        document.not_looked_at.push(text::count(search.visible_models.len(), "visible model"));
    }
    for model in &search.visible_models {
        document.notes.push(format!("{}: taken for a visible model; name it to have it checked", model.display()));
    }
    Ok(document)
}

fn add_file(workspace: &Workspace, document: &mut CheckDocument, target: &Target, checked: CheckedFile) {
    let path = target.path.display();
    for note in checked.notes {
        let with_path = if note.starts_with(&path.to_string()) { note.clone() } else { format!("{path}: {note}") };
        match target.origin {
            Origin::Source => workspace.note(text::one_line(&note)),
            Origin::Named => workspace.note(text::one_line(&with_path)),
            Origin::Found => document.notes.push(with_path),
        }
    }
    document.files.push(path.to_string());
    document.meshes.extend(checked.meshes);
    document.unreadable.extend(checked.failures.iter().map(ToString::to_string));
}
