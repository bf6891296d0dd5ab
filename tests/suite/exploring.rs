//! The player's moves and the search, on levels whose faults are known.

use crate::support::arena::arena;
use crate::support::*;
use plumb64::collision::surface::{EXIT, FLOOR_EFFECT, WALL_TYPE};
use plumb64::demo::Builder;
use plumb64::explore::{Body, Start, Walk, WalkResult};
use plumb64::level::{Door, DoorKind, Level, Scene, SceneHeader, Spawn};
use plumb64::{Mesh, Rule};
use serde_json::Value;

pub fn scene(mesh: &Mesh, body: Body) -> Scene {
    Scene { mesh: mesh.clone(), engine: Some(body.game().engine()), ..Scene::default() }
}

pub fn walk_from(mesh: &Mesh, body: Body, from: [f32; 3]) -> Walk {
    let starts = vec![Start { position: from, yaw: 0, room: None }];
    Walk { starts, ..Walk::new(scene(mesh, body), body) }
}

pub fn explore(walk: Walk) -> WalkResult {
    walk.explore(&mut |_| true).unwrap().unwrap()
}

fn rules(walk: Walk) -> Vec<&'static str> {
    explore(walk).findings.iter().map(|finding| finding.rule.name()).collect()
}

pub fn golden_mesh(name: &str) -> Mesh {
    plumb64::read_mesh(golden(name), &Default::default()).unwrap()
}

const TRAPS_START: [f32; 3] = [-254.0, -204.0, 447.0];

#[test]
fn the_traps_give_their_seven_faults_and_their_twin_nothing() {
    let answers: Value = serde_json::from_slice(&std::fs::read(golden("scenes/traps.json")).unwrap()).unwrap();
    for body in [Body::Adult, Body::Child, Body::Human] {
        let findings = explore(walk_from(&golden_mesh("scenes/traps.zscene"), body, TRAPS_START)).findings;
        assert_eq!(findings.len(), 7, "{body:?}: {findings:#?}");
        for fault in answers["faults"].as_array().unwrap() {
            let bound = |side: &str, k: usize| fault[side][k].as_f64().unwrap() as f32;
            let is_there =
                |p: [f32; 3]| (0..3).all(|k| (bound("min", k) - 60.0..=bound("max", k) + 60.0).contains(&p[k]));
            let finding = findings.iter().find(|finding| is_there(finding.position));
            let finding = finding.unwrap_or_else(|| panic!("{body:?} misses {fault}"));
            assert_eq!(finding.rule.name(), fault["finding"], "{body:?}");
            assert!(finding.route[0] == TRAPS_START && !finding.triangles.is_empty(), "{finding:?}");
        }
        assert_eq!(rules(walk_from(&golden_mesh("scenes/traps-sound.zscene"), body, TRAPS_START)), [""; 0]);
    }
}

