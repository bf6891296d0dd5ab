//! The editing commands, with `--slot`.

use super::edit::{ROLLED_BACK, Resolved};
use crate::Result;
use crate::check::FindingNews;
use crate::collision::lint::Owner;
use crate::game::{AttachedGame, LiveActorMesh, LiveCollision};
use crate::level::{ActorMeshes, Scene};
use crate::patch::{Change, History, MovingEditor};
use crate::session::command::EditCommand;
use crate::session::documents::EditDocument;
use crate::session::selection::floor_in;
use crate::session::slot_choice::{SlotChoice, choice_for_an_actor, in_model};
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;

/// `last_seen` are the histories that a session last saw the scene's moving meshes in, of which a redo may need one.
pub fn on_moving_mesh(
    workspace: &Workspace,
    game: &AttachedGame,
    slot: &SlotChoice,
    command: &EditCommand,
    dry_run: bool,
    last_seen: &[History],
) -> Result<EditDocument> {
    let (journal, scene) = (workspace.journal()?, game.collision()?);
    let editor = (!dry_run).then(|| MovingEditor::open(game, &journal)).transpose()?;
    let mut live = slot.find(game, game.actors(&scene)?.1)?;
    let Some(editor) = editor else {
        let resolved = resolve(workspace, game, &live, command)?;
        let report = MovingEditor::dry_run(game, &journal, &live, resolved.change())?;
        return Ok(EditDocument {
            slot: Some(live.slot.number),
            ..EditDocument::new(resolved.change().label(), report, true)
        });
    };
    if editor.roll_back_unfinished(&mut live)? {
        workspace.note(ROLLED_BACK);
    }
    let resolved = resolve(workspace, game, &live, command)?;
    let last = last_seen.iter().find(|last| matches!(resolved, Resolved::Redo) && last.is_of(&live.present));
    let (mut document, _) = make(workspace, game, &scene, editor, &live, resolved.change(), last)?;
    let is_in_block = || game.actor_mesh(&live.player, live.slot.number).is_ok_and(|now| now.slot.is_in_block());
    if workspace.monitor.is_none() && document.bytes_written > 0 && is_in_block() {
        let note =
            "this mesh lies in the game's heap, so actors that spawn later get it only from a watch or the dashboard";
        document.notes.push(note.into());
    }
    Ok(document)
}

/// Makes a change, and tells of a load what it has done to the findings. Returns the history at that point too.
pub fn make(
    workspace: &Workspace,
    game: &AttachedGame,
    scene: &LiveCollision,
    editor: MovingEditor,
    live: &LiveActorMesh,
    change: Change,
    last: Option<&History>,
) -> Result<(EditDocument, History)> {
    let meshes = || game.actor_meshes(Some(&live.player)).ok().map(|(meshes, _)| meshes);
    let before = change.is_load().then(meshes).flatten();
    let made = editor.make(live, change, last)?;
    // Other commands need not wait for the check.
    drop(editor);
    let findings = before.and_then(|before| {
        let (level, engine) = (game.level(scene), Some(scene.engine()));
        let only_these = |mut actor_meshes: ActorMeshes| {
            actor_meshes.meshes.retain(|one| live.sharing.iter().any(|slot| slot.number == one.slot));
            Scene { actor_meshes, owner: Owner::Actor, level: level.clone(), engine, ..Scene::default() }
        };
        Some(FindingNews::between(&only_these(before), &only_these(meshes()?), &workspace.filter(), None))
    });
    let document = EditDocument::new(change.label(), made.report, false);
    Ok((EditDocument { findings, slot: Some(live.slot.number), ..document }, made.history))
}

fn resolve(
    workspace: &Workspace,
    game: &AttachedGame,
    live: &LiveActorMesh,
    command: &EditCommand,
) -> Result<Resolved> {
    let engine = game.chain.layout.engine;
    let (file, name, fix) = match command {
        EditCommand::Load { path, fix } => {
            let choice = choice_for_an_actor(&workspace.settings.choice, live, engine)?;
            (OpenSource::of_file_for_an_actor(workspace, path, &choice)?.scene()?, path.display().to_string(), *fix)
        }
        EditCommand::LoadInline { mesh, name, fix } => {
            Resolved::require_scene(workspace, Some(game.chain.scene_id))?;
            let scale = mesh.scale.map(|in_world| in_model(in_world, live)).transpose()?;
            (mesh.at_scale(scale).read(engine.game())?.0, name.clone(), *fix)
        }
        _ => {
            let from_file = Resolved::from_file(workspace, command, None, engine)?;
            return from_file.map_or_else(|| Resolved::on_mesh(command, &live.present.mesh, &|| floor_in(live)), Ok);
        }
    };
    Ok(Resolved::Load { file: Box::new(file), name, fix })
}
