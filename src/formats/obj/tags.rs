//! SharpOcarina's tags in the name of a group. Their values are in `profiles/sharpocarina.toml`.

use crate::collision::surface::{CAMERA, CONVEYOR_DIRECTION, CONVEYOR_SPEED, ECHO, EXIT, Field, LIGHT_SETTING};
use crate::collision::{Flag, Game, Surface, Triangle};
use crate::error::{Context, Result};
use crate::formats::encoding;
use serde::Deserialize;
use std::collections::BTreeMap;

const PROFILE: &str = include_str!("../../../profiles/sharpocarina.toml");
const RAW_DIGITS: usize = 16;

/// The tags that [`TagTable::group`] acts on by name.
const SPECIAL_TAGS: [&str; 6] = ["nocollision", "blackplane", "door", "polytype", "room", "waterstream"];

pub const FLAG_TAGS: [(&str, Flag); 6] = [
    ("IgnoreCamera", Flag::IGNORE_CAMERA),
    ("IgnoreActors", Flag::IGNORE_ACTORS),
    ("IgnoreProjectiles", Flag::IGNORE_PROJECTILES),
    // Adds nothing to the speed that #Raw gives, and sets the flag.
    ("Speed0", Flag::CONVEYOR),
    // These two are plumb64's own.
    ("DekuFlower", Flag::DEKU_FLOWER),
    ("PlayerOnly", Flag::PLAYER_ONLY),
];

/// A tag that is followed by a hex number. Its field becomes the number times `factor`, plus `offset`.
struct NumberedTag {
    name: &'static str,
    digits: usize,
    field: Field,
    factor: u32,
    offset: u32,
}

const NUMBERED_TAGS: [NumberedTag; 7] = [
    NumberedTag { name: "exit", digits: 2, field: EXIT, factor: 1, offset: 1 },
    NumberedTag { name: "camera", digits: 1, field: CAMERA, factor: 1, offset: 0 },
    NumberedTag { name: "echo", digits: 2, field: ECHO, factor: 1, offset: 0 },
    NumberedTag { name: "indoorenv", digits: 2, field: LIGHT_SETTING, factor: 1, offset: 0 },
    NumberedTag { name: "environment", digits: 1, field: LIGHT_SETTING, factor: 4, offset: 0 },
    NumberedTag { name: "speed", digits: 1, field: CONVEYOR_SPEED, factor: 1, offset: 0 },
    NumberedTag { name: "direction", digits: 2, field: CONVEYOR_DIRECTION, factor: 1, offset: 0 },
];

#[derive(Deserialize)]
struct Profile {
    model_tags: Vec<String>,
    surface_tags: BTreeMap<String, ValuesByGame>,
}

#[derive(Deserialize)]
struct ValuesByGame {
    oot: Option<[u32; 2]>,
    mm: Option<[u32; 2]>,
}

/// The tags of one game, in lower case and without their `#`.
pub struct TagTable {
    surface_tags: BTreeMap<String, Surface>,
    model_tags: Vec<String>,
}

/// What a group's name says about its faces.
#[derive(Default)]
pub struct GroupTags {
    /// `None` if the surface is chosen in the SharpOcarina project, which the OBJ does not show.
    pub surface: Option<Surface>,
    pub flags: Triangle,
    pub no_collision: bool,
    pub is_door: bool,
    pub has_polytype: bool,
    /// As the author spelled them.
    pub unknown_tags: Vec<String>,
}

impl TagTable {
    pub fn of(game: Game) -> Result<Self> {
        let profile: Profile = encoding::from_toml(PROFILE).context("the table of SharpOcarina's tags")?;
        let mut surface_tags = BTreeMap::new();
        for (name, values) in profile.surface_tags {
            let words = match game {
                Game::Oot => values.oot,
                Game::Mm => values.mm,
            };
            if let Some(words) = words {
                surface_tags.insert(name.to_ascii_lowercase(), Surface(words));
            }
        }
        Ok(Self { surface_tags, model_tags: profile.model_tags.iter().map(|name| name.to_ascii_lowercase()).collect() })
    }

