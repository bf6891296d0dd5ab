//! What becomes of a walk's findings, which are made by hand here: their rank, their causes, and which are known.

use crate::flipped::turn_over;
use crate::support::*;
use plumb64::check::{self, FindingFilter, Findings, Project, WalkOptions, WalkStatus, find_again};
use plumb64::collision::{Finding, Rule, Severity, Walked};
use plumb64::demo::Builder;
use plumb64::level::Scene;
use serde_json::{Value, json};

/// A row of six tiles of 200 along x, of which the first and the last are flipped. A walled cell lies far from it.
fn scene() -> Scene {
    let mut builder = Builder::default();
    for x in (0..1200).step_by(200) {
        builder.surface(&[]).floor([x, 0], [x + 200, 200], 0);
    }
    builder.floor([0, 2000], [90, 2090], 0);
    builder.pen([0, 2000], [90, 2090], [0, 300]);
    let mut mesh = builder.finish();
    [0, 1, 10, 11].into_iter().for_each(|triangle| turn_over(&mut mesh, triangle));
    Scene { mesh, ..Scene::default() }
}

/// A rim along the row's north side.
fn leak([west, east]: [i16; 2], triangles: &[usize]) -> Finding {
    let mut finding = scene().rule_findings().remove(0);
    let extent = (west..=east).step_by(50).map(|x| [x.into(), 0.0, 0.0]).collect();
    (finding.rule, finding.severity, finding.position) = (Rule::Leak, Severity::Error, [west.into(), 0.0, 0.0]);
    (finding.triangles, finding.message) = (triangles.to_vec(), "He falls.".into());
    finding.walked = Walked { extent, ..Walked::default() };
    finding
}

/// With all `flipped` findings said to be out of reach.
fn joined(walked: Vec<Finding>, filter: &FindingFilter) -> Findings {
    let (scene, options) = (scene(), WalkOptions { from: vec![[45.0, 0.0, 2045.0]], ..WalkOptions::default() });
    let mut result = check::walk(&scene, &Default::default(), options, &Default::default(), &|_| {})
        .unwrap()
        .result()
        .unwrap()
        .clone();
    result.findings = walked;
    result.out_of_reach = scene.rule_findings().iter().map(|finding| (finding.rule, finding.position)).collect();
    Findings::of_scene(&scene, WalkStatus::Finished(result.into()), filter)
}

fn filter_of(settings: &str, baseline: Value) -> FindingFilter {
    let sandbox = Sandbox::new();
    sandbox.write("plumb64.toml", format!("version = 1\nbaseline = 'known.json'\n{settings}"));
    sandbox.write("known.json", baseline.to_string());
    FindingFilter::of_project(Project::of_file(&sandbox.path("a.c")).unwrap()).unwrap()
}

/// As version 1 has them.
fn hashes(triangles: &[usize]) -> Vec<String> {
    let hash = |&triangle: &usize| {
        let mut corners = scene().mesh.corners(triangle).unwrap();
        corners.sort_unstable();
        let bytes: Vec<u8> = corners.as_flattened().iter().flat_map(|value| value.to_be_bytes()).collect();
        format!("{:08x}", crc32fast::hash(&bytes))
    };
    triangles.iter().map(hash).collect()
}

fn entry(rule: &str, severity: &str, triangles: &[usize]) -> Value {
    json!({"file": null, "scene_id": null, "rule": rule, "severity": severity, "hashes": hashes(triangles)})
}

/// The x of each listed leak, or of its new part.
fn new_leaks(walked: Vec<Finding>, filter: &FindingFilter) -> Vec<f32> {
    joined(walked, filter).of_walk().iter().map(|leak| leak.listing.new_part.unwrap_or(leak.position)[0]).collect()
}

