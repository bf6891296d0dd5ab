//! The baseline: the findings that a project has accepted, as JSON with one finding on a line.

use super::encoding;
use crate::collision::Bounds;
use crate::error::{Context, Result};
use crate::files;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Version 1 has the same form, without the fields that may be left out.
const VERSION: u64 = 2;
const REMEDY: &str = "if it is a damaged baseline, delete it and use --write-baseline again";
/// In one extent.
pub const MOST_BOXES: usize = 256;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Baseline {
    #[serde(rename = "version")]
    _version: u64,
    findings: Vec<BaselineEntry>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    /// From the baseline's folder, with `/` between its parts. `None` for a running game.
    pub file: Option<String>,
    pub scene_id: Option<u16>,
    pub rule: String,
    pub severity: String,
    /// Whom the scene was walked as.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// It is from a running game, and also holds in the file that has these triangles.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub also_in_files: bool,
    /// Of a walked finding: boxes, each as its least x, y and z and then its greatest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extent: Vec<[i16; 6]>,
    /// Of each triangle's corners, or else of its position, in hex. With an extent they are of a few triangles there,
    /// and only tell which scene it is in.
    pub hashes: Vec<String>,
}

#[derive(Deserialize)]
struct BaselineVersion {
    version: u64,
}

impl BaselineEntry {
    pub fn boxes(&self) -> Vec<Bounds> {
        self.extent.iter().map(|&[x0, y0, z0, x1, y1, z1]| Bounds { min: [x0, y0, z0], max: [x1, y1, z1] }).collect()
    }

    pub fn set_boxes(&mut self, boxes: &[Bounds]) {
        let numbers = |&Bounds { min: [x0, y0, z0], max: [x1, y1, z1] }: &Bounds| [x0, y0, z0, x1, y1, z1];
        self.extent = boxes.iter().map(numbers).collect();
    }
}

pub fn read(path: &Path) -> Result<Vec<BaselineEntry>> {
    if !path.exists() {
        bail!("the baseline {0} does not exist; `--write-baseline {0}` makes it", path.display());
    }
    parse(&encoding::read(path)?).context(path.display())
}

pub fn parse(text: &str) -> Result<Vec<BaselineEntry>> {
    let unreadable = |why: serde_json::Error| error!("it does not read as a baseline ({why}); {REMEDY}");
    let BaselineVersion { version } = serde_json::from_str(text).map_err(unreadable)?;
    if !(1..=VERSION).contains(&version) {
        bail!("this baseline has version {version}, and this plumb64 reads versions 1 to {VERSION}; update plumb64");
    }
    let Baseline { findings, .. } = serde_json::from_str(text).map_err(unreadable)?;
    for (entry, number) in findings.iter().zip(1_usize..) {
        if entry.extent.len() > MOST_BOXES {
            bail!("the extent of finding {number} is past the limit of {MOST_BOXES} boxes; {REMEDY}");
        }
        if entry.extent.iter().any(|numbers| (0..3).any(|k| numbers[k] > numbers[k + 3])) {
            bail!("a box of finding {number} is inside out; each has its least x, y and z, and then its greatest");
        }
    }
    Ok(findings)
}

/// Sorted, so that writing it again changes only the lines of the findings that have changed.
pub fn to_text(mut findings: Vec<BaselineEntry>) -> Result<String> {
    findings.sort();
    let mut lines = Vec::new();
    for finding in &findings {
        let json = serde_json::to_string(finding).map_err(|why| error!("no JSON could be made: {why}"))?;
        lines.push(format!("\n  {json}"));
    }
    let text = format!("{{\"version\": {VERSION}, \"findings\": [{}\n]}}\n", lines.join(","));
    if text.len() > encoding::TEXT_LIMIT {
        let limit = encoding::TEXT_LIMIT / files::MIB;
        bail!("the baseline would be past the limit of {limit} MiB; leave the commonest rules out with --allow");
    }
    Ok(text)
}
