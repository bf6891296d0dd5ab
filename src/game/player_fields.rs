//! Finding each field of the player by its own evidence.
//!
//! Hacks add fields anywhere in Actor and in Player, so the place of one field says nothing about the next. Three
//! clues can speak for an offset: a landmark at the usual distance before it, one at the usual distance after it,
//! and a value that agrees with what the game keeps elsewhere. Two landmarks show that nothing was added between
//! them, even if the field itself is zero. A field is known if exactly one offset has two of the three clues.

use super::landmarks::{PlayerBytes, is_ordinary};
use super::offsets::*;
use crate::collision::queries::NO_FLOOR;
use crate::explore::Body;
use crate::memory::Addr;
use crate::text;
use std::ops::Range;

/// How far into the block the fields of his actor are looked for.
const LONGEST_ACTOR: usize = 0x400;
/// How much a hack may have taken out of the Player before one of his own fields.
const MOST_REMOVED: usize = 0x200;

/// Bits of `bgCheckFlags`.
pub const ON_GROUND: u16 = 1;
pub const AT_WALL: u16 = 8;

/// The offset of each field in the player, or `None` where the evidence is missing or ambiguous.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PlayerFields {
    pub home: Option<usize>,
    pub position: Option<usize>,
    /// Three floats, and the actor's speed after them.
    pub velocity: Option<usize>,
    /// The pointer to his floor. The one to his wall lies before it.
    pub floor: Option<usize>,
    /// The bg id of his wall, and then that of his floor.
    pub bg_ids: Option<usize>,
    pub bg_flags: Option<usize>,
    pub facing: Option<usize>,
    pub previous: Option<usize>,
    /// `stateFlags1`, and then `stateFlags2`.
    pub state_flags: Option<usize>,
    pub forward_speed: Option<usize>,
    pub fall_start: Option<usize>,
}

impl PlayerFields {
    /// Each field under the name that the decompilation gives it.
    pub fn named(&self) -> [(&'static str, Option<usize>); 11] {
        [
            ("home.pos", self.home),
            ("world.pos", self.position),
            ("velocity", self.velocity),
            ("floorPoly", self.floor),
            ("floorBgId", self.bg_ids.map(|ids| ids + 1)),
            ("bgCheckFlags", self.bg_flags),
            ("shape.rot.y", self.facing),
            ("prevPos", self.previous),
            ("stateFlags", self.state_flags),
            ("speedXZ", self.forward_speed),
            ("fallStartHeight", self.fall_start),
        ]
    }

    pub fn known(&self) -> Vec<&'static str> {
        self.named().into_iter().filter(|(_, offset)| offset.is_some()).map(|(name, _)| name).collect()
    }

    pub fn unknown(&self) -> Vec<&'static str> {
        self.named().into_iter().filter(|(_, offset)| offset.is_none()).map(|(name, _)| name).collect()
    }

    /// What `doctor` says: the offset of each field that was found, and what follows from those that were not.
    pub fn describe(&self) -> String {
        let found = self.named().into_iter().filter_map(|(name, offset)| Some(format!("{name} +{:#X}", offset?)));
        let mut description = if self.known().is_empty() { "none found".to_owned() } else { text::join(found, ", ") };
        if !self.unknown().is_empty() {
            description += &format!("; not found, and never written: {}", self.unknown().join(", "));
        }
        if self.state_flags.is_none() {
            description += ". Without his state flags, `record` may report doors";
        }
        description
    }
}

/// How the value at an offset compares with what the game keeps elsewhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ValueClue {
    Differs,
    /// It could be the field's, but that could be chance, as with a zero.
    Fits,
    Agrees,
}

impl ValueClue {
    fn agrees_if(agrees: bool) -> Self {
        Self::rate(agrees, false)
    }

    fn rate(agrees: bool, fits: bool) -> Self {
        match (agrees, fits) {
            (true, _) => Self::Agrees,
            (false, true) => Self::Fits,
            (false, false) => Self::Differs,
        }
    }

    /// Compares a point with another that is at most a frame's movement from the one being looked for.
    fn of_point(point: [f32; 3], other: Option<[f32; 3]>) -> Self {
        const STRIDE: f32 = 32.0;
        let Some(other) = other else { return Self::Differs };
        let is_equal = point == other && point != [0.0; 3];
        let is_near = (0..3).all(|k| (point[k] - other[k]).abs() <= STRIDE);
        // Near the origin, a point is also close to its own coordinates read one or two words off.
        let is_far_out = point.iter().any(|coordinate| coordinate.abs() > 3.0 * STRIDE);
        Self::rate(is_equal || (is_near && is_far_out), is_near)
    }
}

/// What speaks for one offset.
struct Clues {
    before: bool,
    value: ValueClue,
    after: bool,
}

