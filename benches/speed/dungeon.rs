//! What rooms, doors and actors cost: each row's baseline is the same collision with none of them.

use super::support::Sandbox;
use super::support::dungeon::{Dungeon, Room};
use super::{row, timed};
use plumb64::collision::surface::{FLOOR_PROPERTY, HOOKSHOT};
use plumb64::demo::{Builder, hills};

const ROOM: i16 = 1400;
const ROOMS: i16 = 12;

/// Rooms in a row, each with a door, a pit with a lift, a wall for the hookshot, a chest, and pots.
fn dungeon(is_furnished: bool) -> Dungeon {
    let (mut builder, mut dungeon) = (Builder::default(), Dungeon::default());
    for (number, x) in (0..ROOMS).map(|number| (number, number * ROOM)) {
        builder.surface(&[]).pen([x + 10, -500], [x + ROOM - 10, 500], [-400, 400]);
        builder.floor([x, -500], [x + 500, 500], 0);
        builder.floor([x + 850, -500], [x + ROOM, 500], 0);
        builder.wall([x + 500, 500], [x + 500, -500], [-400, 0]);
        builder.surface(&[(HOOKSHOT, is_furnished.into())]).wall([x + 850, -500], [x + 850, 500], [-400, 0]);
        builder.surface(&[(FLOOR_PROPERTY, 12)]).floor([x + 500, -500], [x + 850, 500], -400);
        let mut actors = vec![("ACTOR_EN_BOX", [x + 1200, 0, 400], 0), ("ACTOR_BG_YDAN_HASI", [x + 675, 0, 0], 0)];
        actors.extend((0..18).map(|pot| ("ACTOR_OBJ_TSUBO", [x + 100, 0, pot * 50 - 450], 0)));
        dungeon.rooms.push(Room { objects: vec!["OBJECT_BOX", "OBJECT_YDAN_OBJECTS"], actors });
        dungeon.doors.extend((number > 0).then_some((
            "ACTOR_DOOR_SHUTTER",
            [x, 0, 0],
            0x4000,
            [number - 1, number],
            0,
        )));
    }
    let (mesh, sides) =
        (builder.finish(), (0..ROOMS).flat_map(|number| [200, 1100].map(|x| ([number * ROOM + x, 0, 0], 0))));
    match is_furnished {
        true => Dungeon { mesh, spawns: vec![([200, 0, 0], 0)], ..dungeon },
        false => Dungeon { spawns: sides.collect(), ..Dungeon::of(mesh, [0; 3]) },
    }
}

pub fn rows(sandbox: &Sandbox) {
    let [furnished, bare] = [("furnished", true), ("bare", false)].map(|(name, is_furnished)| {
        dungeon(is_furnished).write(sandbox, name);
        let walk = &sandbox.json(&format!("explore {name}"))["explored"][0];
        assert!(walk["floor_reached"].as_f64() > Some(0.95), "{walk}");
        timed(9, &mut sandbox.command(&format!("explore {name}"))) * 1e3 / walk["places"].as_f64().unwrap()
    });
    let what = "`explore` of 12 rooms with doors, lifts, the hookshot and 240 actors, for each place";
    row(
        what,
        (furnished, "µs"),
        (bare, "the bare collision, with a spawn on each floor"),
        "at most 2 times",
        furnished <= 2.0 * bare,
    );

    let [with_rooms, without] = [("with-rooms", 4), ("without", 0)].map(|(project, rooms)| {
        let mut mesh = hills(39, 150);
        for scene in 0..100 {
            mesh.triangles.pop();
            let pots = (0..30).map(|pot| ("ACTOR_OBJ_TSUBO", [pot * 50 - 700, 500, scene * 10], 0)).collect();
            let rooms = vec![Room { objects: vec!["OBJECT_BOX"], actors: pots }; rooms];
            Dungeon { rooms, ..Dungeon::of(mesh.clone(), [0, 500, 0]) }
                .write(sandbox, &format!("{project}/scene{scene}"));
        }
        timed(9, &mut sandbox.command(&format!("check {project} --allow bad-reference")))
    });
    let what = "`check` of 100 C scenes, each with 4 rooms and 120 actors";
    row(what, (with_rooms, "ms"), (without, "with no rooms"), "at most 1.5 times", with_rooms <= 1.5 * without);
}
