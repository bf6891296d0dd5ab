//! `explore`, beside a plain flood on one thread.

use super::support::*;
use super::{again, median, row, status};
use plumb64::demo::Builder;
use plumb64::explore::{Body, Start, Walk};
use plumb64::formats::Document;
use plumb64::{Choice, Mesh, WaterBox};
use std::time::Instant;

/// Each with a third of the prototype's time, in ms.
const SAMPLES: [(&str, f64); 3] = [("so-woods-water", 400.0), ("so-abyss-large", 733.0), ("fast64-hex-cape", 5667.0)];

const STOREY: i16 = 200;

/// Halls with pillars, one above another.
fn storeys(count: i16) -> Mesh {
    let mut builder = Builder::default();
    for [floor, ceiling] in (0..count).map(|storey| [storey * STOREY, (storey + 1) * STOREY]) {
        builder.floor([-600, -600], [600, 600], floor);
        let y = ceiling - 10;
        builder.quad([[-600, y, -600], [600, y, -600], [600, y, 600], [-600, y, 600]]);
        builder.pen([-600, -600], [600, 600], [floor, ceiling]);
        for [x, z] in [[-300, -300], [-300, 300], [300, -300], [300, 300]] {
            builder.pen([x + 40, z - 40], [x - 40, z + 40], [floor, ceiling]);
        }
    }
    builder.finish()
}

/// A long walled field with a shallow puddle on each square.
fn puddles(rows: i16) -> Mesh {
    let mut builder = Builder::default();
    builder.floor([-100, -100], [1900, rows * 200], 0);
    builder.pen([-100, -100], [1900, rows * 200], [0, 300]);
    let puddle = |x: i16, z: i16| WaterBox { corner: [x * 200, 10, z * 200], size: [100, 100], properties: 0x3F << 13 };
    let mut mesh = builder.finish();
    mesh.water_boxes.extend((0..rows).flat_map(|z| (0..9).map(move |x| puddle(x, z))));
    mesh
}

struct Measured {
    milliseconds: f64,
    megabytes: f64,
    findings: f64,
}

/// Reads and walks a scene, and prints the time, the process's peak memory and the number of findings.
pub fn walk_once(path: &str, is_plain: bool) {
    let start = Instant::now();
    let file = Document::open(path.as_ref()).and_then(|file| file.mesh(&Choice::default())).unwrap();
    let mut walk = Walk { is_plain, ..Walk::new(file, Body::Adult) };
    if path.contains("storeys") {
        let storeys = walk.scene.mesh.bounds.max[1] / STOREY;
        let start = |storey: i16| Start { position: [20.0, f32::from(storey * STOREY), 20.0], yaw: 0, room: None };
        walk.starts = (0..storeys).map(start).collect();
    } else if !path.contains("samples") {
        walk.starts = vec![Start { position: [0.0, 50.0, 0.0], yaw: 0, room: None }];
    }
    let exploration = walk.explore(&mut |_| true).unwrap().unwrap();
    assert!(is_plain || !exploration.is_cut_short);
    let (time, memory) = (start.elapsed().as_secs_f64() * 1e3, status(std::process::id(), "VmHWM:"));
    println!("{time} {memory} {}", exploration.findings.len());
}

fn walk(sandbox: &Sandbox, path: &str, how: &str, runs: usize) -> Measured {
    let once = |_| {
        // With 0, rayon takes every core.
        let threads = if how == "plain" { "1" } else { "0" };
        let printed = ran(again(sandbox).args(["--walk", how, path]).env("RAYON_NUM_THREADS", threads));
        assert_eq!(printed.code, 0, "{printed:?}");
        printed.out.split_whitespace().map(|figure| figure.parse().unwrap()).collect::<Vec<f64>>()
    };
    let all: Vec<Vec<f64>> = (0..runs).map(once).collect();
    let [milliseconds, megabytes, findings] = [0, 1, 2].map(|k| median(all.iter().map(|run| run[k]).collect()));
    Measured { milliseconds, megabytes, findings }
}

pub fn rows(sandbox: &Sandbox) {
    for (name, target) in SAMPLES {
        let path = format!("{}/../shared/samples/{name}.zscene", env!("CARGO_MANIFEST_DIR"));
        if !std::path::Path::new(&path).exists() {
            println!("| walk of `{name}` | not run: the sample is missing | | | | |");
            continue;
        }
        let (fast, plain) = (walk(sandbox, &path, "fast", 5), walk(sandbox, &path, "plain", 1));
        row(
            &format!("walk of `{name}`, {} findings", fast.findings),
            (fast.milliseconds, "ms"),
            (plain.milliseconds, &format!("plain flood on one thread, {} findings", plain.findings)),
            &format!("at most {target} ms"),
            fast.milliseconds <= target,
        );
        let memory = (fast.megabytes, "MB");
        row("its peak memory", memory, (plain.megabytes, "the plain flood"), "under 300 MB", fast.megabytes < 300.0);
    }

    for (name, what, [few, many]) in [
        ("storeys.zscene", "100 storeys", [10, 100].map(storeys)),
        ("puddles.zscene", "1,080 water boxes", [12, 120].map(puddles)),
    ] {
        let [few, many] = [few, many].map(|mesh| {
            sandbox.save(name, &mesh);
            walk(sandbox, name, "fast", 5).milliseconds
        });
        row(&format!("walk of {what}"), (many, "ms"), (few, "a tenth of them"), "at most 12 times", many <= 12.0 * few);
    }

    let [small, large] = [24, 76].map(|side| {
        sandbox.save("hills.zscene", &plumb64::demo::hills(side, 150));
        walk(sandbox, "hills.zscene", "fast", 3)
    });
    let (time, baseline) = (large.milliseconds, (small.milliseconds, "a tenth of the area"));
    row("walk of hills 11,400 across", (time, "ms"), baseline, "at most 15 times", time <= 15.0 * small.milliseconds);
    let (memory, baseline) = (large.megabytes, (small.megabytes, "a tenth of the area"));
    row("its peak memory", (memory, "MB"), baseline, "under 300 MB", memory < 300.0);
}