/// The one word of `range` that has two clues. `clues` gives `None` for a value that the field cannot have.
fn sole_match(range: Range<usize>, clues: impl Fn(usize) -> Option<Clues>) -> Option<usize> {
    let mut found = None;
    let mut lies_between_landmarks = false;
    let mut has_rival = false;
    for at in range.step_by(4) {
        let Some(Clues { before, value, after }) = clues(at) else { continue };
        let has_landmark = before || after;
        if (before && after) || (has_landmark && value == ValueClue::Agrees) {
            if found.is_some() {
                return None;
            }
            found = Some(at);
            lies_between_landmarks = before && after;
        } else if has_landmark && value == ValueClue::Fits {
            has_rival = true;
        }
    }
    // If the two landmarks point to different places, the value decides only where it rules the other place out.
    found.filter(|_| lies_between_landmarks || !has_rival)
}

pub struct FieldSearch<'a> {
    pub bytes: &'a PlayerBytes<'a>,
    pub offsets: &'static Offsets,
    /// The bg id of the scene. Lower ones are moving collision.
    pub scene_bg_id: usize,
    /// Whether a pointer is to a triangle of the collision with that bg id.
    pub is_triangle: &'a dyn Fn(Addr, usize) -> bool,
}

// In each method below, `at` is the offset being tried, and `shift` is how far that is from the field's place in
// Ocarina of Time. A neighbour at the usual distance has moved by the same `shift`.
impl FieldSearch<'_> {
    /// The fields that are found first serve as landmarks for the later ones.
    pub fn run(&self) -> PlayerFields {
        let mut found = PlayerFields { bg_ids: self.bg_ids(), ..PlayerFields::default() };
        found.floor = self.floor(&found);
        found.velocity = self.velocity(&found);
        found.previous = self.previous(&found);
        found.position = self.position(&found);
        // The position and the previous one vouch for each other, so whichever has its landmarks comes first.
        found.previous = self.previous(&found);
        found.home = self.home(&found);
        found.bg_flags = self.bg_flags(&found);
        found.facing = self.facing(&found);
        found.state_flags = self.state_flags();
        found.forward_speed = self.forward_speed(&found);
        found.fall_start = self.fall_start(&found);
        found
    }

    /// The link to the next actor of a category. It is only read, and each actor that it leads to is checked.
    pub fn next_link(&self) -> Option<usize> {
        let functions = (FUNCTIONS..LONGEST_ACTOR).step_by(4).find(|&at| self.bytes.is_actor_functions(at))?;
        Some(functions - (FUNCTIONS - NEXT))
    }

    /// His body by what he keeps himself: his form, or in Ocarina of Time the size of his shadow.
    pub fn body(&self, found: &PlayerFields) -> Option<Body> {
        /// The lists that draw his hands, sheath and waist lie this far after the form.
        const MODEL_LISTS: [usize; 4] = [0x0D, 0x11, 0x15, 0x19];
        let Some(usual) = self.offsets.player.form else {
            return match self.bytes.float(found.bg_ids? - BG_IDS + SHADOW + 4)? {
                90.0 => Some(Body::Adult),
                60.0 => Some(Body::Child),
                _ => None,
            };
        };
        let has_lists = |at: &usize| MODEL_LISTS.iter().all(|list| self.bytes.is_pointer(at + list));
        let [form] = self.bytes.array((usual..LONGEST_ACTOR).step_by(4).find(has_lists)?)?;
        [Body::Deity, Body::Goron, Body::Zora, Body::Deku, Body::Human].get(usize::from(form)).copied()
    }

    /// Where a field of his actor may be, if it is at `usual` in Ocarina of Time.
    fn in_actor(&self, usual: usize) -> Range<usize> {
        usual..LONGEST_ACTOR.min(self.bytes.size())
    }

    /// Where one of his own fields may be.
    fn in_player(&self, usual: usize) -> Range<usize> {
        usual - MOST_REMOVED..self.bytes.size()
    }

    fn point(&self, field: Option<usize>) -> Option<[f32; 3]> {
        self.bytes.vector(field?)
    }

    /// Whether the landmarks before the collision fields have moved by `shift`.
    fn motion_is_at(&self, shift: usize) -> bool {
        self.bytes.is_scale(SCALE + shift) || self.bytes.is_gravity(VELOCITY + 16 + shift)
    }

    /// The ids lie between the floor pointer and the floor's height, and the three must tell the same story.
    fn bg_ids(&self) -> Option<usize> {
        let bytes = self.bytes;
        sole_match(self.in_actor(BG_IDS), |at| {
            let shift = at - BG_IDS;
            let [wall_id, floor_id] = bytes.array(at)?.map(usize::from);
            let height = bytes.float(FLOOR_HEIGHT + shift)?;
            if wall_id > self.scene_bg_id || floor_id > self.scene_bg_id || !is_ordinary(height) {
                return None;
            }
            let value = match bytes.word(FLOOR + shift)? {
                0 => ValueClue::agrees_if(height == NO_FLOOR && floor_id == self.scene_bg_id),
                // Slot 0 at height 0 is what added zeroes would look like.
                _ if floor_id == 0 && height == 0.0 => ValueClue::Fits,
                pointer => ValueClue::agrees_if((self.is_triangle)(Addr(pointer), floor_id)),
            };
            let after = bytes.is_shadow(SHADOW + shift)
                || bytes.is_culling_volume(CULLING + shift)
                || bytes.is_actor_functions(FUNCTIONS + shift);
            Some(Clues { before: self.motion_is_at(shift), value, after })
        })
    }

    /// A null pointer looks like any other zero, so it needs the landmark before it.
    fn floor(&self, found: &PlayerFields) -> Option<usize> {
        let shift = found.bg_ids? - BG_IDS;
        (!self.bytes.is_null(FLOOR + shift) || self.motion_is_at(shift)).then_some(FLOOR + shift)
    }

    fn velocity(&self, found: &PlayerFields) -> Option<usize> {
        /// The game presses whoever stands on the ground against it with this velocity.
        const STANDING: [f32; 3] = [0.0, -4.0, 0.0];
        let bytes = self.bytes;
        sole_match(self.in_actor(VELOCITY), |at| {
            let shift = at - VELOCITY;
            let velocity = bytes.vector(at)?;
            let speed = bytes.float(at + 12)?.abs();
            let over_ground = velocity[0].hypot(velocity[2]);
            let is_moving = speed > 0.1 && (over_ground - speed).abs() < 0.002 * speed;
            let is_standing = velocity == STANDING && speed == 0.0;
            Some(Clues {
                before: bytes.is_scale(SCALE + shift),
                value: ValueClue::rate(is_moving || is_standing, velocity == [0.0; 3] && speed == 0.0),
                after: bytes.is_gravity(at + 16) || found.bg_ids == Some(BG_IDS + shift),
            })
        })
    }

    fn previous(&self, found: &PlayerFields) -> Option<usize> {
        let bytes = self.bytes;
        let position = self.point(found.position);
        sole_match(self.in_actor(PREVIOUS), |at| {
            let shift = at - PREVIOUS;
            let point = bytes.vector(at)?;
            Some(Clues {
                before: bytes.is_culling_volume(CULLING + shift) || found.bg_ids == Some(BG_IDS + shift),
                value: ValueClue::of_point(point, position),
                after: bytes.is_actor_functions(FUNCTIONS + shift),
            })
        })
    }

    /// Whether the landmarks after the home and the position have moved by `shift`.
    fn follows_position(&self, found: &PlayerFields, shift: usize) -> bool {
        let shift = shift + self.offsets.actor_shift;
        self.bytes.is_scale(SCALE + shift) || found.bg_ids == Some(BG_IDS + shift)
    }

    /// The landmark before the position and the home is the start of the actor.
    fn position(&self, found: &PlayerFields) -> Option<usize> {
        let previous = self.point(found.previous);
        let value_at = |at: usize| Some(ValueClue::of_point(self.bytes.vector(at)?, previous));
        // Several fields hold this point. The home is the first of them, and the position is the second.
        let second_copy = self.in_actor(HOME).step_by(4).filter(|&at| value_at(at) == Some(ValueClue::Agrees)).nth(1);
        sole_match(self.in_actor(POSITION), |at| {
            let shift = at - POSITION;
            Some(Clues {
                before: shift == 0,
                value: ValueClue::rate(second_copy == Some(at), value_at(at)? != ValueClue::Differs),
                after: self.follows_position(found, shift),
            })
        })
    }

    fn home(&self, found: &PlayerFields) -> Option<usize> {
        let position = self.point(found.position)?;
        sole_match(HOME..found.position?, |at| {
            let shift = at - HOME;
            Some(Clues {
                before: shift == 0,
                value: ValueClue::of_point(self.bytes.vector(at)?, Some(position)),
                after: self.follows_position(found, shift),
            })
        })
    }

    /// The flags share a word with the actor's angle to the player, which for him is 0.
    fn bg_flags(&self, found: &PlayerFields) -> Option<usize> {
        /// The flags of a player who stands on his floor, and has not just landed or left it.
        const STANDING: u16 = 0x81;
        const LEAVING_OR_LANDING: u16 = 6;
        let bytes = self.bytes;
        let floor_height = found.bg_ids.and_then(|ids| bytes.float(ids + FLOOR_HEIGHT - BG_IDS));
        let height = self.point(found.position).map(|position| position[1]);
        let stands = height.is_some() && height == floor_height;
        sole_match(self.in_actor(BG_FLAGS), |at| {
            let shift = at - BG_FLAGS;
            let flags = bytes.half(at)? as u16;
            let says_standing = flags & (STANDING | LEAVING_OR_LANDING) == STANDING && flags < 0x2000;
            Some(Clues {
                before: found.bg_ids == Some(BG_IDS + shift),
                value: ValueClue::agrees_if(stands && says_standing && bytes.half(at + 2)? == 0),
                after: bytes.is_shadow(SHADOW + shift) || found.previous == Some(PREVIOUS + shift),
            })
        })
    }

    /// The direction in which he moves, which is not the one he faces while he sidesteps.
    fn heading(&self, found: &PlayerFields) -> Option<i16> {
        self.bytes.half(found.position? + HEADING - POSITION)
    }

    fn facing(&self, found: &PlayerFields) -> Option<usize> {
        let heading = self.heading(found);
        sole_match(self.in_actor(FACING), |at| {
            let shift = at - FACING;
            let facing = self.bytes.half(at)?;
            Some(Clues {
                before: found.bg_flags == Some(BG_FLAGS + shift) || found.bg_ids == Some(BG_IDS + shift),
                value: ValueClue::agrees_if(facing != 0 && heading == Some(facing)),
                after: self.bytes.is_shadow(SHADOW + shift) || found.previous == Some(PREVIOUS + shift),
            })
        })
    }

    /// The flags can have any value, so they need both landmarks.
    fn state_flags(&self) -> Option<usize> {
        let (bytes, usual) = (self.bytes, &self.offsets.player);
        sole_match(self.in_player(usual.state_flags), |at| {
            let place = |field: usize| at + field - usual.state_flags;
            if !bytes.is_overlay_pair(place(usual.action_function), at - 4) {
                return None;
            }
            // The fairy is the last of three pointers to actors. In a hack that has no fairy, the distance to the
            // nearest secret serves instead: the game sets it to the greatest float in every frame.
            let fairy = place(usual.fairy);
            let is_actor_or_null = |at: usize| bytes.is_pointer(at) || bytes.is_null(at);
            let has_fairy = bytes.is_pointer(fairy) && is_actor_or_null(fairy - 4) && is_actor_or_null(fairy - 8);
            let is_secret_distance = |&field: &usize| {
                let has_stray_pointer = (fairy..place(field)).step_by(4).any(|at| bytes.is_pointer(at));
                bytes.float(place(field)) == Some(f32::MAX) && !has_stray_pointer
            };
            let after = has_fairy || usual.secret_distances.iter().any(is_secret_distance);
            Some(Clues { before: true, value: ValueClue::Differs, after })
        })
    }

    /// Each frame starts by copying this speed and the yaw after it to the actor, and may then change both.
    fn forward_speed(&self, found: &PlayerFields) -> Option<usize> {
        /// A sixteenth of a full turn.
        const GENTLE_TURN: u16 = 0x1000;
        let bytes = self.bytes;
        let actor_speed = found.velocity.and_then(|velocity| bytes.float(velocity + 12));
        let heading = self.heading(found);
        sole_match(self.in_player(self.offsets.player.forward_speed), |at| {
            let speed = bytes.float(at).filter(|speed| speed.abs() < 1000.0)?;
            let is_same = speed.abs() > 1.0 && actor_speed == Some(speed);
            let yaw = bytes.half(at + 4)?;
            let is_on_course = heading.is_some_and(|heading| yaw.wrapping_sub(heading).unsigned_abs() < GENTLE_TURN);
            Some(Clues {
                before: bytes.is_upper_action(at - 12),
                value: ValueClue::rate(is_same && is_on_course, is_same),
                after: bytes.is_stick_history(at + STICK_HISTORY_AFTER_SPEED),
            })
        })
    }

    /// On the ground this is his height. In the air, it is his height plus the distance that follows it.
    fn fall_start(&self, found: &PlayerFields) -> Option<usize> {
        let (bytes, usual) = (self.bytes, &self.offsets.player);
        // An animation may move him after his update, and the home still has the height from before that.
        let heights = [self.point(found.position)?, self.point(found.home)?].map(|point| point[1] as i16);
        sole_match(self.in_player(usual.fall_start), |at| {
            let place = |field: usize| at + field - usual.fall_start;
            let (start, distance) = (bytes.half(at)?, bytes.half(at + 2)?);
            if !heights.contains(&start) && !heights.contains(&start.wrapping_sub(distance)) {
                return None;
            }
            let speed = place(usual.forward_speed);
            Some(Clues {
                before: found.forward_speed == Some(speed) || bytes.is_stick_history(speed + STICK_HISTORY_AFTER_SPEED),
                // At height 0, any zero word would do as well as this one.
                value: ValueClue::rate(start != 0 && !heights.contains(&0), true),
                after: bytes.is_matrix(place(usual.hand_matrix)),
            })
        })
    }
}
