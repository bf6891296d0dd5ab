//! Link's own movement in the whole engine, a row for each frame.

use super::golden;
use plumb64::formats::image;
use std::collections::HashMap;

pub struct Trace {
    pub name: String,
    /// The name of the scene file that it starts in.
    pub scene: String,
    text: String,
}

/// Those of Ocarina of Time.
pub fn all() -> Vec<Trace> {
    all_in("engine/traces")
}

pub fn of_majoras_mask() -> Vec<Trace> {
    all_in("engine/traces-mm")
}

fn all_in(folder: &str) -> Vec<Trace> {
    let files = std::fs::read_dir(golden(folder)).unwrap();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.iter().map(|name| Trace::read(name.trim_end_matches(".tsv.gz"))).collect()
}

impl Trace {
    pub fn read(name: &str) -> Self {
        let folder = if name.starts_with("mm-") { "traces-mm" } else { "traces" };
        let packed = std::fs::read(golden(&format!("engine/{folder}/{name}.tsv.gz"))).unwrap();
        let text = String::from_utf8(image::gunzip(&packed).unwrap()).unwrap();
        Self { name: name.into(), scene: text[2..].split([';', ' ']).next().unwrap().into(), text }
    }

    /// Each cell under the name of its column.
    pub fn rows(&self) -> Vec<HashMap<&str, &str>> {
        let columns = self.text.lines().nth(1).unwrap();
        self.text.lines().skip(2).map(|row| columns.split('\t').zip(row.split('\t')).collect()).collect()
    }
}
