//! `plumb64.toml`: how a project wants to be checked.

use super::c::Define;
use super::encoding;
use crate::collision::{Engine, Item, Rule};
use crate::error::{Context, Result};
use crate::level::ActorFacts;
use crate::text;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use strum::VariantNames;

pub const FILE_NAME: &str = "plumb64.toml";
/// The baseline that `accept` makes for a project that has none.
pub const USUAL_BASELINE: &str = "plumb64-baseline.json";
const VERSION: i64 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSettings {
    #[serde(rename = "version")]
    _version: i64,
    game: Option<Engine>,
    engine: Option<Engine>,
    pub defines: Vec<String>,
    pub scale: Option<f64>,
    /// Patterns, as in `.gitignore`, of what a search passes over.
    pub exclude: Vec<String>,
    /// Patterns of the files that hold actors' collision.
    pub actors: Vec<String>,
    /// The rules that are left out everywhere.
    pub allow: Vec<String>,
    baseline: Option<String>,
    /// What the player carries on a walk, and what he does not.
    pub with: Vec<Item>,
    pub without: Vec<Item>,
    /// By id, or by constant.
    #[serde(rename = "actor")]
    pub actor_facts: BTreeMap<String, ActorFacts>,
    #[serde(rename = "scene")]
    pub scenes: Vec<SceneSettings>,
}

/// For the scenes that fit both `path` and `id`, as far as they are given.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneSettings {
    pub path: Option<String>,
    pub id: Option<u16>,
    /// The rules that are left out.
    #[serde(default)]
    pub allow: Vec<String>,
    /// It is false for a test map or a cutscene's set.
    pub played: Option<bool>,
    #[serde(default)]
    pub with: Vec<Item>,
    #[serde(default)]
    pub without: Vec<Item>,
}

/// The text of the settings at `path`, or of new ones, with one more line that names the usual baseline.
pub fn with_usual_baseline(path: Option<&Path>) -> Result<String> {
    let line = format!("baseline = \"{USUAL_BASELINE}\"");
    let Some(path) = path else { return Ok(format!("version = {VERSION}\n{line}\n")) };
    let refusal = || error!("{} names no baseline; add the line `{line}` below its `version`", path.display());
    let old = String::from_utf8(crate::files::read(path, encoding::TEXT_LIMIT)?).map_err(|_| refusal())?;
    let mut lines: Vec<&str> = old.split_inclusive('\n').collect();
    let version = lines.iter().position(|line| line.trim_start_matches(['\u{FEFF}', ' ', '\t']).starts_with("version"));
    let (version, end) = (version.ok_or_else(refusal)?, if old.contains("\r\n") { "\r\n" } else { "\n" });
    let added = format!("{}{line}{end}", if lines[version].ends_with('\n') { "" } else { end });
    lines.insert(version + 1, &added);
    let new = lines.concat();
    let names_it = ProjectSettings::parse(new.trim_start_matches('\u{FEFF}')).is_ok_and(|read| read.baseline.is_some());
    if names_it { Ok(new) } else { Err(refusal()) }
}

impl ProjectSettings {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&encoding::read(path)?).context(path.display())
    }

    pub fn parse(text: &str) -> Result<Self> {
        encoding::require_version(text, VERSION)?;
        let settings: Self = encoding::from_toml(text)?;
        settings.validate()?;
        Ok(settings)
    }

    fn validate(&self) -> Result<()> {
        if let (Some(game), Some(engine)) = (self.game, self.engine)
            && game.game() != engine.game()
        {
            bail!("`game` is {}, but `engine` is {}; give only one", game.title(), engine.title());
        }
        if self.scale.is_some_and(|scale| !scale.is_finite() || scale <= 0.0) {
            bail!("`scale` must be a number above 0");
        }
        Define::parse_all(&self.defines).context("`defines`")?;
        if self.scenes.iter().any(|scene| scene.path.is_none() && scene.id.is_none()) {
            bail!("a [[scene]] needs a `path` or an `id`; an `allow` at the top of the file is for all scenes");
        }
        let is_a_constant = |key: &str| key.starts_with(|letter: char| letter.is_ascii_uppercase());
        if let Some(key) = self.actor_facts.keys().find(|key| text::number::<u16>(key).is_err() && !is_a_constant(key))
        {
            bail!("[actor] has `{key}`; name an actor by its id, such as 0x217, or its constant, such as ACTOR_EN_BOX");
        }
        for rule in self.allow.iter().chain(self.scenes.iter().flat_map(|scene| &scene.allow)) {
            if !Rule::VARIANTS.contains(&rule.as_str()) {
                bail!("`allow` names `{rule}`, which is no rule; the rules are {}", Rule::VARIANTS.join(", "));
            }
        }
        Ok(())
    }

    pub fn engine(&self) -> Option<Engine> {
        self.engine.or(self.game)
    }

    /// From the folder of the settings.
    pub fn baseline(&self) -> Option<PathBuf> {
        self.baseline.as_ref().map(|path| path.replace('\\', "/").into())
    }
}
