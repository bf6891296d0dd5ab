//! From the tries at each finding to a verdict on it.

use super::pilot::{Pilot, Tried, settle};
use super::referee::TryEnd;
use super::script::{Script, Variation};
use super::steered::{ReplayNews, SteeredGame};
use crate::check::CheckedScene;
use crate::collision::Finding;
use crate::playtest::Incident;
use crate::{Result, text};
use schemars::JsonSchema;
use serde::Serialize;

/// So many tries in a row may be spoilt by frames that went by too fast.
const MOST_UNFAIR: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Happened,
    DidNotHappen,
    NotTried,
}

#[derive(Debug, Clone)]
pub struct ToReplay {
    pub finding: Finding,
    /// The scene had it before an edit, and a walk no longer finds it.
    pub is_mended: bool,
}

#[derive(Debug, Clone)]
pub struct Replayed {
    pub verdict: Verdict,
    /// How he got out, what stopped him, or why it could not be tried.
    pub reason: String,
    pub tries: usize,
    pub incident: Option<Incident>,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Happened => "happened",
            Self::DidNotHappen => "did not happen",
            Self::NotTried => "could not be tried",
        }
    }
}

impl Replayed {
    pub fn not_tried(reason: impl ToString) -> Self {
        Self { verdict: Verdict::NotTried, reason: reason.to_string(), tries: 0, incident: None }
    }
}

/// The controller is taken only if there is something to try. Whatever happens, Link is put back if the scene goes on.
pub fn replay_each<'game>(
    take: impl FnOnce() -> Result<SteeredGame<'game>>,
    checked: &CheckedScene,
    wanted: &[ToReplay],
    tell: &dyn Fn(ReplayNews),
) -> Result<Vec<Replayed>> {
    let scripts: Vec<Result<Script>> = wanted.iter().map(|one| Script::of(&one.finding, one.is_mended)).collect();
    if scripts.iter().all(Result::is_err) {
        return Ok(scripts.into_iter().filter_map(Result::err).map(Replayed::not_tried).collect());
    }
    let (mut game, mut failure, mut all) = (take()?, None, Vec::new());
    for (number, (one, script)) in wanted.iter().zip(scripts).enumerate() {
        let replayed = script.and_then(|script| {
            failure.clone().map_or(Ok(()), Err)?;
            tell(ReplayNews::Begins(number));
            replay(&mut game, checked, &one.finding, script).inspect_err(|why| failure = Some(why.clone()))
        });
        all.push(replayed.unwrap_or_else(Replayed::not_tried));
    }
    if game.is_in_the_same_play() {
        game.begin_to_end();
        let home = game.home;
        // In a paused game he is put there, and comes to stand when it goes on.
        let _ = settle(&mut game, home.position, home.facing, 0);
    }
    Ok(all)
}

fn replay(game: &mut SteeredGame, checked: &CheckedScene, finding: &Finding, mut script: Script) -> Result<Replayed> {
    let (mut tries, mut unfair, mut stopped_by) = (0, 0, None);
    let mut variations = Variation::for_finding(finding).iter().peekable();
    while let Some(&&variation) = variations.peek() {
        let Tried { end, was_fair, was_on_the_stretch } = Pilot::try_once(game, checked, finding, &script, variation);
        tries += 1;
        match end {
            TryEnd::Failed(failure) => return Err(failure),
            TryEnd::GotOut(incident) => {
                let mut reason = format!("{} at {}", incident.kind.name(), text::point(incident.pin().map(f32::round)));
                if let Some(kind) = script.skipped {
                    reason += &format!("; he was put beyond the move `{}` on its route", kind.name());
                }
                return Ok(Replayed { verdict: Verdict::Happened, reason, tries, incident: Some(*incident) });
            }
            _ if !was_fair && unfair < MOST_UNFAIR => unfair += 1,
            _ if !was_fair => {
                let why = "his moves did not reach the game frame by frame; it runs too fast, or lags too much";
                return Ok(Replayed { tries, ..Replayed::not_tried(why) });
            }
            TryEnd::NotPlayed(why) if stopped_by.is_none() => {
                return Ok(Replayed { tries, ..Replayed::not_tried(why) });
            }
            TryEnd::NotPlayed(_) => drop(variations.next()),
            TryEnd::Stopped(why) => {
                stopped_by.get_or_insert(why);
                unfair = 0;
                if !was_on_the_stretch {
                    break;
                }
                script = script.without_approach();
                variations.next();
            }
        }
    }
    Ok(Replayed { verdict: Verdict::DidNotHappen, reason: stopped_by.unwrap_or_default(), tries, incident: None })
}
