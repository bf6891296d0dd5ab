//! What an exploration starts from, in a file and in a running game.

use super::subject::Subject;
use super::walk::SceneWalk;
use crate::Result;
use crate::collision::queries::World;
use crate::collision::{Engine, WaterBox};
use crate::explore::{Body, Start, Walk};
use crate::formats::Choice;
use crate::game::moving::Pools;
use crate::game::{GameSnapshot, Player};
use crate::level::{Level, Scene};

#[derive(Debug, Clone, Copy, Default)]
pub struct ExploreOptions {
    /// By default the running player's, or else the game's usual one.
    pub body: Option<Body>,
    /// The only start, in place of the spawns and the player.
    pub from: Option<[f32; 3]>,
    /// A speed to try besides the body's own.
    pub speed: Option<f32>,
}

pub fn of_subject(subject: &Subject, choice: &Choice, options: ExploreOptions) -> Result<Walk> {
    let world = match subject {
        Subject::Game(_, scene) => scene.world(),
        Subject::File(file) => {
            // A file that does not tell its game is of the body's.
            let engine = choice.engine.or(file.engine).or(options.body.map(|body| body.game().engine()));
            world_of_file(file, engine, choice.scene)
        }
    };
    if let Some(body) = options.body.filter(|body| body.game() != world.engine.game()) {
        let own = Body::ALL.into_iter().filter(|other| other.game() != body.game()).map(Body::name);
        bail!("its game has no {} body; --as takes {}", body.name(), crate::text::join(own, ", "));
    }
    let (pools, player) = subject.actors()?;
    Ok(expedition(world, &subject.level(), &pools, player, options))
}

/// From a file's spawns, unless another start is given, as the game's usual body.
pub fn of_level(world: World, level: &Level, from: Option<[f32; 3]>) -> Walk {
    expedition(world, level, &Pools::default(), None, ExploreOptions { from, ..ExploreOptions::default() })
}

/// From the spawns; failing that from `earlier_start`, and only then from the player, so that one walk can be compared
/// with the next. `None` if none of them is above a floor, or if `goes_on` has said no.
pub fn walk(
    snapshot: &GameSnapshot,
    water: &[WaterBox],
    earlier_start: Option<Start>,
    goes_on: &dyn Fn() -> bool,
) -> Option<SceneWalk> {
    let from_spawns = of_snapshot(snapshot, water);
    let fallbacks = earlier_start.into_iter().chain(snapshot.player.map(start_at));
    for player_start in std::iter::once(None).chain(fallbacks.map(Some)).take_while(|_| goes_on()) {
        let starts = player_start.map_or_else(|| from_spawns.starts.clone(), |start| vec![start]);
        if let Ok(ended) = (Walk { starts, ..from_spawns.clone() }).explore(&mut |_| goes_on()) {
            return Some(SceneWalk { checked: snapshot.checked.clone(), exploration: ended?, player_start });
        }
    }
    None
}

/// From the spawns alone, and with this water in place of the scene's.
fn of_snapshot(snapshot: &GameSnapshot, water: &[WaterBox]) -> Walk {
    let GameSnapshot { checked, pools, player, .. } = snapshot;
    let mut scene = checked.scene.clone();
    scene.mesh.water_boxes = water.to_vec();
    let options = ExploreOptions { body: player.and_then(|player| player.body), ..ExploreOptions::default() };
    expedition(scene.world(), &checked.level, pools, None, options)
}

fn start_at(player: Player) -> Start {
    Start { position: player.position, yaw: player.facing, room: None }
}

/// With the lists that the game would build for it.
pub fn world_of_file(file: &Scene, engine: Option<Engine>, scene: Option<u16>) -> World {
    Scene { named_engine: engine, named_id: scene, ..file.clone() }.world()
}

/// Moving collision counts where it is now.
fn expedition(world: World, level: &Level, pools: &Pools, player: Option<Player>, options: ExploreOptions) -> Walk {
    let body = options.body.or(player.and_then(|player| player.body)).unwrap_or(Body::usual(world.engine.game()));
    let mut expedition = Walk::new(world, level, body);
    expedition.moving = pools.moving.clone();
    expedition.speed = options.speed;
    match options.from {
        Some(position) => expedition.starts = vec![Start { position, yaw: 0, room: None }],
        None => expedition.starts.extend(player.map(start_at)),
    }
    expedition
}
