//! One finding for each way out, in place of all that lies beyond it.

use super::attempt::Attempt;
use super::falls::{Cause, Explanation, FallClassifier};
use super::leaks::{self, ShownFall};
use super::ledge::HAND_HEIGHT;
use super::outcome::{Fall, Outcome};
use super::outlands::Outlands;
use super::plateaus::Passage;
use super::points::thinned;
use super::routes::{Links, Routes};
use super::scout::Way;
use super::terrain::{level, moved, rounded};
use super::walk_state::{FromPlace, PlaceId, WalkState};
use crate::collision::{Escape, EscapeWay, Finding, Rule, Severity, Walked};
use crate::text;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// So many of a breach's passages are tried for one that forgives a poor aim.
const MOST_TRIED: usize = 24;
/// The fall that is shown is the best of those from so many places, the nearest to the breach.
const NEAREST_FALLS: usize = 40;

pub(super) struct Breaches<'a, 'scene> {
    pub walk: &'a WalkState<'a>,
    pub leaving: &'a Links,
    pub routes: &'a Routes<'a>,
    pub outlands: &'a Outlands,
    pub classifier: &'a FallClassifier<'scene>,
}

/// A passage, as he takes it from a standstill.
struct Crossing {
    passage: Passage,
    attempt: Attempt,
    landing: PlaceId,
    needs_exact_aim: bool,
}

impl Breaches<'_, '_> {
    /// `falls` are those in the outland, and `consequences` the number of findings that it would have had.
    pub fn findings(&self, outland: usize, falls: &[&FromPlace<Fall>], consequences: usize) -> Vec<Finding> {
        let mut by_place: FxHashMap<PlaceId, Vec<&FromPlace<Fall>>> = FxHashMap::default();
        falls.iter().for_each(|&fall| by_place.entry(fall.place).or_default().push(fall));
        let beyond = thinned(falls.iter().map(|fall| fall.what.rim())).into_iter().map(|rim| Escape {
            way: EscapeWay::Beyond,
            at: rim.into(),
            outward: Vec2::ZERO,
            feet: rim[1],
            triangle: None,
        });
        let finding = |passages: &Vec<Passage>| {
            let crossing = self.crossing(outland, passages)?;
            let mut near = Vec::new();
            let onward = Routes::from(self.walk, self.leaving, &[crossing.landing], |place| {
                near.extend(by_place.get(&place));
                near.len() < NEAREST_FALLS
            });
            let shown = leaks::easiest(self.walk, &onward, near.into_iter().flatten().map(|&fall| (fall, 0.0)))?;
            let mut finding = self.finding(passages, &crossing, &onward, &shown, consequences);
            finding.walked.escapes =
                passages.iter().map(|passage| self.escape(passage)).chain(beyond.clone()).collect();
            Some(finding)
        };
        self.outlands.breaches[outland].iter().filter_map(finding).collect()
    }

    fn escape(&self, passage: &Passage) -> Escape {
        let (terrain, [from, to]) =
            (self.walk.terrain, self.walk.ends(passage.link).map(|end| self.walk.position(end)));
        let (way, triangle) = match passage.way {
            Way::BackOfWall(wall) => (EscapeWay::BehindWall, Some(wall)),
            Way::UnderWall(wall) => (EscapeWay::UnderWall, Some(wall)),
            Way::Squeeze => (EscapeWay::BetweenWalls, None),
            Way::Hop | Way::Ledge => (EscapeWay::OverWall, None),
            Way::Slope => (EscapeWay::Slope, None),
            Way::Leap | Way::Overboard | Way::Built => (EscapeWay::Leap, None),
        };
        let feat = self.walk.feat(passage.link);
        let outward = feat.map_or((level(to) - level(from)).normalize_or(Vec2::Y), |feat| feat.attempt.heading());
        let (at, floor) =
            (Vec3::from(passage.at), terrain.world.floor(moved(passage.at, Vec2::ZERO, 20.0), terrain.moving));
        let at = floor.filter(|_| way == EscapeWay::Slope).map_or(at, |floor| at.with_y(floor.y));
        Escape { way, at, outward, feet: passage.at[1], triangle }
    }

