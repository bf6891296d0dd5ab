//! The model of the player beside Link himself in the whole engines. It is given only what he was given.

use crate::exploring::{golden_mesh, scene};
use crate::support::player::{Playground, heading};
use crate::support::*;
use glam::{Vec2, Vec3};
use plumb64::collision::Move;
use plumb64::explore::{Body, Pad};
use plumb64::formats::image;
use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/moves");

fn numbers(cell: &str) -> Vec<f32> {
    cell.split([' ', ',']).map(|number| number.parse().unwrap()).collect()
}

#[test]
fn each_move_of_each_body_keeps_beside_link_in_every_frame() {
    let table = String::from_utf8(image::gunzip(&std::fs::read(golden("engine/gym.moves.tsv.gz")).unwrap()).unwrap());
    let (table, mesh, mut wrong) = (table.unwrap(), golden_mesh("engine/gym.zscene"), Vec::new());
    assert_eq!(table.lines().count(), 1 + 154);
    for row in table.lines().skip(1) {
        let [body, room, name, start, steps, links] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let body: Body = serde_json::from_value(body.into()).unwrap();
        let playground = Playground::new(&scene(&mesh, body), body);
        let mut terrain = playground.terrain();
        terrain.indoor_rooms = if room == "indoors" { &[0] } else { &[] };
        let steps = steps.split(',').map(|step| {
            let [kind, yaw, frames] = step.split(' ').collect::<Vec<_>>()[..] else { panic!("{step}") };
            (kind.parse::<Move>().unwrap(), heading(yaw.parse().unwrap()), frames.parse().unwrap())
        });
        let runner = playground.put(&terrain, Vec3::from_slice(&numbers(start)).into());
        let (path, _) = playground.play(&terrain, runner, steps);
        let offs = path.iter().zip(numbers(links).chunks(3).map(Vec3::from_slice).collect::<Vec<_>>());
        let off = offs.map(|(model, link)| model.distance(link)).fold(0.0, f32::max);
        // His strokes come and go with an animation, and the model swims evenly.
        let allowed = if matches!(name, "swim" | "current") { 35.0 } else { 8.0 };
        wrong.extend((off > allowed || path.len() < 9).then(|| format!("{body:?} {room}, {name}: {off:.1}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn given_the_stick_of_links_traces_the_model_ends_where_he_does() {
    let words = ["ledge", "jump", "stairs", "normal-run", "low-plane", "gap-run", "wall-plane"];
    let mut traces = trace::all();
    traces.retain(|trace| words.iter().any(|word| trace.name.contains(word)));
    assert_eq!(traces.len(), 18);
    let mut wrong = Vec::new();
    for trace in traces {
        let body = if trace.name.contains("child") { Body::Child } else { Body::Adult };
        let playground = Playground::new(&scene(&golden_mesh(&format!("engine/{}.zscene", trace.scene)), body), body);
        let (terrain, rows) = (playground.terrain(), trace.rows());
        let number = |row: usize, column: &str| rows[row][column].parse::<f32>().unwrap();
        let position = |row: usize| Vec3::from(["x", "y", "z"].map(|axis| number(row, axis)));
        let mut runner = playground.put(&terrain, position(0).into());
        let mut is_pulling_himself_up = false;
        for row in 0..rows.len() - 1 {
            // That takes an animation, which the model leaves out.
            let has_mantled = row > 0 && position(row).y - position(row - 1).y > 30.0;
            is_pulling_himself_up = (is_pulling_himself_up || has_mantled) && position(row + 1) == position(row);
            if is_pulling_himself_up && position((row + 2).min(rows.len() - 1)) == position(row) {
                continue;
            }
            // A trace lacks the camera, so the stick is taken to point the way that he has turned.
            let stick = Vec2::from(["stick_x", "stick_y"].map(|axis| (number(row, axis).abs() - 7.0).clamp(0.0, 60.0)));
            runner
                .frame(&terrain, &Pad::of(Move::Run, heading(number(row, "yaw") as i16), false).tilted(stick.length()));
        }
        let end = position(rows.len() - 1);
        println!("{}: {:.1} from Link", trace.name, end.distance(runner.position.into()));
        let is_off = end.distance(runner.position.into()) > 20.0;
        wrong.extend(is_off.then(|| format!("{}: {:?}, not {end}", trace.name, runner.position)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_case_of_links_moves_gives_its_answer_with_the_move_that_it_takes() {
    let sandbox = Sandbox::new();
    let answer = |case: &str| {
        let document = sandbox.json(&format!("explore {CASES}/{case}"));
        let told = |finding: &Value| {
            let moves = finding["moves"].as_array().unwrap().iter().map(|step| step["move"].as_str().unwrap());
            let special = moves.rev().find(|kind| !matches!(*kind, "run" | "wait")).unwrap_or("run");
            format!("{} {special}", finding["rule"].as_str().unwrap())
        };
        document["findings"].as_array().unwrap().iter().map(told).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(answer("gap-20-at-45.c"), "leak roll");
    assert_eq!(answer("gap-30-at-42.c"), "leak run");
    assert_eq!(answer("open-corner.c"), "leak roll");
    assert_eq!(answer("low-fence.c"), "leak side-hop");
    assert_eq!(answer("wall-from-behind.c"), "");
    assert_eq!(answer("goron-corner.zscene --game mm --as goron"), "clip goron-roll");
    assert_eq!(answer("goron-ramp.zscene --game mm --as goron"), "leak goron-roll");
    assert_eq!(answer("goron-vines.zscene --game mm --as goron"), "");
    assert_eq!(answer("deku-pool.zscene --game mm --as deku"), "unreachable-exit run");
}
