//! The words of `level`.

use crate::collision::Vertex;
use crate::level::slots_in_words;
use crate::session::level::{
    ActorRow, CameraRow, DoorRow, ExitRow, HeaderDocument, LevelDocument, MovingRow, SpawnRow, WaterRow,
};
use crate::text;

pub fn report(level: &LevelDocument) -> String {
    let first = &level.header;
    let mut lines = Vec::new();
    if first.layer != 0 {
        lines.push(format!("alternate header {}", first.layer));
    }
    lines.push(rooms_line(first));
    lines.extend(section("spawns", first.spawns.as_deref(), spawn_line));
    lines.extend(section("exits", first.exits.as_deref(), exit_line));
    lines.extend(section("doors", first.doors.as_deref(), door_line));
    lines.extend(section("cameras", level.cameras.as_deref(), camera_line));
    lines.extend(section("water", Some(&level.water), water_line));
    lines.extend(section("actors", first.actors.as_deref(), actor_line));
    if let Some(moving) = &level.moving {
        lines.push(if moving.is_empty() { "moving meshes: none" } else { "moving meshes, by slot:" }.into());
        lines.extend(moving.iter().map(|row| moving_line(row, moving)));
    }
    for alternate in &level.alternates {
        let differences = differences(alternate, first);
        let summary = if differences.is_empty() { "is the same" } else { "differs in:" };
        lines.push(format!("\nalternate header {} {summary}", alternate.layer));
        lines.extend(differences);
    }
    lines.join("\n")
}

fn differences(header: &HeaderDocument, first: &HeaderDocument) -> Vec<String> {
    let mut lines = Vec::new();
    if header.rooms != first.rooms {
        lines.push(rooms_line(header));
    }
    if header.spawns != first.spawns {
        lines.extend(section("spawns", header.spawns.as_deref(), spawn_line));
    }
    if header.exits != first.exits {
        lines.extend(section("exits", header.exits.as_deref(), exit_line));
    }
    if header.doors != first.doors {
        lines.extend(section("doors", header.doors.as_deref(), door_line));
    }
    if header.actors.is_some() && header.actors != first.actors {
        lines.extend(section("actors", header.actors.as_deref(), actor_line));
    }
    lines
}

fn rooms_line(header: &HeaderDocument) -> String {
    header.rooms.map_or("rooms: unknown".into(), |rooms| format!("rooms: {rooms}"))
}

fn section<T>(title: &str, rows: Option<&[T]>, line: fn(usize, &T) -> String) -> Vec<String> {
    match rows {
        None => vec![format!("{title}: unknown")],
        Some([]) => vec![format!("{title}: none")],
        Some(rows) => {
            let lines = rows.iter().enumerate().map(|(index, row)| line(index, row));
            std::iter::once(format!("{title}:")).chain(lines).collect()
        }
    }
}

fn point(position: Vertex) -> String {
    text::point(position.map(f32::from))
}

fn degrees(yaw: i16) -> f32 {
    (f32::from(yaw as u16) * 360.0 / 65536.0).round() % 360.0
}

/// A value as the author named it, or as a number.
fn named(name: Option<&str>, number: Option<u16>) -> String {
    name.map(text::one_line).or(number.map(|number| format!("{number:#06X}"))).unwrap_or_default()
}

fn in_room(room: Option<u8>) -> String {
    room.map_or(String::new(), |room| format!(" in room {room}"))
}

fn spawn_line(index: usize, spawn: &SpawnRow) -> String {
    let Some(position) = spawn.position else {
        return format!("{index:>4}  past the end of the player's entries{}", in_room(spawn.room));
    };
    let camera = spawn.camera.map_or(String::new(), |camera| format!(", camera {camera}"));
    format!("{index:>4}  at {}{}, facing {} degrees{camera}", point(position), in_room(spawn.room), degrees(spawn.yaw))
}

fn exit_line(_: usize, exit: &ExitRow) -> String {
    let surfaces = if exit.triangles.is_empty() { "no triangle".into() } else { text::triangles(&exit.triangles) };
    if !exit.listed {
        return format!("{:>4}  past the end of the list, on {surfaces}", exit.exit);
    }
    let place = exit.scene.as_deref().zip(exit.spawn);
    let place = place.map_or(String::new(), |(scene, spawn)| format!(" (spawn {spawn} of {})", text::one_line(scene)));
    format!("{:>4}  to entrance {}{place}, on {surfaces}", exit.exit, named(exit.name.as_deref(), exit.entrance))
}

fn door_line(index: usize, door: &DoorRow) -> String {
    let [behind, ahead] = door.rooms;
    let (kind, position, yaw) = (door.kind, point(door.position), degrees(door.yaw));
    format!("{index:>4}  {kind} at {position}, facing {yaw} degrees, between rooms {behind} and {ahead}")
}

fn camera_line(index: usize, camera: &CameraRow) -> String {
    format!("{index:>4}  setting {}", named(camera.name.as_deref(), camera.setting))
}

fn water_line(index: usize, water: &WaterRow) -> String {
    let [x, y, z] = water.corner.map(i32::from);
    let [width, depth] = water.size.map(i32::from);
    let room = if water.room.is_some() { in_room(water.room) } else { " in every room".into() };
    format!("{index:>4}  surface at y {y}, x {x} to {}, z {z} to {},{room}", x + width, z + depth)
}

fn moving_line(row: &MovingRow, all: &[MovingRow]) -> String {
    let [x, y, z] = row.scale.map(|scale| (scale * 1e4).round() / 1e4);
    let scale = if x == y && y == z { x.to_string() } else { format!("{x} {y} {z}") };
    let actor = row.actor.map_or(String::new(), |index| format!(" (actor {index})"));
    let mut parts =
        vec![format!("{}{actor}", row.name), text::count(row.triangles.into(), "triangle"), format!("scale {scale}")];
    let others: Vec<usize> = all
        .iter()
        .filter(|other| other.header == row.header && other.slot != row.slot)
        .map(|other| other.slot)
        .collect();
    parts.extend((!others.is_empty()).then(|| format!("shared with {}", slots_in_words(others))));
    parts.extend((!row.on).then(|| "switched off".into()));
    format!("{:>4}  {}", row.slot, parts.join(", "))
}

fn actor_line(index: usize, actor: &ActorRow) -> String {
    let (name, kind) = (named(actor.name.as_deref(), actor.id), actor.kind.map(|kind| format!(", a {kind}")));
    format!("{index:>4}  {name} at {}{}{}", point(actor.position), in_room(actor.room), kind.unwrap_or_default())
}
