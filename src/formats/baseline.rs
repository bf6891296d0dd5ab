//! The baseline: the findings that a project has accepted, as JSON with one finding on a line.

use super::encoding;
use crate::collision::{Finding, Mesh, Rule};
use crate::error::{Context, Result};
use crate::files;
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u64 = 1;
const REMEDY: &str = "if it is a damaged baseline, delete it and use --write-baseline again";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    #[serde(rename = "version")]
    _version: u64,
    pub findings: Vec<Accepted>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    /// From the baseline's folder, with `/` between its parts. `None` for a running game.
    pub file: Option<String>,
    pub scene_id: Option<u16>,
    pub rule: String,
    pub severity: String,
    /// From [`hashes`].
    pub hashes: Vec<String>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// What a finding is known by, however its mesh is numbered: a hash of each triangle's corners, or else of its
/// position. Baselines store these, so they never change.
pub fn hashes(mesh: &Mesh, finding: &Finding) -> Vec<String> {
    if matches!(finding.rule, Rule::NodeBudget | Rule::PoolBudget) {
        // Its position moves with any edit.
        return vec![hash(&[])];
    }
    if finding.triangles.is_empty() {
        return vec![hash(&[finding.position.map(|value| value.round() as i16)])];
    }
    let mut hashes = Vec::new();
    for triangle in finding.triangles.iter().filter_map(|&index| mesh.triangles.get(index)) {
        let corner = |index: u16| mesh.vertices.get(usize::from(index)).copied();
        let mut corners: Vec<_> = triangle.indices().into_iter().filter_map(corner).collect();
        corners.sort_unstable();
        hashes.push(hash(&corners));
    }
    hashes.sort_unstable();
    hashes
}

fn hash(points: &[[i16; 3]]) -> String {
    let bytes: Vec<u8> = points.as_flattened().iter().flat_map(|value| value.to_be_bytes()).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            bail!("the baseline {0} does not exist; `--write-baseline {0}` makes it", path.display());
        }
        Self::parse(&encoding::read(path)?).context(path.display())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let unreadable = |why: serde_json::Error| error!("it does not read as a baseline ({why}); {REMEDY}");
        let Versioned { version } = serde_json::from_str(text).map_err(unreadable)?;
        if version != VERSION {
            bail!("this baseline has version {version}, and this plumb64 reads version {VERSION}; update plumb64");
        }
        serde_json::from_str(text).map_err(unreadable)
    }

    /// Sorted, so that writing it again changes only the lines of the findings that have changed.
    pub fn to_text(mut findings: Vec<Accepted>) -> Result<String> {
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
}
