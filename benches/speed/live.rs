//! From a moved vertex to the game, by a watched file and by `serve`.

use super::support::served::{Served, inline};
use super::support::*;
use super::{median, milliseconds, row, with_macros};
use plumb64::Mesh;
use plumb64::game::{AttachedGame, SlotTable, Stamp};
use serde_json::json;
use std::process::Stdio;
use std::time::{Duration, Instant, UNIX_EPOCH};

pub fn rows(sandbox: &Sandbox) {
    watched(sandbox);
    watched_actor(sandbox);
    served(sandbox);
    from_blender(sandbox);
}

fn stamp(game: &AttachedGame) -> Stamp {
    Stamp::of_context(&game.ram.view(), &game.chain).unwrap()
}

fn wait_for_another(game: &AttachedGame, before: Stamp) -> Stamp {
    let start = Instant::now();
    loop {
        let now = stamp(game);
        if now != before && !now.is_unfinished() {
            return now;
        }
        assert!(start.elapsed() < PATIENCE, "the mesh never arrived");
        std::thread::sleep(Duration::from_micros(300));
    }
}

/// The median time from each `send` of a mesh with one more vertex moved until the game has finished taking it.
fn time_to_live<T>(game: &AttachedGame, mut mesh: Mesh, prepare: impl Fn(&Mesh) -> T, mut send: impl FnMut(T)) -> f64 {
    let mut once = |round: usize| {
        mesh.vertices[round * 7][1] += 3;
        for i in 0..mesh.triangles.len() {
            mesh.triangles[i].plane = mesh.computed_plane(i).unwrap();
        }
        let prepared = prepare(&mesh);
        // The checks that follow a load have ended by then, and the poll is met at any point of its interval.
        std::thread::sleep(Duration::from_millis(300 + round as u64));
        let (before, start) = (stamp(game), Instant::now());
        send(prepared);
        wait_for_another(game, before);
        start.elapsed().as_secs_f64() * 1e3
    };
    median((0..31).map(&mut once).collect())
}

fn watched(sandbox: &Sandbox) {
    let (game, mesh) = (sandbox.stand_in("--fps 500"), hills(47));
    sandbox.write("hills.c", with_macros(&mesh));
    let mut command = sandbox.command(&format!("load hills.c --watch {}", game.source));
    let _watch = Owned(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    until("the first load", || game.scene().mesh.triangles.len() == mesh.triangles.len());
    let time = time_to_live(&game.attach(), mesh, with_macros, |text| sandbox.write("hills.c", text));
    let reading = milliseconds(11, || sandbox.ok("info --file hills.c"));
    let what = "save to live with `--watch`, 4,418 triangles of C";
    row(what, (time, "ms"), (reading, "`info` of the file"), "under 100 ms", time < 100.0);
}

/// Until the game, at its real speed, has the mesh in its pool.
fn watched_actor(sandbox: &Sandbox) {
    let (stand_in, mut mesh) = (sandbox.stand_in(""), platforms::strip(250));
    sandbox.write("deck.c", with_macros(&mesh));
    let mut command = sandbox.command(&format!("load deck.c --slot 0 --watch {}", stand_in.source));
    let _watch = Owned(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    until("the first load", || stand_in.slot_sizes() == [500]);
    let game = stand_in.attach();
    let table = || SlotTable::read(&game.ram.view(), &game.chain).unwrap();
    let mut once = |round: usize| {
        mesh.vertices[round][1] += 30;
        let text = with_macros(&mesh);
        std::thread::sleep(Duration::from_millis(300 + 7 * round as u64));
        let (before, start) = (table().slots[0].stamp, Instant::now());
        sandbox.write("deck.c", text);
        let mut written = None;
        while written.is_none() || table().awaits_rebuild() {
            assert!(start.elapsed() < PATIENCE, "the mesh never arrived");
            written = written.or((table().slots[0].stamp != before).then(|| start.elapsed()));
            std::thread::sleep(Duration::from_micros(300));
        }
        [written.unwrap(), start.elapsed()].map(|time| time.as_secs_f64() * 1e3)
    };
    let (written, obeyed): (Vec<f64>, Vec<f64>) =
        (0..31).map(&mut once).map(|[written, obeyed]| (written, obeyed)).unzip();
    let (written, obeyed) = (median(written), median(obeyed));
    let what = "save to live with `--slot --watch`, an actor's 500 triangles, at 20 frames a second";
    row(what, (written, "ms"), (50.0, "a frame"), "under 100 ms", written < 100.0);
    row(
        "the same, until the game has rebuilt its pools",
        (obeyed, "ms"),
        (50.0, "a frame"),
        "under 100 ms",
        obeyed < 100.0,
    );
}

fn served(sandbox: &Sandbox) {
    let (game, mesh) = (sandbox.stand_in("--fps 500"), hills(71));
    let mut served = Served::start(sandbox, &format!("--no-explore {}", game.source));
    served.result("load", &inline(&mesh));
    sandbox.save("hills.zscene", &mesh);
    let request = |mesh: &Mesh| json!({"args": ["load"], "mesh": inline(mesh)}).to_string();
    let time = time_to_live(&game.attach(), mesh, request, |line| served.write(line));
    let reading = milliseconds(11, || sandbox.ok(&format!("load hills.zscene --dry-run {}", game.source)));
    let what = "request to live with `serve`, 10,082 triangles";
    row(what, (time, "ms"), (reading, "`load --dry-run`"), "under 100 ms", time < 100.0);
}

fn from_blender(sandbox: &Sandbox) {
    let stand_in = sandbox.stand_in("--fps 500");
    let mut command = blender::running("timing.py", sandbox, &stand_in);
    let mut blender = Owned(command.stdout(Stdio::piped()).spawn().expect("Blender is installed"));
    let mut printed = Lines::of(blender.0.stdout.take().unwrap());
    while !printed.next().starts_with("timing ready") {}
    let game = stand_in.attach();
    let (mut last, mut to_live, mut busy) = (stamp(&game), Vec::new(), Vec::new());
    for _move in 0..31 {
        last = wait_for_another(&game, last);
        let arrived = UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
        let figures: Vec<f64> = printed.next().split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
        to_live.push((arrived - figures[0]) * 1e3);
        busy.push(figures[1]);
    }
    let (to_live, busy) = (median(to_live), median(busy));
    let what = "a vertex moved in Blender to live, 10,082 triangles";
    row(what, (to_live, "ms"), (50.0, "a frame"), "within 100 ms", to_live <= 100.0);
    row(
        "the add-on keeps Blender busy for, with findings kept current",
        (busy, "ms"),
        (to_live, "all of it"),
        "under 30 ms",
        busy < 30.0,
    );
}
