//! The baseline: the findings that a project has accepted, as JSON with one finding on a line.

use super::encoding;
use crate::error::{Context, Result};
use crate::files;
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u64 = 1;
const REMEDY: &str = "if it is a damaged baseline, delete it and use --write-baseline again";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Baseline {
    #[serde(rename = "version")]
    _version: u64,
    findings: Vec<BaselineEntry>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    /// From the baseline's folder, with `/` between its parts. `None` for a running game.
    pub file: Option<String>,
    pub scene_id: Option<u16>,
    pub rule: String,
    pub severity: String,
    /// Of each triangle's corners, or else of its position, in hex.
    pub hashes: Vec<String>,
}

#[derive(Deserialize)]
struct BaselineVersion {
    version: u64,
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
    if version != VERSION {
        bail!("this baseline has version {version}, and this plumb64 reads version {VERSION}; update plumb64");
    }
    serde_json::from_str(text).map(|baseline: Baseline| baseline.findings).map_err(unreadable)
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
