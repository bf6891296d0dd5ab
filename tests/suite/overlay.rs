//! What the overlay draws, on memory images of the whole engines, as the stand-in's judge reads it.

use crate::engine::engine_index;
use crate::support::drawn::{drawn_in_image, shape_pointer, try_drawn};
use crate::support::*;
use plumb64::demo::DrawnTriangle;
use plumb64::game::overlay_block::OverlayBlock;
use plumb64::render::ink::{self, Rgb};
use plumb64::{Mesh, Vertex};
use serde_json::{Value, json};

pub const SOLID: u32 = 0x0055_2078;
const TRANSLUCENT: u32 = 0x0050_49D8;
const THROUGH_WALLS: u32 = 0x0050_4240;

/// A dump that each command replaces with its output.
struct Dump(Sandbox);

impl Dump {
    fn of(name: &str) -> Self {
        let dump = Self(Sandbox::new());
        dump.0.write("game.ram", ram(&format!("engine/{name}")));
        dump
    }

    #[track_caller]
    fn run(&self, line: &str) -> Value {
        let result = self.0.json(&format!("{line} --file game.ram --output next.ram"));
        std::fs::rename(self.0.path("next.ram"), self.0.path("game.ram")).unwrap();
        result
    }

    fn ram(&self) -> Vec<u8> {
        self.0.read("game.ram")
    }

    fn mesh(&self) -> Mesh {
        scene_of(&self.ram()).mesh
    }

    fn floor(&self) -> usize {
        self.0.json("info --file game.ram")["player_floor"].as_u64().unwrap() as usize
    }

    /// Those that have an area.
    fn triangles(&self) -> Vec<DrawnTriangle> {
        let mut triangles = drawn_in_image(&self.ram()).triangles;
        triangles.retain(|triangle| plumb64::collision::cross(triangle.corners).length() > 0.0);
        triangles
    }
}

fn has_colour(triangle: &DrawnTriangle, rgb: Rgb) -> bool {
    triangle.colours.iter().any(|colour| colour[..3] == rgb)
}

fn is_near(a: Vertex, b: Vertex, within: i16) -> bool {
    (0..3).all(|k| (a[k] - b[k]).abs() <= within)
}

/// The drawn triangles that lie on one of the mesh's, as its inside and its back do.
fn on(drawn: &[DrawnTriangle], corners: [Vertex; 3]) -> Vec<&DrawnTriangle> {
    let covers = |triangle: &&DrawnTriangle| {
        corners.iter().all(|&corner| triangle.corners.iter().any(|&own| is_near(own, corner, 20)))
    };
    drawn.iter().filter(covers).collect()
}

fn faces_up(triangle: &DrawnTriangle) -> bool {
    plumb64::collision::cross(triangle.corners).y > 0.0
}

fn raised(mesh: &Mesh, by: i16) -> Mesh {
    let corners = mesh.triangles.iter().enumerate().filter_map(|(i, _)| mesh.corners(i));
    mesh_of(&corners.map(|corners| corners.map(|[x, y, z]| [x, y + by, z])).collect::<Vec<_>>())
}

#[test]
fn it_draws_the_floor_underfoot_through_two_loads_and_then_gives_everything_back() {
    for name in engine_index().keys() {
        let dump = Dump::of(name);
        let (original, floor, own) = (dump.ram(), dump.floor(), dump.mesh());
        let shows_floor = |mesh: &Mesh| {
            let drawn = dump.triangles();
            let there = on(&drawn, mesh.corners(floor).unwrap());
            let is_exact = |corner: Vertex| drawn.iter().flat_map(|t| t.corners).any(|own| is_near(own, corner, 2));
            there.iter().any(|triangle| faces_up(triangle) && triangle.render_mode == TRANSLUCENT)
                && mesh.corners(floor).unwrap().into_iter().all(is_exact)
        };
        let result = dump.run("overlay all --once");
        assert!(shows_floor(&own) && drawn_in_image(&dump.ram()).has_own_model, "{name}");
        assert!(result["left_out"] == 0 && result["heap_bytes"].as_u64().unwrap() <= 96 << 10, "{result}");
        assert_eq!(dump.0.history("--file game.ram"), [""; 0]);

        for by in [-33, -77] {
            let mesh = raised(&own, by);
            dump.0.save("lower.zscene", &mesh);
            assert!(!shows_floor(&mesh));
            dump.run("load lower.zscene");
            assert!(shows_floor(&mesh) && !shows_floor(&own), "{name}");
        }
        assert_eq!(dump.run("overlay off")["mode"], Value::Null);
        dump.run("undo --all");
        let (at, back) = (shape_pointer(&game_of(&original)).offset(), dump.ram());
        assert_eq!(back[at..at + 0x20], original[at..at + 0x20], "{name}");
        assert_eq!(heap_of(&back), heap_of(&original), "{name}");
    }
}

