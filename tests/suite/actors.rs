//! What is known of actors, who may say otherwise, and what they do to a walk.

use crate::support::dungeon::{At, Dungeon, message, rules};
use crate::support::*;
use plumb64::collision::Game;
use plumb64::collision::surface::{EXIT, FLOOR_PROPERTY};
use plumb64::demo::Builder;
use plumb64::level::{ActorTable, ActorType};
use serde_json::json;

#[test]
fn the_built_in_tables_name_only_objects_that_they_have() {
    for (game, count) in [(Game::Oot, 429), (Game::Mm, 577)] {
        let table = ActorTable::of(game);
        let ids: Vec<u16> = (0..0x400).filter(|&id| table.actor(id).is_some()).collect();
        assert_eq!(ids.len(), count);
        for (id, parameters) in ids.into_iter().flat_map(|id| (0..0x40).map(move |low| (id, low * 0x0401))) {
            let facts = ActorType::new(Some(id), None, Some(parameters), game).facts.unwrap();
            assert!(facts.name.is_some() && facts.objects().all(|object| table.has_object(object)), "{facts:?}");
        }
    }
}

#[test]
fn live_actors_have_their_names() {
    let level = ran(Sandbox::new().command("level --json --file").arg(golden("engine/engine-oot-standing.ram.gz")));
    let level: serde_json::Value = serde_json::from_str(&level.out).unwrap();
    assert!(
        level["actors"].as_array().unwrap().iter().any(|actor| actor["id"] == 0 && actor["name"] == "Player"),
        "{level}"
    );
}

fn cell() -> Dungeon {
    let mut builder = Builder::default();
    builder.floor([-600, -200], [600, 200], 0);
    builder.pen([-600, -200], [600, 200], [0, 400]);
    Dungeon::of(builder.finish(), [0; 3])
}

const POT: &str = "ACTOR_OBJ_TSUBO";

