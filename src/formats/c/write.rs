//! Writing C: a new file, or new numbers in an author's own.

use super::expression::{CValue, Scalar};
use super::lexer::SourceSpan;
use super::read::CFile;
use crate::Result;
use crate::collision::Mesh;
use crate::text::join;

/// A piece of a source, and the text that takes its place.
pub(super) type TextChange = (SourceSpan, Vec<u8>);

/// A mesh's numbers in the order of [`super::read::Scalars`].
fn numbers(mesh: &Mesh) -> [Vec<i64>; 5] {
    let wide = |halves: &[i16]| halves.iter().map(|&half| i64::from(half)).collect::<Vec<_>>();
    let triangles = mesh.triangles.iter().flat_map(|t| {
        let words = std::iter::once(t.surface).chain(t.words).map(i64::from);
        words.chain(t.plane.normal.map(i64::from)).chain([t.plane.dist.into()])
    });
    let water =
        mesh.water_boxes.iter().flat_map(|w| [wide(&w.corner), wide(&w.size), vec![w.properties.into()]].concat());
    [
        wide([mesh.bounds.min, mesh.bounds.max].as_flattened()),
        wide(mesh.vertices.as_flattened()),
        triangles.collect(),
        mesh.surfaces.iter().flat_map(|surface| surface.0.map(i64::from)).collect(),
        water.collect(),
    ]
}

/// `value` spelled the way that `old` is.
pub(super) fn respell(old: &[u8], value: i64) -> String {
    let digits = old.strip_prefix(b"-").unwrap_or(old);
    if old.starts_with(b"COLPOLY_SNORMAL") {
        // The macro cuts toward zero, so aim at the middle of the step.
        return match value {
            0 | 32767 | -32767 => format!("COLPOLY_SNORMAL({:.1})", value as f64 / 32767.0),
            _ => format!("COLPOLY_SNORMAL({:.7})", (value as f64 + 0.5 * value.signum() as f64) / 32767.0),
        };
    }
    if old.starts_with(b"COLPOLY_VTX_INDEX") && value >> 13 == 0 {
        format!("COLPOLY_VTX_INDEX({value})")
    } else if old.starts_with(b"COLPOLY_VTX") {
        format!("COLPOLY_VTX({}, {})", value & 0x1FFF, value >> 13)
    } else if !digits.starts_with(b"0x") && !old.starts_with(b"SURFACETYPE") {
        value.to_string()
    } else if digits.len() > 6 && value >= 0 {
        format!("0x{value:08X}")
    } else if old.iter().any(u8::is_ascii_uppercase) {
        format!("0x{:04X}", if value < 0 { value & 0xFFFF } else { value })
    } else {
        format!("0x{:04x}", if value < 0 { value & 0xFFFF } else { value })
    }
}

impl CFile {
    /// The file with `mesh`'s numbers where they differ. An included body that changes is written out in place
    /// of its `#include`, since there is one output.
    pub fn rewrite(&self, name: Option<&str>, mesh: &Mesh) -> Result<Vec<u8>> {
        if self.is_lossy {
            bail!("its UTF-16 is damaged, so an edit would change other text too; save it again from an editor");
        }
        let sources = &self.unit.sources;
        let (old, new) = (numbers(&self.read(name)?.mesh), numbers(mesh));
        let mut changes: Vec<TextChange> = Vec::new();
        let arrays = self.scalars(name)?.into_iter().zip(self.pointers(self.header(name)?)?);
        for (((scalars, pointer), old), new) in arrays.zip(&old).zip(&new) {
            if let Some((pointer, count)) = pointer.filter(|_| old.len() != new.len()) {
                changes.extend(self.resize(pointer, &scalars, old, new)?);
                if let Some(Scalar { value: CValue::Int(records), site }) = count {
                    let records = records * new.len() as i64 / old.len() as i64;
                    changes.push((site, respell(sources.text(site), records).into()));
                }
            }
            let changed = scalars.iter().zip(old.iter().zip(new)).filter(|(_, (old, new))| old != new);
            changes.extend(
                changed.map(|(scalar, (_, &new))| (scalar.site, respell(sources.text(scalar.site), new).into())),
            );
        }
        let mut text = Vec::new();
        // An included file comes after its includer, so going backwards folds each into the one above.
        for (number, source) in sources.files.iter().enumerate().rev() {
            let mut own: Vec<_> = changes.extract_if(.., |(span, _)| usize::from(span.source) == number).collect();
            own.sort();
            text.clear();
            let mut done = 0;
            for (span, new) in &own {
                text.extend(source.bytes.get(done..span.start as usize).unwrap_or_default().iter().chain(new));
                done = span.end as usize;
            }
            text.extend(&source.bytes[done..]);
            if own.is_empty() || number == 0 {
                continue;
            }
            let Some(include) = source.included_at else {
                bail!(
                    "a number that must change is in {}, and there is only one output; change it there by hand, or \
                     `export` the mesh as one file and edit that",
                    source.name
                );
            };
            changes.push((include, text.clone()));
        }
        let bytes = self.mark.restore(text);
        if !Self::parse(&sources.files[0].path, &bytes, &self.defines)
            .and_then(|file| file.read(name))
            .is_ok_and(|file| file.mesh == *mesh)
        {
            bail!(
                "a number or a length that must change comes from a #define or a macro; change it by hand, or `export`"
            );
        }
        Ok(bytes)
    }
}