#[test]
fn the_floor_underfoot_stands_out_with_an_arrow_and_a_flipped_one_shows_its_back() {
    let dump = Dump::of("engine-oot-standing");
    let (floor, corners) = (dump.floor(), dump.mesh().corners(dump.floor()).unwrap());
    let arrow_reaches = |by: i16| {
        let is_tip = |corner: &Vertex| corner[1] == corners[0][1] + by;
        dump.triangles().iter().any(|t| has_colour(t, ink::shade(ink::PLAYER.rgb, 0.6)) && t.corners.iter().any(is_tip))
    };
    let back_is_up = || on(&dump.triangles(), corners).iter().any(|t| has_colour(t, ink::BACK.rgb) && faces_up(t));
    dump.run("overlay --once");
    assert!(on(&dump.triangles(), corners).iter().any(|triangle| has_colour(triangle, ink::PLAYER.rgb)));
    assert!(dump.triangles().iter().all(|triangle| triangle.shows_front() && !triangle.shows_back()));
    assert!(arrow_reaches(18) && !back_is_up());
    // The game goes by the stored normal, whatever the winding.
    for edit in [format!("flip {floor}"), format!("set {floor} --normal 0 -1 0")] {
        dump.run(&edit);
        assert!(back_is_up(), "{edit}");
        dump.run("undo");
        assert!(!back_is_up(), "{edit}");
    }
}

#[test]
fn a_flipped_back_is_stronger_than_one_that_may_only_be_the_far_side_of_a_block() {
    let dump = Dump::of("engine-oot-standing");
    let findings = dump.0.json("check --file game.ram")["findings"].clone();
    let flipped = findings.as_array().unwrap().iter().find(|finding| finding["rule"] == "flipped").unwrap();
    dump.run("overlay --once");
    let alpha_of_back = |triangle: usize| {
        let drawn = dump.triangles();
        let there = on(&drawn, dump.mesh().corners(triangle).unwrap());
        there.iter().filter(|t| has_colour(t, ink::BACK.rgb)).map(|t| t.colours[0][3]).min().unwrap()
    };
    assert!(alpha_of_back(flipped["triangles"][0].as_u64().unwrap() as usize) >= 3 * alpha_of_back(dump.floor()));
}

#[test]
fn a_two_sided_wall_has_no_marked_back() {
    let dump = Dump::of("engine-oot-standing");
    let [a, b, c] = [[0, 0, 0], [200, 0, 0], [0, 200, 0]];
    let backs = |walls: &[[Vertex; 3]]| {
        dump.0.save("walls.zscene", &mesh_of(walls));
        dump.run("load walls.zscene");
        on(&dump.triangles(), [a, b, c]).iter().filter(|triangle| has_colour(triangle, ink::BACK.rgb)).count()
    };
    dump.run("overlay --once");
    assert_eq!([backs(&[LEDGE, [a, b, c]]), backs(&[LEDGE, [a, b, c], [a, c, b]])], [1, 0]);
}

#[test]
fn faults_are_seen_through_walls_with_the_way_to_each_leak() {
    let dump = Dump::of("engine-hackeroot-standing");
    dump.run("overlay faults --once");
    let (drawn, mesh, explored) = (dump.triangles(), dump.mesh(), dump.0.json("explore --file game.ram"));
    let seen: Vec<DrawnTriangle> = drawn.into_iter().filter(|t| t.render_mode == THROUGH_WALLS).collect();
    let of_rule = |rule: &str| {
        let found: Vec<&Value> =
            explored["findings"].as_array().unwrap().iter().filter(|f| f["rule"] == rule).collect();
        assert!(!found.is_empty(), "{rule}");
        found
    };
    let is_marked = |point: &Value, rgb: Rgb| {
        let place = [0, 1, 2].map(|k| point[k].as_f64().unwrap() as i16);
        seen.iter().any(|t| has_colour(t, rgb) && t.corners.iter().any(|&corner| is_near(corner, place, 60)))
    };
    let faulty = of_rule("off-plane")[0]["triangles"][0].as_u64().unwrap() as usize;
    assert!(on(&seen, mesh.corners(faulty).unwrap()).iter().any(|t| has_colour(t, ink::ERROR.rgb)));
    assert!(is_marked(&of_rule("gap")[0]["position"], ink::WARNING.rgb));
    for leak in of_rule("leak") {
        let end_of_route = leak["route"].as_array().unwrap().last().unwrap();
        assert!(is_marked(&leak["position"], ink::ERROR.rgb) && is_marked(end_of_route, ink::TRAIL.rgb), "{leak}");
    }
    assert!(on(&seen, mesh.corners(dump.floor()).unwrap()).is_empty());
}

