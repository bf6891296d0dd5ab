//! The hookshot, the boots and the scales. The numbers are what Link did in the whole engines.

use crate::exploring::scene;
use crate::support::dungeon::{Dungeon, message, rules};
use crate::support::*;
use glam::Vec2;
use plumb64::collision::queries::Moving;
use plumb64::collision::surface::{EXIT, FLOOR_PROPERTY, HOOKSHOT};
use plumb64::collision::{Item, Move, WaterBox};
use plumb64::demo::Builder;
use plumb64::explore::{Body, Explainer, Pad, Runner, Stance, Terrain};
use plumb64::{Mesh, collision::queries::Touch};
use serde_json::json;

/// Where he is let go and where he comes to rest, after a shot along +z from the origin.
fn shoot(mesh: &Mesh, body: Body, item: Item, degrees_up: f32) -> Option<[[f32; 3]; 2]> {
    let (world, moving) = (scene(mesh, body).world(), Moving::default());
    let terrain = Terrain::new(&world, &moving, body);
    let mut runner = Runner::new(&terrain, [0.0; 3], Stance::Ground, None);
    runner.item = Some(item);
    runner.shoot(&terrain, (degrees_up * 65536.0 / 360.0) as i16).then_some(())?;
    let (pad, mut let_go) = (Pad::of(Move::Hookshot, Vec2::Y, false), None);
    loop {
        let ending = runner.frame(&terrain, &pad);
        let_go = let_go.or((runner.speed > 0.0).then_some(runner.position));
        if ending.is_some() || runner.stance == Stance::Ground {
            return Some([let_go?, runner.position].map(|point| point.map(f32::round)));
        }
    }
}

/// A wall for the hookshot `ahead` of the origin, with a floor on its `top`.
fn cliff(ahead: i16, top: i16) -> Builder {
    let mut builder = Builder::default();
    builder.floor([-200, -50], [200, 20], 0);
    builder.floor([-200, ahead - 100], [200, ahead], -500);
    builder.floor([-200, ahead], [200, ahead + 200], top);
    builder.surface(&[(HOOKSHOT, 1)]).wall([200, ahead], [-200, ahead], [-500, top]);
    builder
}

#[test]
fn the_hookshot_reaches_as_far_as_links() {
    let measured = [
        (Body::Adult, Item::Hookshot, [401, 342, 191, 353]),
        (Body::Adult, Item::Longshot, [791, 680, 386, 691]),
        (Body::Human, Item::Hookshot, [778, 670, 383, 677]),
    ];
    for (body, item, furthest) in measured {
        for (degrees_up, furthest) in [0.0, 30.0, 60.0, -30.0].into_iter().zip(furthest) {
            let holds = |ahead: i16| shoot(&cliff(ahead, 1000).finish(), body, item, degrees_up).is_some();
            assert!(holds(furthest - 4) && !holds(furthest + 4), "{body:?} {item:?} {degrees_up}");
        }
    }
}

#[test]
fn he_is_let_go_where_link_is_and_grabs_the_ledges_that_link_does() {
    for (body, shoulder, radius, lowest_hit) in [(Body::Adult, 44.8, 18.0, 64.0), (Body::Human, 32.0, 14.0, 24.0)] {
        let aimed_at = |mesh: &Mesh, y: f32| {
            shoot(mesh, body, Item::Hookshot, f32::atan2(y - shoulder, 300.0).to_degrees()).unwrap()
        };
        let ledge = cliff(300, 250).finish();
        assert_eq!(aimed_at(&ledge, 100.0), [[0.0, 60.0, 300.0 - radius], [0.0, -500.0, 300.0 - radius]], "{body:?}");
        assert_eq!(
            [-3.0, 3.0].map(|more| aimed_at(&ledge, 250.0 - lowest_hit - more)[1][1]),
            [250.0, -500.0],
            "{body:?}"
        );
    }
    let mut builder = Builder::default();
    builder.floor([-200, -50], [200, 600], 0);
    builder.wall([200, 100], [-200, 100], [0, 42]);
    builder.surface(&[(HOOKSHOT, 1)]).quad([[-200, 300, 100], [200, 300, 100], [200, 300, 600], [-200, 300, 600]]);
    let [let_go, at_rest] = shoot(&builder.finish(), Body::Adult, Item::Hookshot, 52.0).unwrap();
    assert!(let_go[1] == 224.0 && (at_rest[2] - 208.0).abs() < 8.0, "{let_go:?} {at_rest:?}");
}

