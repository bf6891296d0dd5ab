//! A walk that plays again only what a change can affect, beside a whole one.

use crate::exploring::{explore, walk_from};
use crate::support::arena::arena;
use plumb64::Mesh;
use plumb64::check::FindingChanges;
use plumb64::explore::{Body, Walk, WalkResult};
use plumb64::patch::Edit;

fn again(mesh: &Mesh, start: [f32; 3], earlier: Option<&WalkResult>) -> WalkResult {
    let earlier = earlier.and_then(|earlier| earlier.trail.clone());
    explore(Walk { keeps_trail: true, earlier, ..walk_from(mesh, Body::Adult, start) })
}

#[track_caller]
fn assert_same_findings(quick: &WalkResult, whole: &WalkResult) {
    let FindingChanges { brought, removed } = FindingChanges::between_extents(&quick.findings, &whole.findings);
    assert!(brought.is_empty() && removed.is_empty(), "missed {brought:#?}, invented {removed:#?}");
    assert_eq!(quick.coverage.reached, whole.coverage.reached);
    assert!(quick.places.abs_diff(whole.places) * 200 <= whole.places, "{} for {}", quick.places, whole.places);
}

#[test]
fn after_an_edit_it_finds_what_a_whole_walk_does_and_plays_far_less() {
    let (mut played, mut all) = (0, 0);
    for seed in 0..6 {
        let (level, mut random) = (arena(seed, seed % 2 == 0), fastrand::Rng::with_seed(seed));
        let (mut mesh, mut last) = (level.mesh.clone(), again(&level.mesh, level.start, None));
        for _ in 0..3 {
            let walls = (0..mesh.triangles.len()).filter(|&i| mesh.triangles[i].plane.normal[1] == 0);
            let wall = random.choice(walls.collect::<Vec<usize>>()).unwrap();
            let index = usize::from(mesh.triangles[wall].indices()[0]);
            let to = mesh.vertices[index].map(|value| value + random.i16(-60..60));
            let edit = if random.bool() { Edit::Flip(vec![wall]) } else { Edit::MoveVertex { index, to } };
            mesh = edit.apply(&mesh, Default::default()).unwrap().mesh;
            last = again(&mesh, level.start, Some(&last));
            assert_same_findings(&last, &explore(walk_from(&mesh, Body::Adult, level.start)));
            (played, all) = (played + last.frames - last.frames_recalled, all + last.frames);
        }
    }
    assert!(played * 3 < all, "{played} of {all}");
}

#[test]
fn an_exporter_may_number_the_triangles_anew() {
    let level = arena(1, false);
    let first = again(&level.mesh, level.start, None);
    let mut mesh = level.mesh.clone();
    mesh.triangles.rotate_left(17);
    let (quick, whole) = (again(&mesh, level.start, Some(&first)), again(&mesh, level.start, None));
    assert_same_findings(&quick, &whole);
    assert!(quick.frames_recalled * 10 > quick.frames * 9);
    let blamed = |walk: &WalkResult| walk.findings.iter().map(|one| one.triangles.clone()).collect::<Vec<_>>();
    assert_eq!(blamed(&quick), blamed(&whole));
}

#[test]
fn a_trail_of_another_body_or_other_water_is_not_used() {
    let level = arena(2, false);
    let first = again(&level.mesh, level.start, None);
    let child =
        Walk { keeps_trail: true, earlier: first.trail.clone(), ..walk_from(&level.mesh, Body::Child, level.start) };
    assert_eq!(explore(child).frames_recalled, 0);
    let mut dry = level.mesh.clone();
    dry.water_boxes.clear();
    assert_eq!(again(&dry, level.start, Some(&first)).frames_recalled, 0);
}
