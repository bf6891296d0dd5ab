//! The search beside a player who tries things at random. Wherever he gets out, it must have a finding.

use crate::exploring::{explore, scene, walk_from};
use crate::support::arena::arena;
use crate::support::player::{Playground, heading};
use crate::support::*;
use glam::{Vec2, Vec3, Vec3Swizzles};
use plumb64::collision::Flag;
use plumb64::explore::{Body, Start, Walk};
use plumb64::level::Scene;
use plumb64::{Class, Finding, Mesh, Rule, Vertex};
use rayon::prelude::*;

#[derive(Debug, Clone, Copy)]
enum Weakness {
    /// Its width.
    Gap(f32),
    /// How far each wall stops short of it.
    OpenCorner(f32),
    /// Its angle in degrees.
    SharpCorner(f32),
    /// Its height.
    Fence(f32),
}

/// A small room with nothing around it, turned by any angle.
struct Room {
    mesh: Mesh,
    start: [f32; 3],
    weak_spot: Vec2,
}

impl Room {
    fn new(weakness: Weakness, turn: f32, shift: Vec2, is_sealed: bool) -> Self {
        let place = |p: [f32; 2]| Vec2::from_angle(turn).rotate(p.into()) + shift;
        let vertex = |p: [f32; 2], y: f32| [place(p).x, y, place(p).y].map(|v| v.round() as i16);
        let (floor, opening, start): (Vec<[f32; 2]>, Vec<[f32; 2]>, _) = match weakness {
            Weakness::SharpCorner(degrees) if !is_sealed => {
                let length = 70.0 / (degrees.to_radians() / 2.0).tan();
                (
                    vec![[0.0, 0.0], [70.0, length], [70.0, length + 60.0], [-70.0, length + 60.0], [-70.0, length]],
                    vec![],
                    [0.0, length.min(110.0)],
                )
            }
            Weakness::OpenCorner(short) if !is_sealed => (
                vec![[0.0, 0.0], [180.0, 0.0], [180.0, 180.0], [0.0, 180.0]],
                vec![[0.0, short], [0.0, 0.0], [short, 0.0]],
                [70.0, 70.0],
            ),
            _ => {
                let half = if let Weakness::Gap(width) = weakness { width / 2.0 } else { 60.0 };
                (
                    vec![[100.0, 0.0], [100.0, 160.0], [-100.0, 160.0], [-100.0, 0.0]],
                    vec![[-half, 0.0], [half, 0.0]],
                    [0.0, 70.0],
                )
            }
        };
        let mut triangles: Vec<[Vertex; 3]> =
            floor[1..].windows(2).map(|side| [floor[0], side[1], side[0]].map(|p| vertex(p, 0.0))).collect();
        let mut wall = |a: [f32; 2], b: [f32; 2], height: f32| {
            let [a, b, c, d] = [vertex(a, 0.0), vertex(b, 0.0), vertex(b, height), vertex(a, height)];
            triangles.extend([[a, b, c], [a, c, d]]);
        };
        let outline: Vec<[f32; 2]> = match (&opening[..], weakness) {
            ([], _) => floor.iter().chain(&floor[..1]).copied().collect(),
            ([left, _, right], _) => [right].into_iter().chain(&floor[1..]).chain([left]).copied().collect(),
            (ends, weakness) => {
                match weakness {
                    _ if is_sealed => wall(ends[0], ends[1], 200.0),
                    Weakness::Fence(height) => wall(ends[0], ends[1], height),
                    _ => {}
                }
                [&ends[1]].into_iter().chain(&floor).chain([&ends[0]]).copied().collect()
            }
        };
        outline.windows(2).for_each(|side| wall(side[0], side[1], 200.0));
        // Where a sharp corner begins to hold him.
        let hold = match weakness {
            Weakness::SharpCorner(degrees) if !is_sealed => 16.0 / (degrees.to_radians() / 2.0).tan(),
            _ => 0.0,
        };
        let start = place([start[0], start[1].max(hold + 50.0)]);
        Self { mesh: mesh_of(&triangles), start: [start.x, 0.0, start.y], weak_spot: place([0.0, 0.0]) }
    }
}

#[test]
fn of_500_gaps_corners_and_fences_each_that_plain_trial_passes_is_found_and_no_sealed_twin() {
    let judge = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut between = |least: f32, most: f32| least + random.f32() * (most - least);
        let weakness = match seed % 5 {
            0 | 1 => Weakness::Gap(between(3.0, 36.0)),
            2 => Weakness::OpenCorner(between(3.0, 18.0)),
            3 => Weakness::SharpCorner(between(10.0, 60.0)),
            _ => Weakness::Fence(between(20.0, 56.0).round()),
        };
        let (turn, shift) = (between(0.0, 6.3), Vec2::new(between(-900.0, 900.0), between(-900.0, 900.0)));
        let body = [Body::Adult, Body::Child, Body::Adult, Body::Human, Body::Adult, Body::Zora][seed as usize % 6];
        let [room, twin] = [false, true].map(|is_sealed| Room::new(weakness, turn, shift, is_sealed));
        let [found, in_twin] = [&room, &twin].map(|room| explore(walk_from(&room.mesh, body, room.start)).findings);
        let is_found = found.iter().any(|finding| matches!(finding.rule, Rule::Leak | Rule::Clip));
        let playground = Playground::new(&scene(&room.mesh, body), body);
        let tries = if is_found { 30 } else { 400 };
        let passes = !playground.ways_out(room.start, room.weak_spot, 14.0, tries, seed).is_empty();
        let is_wrong = (passes && !is_found) || found.len() > 1 || !in_twin.is_empty();
        let said: Vec<&str> = found.iter().chain(&in_twin).map(|finding| &finding.message[..]).collect();
        (is_found, passes, is_wrong.then(|| format!("seed {seed}, {body:?}, {weakness:?} at {turn}: {said:?}")))
    };
    let judged: Vec<_> = (0..500).into_par_iter().map(judge).collect();
    let (found, passed) = (judged.iter().filter(|one| one.0).count(), judged.iter().filter(|one| one.1).count());
    println!("the search finds {found}, and plain trial passes {passed}");
    let wrong: Vec<_> = judged.into_iter().filter_map(|one| one.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(passed > 150 && found < 450, "{passed} and {found}");
}

