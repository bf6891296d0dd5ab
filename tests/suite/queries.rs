//! The games' queries, against the answers of the games' own routines.

use crate::support::*;
use plumb64::collision::queries::{LineTest, Motion, Shape, Touch, World};
use plumb64::formats::image;

fn name(touch: Option<Touch>) -> String {
    match touch {
        Some(Touch::Scene(index)) => index.to_string(),
        Some(Touch::Moving { triangle, .. }) => format!("dynamic:{triangle}"),
        None => String::new(),
    }
}

#[test]
fn a_frames_check_and_a_line_test_are_the_games_own_to_the_last_bit() {
    assert_golden_moves(|world| world);
}

#[test]
fn so_are_they_with_the_lists_cut_into_tiles() {
    assert_golden_moves(World::tiled);
}

fn assert_golden_moves(prepare: fn(World) -> World) {
    for image in ["oot-courtyard", "oot-jumble", "hack-hills", "mm-courtyard", "mm-hills"] {
        let game = game_of(&ram(image));
        let scene = game.collision().unwrap();
        let (world, moving) = (prepare(scene.world()), game.actors(&scene).unwrap().0.moving);
        let table = image::gunzip(&std::fs::read(golden(&format!("{image}.moves.tsv.gz"))).unwrap()).unwrap();
        let rows: Vec<&str> = std::str::from_utf8(&table).unwrap().lines().skip(1).collect();
        assert_eq!(rows.len(), 2000);
        for row in rows {
            let cells: Vec<&str> = row.split('\t').collect();
            let number = |k: usize| cells[k].parse::<f32>().ok();
            let point = |k: usize| Some([number(k)?, number(k + 1)?, number(k + 2)?]);
            let [radius, check_height, ceiling_height] = point(6).unwrap();
            let (from, to, velocity_y) = (point(0).unwrap(), point(3).unwrap(), number(10).unwrap());
            let motion = Motion { from, to, velocity_y, was_on_ground: cells[9] == "1", room: Some(0) };
            let checked = world.check_frame(Shape { radius, check_height, ceiling_height }, motion, &moving);
            let numbers =
                (Some(checked.position), Some(checked.velocity_y), checked.floor.map(|hit| hit.y), checked.water);
            assert_eq!(numbers, (point(11), number(14), number(18), number(20)), "{image}: {row}");
            let touched = [checked.wall, checked.floor.map(|hit| hit.touch), checked.ceiling].map(name);
            assert_eq!(touched, [cells[16], cells[17], cells[19]], "{image}: {row}");
            assert_eq!(format!("{:#X}", checked.flags), cells[15], "{image}: {row}");

            let [floors, walls, ceilings] = ['f', 'w', 'c'].map(|list| cells[24].contains(list));
            let test = LineTest { floors, walls, ceilings, one_sided: cells[25] == "1" };
            let hit = world.line(from, point(21).unwrap(), test, &moving);
            assert_eq!(
                (&name(hit.map(|hit| hit.touch))[..], hit.map(|hit| hit.at)),
                (cells[26], point(27)),
                "{image}: {row}"
            );
        }
    }
}
