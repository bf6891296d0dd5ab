//! `cargo bench` prints a table, of which `docs/speed.md` keeps some rows.
//! It needs Linux, mupen64plus, scanmem, Blender and a C compiler.

mod dungeon;
mod exploring;
mod live;
mod mending;
mod overlay;
#[allow(dead_code)]
#[path = "../../tests/suite/support/mod.rs"]
mod support;

use plumb64::collision::diff::Diff;
use plumb64::demo::{Console, DemoScene, EmulatorMemory, garden, tower};
use plumb64::formats::Document;
use plumb64::game::{AttachedGame, Profiles, Source, attach};
use plumb64::level::{FileKind, Scene};
use plumb64::patch::{Change, Edit, Editor, JournalFolder, StepRequest};
use plumb64::render::encode::{Protocol, Tile};
use plumb64::render::pixmap::Pixmap;
use plumb64::render::{Canvas, Drawing, Paper, ink::Colouring, map::MapView, orbit::Orbit, outlines, raster::Raster};
use plumb64::{Choice, Engine, Mesh};
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use support::cartridge::Mupen;
use support::terminal::Terminal;
use support::*;

/// A name for `cargo bench -- NAME`, and what prints its rows.
type Part = (&'static str, fn(&Sandbox));

const PARTS: [Part; 16] = [
    ("attach", attaching),
    ("dashboard", |sandbox| dashboard(sandbox, 1)),
    ("slots", |sandbox| dashboard(sandbox, 50)),
    ("hold", holding),
    ("overlay", overlay::rows),
    ("scaling", scaling),
    ("rom", whole_rom),
    ("draw", |_| drawing()),
    ("table", |_| table()),
    ("files", files),
    ("live", live::rows),
    ("project", project),
    ("explore", exploring::rows),
    ("dungeon", dungeon::rows),
    ("mend", mending::rows),
    ("record", recording),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let sandbox = Sandbox::new();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--scaled", what, triangles] => scaled(what, triangles.parse().unwrap()),
        ["--walk", how, path] => exploring::walk_once(path, how == "plain"),
        ["--part", part] => PARTS.iter().find(|(name, _)| *name == part).unwrap().1(&sandbox),
        ref chosen => {
            println!("| What | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|");
            // Each part is a process of its own, with its own memory and its own journal.
            for (part, _) in PARTS.into_iter().filter(|(part, _)| chosen.is_empty() || chosen.contains(part)) {
                assert!(again(&sandbox).args(["--part", part]).status().unwrap().success());
            }
        }
    }
}

fn again(sandbox: &Sandbox) -> Command {
    sandbox.tool(std::env::current_exe().unwrap())
}

