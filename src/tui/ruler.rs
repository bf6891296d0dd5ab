//! Two points that the user measures between, and what lies between them.

use super::state::State;
use super::why;
use crate::collision::centre;
use crate::explore::{Body, Span, Why};

#[derive(Debug, Default)]
pub struct Ruler {
    /// While it is, a click sets an end and selects nothing.
    pub is_on: bool,
    /// None, one or two.
    pub ends: Vec<[f32; 3]>,
    pub verdict: Option<RulerVerdict>,
}

/// Whether he gets from one end to the other. That takes many frames of play, so it is kept with what it was for.
#[derive(Debug)]
pub struct RulerVerdict {
    pub why: Why,
    pub body: Body,
    pub fingerprint: String,
}

impl State {
    /// The first press takes the ruler out, and each later one sets an end.
    pub(super) fn ruler_key(&mut self) {
        if !std::mem::replace(&mut self.ruler.is_on, true) {
            return self.say("");
        }
        match self.next_end() {
            Some((point, _)) => self.ruler_click(point),
            None => self.say_failure("Select another triangle in a table (3), or click a point on a picture."),
        }
    }

    /// A click on a picture has met this point of a triangle. A third point starts afresh.
    pub(super) fn ruler_click(&mut self, point: [f32; 3]) {
        self.ruler.ends.truncate(self.ruler.ends.len() % 2);
        self.ruler.ends.push(point);
        self.ruler.verdict = None;
        self.read_ruler();
        self.say("");
    }

    /// Where the key would set an end, and its name: the selection, unless that is the first end, or else the player.
    fn next_end(&self) -> Option<([f32; 3], &'static str)> {
        let selected = self.selection.and_then(|i| self.mesh()?.corners(i)).map(centre);
        let selected = selected.filter(|&point| self.ruler.ends != [point]);
        selected.map(|point| (point, "the selection")).or(self.player().map(|player| (player.position, "the player")))
    }

    /// Works the verdict out again if the ends, the mesh or the player's body have changed.
    pub(super) fn read_ruler(&mut self) {
        let (Some(shown), &[from, to]) = (&self.shown, &self.ruler.ends[..]) else { return };
        let (body, fingerprint) = (shown.body(), shown.fingerprint());
        if !self.ruler.verdict.as_ref().is_some_and(|old| old.body == body && old.fingerprint == fingerprint) {
            let why = why::explainer(shown).way(from, to);
            self.ruler.verdict = Some(RulerVerdict { why, body, fingerprint: fingerprint.into() });
        }
    }

    /// The measurements and the verdict. With one end set, it measures to where the key would set the other.
    pub(super) fn ruler_rows(&self) -> (Option<String>, Option<Why>) {
        let span = match (&self.ruler.ends[..], self.next_end()) {
            (&[from, to], _) => Some(Span::between(from, to).to_string()),
            (&[from], Some((to, name))) => Some(format!("to {name}, {}", Span::between(from, to))),
            (&[from], None) => Some(format!("from {}", crate::text::point(from.map(f32::round)))),
            _ => None,
        };
        (span, self.ruler.verdict.as_ref().map(|verdict| verdict.why.clone()))
    }

    pub(super) fn ruler_hint(&self) -> String {
        let end = if self.ruler.ends.is_empty() { "start" } else { "end" };
        match self.next_end() {
            Some((_, name)) => format!("click its {end}, or press r to {end} at {name}; Esc puts it away"),
            None => format!("click its {end}, or select a triangle and press r; Esc puts it away"),
        }
    }
}
