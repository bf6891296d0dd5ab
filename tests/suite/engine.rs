//! Memory images of the whole engines in mid-play.

use crate::support::*;
use plumb64::explore::Body;
use serde_json::{Map, Value};

pub fn engine_index() -> Map<String, Value> {
    serde_json::from_slice(&std::fs::read(golden("engine/index.json")).unwrap()).unwrap()
}

/// The index prints each f32 as an f64, with more digits than plumb64 does.
fn point(coordinates: &Value) -> [f32; 3] {
    [0, 1, 2].map(|k| coordinates[k].as_f64().unwrap() as f32)
}

#[test]
fn every_image_attaches_and_agrees_with_the_index() {
    let sandbox = Sandbox::new();
    assert_eq!(engine_index().len(), 6);
    for (name, facts) in engine_index() {
        let info = sandbox.json(&format!("info --file @engine/{name}.ram.gz"));
        let shared: Vec<_> = facts.as_object().unwrap().iter().filter(|(field, _)| info.get(field).is_some()).collect();
        assert_eq!(shared.len(), 17, "{name}");
        for (field, value) in shared {
            if field == "player_position" {
                assert_eq!(point(&info[field]), point(value), "{name}");
            } else {
                assert_eq!(&info[field], value, "{name}: {field}");
            }
        }

        let game = game_of(&ram(&format!("engine/{name}")));
        let scene = game.collision().unwrap();
        assert_eq!(game.frames().unwrap(), facts["frames"], "{name}");
        let file = plumb64::read_mesh(golden("engine/park-faulty.zscene"), &Default::default()).unwrap();
        assert!(scene.mesh.vertices == file.vertices && scene.mesh.triangles == file.triangles, "{name}");
        assert!(game.heap(&game.ram.view()).unwrap().is_tidy(), "{name}");
    }
}

#[test]
fn probe_gives_the_floors_that_the_engines_gave() {
    let sandbox = Sandbox::new();
    for name in ["engine-oot-standing", "engine-hackeroot-standing"] {
        let table = std::fs::read_to_string(golden(&format!("engine/{name}.floors.tsv"))).unwrap();
        let answers = sandbox.json(&format!("probe --points @engine/{name}.floors.tsv --file @engine/{name}.ram.gz"));
        let answers = answers.as_array().unwrap();
        assert_eq!(answers.len(), 300, "{name}");
        for (row, answer) in table.lines().skip(1).zip(answers) {
            let cells: Vec<&str> = row.split('\t').collect();
            let triangle = answer["triangle"].to_string().replace("null", "").replace('"', "");
            assert_eq!(triangle, cells[4], "{name}: {row}");
            let error = cells[3].parse().unwrap_or(f64::MAX) - answer["floor_y"].as_f64().unwrap_or(f64::MAX);
            assert!(error.abs() < 0.001, "{name}: {row}: {answer}");
        }
    }
}

#[test]
fn his_body_is_known_while_the_pause_menu_lies_over_his_code() {
    const CHILDS_SHADOW: (usize, [u8; 4]) = (0xC4, 60f32.to_be_bytes());
    let form = |form: u8| (0x148, [0xFF, 1, 0, form]);
    for (name, change, body) in [
        ("engine-mm-goron", None, Body::Goron),
        ("engine-mm-standing", None, Body::Human),
        ("engine-mm-standing", Some(form(0)), Body::Deity),
        ("engine-mm-standing", Some(form(2)), Body::Zora),
        ("engine-mm-standing", Some(form(3)), Body::Deku),
        ("engine-hackeroot-standing", None, Body::Adult),
        ("engine-oot-standing", Some(CHILDS_SHADOW), Body::Child),
    ] {
        let mut ram = ram(&format!("engine/{name}"));
        let player_in = |ram: &[u8]| game_of(ram).actors(&scene_of(ram)).unwrap().1.unwrap();
        let player = player_in(&ram);
        let properties = game_of(&ram).ram.view().word(player.at + player.fields.state_flags.unwrap() - 4).unwrap();
        poke(&mut ram, properties as usize & 0xFF_FFFF, &[0; 0x40]);
        if let Some((field, bytes)) = change {
            poke(&mut ram, player.at.offset() + field, &bytes);
        }
        assert_eq!(player_in(&ram).body, Some(body), "{name}");
    }
}