#[test]
fn changes_are_solid_whether_made_in_place_or_loaded_and_what_has_gone_is_tinted() {
    let dump = Dump::of("engine-oot-door");
    let own = dump.mesh();
    assert_eq!(dump.run("overlay changes --once")["triangles"], 0);
    dump.run("flip 5");
    assert!(on(&dump.triangles(), own.corners(5).unwrap()).iter().any(|t| t.render_mode == SOLID));
    assert_eq!(dump.run("overlay changes --once")["triangles"], 1);

    let mut new = own.clone();
    new.triangles.remove(9);
    dump.0.save("less.zscene", &new);
    dump.run("load less.zscene");
    let drawn = dump.triangles();
    assert!(on(&drawn, own.corners(9).unwrap()).iter().any(|triangle| has_colour(triangle, ink::GONE.rgb)));
    assert!(drawn.iter().all(|triangle| triangle.render_mode != SOLID));
}

#[test]
fn solid_hides_the_rooms_model_and_both_whole_modes_have_water() {
    // The rooms of the engines' images have no model.
    let dump = Dump(Sandbox::new());
    dump.0.write("game.ram", dump.0.dump(&dump.0.stand_in("").source));
    for (mode, has_model, finish) in [("solid", false, SOLID), ("all", true, TRANSLUCENT), ("solid", false, SOLID)] {
        dump.run(&format!("overlay {mode} --once"));
        let drawn = dump.triangles();
        assert_eq!(drawn_in_image(&dump.ram()).has_own_model, has_model);
        assert!(on(&drawn, dump.mesh().corners(20).unwrap()).iter().any(|triangle| triangle.render_mode == finish));
        assert!(drawn.iter().any(|t| has_colour(t, ink::WATER.rgb) && t.render_mode == TRANSLUCENT), "{mode}");
    }
}

#[test]
fn solid_ends_in_fog_within_which_no_floor_is_missing_and_the_arrow_underfoot_is_short() {
    let dump = Dump::of("engine-oot-standing");
    let is_fog = |triangle: &&DrawnTriangle| has_colour(triangle, ink::FOG.rgb);
    dump.run("overlay solid --once");
    let drawn = dump.triangles();
    assert_eq!(drawn.iter().filter(is_fog).count(), 0);
    let of_the_player = drawn.iter().filter(|triangle| has_colour(triangle, ink::PLAYER.rgb));
    assert!(of_the_player.flat_map(|triangle| triangle.corners).map(|corner| corner[1]).max() < Some(20));

    let squares = (0..900).map(|k| [k / 30 * 50 - 700, k % 30 * 50 - 700]);
    let tiles: Vec<[Vertex; 3]> = squares.map(|[x, z]| [[x, 0, z], [x, 0, z + 50], [x + 50, 0, z]]).collect();
    dump.0.save("tiles.zscene", &mesh_of(&tiles));
    dump.run("load tiles.zscene");
    dump.run("overlay solid --once --triangles 200");
    let drawn = dump.triangles();
    let fog: Vec<&DrawnTriangle> = drawn.iter().filter(is_fog).collect();
    let is_in_the_clear = |point: Vertex| {
        let (cross, vector) = (plumb64::collision::cross, plumb64::collision::vector);
        let is_large = |face: &&&DrawnTriangle| cross(face.corners).length() > 50_000.0;
        fog.iter().filter(is_large).all(|face| cross(face.corners).dot(vector(point) - vector(face.corners[0])) > 0.0)
    };
    let in_view: Vec<_> = tiles.iter().filter(|tile| tile.iter().any(|&corner| is_in_the_clear(corner))).collect();
    assert!((50..180).contains(&in_view.len()), "{}", in_view.len());
    let is_drawn = |tile: &[Vertex; 3]| drawn.iter().any(|t| (0..3).all(|k| is_near(t.corners[k], tile[k], 9)));
    assert!(in_view.into_iter().all(is_drawn));
}

