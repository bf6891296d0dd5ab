//! The commands that only look: `info`, `list`, `probe`, `diff` and `history`.

use super::args::Common;
use super::output::{self, Output, note};
use super::selection::Selection;
use super::subject::{self, Subject};
use crate::collision::diff::Diff;
use crate::collision::raycast::World;
use crate::collision::{Flag, Lists, Mesh, centre};
use crate::error::{Context, Result};
use crate::formats::{encoding, points};
use crate::game::Profiles;
use crate::memory::Addr;
use crate::{files, text};
use serde_json::{Value, json};
use std::path::Path;

pub fn info(common: &Common) -> Result<Output> {
    let profiles = Profiles::load()?;
    let subject = Subject::of(common, subject::document(common)?.as_ref(), &common.choice(), &profiles)?;
    let (game, file) = match &subject {
        Subject::Game(game, scene) => (Some((game, scene)), None),
        Subject::File(file) => (None, Some(file)),
    };
    let (game, scene, mesh) = (game.map(|game| game.0), game.map(|game| game.1), subject.mesh());
    let (profile, scene_name) = game.map(|game| profiles.identify(&game.ram, &game.chain)).unwrap_or_default();
    let (pools, player) = subject.actors()?;
    let engine = scene.map(|scene| scene.engine()).or(file.and_then(|file| file.engine));
    let facts = json!({
        "source": {
            "kind": game.map_or("file", |game| game.origin.kind.name()),
            "pid": game.and_then(|game| game.origin.pid),
            "emulator": game.and_then(|game| game.origin.emulator.clone()),
            "byte_order": game.map(|game| game.ram.order.name()),
            "path": common.file.first().map(|path| path.display().to_string()),
            "format": file.map(|file| file.kind),
        },
        "game": engine.map(|engine| engine.game().id()),
        "engine": engine,
        "profile": profile,
        "rdram_size": game.map(|game| game.ram.size),
        "segment_table": game.map(|game| game.chain.segment_table.to_string()),
        "play_state": game.map(|game| game.chain.play.to_string()),
        "collision_context": game.map(|game| game.chain.context.to_string()),
        "scene_id": subject.scene_id(),
        "scene_name": scene_name,
        "scene_base": game.map(|game| game.chain.scene_base.to_string()),
        "header": scene.map(|scene| scene.context.header).or(file.and_then(|file| file.header.map(Addr))).map(|at| at.to_string()),
        "vertices": mesh.vertices.len(),
        "triangles": mesh.triangles.len(),
        "water_boxes": mesh.water_boxes.len(),
        "bounds": mesh.bounds,
        "grid": scene.map(|scene| scene.context.grid.cells),
        "nodes_used": scene.map(|scene| scene.context.used),
        "nodes_max": scene.map(|scene| scene.context.capacity),
        "dynamic_actors": scene.map(|_| pools.actors.0),
        "player_position": player.map(|player| output::point(player.position)),
        "player_floor": output::touch(player.and_then(|player| player.floor)),
    });
    let rows = facts.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let rows = rows.map(|(name, value)| {
        let value = if name == "scene_id" { format!("{:#04X}", value.as_u64().unwrap_or(0)) } else { plain(value) };
        format!("{:<18}{value}\n", name.replace('_', " "))
    });
    Ok(Output::new(rows.collect(), facts))
}

/// A JSON value without its punctuation.
fn plain(value: &Value) -> String {
    match value {
        Value::String(words) => text::one_line(words),
        Value::Array(items) => text::join(items.iter().map(plain), " "),
        Value::Object(fields) => {
            let given = fields.iter().filter(|(_, value)| !value.is_null());
            text::join(given.map(|(name, value)| format!("{} {}", name.replace('_', " "), plain(value))), ", ")
        }
        Value::Null => "none".into(),
        other => other.to_string(),
    }
}

pub fn list(common: &Common, selection: Option<&Selection>) -> Result<Output> {
    let subject = Subject::open(common)?;
    let mesh = subject.mesh();
    let indices =
        selection.map_or_else(|| Ok((0..mesh.triangles.len()).collect()), |selection| selection.resolve(&subject))?;
    let corners = |i: usize| mesh.triangles[i].indices().map(|v| mesh.vertices.get(usize::from(v)));
    let as_json = |&i: &usize| {
        let triangle = &mesh.triangles[i];
        json!({
            "index": i, "vertices": triangle.indices(), "corners": corners(i), "normal": triangle.plane.normal,
            "dist": triangle.plane.dist, "class": triangle.plane.class().to_string(), "surface": triangle.surface,
            "surface_words": mesh.surface(i).map(|surface| surface.0), "flags": Flag::names(triangle),
        })
    };
    let as_text = |&i: &usize| {
        let (triangle, [x, y, z]) = (&mesh.triangles[i], mesh.triangles[i].plane.normal);
        let corners = corners(i).map(|corner| corner.map_or("?".into(), |corner| text::join(corner, ",")));
        let corners = triangle.indices().into_iter().zip(corners).map(|(v, corner)| format!("v{v}={corner}"));
        let rest = text::join(corners.chain(Flag::names(triangle).into_iter().map(String::from)), " ");
        format!(
            "{i:>5} {:<7} {x:>6} {y:>6} {z:>6} {:>6} {:>7}  {rest}\n",
            triangle.plane.class(),
            triangle.plane.dist,
            triangle.surface
        )
    };
    if common.json {
        return Ok(Output::new(String::new(), indices.iter().map(as_json).collect()));
    }
    let heading = "index class       nx     ny     nz   dist surface  corners and flags\n".to_owned();
    Ok(Output::new(heading + &indices.iter().map(as_text).collect::<String>(), Value::Null))
}