fn row(what: &str, (measured, unit): (f64, &str), (baseline, of): (f64, &str), target: &str, met: bool) {
    let (ratio, met) = (measured / baseline, if met { "yes" } else { "**no**" });
    let ratio = if 0.0 < ratio && ratio < 0.1 { format!("1/{:.0}", 1.0 / ratio) } else { format!("{ratio:.2}") };
    println!("| {what} | {measured:.2} {unit} | {of}: {baseline:.2} {unit} | {ratio} | {target} | {met} |");
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn milliseconds<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut once = || {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    median((0..runs).map(|_| once()).collect())
}

fn timed(runs: usize, command: &mut Command) -> f64 {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    milliseconds(runs, || assert!(command.status().unwrap().success(), "{command:?}"))
}

/// A field of `/proc/PID/status`, in MB.
fn status(pid: u32, field: &str) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    text.split(field).nth(1).unwrap().split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// The scheduler's time for all the threads of a process, in seconds.
fn time_on_processor(pid: u32) -> f64 {
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten() {
        let figures = std::fs::read_to_string(thread.path().join("schedstat")).unwrap();
        nanoseconds += figures.split(' ').next().unwrap().parse::<f64>().unwrap();
    }
    nanoseconds / 1e9
}

fn attach_to(pid: u32) -> AttachedGame {
    attach::attach(&Source::Pid(pid), &Profiles::load().unwrap(), None).unwrap()
}

fn attaching(sandbox: &Sandbox) {
    let game = Mupen::boot(sandbox, "hack-hills", &[], "");
    let info = timed(41, &mut sandbox.command(&format!("info {}", game.source)));
    let base = attach_to(game.pid).origin.base.unwrap();
    let dd = timed(
        41,
        sandbox
            .tool("dd")
            .args(words(&format!("if=/proc/{}/mem of=/dev/null bs=8M count=1 iflag=skip_bytes skip={base}", game.pid))),
    );
    // Last, as it touches every page.
    let search = "option scan_data_type bytearray;08 00 40 03 00 00 00 00;exit";
    let scanmem = timed(1, sandbox.tool("scanmem").args(["-p", &game.pid.to_string(), "-c", search]));
    drop(game);
    row(
        "cold `info --pid`, mupen64plus, `hack-hills`",
        (info, "ms"),
        (scanmem, "one `scanmem` search"),
        "100 times faster",
        scanmem >= 100.0 * info,
    );
    row("the same", (info, "ms"), (dd, "`dd` of the 8 MiB"), "within 4 times", info <= 4.0 * dd);

    sandbox.write("more.c", "#include <sys/mman.h>\n__attribute__((constructor)) void more(void) { mmap(0, 4UL << 30, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0); }");
    timed(1, sandbox.tool("cc").args(words("-shared more.c -o more.so")));
    let game = Mupen::boot(sandbox, "hack-hills", &[], "./more.so");
    assert!(status(game.pid, "VmSize:") > 4096.0);
    let before = status(game.pid, "VmPTE:");
    let roomy = timed(41, &mut sandbox.command(&format!("info {}", game.source)));
    row("the same, with 4 GiB more mapped", (roomy, "ms"), (info, "without"), "within 1.5 times", roomy <= 1.5 * info);
    let after = status(game.pid, "VmPTE:");
    row("its page tables afterwards", (after, "MB"), (before, "before"), "no growth", after <= before && after < 4.0);
}

/// `slots` is how many moving meshes there are.
fn dashboard(sandbox: &Sandbox, slots: i32) {
    let mut game = sandbox.stand_in("");
    (1..slots).for_each(|k| game.settle(&format!("spawn lift {} 150 {}", k % 7 * 200 - 600, k / 7 * 150 - 500)));
    assert_eq!(game.slot_sizes().len(), slots as usize);
    let with_slots = if slots > 1 { format!(", {slots} slots in use") } else { String::new() };
    sandbox.save("hills.zscene", &hills(71));
    sandbox.ok(&format!("load hills.zscene {}", game.source));
    let mut terminal = Terminal::open(sandbox, &game.source, (160, 48), &[("COLORTERM", "truecolor")]);
    let pid = terminal.shows("Floor #").child.process_id().unwrap();
    let percent = || {
        std::thread::sleep(Duration::from_secs(5));
        let before = time_on_processor(pid);
        std::thread::sleep(Duration::from_secs(20));
        (time_on_processor(pid) - before) / 20.0 * 100.0
    };
    let moving = percent();
    row(
        &format!("dashboard at 160x48, moving player, 10,082 triangles{with_slots}"),
        (moving, "%"),
        (100.0, "one core"),
        "under 2%",
        moving < 2.0,
    );
    game.order("pause");
    let still = percent();
    row("the same, nothing moves", (still, "%"), (100.0, "one core"), "under 0.2%", still < 0.2);
    let memory = status(pid, "VmHWM:");
    row("its peak memory", (memory, "MB"), (8.0, "RDRAM"), "under 40 MB", memory < 40.0);
}

fn holding(sandbox: &Sandbox) {
    let game = Mupen::boot(sandbox, "hack-hills", &[], "");
    let attached = attach_to(game.pid);
    let held = |request: &dyn Fn(&Editor, usize)| {
        let once = |round: usize| {
            let editor = Editor::open(&attached, &journal(sandbox)).unwrap();
            request(&editor, round);
            editor.take_holds().in_all.as_secs_f64() * 1e3
        };
        median((0..31).map(once).collect())
    };
    let edit = held(&|editor, round| make(editor, StepRequest::Edit(&Edit::Flip(vec![100 * round]))));
    row("emulator held: one flip in 8,384 triangles", (edit, "ms"), (50.0, "a frame"), "under 1 ms", edit < 1.0);
    let meshes = [70, 71].map(|side| Scene::new(FileKind::Zscene, hills(side)));
    let load = held(&|editor, round| make(editor, loading(&meshes[round % 2])));
    row("emulator held: a `load` of 10,000", (load, "ms"), (50.0, "a frame"), "under 5 ms", load < 5.0);
}

fn journal(sandbox: &Sandbox) -> JournalFolder {
    JournalFolder::in_state_folder(&sandbox.path("state"))
}

fn loading(file: &Scene) -> StepRequest<'_> {
    StepRequest::Load { file, name: "mesh", fix: false }
}