#[test]
fn the_budget_takes_the_nearest_and_counts_the_rest() {
    let dump = Dump::of("engine-oot-standing");
    let [x, _, z] =
        [0, 1, 2].map(|k| dump.0.json("info --file game.ram")["player_position"][k].as_f64().unwrap() as i16);
    let tiles: Vec<[Vertex; 3]> = (0..900)
        .map(|k| [[0, 0], [0, 25], [25, 0]].map(|[dx, dz]| [x + k / 30 * 30 + dx, 0, z + k % 30 * 30 + dz]))
        .collect();
    dump.0.save("tiles.zscene", &mesh_of(&tiles));
    dump.run("load tiles.zscene");
    let result = dump.run("overlay changes --once --triangles 4");
    assert!(result["triangles"] == 4 && result["left_out"].as_u64().unwrap() > 896, "{result}");
    let usual = dump.run("overlay --once");
    assert!(usual["triangles"] == 500 && usual["heap_bytes"].as_u64().unwrap() <= 96 << 10, "{usual}");
    let drawn = dump.triangles();
    let is_drawn = |k: usize| drawn.iter().flat_map(|t| t.corners).any(|corner| is_near(corner, tiles[k][0], 2));
    assert!(is_drawn(0) && is_drawn(31) && !is_drawn(899));
}

/// The graphics processor may read the lists at any point of their rewriting, and plumb64 may be killed there.
#[test]
fn any_mixture_of_two_overlays_words_is_a_sound_list() {
    let dump = Dump::of("engine-oot-standing");
    let images = ["all", "faults", "solid", "changes"].map(|mode| {
        dump.run(&format!("overlay {mode} --once"));
        dump.ram()
    });
    let game = game_of(&images[0]);
    let heap = heap_of(&images[0]);
    let block = OverlayBlock::find(&game.ram.view(), &heap).unwrap().unwrap().tag.at;
    let span = block.offset()..block.offset() + heap.block(block).unwrap().size;
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..100 {
        let pair = [(); 2].map(|()| &images[random.usize(..4)]);
        let mixed: Vec<u8> =
            span.clone().step_by(4).flat_map(|at| pair[random.usize(..2)][at..at + 4].to_vec()).collect();
        game.ram.write([(block, &mixed[..])]).unwrap();
        assert!(try_drawn(&game).unwrap().is_hooked);
    }
}

#[test]
fn it_reaches_no_export() {
    let dump = Dump::of("engine-oot-standing");
    dump.run("flip 5");
    let exports = || {
        ["out.zscene", "out.patch", "out.gs"].map(|name| {
            dump.0.ok(&format!("export {name} --file game.ram"));
            dump.0.read(name)
        })
    };
    let before = exports();
    dump.run("overlay solid --once");
    assert!(exports() == before);
}

#[test]
fn where_it_cannot_work_it_says_why() {
    let dump = Dump::of("engine-oot-standing");
    let sandbox = &dump.0;
    sandbox.refuses("overlay --once --file @oot-courtyard.ram.gz --output out.ram", "no room was found");
    sandbox
        .refuses("overlay --once --file @scenes/traps.zscene --output out.ram", "needs a running game or a RAM dump");
    sandbox.refuses("overlay --once --file game.ram", "give --output");
    sandbox.refuses("overlay --file game.ram", "give --once");
    sandbox.refuses("overlay --once --triangles 0 --file game.ram --output out.ram", "from 1 to 10000");
    sandbox.refuses("load @scenes/traps.zscene --overlay", "go with --watch");
    assert_eq!(dump.run("overlay off")["notes"], json!(["there was no overlay"]));

    let mut hacked = dump.ram();
    let game = game_of(&hacked);
    let shape = plumb64::memory::Addr(game.ram.view().word(shape_pointer(&game)).unwrap());
    poke(&mut hacked, shape.offset(), &[7]);
    sandbox.write("hacked.ram", hacked);
    sandbox.refuses("overlay --once --file hacked.ram --output out.ram", "of type 7");

    dump.run("overlay --once");
    let mut newer = dump.ram();
    let block = OverlayBlock::find(&game_of(&newer).ram.view(), &heap_of(&newer)).unwrap().unwrap();
    poke(&mut newer, block.tag.at.offset() + 0x23, &[2]);
    sandbox.write("newer.ram", newer);
    sandbox.refuses("overlay off --file newer.ram --output out.ram", "a newer plumb64");
    assert!(!sandbox.path("out.ram").exists());
}
