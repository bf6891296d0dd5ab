//! The rules of `check`. `docs/rules.md` explains each.

use super::queries::World;
use super::{Budget, Class, Engine, Grid, Lists, Mesh, NoPlane, Plane, Remedy, Vertex, cross, flipped, gap, vector};
use super::{Finding, Rule, Severity};
use crate::text;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// Whose collision a mesh is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Owner {
    #[default]
    Scene,
    /// The game computes its planes from its corners, never reads its bounds, and keeps it out of the scene's lookup.
    Actor,
}

/// What a mesh is checked against.
pub struct Setting<'a> {
    pub owner: Owner,
    pub engine: Engine,
    /// Its id, if that is known.
    pub scene: Option<u16>,
    pub grid: Grid,
    pub nodes: usize,
    /// Where the number of nodes comes from, if it is an assumption.
    pub assumed: Option<String>,
    /// The engine is a guess, so an overdrawn budget is only a warning.
    pub lenient: bool,
    /// The lists that a running game has.
    pub live: Option<&'a Lists>,
}

impl Setting<'_> {
    /// A file's setting: the budget of the unmodified game.
    pub fn for_file(mesh: &Mesh, engine: Option<Engine>, scene: Option<u16>, fixed_camera: bool) -> Self {
        let lenient = engine.is_none();
        let engine = engine.unwrap_or_default();
        let budget = Budget::of(engine, scene, fixed_camera, mesh.triangles.len());
        let which = scene.map_or("default budget".to_owned(), |id| format!("budget for scene {id:#04X}"));
        let assumed = Some(format!("{}'s {which}; --game and --scene choose another", engine.title()));
        Self {
            owner: Owner::Scene,
            engine,
            scene,
            grid: Grid::new(mesh.bounds, budget.cells),
            nodes: budget.nodes,
            assumed,
            lenient,
            live: None,
        }
    }
}

pub fn check(mesh: &Mesh, setting: &Setting) -> Vec<Finding> {
    match setting.owner {
        Owner::Scene => check_scene(mesh, setting),
        Owner::Actor => check_actor(mesh),
    }
}

/// Only the corners count. Gaps are not looked for, since their width depends on the actor's scale.
pub fn check_actor(mesh: &Mesh) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut sound = Vec::new();
    for i in 0..mesh.triangles.len() {
        let fault = match mesh.corners(i) {
            None => bad_index(mesh, i),
            Some(corners) if cross(corners).length_squared() == 0.0 => Some(zero_area(mesh, i)),
            Some(_) => None,
        };
        match fault {
            Some(fault) => findings.push(fault),
            None => sound.push(i),
        }
    }
    findings.extend(duplicates(mesh, &sound, |i| mesh.corners(i).map(cross).unwrap_or_default()));
    findings.extend(flipped::in_actor(mesh, &sound));
    findings
}

fn check_scene(mesh: &Mesh, setting: &Setting) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut sound = Vec::new();
    let mut opposed = Vec::new();
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        let fault = plane_fault(mesh, i, setting.engine);
        let has_sound_plane = fault.is_none();
        findings.extend(fault);
        let Some(corners) = mesh.corners(i) else { continue };
        findings.extend(outside_bounds(mesh, i, corners, &setting.grid));
        if has_sound_plane {
            findings.extend(lowest_corner(mesh, i, corners, setting.engine));
            if is_opposed(&triangle.plane, corners) {
                opposed.push(i);
            }
            sound.push(i);
        }
    }
    if !opposed.is_empty() {
        let effect = "The plane faces against the winding: the game follows the plane, so the solid side is not the \
            modelled one. Old exporters often did this.";
        let remedy = Remedy::advice("If Link falls or walks through, name the triangle to `fix`.");
        findings.push(Finding::new(mesh, Rule::Opposed, Severity::Warning, opposed, effect, remedy));
    }
    findings.extend(duplicates(mesh, &sound, |i| vector(mesh.triangles[i].plane.normal)));

    let lists = Lists::build(mesh, &setting.grid, setting.engine);
    findings.extend(setting.live.and_then(|live| stale_lookup(mesh, live.stale(&lists, mesh))));
    findings.extend(node_budget(&lists, setting));
    // A mesh that no game can hold has no floors to fall between.
    let fits_a_game = lists.entries() <= 4 * super::MAX_NODES;
    let world = fits_a_game.then(|| World::new(mesh, &setting.grid, setting.live.unwrap_or(&lists), setting.engine));
    let flipped = flipped::in_scene(mesh, &sound, world.as_ref());
    if let Some(world) = &world {
        // A narrow floor that is flipped would also pass for a slit.
        findings.extend(match flipped::with_floors_turned_up(mesh, &flipped) {
            Some(mended) => {
                let lists = Lists::build(&mended, &setting.grid, setting.engine);
                gaps(&mended, &World::new(&mended, &setting.grid, &lists, setting.engine))
            }
            None => gaps(mesh, world),
        });
    }
    findings.extend(flipped);
    findings
}

