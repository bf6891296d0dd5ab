//! The TRIANGLES argument.

use super::subject::Subject;
use crate::collision::raycast::Touch;
use crate::{Result, text};

/// Ranges of indices; `None` is the floor under the player.
#[derive(Debug, Clone)]
pub struct Selection(Vec<Option<(usize, usize)>>);

impl std::str::FromStr for Selection {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let part = |part: &str| {
            if part.trim().eq_ignore_ascii_case("floor") {
                return Ok(None);
            }
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let (first, last) = (text::number(first)?, text::number(last)?);
            if first <= last { Ok(Some((first, last))) } else { Err(format!("the range {part} runs backwards")) }
        };
        text.split(',').map(part).collect::<std::result::Result<_, _>>().map(Self)
    }
}

impl Selection {
    /// The indices in order, each once.
    pub fn resolve(&self, subject: &Subject) -> Result<Vec<usize>> {
        let count = subject.mesh().triangles.len();
        let mut chosen = vec![false; count];
        for part in &self.0 {
            let (first, last) = match part {
                Some(range) => *range,
                None => match subject.actors()?.1.map(|player| player.floor) {
                    Some(Some(Touch::Scene(floor))) => (floor, floor),
                    Some(Some(Touch::Moving { .. })) => {
                        bail!("the player's floor is moving collision, which its actor rebuilds every frame")
                    }
                    Some(None) => bail!("the player has no floor below him; name the triangle by its index"),
                    None => bail!("`floor` needs a player, and this source has none"),
                },
            };
            chosen
                .get_mut(first..=last)
                .ok_or_else(|| error!("there is no triangle {last}; the mesh has {count}, numbered from 0"))?
                .fill(true);
        }
        Ok((0..count).filter(|&i| chosen[i]).collect())
    }

    pub fn one(&self, subject: &Subject) -> Result<usize> {
        match self.resolve(subject)?[..] {
            [only] => Ok(only),
            _ => bail!("this takes one triangle"),
        }
    }
}
