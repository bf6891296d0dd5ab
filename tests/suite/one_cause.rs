//! One cause is one finding, and what the player can never meet is housekeeping.

use crate::exploring::{explore, walk_from};
use crate::flipped::turn_over;
use plumb64::collision::surface::{CONVEYOR_DIRECTION, CONVEYOR_SPEED, EXIT, FLOOR_PROPERTY};
use plumb64::collision::{EscapeWay, Flag, Move};
use plumb64::demo::Builder;
use plumb64::explore::{Body, Start, Walk};
use plumb64::level::{Door, DoorKind};
use plumb64::{Finding, Mesh, Rule, WaterBox};

fn findings(mesh: &Mesh) -> Vec<Finding> {
    explore(walk_from(mesh, Body::Adult, [0.0; 3])).findings
}

/// A pen whose north wall has a stretch of this height, which may be none, from x -50 to 50.
fn pen_with_a_stretch(b: &mut Builder, height: i16) {
    let outline = [[50, -200], [200, -200], [200, 200], [-200, 200], [-200, -200], [-50, -200]];
    outline.windows(2).for_each(|side| _ = b.wall(side[0], side[1], [0, 300]));
    if height > 0 {
        b.wall([-50, -200], [50, -200], [0, height]);
    }
}

#[test]
fn a_rim_around_four_sides_is_one_leak_with_its_length() {
    let mut b = Builder::default();
    b.floor([-300, -200], [300, 200], 0);
    let [leak] = &findings(&b.finish())[..] else { panic!() };
    let length: f32 = leak.message.split("rim is about ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((1800.0..=2200.0).contains(&length), "{}", leak.message);
}

#[test]
fn all_that_lies_beyond_a_low_wall_is_counted_under_it() {
    let mut b = Builder::default();
    pen_with_a_stretch(&mut b, 38);
    b.floor([-700, -700], [400, 700], 0);
    b.floor([600, -700], [1200, 700], 0);
    // Two pits between those floors.
    for z in [-700, 100] {
        b.floor([400, z], [600, z + 600], -300);
        b.pen([400, z], [600, z + 600], [-300, 0]);
    }
    b.floor([400, -100], [600, 100], 0);
    let found = findings(&b.finish());
    let [breach] = &found[..] else { panic!("{found:?}") };
    assert!(breach.position[0].abs() < 60.0 && (breach.position[2] + 200.0).abs() < 20.0, "{breach:?}");
    assert!(breach.rule == Rule::Leak && breach.walked.consequences >= 3, "{breach:?}");
    assert!(breach.message.contains("over a low wall") && breach.message.contains("with a backflip"), "{breach:?}");
    assert!(breach.walked.moves.iter().any(|step| step.kind == Move::Backflip && step.from_rest));
}

#[test]
fn water_with_no_floor_is_beyond_the_edge_that_he_leaves_for_it() {
    let mut b = Builder::default();
    pen_with_a_stretch(&mut b, 0);
    b.floor([-200, -200], [200, 200], 0);
    let mut mesh = b.finish();
    mesh.water_boxes.push(WaterBox { corner: [-900, -150, -900], size: [1800, 1800], properties: 0x3F << 13 });
    let found = findings(&mesh);
    assert!(found.len() == 1 && (found[0].position[2] + 200.0).abs() < 20.0, "{found:?}");
}

#[test]
fn a_walled_town_below_a_narrow_drop_keeps_each_of_its_holes() {
    let mut b = Builder::default();
    b.surface(&[]).floor([-40, -100], [40, 100], 0);
    [[[40, -100], [40, 100]], [[40, 100], [-40, 100]], [[-40, 100], [-40, -100]]]
        .into_iter()
        .for_each(|[from, to]| _ = b.wall(from, to, [0, 300]));
    b.surface(&[(EXIT, 1)]).floor([-40, 60], [40, 100], 1);
    b.surface(&[]);
    for (x, z) in
        (-5..5).flat_map(|x| (-9..1).map(move |z| (x, z))).filter(|at| ![(-4, -7), (3, -7), (0, -8)].contains(at))
    {
        b.floor([x * 200, z * 200], [x * 200 + 200, z * 200 + 200], -300);
    }
    b.pen([-1000, -1800], [1000, 200], [-300, 300]);
    let found = findings(&b.finish());
    assert!(found.len() == 3 && found.iter().all(|leak| leak.position[1] == -300.0), "{found:?}");
}

/// A walled yard of nine tiles, and the triangles of the middle one. The tile east of that is at this height.
fn yard_with_a_step(height: i16) -> (Mesh, [usize; 2]) {
    let mut b = Builder::default();
    b.floor([100, -100], [300, 100], 0);
    for (x, z) in (0..9).map(|k| (k % 3 * 200 - 100, k / 3 * 200 - 300)).filter(|&at| at != (100, -100)) {
        b.floor([x, z], [x + 200, z + 200], if (x, z) == (300, -100) { height } else { 0 });
    }
    let mut corners = [[300, -100], [500, -100], [500, 100], [300, 100], [300, -100]];
    if height > 0 {
        corners.reverse();
    }
    corners.windows(2).for_each(|side| _ = b.wall(side[0], side[1], [height.min(0), height.max(0)]));
    b.pen([-100, -300], [500, 300], [-100, 400]);
    (b.finish(), [0, 1])
}

#[test]
fn a_faulty_floor_is_one_leak_from_a_ledge_above_it_and_across_a_pit_beside_it() {
    for height in [70, -60] {
        let (mut mesh, middle) = yard_with_a_step(height);
        assert_eq!(findings(&mesh).len(), 0, "the yard is sound");
        middle.into_iter().for_each(|triangle| turn_over(&mut mesh, triangle));
        let found = findings(&mesh);
        let [leak] = &found[..] else { panic!("{height}: {found:?}") };
        assert!(leak.message.contains("through a floor that faces down"), "{}", leak.message);
        let ways: Vec<EscapeWay> = leak.walked.escapes.iter().map(|escape| escape.way).collect();
        assert!(ways.iter().all(|&way| way == EscapeWay::ThroughFloor), "{height}: {ways:?}");
        assert!(leak.walked.escapes.iter().any(|escape| escape.at.y == f32::from(height)), "{height} was not tried");
    }
}

#[test]
fn wedges_along_one_crack_are_one_trap() {
    // Going up under a flat ceiling, he is lifted to where it holds him fast.
    let mut b = Builder::default();
    b.floor([-200, -200], [100, 200], 0);
    b.quad([[100, 0, -200], [100, 0, 200], [400, 130, 200], [400, 130, -200]]);
    b.quad([[150, 130, -200], [400, 130, -200], [400, 130, 200], [150, 130, 200]]);
    b.pen([-200, -200], [400, 200], [0, 300]);
    let found = findings(&b.finish());
    assert!(found.len() == 1 && found[0].message.contains("wedged"), "{found:?}");
}

#[test]
fn a_fault_that_he_cannot_come_near_is_housekeeping_after_a_walk() {
    let mut b = Builder::default();
    // Two yards of nine tiles, each with its middle one flipped and a slit. He is in the first.
    for west in [-300, 400] {
        for (x, z) in [0, 200, 400].into_iter().flat_map(|x| [-300, -100, 100].map(|z| (west + x, z))) {
            b.floor([x, z], [x + if (x, z) == (west, -300) { 192 } else { 200 }, z + 200], 0);
        }
        b.pen([west, -300], [west + 600, 300], [0, 300]);
    }
    b.floor([-300, -300], [1000, 300], -90);
    let mut mesh = b.finish();
    [8, 9, 34, 35].into_iter().for_each(|triangle| turn_over(&mut mesh, triangle));
    let scene = plumb64::level::Scene { mesh, ..Default::default() };
    let suspects = scene.rule_findings();
    assert_eq!(suspects.len(), 4, "{suspects:#?}");
    let starts = vec![Start { position: [200.0, 0.0, 200.0], yaw: 0, room: None }];
    let unmet = explore(Walk { starts, has_every_start: true, ..Walk::new(scene, Body::Adult) }).out_of_reach;
    assert!(unmet.len() == 2 && unmet.iter().all(|(_, position)| position[0] > 400.0), "{unmet:?}");
}

#[test]
fn indoors_he_does_not_hop() {
    let mut b = Builder::default();
    pen_with_a_stretch(&mut b, 38);
    b.floor([-200, -200], [200, 200], 0);
    let starts = vec![Start { position: [0.0; 3], yaw: 0, room: Some(1) }];
    let walk = Walk { starts, ..walk_from(&b.finish(), Body::Adult, [0.0; 3]) };
    let leaks = |indoor_rooms: Vec<u8>| explore(Walk { indoor_rooms, ..walk.clone() }).findings.len();
    assert_eq!([leaks(vec![0]), leaks(vec![1])], [1, 0]);
}

#[test]
fn a_current_holds_back_all_but_the_zora_and_a_conveyor_nobody() {
    let reaches_the_exit = |body: Body, speed: u32, depth: i16| {
        let mut b = Builder::default();
        b.surface(&[]).floor([-100, -100], [100, 100], 0);
        b.quad([[100, 0, -100], [100, 0, 100], [300, -depth, 100], [300, -depth, -100]]);
        let belt =
            b.surface(&[(CONVEYOR_SPEED, speed), (CONVEYOR_DIRECTION, 48)]).floor([300, -100], [900, 100], -depth);
        b.surface(&[(EXIT, 1)]).floor([900, -100], [1000, 100], -depth);
        b.surface(&[]).pen([-100, -100], [1000, 100], [-200, 300]);
        let mut mesh = b.finish();
        mesh.triangles[belt..belt + 2].iter_mut().for_each(|triangle| Flag::CONVEYOR.set(triangle, depth == 0));
        mesh.water_boxes.push(WaterBox { corner: [100, -5, -100], size: [900, 200], properties: 0x3F << 13 });
        explore(walk_from(&mesh, body, [0.0; 3])).findings.is_empty()
    };
    assert!(reaches_the_exit(Body::Adult, 3, 0) && reaches_the_exit(Body::Adult, 1, 150));
    assert!(!reaches_the_exit(Body::Adult, 3, 150) && reaches_the_exit(Body::Zora, 3, 150));
}

#[test]
fn a_door_leads_to_the_exit_on_its_threshold() {
    let mut b = Builder::default();
    b.surface(&[]).floor([-200, -200], [200, 200], 0);
    b.pen([-200, -200], [200, 200], [0, 300]);
    b.surface(&[(EXIT, 1)]).floor([205, -30], [235, 30], 0);
    let door = Door { kind: DoorKind::Hinged, position: [200, 0, 0], yaw: 0x4000, rooms: [0, 0], ..Door::default() };
    let walk = walk_from(&b.finish(), Body::Adult, [0.0; 3]);
    let rules =
        |doors| explore(Walk { doors, ..walk.clone() }).findings.iter().map(|found| found.rule).collect::<Vec<_>>();
    assert_eq!([rules(vec![]), rules(vec![(0, door)])], [vec![Rule::UnreachableExit], vec![]]);
}

#[test]
fn a_clip_in_a_fall_to_a_void_plane_is_nothing() {
    // Two walls meet at 14 degrees, 200 beyond the edge of a cliff.
    let rules = |cliff: i16| {
        let mut b = Builder::default();
        b.surface(&[]).floor([-200, -200], [cliff, 200], 0);
        b.wall([100, -25], [300, 0], [-900, 300]);
        b.wall([300, 0], [100, 25], [-900, 300]);
        b.wall([100, 25], [100, 200], [-900, 300]);
        b.wall([100, -200], [100, -25], [-900, 300]);
        b.pen([-200, -200], [900, 200], [-900, 300]);
        b.surface(&[(FLOOR_PROPERTY, 12)]).floor([-2000, -2000], [2000, 2000], -900);
        findings(&b.finish()).iter().map(|found| found.rule).collect::<Vec<_>>()
    };
    assert_eq!([rules(100), rules(400)], [vec![], vec![Rule::Clip]]);
}

#[test]
fn a_void_plane_takes_him_even_once_he_has_flown_past_its_end() {
    // He is beyond the plane long before he has fallen 200, but the game keeps its last floor's property.
    let leaks = |plane_to_x: i16| {
        let mut b = Builder::default();
        b.surface(&[]).floor([-200, -200], [200, 200], 0);
        pen_with_a_stretch(&mut b, 0);
        b.surface(&[(FLOOR_PROPERTY, 12)]).floor([-260, -260], [plane_to_x, -100], -900);
        findings(&b.finish()).iter().filter(|found| found.rule == Rule::Leak).count()
    };
    assert_eq!([leaks(260), leaks(-200)], [0, 1]);
}