    /// As in SharpOcarina, a tag counts whatever follows it, since Blender appends the names of meshes and materials.
    pub fn group(&self, name: &str) -> GroupTags {
        let name = name.replace("TAG_", "#");
        let lower_case = name.to_ascii_lowercase();
        let tags = || lower_case.split('#').skip(1);
        let has = |wanted: &str| tags().any(|tag| tag.starts_with(wanted));
        let mut group = GroupTags {
            no_collision: has("nocollision") || has("blackplane"),
            is_door: has("door"),
            has_polytype: has("polytype"),
            ..GroupTags::default()
        };
        for (tag, as_spelled) in tags().zip(name.split('#').skip(1)) {
            // Authors also write `#` merely to end a tag, as in `#Room0#_Desk`.
            if tag.starts_with(char::is_alphabetic) && !self.knows(tag) {
                group.unknown_tags.push(tag_name(as_spelled));
            }
        }
        let is_tagged = tags().any(|tag| !tag.starts_with("room") && !tag.starts_with("door"));
        if group.has_polytype || !is_tagged {
            return group;
        }
        group.surface = Some(tags().find_map(raw_surface).unwrap_or_else(|| self.combined_surface(tags())));
        for (tag, flag) in FLAG_TAGS {
            flag.set(&mut group.flags, has(&tag.to_ascii_lowercase()));
        }
        let has_number = |numbered: &NumberedTag| tags().any(|tag| numbered.value_in(tag).is_some());
        let is_conveyor = |numbered: &&NumberedTag| [CONVEYOR_SPEED, CONVEYOR_DIRECTION].contains(&numbered.field);
        let moves = NUMBERED_TAGS.iter().filter(is_conveyor).any(has_number);
        Flag::CONVEYOR.set(&mut group.flags, moves && !has("waterstream"));
        group
    }

    /// The values of all the tags, ORed together.
    fn combined_surface<'a>(&self, tags: impl Iterator<Item = &'a str> + Clone) -> Surface {
        let mut surface = Surface::default();
        for (name, Surface([first, second])) in &self.surface_tags {
            if tags.clone().any(|tag| tag.starts_with(name)) {
                surface.0[0] |= first;
                surface.0[1] |= second;
            }
        }
        for numbered in &NUMBERED_TAGS {
            if let Some(value) = tags.clone().find_map(|tag| numbered.value_in(tag)) {
                surface.0[numbered.field.word] |= numbered.field.bits(value);
            }
        }
        surface
    }

    fn knows(&self, tag: &str) -> bool {
        let names = self.surface_tags.keys().chain(&self.model_tags).map(String::as_str);
        names.chain(SPECIAL_TAGS).any(|name| tag.starts_with(name))
            || FLAG_TAGS.iter().any(|(name, _)| tag.starts_with(&name.to_ascii_lowercase()))
            || NUMBERED_TAGS.iter().any(|numbered| numbered.value_in(tag).is_some())
            || raw_surface(tag).is_some()
    }
}

/// Majora's Mask, if a group has a tag that only it has. Ocarina of Time has none of its own.
pub fn game_of(obj: &str) -> Result<Option<Game>> {
    let (oot, mm) = (TagTable::of(Game::Oot)?, TagTable::of(Game::Mm)?);
    let only_in_mm: Vec<String> =
        mm.surface_tags.keys().filter(|tag| !oot.knows(tag)).map(|tag| format!("#{tag}")).collect();
    let has_such_tag = |line: &str| {
        let name = line.replace("TAG_", "#").to_ascii_lowercase();
        only_in_mm.iter().any(|tag| name.contains(tag))
    };
    let mut groups = obj.lines().filter(|line| line.trim_start().starts_with(['g', 'G']));
    Ok(groups.any(has_such_tag).then_some(Game::Mm))
}

impl NumberedTag {
    /// `None` if `tag` is another, or has no number that fits the field.
    fn value_in(&self, tag: &str) -> Option<u32> {
        let number = u32::from_str_radix(hex_digits(tag.strip_prefix(self.name)?, self.digits), 16).ok()?;
        Some(number * self.factor + self.offset).filter(|&value| value <= self.field.most())
    }
}

/// `#Raw` takes 16 digits, or fewer if nothing follows them.
fn raw_surface(tag: &str) -> Option<Surface> {
    let rest = tag.strip_prefix("raw")?;
    let digits = hex_digits(rest, RAW_DIGITS);
    if digits.len() < RAW_DIGITS && digits != rest {
        return None;
    }
    let words = u64::from_str_radix(digits, 16).ok()?;
    Some(Surface([(words >> 32) as u32, words as u32]))
}

fn hex_digits(text: &str, most: usize) -> &str {
    &text[..text.bytes().take(most).take_while(u8::is_ascii_hexdigit).count()]
}

/// A tag without the `.001` and the like that follow it.
fn tag_name(tag: &str) -> String {
    const LONGEST: usize = 40;
    tag.chars().take_while(|&c| c.is_alphanumeric() || c == '_').take(LONGEST).collect()
}
