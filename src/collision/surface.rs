//! The fields of a surface type, and what each game makes of them.

use super::Game;

/// A surface type: two words of packed fields.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Surface(pub [u32; 2]);

/// A run of bits in a surface type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    pub word: usize,
    shift: u32,
    width: u32,
}

const fn field(name: &'static str, word: usize, shift: u32, width: u32) -> Field {
    Field { name, word, shift, width }
}

pub const CAMERA: Field = field("camera", 0, 0, 8);
pub const EXIT: Field = field("exit", 0, 8, 5);
pub const FLOOR_TYPE: Field = field("floor-type", 0, 13, 5);
pub const UNKNOWN: Field = field("unknown", 0, 18, 3);
pub const WALL_TYPE: Field = field("wall-type", 0, 21, 5);
pub const FLOOR_PROPERTY: Field = field("floor-property", 0, 26, 4);
pub const SOFT: Field = field("soft", 0, 30, 1);
pub const HORSE_BLOCKED: Field = field("horse-blocked", 0, 31, 1);
pub const MATERIAL: Field = field("material", 1, 0, 4);
pub const FLOOR_EFFECT: Field = field("floor-effect", 1, 4, 2);
pub const LIGHT_SETTING: Field = field("light-setting", 1, 6, 5);
pub const ECHO: Field = field("echo", 1, 11, 6);
pub const HOOKSHOT: Field = field("hookshot", 1, 17, 1);
pub const CONVEYOR_SPEED: Field = field("conveyor-speed", 1, 18, 3);
pub const CONVEYOR_DIRECTION: Field = field("conveyor-direction", 1, 21, 6);
pub const WALL_DAMAGE: Field = field("wall-damage", 1, 27, 1);

/// In stored order, which is also the argument order of `SURFACETYPE0` and `SURFACETYPE1`.
#[rustfmt::skip]
pub const FIELDS: [Field; 16] = [
    CAMERA, EXIT, FLOOR_TYPE, UNKNOWN, WALL_TYPE, FLOOR_PROPERTY, SOFT, HORSE_BLOCKED,
    MATERIAL, FLOOR_EFFECT, LIGHT_SETTING, ECHO, HOOKSHOT, CONVEYOR_SPEED, CONVEYOR_DIRECTION, WALL_DAMAGE,
];

#[rustfmt::skip]
pub const MATERIALS: [&str; 15] = [
    "dirt", "sand", "stone", "jabu", "water-shallow", "water-deep", "tall-grass", "lava", "grass", "bridge", "wood",
    "dirt-soft", "ice", "carpet", "snow",
];

/// The behaviours that a playtester looks for on a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Special {
    Exit,
    Void,
    Lava,
    Climbable,
    Hookshot,
}

impl Field {
    pub fn most(self) -> u32 {
        (1 << self.width) - 1
    }

    pub fn get(self, surface: Surface) -> u32 {
        surface.0[self.word] >> self.shift & self.most()
    }

    /// `value` in this field's place, with the bits that do not fit dropped.
    pub fn bits(self, value: u32) -> u32 {
        (value & self.most()) << self.shift
    }

    pub fn set(self, surface: &mut Surface, value: u32) {
        let word = &mut surface.0[self.word];
        *word = *word & !self.bits(u32::MAX) | self.bits(value);
    }

