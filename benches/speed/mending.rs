//! `mend`, and the walk after an edit, beside a whole walk.

use super::support::*;
use super::{median, row};
use plumb64::check::{self, FindingFilter, Findings, Interrupt, WalkOptions, WalkStatus};
use plumb64::collision::Class;
use plumb64::formats::Document;
use plumb64::level::Scene;
use plumb64::mend::Mender;
use plumb64::patch::Edit;
use plumb64::{Choice, Rule};
use std::time::Instant;

const RUNS: usize = 5;
const VERTICES: usize = 21;

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn walk(scene: &Scene, earlier: Option<&WalkStatus>) -> WalkStatus {
    let earlier = earlier.and_then(|earlier| earlier.result()?.trail.clone());
    let options = WalkOptions { keeps_trail: true, earlier, ..WalkOptions::default() };
    check::walk(scene, &Default::default(), options, &Interrupt::default(), &|_| {}).unwrap()
}

pub fn rows(_: &Sandbox) {
    let path = format!("{}/../shared/samples/so-abyss-large.zscene", env!("CARGO_MANIFEST_DIR"));
    let Ok(document) = Document::open(path.as_ref()) else {
        return println!("| `mend` in `so-abyss-large` | not run: the sample is missing | | | | |");
    };
    let (scene, filter) = (document.mesh(&Choice::default()).unwrap(), FindingFilter::default());
    let (whole, first) = (median((0..RUNS).map(|_| timed(|| walk(&scene, None)).0).collect()), walk(&scene, None));
    let baseline = (whole, "a whole walk");

    let mut leaks = Findings::of_scene(&scene, first.clone(), &filter).listed;
    leaks.retain(|finding| finding.rule == Rule::Leak);
    let mend = |id: String| {
        let (options, interrupt) = (WalkOptions::default(), Interrupt::default());
        let mender = Mender::new(scene.clone(), &filter, &options, &interrupt).unwrap();
        let (time, mended) = timed(|| mender.mend(&[id], &|_| {}).unwrap());
        assert_eq!(mended.mends.len(), 1);
        time
    };
    let each = leaks.iter().map(|leak| median((0..RUNS).map(|_| mend(leak.listing.id.to_string())).collect()));
    let slowest = each.fold(0.0, f64::max);
    row(
        "one mend with its proof in `so-abyss-large`, the slowest",
        (slowest, "ms"),
        baseline,
        "under 1 s",
        slowest < 1000.0,
    );

    // Only a vertex of a floor that he reaches makes work.
    let (mesh, reached) = (&scene.mesh, &first.result().unwrap().coverage.reached);
    let floors: Vec<usize> =
        (0..mesh.triangles.len()).filter(|&i| reached[i] && mesh.triangles[i].plane.class() == Class::Floor).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let moved = std::iter::repeat_with(|| {
        let index = usize::from(mesh.triangles[*random.choice(&floors).unwrap()].indices()[0]);
        Edit::MoveVertex { index, to: mesh.vertices[index].map(|value| value + 10) }.apply(mesh, scene.engine())
    });
    let times: Vec<f64> = moved
        .flatten()
        .take(VERTICES)
        .map(|edited| timed(|| walk(&scene.with_mesh(edited.mesh), Some(&first))).0)
        .collect();
    let (slowest, usual) = (times.iter().copied().fold(0.0, f64::max), median(times));
    row("first news after a moved vertex there", (usual, "ms"), baseline, "at most a fifth", usual <= whole / 5.0);
    row(
        &format!("the same, the slowest of {VERTICES}"),
        (slowest, "ms"),
        baseline,
        "at most a fifth",
        slowest <= whole / 5.0,
    );
}
