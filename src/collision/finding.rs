//! What `check` and `explore` find.

use super::{Escape, Harm, Item, Listing, Mesh, Remedy, Rule, Stage, Step, Vertex, centre};
use schemars::JsonSchema;
use serde::Serialize;
use strum::{EnumString, IntoStaticStr};

/// How much a finding matters.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, EnumString, Serialize, JsonSchema,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The scene plays, but could be better.
    Warning,
    /// The player or the game comes to harm.
    Error,
}

/// One fault in a mesh.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that it breaks.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// The triangles at fault, in order; none for a fault of the whole mesh.
    pub triangles: Vec<usize>,
    /// Where to look.
    pub position: [f32; 3],
    /// What the player would experience, and how to mend it.
    pub message: String,
    /// How to mend it, as `message` ends by saying.
    #[doc(hidden)]
    pub remedy: Remedy,
    /// For a finding of `explore`: the player's way to it from a start.
    #[doc(hidden)]
    pub route: Vec<[f32; 3]>,
    #[doc(hidden)]
    pub walked: Walked,
    #[doc(hidden)]
    pub listing: Listing,
    /// Set if it is in an actor's collision in a running game. Then `triangles`, which are the scene's, is empty.
    #[doc(hidden)]
    pub in_moving: Option<Box<InMovingMesh>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct InMovingMesh {
    /// The first that has the mesh.
    pub slot: usize,
    pub actor_id: Option<u16>,
    /// What a message calls that actor.
    pub actor: String,
    pub triangles: Vec<usize>,
    /// The corners of those that have any.
    pub in_model: Vec<[Vertex; 3]>,
    pub in_world: Vec<[Vertex; 3]>,
}

/// What a walk knows of a finding besides its route. It is empty without one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Walked {
    /// The steps of the route.
    pub moves: Vec<Step>,
    /// The step with which he leaves the level, if he goes on outside it before he falls.
    pub way_out: Option<usize>,
    /// Points all along a rim or a passage, or all over a trap or an exit. Every part of it is within
    /// [`Self::EXTENT_SPACING`] of one.
    pub extent: Vec<[f32; 3]>,
    /// For a leak or a clip: each spot at which he gets out.
    pub escapes: Vec<Escape>,
    /// How many other findings he meets only by way of this one. They are not listed.
    pub consequences: usize,
    /// It does not happen if he starts a little aside, or heads a little askew.
    pub needs_exact_aim: bool,
    /// For a leak through a triangle that a rule finds at fault: that rule, and the triangle.
    pub cause: Option<(Rule, usize)>,
    /// For a finding of a rule: he never comes near it.
    pub is_out_of_reach: bool,
    /// The items that its route takes.
    pub needs: Vec<Item>,
    /// The lifts, teleporters and barriers on its route.
    pub actors: Vec<String>,
    /// The door or the actor at which its route starts, if that is not at a spawn.
    pub start: Option<String>,
    /// For a trap or an unreachable exit: the actor or the item that may be the way.
    pub explained_by: Option<String>,
}

impl Walked {
    pub const EXTENT_SPACING: f32 = 32.0;
}

impl Severity {
    /// `warning` or `error`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn error_if(grave: bool) -> Self {
        if grave { Self::Error } else { Self::Warning }
    }
}

impl Finding {
    /// `effect` is what the player would experience.
    pub(crate) fn new(
        mesh: &Mesh,
        rule: Rule,
        severity: Severity,
        triangles: Vec<usize>,
        effect: &str,
        remedy: Remedy,
    ) -> Self {
        let position = triangles.first().map_or([0.0; 3], |&i| position_of(mesh, i));
        Self { severity, triangles, ..Self::at(position, rule, effect, remedy) }
    }

    /// A warning about a place that is no triangle.
    pub(crate) fn at(position: [f32; 3], rule: Rule, effect: &str, remedy: Remedy) -> Self {
        let message = format!("{effect} {}", remedy.advice);
        let (triangles, route, walked, listing, in_moving) = Default::default();
        Self {
            rule,
            severity: Severity::Warning,
            triangles,
            position,
            message,
            remedy,
            route,
            walked,
            listing,
            in_moving,
        }
    }

    /// Its message without the advice.
    pub(crate) fn effect(&self) -> &str {
        self.message.strip_suffix(&self.remedy.advice).unwrap_or(&self.message).trim_end()
    }

    /// Its triangles in whichever mesh it is in.
    #[doc(hidden)]
    pub fn own_triangles(&self) -> &[usize] {
        self.in_moving.as_ref().map_or(&self.triangles, |in_moving| &in_moving.triangles)
    }

    /// Puts a sentence into its message, before the advice.
    pub(crate) fn add_to_effect(&mut self, sentence: &str) {
        self.message.insert_str(self.message.len() - self.remedy.advice.len(), &format!("{sentence} "));
    }

    /// The player has met it on a walk.
    #[doc(hidden)]
    pub fn is_walked(&self) -> bool {
        (self.rule.facts().stage == Stage::Walk && self.rule != Rule::NotWalked) || !self.route.is_empty()
    }

    /// Points all over it. There is at least one.
    #[doc(hidden)]
    pub fn extent(&self) -> &[[f32; 3]] {
        if self.walked.extent.is_empty() { std::slice::from_ref(&self.position) } else { &self.walked.extent }
    }

    #[doc(hidden)]
    pub fn harm(&self) -> Harm {
        match self.severity {
            Severity::Error => Harm::Error,
            Severity::Warning if self.walked.is_out_of_reach || self.walked.explained_by.is_some() => {
                Harm::Housekeeping
            }
            Severity::Warning => self.rule.facts().harm,
        }
    }

    /// No player notices it.
    #[doc(hidden)]
    pub fn is_housekeeping(&self) -> bool {
        self.harm() == Harm::Housekeeping
    }
}

/// A triangle's centre. With a bad index it has none, and a corner that exists stands in.
fn position_of(mesh: &Mesh, triangle: usize) -> [f32; 3] {
    if let Some(corners) = mesh.corners(triangle) {
        return centre(corners);
    }
    let corner = mesh.triangles[triangle].indices().into_iter().find_map(|v| mesh.vertices.get(usize::from(v)));
    corner.copied().unwrap_or_default().map(f32::from)
}
