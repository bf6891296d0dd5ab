//! Against a baseline, a reordered export or a moved spawn brings nothing new, and a new hole does.

use crate::exploring::{explore, scene};
use crate::support::arena::arena;
use crate::support::*;
use glam::Vec3;
use plumb64::Mesh;
use plumb64::collision::surface::Special;
use plumb64::explore::{Body, Start, Walk};
use plumb64::level::Scene;

/// What went wrong in so many trials of a reordering and of a moved start, and with each of `holes` opened.
fn surprises(scene: &Scene, start: [f32; 3], trials: usize, holes: &[usize]) -> Vec<String> {
    let (sandbox, mut random, mut surprises) = (Sandbox::new(), fastrand::Rng::with_seed(5), Vec::new());
    let news = |mesh: &Mesh, [x, y, z]: [f32; 3], option: &str| {
        sandbox.save("scene.zscene", mesh);
        let document = sandbox.json(&format!("explore scene.zscene --from {x} {y} {z} {option} known.json"));
        let walked = document["findings"].as_array().unwrap().iter().filter(|finding| finding["route"].is_array());
        walked.map(|finding| format!("{} at {}", finding["rule"], finding["position"])).collect::<Vec<_>>()
    };
    news(&scene.mesh, start, "--write-baseline");
    for _ in 0..trials {
        let mut reordered = scene.mesh.clone();
        random.shuffle(&mut reordered.triangles);
        surprises.extend(news(&reordered, start, "--baseline").into_iter().map(|new| format!("reordered: {new}")));
        let moved =
            [start[0] + f32::from(random.i8(-20..=20)), start[1] + 20.0, start[2] + f32::from(random.i8(-20..=20))];
        surprises
            .extend(news(&scene.mesh, moved, "--baseline").into_iter().map(|new| format!("from {moved:?}: {new}")));
    }
    for &floor in holes {
        let mut holed = scene.mesh.clone();
        holed.triangles.remove(floor);
        let is_new = news(&holed, start, "--baseline").iter().any(|new| new.contains("leak"));
        surprises.extend((!is_new).then(|| format!("from {start:?}, no leak without triangle {floor}")));
    }
    surprises
}

/// Those that he can fall through, that he gets all over, and that are not near the start or a known leak.
fn floors_over_nothing(scene: &Scene, start: [f32; 3], most: usize) -> Vec<usize> {
    let starts = vec![Start { position: start, yaw: 0, room: None }];
    let bare = Scene { mesh: scene.mesh.clone(), ..Scene::default() };
    let (walk, world) = (explore(Walk { starts, ..Walk::new(bare.clone(), Body::Adult) }), scene.world());
    let is_one = |&floor: &usize| {
        let [a, b, c] = world.faces[floor].corners.map(Vec3::from);
        let (middle, sides) = ((a + b + c) / 3.0, a.distance(b) + b.distance(c) + c.distance(a));
        let is_near = |p: &[f32; 3]| middle.distance((*p).into()) < sides / 2.0 + 100.0;
        walk.coverage.reached[floor]
            && !walk.coverage.missed_parts.contains_key(&floor)
            && world.faces[floor].normal[1] > 0.8
            && (b - a).cross(c - a).length() / sides > 20.0
            && scene.mesh.surface(floor).and_then(|surface| Special::of(surface, Body::Adult.game())).is_none()
            && world.floor((middle - Vec3::Y * 3.0).into(), &scene.moving).is_none()
            && world.water(middle.into(), None, &scene.moving).is_none()
            && !is_near(&start)
            && !walk
                .findings
                .iter()
                .any(|known| known.walked.consequences > 0 && known.route.iter().rev().take(6).any(is_near))
    };
    let has_no_twin = |&floor: &usize| {
        let mut holed = bare.clone();
        holed.mesh.triangles.remove(floor);
        let middle = world.faces[floor].corners.map(Vec3::from).iter().sum::<Vec3>() / 3.0;
        holed.world().floor((middle + Vec3::Y * 30.0).into(), &scene.moving).is_none()
    };
    let mut floors: Vec<usize> = (0..world.faces.len()).filter(is_one).collect();
    fastrand::Rng::with_seed(9).shuffle(&mut floors);
    floors.into_iter().filter(has_no_twin).take(most).collect()
}

#[test]
fn in_random_levels() {
    let level = arena(3, false);
    let start = (Vec3::from(level.start) + Vec3::X * 600.0).into();
    let scene = scene(&level.mesh, Body::Adult);
    let holes = floors_over_nothing(&scene, start, 2);
    assert_eq!((surprises(&scene, start, 2, &holes), holes.len()), (Vec::new(), 2));
}

#[test]
#[ignore = "needs the community's scenes in ../shared/samples"]
fn in_the_samples() {
    let (mut wrong, mut holes_left) = (Vec::new(), 20);
    for scene in crate::samples::playable() {
        let start = Walk::new(scene.clone(), Body::Adult).starts[0].position;
        let holes = floors_over_nothing(&scene, start, holes_left.min(8));
        holes_left -= holes.len();
        wrong.extend(surprises(&scene, start, 4, &holes));
    }
    assert_eq!((wrong, holes_left), (Vec::new(), 0));
}
