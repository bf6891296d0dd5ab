//! What holds for every mesh. Each test is seeded.

use crate::support::*;
use fastrand::Rng;
use plumb64::collision::queries::{Moving, World};
use plumb64::collision::{Grid, Lists, Lookup, Packing};
use plumb64::formats::patch_file::PatchFile;
use plumb64::formats::{Document, yaz0};
use plumb64::patch::Edit;
use plumb64::{Choice, Engine, Format, Mesh, Plane, Rule, Surface, WaterBox};

fn random_mesh(random: &mut Rng) -> Mesh {
    let reach = [3, 900, 32767][random.usize(..3)];
    let triangles: Vec<_> =
        (0..random.usize(1..30)).map(|_| [(); 3].map(|()| [(); 3].map(|()| random.i16(-reach..=reach)))).collect();
    let mut mesh = mesh_of(&triangles);
    for triangle in &mut mesh.triangles {
        triangle.surface = random.u16(..4);
        triangle.words[0] |= random.u16(..8) << 13;
        triangle.words[1] |= random.u16(..2) << 13;
        if random.u8(..4) == 0 {
            triangle.plane = Plane { normal: [(); 3].map(|()| random.i16(..)), dist: random.i16(..) };
        }
    }
    let surfaces = mesh.triangles.iter().map(|triangle| triangle.surface).max().unwrap();
    mesh.surfaces = (0..=surfaces).map(|_| Surface([random.u32(..), random.u32(..)])).collect();
    let water = WaterBox {
        corner: [(); 3].map(|()| random.i16(..)),
        size: [random.i16(..), random.i16(..)],
        properties: random.u32(..),
    };
    mesh.water_boxes = vec![water; random.usize(..3)];
    mesh
}

fn meshes(count: u64) -> impl Iterator<Item = Mesh> {
    (0..count).map(|seed| random_mesh(&mut Rng::with_seed(seed)))
}

fn document(mesh: &Mesh, format: Format) -> Document {
    Document::parse("test".as_ref(), plumb64::write_mesh(mesh, format, "9 odd*/name").unwrap()).unwrap()
}

#[test]
fn a_pile_is_filed_in_the_games_order_and_its_search_for_slits_ends() {
    let mesh = pile(3000);
    let lists = Lists::build(&mesh, &Grid::new(mesh.bounds, [16, 4, 16]), Engine::Oot);
    let heights = |i: u16| mesh.corners(i.into()).unwrap().map(|corner| corner[1]);
    let is_level = |i: u16| mesh.triangles[usize::from(i)].plane.normal[1] == 32767;
    let mut inserted: Vec<u16> = Vec::new();
    for new in 0..3000 {
        let key = if is_level(new) { heights(new)[0] } else { heights(new).into_iter().min().unwrap() };
        let above = inserted.iter().position(|&entry| heights(entry).iter().all(|&y| y > key));
        inserted.insert(above.unwrap_or(inserted.len()), new);
    }
    assert!(lists.0[0] == inserted);
    let findings = plumb64::check_mesh(&pile(30_000), Engine::Oot, None).unwrap();
    assert_eq!(findings.iter().filter(|finding| finding.message.contains("gave up here")).count(), 1);
}

#[test]
fn each_lossless_export_reads_back_as_the_same_mesh() {
    let mut last = Mesh::default();
    for mesh in meshes(300) {
        for format in [Format::C, Format::Zscene] {
            assert_eq!(document(&mesh, format).mesh(&Choice::default()).unwrap().mesh, mesh);
        }
        let obj = document(&mesh, Format::Obj).mesh(&Choice::default()).unwrap().mesh;
        let kept = |mesh: &Mesh| {
            (0..mesh.triangles.len())
                .map(|i| (mesh.corners(i), mesh.surface(i), mesh.triangles[i].words.map(|w| w >> 13)))
                .collect::<Vec<_>>()
        };
        assert_eq!(kept(&obj), kept(&mesh));
        assert_eq!(PatchFile::parse(&PatchFile::between(&last, &mesh).to_text()).unwrap().apply(&last).unwrap(), mesh);
        last = mesh;
    }
}

#[test]
fn fixing_twice_is_fixing_once_and_nothing_to_fix_changes_no_byte() {
    for (mesh, edit) in meshes(300).zip([Edit::FixErrors, Edit::FixAll].into_iter().cycle()) {
        let once = edit.apply(&mesh, Engine::Oot).unwrap().mesh;
        assert_eq!(edit.apply(&once, Engine::Oot).unwrap().mesh, once);
        for format in [Format::C, Format::Zscene] {
            let rewrite = |from: &Mesh| document(from, format).rewrite(&[(Choice::default(), once.clone())]).unwrap();
            assert_eq!(rewrite(&once), plumb64::write_mesh(&once, format, "9 odd*/name").unwrap());
            assert_eq!(
                Document::parse("test".as_ref(), rewrite(&mesh)).unwrap().mesh(&Choice::default()).unwrap().mesh,
                once
            );
        }
    }
}

