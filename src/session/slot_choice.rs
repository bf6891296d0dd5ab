//! The argument of `--slot`, and how a file is read for the mesh that it chooses.

use crate::collision::Engine;
use crate::collision::lint::Owner;
use crate::collision::queries::Touch;
use crate::formats::Choice;
use crate::game::{AttachedGame, LiveActorMesh, Player, SlotTable};
use crate::level::slots_in_words;
use crate::{Result, text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SlotChoice {
    Number(usize),
    /// The one under the player.
    Floor,
    /// That of the actors with this name or constant. Unlike a number, it means the same in every frame.
    Actor(String),
}

impl std::str::FromStr for SlotChoice {
    type Err = String;

    fn from_str(word: &str) -> std::result::Result<Self, String> {
        match word.trim() {
            word if word.eq_ignore_ascii_case("floor") => Ok(Self::Floor),
            word if word.starts_with(char::is_alphabetic) => Ok(Self::Actor(word.into())),
            word => {
                text::number(word).map(Self::Number).map_err(|_| "expected a number, floor, or an actor's name".into())
            }
        }
    }
}

impl SlotChoice {
    /// An actor that is not there fails as `Later`.
    pub fn find(&self, game: &AttachedGame, player: Option<Player>) -> Result<LiveActorMesh> {
        let Some(player) = player else { bail!(Later, "Link was not found, and without him neither are the actors") };
        let number = match (self, player.floor) {
            (Self::Number(number), _) => *number,
            (Self::Floor, Some(Touch::Moving { slot, .. })) => slot,
            (Self::Floor, _) => bail!("Link is not above moving collision; `level` lists the slots"),
            (Self::Actor(name), _) => slot_of(game, &player, name)?,
        };
        game.actor_mesh(&player, number)
    }
}

fn slot_of(game: &AttachedGame, player: &Player, name: &str) -> Result<usize> {
    let (view, (which_game, _)) = (game.ram.view(), game.chain.key());
    let mut slots = SlotTable::read(&view, &game.chain)?.living(&view, player);
    slots.retain(|slot| slot.actor_type(which_game).is_called(name, which_game));
    let name = text::one_line(name);
    let Some(first) = slots.first() else {
        bail!(Later, "no {name} has moving collision now; `level` lists those that have")
    };
    if slots.iter().any(|slot| slot.own_header != first.own_header) {
        let numbers = slots_in_words(slots.iter().map(|slot| slot.number));
        bail!("the actors called {name} have different meshes, in {numbers}; choose one by its number");
    }
    // One that has spawned since an edit may not have it yet.
    Ok(slots.iter().find(|slot| slot.is_in_block()).unwrap_or(first).number)
}

/// How a file is read for a moving mesh. Its numbers are the model's own, which the game multiplies by the actor's scale.
/// With `--scale` they come to the world's units, as a scene's do, so that scale is taken out of them.
pub fn choice_for_an_actor(given: &Choice, actor_mesh: &LiveActorMesh, engine: Engine) -> Result<Choice> {
    let scale = given.scale.map_or(Ok(1.0), |in_world| in_model(in_world, actor_mesh))?;
    Ok(Choice { scale: Some(scale), engine: Some(engine), owner: Some(Owner::Actor), ..given.clone() })
}

/// A length of the world in an actor's model. Exporters have one scale, so it goes by that along x.
pub fn in_model(in_world: f64, actor_mesh: &LiveActorMesh) -> Result<f64> {
    let [scale, ..] = actor_mesh.slot.transform.scale;
    if !scale.is_normal() {
        bail!(Later, "{} has the scale {scale} just now, so no mesh can be sized for it", actor_mesh.title());
    }
    // By way of its few digits, so that 0.1 divides as a tenth does.
    Ok(in_world / scale.abs().to_string().parse::<f64>().map_err(|why| error!("{why}"))?)
}
