//! Real scenes by the community. They are their authors' work, so they lie outside the project.

use crate::flipped::{flipped, turn_over};
use crate::support::*;
use plumb64::{Class, Mesh};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};

#[test]
#[ignore = "needs the community's scenes in ../shared/samples"]
fn every_sample_reads_to_its_counts_hash_and_findings() {
    let (sandbox, folder) =
        (Sandbox::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples"));
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    let mut gaps = 0;
    for row in &rows[1..] {
        sandbox.write("sample", std::fs::read(folder.join(row[0])).unwrap());
        let (mesh, mut found) = (sandbox.mesh("sample"), BTreeMap::new());
        let mut hash = Sha256::new();
        for (i, triangle) in mesh.triangles.iter().enumerate() {
            let halves =
                mesh.corners(i).unwrap().concat().into_iter().chain(triangle.plane.normal).chain([triangle.plane.dist]);
            halves.for_each(|half| hash.update(half.to_be_bytes()));
            mesh.surface(i).unwrap().0.iter().for_each(|word| hash.update(word.to_be_bytes()));
        }
        found.insert("sha256".to_owned(), format!("{:x}", hash.finalize()));
        ["vertices", "triangles", "water_boxes"]
            .iter()
            .for_each(|&field| drop(found.insert(field.into(), sandbox.json("info --file sample")[field].to_string())));
        let mut flagged: BTreeMap<String, BTreeSet<u64>> = BTreeMap::new();
        for finding in sandbox.json("check --file sample")["findings"].as_array().unwrap() {
            let rule = finding["rule"].as_str().unwrap();
            let column = if rule == "off-plane" {
                format!("{rule}-{}", finding["severity"].as_str().unwrap())
            } else {
                rule.into()
            };
            flagged
                .entry(column)
                .or_default()
                .extend(finding["triangles"].as_array().unwrap().iter().map(|i| i.as_u64().unwrap()));
            if rule == "gap" {
                let [x, y, z] = [0, 1, 2].map(|k| finding["position"][k].as_f64().unwrap());
                let floor = sandbox.json(&format!("probe {x} {y} {z} --file sample"))[0]["floor_y"].as_f64();
                assert!(floor.is_none_or(|floor| floor < y - 60.0), "{}: {finding}", row[0]);
                gaps += 1;
            }
        }
        found.extend(flagged.into_iter().map(|(column, triangles)| (column, triangles.len().to_string())));
        for (column, expected) in rows[0].iter().zip(row).skip(1).filter(|(_, expected)| !expected.is_empty()) {
            assert_eq!(found.get(*column).map_or("0", String::as_str), *expected, "{}: {column}", row[0]);
        }
        assert_eq!(sandbox.run("check --file sample").code, i32::from(row[0].contains("zero-normal")), "{}", row[0]);
        sandbox.ok("fix --file sample --output same --force");
        assert!(row[0].contains("zero-normal") || sandbox.read("same") == sandbox.read("sample"));
    }
    println!("{gaps} gaps confirmed");
    assert!(gaps > 0);
    let corners = |name: &str| {
        plumb64::read_mesh(folder.join(name), &Default::default())
            .map(|mesh| (0..972).map(|i| mesh.corners(i)).collect::<Vec<_>>())
    };
    assert_eq!(corners("so-desert-cave.obj"), corners("so-desert-cave.zscene"));
}

#[test]
#[ignore = "needs the community's scenes in ../shared/samples"]
fn a_tagged_obj_with_doors_agrees_with_the_scene_built_from_it() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    let [model, built] = ["so-auction.obj", "so-auction.zscene"]
        .map(|name| plumb64::read_mesh(folder.join(name), &Default::default()).unwrap());
    assert_eq!([model.triangles.len(), built.triangles.len()], [741; 2]);
    for i in 0..741 {
        assert_eq!((model.corners(i), model.surface(i)), (built.corners(i), built.surface(i)), "triangle {i}");
    }
}

#[test]
#[ignore = "needs the community's scenes in ../shared/samples"]
fn nine_in_ten_triangles_turned_over_at_random_are_found() {
    const TRIALS: usize = 500;
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let names: Vec<&str> = table.lines().skip(1).map(|row| row.split('\t').next().unwrap()).collect();
    let read = |name: &&str| plumb64::read_mesh(folder.join(name), &Default::default()).unwrap();
    let meshes: Vec<Mesh> = names.iter().map(read).collect();
    let untouched: Vec<_> = meshes.iter().map(flipped).collect();
    let mut random = fastrand::Rng::with_seed(13);
    let (mut trials, mut found, mut blamed_others) = (0, 0, 0);
    while trials < TRIALS {
        let sample = random.usize(..meshes.len());
        let mut mesh = meshes[sample].clone();
        let i = random.usize(..mesh.triangles.len());
        if mesh.triangles[i].plane.class() == Class::Ceiling || mesh.computed_plane(i).is_err() {
            continue;
        }
        turn_over(&mut mesh, i);
        let mut patches = flipped(&mesh);
        patches.retain(|patch| !untouched[sample].contains(patch));
        trials += 1;
        if patches.contains(&vec![i]) {
            found += 1;
        } else {
            println!("missed triangle {i} of {}, and found {} other patches", names[sample], patches.len());
        }
        blamed_others += usize::from(patches.iter().any(|patch| *patch != [i]));
    }
    println!("{found} of {TRIALS} were found exactly; in {blamed_others}, other triangles were blamed");
    assert!(found * 10 >= TRIALS * 9);
    assert!(blamed_others * 20 <= TRIALS);
}

/// Those that have spawns.
pub fn playable() -> Vec<plumb64::level::Scene> {
    let read = |name: &str| {
        let path = format!("{}/../shared/samples/{name}.zscene", env!("CARGO_MANIFEST_DIR"));
        plumb64::formats::Document::open(path.as_ref()).and_then(|file| file.mesh(&Default::default())).unwrap()
    };
    ["so-desert-cave", "so-tomb-alt-header", "so-woods-water", "so-abyss-large", "fast64-hex-cape"].map(read).into()
}
