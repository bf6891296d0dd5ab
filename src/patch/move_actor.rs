//! Putting an actor somewhere else. Like a warp, it is neither compared nor journalled.

use super::commit::{Committer, FieldWrite};
use crate::Result;
use crate::formats::records::{Fields, floats};
use crate::game::player::{FACING, HEADING, HOME, POSITION, PREVIOUS};
use crate::game::{AttachedGame, LiveActor, Player, Timing};
use crate::memory::Addr;

/// An actor that goes its own way has set out within so many frames.
const FRAMES_TO_WATCH: usize = 6;

pub struct MovedActor {
    pub from: [f32; 3],
    pub bytes_written: usize,
    pub afterwards: Afterwards,
}

/// What has become of the actor in the frames since.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Afterwards {
    Stays,
    /// It is here, which is nearer to where it was than to where it was put.
    WentBack([f32; 3]),
    Gone,
    /// The game is paused.
    Unknown,
}

/// Its home goes with it, as many actors move about that.
pub fn move_actor(
    game: &AttachedGame,
    player: &Player,
    live: &LiveActor,
    to: [f32; 3],
    yaw: Option<i16>,
) -> Result<MovedActor> {
    if live.at == player.at {
        bail!("that is the player; `warp` moves him");
    }
    // Every actor has these fields where the player does.
    let (home, position) = (player.fields.home.unwrap_or(HOME), player.fields.position.unwrap_or(POSITION));
    let previous = player.fields.previous.unwrap_or(PREVIOUS + player.shift);
    let facing = player.fields.facing.unwrap_or(FACING + player.shift);
    let vector_at = |field: Addr| game.ram.view().bytes(field, 12).map(|bytes| bytes.f32s_at(0));
    let is_there = || -> Result<bool> {
        game.frames()?;
        let view = game.ram.view();
        let is_it = |other: &LiveActor| other.at == live.at && other.actor.what == live.actor.what;
        Ok(game.actors_around(&view, player)?.iter().any(is_it) && player.is_alive(&view, live.at))
    };
    let plan = || {
        if !is_there()? {
            bail!(Changed, "{} is gone; nothing was moved", live.actor.what.title());
        }
        let mut writes =
            Vec::from([home, position, previous].map(|field| FieldWrite::new(live.at + field, floats(&to))));
        // The home's rotation follows it as the world's does the position.
        let yaws = [home + HEADING - POSITION, position + HEADING - POSITION, facing];
        writes.extend(
            yaw.into_iter().flat_map(|yaw| yaws.map(|field| FieldWrite::new(live.at + field, yaw.to_be_bytes()))),
        );
        Ok((writes, [vector_at(live.at + position)?, vector_at(live.at + home)?]))
    };
    let timing = Timing::of(game)?;
    let (bytes_written, [from, old_home]) = Committer::write_at_once(&timing, plan)?;
    let watch = || -> Result<Afterwards> {
        for _ in 0..FRAMES_TO_WATCH {
            if !timing.wait_for_tick()? {
                return Ok(Afterwards::Unknown);
            }
        }
        let now = vector_at(live.at + position)?;
        Ok(if is_there()? { judge(from, old_home, to, now) } else { Afterwards::Gone })
    };
    Ok(MovedActor { from, bytes_written, afterwards: watch().unwrap_or(Afterwards::Gone) })
}

/// One that swings about its home is as far from the new one as it was from the old, and has not gone back.
fn judge(from: [f32; 3], old_home: [f32; 3], to: [f32; 3], now: [f32; 3]) -> Afterwards {
    let [from, old_home, to, at] = [from, old_home, to, now].map(glam::Vec3::from);
    let from_the_new_place = at.distance(to).min(at.distance(to + from - old_home));
    if at.distance(from) < from_the_new_place { Afterwards::WentBack(now) } else { Afterwards::Stays }
}
