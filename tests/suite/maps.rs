//! The walk on a map.

use crate::support::*;

const YARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/yard-faulty/yard_scene_col.c");
const TRAPS: &str = "--file @scenes/traps.zscene --from -254 -204 447";

fn groups(svg: &str, class: &str) -> usize {
    svg.matches(&format!("<g class=\"{class}\"><title>")).count()
}

#[test]
fn a_map_has_each_walked_finding_with_its_route_and_its_legend_entry() {
    let sandbox = Sandbox::new();
    for source in [&format!("--file {YARD} --from 100 -120 100"), &format!("{TRAPS} --as child --speed 12")] {
        let explored = sandbox.json(&format!("explore {source}"));
        let findings = explored["findings"].as_array().unwrap();
        assert_eq!(sandbox.json(&format!("map map.svg {source}"))["notes"], serde_json::json!([]));
        let svg = sandbox.text("map.svg");
        for rule in ["leak", "clip", "trap", "unreachable-exit"] {
            let found = findings.iter().filter(|finding| finding["rule"] == rule).count();
            assert_eq!(groups(&svg, rule), found, "{source}: {rule}");
            assert_eq!(svg.contains(&format!(">{rule}</text>")), found > 0, "{source}: {rule}");
        }
        let routes = findings.iter().filter(|finding| finding["route"].is_array()).count();
        assert!(routes > 0 && groups(&svg, "route") == routes && svg.contains(">route</text>"));
        assert!(svg.contains(&format!("Walked as {},", explored["explored"][0]["body"].as_str().unwrap())));
    }
}

#[test]
fn only_the_floor_that_he_cannot_reach_is_striped() {
    let sandbox = Sandbox::new();
    let floor = |x: i16, y: i16| [[x, y, 0], [x, y, 400], [x + 400, y, 0]];
    sandbox.save("two.zscene", &mesh_of(&[floor(0, 0), floor(1000, 500)]));
    sandbox.ok("map map.svg --file two.zscene --from 100 10 100");
    let svg = sandbox.text("map.svg");
    assert_eq!(groups(&svg, "not-reached"), 1);
    assert!(svg.contains("<g class=\"not-reached\"><title>triangle 1:") && svg.contains(">not reached</text>"));
}

#[test]
fn a_floor_is_striped_outside_the_pen_that_he_is_in() {
    let sandbox = Sandbox::new();
    sandbox.save("pen.zscene", &crate::exploring::pen(5000, 100));
    sandbox.ok("map map.svg --file pen.zscene --from 0 0 0");
    let svg = sandbox.text("map.svg");
    assert!(svg.contains("reached 0% of the floor") && svg.matches(", reached in part</title>").count() == 2);
    assert_eq!(svg.matches("pointer-events=\"none\"><path").count(), 2);
}

#[test]
fn a_map_is_walked_when_there_is_a_start_and_drawn_without_one() {
    let sandbox = Sandbox::new();
    let is_walked = || sandbox.text("map.svg").contains("Walked as");
    assert!(sandbox.ok("map map.svg --file @oot-courtyard.ram.gz").err.is_empty() && is_walked());
    assert!(sandbox.ok("map map.svg --file @oot-courtyard.ram.gz --no-explore").err.is_empty() && !is_walked());
    let floorless = sandbox.ok("map map.svg --file @oot-courtyard-blank.ram.gz").err;
    assert!(floorless.contains("the map shows no walk") && !is_walked(), "{floorless}");

    sandbox.save("hills.obj", &hills(4));
    assert!(sandbox.ok("map map.svg --file hills.obj").err.contains("--from X Y Z would add a walk") && !is_walked());
    sandbox.refuses("map new.svg --file hills.obj --from 30000 0 30000", "no floor or water below");
    sandbox.refuses("map new.svg --file hills.obj --from 0 0 0 --no-explore", "cannot be used with");
    sandbox.refuses("map new.svg --file @oot-courtyard.ram.gz --as goron", "no goron body");
    assert!(!sandbox.path("new.svg").exists());
}

