//! The player's bodies, and what each can do.

use crate::collision::queries::Shape;
use crate::collision::{Game, Move};
use serde::{Deserialize, Serialize};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Body {
    Adult,
    Child,
    Human,
    Deku,
    Goron,
    Zora,
    Deity,
}

#[derive(Debug)]
pub(super) struct Abilities {
    pub shape: Shape,
    pub gravity: f32,
    pub run_speed: f32,
    /// The speed that the stick asks for counts this many times.
    pub stick: f32,
    /// In each frame of a run, in the games' angles.
    pub turns_by: f32,
    pub handling: Handling,
    pub air_control: AirControl,
    /// What A does while he runs.
    pub dash: Move,
    pub slash: Option<Slash>,
    pub swims_fast: bool,
    /// His velocity off an edge at a full run; `None` if he does not jump.
    pub jump: Option<f32>,
    /// At less than a full run it is 1.25 and this much of his speed.
    pub slow_jump: f32,
    pub least_jump: f32,
    /// The heights of ledges: he hops onto those under the first, leaps for those from the second, and reaches no
    /// higher than the third.
    pub hops_under: f32,
    pub leaps_from: f32,
    pub reach: f32,
    /// What a small body adds to its velocity in such a leap.
    pub extra_leap: f32,
    /// Falling, he grabs a ledge that is more than this above the floor below him.
    pub grabs_over: Option<f32>,
    /// On a ladder, he finds the floor at its top from this far above his feet.
    pub climbs_off_within: f32,
    pub crawls: bool,
    pub deep_water: f32,
    pub in_deep_water: InDeepWater,
}

/// What is the same for all bodies of a game.
#[derive(Debug, Clone, Copy)]
pub(super) struct Handling {
    /// He is slower downhill too, and not only uphill.
    pub is_slowed_by_any_slope: bool,
    /// So a roll off an edge takes him further than a run.
    pub keeps_speed_in_the_air: bool,
    pub steers_in_a_hop: bool,
    /// A roll throws him back from this speed, and from this cosine between his heading and straight into the wall.
    pub bonks_from: f32,
    pub head_on: f32,
    /// On the ground and in the air, what has carried him along fades by this much in a frame.
    pub drift_fades_by: f32,
    /// A steep floor takes hold of him sooner the faster he goes, and his slide leads straight down it.
    pub slopes_catch_him: bool,
}

/// What the stick does in each frame of a jump.
#[derive(Debug, Clone, Copy)]
pub(super) struct AirControl {
    /// His speed tends to this.
    pub part_of_a_run: f32,
    pub speeds_up_by: f32,
    pub brakes_by: f32,
    /// In the games' angles.
    pub turns_by: f32,
}

