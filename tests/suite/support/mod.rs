//! What the tests share. Each runs the real program in a folder of its own, and sees only processes that it started.

pub mod arena;
pub mod assembler;
pub mod blender;
pub mod cartridge;
pub mod drawn;
pub mod dungeon;
pub mod engines;
pub mod hostile;
pub mod platforms;
pub mod play;
pub mod player;
pub mod rom;
pub mod served;
pub mod servers;
pub mod terminal;
pub mod trace;
mod waiting;

pub use waiting::*;

use plumb64::check::{FindingFilter, Findings, WalkStatus};
use plumb64::formats::image::{self, Image};
use plumb64::game::GameSnapshot;
use plumb64::game::{AttachedGame, LiveCollision, Profiles};
use plumb64::session::{CurrentScene, Event};
use plumb64::{Bounds, Choice, Format, Mesh, Plane, Surface, Triangle, Vertex};
use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_plumb64");

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// Splits at spaces, and turns `@name` into the path of a golden file.
pub fn words(line: &str) -> Vec<String> {
    line.split(' ')
        .map(|word| word.strip_prefix('@').map_or(word.into(), |name| golden(name).display().to_string()))
        .collect()
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// What the command line of a process must have in it for the automatic search to see it.
    pub fn label(&self) -> String {
        self.0.path().file_name().unwrap().to_string_lossy().into_owned()
    }

    pub fn environment(&self) -> [(&'static str, String); 3] {
        let folder = |name: &str| self.path(name).display().to_string();
        [
            ("PLUMB64_STATE_DIR", folder("state")),
            ("PLUMB64_CONFIG_DIR", folder("config")),
            ("PLUMB64_MATCH", self.label()),
        ]
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn save(&self, name: &str, mesh: &Mesh) {
        let format = match name.rsplit('.').next() {
            Some("c") => Format::C,
            Some("obj") => Format::Obj,
            _ => Format::Zscene,
        };
        self.write(name, plumb64::write_mesh(mesh, format, "test").unwrap());
    }

    /// Copies a folder of `tests/cases`.
    pub fn copy_case(&self, case: &str, to: &str) {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(case);
        for entry in std::fs::read_dir(folder).unwrap().flatten() {
            self.write(&format!("{to}/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
    }

    pub fn mesh(&self, name: &str) -> Mesh {
        plumb64::read_mesh(self.path(name), &Choice::default()).unwrap()
    }

    pub fn tool(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).envs(self.environment()).stdin(Stdio::null());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.tool(PROGRAM);
        command.args(words(line));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        ran(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}: {ran:?}");
        ran
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let ran = self.run(&format!("{line} --json"));
        serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{line}: {ran:?}"))
    }

    /// The command must fail, print no result, and name the cause.
    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let ran = self.run(line);
        assert!(
            ran.code == 2 && ran.out.is_empty() && ran.err.contains(cause),
            "{line}: expected `{cause}`, got {ran:?}"
        );
    }

    /// Each finding as `severity rule triangles`.
    #[track_caller]
    pub fn findings(&self, source: &str) -> Vec<String> {
        let line = |f: &Value| {
            format!("{} {} {}", f["severity"].as_str().unwrap(), f["rule"].as_str().unwrap(), f["triangles"])
        };
        self.json(&format!("check {source}"))["findings"].as_array().unwrap().iter().map(line).collect()
    }

    /// The commands of the edits now applied.
    #[track_caller]
    pub fn history(&self, source: &str) -> Vec<String> {
        let edits = self.json(&format!("history {source}"))["edits"].clone();
        edits.as_array().unwrap().iter().map(|edit| edit["command"].as_str().unwrap().to_owned()).collect()
    }

    /// The files under a folder whose name ends so.
    pub fn files_named(&self, folder: &str, ending: &str) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for entry in std::fs::read_dir(self.path(folder)).into_iter().flatten().flatten() {
            let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                found.extend(self.files_named(&name, ending));
            } else if name.ends_with(ending) {
                found.push(entry.path());
            }
        }
        found
    }

    /// All of a game's RDRAM.
    pub fn dump(&self, source: &str) -> Vec<u8> {
        self.ok(&format!("dump now.ram {source}"));
        self.read("now.ram")
    }

    /// Checks `probe` against a table of the game's own answers, and returns the rows that differ.
    pub fn wrong_floors(&self, name: &str, source: &str) -> Vec<(String, Value)> {
        let table = std::fs::read_to_string(golden(&format!("{name}.floors.tsv"))).unwrap();
        let answers = self.json(&format!("probe --points @{name}.floors.tsv {source}"));
        assert_eq!(answers.as_array().unwrap().len(), 1500);
        let differs = |(row, answer): &(&str, &Value)| {
            let cells: Vec<&str> = row.split('\t').collect();
            let triangle = answer["triangle"].to_string().replace("null", "").replace('"', "");
            let height = (cells[3].parse().unwrap_or(1e9) - answer["floor_y"].as_f64().unwrap_or(1e9)).abs();
            height > 0.01 || triangle != cells[4]
        };
        table
            .lines()
            .skip(1)
            .zip(answers.as_array().unwrap())
            .filter(differs)
            .map(|(row, answer)| (row.into(), answer.clone()))
            .collect()
    }

    /// Its scenes are bare collision, so a walk starts from the player.
    pub fn stand_in(&self, options: &str) -> StandIn {
        self.stand_in_with_spawns(&format!("--no-spawns {options}"))
    }

    pub fn stand_in_with_spawns(&self, options: &str) -> StandIn {
        StandIn::start(self.command(format!("demo --headless --with-parent --label {} {options}", self.label()).trim()))
    }
}

#[track_caller]
pub fn ran(command: &mut Command) -> Ran {
    let output = output(command);
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Ran { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

pub struct StandIn {
    pub child: Owned,
    answers: Lines,
    pub pid: u32,
    /// `--pid N`.
    pub source: String,
}

impl StandIn {
    pub fn start(mut command: Command) -> Self {
        let mut child = Owned(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let mut answers = Lines::of(child.0.stdout.take().unwrap());
        let ready = answers.next();
        let pid = ready.trim().strip_prefix("pid ").expect("the ready line").parse().unwrap();
        Self { child, answers, pid, source: format!("--pid {pid}") }
    }

    /// Returns its status after the order.
    #[track_caller]
    pub fn order(&mut self, order: &str) -> Value {
        writeln!(self.child.0.stdin.as_mut().unwrap(), "{order}").unwrap();
        let answer = self.answers.next();
        serde_json::from_str(&answer).unwrap_or_else(|_| panic!("{order}: {answer:?}"))
    }

    pub fn count(&mut self, what: &str) -> u64 {
        self.order("status")[what].as_u64().unwrap()
    }

    pub fn run_frames(&mut self, frames: u64) {
        let start = self.count("frames");
        until("frames to pass", || self.count("frames") >= start + frames);
    }

    #[track_caller]
    pub fn assert_unharmed(&mut self) {
        let status = self.order("status");
        assert!(status["trips"] == 0 && status["heap_tidy"] == true, "{status}");
    }

    pub fn scene(&self) -> LiveCollision {
        self.attach().collision().unwrap()
    }

    /// Its memory, for playing the part of a cheat or another tool.
    pub fn attach(&self) -> AttachedGame {
        plumb64::game::attach::attach(&plumb64::game::Source::Pid(self.pid), &Profiles::default(), None).unwrap()
    }
}

pub fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name)
}

pub fn index() -> serde_json::Map<String, Value> {
    serde_json::from_slice(&std::fs::read(golden("index.json")).unwrap()).unwrap()
}

/// What the index says of an image, which may be `engine/NAME`.
pub fn facts(name: &str) -> Value {
    let Some(name) = name.strip_prefix("engine/") else { return index()[name].clone() };
    let index: Value = serde_json::from_slice(&std::fs::read(golden("engine/index.json")).unwrap()).unwrap();
    index[name].clone()
}

/// An address of `index.json` as an offset.
pub fn offset(address: &Value) -> usize {
    usize::from_str_radix(&address.as_str().unwrap()[4..], 16).unwrap()
}

pub fn ram(name: &str) -> Vec<u8> {
    image::gunzip(&std::fs::read(golden(&format!("{name}.ram.gz"))).unwrap()).unwrap()
}

pub fn game_of(ram: &[u8]) -> AttachedGame {
    AttachedGame::of_image(&Image::parse(ram).unwrap().unwrap(), &Profiles::default()).unwrap()
}

pub fn scene_of(ram: &[u8]) -> LiveCollision {
    game_of(ram).collision().unwrap()
}

pub fn heap_of(ram: &[u8]) -> plumb64::game::Heap {
    let game = game_of(ram);
    game.heap(&game.ram.view()).unwrap()
}

pub fn poke(ram: &mut [u8], at: usize, bytes: &[u8]) {
    ram[at..at + bytes.len()].copy_from_slice(bytes);
}

/// The same mesh, grid and lists, wherever they lie.
#[track_caller]
pub fn assert_same_collision(ram: &[u8], twin: &[u8]) {
    let (found, wanted) = (scene_of(ram), scene_of(twin));
    assert!(found.mesh == wanted.mesh, "the meshes differ");
    assert_eq!((found.context.grid, found.context.used), (wanted.context.grid, wanted.context.used));
    assert!(found.lists == wanted.lists, "the lists differ");
}

/// Loose triangles with the rule's planes.
pub fn mesh_of(triangles: &[[Vertex; 3]]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.vertices = triangles.concat();
    mesh.bounds = Bounds::around(mesh.vertices.clone());
    mesh.surfaces.push(Surface::default());
    for (corners, first) in triangles.iter().zip((0..).step_by(3)) {
        let plane = Plane::through(*corners).unwrap_or_default();
        mesh.triangles.push(Triangle { surface: 0, words: [first, first + 1, first + 2], plane });
    }
    mesh
}

pub const LEDGE: [Vertex; 3] = [[0, 20, 0], [0, 20, 100], [100, 20, 0]];

/// [`LEDGE`] as C.
pub const C: &str = "Vec3s v[] = { { 0, 20, 0 }, { 0, 20, 100 }, { 100, 20, 0 } };
SurfaceType s[] = { { 0, 0 } };
CollisionPoly p[] = {
    { 0, 0, 1, 2, 0, 32767, 0, -20 },
};
CollisionHeader h = { { 0, 20, 0 }, { 100, 20, 100 }, ARRAY_COUNT(v), v, ARRAY_COUNT(p), p, s, NULL, 0, NULL };
";

/// Loose floors of all sizes at nearly one height, all in one place.
pub fn pile(triangles: usize) -> Mesh {
    let mut random = fastrand::Rng::with_seed(3);
    let mut mesh = Mesh::default();
    mesh.vertices = (0..8000).map(|_| [random.i16(0..140), random.i16(0..4), random.i16(0..140)]).collect();
    mesh.bounds = Bounds::around(mesh.vertices.clone());
    mesh.surfaces.push(Surface::default());
    while mesh.triangles.len() < triangles {
        let words = [(); 3].map(|()| random.u16(..8000));
        let plane = Plane::through(words.map(|word| mesh.vertices[usize::from(word)])).unwrap_or_default();
        if plane.class() == plumb64::Class::Floor {
            mesh.triangles.push(Triangle { surface: 0, words, plane });
        }
    }
    mesh
}

/// A stretch of the stand-in's rolling ground.
pub fn hills(side: i16) -> Mesh {
    plumb64::demo::hills(side, 2400 / side)
}

/// What a session that does not walk tells of a game.
pub fn scene_event(game: GameSnapshot) -> Event {
    let findings = Arc::new(Findings::of_checked(&game.checked, WalkStatus::Off, &FindingFilter::default()));
    Event::Scene(Box::new(CurrentScene { checked: game.checked.clone(), findings, game: Some(game) }))
}
