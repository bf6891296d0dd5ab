//! What `overlay` costs while it follows a running player: processor time, the game's heap, and holds of the emulator.

use super::support::cartridge::Mupen;
use super::support::engines::OOT;
use super::support::*;
use super::{attach_to, journal, median, row, time_on_processor};
use plumb64::collision::Game;
use plumb64::game::overlay_block::{OverlayMode, OverlaySettings};
use plumb64::game::{AttachedGame, LiveCollision, Player, Timing};
use plumb64::patch::Overlay;
use plumb64::render::in_game::{InGamePicture, Scenery, ScenerySources};
use plumb64::session::OverlayOptions;
use std::process::Stdio;
use std::time::{Duration, Instant};

const UPDATES: usize = 600;
/// Adult Link runs this far between two of the overlay's updates.
const STRIDE: f32 = 18.0;
/// He runs in a circle that stays on the hills.
const RADIUS: f32 = 700.0;

pub fn rows(sandbox: &Sandbox) {
    sandbox.save("hills.zscene", &hills(71));
    following(sandbox);
    holding(sandbox);
}

fn following(sandbox: &Sandbox) {
    let mut game = sandbox.stand_in("");
    sandbox.ok(&format!("load hills.zscene {}", game.source));
    let attached = game.attach();
    let scene = attached.collision().unwrap();
    let position = || attached.actors(&scene).unwrap().1.unwrap().position;

    let mut command = sandbox.command(&format!("overlay {}", game.source));
    let mut keeper = Owned(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut printed = Lines::of(keeper.0.stdout.take().unwrap());
    assert!(printed.next().contains(&format!("{} triangles", OverlayOptions::USUAL_TRIANGLES)));
    std::thread::sleep(Duration::from_secs(2));

    let (start, before) = (Instant::now(), time_on_processor(keeper.0.id()));
    for _second in 0..20 {
        let last = position();
        std::thread::sleep(Duration::from_secs(1));
        assert_ne!(position(), last, "the player stands still");
    }
    let percent = (time_on_processor(keeper.0.id()) - before) / start.elapsed().as_secs_f64() * 100.0;
    game.assert_unharmed();
    let what = "`overlay`, running player, 10,082 triangles";
    row(what, (percent, "%"), (100.0, "one core"), "under 3%", percent < 3.0);
}

/// The player after so many updates. The cartridge moves nobody, so only the picture is told of it.
fn on_his_way(standing: Player, scene: &LiveCollision, update: usize) -> Player {
    let (sine, cosine) = (update as f32 * STRIDE / RADIUS).sin_cos();
    let [x, z] = [sine * RADIUS, cosine * RADIUS];
    let floor = scene.world().floor([x, 100.0, z], &Default::default()).unwrap();
    let mut player = standing;
    player.position = [x, floor.y, z];
    player.floor = Some(floor.touch);
    player
}

fn free_kib(game: &AttachedGame) -> f64 {
    game.heap(&game.ram.view()).unwrap().free_bytes() as f64 / 1024.0
}

fn longest(times: &[f64]) -> f64 {
    times.iter().copied().fold(0.0, f64::max)
}

fn holding(sandbox: &Sandbox) {
    let emulator = Mupen::boot(sandbox, OOT.name, &[], "");
    sandbox.ok(&format!("load hills.zscene {}", emulator.source));
    let game = attach_to(emulator.pid);
    let scene = game.collision().unwrap();
    let (pools, standing) = game.actors(&scene).unwrap();
    let (mode, budget, mesh) = (OverlayMode::All, OverlayOptions::USUAL_TRIANGLES, &scene.mesh);
    let colouring = Default::default();
    let scenery =
        Scenery::new(mode, &ScenerySources { mesh, own_mesh: mesh, game: Game::Oot, findings: &[], colouring });
    let settings = OverlaySettings { mode, colouring: colouring as u8, budget, is_kept: true };
    let overlay = Overlay::of(&game, &journal(sandbox)).unwrap();

    let held_to_draw = |update: usize| {
        let player = on_his_way(standing.unwrap(), &scene, update);
        let picture = InGamePicture::new(&scenery, mesh, &pools.moving, Some(&player), None, budget);
        overlay.take_holds();
        assert_eq!(overlay.draw(settings, &picture).unwrap().triangles, budget);
        overlay.take_holds().longest.as_secs_f64() * 1e3
    };
    let timing = Timing::of(&game).unwrap();
    let held_for_nothing = || {
        assert!(game.wait_for_tick().unwrap());
        drop(timing.stop_at_once(true).unwrap());
        timing.take_holds().longest.as_secs_f64() * 1e3
    };

    let free = free_kib(&game);
    let anew = |_| {
        overlay.remove().unwrap();
        held_to_draw(0)
    };
    let putting_in: Vec<f64> = (0..21).map(anew).collect();
    let (updates, empty): (Vec<f64>, Vec<f64>) =
        (1..=UPDATES).map(|update| (held_to_draw(update), held_for_nothing())).unzip();
    let held_row = |what: &str, held: f64, baseline: f64| {
        row(what, (held, "ms"), (baseline, "a hold with nothing in it"), "under 1 ms", held < 1.0)
    };
    let with_a_hold = updates.iter().filter(|&&held| held > 0.0).count();
    let what = format!("emulator held: the longest in {UPDATES} updates of the overlay, {with_a_hold} with a hold");
    held_row(&what, longest(&updates), longest(&empty));
    held_row("emulator held: putting the overlay in", median(putting_in.clone()), median(empty.clone()));
    held_row("the same, the longest of 21", longest(&putting_in), longest(&empty[..putting_in.len()]));

    let taken = free - free_kib(&game);
    row(
        "the overlay's part of the game's heap",
        (taken, "KiB"),
        (free, "free before"),
        "at most 96 KiB",
        taken <= 96.0,
    );
}
