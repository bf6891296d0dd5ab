//! A fall through an actor's collision. The game computes those planes itself, so only a face that looks down lets him by.

use super::breach::SLACK_IN_AIR;
use crate::collision::geometry::height_at;
use crate::collision::queries::Point;
use crate::collision::{Class, Finding, Remedy, Repair, Rule};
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
        let pool = &pools.moving.pool;
        let faces = pools.moving.platforms.iter().flat_map(|platform| {
            let not_floors =
                [Class::Wall, Class::Ceiling].into_iter().flat_map(|class| &platform.lists[class as usize]);
            not_floors.map(|&in_pool| (platform.slot, usize::from(in_pool)))
        });
        let passed = faces.filter(|&(_, in_pool)| pool.triangles[in_pool].plane.direction().y < -0.5).filter_map(
            |(slot, in_pool)| {
                let corners = pool.corners(in_pool)?;
                let height = height_at(corners, to)?;
                let was_above = from[1] + SLACK_IN_AIR >= height_at(corners, from).unwrap_or(height);
                let triangle = pools.slot(slot)?.in_model(in_pool)?;
                (was_above && to[1] + SLACK_IN_AIR < height).then_some(Self {
                    slot,
                    triangle,
                    pin: [to[0], height, to[2]],
                })
            },
        );
        passed.max_by(|a, b| a.pin[1].total_cmp(&b.pin[1]))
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
