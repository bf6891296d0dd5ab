//! The camera in use, from which the game tells where in the world the stick points.

use super::Chain;
use crate::Result;
use crate::explore::{level, yaw_of};
use crate::formats::records::Fields;
use crate::memory::{Addr, View};

const CAMERAS: usize = 4;
/// The pointers to the cameras, and the number of the one in use, lie within this many bytes before the collision context.
const BEFORE_CONTEXT: usize = 0x100;
/// Offsets in a camera.
const AT: usize = 0x50;
const EYE: usize = 0x5C;
const PLAY: usize = 0x8C;
const INPUT_YAW: usize = 0x136;
const VIEW_YAW: usize = 0x13C;
/// A quake turns the view by less than this.
const SHAKE: u16 = 0x1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cameras {
    pub pointers: Addr,
}

impl Cameras {
    /// The main camera lies in the PlayState and points back to it. The yaw of the view follows that of the stick, and
    /// must be the way from the camera's eye to what it looks at.
    pub fn find(view: &View, chain: &Chain) -> Result<Self> {
        let is_a_camera = |pointer: u32| {
            (chain.play..chain.context).contains(&Addr(pointer)) && view.word(Addr(pointer) + PLAY) == Ok(chain.play.0)
        };
        let start = chain.context - BEFORE_CONTEXT;
        let bytes = view.bytes(start, BEFORE_CONTEXT)?;
        let is_the_list = |&at: &usize| {
            let mut others = (1..CAMERAS).map(|number| bytes.u32_at(at + 4 * number));
            is_a_camera(bytes.u32_at(at))
                && others.all(|pointer| pointer == 0 || is_a_camera(pointer))
                && usize::from(bytes.u16_at(at + 4 * CAMERAS)) < CAMERAS
        };
        let Some(at) = (0..BEFORE_CONTEXT - 4 * CAMERAS).step_by(4).find(is_the_list) else {
            bail!("the game's cameras were not found");
        };
        let cameras = Self { pointers: start + at };
        let camera = view.bytes(cameras.in_use(view)?, VIEW_YAW + 2)?;
        let sight = level(camera.f32s_at(AT)) - level(camera.f32s_at(EYE));
        let looks_straight_down = sight.length() < 1.0;
        let askew = yaw_of(sight).wrapping_sub(camera.u16_at(VIEW_YAW) as i16);
        if !looks_straight_down && askew.unsigned_abs() > SHAKE {
            bail!("the camera's yaw is not where the games have it");
        }
        Ok(cameras)
    }

    fn in_use(self, view: &View) -> Result<Addr> {
        let number = view.bytes(self.pointers + 4 * CAMERAS, 2)?.u16_at(0);
        Ok(Addr(view.word(self.pointers + 4 * (usize::from(number) % CAMERAS))?))
    }

    /// The way in the world that the stick points when it is up.
    pub fn input_yaw(self, view: &View) -> Result<i16> {
        Ok(view.bytes(self.in_use(view)? + INPUT_YAW, 2)?.u16_at(0) as i16)
    }
}
