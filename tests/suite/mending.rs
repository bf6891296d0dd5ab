//! What `mend` changes, and what it leaves.

use crate::support::arena::arena;
use crate::support::*;
use plumb64::check::{FindingFilter, Interrupt, WalkOptions};
use plumb64::collision::Flag;
use plumb64::collision::surface::{EXIT, MATERIAL};
use plumb64::demo::Builder;
use plumb64::explore::Body;
use plumb64::level::{FileKind, Scene};
use plumb64::mend::{Mended, Mender, NewTriangle};
use plumb64::{Mesh, Rule};

fn mend(mesh: &Mesh, start: [f32; 3]) -> Mended {
    let (filter, interrupt) = (FindingFilter::default(), Interrupt::default());
    let options = WalkOptions { from: vec![start], ..WalkOptions::default() };
    let mender = Mender::new(Scene::new(FileKind::Obj, mesh.clone()), &filter, &options, &interrupt);
    mender.unwrap().mend(&[], &|_| {}).unwrap()
}

/// By a whole walk, which knows nothing of the proof.
fn ways_out(mesh: &Mesh, start: [f32; 3]) -> usize {
    let walked = crate::exploring::explore(crate::exploring::walk_from(mesh, Body::Adult, start));
    walked.findings.iter().filter(|finding| matches!(finding.rule, Rule::Leak | Rule::Clip)).count()
}

fn assert_seals_arenas(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let level = arena(seed, false);
        let mended = mend(&level.mesh, level.start);
        let added = mended.mesh.triangles.len() - level.mesh.triangles.len();
        assert!(mended.not_mended.is_empty(), "seed {seed}: {:#?}", mended.not_mended.iter().map(|one| &one.reason));
        assert!((1..=40).contains(&added), "seed {seed}: {added} new triangles");
        assert_eq!(ways_out(&mended.mesh, level.start), 0, "seed {seed}");
        assert!(mend(&mended.mesh, level.start).mesh == mended.mesh, "seed {seed}: a second run changes it");
    }
}

#[test]
fn levels_of_traps_are_sealed_with_few_triangles() {
    assert_seals_arenas(0..3);
}

#[test]
#[ignore = "it mends 47 more levels"]
fn fifty_levels_of_traps_are_sealed() {
    assert_seals_arenas(3..50);
}

/// A walled floor of nine tiles of stone, with the north wall as `north` builds it.
pub fn yard(has_middle_tile: bool, north: impl Fn(&mut Builder)) -> Mesh {
    let mut b = Builder::default();
    b.surface(&[(MATERIAL, 2)]);
    for [x, z] in (0..9).filter(|&k| has_middle_tile || k != 4).map(|k| [k % 3 * 200 - 300, k / 3 * 200 - 300]) {
        b.floor([x, z], [x + 200, z + 200], 0);
    }
    for side in [[300, -300], [300, 300], [-300, 300], [-300, -300]].windows(2) {
        b.wall(side[0], side[1], [0, 300]);
    }
    north(&mut b);
    b.finish()
}

pub fn whole_wall(b: &mut Builder) {
    b.wall([-300, -300], [300, -300], [0, 300]);
}

pub fn wall_with_a_gap(b: &mut Builder) {
    b.wall([-300, -300], [-40, -300], [0, 300]);
    b.wall([40, -300], [300, -300], [0, 300]);
}

const START: [f32; 3] = [-200.0, 0.0, 200.0];

#[test]
fn a_hole_gets_its_neighbours_surface_and_a_gap_a_wall_that_the_camera_passes() {
    let mended = mend(&yard(false, wall_with_a_gap), START);
    let added = || mended.mends.iter().flat_map(|mend| &mend.change.added);
    let (floors, walls): (Vec<&NewTriangle>, Vec<_>) =
        added().partition(|new| new.corners.iter().all(|corner| corner[1] == 0));
    assert_eq!((floors.len(), walls.len()), (2, 2));
    assert!(floors.iter().all(|floor| MATERIAL.get(floor.surface) == 2 && Flag::names(&floor.record).is_empty()));
    assert!(walls.iter().all(|wall| Flag::names(&wall.record).contains(&"ignore-camera")));
    assert_eq!(ways_out(&mended.mesh, START), 0);
}

