//! Which room is loaded, and the findings that follow from that.

use crate::support::Sandbox;
use crate::support::dungeon::{Dungeon, message, rules};
use plumb64::Mesh;
use plumb64::collision::{Game, WaterBox};
use plumb64::demo::Builder;
use plumb64::explore::{Body, Walk};
use plumb64::level::{ActorType, Door, DoorKind};

fn hall(half_width: i16) -> Builder {
    let mut builder = Builder::default();
    builder.floor([-600, -half_width], [600, half_width], 0);
    builder.pen([-600, -half_width], [600, half_width], [0, 400]);
    builder
}

/// The room that he has after a straight way past a plane at the origin, which has room 0 behind or above it.
fn room_after(game: Game, kind: u16, from: [f32; 3], to: [f32; 3], room: u8) -> u8 {
    let parameters = kind << if game == Game::Oot { 6 } else { 7 };
    let what = ActorType::new(None, Some("ACTOR_EN_HOLL".into()), Some(parameters), game);
    let plane = Door { kind: DoorKind::of(&what), what, rooms: [0, 1], ..Door::default() };
    let walk =
        Walk { doors: vec![(0, plane)], ..crate::exploring::walk_from(&hall(100).finish(), Body::usual(game), from) };
    walk.terrain(&walk.scene.world()).room_after(from, to, Some(room)).unwrap()
}

#[test]
fn each_kind_of_plane_loads_the_rooms_that_it_loads_for_link() {
    let upright = [
        (Game::Oot, 0, 100.0),
        (Game::Oot, 3, 200.0),
        (Game::Oot, 4, 200.0),
        (Game::Oot, 6, 100.0),
        (Game::Mm, 0, 150.0),
        (Game::Mm, 2, 200.0),
    ];
    for (game, kind, half_width) in upright {
        let through = |x: f32, y: f32| {
            [
                room_after(game, kind, [x, y, -400.0], [x, y, 400.0], 0),
                room_after(game, kind, [x, y, 400.0], [x, y, -400.0], 1),
            ]
        };
        for [x, y] in [[half_width - 1.0, 0.0], [1.0 - half_width, 199.0], [0.0, -49.0]] {
            assert_eq!(through(x, y), [1, 0], "{game:?} {kind} at {x} {y}");
        }
        for [x, y] in [[half_width + 1.0, 0.0], [0.0, 200.0], [0.0, -50.0]] {
            assert_eq!(through(x, y), [0, 1], "{game:?} {kind} at {x} {y}");
        }
    }
    let level = [
        (Game::Oot, 1, 500.0, 1),
        (Game::Oot, 2, 120.0, 0),
        (Game::Oot, 5, 120.0, 0),
        (Game::Mm, 1, 120.0, 0),
        (Game::Mm, 3, 120.0, 0),
    ];
    for (game, kind, radius, after_rising) in level {
        let through = |x: f32| {
            [
                room_after(game, kind, [x, 700.0, 0.0], [x, -700.0, 0.0], 0),
                room_after(game, kind, [x, -700.0, 0.0], [x, 700.0, 0.0], 1),
            ]
        };
        assert_eq!([through(radius - 1.0), through(radius + 1.0)], [[1, after_rising], [0, 1]], "{game:?} {kind}");
    }
    assert_eq!(room_after(Game::Oot, 4, [0.0, 0.0, -400.0], [0.0, 0.0, 400.0], 7), 7, "it is not there in room 7");
}

const ALONG_X: i16 = 0x4000;
const WIDE_PLANE: u16 = 4 << 6;

fn two_rooms(mesh: Mesh, actor: &'static str, rooms: [i16; 2], parameters: u16) -> Dungeon {
    Dungeon {
        doors: vec![(actor, [0; 3], ALONG_X, rooms, parameters)],
        ..Dungeon::of(mesh, [-500, 0, 0]).with(1, &[], &[])
    }
}

fn walled_hall() -> Mesh {
    let mut builder = hall(150);
    builder.pen([10, -150], [-10, 150], [0, 400]);
    builder.finish()
}