    fn crossing(&self, outland: usize, passages: &[Passage]) -> Option<Crossing> {
        let (walk, terrain) = (self.walk, self.walk.terrain);
        let effort = |passage: &Passage| {
            let difficulty = walk.feat(passage.link).map_or(0.0, |feat| feat.attempt.difficulty());
            difficulty + 0.2 * self.routes.effort(walk.ends(passage.link)[0])
        };
        let mut passages = passages.to_vec();
        passages.sort_by(|a, b| effort(a).total_cmp(&effort(b)));
        let landing = |outcome: &Outcome| match outcome {
            Outcome::Reached(runner) => walk.place_of(runner).filter(|&to| self.outlands.number(to) == Some(outland)),
            _ => None,
        };
        let crossings = passages.into_iter().filter_map(|passage| {
            let attempt = walk.feat(passage.link).map_or_else(|| self.run_along(&passage), |feat| feat.attempt);
            let landing_place = landing(&attempt.outcome(terrain))?;
            let is_out = |outcome: &Outcome| landing(outcome).is_some() || matches!(outcome, Outcome::Fell(_));
            let needs_exact_aim = !attempt.forgives(terrain, is_out);
            Some(Crossing { passage, attempt, landing: landing_place, needs_exact_aim })
        });
        crossings.take(MOST_TRIED).min_by_key(|crossing| crossing.needs_exact_aim)
    }

    /// A passage that takes only a run.
    fn run_along(&self, passage: &Passage) -> Attempt {
        let (terrain, [from, to]) = (self.walk.terrain, self.walk.ends(passage.link));
        let runner = self.walk.places[from as usize].runner(terrain);
        let way = level(self.walk.position(to)) - level(runner.position);
        let start = runner.step_towards(terrain, level(runner.position) - way.normalize_or_zero() * 18.0);
        Attempt::new(&start, start.plain_move(), way, 6 + (way.length() / 4.0) as u16)
    }

    fn finding(
        &self,
        passages: &[Passage],
        crossing: &Crossing,
        onward: &Routes,
        shown: &ShownFall,
        consequences: usize,
    ) -> Finding {
        let Explanation { how, remedy, triangles, finding: cause, .. } = self.explain(crossing);
        let falls_at = text::point(shown.fall.what.takeoff.map(f32::round));
        let effect = format!(
            "Link gets {how}, {}, goes on beyond it, and falls out of the world at {falls_at}.",
            crossing.attempt.words()
        );
        let mut route = self.routes.to(self.walk.ends(crossing.passage.link)[0]);
        route.attempt(&crossing.attempt);
        let way_out = route.last_attempt();
        route.append(onward.to(shown.fall.place));
        let (route, moves) = shown.ends(route);
        let walked = Walked {
            moves,
            way_out,
            extent: thinned(passages.iter().map(|passage| passage.at)),
            consequences,
            needs_exact_aim: crossing.needs_exact_aim || shown.needs_exact_aim,
            cause,
            ..Walked::default()
        };
        let finding = Finding::at(rounded(crossing.passage.at), Rule::Leak, &effect, remedy);
        Finding { severity: Severity::Error, triangles, route, walked, ..finding }
    }

    fn explain(&self, crossing: &Crossing) -> Explanation {
        const IF_MEANT: &str = "If he is meant to get there, --from lists what is wrong beyond it.";
        let (terrain, passage) = (self.walk.terrain, crossing.passage);
        let start = self.walk.places[self.walk.ends(passage.link)[0] as usize].runner(terrain);
        let wall = terrain.wall_ahead(start.position, crossing.attempt.heading(), HAND_HEIGHT).map(|wall| wall.touch);
        let blamed = wall.or(start.floor.map(|floor| floor.touch)).and_then(|touch| touch.scene());
        let (how, advice) = match passage.way {
            Way::BackOfWall(wall) => return self.classifier.explain_face(wall, true),
            Way::UnderWall(wall) => {
                return Explanation::new(Cause::OpenWall, [wall], "under this wall", "Bring it down to the ground.");
            }
            Way::Squeeze => ("out through a gap between two walls", "Close it, and weld the walls together.".into()),
            Way::Hop => ("out over a low wall, or through a hole in it", "Raise it, or close the hole.".into()),
            Way::Overboard => (
                "off the floor and into water that has no floor below it",
                "Add the missing wall or floor, or a void plane below.".into(),
            ),
            Way::Slope if self.walk.places[crossing.landing as usize].runner(terrain).is_adrift() => {
                ("past the end of the floor below the water", "Put a wall there, or a void plane below.".into())
            }
            Way::Ledge => ("out by a ledge", format!("Raise it, or put a wall on it. {IF_MEANT}")),
            Way::Slope => ("out by a slope", format!("Put a wall across it. {IF_MEANT}")),
            Way::Leap | Way::Built => ("out by a jump or a drop", format!("Put a wall in his way. {IF_MEANT}")),
        };
        Explanation::new(Cause::OpenWall, blamed, how, &advice)
    }
}