#[test]
fn a_flipped_wall_is_turned_over_and_nothing_is_added() {
    let mended = mend(&yard(true, |b| _ = b.wall([300, -300], [-300, -300], [0, 300])), START);
    let [one] = &mended.mends[..] else { panic!("{:#?}", mended.mends) };
    assert_eq!((one.change.flipped.len(), one.change.added.len()), (2, 0));
}

#[test]
fn a_jump_to_an_exit_is_not_walled_off() {
    let mesh = yard(true, |b| {
        wall_with_a_gap(b);
        b.surface(&[(EXIT, 1)]).floor([-100, -600], [100, -380], 0);
    });
    let mended = mend(&mesh, START);
    assert!(mended.mends.iter().any(|mend| !mend.change.added.is_empty()));
    let walked = crate::exploring::explore(crate::exploring::walk_from(&mended.mesh, Body::Adult, START));
    assert!(walked.findings.is_empty(), "{:#?}", walked.findings);
}

#[test]
fn in_a_running_game_it_is_one_step_that_undo_takes_back() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in_with_spawns("--fps 100");
    sandbox.save("yard.zscene", &crate::replaying::around_the_spawn(yard(false, wall_with_a_gap)));
    game.order("build yard.zscene");
    let (before, source) = (game.scene().mesh, game.source.clone());
    assert_eq!(sandbox.json(&format!("mend --dry-run {source}"))["mended"].as_array().unwrap().len(), 2);
    sandbox.refuses(&format!("mend --read-only {source}"), "--read-only");
    sandbox.refuses(&format!("mend abcdef {source}"), "no finding abcdef");
    assert!(game.scene().mesh == before);

    sandbox.ok(&format!("mend {source}"));
    assert_eq!(game.scene().mesh.triangles.len(), before.triangles.len() + 4);
    assert_eq!(sandbox.json(&format!("explore {source}"))["findings"], serde_json::json!([]));
    assert_eq!(sandbox.json(&format!("mend {source}"))["changed"], serde_json::json!([]));
    assert_eq!(sandbox.history(&source).len(), 1);
    sandbox.ok(&format!("export mend.patch {source}"));
    sandbox.ok(&format!("undo {source}"));
    assert!(game.scene().mesh == before);
    sandbox.ok(&format!("apply mend.patch {source}"));
    assert_eq!(game.scene().mesh.triangles.len(), before.triangles.len() + 4);
    game.run_frames(3);
    game.assert_unharmed();
}

#[test]
fn an_editor_gets_the_mends_as_data() {
    let sandbox = Sandbox::new();
    let mut served = served::Served::start(&sandbox, "");
    let result = served.result("mend --from -200 0 200", &served::inline(&yard(true, wall_with_a_gap)));
    let added = result["mended"][0]["added"].as_array().unwrap();
    assert_eq!((added.len(), &result["dry_run"]), (2, &true.into()));
    assert!(added.iter().flat_map(|new| new["corners"].as_array().unwrap()).all(|corner| corner[2] == -300));
}

#[test]
fn what_cannot_be_mended_is_named_with_its_reason() {
    let sandbox = Sandbox::new();
    let level = arena(0, false);
    sandbox.save("arena.zscene", &level.mesh);
    let source = format!("--file arena.zscene --from {}", level.start.map(|value| value.to_string()).join(" "));
    let findings = sandbox.json(&format!("explore {source}"))["findings"].clone();
    let trap = findings.as_array().unwrap().iter().find(|finding| finding["rule"] == "trap").unwrap();
    let ran = sandbox.ok(&format!("mend {} {source} --dry-run", trap["id"].as_str().unwrap()));
    assert!(ran.out.contains("not mended: `mend` knows no change to the mesh that ends `trap`"), "{ran:?}");
}
