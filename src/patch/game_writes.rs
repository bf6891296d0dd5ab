//! Living with what the game itself writes into the collision while it runs.

use crate::collision::{Mesh, WaterBox};
use crate::game::{AttachedGame, LiveCollision, animated};
use crate::level::{ActorFacts, ActorTable};
use crate::{Result, text};

/// Some actors set a water box once, as the drained lake does, and would not set it again after a load. So each box of
/// `new` that is as `believed` takes the value that the game has given it. `believed` is the running mesh as plumb64
/// last gave it to the game, and is `None` if all that it has seen is what the game has made of the scene's own.
pub fn keep_water(
    game: &AttachedGame,
    scene: &LiveCollision,
    believed: Option<&Mesh>,
    new: &mut Mesh,
) -> Result<Vec<String>> {
    let only_level_differs = |a: &WaterBox, b: &WaterBox| {
        let [x, _, z] = a.corner;
        WaterBox { corner: [x, b.corner[1], z], ..*a } == *b
    };
    let mut notes = Vec::new();
    for (index, (wanted, running)) in new.water_boxes.iter_mut().zip(&scene.mesh.water_boxes).enumerate() {
        let is_set_by_the_game = wanted != running
            && match believed.and_then(|mesh| mesh.water_boxes.get(index)) {
                Some(believed) if believed == wanted => true,
                _ => scene.block.is_none() && only_level_differs(wanted, running) && has_water_actor(game, scene)?,
            };
        if is_set_by_the_game {
            let (level, own) = (running.corner[1], wanted.corner[1]);
            notes.push(format!("water box {index} keeps the level {level} that the game has set, in place of {own}"));
            *wanted = *running;
        }
    }
    Ok(notes)
}

fn has_water_actor(game: &AttachedGame, scene: &LiveCollision) -> Result<bool> {
    let view = game.ram.view();
    let Some(player) = game.actors(scene)?.1 else { return Ok(false) };
    for actor in player.actors(&view)? {
        let facts = ActorTable::of(scene.engine().game()).actor((view.word(actor)? >> 16) as u16);
        if facts.is_some_and(ActorFacts::may_set_water) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// HackerOoT's animated materials save the words of corners A and B when the scene starts, and write them back later.
/// `at_start` gives the mesh as it was then.
pub fn animated_material_warning(
    game: &AttachedGame,
    scene: &LiveCollision,
    new: &Mesh,
    at_start: impl FnOnce() -> Result<Mesh>,
) -> Result<Option<String>> {
    let mut animated = animated::triangles(&game.ram.view(), &scene.chain);
    let saved_corners = |mesh: &Mesh, i: usize| mesh.triangles.get(i).map(|triangle| triangle.indices()[..2].to_vec());
    animated.retain(|&i| saved_corners(new, i) != saved_corners(&scene.mesh, i));
    if animated.is_empty() {
        return Ok(None);
    }
    let original = at_start()?;
    animated.retain(|&i| saved_corners(new, i) != saved_corners(&original, i));
    Ok((!animated.is_empty()).then(|| {
        format!(
            "an animated material will write the old corners back into {} when it next switches, and so break this \
             edit there; `export` the mesh and build the ROM to try it",
            text::triangles(&animated)
        )
    }))
}
