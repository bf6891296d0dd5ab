//! Editing the stand-in while it runs.

use crate::support::*;
use serde_json::json;

#[test]
fn the_player_falls_until_fix_and_again_after_undo() {
    let sandbox = Sandbox::new();
    sandbox.refuses("info", "no emulator is running");
    let mut game = sandbox.stand_in("--fps 400");
    assert_eq!(sandbox.json("info")["source"]["pid"], game.pid);
    until("a fall", || game.count("falls") > 0);
    assert_eq!(game.count("laps"), 0);

    let source = game.source.clone();
    sandbox.refuses(&format!("fix --read-only {source}"), "--read-only");
    assert_eq!(sandbox.json(&format!("fix {source}"))["changed"], json!([70, 71, 126, 130]));
    sandbox.ok(&format!("check --strict {source}"));
    until("a lap", || game.count("laps") > 0);
    let falls = game.count("falls");
    until("another lap", || game.count("laps") > 1);
    assert_eq!(game.count("falls"), falls);
    assert_eq!(sandbox.json(&format!("fix {source}"))["bytes_written"], 0);

    sandbox.ok(&format!("undo {source}"));
    until("a fall", || game.count("falls") > falls);
    assert!(sandbox.ok(&format!("undo {source}")).out.contains("nothing to do"));
    game.assert_unharmed();
}

#[test]
fn a_thousand_edits_never_trip_the_game_and_undo_restores_it() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(11));
    let mut game = sandbox.stand_in("--fps 200");
    let (attached, source) = (game.attach(), game.source.clone());
    let original = attached.collision().unwrap();
    let mut made = 0;
    while made < 1000 {
        let (triangle, mut near) =
            (random.usize(..original.mesh.triangles.len()), |reach: i16| random.i16(-reach..=reach));
        let edit = match made % 5 {
            0 | 1 => format!("flip {triangle}"),
            2 => format!("set {triangle} --normal {} {} {}", near(2), near(2), near(2)),
            3 => format!("move-vertex {} {} {} {}", triangle % 100, near(900), near(150), near(700)),
            _ => format!("fix {}-{triangle}", triangle / 2),
        };
        let ran = sandbox.run(&format!("{edit} {source}"));
        assert!(
            ran.code == 0 || ["no area", "zero normal", "lookup nodes"].iter().any(|cause| ran.err.contains(cause)),
            "{edit}: {ran:?}"
        );
        made += usize::from(ran.code == 0);
        if made % 100 == 0 {
            sandbox.ok(&format!("undo --all {source}"));
            assert!(attached.collision().unwrap() == original);
        }
    }
    game.assert_unharmed();
    #[cfg(target_os = "linux")]
    assert_eq!(game.count("incomplete"), 0, "a held game ran on half an edit");
}

#[test]
fn a_paused_game_is_written_at_once_even_in_mid_update() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    for pause in ["pause", "pause-mid"] {
        let frames = game.order(pause)["frames"].clone();
        sandbox.ok(&format!("flip 0-95 {}", game.source));
        assert!(sandbox.ok("doctor").out.contains(", paused"));
        assert_eq!(game.order("status")["frames"], frames);
        game.order("resume");
        game.run_frames(2);
    }
    game.assert_unharmed();
}

#[test]
fn memory_decides_which_step_the_game_is_at() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let source = game.source.clone();
    let history = || {
        sandbox.json(&format!("history {source}"))["edits"]
            .as_array()
            .unwrap()
            .iter()
            .map(|edit| edit["command"].to_string())
            .collect::<String>()
    };
    game.order("menu");
    sandbox.refuses(&format!("fix {source}"), "in a menu");
    game.order("reload");
    sandbox.ok(&format!("flip 1 {source}"));
    sandbox.ok(&format!("set 2 --surface ignore-camera=1 {source}"));
    game.order("save");
    game.order("reload");
    assert_eq!(history(), "");
    sandbox.ok(&format!("flip 3 {source}"));
    game.order("load");
    assert_eq!(history(), r#""flip triangle 1""set ignore-camera=1 on triangle 2""#);
    assert_eq!(sandbox.json(&format!("undo {source}"))["changed"], json!([2]));

    let attached = game.attach();
    attached.ram.write([(attached.collision().unwrap().triangle_address(9) + 12, &[0, 0, 0, 1][..])]).unwrap();
    sandbox.refuses(&format!("undo {source}"), "another tool has changed it");
    drop(game);
    sandbox.refuses(&format!("fix {source}"), "no process");
}

#[test]
fn a_warp_through_a_wall_is_not_undone() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 100");
    let source = game.source.clone();
    game.order("next");
    game.order("pause");
    // Inside the tower's base, behind its wall.
    sandbox.ok(&format!("warp -170.5 1 100 {source}"));
    assert_eq!(sandbox.json(&format!("info {source}"))["player_position"], json!([-170.5, 1.0, 100.0]));
    game.order("pause-mid");
    game.order("pause");
    assert_eq!(sandbox.json(&format!("info {source}"))["player_position"], json!([-170.5, 0.0, 100.0]));
    sandbox.ok(&format!("warp --triangle 30 {source}"));
    assert_eq!(sandbox.json(&format!("list floor {source}"))[0]["index"], 30);
    sandbox.refuses(&format!("warp 0 1e9 0 {source}"), "outside");
}

#[test]
fn two_live_games_are_listed() {
    let sandbox = Sandbox::new();
    let games = [sandbox.stand_in(""), sandbox.stand_in("")];
    games.iter().for_each(|game| sandbox.refuses("info", &format!("(pid {})", game.pid)));
    sandbox.refuses("info", "--pid");
}