fn make(editor: &Editor, request: StepRequest) {
    editor.make(editor.read().unwrap(), Change::Step(request)).unwrap();
}

/// Each run has a state folder of its own, and writes the ROM and a history for every scene.
fn whole_rom(sandbox: &Sandbox) {
    let [small, large] = [30, 300].map(|scenes| {
        sandbox.write("hack.z64", rom::of_broken_scenes(scenes));
        let mut runs = 0..;
        milliseconds(5, || {
            let mut fix = sandbox.command("fix --all --file hack.z64 --output fixed.z64");
            fix.env("PLUMB64_STATE_DIR", sandbox.path(&format!("state-{scenes}-{}", runs.next().unwrap())));
            assert!(ran(&mut fix).out.contains(&format!("{scenes} of {scenes} scenes")));
        })
    });
    let met = large <= 15.0 * small;
    row("`fix --all` on a ROM of 300 faulty scenes", (large, "ms"), (small, "30 scenes"), "at most 15 times", met);
}

/// Ground with an underside, since 8,192 vertices make only 16,000 triangles of ground.
fn two_sided(triangles: usize) -> Mesh {
    let top = plumb64::demo::hills((triangles as f32 / 4.0).sqrt().ceil() as i16, 300);
    let mut mesh = Edit::Flip((0..top.triangles.len()).collect()).apply(&top, Engine::Oot).unwrap().mesh;
    mesh.triangles.splice(0..0, top.triangles);
    mesh.triangles.truncate(triangles);
    mesh
}

/// Prints the time of one operation, and the memory that it adds.
fn scaled(what: &str, triangles: usize) {
    let (sandbox, pid) = (Sandbox::new(), std::process::id());
    let game = sandbox.stand_in("--fps 500");
    let read = |name: &str| {
        Document::open(format!("{triangles}-{name}.zscene").as_ref())
            .and_then(|file| file.mesh(&Choice::default()))
            .unwrap()
    };
    let (before, mut names) = (status(pid, "VmRSS:"), ["a", "b"].into_iter().cycle());
    let time = milliseconds(9, || match what {
        "check" => drop(plumb64::check_mesh(&read("a").mesh, Engine::Oot, None)),
        "diff" => drop(Diff::between(&read("a").mesh, &read("b").mesh)),
        _ => make(
            &Editor::open(&attach_to(game.pid), &journal(&sandbox)).unwrap(),
            loading(&read(names.next().unwrap())),
        ),
    });
    println!("{time} {}", status(pid, "VmHWM:") - before);
}

