//! The "Why" line and the ruler's verdict, against what a whole exploration reaches.

use fastrand::Rng;
use plumb64::Mesh;
use plumb64::collision::queries::{Moving, Touch, World};
use plumb64::collision::surface::{EXIT, FLOOR_EFFECT, Field, WALL_TYPE};
use plumb64::collision::{Grid, Lists};
use plumb64::demo::Builder;
use plumb64::explore::{Body, Explainer, Start, Walk, Why, WhyVerdict};

const START: [f32; 3] = [-60.0, 0.0, 7.0];
const EAST: i16 = 0x4000;

/// A narrow hall with a floor up to x 0, an exit from `far` on at height `y`, and what `build` puts between them.
/// That comes first in the mesh.
fn hall(far: i16, y: i16, build: impl FnOnce(&mut Builder)) -> Mesh {
    let mut b = Builder::default();
    build(b.surface(&[]));
    b.surface(&[(EXIT, 1)]).floor([far + 150, -50], [far + 200, 50], y);
    b.surface(&[]).floor([-150, -50], [0, 50], 0);
    let corners = [[-150, -50], [far + 200, -50], [far + 200, 50], [-150, 50]];
    (0..4).for_each(|k| _ = b.wall(corners[k], corners[(k + 1) % 4], [-700, 1200]));
    b.finish()
}

/// A face from x 0 to `run` and `height` up, and then a floor.
fn bank(run: i16, height: i16, fields: &[(Field, u32)]) -> Mesh {
    hall(run, height, |b| {
        b.surface(fields).quad([[0, 0, -50], [0, 0, 50], [run, height, 50], [run, height, -50]]);
        b.surface(&[]).floor([run, -50], [run + 150, 50], height);
    })
}

fn pit(width: i16, rise: i16) -> Mesh {
    hall(width + 300, rise, |b| {
        b.floor([0, -50], [width, 50], -600);
        b.floor([width, -50], [width + 450, 50], rise);
        b.wall([0, 50], [0, -50], [-600, 0]);
        b.wall([width, -50], [width, 50], [-600, rise]);
    })
}

fn world(mesh: &Mesh, body: Body) -> World {
    let (grid, engine) = (Grid::new(mesh.bounds, [4, 4, 4]), body.game().engine());
    World::new(mesh, &grid, &Lists::build(mesh, &grid, engine), engine)
}

fn reaches_the_exit(mesh: &Mesh, body: Body) -> bool {
    let starts = vec![Start { position: START, yaw: 0, room: None }];
    let walk = Walk { starts, ..Walk::new(crate::exploring::scene(mesh, body), body) };
    let found = walk.explore(&mut |_| true).unwrap().unwrap().findings;
    !found.iter().any(|finding| finding.rule.name() == "unreachable-exit")
}

fn ask<T>(mesh: &Mesh, body: Body, question: impl FnOnce(&Explainer) -> T) -> T {
    question(&Explainer::new(&world(mesh, body), &Moving::default(), body))
}

fn selected(mesh: &Mesh, body: Body, triangle: usize) -> Why {
    ask(mesh, body, |explainer| explainer.triangle(Touch::Scene(triangle)).unwrap())
}

fn across(width: i16, rise: i16, body: Body) -> Why {
    ask(&pit(width, rise), body, |explainer| explainer.way(START, [f32::from(width) + 60.0, rise.into(), 7.0]))
}