#[test]
fn an_actor_is_misplaced_only_if_nothing_can_hold_it() {
    let found = |actors: &[(&'static str, At, u16)]| cell().with(0, &["OBJECT_D_LIFT"], actors).explore("");
    assert!(message(&found(&[(POT, [100, -90, 0], 0)])).contains("is buried 90 under the floor"));
    assert_eq!(rules(&found(&[(POT, [100, 300, 0], 0), (POT, [100, -10, 0], 0)])), [""; 0]);
    assert_eq!(rules(&found(&[(POT, [900, 0, 0], 0)])), ["misplaced-actor"]);
    assert_eq!(rules(&found(&[(POT, [900, 0, 0], 0), ("ACTOR_MY_RAFT", [900, -20, 0], 0)])), [""; 0]);
    assert_eq!(rules(&found(&[("0x1FFE", [900, 0, 0], 0), ("ACTOR_OBJ_SWITCH", [2000, 0, 0], 0)])), [""; 0]);
    let lost_room = found(&[900, 1000, 1100].map(|x| (POT, [x, 0, 0], 0)));
    assert!(rules(&lost_room) == ["misplaced-actor"] && message(&lost_room).contains("the 2 others"), "{lost_room}");
    let door = Dungeon { doors: vec![("ACTOR_EN_DOOR", [100, 60, 0], 0, [0, 0], 0)], ..cell() }.explore("");
    assert!(
        rules(&door) == ["misplaced-actor"] && message(&door).starts_with("Door 0 is 60 above the floor"),
        "{door}"
    );
}

#[test]
fn a_spawn_that_leaves_him_on_an_exit_is_bad() {
    let mut builder = Builder::default();
    builder.floor([-200, 0], [200, 400], 0);
    builder.pen([-200, -200], [200, 400], [0, 400]);
    builder.surface(&[(EXIT, 1)]).floor([-200, -200], [200, 0], 0);
    let found = Dungeon::of(builder.finish(), [0, 0, -40]).explore("");
    assert!(
        rules(&found) == ["bad-spawn"] && message(&found).contains("sent away as soon as he has arrived"),
        "{found}"
    );
}

#[test]
fn the_parameters_tell_which_object_is_needed() {
    let found = |objects: &[&'static str], parameters| {
        cell().with(0, objects, &[(POT, [100, 0, 0], parameters), (POT, [200, 0, 0], parameters)]).explore("")
    };
    assert_eq!([rules(&found(&[], 0)), rules(&found(&["0x12C"], 0x100))], [[""; 0]; 2]);
    let lacking = found(&[], 0x100);
    assert!(
        rules(&lacking) == ["missing-object"] && message(&lacking).contains("The same goes for 1 more actor"),
        "{lacking}"
    );
}

#[test]
fn a_decompilation_s_own_table_and_sources_go_before_the_games() {
    let sandbox = Sandbox::new();
    let actors = [("ACTOR_EN_BOX", [100, 0, 0], 0), ("ACTOR_MY_SIGN", [200, 0, 0], 0), (POT, [900, 0, 0], 0)];
    cell().with(0, &["OBJECT_MY_BOX"], &actors).write(&sandbox, "hack/assets/scenes/cell");
    let table = "\u{FEFF}/* 0x0 */ DEFINE_ACTOR(En_Box, ACTOR_EN_BOX, 0, \"\")\r\nDEFINE_ACTOR(My_Sign, ACTOR_MY_SIGN, 0, \"\")\r\n\
        DEFINE_ACTOR(My_Balloon, ACTOR_OBJ_TSUBO, 0, \"\") // not a pot\r\n";
    sandbox.write("hack/include/tables/actor_table.h", table);
    let source =
        |name: &str, profile: &str| sandbox.write(&format!("hack/src/overlays/actors/ovl_{name}/z.c"), profile);
    source(
        "En_Box",
        "ActorProfile En_Box_Profile = { /**/ ACTOR_EN_BOX, ACTORCAT_CHEST, 0, OBJECT_MY_BOX, sizeof(EnBox) };",
    );
    source(
        "My_Sign",
        "const ActorInit v = { .id = 1, .category = ACTORCAT_NPC, .objectId = OBJECT_MY_SIGN, .instanceSize = 4 };",
    );
    let found = sandbox.json("check hack");
    assert!(
        rules(&found) == ["missing-object"]
            && message(&found).starts_with("My_Sign in room 0 needs the object OBJECT_MY_SIGN"),
        "{found}"
    );

    cell().with(0, &["OBJECT_BOX"; 17], &[]).write(&sandbox, "hack/assets/scenes/cell");
    assert_eq!(rules(&sandbox.json("check hack")), ["missing-object"]);
    sandbox.write("hack/include/object.h", "typedef struct { ObjectEntry slots[20]; } ObjectContext;");
    assert_eq!(rules(&sandbox.json("check hack")), [""; 0]);
}

#[test]
fn z64rom_s_folders_and_entrances_are_followed() {
    let sandbox = Sandbox::new();
    sandbox.write("hack/z64project.toml", "");
    cell().with(0, &[], &[("0x111", [900, 0, 0], 0)]).write(&sandbox, "hack/cell");
    assert_eq!(rules(&sandbox.json("check hack/cell")), ["misplaced-actor"]);
    sandbox.write("hack/rom/actor/0x0111-Balloon/overlay.zovl", "");
    assert_eq!(rules(&sandbox.json("check hack/cell")), [""; 0]);
    assert_eq!(sandbox.json("level --file hack/cell")["actors"][0]["name"], "Balloon");

    sandbox.copy_case("levels/mm-unmarked", "hack/rom/scene/0x05-Porch");
    let entrance = sandbox.json("level --file hack/rom/scene/0x05-Porch")["exits"][0]["entrance"].as_u64().unwrap();
    for (spawn, is_past) in [(0, false), (3, true)] {
        sandbox.write("hack/src/entrance_table.toml", format!("# Porch\n{entrance:#06X} = [ 0x05, {spawn}, false ]\n"));
        assert_eq!(rules(&sandbox.json("check hack/rom/scene")).contains(&"bad-reference".into()), is_past);
    }
}

/// A hall with a void 900 wide across it, and beyond that a shore with an exit and a missing wall.
fn gulf() -> Dungeon {
    let mut builder = Builder::default();
    builder.floor([-200, -300], [200, 0], 0);
    builder.floor([-200, 900], [200, 2000], 0);
    builder.wall([-200, -300], [200, -300], [0, 400]);
    builder.wall([-200, 2100], [-200, -300], [-600, 400]);
    builder.wall([200, -300], [200, 1700], [-600, 400]);
    builder.wall([200, 1800], [200, 2100], [-600, 400]);
    builder.wall([-200, 0], [200, 0], [-600, 0]);
    builder.wall([200, 900], [-200, 900], [-600, 0]);
    builder.surface(&[(FLOOR_PROPERTY, 12)]).floor([-200, 0], [200, 900], -600);
    builder.surface(&[(EXIT, 1)]).floor([-200, 2000], [200, 2100], 0);
    Dungeon::of(builder.finish(), [0, 0, -200])
}

#[test]
fn the_walk_starts_at_what_it_has_not_reached_and_says_so() {
    assert_eq!(gulf().rules(""), ["unreachable-exit"]);
    let found = gulf().with(0, &["OBJECT_BOX"], &[("ACTOR_EN_BOX", [0, 0, 1200], 0)]).explore("");
    assert!(
        rules(&found) == ["leak", "unreachable-exit"] && found["findings"][0]["start"] == "En_Box in room 0",
        "{found}"
    );
    assert!(message(&found).contains("The route starts at En_Box in room 0"));
    assert!(found["findings"][1]["message"].as_str().unwrap().contains("The same goes for En_Box in room 0"));
    assert_eq!(found["explored"][0]["chests"], json!({"placed": 1, "reached": 1, "from_a_spawn": 0}));
}

#[test]
fn an_actor_that_may_be_the_way_makes_an_exit_or_a_trap_housekeeping() {
    let found = gulf().with(0, &[], &[("ACTOR_MY_FERRY", [0, 0, 800], 0)]).explore("");
    assert!(
        rules(&found) == ["(unreachable-exit)"] && found["findings"][0]["explained_by"] == "ACTOR_MY_FERRY in room 0",
        "{found}"
    );

    let mut builder = Builder::default();
    builder.floor([-600, -200], [0, 200], 0);
    builder.floor([0, -200], [600, 200], -300);
    builder.wall([0, 200], [0, -200], [-300, 0]);
    builder.pen([-600, -200], [600, 200], [-300, 400]);
    let pit = Dungeon::of(builder.finish(), [-300, 0, 0]);
    assert_eq!(pit.clone().with(0, &[], &[(POT, [300, -300, 0], 0)]).rules(""), ["trap"]);
    assert_eq!(pit.clone().with(0, &[], &[("ACTOR_OBJ_OSHIHIKI", [300, -300, 0], 0)]).rules(""), ["(trap)"]);
    assert_eq!(
        pit.with(0, &["OBJECT_D_ELEVATOR"], &[("ACTOR_OBJ_ELEVATOR", [100, -300, 0], 4 << 12)]).rules(""),
        [""; 0]
    );
}

#[test]
fn the_settings_say_what_an_actor_is() {
    let (sandbox, ferry) = (Sandbox::new(), ("ACTOR_MY_FERRY", [0, 0, 100], 0x0100));
    let paths = vec![vec![[0, 0, 100]], vec![[0, 0, 100], [0, 0, 800]]];
    Dungeon { paths, ..gulf() }
        .with(0, &[], &[ferry, ("0x217", [100, 0, -100], 0), (POT, [900, 0, 0], 0)])
        .write(&sandbox, "gulf");
    let with = |facts: &str| {
        sandbox.write("plumb64.toml", format!("version = 1\n[actor]\n0x111 = {{ ground = false }}\n{facts}\n"));
        sandbox.json("explore gulf")
    };
    let lift = with("ACTOR_MY_FERRY = { name = 'Ferry', kind = 'lift', path = { mask = 0xFF00 } }");
    assert!(rules(&lift) == ["leak"] && lift["findings"][0]["actors"] == json!(["Ferry"]), "{lift}");
    assert!(lift["findings"][0]["start"].is_null() && message(&lift).contains("It takes Ferry."));
    let warp = with("0x217 = { name = 'Pad', kind = 'teleporter', to = [0, 0, 1000] }");
    assert!(rules(&warp) == ["leak"] && warp["findings"][0]["actors"] == json!(["Pad"]), "{warp}");

    for (facts, cause) in
        [("ferry = {}", "name an actor by its id"), ("1 = { kind = 'boat' }", "boat"), ("1 = { size = 1 }", "size")]
    {
        sandbox.write("plumb64.toml", format!("version = 1\n[actor]\n{facts}\n"));
        sandbox.refuses("check gulf", cause);
    }
}

#[test]
fn a_leak_names_the_barrier_on_its_way() {
    let found = Dungeon { spawns: vec![([0, 0, 1000], 0)], ..gulf() }
        .with(0, &["OBJECT_BWALL"], &[("ACTOR_BG_BREAKWALL", [200, 0, 1750], 0)])
        .explore("");
    assert!(message(&found).contains("He must first get past Bg_Breakwall."), "{found}");
}

fn hall_with_a_ledge(height: i16) -> Builder {
    let mut builder = Builder::default();
    builder.floor([-600, -200], [0, 200], 0);
    builder.floor([0, -200], [600, 200], height);
    builder.wall([0, -200], [0, 200], [0, height]);
    builder.pen([-600, -200], [600, 200], [0, height + 400]);
    builder
}

#[test]
fn a_target_or_a_lift_of_another_room_is_not_there_for_him() {
    let mut builder = hall_with_a_ledge(200);
    builder.surface(&[(EXIT, 1)]).floor([500, -200], [600, 200], 201);
    let doors = vec![("ACTOR_EN_HOLL", [5000, 0, 0], 0, [0, 1], 0)];
    let ledge = Dungeon { doors, ..Dungeon::of(builder.finish(), [-300, 0, 0]).with(1, &[], &[]) };
    for (object, actor) in [
        ("OBJECT_D_HSBLOCK", ("ACTOR_OBJ_HSBLOCK", [40, 320, 0], 0)),
        ("OBJECT_D_ELEVATOR", ("ACTOR_OBJ_ELEVATOR", [-100, 0, 0], 3 << 12)),
    ] {
        let is_taken = |room: usize| {
            let found = ledge.clone().with(room, &[object], &[actor]).rules("");
            !found.iter().any(|rule| rule.contains("unreachable-exit"))
        };
        assert_eq!([is_taken(0), is_taken(1)], [true, false], "{actor:?}");
    }
}

#[test]
fn a_chest_out_of_reach_is_no_fault_where_there_may_be_a_puzzle() {
    let builder = hall_with_a_ledge(300);
    let ledge =
        Dungeon::of(builder.finish(), [-300, 0, 0]).with(0, &["OBJECT_BOX"], &[("ACTOR_EN_BOX", [300, 300, 0], 0)]);
    assert_eq!(ledge.rules(""), ["unreachable-actor"]);
    for actor in ["ACTOR_OBJ_SWITCH", "ACTOR_MY_BAT"] {
        assert_eq!(ledge.clone().with(0, &[], &[(actor, [-500, 0, 0], 0)]).rules(""), [""; 0], "{actor}");
    }
}

#[test]
fn a_walk_ends_whatever_sizes_the_settings_give() {
    let sandbox = Sandbox::new();
    let doors = vec![("ACTOR_MY_PLANE", [0; 3], 0, [0, 1], 0)];
    Dungeon { doors, ..cell() }.with(1, &[], &[]).with(0, &[], &[("ACTOR_MY_LIFT", [0; 3], 0)]).write(&sandbox, "cell");
    for size in ["1e30", "inf", "nan", "-1e30"] {
        let plane =
            format!("{{ kind = 'plane', plane = {{ loads = [0, {size}], half_width = {size}, heights = [0, 99] }} }}");
        let lift = "{ kind = 'lift', half_width = 65535, reach = 65535, moves = [[0, 0, 0], [0, 100, 0]] }";
        sandbox
            .write("plumb64.toml", format!("version = 1\n[actor]\nACTOR_MY_PLANE = {plane}\nACTOR_MY_LIFT = {lift}\n"));
        assert_eq!(sandbox.json("explore cell")["explored"][0]["cut_short"], false, "{size}");
    }
}
