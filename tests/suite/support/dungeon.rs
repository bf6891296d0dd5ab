//! A scene with rooms, doors and actors, written as a decompilation has it.

use super::Sandbox;
use plumb64::Mesh;
use serde_json::Value;
use std::fmt::Write;

pub type At = [i16; 3];

#[derive(Clone, Default)]
pub struct Room {
    pub objects: Vec<&'static str>,
    /// Each with its constant or its id, and its parameters.
    pub actors: Vec<(&'static str, At, u16)>,
}

#[derive(Clone, Default)]
pub struct Dungeon {
    pub mesh: Mesh,
    /// Each with its room. He stands still as he arrives.
    pub spawns: Vec<(At, u8)>,
    /// Each with its actor, yaw, rooms and parameters.
    pub doors: Vec<(&'static str, At, i16, [i16; 2], u16)>,
    pub rooms: Vec<Room>,
    pub paths: Vec<Vec<At>>,
}

fn braced([x, y, z]: At) -> String {
    format!("{{ {x}, {y}, {z} }}")
}

/// The array, and the command that names it. There is neither for no items.
fn list(text: &mut String, kind: &str, name: &str, command: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    writeln!(text, "{kind} {name}[] = {{\n    {},\n}};", items.join(",\n    ")).unwrap();
    format!("SCENE_CMD_{}, ", command.replace("COUNT", &items.len().to_string()).replace("LIST)", &format!("{name})")))
}

impl Dungeon {
    /// With one room, and a spawn in it.
    pub fn of(mesh: Mesh, spawn: At) -> Self {
        Self { mesh, spawns: vec![(spawn, 0)], rooms: vec![Room::default()], ..Self::default() }
    }

    pub fn with(mut self, room: usize, objects: &[&'static str], actors: &[(&'static str, At, u16)]) -> Self {
        self.rooms.resize(self.rooms.len().max(room + 1), Room::default());
        self.rooms[room].objects.extend(objects);
        self.rooms[room].actors.extend(actors);
        self
    }

    /// Its files start with the folder's own name.
    pub fn write(&self, sandbox: &Sandbox, folder: &str) {
        let start = format!("{folder}/{}", folder.rsplit('/').next().unwrap());
        sandbox.write(&format!("{start}_scene_col.c"), plumb64::formats::c::write(&self.mesh, "dungeon"));
        sandbox.write(&format!("{start}_scene_main.c"), self.scene_text());
        for (number, room) in self.rooms.iter().enumerate() {
            let actor = |&(actor, at, parameters): &(&str, At, u16)| {
                format!("{{ {actor}, {}, {{ 0, 0, 0 }}, {parameters} }}", braced(at))
            };
            let (mut text, objects) = (String::new(), room.objects.iter().map(ToString::to_string).collect());
            let commands = list(&mut text, "s16", "objectList", "OBJECT_LIST(COUNT, LIST)", objects)
                + &list(
                    &mut text,
                    "ActorEntry",
                    "actors",
                    "ACTOR_LIST(COUNT, LIST)",
                    room.actors.iter().map(actor).collect(),
                );
            sandbox.write(
                &format!("{start}_room_{number}_main.c"),
                format!("{text}SceneCmd room[] = {{ {commands}SCENE_CMD_END() }};\n"),
            );
        }
    }

    fn scene_text(&self) -> String {
        let mut text = String::new();
        for (number, path) in self.paths.iter().enumerate() {
            list(&mut text, "Vec3s", &format!("path{number}"), "", path.iter().copied().map(braced).collect());
        }
        let entries =
            self.spawns.iter().map(|&(at, _)| format!("{{ ACTOR_PLAYER, {}, {{ 0, 0, 0 }}, 0x0DFF }}", braced(at)));
        let spawns = self.spawns.iter().enumerate().map(|(entry, (_, room))| format!("{{ {entry}, {room} }}"));
        let doors = self.doors.iter().map(|&(actor, at, yaw, [behind, ahead], parameters)| {
            format!("{{ {{ {behind}, 255, {ahead}, 255 }}, {actor}, {}, {yaw}, {parameters} }}", braced(at))
        });
        let paths = self.paths.iter().enumerate().map(|(number, path)| format!("{{ {}, path{number} }}", path.len()));
        let commands = [
            list(&mut text, "ActorEntry", "entries", "PLAYER_ENTRY_LIST(COUNT, LIST)", entries.collect()),
            list(&mut text, "Spawn", "spawns", "SPAWN_LIST(LIST)", spawns.collect()),
            list(&mut text, "TransitionActorEntry", "doors", "TRANSITION_ACTOR_LIST(COUNT, LIST)", doors.collect()),
            list(&mut text, "Path", "paths", "PATH_LIST(LIST)", paths.collect()),
            list(&mut text, "u16", "exitList", "EXIT_LIST(LIST)", vec!["ENTR_HOME_0".into(), "ENTR_HOME_1".into()]),
        ];
        format!(
            "{text}SceneCmd header[] = {{ SCENE_CMD_COL_HEADER(&dungeon_collisionHeader), SCENE_CMD_ROOM_LIST({}, rooms), \
             SCENE_CMD_MISC_SETTINGS(0, 0), SCENE_CMD_SPECIAL_FILES(0, OBJECT_GAMEPLAY_DANGEON_KEEP), {}SCENE_CMD_END() }};\n",
            self.rooms.len(),
            commands.concat()
        )
    }

    /// The document of `explore` with these options.
    pub fn explore(&self, options: &str) -> Value {
        let sandbox = Sandbox::new();
        self.write(&sandbox, "keep");
        sandbox.json(format!("explore keep {options}").trim_end())
    }

    pub fn rules(&self, options: &str) -> Vec<String> {
        rules(&self.explore(options))
    }
}

/// Those of a document's findings. One that is only housekeeping is in brackets.
pub fn rules(document: &Value) -> Vec<String> {
    let name = |finding: &Value| {
        let rule = finding["rule"].as_str().unwrap();
        if finding["housekeeping"] == true { format!("({rule})") } else { rule.to_owned() }
    };
    document["findings"].as_array().unwrap().iter().map(name).collect()
}

pub fn message(document: &Value) -> &str {
    document["findings"][0]["message"].as_str().unwrap()
}