#[test]
fn a_leak_stands_for_its_cause_and_what_is_out_of_reach_is_housekeeping() {
    let (mut exact, mut caused) = (leak([400, 500], &[4]), leak([100, 200], &[9]));
    (exact.walked.needs_exact_aim, caused.walked.cause) = (true, Some((Rule::Flipped, 1)));
    let findings = joined(vec![exact, caused.clone()], &FindingFilter::default());
    let ([first, second, unmet], [cause]) = (&findings.listed[..], &findings.causes[..]) else {
        panic!("{findings:?}")
    };
    assert!(
        first.message.contains("Its cause is `flipped`, on triangles 0, 1.") && first.message.contains("`flip 0-1`")
    );
    assert_eq!((first.listing.cause, &cause.listing.leads_to[..]), (Some(cause.listing.id), &[first.listing.id][..]));
    assert!(second.walked.needs_exact_aim && !cause.is_housekeeping());
    assert!(unmet.is_housekeeping() && unmet.message.contains("never came near it"), "{unmet:?}");

    let allowed = filter_of("allow = ['flipped']", json!({"version": 1, "findings": []}));
    let accepted = filter_of("", json!({"version": 1, "findings": [entry("flipped", "warning", &[0, 1])]}));
    for filter in [allowed, accepted] {
        let findings = joined(vec![caused.clone()], &filter);
        assert!(findings.causes.is_empty() && findings.listed[0].listing.cause.is_none());
        assert_eq!(findings.listed[0].message.split(" Nothing tells").next(), Some("He falls."));
    }
}

#[test]
fn a_finding_is_known_if_all_of_it_lies_where_a_known_one_does() {
    let known = |rule: &str, severity: &str| {
        let mut entry = entry(rule, severity, &[2]);
        entry["extent"] = json!([[200, 0, 0, 600, 0, 0]]);
        filter_of("", json!({"version": 2, "findings": [entry]}))
    };
    let filter = known("leak", "error");
    assert_eq!(new_leaks(vec![leak([150, 350], &[7]), leak([500, 650], &[8])], &filter), [0.0; 0]);
    assert_eq!(new_leaks(vec![leak([200, 900], &[2])], &filter), [800.0]);
    assert!(joined(vec![leak([200, 900], &[2])], &filter).listed[0].message.contains("new part is at 800 0 0"));
    assert_eq!(new_leaks(vec![leak([800, 900], &[2])], &filter), [800.0]);
    for (rule, severity, is_known) in [("clip", "error", true), ("clip", "warning", false), ("trap", "warning", false)]
    {
        assert_eq!(new_leaks(vec![leak([200, 600], &[2])], &known(rule, severity)).is_empty(), is_known, "{rule}");
    }
}

#[test]
fn version_1_knows_a_leak_by_its_triangles_and_by_where_those_are() {
    let sides = [entry("leak", "error", &[2, 3]), entry("leak", "error", &[4, 5])];
    let filter = filter_of("", json!({"version": 1, "findings": sides}));
    assert_eq!(new_leaks(vec![leak([900, 1000], &[2, 4])], &filter), [0.0; 0], "the same triangles");
    assert_eq!(new_leaks(vec![leak([200, 600], &[7])], &filter), [0.0; 0], "two sides that are now one rim");
    assert_eq!(new_leaks(vec![leak([200, 900], &[7])], &filter), [800.0], "a rim that has grown");
    assert_eq!(new_leaks(vec![leak([200, 250], &[2, 3]), leak([300, 300], &[7])], &filter), [300.0], "a second hole");
}

#[test]
fn a_chosen_leak_is_found_again_where_most_of_it_is() {
    let findings = [leak([0, 100], &[2]), leak([150, 200], &[2]), leak([300, 1100], &[7])];
    let mut listed = joined(findings.to_vec(), &FindingFilter::default()).listed;
    let mut chosen = leak([200, 700], &[2]);
    chosen.position = [0.0; 3];
    assert_eq!(find_again(&chosen, &listed), Some(2));
    listed.truncate(1);
    assert_eq!(find_again(&chosen, &listed), None);
    assert_eq!(find_again(&leak([150, 700], &[2]), &listed), None, "it only touches the first");
}

#[test]
fn findings_in_one_place_have_ids_of_their_own() {
    let findings = joined(vec![leak([500, 500], &[4]); 50], &FindingFilter::default());
    let ids: std::collections::HashSet<_> = findings.listed.iter().map(|finding| finding.listing.id).collect();
    assert_eq!(ids.len(), 52);
}
