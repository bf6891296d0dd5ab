//! What the game itself writes into the collision.

use crate::support::*;
use plumb64::formats::records::{encode, words};
use plumb64::memory::Addr;

fn set_level(game: &StandIn, level: i16) {
    let scene = game.scene();
    let mut water = scene.mesh.water_boxes[0];
    water.corner[1] = level;
    game.attach().ram.write([(Addr(scene.header.water_boxes), &encode(&[water])[..])]).unwrap();
}

#[test]
fn a_level_that_an_actor_set_survives_each_reload_that_leaves_its_box_alone() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    let level = || game.scene().mesh.water_boxes[0].corner[1];
    let load = |side: i16, level: i16| {
        let mut mesh = hills(side);
        mesh.water_boxes = game.scene().mesh.water_boxes;
        mesh.water_boxes[0].corner[1] = level;
        sandbox.save("mesh.c", &mesh);
        sandbox.ok(&format!("load mesh.c {}", game.source)).err
    };
    load(3, -20);
    set_level(&game, -80);
    for side in [4, 5] {
        assert!(load(side, -20).contains("water box 0 keeps the level -80"));
        assert_eq!(level(), -80);
    }
    sandbox.ok(&format!("undo {}", game.source));
    assert_eq!(level(), -80);
    assert!(!load(6, -30).contains("water box"));
    assert_eq!(level(), -30);
}

#[test]
fn before_any_load_only_an_actor_that_sets_water_shows_that_the_level_is_the_games() {
    const LAKE_HYLIA_OBJECTS: [u8; 2] = [0, 0xD5];
    let (sandbox, mut image) = (Sandbox::new(), ram("engine/engine-oot-standing"));
    let (game, scene) = (game_of(&image), scene_of(&image));
    let own_level = scene.mesh.water_boxes[0].corner[1];
    poke(&mut image, Addr(scene.header.water_boxes).offset() + 2, &(-333i16).to_be_bytes());
    let level_after_load = |image: &[u8]| {
        sandbox.write("0.ram", image);
        sandbox.ok("load @engine/park.zscene --file 0.ram --output 1.ram");
        scene_of(&sandbox.read("1.ram")).mesh.water_boxes[0].corner[1]
    };
    assert_eq!(level_after_load(&image), own_level);
    let actors = game.actors(&scene).unwrap().1.unwrap().actors(&game.ram.view()).unwrap();
    poke(&mut image, actors[0].offset(), &LAKE_HYLIA_OBJECTS);
    assert_eq!(level_after_load(&image), -333);
}

#[test]
fn an_edit_that_an_animated_material_would_break_gets_a_warning() {
    const SPARE: u32 = 0x807F_0000;
    let (sandbox, mut image) = (Sandbox::new(), ram("engine/engine-hackeroot-standing"));
    let commands = scene_of(&image).chain.scene_base.offset();
    let sound_settings = (commands..).step_by(8).find(|&at| image[at] == 0x15).unwrap();
    poke(&mut image, sound_settings, &words(&[0x1A00_0000, SPARE]));
    // A scrolling texture, and then a surface swap of triangles 7 and 9.
    let materials = words(&[0x0800_0000, 0, 0, 0, 0xF700_0000, 12, SPARE + 0x20, 0, 0, 0, 0, 0, 0, 0x7_0009, !0]);
    poke(&mut image, Addr(SPARE).offset(), &materials);
    sandbox.write("0.ram", &image);

    let warning = "an animated material will write the old corners back into";
    let flipped = sandbox.ok("flip 6-8 --file 0.ram --output 1.ram").err;
    assert!(flipped.contains(&format!("{warning} triangle 7 ")), "{flipped}");
    let loaded = sandbox.ok("load @engine/stairs.zscene --file 0.ram --dry-run").err;
    assert!(loaded.contains(&format!("{warning} triangles 7, 9 ")), "{loaded}");
    for harmless in ["flip 7 --file 1.ram", "flip 8 --file 0.ram", "fix --all --file 0.ram"] {
        assert!(!sandbox.ok(&format!("{harmless} --dry-run")).err.contains(warning), "{harmless}");
    }
}

#[test]
fn after_a_load_the_node_gauge_has_the_games_budget() {
    let sandbox = Sandbox::new();
    let own = sandbox.json("info --file @oot-courtyard.ram.gz");
    sandbox.ok("load @scenes/courtyard-grown.zscene --file @oot-courtyard.ram.gz --output loaded.gz");
    let (loaded, built) =
        (sandbox.json("info --file loaded.gz"), sandbox.json("info --file @oot-courtyard-grown.ram.gz"));
    assert_eq!(loaded["nodes_used"], built["nodes_used"]);
    let [own, loaded, built] = [own, loaded, built].map(|info| info["nodes_max"].as_i64().unwrap());
    assert!(loaded < own && (loaded - built).abs() <= 1, "{loaded} for {built}");
}
