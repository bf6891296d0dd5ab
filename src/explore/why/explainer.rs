//! The questions that a front end asks, and which triangle answers each.

use super::walls::{self, class};
use super::words::{Why, WhyVerdict, stops};
use super::{floors, ruler, shots};
use crate::collision::queries::{Face, LineHit, LineTest, Moving, Point, Touch, World};
use crate::collision::{Class, Finding, Item, Rule};
use crate::explore::body::Body;
use crate::explore::equipment::Equipment;
use crate::explore::hookshot;
use crate::explore::ledge::{DEPTH, HAND_HEIGHT};
use crate::explore::points::middle;
use crate::explore::terrain::{Terrain, apart, direction, level, moved};
use crate::level::Actor;
use glam::Vec2;

/// A wall is ahead of him if it is no further than this.
const SIGHT: f32 = 120.0;

pub struct Explainer<'a> {
    terrain: Terrain<'a>,
    body: Body,
    findings: &'a [Finding],
}

impl<'a> Explainer<'a> {
    pub fn new(world: &'a World, moving: &'a Moving, body: Body) -> Self {
        // The grid's bottom stands in for the lowest triangle, which would take a pass over them all at every frame.
        Self { terrain: Terrain::above(world.grid.min[1], world, moving, body), body, findings: &[] }
    }

    /// With the hookshot among his `items`, he is taken to have the longshot too, and is told which he needs.
    pub fn carrying(mut self, items: &[Item], actors: &[Actor]) -> Self {
        let [has_hookshot, has_longshot] = [Item::Hookshot, Item::Longshot].map(|item| items.contains(&item));
        let chosen = [(Item::Hookshot, has_hookshot), (Item::Longshot, has_hookshot || has_longshot)];
        self.terrain.equipment = Equipment::new(&chosen, false, self.body);
        self.terrain.targets = hookshot::targets(actors);
        self
    }

    /// With those of the scene's rules, it does not judge a flipped face from the side that it wrongly faces.
    pub fn knowing(self, findings: &'a [Finding]) -> Self {
        Self { findings, ..self }
    }

    /// The wall or the rising floor that he looks at, if one is near.
    pub fn ahead(&self, feet: Point, yaw: i16) -> Option<Why> {
        if !feet.iter().all(|v| v.is_finite()) {
            return None;
        }
        let from = moved(feet, Vec2::ZERO, HAND_HEIGHT);
        let look = |test| self.line(from, moved(from, direction(yaw) * SIGHT, 0.0), test);
        let front = look(LineTest::WALLS_AND_FLOORS);
        // The back of a wall counts unless another's front is so near that it holds him all the same.
        let is_bare = |back: &LineHit| {
            let reach = apart(from, back.at) + self.terrain.body.shape.radius;
            self.terrain.face(back.touch).distance(from) < 0.0 && front.is_none_or(|hit| apart(from, hit.at) > reach)
        };
        if look(LineTest { one_sided: false, ..LineTest::WALLS }).filter(is_bare).is_some() {
            return Some(stops("this wall faces away from him, so he passes through it"));
        }
        front.map(|hit| self.at(hit.touch, hit.at))
    }

    /// The floor that the game has found below him.
    pub fn underfoot(&self, floor: Touch, feet: Point) -> Option<Why> {
        let face = self.face(floor).filter(|_| feet.iter().all(|v| v.is_finite()))?;
        Some(self.at(floor, [feet[0], face.height(feet, 0.0).unwrap_or(feet[1]), feet[2]]))
    }

    /// Any triangle. A wall is judged from the floor in front of it, and a raised floor by the walls under its edges.
    pub fn triangle(&self, touch: Touch) -> Option<Why> {
        let face = self.face(touch)?;
        let is_flipped = |finding: &Finding| {
            finding.rule == Rule::Flipped && touch.scene().is_some_and(|i| finding.triangles.contains(&i))
        };
        if self.findings.iter().any(is_flipped) {
            return Some(stops("this face is flipped, so Link passes through it from the side that should stop him"));
        }
        let centre = middle(face.corners.into_iter());
        if class(&face) == Class::Wall {
            // Its middle may be under the ground.
            return Some(self.at(touch, walls::near_the_top(&face, centre)));
        }
        let own = self.at(touch, centre);
        let is_plain_floor = class(&face) == Class::Floor && own.verdict == WhyVerdict::Passes && face.flat == 0.0;
        Some(is_plain_floor.then(|| self.way_up(&face)).flatten().unwrap_or(own))
    }

    /// Whether he gets from one point to another by heading straight for it.
    pub fn way(&self, from: Point, to: Point) -> Why {
        ruler::way(&self.terrain, self.body, from, to)
    }

    /// `None` for a triangle that is not there or has no corners.
    fn face(&self, touch: Touch) -> Option<Face> {
        let exists = touch.scene().is_none_or(|i| i < self.terrain.world.faces.len());
        exists.then(|| self.terrain.face(touch)).filter(|face| face.min[1] > f32::MIN)
    }

    fn line(&self, from: Point, to: Point, test: LineTest) -> Option<LineHit> {
        self.terrain.world.line(from, to, test, self.terrain.moving)
    }

    fn at(&self, touch: Touch, at: Point) -> Why {
        let (terrain, face) = (&self.terrain, self.terrain.face(touch));
        let why = match class(&face) {
            _ if face.is_skipped => return stops("ignore-actors is set, so he passes through it"),
            Class::Floor => floors::floor(terrain, self.body, touch, at),
            Class::Ceiling => floors::ceiling(terrain, self.body, at),
            Class::Wall if face.flat == 0.0 => stops("its normal points nowhere, so it neither holds nor stops him"),
            Class::Wall => walls::wall(terrain, self.body, touch, at),
        };
        shots::at_surface(terrain, touch, at, why)
    }

    /// Of the walls under a floor's edges, one that he gets up, or else one that stops him.
    fn way_up(&self, floor: &Face) -> Option<Why> {
        let centre = level(middle(floor.corners.into_iter()));
        let edges = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(from, to)| {
            let (a, b) = (floor.corners[from], floor.corners[to]);
            let (under, across) = (moved(middle([a, b].into_iter()), Vec2::ZERO, -1.0), (level(b) - level(a)).perp());
            let outward = across.normalize_or_zero() * DEPTH.copysign(across.dot(level(under) - centre));
            let wall = self.line(moved(under, outward, 0.0), moved(under, -outward, 0.0), LineTest::WALLS)?;
            Some(self.at(wall.touch, wall.at))
        });
        edges.filter(|why| why.verdict != WhyVerdict::Unknown).min_by_key(|why| why.verdict != WhyVerdict::Passes)
    }
}