/// A hall with a void `width` wide across it, and an exit beyond. The far side's wall may be for the hookshot.
fn chasm(width: i16, has_hooks: bool) -> Dungeon {
    let (mut builder, end) = (Builder::default(), width + 120);
    builder.floor([-100, -400], [100, 0], 0);
    builder.floor([-100, width], [100, width + 60], 0);
    builder.pen([-100, -400], [100, end], [-600, 300]);
    builder.wall([-100, 0], [100, 0], [-600, 0]);
    builder.wall([100, width], [-100, width], [-600, -60]);
    builder.surface(&[(HOOKSHOT, has_hooks.into())]).wall([100, width], [-100, width], [-60, 0]);
    builder.surface(&[(FLOOR_PROPERTY, 12)]).floor([-100, 0], [100, width], -600);
    builder.surface(&[(EXIT, 1)]).floor([-100, width + 60], [100, end], 0);
    Dungeon::of(builder.finish(), [0, 0, -300])
}

#[test]
fn he_has_the_hookshot_where_the_scene_has_something_for_it() {
    assert_eq!(chasm(350, true).rules(""), [""; 0]);
    assert_eq!(chasm(350, false).rules("--with hookshot"), ["unreachable-exit"]);
    assert_eq!(chasm(350, true).rules("--without hookshot"), ["unreachable-exit"]);
    assert_eq!(chasm(350, true).rules("--as child"), ["unreachable-exit"]);
    assert_eq!(chasm(350, false).explore("")["explored"][0]["items"], json!([]));
}

#[test]
fn what_the_longshot_would_reach_is_housekeeping_unless_he_lacks_it() {
    let found = chasm(650, true).explore("");
    assert!(rules(&found) == ["(unreachable-exit)"] && found["findings"][0]["explained_by"] == "longshot", "{found}");
    assert_eq!(chasm(650, true).rules("--with longshot"), [""; 0]);
    assert_eq!(chasm(650, true).rules("--without longshot"), ["unreachable-exit"]);
    assert_eq!(chasm(850, true).rules(""), ["unreachable-exit"]);
}

#[test]
fn a_leak_says_the_least_that_it_needs() {
    let mut dungeon = chasm(350, true);
    dungeon.mesh.triangles.truncate(dungeon.mesh.triangles.len() - 2);
    for options in ["", "--with longshot,hover-boots"] {
        let found = dungeon.explore(options);
        assert!(rules(&found) == ["leak"] && found["findings"][0]["needs"] == json!(["hookshot"]), "{found}");
        assert!(message(&found).contains("It takes the hookshot."));
        let moves = found["findings"][0]["moves"].as_array().unwrap();
        assert!(moves.iter().any(|step| step["move"] == "hookshot" && step["pitch"].is_number()), "{moves:?}");
    }
}

#[test]
fn the_hover_boots_cross_what_link_crosses_in_them() {
    assert_eq!(chasm(280, false).rules(""), ["unreachable-exit"]);
    assert_eq!(chasm(280, false).rules("--with hover-boots"), [""; 0]);
    assert_eq!(chasm(330, false).rules("--with hover-boots"), ["unreachable-exit"]);
}

