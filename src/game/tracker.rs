//! What a follower sees, kept current at little cost: the scene with its findings, and the actors in it.

use super::moving::Pools;
use super::{Follower, Link, Origin, Player, Profiles, Pulse, Scene};
use crate::Result;
use crate::collision::delta::fingerprint;
use crate::collision::lint::Finding;
use crate::memory::Medium;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How soon a change by something else is noticed.
const REREAD: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, PartialEq)]
pub struct Known {
    pub scene: Scene,
    pub fingerprint: String,
    pub findings: Vec<Finding>,
    pub origin: Origin,
    pub memory: String,
    pub profile: Option<String>,
    pub scene_name: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Sight {
    pub pulse: Pulse,
    pub known: Arc<Known>,
    pub pools: Arc<Pools>,
    pub player: Option<Player>,
}

pub struct Tracker {
    pub follower: Follower,
    last: Option<Sight>,
    read_at: Option<Instant>,
}

impl Known {
    pub fn of(link: &Link, scene: Scene, profiles: &Profiles) -> Self {
        let (profile, scene_name) = profiles.identify(&link.ram, &link.chain);
        let memory = format!("{} MiB, {}", link.ram.size >> 20, link.ram.order.name());
        let (fingerprint, findings, origin) = (fingerprint(&scene.mesh), scene.check(), link.origin.clone());
        Self { scene, fingerprint, findings, origin, memory, profile, scene_name }
    }

    /// A triangle's findings, the gravest first.
    pub fn findings_on(&self, triangle: usize) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.triangles.binary_search(&triangle).is_ok())
    }

    pub fn title(&self) -> String {
        let id = self.scene.chain.scene_id;
        self.scene_name.as_ref().map_or(format!("scene {id:#04X}"), |name| format!("{name} ({id:#04X})"))
    }
}

impl Tracker {
    pub fn new(follower: Follower) -> Self {
        Self { follower, last: None, read_at: None }
    }

    /// Has the next poll read the scene again.
    pub fn expire(&mut self) {
        self.read_at = None;
    }

    pub fn poll(&mut self) -> Result<Sight> {
        let last = self.last.take();
        let mut pulse = self.follower.poll()?;
        // After a failed reading, nothing is known of what happened meanwhile.
        pulse.entered |= last.is_none();
        let last = last.filter(|_| !pulse.entered);
        let link = self.follower.link().ok_or_else(|| error!(NoScene, "no scene is in play"))?;
        let is_due = self.read_at.is_none_or(|at| at.elapsed() >= REREAD);
        if let Some(last) = last.clone().filter(|last| !is_due && last.pulse.frames == pulse.frames) {
            return Ok(self.last.insert(Sight { pulse, ..last }).clone());
        }
        let known = match last.map(|last| last.known) {
            Some(known) if !is_due && link.ram.view().word(link.chain.context)? == known.scene.context.header.0 => {
                known
            }
            old => {
                self.read_at = Some(Instant::now());
                self.study(link.scene()?, old)?
            }
        };
        let (pools, player) = link.actors(&known.scene)?;
        // Had a frame ended during the reading, the player would be of one and the counter of another.
        let frames = link.frames()?;
        self.last = Some(Sight { pulse, known, pools: Arc::new(pools), player });
        if frames == pulse.frames.wrapping_add(1) && link.ram.medium == Medium::Process && !pulse.entered {
            return self.poll();
        }
        self.last.clone().ok_or_else(|| error!(NoScene, "no scene is in play"))
    }

    fn study(&self, scene: Scene, old: Option<Arc<Known>>) -> Result<Arc<Known>> {
        match old {
            Some(old) if old.scene == scene => return Ok(old),
            // Water and surfaces change in play, and no finding depends on them.
            Some(old)
                if (&old.scene.lookup, &old.scene.mesh.triangles, &old.scene.mesh.vertices, old.scene.context)
                    == (&scene.lookup, &scene.mesh.triangles, &scene.mesh.vertices, scene.context) =>
            {
                return Ok(Arc::new(Known { scene, ..Known::clone(&old) }));
            }
            _ => {}
        }
        let link = self.follower.link().ok_or_else(|| error!(NoScene, "no scene is in play"))?;
        Ok(Arc::new(Known::of(link, scene, &self.follower.profiles)))
    }
}
