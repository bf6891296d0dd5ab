//! Whether what two testers met has one cause, and whether a tester has met a leak of the walk.

use super::Findings;
use super::extent::Extent;
use crate::collision::queries::Point;
use crate::collision::{Finding, Rule};
use crate::explore::{Cause, Diagnosis, apart};

/// Incidents this close are at one place.
const SAME_PLACE: f32 = 120.0;
/// A leak is met by a fall that is pinned on its rim or this near its position, or that passes this near under that.
const NEAR_THE_PIN: f32 = 150.0;
const NEAR_THE_FALL: f32 = 40.0;

/// A tester's fall.
pub struct RecordedFall<'a> {
    pub diagnosis: &'a Diagnosis,
    pub path: &'a [Point],
}

impl Findings {
    /// The listed leaks that none of these falls went through.
    pub fn unmet_leaks(self, falls: &[RecordedFall]) -> Vec<Finding> {
        let mut leaks = self.listed;
        leaks.retain(|leak| leak.rule == Rule::Leak);
        leaks.retain(|leak| {
            let rim = Extent::of_points(leak.extent());
            !falls.iter().any(|fall| rim.is_near(fall.diagnosis.pin) || fall.meets(leak))
        });
        leaks
    }
}

impl RecordedFall<'_> {
    fn meets(&self, leak: &Finding) -> bool {
        let (Diagnosis { cause, pin, triangles, .. }, [x, y, z]) = (self.diagnosis, leak.position);
        let passes_under = |p: &Point| p[1] < pin[1].min(y) - 2.0 && (p[0] - x).hypot(p[2] - z) < NEAR_THE_FALL;
        let is_a_triangle_at_fault = matches!(cause, Cause::FlippedFace | Cause::BadTriangle);
        apart(*pin, leak.position) < NEAR_THE_PIN
            || (is_a_triangle_at_fault && leak.triangles.iter().any(|i| triangles.contains(i)))
            || self.path.iter().any(passes_under)
    }
}

/// The triangles of such a cause lie around it, and may border on another hole too.
fn is_a_hole(cause: Cause) -> bool {
    matches!(cause, Cause::Slit | Cause::MissingFloor)
}

pub fn is_same_place(a: Point, b: Point) -> bool {
    apart(a, b) <= SAME_PLACE
}

pub fn is_same_cause(a: &Diagnosis, b: &Diagnosis) -> bool {
    if (a.cause, a.exit) != (b.cause, b.exit) {
        return false;
    }
    let is_near = is_same_place(a.pin, b.pin);
    let shared = a.triangles.iter().take(64).filter(|i| b.triangles.binary_search(i).is_ok()).count();
    match a.cause {
        Cause::BadExit => true,
        // One in an actor's collision has none of the scene's triangles, and its words name the actor's.
        Cause::FlippedFace | Cause::OneSided if a.triangles.is_empty() => a.message == b.message,
        Cause::FlippedFace | Cause::BadTriangle => shared > 0,
        cause if is_a_hole(cause) => shared > 1 || (is_near && (shared > 0 || a.width == b.width)),
        _ => shared > 0 || is_near,
    }
}