#[test]
fn so_do_random_levels_of_other_sizes_angles_and_places() {
    let mut wrong = Vec::new();
    for (seed, body) in (0..24).zip([Body::Adult, Body::Child, Body::Human].into_iter().cycle()) {
        for level in [arena(seed, false), arena(seed, true)] {
            let mut findings = explore(walk_from(&level.mesh, body, level.start)).findings;
            for (feature, [x, _, z], slack) in level.faults {
                let is_near = |p: [f32; 3]| (p[0] - x).hypot(p[2] - z) <= slack;
                match findings.iter().position(|finding| feature.is_told_by(finding.rule) && is_near(finding.position))
                {
                    Some(found) => drop(findings.remove(found)),
                    None => wrong.push(format!("seed {seed} misses {feature:?} at {x} {z}")),
                }
            }
            wrong.extend(findings.iter().map(|extra| format!("seed {seed}: {:?} {}", extra.position, extra.message)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn findings_are_the_same_on_any_number_of_threads_and_a_plain_flood_finds_no_more() {
    let traps = walk_from(&golden_mesh("scenes/traps.zscene"), Body::Adult, TRAPS_START);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| explore(traps.clone()))
    };
    assert!(on(1) == on(2) && on(1) == on(7));
    assert_eq!(rules(Walk { is_plain: true, ..traps.clone() }), rules(traps));
}

#[test]
fn a_search_can_be_stopped_and_says_when_its_budget_cut_it_short() {
    let traps = walk_from(&golden_mesh("scenes/traps.zscene"), Body::Adult, TRAPS_START);
    assert!(traps.clone().explore(&mut |places| places < 100).unwrap().is_none());
    let short = explore(Walk { most_places: 2900, ..traps });
    let is_of_a_whole_search = |rule: Rule| matches!(rule, Rule::Trap | Rule::UnreachableExit);
    assert!(short.is_cut_short && short.places < 3100 && !short.findings.is_empty());
    assert!(!short.findings.iter().any(|finding| is_of_a_whole_search(finding.rule)));
}

/// A walled hall from x -300 to 600, with whatever `build` puts between the start and an exit at its far end.
fn hall(exit_height: i16, build: impl FnOnce(&mut Builder)) -> Mesh {
    let mut b = Builder::default();
    b.surface(&[(EXIT, 1)]).floor([500, -100], [600, 100], exit_height);
    b.surface(&[]).floor([-300, -100], [0, 100], 0);
    let corners = [[-300, -100], [600, -100], [600, 100], [-300, 100]];
    (0..4).for_each(|k| _ = b.wall(corners[k], corners[(k + 1) % 4], [-400, 900]));
    build(&mut b);
    b.finish()
}

/// The bodies that reach the hall's exit.
fn reach_the_exit(mesh: &Mesh, doors: &[Door]) -> String {
    let reaches = |&body: &Body| {
        let found = rules(Walk {
            doors: doors.iter().cloned().enumerate().collect(),
            ..walk_from(mesh, body, [-200.0, 0.0, 0.0])
        });
        assert!(!found.contains(&"leak") && !found.contains(&"clip"), "{body:?}: {found:?}");
        !found.contains(&"unreachable-exit")
    };
    Body::ALL.into_iter().filter(reaches).map(Body::name).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_body_takes_the_ledges_and_ladders_that_it_can() {
    let step = |height: i16, wall_type: u32| {
        let mesh = hall(height, |b| {
            b.floor([0, -100], [500, 100], height);
            b.surface(&[(WALL_TYPE, wall_type)]).wall([0, -100], [0, 100], [0, height]);
        });
        reach_the_exit(&mesh, &[])
    };
    assert_eq!(step(40, 0), "adult child human deku goron zora deity");
    assert_eq!(step(48, 0), "adult child human deku zora deity");
    assert_eq!(step(70, 0), "adult child human zora deity");
    assert_eq!(step(110, 0), "adult zora deity");
    assert_eq!(step(130, 0), "deity");
    assert_eq!(step(60, 1), "");
    assert_eq!(step(500, 2), "adult child human deku goron zora deity");
    assert_eq!(step(500, 4), "adult child human deku goron zora deity");
}

#[test]
fn a_jump_and_a_grab_cross_a_pit_and_swimmers_cross_a_pool() {
    let pit = |width: i16, water: bool| {
        let mut mesh = hall(0, |b| {
            b.floor([0, -100], [width, 100], -300);
            b.floor([width, -100], [500, 100], 0);
            b.wall([0, 100], [0, -100], [-300, 0]);
            b.wall([width, -100], [width, 100], [-300, 0]);
        });
        mesh.water_boxes.extend(water.then_some(plumb64::WaterBox {
            corner: [0, -10, -100],
            size: [width, 200],
            properties: 0,
        }));
        reach_the_exit(&mesh, &[])
    };
    assert_eq!(pit(180, false), "adult human zora deity");
    assert_eq!(pit(450, false), "deity");
    assert_eq!(pit(450, true), "adult child human deku zora deity");
}

#[test]
fn doors_crawlspaces_and_steep_slopes_let_through_whom_they_should() {
    let barrier = |wall_type: u32| {
        hall(0, |b| {
            b.floor([0, -100], [500, 100], 0);
            b.quad([[0, 32, -100], [40, 32, -100], [40, 32, 100], [0, 32, 100]]);
            b.wall([0, -100], [0, 100], [32, 900]);
            b.wall([40, 100], [40, -100], [32, 900]);
            b.surface(&[(WALL_TYPE, wall_type)]).wall([0, -100], [0, 100], [0, 32]);
            b.wall([40, 100], [40, -100], [0, 32]);
        })
    };
    assert_eq!(reach_the_exit(&barrier(0), &[]), "");
    assert_eq!(reach_the_exit(&barrier(5), &[]), "child");
    let door = Door { kind: DoorKind::Hinged, position: [20, 0, 0], yaw: 0x4000, rooms: [0, 1], ..Door::default() };
    assert_eq!(reach_the_exit(&barrier(0), &[door]), "adult child human deku goron zora deity");

    let slope = |effect: u32| {
        let mesh = hall(600, |b| {
            b.surface(&[(FLOOR_EFFECT, effect)]).quad([[0, 0, -100], [0, 0, 100], [500, 600, 100], [500, 600, -100]]);
        });
        reach_the_exit(&mesh, &[])
    };
    assert_eq!([slope(0), slope(1)], ["adult child human deku goron zora deity", "goron"]);
}

#[test]
fn more_speed_clips_a_corner_that_holds_a_run() {
    let [a, b, c] = [[0, 0], [600, 0], [600, 600]];
    let mut builder = Builder::default();
    builder.floor([0, 0], [600, 600], 0);
    [[a, b], [b, c], [c, a]].iter().for_each(|&[from, to]| _ = builder.wall(from, to, [0, 300]));
    let room = walk_from(&builder.finish(), Body::Adult, [400.0, 0.0, 100.0]);
    assert_eq!(rules(room.clone()), [""; 0]);
    assert!(rules(Walk { speed: Some(16.0), ..room }).contains(&"clip"));
}

#[test]
fn a_leak_behind_a_wall_that_ends_above_the_ground_blames_that_wall() {
    let mut b = Builder::default();
    b.floor([-300, -100], [300, 100], 0);
    [[[-300, -100], [300, -100]], [[300, 100], [-300, 100]], [[-300, 100], [-300, -100]]]
        .iter()
        .for_each(|&[from, to]| _ = b.wall(from, to, [0, 300]));
    let hanging = b.wall([0, -100], [0, 100], [30, 300]);
    let findings = explore(walk_from(&b.finish(), Body::Adult, [-200.0, 0.0, 0.0])).findings;
    assert_eq!(findings.len(), 1, "{findings:#?}");
    assert!(
        (hanging..hanging + 2).contains(&findings[0].triangles[0]) && findings[0].message.contains("under this wall")
    );
}

/// A floor that reaches `floor` from the origin, with walls that face inward at `pen`.
pub fn pen(floor: i16, pen: i16) -> Mesh {
    let mut b = Builder::default();
    b.floor([-floor, -floor], [floor, floor], 0);
    let corners = [[-pen, -pen], [pen, -pen], [pen, pen], [-pen, pen]];
    (0..4).for_each(|k| _ = b.wall(corners[k], corners[(k + 1) % 4], [0, 300]));
    b.finish()
}

#[test]
fn a_fall_is_blamed_on_water_only_if_he_swam() {
    // Vines run from the pen's floor out over nothing, and he lets go of them there.
    let mut b = Builder::default();
    b.floor([-200, -200], [200, 200], 0);
    let corners = [[-200, -200], [200, -200], [200, 200], [-200, 200]];
    for k in 1..4 {
        b.wall(corners[k], corners[(k + 1) % 4], [0, if k == 1 { 150 } else { 600 }]);
    }
    b.surface(&[(WALL_TYPE, 4)]).wall([-200, -200], [900, -200], [0, 600]);
    let findings = explore(walk_from(&b.finish(), Body::Adult, [0.0; 3])).findings;
    let said: Vec<&str> = findings.iter().map(|finding| finding.message.as_str()).collect();
    assert!(said.iter().any(|words| words.contains("no floor below")), "{said:?}");
    assert!(!said.iter().any(|words| words.contains("water")), "{said:?}");
}

#[test]
fn a_leak_through_a_face_has_the_remedy_of_its_finding_or_no_command() {
    let command = |mesh: &Mesh, from: [f32; 3]| {
        let findings = explore(walk_from(mesh, Body::Adult, from)).findings;
        let leak = findings.into_iter().find(|finding| finding.message.contains(" through ")).unwrap();
        leak.remedy.command.map(|command| command.words().join(" "))
    };
    let mut b = Builder::default();
    for (x, z) in [-300, -100, 100].into_iter().flat_map(|x| [-300, -100, 100].map(|z| (x, z))) {
        b.floor([x, z], [x + 200, z + 200], 0);
    }
    let corners = [[-300, -300], [300, -300], [300, 300], [-300, 300]];
    (0..4).for_each(|k| _ = b.wall(corners[k], corners[(k + 1) % 4], [0, 300]));
    let mut turned = b.finish();
    turned.triangles[8..10].iter_mut().for_each(|triangle| triangle.plane.normal[1] = -32767);
    assert_eq!(command(&turned, [200.0, 0.0, 200.0]).as_deref(), Some("fix 8-9"));

    // A wall that stands alone, with its back to him and the end of the floor.
    let mut b = Builder::default();
    b.floor([-300, -300], [300, 300], 0);
    (0..3).for_each(|k| _ = b.wall(corners[k], corners[k + 1], [0, 300]));
    b.wall([-290, -900], [-290, 900], [-50, 400]);
    assert_eq!(command(&b.finish(), [0.0; 3]), None);
}

#[test]
fn he_does_not_start_at_the_spawns_of_a_cutscene() {
    let header = |layer: usize, x: i16| {
        let spawn = Spawn { position: [x, 0, 0], yaw: 0, room: Some(0), ..Spawn::default() };
        SceneHeader { layer, spawns: Some(vec![spawn]), ..SceneHeader::default() }
    };
    let with_a_spawn_outside = |layer: usize, body: Body| {
        let level = Level { headers: vec![header(0, 0), header(layer, 300)], ..Level::default() };
        rules(Walk::new(Scene { level, ..scene(&pen(400, 100), body) }, body)).contains(&"leak")
    };
    assert!(with_a_spawn_outside(3, Body::Adult));
    assert!(!with_a_spawn_outside(4, Body::Adult) && !with_a_spawn_outside(1, Body::Human));
}

#[test]
fn the_floor_reached_is_the_area_that_he_gets_to() {
    let share = |mesh: &Mesh| explore(walk_from(mesh, Body::Adult, [0.0; 3])).coverage.share;
    assert!(share(&pen(5000, 100)) < 0.001);
    assert!((share(&pen(600, 300)) - 0.25).abs() < 0.02, "{}", share(&pen(600, 300)));
    assert!(share(&pen(300, 300)) > 0.99 && share(&pen(3000, 3000)) > 0.99);

    let mut pool = pen(600, 300);
    pool.water_boxes.push(plumb64::WaterBox { corner: [-600, 150, -600], size: [1200, 1200], properties: 0 });
    assert!((share(&pool) - 0.25).abs() < 0.02, "{}", share(&pool));
}
