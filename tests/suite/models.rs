//! `serve` following the mesh that an editor is working on.

use crate::support::served::{Served, inline};
use crate::support::*;
use plumb64::Vertex;
use serde_json::{Value, json};

const NO_MESH: &Value = &Value::Null;
const EXPLORE: &str = "model explore --from 50 2 50";

/// A floor of 3 by 3 squares of 200 between high walls, of which `missing` are left out, and a roof beyond his reach.
fn room(missing: &[i16]) -> Value {
    let quad = |[a, b, c, d]: [Vertex; 4]| [[a, b, c], [a, c, d]];
    let floor = |x: i16, y: i16, z: i16| quad([[x, y, z], [x, y, z + 200], [x + 200, y, z + 200], [x + 200, y, z]]);
    let squares = (0..9).filter(|square| !missing.contains(square));
    let mut triangles: Vec<_> = floor(200, 900, 200).to_vec();
    triangles.extend(squares.flat_map(|square| floor(square % 3 * 200, 0, square / 3 * 200)));
    let corners = [[0, 0], [600, 0], [600, 600], [0, 600], [0, 0]];
    for &[[x0, z0], [x1, z1]] in corners.array_windows() {
        triangles.extend(quad([[x0, 0, z0], [x1, 0, z1], [x1, 400, z1], [x0, 400, z0]]));
    }
    inline(&mesh_of(&triangles))
}

fn start(sandbox: &Sandbox) -> Served {
    Served::start(sandbox, "--no-explore")
}

/// The first findings that are of this mesh.
fn follow(served: &mut Served, mesh: &Value) -> Value {
    served.result(EXPLORE, mesh);
    served.forget_events();
    served.event("model", |_| true)
}

#[test]
fn it_tells_what_explore_would_and_what_each_change_has_done() {
    let sandbox = Sandbox::new();
    let mut served = start(&sandbox);
    served.refuses("model why 0", NO_MESH, "no model yet");
    let sound = follow(&mut served, &room(&[]));
    assert_eq!((&sound["findings"], &sound["unreached_triangles"]), (&json!([]), &json!([0, 1])));

    let holed = follow(&mut served, &room(&[4]));
    assert!(holed["news"].as_str().unwrap().starts_with("this change opened a leak at"), "{}", holed["news"]);
    let explored = served.result("explore --from 50 2 50", &room(&[4]));
    assert_eq!((&holed["is_bad_news"], &holed["findings"][0]["id"]), (&json!(true), &explored["findings"][0]["id"]));
    assert_eq!(holed["not_looked_at"], explored["not_looked_at"]);

    let mend =
        &served.result(&format!("model mend {}", holed["findings"][0]["id"].as_str().unwrap()), NO_MESH)["mended"][0];
    assert_eq!((&mend["repairs"], &mend["added"][0]["tags"]), (&json!(["fill-hole"]), &json!("#Raw0000000000000000")));
    assert!((2..18).contains(&mend["added"][0]["like"].as_u64().unwrap()), "{mend}");

    served.refuses(EXPLORE, &json!({"vertices": [0], "triangles": []}), "`vertices`");
    assert!(follow(&mut served, &room(&[]))["news"].as_str().unwrap().starts_with("this change closed the leak"));
}

#[test]
fn it_says_why_of_a_triangle_and_of_a_ruler() {
    let sandbox = Sandbox::new();
    let mut served = start(&sandbox);
    served.result("model check", &room(&[1, 4, 7]));
    assert_eq!(served.result("model why 2", NO_MESH)["passes"], true);
    let wall = served.result("model why 14 --as child", NO_MESH);
    assert!(wall["passes"] == false && wall["words"].as_str().unwrap().contains("400 high"), "{wall}");
    let ruler = served.result("model ruler 100 0 300 500 -0.0 300", NO_MESH);
    assert_eq!((&ruler["span"], &ruler["passes"]), (&json!("400 apart: 400 across, 0 up, 0 degrees"), &json!(false)));
    served.refuses("model why 999", NO_MESH, "no collision");
    served.refuses("model ruler 0 0 0 NaN 0 0", NO_MESH, "expected a number");
    served.refuses("model flip 3", NO_MESH, "`model` takes");
    served.refuses("model check --allow leak", &room(&[]), "project's settings");
}

#[test]
fn what_is_accepted_goes_to_the_editor_or_else_into_the_projects_baseline() {
    let sandbox = Sandbox::new();
    let (mut served, mut mesh) = (start(&sandbox), room(&[4]));
    let accept = format!("model accept {}", follow(&mut served, &mesh)["findings"][0]["id"].as_str().unwrap());
    let kept = served.result(&accept, NO_MESH)["baseline"].clone();
    assert!(!sandbox.path("plumb64.toml").exists());

    // The editor's baseline still counts once the file is in a project.
    sandbox.write("plumb64.toml", "version = 1");
    mesh["baseline"] = kept;
    let quiet = follow(&mut served, &mesh);
    assert_eq!((&quiet["findings"], &quiet["in_baseline"]), (&json!([]), &json!(1)));

    assert_eq!(follow(&mut served, &room(&[4]))["in_baseline"], 0);
    let file = served.result(&format!("{accept} --reason=a_well"), NO_MESH)["accepted"][0]["baseline"].clone();
    served.event("model", |found| found["in_baseline"] == 1);
    assert!(sandbox.text(file.as_str().unwrap()).contains("a_well"));

    mesh["baseline"] = json!("{");
    served.refuses(EXPLORE, &mesh, "does not read as a baseline");
}

#[test]
fn link_replays_a_models_finding_only_in_a_game_that_has_that_mesh() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 60");
    let (mut served, mesh) = (Served::start(&sandbox, &format!("--no-explore {}", game.source)), room(&[4]));
    let id = follow(&mut served, &mesh)["findings"][0]["id"].as_str().unwrap().to_owned();
    let replay = format!("replay {id} --game oot --from 50 2 50");
    served.refuses(&replay, &mesh, "the game does not have this mesh");
    served.result("load", &mesh);
    served.result("warp 50 0 50", NO_MESH);
    assert_eq!(served.result(&replay, &mesh)["replays"][0]["verdict"], "happened");
    game.assert_unharmed();
}
