//! The overlay against the stand-in's judge: random changes of everything, kills, keeping up, and a short heap.

use crate::support::drawn::{shape_pointer, try_drawn};
use crate::support::*;
use fastrand::Rng;
use glam::Vec3;
use plumb64::demo::{DrawnTriangle, GameBuild};
use plumb64::game::{AttachedGame, BlockOwner, Tag};
use plumb64::memory::Addr;
use serde_json::Value;
use std::process::Stdio;
use std::time::{Duration, Instant};

const LAYOUTS: [(&str, GameBuild); 3] = [("oot", GameBuild::Oot), ("f3dex3", GameBuild::F3dex3), ("mm", GameBuild::Mm)];
const SHAPES: [&str; 7] = ["plain", "picture", "pictures", "culled", "empty", "full-plain", "full-culled"];
const KIB: u64 = 1024;

/// A stand-in, with `5.zscene` to `7.zscene` to load into it.
struct Table {
    sandbox: Sandbox,
    game: StandIn,
    layout: GameBuild,
    can_be_held: bool,
    heap_free: u64,
}

/// An `overlay MODE` that runs until it is ended.
struct Running {
    child: Owned,
    lines: Lines,
}

impl Running {
    fn signal(&self, sandbox: &Sandbox, name: &str) {
        ran(sandbox.tool("sh").args(["-c", &format!("kill -{name} {}", self.child.0.id())]));
    }

    /// Ends it as Ctrl-C does, unless it has ended by itself.
    fn interrupt(mut self, sandbox: &Sandbox) {
        if self.child.0.try_wait().unwrap().is_none() {
            self.signal(sandbox, "INT");
        }
        assert_eq!(self.child.exit_code(), 0);
    }

    /// Reads its lines up to the first document that is `wanted`.
    fn document(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| serde_json::from_str(&self.lines.next()).unwrap()).find(wanted).unwrap()
    }
}

impl Table {
    fn new((name, layout): (&str, GameBuild), options: &str) -> Self {
        let sandbox = Sandbox::new();
        (5..8).for_each(|side| sandbox.save(&format!("{side}.zscene"), &hills(side)));
        let mut game = sandbox.stand_in(&format!("--build {name} {options}"));
        Self { heap_free: game.count("heap_free"), can_be_held: !options.contains("--no-hold"), sandbox, game, layout }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        self.sandbox.ok(&format!("{line} {}", self.game.source))
    }

    fn json(&self, line: &str) -> Value {
        self.sandbox.json(&format!("{line} {}", self.game.source))
    }

