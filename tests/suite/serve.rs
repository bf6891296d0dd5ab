//! `serve`: requests, events, and meshes that are sent inline.

use crate::support::served::{Served, inline};
use crate::support::*;
use serde_json::{Value, json};

const NO_MESH: &Value = &Value::Null;

fn with_game(options: &str) -> (Sandbox, StandIn, Served) {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("--fps 100");
    let served = Served::start(&sandbox, format!("{} {options}", game.source).trim());
    (sandbox, game, served)
}

/// A floor of two squares that are not welded, after a triangle with no area.
fn two_squares() -> Value {
    json!({
        "vertices": [-800, 0, -600, -800, 0, 600, 0, 0, 600, 0, 0, -600, 0, 0, -600, 0, 0, 600, 800, 0, 600, 800, 0, -600],
        "triangles": [0, 1, 1, 0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7],
        "surfaces": [
            {"name": "west", "fields": {"material": "Grass ", "echo": "0x03", "wall-type": "WALL_TYPE_0"}, "flags": ["ignore-camera"]},
            {"name": "east#Exit01"},
        ],
        "triangle_surfaces": [0, 0, 0, 1, 1],
    })
}

#[test]
fn it_says_hello_tells_of_the_game_and_takes_any_commands_words() {
    let (sandbox, mut game, mut served) = with_game("");
    assert_eq!(served.event("hello", |_| true)["protocol"], 1);
    assert_eq!(served.event("attached", |_| true)["source"]["pid"], game.pid);
    assert_eq!(served.event("scene", |_| true)["scene_id"], 0xD0);
    let first = served.event("player", |_| true);
    served.event("player", |later| later["position"] != first["position"]);
    served.event("findings", |found| found["findings"][0]["rule"] == "zero-normal");
    assert_eq!(served.event("incident", |_| true)["scene_id"], 0xD0);

    let checked = served.ask("check", NO_MESH);
    assert_eq!((&checked["status"], &checked["result"]), (&json!(1), &sandbox.json(&format!("check {}", game.source))));
    assert_eq!(served.result("fix", NO_MESH)["changed"], json!([70, 71, 126, 130]));
    served.event("findings", |found| found["findings"] == json!([]) && found["walked"] == true);
    served.event("history", |history| history["edits"] == json!(["fix"]));
    served.refuses("flip 5 --read-only", NO_MESH, "--read-only forbids");
    assert_eq!(served.result("list 5", NO_MESH), sandbox.json(&format!("list 5 {}", game.source)));
    assert_eq!(served.ask("check @scenes/courtyard-broken.zscene", NO_MESH)["status"], 1);

    game.order("reload");
    served.event("loaded", |loaded| loaded["result"]["changed"] == json!([70, 71, 126, 130]));
    game.order("next");
    served.event("scene", |scene| scene["scene_id"] == 0xD1);
    game.assert_unharmed();
    drop(game);
    served.event("waiting", |waiting| waiting["reason"].as_str().unwrap().contains("closed"));
    assert_eq!(served.ask("info", NO_MESH)["status"], 2);
}