/// A jump slash. Its own gravity holds only from its second frame, which `velocity_y` makes up for.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slash {
    pub speed: f32,
    pub velocity_y: f32,
    pub gravity: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum InDeepWater {
    Swims(Swimming),
    /// So many times, and then he voids.
    Hops(u8),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Swimming {
    /// How deep his feet are.
    pub floats_at: f32,
    pub stands_under: f32,
    pub reach: f32,
    pub dives_to: f32,
}

const ADULT: Abilities = Abilities {
    shape: Shape { radius: 18.0, check_height: 26.0, ceiling_height: 56.0 },
    gravity: -1.0,
    run_speed: 6.0,
    stick: 1.0,
    turns_by: 2000.0,
    handling: Handling {
        is_slowed_by_any_slope: false,
        keeps_speed_in_the_air: false,
        steers_in_a_hop: false,
        bonks_from: 7.0,
        head_on: std::f32::consts::FRAC_1_SQRT_2,
        drift_fades_by: 1.0,
        slopes_catch_him: false,
    },
    air_control: AirControl { part_of_a_run: 1.0, speeds_up_by: 0.05, brakes_by: 1.0, turns_by: 200.0 },
    dash: Move::Roll,
    slash: Some(Slash { speed: 5.0, velocity_y: 5.2, gravity: -1.2 }),
    swims_fast: false,
    jump: Some(7.5),
    slow_jump: 0.2,
    least_jump: 0.0,
    hops_under: 41.0,
    leaps_from: 79.4,
    reach: 111.0,
    extra_leap: 0.0,
    grabs_over: Some(70.0),
    climbs_off_within: 70.0,
    crawls: false,
    deep_water: 56.0,
    in_deep_water: InDeepWater::Swims(Swimming { floats_at: 44.8, stands_under: 36.0, reach: 70.0, dives_to: 120.0 }),
};

const CHILD: Abilities = Abilities {
    shape: Shape { radius: 14.0, check_height: 26.0, ceiling_height: 40.0 },
    run_speed: 5.5,
    slow_jump: 0.4,
    hops_under: 27.0,
    leaps_from: 47.0,
    reach: 71.0,
    extra_leap: 1.0,
    grabs_over: Some(45.0),
    climbs_off_within: 55.0,
    crawls: true,
    deep_water: 32.0,
    in_deep_water: InDeepWater::Swims(Swimming { floats_at: 29.6, stands_under: 22.0, reach: 50.0, dives_to: 120.0 }),
    ..ADULT
};

const fn shape_in_mm(radius: f32, ceiling_height: f32) -> Shape {
    Shape { radius, check_height: 26.800001, ceiling_height }
}

const HANDLING_IN_MM: Handling = Handling {
    is_slowed_by_any_slope: true,
    keeps_speed_in_the_air: true,
    steers_in_a_hop: true,
    bonks_from: 6.0,
    head_on: 0.773,
    drift_fades_by: 2.0,
    slopes_catch_him: true,
};

const HUMAN: Abilities = Abilities {
    handling: HANDLING_IN_MM,
    shape: shape_in_mm(14.0, 40.0),
    least_jump: 5.0,
    crawls: false,
    in_deep_water: InDeepWater::Swims(Swimming { floats_at: 32.4, stands_under: 22.0, reach: 50.0, dives_to: 120.0 }),
    ..CHILD
};

const DEKU: Abilities = Abilities {
    shape: shape_in_mm(14.0, 35.0),
    run_speed: 6.0,
    air_control: AirControl { part_of_a_run: 0.5, speeds_up_by: 0.2, brakes_by: 2.0, turns_by: 400.0 },
    dash: Move::Spin,
    slash: None,
    jump: Some(4.0),
    slow_jump: 0.0,
    leaps_from: f32::INFINITY,
    reach: 49.0,
    deep_water: 24.0,
    in_deep_water: InDeepWater::Hops(5),
    ..HUMAN
};

const ZORA: Abilities = Abilities {
    shape: shape_in_mm(18.0, 56.0),
    handling: HANDLING_IN_MM,
    slash: Some(Slash { speed: 5.5, velocity_y: 4.3, gravity: -0.8 }),
    swims_fast: true,
    least_jump: 5.0,
    // He swims as deep as he likes.
    in_deep_water: InDeepWater::Swims(Swimming { floats_at: 50.0, stands_under: 36.0, reach: 70.0, dives_to: 1000.0 }),
    ..ADULT
};

const GORON: Abilities = Abilities {
    shape: shape_in_mm(19.5, 70.0),
    gravity: -1.4,
    dash: Move::GoronRoll,
    slash: None,
    swims_fast: false,
    jump: None,
    reach: 41.0,
    grabs_over: None,
    in_deep_water: InDeepWater::Hops(0),
    ..ZORA
};

const DEITY: Abilities = Abilities {
    shape: shape_in_mm(27.0, 84.0),
    run_speed: 10.0,
    stick: 1.5,
    turns_by: 1200.0,
    slash: ADULT.slash,
    swims_fast: false,
    jump: Some(8.0),
    slow_jump: 0.3,
    hops_under: 61.5,
    leaps_from: 119.1,
    reach: 166.5,
    grabs_over: Some(105.0),
    climbs_off_within: 105.0,
    deep_water: 84.0,
    in_deep_water: InDeepWater::Swims(Swimming { floats_at: 75.0, stands_under: 54.0, reach: 105.0, dives_to: 120.0 }),
    ..ZORA
};

impl Abilities {
    /// The speed of his fastest move.
    pub fn fastest(&self) -> f32 {
        match self.dash {
            Move::GoronRoll => 18.0,
            Move::Spin => self.run_speed * 1.7,
            _ => (self.run_speed * 1.5).max(8.5),
        }
    }
}

impl Body {
    pub const ALL: [Self; 7] =
        [Self::Adult, Self::Child, Self::Human, Self::Deku, Self::Goron, Self::Zora, Self::Deity];
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn game(self) -> Game {
        if matches!(self, Self::Adult | Self::Child) { Game::Oot } else { Game::Mm }
    }

    /// The body that a game is explored in unless another is asked for.
    pub fn usual(game: Game) -> Self {
        if Self::Adult.game() == game { Self::Adult } else { Self::Human }
    }

    /// No two bodies of a game are as tall.
    pub fn of_height(height: f32, game: Game) -> Option<Self> {
        Self::ALL.into_iter().find(|body| body.game() == game && body.shape().ceiling_height == height)
    }

    pub fn shape(self) -> Shape {
        self.abilities().shape
    }

    pub(super) fn abilities(self) -> &'static Abilities {
        match self {
            Self::Adult => &ADULT,
            Self::Child => &CHILD,
            Self::Human => &HUMAN,
            Self::Deku => &DEKU,
            Self::Goron => &GORON,
            Self::Zora => &ZORA,
            Self::Deity => &DEITY,
        }
    }
}
