//! What `check` and `explore` find.

use super::{Mesh, centre};

/// A kind of fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// A vertex index is past the array.
    BadIndex,
    /// The normal is 0, 0, 0.
    ZeroNormal,
    /// The normal's length is off by more than 1%.
    NotUnit,
    /// The triangle has no area.
    ZeroArea,
    /// The plane is off, and the right `dist` does not fit.
    DistOverflow,
    /// The corners do not lie on the stored plane.
    OffPlane,
    /// The plane faces against the winding.
    Opposed,
    /// A level triangle's first corner is not its lowest.
    LowestCorner,
    /// The same triangle is there twice.
    Duplicate,
    /// A corner lies outside the bounds.
    OutsideBounds,
    /// A running game's lists do not fit its mesh.
    StaleLookup,
    /// The lookup needs nearly all the nodes there are, or more.
    NodeBudget,
    /// Neighbouring floors leave a slit.
    Gap,
    /// It faces against the surface that it is part of.
    Flipped,
    /// A surface's exit is past the exit list.
    BadExit,
    /// A camera is past the table, or has a setting that the game lacks.
    BadCamera,
    /// A surface index is past the array.
    BadSurface,
    /// A water box has no extent, or is in a room that the scene lacks.
    BadWater,
    /// There is neither floor nor water below a spawn.
    BadSpawn,
    /// The scene has no floor, or has floors where the player voids.
    NoGround,
    /// An actor's collision is larger than the game's pools.
    PoolBudget,
    /// The player can fall out of the world.
    Leak,
    /// The player can pass through a wall.
    Clip,
    /// The player can get in and not out.
    Trap,
    /// No move of the player's reaches an exit.
    UnreachableExit,
}

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    /// For a finding of `explore`: the player's way to it from a start.
    #[doc(hidden)]
    pub route: Vec<[f32; 3]>,
}

impl Rule {
    #[rustfmt::skip]
    pub(crate) const NAMES: [&str; 25] = [
        "bad-index", "zero-normal", "not-unit", "zero-area", "dist-overflow", "off-plane", "opposed", "lowest-corner",
        "duplicate", "outside-bounds", "stale-lookup", "node-budget", "gap", "flipped", "bad-exit", "bad-camera",
        "bad-surface", "bad-water", "bad-spawn", "no-ground", "pool-budget", "leak", "clip", "trap", "unreachable-exit",
    ];

    /// The name that `check` prints.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Severity {
    /// `warning` or `error`.
    pub fn name(self) -> &'static str {
        ["warning", "error"][self as usize]
    }

    pub(crate) fn error_if(grave: bool) -> Self {
        if grave { Self::Error } else { Self::Warning }
    }
}

impl Finding {
    pub(crate) fn new(mesh: &Mesh, rule: Rule, severity: Severity, triangles: Vec<usize>, message: String) -> Self {
        let position = triangles.first().map_or([0.0; 3], |&i| position_of(mesh, i));
        Self { rule, severity, triangles, position, message, route: Vec::new() }
    }
}

/// Errors first, then by rule and triangle.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by_key(|f| (std::cmp::Reverse(f.severity), f.rule, f.triangles.first().copied()));
}

/// A triangle's centre. With a bad index it has none, and a corner that exists stands in.
fn position_of(mesh: &Mesh, triangle: usize) -> [f32; 3] {
    if let Some(corners) = mesh.corners(triangle) {
        return centre(corners);
    }
    let corner = mesh.triangles[triangle].indices().into_iter().find_map(|v| mesh.vertices.get(usize::from(v)));
    corner.copied().unwrap_or_default().map(f32::from)
}