/// A deep pool with a wall across it that ends `depth` below the surface, and an exit on the bottom beyond.
fn sump(depth: i16) -> Dungeon {
    let mut builder = Builder::default();
    builder.floor([-60, -300], [60, -200], 0);
    builder.wall([-60, -200], [60, -200], [-600, 0]);
    builder.floor([-60, -200], [60, 100], -600);
    builder.pen([-60, -300], [60, 200], [-600, 300]);
    builder.pen([60, -10], [-60, 10], [-depth, 300]);
    builder.surface(&[(EXIT, 1)]).floor([-60, 100], [60, 200], -600);
    let mut mesh = builder.finish();
    mesh.water_boxes.push(WaterBox { corner: [-60, 0, -200], size: [120, 400], properties: 0x3F << 13 });
    Dungeon::of(mesh, [0, 0, -250])
}

#[test]
fn scales_and_iron_boots_take_him_under_deeper_walls() {
    let passes = |depth: i16, options: &str| sump(depth).rules(options).is_empty();
    let options = ["", "--with silver-scale", "--with golden-scale", "--with iron-boots"];
    assert_eq!(options.map(|options| passes(70, options)), [true; 4]);
    assert_eq!(options.map(|options| passes(190, options)), [false, true, true, true]);
    assert_eq!(options.map(|options| passes(310, options)), [false, false, true, true]);
    assert_eq!(options.map(|options| passes(500, options)), [false, false, false, true]);
}

#[test]
fn the_command_goes_before_a_scenes_settings_and_those_before_the_projects() {
    let sandbox = Sandbox::new();
    chasm(650, true).write(&sandbox, "far");
    let items =
        |options: &str| sandbox.json(format!("explore far {options}").trim_end())["explored"][0]["items"].clone();
    sandbox.write(
        "plumb64.toml",
        "version = 1\nwith = ['longshot', 'iron-boots']\n[[scene]]\npath = 'far'\nwithout = ['iron-boots']\n",
    );
    assert_eq!(items(""), json!(["hookshot", "longshot"]));
    assert_eq!(items("--without hookshot --without Longshot --with iron-boots"), json!(["iron-boots"]));
    assert_eq!(items("--as child"), json!([]));
    sandbox.refuses("explore far --as child --with longshot", "the child body cannot use the longshot");
    sandbox.refuses("explore far --with boomerang", "hover-boots");
    sandbox.write("plumb64.toml", "version = 1\nwith = ['boomerang']\n");
    sandbox.refuses("explore far", "boomerang");
}

#[test]
fn from_may_be_repeated() {
    let walk = &chasm(650, false).explore("--from 0 0 -100 --from 0 0 680")["explored"][0];
    assert!(walk["starts"] == 2 && walk["floor_reached"].as_f64() > Some(0.99), "{walk}");
}

#[test]
fn the_why_line_and_the_ruler_know_the_hookshot() {
    let ask = |mesh: &Mesh, items: &[Item], question: &dyn Fn(&Explainer) -> String| {
        let (world, moving) = (scene(mesh, Body::Adult).world(), Moving::default());
        question(&Explainer::new(&world, &moving, Body::Adult).carrying(items, &[]))
    };
    let across = |width: i16, items: &[Item]| {
        let far_side = [0.0, 0.0, f32::from(width) + 30.0];
        ask(&chasm(width, true).mesh, items, &|explainer| explainer.way([0.0, 0.0, -5.0], far_side).words)
    };
    assert_eq!(across(350, &[Item::Hookshot]), "adult Link gets there with the hookshot");
    assert_eq!(across(650, &[Item::Hookshot]), "adult Link gets there with the longshot");
    assert!(across(350, &[]).contains("falls short"));

    let mut builder = Builder::default();
    builder.floor([-200, -400], [200, 0], 0);
    builder.floor([-200, 0], [200, 200], 250);
    let wall = builder.surface(&[(HOOKSHOT, 1)]).wall([200, 0], [-200, 0], [0, 250]);
    let mesh = builder.finish();
    let of_the_wall =
        |items: &[Item]| ask(&mesh, items, &|explainer| explainer.triangle(Touch::Scene(wall + 1)).unwrap().words);
    assert_eq!(
        of_the_wall(&[Item::Hookshot]),
        "a ledge 250 up, which he grabs after a shot of the hookshot at its top"
    );
    assert!(!of_the_wall(&[]).contains("hookshot"));
}
