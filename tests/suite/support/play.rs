//! The stand-in's game and a recorder, stepped frame by frame in this process.

use super::Sandbox;
use plumb64::demo::{Console, EmulatorMemory, HostLayout, Level};
use plumb64::game::{AttachedGame, CheckedScene, FrameStatus, GameSnapshot, Origin, Profiles};
use plumb64::playtest::{Incident, Recorder};
use std::sync::Arc;

pub struct Play {
    pub console: Console,
    recorder: Recorder,
    checked: Option<Arc<CheckedScene>>,
    pub incidents: Vec<Incident>,
    _memory: EmulatorMemory,
}

impl Play {
    pub fn new(sandbox: &Sandbox, name: &str, level: Level) -> Self {
        let memory = EmulatorMemory::new(HostLayout::Ares).unwrap();
        let (console, recorder) =
            (Console::new(memory.ram.clone(), level).unwrap(), Recorder::create(&sandbox.path(name)).unwrap());
        Self { console, recorder, checked: None, incidents: Vec::new(), _memory: memory }
    }

    pub fn run(&mut self, frames: usize) {
        let attached = AttachedGame {
            ram: self.console.ram.clone(),
            origin: Origin::default(),
            chain: self.console.chain().unwrap(),
        };
        for _ in 0..frames {
            self.console.frame().unwrap();
            let frame_status = FrameStatus {
                frames: attached.frames().unwrap(),
                entered: self.checked.is_none(),
                still: Default::default(),
            };
            let checked = self
                .checked
                .get_or_insert_with(|| {
                    CheckedScene::of(&attached, attached.scene().unwrap(), &Profiles::with_folder(None).unwrap()).into()
                })
                .clone();
            let (pools, player) = attached.actors(&checked.scene).unwrap();
            self.incidents.extend(
                self.recorder
                    .observe(&GameSnapshot { frame_status, checked, pools: pools.into(), player }, &attached)
                    .unwrap(),
            );
        }
    }

    /// Warps him to `start`, and has him walk towards `to`.
    pub fn send(&mut self, start: [f32; 3], to: [f32; 2]) {
        (self.console.walker.start, self.console.walker.route) = (start, vec![to]);
        self.console.walker.respawn(&self.console.ram).unwrap();
    }

    pub fn enter(&mut self, level: Level) {
        (self.console.level, self.checked) = (level, None);
        self.console.reload().unwrap();
    }

    pub fn mark(&mut self, note: &str) {
        self.recorder.mark(note).unwrap();
    }

    pub fn take(&mut self) -> Vec<(&'static str, Vec<usize>)> {
        self.incidents.drain(..).map(|incident| (incident.kind.name(), incident.triangles)).collect()
    }
}
