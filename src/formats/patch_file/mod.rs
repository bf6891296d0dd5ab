//! A plumb64 patch: TOML with one line for each record that changes.

use crate::Result;
use crate::collision::Mesh;
use crate::collision::delta::{Delta, fingerprint};
use crate::formats::encoding::from_toml;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "plumb64-patch";
const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    format: String,
    version: u32,
    /// The fingerprints of the mesh that it was made on, and of the result.
    before: String,
    after: String,
    #[serde(default)]
    changes: Delta,
}

impl Patch {
    pub fn between(old: &Mesh, new: &Mesh) -> Self {
        let (before, after) = (fingerprint(old), fingerprint(new));
        Self { format: FORMAT.into(), version: VERSION, before, after, changes: Delta::between(old, new) }
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Preamble {
            format: Option<String>,
            version: Option<u32>,
        }
        if !text.contains(FORMAT) {
            bail!("this is not a plumb64 patch; `export --format patch` writes one, and `load` takes a mesh");
        }
        match from_toml(text)? {
            Preamble { format: Some(format), version: Some(VERSION) } if format == FORMAT => from_toml(text),
            Preamble { version: Some(newer @ 2..), .. } => bail!("this patch has version {newer}; upgrade plumb64"),
            _ => bail!("a patch starts with `format = \"{FORMAT}\"` and `version = {VERSION}`"),
        }
    }

    /// The patched mesh; `mesh` itself if the patch is in it already.
    pub fn apply(&self, mesh: &Mesh) -> Result<Mesh> {
        let found = fingerprint(mesh);
        if !found.eq_ignore_ascii_case(&self.before) && !found.eq_ignore_ascii_case(&self.after) {
            bail!(
                "the patch was made on mesh {}, but this is mesh {found}: another scene, another build, or one with \
                 other edits, which `undo --all` takes out",
                self.before
            );
        }
        let mut patched = mesh.clone();
        self.changes.apply(&mut patched)?;
        if !fingerprint(&patched).eq_ignore_ascii_case(&self.after) {
            bail!(
                "the patch is cut short or was edited: it gives mesh {}, and `after` says {}",
                fingerprint(&patched),
                self.after
            );
        }
        Ok(patched)
    }

    pub fn to_text(&self) -> String {
        let mut out = format!(
            "# Collision edits; `plumb64 apply` puts them back.\nformat = \"{FORMAT}\"\nversion = {VERSION}\n\
             before = \"{}\"\nafter = \"{}\"\n\n[changes]\n",
            self.before, self.after
        );
        let changes = serde_json::to_value(&self.changes).unwrap_or_default();
        for (key, value) in changes.as_object().into_iter().flatten() {
            out += &match value.as_array() {
                Some(rows) => format!(
                    "{key} = [\n{}]\n",
                    rows.iter().map(|row| format!("  {},\n", inline(row))).collect::<String>()
                ),
                None => format!("{key} = {}\n", inline(value)),
            };
        }
        out
    }
}

/// Numbers, arrays and tables on one line, with keys in their declared order.
fn inline(value: &serde_json::Value) -> String {
    use crate::text::join;
    match value {
        serde_json::Value::Object(table) => {
            format!("{{ {} }}", join(table.iter().map(|(key, value)| format!("{key} = {}", inline(value))), ", "))
        }
        serde_json::Value::Array(items) => format!("[{}]", join(items.iter().map(inline), ", ")),
        number => number.to_string(),
    }
}
