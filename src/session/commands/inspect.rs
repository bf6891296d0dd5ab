//! The commands that only look: `info`, `list`, `probe` and `history`.

use crate::collision::filter::Filter;
use crate::collision::{Flag, MAX_NODES};
use crate::error::{Context, Result};
use crate::formats::moves::{self, Move};
use crate::formats::{points, table};
use crate::memory::Addr;
use crate::session::documents::{FloorRow, HistoryDocument, HistoryRow, InfoDocument, MoveRow, TriangleRow};
use crate::session::selection::Selection;
use crate::session::slot_choice::SlotChoice;
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use std::path::Path;

pub fn info(workspace: &mut Workspace) -> Result<InfoDocument> {
    let source = OpenSource::open(workspace)?;
    let scene = source.scene_with_notes(workspace)?;
    let mesh = &scene.mesh;
    let mut info = InfoDocument {
        game: scene.known_engine().map(|engine| engine.game()),
        engine: scene.known_engine(),
        scene_id: scene.id,
        vertices: mesh.vertices.len(),
        triangles: mesh.triangles.len(),
        water_boxes: mesh.water_boxes.len(),
        bounds: mesh.bounds,
        ..InfoDocument::default()
    };
    info.source.path = workspace.files().first().map(|path| path.display().to_string());
    match source.in_memory()? {
        None => {
            info.source.format = Some(scene.source.kind);
            info.header = scene.source.header.map(|at| Addr(at).to_string());
        }
        Some((game, scene)) => {
            let (chain, context) = (game.chain, scene.context);
            let (pools, player) = game.actors(scene)?;
            let names = workspace.profiles.identify(&game.ram, &chain);
            info.profile = names.profile;
            info.scene_name = names.scene_name;
            info.source.kind = game.origin.kind;
            info.source.pid = game.origin.pid;
            info.source.emulator = game.origin.emulator.clone();
            info.source.byte_order = Some(game.ram.order.name());
            info.rdram_size = Some(game.ram.size);
            info.segment_table = Some(chain.segment_table.to_string());
            info.play_state = Some(chain.play.to_string());
            info.collision_context = Some(chain.context.to_string());
            info.scene_base = Some(chain.scene_base.to_string());
            info.header = Some(context.header.to_string());
            info.grid = Some(context.grid.cells);
            let nodes = game.node_gauge(scene)?;
            info.nodes_used = Some(nodes.used as u16);
            info.nodes_max = Some(nodes.capacity.min(MAX_NODES) as u16);
            info.dynamic_actors = Some(pools.actors.used);
            info.player_position = player.map(|player| player.position);
            info.player_floor = player.and_then(|player| player.floor);
        }
    }
    Ok(info)
}

pub fn list(
    workspace: &mut Workspace,
    selection: Option<&Selection>,
    filter: Option<&str>,
) -> Result<Vec<TriangleRow>> {
    let mut source = OpenSource::open(workspace)?;
    let is_on_an_actor =
        || source.player().is_ok_and(|player| player.and_then(|player| player.floor?.slot()).is_some());
    if source.actor_mesh.is_none() && selection.is_some_and(Selection::is_the_floor) && is_on_an_actor() {
        source = source.of_slot(&SlotChoice::Floor)?;
    }
    let scene = source.scene_with_notes(workspace)?;
    let (mesh, slot) = (&scene.mesh, source.actor_mesh.as_ref().map(|actor_mesh| actor_mesh.slot));
    let mut indices = match selection {
        Some(selection) => selection.resolve(mesh, &|| source.floor())?,
        None => (0..mesh.triangles.len()).collect(),
    };
    if let Some(words) = filter {
        let fitting = Filter::parse(words, scene.engine().game())?.triangles(mesh, &scene.rule_findings());
        indices.retain(|index| fitting.binary_search(index).is_ok());
    }
    let row = |index: usize| {
        let triangle = &mesh.triangles[index];
        TriangleRow {
            index,
            vertices: triangle.indices(),
            corners: triangle.indices().map(|vertex| mesh.vertices.get(usize::from(vertex)).copied()),
            normal: triangle.plane.normal,
            dist: triangle.plane.dist,
            // The game never reads an actor's planes, so they may be anything.
            class: slot.and_then(|_| mesh.computed_plane(index).ok()).unwrap_or(triangle.plane).class(),
            surface: triangle.surface,
            surface_words: mesh.surface(index).map(|surface| surface.0),
            flags: Flag::names(triangle),
            slot: slot.map(|slot| slot.number),
            world_corners: slot.and_then(|slot| Some(mesh.corners(index)?.map(|corner| slot.transform.vertex(corner)))),
        }
    };
    Ok(indices.into_iter().map(row).collect())
}

pub fn probe_table(workspace: &mut Workspace, path: &Path) -> Result<Vec<FloorRow>> {
    probe(workspace, &points::read(&table::text_of(path)?).context(path.display())?)
}

pub fn probe(workspace: &mut Workspace, points: &[[f32; 3]]) -> Result<Vec<FloorRow>> {
    let (scene, _) = OpenSource::open(workspace)?.scene_with_actors(workspace)?;
    let (world, moving) = (scene.world(), scene.moving);
    let row = |&point: &[f32; 3]| {
        let hit = world.floor(point, &moving);
        // Adding 0 turns the game's -0 into 0.
        FloorRow { point, floor_y: hit.map(|hit| hit.y + 0.0), triangle: hit.map(|hit| hit.touch) }
    };
    Ok(points.iter().map(row).collect())
}

pub fn probe_moves(workspace: &mut Workspace, path: &Path) -> Result<Vec<MoveRow>> {
    let moves = moves::read(&table::text_of(path)?).context(path.display())?;
    let (scene, _) = OpenSource::open(workspace)?.scene_with_actors(workspace)?;
    let (world, moving) = (scene.world(), scene.moving);
    let row = |Move { shape, motion, line_end, line_test }| {
        let checked = world.check_frame(shape, motion, &moving);
        let hit = world.line(motion.from, line_end, line_test, &moving);
        let [x, y, z] = checked.position;
        let [hit_x, hit_y, hit_z] = [0, 1, 2].map(|k| hit.map(|hit| hit.at[k]));
        MoveRow {
            x,
            y,
            z,
            new_velocity_y: checked.velocity_y,
            flags: checked.flags,
            wall: checked.wall,
            floor: checked.floor.map(|floor| floor.touch),
            floor_y: checked.floor.map(|floor| floor.y),
            ceiling: checked.ceiling,
            water_y: checked.water,
            hit: hit.map(|hit| hit.touch),
            hit_x,
            hit_y,
            hit_z,
        }
    };
    Ok(moves.into_iter().map(row).collect())
}

pub fn history(workspace: &mut Workspace) -> Result<HistoryDocument> {
    let source = OpenSource::open(workspace)?;
    let history = source.history(workspace, &source.scene_with_notes(workspace)?).unwrap_or_else(|why| {
        workspace.note(why.to_string());
        None
    });
    let mut edits = Vec::new();
    for entry in history.iter().flat_map(|history| history.entries()) {
        let crate::patch::Entry { label, time, triangles, before, after } = entry;
        edits.push(HistoryRow { step: edits.len() + 1, command: label, time, changed: triangles, before, after });
    }
    Ok(HistoryDocument { edits })
}