fn scaling(sandbox: &Sandbox) {
    for triangles in [3000, 30000] {
        let mut mesh = two_sided(triangles);
        sandbox.save(&format!("{triangles}-a.zscene"), &mesh);
        mesh.triangles.reverse();
        sandbox.save(&format!("{triangles}-b.zscene"), &Edit::Flip(vec![0]).apply(&mesh, Engine::Oot).unwrap().mesh);
    }
    for what in ["check", "load", "diff"] {
        let [small, large] = ["3000", "30000"].map(|triangles| {
            let printed = ran(again(sandbox).args(["--scaled", what, triangles]));
            assert_eq!(printed.code, 0, "{printed:?}");
            printed.out.split_whitespace().map(|figure| figure.parse().unwrap()).collect::<Vec<f64>>()
        });
        for (k, (measure, unit)) in [("time", "ms"), ("added memory", "MB")].into_iter().enumerate() {
            row(
                &format!("`{what}` of 30,000 triangles, {measure}"),
                (large[k], unit),
                (small[k], "3,000"),
                "at most 15 times",
                large[k] <= 15.0 * small[k],
            );
        }
    }
}

fn drawing() {
    let mesh = hills(71);
    let inks = Colouring::Material.inks(&mesh, plumb64::collision::Game::Oot, &[]);
    let (outlines, moving) = (outlines::of(&mesh), Default::default());
    let drawing = Drawing {
        selection: Some(5000),
        player: Some(plumb64::render::PlayerMark { position: [0.0; 3], facing: 0 }),
        ..Drawing::new(&mesh, &outlines, &inks, &moving)
    };
    let picture = |draw: &dyn Fn(&mut Raster)| {
        milliseconds(101, || {
            let mut raster = Raster::new(200, 50);
            draw(&mut raster);
            raster.finish_scene();
            (0..50)
                .flat_map(|row| (0..200).map(move |column| (column, row)))
                .map(|(column, row)| raster.cell(column, row, true))
                .collect::<Vec<_>>()
        })
    };
    let (paper, blank) = (Paper::of_cells(200, 50), picture(&|_| ()));
    let map = picture(&|raster| {
        MapView::fitting(mesh.bounds, paper.size).draw_scene(&drawing, paper, &mut |shape| raster.draw(shape))
    });
    let orbit = picture(&|raster| {
        Orbit { radius: 1300.0, ..Orbit::default() }.draw_scene(&drawing, paper, &mut |shape| raster.draw(shape))
    });
    for (what, time) in [("map", map), ("3D view", orbit)] {
        row(
            &format!("{what} of all 10,082 triangles at 200x50"),
            (time, "ms"),
            (blank, "a blank picture"),
            "under 8 ms",
            time < 8.0,
        );
    }
    pixel_pictures(&drawing);
}

/// Drawn from nothing, and encoded as the dashboard does it, in tiles of 16x6 cells.
fn pixel_pictures(drawing: &Drawing) {
    let paper = Paper::of_pixels([1000.0, 700.0], 1.0);
    let picture = |protocol: Protocol, draw: &dyn Fn(&mut Pixmap)| {
        milliseconds(101, || {
            let (mut pixmap, mut out) = (Pixmap::blank(paper), Vec::new());
            draw(&mut pixmap);
            pixmap.finish_scene();
            for (strip, left) in
                pixmap.pixels.chunks(1000 * 120).flat_map(|strip| (0..1000).step_by(160).map(move |left| (strip, left)))
            {
                let width = 160.min(1000 - left);
                let pixels = strip.chunks(1000).map(|row| &row[left..left + width]).collect::<Vec<_>>().concat();
                protocol.show(&Tile { pixels: &pixels, width, columns: 16, rows: 6, number: 1 }, &mut out).unwrap();
            }
            out
        })
    };
    let map = |pixmap: &mut Pixmap| {
        MapView::fitting(drawing.mesh.bounds, paper.size).draw_scene(drawing, paper, &mut |shape| pixmap.draw(shape))
    };
    let orbit = |pixmap: &mut Pixmap| {
        Orbit { radius: 1300.0, ..Orbit::default() }.draw_scene(drawing, paper, &mut |shape| pixmap.draw(shape))
    };
    for (protocol, name) in [(Protocol::Sixel, "Sixel"), (Protocol::Kitty, "PNG for kitty")] {
        let blank = picture(protocol, &|_| ());
        for (what, time) in [("map", picture(protocol, &map)), ("3D view", picture(protocol, &orbit))] {
            let what = format!("{what} of all 10,082 triangles in 1000x700 pixels, as {name}");
            row(&what, (time, "ms"), (blank, "a blank picture"), "under 25 ms", time < 25.0);
        }
    }
}