    /// What the player's code does with `value`, where that is known.
    pub fn meaning(self, value: u32, game: Game) -> Option<&'static str> {
        let facts = game.engine().facts();
        if let Some(own) = facts.own_meanings.iter().find(|own| own.field == self.name && own.value == value) {
            return Some(own.text);
        }
        Some(match (self, value) {
            (MATERIAL, _) => MATERIALS[..facts.materials].get(value as usize)?,
            (FLOOR_TYPE, 2 | 3) => "hurts",
            (FLOOR_TYPE, 4) => "shallow sand",
            (FLOOR_TYPE, 5) => "slippery ice",
            (FLOOR_TYPE, 6) => "no fall damage",
            (FLOOR_TYPE, 7) => "quicksand, no jumping",
            (FLOOR_TYPE, 8) => "flesh",
            (FLOOR_TYPE, 9) => "voids on touch",
            (FLOOR_TYPE, 10) => "exit without walking",
            (FLOOR_TYPE, 11) => "way out of a grotto",
            (FLOOR_TYPE, 12) => "quicksand",
            (FLOOR_PROPERTY, 5) => "void to the entrance",
            (FLOOR_PROPERTY, 6) => "hang from the edge",
            (FLOOR_PROPERTY, 7) => "stop at the edge",
            (FLOOR_PROPERTY, 8) => "slide along the edge",
            (FLOOR_PROPERTY, 9) => "drop off the edge",
            (FLOOR_PROPERTY, 11) => "dive off the edge",
            (FLOOR_PROPERTY, 12) => "void to the respawn point",
            (WALL_TYPE, 1) => "no ledge grab",
            (WALL_TYPE, 2) => "ladder",
            (WALL_TYPE, 3) => "top of a ladder",
            (WALL_TYPE, 4) => "climbable",
            (WALL_TYPE, _) if facts.crawlspace_wall_types.contains(&value) => "crawlspace",
            (WALL_TYPE, 7) => "can be pushed",
            (FLOOR_EFFECT, 1) => "steep: he slides",
            (FLOOR_EFFECT, 2) => "exit sets the respawn point",
            (CONVEYOR_SPEED, 1..=3) => ["slow", "medium", "fast"][value as usize - 1],
            _ => return None,
        })
    }

    /// The values that have a meaning, each with it as one word such as `no-ledge-grab`.
    pub fn named_values(self, game: Game) -> Vec<(u32, String)> {
        let as_word = |meaning: &str| meaning.replace([',', ':'], "").replace(' ', "-");
        (0..=self.most()).filter_map(|value| Some((value, as_word(self.meaning(value, game)?)))).collect()
    }
}

impl Special {
    pub fn of(surface: Surface, game: Game) -> Option<Self> {
        let property = FLOOR_PROPERTY.get(surface);
        let void = game.engine().facts().void_properties.contains(&property) || FLOOR_TYPE.get(surface) == 9;
        [
            (EXIT.get(surface) != 0, Self::Exit),
            (void, Self::Void),
            (matches!(FLOOR_TYPE.get(surface), 2 | 3), Self::Lava),
            (matches!(WALL_TYPE.get(surface), 2..=4), Self::Climbable),
            (HOOKSHOT.get(surface) != 0, Self::Hookshot),
        ]
        .into_iter()
        .find_map(|(holds, special)| holds.then_some(special))
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Whether the game carries the player through a wall of this surface.
pub fn is_crawlspace(surface: Surface, game: Game) -> bool {
    game.engine().facts().crawlspace_wall_types.contains(&WALL_TYPE.get(surface))
}

/// The material, and every other field that is not zero, in words.
pub fn describe(surface: Surface, game: Game) -> Vec<String> {
    let words = |field: Field| match (field.get(surface), field.meaning(field.get(surface), game)) {
        (_, Some(meaning)) if field == MATERIAL => meaning.to_owned(),
        (value, Some(meaning)) => format!("{meaning} ({} {value})", field.name),
        _ if field.width == 1 => field.name.to_owned(),
        (value, None) => format!("{} {value}", field.name),
    };
    let others = FIELDS.into_iter().filter(|&field| field != MATERIAL && field.get(surface) != 0);
    std::iter::once(MATERIAL).chain(others).map(words).collect()
}

/// What a surface does to the player, with no numbers. Its material and its exit are left out.
pub fn behaviours(surface: Surface, game: Game) -> Vec<String> {
    let words = |field: Field| match (field, field.meaning(field.get(surface), game)) {
        (MATERIAL, _) => None,
        (HOOKSHOT, _) => Some("hookshot target".into()),
        (WALL_DAMAGE, _) => Some("hurts on touch".into()),
        (HORSE_BLOCKED, _) => Some("no horse".into()),
        (SOFT, _) => Some("soft".into()),
        (CONVEYOR_SPEED, Some(speed)) => Some(format!("{speed} conveyor")),
        (_, meaning) => meaning.map(String::from),
    };
    FIELDS.into_iter().filter(|field| field.get(surface) != 0).filter_map(words).collect()
}