#[test]
fn a_plane_must_span_its_way_and_face_the_right_way() {
    assert_eq!(two_rooms(hall(190).finish(), "ACTOR_EN_HOLL", [0, 1], WIDE_PLANE).rules(""), [""; 0]);
    let faults = [
        (190, [1, 0], WIDE_PLANE, "Plane 0 has its rooms the wrong way round"),
        (190, [0, 1], 6 << 6, "He can get round plane 0"),
    ];
    for (half_width, rooms, parameters, words) in faults {
        let found = two_rooms(hall(half_width).finish(), "ACTOR_EN_HOLL", rooms, parameters).explore("");
        assert!(rules(&found) == ["wrong-room"] && message(&found).contains(words), "{found}");
    }
}

#[test]
fn a_door_must_close_its_way_and_name_the_room_that_it_is_in() {
    assert_eq!(two_rooms(walled_hall(), "ACTOR_DOOR_SHUTTER", [0, 1], 0).rules(""), [""; 0]);
    let open = two_rooms(hall(150).finish(), "ACTOR_DOOR_SHUTTER", [0, 1], 0).explore("");
    assert!(rules(&open) == ["wrong-room"] && message(&open).contains("without opening it"), "{open}");
    let elsewhere = two_rooms(walled_hall(), "ACTOR_EN_DOOR", [2, 1], 0).with(2, &[], &[]).explore("");
    assert!(rules(&elsewhere) == ["wrong-room"] && message(&elsewhere).contains("so it is not there"), "{elsewhere}");
}

#[test]
fn majoras_masks_framed_door_loads_no_room() {
    let door = |kind: u16| {
        // That game has a door's yaw in degrees.
        let doors = vec![("ACTOR_EN_DOOR", [0; 3], 90 << 7, [0, 1], kind << 7)];
        Dungeon { doors, ..two_rooms(walled_hall(), "", [0, 1], 0) }.explore("--game mm --allow bad-reference")
    };
    assert_eq!(rules(&door(6)), [""; 0]);
    let framed = door(7);
    assert!(rules(&framed) == ["wrong-room"] && message(&framed).contains("a type that loads no room"), "{framed}");
}

#[test]
fn a_swapped_door_is_one_finding_whatever_lies_behind_it() {
    let mut mesh = walled_hall();
    mesh.water_boxes.push(WaterBox { corner: [200, 20, -150], size: [400, 300], properties: 1 << 13 });
    let dungeon =
        two_rooms(mesh, "ACTOR_EN_DOOR", [1, 0], 0).with(1, &["OBJECT_BOX"], &[("ACTOR_EN_BOX", [400, 0, 0], 0)]);
    assert_eq!(dungeon.rules(""), ["wrong-room"]);
}

#[test]
fn a_transition_actor_that_is_not_known_raises_nothing() {
    let dungeon = two_rooms(hall(100).finish(), "ACTOR_MY_GATE", [0, 1], 0).with(
        1,
        &["OBJECT_BOX"],
        &[("ACTOR_EN_BOX", [400, 0, 0], 0)],
    );
    assert_eq!(dungeon.rules(""), [""; 0]);
    let unnamed_room = Dungeon::of(hall(100).finish(), [0; 3]).with(1, &[], &[]);
    assert_eq!(unnamed_room.rules(""), ["wrong-room"]);
    assert_eq!(unnamed_room.with(0, &[], &[("ACTOR_MY_ROOM_LOADER", [0; 3], 0)]).rules(""), [""; 0]);
}

#[test]
fn water_that_a_walk_found_stays_in_the_baseline_through_a_check() {
    let sandbox = Sandbox::new();
    sandbox.copy_case("crypt/water-room", "crypt");
    sandbox.ok("explore crypt --write-baseline base.json");
    sandbox.ok("check crypt --write-baseline base.json");
    let found = sandbox.json("explore crypt --baseline base.json");
    assert!(rules(&found).is_empty() && found["in_baseline"] == 1, "{found}");
}
