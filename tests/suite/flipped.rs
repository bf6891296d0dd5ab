//! The `flipped` rule.

use crate::support::*;
use plumb64::collision::Rule;
use plumb64::collision::lint::{self, Owner, Setting};
use plumb64::{Mesh, Vertex};

/// The triangles of each `flipped` finding.
pub fn flipped(mesh: &Mesh) -> Vec<Vec<usize>> {
    flipped_as(Owner::Scene, mesh)
}

fn flipped_as(owner: Owner, mesh: &Mesh) -> Vec<Vec<usize>> {
    let mut findings = lint::check(mesh, &Setting { owner, ..Setting::for_file(mesh, None, None, false) });
    plumb64::check::rank(&mut findings);
    findings.into_iter().filter(|finding| finding.rule == Rule::Flipped).map(|finding| finding.triangles).collect()
}

/// Reverses the winding and the stored plane, as an export after Flip Normals would.
pub fn turn_over(mesh: &mut Mesh, i: usize) {
    let triangle = &mut mesh.triangles[i];
    let [a, b, c] = triangle.words;
    let index = 0x1FFF;
    triangle.words = [a, b & !index | c & index, c & !index | b & index];
    triangle.plane.normal = triangle.plane.normal.map(i16::saturating_neg);
    triangle.plane.dist = triangle.plane.dist.saturating_neg();
}

fn turned(triangles: &[[Vertex; 3]], which: impl IntoIterator<Item = usize>) -> Mesh {
    let mut mesh = mesh_of(triangles);
    which.into_iter().for_each(|i| turn_over(&mut mesh, i));
    mesh
}

fn quad([a, b, c, d]: [Vertex; 4]) -> Vec<[Vertex; 3]> {
    vec![[a, b, c], [a, c, d]]
}

fn floor([west, east]: [i16; 2], y: i16, [north, south]: [i16; 2]) -> Vec<[Vertex; 3]> {
    quad([[west, y, north], [west, y, south], [east, y, south], [east, y, north]])
}

/// From x, z to x, z. One that runs east faces south.
fn wall([x0, z0]: [i16; 2], [x1, z1]: [i16; 2], [bottom, top]: [i16; 2]) -> Vec<[Vertex; 3]> {
    quad([[x0, bottom, z0], [x1, bottom, z1], [x1, top, z1], [x0, top, z0]])
}

/// Loose tiles of 100 units, row by row.
fn tiles(side: i16) -> Vec<[Vertex; 3]> {
    let span = |k: i16| [100 * k, 100 * k + 100];
    (0..side * side).flat_map(|tile| floor(span(tile % side), 0, span(tile / side))).collect()
}

/// A top and four sides that face out.
fn block([west, east]: [i16; 2], heights: [i16; 2], [north, south]: [i16; 2]) -> Vec<[Vertex; 3]> {
    let ring = [[west, south], [east, south], [east, north], [west, north]];
    let sides = (0..4).flat_map(|k| wall(ring[k], ring[(k + 1) % 4], heights));
    floor([west, east], heights[1], [north, south]).into_iter().chain(sides).collect()
}

const NONE: [Vec<usize>; 0] = [];

#[test]
fn a_triangle_or_a_patch_of_loose_tiles_is_one_finding() {
    assert_eq!(flipped(&mesh_of(&tiles(5))), NONE);
    assert_eq!(flipped(&turned(&tiles(5), [0])), [[0]]);
    assert_eq!(flipped(&turned(&tiles(5), [22, 23, 24, 25, 49])), [vec![22, 23, 24, 25], vec![49]]);
}

#[test]
fn the_side_that_faces_down_is_blamed_even_if_it_is_the_larger() {
    assert_eq!(flipped(&turned(&tiles(5), 0..40)), [Vec::from_iter(0..40)]);
    let ring: Vec<usize> =
        [6, 7, 8, 11, 13, 16, 17, 18].into_iter().flat_map(|tile| [2 * tile, 2 * tile + 1]).collect();
    assert_eq!(flipped(&turned(&tiles(5), ring.clone())), [ring]);
}

