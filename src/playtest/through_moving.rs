//! A fall through an actor's collision. The game computes those planes itself, so only a face that looks down lets him by.

use super::breach::{LIFT, SLACK_IN_AIR};
use crate::collision::geometry::height_at;
use crate::collision::queries::{Platform, Point};
use crate::collision::{Finding, Remedy, Repair, Rule};
use crate::explore::{Cause, Diagnosis};
use crate::game::GameSnapshot;
use crate::game::moving::Pools;
use crate::text;

pub struct FallThroughMoving {
    slot: usize,
    /// In the actor's own mesh.
    triangle: usize,
    pin: Point,
}

impl FallThroughMoving {
    /// The highest such face that one step has taken him through from above.
    pub fn between(pools: &Pools, from: Point, to: Point) -> Option<Self> {
        let is_passed = |platform: &&Platform| to[1] < platform.max_y && platform.min_y <= from[1] + SLACK_IN_AIR;
        let through = |platform| Self::in_platform(pools, platform, from, to);
        pools.moving.platforms.iter().filter(is_passed).filter_map(through).max_by(|a, b| a.pin[1].total_cmp(&b.pin[1]))
    }

    /// Only the highest face that would have caught him counts: he gets under a sound crate only around its edge.
    fn in_platform(pools: &Pools, platform: &Platform, from: Point, to: Point) -> Option<Self> {
        let pool = &pools.moving.pool;
        let rise = |in_pool: usize| pool.triangles[in_pool].plane.floats()[1];
        let level = platform.lists.iter().flatten().map(|&i| usize::from(i)).filter(|&i| rise(i).abs() > 0.5);
        let over_him = level.filter_map(|in_pool| Some((in_pool, height_at(pool.corners(in_pool)?, to)?)));
        let was_in_reach = |&(in_pool, height): &(usize, f32)| {
            height <= from[1] + if rise(in_pool) > 0.0 { LIFT } else { SLACK_IN_AIR }
        };
        // Of the two sides of a sheet, the one that faces up holds him.
        let rank = |&(in_pool, height): &(usize, f32)| height + rise(in_pool);
        let (in_pool, height) = over_him.filter(was_in_reach).max_by(|a, b| rank(a).total_cmp(&rank(b)))?;
        let triangle = pools.slot(platform.slot)?.in_model(in_pool)?;
        let is_through = rise(in_pool) < 0.0 && to[1] + SLACK_IN_AIR < height;
        is_through.then_some(Self { slot: platform.slot, triangle, pin: [to[0], height, to[2]] })
    }

    /// It has no triangles of the scene's, so its words name the actor's.
    pub fn diagnosis(&self, snapshot: &GameSnapshot) -> Option<Diagnosis> {
        let (scene, meshes) = (&snapshot.checked.scene, &snapshot.actor_meshes);
        let own = meshes.in_slot(self.slot)?;
        let is_its_patch = |finding: &Finding| {
            let is_here = |slot: usize| meshes.slots_sharing(own).contains(&slot);
            finding.rule == Rule::Flipped
                && finding
                    .in_moving
                    .as_ref()
                    .is_some_and(|part| is_here(part.slot) && part.triangles.contains(&self.triangle))
        };
        let flipped = meshes.findings(&scene.level, scene.engine()).into_iter().find(is_its_patch);
        let triangles = flipped.as_ref().map_or(vec![self.triangle], |finding| finding.own_triangles().to_vec());
        let (actor, which) = (own.actor.title(), text::triangles(&triangles));
        let message = format!("He went through a floor of {actor} that faces down: {which} of its collision.");
        let flip = Repair::FlipInSlot(triangles, self.slot);
        let (cause, remedy) = match flipped {
            Some(_) => (Cause::FlippedFace, Remedy::of_flip(flip)),
            None => (
                Cause::OneSided,
                Remedy::advice(format!(
                    "If it should hold him, add a floor on top, or try `{}`.",
                    flip.words().join(" ")
                )),
            ),
        };
        Some(Diagnosis::new(cause, self.pin, Vec::new(), message, remedy))
    }
}
