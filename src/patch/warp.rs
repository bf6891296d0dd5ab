//! Moving the player so that the game's wall check does not pull him back.

use super::commit::{Committer, FieldWrite};
use crate::Result;
use crate::collision::geometry::widen;
use crate::collision::{centre, cross};
use crate::formats::records::Fields;
use crate::game::player::{HEADING, ON_GROUND, POSITION};
use crate::game::{AttachedGame, LiveCollision, Timing};
use crate::memory::{Addr, View};

/// What a warp changes. It fits the player as he was when it was made, so it is made and written in one moment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WarpPlan {
    pub writes: Vec<FieldWrite>,
    /// What the user may notice because a field of the player was not found.
    pub notes: Vec<String>,
}

/// Where to put the player to try a triangle: just above a floor, or on the ground before a wall or under a ceiling.
pub fn spot(scene: &LiveCollision, triangle: usize) -> Result<[f32; 3]> {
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
pub fn plan(game: &AttachedGame, scene: &LiveCollision, to: [f32; 3]) -> Result<WarpPlan> {
    plan_facing(game, scene, to, None)
}

fn plan_facing(game: &AttachedGame, scene: &LiveCollision, to: [f32; 3], facing: Option<i16>) -> Result<WarpPlan> {
    if !to.iter().all(|v| v.abs() <= 32760.0) {
        bail!("the game stops at a position outside -32760..32760");
    }
    // The player's floor is a pointer into the collision, which another plumb64 may just have moved.
    if Addr(game.ram.view().word(scene.chain.context)?) != scene.context.header {
        bail!(Changed, "the game's collision changed meanwhile; Link was not moved");
    }
    let (pools, player) = game.actors(scene)?;
    let player = player.ok_or_else(|| error!("Link was not found in this scene"))?;
    let fields = player.fields;
    // His update copies the home into the previous position, and the wall check pulls him back towards that.
    let (Some(home), Some(position)) = (fields.home, fields.position) else {
        bail!(
            "Link's position was not found for certain in this build, so he was not moved. Walk a few steps \
             and try again; `plumb64 doctor` lists the fields that were found"
        );
    };
    let mut planner = WarpPlanner { view: game.ram.view(), player: player.at, plan: WarpPlan::default() };
    for field in [Some(home), Some(position), fields.previous].into_iter().flatten() {
        planner.set_floats(field, &to)?;
    }

    if let Some(velocity) = fields.velocity {
        planner.set_floats(velocity, &[0.0; 4])?;
    }
    if let Some(speed) = fields.forward_speed {
        planner.set_floats(speed, &[0.0])?;
    }
    if fields.velocity.is_none() || fields.forward_speed.is_none() {
        planner.note("he may keep his speed, because it was not found in this build's player");
    }

    // The game looks a floor's surface up by the pointer and the bg id together, so both change or neither does.
    let below = scene.world().floor([to[0], to[1] + 50.0, to[2]], &pools.moving).and_then(|hit| hit.touch.scene());
    if let (Some(triangle), Some(floor), Some(bg_ids)) = (below, fields.floor, fields.bg_ids) {
        planner.set(bg_ids + 1, &[scene.chain.layout.slots as u8])?;
        planner.set(floor, &scene.triangle_address(triangle).0.to_be_bytes())?;
    }
    // While he counts as on the ground, a platform that he stood on would carry him along.
    if let Some(bg_flags) = fields.bg_flags {
        let flags = planner.read(bg_flags, 2)?.u16_at(0);
        planner.set(bg_flags, &(flags & !ON_GROUND).to_be_bytes())?;
    }

    match fields.fall_start {
        Some(fall_start) => planner.set(fall_start, &(to[1] as i16).to_be_bytes())?,
        None => planner.note("he may take fall damage, because the height from which he falls was not found"),
    }
    if let Some(facing) = facing {
        let yaws = [Some(position + HEADING - POSITION), fields.facing, fields.forward_speed.map(|speed| speed + 4)];
        yaws.into_iter().flatten().try_for_each(|field| planner.set(field, &facing.to_be_bytes()))?;
    }
    Ok(planner.plan)
}

/// Collects the writes that change something.
struct WarpPlanner<'a> {
    view: View<'a>,
    player: Addr,
    plan: WarpPlan,
}

impl WarpPlanner<'_> {
    fn read(&self, field: usize, length: usize) -> Result<Vec<u8>> {
        self.view.bytes(self.player + field, length)
    }

    fn set(&mut self, field: usize, bytes: &[u8]) -> Result<()> {
        if self.read(field, bytes.len())? != bytes {
            self.plan.writes.push(FieldWrite::new(self.player + field, bytes));
        }
        Ok(())
    }

    /// Compares as numbers, so that a -0 is not replaced with 0.
    fn set_floats(&mut self, field: usize, values: &[f32]) -> Result<()> {
        for (k, value) in values.iter().enumerate() {
            let at = field + 4 * k;
            if f32::from_bits(self.read(at, 4)?.u32_at(0)) != *value {
                self.set(at, &value.to_be_bytes())?;
            }
        }
        Ok(())
    }

    fn note(&mut self, note: &str) {
        self.plan.notes.push(note.to_owned());
    }
}

pub struct Warped {
    pub bytes_written: usize,
    pub notes: Vec<String>,
}

pub fn warp(game: &AttachedGame, scene: &LiveCollision, to: [f32; 3]) -> Result<Warped> {
    let planned = || plan(game, scene, to).map(|plan| (plan.writes, plan.notes));
    let (bytes_written, notes) = Committer::write_at_once(&Timing::of(game)?, planned)?;
    Ok(Warped { bytes_written, notes })
}

/// A warp that also turns him, for whoever knows that the game is between two frames and cannot wait for the next.
pub fn place(game: &AttachedGame, scene: &LiveCollision, to: [f32; 3], facing: i16) -> Result<()> {
    Committer::write_fields(&game.ram, &plan_facing(game, scene, to, Some(facing))?.writes).map(drop)
}