    fn spawn(&self, line: &str, stdout: Stdio) -> Owned {
        let mut command = self.sandbox.command(&format!("{line} {}", self.game.source));
        Owned(command.stdout(stdout).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Starts a running overlay, and waits for its first drawing.
    fn keep(&self, words: &str) -> Running {
        let mut child = self.spawn(&format!("overlay {words} --json"), Stdio::piped());
        let mut running = Running { lines: Lines::of(child.0.stdout.take().unwrap()), child };
        running.document(|_| true);
        running
    }

    /// Waits for a status, and fails at once on a trip.
    #[track_caller]
    fn until_status(&mut self, what: &str, holds: impl Fn(&Value) -> bool) {
        until(what, || {
            let status = self.game.order("status");
            assert_eq!(status["trips"], 0, "{what}: {status}");
            holds(&status)
        });
    }

    #[track_caller]
    fn until_shown(&mut self, what: &str, with_own_model: bool) {
        self.game.run_frames(2);
        self.until_status(what, |status| status["foreign_triangles"] != 0 && status["own_model"] == with_own_model);
    }

    /// Waits until the current room's overlay is `wanted`. A look at a running game may be torn, and is then made again.
    #[track_caller]
    fn until_drawn(&self, what: &str, wanted: impl Fn(&[DrawnTriangle]) -> bool) {
        let attached = self.game.attach();
        until(what, || try_drawn(&attached).is_ok_and(|drawn| wanted(&drawn.triangles)));
    }

    /// Nothing of plumb64's is left in the heap or in either Room, even one that is no longer drawn.
    #[track_caller]
    fn assert_as_at_the_start(&mut self, when: &str) {
        self.game.run_frames(2);
        let status = self.game.order("status");
        let is_sound = status["trips"] == 0 && status["heap_tidy"] == true && status["own_model"] == true;
        assert!(is_sound && status["rooms_hooked"] == 0, "{when}: {status}");
        let attached = self.game.attach();
        let (view, heap) = (attached.ram.view(), heap_of_running(&attached));
        // With no hold, a longer check table that a load has made stays until the scene ends.
        let tags = heap.tags(&view).unwrap();
        let keeps_table = !self.can_be_held && matches!(tags[..], [Tag { owner: BlockOwner::CheckTable { .. }, .. }]);
        assert!(keeps_table || status["heap_free"] == self.heap_free, "{when}: {tags:?} {status}");
        for room in 0..2 {
            let shape = Addr(view.word(self.layout.shape_at(room)).unwrap());
            assert!(heap.node_holding(shape).is_none(), "{when}: Room {room} points into the heap");
        }
    }
}

/// The stand-in's heap never stands still, so a reading may be torn.
fn heap_of_running(game: &AttachedGame) -> plumb64::game::Heap {
    let mut heap = None;
    until("a whole heap", || {
        heap = game.heap(&game.ram.view()).ok();
        heap.is_some()
    });
    heap.unwrap()
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A mode and a budget. `faults` is rare, as it walks the scene.
fn random_overlay(random: &mut Rng) -> String {
    let mode = if random.u8(..24) == 0 { "faults" } else { pick(random, &["all", "solid", "changes"]) };
    format!("{mode} --triangles {}", pick(random, &["1", "20", "100", "500"]))
}

fn random_passage(random: &mut Rng) -> String {
    match random.u8(..8) {
        0..4 => format!("door {}", pick(random, &SHAPES)),
        4 | 5 => format!("hall {}", pick(random, &SHAPES)),
        6 => "turn-back".into(),
        _ => "leave-hall".into(),
    }
}

fn random_edit(random: &mut Rng) -> String {
    match random.u8(..3) {
        0 => format!("load {}.zscene", random.u8(5..8)),
        1 => format!("flip {}", random.u8(..30)),
        _ => "undo".into(),
    }
}

/// Changes that are made one after another, with no wait for the game or a running overlay to catch up.
struct Shuffle {
    table: Table,
    random: Rng,
    running: Option<Running>,
    /// What was done since everything was last taken back.
    log: Vec<String>,
}

impl Shuffle {
    fn run(&mut self, line: String) {
        let ran = self.table.sandbox.run(&format!("{line} {}", self.table.game.source));
        // A game that is paused inside its routines may not be able to take a write just then.
        let is_in_update = self.log.last().is_some_and(|last| last == "order pause-mid");
        let is_put_off = ["pause it at another moment", "Let the game run"].iter().any(|why| ran.err.contains(why));
        self.log.push(line);
        assert!(ran.code == 0 || (is_in_update && is_put_off), "{ran:?} after {:#?}", self.log);
    }

    fn order(&mut self, order: &str) {
        self.log.push(format!("order {order}"));
        self.table.game.order(order);
    }

    fn command(&mut self) {
        let line = match self.random.u8(..7) {
            0..3 => format!("overlay {} --once", random_overlay(&mut self.random)),
            3 => "overlay off".into(),
            _ => random_edit(&mut self.random),
        };
        self.run(line);
    }

    fn change(&mut self) {
        match self.random.u8(..100) {
            0..46 => self.command(),
            46..54 => {
                let words = random_overlay(&mut self.random);
                self.log.push(format!("start overlay {words}"));
                if let Some(earlier) = self.running.replace(self.table.keep(&words)) {
                    earlier.interrupt(&self.table.sandbox);
                }
            }
            54..57 => {
                self.log.push("Ctrl-C".into());
                self.running.take().into_iter().for_each(|running| running.interrupt(&self.table.sandbox));
            }
            57..84 => {
                let passage = random_passage(&mut self.random);
                self.order(&passage);
                self.table.game.run_frames(self.random.u64(..8));
            }
            84..97 => {
                let order = pick(&mut self.random, &["next", "reload", "save", "save", "load", "load"]);
                self.order(order);
            }
            _ => {
                let pause = pick(&mut self.random, &["pause", "pause-mid"]);
                self.order(pause);
                self.command();
                self.order("resume");
            }
        }
        let status = self.table.game.order("status");
        assert_eq!(status["trips"], 0, "{status} after {:#?}", self.log);
    }

    fn take_everything_back(&mut self) {
        self.run("overlay off".into());
        if let Some(mut taken_over) = self.running.take() {
            assert_eq!(taken_over.child.exit_code(), 0);
        }
        self.run("undo --all".into());
        self.table.assert_as_at_the_start(&format!("{:#?}", self.log));
        self.log.clear();
    }
}

#[test]
#[ignore = "takes about a minute"]
fn a_thousand_changes_of_mode_mesh_and_room_never_trip_the_game_and_leak_nothing() {
    let games = [(LAYOUTS[0], ""), (LAYOUTS[1], ""), (LAYOUTS[2], ""), (LAYOUTS[0], " --no-hold")];
    std::thread::scope(|threads| {
        for ((layout, options), seed) in games.into_iter().zip(15..) {
            threads.spawn(move || {
                let table = Table::new(layout, &format!("--fps 60{options}"));
                let log = vec![format!("seed {seed}")];
                let mut shuffle = Shuffle { table, random: Rng::with_seed(seed), running: None, log };
                // A scene change would hide a leak, so it is looked for often.
                for _ in 0..25 {
                    (0..10).for_each(|_| shuffle.change());
                    shuffle.take_everything_back();
                }
            });
        }
    });
}

/// Whether the overlay has a block, and where the current Room's shape is.
fn footprint(game: &AttachedGame, pointer: Addr) -> (Option<Addr>, Addr) {
    let view = game.ram.view();
    let tags = heap_of_running(game).tags(&view).unwrap();
    (tags.iter().find(|tag| tag.owner == BlockOwner::Overlay).map(|tag| tag.at), Addr(view.word(pointer).unwrap()))
}

/// Kills a hundred commands, and counts those that had a block which the Room did not point to: while they were
/// putting it on, and while they were taking it off.
fn kill_a_hundred(layout: (&str, GameBuild), options: &str, seed: u64) -> [usize; 2] {
    let (mut table, mut random) = (Table::new(layout, options), Rng::with_seed(seed));
    let attached = table.game.attach();
    let (pointer, mut half_way) = (shape_pointer(&attached), [0; 2]);
    for round in 0..100 {
        table.game.pass(&random_passage(&mut random));
        let (has_overlay, line) = match round % 5 {
            0 => (false, "overlay all --once".into()),
            1 => (false, "overlay solid".into()),
            2 => (true, "overlay off".into()),
            3 => (true, "overlay solid --once --triangles 10".into()),
            _ => (true, format!("load {}.zscene", random.u8(5..8))),
        };
        if has_overlay {
            table.ok("overlay all --once");
        }
        let before = footprint(&attached, pointer);
        let mut victim = table.spawn(&line, Stdio::null());
        // A third die at any time, a third as soon as the block or the pointer changes, and a third a little later.
        let (born, life) = (Instant::now(), Duration::from_micros(random.u64(..60_000)));
        let is_time = || if round % 3 == 0 { born.elapsed() > life } else { footprint(&attached, pointer) != before };
        while !is_time() && victim.0.try_wait().unwrap().is_none() {
            assert!(born.elapsed() < PATIENCE, "round {round} never ended");
            std::thread::sleep(Duration::from_micros(500));
        }
        std::thread::sleep(if round % 3 == 2 { life / 4 } else { Duration::ZERO });
        drop(victim);
        let (block, shape) = footprint(&attached, pointer);
        let is_hooked = heap_of_running(&attached).node_holding(shape).is_some();
        half_way[usize::from(has_overlay)] += usize::from(block.is_some() && !is_hooked);

        // What stays must be safe through a door, and the next run must be able to use it.
        table.game.run_frames(2);
        match random.u8(..4) {
            0 => table.game.pass(&random_passage(&mut random)),
            1 => {
                table.ok("overlay all --once");
                table.until_shown("the next run's overlay", true);
            }
            _ => {}
        }
        table.ok("overlay off");
        if line.starts_with("load") {
            table.ok("undo --all");
        }
        table.assert_as_at_the_start(&format!("round {round}, {line}"));
    }
    half_way
}

#[test]
#[ignore = "takes about a minute"]
fn two_hundred_kills_never_trip_the_game_and_overlay_off_takes_everything_back() {
    std::thread::scope(|threads| {
        for (layout, options, seed) in [(LAYOUTS[0], "--fps 100", 21), (LAYOUTS[1], "--fps 100 --no-hold", 22)] {
            threads.spawn(move || {
                let [putting_on, taking_off] = kill_a_hundred(layout, options, seed);
                println!("{options}: {putting_on} kills came before the hook, and {taking_off} before the freeing");
                assert!(putting_on >= 3 && taking_off >= 3, "the kills missed the writes");
            });
        }
    });
}

#[test]
fn it_follows_the_player_into_every_shape_of_room_in_every_layout() {
    for (layout, mode) in LAYOUTS.into_iter().zip(["all", "solid", "all"]) {
        let mut table = Table::new(layout, "--fps 100");
        let running = table.keep(&format!("{mode} --triangles 20"));
        for shape in SHAPES {
            table.game.pass(&format!("door {shape}"));
            table.until_shown(shape, mode == "all" || shape == "empty");
        }
        running.interrupt(&table.sandbox);
        table.assert_as_at_the_start(layout.0);
    }
}

#[test]
fn in_a_hall_it_is_drawn_once_and_solid_hides_both_rooms() {
    let mut table = Table::new(LAYOUTS[0], "--fps 100");
    let running = table.keep("solid --triangles 20");
    let attached = table.game.attach();
    for order in ["hall culled", "turn-back", "turn-back"] {
        table.game.pass(order);
        until(order, || {
            let status = table.game.order("status");
            let current = try_drawn(&attached).map_or(0, |drawn| drawn.triangles.len());
            status["rooms_hooked"] == 2 && current > 0 && status["foreign_triangles"] == current
        });
        assert_eq!(table.game.order("status")["own_model"], false);
    }
    running.interrupt(&table.sandbox);
    table.assert_as_at_the_start("in the hall");
}

#[test]
fn it_comes_back_after_a_scene_change_and_a_loaded_state() {
    let mut table = Table::new(LAYOUTS[0], "--fps 100");
    table.game.order("save");
    let running = table.keep("all");
    for order in ["next", "reload", "load", "save", "next", "load"] {
        table.game.order(order);
        table.until_shown(order, true);
    }
    running.interrupt(&table.sandbox);
    table.assert_as_at_the_start("after Ctrl-C");

    table.game.order("load");
    table.until_shown("the state's own overlay", true);
    table.ok("overlay off");
    table.assert_as_at_the_start("after `overlay off`");
}

fn has_corner_near(triangles: &[DrawnTriangle], point: Vec3, within: f32) -> bool {
    let mut corners = triangles.iter().flat_map(|triangle| triangle.corners);
    corners.any(|corner| Vec3::from(corner.map(f32::from)).distance(point) <= within)
}

#[test]
fn it_follows_another_plumb64s_edits_whether_it_runs_or_was_left() {
    let peak = |triangles: &[DrawnTriangle]| has_corner_near(triangles, Vec3::new(50.0, 900.0, 50.0), 4.0);
    for is_left in [false, true] {
        let mut table = Table::new(LAYOUTS[0], "--fps 100");
        let running = (!is_left).then(|| table.keep("all"));
        if is_left {
            table.ok("overlay all --once");
        }
        table.ok("load 5.zscene");
        table.ok("move-vertex 7 50 900 50");
        table.until_drawn("the moved vertex", peak);
        table.ok("undo");
        table.until_drawn("the undo", |triangles| !triangles.is_empty() && !peak(triangles));
        table.ok("overlay off");
        running.into_iter().for_each(|mut running| assert_eq!(running.child.exit_code(), 0));
        table.ok("undo --all");
        table.assert_as_at_the_start("after the edits");
    }
}

#[test]
fn a_small_budget_is_spent_around_the_player() {
    let mut table = Table::new(LAYOUTS[0], "--fps 20");
    table.sandbox.save("wide.zscene", &hills(24));
    table.ok("load wide.zscene");
    let mut running = table.keep("all --triangles 12");
    let mesh = table.game.scene().mesh;
    for triangle in [0, mesh.triangles.len() - 1, 46] {
        let spot = Vec3::from(mesh.corners(triangle).unwrap()[0].map(f32::from));
        // He rests for three seconds after a warp, so on a slow machine he is sent there again.
        until("the overlay to follow him", || {
            table.ok(&format!("warp --triangle {triangle}"));
            let attached = table.game.attach();
            let is_around_him = |triangles: Vec<DrawnTriangle>| {
                let near = triangles.iter().filter(|&&triangle| has_corner_near(&[triangle], spot, 400.0)).count();
                has_corner_near(&triangles, spot, 4.0) && near >= 12 * 8
            };
            holds_within(Duration::from_secs(2), || {
                try_drawn(&attached).is_ok_and(|drawn| is_around_him(drawn.triangles))
            })
        });
    }
    let document = table.json("overlay all --once --triangles 12");
    assert!(document["triangles"] == 12 && document["left_out"].as_u64().unwrap() >= 2 * 24 * 24 - 12, "{document}");
    assert_eq!(running.child.exit_code(), 0);
    table.game.assert_unharmed();
}

#[test]
fn it_takes_only_what_a_short_heap_can_spare() {
    let mut table = Table::new(LAYOUTS[0], "--fps 100");
    table.game.order(&format!("shrink-heap {}", 88 * KIB));
    let short = table.json("overlay all --once");
    assert!(short["triangles"] != 0 && short["left_out"] != 0 && short["notes"][0].is_string(), "{short}");
    table.until_shown("a smaller overlay", true);
    assert!(table.game.count("heap_free") >= 63 * KIB);
    table.ok("overlay off");

    table.heap_free = table.game.order(&format!("shrink-heap {}", 66 * KIB))["heap_free"].as_u64().unwrap();
    table.sandbox.refuses(&format!("overlay all --once {}", table.game.source), "kept for actors");
    table.assert_as_at_the_start("after the refusal");
}

#[test]
fn it_shrinks_and_goes_when_actors_need_the_heap_and_comes_back_afterwards() {
    let mut table = Table::new(LAYOUTS[0], "--fps 100");
    let mut running = table.keep("all");
    table.game.order(&format!("crowd-heap {}", 46 * KIB));
    let shrunk = running.document(|document| document["left_out"] != 0);
    assert_ne!(shrunk["triangles"], 0);
    table.until_shown("a smaller overlay", true);
    assert!(table.game.count("heap_free") >= 63 * KIB);

    table.game.order(&format!("crowd-heap {}", 8 * KIB));
    table.until_status("it to go", |status| {
        status["rooms_hooked"] == 0 && status["heap_free"].as_u64() > Some(16 * KIB)
    });
    table.game.order("crowd-heap");
    running.document(|document| document["left_out"] == 0);
    table.until_shown("the whole overlay", true);
    running.interrupt(&table.sandbox);
    table.assert_as_at_the_start("after Ctrl-C");
}

#[test]
fn it_gives_way_to_a_load_and_comes_back_in_what_is_left() {
    for is_left in [false, true] {
        let mut table = Table::new(LAYOUTS[0], "--fps 100");
        table.sandbox.save("large.zscene", &hills(30));
        table.ok("load large.zscene");
        let needed = table.heap_free - table.game.count("heap_free");
        table.ok("undo");
        let free = needed + (64 + 20) * KIB;
        table.heap_free = table.game.order(&format!("shrink-heap {free}"))["heap_free"].as_u64().unwrap();

        let running = (!is_left).then(|| table.keep("all"));
        if is_left {
            table.ok("overlay all --once");
        }
        assert!(table.game.count("heap_free") < needed + 64 * KIB, "the mesh must not fit beside the overlay");
        table.ok("load large.zscene");
        assert!(table.game.scene().mesh == hills(30));
        table.until_shown("a smaller overlay", true);
        assert!(table.game.count("heap_free") >= 63 * KIB);

        running.into_iter().for_each(|running| running.interrupt(&table.sandbox));
        table.ok("overlay off");
        table.ok("undo --all");
        table.assert_as_at_the_start("after the load");
    }
}

#[test]
fn a_running_overlay_that_waits_for_its_turn_does_not_draw_after_overlay_off() {
    let mut table = Table::new(LAYOUTS[0], "--fps 100");
    let mut running = table.keep("all");
    // The test plays a long edit, which has the scene's lock.
    let path = table.sandbox.path("state/journal/oot-00d0/lock").canonicalize().unwrap();
    let lock = std::fs::File::open(&path).unwrap();
    lock.lock().unwrap();
    until("it to wait for the lock", || {
        let mut open_files = std::fs::read_dir(format!("/proc/{}/fd", running.child.0.id())).unwrap().flatten();
        open_files.any(|file| file.path().read_link().is_ok_and(|target| target == path))
    });
    running.signal(&table.sandbox, "STOP");
    lock.unlock().unwrap();
    table.ok("overlay off");
    running.signal(&table.sandbox, "CONT");
    assert_eq!(running.child.exit_code(), 0);
    table.assert_as_at_the_start("after `overlay off`");
}
