//! The commands that change a game, or write a changed copy of a file.

use super::args::{Common, Writing};
use super::inspect::diff_json;
use super::output::{self, Output, note};
use super::selection::Selection;
use super::subject::{self, Subject};
use crate::collision::{Mesh, Vertex};
use crate::error::{Context, Result};
use crate::formats::patch_file::Patch;
use crate::formats::{Choice, Document, encoding};
use crate::game::Profiles;
use crate::patch::{self, Assignment, Edit, Editor, Report};
use crate::{files, text};
use serde_json::{Value, json};
use std::path::Path;

const SHOWN: usize = 12;

/// What a command does, given an editor and the subject as that editor found it.
type Action<'a> = &'a dyn Fn(&mut Editor, &Subject) -> Result<Report>;

pub fn fix(common: &Common, writing: &Writing, selection: Option<&Selection>, all: bool) -> Result<Output> {
    run(common, writing, selection.is_none(), &|editor, subject| match selection {
        Some(selection) => editor.edit(&Edit::Fix(selection.resolve(subject)?)),
        None => editor.edit(&if all { Edit::FixAll } else { Edit::FixErrors }),
    })
}

pub fn set(
    common: &Common,
    writing: &Writing,
    selection: &Selection,
    normal: &[f64],
    dist: Option<i16>,
    surface: &[Assignment],
) -> Result<Output> {
    run(common, writing, false, &|editor, subject| match normal.try_into() {
        Ok(direction) => editor.edit(&Edit::Normal { triangle: selection.one(subject)?, direction, dist }),
        Err(_) => editor.edit(&Edit::Surface { triangles: selection.resolve(subject)?, assignments: surface.to_vec() }),
    })
}

pub fn flip(common: &Common, writing: &Writing, selection: &Selection) -> Result<Output> {
    run(common, writing, false, &|editor, subject| editor.edit(&Edit::Flip(selection.resolve(subject)?)))
}

pub fn move_vertex(common: &Common, writing: &Writing, index: usize, to: Vertex) -> Result<Output> {
    run(common, writing, false, &|editor, _| editor.edit(&Edit::MoveVertex { index, to }))
}

pub fn undo(common: &Common, writing: &Writing, all: bool) -> Result<Output> {
    run(common, writing, false, &|editor, _| editor.undo(all))
}

pub fn apply(common: &Common, writing: &Writing, path: &Path) -> Result<Output> {
    writing.output.iter().try_for_each(|output| files::refuse_same(path, output))?;
    let (patch, name) = (Patch::parse(&encoding::read(path)?).context(path.display())?, path.display().to_string());
    run(common, writing, false, &|editor, _| editor.apply(&patch, &name).context(&name))
}

pub fn load(common: &Common, writing: &Writing, path: &Path, fix: bool) -> Result<Output> {
    writing.output.iter().try_for_each(|output| files::refuse_same(path, output))?;
    run(common, writing, false, &|editor, subject| {
        editor.load(&Subject::other(common, path, subject.scene_id())?, &path.display().to_string(), fix)
    })
}

pub fn warp(common: &Common, point: &[f32], triangle: Option<&Selection>) -> Result<Output> {
    common.may_write()?;
    let subject = Subject::open(common)?;
    let Subject::Game(game, scene) = &subject else { bail!("warp needs a running game") };
    let to = match triangle {
        Some(triangle) => patch::warp::spot(scene, triangle.one(&subject)?)?,
        None => point.try_into().map_err(|_| error!("a point is X Y Z"))?,
    };
    let bytes = patch::warp::warp(game, scene, to)?;
    Ok(Output::new(
        format!("warped to {}", text::point(to)),
        json!({"position": output::point(to), "bytes_written": bytes}),
    ))
}

/// With `every_scene`, a ROM needs no `--scene`.
fn run(common: &Common, writing: &Writing, every_scene: bool, action: Action) -> Result<Output> {
    match (common.file.first(), &writing.output) {
        (None, Some(_)) => bail!("--output goes with --file; to save a running game's mesh or edits, use `export`"),
        (Some(_), None) if !writing.dry_run => {
            bail!("with --file, give --output PATH: plumb64 never changes its input")
        }
        (Some(input), Some(output)) => files::refuse_same(input, output)?,
        (None, None) if !writing.dry_run => common.may_write()?,
        _ => {}
    }
    let (document, profiles) = (subject::document(common)?, Profiles::load()?);
    let output = writing.output.as_deref().filter(|_| !writing.dry_run);
    if let Some(game) = subject::game(common, document.as_ref(), &profiles)? {
        if let Some(state) = document
            .as_ref()
            .and_then(Document::image)
            .filter(|image| image.kind != crate::formats::image::ImageKind::Dump && output.is_some())
        {
            bail!("plumb64 does not write a {}; `dump` its RDRAM, or load it and edit the running game", state.kind);
        }
        let mut editor = Editor::on_game(&game, writing.dry_run)?;
        let subject = Subject::Game(game.clone(), Box::new(editor.scene().cloned().ok_or_else(|| error!("no scene"))?));
        let report = action(&mut editor, &subject)?;
        if let (Some(document), Some(output)) = (&document, output) {
            let edited =
                game.ram.port.contents().filter(|bytes| document.image().is_some_and(|image| image.bytes != *bytes));
            files::write(output, &edited.map_or_else(|| document.rewrite(&[]), |bytes| document.wrap(bytes))?)?;
        }
        return Ok(tell(&report, subject.mesh(), &editor.mesh, writing.dry_run));
    }
    let document = document.ok_or_else(|| error!("no source"))?;
    let choices = if every_scene { document.choices(&common.choice()) } else { vec![common.choice()] };
    on_meshes(common, &document, &choices, output, action)
}

