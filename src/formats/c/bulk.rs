//! Passing quickly over the models, textures and triangles that make up most of a room's or a scene's C.

const BULKY_TYPES: [&[u8]; 6] = [b"Vtx ", b"Gfx ", b"u64 ", b"u8 ", b"Vec3s ", b"CollisionPoly "];

/// Only an array that is laid out as exporters do it is left out: from a line that opens it to one that is `};`.
pub fn without_bulk(text: &[u8]) -> Vec<u8> {
    let (mut kept, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let line = &rest[..memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)];
        let opens = line.trim_ascii_end().ends_with(b"= {") && BULKY_TYPES.iter().any(|name| line.starts_with(name));
        let part = if opens { &rest[..memchr::memchr(b';', rest).map_or(rest.len(), |end| end + 1)] } else { line };
        if !(opens && part.ends_with(b"\n};")) {
            kept.extend_from_slice(part);
        }
        rest = &rest[part.len()..];
    }
    kept
}
