//! SharpOcarina's tags in the name of a group.

use crate::collision::surface::*;
use crate::collision::{Flag, Triangle};

#[rustfmt::skip]
const TAGS: [(&str, Field, u32); 38] = [
    ("dirt", MATERIAL, 0), ("sand", MATERIAL, 1), ("stone", MATERIAL, 2), ("wetstone", MATERIAL, 3),
    ("shallowwater1", MATERIAL, 4), ("shallowwater2", MATERIAL, 5), ("tallgrass", MATERIAL, 6), ("lava", MATERIAL, 7),
    ("snow", MATERIAL, 8), ("plankwood", MATERIAL, 9), ("wood", MATERIAL, 10), ("grass", MATERIAL, 11),
    ("ceramic", MATERIAL, 12), ("carpet", MATERIAL, 13),
    ("noledgeclimb", WALL_TYPE, 1), ("ladder", WALL_TYPE, 2), ("topladder", WALL_TYPE, 3), ("climbable", WALL_TYPE, 4),
    ("crawl", WALL_TYPE, 5),
    ("grounddamage", FLOOR_TYPE, 2), ("lava", FLOOR_TYPE, 3), ("quicksand", FLOOR_TYPE, 4), ("ice", FLOOR_TYPE, 5),
    ("nofalldamage", FLOOR_TYPE, 6), ("jabujabu", FLOOR_TYPE, 8), ("killinglava", FLOOR_TYPE, 9),
    ("killingquicksand", FLOOR_TYPE, 12),
    ("smallvoid", FLOOR_PROPERTY, 5), ("autograbclimb", FLOOR_PROPERTY, 6), ("noledgejump", FLOOR_PROPERTY, 9),
    ("dive", FLOOR_PROPERTY, 11), ("void", FLOOR_PROPERTY, 12),
    ("steep", FLOOR_EFFECT, 1), ("hookshot", HOOKSHOT, 1), ("walldamage", WALL_DAMAGE, 1),
    ("grounddamage", WALL_DAMAGE, 1), ("blockepona", HORSE_BLOCKED, 1), ("lower1unit", SOFT, 1),
];

/// Tags with a hex number: its digits, its field, and the factor and offset that make the field's value.
#[rustfmt::skip]
const NUMBERED: [(&str, usize, Field, u32, u32); 7] = [
    ("exit", 2, EXIT, 1, 1), ("camera", 1, CAMERA, 1, 0), ("echo", 2, ECHO, 1, 0), ("indoorenv", 2, LIGHT_SETTING, 1, 0),
    ("environment", 1, LIGHT_SETTING, 4, 0), ("speed", 1, CONVEYOR_SPEED, 1, 0), ("direction", 2, CONVEYOR_DIRECTION, 1, 0),
];

pub const FLAG_TAGS: [(&str, Flag); 4] = [
    ("IgnoreCamera", Flag::IGNORE_CAMERA),
    ("IgnoreActors", Flag::IGNORE_ACTORS),
    ("IgnoreProjectiles", Flag::IGNORE_PROJECTILES),
    // Adds nothing to the speed that #Raw gives, and sets the flag.
    ("Speed0", Flag::CONVEYOR),
];

/// What a group's name says about its faces.
#[derive(Default)]
pub struct Group {
    pub surface: Surface,
    pub flags: Triangle,
    pub no_collision: bool,
    pub two_sided: bool,
    pub polytype: bool,
}

impl Group {
    pub fn named(name: &str) -> Self {
        let name = name.to_ascii_lowercase().replace("tag_", "#");
        let after = |tag: &str| name.split('#').skip(1).find_map(|part| part.strip_prefix(tag));
        let has = |tag: &str| after(tag).is_some();
        let number = |tag: &str, digits: usize| {
            let rest = after(tag)?;
            let length = rest.bytes().take(digits).take_while(u8::is_ascii_hexdigit).count();
            u64::from_str_radix(&rest[..length], 16).ok()
        };
        let raw = number("raw", 16).unwrap_or(0);
        let mut group = Self {
            surface: Surface([(raw >> 32) as u32, raw as u32]),
            no_collision: has("nocollision") || has("blackplane"),
            two_sided: has("door"),
            polytype: has("polytype"),
            ..Self::default()
        };
        let plain = TAGS.into_iter().filter(|(tag, ..)| has(tag)).map(|(_, field, value)| (field, value));
        let numbered = NUMBERED.into_iter().filter_map(|(tag, digits, field, factor, offset)| {
            Some((field, number(tag, digits)? as u32 * factor + offset))
        });
        plain.chain(numbered).for_each(|(field, value)| group.surface.0[field.word] |= field.bits(value));
        FLAG_TAGS.iter().for_each(|(tag, flag)| flag.set(&mut group.flags, has(&tag.to_ascii_lowercase())));
        let moves = number("speed", 1).or(number("direction", 2)).is_some();
        Flag::CONVEYOR.set(&mut group.flags, moves && !has("waterstream"));
        group
    }
}