fn on_meshes(
    common: &Common,
    document: &Document,
    choices: &[Choice],
    output: Option<&Path>,
    action: Action,
) -> Result<Output> {
    let (mut meshes, mut told) = (Vec::new(), Vec::new());
    for choice in choices {
        let subject = Subject::of(common, Some(document), choice, &Profiles::default())?;
        let Subject::File(file) = &subject else { continue };
        let mut editor = Editor::on_file(file, output.is_none())?;
        let mut report = action(&mut editor, &subject)?;
        report.bytes_written = crate::formats::records::differing_bytes(&file.mesh, &editor.mesh);
        if choices.len() == 1 || editor.mesh != file.mesh || !report.skipped.is_empty() {
            told.push((file.scene_id, tell(&report, &file.mesh, &editor.mesh, output.is_none())));
        }
        meshes.extend((editor.mesh != file.mesh).then(|| (choice.clone(), editor.mesh)));
    }
    let bytes = document.rewrite(&meshes)?;
    for output in output.iter() {
        document.paths().iter().try_for_each(|input| files::refuse_same(input, output))?;
        files::write(output, &bytes)?;
    }
    if choices.len() == 1 {
        return Ok(told.remove(0).1);
    }
    let gathered = |field: &str| {
        told.iter()
            .flat_map(|(_, output)| output.json[field].as_array().cloned().unwrap_or_default())
            .collect::<Value>()
    };
    let bytes: u64 = told.iter().filter_map(|(_, output)| output.json["bytes_written"].as_u64()).sum();
    let scenes = told.iter().map(
        |(id, output)| json!({"scene_id": id, "changed": output.json["changed"], "skipped": output.json["skipped"]}),
    );
    let lines: String =
        told.iter().map(|(id, output)| format!("scene {:#04X}\n{}\n", id.unwrap_or(0), output.text)).collect();
    let facts = json!({"changed": gathered("changed"), "skipped": gathered("skipped"), "bytes_written": bytes, "scenes": scenes.collect::<Value>()});
    Ok(Output::new(format!("{lines}{} of {} scenes needed a change", meshes.len(), choices.len()), facts))
}

/// Sends the notes to stderr, and returns the rest.
pub fn report(report: &Report, dry_run: bool) -> Output {
    report.notes.iter().for_each(|words| note(words));
    report.skipped.iter().take(SHOWN).for_each(|(i, why)| note(&format!("skipped triangle {i}: {why}")));
    let skipped: Value =
        report.skipped.iter().map(|(triangle, reason)| json!({"triangle": triangle, "reason": reason})).collect();
    let bytes = if dry_run { 0 } else { report.bytes_written };
    let mut facts = json!({"changed": report.changed, "skipped": skipped, "bytes_written": bytes, "dry_run": dry_run, "notes": report.notes});
    if let Some(diff) = &report.diff {
        facts["diff"] = diff_json(diff);
    }
    Output::new(report.summary(dry_run), facts)
}

fn tell(done: &Report, old: &Mesh, new: &Mesh, dry_run: bool) -> Output {
    let mut output = report(done, dry_run);
    let planes = done
        .changed
        .iter()
        .filter(|_| done.diff.is_none())
        .map(|&i| (i, old.triangles[i].plane, new.triangles[i].plane));
    let mut lines = String::new();
    for (i, old, new) in planes.filter(|(_, old, new)| old != new).take(SHOWN) {
        let class =
            if old.class() == new.class() { String::new() } else { format!(" ({} -> {})", old.class(), new.class()) };
        lines += &format!("triangle {i}: {old} -> {new}{class}\n");
    }
    if old.bounds != new.bounds {
        let [old, new] = [old, new]
            .map(|mesh| format!("{} to {}", text::join(mesh.bounds.min, " "), text::join(mesh.bounds.max, " ")));
        lines += &format!("bounds: {old} -> {new}\n");
    }
    output.text.insert_str(0, &lines);
    output
}
