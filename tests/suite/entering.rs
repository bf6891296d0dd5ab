//! `enter` in the stand-in, which crashes on a bad entrance as the games do.

use crate::support::*;
use plumb64::game::{EntranceTable, SaveContext, Transition};
use serde_json::{Value, json};

fn standing_game(sandbox: &Sandbox, build: &str) -> StandIn {
    let mut game = sandbox.stand_in_with_spawns(&format!("--fps 100 --build {build}"));
    game.order("pad 0");
    game.order("reload");
    game
}

#[test]
fn he_arrives_by_an_entrance_or_at_a_point() {
    for (build, to_the_tower) in [("oot", 16), ("f3dex3", 16), ("mm", 0x800)] {
        let sandbox = Sandbox::new();
        let mut game = standing_game(&sandbox, build);
        let source = game.source.clone();
        let arrival = |words: &str| {
            let entered = sandbox.json(&format!("enter {words}{source}"));
            (entered["scene_id"].clone(), entered["position"].clone())
        };
        assert_eq!(arrival("--at 500 0 -300 "), (json!(0xD0), json!([500.0, 0.0, -300.0])));
        assert_eq!(arrival(&format!("{to_the_tower} ")), (json!(0xD1), json!([-320.0, 0.0, 350.0])));
        assert_eq!(arrival("0 --at 500 0 300 "), (json!(0xD0), json!([500.0, 0.0, 300.0])));
        assert_eq!(arrival(""), (json!(0xD0), json!([-440.0, 0.0, 300.0])));
        assert_eq!(game.order("status")["way_out_of_a_grotto"], json!([0.0, 0.0, 0.0]));
        game.assert_unharmed();
    }
}

#[test]
fn what_would_crash_the_game_or_drop_him_is_refused() {
    let sandbox = Sandbox::new();
    let mut game = standing_game(&sandbox, "oot");
    for (words, cause) in [
        ("0x7777", "has no entrance 0x7777"),
        ("24", "which this ROM does not have"),
        ("8", "spawn 2 of scene 0xD0, which has 2 spawns"),
        ("ENTR_TOWER_0", "only inside a hack's project"),
        ("--at 5000 0 0", "no floor below"),
        ("--read-only", "--read-only"),
    ] {
        sandbox.refuses(&format!("enter {words} {}", game.source), cause);
    }
    game.assert_unharmed();
    let bare = sandbox.stand_in("");
    sandbox.refuses(&format!("enter {}", bare.source), "were not found");
}

#[test]
fn a_name_is_numbered_by_the_running_games_table() {
    let sandbox = Sandbox::new();
    let game = standing_game(&sandbox, "oot");
    let rows = |scene: &str, spawns: &[u8]| -> String {
        let row = |spawn: &u8, layer: &str| {
            format!("DEFINE_ENTRANCE(ENTR_{scene}_{spawn}{layer}, SCENE_{scene}, {spawn}, false)\n")
        };
        spawns.iter().flat_map(|spawn| ["", "_1", "_2", "_3"].map(|layer| row(spawn, layer))).collect()
    };
    let (garden, test, tower) = (rows("GARDEN", &[0, 1, 2]), rows("TEST", &[0]), rows("TOWER", &[0, 1, 2]));
    sandbox.write("include/tables/entrance_table.h", format!("{garden}#if DEBUG_ASSETS\n{test}#endif\n{tower}"));
    sandbox.write("include/tables/scene_table.h", "DEFINE_SCENE(tower_scene, none, SCENE_TOWER, 0)\n");
    let entrance = |name: &str| sandbox.json(&format!("enter {name} {}", game.source))["entrance"].clone();
    assert_eq!([entrance("ENTR_TOWER_1"), entrance("entr_garden_1"), entrance("tower_scene")], [16, 4, 12]);
    sandbox.refuses(&format!("enter ENTR_TEST_0 {}", game.source), "was not built with `ENTR_TEST_0`");
    sandbox.refuses(&format!("enter ENTR_MOON_0 {}", game.source), "no entrance or scene named");
}

#[test]
fn kept_edits_go_back_in() {
    let sandbox = Sandbox::new();
    let game = standing_game(&sandbox, "oot");
    let mut served = served::Served::start(&sandbox, &format!("--no-explore {}", game.source));
    served.event("player", |_| true);
    served.result("fix", &Value::Null);
    let fixed = game.scene().mesh;
    served.result("enter", &Value::Null);
    served.event("loaded", |_| true);
    assert!(game.scene().mesh == fixed);
}

#[test]
fn its_fields_are_found_in_the_whole_engines() {
    for (name, trigger, flag, entrance) in [("oot", 0x11E15, 0x1364, 0xEE), ("hackeroot", 0x11E3D, 0x1390, 0xD1)] {
        let game = game_of(&ram(&format!("engine/engine-{name}-standing")));
        assert_eq!(Transition::find(&game).unwrap().trigger.since(game.chain.play), trigger, "{name}");
        let save = SaveContext::find(&game).unwrap();
        assert_eq!((save.respawn_flag.since(save.at), save.entrance), (flag, entrance), "{name}");
        // The images have the games' own tables blanked, and nothing else in them may pass for one.
        assert!(EntranceTable::find(&game, save).is_err(), "{name}");
    }
}
