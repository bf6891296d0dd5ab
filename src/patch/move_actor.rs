//! Putting an actor somewhere else. Like a warp, it is neither compared nor journalled.

use super::commit::{Committer, FieldWrite};
use crate::Result;
use crate::formats::records::{Fields, floats};
use crate::game::player::{FACING, HEADING, HOME, POSITION, PREVIOUS};
use crate::game::{AttachedGame, LiveActor, Player, Timing};
use crate::memory::Addr;
use glam::Vec3;

/// The actor is looked at after so many frames, and after as many again.
const FRAMES_TO_WATCH: usize = 3;

pub struct MovedActor {
    pub from: [f32; 3],
    pub bytes_written: usize,
    pub afterwards: Afterwards,
}

/// What has become of the actor in the frames since.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Afterwards {
    Stays,
    /// It is here, which is where it was or on the way to that.
    GoesBack([f32; 3]),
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
        bail!("that is Link; `warp` moves him");
    }
    // Every actor has these fields where the player does.
    let (home, position) = (player.fields.home.unwrap_or(HOME), player.fields.position.unwrap_or(POSITION));
    let previous = player.fields.previous.unwrap_or(PREVIOUS + player.shift);
    let facing = player.fields.facing.unwrap_or(FACING + player.shift);
    let vector_at = |field: Addr| game.ram.view().bytes(field, 12).map(|bytes| Vec3::from(bytes.f32s_at(0)));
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
    let earlier = vector_at(live.at + position)?;
    let (bytes_written, [from, old_home]) = Committer::write_at_once(&timing, plan)?;
    let watch = || -> Result<Afterwards> {
        let mut after = [Vec3::ZERO; 2];
        for seen in &mut after {
            for _ in 0..FRAMES_TO_WATCH {
                if !timing.wait_for_tick()? {
                    return Ok(Afterwards::Unknown);
                }
            }
            *seen = vector_at(live.at + position)?;
        }
        let track = Track { before: [earlier, from], old_home, to: to.into(), after };
        Ok(match is_there()? {
            true if track.goes_back() => Afterwards::GoesBack(after[1].into()),
            true => Afterwards::Stays,
            false => Afterwards::Gone,
        })
    };
    Ok(MovedActor { from: from.into(), bytes_written, afterwards: watch().unwrap_or(Afterwards::Gone) })
}

/// Where an actor was seen around a move.
struct Track {
    /// A frame before it, and just before it.
    before: [Vec3; 2],
    old_home: Vec3,
    to: Vec3,
    /// Some frames after it, and some more.
    after: [Vec3; 2],
}

impl Track {
    fn goes_back(&self) -> bool {
        let Self { before: [earlier, from], old_home, to, after: [sooner, now] } = *self;
        // One that swings about its home is as far from the new one as it was from the old.
        let is_back = now.distance(from) < now.distance(to).min(now.distance(to + from - old_home));
        // One that follows a path turns towards it, and takes its time.
        let heading = (now - sooner).normalize_or_zero();
        let has_turned = heading.dot((from - earlier).normalize_or_zero()) < 0.9;
        is_back || (now.distance(sooner) > 1.0 && has_turned && heading.dot((from - now).normalize_or_zero()) > 0.8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_actor_goes_back_if_it_turns_towards_its_old_place() {
        let goes_back = |before: [f32; 2], after: [[f32; 2]; 2]| {
            let before = before.map(|z| Vec3::new(0.0, 100.0, z));
            let after = after.map(|[x, z]| Vec3::new(x, 100.0, z));
            Track { before, old_home: Vec3::new(0.0, 100.0, 800.0), to: Vec3::new(0.0, 100.0, 0.0), after }.goes_back()
        };
        assert!(!goes_back([800.0, 800.0], [[0.0, 0.0], [0.0, 0.0]]), "it stays");
        assert!(goes_back([800.0, 800.0], [[0.0, 800.0], [0.0, 800.0]]), "its code places it");
        assert!(goes_back([815.0, 813.0], [[0.0, 6.0], [0.0, 12.0]]), "it makes for its path");
        assert!(!goes_back([811.0, 815.0], [[0.0, 27.0], [0.0, 39.0]]), "it swings on about its new home");
    }
}
