//! Formats that authors have and plumb64 does not read, recognised so that a refusal can name them.

use super::encoding;
use crate::Result;
use std::path::Path;

/// How far into a file its format is looked for.
const START: usize = 1 << 20;
const EXPORT_MODEL: &str = "export the model as OBJ, or its collision as C with fast64";
const EXPORT_SCENE: &str = "export the scene as C with fast64, or use its scene file or ROM";

/// Whether a file opens as a port's collision does.
pub fn is_collision_of_a_port(start: &[u8]) -> bool {
    encoding::unmark(start).bytes.trim_ascii_start().starts_with(b"<CollisionHeader")
}

pub fn refusal_of_a_mod() -> crate::Error {
    error!("it is a mod for Ship of Harkinian or another port, which plumb64 does not read; {EXPORT_SCENE}")
}

pub fn refuse(path: &Path, bytes: &[u8]) -> Result<()> {
    let unmarked = encoding::unmark(&bytes[..bytes.len().min(START)]);
    let start = unmarked.bytes.trim_ascii_start();
    let has = |text: &str| memchr::memmem::find(start, text.as_bytes()).is_some();
    let (format, remedy) = match start {
        [b'g', b'l', b'T', b'F', 1 | 2, ..] => ("binary glTF (GLB)", EXPORT_MODEL),
        [b'{', ..] if has("\"asset\"") || has("\"accessors\"") => ("glTF", EXPORT_MODEL),
        _ if start.starts_with(b"Kaydara FBX") || start.starts_with(b"; FBX") => ("FBX", EXPORT_MODEL),
        [b'<', ..] if has("<COLLADA") => ("COLLADA (DAE)", EXPORT_MODEL),
        [b'<', ..] if has("<CollisionHeader") => {
            ("the collision XML of Ship of Harkinian or another port", EXPORT_SCENE)
        }
        [b'M', b'P', b'Q', 0x1A | 0x1B, ..] => ("an OTR mod for Ship of Harkinian or another port", EXPORT_SCENE),
        [b'<', b'?' | b'A'..=b'Z' | b'a'..=b'z', ..] if has("</") || has("/>") => ("XML", EXPORT_SCENE),
        _ => return Ok(()),
    };
    bail!("{} is {format}, which plumb64 does not read; {remedy}", path.display())
}
