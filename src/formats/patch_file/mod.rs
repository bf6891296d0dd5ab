//! A plumb64 patch: TOML with one line for each record that changes, and a checksum at its end.

mod effects;
mod surfaces;
mod version1;

use crate::collision::Mesh;
use crate::collision::delta::{Delta, fingerprint};
use crate::formats::encoding::{self, from_toml};
use crate::{Result, text};
use effects::Effects;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const FORMAT: &str = "plumb64-patch";
const VERSION: u32 = 2;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PatchFile {
    format: String,
    version: u32,
    /// The fingerprints of the mesh that it was made on, and of the result.
    before: String,
    after: String,
    /// The records that differ between those two meshes.
    #[serde(default)]
    changes: Delta,
    /// Version 1 has neither of these.
    effects: Option<Effects>,
    end: Option<EndMark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EndMark {
    checksum: String,
}

/// What every version starts with.
#[derive(Deserialize)]
struct Preamble {
    format: Option<String>,
    version: Option<u32>,
    changes: Option<serde::de::IgnoredAny>,
}

impl PatchFile {
    pub fn between(old: &Mesh, new: &Mesh) -> Self {
        let mut patch = Self {
            format: FORMAT.into(),
            version: VERSION,
            before: fingerprint(old),
            after: fingerprint(new),
            changes: Delta::between(old, new),
            effects: Some(Effects::between(old, new)),
            end: None,
        };
        patch.end = Some(EndMark { checksum: patch.checksum() });
        patch
    }

    pub fn parse(text: &str) -> Result<Self> {
        if !text.contains(FORMAT) {
            bail!("this is not a plumb64 patch; `export --format patch` writes one, and `load` takes a mesh");
        }
        encoding::make_sure_toml_fits(text)?;
        let unreadable = |why| error!("{why}; if the patch is cut short, copy or export it again");
        let preamble: Preamble = from_toml(text).map_err(unreadable)?;
        match preamble.version {
            Some(1..=VERSION) if preamble.format.as_deref() == Some(FORMAT) => {}
            Some(newer) if newer > VERSION => bail!("this patch has version {newer}; upgrade plumb64"),
            _ => bail!("a patch starts with `format = \"{FORMAT}\"` and `version = {VERSION}`"),
        }
        let mut patch: Self = from_toml(text).map_err(unreadable)?;
        patch.before.make_ascii_lowercase();
        patch.after.make_ascii_lowercase();
        match (patch.version, &patch.effects, &patch.end) {
            (1, ..) if preamble.changes.is_none() => {
                bail!("the patch is cut short: it ends after its hashes; copy or export it again")
            }
            (1, None, None) => {}
            (1, ..) => bail!("a patch of version 1 has neither [effects] nor [end]; this one was edited"),
            (_, Some(_), Some(end)) if end.checksum.eq_ignore_ascii_case(&patch.checksum()) => {}
            (_, _, Some(_)) => bail!("the patch was edited: its numbers do not match its checksum; export it again"),
            (_, _, None) => bail!("the patch is cut short: it lacks its last table, [end]; copy or export it again"),
        }
        Ok(patch)
    }

    /// Of the values and not of their spelling, so that spacing, comments and line ends do not matter.
    fn checksum(&self) -> String {
        let values = json!([self.before, self.after, self.changes, self.effects]).to_string();
        format!("{:08x}", crc32fast::hash(values.as_bytes()))
    }

    /// The patched mesh; `mesh` itself if the patch is in it already. The mesh must have the patch's geometry, but
    /// may have any surfaces and flags: only those that the patch sets are changed.
    pub fn apply(&self, mesh: &Mesh) -> Result<Mesh> {
        let found = fingerprint(mesh);
        if found != self.before && found != self.after {
            bail!(
                "the patch was made on mesh {}, but this is mesh {found}: another scene, another build, or one with \
                 other edits, which `undo --all` takes out",
                self.before
            );
        }
        let patched = match &self.effects {
            Some(effects) => effects.apply(&self.changes, mesh)?,
            None => version1::apply(&self.changes, mesh, found != self.before)?,
        };
        let made = fingerprint(&patched);
        if made != self.after {
            bail!("the patch is cut short or was edited: it gives mesh {made}, and `after` says {}", self.after);
        }
        Ok(patched)
    }

    pub fn to_text(&self) -> String {
        let Self { format, version, before, after, changes, effects, end } = self;
        let mut out = format!(
            "# Collision edits; `plumb64 apply` puts them back.\nformat = \"{format}\"\nversion = {version}\n\
             before = \"{before}\"\nafter = \"{after}\"\n"
        );
        out += &table("changes", json!(changes));
        out += &table("effects", json!(effects));
        out += &table("end", json!(end));
        out
    }
}

/// A TOML table, with each record of an array on a line of its own.
fn table(name: &str, content: Value) -> String {
    let Value::Object(entries) = content else { return String::new() };
    let mut out = format!("\n[{name}]\n");
    for (key, value) in &entries {
        if let Value::Array(records) = value {
            let lines: String = records.iter().map(|record| format!("  {},\n", inline(record))).collect();
            out += &format!("{key} = [\n{lines}]\n");
        } else {
            out += &format!("{key} = {}\n", inline(value));
        }
    }
    out
}

/// Numbers, arrays and tables on one line, with keys in their declared order.
fn inline(value: &Value) -> String {
    match value {
        Value::Object(table) => {
            let entries = table.iter().map(|(key, value)| format!("{key} = {}", inline(value)));
            format!("{{ {} }}", text::join(entries, ", "))
        }
        Value::Array(items) => format!("[{}]", text::join(items.iter().map(inline), ", ")),
        plain => plain.to_string(),
    }
}
