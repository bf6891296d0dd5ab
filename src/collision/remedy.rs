//! What to do about a fault.

use super::lint::{Owner, is_opposed};
use super::{Flag, Mesh, NoPlane};
use crate::text;
use schemars::JsonSchema;
use serde::Serialize;

/// A command with more runs of triangles than this is too long for a sentence.
const MOST_RUNS: usize = 8;

/// How to mend a fault.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Remedy {
    /// The words of the plumb64 command that mends it, if one is known to.
    #[schemars(with = "Option<Vec<String>>")]
    pub command: Option<Repair>,
    /// What to do, in words.
    pub advice: String,
}

/// An editing command. Its triangles are in order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(into = "Vec<String>")]
pub enum Repair {
    /// Plain `fix`, which recomputes every plane that is an error and re-links the game's lists.
    FixErrors,
    Fix(Vec<usize>),
    Flip(Vec<usize>),
    /// In the moving mesh of this slot.
    FlipInSlot(Vec<usize>, usize),
    ClearFlag(Flag, Vec<usize>),
}

impl Repair {
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::FixErrors => vec!["fix".into()],
            Self::Fix(triangles) => vec!["fix".into(), ranges(triangles)],
            Self::Flip(triangles) => vec!["flip".into(), ranges(triangles)],
            Self::FlipInSlot(triangles, slot) => {
                vec!["flip".into(), ranges(triangles), "--slot".into(), slot.to_string()]
            }
            Self::ClearFlag(flag, triangles) => {
                vec!["set".into(), ranges(triangles), "--surface".into(), format!("{}=0", flag.name)]
            }
        }
    }

    /// As a sentence has it.
    fn quoted(&self) -> String {
        match self {
            Self::Fix(triangles)
            | Self::Flip(triangles)
            | Self::FlipInSlot(triangles, _)
            | Self::ClearFlag(_, triangles)
                if runs(triangles).count() > MOST_RUNS =>
            {
                format!("`{}` on {}", self.words()[0], text::count(triangles.len(), "triangle"))
            }
            _ => format!("`{}`", self.words().join(" ")),
        }
    }
}

impl From<Repair> for Vec<String> {
    fn from(repair: Repair) -> Self {
        repair.words()
    }
}

fn runs(triangles: &[usize]) -> impl Iterator<Item = &[usize]> {
    triangles.chunk_by(|a, b| a + 1 == *b)
}

/// Such as `3,7,20-25`.
fn ranges(triangles: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => text::join(run, ""),
    };
    text::join(runs(triangles).map(range), ",")
}

impl Remedy {
    /// For what no command mends.
    pub fn advice(advice: impl Into<String>) -> Self {
        Self { command: None, advice: advice.into() }
    }

    /// For a triangle whose stored plane does not fit its corners. Plain `fix` leaves one that is no error.
    pub(super) fn of_wrong_plane(mesh: &Mesh, triangle: usize, is_error: bool) -> Self {
        match mesh.computed_plane(triangle) {
            Ok(_) => {
                let repair = if is_error { Repair::FixErrors } else { Repair::Fix(vec![triangle]) };
                Self { advice: format!("{} recomputes it.", repair.quoted()), command: Some(repair) }
            }
            Err(NoPlane::NoArea) => Self::advice("It has no area: delete it from the model."),
            Err(NoPlane::DistOverflow(_)) => Self::advice("Move this part of the scene nearer to the origin."),
            Err(NoPlane::BadIndex) => Self::advice("Export the mesh again."),
        }
    }

    /// For a patch that `check` calls flipped. `flip` reverses the winding, which is already right in a triangle whose
    /// plane alone is turned. The game never reads an actor's planes.
    pub(crate) fn of_flipped(mesh: &Mesh, triangles: &[usize], owner: Owner) -> Self {
        let is_plane_turned = |i: usize| {
            owner == Owner::Scene
                && mesh.corners(i).is_some_and(|corners| is_opposed(&mesh.triangles[i].plane, corners))
        };
        let (turned, wound): (Vec<usize>, Vec<usize>) = triangles.iter().partition(|&&i| is_plane_turned(i));
        let (has_turned, has_wound) = (!turned.is_empty(), !wound.is_empty());
        let (fix, flip) = (Repair::Fix(turned), Repair::Flip(wound));
        if has_turned && has_wound {
            Self::advice(format!("{} and {} mend it.", flip.quoted(), fix.quoted()))
        } else if has_turned {
            Self {
                advice: format!("Only the stored plane is turned, and {} mends it.", fix.quoted()),
                command: Some(fix),
            }
        } else {
            Self::of_flip(flip)
        }
    }

    pub(crate) fn of_flip(flip: Repair) -> Self {
        Self { advice: format!("{} mends it, as does Flip Normals in Blender.", flip.quoted()), command: Some(flip) }
    }

    pub(crate) fn of_slit() -> Self {
        Self::advice("Weld the vertices, or split the long edge at the T-junction.")
    }

    pub(super) fn of_stale_lookup() -> Self {
        Self { command: Some(Repair::FixErrors), advice: "`fix` re-links them.".into() }
    }
}
