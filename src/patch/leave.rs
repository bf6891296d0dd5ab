//! Having the game leave its scene by an entrance, as an exit does.

use super::commit::{Committer, FieldWrite};
use crate::Result;
use crate::game::{AttachedGame, LEAVING, SaveContext, Timing, Transition};
use crate::memory::Rdram;

/// The respawn point from which he arrives unhurt. It is also the way out of a grotto, so it is only borrowed.
const BORROWED_POINT: usize = 1;

/// Where he is to arrive in the scene in play.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Arrival {
    pub position: [f32; 3],
    pub yaw: i16,
    pub room: u8,
}

/// What the game's save had before an arrival was written into it.
pub struct BorrowedRespawn(Vec<FieldWrite>);

/// The entrance must be one that the game can load.
pub fn leave_by(
    game: &AttachedGame,
    save: SaveContext,
    entrance: u16,
    arrival: Option<Arrival>,
) -> Result<BorrowedRespawn> {
    let transition = Transition::find(game)?;
    let planned = || {
        game.frames()?;
        if transition.is_under_way(&game.ram)? {
            bail!(Later, "the game has begun a scene change of its own; nothing was written");
        }
        let (mut fields, mut old) = (Vec::new(), Vec::new());
        if let Some(Arrival { position, yaw, room }) = arrival {
            let (point, flag) = (save.respawn_point_at(BORROWED_POINT), (BORROWED_POINT as u32 + 1).to_be_bytes());
            old = vec![
                FieldWrite::new(save.respawn_flag, [0; 4]),
                FieldWrite::new(point, save.respawn_point(&game.ram, BORROWED_POINT)?),
            ];
            fields = vec![
                FieldWrite::new(point, save.new_respawn_point(&game.ram, position, yaw, room)?),
                FieldWrite::new(save.respawn_flag, flag),
            ];
        }
        fields.push(FieldWrite::new(transition.next_entrance, entrance.to_be_bytes()));
        fields.push(FieldWrite::new(transition.trigger, [LEAVING]));
        Ok((fields, BorrowedRespawn(old)))
    };
    Ok(Committer::write_at_once(&Timing::of(game)?, planned)?.1)
}

impl BorrowedRespawn {
    /// If the scene has not loaded yet, he then arrives at the entrance's spawn.
    pub fn give_back(self, ram: &Rdram) -> Result<()> {
        Committer::write_fields(ram, &self.0).map(drop)
    }
}