fn table() {
    use crossterm::event::{Event, KeyCode};
    use plumb64::game::GameSnapshot;

    use plumb64::tui::{Message, State, update, view};
    let [small, large] = [300, 30000].map(|triangles| {
        let memory = EmulatorMemory::new(Default::default()).unwrap();
        let console = Console::new(memory.ram.clone(), DemoScene { mesh: two_sided(triangles), ..tower() }).unwrap();
        let attached =
            AttachedGame { ram: memory.ram.clone(), origin: Default::default(), chain: console.chain().unwrap() };
        let mut state = State::new(Default::default(), 160, 48);
        update(&mut state, Message::Session(scene_event(GameSnapshot::read(&attached, &Profiles::default()).unwrap())));
        let mut slowest = 0.0f64;
        for code in "3jjsss/grass".chars().map(KeyCode::Char).chain([KeyCode::Enter, KeyCode::End, KeyCode::PageUp]) {
            slowest = slowest.max(milliseconds(1, || {
                update(&mut state, Message::Input(Event::Key(code.into())));
                view(&state, &mut ratatui::buffer::Buffer::empty(ratatui::layout::Rect::new(0, 0, 160, 48)));
            }));
        }
        slowest
    });
    row(
        "slowest key in a table of 30,000: scroll, sort, filter",
        (large, "ms"),
        (small, "of 300"),
        "under 16 ms",
        large < 16.0,
    );
}

/// As fast64 writes it, which is the slowest dialect to read.
fn with_macros(mesh: &Mesh) -> String {
    let plain = String::from_utf8(plumb64::write_mesh(mesh, plumb64::Format::C, "test").unwrap()).unwrap();
    let (head, rest) = plain.split_once("CollisionPoly").unwrap();
    let rows = mesh.triangles.iter().map(|triangle| {
        let normal = triangle.plane.normal.map(|v| format!("COLPOLY_SNORMAL({})", f64::from(v) / 32767.0)).join(", ");
        let ([a, b, c], surface, dist) = (triangle.words, triangle.surface, triangle.plane.dist);
        format!("    {{ {surface}, COLPOLY_VTX({a}, COLPOLY_IGNORE_NONE), COLPOLY_VTX({b}, COLPOLY_IGNORE_NONE), COLPOLY_VTX_INDEX({c}), {{ {normal} }}, {dist} }},\n")
    });
    format!(
        "{head}CollisionPoly test_polygons[] = {{\n{}}};{}",
        rows.collect::<String>(),
        rest.split_once("};").unwrap().1
    )
}

fn files(sandbox: &Sandbox) {
    let game = sandbox.stand_in("--fps 500");
    [71, 72].into_iter().for_each(|side| sandbox.write(&format!("{side}.c"), with_macros(&hills(side))));
    let mut sides = [71, 72].into_iter().cycle();
    let load = milliseconds(21, || sandbox.ok(&format!("load {}.c {}", sides.next().unwrap(), game.source)));
    drop(game);
    let preprocess = timed(5, sandbox.tool("cc").args(["-E", "71.c"]));
    row(
        "save to live: a whole `load` of 10,000 triangles of C",
        (load, "ms"),
        (preprocess, "`cc -E` of the file"),
        "at most 100 ms",
        load <= 100.0,
    );

    let start = timed(21, &mut sandbox.command("--version"));
    match std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/samples/so-abyss-large.zscene")) {
        Ok(scene) => {
            sandbox.write("abyss.zscene", scene);
            let check = timed(21, &mut sandbox.command("check --file abyss.zscene"));
            row(
                "`check` of a community scene of 9,641 triangles",
                (check, "ms"),
                (start, "`--version`"),
                "under 100 ms",
                check < 100.0,
            );
        }
        Err(_) => println!("| `check` of a community scene | not run: the sample is missing | | | | |"),
    }
    let [small, large] = [3000, 30000].map(|triangles| {
        sandbox.save("pile.zscene", &pile(triangles));
        milliseconds(3, || sandbox.ok("check --file pile.zscene"))
    });
    row("`check` of a pile of 30,000 loose floors", (large, "ms"), (small, "3,000"), "under 3 s", large < 3000.0);
    let refusal =
        |(name, cause): (&str, &str)| milliseconds(3, || sandbox.refuses(&format!("check --file {name}"), cause));
    let slowest = hostile::files(sandbox).into_iter().map(refusal).fold(0.0, f64::max);
    row(
        "slowest refusal of a file past a limit",
        (slowest, "ms"),
        (start, "`--version`"),
        "under 1 s",
        slowest < 1000.0,
    );
}