/// Switches a wall off, and lets him play in front of it. `None` if he has no floor there, or does not get out.
fn misses_with_a_wall_off(scene: &Scene, wall: usize, tries: usize) -> Option<Vec<String>> {
    let (mut scene, body) = (scene.clone(), Body::Adult);
    let corners = scene.mesh.corners(wall)?.map(|corner| Vec3::from(corner.map(f32::from)));
    let (middle, normal) = (
        corners.iter().sum::<Vec3>() / 3.0,
        Vec3::from(scene.mesh.triangles[wall].plane.normal.map(f32::from)) / 32767.0,
    );
    let floor = scene.world().floor((middle + normal * 60.0).into(), &scene.moving)?;
    let start = (middle + normal * 60.0).with_y(floor.y).into();
    Flag::IGNORE_ACTORS.set(&mut scene.mesh.triangles[wall], true);
    let size = corners.iter().map(|corner| corner.xz().distance(middle.xz())).fold(0.0, f32::max);
    let paths = Playground::new(&scene, body).ways_out(start, middle.xz(), size.min(200.0), tries, wall as u64);
    paths.first()?;
    let starts = vec![Start { position: start, yaw: 0, room: Some(0) }];
    let findings = Walk { starts, ..Walk::new(scene, body) }.explore(&mut |_| true).ok()??.findings;
    let is_told = |path: &&Vec<Vec3>| findings.iter().any(|finding| is_on_the_way(finding, path));
    let missed = paths.iter().filter(|path| !is_told(path)).take(1);
    Some(
        missed
            .map(|path| {
                format!(
                    "wall {wall} from {start:?}: {:?}",
                    path.iter().step_by(6).map(|p| p.round().to_array()).collect::<Vec<_>>()
                )
            })
            .collect(),
    )
}

fn is_on_the_way(finding: &Finding, path: &[Vec3]) -> bool {
    let is_near = |point: &[f32; 3]| path.iter().any(|p| p.xz().distance(Vec3::from(*point).xz()) < 120.0);
    matches!(finding.rule, Rule::Leak | Rule::Clip) && finding.walked.extent.iter().any(is_near)
}

fn random_walls(mesh: &Mesh, count: usize, seed: u64) -> Vec<usize> {
    let walls = (0..mesh.triangles.len()).filter(|&index| mesh.triangles[index].plane.class() == Class::Wall);
    fastrand::Rng::with_seed(seed).choose_multiple(walls, count)
}

fn assert_none_missed(judged: Vec<Vec<String>>, least: usize) {
    println!("he gets out by {} of the walls", judged.len());
    assert!(judged.len() >= least, "{}", judged.len());
    assert_eq!(judged.concat(), [""; 0]);
}

#[test]
fn with_a_wall_of_a_random_level_off_the_search_knows_each_way_that_he_gets_out() {
    let of_level = |seed: u64| {
        let scene = scene(&arena(seed, true).mesh, Body::Adult);
        let walls = random_walls(&scene.mesh, 6, seed);
        walls.into_iter().filter_map(|wall| misses_with_a_wall_off(&scene, wall, 150)).collect::<Vec<_>>()
    };
    assert_none_missed((0..8).into_par_iter().flat_map(of_level).collect(), 20);
}

#[test]
#[ignore = "needs the community's scenes in ../shared/samples"]
fn so_it_does_in_the_samples() {
    let mut judged = Vec::new();
    for scene in crate::samples::playable() {
        let walls = random_walls(&scene.mesh, 60, 1);
        judged.extend(walls.into_iter().filter_map(|wall| misses_with_a_wall_off(&scene, wall, 200)).take(5));
    }
    assert_none_missed(judged, 15);
}

#[test]
fn the_last_steps_of_each_leak_and_clip_take_him_out_from_rest() {
    let mut played = 0;
    for (seed, body) in (0..7).zip(Body::ALL) {
        let level = arena(seed, false);
        let playground = Playground::new(&scene(&level.mesh, body), body);
        for finding in explore(walk_from(&level.mesh, body, level.start)).findings {
            let moves = &finding.walked.moves;
            assert!(Vec3::from(moves[0].from).distance(level.start.into()) < 1.0, "{finding:?}");
            if finding.severity == plumb64::Severity::Error {
                let last = &moves[moves.iter().rposition(|step| step.from_rest).unwrap()..];
                let steps = last.iter().map(|step| (step.kind, heading(step.yaw), usize::from(step.frames)));
                let terrain = playground.terrain();
                let (_, ending) = playground.play(&terrain, playground.put(&terrain, last[0].from), steps);
                assert_eq!(ending, Some(plumb64::explore::Ending::FellOut), "{body:?}: {finding:?}");
                played += 1;
            }
        }
    }
    assert!(played >= 25, "{played}");
}