fn gaps(mesh: &Mesh, world: &World) -> Vec<Finding> {
    let gaps = gap::find(mesh, world);
    let mut findings = Vec::new();
    if let Some(triangle) = gaps.given_up_at {
        let effect = "So many loose floors lie on top of each other that the search for slits gave up here. Each \
            slows the game too.";
        let remedy = Remedy::advice("Weld their vertices, and delete those that are hidden.");
        findings.push(Finding::new(mesh, Rule::Gap, Severity::Warning, vec![triangle], effect, remedy));
    }
    for gap in gaps.found {
        let effect =
            format!("The floors leave a slit {:.1} wide, and Link drops through if he steps on it.", gap.width);
        let remedy = Remedy::of_slit();
        findings.push(Finding { triangles: gap.triangles, ..Finding::at(gap.point, Rule::Gap, &effect, remedy) });
    }
    findings
}

/// The first of the six rules about a triangle's own plane that it breaks.
pub fn plane_fault(mesh: &Mesh, i: usize, engine: Engine) -> Option<Finding> {
    let fault = |rule: Rule, is_error: bool, effect: String| {
        let remedy = Remedy::of_wrong_plane(mesh, i, is_error);
        Some(Finding::new(mesh, rule, Severity::error_if(is_error), vec![i], &effect, remedy))
    };
    let plane = mesh.triangles[i].plane;
    let Some(corners) = mesh.corners(i) else { return bad_index(mesh, i) };
    let flat = cross(corners).length_squared() == 0.0;
    let uses_corners = engine.facts().floors_use_corners;
    if plane.normal == [0; 3] {
        let effect = if uses_corners || flat { "" } else { "It holds nobody. " };
        let crash = "The game files it as a wall and divides by zero, which crashes a console.";
        return fault(Rule::ZeroNormal, true, format!("The normal is zero. {effect}{crash}"));
    }
    let length = plane.direction().length();
    // Where floor heights come from the corners, a bad plane shows in slopes and pushes.
    let effect = match plane.class() {
        Class::Floor if uses_corners => "slopes and line tests come out wrong",
        Class::Floor => "Link floats above it or falls through",
        _ if cross(corners).normalize_or_zero().y > 0.5 => "the game does not take it for the floor that it is",
        _ => "Link is stopped in the wrong place or passes through",
    };
    if (length - 1.0).abs() > 0.01 {
        return fault(Rule::NotUnit, true, format!("The normal has length {length:.2}, not 1, so {effect}."));
    }
    if flat {
        return Some(zero_area(mesh, i));
    }
    let offset = |corner: Vertex| plane.distance(vector(corner)).abs();
    // The rounding of the normal counts for more the further a corner is from the origin.
    let allowed = |corner: Vertex| 2.0 + vector(corner).abs().element_sum() / 32767.0;
    if corners.into_iter().all(|corner| offset(corner) <= allowed(corner)) {
        return None;
    }
    if let Err(overflow @ NoPlane::DistOverflow(_)) = Plane::through(corners) {
        return fault(Rule::DistOverflow, true, format!("The plane is off, so {effect}, and {overflow}."));
    }
    let worst = corners.into_iter().map(offset).fold(0.0, f64::max);
    let grave = worst > 10.0;
    let effect = if grave { effect } else { "it feels slightly off" };
    fault(Rule::OffPlane, grave, format!("A corner is {worst:.1} from the stored plane, so {effect}."))
}

fn bad_index(mesh: &Mesh, i: usize) -> Option<Finding> {
    let (index, count) = (mesh.triangles[i].indices().into_iter().max()?, mesh.vertices.len());
    let effect =
        format!("Vertex {index} is past the {count} that there are, so the game takes a corner from unrelated memory.");
    Some(Finding::new(mesh, Rule::BadIndex, Severity::Error, vec![i], &effect, Remedy::of_wrong_plane(mesh, i, true)))
}

fn zero_area(mesh: &Mesh, i: usize) -> Finding {
    let effect = "It has no area. Link never notices, but it takes lookup nodes.";
    Finding::new(mesh, Rule::ZeroArea, Severity::Warning, vec![i], effect, Remedy::advice("Delete it from the model."))
}

/// Whether a triangle's own plane or indices are an error.
pub fn is_error(mesh: &Mesh, i: usize, engine: Engine) -> bool {
    plane_fault(mesh, i, engine).is_some_and(|fault| fault.severity == Severity::Error)
}