/// IDO, the games' own compiler, has no `__has_include`, and so goes by what the build defines.
const INCLUDE_TYPES: &str = r#"/* Majora's Mask and older trees of Ocarina of Time call the header z64bgcheck.h. */
#ifndef COLPOLY_SNORMAL
#ifdef __has_include
#if __has_include("bgcheck.h")
#include "bgcheck.h"
#elif __has_include("z64bgcheck.h")
#include "z64bgcheck.h"
#endif
#else
#ifdef MM_VERSION
#include "z64bgcheck.h"
#else
#include "bgcheck.h"
#endif
#endif
#endif
"#;

/// A file that builds in either decompilation. `name` becomes the prefix of its symbols.
pub fn write(mesh: &Mesh, name: &str) -> String {
    let mut name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert_str(0, "scene_");
    }
    let mut out = format!(
        "/* Collision exported by plumb64. It has no camera table: put your scene's own in the header below. */\n\n\
         {INCLUDE_TYPES}\n",
    );
    let mut array = |kind: &str, suffix: &str, rows: Vec<String>| {
        if rows.is_empty() {
            return "0".to_owned();
        }
        out += &format!("{kind} {name}_{suffix}[{}] = {{\n", rows.len());
        out.extend(rows.iter().map(|row| format!("    {{ {row} }},\n")));
        out += "};\n\n";
        format!("{name}_{suffix}")
    };
    let [_, vertices, triangles, surfaces, water] = numbers(mesh);
    let rows = |values: &[i64], width: usize, spell: fn(usize, i64) -> String| -> Vec<String> {
        values.chunks(width).map(|row| join(row.iter().enumerate().map(|(k, &value)| spell(k, value)), ", ")).collect()
    };
    let vertices = array("Vec3s", "vertices", rows(&vertices, 3, |_, v| v.to_string()));
    let triangles = array(
        "CollisionPoly",
        "polygons",
        rows(&triangles, 8, |k, v| if k < 4 { format!("0x{v:04X}") } else { v.to_string() }),
    );
    let surfaces = array("SurfaceType", "polygonTypes", rows(&surfaces, 2, |_, v| format!("0x{v:08X}")));
    let water = array(
        "WaterBox",
        "waterBoxes",
        rows(&water, 6, |k, v| if k == 5 { format!("0x{v:08X}") } else { v.to_string() }),
    );
    out + &format!(
        "CollisionHeader {name}_collisionHeader = {{\n    {{ {} }},\n    {{ {} }},\n    {}, {vertices},\n    {}, {triangles},\n    \
         {surfaces},\n    0, /* cameras */\n    {}, {water},\n}};\n",
        join(mesh.bounds.min, ", "),
        join(mesh.bounds.max, ", "),
        mesh.vertices.len(),
        mesh.triangles.len(),
        mesh.water_boxes.len(),
    )
}
