//! The stand-in's game and a recorder, stepped frame by frame in this process.

use super::Sandbox;
use plumb64::demo::{Console, Habitat, HostLayout, Level};
use plumb64::game::{Known, Link, Origin, Profiles, Pulse, Sight};
use plumb64::playtest::{Incident, Recorder};
use std::sync::Arc;

pub struct Play {
    pub console: Console,
    recorder: Recorder,
    known: Option<Arc<Known>>,
    pub incidents: Vec<Incident>,
    _habitat: Habitat,
}

impl Play {
    pub fn new(sandbox: &Sandbox, name: &str, level: Level) -> Self {
        let habitat = Habitat::new(HostLayout::Ares).unwrap();
        let (console, recorder) =
            (Console::new(habitat.ram.clone(), level).unwrap(), Recorder::create(&sandbox.path(name)).unwrap());
        Self { console, recorder, known: None, incidents: Vec::new(), _habitat: habitat }
    }

    pub fn run(&mut self, frames: usize) {
        let link =
            Link { ram: self.console.ram.clone(), origin: Origin::default(), chain: self.console.chain().unwrap() };
        for _ in 0..frames {
            self.console.frame().unwrap();
            let pulse =
                Pulse { frames: link.frames().unwrap(), entered: self.known.is_none(), still: Default::default() };
            let known = self
                .known
                .get_or_insert_with(|| {
                    Known::of(&link, link.scene().unwrap(), &Profiles::with_folder(None).unwrap()).into()
                })
                .clone();
            let (pools, player) = link.actors(&known.scene).unwrap();
            self.incidents
                .extend(self.recorder.observe(&Sight { pulse, known, pools: pools.into(), player }, &link).unwrap());
        }
    }

    /// Warps him to `start`, and has him walk towards `to`.
    pub fn send(&mut self, start: [f32; 3], to: [f32; 2]) {
        (self.console.walker.start, self.console.walker.route) = (start, vec![to]);
        self.console.walker.respawn(&self.console.ram).unwrap();
    }

    pub fn enter(&mut self, level: Level) {
        (self.console.level, self.known) = (level, None);
        self.console.reload().unwrap();
    }

    pub fn mark(&mut self, note: &str) {
        self.recorder.mark(note).unwrap();
    }

    pub fn take(&mut self) -> Vec<(&'static str, Vec<usize>)> {
        self.incidents.drain(..).map(|incident| (incident.kind.name(), incident.triangles)).collect()
    }
}
