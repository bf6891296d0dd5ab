//! The collision that a running game's actors have now, each in its model's own space, and the rules about it.

use super::contents::Level;
use super::{ActorType, tables};
use crate::collision::{
    Engine, Finding, Gauge, InMovingMesh, Mesh, Remedy, Repair, Rule, Severity, Transform, Vertex, cross, lint,
};
use crate::text;
use glam::DVec3;
use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ActorMeshes {
    /// In the order of their slots.
    pub meshes: Vec<ActorMesh>,
    /// What they take of the game's pools.
    pub triangles: Gauge,
    pub vertices: Gauge,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ActorMesh {
    pub slot: usize,
    pub actor: ActorType,
    /// The address of its header. Actors of one kind have the same, and the same `mesh`.
    pub header: u32,
    pub mesh: Arc<Mesh>,
    pub transform: Transform,
}

/// "slot 2", or "slots 0, 2".
pub fn slots_in_words(slots: impl IntoIterator<Item = usize>) -> String {
    let slots = Vec::from_iter(slots);
    format!("slot{} {}", if slots.len() == 1 { "" } else { "s" }, text::join(slots, ", "))
}

impl ActorMeshes {
    pub fn in_slot(&self, slot: usize) -> Option<&ActorMesh> {
        self.meshes.iter().find(|mesh| mesh.slot == slot)
    }

    /// The slots that have this one's header, its own too.
    pub fn slots_sharing(&self, one: &ActorMesh) -> Vec<usize> {
        self.meshes.iter().filter(|other| other.header == one.header).map(|other| other.slot).collect()
    }

    /// A header is judged once, in the first slot that has it. `level` is the scene's, whose exits its surfaces name.
    pub fn findings(&self, level: &Level, engine: Engine) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.overflow());
        for one in self.meshes.iter().filter(|one| self.slots_sharing(one)[0] == one.slot) {
            let (mut own, collapsed) = (lint::check_actor(&one.mesh), one.collapsed());
            own.retain(|finding| {
                finding.rule != Rule::ZeroArea
                    || collapsed.iter().all(|worse| !worse.triangles.contains(&finding.triangles[0]))
            });
            own.extend(collapsed);
            own.extend(tables::bad_exits(&one.mesh, level, engine, None));
            findings.extend(own.into_iter().map(|finding| one.in_the_world(finding, self.slots_sharing(one))));
        }
        findings
    }

    fn overflow(&self) -> Option<Finding> {
        let pools = [(self.triangles, "triangles"), (self.vertices, "vertices")];
        let (Gauge { used, capacity }, what) = pools.into_iter().find(|(gauge, _)| gauge.used > gauge.capacity)?;
        let largest = self.meshes.iter().max_by_key(|one| one.mesh.triangles.len() * self.slots_sharing(one).len())?;
        let effect = format!(
            "The actors' collision has {used} {what} in all, and the game has room for {capacity}. It writes past that \
             pool, and may crash. The largest part is that of {}, in {}.",
            largest.actor.title(),
            slots_in_words(self.slots_sharing(largest))
        );
        let remedy = Remedy::advice("Simplify their meshes, or have fewer of them loaded at once.");
        let finding = Finding::at(largest.transform.position, Rule::PoolBudget, &effect, remedy);
        Some(Finding { severity: Severity::Error, ..finding })
    }
}

impl ActorMesh {
    pub fn corners_in_world(&self, triangle: usize) -> Option<[Vertex; 3]> {
        Some(self.mesh.corners(triangle)?.map(|corner| self.transform.vertex(corner)))
    }

    /// The game keeps the stored normal of a triangle that has no area in the world, and files it as a wall.
    fn collapsed(&self) -> Option<Finding> {
        let has_collapsed = |&i: &usize| self.corners_in_world(i).is_some_and(|corners| cross(corners) == DVec3::ZERO);
        let mut triangles: Vec<usize> = (0..self.mesh.triangles.len()).filter(has_collapsed).collect();
        triangles.retain(|&i| self.mesh.triangles[i].plane.has_no_side());
        let effect = "At this actor's scale it has no area, so the game files it as a wall with a level normal and \
            divides by zero, which crashes a console or a debug build.";
        let remedy = Remedy::advice("Delete it from the model, or make it wider.");
        (!triangles.is_empty())
            .then(|| Finding::new(&self.mesh, Rule::ZeroNormal, Severity::Error, triangles, effect, remedy))
    }

    /// From a finding in the model to one in the scene, where it has no triangles.
    fn in_the_world(&self, finding: Finding, slots: Vec<usize>) -> Finding {
        let remedy = match &finding.remedy.command {
            Some(Repair::Flip(triangles)) => Remedy::of_flip(Repair::FlipInSlot(triangles.clone(), self.slot)),
            _ => finding.remedy.clone(),
        };
        let effect = format!(
            "{} It is in the collision of {}, in {}.",
            finding.effect(),
            self.actor.title(),
            slots_in_words(slots)
        );
        let in_moving = InMovingMesh {
            slot: self.slot,
            actor_id: self.actor.id,
            actor: self.actor.title(),
            in_model: finding.triangles.iter().filter_map(|&i| self.mesh.place(i)).collect(),
            in_world: finding.triangles.iter().filter_map(|&i| self.corners_in_world(i)).collect(),
            triangles: finding.triangles,
        };
        let placed = Finding::at(self.transform.point(finding.position).map(f32::round), finding.rule, &effect, remedy);
        Finding { severity: finding.severity, in_moving: Some(Box::new(in_moving)), ..placed }
    }
}
