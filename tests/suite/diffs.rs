//! What `diff` says has changed.

use crate::support::*;
use plumb64::WaterBox;
use serde_json::json;

fn with_cases(names: [&str; 2]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, std::fs::read(format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }
    sandbox
}

#[test]
fn a_changed_triangle_has_its_fields_and_flags_named() {
    let sandbox = Sandbox::new();
    sandbox.save("old.zscene", &mesh_of(&[LEDGE]));
    sandbox.ok("set 0 --surface material=stone exit=3 ignore-camera=1 --file old.zscene --output new.zscene");
    let said = sandbox.run("diff new.zscene --file old.zscene").out;
    let line = "~ triangle 0 at 33 20 33: exit 0 -> 3, material 0 (dirt) -> 2 (stone), ignore-camera off -> on";
    assert_eq!(said.lines().next(), Some(line));
    let changes = json!([
        {"field": "exit", "from": 0, "to": 3},
        {"field": "material", "from": 0, "to": 2},
        {"field": "ignore-camera", "from": false, "to": true},
    ]);
    assert_eq!(sandbox.json("diff new.zscene --file old.zscene")["changed_triangles"][0]["changes"], changes);

    sandbox.ok("flip 0 --file old.zscene --output flipped.zscene");
    let said = sandbox.run("diff flipped.zscene --file old.zscene").out;
    assert!(said.contains("plane 0 32767 0 d -20 -> 0 -32767 0 d 20, winding reversed"), "{said}");
}

#[test]
fn a_water_box_is_named_with_its_room() {
    let sandbox = with_cases(["water-room.zscene", "water-room-fixed.zscene"]);
    let ran = sandbox.run("diff water-room-fixed.zscene --file water-room.zscene");
    assert_eq!((ran.code, ran.out.lines().next()), (1, Some("~ water box 0 in room 3: room 3 -> all")));
}

#[test]
fn water_boxes_are_paired_by_place_and_not_by_number() {
    let sandbox = Sandbox::new();
    let pool = |x: i16, room: u32| WaterBox { corner: [x, 0, 0], size: [10, 10], properties: room << 13 };
    let mut mesh = mesh_of(&[LEDGE]);
    mesh.water_boxes = vec![pool(0, 0), pool(20, 0), pool(40, 0)];
    sandbox.save("old.zscene", &mesh);
    mesh.water_boxes = vec![pool(40, 0x3F), pool(20, 0)];
    sandbox.save("new.zscene", &mesh);
    let boxes = json!([
        {"index": 2, "in_file": 0, "changes": [{"field": "room", "from": 0, "to": null}], "room": 0},
        {"index": 0, "in_file": null, "changes": [], "room": 0},
    ]);
    assert_eq!(sandbox.json("diff new.zscene --file old.zscene")["water_boxes"], boxes);
}

#[test]
fn a_camera_is_named_with_both_its_settings() {
    let sandbox = with_cases(["camera-setting.c", "camera-setting-fixed.c"]);
    let ran = sandbox.run("diff camera-setting-fixed.c --file camera-setting.c");
    assert_eq!((ran.code, ran.out.lines().next()), (1, Some("~ camera 0: setting 0x43 -> 0x01")));
    let cameras = json!([{"index": 0, "in_file": 0, "changes": [{"field": "setting", "from": 0x43, "to": 1}]}]);
    assert_eq!(sandbox.json("diff camera-setting-fixed.c --file camera-setting.c")["cameras"], cameras);
}
