//! The one way in which a scene is walked, for a command, in the background or for a report.

use super::{Interrupt, Progress, Project};
use crate::collision::lint::Owner;
use crate::collision::{Finding, Item, Remedy, Rule, Severity};
use crate::explore::{Body, Start, Trail, Walk, WalkResult};
use crate::level::Scene;
use crate::{Error, Result, text};
use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct WalkOptions {
    /// By default the running player's, or else the game's usual one.
    pub body: Option<Body>,
    /// The only starts, in place of the spawns, the player, and doors and actors.
    pub from: Vec<[f32; 3]>,
    /// Items, each with whether he has it. They go before those of the project.
    pub items: Vec<(Item, bool)>,
    /// A speed to try besides the body's own.
    pub speed: Option<f32>,
    pub player: Option<PlayerStart>,
    /// The result has its trail, with which the next walk plays again only what a change can affect.
    pub keeps_trail: bool,
    pub earlier: Option<Arc<Trail>>,
}

impl WalkOptions {
    /// A file that does not tell its game is of the body's.
    pub fn tell_game(&self, scene: &mut Scene) {
        scene.engine = scene.engine.or(self.body.map(|body| body.game().engine()));
    }
}

/// The player of a running or saved game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlayerStart {
    pub start: Start,
    pub body: Option<Body>,
}

#[derive(Debug, Clone, Default)]
pub enum WalkStatus {
    /// None was asked for, or this is an actor's collision.
    #[default]
    Off,
    UnderWay,
    /// It had nowhere to start from.
    Failed(Error),
    Finished(Arc<WalkResult>),
}

/// It fails only if it is interrupted, or if the game has no such body.
pub fn walk(
    scene: &Scene,
    project: &Project,
    options: WalkOptions,
    interrupt: &Interrupt,
    progress: &dyn Fn(Progress),
) -> Result<WalkStatus> {
    if scene.owner == Owner::Actor {
        return Ok(WalkStatus::Off);
    }
    let game = scene.engine().game();
    let body = options.body.or(options.player.and_then(|player| player.body)).unwrap_or(Body::usual(game));
    if body.game() != game {
        let own = Body::ALL.into_iter().filter(|other| other.game() == game).map(Body::name);
        bail!("its game has no {} body; --as takes {}", body.name(), text::join(own, ", "));
    }
    let lacks = |&&(item, has_it): &&(Item, bool)| has_it && !body.can_use(item);
    if let Some((item, _)) = options.items.iter().find(lacks) {
        bail!("the {} body cannot use {}; leave it out, or choose another with --as", body.name(), item.words());
    }
    let mut walk = Walk::new(project.with_its_actors(scene).into_owned(), body);
    (walk.speed, walk.items) = (options.speed, [project.items_in(scene), options.items].concat());
    (walk.keeps_trail, walk.earlier) = (options.keeps_trail, options.earlier);
    if options.from.is_empty() {
        walk.last_start = options.player.map(|player| player.start);
        walk.has_every_start = true;
    } else {
        walk.starts = options.from.iter().map(|&position| Start { position, yaw: 0, room: None }).collect();
    }
    let walked = walk.explore(&mut |places| {
        progress(Progress::Walking { places });
        !interrupt.is_requested()
    });
    progress(Progress::WalkEnded);
    interrupt.fail_if_requested()?;
    Ok(match walked {
        Ok(Some(result)) => WalkStatus::Finished(Arc::new(result)),
        Ok(None) => WalkStatus::Off,
        Err(why) => WalkStatus::Failed(why),
    })
}

impl WalkStatus {
    pub fn result(&self) -> Option<&WalkResult> {
        match self {
            Self::Finished(result) => Some(result),
            _ => None,
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Finished(one), Self::Finished(other)) => Arc::ptr_eq(one, other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// What it has found, and `not-walked` if it did not get to its end.
    pub(super) fn findings(&self, scene: &Scene) -> Vec<Finding> {
        match self {
            Self::Off | Self::UnderWay => Vec::new(),
            Self::Failed(why) => {
                let is_bare_mesh = scene.lookup.is_none() && !scene.tells_spawns();
                let effect = format!("The scene was not walked, so holes in it were not looked for: {why}.");
                let advice = "Give it a spawn above a floor, or start the walk with --from X Y Z.";
                vec![not_walked(scene, Severity::error_if(!is_bare_mesh), &effect, advice)]
            }
            Self::Finished(result) if result.is_cut_short => {
                let effect = format!(
                    "The walk was cut short at {} places, so there may be more leaks, and traps and exits were not judged.",
                    result.places
                );
                let mut findings = result.findings.clone();
                findings.push(not_walked(scene, Severity::Error, &effect, "Walk the rest with --from X Y Z."));
                findings
            }
            Self::Finished(result) => result.findings.clone(),
        }
    }
}

fn not_walked(scene: &Scene, severity: Severity, effect: &str, advice: &str) -> Finding {
    Finding { severity, ..Finding::at(scene.mesh.extent().middle(), Rule::NotWalked, effect, Remedy::advice(advice)) }
}

/// Each item with whether he has it.
pub fn carried_or_not(with: &[Item], without: &[Item]) -> Vec<(Item, bool)> {
    with.iter().map(|&item| (item, true)).chain(without.iter().map(|&item| (item, false))).collect()
}
