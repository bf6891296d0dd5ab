//! Whether a later build has probably mended what testers met in an earlier one.

use super::{IncidentGroup, SceneSummary, Summary};
use crate::check::{is_same_cause, is_same_place};
use crate::collision::queries::Point;
use crate::collision::{Bounds, Mesh};
use crate::explore::{Cause, Diagnosis};
use rustc_hash::FxHashSet;

/// So many of a cause's places are looked at.
const MOST_PLACES: usize = 20;
/// A mend changes something within this distance of the place, as seen from above.
const NEAR: f32 = 200.0;

/// The first build in which testers came to its place, and after which nobody met anything there. Only a build that a
/// log ends on counts, as any other may be an edit that was undone.
pub fn in_later_build(summary: &Summary, group: &IncidentGroup) -> Option<usize> {
    let (diagnosis, old) = (group.diagnosis()?, &summary.scenes[group.scene]);
    let places: Vec<Point> = group.members.iter().take(MOST_PLACES).map(|logged| logged.incident.pin()).collect();
    let age = |number: usize| (summary.scenes[number].played.map(|[first, _]| first), number);
    let is_later = |&number: &usize| {
        let new = &summary.scenes[number];
        (new.game, new.scene_id) == (old.game, old.scene_id) && age(number) > age(group.scene)
    };
    let mut later: Vec<usize> = (0..summary.scenes.len()).filter(is_later).collect();
    later.sort_by_key(|&number| age(number));
    let last_met = later.iter().rposition(|&number| was_met(&summary.scenes[number], diagnosis, &places));
    later.drain(..last_met.map_or(0, |k| k + 1));
    later.into_iter().find(|&number| {
        let new = &summary.scenes[number];
        let may_be_mended = |place: Point| match (&old.mesh, &new.mesh, diagnosis.cause) {
            // The collision there need not be at fault.
            (_, _, Cause::Halt | Cause::BadExit) | (None, ..) | (_, None, _) => true,
            // One who passes a hole without falling in has not shown that it is gone.
            (Some(old), Some(new), _) => differ_near(old, new, place),
        };
        new.is_final && places.iter().find(|&&place| new.was_visited_at(place)).is_some_and(|&at| may_be_mended(at))
    })
}

/// Whether someone met this cause anywhere, or any cause at one of its places.
fn was_met(build: &SceneSummary, cause: &Diagnosis, places: &[Point]) -> bool {
    let mut met = build.incidents.iter().filter_map(|logged| logged.incident.diagnosis.as_ref());
    met.any(|met| is_same_cause(met, cause) || places.iter().any(|&place| is_same_place(met.pin, place)))
}

fn differ_near(old: &Mesh, new: &Mesh, place: Point) -> bool {
    let [old, new] = [old, new].map(|mesh| {
        let near = mesh.whole().filter(|&(_, _, corners)| {
            let Bounds { min, max } = Bounds::around(corners);
            [0, 2].iter().all(|&k| (f32::from(min[k]) - NEAR..=f32::from(max[k]) + NEAR).contains(&place[k]))
        });
        let described =
            near.map(|(i, one, _)| (mesh.place(i), one.plane.normal, one.plane.dist, one.flag_bits(), mesh.surface(i)));
        described.collect::<FxHashSet<_>>()
    });
    old != new
}
