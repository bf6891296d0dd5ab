//! Two points that the user measures between, and what lies between them.

use super::why;
use crate::collision::centre;
use crate::explore::{Body, Span, Why};
use crate::session::CurrentScene;
use crate::{Result, text};

#[derive(Debug, Default)]
pub struct Ruler {
    /// While it is, a click sets an end and selects nothing.
    pub is_on: bool,
    /// None, one or two.
    pub ends: Vec<[f32; 3]>,
    verdict: Option<RulerVerdict>,
}

/// Whether he gets from one end to the other. That takes many frames of play, so it is kept with what it was for.
#[derive(Debug)]
struct RulerVerdict {
    why: Why,
    body: Body,
    fingerprint: String,
}

impl Ruler {
    /// A third point starts afresh.
    pub fn set_end(&mut self, point: [f32; 3], shown: &CurrentScene) {
        self.ends.truncate(self.ends.len() % 2);
        self.ends.push(point);
        self.verdict = None;
        self.judge(shown);
    }

    /// The first press takes the ruler out, and each later one sets an end.
    pub fn key(&mut self, shown: &CurrentScene, selection: Option<usize>) -> Result<()> {
        if self.is_on {
            let Some((point, _)) = self.next_end(shown, selection) else {
                bail!("Select another triangle in a table (3), or click a point on a picture.");
            };
            self.set_end(point, shown);
        }
        self.is_on = true;
        Ok(())
    }

    /// Where the key would set an end, and its name: the selection, unless that is the first end, or else the player.
    fn next_end(&self, shown: &CurrentScene, selection: Option<usize>) -> Option<([f32; 3], &'static str)> {
        match selection.and_then(|i| shown.mesh().corners(i)).map(centre) {
            Some(point) if self.ends != [point] => Some((point, "the selection")),
            _ => Some((shown.player()?.position, "Link")),
        }
    }

    /// Works the verdict out again if the ends, the mesh or the player's body have changed.
    pub fn judge(&mut self, shown: &CurrentScene) {
        let [from, to] = self.ends[..] else { return };
        let (body, fingerprint) = (shown.body(), shown.checked.fingerprint.as_str());
        if !self.verdict.as_ref().is_some_and(|old| old.body == body && old.fingerprint == fingerprint) {
            let why = why::explainer(shown).way(from, to);
            self.verdict = Some(RulerVerdict { why, body, fingerprint: fingerprint.into() });
        }
    }

    /// The measurements and the verdict. With one end set, it measures to where the key would set the other.
    pub fn rows(&self, shown: &CurrentScene, selection: Option<usize>) -> (Option<String>, Option<Why>) {
        let span = match (&self.ends[..], self.next_end(shown, selection)) {
            (&[from, to], _) => Some(Span::between(from, to).to_string()),
            (&[from], Some((to, name))) => Some(format!("to {name}, {}", Span::between(from, to))),
            (&[from], None) => Some(format!("from {}", text::point(from.map(f32::round)))),
            _ => None,
        };
        (span, self.verdict.as_ref().map(|verdict| verdict.why.clone()))
    }

    pub fn hint(&self, shown: &CurrentScene, selection: Option<usize>) -> String {
        let end = if self.ends.is_empty() { "start" } else { "end" };
        match self.next_end(shown, selection) {
            Some((_, name)) => format!("click its {end}, or press r to {end} at {name}; Esc puts it away"),
            None => format!("click its {end}, or select a triangle and press r; Esc puts it away"),
        }
    }
}