#[test]
fn a_large_wall_along_small_tiles_must_face_them() {
    let yard = [tiles(3), wall([0, 0], [300, 0], [0, 1000])].concat();
    assert_eq!(flipped(&mesh_of(&yard)), NONE);
    assert_eq!(flipped(&turned(&yard, [18, 19])), [[18, 19]]);
}

#[test]
fn what_is_meant_is_left_alone() {
    let underside = floor([200, 100], 80, [100, 200]);
    let meant = [
        ("a two-sided wall", [wall([0, 0], [100, 0], [0, 90]), wall([100, 0], [0, 0], [0, 90])].concat()),
        ("a platform with an underside", [block([100, 200], [80, 100], [100, 200]), underside.clone()].concat()),
        ("a loose ceiling", underside),
        ("a wall between tiles", wall([100, 100], [200, 100], [0, 90])),
        ("a crate at the floor's edge", block([100, 200], [0, 60], [0, 50])),
        ("a cliff", wall([300, 0], [0, 0], [-90, 0])),
        ("a ramp from the floor's edge", quad([[0, 0, 0], [0, 40, 100], [100, 40, 100], [100, 0, 0]])),
    ];
    for (what, triangles) in meant {
        assert_eq!(flipped(&mesh_of(&[tiles(3), triangles].concat())), NONE, "{what}");
    }
}

#[test]
fn the_stored_plane_counts_in_a_scene_and_the_winding_in_an_actor() {
    let cube = [block([0, 100], [0, 100], [0, 100]), floor([100, 0], 0, [0, 100])].concat();
    for i in 0..cube.len() {
        let mut mesh = turned(&cube, [i]);
        mesh.triangles[i].plane = mesh_of(&cube).triangles[i].plane;
        assert_eq!(flipped(&mesh), NONE);
        assert_eq!(flipped_as(Owner::Actor, &mesh), [[i]]);
    }
}

#[test]
fn the_command_in_the_message_mends_it() {
    let sandbox = Sandbox::new();
    let mut plane_only = turned(&tiles(3), [8, 9]);
    for i in [8, 9] {
        plane_only.triangles[i].words = mesh_of(&tiles(3)).triangles[i].words;
    }
    for (mesh, command) in [(turned(&tiles(3), [8, 9]), "flip 8-9"), (plane_only, "fix 8-9")] {
        sandbox.save("faulty.zscene", &mesh);
        let findings = sandbox.json("check --file faulty.zscene")["findings"].to_string();
        assert!(findings.contains("drops through") && findings.contains(&format!("`{command}`")), "{findings}");
        sandbox.ok(&format!("{command} --file faulty.zscene --output mended.zscene"));
        assert_eq!(sandbox.findings("--file mended.zscene"), [""; 0]);
    }
}

#[test]
fn a_sliver_that_rounding_has_turned_over_is_left_alone() {
    let [a, b, middle] = [[0, 0, 0], [200, 0, 1], [100, 0, 0]];
    let (north, south) = ([100, 0, -100], [100, 0, 100]);
    let floor = [[a, south, b], [a, b, middle], [a, middle, north], [middle, b, north]];
    assert_eq!(flipped(&turned(&floor, [1])), NONE);
    assert_eq!(flipped(&turned(&floor, [2])), [[2]]);
}

#[test]
fn a_narrow_flipped_floor_is_no_gap() {
    let sandbox = Sandbox::new();
    let strips = [[0, 100], [100, 110], [110, 200]].map(|span| floor(span, 0, [0, 100])).concat();
    sandbox.save("strips.zscene", &turned(&strips, [2, 3]));
    assert_eq!(sandbox.findings("--file strips.zscene"), ["warning flipped [2,3]"]);
}