#[test]
fn a_spliced_lookup_has_the_fresh_lists() {
    let mut lookup = Lookup { heads: vec![0xFFFF; 3 * 64], nodes: Vec::new() };
    for (mesh, packing) in meshes(200).zip([Packing::Tight, Packing::Loose].into_iter().cycle()) {
        let lists = Lists::build(&mesh, &Grid::new(mesh.bounds, [4; 3]), Engine::Oot);
        lookup = lookup.spliced(&lists, packing);
        assert_eq!(lookup.lists(mesh.triangles.len()).unwrap(), lists);
        assert!(packing == Packing::Loose || lookup.nodes.len() == lists.entries());
    }
}

#[test]
fn yaz0_unpacks_what_it_packed() {
    let mut random = Rng::with_seed(3);
    for _ in 0..60 {
        let (alphabet, length) = (random.u8(1..), random.usize(..9000));
        let plain: Vec<u8> = std::iter::repeat_with(|| vec![random.u8(..alphabet); [1, 1, 5, 400][random.usize(..4)]])
            .flatten()
            .take(length)
            .collect();
        assert_eq!(yaz0::unpack(&yaz0::pack(&plain), usize::MAX).unwrap(), plain);
    }
}

fn gaps(mesh: &Mesh, engine: Engine) -> Vec<plumb64::Finding> {
    plumb64::check_mesh(mesh, engine, None).unwrap().into_iter().filter(|finding| finding.rule == Rule::Gap).collect()
}

/// Each slit is one triangle's corner, unwelded and pulled 8 to 24 units towards its middle, which opens 3 to 17.
#[test]
fn planted_slits_are_found_and_confirmed_and_the_whole_mesh_has_none() {
    let whole = plumb64::read_mesh(golden("scenes/hills.zscene"), &Choice::default()).unwrap();
    assert_eq!(gaps(&whole, Engine::Oot), []);
    let (mut random, mut found) = (Rng::with_seed(5), 0);
    let inland = |i: &usize| {
        whole
            .corners(*i)
            .unwrap()
            .iter()
            .all(|p| [0, 2].iter().all(|&k| p[k] > whole.bounds.min[k] + 50 && p[k] < whole.bounds.max[k] - 50))
    };
    let floors: Vec<usize> = (0..whole.triangles.len())
        .filter(|&i| whole.triangles[i].plane.class() == plumb64::Class::Floor)
        .filter(inland)
        .collect();
    for _round in 0..10 {
        let (mut mesh, planted) = (whole.clone(), random.choose_multiple(floors.iter().copied(), 20));
        for &i in &planted {
            let (corners, k) = (mesh.corners(i).unwrap().map(plumb64::collision::vector), random.usize(..3));
            let pulled = corners[k]
                + (corners.iter().sum::<glam::DVec3>() / 3.0 - corners[k]).normalize() * f64::from(random.u8(8..=24));
            mesh.triangles[i].words[k] = mesh.vertices.len() as u16;
            mesh.vertices.push(pulled.round().to_array().map(|v| v as i16));
            mesh.triangles[i].plane = mesh.computed_plane(i).unwrap();
        }
        let (gaps, grid) = (gaps(&mesh, Engine::Oot), Grid::new(mesh.bounds, [16, 4, 16]));
        let world = World::new(&mesh, &grid, &Lists::build(&mesh, &grid, Engine::Oot), Engine::Oot);
        for gap in &gaps {
            assert!(gap.triangles.iter().any(|i| planted.contains(i)), "{gap:?}");
            assert!(
                world.floor(gap.position, &Moving::default()).is_none_or(|hit| hit.y < gap.position[1] - 60.0),
                "{gap:?}"
            );
        }
        found += planted.iter().filter(|i| gaps.iter().any(|gap| gap.triangles.contains(i))).count();
    }
    println!("found {found} of 200 slits");
    assert!(found >= 190, "{found} of 200");
}

#[test]
fn a_slit_is_a_gap_and_a_ledge_a_pit_or_a_wall_is_not() {
    let two_floors = |apart: i16, lower: i16, wall: bool, engine: Engine| {
        let mut builder = plumb64::demo::Builder::default();
        builder.floor([-200, 0], [0, 200], 0);
        builder.floor([apart, 50], [200, 150], -lower);
        wall.then(|| builder.wall([0, 0], [0, 200], [0, 100]));
        gaps(&builder.finish(), engine).len()
    };
    assert_eq!([3, 5, 20].map(|apart| two_floors(apart, 0, false, Engine::Oot)), [1; 3]);
    assert_eq!([two_floors(0, 0, false, Engine::Oot), two_floors(60, 0, false, Engine::Oot)], [0; 2]);
    assert_eq!([two_floors(5, 100, false, Engine::Oot), two_floors(5, 0, true, Engine::Oot)], [0; 2]);
    // Only z64rom's query has no margin around an edge.
    assert_eq!([Engine::Oot, Engine::Z64rom].map(|engine| two_floors(1, 0, false, engine)), [0, 1]);
}
