//! The commands that write a new file: `export`, `map`, `dump` and `report`.

use super::args::Common;
use super::output::{self, Output, note};
use super::subject::{self, Subject};
use crate::error::{Context, Result};
use crate::formats::image::UNPACKED_LIMIT;
use crate::formats::rom::Identity;
use crate::game::Profiles;
use crate::game::attach::Search;
use crate::memory::{Addr, Rdram};
use crate::patch::export::{self, Format};
use crate::playtest::{Incident, Summary, log};
use crate::render::ink::Colouring;
use crate::render::{page, svg};
use crate::{files, text};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::rc::Rc;

fn spare_inputs<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: &Path) -> Result<()> {
    inputs.into_iter().try_for_each(|input| files::refuse_same(input, output))
}

fn wrote(path: &Path, bytes: usize) -> Output {
    Output::new(
        format!("wrote {} ({})", path.display(), text::count(bytes, "byte")),
        json!({"path": path.display().to_string(), "bytes": bytes}),
    )
}

fn write(path: &Path, bytes: &[u8]) -> Result<Output> {
    files::write(path, bytes).map(|()| wrote(path, bytes.len()))
}

pub fn export(common: &Common, path: &Path, format: Option<Format>, rom: Option<&Path>) -> Result<Output> {
    spare_inputs(common.file.iter().chain(&rom.map(PathBuf::from)), path)?;
    let format = format.map_or_else(|| Format::of(path), Ok)?;
    let identity = |rom: &Path| {
        Identity::parse(&files::read(rom, UNPACKED_LIMIT)?).ok_or_else(|| error!("{} is not an N64 ROM", rom.display()))
    };
    let (bytes, notes) =
        export::export(&Subject::open(common)?.reader()?, path, format, rom.map(identity).transpose()?)?;
    notes.iter().for_each(|words| note(words));
    Ok(wrote(path, bytes))
}

pub fn map(common: &Common, path: &Path, colouring: Colouring) -> Result<Output> {
    spare_inputs(&common.file, path)?;
    let subject = Subject::open(common)?;
    let names = [
        common.file.first().and_then(|file| file.file_name()).map(|name| name.to_string_lossy().into_owned()),
        subject.scene_id().map(|id| format!("scene {id:#04X}")),
    ];
    let (title, (pools, player)) = (text::join(names.into_iter().flatten(), ", "), subject.actors()?);
    let (mesh, game, findings) = (subject.mesh(), subject.engine().game(), &subject.findings(common));
    let player = player.map(|player| (player.position, player.facing));
    write(
        path,
        svg::Sheet { title: &title, mesh, game, findings, moving: &pools.moving, player, colouring }
            .to_svg()
            .as_bytes(),
    )
}

/// A dump is most wanted when no scene can be found, so it needs none.
pub fn dump(common: &Common, path: &Path) -> Result<Output> {
    spare_inputs(&common.file, path)?;
    let ram = match subject::document(common)? {
        Some(document) => Rc::new(Rdram::of_image(
            document.image().ok_or_else(|| error!("{} holds no RDRAM", document.path.display()))?,
        )),
        None => {
            let profiles = Profiles::load()?;
            let mut search = Search::run(&common.source(), &profiles);
            match (search.choose(None), &search.found[..]) {
                (Ok(game), _) => game.ram,
                (Err(_), [only]) => only.ram.clone(),
                (Err(failure), _) => return Err(failure),
            }
        }
    };
    let hold = ram.port.hold();
    let bytes = ram.read(Addr::BASE, ram.size)?;
    drop(hold);
    write(path, &bytes)
}

pub fn incident_json(incident: &Incident) -> Value {
    json!({
        "kind": incident.kind, "scene_id": incident.scene_id, "frame": incident.frame, "position": output::point(incident.position),
        "triangles": incident.triangles, "game": incident.game, "cause": incident.cause, "note": incident.note,
        "warp": incident.warp_command(), "path": incident.path.iter().map(|&p| output::point(p)).collect::<Value>(),
    })
}

pub fn report(common: &Common, logs: &[PathBuf], page_path: Option<&Path>) -> Result<Output> {
    if page_path.is_none() && !common.json {
        bail!("give --output PAGE.html, or --json");
    }
    let mut summary = Summary::default();
    for path in logs {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        summary.add(&name, &files::read(path, log::FILE_LIMIT)?).context(path.display())?;
    }
    summary.notes.iter().for_each(|words| note(words));
    let written = page_path
        .map(|path| spare_inputs(logs, path).and_then(|()| write(path, page::html(&summary).as_bytes())))
        .transpose()?;
    let incidents = summary.scenes.iter().flat_map(|scene| &scene.incidents).map(|(log, incident)| {
        let mut facts = incident_json(incident);
        facts["log"] = log[..].into();
        facts
    });
    let scenes = summary.scenes.iter().map(|scene| {
        let (visited, floors) = scene.coverage();
        json!({"game": scene.game, "scene_id": scene.scene_id, "scene_name": scene.name, "frames": scene.frames, "floors": floors, "floors_visited": visited})
    });
    let frames: u64 = summary.scenes.iter().map(|scene| scene.frames).sum();
    let facts = json!({"incidents": incidents.collect::<Value>(), "scenes": scenes.collect::<Value>(), "frames": frames, "missed_frames": summary.missed});
    Ok(Output::new(written.unwrap_or_default().text, facts))
}