#[test]
fn ctrl_c_stops_the_walk_of_a_map_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.save("wide.zscene", &plumb64::demo::hills(80, 700));
    let line = "map map.svg --file wide.zscene --from 0 50 0";
    let mut terminal = terminal::Terminal::open(&sandbox, line, (80, 24), &[("TERM", "xterm")]);
    terminal.shows(" places").press("\x03").shows("stopped before the end");
    assert_eq!(terminal.child.wait().unwrap().exit_code(), 2);
    assert!(!sandbox.path("map.svg").exists());
}

#[test]
fn every_finding_is_listed_on_its_storey_under_a_marker_that_nothing_covers() {
    let sandbox = Sandbox::new();
    let floor = |x: i16, y: i16, z: i16, side: i16| [[x, y, z], [x, y, z + side], [x + side, y, z]];
    let mut triangles = vec![floor(0, 0, 0, 3000), floor(0, 900, 0, 3000)];
    let mut random = fastrand::Rng::with_seed(27);
    for _ in 0..60 {
        let twice = floor(random.i16(0..900), 1 + 900 * random.i16(0..2), random.i16(0..900), 9);
        triangles.extend([twice; 2]);
    }
    sandbox.save("twins.zscene", &mesh_of(&triangles));
    sandbox.ok("map map.svg --no-explore --file twins.zscene");
    let (svg, findings) = (sandbox.text("map.svg"), sandbox.json("check twins.zscene")["findings"].clone());
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let storeys: Vec<_> = picture.descendants().filter(|node| node.has_tag_name("svg")).skip(1).collect();
    assert_eq!(storeys.len(), 2);
    for (storey, height) in storeys.into_iter().zip(["y 901", "y 1"]) {
        let texts = |node: roxmltree::Node| -> Vec<String> {
            node.descendants().filter(|it| it.has_tag_name("text")).filter_map(|it| Some(it.text()?.into())).collect()
        };
        let markers: Vec<_> = storey.children().filter(|node| node.attribute("class") == Some("marker")).collect();
        let counts = markers.iter().map(|&one| texts(one)[0].split_once('×').map_or(1, |(_, n)| n.parse().unwrap()));
        let rows = texts(storey.next_sibling_element().unwrap());
        assert_eq!(counts.sum::<usize>() * 4, rows.len());
        assert!(rows.chunks(4).filter(|row| row[1] == "duplicate").all(|row| row[3] == height), "{rows:?}");
        let boxes = Vec::from_iter(markers.iter().map(|marker| {
            let shape = marker.children().find(|node| node.has_tag_name("rect")).unwrap();
            ["x", "y", "width", "height"].map(|name| shape.attribute(name).unwrap().parse::<f32>().unwrap())
        }));
        for (k, a) in boxes.iter().enumerate() {
            assert!(a[0] >= 0.0 && a[1] >= 0.0 && a[0] + a[2] <= 1000.0 && a[1] + a[3] <= 760.0);
            assert!(
                boxes[..k]
                    .iter()
                    .all(|b| (0..2).any(|i| a[i] + a[i + 2] <= b[i] + 0.2 || b[i] + b[i + 2] <= a[i] + 0.2))
            );
        }
    }
    assert!(findings.as_array().unwrap().iter().all(|one| svg.contains(&format!(">{}<", one["id"].as_str().unwrap()))));
}

#[test]
fn the_picture_is_widened_to_a_finding_outside_the_mesh() {
    use plumb64::render::map::MapView;
    let (far, size) = ([9000.0, 0.0, -7000.0], [1000.0, 760.0]);
    let [x, y, _] = MapView::around(&hills(4), [far].into_iter(), size).project(size, far);
    assert!((10.0..990.0).contains(&x) && (10.0..750.0).contains(&y));
}
