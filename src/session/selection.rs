//! The TRIANGLES argument.

use crate::collision::Mesh;
use crate::collision::queries::Touch;
use crate::game::{LiveActorMesh, Player};
use crate::{Result, text};
use std::ops::RangeInclusive;

#[derive(Debug, Clone)]
pub struct Selection(Vec<SelectionPart>);

#[derive(Debug, Clone)]
enum SelectionPart {
    Indices(RangeInclusive<usize>),
    /// The one under the player.
    Floor,
}

/// Gives the triangle under the player. Only `floor` asks.
pub type FindFloor<'a> = &'a dyn Fn() -> Result<usize>;

impl std::str::FromStr for Selection {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let part = |part: &str| {
            if part.trim().eq_ignore_ascii_case("floor") {
                return Ok(SelectionPart::Floor);
            }
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let (first, last) = (text::number(first)?, text::number(last)?);
            if first <= last {
                Ok(SelectionPart::Indices(first..=last))
            } else {
                Err(format!("the range {part} runs backwards"))
            }
        };
        text.split(',').map(part).collect::<std::result::Result<_, _>>().map(Self)
    }
}

pub fn floor_of_scene(player: Option<Player>) -> Result<usize> {
    let Some(player) = player else { bail!("`floor` is the one under Link, and he is not in this source") };
    match player.floor {
        Some(Touch::Scene(floor)) => Ok(floor),
        Some(Touch::Moving { slot, .. }) => {
            bail!("Link's floor is moving collision; give --slot {slot} to mean that mesh")
        }
        None => bail!("Link has no floor below him; name the triangle by its index"),
    }
}

pub fn floor_in(actor_mesh: &LiveActorMesh) -> Result<usize> {
    let shares_it = |number: usize| {
        actor_mesh.sharing.iter().find(|slot| slot.number == number && slot.header_at == actor_mesh.present.at)
    };
    let floor = match actor_mesh.player.floor {
        Some(Touch::Moving { slot, triangle }) => shares_it(slot).and_then(|slot| slot.in_model(triangle)),
        _ => None,
    };
    floor.ok_or_else(|| error!("Link's floor is no part of this moving mesh; name the triangle by its index"))
}

impl Selection {
    pub fn is_the_floor(&self) -> bool {
        matches!(self.0[..], [SelectionPart::Floor])
    }

    /// The indices in order, each once.
    pub fn resolve(&self, mesh: &Mesh, floor: FindFloor) -> Result<Vec<usize>> {
        let count = mesh.triangles.len();
        let mut chosen = vec![false; count];
        for part in &self.0 {
            let indices = match part {
                SelectionPart::Indices(indices) => indices.clone(),
                SelectionPart::Floor => floor().map(|floor| floor..=floor)?,
            };
            let last = *indices.end();
            let Some(marks) = chosen.get_mut(indices) else {
                bail!("there is no triangle {last}; the mesh has {count}, numbered from 0");
            };
            marks.fill(true);
        }
        Ok((0..count).filter(|&i| chosen[i]).collect())
    }

    pub fn one(&self, mesh: &Mesh, floor: FindFloor) -> Result<usize> {
        match self.resolve(mesh, floor)?[..] {
            [only] => Ok(only),
            _ => bail!("this takes one triangle"),
        }
    }
}