pub fn is_opposed(plane: &Plane, corners: [Vertex; 3]) -> bool {
    vector(plane.normal).dot(cross(corners)) < 0.0
}

fn lowest_corner(mesh: &Mesh, i: usize, [a, b, c]: [Vertex; 3], engine: Engine) -> Option<Finding> {
    let above = i32::from(a[1]) - i32::from(b[1].min(c[1]));
    let is_level = mesh.triangles[i].plane.normal[1].unsigned_abs() == 32767;
    (engine.facts().sorts_level_by_corner_a && is_level && above > 1).then(|| {
        let effect = format!(
            "It counts as level, but its first corner is {above} above its lowest, so the game sorts it too high and \
             may miss it from close by."
        );
        let remedy = Remedy::advice("Make it level, or put the lowest corner first.");
        Finding::new(mesh, Rule::LowestCorner, Severity::Warning, vec![i], &effect, remedy)
    })
}

fn outside_bounds(mesh: &Mesh, i: usize, corners: [Vertex; 3], grid: &Grid) -> Option<Finding> {
    let corner = corners.into_iter().find(|&p| !mesh.bounds.contains(p))?;
    let stray = corners.into_iter().find(|&p| !grid.holds(p));
    let effect = match stray {
        Some(_) => "the lookup grid, so the game writes past its cell table while it loads",
        None => "the header's bounds, where Link may find no collision",
    };
    let effect = format!("The corner at {} is outside {effect}.", text::join(stray.unwrap_or(corner), " "));
    let remedy = Remedy::advice("Export again, or widen the bounds.");
    Some(Finding::new(mesh, Rule::OutsideBounds, Severity::error_if(stray.is_some()), vec![i], &effect, remedy))
}

/// The triangles among `sound` that have the same corners and flags, and face the same way.
fn duplicates(mesh: &Mesh, sound: &[usize], normal: impl Fn(usize) -> DVec3) -> Vec<Finding> {
    let mut alike: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for &i in sound {
        alike.entry((mesh.place(i), mesh.triangles[i].flag_bits())).or_default().push(i);
    }
    let effect = "The same triangle is there more than once. It wastes lookup nodes, and Link gets the surface \
        of whichever is found first.";
    let mut findings = Vec::new();
    for group in alike.into_values().filter(|group| group.len() > 1) {
        let (front, back): (Vec<_>, Vec<_>) = group.iter().partition(|&&i| normal(i).dot(normal(group[0])) > 0.0);
        for copies in [front, back].into_iter().filter(|side| side.len() > 1) {
            let remedy = Remedy::advice("Delete the copies.");
            findings.push(Finding::new(mesh, Rule::Duplicate, Severity::Warning, copies, effect, remedy));
        }
    }
    findings
}

fn stale_lookup(mesh: &Mesh, stale: Vec<usize>) -> Option<Finding> {
    let effect = "The game's lists no longer fit the mesh, as after a cheat or another tool's edit. Link falls \
        or walks through, and a level triangle filed as a wall crashes the game.";
    (!stale.is_empty())
        .then(|| Finding::new(mesh, Rule::StaleLookup, Severity::Error, stale, effect, Remedy::of_stale_lookup()))
}

fn node_budget(lists: &Lists, setting: &Setting) -> Option<Finding> {
    let needed = lists.entries();
    let have = setting.nodes;
    if needed == 0 || needed * 10 < have * 9 {
        return None;
    }
    let entries: Vec<usize> = lists.0.chunks(3).map(|cell| cell.iter().map(Vec::len).sum()).collect();
    let mut cells: Vec<usize> = (0..entries.len()).collect();
    cells.sort_by_key(|&cell| std::cmp::Reverse(entries[cell]));
    let middle = |cell: usize| setting.grid.middle(cell).map(f32::round);
    let describe = |&cell: &usize| format!("{} at {}", entries[cell], text::point(middle(cell)));
    let fullest = text::join(cells.iter().take(3).map(describe), ", ");
    let source = setting.assumed.as_ref().map_or(String::new(), |assumed| format!(" ({assumed})"));
    let effect =
        if needed > have { "The load overruns them and the game crashes" } else { "A little more will crash the load" };
    let effect = format!("The lookup needs {needed} nodes of {have}{source}. {effect}.");
    let remedy =
        Remedy::advice(format!("Simplify the mesh or raise the scene's collision memory. Fullest cells: {fullest}."));
    let severity = Severity::error_if(needed > have && !setting.lenient);
    Some(Finding { severity, ..Finding::at(middle(cells[0]), Rule::NodeBudget, &effect, remedy) })
}
