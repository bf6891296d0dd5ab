//! Telling from a file alone which game it is for.

use crate::support::*;
use plumb64::Engine::{self, Mm, Oot};
use plumb64::formats::{Document, records};
use serde_json::json;
use std::path::Path;

const MM_SCENE: &[u8] = include_bytes!("../cases/levels/mm-unmarked/scene.zscene");

fn engine_of(bytes: impl Into<Vec<u8>>) -> Option<Engine> {
    Document::parse(Path::new("scene"), bytes.into()).unwrap().mesh(&Default::default()).unwrap().engine
}

#[test]
fn a_scene_of_majoras_mask_needs_no_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.zscene", MM_SCENE);
    sandbox.write("room_0.zroom", include_bytes!("../cases/levels/mm-unmarked/room_0.zroom"));
    let findings = |line: &str| sandbox.json(line)["findings"].clone();
    for command in ["check --file scene.zscene", "check .", "explore scene.zscene"] {
        assert_eq!(findings(command), findings(&format!("{command} --game mm")), "{command}");
    }
    assert_ne!(findings("explore scene.zscene"), findings("explore scene.zscene --game oot"));
    let level = |options: &str| sandbox.json(&format!("level --file scene.zscene{options}"));
    assert_eq!(level(""), level(" --game mm"));
    assert_ne!(level(""), level(" --game oot"));
}

#[test]
fn a_scenes_commands_tell_its_game_or_leave_it_open() {
    /// The scene has room for this many commands before its collision's.
    const ROOM: usize = 10;
    let (misc, materials, pointer) = (0x1900_0000, 0x1A00_0000, 0x0200_0138);
    for (what, commands, engine) in [
        ("only collision", vec![], None),
        ("fast64", vec![[misc, 0]], Some(Oot)),
        ("z64rom, on the world map", vec![[misc, 4], [materials, pointer]], Some(Oot)),
        ("z64rom, or MM with no cutscenes", vec![[misc, 0], [materials, pointer]], None),
        ("SharpOcarina for MM", vec![[misc, 0], [0x1B0E_0000, pointer], [0x1C00_0000, pointer]], Some(Mm)),
        ("cameras of cutscenes", vec![[0x0201_0000, pointer]], Some(Mm)),
        ("HackerOoT", vec![[misc, 0], [materials, pointer], [0x1B02_0000, pointer], [0x1C02_0000, pointer]], None),
    ] {
        let mut scene = MM_SCENE.to_vec();
        let padding = std::iter::repeat([0x0900_0000, 0]);
        let header: Vec<u32> = commands.into_iter().chain(padding).take(ROOM).flatten().collect();
        poke(&mut scene, 0, &records::words(&header));
        assert_eq!(engine_of(scene), engine, "{what}");
    }
}

#[test]
fn the_names_in_c_tell_its_game_or_leave_it_open() {
    let commands = |commands: &str| format!("SceneCmd scene[] = {{ SCENE_CMD_COL_HEADER(&h), {commands} }};");
    for (text, engine) in [
        (String::new(), None),
        ("// SPAWN_ROT_FLAGS\n#if 0\nu16 exits[] = { ENTRANCE(A, 0) };\n#endif".into(), None),
        (commands("SCENE_CMD_ACTOR_CUTSCENE_LIST(2, list), SCENE_CMD_ANIMATED_MATERIAL_LIST(list)"), None),
        (commands("SCENE_CMD_MAP_DATA(map), SCENE_CMD_CUTSCENE_DATA(script)"), None),
        (commands("SCENE_CMD_SKYBOX_SETTINGS(1, 0, 0)"), Some(Oot)),
        (commands("SCENE_CMD_MISC_SETTINGS(0, 0)"), Some(Oot)),
        (commands("SCENE_CMD_MISC_SETTINGS(), SCENE_CMD_SKYBOX_SETTINGS(0, 1, 0, 0)"), Some(Mm)),
        (commands("SCENE_CMD_SET_REGION_VISITED()"), Some(Mm)),
        ("u16 exits[] = { ENTRANCE(TERMINA_FIELD, 0) };".into(), Some(Mm)),
        ("SurfaceType snow[] = { { 0, SURFACE_MATERIAL_SNOW } };".into(), Some(Mm)),
        ("#include \"z64keyframe.h\"".into(), Some(Mm)),
    ] {
        assert_eq!(engine_of(format!("{C}{text}\n")), engine, "{text}");
    }
}

#[test]
fn a_tag_of_majoras_mask_has_an_obj_read_and_edited_with_its_values() {
    let sandbox = Sandbox::new();
    let obj = "v 0 20 0\nv 0 20 100\nv 100 20 0\ng Ramp#Goron\nf 1 2 3\n";
    assert_eq!(engine_of(obj.replace("#Goron", "#Stone")), None);
    sandbox.write("ramp.obj", obj);
    sandbox.ok("flip 0 --file ramp.obj --output flipped.obj");
    assert_eq!(sandbox.json("list --file flipped.obj")[0]["surface_words"], json!([0xA000, 0x50CE]));
}