#[test]
fn a_bad_request_gets_an_error_and_the_session_goes_on() {
    let sandbox = Sandbox::new();
    let mut served = Served::start(&sandbox, "--file @scenes/courtyard.zscene");
    let too_long = vec![b'x'; 33 << 20];
    for (line, id, cause) in [
        (&b"flip 5"[..], json!(null), "one line of JSON"),
        (b"\xFF\xFE\x00", json!(null), "one line of JSON"),
        (&too_long, json!(null), "longer than 32 MiB"),
        (br#"{"id": "a"}"#, json!("a"), "a list of words"),
        (br#"{"id": 2, "args": ["flip", 5]}"#, json!(2), "a list of words"),
        (br#"{"id": 3, "args": ["check"], "mesh": {"corners": []}}"#, json!(3), "unknown field `corners`"),
    ] {
        served.write(line);
        let answer = served.answer();
        assert!(
            answer["id"] == id && answer["status"] == 2 && answer["error"].as_str().unwrap().contains(cause),
            "{answer}"
        );
    }
    for (line, cause) in [
        ("flop", "unrecognized subcommand"),
        ("info --pid 1", "takes no source"),
        ("--json", "names no command"),
        ("serve", "no command of a session"),
        ("demo", "no command of a session"),
        ("pull", "takes a mesh"),
        ("record x.plog --seconds 1", "stop-recording"),
    ] {
        served.refuses(line, NO_MESH, cause);
    }
    served.refuses("flip 5", &two_squares(), "a mesh goes with");
    served.write("");
    served.write("\u{FEFF}{\"id\": 9, \"args\": [\"info\"]}\r");
    assert_eq!(served.answer()["result"]["triangles"], 88);
}

#[test]
fn a_bad_mesh_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let mut served = Served::start(&sandbox, "");
    for (field, value, cause) in [
        ("vertices", json!([0, 0]), "three for each"),
        ("triangles", json!([0, 1, 99]), "triangle 0 names vertex 99"),
        ("triangle_surfaces", json!([0]), "1 numbers for 5 triangles"),
        ("triangle_surfaces", json!([0, 0, 0, 0, 7]), "triangle 4 has surface 7"),
        ("scale", json!(100), "check the scale"),
        ("scale", json!(0.0001), "no triangles that give collision"),
        ("surfaces", json!([{"name": "lava", "fields": {"exit": "MY_EXIT"}}]), "surface 0 (lava): exit is \"MY_EXIT\""),
        ("surfaces", json!([{"fields": {"exit": 32}}]), "from 0 to 31"),
        ("surfaces", json!([{"fields": {}, "flags": ["slippery"]}]), "no flag `slippery`"),
        ("doors", json!([{"position": [0, 0, 0], "yaw": 0, "rooms": [0, 1], "kind": "trap"}]), "a door's kind"),
    ] {
        let mut mesh = two_squares();
        mesh[field] = value;
        served.refuses("check", &mesh, cause);
    }
}

#[test]
fn it_answers_what_it_was_asked_ends_with_its_input_and_takes_its_overlay_along() {
    let (_sandbox, mut game, mut served) = with_game("");
    served.result("overlay solid", NO_MESH);
    served.event("overlay", |overlay| overlay["mode"] == "solid");
    (0..40).for_each(|id| served.write(json!({"id": id, "args": ["list", "1"]}).to_string()));
    drop(served.process.0.stdin.take());
    assert!((0..40).all(|id| served.answer()["id"] == id));
    assert_eq!(served.process.exit_code(), 0);
    game.run_frames(2);
    assert_eq!(game.count("rooms_hooked"), 0);
}

#[test]
fn an_inline_mesh_is_welded_and_loaded_into_its_own_scene_only() {
    let (_sandbox, mut game, mut served) = with_game("--no-explore");
    let water = game.scene().mesh.water_boxes;
    served.refuses("load --scene 0xD1", &two_squares(), "the mesh is for scene 0xD1");
    served.result("load yard.blend --scene 0xD0", &two_squares());
    let mesh = game.scene().mesh;
    assert_eq!((mesh.vertices.len(), mesh.triangles.len(), &mesh.water_boxes), (6, 4, &water));
    let rows = served.result("list 0,3", NO_MESH);
    assert_eq!(json!([rows[0]["surface_words"], rows[0]["flags"]]), json!([[0, 3 << 11 | 8], ["ignore-camera"]]));
    assert_eq!(json!([rows[1]["surface_words"], rows[1]["normal"]]), json!([[2 << 8, 0], [0, 32767, 0]]));
    assert_eq!(served.result("history", NO_MESH)["edits"][0]["command"], "load yard.blend");

    let mut dry = two_squares();
    dry["water"] = json!([]);
    served.result("load", &dry);
    assert_eq!(game.scene().mesh.water_boxes, []);
    game.assert_unharmed();
}

#[test]
fn findings_name_the_triangles_as_they_were_sent_and_need_no_game() {
    let sandbox = Sandbox::new();
    let mut served = Served::start(&sandbox, "");
    let mut mesh = two_squares();
    mesh["exits"] = json!(1);
    let found = served.result("check", &mesh)["findings"][0].clone();
    assert_eq!(
        json!([found["rule"], found["triangles"], found["sent_triangles"]]),
        json!(["bad-exit", [2, 3], [3, 4]])
    );
    assert_eq!(found["group"], "east#Exit01");

    assert!(served.result("explore", &mesh)["findings"].to_string().contains("not-walked"));
    mesh["spawns"] = json!([{"position": [-400, 0, 0]}]);
    let explored = served.result("explore --as child", &mesh);
    let leak = explored["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == "leak").unwrap();
    assert!(leak["route"][0] == json!([-400.0, 0.0, 0.0]) && explored["explored"][0]["body"] == "child", "{leak}");
}

#[test]
fn a_doors_tag_makes_two_walls_and_no_collision_none() {
    let (_sandbox, game, mut served) = with_game("--no-explore");
    let mut mesh =
        inline(&mesh_of(&[LEDGE, [[0, 0, 0], [200, 0, 0], [0, 200, 0]], [[0, 9, 0], [0, 9, 90], [90, 9, 0]]]));
    mesh["surfaces"] = json!([{"name": "floor"}, {"name": "gate#Door"}, {"name": "rug#NoCollision"}]);
    mesh["triangle_surfaces"] = json!([0, 1, 2]);
    served.result("load", &mesh);
    let loaded = game.scene().mesh;
    assert_eq!([1, 2].map(|i| loaded.corners(i).unwrap()[0][2]), [10, -10]);
    served.result("flip 1", NO_MESH);
    assert!(served.result("pull", &mesh)["unmapped"][0].as_str().unwrap().contains("triangle 1 was edited"));
}

#[test]
fn edits_are_pulled_in_the_terms_of_the_sent_mesh_and_only_once() {
    let (sandbox, game, mut served) = with_game("--no-explore");
    let mut mesh = two_squares();
    served.result("load", &mesh);
    assert_eq!(served.result("pull", &mesh), json!({"flipped": [], "moved": [], "surfaces": [], "unmapped": []}));
    for edit in ["flip 1", "move-vertex 2 0 40 600", "set 2-3 --surface material=sand", "set 0 --normal 0 2 1"] {
        sandbox.ok(&format!("{edit} {}", game.source));
    }
    let pulled = served.result("pull", &mesh);
    assert_eq!(json!([pulled["flipped"], pulled["moved"]]), json!([[2], [{"vertices": [2, 5], "to": [0, 40, 600]}]]));
    let surface = &pulled["surfaces"][0];
    assert_eq!(
        json!([surface["triangles"], surface["fields"]["material"], surface["fields"]["exit"]]),
        json!([[3, 4], 1, 2])
    );
    assert!(pulled["unmapped"][0].as_str().unwrap().contains("triangle 0 has a normal that was set by hand"));

    [7, 16].into_iter().for_each(|y| mesh["vertices"][y] = json!(40));
    mesh["triangles"].as_array_mut().unwrap().swap(7, 8);
    mesh["surfaces"][1]["name"] = surface["tags"].clone();
    let again = served.result("pull", &mesh);
    assert_eq!(json!([again["flipped"], again["moved"], again["surfaces"]]), json!([[], [], []]));
}

#[test]
fn the_triangle_underfoot_is_found_in_the_sent_mesh() {
    let (_sandbox, mut game, mut served) = with_game("--no-explore");
    game.order("pause");
    served.result("warp 500 0 -300", NO_MESH);
    served.refuses("underfoot", &two_squares(), "no face in its place");
    served.result("load", &two_squares());
    served.result("warp 700 0 -500", NO_MESH);
    assert_eq!(served.result("underfoot", &two_squares())["triangle"], 4);
}

#[test]
fn a_watch_and_a_recording_go_on_beside_the_requests() {
    let (sandbox, _game, mut served) = with_game("--no-explore");
    served.result("record play.plog", NO_MESH);
    sandbox.save("mesh.c", &hills(3));
    served.result("load mesh.c --watch", NO_MESH);
    served
        .event("loaded", |loaded| loaded["result"]["diff"]["added"].as_array().is_some_and(|added| added.len() == 18));
    served.result("mark here", NO_MESH);
    served.result("stop-recording", NO_MESH);
    let incidents = sandbox.json("report play.plog")["incidents"].clone();
    assert!(incidents.as_array().unwrap().iter().any(|incident| incident["note"] == "here"));
}

#[test]
fn a_request_that_cannot_be_read_is_answered_in_its_turn() {
    let sandbox = Sandbox::new();
    let mut served = Served::start(&sandbox, "--file @scenes/hills.zscene");
    let requests =
        [r#"{"id": 1, "args": ["list"]}"#, "list", r#"{"id": 3, "args": ["flop"]}"#, r#"{"id": 4, "args": ["info"]}"#];
    served.write(requests.repeat(10).join("\n"));
    drop(served.process.0.stdin.take());
    for _ in 0..10 {
        assert_eq!([(); 4].map(|()| served.answer()["id"].as_u64()), [Some(1), None, Some(3), Some(4)]);
    }
    assert_eq!(served.process.exit_code(), 0);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_and_its_overlay_while_the_client_does_not_read() {
    use std::io::Write;
    use std::process::Stdio;
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    let mut command = sandbox.command(&format!("serve {}", game.source));
    let mut serve = Owned(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let (mut input, output) = (serve.0.stdin.take().unwrap(), serve.0.stdout.take().unwrap());
    writeln!(input, r#"{{"args": ["overlay", "solid"]}}"#).unwrap();
    until("the overlay", || game.count("rooms_hooked") > 0);
    // An id comes back in its answer, and this one is longer than a pipe holds.
    writeln!(input, "{}", json!({"id": "x".repeat(1 << 21), "args": ["info"]})).unwrap();
    until("the long answer to begin", || rustix::io::ioctl_fionread(&output).unwrap() > 15_000);
    assert_eq!(ran(sandbox.tool("sh").args(["-c", &format!("kill -TERM {}", serve.0.id())])).code, 0);
    assert_eq!(serve.exit_code(), 0);
    game.run_frames(2);
    assert_eq!(game.count("rooms_hooked"), 0);
}
