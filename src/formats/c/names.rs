//! The constants and macros of the decompilations' headers.

use crate::collision::MAX_VERTICES;
use crate::collision::surface::{FIELDS, MATERIALS};

pub fn constant(name: &[u8]) -> Option<i64> {
    match name {
        b"NULL" | b"false" | b"FALSE" | b"COLPOLY_IGNORE_NONE" => return Some(0),
        b"true" | b"TRUE" | b"COLPOLY_IGNORE_CAMERA" | b"COLPOLY_IS_FLOOR_CONVEYOR" => return Some(1),
        b"COLPOLY_IGNORE_ENTITY" => return Some(2),
        b"SURFACE_MATERIAL_DIRT_SHALLOW" => return Some(3),
        b"COLPOLY_IGNORE_PROJECTILES" => return Some(4),
        b"WATERBOX_LIGHT_INDEX_NONE" => return Some(0x1F),
        b"WATERBOX_ROOM_ALL" => return Some(0x3F),
        _ => {}
    }
    let name = std::str::from_utf8(name).ok()?;
    let among = |prefix: &str, names: &[&str]| {
        let word = name.strip_prefix(prefix)?.to_ascii_lowercase().replace('_', "-");
        names.iter().position(|&known| known == word).map(|at| at as i64)
    };
    ["FLOOR_TYPE_", "WALL_TYPE_", "FLOOR_PROPERTY_", "FLOOR_EFFECT_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix)?.parse().ok())
        .or_else(|| among("SURFACE_MATERIAL_", &MATERIALS))
        .or_else(|| among("CONVEYOR_SPEED_", &["disabled", "slow", "medium", "fast"]))
}

/// The value of a macro with arguments, or why it has none.
pub fn call(name: &[u8], arguments: &[f64]) -> Result<i64, String> {
    let bits = |value: f64| value as i64 as u32;
    let pack = |word: usize| {
        let fields = FIELDS.iter().filter(|field| field.word == word);
        fields.zip(arguments).fold(0, |all, (field, &value)| all | field.bits(bits(value)))
    };
    Ok(match (name, arguments) {
        (b"COLPOLY_SNORMAL", &[x]) => (x * 32767.0) as i64,
        (b"COLPOLY_VTX" | b"COLPOLY_VTX_INDEX", &[index, ..]) if !(0.0..MAX_VERTICES as f64).contains(&index) => {
            return Err(format!(
                "vertex index {index} does not fit in 13 bits; a mesh has at most {MAX_VERTICES} vertices"
            ));
        }
        (b"COLPOLY_VTX", &[index, flags]) => ((bits(flags) & 7) << 13 | bits(index)).into(),
        (b"COLPOLY_VTX_INDEX", &[index]) => index as i64,
        (b"SURFACETYPE0", [_, _, _, _, _, _, _, _]) => pack(0).into(),
        (b"SURFACETYPE1", [_, _, _, _, _, _, _, _]) => pack(1).into(),
        (b"WATERBOX_PROPERTIES", &[camera, light, room, flag]) => {
            (bits(camera) & 0xFF | (bits(light) & 0x1F) << 8 | (bits(room) & 0x3F) << 13 | (bits(flag) & 1) << 19)
                .into()
        }
        (b"CONVEYOR_DIRECTION_FROM_BINANG", &[angle]) => angle as i64 / 1024,
        (b"DEG_TO_BINANG", &[degrees]) => ((degrees * 32768.0 / 180.0) as i64 as i16).into(),
        (b"SPAWN_ROT_FLAGS", &[degrees, flags]) => ((bits(degrees) & 0x1FF) << 7 | bits(flags)).into(),
        _ => {
            let (name, n) = (String::from_utf8_lossy(name), crate::text::count(arguments.len(), "argument"));
            return Err(format!("plumb64 knows no macro `{name}` with {n}; write the number instead"));
        }
    })
}
