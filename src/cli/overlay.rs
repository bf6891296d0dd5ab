//! The overlay's state in words.

use crate::session::documents::OverlayDocument;
use crate::text;

pub fn line(overlay: &OverlayDocument) -> String {
    let Some(mode) = overlay.mode else { return "the overlay is off".into() };
    let (triangles, heap) = (text::count(overlay.triangles, "triangle"), overlay.heap_bytes.div_ceil(1024));
    let left_out = match overlay.left_out {
        0 => String::new(),
        count => format!("; {count} further away are left out"),
    };
    format!("overlay {}: {triangles} in {heap} KiB of the game's heap{left_out}", mode.name())
}
