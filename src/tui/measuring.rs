//! Setting the ruler's ends, and saying what lies between them.

use super::ruler::Ruler;
use super::state::State;
use glam::Vec3;

impl State {
    pub(super) fn ruler_key(&mut self) {
        self.ruler = Ruler { is_on: !self.ruler.is_on, ends: Vec::new() };
        self.say(if self.ruler.is_on { "Ruler: click two points." } else { "" });
    }

    /// A click on a picture has met this point of a triangle.
    pub(super) fn ruler_click(&mut self, point: [f32; 3]) {
        self.ruler.ends.truncate(self.ruler.ends.len() % 2);
        self.ruler.ends.push(point);
        if let [from, to] = self.ruler.ends[..] {
            self.say(format!("Ruler: {:.0} apart.", Vec3::from(from).distance(to.into())));
        }
    }
}
