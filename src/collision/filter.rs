//! Choosing triangles and findings by words, for `list --filter` and the dashboard's tables.

use super::finding::Finding;
use super::surface::{self, Special};
use super::{Class, Flag, Game, Mesh, Surface};
use crate::text;
use rustc_hash::FxHashMap;

/// Words that must all fit.
pub struct Filter {
    words: Vec<String>,
}

impl Filter {
    pub fn new(words: &str) -> Self {
        Self { words: words.split_whitespace().map(str::to_lowercase).collect() }
    }

    /// The triangles that fit, in order.
    pub fn triangles(&self, mesh: &Mesh, game: Game, findings: &[Finding]) -> Vec<usize> {
        let mut triangles: Vec<usize> = (0..mesh.triangles.len()).collect();
        for word in &self.words {
            match text::number::<usize>(word) {
                Ok(index) => triangles.retain(|&i| i == index),
                Err(_) => keep_described(&mut triangles, word, mesh, game, findings),
            }
        }
        triangles
    }

    pub fn fits_finding(&self, finding: &Finding) -> bool {
        self.words.iter().all(|word| match text::number(word) {
            Ok(index) => finding.triangles.contains(&index),
            Err(_) => describes_finding(word, finding),
        })
    }
}

fn keep_described(triangles: &mut Vec<usize>, word: &str, mesh: &Mesh, game: Game, findings: &[Finding]) {
    let class = Class::ALL.into_iter().find(|class| class.to_string().starts_with(word));
    let has_class = |i: usize| class == Some(mesh.triangles[i].plane.class());
    // `wall` and `floor` mean the class, and not every surface with a wall type or a floor property.
    if class.is_some_and(|class| class.to_string() == word) {
        return triangles.retain(|&i| has_class(i));
    }
    let mut has_finding = vec![false; mesh.triangles.len()];
    for finding in findings.iter().filter(|finding| describes_finding(word, finding)) {
        finding.triangles.iter().for_each(|&i| has_finding[i] = true);
    }
    let has_flag = |i: usize| Flag::ALL.iter().any(|flag| flag.on(&mesh.triangles[i]) && flag.name.contains(word));
    let mut known: FxHashMap<Surface, bool> = FxHashMap::default();
    let mut fits = |surface: Surface| *known.entry(surface).or_insert_with(|| describes_surface(word, surface, game));
    triangles.retain(|&i| has_class(i) || has_finding[i] || has_flag(i) || mesh.surface(i).is_some_and(&mut fits));
}

fn describes_finding(word: &str, finding: &Finding) -> bool {
    finding.rule.name().starts_with(word) || finding.severity.name().starts_with(word)
}

fn describes_surface(word: &str, surface: Surface, game: Game) -> bool {
    Special::of(surface, game).is_some_and(|special| special.name().starts_with(word))
        || surface::describe(surface, game).iter().any(|words| words.contains(word))
}
