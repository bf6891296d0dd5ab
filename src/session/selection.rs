//! The TRIANGLES argument.

use crate::collision::Mesh;
use crate::collision::queries::Touch;
use crate::game::Player;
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

/// Reads the player, if the source has one. Only `floor` needs him.
pub type FindPlayer<'a> = &'a dyn Fn() -> Result<Option<Player>>;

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

fn floor_of(player: Option<Player>) -> Result<usize> {
    let Some(player) = player else { bail!("`floor` needs a player, and this source has none") };
    match player.floor {
        Some(Touch::Scene(floor)) => Ok(floor),
        Some(Touch::Moving { .. }) => {
            bail!("the player's floor is moving collision, which its actor rebuilds every frame")
        }
        None => bail!("the player has no floor below him; name the triangle by its index"),
    }
}

impl Selection {
    /// The indices in order, each once.
    pub fn resolve(&self, mesh: &Mesh, player: FindPlayer) -> Result<Vec<usize>> {
        let count = mesh.triangles.len();
        let mut chosen = vec![false; count];
        for part in &self.0 {
            let indices = match part {
                SelectionPart::Indices(indices) => indices.clone(),
                SelectionPart::Floor => floor_of(player()?).map(|floor| floor..=floor)?,
            };
            let last = *indices.end();
            let Some(marks) = chosen.get_mut(indices) else {
                bail!("there is no triangle {last}; the mesh has {count}, numbered from 0");
            };
            marks.fill(true);
        }
        Ok((0..count).filter(|&i| chosen[i]).collect())
    }

    pub fn one(&self, mesh: &Mesh, player: FindPlayer) -> Result<usize> {
        match self.resolve(mesh, player)?[..] {
            [only] => Ok(only),
            _ => bail!("this takes one triangle"),
        }
    }
}
