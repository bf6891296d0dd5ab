//! The one table of rules. The table in `docs/rules.md` is made from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr, VariantNames};

/// How much a finding matters to a player, which a severity alone does not tell. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Error,
    /// Nobody knows, as that part of the scene was not looked at.
    Unknown,
    /// The player falls, or passes through a wall.
    LosesThePlayer,
    /// The player is stuck, or cannot get somewhere, unless an actor or an item helps him.
    MayStrandThePlayer,
    /// The camera, the water, a surface or an actor is not what was meant.
    Misbehaves,
    /// It takes a narrow slit, the edge of the scene or a full table to notice it.
    Rare,
    /// No player notices it.
    Housekeeping,
}

/// What a rule looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The triangles and the lookup.
    Mesh,
    /// Surfaces, water, spawns, exits, cameras, rooms and actors too.
    Level,
    /// What happens to the player as he goes through the scene.
    Walk,
}

pub struct RuleFacts {
    pub stage: Stage,
    /// Of a finding that is a warning. An error's is always [`Harm::Error`].
    pub harm: Harm,
    /// It may hold in Ocarina of Time and not in Majora's Mask, and its message does not say so.
    pub depends_on_the_game: bool,
    /// When it is a warning and when an error, in words.
    pub severity: &'static str,
    pub explanation: &'static str,
}

macro_rules! rules {
    ($($rule:ident: $name:literal, $stage:ident, $harm:ident, $by_game:literal, $severity:literal, $explanation:literal;)*) => {
        /// A kind of fault.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(EnumIter, EnumString, IntoStaticStr, VariantNames, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum Rule {
            $(
                #[doc = $explanation]
                #[strum(serialize = $name)]
                #[serde(rename = $name)]
                $rule,
            )*
        }

        impl Rule {
            #[doc(hidden)]
            pub fn facts(self) -> RuleFacts {
                match self {
                    $(Self::$rule => RuleFacts {
                        stage: Stage::$stage,
                        harm: Harm::$harm,
                        depends_on_the_game: $by_game,
                        severity: $severity,
                        explanation: $explanation,
                    },)*
                }
            }
        }
    };
}

// Name, stage, harm as a warning, whether it depends on the game, severity, and explanation.
rules! {
    BadIndex: "bad-index", Mesh, Error, false, "error",
        "A vertex index is past the array, so a corner comes from unrelated memory.";
    ZeroNormal: "zero-normal", Mesh, Error, false, "error",
        "The normal is 0,0,0. The game files it as a wall and divides by zero, which crashes a console.";
    NotUnit: "not-unit", Mesh, Error, false, "error",
        "The normal's length is off by over 1%, so heights and pushes are wrong.";
    ZeroArea: "zero-area", Mesh, Housekeeping, false, "warning",
        "The corners lie on a line. It only wastes lookup nodes.";
    DistOverflow: "dist-overflow", Mesh, Error, false, "error",
        "The plane is off, and the right `dist` does not fit in 16 bits.";
    OffPlane: "off-plane", Mesh, Housekeeping, false, "warning; error past 10 units",
        "The corners do not lie on the stored plane, so Link floats or falls through.";
    Opposed: "opposed", Mesh, Housekeeping, false, "warning",
        "The plane fits, but faces against the winding. Old exporters did this, and it mostly plays well.";
    LowestCorner: "lowest-corner", Mesh, Housekeeping, true, "warning",
        "A level triangle's corner A is not its lowest, so Ocarina of Time sorts it too high and can miss it.";
    Duplicate: "duplicate", Mesh, Housekeeping, false, "warning",
        "Two triangles have the same corners, flags and side. Either surface may win.";
    OutsideBounds: "outside-bounds", Mesh, Rare, false, "warning; error outside the grid",
        "A corner is outside the header's bounds. Outside the grid, the scene's load writes past its cell table.";
    StaleLookup: "stale-lookup", Mesh, Error, false, "error",
        "A running game's lists lack a triangle, or file it under the wrong class, as after a cheat.";
    NodeBudget: "node-budget", Mesh, Rare, false, "warning from 90%; error past 100%",
        "The lookup needs nearly all of the scene's nodes, or more, and then the scene's load overruns them.";
    Gap: "gap", Mesh, Rare, false, "warning",
        "Neighbouring floors leave a slit that Link drops through.";
    Flipped: "flipped", Mesh, LosesThePlayer, false, "warning",
        "A stored normal faces against the surface that it is part of. A floor drops Link, and a wall lets him through.";
    BadExit: "bad-exit", Level, Error, true, "error",
        "A surface's exit is past the exit list, or there is no list. The game crashes there.";
    BadCamera: "bad-camera", Level, Misbehaves, true, "warning",
        "A camera is past the table, or has a setting that the game lacks.";
    BadSurface: "bad-surface", Level, Misbehaves, false, "warning",
        "A surface index is past an array whose length is known.";
    BadWater: "bad-water", Level, Misbehaves, false, "warning",
        "A water box has no extent, or is in a room that the scene lacks. `explore` also finds one that names another room than it lies in.";
    BadSpawn: "bad-spawn", Level, LosesThePlayer, false, "warning",
        "There is neither floor nor water below a spawn, or Link voids out or leaves as he arrives.";
    BadReference: "bad-reference", Level, Error, true, "error",
        "An index or a count is past its list: a door's or a spawn's room, a spawn's entry or cutscene, a list's length, a path, or the spawn that an exit leads to.";
    MissingObject: "missing-object", Level, Misbehaves, true, "warning",
        "An actor's object is not loaded, so it never appears; or a room has more objects than there are slots.";
    MisplacedActor: "misplaced-actor", Level, Misbehaves, true, "warning",
        "An actor that needs ground is buried or has none, or a door is off its floor.";
    NoGround: "no-ground", Level, LosesThePlayer, true, "warning",
        "The scene has no floor at all, or has ordinary floors below y -4000, where Link voids.";
    PoolBudget: "pool-budget", Level, Error, false, "error",
        "An actor's collision is larger than the game's pools.";
    Leak: "leak", Walk, Error, true, "error",
        "Link can fall out of the world.";
    Clip: "clip", Walk, LosesThePlayer, true, "warning; error if he then falls out",
        "Link can pass through a wall.";
    Trap: "trap", Walk, MayStrandThePlayer, true, "warning",
        "Link can get in and not out.";
    UnreachableExit: "unreachable-exit", Walk, MayStrandThePlayer, true, "warning",
        "No move of Link's reaches an exit, and no actor or item is there to help.";
    UnreachableActor: "unreachable-actor", Walk, MayStrandThePlayer, true, "warning",
        "The same of a chest or a door.";
    WrongRoom: "wrong-room", Walk, MayStrandThePlayer, true, "warning",
        "Link can stand where another room is loaded than belongs there; or an actor is listed in another room than it stands in; or nothing loads a room.";
    NotWalked: "not-walked", Walk, Unknown, false, "error; warning for a bare mesh",
        "The scene could not be walked, or the walk was cut short, so it may have leaks that are not listed.";
}

impl Rule {
    /// The name that `check` prints.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