/// Each scene is a fast64 folder with a mesh of its own, so that none is taken for a copy, and with one fault.
fn project(sandbox: &Sandbox) {
    let mut mesh = hills(39);
    mesh.triangles.truncate(3000);
    for scene in 0..1000 {
        let mut own = mesh.clone();
        own.triangles[scene] = own.triangles[scene + 1];
        let folder = if scene < 100 { "project/first" } else { "project/rest" };
        sandbox.write(&format!("{folder}/scene{scene}/scene{scene}_scene_col.c"), with_macros(&own));
    }
    let check = |folder: &str, threads: &str| {
        let mut command = sandbox.command(&format!("check {folder} --full"));
        command.env("RAYON_NUM_THREADS", threads);
        command
    };
    // With 0, rayon takes every core.
    let small = timed(9, &mut check("project/first", "0"));
    let alone = timed(5, &mut check("project/first", "1"));
    let large = timed(3, &mut check("project", "0"));
    let what = "`check` of a project of 100 C scenes of 3,000 triangles";
    row(what, (small, "ms"), (alone, "on one thread"), "under 1 s", small < 1000.0);
    row("the same, of 1,000 scenes", (large, "ms"), (small, "100"), "at most 12 times", large <= 12.0 * small);

    let [one, eight] = ["1", "8"].map(|threads| ran(&mut check("project", threads)).out);
    assert!(one.contains("in 3000000 triangles of 1000 meshes"), "{one}");
    let size = |output: &str| output.len() as f64 / 1e3;
    row("its output on 8 threads", (size(&eight), "kB"), (size(&one), "on one"), "the same bytes", one == eight);
}

fn recording(sandbox: &Sandbox) {
    let mut play = play::Play::new(sandbox, "hour.plog", garden());
    let mut minutes = |count: usize| {
        for minute in 0..count {
            play.enter(if minute % 6 == 0 { garden() } else { tower() });
            play.run(1200);
            play.take();
        }
        status(std::process::id(), "VmRSS:")
    };
    let (early, late) = (minutes(6), minutes(54));
    row(
        "recorder's memory after a simulated hour",
        (late, "MB"),
        (early, "after 6 minutes"),
        "flat",
        late < early * 1.05,
    );
    let size = sandbox.read("hour.plog").len() as f64 / 1e6;
    row("that hour's log", (size, "MB"), (72_000.0 * 24.0 / 1e6, "its rows unpacked"), "under 5 MB", size < 5.0);

    let level = DemoScene { mesh: hills(71), ..tower() };
    let whole = plumb64::write_mesh(&level.mesh, plumb64::Format::Zscene, "").unwrap().len() as f64 / 1e6;
    let [once, often] = [1, 500].map(|reloads| {
        play::Play::new(sandbox, &format!("{reloads}.plog"), tower()).reload(level.clone(), reloads);
        timed(5, &mut sandbox.command(&format!("report {reloads}.plog --json")))
    });
    let size = sandbox.read("500.plog").len() as f64 / 1e6;
    row("log of 500 reloads of 10,082 triangles", (size, "MB"), (whole, "one scene file"), "under 10 MB", size < 10.0);
    row("opening that log", (often, "ms"), (once, "one of 1 load"), "under 2 s", often < 2000.0);
}
