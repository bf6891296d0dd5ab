//! SharpOcarina's tags in an OBJ.

use crate::support::*;
use plumb64::{Mesh, Surface};
use serde_json::{Value, json};

const LEDGE_VERTICES: &str = "v 0 20 0\nv 0 20 100\nv 100 20 0\n";

fn holding(name: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, text);
    sandbox
}

/// `tags.obj`, with one triangle in each group.
fn with_groups(groups: &[&str]) -> Sandbox {
    let faces: String = groups.iter().map(|group| format!("g {group}\nf 1 2 3\n")).collect();
    holding("tags.obj", &format!("{LEDGE_VERTICES}{faces}"))
}

fn column(sandbox: &Sandbox, source: &str, field: &str) -> Value {
    sandbox.json(&format!("list {source}")).as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn the_tags_of_the_blender_plugin_are_known() {
    let sandbox = holding("tags.obj", include_str!("../cases/plugin-tags.obj"));
    assert_eq!(column(&sandbox, "--file tags.obj", "surface_words"), json!([[0, 2], [0x40_0000, 0], [0x3000_0000, 0]]));
    assert_eq!(sandbox.ok("list --file tags.obj").err, "");
}

#[test]
fn tags_have_the_values_of_the_game_and_raw_replaces_them() {
    let sandbox = with_groups(&["a#Lava", "b#SideFlip", "c#Hookshot#Raw0000000100000002#Exit03", "Stag_Stone"]);
    let words = |game: &str| column(&sandbox, &format!("--file tags.obj --game {game}"), "surface_words");
    assert_eq!(words("oot"), json!([[0x6000, 7], [0, 0], [1, 2], [0, 0]]));
    assert_eq!(words("mm"), json!([[0x4000, 7], [0x800_0000, 0], [1, 2], [0, 0]]));
}

#[test]
fn a_load_and_a_diff_take_the_tags_of_the_running_game() {
    let sandbox = with_groups(&["a#Lava"]);
    for (game, floor_type) in [("oot", 0x6000), ("mm", 0x4000)] {
        sandbox.ok(&format!("load tags.obj --file @{game}-courtyard.ram.gz --output out.gz"));
        assert_eq!(column(&sandbox, "--file out.gz", "surface_words"), json!([[floor_type, 7]]));
        sandbox.ok("diff tags.obj --file out.gz");
    }
}

#[test]
fn only_a_tag_that_is_not_known_gets_a_note() {
    let known = "#Room0#_Desk#NoMesh.001_wood#MirrorX#Alpha2B#2DBillboard#IgnoreActors#WaterStream#Speed1";
    let sandbox = with_groups(&[known, "a#Hokshot.001", "b#Hokshot#Exit#Exit7F#Rawhide#Goron"]);
    let notes = sandbox.ok("list --file tags.obj --game oot").err;
    let unknown = ": #Hokshot (line 6), #Exit (line 8), #Exit7F (line 8), #Rawhide (line 8), #Goron (line 8).";
    assert!(notes.contains(unknown), "{notes}");
}

#[test]
fn a_door_is_two_walls_back_to_back_after_the_other_faces() {
    let text = format!("{}g floor\n{LEDGE_VERTICES}f 5 6 7\n", include_str!("../cases/door.obj"));
    let mesh = holding("door.obj", &text).mesh("door.obj");
    assert_eq!((mesh.triangles.len(), mesh.corners(0)), (5, Some(LEDGE)));
    for (i, z, nz) in [(1, 10, 32767), (2, 10, 32767), (3, -10, -32767), (4, -10, -32767)] {
        assert_eq!(mesh.corners(i).unwrap().map(|corner| corner[2]), [z; 3]);
        assert_eq!(mesh.triangles[i].plane.normal, [0, 0, nz]);
    }
    holding("far.obj", "v 0 0 32760\nv 9 0 32760\nv 9 9 32760\ng #Door\nf 1 2 3\n")
        .refuses("list --file far.obj", "#Door of line 5");
}

#[test]
fn a_face_with_no_area_is_only_a_warning() {
    let sandbox = holding("sliver.obj", include_str!("../cases/sliver.obj"));
    sandbox.ok("check --file sliver.obj");
    assert_eq!(sandbox.findings("--file sliver.obj"), ["warning zero-area [1]"]);
    assert_eq!(sandbox.mesh("sliver.obj").triangles[1].plane.normal, [0, 32767, 0]);
}

#[test]
fn in_a_load_a_group_with_no_tag_keeps_the_surfaces_and_flags_of_the_game() {
    let sandbox = Sandbox::new();
    sandbox.ok("set 0-2 --surface material=9 ignore-camera=1 --file @oot-courtyard.ram.gz --output game.gz");
    sandbox.ok("export all.obj --file game.gz");
    let exported = sandbox.text("all.obj");
    let lines = |start: &'static str| exported.lines().filter(move |line| line.starts_with(start));
    let (vertices, faces) = (lines("v ").collect::<Vec<_>>().join("\n"), lines("f ").collect::<Vec<_>>());
    let groups = format!("g a#Room0\n{}\ng b#Polytype1#Sand\n{}\ng c#Sand\n{}", faces[0], faces[1], faces[2]);
    sandbox.write("part.obj", format!("{vertices}\n{groups}\ng new\n{LEDGE_VERTICES}f -3 -2 -1\n"));

    let notes = sandbox.json("load part.obj --file game.gz --output out.gz")["notes"].to_string();
    assert!(notes.contains("3 triangles: 2 kept the scene's, and 1 had no match"), "{notes}");
    let [before, after]: [Mesh; 2] =
        ["game.gz", "out.gz"].map(|name| scene_of(&plumb64::formats::image::gunzip(&sandbox.read(name)).unwrap()).mesh);
    let expected = [before.surface(0), before.surface(1), Some(Surface([0, 1])), Some(Surface([0, 0]))];
    assert_eq!([0, 1, 2, 3].map(|i| after.surface(i)), expected);
    assert_eq!(column(&sandbox, "--file out.gz", "flags"), json!([["ignore-camera"], ["ignore-camera"], [], []]));
    sandbox.ok("diff part.obj --file out.gz");
}

#[test]
fn an_exported_conveyor_reads_as_it_was_written() {
    let sandbox = with_groups(&["Collision0#Raw0000000102080002#IgnoreCamera#Speed0"]);
    let mesh = sandbox.mesh("tags.obj");
    assert_eq!((mesh.surface(0), mesh.triangles[0].words), (Some(Surface([1, 0x208_0002])), [0x2000, 0x2001, 2]));
}

#[test]
fn the_flags_of_majoras_mask_are_listed_set_and_kept_in_an_obj() {
    let sandbox = Sandbox::new();
    let mut mesh = mesh_of(&[LEDGE, LEDGE]);
    mesh.triangles[0].words[1] |= 0x4000;
    sandbox.save("flower.zscene", &mesh);
    sandbox.ok("set 1 --surface player-only=1 --file flower.zscene --output both.zscene");
    assert_eq!(sandbox.mesh("both.zscene").triangles[1].words[1] >> 13, 4);
    assert!(!sandbox.ok("export both.obj --file both.zscene").err.contains("cannot hold"));
    for file in ["--file both.zscene", "--file both.obj"] {
        assert_eq!(column(&sandbox, file, "flags"), json!([["deku-flower"], ["player-only"]]), "{file}");
    }
}

#[test]
fn a_saved_scene_is_read_as_xml() {
    let xml = "<?xml version='1.0' encoding='utf-8'?><ZScene><!-- <Scale>9</Scale> -->\
        <Rooms><Room><Scale>5</Scale></Room></Rooms><Scale >2</Scale>\
        <CollisionFilename>maps\\caf&#233;.obj</CollisionFilename></ZScene>";
    let model = plumb64::formats::sharpocarina_scene::collision_model(xml).unwrap();
    assert_eq!((&model.path[..], model.scale), ("maps/café.obj", Some(2.0)));
}