/// Compares the lines for each body over 40 seeded levels. `level` gives one and its lines.
fn agrees_with_exploring(level: impl Fn(&mut Rng, Body) -> (Mesh, Vec<Why>)) {
    let (mut wrong, mut passed, mut stopped) = (Vec::new(), 0, 0);
    for (seed, body) in (0..40 * Body::ALL.len() as u64).zip(Body::ALL.into_iter().cycle()) {
        let (mesh, lines) = level(&mut Rng::with_seed(seed), body);
        let expected = if reaches_the_exit(&mesh, body) { WhyVerdict::Passes } else { WhyVerdict::Stops };
        *(if expected == WhyVerdict::Passes { &mut passed } else { &mut stopped }) += usize::from(!lines.is_empty());
        for why in lines {
            assert!(why.words.chars().count() <= 73, "too long for 80 columns: {}", why.words);
            wrong.extend((why.verdict != expected).then(|| format!("seed {seed}, {body:?}: {}", why.words)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(passed > 40 && stopped > 40, "{passed} passed and {stopped} stopped");
}

/// For the first triangle, and for what he sees from the start if the face is high enough for that.
fn selected_and_ahead(mesh: Mesh, body: Body) -> (Mesh, Vec<Why>) {
    let ahead = ask(&mesh, body, |explainer| explainer.ahead(START, EAST));
    let lines = ahead.into_iter().chain([selected(&mesh, body, 0)]).collect();
    (mesh, lines)
}

#[test]
fn over_random_ledges_the_line_agrees_with_exploring() {
    agrees_with_exploring(|random, body| {
        let wall_type = [0, 0, 0, 0, 0, 1, 2, 3, 4][random.usize(0..9)];
        let lean = [0, 0, 0, 0, 1, 3][random.usize(0..6)];
        selected_and_ahead(bank(lean, random.i16(5..180), &[(WALL_TYPE, wall_type)]), body)
    });
}

#[test]
fn over_random_slopes_the_line_agrees_with_exploring() {
    agrees_with_exploring(|random, body| {
        let (degrees, height) = (15.0 + 70.0 * random.f32(), random.i16(100..200));
        let run = (f32::from(height) / degrees.to_radians().tan()) as i16;
        selected_and_ahead(bank(run, height, &[(FLOOR_EFFECT, random.u32(0..2))]), body)
    });
}

#[test]
fn over_random_pits_the_ruler_agrees_with_exploring() {
    agrees_with_exploring(|random, body| {
        let (width, rise) = (random.i16(40..350), random.i16(-150..150));
        // Exploring does not try every stride, and a side wall that he brushes lets him grab from further away.
        let [narrower, wider] = [width - 18, width + 3].map(|width| across(width, rise, body).verdict);
        (pit(width, rise), Vec::from_iter((narrower == wider).then(|| across(width, rise, body))))
    });
}

#[test]
fn the_width_that_the_ruler_says_he_clears_is_where_its_verdict_turns() {
    for body in Body::ALL.into_iter().filter(|&body| body != Body::Goron) {
        for rise in [-120, 0, 30] {
            let words = across(900, rise, body).words;
            let (_, limit) = words.split_once("the gap is 900, and he clears about ").expect(&words);
            let limit: i16 = limit.parse().unwrap();
            let verdicts = [limit - 3, limit + 3].map(|width| across(width, rise, body).verdict);
            assert_eq!(verdicts, [WhyVerdict::Passes, WhyVerdict::Stops], "{body:?}, {rise} up: {words}");
        }
    }
}

#[test]
fn each_body_stops_exactly_at_the_reach_that_the_line_names() {
    for (body, reach) in Body::ALL.into_iter().zip([111.0, 71.0, 71.0, 49.0, 41.0, 111.0, 166.5f32]) {
        let too_high = reach.ceil() as i16;
        let [low, high] = [too_high - 1, too_high].map(|height| bank(0, height, &[]));
        assert!(reaches_the_exit(&low, body) && !reaches_the_exit(&high, body), "{body:?}");
        let [low, high] = [low, high].map(|mesh| selected(&mesh, body, 0));
        assert_eq!([low.verdict, high.verdict], [WhyVerdict::Passes, WhyVerdict::Stops], "{body:?}");
        assert!([low, high].iter().all(|why| why.words.ends_with(&format!(" {reach}"))), "{body:?}");
    }
}

#[test]
fn each_rule_has_its_own_words() {
    let ledge_with = |more: &dyn Fn(&mut Builder)| {
        hall(0, 60, |b| {
            b.wall([0, -50], [0, 50], [0, 60]);
            more(b);
        })
    };
    let top = |b: &mut Builder| _ = b.floor([0, -50], [150, 50], 60);
    let ceiling = |b: &mut Builder, [from, to]: [i16; 2], y| {
        top(b);
        b.quad([[from, y, -50], [to, y, -50], [to, y, 50], [from, y, 50]]);
    };
    let ladder = hall(0, 0, |b| _ = b.surface(&[(WALL_TYPE, 2)]).wall([0, -50], [0, 50], [0, 200]));
    let mut pool = bank(0, 140, &[]);
    pool.water_boxes.push(plumb64::WaterBox { corner: [-150, 100, -50], size: [150, 100], properties: 0 });
    let levels = [
        bank(0, 12, &[]),
        bank(0, 30, &[]),
        bank(0, 60, &[]),
        bank(0, 100, &[]),
        bank(0, 130, &[]),
        bank(0, 60, &[(WALL_TYPE, 1)]),
        bank(5, 60, &[]),
        bank(60, 120, &[]),
        bank(100, 100, &[]),
        bank(100, 100, &[(FLOOR_EFFECT, 1)]),
        bank(0, 300, &[(WALL_TYPE, 2)]),
        bank(0, 300, &[(WALL_TYPE, 5)]),
        ladder,
        pool,
        ledge_with(&|_| {}),
        ledge_with(&|b| ceiling(b, [-150, 0], 70)),
        ledge_with(&|b| _ = b.quad([[0, 60, -50], [0, 60, 50], [100, 160, 50], [100, 160, -50]])),
        ledge_with(&|b| {
            top(b);
            b.wall([0, -50], [0, 50], [60, 200]);
        }),
    ];
    let mut lines = levels.map(|mesh| selected(&mesh, Body::Adult, 0)).to_vec();
    let flipped = hall(0, 0, |b| _ = b.wall([0, 50], [0, -50], [0, 200]));
    lines.extend(ask(&flipped, Body::Adult, |explainer| explainer.ahead(START, EAST)));
    lines.push(selected(&bank(0, 130, &[]), Body::Child, 2));
    lines.extend([(150, 0), (300, 0), (60, 170)].map(|(width, rise)| across(width, rise, Body::Adult)));
    lines.push(across(100, 0, Body::Goron));
    for (height, end) in [(130, 130.0), (60, 60.0), (10, 10.0), (10, 200.0)] {
        lines.push(ask(&bank(0, height, &[]), Body::Adult, |explainer| explainer.way(START, [80.0, end, 0.0])));
    }
    let lines: Vec<String> = lines.iter().map(|why| format!("{:?}: {}", why.verdict, why.words)).collect();
    insta::assert_snapshot!("lines", lines.join("\n"));
}

#[test]
fn damaged_triangles_and_positions_get_a_line_or_none() {
    let mut random = Rng::with_seed(1);
    let mut lines = 0;
    for _ in 0..200 {
        let mut mesh = bank(0, 60, &[(WALL_TYPE, random.u32(0..8))]);
        let count = mesh.triangles.len();
        for _ in 0..4 {
            let triangle = &mut mesh.triangles[random.usize(0..count)];
            triangle.plane.normal = [0; 3].map(|_| [0, 1, -1, 9000, i16::MIN, i16::MAX][random.usize(0..6)]);
            triangle.words[0] = random.u16(0..30);
        }
        let odd = [0; 3].map(|_| [0.0, -20.0, 3e38, -3e38, f32::NAN, f32::INFINITY][random.usize(0..6)]);
        ask(&mesh, Body::Child, |explainer| {
            let of_triangles = (0..=count)
                .flat_map(|i| [explainer.triangle(Touch::Scene(i)), explainer.underfoot(Touch::Scene(i), odd)]);
            let others = [explainer.ahead(odd, EAST), Some(explainer.way(START, odd)), Some(explainer.way(odd, START))];
            for why in of_triangles.chain(others).flatten() {
                assert!(!why.words.contains("NaN"), "{}", why.words);
                lines += 1;
            }
        });
    }
    assert!(lines > 2000, "{lines}");
}
