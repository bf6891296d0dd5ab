//! Moving the player so that the game's wall check does not pull him back.

use super::commit::Moment;
use super::snapshot::Snapshot;
use crate::Result;
use crate::collision::raycast::{Touch, widen};
use crate::collision::{centre, cross};
use crate::formats::records::{Fields, floats, words};
use crate::game::player::{BG_FLAGS, BG_IDS, FLOOR, HOME, ON_GROUND, POSITION, PREVIOUS, VELOCITY};
use crate::game::{AttachedGame, Scene};
use crate::memory::Addr;

/// New bytes for one field of the player. A field need not start or end on a word boundary.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldWrite {
    pub at: Addr,
    pub bytes: Vec<u8>,
}

/// What a warp changes. It fits the player as he was when it was made, so it is made and written in one moment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WarpPlan {
    pub writes: Vec<FieldWrite>,
    /// What the user may notice because a field of the player was not found.
    pub notes: Vec<String>,
}

/// Where to put the player to try a triangle: just above a floor, or on the ground before a wall or under a ceiling.
pub fn spot(scene: &Scene, triangle: usize) -> Result<[f32; 3]> {
    let Some(corners) = scene.mesh.corners(triangle) else {
        bail!("there is no triangle {triangle} with three corners; the mesh has {}", scene.mesh.triangles.len());
    };
    // The winding says where the front is, unless a sound plane says otherwise.
    let sound = crate::collision::lint::plane_fault(&scene.mesh, triangle, scene.engine()).is_none();
    let front = if sound {
        scene.mesh.triangles[triangle].plane.direction()
    } else {
        cross(corners).normalize_or(glam::DVec3::Y)
    };
    let [x, y, z] = centre(corners);
    if front.y > 0.5 {
        return Ok([x, y + 2.0, z]);
    }
    let [x, y, z] = (widen([x, y, z]) + front * 30.0).as_vec3().to_array();
    Ok([x, scene.world().floor([x, y, z], &Default::default()).map_or(y, |hit| hit.y + 2.0), z])
}

/// Works out the writes that put the player at `to`, without making them.
pub fn plan(game: &AttachedGame, scene: &Scene, to: [f32; 3]) -> Result<WarpPlan> {
    if !to.iter().all(|v| v.abs() <= 32760.0) {
        bail!("the game stops at a position outside -32760..32760");
    }
    let (pools, player) = game.actors(scene)?;
    let player = player.ok_or_else(|| error!("the player was not found in this scene"))?;
    let moved = |field: usize| field + player.shift;
    // The update copies home into the previous position, and the wall check runs from there.
    let mut fields = vec![
        (HOME, floats(&to)),
        (POSITION, floats(&to)),
        (moved(PREVIOUS), floats(&to)),
        (moved(VELOCITY), vec![0; 16]),
    ];
    fields.push((moved(BG_IDS) + 1, vec![scene.chain.layout.slots as u8]));
    let flags = game.ram.read(player.at + moved(BG_FLAGS), 2)?.u16_at(0);
    fields.push((moved(BG_FLAGS), (flags & !ON_GROUND).to_be_bytes().into()));
    if let Some(Touch::Scene(floor)) =
        scene.world().floor([to[0], to[1] + 50.0, to[2]], &pools.moving).map(|hit| hit.touch)
    {
        fields.push((moved(FLOOR), words(&[scene.triangle_address(floor).0])));
    }
    if let Some(own) = player.own {
        fields.extend([(own.speed, vec![0; 4]), (own.fall_start, (to[1] as i16).to_be_bytes().into())]);
    }
    let writes = fields.into_iter().map(|(field, bytes)| FieldWrite { at: player.at + field, bytes }).collect();
    Ok(WarpPlan { writes, notes: Vec::new() })
}

/// Returns the number of bytes written.
pub fn warp(game: &AttachedGame, scene: &Scene, to: [f32; 3]) -> Result<usize> {
    let _moment = Moment::wait(game)?;
    let plan = plan(game, scene, to)?;
    let mut memory = Snapshot::read(&game.ram, plan.writes.iter().map(|field| (field.at, field.bytes.len())))?;
    let mut writes = Vec::new();
    for field in plan.writes {
        let old = memory.at(field.at, field.bytes.len()).to_vec();
        writes.extend(memory.change(field.at, &old, &field.bytes));
    }
    game.ram.write(writes.iter().map(|write| write.forward()))?;
    Ok(writes.iter().map(|write| write.new.len()).sum())
}