#[test]
fn the_faulty_yard_has_its_tile_and_its_east_wall() {
    let read = |yard: &str| {
        let path = format!("{}/tests/cases/{yard}/yard_scene_col.c", env!("CARGO_MANIFEST_DIR"));
        plumb64::read_mesh(path, &Default::default()).unwrap()
    };
    assert_eq!(flipped(&read("yard-good")), NONE);
    let yard = read("yard-faulty");
    let extent = |patch: Vec<usize>| plumb64::Bounds::around(patch.into_iter().flat_map(|i| yard.corners(i).unwrap()));
    let mut found: Vec<_> = flipped(&yard).into_iter().map(extent).collect();
    found.sort_by_key(|bounds| bounds.min);
    let from_above: Vec<_> = found.iter().map(|b| [b.min[0], b.max[0], b.min[2], b.max[2]]).collect();
    assert_eq!(from_above, [[-200, 0, 200, 400], [600, 600, -600, 600]]);
}

#[test]
fn of_the_golden_scenes_only_the_traps_have_a_flipped_wall() {
    for (name, count) in [("courtyard", 0), ("courtyard-grown", 0), ("hills", 0), ("traps-sound", 0), ("traps", 1)] {
        let mesh = plumb64::read_mesh(golden(&format!("scenes/{name}.zscene")), &Default::default()).unwrap();
        assert_eq!(flipped(&mesh).len(), count, "{name}");
    }
}

#[test]
fn list_filters_by_class_rule_and_surface_within_the_triangles_named() {
    let sandbox = Sandbox::new();
    sandbox.save("plain.zscene", &turned(&[tiles(3), wall([0, 0], [300, 0], [0, 90])].concat(), [8, 18]));
    sandbox.ok("set 2,19 --surface material=ice --file plain.zscene --output yard.zscene");
    let listed = |arguments: &[&str]| {
        let rows = ran(sandbox.command("list --json --file yard.zscene").args(arguments)).out;
        let rows: Vec<serde_json::Value> = serde_json::from_str(&rows).unwrap();
        rows.iter().map(|row| row["index"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(listed(&["--filter", "flipped"]), [8, 18]);
    assert_eq!(listed(&["--filter", "Wall flipped"]), [18]);
    assert_eq!(listed(&["--filter", "ice"]), [2, 19]);
    assert_eq!(listed(&["0-5", "--filter", "ice"]), [2]);
}

#[test]
fn an_awning_does_not_go_on_from_its_roof() {
    let roof = quad([[0, 400, -170], [0, 240, 0], [100, 240, 0], [100, 400, -170]]);
    let over_the_yard = |rest: Vec<[Vertex; 3]>| [floor([-300, 300], 0, [-300, 300]), rest].concat();
    assert_eq!(flipped(&mesh_of(&over_the_yard([roof, floor([100, 0], 240, [0, 100])].concat()))), NONE);
    let ramp = quad([[0, 300, -200], [0, 240, 0], [100, 240, 0], [100, 300, -200]]);
    assert_eq!(flipped(&mesh_of(&over_the_yard([ramp, floor([100, 0], 240, [0, 100])].concat()))), [[4, 5]]);
}

#[test]
fn a_room_with_an_outside_of_other_triangles_has_two_sides() {
    let ring = [[0, 0], [300, 0], [300, 300], [0, 300]];
    let inside: Vec<_> = (0..4).flat_map(|k| wall(ring[k], ring[(k + 1) % 4], [10, 160])).collect();
    let outside = [floor([0, 300], 0, [0, 300]), block([0, 300], [0, 200], [0, 300]).split_off(2)].concat();
    assert_eq!(flipped(&mesh_of(&outside)), [Vec::from_iter(2..10)]);
    assert_eq!(flipped(&mesh_of(&[outside, inside].concat())), NONE);
}

#[test]
fn a_base_that_faces_up_matters_only_where_the_player_can_be_under_it() {
    let pillar =
        |y: i16| [tiles(3), block([120, 150], [y, 400], [120, 150]), floor([120, 150], y, [120, 150])].concat();
    assert_eq!(flipped(&mesh_of(&pillar(0))), NONE);
    assert_eq!(flipped(&mesh_of(&pillar(100))), [[28, 29]]);
}
