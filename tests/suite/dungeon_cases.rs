//! The cases of rooms, doors and actors, each beside its sound twin.

use crate::support::dungeon::{message, rules};
use crate::support::served::{Served, inline};
use crate::support::*;
use plumb64::demo::Builder;
use serde_json::{Value, json};

fn case(name: &str) -> String {
    format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn run(command: &str, name: &str, options: &[&str]) -> Value {
    let ran = ran(Sandbox::new().command(&format!("{command} --json")).arg(case(name)).args(options));
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{name}: {ran:?}"))
}

#[test]
fn check_finds_each_fault_of_a_list_or_an_actor_and_nothing_in_its_twin() {
    let cases = [
        ("actor-count", "bad-reference", "Room 0 of alternate header 2 counts 7 actors, but its list has 3"),
        ("door-room-past-list", "bad-reference", "Door 0 names room 4, but the scene has 2 rooms"),
        ("spawn-entry-past-list", "bad-reference", "Spawn 1 names player entry 3"),
        ("entrance-no-spawn", "bad-reference", "Exit 1 leads to spawn 2 of cellar_scene, which has 1 spawn"),
        ("path-none", "bad-reference", "En_Goroiwa in room 0 follows path 0, but the scene has no paths"),
        ("mm-no-cutscenes", "bad-reference", "names cutscene 0 for Link, but the scene has no actor cutscenes"),
        ("keep-object", "missing-object", "Bg_Bombwall in room 0 needs the object OBJECT_GAMEPLAY_FIELD_KEEP"),
        ("too-many-objects", "missing-object", "Room 0 has 18 objects, and the game has slots for 16"),
        ("pot-over-nothing", "misplaced-actor", "Obj_Tsubo in room 0 has no floor below it"),
        ("spawn-over-void", "bad-spawn", "Spawn 0 is above a void plane"),
    ];
    for (name, rule, words) in cases {
        let options: &[&str] = if name.starts_with("mm-") { &["--game", "mm"] } else { &[] };
        let found = run("check", &format!("levels/{name}"), options);
        assert!(rules(&found) == [rule] && message(&found).contains(words), "{name}: {found}");
        let twin = format!("levels/{}-sound", name.trim_end_matches("-no-spawn"));
        assert_eq!(rules(&run("explore", &twin, options)), [""; 0], "{twin}");
    }
}

#[test]
fn explore_finds_each_fault_of_the_rooms_and_nothing_in_its_twin() {
    let cases = [
        ("actor-other-room", "wrong-room", "En_Box is listed in room 0, but stands where room 1 is loaded"),
        ("door-rooms-swapped", "wrong-room", "Door 0 has its rooms the wrong way round"),
        ("plane-too-narrow", "wrong-room", "He can get round plane 0"),
        ("water-wrong-room", "bad-water", "Water box 0 names room 0, but lies where room 1 is loaded"),
        ("door-to-nothing", "leak", "as he goes through door 0, which has no floor behind it"),
    ];
    for (name, rule, words) in cases {
        let found = run("explore", &format!("levels/{name}"), &[]);
        assert!(rules(&found) == [rule] && message(&found).contains(words), "{name}: {found}");
        assert_eq!(rules(&run("explore", &format!("levels/{name}-sound"), &[])), [""; 0], "{name}");
    }
    let leak = &run("explore", "levels/door-to-nothing", &[])["findings"][0];
    assert!(leak["moves"].as_array().unwrap().iter().any(|step| step["move"] == "door"));
    assert!(leak["route"].as_array().unwrap().last().unwrap()[2].as_f64() < Some(-190.0), "{leak}");
}

#[test]
fn what_only_looks_like_a_fault_gives_nothing() {
    let (mm, race) = (&["--game", "mm"][..], &["--game", "mm", "--scene", "0x6B"][..]);
    let cases = [
        ("door-ajar", &[][..]),
        ("exit-door.c", &[]),
        ("vertical-plane.c", &[]),
        ("mm-long-drop.c", mm),
        ("mm-marker-exits.c", race),
        ("mm-unmarked", &[]),
    ];
    for (name, options) in cases {
        assert_eq!(rules(&run("explore", &format!("levels/{name}"), options)), [""; 0], "{name}");
    }
    assert_eq!(rules(&run("check", "levels/mm-marker-exits.c", mm)), ["bad-exit"]);
}

#[test]
fn each_mistake_in_the_crypt_is_one_finding() {
    let cases = [
        ("far-leak", "leak", "opening"),
        ("ladder-type", "unreachable-actor", "En_Box in room 0"),
        ("chest-outside", "misplaced-actor", "En_Box in room 1"),
        ("door-swapped", "wrong-room", "wrong way round"),
        ("no-door", "wrong-room", "No spawn, door or loading plane names room 1"),
        ("water-room", "bad-water", "Give it room 0"),
        ("spawn-low", "bad-spawn", "It is 80 under the floor; raise it to y -120"),
    ];
    for (name, rule, words) in cases {
        let found = run("explore", &format!("crypt/{name}"), &[]);
        assert!(rules(&found) == [rule] && message(&found).contains(words), "{name}: {found}");
    }
    for options in [&[][..], &["--without", "hookshot"]] {
        let clean = run("explore", "crypt/clean", options);
        let (walk, share) = (&clean["explored"][0], |name: &str| clean["explored"][0][name].as_f64().unwrap());
        assert!(rules(&clean).is_empty() && walk["chests"] == json!({"placed": 2, "reached": 2, "from_a_spawn": 2}));
        assert!(share("floor_reached") > 0.95 && (0.6..0.85).contains(&share("floor_reached_unaided")), "{walk}");
    }
}

#[test]
fn the_summary_and_the_map_tell_what_takes_help() {
    let sandbox = Sandbox::new();
    sandbox.copy_case("crypt/clean", "crypt");
    let summary = sandbox.ok("explore crypt").out;
    assert!(
        summary.contains("as adult with the hookshot from 1 start") && summary.contains("% with help."),
        "{summary}"
    );
    sandbox.ok("map map.svg --file crypt");
    let map = sandbox.text("map.svg");
    assert!(map.contains("class=\"with-help\"") && map.contains(">reached with help<") && map.contains("% unaided"));
}

#[test]
fn level_drops_no_spawn_and_no_door() {
    let level = |name: &str| -> Value {
        let ran = ran(Sandbox::new().command("level --json --file").arg(case(&format!("levels/{name}"))));
        serde_json::from_str(&ran.out).unwrap()
    };
    assert_eq!(level("spawn-past-count")["spawns"].as_array().unwrap().len(), 3);
    assert_eq!(
        level("spawn-entry-past-list")["spawns"][1],
        json!({"position": null, "yaw": 0, "room": 0, "camera": null})
    );
    assert_eq!(level("door-room-past-list")["doors"][0]["rooms"], json!([4, 0]));
    let exit = &level("entrance-no-spawn/assets/scenes/porch")["exits"][0];
    assert_eq!((&exit["scene"], &exit["spawn"]), (&json!("cellar_scene"), &json!(2)));
}

#[test]
fn a_faulty_spawn_hides_none_after_it() {
    const SPAWN_LIST: usize = 0x128;
    let sandbox = Sandbox::new();
    sandbox.copy_case("levels/spawn-entry-past-list", "hut");
    let mut scene = sandbox.read("hut/scene.zscene");
    poke(&mut scene, SPAWN_LIST, &[0, 9, 1, 0]);
    sandbox.write("hut/scene.zscene", scene);
    assert_eq!(sandbox.json("level --file hut")["spawns"][1]["position"], json!([280, 60, -500]));
    assert!(message(&sandbox.json("check hut")).starts_with("Spawn 0 names room 9, but the scene has 1 room"));
}

#[test]
fn diff_compares_spawns_doors_exits_and_actors() {
    let sandbox = Sandbox::new();
    let diff = |old: &str, new: &str| {
        let ran = ran(sandbox
            .command("diff")
            .arg(case(&format!("levels/{new}")))
            .arg("--file")
            .arg(case(&format!("levels/{old}"))));
        assert_eq!(ran.code, i32::from(old != new), "{ran:?}");
        ran.out.lines().next().unwrap().to_owned()
    };
    assert_eq!(diff("spawn-order", "spawn-order-sound"), "~ spawns 0 and 1 have changed places");
    assert_eq!(diff("door-rooms-swapped", "door-rooms-swapped-sound"), "~ door 0 at 0 0 0: rooms 0 1 -> 1 0");
    assert_eq!(diff("actor-other-room", "actor-other-room-sound"), "~ actor 0 (En_Box) at 0 0 -300: room 0 -> 1");
    let porches = ["entrance-no-spawn", "entrance-sound"].map(|hack| format!("{hack}/assets/scenes/porch"));
    assert_eq!(diff(&porches[0], &porches[1]), "~ exit 1: entrance ENTR_CELLAR_2 -> ENTR_CELLAR_0");
    assert_eq!(diff("path-none", "path-none"), "the same collision");
}

#[test]
fn a_mod_for_a_port_is_refused_by_name() {
    for name in ["levels/port-mod", "levels/port-mod.o2r"] {
        let ran = ran(Sandbox::new().command("check").arg(case(name)));
        assert!(ran.code == 2 && ran.err.contains("Ship of Harkinian"), "{ran:?}");
    }
}

#[test]
fn an_inline_mesh_takes_rooms_actors_and_objects() {
    let (sandbox, mut builder) = (Sandbox::new(), Builder::default());
    builder.floor([-400, -150], [400, 150], 0);
    builder.pen([-400, -150], [400, 150], [0, 300]);
    let (mut served, mut mesh) = (Served::start(&sandbox, ""), inline(&builder.finish()));
    let level = json!({
        "rooms": 2, "spawns": [{"position": [-300, 0, 0], "room": 0}], "keep": [], "objects": [["OBJECT_BOX"], []],
        "doors": [{"position": [0, 0, 0], "yaw": 0x4000, "rooms": [0, 1], "actor": "ACTOR_EN_HOLL", "parameters": "(4 << 6) | 0x3F"}],
        "actors": [
            {"actor": "ACTOR_EN_BOX", "position": [330, 0, 0], "room": 0, "parameters": 0},
            {"actor": "0x5E", "position": [-200, 0, 100], "room": 0},
        ],
    });
    mesh.as_object_mut().unwrap().extend(level.as_object().unwrap().clone());
    assert_eq!(rules(&served.result("explore", &mesh)), ["wrong-room", "missing-object"]);
    mesh["actors"] = json!(vec![json!({"actor": 1, "position": [0, 0, 0]}); 511]);
    served.refuses("check", &mesh, "more than 510 actors");
}
