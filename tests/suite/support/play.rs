//! The stand-in's game and a recorder, stepped frame by frame in this process.

use super::Sandbox;
use plumb64::check::CheckedScene;
use plumb64::demo::{Console, DemoScene, EmulatorMemory, GameBuild, HostLayout};
use plumb64::game::{AttachedGame, FrameActors, FrameReader, FrameStatus, GameDetails, GameSnapshot, Origin, Profiles};
use plumb64::playtest::{Incident, Recorder};
use std::sync::Arc;

pub struct Play {
    pub console: Console,
    pub recorder: Recorder,
    checked: Option<(Arc<CheckedScene>, Arc<GameDetails>)>,
    reader: FrameReader,
    pub incidents: Vec<Incident>,
    _memory: EmulatorMemory,
}

impl Play {
    pub fn new(sandbox: &Sandbox, name: &str, level: DemoScene) -> Self {
        let mut play = Self::with_no_log(level);
        play.recorder.start_log(&sandbox.path(name), None).unwrap();
        play
    }

    pub fn with_no_log(level: DemoScene) -> Self {
        Self::of_build(level, GameBuild::Oot)
    }

    pub fn of_build(level: DemoScene, build: GameBuild) -> Self {
        let memory = EmulatorMemory::new(HostLayout::Ares).unwrap();
        let console = Console::of_build(memory.ram.clone(), level, build).unwrap();
        let (recorder, reader) = Default::default();
        Self { console, recorder, checked: None, reader, incidents: Vec::new(), _memory: memory }
    }

    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.console.frame().unwrap();
            self.poll();
        }
    }

    /// Has the recorder look at the game as it stands.
    pub fn poll(&mut self) -> GameSnapshot {
        let chain = self.console.chain().unwrap();
        let game = AttachedGame { ram: self.console.ram.clone(), origin: Origin::default(), chain };
        let entered = self.checked.is_none();
        if entered {
            self.reader = FrameReader::new(&game).unwrap();
        }
        let check = || game.study(game.collision().unwrap(), &Profiles::with_folder(None).unwrap());
        let (checked, details) = self.checked.get_or_insert_with(check).clone();
        let FrameActors { frame, pools, player } = self.reader.read(&game, &details.collision).unwrap();
        let frame_status = FrameStatus { frames: frame, entered, still: Default::default() };
        let actor_meshes = Arc::new(game.actor_meshes(player.as_ref()).unwrap().0);
        let snapshot = GameSnapshot { frame_status, checked, details, pools, actor_meshes, player };
        self.incidents.extend(self.recorder.observe(&snapshot, &game));
        snapshot
    }

    /// Warps him to `start`, and has him walk towards `to`.
    pub fn send(&mut self, start: [f32; 3], to: [f32; 2]) {
        (self.console.walker.start, self.console.walker.route) = (start, vec![to]);
        self.console.walker.respawn(&self.console.ram).unwrap();
    }

    pub fn enter(&mut self, level: DemoScene) {
        (self.console.level, self.checked) = (level, None);
        self.console.reload().unwrap();
    }

    /// Plays a frame on each of `count` meshes, which an exporter has made with a tile added or moved each time.
    pub fn reload(&mut self, mut level: DemoScene, count: usize) {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..count {
            // A new first vertex and first triangle renumber all the others.
            let mesh = &mut level.mesh;
            mesh.vertices.insert(0, [0, random.i16(-20..0), 0]);
            mesh.triangles.iter_mut().for_each(|triangle| triangle.words = triangle.words.map(|word| word + 1));
            let mut new = mesh.triangles.remove(random.usize(..mesh.triangles.len()));
            new.plane.dist += 1;
            mesh.triangles.insert(0, new);
            self.enter(level.clone());
            self.run(1);
        }
    }

    pub fn position(&self) -> [f32; 3] {
        let scene = &self.checked.as_ref().unwrap().1.collision;
        plumb64::game::Player::read(&self.console.ram.view(), scene).unwrap().unwrap().position
    }

    pub fn mark(&mut self, note: &str) {
        self.recorder.mark(note).unwrap();
    }

    pub fn take(&mut self) -> Vec<(&'static str, Vec<usize>)> {
        self.incidents.drain(..).map(|incident| (incident.kind.name(), incident.triangles)).collect()
    }
}