pub fn probe(common: &Common, point: &[f32], table: Option<&Path>) -> Result<Output> {
    let points = match table {
        Some(path) => points::read(&encoding::read(path)?).context(path.display())?,
        None => point.as_chunks().0.to_vec(),
    };
    let subject = Subject::open(common)?;
    let (moving, built) = (subject.actors()?.0.moving, std::cell::OnceCell::new());
    let world = match &subject {
        Subject::Game(_, scene) => scene.world(),
        Subject::File(file) => {
            let setting = file.setting(common.game, common.scene);
            let (grid, lists) =
                built.get_or_init(|| (setting.grid, Lists::build(&file.mesh, &setting.grid, setting.engine)));
            World { mesh: &file.mesh, grid, lists, engine: setting.engine }
        }
    };
    let (mut lines, mut rows) = (String::new(), Vec::new());
    for point in points {
        let hit = world.floor(point, &moving);
        let on = |hit: crate::collision::raycast::Hit| {
            hit.touch.scene().map_or("moving collision".into(), |i| format!("triangle {i}"))
        };
        let found = hit.map_or("no floor".into(), |hit| format!("floor at y {} on {}", hit.y + 0.0, on(hit)));
        lines += &format!("{}: {found}\n", text::point(point));
        let (height, triangle) = (hit.map(|hit| output::number(hit.y + 0.0)), output::touch(hit.map(|hit| hit.touch)));
        rows.push(json!({"point": output::point(point), "floor_y": height, "triangle": triangle}));
    }
    Ok(Output::new(lines, rows.into()))
}

pub fn diff_json(diff: &Diff) -> Value {
    json!({"added": diff.added, "removed": diff.removed, "changed": diff.changed.iter().map(|pair| pair.1).collect::<Vec<_>>()})
}

pub fn diff(common: &Common, path: &Path) -> Result<Output> {
    const SHOWN: usize = 20;
    let subject = Subject::open(common)?;
    let file = Subject::other(common, path, subject.scene_id())?;
    file.notes.iter().for_each(|words| note(words));
    let (old, new) = (subject.mesh(), &file.mesh);
    let diff = Diff::between(old, new);
    let at = |mesh: &Mesh, i: usize| {
        mesh.corners(i).map_or("nowhere".into(), |corners| text::point(centre(corners).map(f32::round)))
    };
    let how = |&(i, j): &(usize, usize)| {
        let (a, b) = (&old.triangles[i], &new.triangles[j]);
        let parts = [
            (a.plane != b.plane).then(|| format!("plane {} -> {}", a.plane, b.plane)),
            (old.surface(i) != new.surface(j)).then(|| "surface".into()),
            (a.flag_bits() != b.flag_bits()).then(|| "flags".into()),
        ];
        let parts = Some(text::join(parts.into_iter().flatten(), ", ")).filter(|parts| !parts.is_empty());
        format!("~ triangle {i} (the file's {j}) at {}: {}\n", at(old, i), parts.as_deref().unwrap_or("winding"))
    };
    let mut lines: String = diff.changed.iter().take(SHOWN).map(how).collect();
    lines.extend(
        diff.removed.iter().take(SHOWN).map(|&i| format!("- triangle {i} at {} is not in the file\n", at(old, i))),
    );
    lines.extend(
        diff.added.iter().take(SHOWN).map(|&j| format!("+ the file's triangle {j} at {} is new\n", at(new, j))),
    );
    // An OBJ holds neither, and a running game moves its own water.
    let holds_more = file.kind != crate::formats::FileKind::Obj
        && !matches!(&subject, Subject::File(own) if own.kind == crate::formats::FileKind::Obj);
    let (bounds, water) = (holds_more && old.bounds != new.bounds, holds_more && old.water_boxes != new.water_boxes);
    lines += if bounds { "~ the bounds differ\n" } else { "" };
    lines += if water { "~ the water boxes differ\n" } else { "" };
    let differs = !diff.is_empty() || bounds || water;
    lines += &if differs { diff.summary() } else { "the same collision".into() };
    let mut facts = diff_json(&diff);
    (facts["bounds_differ"], facts["water_differs"]) = (bounds.into(), water.into());
    Ok(Output::new(lines, facts).with_status(differs.into()))
}

pub fn history(common: &Common) -> Result<Output> {
    let editor = Subject::open(common)?.reader()?;
    let entries =
        editor.journal().map(|journal| journal.entries()).inspect_err(|why| note(&why.to_string())).unwrap_or_default();
    let now = files::now();
    let (mut lines, mut edits) = (String::new(), Vec::new());
    for (entry, step) in entries.iter().zip(1..) {
        let minutes = now.saturating_sub(entry.time) / 60;
        let ago = if minutes < 120 { format!("{minutes} min ago") } else { format!("{} h ago", minutes / 60) };
        let size = if entry.triangles.is_empty() {
            String::new()
        } else {
            format!(" ({})", text::count(entry.triangles.len(), "triangle"))
        };
        lines += &format!("{step:>4}  {ago:>11}  {}{size}\n", entry.label);
        edits.push(json!({"step": step, "command": entry.label, "time": entry.time, "changed": entry.triangles, "before": entry.before, "after": entry.after}));
    }
    Ok(Output::new(if edits.is_empty() { "no edits are applied".into() } else { lines }, json!({"edits": edits})))
}
